"""A heist under a ruleset, indexed for play."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from ..errors import pick
from ..model.heist import OFF_SITE, Hazard, Heist, Patrol
from ..model.traps import Trap
from ..ruleset import Ruleset

if TYPE_CHECKING:
    from ..mechanics.contract import Chance

Pace = Literal["cautious", "standard", "running"]
CARE: dict[Pace, str] = {"cautious": "careful", "standard": "careless", "running": "reckless"}
Route = tuple[str, ...]


def read_pace(word: str) -> Pace:
    """A pace, or the degree of care that goes with it."""
    word = pick(word, (*CARE, *CARE.values()), "pace")
    return next(pace for pace, care in CARE.items() if word in (pace, care))


@dataclass(frozen=True, slots=True)
class Way:
    """A link as seen from one end. Entrances and exits are ways from and to OFF_SITE."""

    name: str
    feet: int
    lock: bool = False
    climb: bool = False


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


class Site:
    def __init__(self, heist: Heist, rules: Ruleset) -> None:
        self.heist, self.rules = heist, rules
        self.areas = {area.name: area for area in heist.areas}
        self.hazards = {hazard.name: hazard for hazard in heist.hazards}
        self.ways: dict[str, dict[str, Way]] = {name: {} for name in (OFF_SITE, *self.areas)}
        self.links: dict[str, Way] = {}
        # How many feet a round's move covers. Only the percentile rules have the faster paces.
        usual, traps = rules.rounds.move_inches, rules.traps
        inches = (usual, traps.standard_inches, traps.running_inches) if traps.percentile else (usual,) * 3
        self.paces = {pace: each * rules.rounds.feet_per_inch for pace, each in zip(CARE, inches, strict=True)}
        for link in heist.links:
            way = Way(link.name, link.feet or rules.rounds.link_feet, link.lock, link.climb)
            self.links[way.name] = self.ways[link.a][link.b] = self.ways[link.b][link.a] = way
        for area in heist.areas:
            if area.entrance:
                self.ways[OFF_SITE][area.name] = Way(f"{OFF_SITE} – {area.name}", self.paces["cautious"])
            if area.exit:
                self.ways[area.name][OFF_SITE] = Way(f"{area.name} – {OFF_SITE}", self.paces["cautious"])
        self.shortest_link = min((way.feet for ways in self.ways.values() for way in ways.values()), default=1)
        self.hazards_at: dict[str, list[Hazard]] = {}
        for hazard in heist.hazards:
            for end in {hazard.area, hazard.toward} - {""}:
                self.hazards_at.setdefault(end, []).append(hazard)
        self.chances: dict[tuple[object, ...], Chance] = {}
        self._trees: dict[str, dict[str, str]] = {}

    @property
    def start(self) -> str:
        return self.heist.start or OFF_SITE

    def area(self, name: str) -> str:
        return name if name in self.ways else pick(name, self.ways, "area")

    def hazard(self, name: str) -> Hazard:
        return self.hazards[pick(name, self.hazards, "hazard")]

    def trap(self, hazard: Hazard) -> Trap | None:
        return self.rules.traps.table.get(hazard.trap) or self.heist.traps.get(hazard.trap)

    def is_booby(self, hazard: Hazard) -> bool:
        trap = self.trap(hazard)
        return hazard.booby or bool(trap and trap.booby)

    def hazards_near(self, area: str) -> list[Hazard]:
        """What can be searched for or worked on from an area: its hazards and those just past its links."""
        near = (area, *self.ways[area])
        return list({h.name: h for each in near for h in self.hazards_at.get(each, ()) if h.area in near}.values())

    def moves(self, start: str, pace: Pace, opened: Collection[str], closed: Collection[str]) -> dict[str, Route]:
        """Where one order can send a character: along any one link, or along clear links within a round."""
        found: dict[str, Route] = {}
        reach = self.paces[pace]
        ahead: list[tuple[int, Route]] = [(0, (start,))]
        while ahead:
            gone, route = heappop(ahead)
            if route[-1] in found:
                continue
            found[route[-1]] = route[1:]
            if gone < reach and (route[-1] != OFF_SITE or not gone):
                for end, way in self.ways[route[-1]].items():
                    clear = not (way.climb or (way.lock and way.name not in opened) or way.name in closed)
                    if clear and gone + way.feet <= reach:
                        heappush(ahead, (gone + way.feet, (*route, end)))
        direct = {
            end: found.get(end, (end,))
            for end, way in self.ways[start].items()
            if end in found or way.name not in closed
        }
        return direct | {end: route for end, route in found.items() if end != start}

    def path(self, start: str, end: str) -> Route:
        """The fewest links from one area to another, locks or no locks. Empty if they aren't joined."""
        if end not in self._trees:
            onward, ahead = {end: end}, deque([end])
            while ahead:
                here = ahead.popleft()
                for other in self.ways[here]:
                    if other not in onward and other != OFF_SITE:
                        onward[other] = here
                        ahead.append(other)
            self._trees[end] = onward
        tree, route = self._trees[end], []
        while start != end and start in tree:
            route.append(start := tree[start])
        return tuple(route)

    def unlinked(self, route: Sequence[str]) -> list[tuple[str, str]]:
        """The steps of a circuit, the way back to its start included, that no link joins."""
        return [(a, b) for a, b in pairwise([*route, route[0]]) if a != b and b not in self.ways[a]]

    def blocked_by(self, hazard: Hazard) -> str:
        """The link that a hazard is set to block, if any."""
        trap, way = self.trap(hazard), self.ways[hazard.area].get(hazard.toward)
        return way.name if way and (hazard.blocks or (trap and trap.blocks)) else ""

    def cuts_the_site(self, hazard: Hazard) -> bool:
        """Whether it can shut the party in. A goal that needs no way out is left to the referee."""
        link, leaves = self.blocked_by(hazard), self.heist.goal.kind in ("prize", "hunter")
        return bool(link) and leaves and not self.joined_without([link])

    def joined_without(self, closed: Collection[str]) -> bool:
        """Whether the site stays in one piece, as far as it was, with these links shut."""
        first = next(iter(self.areas))
        return self._reachable(first, closed, indoors=True) == self._reachable(first, (), indoors=True)

    def _reachable(self, start: str, closed: Collection[str] = (), indoors: bool = False) -> set[str]:
        seen, ahead = {start, OFF_SITE} if indoors else {start}, [start]
        while ahead:
            for end, way in self.ways[ahead.pop()].items():
                if end not in seen and way.name not in closed:
                    seen.add(end)
                    ahead.append(end)
        return seen

    def problems(self) -> list[str]:
        """What has to be settled before the heist can be played."""
        goal = self.heist.goal
        if not self.areas:
            return ["Add an area."]
        checks = [
            (self.start == OFF_SITE and not self.ways[OFF_SITE], "Mark an entrance, or choose where the party starts."),
            (goal.kind in ("prize", "hunter") and not any(a.exit for a in self.heist.areas), "Mark an exit."),
            (goal.kind in ("prize", "reach") and not goal.area, "Choose the goal's area."),
            (goal.kind == "assassinate" and not (goal.area or goal.patrol), "Choose the target's area or patrol."),
            (goal.kind == "hunter" and not goal.patrol, "Choose which patrol is the hunter."),
            (goal.kind == "hunter" and self.start == OFF_SITE, "Choose the area where the hunted party starts."),
        ]
        return [text for failed, text in checks if failed] + [
            f"{hazard.name} uses the trap “{hazard.trap}”, which is not in the trap table."
            for hazard in self.heist.hazards
            if hazard.trap and not self.trap(hazard)
        ]

    def warnings(self) -> list[str]:
        """What is odd, but playable."""
        found = []
        reachable = self._reachable(self.start)
        if cut_off := [name for name in self.areas if name not in reachable]:
            found.append(f"The party has no way to {', '.join(cut_off[:8])}{'…' * (len(cut_off) > 8)}.")
        for patrol in self.heist.patrols:
            found += [
                f"{patrol.name} goes from {a} to {b}, which are not linked." for a, b in self.unlinked(patrol.route)
            ]
        for hazard in self.heist.hazards:
            trap = self.trap(hazard)
            if hazard.toward and hazard.toward not in self.ways[hazard.area]:
                found.append(f"{hazard.name} is on a link from {hazard.area} to {hazard.toward}, and there is none.")
            if (hazard.blocks or (trap and trap.blocks)) and not hazard.toward:
                found.append(f"{hazard.name} has no link chosen, so it will shut the way that its victim came in by.")
            elif self.cuts_the_site(hazard):
                found.append(f"{hazard.name} blocks the only way between {hazard.area} and {hazard.toward}.")
            if trap and trap.chute and not hazard.chute_to:
                found.append(f"{hazard.name} is a chute with no area to land in.")
        return found
