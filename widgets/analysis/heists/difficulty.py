"""How hard a heist is: the careful and the best chance, and what each of its parts costs the party."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from ...basics.errors import RulesError
from ...rules.model.heist import Heist
from ..odds.estimates import Estimate
from .exact import MOST_TRIED, LoneThief
from .jobs import Progress, part, unwatched
from .refereeing import last_round
from .runs import Run
from .simulation import Simulator, Summary, gain, summarise
from .tweaks import unlocked, without

RUNS, BEST_RUNS = 1500, 3000
# The careful figure is told after each of these numbers of runs.
_TOLD_AT = (20, 100, 400, RUNS)
# Of all the work.
_CAREFUL_SHARE = 0.15
COST_RUNS, MOST_COSTS = 500, 40


class BestChance(float):
    """It is `exact`, or else simulated, with a 95% interval from `low` to `high`."""

    exact: bool
    low: float
    high: float

    @classmethod
    def of(cls, found: Estimate, exact: bool) -> Self:
        chance = cls(found.value)
        chance.exact, chance.low, chance.high = exact, found.low, found.high
        return chance

    @property
    def value(self) -> float:
        return float(self)

    def __repr__(self) -> str:
        return f"{self:.6f} (exact)" if self.exact else f"{self:.3f} (an estimate: {self.low:.3f} to {self.high:.3f})"

    def __str__(self) -> str:
        return repr(self.value)


def _exactly(search: LoneThief) -> BestChance:
    value = round(search.low, 9)
    return BestChance.of(Estimate(value, value, value), exact=True)


def best_chance(best: Simulator, progress: Progress = unwatched, runs: int = BEST_RUNS) -> BestChance:
    """For a simulator of the best plan."""
    best.prepare(part(progress, 0, 0.6))
    if best.search and best.search.exact:
        return _exactly(best.search)
    return BestChance.of(summarise(best.runs(runs, part(progress, 0.6, 1))).figures["wins"], exact=False)


def plain_chance(best: Simulator, progress: Progress = unwatched) -> BestChance:
    if len(best.party) > 1:
        raise RulesError("Only a lone thief can be held to plain orders.")
    last = last_round(best.site, best.round_limit)
    search = LoneThief(best.site, best.state, last, progress, plain=True, most_tried=5 * MOST_TRIED)
    if search.exact:
        return _exactly(search)
    return BestChance.of(Estimate(search.low, search.low, search.high), exact=False)


class Cost(NamedTuple):
    """How much more often the careful party would win without this patrol, lock, hazard or deadline."""

    kind: str
    name: str
    points: Estimate


@dataclass(frozen=True)
class Difficulty:
    """As far as it has been worked out. `left_out` counts the parts past MOST_COSTS, which they met least."""

    careful: Summary
    best: BestChance | None = None
    costs: list[Cost] = field(default_factory=list)
    left_out: int = 0
    done: bool = False


def assess(careful: Simulator, progress: Progress = unwatched) -> Iterator[Difficulty]:
    """Ever fuller answers, the first of them almost at once."""
    runs: list[Run] = []
    for count in _TOLD_AT:
        stretch = part(progress, _CAREFUL_SHARE * len(runs) / RUNS, _CAREFUL_SHARE * count / RUNS)
        runs += careful.runs(count - len(runs), stretch, first=len(runs))
        yield (found := Difficulty(summarise(runs)))
    careful.rest()
    yield (
        found := replace(found, best=best_chance(careful.playing("best"), part(progress, _CAREFUL_SHARE, 0.5), RUNS))
    )
    met = Counter(name for run in runs for name in (run.cause, run.seen_by, run.held_up_by))
    parts = sorted(_parts(careful.site.heist), key=lambda each: -met[each[1]])
    found, parts = replace(found, left_out=max(0, len(parts) - MOST_COSTS)), parts[:MOST_COSTS]
    for n, (kind, name, heist) in enumerate(parts):
        eased = careful.on(heist).runs(COST_RUNS, part(part(progress, 0.5, 1), n / len(parts), (n + 1) / len(parts)))
        costs = sorted([*found.costs, Cost(kind, name, gain(eased, runs))], key=lambda cost: -cost.points.value)
        yield (found := replace(found, costs=costs))
    yield replace(found, done=True)


def assess_careful(careful: Simulator, progress: Progress = unwatched) -> Iterator[Difficulty]:
    """Only as far as the careful chance."""
    for found in assess(careful, part(progress, 0, 1 / _CAREFUL_SHARE)):
        yield found
        if found.careful.runs == RUNS:
            return


def _parts(heist: Heist) -> Iterator[tuple[str, str, Heist]]:
    """Each with the heist that lacks it."""
    if heist.deadline:
        yield "deadline", "the deadline", heist.model_copy(update={"deadline": None})
    for patrol in heist.patrols:
        if patrol.name != heist.goal.patrol or heist.goal.kind != "assassinate":
            yield "patrol", patrol.name, without(heist, "patrols", patrol.name)
    yield from (("lock", link.name, unlocked(heist, link)) for link in heist.links if link.has_lock)
    yield from (("hazard", hazard.name, without(heist, "hazards", hazard.name)) for hazard in heist.hazards)
