"""The gap finder: the quickest way in, to the goal and out that meets the fewest patrols."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import ceil, lcm
from typing import NamedTuple

from .heist import OFF_SITE
from .patrols import future, meets
from .scene import Route, Scene
from .state import empty_site

MOST_ROUNDS = 600
# In meetings: more than any way can have.
_SHUNNED = 10**6
_NEVER = (10**18, 0, 0)

_Place = tuple[str, bool, int]
_Score = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Leg:
    """One round of a way: where the party heads (nowhere, for a wait), where it ends up, and whom it meets."""

    round: int
    to: str
    area: str
    meets: tuple[str, ...]
    at_goal: bool


@dataclass(frozen=True)
class Gap:
    """It takes every lock and climb to succeed first time, and no hazard or alarm to interfere."""

    legs: tuple[Leg, ...]

    @property
    def meetings(self) -> int:
        return sum(len(leg.meets) for leg in self.legs)


class _Schedule:
    """Who is met where, by round. It repeats with every patrol's circuit."""

    def __init__(self, scene: Scene) -> None:
        site = empty_site(scene)
        self.scene, self.period = scene, lcm(*(len(guard.legs) for guard in site.guards))
        self._future, self._at = future(scene, site), {guard.name: guard.at for guard in site.guards}
        self._steps: list[dict[str, list[tuple[str, str]]]] = []

    def met(self, round: int, walk: Route) -> tuple[str, ...]:
        phase = (round - 1) % self.period
        while len(self._steps) <= phase:
            steps: dict[str, list[tuple[str, str]]] = {}
            self._steps.append(steps)
            for patrol, stops in next(self._future).items():
                for came_from, stop in pairwise((self._at[patrol], *stops)):
                    steps.setdefault(stop, []).append((patrol, came_from))
                self._at[patrol] = stops[-1]
        met: list[str] = []
        for stop in walk:
            for patrol, came_from in self._steps[phase].get(stop, ()):
                if patrol not in met and meets(self.scene, came_from, stop, walk[-1], walk):
                    met.append(patrol)
        return tuple(met)


class _Order(NamedTuple):
    """A move, or with no `to`, a wait. `walks` has the areas passed in each round that it takes."""

    to: str
    end: str
    rounds: int
    link: str
    walks: list[Route]


class GapFinder:
    def __init__(self, scene: Scene) -> None:
        self.scene, self._schedule, goal = scene, _Schedule(scene), scene.heist.goal
        self.period = self._schedule.period
        self.escort = goal.patrol if goal.kind == "assassinate" else ""
        self._goal_area = goal.area
        self._must_leave = goal.kind != "reach" and any(area.exit for area in scene.heist.areas)
        self._known: dict[tuple[str, frozenset[str]], list[_Order]] = {}

    def _orders(self, area: str, shut: frozenset[str]) -> list[_Order]:
        if (area, shut) not in self._known:
            scene, orders = self.scene, []
            for to, route in scene.moves(area, "cautious", (), shut).items():
                way = scene.ways[area][route[0]]
                rounds = ceil(way.feet / scene.paces["cautious"])
                orders.append(_Order(to, to, rounds, way.name, [(area,)] * (rounds - 1) + [(area, *route)]))
            self._known[area, shut] = [*orders, _Order("", area, 1, "", [(area,)])]
        return self._known[area, shut]

    def _legs(self, order: _Order, round: int, done: bool) -> Iterator[Leg]:
        """The rounds of an order that is given after `round`."""
        for now, walk in enumerate(order.walks, round + 1):
            met = self._schedule.met(now, walk)
            arrives = not done and (self.escort in met if self.escort else walk[-1] == self._goal_area)
            if arrives:
                # Meeting the target's escort is the goal, and no mishap.
                met, done = tuple(name for name in met if name != self.escort), True
            yield Leg(now, order.to, walk[-1], met, arrives)

    def way(
        self,
        area: str,
        round: int,
        done: bool,
        shut: frozenset[str] = frozenset(),
        shunned: frozenset[str] = frozenset(),
        careful: bool = True,
    ) -> Gap | None:
        """From an area at the start of a round, by no `shut` link and as few `shunned` ones as can be.

        If not `careful`, it pays no heed to meetings.
        """
        period, last_round = self.period if careful or self.escort else 1, round + MOST_ROUNDS
        # By area, whether the goal is done, and place in the schedule: the best score, and the way to it.
        # Fewest meetings is best, then fewest rounds, then fewest moves, so that it waits and does not pace about.
        best: dict[_Place, _Score] = {(area, done, (round - 1) % period): (0, round - 1, 0)}
        came: dict[_Place, tuple[_Place, _Order]] = {}
        ahead = [(score, place) for place, score in best.items()]
        while ahead:
            score, place = heappop(ahead)
            if best[place] is not score:
                continue
            (meetings, round, moves), (area, done, _) = score, place
            if done and (area == OFF_SITE or not self._must_leave):
                legs: list[Leg] = []
                while place in came:
                    place, order = came[place]
                    legs[:0] = self._legs(order, best[place][1], place[1])
                return Gap(tuple(legs))
            for order in self._orders(area, shut) if round < last_round else ():
                to, end, rounds, link, walks = order
                cost, now, moved = meetings + _SHUNNED * (link in shunned), round + rounds, moves + (to != "")
                if done or not (self.escort or self._goal_area in (area, end)):
                    onward = end, done, now % period
                    # Most orders lead somewhere already reached as well, even before their meetings are counted.
                    if best.get(onward, _NEVER) <= (cost, now, moved):
                        continue
                    for then, walk in enumerate(walks if careful else (), round + 1):
                        cost += len(self._schedule.met(then, walk))
                else:
                    steps = list(self._legs(order, round, done))
                    onward = end, any(leg.at_goal for leg in steps), now % period
                    cost += sum(len(leg.meets) for leg in steps) * careful
                if (score := (cost, now, moved)) < best.get(onward, _NEVER):
                    best[onward], came[onward] = score, (place, order)
                    heappush(ahead, (score, onward))
        return None


def find_gap(scene: Scene) -> Gap | None:
    """None if no way at all leads to the goal and out within MOST_ROUNDS."""
    return None if scene.problems() else GapFinder(scene).way(scene.start, 1, scene.heist.goal.kind == "hunter")
