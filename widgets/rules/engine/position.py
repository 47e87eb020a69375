"""All that decides how a game goes on, and nothing that only tells of it."""

from dataclasses import dataclass, field
from typing import Literal, Self, cast

from ...basics.errors import RulesError
from ...basics.names import pick
from ...basics.packing import Packed, Packing, copied
from ..model.character import Character
from ..model.heist import PRIZE, Lighting
from ..model.traps import Trap

Pace = Literal["cautious", "standard", "running"]
Route = tuple[str, ...]
HazardStatus = Literal["armed", "found", "safe", "sprung"]
Body = Literal["", "lying", "hidden", "found"]


@dataclass(frozen=True, slots=True)
class Effect:
    """Whatever a character, a patrol or an area is under. It ends with round `until`, or at 0 when it is cleared."""

    name: str
    until: int = 0
    secret: bool = True
    still: bool = False
    skill: str = ""
    percent: int = 0
    # On a character. A light gives away one who is only `unseen`. `bars` keeps `skill` from the obstacle `name`.
    unseen: bool = False
    unnoticed: bool = False
    silent: bool = False
    bars: bool = False
    damage: str = ""
    # On a patrol. A `dozing` one can be woken, and the end of one that `rouses` is a discovery.
    heedless: bool = False
    dozing: bool = False
    rouses: bool = False
    post: str = ""
    # On an area.
    light: Lighting | None = None


Effects = tuple[Effect, ...]
ASLEEP = Effect("asleep", still=True, heedless=True, dozing=True)


@dataclass(frozen=True, slots=True)
class Check:
    """`rolled` is the referee's own roll for it. An ambush takes the patrol out `for_good`, or knocks it out."""

    skill: str
    obstacle: str = ""
    modifier: int = 0
    victim: int = 0
    allow: bool = False
    rolled: str = ""
    for_good: bool = False


@dataclass(slots=True)
class Member:
    """A character in a game."""

    sheet: Character
    name: str
    area: str
    hp: int
    hidden: bool = False
    escaped: bool = False
    lit: str | None = None
    fuel: dict[str, int] = field(default_factory=dict)
    effects: Effects = ()
    carrying: str = ""
    body: Body = ""
    # Their orders, which outlast the round only on a long link.
    route: Route = ()
    feet_gone: int = 0
    pace: Pace = "cautious"
    waved_through: bool = False
    sneaking: bool = False
    checks: list[Check] = field(default_factory=list)
    taking: tuple[str, ...] = ()
    improvising: str = ""
    # How this round's checks have gone. `made` are the skills that were rolled ahead of the turn.
    silent: bool = False
    climbed: str = ""
    made: tuple[str, ...] = ()

    @property
    def held_by(self) -> str:
        return next((effect.name for effect in self.effects if effect.still), "")

    @property
    def pinned_by(self) -> str:
        """What has to be got off them before they can be moved, which sleep is not."""
        return next((effect.name for effect in self.effects if effect.still and not effect.dozing), "")

    @property
    def able(self) -> bool:
        return self.hp > 0 and not (self.effects and self.held_by)

    @property
    def quiet(self) -> bool:
        return self.silent or (bool(self.effects) and any(effect.silent for effect in self.effects))

    def halt(self) -> None:
        self.route, self.feet_gone = (), 0


@dataclass(slots=True)
class Guard:
    """A patrol in a game. `saw` is the round of its discovery, and it `knows` those whom it has discovered."""

    name: str
    legs: tuple[Route, ...]
    start: int
    at: str
    removed: bool = False
    saw: int = 0
    knows: tuple[str, ...] = ()
    effects: Effects = ()
    body: Body = ""

    @property
    def heedless(self) -> bool:
        return self.removed or (bool(self.effects) and any(effect.heedless for effect in self.effects))

    @property
    def post(self) -> str:
        """Where it is kept, off its schedule."""
        if any(effect.still for effect in self.effects):
            return self.at
        return next((effect.post for effect in self.effects if effect.post), "")

    @property
    def out_of_it(self) -> bool:
        return self.removed or bool(self.body)

    def leg(self, round: int) -> Route:
        """The stops that its schedule has for a round."""
        return self.legs[(round - self.start) % len(self.legs)]

    def forget(self) -> None:
        self.saw, self.knows = 0, ()

    def twin(self) -> "Guard":
        """None of its fields changes in place."""
        return Guard(*_GUARD.pack(self))


