"""Long simulations, on every core: of one ruleset, or of several side by side."""

from collections.abc import Iterator
from functools import partial
from time import monotonic, thread_time
from typing import NamedTuple

from ..odds.estimates import Estimate
from ..workers.spread import spread_kinds
from .jobs import Progress, part, unwatched
from .runs import Run
from .simulation import Simulator, Summary, gain, summarise

_FIRST_SECONDS, _REPORT_SECONDS = 0.1, 0.35
# Summing up reads every run so far, so it is followed by this many times as long of play.
_PLAY_PER_REPORT = 20


def _run(simulator: Simulator, number: int, progress: Progress) -> Run:
    return simulator.run(number, unwatched if progress is unwatched else partial(progress, 0))


def side_by_side(simulators: list[Simulator], count: int, progress: Progress = unwatched) -> Iterator[list[Run]]:
    """For each number in turn, that run of every simulator."""
    planning, start = 0.3 if any(simulator.plan == "best" for simulator in simulators) else 0, thread_time()
    for n, simulator in enumerate(simulators):
        simulator.prepare(part(progress, planning * n / len(simulators), planning * (n + 1) / len(simulators)))
    playing = part(progress, planning, 1) if planning else progress
    return spread_kinds([partial(_run, each) for each in simulators], count, playing, thread_time() - start)


class SoFar(NamedTuple):
    """By ruleset. `gains` is then by the ruleset that it is set against, and `examples` by outcome."""

    summaries: dict[str, Summary]
    gains: dict[str, dict[str, Estimate]]
    examples: dict[str, dict[str, int]]


def _so_far(runs: dict[str, list[Run]]) -> SoFar:
    return SoFar(
        {name: summarise(mine) for name, mine in runs.items()},
        {name: {other: gain(mine, runs[other]) for other in runs if other != name} for name, mine in runs.items()},
        {name: {run.outcome: run.run for run in reversed(mine[:2000])} for name, mine in runs.items()},
    )


def simulating(simulators: dict[str, Simulator], wanted: int, progress: Progress) -> Iterator[SoFar]:
    """The rulesets take turns, so that all the estimates firm up together."""
    runs: dict[str, list[Run]] = {name: [] for name in simulators}
    playing = side_by_side(list(simulators.values()), wanted, progress)
    due = monotonic() + _FIRST_SECONDS
    for done, played in enumerate(playing, 1):
        for mine, run in zip(runs.values(), played, strict=True):
            mine.append(run)
        if (now := monotonic()) > due or done == wanted:
            yield _so_far(runs)
            due = monotonic() + max(_REPORT_SECONDS, _PLAY_PER_REPORT * (monotonic() - now))
