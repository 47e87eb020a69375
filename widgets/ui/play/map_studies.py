"""What the referee can have worked out and drawn on the map: the gap, and where simulated parties are caught."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from ...analysis.heists.jobs import Progress
from ...analysis.workers.apart import answer_apart
from ...basics.words import counted
from ...rules.engine.site import Site
from ...rules.model.character import Character
from ...rules.model.heist import OFF_SITE
from ..base.job import Job
from ..base.markup import percent
from ..maps.overlay import SiteMap
from ..maps.site_map import add_gap

if TYPE_CHECKING:
    from ...analysis.heists.gaps import Gap
    from ...analysis.heists.simulation import Summary

T = TypeVar("T")
RUNS = 300


class Study(Generic[T]):
    """One question at a time. No turn changes it, so its answer is kept."""

    def __init__(self, show: Callable[[], None]) -> None:
        self.wanted = False
        self.job: Job[T] | None = None
        self._show = show
        self._question: object = None

    def want(self, wanted: bool) -> None:
        self.wanted = wanted
        if not wanted and self.job and self.job.running:
            self.job.cancel()
            self.job = None

    def ask(self, question: object, work: Callable[[Progress], Iterator[T]]) -> Job[T]:
        if not self.job or question != self._question:
            if self.job:
                self.job.cancel()
            self._question, self.job = question, Job(work, self._show)
        return self.job


def _find(site: Site, progress: Progress) -> Iterator["Gap"]:
    from ...analysis.heists.gaps import find_gap

    if gap := answer_apart(partial(find_gap, site), progress):
        yield gap


def _simulate(site: Site, party: list[Character], progress: Progress) -> Iterator["Summary"]:
    from ...analysis.heists.simulation import Simulator, summarise  # numpy loads only when it is asked for

    yield summarise(answer_apart(partial(Simulator(site, party, seed=1).runs, RUNS), progress))


def _spans(rounds: list[int]) -> str:
    """Such as “2–4, 9”."""
    firsts, lasts = ([n for n in rounds if n + step not in rounds] for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def draw_gap(study: "Study[Gap]", view: SiteMap, site: Site) -> str:
    """Returns a line that says what is drawn, or why nothing is."""
    job = study.ask(site, partial(_find, site))
    if not (gap := job.result):
        return job.problem or (
            f"Finding the gap… {job.progress:.0%}" if job.running else "No way leads in, to the goal and out."
        )
    add_gap(view, site, gap)
    rounds: dict[str, list[int]] = {}
    for leg in gap.legs:
        rounds.setdefault(leg.area, []).append(leg.round)
    for area, when in rounds.items():
        if area != OFF_SITE:
            view.token("step", area, area, _spans(when), title=f"The gap: in {area} after round {_spans(when)}")
    met = ", ".join(f"{name} in round {leg.round}" for leg in gap.legs for name in leg.meets)
    return f"The gap from round 1 takes {counted(len(gap.legs), 'round')}, and meets {met or 'no patrol'}."


def draw_caught(study: "Study[Summary]", view: SiteMap, site: Site, party: list[Character]) -> str:
    job = study.ask((site, party), partial(_simulate, site, party))
    if not (summary := job.result):
        return job.problem or f"Simulating… {job.progress:.0%}"
    for area, sightings in summary.by_area.items():
        if failed := sum(each.failed for each in sightings):
            by = "; ".join(f"by {each.patrol} in {each.runs}, of which {each.failed} fail" for each in sightings)
            view.tint(area, "danger")
            text = f"caught {percent(failed / summary.runs, 0)}"
            view.token("caught", area, area, text, title=f"Of {summary.runs} runs, seen here {by}")
    caught = percent(sum(each.failed for each in summary.sightings) / summary.runs, 0)
    wins = percent(summary.figures["wins"].value, 0)
    return f"Of {summary.runs} careful runs from round 1, {wins} win, and {caught} are seen and fail."
