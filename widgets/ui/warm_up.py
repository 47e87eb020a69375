"""Importing this does what every page load would: the imports, schemas and templates. It opens no stored file."""

from importlib import import_module

from ..live.game import Game
from ..rules.actions.moves import Move
from ..rules.actions.steps import RefereeTurn
from .base.markup import UI, compile_templates

for _folder in ("", "play", "players", "maps"):
    for _module in sorted((UI / _folder).glob("[a-z]*.py")):
        import_module(".".join(("", *_module.relative_to(UI).with_suffix("").parts)), __package__)
# It reads the referee's own TOML files.
import_module("bs4")
compile_templates()

_game = Game()
_game.act(Move(to=next(iter(_game.site.ways[_game.site.start]))), RefereeTurn())
_game.undo()
_game.log()
