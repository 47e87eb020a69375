"""The site as one group believes it to be: the steps open to them from each area, with their chances."""

from collections.abc import Iterator
from copy import copy
from heapq import heappop, heappush
from itertools import pairwise
from math import prod
from typing import NamedTuple

from ...rules.engine.attempts import ruled_out
from ...rules.engine.chances import chance_for
from ...rules.engine.passage import keys_of, moves, passage, walks_of
from ...rules.engine.position import Check, Member, Pace, Position, Route
from ...rules.engine.site import Site, Way
from ...rules.model.heist import OFF_SITE
from ...rules.ruleset import CLIMB, HIDE, LOOK, MOVE_SILENTLY, OPEN_LOCKS, SEARCH
from .jobs import Pulse
from .refereeing import odds_of

Areas = frozenset[str]


class Step(NamedTuple):
    """A move of some `rounds`, or a check that comes `first` and then the move.

    It is made with this `chance` a round, and `quiet` is the chance that all of them are silent on it.
    """

    route: Route
    pace: Pace
    link: str
    rounds: int
    chance: float
    quiet: float
    first: str = ""
    clear: bool = True


def chance_of(site: Site, state: Position, member: Member, skill: str, obstacle: str = "") -> float:
    check = Check(skill, obstacle)
    return 0.0 if ruled_out(site, state, member, check) else odds_of(chance_for(site, state, member, check))


def any_of(chances: list[float]) -> float:
    return 1 - prod(1 - chance for chance in chances)


def finding(site: Site) -> str:
    """The check that finds secret doors and hidden things, whoever makes it."""
    return LOOK if site.rules.traps.percentile else SEARCH


