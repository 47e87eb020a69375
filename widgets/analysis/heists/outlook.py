"""A model of a heist, solved backwards a round at a time: what each step is worth to a group that keeps together.

It follows where they are, the rounds that are left and the count of an alarm. It leaves out wounds, bodies, the way
that patrols gather, and locks that allow one try. A plan asks it afresh whenever what it has left out changes.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from ...rules.engine.alarm import exposed
from ...rules.engine.position import Guard, Member, Position
from .ground import Areas, Ground, Step, ways_of
from .jobs import Pulse
from .memory import USUAL_RISK
from .perils import Floats, Perils

# What is kept of their chance after an ambush, which leaves a body.
_AFTER_AMBUSH = 0.95
_FEW = 3
# The chance that an upset which has cost a round costs another.
_LASTS = 0.7
# Ways that are worth this share of the best are as good, to a table. It is less of a loss than a round's wait.
_AS_GOOD = 0.997
# With no alarm, a way that gains ground and has no guard expected on it will do at this share. Were tables as exact as
# the model, a round more on the deadline could send them all another way, and into the same hidden trap.
_WILL_DO = 0.85
Stay = Literal["wait", "ambush"]


class Temper(NamedTuple):
    """What a group takes itself to keep of its chance, for all that the model leaves out.

    It is for being `seen`, for each round of `waiting`, for each area passed `hurrying`, and for `dashing`
    on to their goal under an alarm. `upset` is the chance that they give to being held up by something unforeseen.
    They will take a precaution if they keep this much after `dawdling` over it.
    """

    seen: float
    waiting: float
    hurrying: float
    dashing: float
    upset: float = 0
    dawdling: float = 0.98


@dataclass(frozen=True)
class Fears:
    """`risks` has a row for each round from the first, or one for all."""

    risks: Floats
    hazards: Collection[str]
    ambush: float
    temper: Temper
    # What is kept of a dash for the targets under an alarm, which any hazard on the way can spoil.
    dash: float


class Count(NamedTuple):
    """An alarm as a group knows it: the turns up to and with the attack, its area, and their chance of an ambush."""

    turns: int
    area: str
    ambush: float


class _Leg(NamedTuple):
    """One round of a step, between places: the areas, and points part of the way along a step."""

    step: Step | None
    end: int
    chance: float
    quiet: float
    kept: float
    columns: list[int]


class Outlook:
    """The way to any of `targets`, and `then` onward. With no targets, all that counts is to outlast an alarm."""

    def __init__(
        self,
        ground: Ground,
        perils: Perils,
        fears: Fears,
        targets: Areas,
        then: "Outlook | None",
        last: int,
        pulse: Pulse,
    ) -> None:
        site = ground.site
        self.ground, self.perils, self.fears, self.last = ground, perils, fears, last
        self._index = {area: n for n, area in enumerate(site.ways)}
        self._turns = site.rules.alarm.raise_after + site.rules.alarm.attack_after
        self._lay_out(pulse)
        places, turns = len(self._firsts) - 1, self._turns
        # By rounds left, then under an alarm by turns to the attack, then by place. `near` is in the alarm's own area.
        self.calm = np.zeros((last + 1, places))
        self._away, self._near = np.zeros((2, last + 1, turns + 1, places))
        self._safe, self._hiding = np.zeros(places), np.zeros((turns + 1, places))
        for area, n in self._index.items():
            there = Position([Member(ground.members[0].sheet, "", area, 1)])
            self._safe[n] = not exposed(site, there, Guard("", (), 1, ""), "")
            self._hiding[1:, n] = [self._hides(area, tries) for tries in range(1, turns + 1)]
        ends = np.array([self._index[area] for area in targets], np.intp)
        for left in range(last + 1):
            pulse()
            if left:
                self._value(left)
            if not targets:
                self.calm[left] = 1
            elif then:
                self.calm[left, ends] = then.calm[left, ends]
                self._away[left][:, ends] = fears.dash * then._away[left][:, ends]
                self._near[left][:, ends] = fears.dash * then._near[left][:, ends]
            else:
                # Were spare rounds worth nothing, they would wait them all away, and any upset would be the end.
                self.calm[left, ends] = in_time = 1 - fears.temper.upset * _LASTS**left
                self._away[left][1:, ends] = self._near[left][1:, ends] = fears.dash * in_time
            self._away[left, 0] = self._safe * self.calm[left]
        self._chosen: dict[tuple[object, ...], Sequence[Step | Stay]] = {}

    @property
    def size(self) -> int:
        return 2 * self._away.size + 10 * self._end.size

    def _hides(self, area: str, tries: int) -> float:
        tries = tries if self.ground.site.rules.checks.hiding_lasts else 1
        return prod(1 - (1 - chance) ** tries for chance in self.ground.hiding[area])

    def _lay_out(self, pulse: Pulse) -> None:
        ground, perils, index = self.ground, self.perils, self._index
        places: list[list[_Leg]] = [[_Leg(None, n, 1, 0, 0, [])] for n in index.values()]
        stays = [perils.columns[area, area] for area in index]
        for area, steps in ground.steps.items():
            pulse()
            for step in steps:
                kept = self.fears.temper.hurrying ** len(step.route) if step.pace != "cautious" else 1.0
                if self.fears.hazards:
                    for name, chance in perils.on(area, step, ground.members, self.fears.hazards).items():
                        kept *= 1 - chance * perils.cost(name, ground.members, step.pace)
                here = [stays[index[area]]]
                columns = [perils.columns[way.start, way.end] for way in ways_of(ground.site, area, step.route)]
                leg = _Leg(step, index[step.route[-1]], 1, step.quiet, kept, columns)
                for n in range(min(step.rounds - 1, self.last) + bool(step.first), 0, -1):
                    places.append([leg])
                    stays.append(here[0])
                    leg = _Leg(step, len(places) - 1, 1, 0 if step.first and n == 1 else step.quiet, 1, here)
                places[index[area]].append(leg._replace(chance=step.chance))
        legs = [leg for place in places for leg in place]
        self._steps = [leg.step for leg in legs]
        self._firsts = np.cumsum([0, *map(len, places)])
        self._start = np.repeat(np.arange(len(places)), np.diff(self._firsts))
        self._end, self._stays = np.array([leg.end for leg in legs]), np.array(stays)
        chance, self._loud, kept = np.array([(leg.chance, 1 - leg.quiet, leg.kept) for leg in legs]).T
        self._goes, self._fails = chance * kept, 1 - chance
        self._passing = np.array([len(leg.columns) > 1 for leg in legs])
        widest = max(len(leg.columns) for leg in legs) or 1
        self._columns = np.array([leg.columns + [-1] * (widest - len(leg.columns)) for leg in legs]).T

    def _risks(self, left: int) -> Floats:
        return self.fears.risks[min(self.last - left, len(self.fears.risks) - 1)]  # type: ignore[no-any-return]

    def _calmly(self, left: int, risks: Floats, legs: slice) -> tuple[Floats, Floats]:
        """What these legs are worth with no alarm, and for each place, what is lost by standing there in view."""
        calm, nerve = self.calm[left - 1], self.fears.temper.seen
        seen, end = nerve * self._near[left - 1, -1], self._end[legs]
        loss = risks[self._stays] * (calm - np.minimum(calm, seen))
        met = (1 - (1 - risks)[self._columns[:, legs]].prod(0)) * self._loud[legs]
        there = calm[end]
        caught = np.minimum(there, np.where(self._passing[legs], nerve * self._away[left - 1, -1][end], seen[end]))
        return self._goes[legs] * (there - met * (there - caught)) + self._fails[legs] * (calm - loss)[
            self._start[legs]
        ], loss

    def _value(self, left: int) -> None:
        firsts, calm, away = self._firsts[:-1], self.calm[left - 1], self._away[left - 1, :-1]
        legs, loss = self._calmly(left, self._risks(left), slice(None))
        waiting = calm - loss * (1 - self._hiding[1])
        waiting[len(self._index) :] = 0
        self.calm[left] = self.fears.temper.waiting * np.maximum(np.maximum.reduceat(legs, firsts), waiting)
        going = np.maximum.reduceat(self._goes * away[:, self._end] + self._fails * away[:, self._start], firsts, 1)
        afterwards = self.calm[np.maximum(left - np.arange(1, self._turns + 1), 0)]
        self._away[left, 1:] = self.fears.temper.waiting * np.maximum(
            np.maximum(going, away), self._hiding[1:] * afterwards
        )
        ambush = self.fears.ambush
        fighting = ambush * _AFTER_AMBUSH * calm + (1 - ambush) * self._near[left - 1, :-1]
        self._near[left, 1:] = self.fears.temper.waiting * np.maximum(going, fighting)

    def worth(self, area: str, round: int) -> float:
        return float(self.calm[max(0, self.last - round + 1), self._index[area]])

    def has_time(self, area: str, round: int) -> bool:
        """Whether a few rounds spent here would cost them little."""
        temper = self.fears.temper
        return self.worth(area, round + _FEW) >= temper.dawdling * temper.waiting**_FEW * self.worth(area, round) > 0

    def choices(
        self, area: str, round: int, hidden_for: int, count: Count | None, near: tuple[tuple[str, float], ...] = ()
    ) -> Sequence[Step | Stay]:
        """The best, and then any other ways that are as good. There are none if nothing can win.

        `near` is this round's risk in some areas, where they know better than the model.
        """
        key = area, round, hidden_for, count, near
        if key not in self._chosen:
            left, place = self.last - round + 1, self._index[area]
            legs = slice(self._firsts[place], self._firsts[place + 1])
            stays: dict[Stay, float]
            if count:
                steps, stays = self._alarmed(area, left, hidden_for, count, legs)
                shares = np.full(len(steps), _AS_GOOD)
            else:
                risks = self._risks(left).copy()
                for where, risk in near:
                    risks[self.perils.into[where]] = risk
                steps, loss = self._calmly(left, risks, legs)
                onward = self.calm[left - 1, self._end[legs]] > self.calm[left - 1, place]
                guarded = {where for where, risk in near if risk > USUAL_RISK}
                clear = [not step or guarded.isdisjoint(step.route) for step in self._steps[legs]]
                shares = np.where(onward & clear, _WILL_DO, _AS_GOOD)
                if near and dict(near).get(area, 0) < 1:  # They do not give ground for a patrol that may not come.
                    steps[~onward] = 0
                stays = {"wait": self.calm[left - 1, place] - loss[place] * (1 - self._hides(area, hidden_for + 1))}
            best, stay = steps.max(), max(stays, key=stays.__getitem__)
            if max(best, stays[stay]) <= 0:
                self._chosen[key] = ()
            else:
                self._chosen[key] = self._best_ways(steps, shares, legs.start) if best >= stays[stay] else (stay,)
        return self._chosen[key]

    def _best_ways(self, worths: Floats, shares: Floats, first: int) -> list[Step]:
        """One step by each link."""
        ways: dict[str, Step] = {}
        for n in sorted(np.flatnonzero(worths >= shares * worths.max()), key=lambda n: -worths[n]):
            if step := self._steps[first + n]:
                ways.setdefault(step.link, step)
        return list(ways.values())

    def _alarmed(
        self, area: str, left: int, hidden_for: int, count: Count, legs: slice
    ) -> tuple[Floats, dict[Stay, float]]:
        turns, place, alarm = min(count.turns, self._turns), self._index[area], self._index[count.area]
        later = self._away[left - 1, turns - 1].copy()
        later[alarm] = self._near[left - 1, turns - 1, alarm]
        steps = self._goes[legs] * later[self._end[legs]] + self._fails[legs] * later[place]
        fighting = count.ambush * _AFTER_AMBUSH * self.calm[left - 1, alarm] + (1 - count.ambush) * later[alarm]
        stays: dict[Stay, float] = {"ambush": fighting if count.ambush else 0}
        if place != alarm:
            hides = 1.0 if self._safe[place] else self._hides(area, hidden_for + turns)
            stays["wait"] = self.fears.temper.waiting ** (turns - 1) * hides * self.calm[max(0, left - turns), place]
        return steps, stays
