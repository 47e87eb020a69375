"""Everything about a game that can change. It is saved whole after each action."""

import pickle
from dataclasses import dataclass, field
from typing import Any, Literal

from ..errors import pick
from ..mechanics.hands import Hand
from ..model.character import Character
from ..model.heist import OFF_SITE, Patrol
from ..model.traps import Trap
from .site import Pace, Route, Site, legs

Light = Literal["torch", "lantern"]
HazardStatus = Literal["armed", "found", "safe", "sprung"]
EventKind = Literal["order", "check", "move", "patrol", "hazard", "referee", "note", "round", "told"]


@dataclass(slots=True)
class Event:
    """A line of the log. One with a `key` is a verdict that the referee can overrule."""

    round: int
    kind: EventKind
    text: str
    public: bool = False
    key: str = ""
    verdict: bool = False

    @property
    def secret(self) -> bool:
        return not self.public and self.kind != "order"


@dataclass(frozen=True, slots=True)
class Check:
    skill: str
    obstacle: str = ""
    modifier: int = 0
    victim: int = 0
    allow: bool = False


@dataclass(slots=True)
class Member:
    """A character in a game. `route`, `pace`, `checks` and `taking` are this round's orders."""

    sheet: Character
    name: str
    area: str
    hp: int
    hidden: bool = False
    escaped: bool = False
    lit: Light | None = None
    fuel: dict[str, int] = field(default_factory=dict)
    held_by: str = ""
    held_damage: str = ""
    # The round after which each ends, or 0 for one that the referee clears.
    conditions: dict[str, int] = field(default_factory=dict)
    route: Route = ()
    feet_gone: int = 0
    pace: Pace = "cautious"
    waved_through: bool = False
    sneaking: bool = False
    checks: list[Check] = field(default_factory=list)
    taking: bool = False
    silent: bool = False
    climbed: str = ""

    @property
    def able(self) -> bool:
        return self.hp > 0 and not self.held_by


@dataclass(slots=True)
class Guard:
    """A patrol in a game. `saw` is the round of its discovery; `post` keeps it off its schedule."""

    name: str
    legs: tuple[Route, ...]
    start: int
    at: str
    removed: bool = False
    saw: int = 0
    post: str = ""
    post_until: int = 0


@dataclass(slots=True)
class Alarm:
    area: str
    round: int
    by: str


@dataclass(slots=True)
class Countdown:
    """A ceiling or a gas cloud, stepped through within one round."""

    name: str
    area: str
    trap: Trap
    gas: bool
    left: int
    caught: list[str]
    steps: int = 0


@dataclass(slots=True)
class Dealing:
    """A hand on the table."""

    key: str
    who: str
    check: Check
    working: str
    hand: Hand
    secret: bool = False

    @property
    def round(self) -> int:
        return int(self.key.partition("|")[0])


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
class State:
    seed: int
    party: list[Member] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    round: int = 1
    minutes: int = 0
    acted: list[str] = field(default_factory=list)
    up: str = ""
    alarm: Alarm | None = None
    opened: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    hazards: dict[str, HazardStatus] = field(default_factory=dict)
    rolling: dict[str, int] = field(default_factory=dict)
    fumbled: dict[str, str] = field(default_factory=dict)
    countdowns: list[Countdown] = field(default_factory=list)
    # By `attempt_key`: the level at which an obstacle was lost, and the round of the next try.
    barred: dict[str, int] = field(default_factory=dict)
    retry: dict[str, int] = field(default_factory=dict)
    felled_by: str = ""
    prize: str = ""
    target_dead: bool = False
    outcome: Literal["", "won", "lost"] = ""
    ending: str = ""
    trail: Trail | None = None
    visited: list[str] = field(default_factory=list)
    revealed: list[str] = field(default_factory=list)
    told: list[tuple[int, str]] = field(default_factory=list)
    real_dice: bool = False
    players_act: bool = False
    pause: Pause | None = None
    last_hand: Dealing | None = None
    last_face_up: Dealing | None = None
    hurried: bool = False
    # By roll key, for this round only.
    rolls: dict[str, int] = field(default_factory=dict)
    totals: dict[str, int | None] = field(default_factory=dict)
    hands: dict[str, Dealing] = field(default_factory=dict)
    verdicts: dict[str, bool] = field(default_factory=dict)

    def copy(self) -> "State":
        # Several times quicker than deepcopy. The bytes never leave this line.
        state: State = pickle.loads(pickle.dumps(self))
        return state

    def member(self, name: str) -> Member:
        for member in self.party:
            if member.name == name:
                return member
        return self.member(pick(name, (member.name for member in self.party), "character"))

    def guard(self, name: str) -> Guard:
        guards = {guard.name: guard for guard in self.guards}
        return guards[pick(name, guards, "patrol")]

    @property
    def dealing(self) -> Dealing | None:
        """The hand that play is waiting for."""
        return self.hands.get(self.pause.key) if self.pause else None

    @property
    def clock(self) -> str:
        return f"{self.minutes // 60}:{self.minutes % 60:02}"

    def visit(self, area: str) -> None:
        if area not in self.visited and area != OFF_SITE:
            self.visited.append(area)


def attempt_key(who: str, check: Check) -> str:
    return f"{who}|{check.skill}|{check.obstacle.casefold()}"


def new_member(site: Site, sheet: Character, area: str) -> Member:
    return Member(sheet, sheet.name, area, site.rules.stat(sheet, "hit_points"))


def new_guard(site: Site, patrol: Patrol) -> Guard:
    circuit = legs(patrol, site.rules)
    return Guard(patrol.name, circuit, patrol.start, at=circuit[-patrol.start % len(circuit)][-1])


def empty_site(site: Site) -> State:
    """Round 1 with no party, for looking at the patrols."""
    return State(0, guards=[new_guard(site, patrol) for patrol in site.heist.patrols])
