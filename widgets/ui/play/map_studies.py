"""What the referee can have worked out and drawn on the map: the gap, and where simulated parties are caught."""

from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ...analysis.heists.jobs import Progress
from ...analysis.workers.apart import answer_apart
from ...basics.words import counted
from ...rules.engine.site import Site
from ...rules.model.character import Character
from ...rules.model.heist import OFF_SITE
from ..base.background import Background
from ..base.markup import percent
from ..maps.overlay import SiteMap
from ..maps.site_map import add_gap

if TYPE_CHECKING:
    from ...analysis.heists.gaps import Gap
    from ...analysis.heists.simulation import Summary

T = TypeVar("T")
RUNS = 300


class Study(Background[T]):
    """No turn changes its question, so its answer is kept."""

    wanted = False

    def want(self, wanted: bool) -> None:
        self.wanted = wanted
        if not wanted:
            self.stop()


def _find(site: Site, progress: Progress) -> "Gap | None":
    from ...analysis.heists.gaps import find_gap

    return answer_apart(partial(find_gap, site), progress)


def _simulate(site: Site, party: list[Character], progress: Progress) -> "Summary":
    from ...analysis.heists.simulation import Simulator, summarise  # numpy loads only when it is asked for

    return summarise(answer_apart(partial(Simulator(site, party, seed=1).runs, RUNS), progress))


def _spans(rounds: list[int]) -> str:
    """Such as “2–4, 9”."""
    firsts, lasts = ([n for n in rounds if n + step not in rounds] for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def draw_gap(study: "Study[Gap | None]", view: SiteMap, site: Site) -> str:
    """Returns a line that says what is drawn, or why nothing is."""
    if not (gap := study.answer(site, partial(_find, site))):
        return study.problem or (
            f"Finding the gap… {study.progress:.0%}" if study.busy else "No way leads in, to the goal and out."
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
    if not (summary := study.answer((site, party), partial(_simulate, site, party))):
        return study.problem or f"Simulating… {study.progress:.0%}"
    for area, sightings in summary.by_area.items():
        if failed := sum(each.failed for each in sightings):
            by = "; ".join(f"by {each.patrol} in {each.runs}, of which {each.failed} fail" for each in sightings)
            view.tint(area, "danger")
            text = f"caught {percent(failed / summary.runs, 0)}"
            view.token("caught", area, area, text, title=f"Of {summary.runs} runs, seen here {by}")
    caught = percent(sum(each.failed for each in summary.sightings) / summary.runs, 0)
    wins = percent(summary.figures["wins"].value, 0)
    return f"Of {summary.runs} careful runs from round 1, {wins} win, and {caught} are seen and fail."
