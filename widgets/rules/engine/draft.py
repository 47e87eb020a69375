"""The workbench of one action: the site, a draft of the state, the dice and the log."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from ..errors import RulesError
from ..mechanics.hands import Player
from ..model.dice import Dice, Roller, die
from .site import Site
from .state import Event, EventKind, Member, State

TOLD_LINES = 12


class Waiting(Exception):
    """Play cannot go on until the referee types a roll or a hand is played."""

    def __init__(self, key: str, asks: str, dice: str = "") -> None:
        self.key, self.asks, self.dice = key, asks, dice


class Play:
    __slots__ = ("events", "player", "quiet", "roller", "rules", "site", "state")

    def __init__(self, site: Site, state: State, roller: Roller, player: Player, quiet: bool = False) -> None:
        """A `quiet` play is one whose log nobody will read, so the busiest lines are not even worded."""
        self.site, self.rules, self.state = site, site.rules, state
        self.roller, self.player, self.quiet = roller, player, quiet
        self.events: list[Event] = []

    def log(self, kind: EventKind, text: str, key: str = "", verdict: bool = False) -> None:
        if self.quiet:
            return
        if key and key in self.state.verdicts:
            text += " (The referee's ruling.)"
        self.events.append(Event(self.state.round, kind, text, False, key, verdict))

    def tell(self, text: str, kind: EventKind = "told") -> None:
        """Log something that the players know."""
        state = self.state
        self.events.append(Event(state.round, kind, text, True))
        state.told.append((state.round, text))
        del state.told[:-TOLD_LINES]

    def key(self, purpose: str) -> str:
        """A name for one roll or verdict, the same whenever this round is played again."""
        rolls = self.state.rolls
        count = rolls[purpose] = rolls.get(purpose, 0) + 1
        return f"{self.state.round}|{purpose}|{count}"

    def roll(self, dice: Dice, key: str, asks: str) -> int:
        state = self.state
        if (total := state.totals.get(key)) is not None:
            return total
        if state.real_dice and dice.pools and not state.hurried and key not in state.totals:
            raise Waiting(key, asks, str(dice))
        total = state.totals[key] = dice.roll(self.roller, key)[0]
        return total

    def roll_die(self, sides: int, key: str, asks: Callable[[], str]) -> int:
        """`roll` for one die. It is most of all rolls, so the usual case skips the rest of the work."""
        if self.state.real_dice or key in self.state.totals:
            return self.roll(die(sides), key, asks())
        total = self.state.totals[key] = self.roller(f"{key}|0", sides)
        return total

    def members(self, names: list[str]) -> list[Member]:
        """These characters, or with no names, all who can act."""
        if names:
            return list({member.name: member for member in map(self.state.member, names)}.values())
        if able := [member for member in self.state.party if member.able]:
            return able
        raise RulesError("Nobody in the party can act.")


@dataclass
class Action:
    """Something that happens in a game. It changes the draft state, or raises RulesError."""

    kinds: ClassVar[dict[str, type["Action"]]] = {}
    # One that rolls may have to pause, and is then played again from its start.
    rolls: ClassVar[bool] = False
    while_paused: ClassVar[bool] = True
    after_the_end: ClassVar[bool] = False
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "str_strip_whitespace": True}

    def __init_subclass__(cls) -> None:
        Action.kinds[cls.__name__] = cls

    def apply(self, play: Play) -> None:
        raise NotImplementedError

    def data(self) -> dict[str, Any]:
        return {"kind": type(self).__name__} | asdict(self)
