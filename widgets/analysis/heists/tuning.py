"""Change a heist a little at a time, until the careful plan wins as often as is wanted.

It keeps the nearest heist that is too easy and the nearest that is too hard. From one of them it takes a series of
ever greater changes, tries the greatest, and if that goes too far, closes in along the series. All are played on
the same dice, a few runs at first, and more for as long as the wanted rate is within their interval.
"""

from collections.abc import Collection, Iterator
from itertools import chain, islice, zip_longest
from math import inf, sqrt
from random import Random
from time import monotonic
from typing import NamedTuple

from ...basics.errors import RulesError
from ...rules.engine.goals import Left
from ...rules.model.heist import Heist
from ..odds.estimates import Estimate, estimate_share
from .approach import approach
from .jobs import Progress, unwatched
from .runs import Run
from .simulation import Simulator
from .tweaks import Series, Tweaks, changes

# A heist is played up to each of these numbers of runs. It will do if it is this near after them all, or sooner if
# the far end of its interval has `_REACHED` the wanted rate.
_RUNS, _NEAR, _REACHED = (40, 100, 250, 500, 1000, 1600, 2400), 0.02, 0.04
# All the work is held to this many runs. Making a plan for a new heist counts as some.
MOST_TUNING_RUNS, _LEARNING = 20_000, 100
# It would sooner be this much further off than make one more change.
_PER_CHANGE = 0.012
# Any nearer than this, a round or a lock more is likely to go too far.
_SMALL_GAP = 0.06
# How many small changes are tried on a heist that is far off, before a deadline that leaves no time to walk.
_BEFORE_HASTE = 3
# No deadline is set before this round, whatever the rate.
_SOONEST = 3
_SMALL = ("patrols", "timing", "routes", "locks")


class Tuned(NamedTuple):
    heist: Heist
    changes: list[str]
    wanted: float
    before: Estimate
    wins: Estimate

    @property
    def reached(self) -> bool:
        return abs(self.wins.value - self.wanted) <= _REACHED

    @property
    def verdict(self) -> str:
        if not self.reached:
            return f"{self.wanted:.0%} could not be reached. The nearest that it came was {self.wins.value:.0%}."
        if not self.changes:
            return f"It needs no change: the party wins {self.wins.value:.0%}."
        return f"The party now wins {self.wins.value:.0%}, where it won about {self.before.value:.0%}."


class _Idea(NamedTuple):
    """`groundwork` is kept even if it changes nothing yet, since it takes several changes to move a certain result."""

    series: Series
    groundwork: bool = False