class Ground:
    """`belief` has the group as its party, and is changed here. With `secrets`, they know where to search for doors."""

    def __init__(self, site: Site, belief: Position, secrets: bool, pulse: Pulse) -> None:
        self.site, self.belief, self.members = site, belief, belief.party
        self._secrets, self._keys = secrets, keys_of(site, belief, belief.party)
        self.steps: dict[str, list[Step]] = {}
        self.hiding: dict[str, list[float]] = {}
        for area in site.ways:
            pulse()
            for member in self.members:
                member.area = area
            self.hiding[area] = self._chances(belief, HIDE)
            self.steps[area] = list(self._steps(area))
        self._toward: dict[tuple[Areas, Pace], dict[str, Step]] = {}

    def _chances(self, belief: Position, skill: str, obstacle: str = "") -> list[float]:
        return [chance_of(self.site, belief, member, skill, obstacle) for member in self.members]

    def _steps(self, area: str) -> Iterator[Step]:
        site, belief, done = self.site, self.belief, set[Route]()
        silent = prod(self._chances(belief, MOVE_SILENTLY))
        # At the door itself, they can lift a bar that is on their side, and search for what they know is there.
        there = copy(belief)
        there.barred = {link: side for link, side in belief.barred.items() if side != area}
        if self._secrets:
            there.found_links = [*belief.found_links, *(way.name for way in site.ways[area].values())]
        for pace in sorted(site.paces, key=site.paces.__getitem__):
            hasty = ruled_out(site, belief, self.members[0], Check(MOVE_SILENTLY), pace)
            routes = [(end,) for end, way in site.ways[area].items() if not passage(there, way).shut]
            for route in dict.fromkeys([*routes, *moves(site, belief, area, pace, self._keys).values()]):
                if route not in done:
                    rounds = len(walks_of(site, area, route, pace))
                    done.update([route] if rounds == 1 else [])
                    way = site.ways[area][route[0]]
                    yield from self._through(
                        there, way, Step(route, pace, way.name, rounds, 1.0, 0 if hasty else silent)
                    )

    def _through(self, there: Position, way: Way, step: Step) -> Iterator[Step]:
        checks = passage(there, way, self._keys).checks
        lock = max(self._chances(there, OPEN_LOCKS, way.name)) if OPEN_LOCKS in checks else 1.0
        # They have to wait for the slowest, which takes about this much longer.
        slower = sum(1 / n for n in range(1, len(self.members) + 1))
        climb = min(self._chances(there, CLIMB, way.name)) / slower if CLIMB in checks else 1.0
        if not lock * climb:
            return
        spare = self.site.rules.rounds.checks_per_turn - len(checks)
        loud = step._replace(quiet=step.quiet if spare > 0 else 0.0, chance=lock * climb, clear=not checks)
        if passage(self.belief, way).shut == "secret":
            if found := any_of(self._chances(there, finding(self.site))):
                yield loud._replace(chance=1 / (1 / found + 1 / loud.chance - 1), first=finding(self.site), clear=False)
            return
        if spare >= 0:
            yield loud
        if OPEN_LOCKS in checks and spare <= 0:
            quiet = 0.0 if CLIMB in checks else step.quiet
            yield step._replace(chance=1 / (1 / lock + 1 / climb - 1), quiet=quiet, first=OPEN_LOCKS, clear=False)

    def toward(self, targets: Areas, fastest: Pace = "cautious") -> dict[str, Step]:
        """The first step of the shortest way from each area that has one, if every check passes."""
        if (onward := self._toward.get((targets, fastest))) is None:
            into: dict[str, list[tuple[str, Step]]] = {}
            for area, steps in self.steps.items():
                for step in steps:
                    if self.site.paces[step.pace] <= self.site.paces[fastest]:
                        into.setdefault(step.route[-1], []).append((area, step))
            onward, reached = self._toward.setdefault((targets, fastest), {}), set[str]()
            ahead: list[tuple[int, int, str, tuple[Step, ...]]] = [(0, 0, area, ()) for area in sorted(targets)]
            while ahead:
                rounds, checks, area, first = heappop(ahead)
                if area not in reached:
                    reached.add(area)
                    onward.update((area, step) for step in first)
                    for start, step in into.get(area, ()):
                        later = rounds + step.rounds + bool(step.first)
                        heappush(ahead, (later, checks + (not step.clear), start, (step,)))
        return onward

    def leads(self, area: str, targets: Areas) -> bool:
        return area in targets or area in self.toward(targets)

    def in_the_way(self, start: str, targets: Areas) -> tuple[str, str]:
        """The link to blame when no way leads on, and why. It is one that play has shut, if that will do."""
        site, belief, reached = self.site, self.belief, set[str]()
        lost = {*belief.closed, *(defeat.obstacle for defeat in belief.beaten)}
        ahead: list[tuple[int, str, Route]] = [(0, start, ())]
        while ahead:
            cost, area, blamed = heappop(ahead)
            if area in targets and blamed:
                return self._why_not(site.ways[blamed[0]][blamed[1]])
            if area not in reached:
                reached.add(area)
                passable = {step.route[0] for step in self.steps[area]}
                for end, way in site.ways[area].items():
                    more = 0 if end in passable else 2 if way.name in lost else 3
                    heappush(ahead, (cost + more, end, blamed or ((area, end) if more else ())))
        return "no way through", f"No link leads from {start} to {' or '.join(sorted(targets)[:3]) or OFF_SITE}."

    def _why_not(self, way: Way) -> tuple[str, str]:
        through = passage(self.belief, way, self._keys)
        if through.shut:
            return way.name, f"{way.name} is {through.shut}."
        reasons = []
        for member in self.members:
            member.area = way.start
            reasons += [ruled_out(self.site, self.belief, member, Check(skill, way.name)) for skill in through.checks]
        return way.name, " ".join(filter(None, dict.fromkeys(reasons))) or f"Nobody has a chance at {way.name}."


def ways_of(site: Site, start: str, route: Route) -> list[Way]:
    return [site.ways[a][b] for a, b in pairwise((start, *route))]
