"""A heist under a ruleset, indexed for play."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from ...basics.names import pick
from ..model.character import Character
from ..model.heist import OFF_SITE, PRIZE, Hazard, Heist, Lighting, Patrol, Thing
from ..model.settings import Patrols
from ..model.traps import Trap
from ..ruleset import Ruleset
from .goals import Steal, goal_of
from .position import ASLEEP, Guard, Member, Pace, Position, Route
from .state import State

if TYPE_CHECKING:
    from ..mechanics.contract import Chance

CARE: dict[Pace, str] = {"cautious": "careful", "standard": "careless", "running": "reckless"}


def read_pace(word: str) -> Pace:
    """A pace, or the degree of care that goes with it."""
    word = pick(word, (*CARE, *CARE.values()), "pace")
    return next(pace for pace, care in CARE.items() if word in (pace, care))


class Way(NamedTuple):
    """A link as seen from one end, `against` a one-way link or not. Entrances and exits lead from and to OFF_SITE.

    Only `passage` says whether it can be passed.
    """

    name: str
    start: str
    end: str
    feet: int
    lock: bool = False
    key: str = ""
    climb: bool = False
    secret: bool = False
    against: bool = False


def legs(patrol: Patrol, rules: Ruleset) -> tuple[Route, ...]:
    """The stops that a patrol sweeps in each round of its circuit."""
    route, rounds = patrol.route, patrol.circuit

    def shares(things: int, among: int) -> list[int]:
        even = [things // among + (n < things % among) for n in range(among)]
        return even if rules.patrols.extra_stops_first else even[::-1]

    if not patrol.split and len(route) < rounds:
        return tuple((stop,) for stop, stay in zip(route, shares(rounds, len(route)), strict=True) for _ in range(stay))
    result, done = [], 0
    for count in patrol.split or shares(len(route), rounds):
        result.append(route[done : done + count] or (route[done - 1],))
        done += count
    return tuple(result)


def pips(patrol: Patrol | None, rules: Patrols, roll: Literal["notices", "ambush"]) -> int:
    """The X of its X-in-6. A patrol that was added in play has no stat block."""
    own: int | None = getattr(patrol, roll, None)
    return getattr(rules, roll) if own is None else own


class Site:
    def __init__(self, heist: Heist, rules: Ruleset) -> None:
        self.heist, self.rules, self.goal = heist, rules, goal_of(heist)
        self.start = heist.start or OFF_SITE
        self.areas = {area.name: area for area in heist.areas}
        self.hazards = {hazard.name: hazard for hazard in heist.hazards}
        self.patrols = {patrol.name: patrol for patrol in heist.patrols}
        self.things = {thing.name: thing for thing in heist.things}
        if isinstance(self.goal, Steal):
            self.things[PRIZE] = Thing(name=self.goal.subject, area=self.goal.area)
        # How many feet a round's move covers.
        inches = rules.rounds.move_inches, rules.traps.standard_inches, rules.traps.running_inches
        self.paces = {pace: each * rules.rounds.feet_per_inch for pace, each in zip(CARE, inches, strict=True)}
        self.ways: dict[str, dict[str, Way]] = {name: {} for name in (OFF_SITE, *self.areas)}
        self.links: dict[str, Way] = {}
        for link in heist.links:
            kind = link.feet or rules.rounds.link_feet, link.has_lock, link.key, link.climb, link.secret
            way = Way(link.name, link.a, link.b, *kind)
            self.links[way.name] = self.ways[link.a][link.b] = way
            self.ways[link.b][link.a] = Way(way.name, link.b, link.a, *kind, against=link.one_way)
        for area in heist.areas:
            for start, end, there in ((OFF_SITE, area.name, area.entrance), (area.name, OFF_SITE, area.exit)):
                if there:
                    self.ways[start][end] = Way(f"{start} – {end}", start, end, self.paces["cautious"])
        self.shortest_link = min((way.feet for ways in self.ways.values() for way in ways.values()), default=1)
        self._has_one_way = any(link.one_way for link in heist.links)
        # One that is on a link is at both of its ends.
        self.hazards_at: dict[str, list[Hazard]] = {}
        for hazard in heist.hazards:
            for end in {hazard.area, hazard.toward} - {""}:
                self.hazards_at.setdefault(end, []).append(hazard)
        self.prize_traps = [hazard for hazard in heist.hazards if hazard.trigger == "prize"]
        # What has been worked out once.
        self.chances: dict[tuple[object, ...], Chance] = {}
        self.detours: dict[tuple[object, ...], Route] = {}
        self.routes: dict[tuple[object, ...], dict[str, Route]] = {}
        self.paths: dict[tuple[object, ...], dict[str, str]] = {}

    def __reduce__(self) -> tuple[type["Site"], tuple[Heist, Ruleset]]:
        """What has been worked out is left behind, since another thread may be adding to it."""
        return Site, (self.heist, self.rules)

    def area(self, name: str) -> str:
        return name if name in self.ways else pick(name, self.ways, "area")

    def hazard(self, name: str) -> Hazard:
        return self.hazards[pick(name, self.hazards, "hazard")]

    def way_from(self, area: str, link: str) -> Way | None:
        """A link from this end of it, if the area is one."""
        way = self.links[link]
        return way if area == way.start else self.ways[area][way.start] if area == way.end else None

    def trap(self, hazard: Hazard) -> Trap | None:
        return self.rules.traps.table.get(hazard.trap) or self.heist.traps.get(hazard.trap)

    def is_booby(self, hazard: Hazard) -> bool:
        trap = self.trap(hazard)
        return hazard.booby or bool(trap and trap.booby)

    def blocks(self, hazard: Hazard) -> bool:
        trap = self.trap(hazard)
        return hazard.blocks or bool(trap and trap.blocks)

    def hinders(self, state: Position) -> bool:
        """Whether any link could keep a patrol from its schedule."""
        return bool(state.closed or state.barred) or self._has_one_way

    def hazards_near(self, area: str) -> list[Hazard]:
        """An area's hazards, and those just past its links."""
        near = (area, *self.ways[area])
        return list({h.name: h for each in near for h in self.hazards_at.get(each, ()) if h.area in near}.values())

    def label(self, thing: str) -> str:
        return self.things[thing].name if thing in self.things else thing

    def light(self, state: Position, area: str) -> Lighting:
        changed = (effect.light for effect in reversed(state.places.get(area, ())) if effect.light)
        return next(changed, self.areas[area].light if area in self.areas else "gloom")

    def problems(self) -> list[str]:
        """What has to be settled before the heist can be played."""
        if not self.areas:
            return ["Add an area."]
        no_way_in = self.start == OFF_SITE and not self.ways[OFF_SITE]
        return [
            *(["Mark an entrance, or choose where the party starts."] if no_way_in else []),
            *self.goal.lacks(),
            *(
                f"{hazard.name} uses the trap “{hazard.trap}”, which is not in the trap table."
                for hazard in self.heist.hazards
                if hazard.trap and not self.trap(hazard)
            ),
        ]

    def new_member(self, sheet: Character, area: str) -> Member:
        return Member(sheet, sheet.name, area, max(1, self.rules.stat(sheet, "hit_points") - sheet.damage))

    def new_guard(self, patrol: Patrol) -> Guard:
        guard = Guard(patrol.name, legs(patrol, self.rules), patrol.start, patrol.route[0])
        if patrol.asleep:
            guard.effects = (ASLEEP,)
        else:
            guard.at = guard.leg(0)[-1]
        return guard

    def empty(self) -> State:
        """Round 1, before the party comes."""
        bars = {link.name: link.a for link in self.heist.links if link.barred}
        return State(guards=[self.new_guard(patrol) for patrol in self.heist.patrols], barred=bars)
