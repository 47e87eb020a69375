"""How a simulated party plays: the orders that it gives, and what the referee is taken to allow."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...rules.actions.corrections import Free, MarkGoal
from ...rules.actions.orders import Declare, Move, Take, best_at
from ...rules.actions.rolls import LetOut, Tick
from ...rules.engine.checks import ruled_out
from ...rules.engine.draft import Action
from ...rules.engine.site import Site
from ...rules.engine.state import Check, Member, State, attempt_key
from ...rules.model.heist import OFF_SITE
from .gaps import GapFinder

Plan = Literal["careful", "bold"]
PLANS: dict[Plan, str] = {
    "careful": (
        "The party takes the way with the fewest locks and climbs and then, knowing the patrol schedule, the "
        "fewest meetings. While it waits, it hides and works on the next lock. Once seen, it waits no more."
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
_HIDE = Check("hide_in_shadows")


class Step(NamedTuple):
    """Where to go, or nowhere for a wait, and the lock on the next link that will be taken."""

    to: str
    lock: str


class Stuck(Exception):
    """No way is left. The argument is the link that stands in it."""


class Planner:
    def __init__(self, site: Site, plan: Plan) -> None:
        self.site, self.careful, self.goal = site, plan == "careful", site.heist.goal
        self._finder = GapFinder(site)
        self._obstacles = [way for way in site.links.values() if way.lock or way.climb]
        self._next: dict[tuple[object, ...], Step | None] = {}
        self._shuts: dict[tuple[object, ...], tuple[Links, Links]] = {}

    def orders(self, state: State) -> Iterator[Action]:
        """Each must be applied before the next is asked for."""
        groups: dict[str, list[Member]] = {}
        for member in state.party:
            if member.hp > 0 and not member.held_by:
                groups.setdefault(member.area, []).append(member)
        done = bool(state.prize) or self.goal.kind == "hunter"
        careful = self.careful and not state.alarm and not any(guard.saw for guard in state.guards)
        stuck = []
        for area, members in groups.items():
            (shut, hard), first = self._in_question(state, members), members[0]
            step = (
                Step(first.route[-1], "") if first.route else self._step(area, state.round, done, shut, hard, careful)
            )
            if step and step.to and not (state.retry and self._must_wait(state, members, area, step.to)):
                yield Move([member.name for member in members], step.to, sneak=True)
            elif area != OFF_SITE:
                yield from self._waiting(state, members, step.lock if step else "")
            if not step:
                stuck.append((area, shut))
            if not done and self.goal.kind == "prize" and (first.route[-1] if first.route else area) == self.goal.area:
                yield Take([first.name])
        if stuck and (len(stuck) == len(groups) or done or self.goal.kind == "reach"):
            raise Stuck(self._in_the_way(state, done, *stuck[0]))

    def _waiting(self, state: State, members: list[Member], lock: str) -> Iterator[Action]:
        """One works on the next lock, if it is at hand, and the rest hide."""
        site = self.site
        if lock and lock not in state.opened:
            picker = best_at(site, state, members, pick := Check("open_locks", lock))
            if not ruled_out(site, state, picker, pick):
                yield Declare([picker.name], pick.skill, lock)
        if _HIDE.skill in site.rules.skills:
            hiders = [m.name for m in members if not (m.hidden or m.checks or ruled_out(site, state, m, _HIDE))]
            if hiders:
                yield Declare(hiders, _HIDE.skill)

    def rulings(self, state: State, held_before: list[str]) -> Iterator[Action]:
        """What the referee does after a turn."""
        while state.countdowns and not state.outcome:
            countdown = state.countdowns[0]
            yield Tick()
            if not countdown.gas and countdown.left:
                yield LetOut(countdown.caught[0])
        for name in held_before if not state.outcome else ():
            yield Free(name)
        if self.goal.kind == "assassinate" and state.trail and not state.outcome:
            there = state.trail.patrols.get(self.goal.patrol, ()) if self.goal.patrol else (self.goal.area,)
            if any(member.able and member.area in there for member in state.party):
                yield MarkGoal()

    def _step(self, area: str, round: int, done: bool, shut: Links, hard: Links, careful: bool) -> Step | None:
        """None if there is no way."""
        phase = (round - 1) % self._finder.period if careful or self._finder.escort else 0
        key = area, phase, done, shut, hard, careful
        if key not in self._next:
            self._next[key] = None
            if gap := self._finder.way(area, phase + 1, done, shut, hard if self.careful else frozenset(), careful):
                way = self.site.ways[area].get(next((leg.to for leg in gap.legs if leg.to), ""))
                self._next[key] = Step(gap.legs[0].to if gap.legs else "", way.name if way and way.lock else "")
        return self._next[key]

    def _in_question(self, state: State, members: list[Member]) -> tuple[Links, Links]:
        """The links that this group cannot all get through, and those that still need a check."""
        key = *[member.name for member in members], *state.closed, *state.barred, "opened", *state.opened
        if key not in self._shuts:
            skills = self.site.rules.skills

            def able(member: Member, skill: str, link: str) -> bool:
                armoured = skill in skills and skills[skill].no_heavy_armour and member.sheet.heavy_armour
                return (
                    skill in skills
                    and not armoured
                    and attempt_key(member.name, Check(skill, link)) not in state.barred
                )

            shut = frozenset(state.closed).union(
                way.name
                for way in self._obstacles
                if (way.climb and not all(able(member, "climb", way.name) for member in members))
                or (
                    way.lock
                    and way.name not in state.opened
                    and not any(able(m, "open_locks", way.name) for m in members)
                )
            )
            hard = frozenset(way.name for way in self._obstacles if way.climb or way.name not in state.opened)
            self._shuts[key] = shut, hard
        return self._shuts[key]

    def _must_wait(self, state: State, members: list[Member], area: str, to: str) -> bool:
        """Whether a retry at the way's lock or climb is not due yet."""
        way, site = self.site.ways[area].get(to), self.site
        if not way or members[0].feet_gone:
            return False
        locked = way.lock and way.name not in state.opened
        return (locked and all(ruled_out(site, state, m, Check("open_locks", way.name)) for m in members)) or (
            way.climb and any(ruled_out(site, state, m, Check("climb", way.name)) for m in members)
        )

    def _in_the_way(self, state: State, done: bool, area: str, shut: Links) -> str:
        # Of the links that would do if they were open, blame one that play shut before one that never was open.
        lost = [
            name
            for name in sorted(shut)
            if name in state.closed or any(k.endswith(f"|{name.casefold()}") for k in state.barred)
        ]
        freeing = (
            name
            for name in (*lost, *sorted(shut))
            if self._step(area, 1, done, shut - {name}, frozenset(), False) is not None
        )
        return next(freeing, "no way through")
