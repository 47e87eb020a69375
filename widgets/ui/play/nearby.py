"""Which areas to list, where a site has too many to list them all."""

from collections.abc import Iterable

from ...basics.graphs import flood
from ...rules.engine.site import Site
from ...rules.model.heist import OFF_SITE


def nearest(site: Site, starts: Iterable[str], most: int) -> list[str]:
    """These areas and then those round them, by any link. No way leads out and in again."""
    starts = list(starts)
    # Each step reaches at least one more area.
    near = flood(starts, lambda area: site.ways[area] if area != OFF_SITE or area in starts else (), most)
    return [area for area in near if area != OFF_SITE][:most]
