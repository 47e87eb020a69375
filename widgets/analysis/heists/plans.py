"""How a simulated party plays: the orders that it gives, and what the referee is taken to allow."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Literal, NamedTuple

from ...rules.actions.base import Action, Order
from ...rules.actions.corrections import Free, MarkGoal
from ...rules.actions.countdowns import LetOut, Tick
from ...rules.actions.handling import Take
from ...rules.actions.legal import refusal
from ...rules.actions.moves import Move
from ...rules.actions.orders import Declare
from ...rules.engine.attempts import best_at, ruled_out
from ...rules.engine.goals import Left
from ...rules.engine.passage import keys_of, passage
from ...rules.engine.position import Check, Member, Position
from ...rules.engine.site import Site, Way
from ...rules.engine.state import State
from ...rules.model.heist import OFF_SITE
from ...rules.ruleset import CLIMB, HIDE, OPEN_LOCKS
from .gaps import GapFinder

Plan = Literal["careful", "bold"]
PLANS: dict[Plan, str] = {
    "careful": (
        "The party takes the way with the fewest locks and climbs and then, knowing the patrol schedule, the "
        "fewest meetings. While it waits, it hides and works on the next lock."
    ),
    "bold": "The party takes the shortest way, locks and climbs included, and never waits for a patrol.",
}
EVERY_PLAN = (
    "Everyone sneaks at a cautious pace, with no light, and nobody searches for traps or attacks a patrol. "
    "A lock or a climb is tried until it yields or is closed to them, and then they go round. "
    "Anyone left behind follows alone. A held victim is freed after a round, one a trap round gets out from "
    "under a ceiling, and a target dies once reached."
)
Links = frozenset[str]


class Step(NamedTuple):
    """Where to go, or nowhere for a wait, and the lock on the next link that will be taken."""

    to: str
    lock: str


class Stuck(Exception):
    """No way is left. The argument is the link that stands in it."""


class Planner:
    def __init__(self, site: Site, plan: Plan) -> None:
        self.site, self.careful = site, plan == "careful"
        self._finder = cache(partial(GapFinder, site))
        self._next: dict[tuple[object, ...], Step | None] = {}
        self._shuts: dict[tuple[object, ...], tuple[Links, Links]] = {}

    def orders(self, state: State) -> Iterator[Action]:
        """Each must be applied before the next is asked for."""
        site, groups = self.site, dict[str, list[Member]]()
        for member in state.party:
            if member.able:
                groups.setdefault(member.area, []).append(member)
        left, stuck = site.goal.left(state), []
        careful = self.careful and not state.alarm and not any(guard.saw for guard in state.guards)
        for area, members in groups.items():
            (shut, hard), first = self._in_question(state, members), members[0]
            step = (
                Step(first.route[-1], "") if first.route else self._step(left, area, state.round, shut, hard, careful)
            )
            move = Move([member.name for member in members], step.to, sneak=True) if step and step.to else None
            if move and self._all_can_go(state, members, move):
                yield move
            elif area != OFF_SITE:
                yield from self._waiting(state, members, step.lock if step else "")
            if not step:
                stuck.append((area, shut))
            if left.take and (first.route[-1] if first.route else area) == left.area:
                yield Take([first.name])
        if stuck and (len(stuck) == len(groups) or not (left.take or left.kill)):
            raise Stuck(self._in_the_way(state, left, *stuck[0]))

    def _all_can_go(self, state: State, members: list[Member], move: Move) -> bool:
        way = self.site.ways[members[0].area].get(move.to)
        if way and passage(state, way).clear:
            return True
        return not refusal(self.site, state, move) and not any(g.behind for g in move.plan(self.site, state)[0])

    def _waiting(self, state: State, members: list[Member], lock: str) -> Iterator[Order]:
        """One works on the next lock, if it is at hand, and the rest hide."""
        site = self.site
        if lock:
            order = Declare([best_at(site, state, members, Check(OPEN_LOCKS, lock), set()).name], OPEN_LOCKS, lock)
            if OPEN_LOCKS in site.rules.skills and not refusal(site, state, order):
                yield order
        if hiders := [m.name for m in members if not (m.hidden or m.checks or ruled_out(site, state, m, Check(HIDE)))]:
            yield Declare(hiders, HIDE)

    def rulings(self, state: State, held_before: list[str]) -> Iterator[Action]:
        """What the referee does after a turn."""
        while state.countdowns and not state.outcome:
            countdown = state.countdowns[0]
            yield Tick()
            if not countdown.gas and countdown.left:
                yield LetOut(countdown.caught[0])
        for name in held_before if not state.outcome else ():
            yield Free(name)
        if (left := self.site.goal.left(state)).kill and state.trail and not state.outcome:
            there = (
                (state.trail.patrols.get(left.patrol) or (state.guard(left.patrol).at,))
                if left.patrol
                else (left.area,)
            )
            if any(member.able and member.area in there for member in state.party):
                yield MarkGoal()

    def _step(self, left: Left, area: str, round: int, shut: Links, hard: Links, careful: bool) -> Step | None:
        """None if there is no way."""
        finder = self._finder(left)
        phase = (round - 1) % finder.period if careful or finder.escort else 0
        key = left, area, phase, shut, hard, careful
        if key not in self._next:
            self._next[key], done = None, not (left.area or left.patrol)
            if gap := finder.way(area, phase + 1, done, shut, hard if self.careful else frozenset(), careful):
                way = self.site.ways[area].get(next((leg.to for leg in gap.legs if leg.to), ""))
                self._next[key] = Step(gap.legs[0].to if gap.legs else "", way.name if way and way.lock else "")
        return self._next[key]

    def _in_question(self, state: State, members: list[Member]) -> tuple[Links, Links]:
        """The links that this group cannot all get through, and those that still need a check."""
        key = (
            *[member.name for member in members],
            *state.closed,
            *state.beaten,
            *state.carried.items(),
            "|",
            *state.opened,
        )
        if key not in self._shuts:
            keys = keys_of(self.site, state, members)
            through = {way: passage(state, way, keys) for way in self.site.links.values()}
            shut = (way for way, how in through.items() if how.shut or not self._can(state, members, way, how.checks))
            hard = (way.name for way, how in through.items() if how.checks)
            self._shuts[key] = frozenset(way.name for way in shut), frozenset(hard)
        return self._shuts[key]

    def _can(self, state: Position, members: list[Member], way: Way, skills: tuple[str, ...]) -> bool:
        """Whether the rules would let them try, at one end of a link or the other, once any retry is due."""

        def can(member: Member, skill: str) -> bool:
            there = (replace(member, area=end, effects=()) for end in (way.start, way.end))
            return not all(ruled_out(self.site, state, each, Check(skill, way.name)) for each in there)

        return all((all if skill == CLIMB else any)(can(member, skill) for member in members) for skill in skills)

    def _in_the_way(self, state: State, left: Left, area: str, shut: Links) -> str:
        # Of the links that would do if they were open, blame one that play shut before one that never was open.
        lost = [name for name in sorted(shut) if name in state.closed or any(d.obstacle == name for d in state.beaten)]
        freeing = (n for n in (*lost, *sorted(shut)) if self._step(left, area, 1, shut - {n}, frozenset(), False))
        return next(freeing, "no way through")
