"""Bring a site that has just been stocked to the difficulty that was asked for."""

from collections.abc import Iterable
from itertools import islice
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
_FAR_OFF, _MOST_ROLLS = 0.08, 5


def _miss(tuned: Tuned) -> float:
    return abs(tuned.wins.value - tuned.wanted)


def is_far_off(tuned: Tuned) -> bool:
    return _miss(tuned) > _FAR_OFF


def nearest_stock(
    bare: Heist,
    rolls: Iterable[Site],
    party: list[Character],
    wins: float,
    progress: Progress = unwatched,
    seconds: float = float("inf"),
) -> Tuned:
    """Some rolls cannot be tuned, such as a prize behind no door, so the next is tried while they are far off."""
    until, tried = monotonic() + seconds, []
    for site in islice(rolls, _MOST_ROLLS):
        tried.append(tuned := tune_stock(bare, site, party, wins, progress, seconds))
        if not is_far_off(tuned) or (seconds := until - monotonic()) <= 0:
            break
    return min(tried, key=_miss)


def tune_stock(
    bare: Heist,
    site: Site,
    party: list[Character],
    wins: float,
    progress: Progress = unwatched,
    seconds: float = float("inf"),
) -> Tuned:
    """Only what the `bare` site lacked is changed, so any locks, patrols and hazards of its own stay as they are."""
    dials = [] if bare.deadline else ["deadline"]
    dials += [] if bare.patrols else ["patrols", "routes", "timing"]
    dials += [] if any(link.has_lock for link in bare.links) else ["locks"]
    dials += [] if bare.hazards else ["hazards"]
    tuner = Tuner(Simulator(site, party, seed=1), wins, dials or ["deadline"], _MOST_RUNS, seconds if dials else 0)
    start, tune = monotonic(), tuner.tune
    return answer_apart(tune, lambda done: progress(min(0.97, max(done, (monotonic() - start) / seconds / 1.25))), 0)
