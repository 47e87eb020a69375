"""For how long an area or a move is safe from the patrols, as a forecast has them."""

from itertools import pairwise

from ...rules.engine.patrols import Sweeps, meets
from ...rules.engine.position import Position, Route
from ...rules.engine.site import Site

# How many rounds ahead an area is called safe.
HORIZON = 12


def safe_rounds(sweeps: list[Sweeps]) -> dict[str, int]:
    """For each area that is swept, how many rounds pass first."""
    safe: dict[str, int] = {}
    for wait, patrols in enumerate(sweeps):
        for stops in patrols.values():
            for stop in stops:
                safe.setdefault(stop, wait)
    return safe


def first_meeting(site: Site, state: Position, sweeps: list[Sweeps], walks: list[Route]) -> tuple[int, str] | None:
    """How many rounds pass before a patrol meets someone who takes these walks and then stays, and which it is."""
    at = {guard.name: guard.at for guard in state.guards}
    for wait, patrols in enumerate(sweeps):
        walk = walks[wait] if wait < len(walks) else walks[-1][-1:]
        trodden = set(walk)
        for name, stops in patrols.items():
            if not trodden.isdisjoint(stops) and any(meets(site, *step, walk) for step in pairwise((at[name], *stops))):
                return wait, name
            at[name] = stops[-1]
    return None
