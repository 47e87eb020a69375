"""Change a heist a little at a time, until the careful plan wins as often as is wanted.

It keeps the nearest heist that is too easy and the nearest that is too hard, and tries changes to each. All are
played on the same dice, a few runs at first, and more for as long as the wanted rate is within their interval.
"""

from collections.abc import Collection, Iterator
from itertools import chain, zip_longest
from math import inf, sqrt
from random import Random
from time import monotonic
from typing import NamedTuple

from ...rules.engine.goals import Left
from ...rules.errors import RulesError
from ...rules.model.heist import OFF_SITE, Heist
from ..odds.estimates import Estimate, estimate_share
from .bold import Bold
from .jobs import Progress, unwatched
from .runs import Run
from .simulation import Simulator
from .tweaks import Tweaks, changes

# How near is near enough, on so many runs.
NEAR, _RUNS = 0.025, (60, 200, 600, 2000)
# All the work is held to this many runs, and learning a new heist counts as many, since later runs repeat its rounds.
_BUDGET, _LEARNING = 50_000, 600
# Until this share is spent, a deadline must leave time to walk the way.
_PATIENT = 0.2
# How many heists are tried for one change, each with another deadline.
_REFITS = 4
# It would sooner be this much further off than make one more change.
_PER_CHANGE = 0.012


class Tuned(NamedTuple):
    heist: Heist
    changes: list[str]
    wanted: float
    before: Estimate
    wins: Estimate

    @property
    def reached(self) -> bool:
        return abs(self.wins.value - self.wanted) <= 1.6 * NEAR

    @property
    def verdict(self) -> str:
        if not self.reached:
            return f"{self.wanted:.0%} could not be reached. The nearest that it came was {self.wins.value:.0%}."
        if not self.changes:
            return f"It needs no change: the party wins {self.wins.value:.0%}."
        return f"The party now wins {self.wins.value:.0%}, where it won {self.before.value:.0%}."


class _Trial:
    def __init__(self, simulator: Simulator, changed: int) -> None:
        self.simulator, self.heist, self.changed = simulator, simulator.site.heist, changed
        self.runs: list[Run] = []
        self.rate = 0.0
        self.ideas: Iterator[Heist] | None = None

    @property
    def strain(self) -> float:
        """It tells which of two heists is the harder, where both are always won or always lost."""
        return sum(run.alarm + run.rounds / 10 for run in self.runs[: _RUNS[0]]) / _RUNS[0]


