"""Export a game's log, which takes seconds in a game of many thousands of steps."""

from contextlib import closing
from functools import partial
from pathlib import Path

from ...live.game import Game
from ...storage.saves import Save
from ..base.errands import Errand, in_one_go
from ..base.panel import Download

_LONG_GAME = 2000


def _log_of_file(path: Path, for_players: bool) -> str:
    """From a copy, so that the game can be played on meanwhile."""
    with closing(Save.open(path)) as save, closing(save.in_memory_copy()) as copy:
        save.close()
        return Game.of(copy).log_markdown(for_players)


def export_log(game: Game, file_name: str, for_players: bool = False) -> Errand:
    if not (path := game.save.path) or game.head.at < _LONG_GAME:
        return Download(file_name, game.log_markdown(for_players))
    log = yield from in_one_go("Exporting the log", partial(_log_of_file, path, for_players), large=True)
    return Download(file_name, log)
