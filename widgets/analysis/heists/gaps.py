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

MOST_ROUNDS = 600
_ROUND, _MEETING, _SHUNNED, _NEVER = 10**3, 10**8, 10**14, 10**18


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
        met: list[str] = []
        for stop in walk:
            for patrol, came_from in self._steps[phase].get(stop, ()):
                if patrol not in met and meets(self.site, came_from, stop, walk):
                    met.append(patrol)
        return tuple(met)


class _Order(NamedTuple):
    """A move, or with no `to`, a wait. `walks` has the areas passed in each round that it takes."""

    to: str
    end: str
    rounds: int
    link: str
    walks: list[Route]


# The score, a tie-breaker, the area, whether the goal is done, and the order and the place that led there.
_Reached: TypeAlias = tuple[int, int, str, bool, _Order | None, "_Reached | None"]


class GapFinder:
    """It knows the secret doors."""

    def __init__(self, site: Site, left: Left) -> None:
        self.site, self._schedule = site, _Schedule(site)
        self.period, self.escort, self._goal_area, self._must_leave = (
            self._schedule.period,
            left.patrol,
            left.area,
            left.leave,
        )
        self._known: dict[tuple[str, frozenset[str]], list[_Order]] = {}
        self._secret = [name for name, way in site.links.items() if way.secret]

    def _orders(self, area: str, shut: frozenset[str]) -> list[_Order]:
        if (area, shut) not in self._known:
            site, orders = self.site, []
            for to, route in moves(
                site, Position(closed=list(shut), found_links=self._secret), area, "cautious"
            ).items():
                walks = walks_of(site, area, route, "cautious")
                orders.append(_Order(to, to, len(walks), site.ways[area][route[0]].name, walks))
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
        # A score is one number, for speed. Fewest meetings is best, then fewest rounds, then fewest moves,
        # so that it waits and does not pace about. `best` is by goal done or not, area, and place in the schedule.
        best: list[dict[str, dict[int, int]]] = [{name: {} for name in self.site.ways} for _ in (False, True)]
        best[done][area][(round - 1) % period] = first = (round - 1) * _ROUND
        ahead: list[_Reached] = [(first, 0, area, done, None, None)]
        met, pushed = self._schedule.met, 0
        while ahead:
            score, _, area, done, _, _ = reached = heappop(ahead)
            round = score % _MEETING // _ROUND
            if best[done][area][round % period] != score:
                continue
            if done and (area == OFF_SITE or not self._must_leave):
                return self._retrace(reached)
            for order in self._orders(area, shut) if round < last_round else ():
                to, end, rounds, link, walks = order
                cost, phase = score + rounds * _ROUND + (to != ""), (round + rounds) % period
                if link in shunned:
                    cost += _SHUNNED
                if done or not (self.escort or self._goal_area in (area, end)):
                    arrived, known = done, best[done][end]
                    # Most orders lead somewhere already reached as well, even before their meetings are counted.
                    if known.get(phase, _NEVER) <= cost:
                        continue
                    for now, walk in enumerate(walks if careful else (), round + 1):
                        cost += len(met(now, walk)) * _MEETING
                else:
                    legs = list(self._legs(order, round, done))
                    arrived = any(leg.at_goal for leg in legs)
                    known = best[arrived][end]
                    cost += sum(len(leg.meets) for leg in legs) * careful * _MEETING
                if cost < known.get(phase, _NEVER):
                    known[phase], pushed = cost, pushed + 1
                    heappush(ahead, (cost, pushed, end, arrived, order, reached))
        return None

    def _retrace(self, reached: _Reached) -> Gap:
        legs: list[Leg] = []
        while (order := reached[4]) and (before := reached[5]):
            legs[:0] = self._legs(order, before[0] % _MEETING // _ROUND, before[3])
            reached = before
        return Gap(tuple(legs))


def find_gap(site: Site) -> Gap | None:
    """None if no way at all leads to the goal and out within MOST_ROUNDS."""
    if site.problems() or (left := site.goal.left(site.empty())) == Left():
        return None
    # Whoever has killed the target will want to know the way out too.
    left = left._replace(leave=left.leave or (left.kill and any(area.exit for area in site.heist.areas)))
    return GapFinder(site, left).way(site.start, 1, not (left.area or left.patrol), frozenset(site.empty().barred))
