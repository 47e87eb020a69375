"""The gap finder: the quickest way in, to the goal and out that meets the fewest patrols."""

from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import ceil, lcm

from .heist import OFF_SITE
from .patrols import future, meets
from .scene import Route, Scene
from .state import empty_site

MOST_ROUNDS = 600
# In meetings: more than any way can have.
_SHUNNED = 10**6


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
        steps = self._steps[phase]
        if steps.keys().isdisjoint(walk):
            return ()
        near = ((patrol, came_from, stop) for stop in walk for patrol, came_from in steps.get(stop, ()))
        return tuple(
            dict.fromkeys(p for p, came_from, stop in near if meets(self.scene, came_from, stop, walk[-1], walk))
        )


class GapFinder:
    def __init__(self, scene: Scene) -> None:
        self.scene, self._schedule, goal = scene, _Schedule(scene), scene.heist.goal
        self.period = self._schedule.period
        self.escort = goal.patrol if goal.kind == "assassinate" else ""
        self._must_leave = goal.kind != "reach" and any(area.exit for area in scene.heist.areas)
        self._known: dict[tuple[str, frozenset[str]], list[tuple[str, list[Route]]]] = {}

    def _orders(self, area: str, shut: frozenset[str]) -> list[tuple[str, list[Route]]]:
        """Each order that can be given in an area, with the walk of each round that it takes."""
        if (area, shut) not in self._known:
            scene, orders = self.scene, []
            for to, route in scene.moves(area, "cautious", (), shut).items():
                rounds = ceil(scene.ways[area][route[0]].feet / scene.feet("cautious"))
                orders.append((to, [(area,)] * (rounds - 1) + [(area, *route)]))
            self._known[area, shut] = [*orders, ("", [(area,)])]
        return self._known[area, shut]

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
        goal, schedule, escort = self.scene.heist.goal, self._schedule, self.escort
        period, last_round = self.period if careful or escort else 1, round + MOST_ROUNDS
        best: dict[tuple[str, bool, int], tuple[int, int, int]] = {}
        # Fewest meetings, then fewest rounds, then fewest moves, so that it waits and does not pace about.
        ahead = [(0, round - 1, 0, 0, area, done)]
        trail: list[tuple[int, list[tuple[int, str, str, tuple[str, ...], bool]]]] = [(0, [])]
        while ahead:
            meetings, round, moves, node, area, done = heappop(ahead)
            if node and best[area, done, round % period] < (meetings, round, moves):
                continue
            if done and (area == OFF_SITE or not self._must_leave):
                legs: list[Leg] = []
                while node:
                    node, steps = trail[node]
                    legs[:0] = [Leg(*step) for step in steps]
                return Gap(tuple(legs))
            for to, walks in self._orders(area, shut) if round < last_round else ():
                reached, cost, steps = done, meetings, []
                if shunned and to and self.scene.ways[area][walks[-1][1]].name in shunned:
                    cost += _SHUNNED
                for now, walk in enumerate(walks, round + 1):
                    met = schedule.met(now, walk)
                    arrives = not reached and (escort in met if escort else walk[-1] == goal.area)
                    # Meeting the target's escort is the goal, and no mishap.
                    met = tuple(name for name in met if name != escort) if arrives else met
                    reached, cost = reached or arrives, cost + len(met) * careful
                    steps.append((now, to, walk[-1], met, arrives))
                key, score = (walk[-1], reached, now % period), (cost, now, moves + bool(to))
                if key not in best or score < best[key]:
                    best[key] = score
                    trail.append((node, steps))
                    heappush(ahead, (*score, len(trail) - 1, walk[-1], reached))
        return None


def find_gap(scene: Scene) -> Gap | None:
    """None if no way at all leads to the goal and out within MOST_ROUNDS."""
    return None if scene.problems() else GapFinder(scene).way(scene.start, 1, scene.heist.goal.kind == "hunter")
