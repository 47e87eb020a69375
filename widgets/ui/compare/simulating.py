"""A simulation of several rulesets, as a job."""

from collections.abc import Iterator
from time import monotonic
from typing import NamedTuple

from ...analysis.heists.jobs import Progress, part
from ...analysis.heists.runs import Run
from ...analysis.heists.simulation import Simulator, Summary, gain, summarise
from ...analysis.odds.estimates import Estimate

_REPORT_SECONDS = 0.35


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
    planning = 0.3 if any(simulator.plan == "best" for simulator in simulators.values()) else 0
    for n, simulator in enumerate(simulators.values()):
        simulator.prepare(part(progress, planning * n / len(runs), planning * (n + 1) / len(runs)))
    done, told = 0, monotonic() - _REPORT_SECONDS / 2
    while done < wanted:
        share = planning + (1 - planning) * done / wanted
        for name, simulator in simulators.items():
            runs[name] += simulator.runs(1, part(progress, share, share), first=done)
        done += 1
        if done == wanted or monotonic() - told > _REPORT_SECONDS * (1 + done / 5000):
            yield _so_far(runs)
            told = monotonic()