class _Trial:
    def __init__(self, simulator: Simulator, changed: int) -> None:
        self.simulator, self.heist, self.changed = simulator, simulator.site.heist, changed
        self.runs: list[Run] = []
        self.rate = 0.0
        self.trodden: list[str] = []
        self.ideas: Iterator[_Idea] | None = None
        self.tries = 0

    def gain_over(self, other: "_Trial") -> float:
        """On the dice that both have been played with."""
        pairs = list(zip(self.runs, other.runs, strict=False))
        return sum(own.won - theirs.won for own, theirs in pairs) / len(pairs)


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
        self._random, self._spent, self._until = Random(careful.seed), 0, inf
        self._most_runs, self._seconds = most_runs, seconds
        self._progress: Progress = unwatched
        self._trials: dict[object, _Trial] = {}
        # The nearest so far that is too easy, under True, and the nearest that is too hard.
        self._sides: dict[bool, _Trial] = {}
        self._found: _Trial | None = None

    def tune(self, progress: Progress = unwatched) -> Tuned:
        self._progress, self._until = progress, monotonic() + self._seconds
        first, sides = self._try(self.careful.site.heist), self._sides
        sides[self._too_easy(first)] = first
        while sides and self._goes_on():
            parent = min(sides.values(), key=lambda trial: self._score(trial) + 2 * _PER_CHANGE * trial.tries)
            parent.ideas = parent.ideas or self._ideas(parent)
            if idea := next(parent.ideas, None):
                self._follow(parent, idea)
            else:
                del sides[self._too_easy(parent)]
        best = self._found or min(self._trials.values(), key=lambda t: self._score(t) + 0.3 / sqrt(len(t.runs)))
        if not self._found:
            self._play(best, _RUNS[-1])
        self._play(first, _RUNS[2])
        before, after = (estimate_share(sum(run.won for run in t.runs), len(t.runs)) for t in (first, best))
        return Tuned(best.heist.but(), self._changes(best.heist), self.wanted, before, after)

    def _goes_on(self) -> bool:
        """It keeps back the runs for one more heist, and for the figures of the first and the nearest."""
        kept_back = _LEARNING + 2 * _RUNS[-1] + _RUNS[2]
        return not self._found and self._spent + kept_back <= MOST_TUNING_RUNS and monotonic() < self._until

    def _changes(self, heist: Heist) -> list[str]:
        return changes(self.careful.site.heist, heist, self.careful.site.rules.patrols)

    def _too_easy(self, trial: _Trial) -> bool:
        return trial.rate > self.wanted

    def _gap(self, trial: _Trial) -> float:
        return abs(trial.rate - self.wanted)

    def _score(self, trial: _Trial) -> float:
        return self._gap(trial) + _PER_CHANGE * trial.changed

    def _follow(self, parent: _Trial, idea: _Idea) -> None:
        """Find the two heists of a series between which the wanted rate lies, or else try its last."""
        series, side = idea.series, self._too_easy(parent)
        parent.tries += _key(series[-1]) not in self._trials
        short, beyond = parent, self._try(series[-1], parent)
        if self._too_easy(beyond) == side:
            gain = parent.gain_over(beyond) if side else beyond.gain_over(parent)
            worth_it = max(self._gap(parent) / 8, _PER_CHANGE * (beyond.changed - parent.changed))
            if not beyond.ideas and (gain > worth_it or (idea.groundwork and gain > -_NEAR)):
                self._sides[side] = beyond
            return
        low, high = -1, len(series) - 1
        while high - low > 1 and self._goes_on():
            share = min(max((short.rate - self.wanted) / (short.rate - beyond.rate), 0.2), 0.8)
            middle = min(max(round(low + share * (high - low)), low + 1), high - 1)
            if self._too_easy(trial := self._try(series[middle], parent)) == side:
                low, short = middle, trial
            else:
                high, beyond = middle, trial
        for trial in (short, beyond):
            rival = self._sides.get(self._too_easy(trial))
            if not trial.ideas and (not rival or self._score(trial) < self._score(rival) + _PER_CHANGE * rival.tries):
                self._sides[self._too_easy(trial)] = trial

    def _try(self, heist: Heist, parent: _Trial | None = None) -> _Trial:
        """Play it until it is known to be near enough, or not."""
        if trial := self._trials.get(_key(heist)):
            return trial
        trial = self._trials[_key(heist)] = _Trial(self.careful.on(heist), len(self._changes(heist)))
        self._spent += _LEARNING
        for runs in _RUNS:
            self._play(trial, runs)
            # A change that has made no odds so far needs no more runs.
            if parent and len(parent.runs) > runs > _RUNS[0] and _same_ends(trial.runs, parent.runs):
                trial.runs, trial.rate = list(parent.runs), parent.rate
                break
            last = runs >= min(self._most_runs, _RUNS[-1])
            error = sqrt(max(self.wanted * (1 - self.wanted), 0.04) / len(trial.runs))
            if self._gap(trial) + 2.2 * error <= _REACHED or (last and self._gap(trial) <= _NEAR):
                self._found = trial
            if self._found or last or self._gap(trial) > _NEAR + 1.3 * error:
                break
        trial.trodden = trial.simulator.prepare().trodden()
        trial.simulator.rest()
        return trial

    def _play(self, trial: _Trial, runs: int) -> None:
        runs = min(runs, self._most_runs)
        if (more := runs - len(trial.runs)) > 0:
            spent, self._spent = self._spent, self._spent + more
            trial.runs += trial.simulator.runs(
                more, lambda done: self._progress((spent + done * more) / MOST_TUNING_RUNS), first=len(trial.runs)
            )
            trial.rate = sum(run.won for run in trial.runs) / runs

    def _ideas(self, parent: _Trial) -> Iterator[_Idea]:
        """Large changes first where it is far off, and small ones where it is near. Last are those that look odd."""
        site, harder, dials = parent.simulator.site, self._too_easy(parent), self.dials
        way = approach(site, parent.simulator.state)
        tweaks = Tweaks(site, self.careful.site.heist, parent.trodden, way.rings, parent.runs, self._random)
        certain = parent.rate > 0.9 if harder else parent.rate < 0.05
        fair = max(_SOONEST, way.rounds + 1)
        large, hasty = list[_Idea](), list[_Idea]()
        if "deadline" in dials:
            large.append(_Idea(self._sooner(parent, fair) if harder else self._later(parent), certain))
            hasty += [_Idea(self._sooner(parent, max(_SOONEST, way.rounds // 2)))] if harder else []
        if "locks" in dials:
            large.append(_Idea(tweaks.many_locks(harder), certain))
        if "patrols" in dials:
            large.append(_Idea(tweaks.many_patrols(harder), certain and not harder))
        kinds = [filter(None, getattr(tweaks, kind)(harder)) for kind in _SMALL if kind in dials]
        # Only a patrol's wariness has fine steps, so two of those come before any other.
        mixed = chain(islice(kinds[0], 2) if kinds else (), chain.from_iterable(zip_longest(*kinds)))
        small = map(_Idea, filter(None, mixed))
        if self._gap(parent) < _SMALL_GAP:
            ideas = chain(islice(small, _BEFORE_HASTE), large, small, hasty)
        elif (not harder) in self._sides:
            ideas = chain(large, small, hasty)
        else:
            ideas = chain(large, islice(small, _BEFORE_HASTE), hasty, small)
        return self._contrary_last(ideas)

    def _contrary_last(self, ideas: Iterator[_Idea]) -> Iterator[_Idea]:
        """A referee who asks for a harder heist does not expect to lose a lock or a patrol, nor the other way round."""
        original, put_off = self.careful.site.heist, []
        before, harder = _obstacles(original), self._too_easy(self._trials[_key(original)])
        for idea in ideas:
            fitting = [h for h in idea.series if (before <= _obstacles(h) if harder else _obstacles(h) <= before)]
            if fitting:
                yield idea._replace(series=fitting)
            if len(fitting) < len(idea.series):
                put_off.append(idea)
        yield from put_off

    def _sooner(self, parent: _Trial, soonest: int) -> Series:
        """They hurry when they must, so a deadline that few of their wins pass would change nothing."""
        wins = sorted(run.rounds for run in parent.runs if run.won)
        latest = min(max(wins[9 * len(wins) // 10] + 2, soonest), (parent.heist.deadline or 10**6) - 1)
        return [_by(parent.heist, deadline) for deadline in range(latest, soonest - 1, -1)]

    def _later(self, parent: _Trial) -> Series:
        if not (now := parent.heist.deadline):
            return []
        later, limit = range(now + 1, now + 3 + round(2 * now * self._gap(parent))), self.careful.round_limit
        series = [_by(parent.heist, deadline) for deadline in later if deadline <= limit]
        return series if later[-1] <= limit else [*series, _by(parent.heist, None)]


def _by(heist: Heist, deadline: int | None) -> Heist:
    return heist.model_copy(update={"deadline": deadline})


def _same_ends(runs: list[Run], others: list[Run]) -> bool:
    return all(a.won == b.won for a, b in zip(runs, others, strict=False))


def _obstacles(heist: Heist) -> set[tuple[str, str]]:
    locks = {("lock", link.name) for link in heist.links if link.has_lock}
    return locks | {("patrol", patrol.name) for patrol in heist.patrols}


def _key(heist: Heist) -> tuple[object, ...]:
    return heist.deadline, heist.links, heist.patrols
