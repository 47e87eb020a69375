"""The base of the widgets that follow a game."""

from time import sleep
from typing import Any, ClassVar

from ...basics.errors import RulesError
from ...basics.names import pick
from ...live.desk import Desk, game_of
from ...live.focus import Target
from ...live.game import Game
from ...live.rehearsal import Rehearsal, cue
from ...rules.actions.base import read_action
from ...rules.actions.steps import RefereeTurn
from ...rules.engine.position import Member
from ...rules.engine.state import Event
from ..base.panel import Panel
from ..base.traits import pick_each
from .menus import Menus

Source = Game | Desk | None
_PAINT_SECONDS = 0.025


class GamePanel(Panel):
    """Follows one game, or whichever game is on a desk. With neither, it starts the sample game."""

    sample_rules: ClassVar[str] = "odnd"
    # Whether it is drawn again when the chosen characters, their pace or the open menu change.
    follows_focus: ClassVar[bool] = False
    # Whether it can be drawn for a turn that has not been taken. Its drawing must start and stop no work for that turn.
    rehearses: ClassVar[bool] = False
    _rehearsed = ""

    def __init__(self, game: Source = None, **options: Any) -> None:
        if not isinstance(game, Game | Desk | None):
            raise RulesError(f"{type(self).__name__} takes a game, such as rw.Game(), not {type(game).__name__}.")
        self.alone = game is None
        self._source = game or Game(ruleset=self.sample_rules)
        self._shown = self.game
        self.reset()
        super().__init__(**options)
        self._source.watch(self._follow)
        self._watch_focus()

    @property
    def game(self) -> Game:
        return game_of(self._source)

    def members_named(self, names: object) -> list[str]:
        return pick_each(names, (member.name for member in self.game.state.party), "character")

    def reset(self) -> None:
        """Set what the widget itself remembers, such as who is selected, for a new game."""

    def _watch_focus(self) -> None:
        if self.follows_focus:
            self.game.focus.watch(self.redraw)

    def _follow(self) -> None:
        if self.game is not self._shown:
            self._shown, self.notice = self.game, None
            self.reset()
            self._watch_focus()
        elif self.notice and self.notice.again:
            self.notice = None  # Its button would act on a game that has moved on.
        self.redraw()

    def stand_ins(self) -> dict[str, Any]:
        """What a rehearsal draws with, in place of anything that drawing would change or that a turn resets."""
        return {}

    def rehearse(self) -> dict[str, str]:
        if not self.rehearses or self.notice or not (turn := self.game.coming_turn()):
            return {}
        # A copy with no link to the page, so that whatever its drawing notes down is thrown away.
        understudy: GamePanel = object.__new__(type(self))
        understudy.__dict__ = vars(self) | {"_trait_values": self._trait_values | {"comm": None}} | self.stand_ins()
        understudy._source = Rehearsal(self.game, turn)
        self._rehearsed = cue(self.game)
        return {"cue": self._rehearsed, "html": understudy._drawing()["html"]}

    def latest(self, *kinds: str) -> list[Event]:
        """What the last step did, if it came from one of these kinds of action."""
        return self.game.last_events if self.game.last_action in kinds else []

    def handle_act(self, **action: Any) -> None:
        before = cue(self.game)
        self.game.act(taken := read_action({name: value for name, value in action.items() if value != ""}))
        if isinstance(taken, RefereeTurn):
            self.send({"taken": before})
            if before == self._rehearsed:
                # The page has this turn already. On two cores, drawing it again at once would slow its painting.
                sleep(_PAINT_SECONDS)
        self.game.focus.open(None)

    def chosen(self) -> list[Member]:
        """Whom an order is for: those picked, or else the whole party."""
        return self.game.focus.chosen(self.game.state)

    def handle_choose(self, who: list[str]) -> None:
        """Choosing one character who has yet to act is the popcorn pick, which the players' screen shows."""
        state = self.game.state
        self.game.focus.pick(state, who)
        if len(who) == 1 and who[0] not in (*state.acted, state.up) and not (state.pause or state.over):
            self.handle_act(kind="name_next", who=who[0])

    def handle_move(self, to: str, allow: bool = False) -> None:
        who, focus = [member.name for member in self.chosen()], self.game.focus
        self.handle_act(kind="move", who=who, to=to, sneak=focus.sneak, pace=focus.pace, allow=allow)

    def handle_inspect(self, kind: str, name: str = "") -> None:
        """Have the round tracker open the menu of an area, link, patrol, character, thing or hazard.

        It also opens a character's `wounds`, the free-text `order` and the `commands`. No kind closes what is open.
        """
        game = self.game
        if kind not in ("", "order", "commands"):
            known = Menus(game.site, game.state, game.focus).names()
            known["wounds"] = known["character"]
            name = pick(name, known[kind := pick(kind, known, "menu")], kind)
        game.focus.open(Target(kind, name) if kind else None)

    def handle_enter(self, key: str, typed: str) -> None:
        """A stray Enter must not roll the next die: that takes its own button."""
        if not typed.strip():
            raise RulesError("Type what came up, or use the button beside the field to have it done for you.")
        self.handle_act(kind="enter", key=key, typed=typed)

    def handle_each(self, kind: str, who: list[str]) -> None:
        """One action for each of these characters, as one step."""
        self.game.act(*(read_action({"kind": kind, "who": name}) for name in who))

    def handle_switch(self, name: str, value: bool) -> None:
        self.handle_act(kind="switch", **{name: value})

    def handle_overrule(self, key: str) -> None:
        self.game.overrule(key)

    def handle_undo(self) -> None:
        self.game.undo()

    def handle_redo(self) -> None:
        self.game.redo()
