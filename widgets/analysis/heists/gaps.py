"""The gap finder: the quickest way in, to the goal and out that meets the fewest patrols."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import lcm
from typing import NamedTuple, TypeAlias

from ...rules.engine.goals import Left
from ...rules.engine.passage import moves, walks_of
from ...rules.engine.patrols import future, meets
from ...rules.engine.position import Position, Route
from ...rules.engine.site import Site
from ...rules.model.heist import OFF_SITE
from .jobs import Progress, unwatched

MOST_ROUNDS = 600
_BETWEEN_REPORTS = 16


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

    def __init__(self, site: Site) -> None:
        empty = site.empty()
        self.site, self.period = site, lcm(*(len(guard.legs) for guard in empty.guards))
        self._future, self._at = future(site, empty), {guard.name: guard.at for guard in empty.guards}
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
        if (now := self._steps[phase]).keys().isdisjoint(walk):
            return ()
        met: list[str] = []
        for stop in walk:
            for patrol, came_from in now.get(stop, ()):
                if patrol not in met and meets(self.site, came_from, stop, walk):
                    met.append(patrol)
        return tuple(met)


class _Order(NamedTuple):
    """A move, or with no `to`, a wait. `walks` has the areas passed in each round that it takes.

    `meetings` is by the place in the schedule at which it is given, for those that have been counted.
    """

    to: str
    end: str
    walks: list[Route]
    meetings: dict[int, int]


# Fewest meetings is best, then fewest rounds, then fewest moves, so that it waits and does not pace about.
_Score = tuple[int, int, int]
# The score, a tie-breaker, the area, whether the goal is done, and the order and the place that led there.
_Reached: TypeAlias = tuple[_Score, int, str, bool, _Order | None, "_Reached | None"]
_NEVER = (10**9, 0, 0)


class _GapFinder:
    """It knows the secret doors."""

    def __init__(self, site: Site, left: Left) -> None:
        self.site, self.left, self._schedule = site, left, _Schedule(site)
        secret = [name for name, way in site.links.items() if way.secret]
        self._doors = Position(barred=site.empty().barred, found_links=secret)
        self._known: dict[str, list[_Order]] = {}

    def _orders(self, area: str) -> list[_Order]:
        if area not in self._known:
            routes = moves(self.site, self._doors, area, "cautious").items()
            orders = [_Order(to, to, walks_of(self.site, area, route, "cautious"), {}) for to, route in routes]
            self._known[area] = [*orders, _Order("", area, [(area,)], {})]
        return self._known[area]

    def _legs(self, order: _Order, round: int, done: bool) -> Iterator[Leg]:
        """The rounds of an order that is given after `round`."""
        escort = self.left.patrol
        for now, walk in enumerate(order.walks, round + 1):
            met = self._schedule.met(now, walk)
            arrives = not done and (escort in met if escort else walk[-1] == self.left.area)
            if arrives:
                # Meeting the target's escort is the goal, and no mishap.
                met, done = tuple(name for name in met if name != escort), True
            yield Leg(now, order.to, walk[-1], met, arrives)

    def way(self, progress: Progress) -> Gap | None:
        left, period, met = self.left, self._schedule.period, self._schedule.met
        start, goal, escort = self.site.start, left.area, left.patrol
        done = not (goal or escort)
        # By goal done or not, area, and place in the schedule.
        best: list[dict[str, dict[int, _Score]]] = [{name: {} for name in self.site.ways} for _ in (False, True)]
        best[done][start][0] = first = (0, 0, 0)
        ahead: list[_Reached] = [(first, 0, start, done, None, None)]
        most, settled, pushed = 2 * len(self.site.ways) * min(period, MOST_ROUNDS), 0, 0
        while ahead:
            score, _, area, done, _, _ = reached = heappop(ahead)
            meetings, round, steps = score
            phase, here = round % period, best[done]
            if here[area][phase] is not score:
                continue
            if done and (area == OFF_SITE or not left.leave):
                return self._retrace(reached)
            if not (settled := settled + 1) % _BETWEEN_REPORTS:
                progress(min(1, settled / most))
            for order in self._orders(area) if round < MOST_ROUNDS else ():
                to, end, walks, counted = order
                later, moved = round + len(walks), steps + 1 if to else steps
                if done or not (escort or goal in (area, end)):
                    arrived, known = done, here[end].get(later % period, _NEVER)
                    # Most orders lead somewhere already reached as well, even before their meetings are counted.
                    if known <= (meetings, later, moved):
                        continue
                    if (more := counted.get(phase)) is None:
                        more = 0
                        for now, walk in enumerate(walks, round + 1):
                            more += len(met(now, walk))
                        counted[phase] = more
                else:
                    legs = list(self._legs(order, round, done))
                    arrived, more = any(leg.at_goal for leg in legs), sum(len(leg.meets) for leg in legs)
                    known = best[arrived][end].get(later % period, _NEVER)
                if (cost := (meetings + more, later, moved)) < known:
                    best[arrived][end][later % period], pushed = cost, pushed + 1
                    heappush(ahead, (cost, pushed, end, arrived, order, reached))
        return None

    def _retrace(self, reached: _Reached) -> Gap:
        legs: list[Leg] = []
        while (order := reached[4]) and (before := reached[5]):
            legs[:0] = self._legs(order, before[0][1], before[3])
            reached = before
        return Gap(tuple(legs))


def find_gap(site: Site, progress: Progress = unwatched) -> Gap | None:
    """None if no way at all leads to the goal and out within MOST_ROUNDS."""
    if site.problems() or (left := site.goal.left(site.empty())) == Left():
        return None
    # Whoever has killed the target will want to know the way out too.
    left = left._replace(leave=left.leave or (left.kill and any(area.exit for area in site.heist.areas)))
    return _GapFinder(site, left).way(progress)