class Tuner:
    def __init__(
        self,
        careful: Simulator,
        wanted: float,
        dials: Collection[str],
        most_runs: int = _RUNS[-1],
        seconds: float = inf,
    ) -> None:
        """No heist is played more than `most_runs` times, and no new change is tried after so many `seconds`."""
        if isinstance(wanted, bool) or not isinstance(wanted, int | float) or not 0 <= wanted <= 1:
            raise RulesError(f"The wanted wins are a share from 0 to 1, such as 0.6, and not “{str(wanted)[:40]}”.")
        if not dials:
            raise RulesError("Allow something to be changed.")
        if careful.site.goal.left(careful.state) == Left():
            raise RulesError("This heist's goal has no win, so there is nothing to tune.")
        self.careful, self.wanted, self.dials = careful, float(wanted), dials
        self._random, self._spent = Random(careful.seed), 0
        self._most_runs, self._seconds = most_runs, seconds
        self._progress: Progress = unwatched
        self._stories: dict[tuple[Run, ...], _Trial] = {}
        self._trials: dict[object, _Trial] = {}

    def tune(self, progress: Progress = unwatched) -> Tuned:
        self._progress, until = progress, monotonic() + self._seconds
        first = self._try(self.careful.site.heist)
        self._play(first, _RUNS[2])
        # The nearest so far that is too easy, and the nearest that is too hard.
        sides, found, turn = {first.rate > self.wanted: first}, self._settled(first) and first, 0
        while not found and sides and self._spent < _BUDGET - _RUNS[-1] and monotonic() < until:
            turn += 1
            ranked = sorted(sides, key=lambda side: self._score(sides[side]))
            too_easy = ranked[-1] if turn % 3 == 0 else ranked[0]
            if not (heist := self._idea(parent := sides[too_easy], harder=too_easy)):
                del sides[too_easy]
                continue
            for _ in range(_REFITS):
                found = self._settled(trial := self._try(heist)) and trial
                rival = sides.get(side := trial.rate > self.wanted)
                nearer = not rival or self._score(trial) < self._score(rival)
                if nearer or (rival is parent and self._gains_ground(trial, parent)):
                    sides[side] = trial
                # A change that goes too far may be just right with another deadline.
                overshot = "deadline" in self.dials and not found and side != too_easy
                if not (overshot and (heist := self._deadline(trial, side, 1))):
                    break
        best = found or min(self._trials.values(), key=lambda t: self._score(t) + 0.3 / sqrt(len(t.runs)))
        self._play(best, _RUNS[-1])
        before, after = (estimate_share(sum(run.won for run in t.runs), len(t.runs)) for t in (first, best))
        return Tuned(best.heist.but(), changes(first.heist, best.heist), self.wanted, before, after)

    def _score(self, trial: _Trial) -> float:
        return abs(trial.rate - self.wanted) + _PER_CHANGE * trial.changed

    def _gains_ground(self, trial: _Trial, parent: _Trial) -> bool:
        """Where it takes several changes before the rate moves at all."""
        if abs(trial.rate - self.wanted) > abs(parent.rate - self.wanted) + 0.02:
            return False
        if trial.changed <= parent.changed or (trial.heist.deadline and not parent.heist.deadline):
            return True
        return (parent.rate > 0.9 and trial.strain > parent.strain + 0.1) or parent.rate == 0

    def _try(self, heist: Heist) -> _Trial:
        self._spent += _LEARNING
        trial = _Trial(self.careful.on(heist), len(changes(self.careful.site.heist, heist)))
        self._trials[_key(heist)] = trial
        return trial

    def _play(self, trial: _Trial, runs: int) -> None:
        runs = min(runs, self._most_runs)
        if (more := runs - len(trial.runs)) > 0:
            spent, self._spent = self._spent, self._spent + more
            trial.runs += trial.simulator.runs(
                more, lambda done: self._progress(min(1, (spent + done * more) / _BUDGET)), first=len(trial.runs)
            )
            trial.rate = sum(run.won for run in trial.runs) / runs

    def _settled(self, trial: _Trial) -> bool:
        """Play it until it is known to be near enough, or not."""
        for runs in _RUNS:
            self._play(trial, runs)
            # A change that alters no run needs no more of them.
            if (twin := self._stories.setdefault(tuple(trial.runs[: _RUNS[0]]), trial)) is not trial:
                trial.rate = twin.rate
                trial.simulator.rest()
                return False
            noise = 0 if runs == _RUNS[-1] else 1.3 * sqrt(self.wanted * (1 - self.wanted) / len(trial.runs))
            if abs(trial.rate - self.wanted) > NEAR + noise:
                trial.simulator.rest()
                return False
        return True

    def _idea(self, parent: _Trial, harder: bool) -> Heist | None:
        """The next change to try. The deadline is the surest dial, so it is turned as far as it helps first."""
        way, rounds = self._way(parent)
        if "deadline" in self.dials:
            soonest = rounds if self._spent < _PATIENT * _BUDGET else 1
            if heist := self._deadline(parent, harder, soonest):
                return heist
        if not parent.ideas:
            tweaks = Tweaks(parent.simulator.site, way, parent.runs, self._random)
            kinds = [kind for kind in ("locks", "patrols", "routes", "timing") if kind in self.dials]
            if abs(parent.rate - self.wanted) < 0.1:
                kinds.reverse()
            ideas = filter(None, chain(*zip_longest(*(getattr(tweaks, kind)(harder) for kind in kinds))))
            parent.ideas = self._contrary_last(ideas)
        heist = next((heist for heist in parent.ideas if _key(heist) not in self._trials), None)
        return heist or (self._deadline(parent, harder, 1) if "deadline" in self.dials else None)

    def _contrary_last(self, ideas: Iterator[Heist]) -> Iterator[Heist]:
        """A referee who asks for a harder heist does not expect to lose a lock or a patrol, nor the other way round."""
        original, put_off = self.careful.site.heist, []
        before, harder = _obstacles(original), self._trials[_key(original)].rate > self.wanted
        for heist in ideas:
            if before <= _obstacles(heist) if harder else _obstacles(heist) <= before:
                yield heist
            else:
                put_off.append(heist)
        yield from put_off

    def _deadline(self, parent: _Trial, harder: bool, soonest: int) -> Heist | None:
        """Between the latest that was too hard and the soonest that was too easy, with all else the same."""
        never, rest = self.careful.round_limit + 1, _key(parent.heist)[1:]
        alike = [(min(t.heist.deadline or never, never), t) for t in self._trials.values() if _key(t.heist)[1:] == rest]
        low = max((deadline for deadline, trial in alike if trial.rate < self.wanted), default=0)
        high = min((deadline for deadline, trial in alike if trial.rate > self.wanted), default=0)
        if not high:
            deadline = min(never, low + max(1, round(low * 2 * (self.wanted - parent.rate))))
        elif low:
            deadline = (low + high) // 2
        else:
            # They hurry when they must, so it takes less time than would cut off enough of these wins.
            wins = sorted(run.rounds for run in parent.runs if run.won) or [high]
            cut = wins[min(len(wins) - 1, int(self.wanted * len(parent.runs)))]
            deadline = min(high - 1, round(cut * (1 - (parent.rate - self.wanted) / 2)))
        deadline = max(deadline, soonest) if harder else deadline
        if deadline <= low or (high and deadline >= high):
            return None
        return parent.heist.model_copy(update={"deadline": deadline if deadline < never else None})

    def _way(self, trial: _Trial) -> tuple[list[str], int]:
        """The areas on the shortest way, and the rounds that it takes at a walk."""
        site, state = trial.simulator.site, trial.simulator.state
        left, way, rounds = site.goal.left(state), [site.start], 1
        ground = Bold(site, 0).ground(
            state, [max(state.party, key=lambda m: (not m.sheet.heavy_armour, m.sheet.level))]
        )
        for target in (left.area, OFF_SITE if left.leave else ""):
            while target and (step := ground.toward(frozenset([target])).get(way[-1])):
                way, rounds = way + list(step.route), rounds + step.rounds
        return way, rounds


def _obstacles(heist: Heist) -> set[tuple[str, str]]:
    locks = {("lock", link.name) for link in heist.links if link.lock or link.key}
    return locks | {("patrol", patrol.name) for patrol in heist.patrols}


def _key(heist: Heist) -> tuple[object, ...]:
    return heist.deadline, heist.links, heist.patrols
