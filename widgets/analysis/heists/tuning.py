"""Change a heist a little at a time, until the careful plan wins as often as is wanted.

It keeps the nearest heist that is too easy and the nearest that is too hard. From one of them it takes a series of
ever greater changes, tries the greatest, and if that goes too far, closes in along the series. All are played on
the same dice, a few runs at first, and more for as long as the wanted rate is within their interval.
Last, each guard and trap that it has added must be seen to cost the party something.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, zip_longest
from math import inf, sqrt
from random import Random
from statistics import median_high
from time import monotonic
from typing import NamedTuple

from ...basics.errors import RulesError
from ...rules.engine.goals import Left
from ...rules.model.heist import Heist
from ..odds.estimates import Estimate, estimate_share
from .approach import approach
from .dials import DIALS
from .jobs import Progress, unwatched
from .refereeing import rounds_early
from .runs import Run
from .simulation import Simulator, gain
from .tweaks import Series, Tweaks, additions, changes, without

# A heist is played up to each of these numbers of runs. It will do if it is this near after them all, or sooner if
# the far end of its interval has `_REACHED` the wanted rate.
_RUNS, _NEAR, _REACHED = (40, 100, 250, 500, 1000, 1600, 2400), 0.02, 0.04
# All the work is held to this many runs. Making a plan for a new heist counts as some.
MOST_TUNING_RUNS, _LEARNING = 20_000, 100
# It would sooner be this much further off than make one more change.
_PER_CHANGE = 0.012
# Any nearer than this, a round or a lock more is likely to go too far.
_SMALL_GAP = 0.06
# Any further off than this, it will take several kinds of change together.
_FAR = 0.2
# How many small changes are tried on a heist that is near, before the large ones.
_SMALL_FIRST = 3
# A real table dithers, searches and tries things, so a deadline leaves it this many rounds over a usual careful win.
_SPARE_ROUNDS = 3
# An added guard or trap is a help to the party if they win this much more with it. One that seems to cost them is
# weighed no further once it cannot be helping by more than `_DOUBT`. Some runs are kept back for the weighing.
_A_HELP, _DOUBT, _WEIGHING = 0.02, 0.06, 1500
# Weeding can take the nearest heist far off, so with none near enough, this many are weeded.
_MOST_WEEDED = 3
_SMALL = ("patrols", "timing", "routes", "locks", "hazards")


class Tuned(NamedTuple):
    """`advice` is what the referee can try, if the rate was not reached."""

    heist: Heist
    changes: list[str]
    wanted: float
    before: Estimate
    wins: Estimate
    advice: str = ""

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
    """It is `sound` if all that was added to it is against the party. Until that is known, it is None."""

    def __init__(self, simulator: Simulator, changed: int, sound: bool | None) -> None:
        self.simulator, self.heist, self.changed, self.sound = simulator, simulator.site.heist, changed, sound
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
            if found := self._found:
                self._go_on_from(self._weeded(found), found)
        for weeded in range(_MOST_WEEDED):
            if not self._found and (not weeded or monotonic() < self._until):
                self._weeded(self._nearest(trial for trial in self._trials.values() if trial.sound is not False))
        best = self._found or self._nearest(trial for trial in self._trials.values() if trial.sound)
        if not self._found:
            self._play(best, _RUNS[-1])
        self._play(first, _RUNS[2])
        before, after = (estimate_share(sum(run.won for run in t.runs), len(t.runs)) for t in (first, best))
        tuned = Tuned(best.heist.but(), self._changes(best.heist), self.wanted, before, after)
        return tuned if tuned.reached else tuned._replace(advice=self._advice(best))

    def _nearest(self, trials: Iterable[_Trial]) -> _Trial:
        return min(trials, key=lambda trial: self._score(trial) + 0.3 / sqrt(len(trial.runs)))

    def _advice(self, nearest: _Trial) -> str:
        harder = self._too_easy(nearest)
        barred = [dial for dial in DIALS if dial not in self.dials and (harder or dial != "hazards")]
        said = [f"Let it change more: {', '.join(barred)}."] if barred else []
        if not harder:
            return " ".join([*said, "To make it easier yourself, take out a hazard or open another way to the goal."])
        said.append("To make it harder yourself, move the goal further in or leave fewer ways in and out.")
        if "deadline" in self.dials:
            said.append(f"It sets no deadline before round {self._soonest}, so that players have rounds to spare.")
        return " ".join(said)

    def _go_on_from(self, trial: _Trial, dropped: _Trial) -> None:
        for side in [side for side, each in self._sides.items() if each is dropped]:
            del self._sides[side]
        self._sides[self._too_easy(trial)] = trial

    def _weeded(self, trial: _Trial) -> _Trial:
        """What is left without the additions that do nothing, or that help, as by turning the party from a trap."""
        while not trial.sound:
            kept, helped = trial, False
            for part, name in additions(self.careful.site.heist, trial.heist):
                lacking = self._trial(without(kept.heist, part, name))
                if not self._is_against_them(kept, lacking):
                    kept, helped = lacking, helped or not _same_ends(kept.runs, lacking.runs)
            trial.sound = kept is trial
            trial.simulator.rest()
            if not trial.sound:
                self._found = None
                trial = self._try(kept.heist)
                # Without one that helped they go another way, so the rest are weighed again.
                trial.sound = trial.sound if helped else True
        return trial

    def _is_against_them(self, having: _Trial, lacking: _Trial) -> bool:
        for runs in _RUNS[:3]:
            self._play(having, runs)
            self._play(lacking, runs)
            helps = gain(having.runs, lacking.runs)
            if helps.low > 0 or (runs > _RUNS[0] and _same_ends(having.runs, lacking.runs)):
                return False
            if helps.value < 0 and helps.high < _DOUBT:
                return True
        return helps.value < _A_HELP

    def _goes_on(self) -> bool:
        """It keeps back the runs for one more heist, for weighing additions, and for the first and last figures."""
        kept_back = _LEARNING + 2 * _RUNS[-1] + _WEIGHING + _RUNS[2]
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
            nearer = parent.gain_over(beyond) if side else beyond.gain_over(parent)
            gap, price = self._gap(parent), _PER_CHANGE * (beyond.changed - parent.changed)
            worth_it = max(gap / 8, min(price, gap / 5) if gap > _FAR else price)
            if not beyond.ideas and (nearer > worth_it or (idea.groundwork and nearer > -_NEAR)):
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
        trial = self._trials[_key(heist)] = self._trial(heist)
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
        affordable = max(_RUNS[0], len(trial.runs) + MOST_TUNING_RUNS - self._spent)
        runs = min(runs, self._most_runs, affordable)
        if (more := runs - len(trial.runs)) > 0:
            spent, self._spent = self._spent, self._spent + more
            trial.runs += trial.simulator.runs(
                more,
                lambda done: self._progress(min(1, (spent + done * more) / MOST_TUNING_RUNS)),
                first=len(trial.runs),
            )
            trial.rate = sum(run.won for run in trial.runs) / runs

    def _ideas(self, parent: _Trial) -> Iterator[_Idea]:
        """Large changes first where it is far off, and small ones where it is near. Last are those that look odd."""
        site, harder, dials = parent.simulator.site, self._too_easy(parent), self.dials
        way = approach(site, parent.simulator.state)
        tweaks = Tweaks(site, self.careful.site.heist, parent.trodden, way.rings, parent.runs, self._random)
        certain = parent.rate > 0.9 if harder else parent.rate < 0.05
        large = list[_Idea]()
        if "deadline" in dials and not harder:
            large.append(_Idea(self._later(parent), certain))
        if "locks" in dials:
            large.append(_Idea(tweaks.many_locks(harder), certain))
        if "patrols" in dials:
            large.append(_Idea(tweaks.many_patrols(harder), certain and not harder))
        if "hazards" in dials and harder:
            large.append(_Idea(tweaks.many_hazards(guarded="patrols" in dials)))
        # The site is made to tell before the clock is.
        if "deadline" in dials and harder:
            large.append(_Idea(self._sooner(parent), certain or self._gap(parent) > _FAR))
        kinds = [filter(None, getattr(tweaks, kind)(harder)) for kind in _SMALL if kind in dials]
        # Only a patrol's wariness has fine steps, so two of those come before any other.
        mixed = chain(islice(kinds[0], 2) if kinds else (), chain.from_iterable(zip_longest(*kinds)))
        small = map(_Idea, filter(None, mixed))
        if self._gap(parent) < _SMALL_GAP:
            return self._contrary_last(chain(islice(small, _SMALL_FIRST), large, small))
        return self._contrary_last(chain(large, small))

    @cached_property
    def _soonest(self) -> int:
        """The first round for a deadline of its own making. The referee's may be sooner."""
        site = self.careful.site
        untimed = _by(site.heist, None)
        self._play(free := self._trials.get(_key(untimed)) or self._trial(untimed), _RUNS[1])
        wins = [run.rounds for run in free.runs[: _RUNS[1]] if run.won]
        needed = max(median_high(wins or [0]), approach(site, self.careful.state).rounds)
        roomy = needed + _SPARE_ROUNDS + rounds_early(site)
        return min(roomy, site.heist.deadline or roomy)

    def _trial(self, heist: Heist) -> _Trial:
        self._spent += _LEARNING
        sound = None if additions(self.careful.site.heist, heist) else True
        return _Trial(self.careful.on(heist), len(self._changes(heist)), sound)

    def _contrary_last(self, ideas: Iterator[_Idea]) -> Iterator[_Idea]:
        """Whoever asks for a harder heist does not expect to lose a lock, a patrol or a deadline, nor the reverse."""
        original, put_off = self.careful.site.heist, []
        harder = self._too_easy(self._trials[_key(original)])
        for idea in ideas:
            fitting = [h for h in idea.series if (_keeps(h, original) if harder else _keeps(original, h))]
            if fitting:
                yield idea._replace(series=fitting)
            if len(fitting) < len(idea.series):
                put_off.append(idea)
        yield from put_off

    def _sooner(self, parent: _Trial) -> Series:
        """They hurry when they must, so a deadline that few of their wins pass would change nothing."""
        wins, soonest = sorted(run.rounds for run in parent.runs if run.won), self._soonest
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
    hazards = {("hazard", hazard.name) for hazard in heist.hazards}
    return locks | hazards | {("patrol", patrol.name) for patrol in heist.patrols}


def _keeps(heist: Heist, other: Heist) -> bool:
    """Whether it has all that stands in the party's way in the other."""
    return _obstacles(other) <= _obstacles(heist) and (heist.deadline or inf) <= (other.deadline or inf)


def _key(heist: Heist) -> tuple[object, ...]:
    return heist.deadline, heist.links, heist.patrols, heist.hazards
