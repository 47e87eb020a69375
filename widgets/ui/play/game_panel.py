"""The base of the widgets that follow a game."""

from typing import Any, ClassVar

from ...live.desk import Desk, game_of
from ...live.game import Game
from ...rules.actions.base import read_action
from ...rules.engine.state import Event
from ...rules.errors import RulesError
from ..base.panel import Panel

Source = Game | Desk | None


class GamePanel(Panel):
    """Follows one game, or whichever game is on a desk. With neither, it starts the sample game."""

    sample_rules: ClassVar[str] = "odnd"

    def __init__(self, game: Source = None) -> None:
        if not isinstance(game, Game | Desk | None):
            raise RulesError(f"{type(self).__name__} takes a game, such as rw.Game(), not {type(game).__name__}.")
        self.alone = game is None
        self._source = game or Game(ruleset=self.sample_rules)
        self._shown = self.game
        self.reset()
        super().__init__()
        self._source.watch(self._follow)

    @property
    def game(self) -> Game:
        return game_of(self._source)

    def reset(self) -> None:
        """Set what the widget itself remembers, such as who is selected, for a new game."""

    def _follow(self) -> None:
        if self.game is not self._shown:
            self._shown, self.notice = self.game, None
            self.reset()
        elif self.notice and self.notice.again:
            self.notice = None  # Its button would act on a game that has moved on.
        self.redraw()

    def latest(self, *kinds: str) -> list[Event]:
        """What the last step did, if it came from one of these kinds of action."""
        return self.game.last_events if self.game.last_action in kinds else []

    def on_act(self, **action: Any) -> None:
        self.game.act(read_action({name: value for name, value in action.items() if value != ""}))

    def on_enter(self, key: str, typed: str) -> None:
        """A stray Enter must not roll the next die: that takes its own button."""
        if not typed.strip():
            raise RulesError("Type what came up, or use the button beside the field to have it done for you.")
        self.on_act(kind="enter", key=key, typed=typed)

    def on_each(self, kind: str, who: list[str]) -> None:
        """One action for each of these characters, as one step."""
        self.game.act(*(read_action({"kind": kind, "who": name}) for name in who))

    def on_switch(self, name: str, value: bool) -> None:
        self.on_act(kind="switch", **{name: value})

    def on_overrule(self, key: str) -> None:
        self.game.overrule(key)

    def on_undo(self) -> None:
        self.game.undo()

    def on_redo(self) -> None:
        self.game.redo()
