"""A position with its story so far, its dice, and how the table likes to play. It is saved whole after each action."""

from dataclasses import dataclass, field
from typing import Any

from ..mechanics.hands import Hand
from ..model.heist import OFF_SITE
from .position import Check, Position, Route


@dataclass(slots=True)
class Event:
    """Something that happened: `what`, with its `facts`. One with a `key` is a verdict that can be overruled.

    The rules leave `kind` and `text` blank. A live game words them for its log.
    """

    round: int
    what: str = ""
    facts: dict[str, Any] = field(default_factory=dict)
    public: bool = False
    key: str = ""
    verdict: bool = False
    kind: str = ""
    text: str = ""

    @property
    def secret(self) -> bool:
        return not self.public and self.kind != "order"


@dataclass(slots=True)
class Dealing:
    """A hand on the table."""

    key: str
    round: int
    who: str
    area: str
    check: Check
    working: str
    hand: Hand
    secret: bool = False


@dataclass(slots=True)
class Pause:
    """An action that waits for real `dice`, or for a hand to be played."""

    action: dict[str, Any]
    key: str
    asks: str
    dice: str
    so_far: list[Event] = field(default_factory=list)


@dataclass(slots=True)
class Trail:
    """Where everyone was in a round."""

    round: int
    patrols: dict[str, Route]
    party: dict[str, str]


@dataclass(slots=True)
class State(Position):
    seed: int = 0
    # Which of a saved game's heists is in play, since one can be amended.
    edition: int = 1
    # A simulated run, which is no part of any party's history.
    replay: bool = False
    real_dice: bool = False
    players_act: bool = False

    minutes: int = 0
    up: str = ""
    alarmed: bool = False
    # What last downed a character, or lost the game.
    cause: str = ""
    ending: str = ""
    trail: Trail | None = None
    visited: list[str] = field(default_factory=list)
    revealed: list[tuple[str, str]] = field(default_factory=list)
    told: list[tuple[int, str]] = field(default_factory=list)
    seen_hiding: list[str] = field(default_factory=list)
    last_hand: Dealing | None = None
    last_face_up: Dealing | None = None
    # Hands that stood short at an obstacle, and have not been tried again.
    short_hands: list[Dealing] = field(default_factory=list)

    pause: Pause | None = None
    hurried: bool = False
    # For this round only. `rolls` counts each purpose, and the rest are by roll key.
    rolls: dict[str, int] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)
    hands: dict[str, Dealing] = field(default_factory=dict)
    answers: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    verdicts: dict[str, bool] = field(default_factory=dict)

    @property
    def dealing(self) -> Dealing | None:
        """The hand that play is waiting for."""
        return self.hands.get(self.pause.key) if self.pause else None

    @property
    def rounds_played(self) -> int:
        """A turn opens the next round, which does not count if the game ends before anything is done in it."""
        if not (self.over and self.trail and self.trail.round < self.round):
            return self.round
        untouched = not self.acted and not self.rolls and any(member.hp for member in self.party)
        return self.round - 1 if untouched else self.round

    @property
    def clock(self) -> str:
        return f"{self.minutes // 60}:{self.minutes % 60:02}"

    def visit(self, area: str) -> None:
        if area not in self.visited and area != OFF_SITE:
            self.visited.append(area)
