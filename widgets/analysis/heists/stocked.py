"""Bring a site that has just been stocked to the difficulty that was asked for."""

from time import monotonic

from ...rules.engine.site import Site
from ...rules.model.character import Character
from ...rules.model.heist import Heist
from ..workers.apart import answer_apart
from .jobs import Progress, unwatched
from .simulation import Simulator
from .tuning import Tuned, Tuner

# A referee is waiting to play, so after this long the nearest heist so far will do.
PATIENCE_SECONDS = 25
# Enough to tell easy from fair, to within five points.
_MOST_RUNS = 450


def tune_stock(
    bare: Heist,
    site: Site,
    party: list[Character],
    wins: float,
    progress: Progress = unwatched,
    seconds: float = float("inf"),
) -> Tuned:
    """Only what the `bare` site lacked is changed, so any locks and patrols of its own stay as they are."""
    dials = [] if bare.deadline else ["deadline"]
    dials += [] if bare.patrols else ["patrols", "routes", "timing"]
    dials += [] if any(link.lock or link.key for link in bare.links) else ["locks"]
    tuner = Tuner(Simulator(site, party, seed=1), wins, dials or ["deadline"], _MOST_RUNS, seconds if dials else 0)
    start, tune = monotonic(), tuner.tune
    return answer_apart(tune, lambda done: progress(min(0.97, max(done, (monotonic() - start) / seconds / 1.25))), 0)
