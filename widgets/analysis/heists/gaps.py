"""The gap finder: the quickest way in, to the goal and out that meets the fewest patrols.

It follows every round at once. A set of rounds is the bits of a number, so a move of two rounds is a shift by two.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from operator import or_

from ...rules.engine.goals import Left
from ...rules.engine.passage import moves, walks_of
from ...rules.engine.patrols import future, meets
from ...rules.engine.position import Position, Route
from ...rules.engine.site import Site
from ...rules.model.heist import OFF_SITE
from .jobs import Progress, unwatched

MOST_ROUNDS = 600
_BETWEEN_REPORTS = 16
# Bit n stands for the moment when n rounds have passed, and for the round that then begins.
Rounds = int
_IN_TIME: Rounds = (1 << MOST_ROUNDS) - 1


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


def _repeated(rounds: Rounds, every: int, until: int) -> Rounds:
    while every < until:
        rounds, every = rounds | rounds << every, 2 * every
    return rounds


class _Schedule:
    """Who is met where, and in which rounds."""

    def __init__(self, site: Site, empty: Position) -> None:
        self.site = site
        # By the area stepped into, then the patrol and the area that it came from.
        self._steps: dict[str, dict[tuple[str, str], Rounds]] = {}
        longest_move = max((way.feet for way in site.links.values()), default=0) // site.paces["cautious"] + 1
        # A patrol repeats itself once it is in the same place at the same point of its circuit. A shut door can put
        # that off past its first circuit.
        been = {guard.name: {(guard.at, 0): 0} for guard in empty.guards}
        walked: dict[str, list[Route]] = {guard.name: [(guard.at,)] for guard in empty.guards}
        ahead, round, walking = future(site, empty), 0, empty.guards
        while walking:
            sweeps, round, still_new = next(ahead), round + 1, []
            for guard in walking:
                if stops := sweeps.get(name := guard.name):
                    walked[name].append((walked[name][-1][-1], *stops))
                    if (since := been[name].setdefault((stops[-1], round % len(guard.legs)), round)) == round:
                        still_new.append(guard)
                    else:
                        self._add(name, walked[name][1:], since, MOST_ROUNDS + longest_move)
            walking = still_new

    def _add(self, patrol: str, walked: list[Route], repeats_from: int, until: int) -> None:
        again = _repeated(1, len(walked) - repeats_from, until)
        for n, stops in enumerate(walked):
            rounds = (again if n >= repeats_from else 1) << n
            for came_from, stop in pairwise(stops):
                steps = self._steps.setdefault(stop, {})
                steps[patrol, came_from] = steps.get((patrol, came_from), 0) | rounds

    def met(self, walk: Route) -> dict[str, Rounds]:
        met: dict[str, Rounds] = {}
        for stop in walk:
            for (patrol, came_from), rounds in self._steps[stop].items() if stop in self._steps else ():
                if meets(self.site, came_from, stop, walk):
                    met[patrol] = met.get(patrol, 0) | rounds
        return met


# The rounds in which to give an order, by whether it then gets to the goal and by how many patrols it meets.
_Outcomes = dict[tuple[bool, int], Rounds]
_UNHINDERED: _Outcomes = {(False, 0): _IN_TIME}
# A move or a wait, as it turns out in some rounds: the numbers of the places that it is from and to, the area that
# it heads for if any, the areas passed in each round that it takes, the patrols that it meets, and those rounds.
# A large site has thousands, and the garbage collector passes over plain tuples of plain things.
_Order = tuple[int, int, str, tuple[Route, ...], int, Rounds]


@dataclass(slots=True)
class _Place:
    """An area, before the goal is `done` or after. The party can be there when it is `reached`.

    `after` has those rounds by the fewest meetings that it takes, and `safe` has those in which a wait meets nobody.
    """

    area: str
    done: bool
    reached: Rounds = 0
    safe: Rounds = 0
    after: dict[int, Rounds] = field(default_factory=dict)
    orders: list[_Order] = field(default_factory=list)
    led_to_by: list[_Order] = field(default_factory=list)


# By round, then by place and meetings so far: the moves still to make, whether the next order is one, and that order.
_Ways = dict[int, dict[tuple[int, int], tuple[int, bool, _Order | None]]]


class _GapFinder:
    """It knows the secret doors. Fewest meetings is best, then fewest rounds, then fewest moves."""

    def __init__(self, site: Site, left: Left, progress: Progress) -> None:
        empty = site.empty()
        self.site, self.left, self._schedule, self._progress = site, left, _Schedule(site, empty), progress
        secret = [name for name, way in site.links.items() if way.secret]
        self._doors = Position(barred=empty.barred, found_links=secret)
        self._places = [_Place(area, done) for done in (False, True) for area in site.ways]
        self._numbers = {(place.area, place.done): n for n, place in enumerate(self._places)}
        self._start = self._numbers[site.start, not (left.area or left.patrol)]
        self._entered = 0

    def _report(self) -> None:
        self._progress(self._entered / len(self.site.ways))

    def _enter(self, area: str) -> None:
        """Find the orders that can be given in an area."""
        site, goal, escort, numbers = self.site, self.left.area, self.left.patrol, self._numbers
        for to, route in (*moves(site, self._doors, area, "cautious").items(), ("", ())):
            walks, end = tuple(walks_of(site, area, route, "cautious")) if to else ((area,),), to or area
            for (_, meetings), given in (outcomes := self._outcomes(walks, "")).items():
                self._join((numbers[area, True], numbers[end, True], to, walks, meetings, given))
            at_goal = not escort and goal in (walks[0][-1], end)
            for (arrives, meetings), given in (self._outcomes(walks, escort) if escort else outcomes).items():
                self._join((numbers[area, False], numbers[end, at_goal or arrives], to, walks, meetings, given))
        self._entered += 1

    def _join(self, order: _Order) -> None:
        start, end, _, _, meetings, given = order
        self._places[start].orders.append(order)
        self._places[end].led_to_by.append(order)
        if end == start and not meetings:
            self._places[start].safe = given

    def _outcomes(self, walks: tuple[Route, ...], escort: str) -> _Outcomes:
        """Meeting the target's escort is the goal, and no mishap."""
        outcomes = _UNHINDERED
        for later, walk in enumerate(walks):
            for patrol, rounds in self._schedule.met(walk).items():
                split: _Outcomes = {}
                for (arrives, meetings), given in outcomes.items():
                    if meeting := given & rounds >> later:
                        outcome = (True, meetings) if patrol == escort and not arrives else (arrives, meetings + 1)
                        split[outcome] = split.get(outcome, 0) | meeting
                    if meeting != given:
                        split[arrives, meetings] = split.get((arrives, meetings), 0) | given ^ meeting
                outcomes = split
        return outcomes

    def way(self) -> Gap | None:
        ends = [n for (area, done), n in self._numbers.items() if done and (area == OFF_SITE or not self.left.leave)]
        waiting: dict[int, dict[int, Rounds]] = defaultdict(dict, {0: {self._start: 1}})
        while waiting:
            self._spread(meetings := min(waiting), waiting)
            if rounds := reduce(or_, (self._places[end].reached for end in ends)):
                soonest = (rounds & -rounds).bit_length() - 1
                return Gap(tuple(self._legs(self._back_from(ends, meetings, soonest))))
        return None

    def _spread(self, meetings: int, waiting: dict[int, dict[int, Rounds]]) -> None:
        """Go everywhere that costs no further meeting. What costs more is left `waiting`."""
        places, queue = self._places, list(due := waiting.pop(meetings))
        for visits, number in enumerate(queue):
            if not visits % _BETWEEN_REPORTS:
                self._report()
            place = places[number]
            if not (fresh := due.pop(number) & ~place.reached):
                continue
            if not place.orders:
                self._enter(place.area)
            # The carry of a sum runs on through each stretch of rounds in which it is safe to wait.
            fresh = (fresh | ((fresh & place.safe) + place.safe) ^ place.safe) & ~place.reached
            place.reached |= fresh
            place.after[meetings] = place.after.get(meetings, 0) | fresh
            for _, end, _, walks, more, given in place.orders:
                if (rounds := (fresh & given) << len(walks)) & places[end].reached != rounds:
                    if not more and end not in due:
                        queue.append(end)
                    ahead = waiting[meetings + more] if more else due
                    ahead[end] = ahead.get(end, 0) | rounds

    def _back_from(self, ends: list[int], meetings: int, last: int) -> _Ways:
        """Of ways that are otherwise equal, the one that waits first is kept."""
        places = self._places
        ways: _Ways = defaultdict(dict)
        ways[last] = {(end, meetings): (0, False, None) for end in ends if places[end].reached >> last & 1}
        for round in range(last, 0, -1):
            self._report()
            for (end, met), (to_make, _, _) in ways[round].items():
                for order in places[end].led_to_by:
                    start, _, to, walks, more, given = order
                    when = round - len(walks)
                    if when >= 0 and (places[start].after.get(met - more, 0) & given) >> when & 1:
                        way = to_make + 1 if to else to_make, bool(to), order
                        if way[:2] < ways[when].setdefault((start, met - more), way)[:2]:
                            ways[when][start, met - more] = way
        return ways

    def _legs(self, ways: _Ways) -> Iterator[Leg]:
        place, meetings, round, escort = self._start, 0, 0, self.left.patrol
        while order := ways[round][place, meetings][2]:
            start, place, to, walks, more, _ = order
            done, meetings = self._places[start].done, meetings + more
            for walk in walks:
                met = [patrol for patrol, rounds in self._schedule.met(walk).items() if rounds >> round & 1]
                if arrives := not done and (escort in met if escort else walk[-1] == self.left.area):
                    met, done = [patrol for patrol in met if patrol != escort], True
                yield Leg(round := round + 1, to, walk[-1], tuple(met), arrives)


def find_gap(site: Site, progress: Progress = unwatched) -> Gap | None:
    """None if no way at all leads to the goal and out within MOST_ROUNDS."""
    if site.problems() or (left := site.goal.left(site.empty())) == Left():
        return None
    # Whoever has killed the target will want to know the way out too.
    left = left._replace(leave=left.leave or (left.kill and any(area.exit for area in site.heist.areas)))
    return _GapFinder(site, left, progress).way()