_GUARD = Packing(Guard)


@dataclass(frozen=True, slots=True)
class Alarm:
    area: str
    round: int
    by: str


@dataclass(slots=True)
class Countdown:
    """A ceiling or a gas cloud, stepped through within the `round` in which it went off."""

    name: str
    area: str
    round: int
    trap: Trap
    gas: bool
    left: int
    caught: list[str]
    steps: int = 0


@dataclass(frozen=True, slots=True)
class Defeat:
    """An obstacle that is closed to a character until they pass this level."""

    who: str
    skill: str
    obstacle: str
    level: int


@dataclass(slots=True)
class Position:
    party: list[Member] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    round: int = 1
    acted: list[str] = field(default_factory=list)
    alarm: Alarm | None = None
    # Links, in order of name. `barred` has the area on whose side each bar is.
    opened: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    found_links: list[str] = field(default_factory=list)
    barred: dict[str, str] = field(default_factory=dict)
    places: dict[str, Effects] = field(default_factory=dict)
    # A thing that is neither carried nor lying is where the heist put it. One that is used up lies nowhere.
    found_things: list[str] = field(default_factory=list)
    carried: dict[str, str] = field(default_factory=dict)
    lying: dict[str, str] = field(default_factory=dict)
    hazards: dict[str, HazardStatus] = field(default_factory=dict)
    rolling: dict[str, int] = field(default_factory=dict)
    countdowns: list[Countdown] = field(default_factory=list)
    beaten: list[Defeat] = field(default_factory=list)
    target_dead: bool = False
    outcome: Literal["", "won", "lost"] = ""
    playing_on: bool = False

    def position(self) -> Packed:
        """Equal for two games on one site that can only go on alike, whatever their dice and their stories."""
        return _POSITION.pack(self)

    @classmethod
    def at(cls, position: Packed) -> Self:
        return cast(Self, _POSITION.unpack(position, cls))

    def copy(self) -> Self:
        return cast(Self, copied(self))

    @property
    def over(self) -> bool:
        return bool(self.outcome) and not self.playing_on

    @property
    def prize(self) -> str:
        """Who carries it."""
        return self.carried.get(PRIZE, "")

    def things_of(self, who: str) -> list[str]:
        return [thing for thing, carrier in self.carried.items() if carrier == who]

    def is_live(self, hazard: str) -> bool:
        return self.hazards.get(hazard, "armed") in ("armed", "found")

    def member(self, name: str) -> Member:
        for member in self.party:
            if member.name == name:
                return member
        return self.member(pick(name, (member.name for member in self.party), "character"))

    def bearer_of(self, friend: Member) -> Member | None:
        return next((member for member in self.party if member.carrying == friend.name), None)

    def members_in(self, area: str) -> list[Member]:
        return [member for member in self.party if member.area == area]

    def members(self, names: list[str]) -> list[Member]:
        """These characters, or with no names, all who can act."""
        if names:
            return list({member.name: member for member in map(self.member, names)}.values())
        if able := [member for member in self.party if member.able]:
            return able
        raise RulesError("Nobody in the party can act.")

    def guard(self, name: str) -> Guard:
        for guard in self.guards:
            if guard.name == name:
                return guard
        return self.guard(pick(name, (guard.name for guard in self.guards), "patrol"))


_POSITION = Packing(Position, party=Packing(Member), guards=_GUARD, countdowns=Packing(Countdown))


def mark(names: list[str], name: str, on: bool = True) -> None:
    """Put a name in a list or take it out. The list stays sorted, so that the order of play leaves no trace."""
    names[:] = sorted({*names, name} if on else set(names) - {name})
