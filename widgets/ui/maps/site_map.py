"""Where each area goes on the map, and what is drawn there."""

import base64
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from statistics import fmean

from ...rules.engine.passage import passage
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.model.heist import OFF_SITE, Area
from ...rules.ruleset import CLIMB, OPEN_LOCKS
from ..charts.timeline import tags

_COLUMN, _ROW = 98, 72
_PICTURE_WIDTH = 700
_CHECKS = {OPEN_LOCKS: "lock", CLIMB: "climb"}


@dataclass(frozen=True)
class Spot:
    area: Area
    x: float
    y: float
    patrols: str
    party: str
    hazards: int
    goal: bool

    @property
    def label(self) -> str:
        name = self.area.name
        return name if len(name) <= 14 else name[:13] + "…"


@dataclass(frozen=True)
class Line:
    path: str
    x: float
    y: float
    note: str


@dataclass(frozen=True)
class SiteMap:
    width: float
    height: float
    spots: list[Spot]
    lines: list[Line]
    has_picture: bool


@lru_cache(maxsize=8)
def _layout(site: Site) -> dict[str, tuple[int, float]]:
    """Each area's depth from the way in, and its place across, near the areas that lead to it."""
    starts = list(site.ways[OFF_SITE]) if site.start == OFF_SITE else [site.start]
    places: dict[str, tuple[int, float]] = {}
    depth = 0
    while len(places) < len(site.areas):
        if not starts:
            # Areas that nothing leads to yet go in a block, not in one long row.
            left = [name for name in site.areas if name not in places]
            starts = left[:1] if site.ways[left[0]] else [name for name in left if not site.ways[name]][:4]
        parents: dict[str, list[float]] = defaultdict(list)
        for n, name in enumerate(starts):
            places[name] = depth, n - (len(starts) - 1) / 2
        for name in starts:
            for end in site.ways[name]:
                if end != OFF_SITE and end not in places:
                    parents[end].append(places[name][1])
        starts, depth = sorted(parents, key=lambda name: fmean(parents[name])), depth + 1
    _untangle(site, places)
    return places


def _untangle(site: Site, places: dict[str, tuple[int, float]]) -> None:
    """Swap neighbours in a rank wherever that makes their links shorter."""

    def strain(*names: str) -> float:
        return sum((places[a][1] - places[b][1]) ** 2 for a in names for b in site.ways[a] if b != OFF_SITE)

    for _ in range(4):
        order = sorted(places, key=places.__getitem__)
        for n in range(len(order) - 1):
            a, b = order[n : n + 2]
            if places[a][0] == places[b][0]:
                before = strain(a, b)
                places[a], places[b] = places[b], places[a]
                if strain(a, b) < before:
                    order[n : n + 2] = b, a
                else:
                    places[a], places[b] = places[b], places[a]


@lru_cache(maxsize=4)
def picture_shape(uri: str) -> float:
    """Height over width."""
    from PIL import Image

    try:
        with Image.open(BytesIO(base64.b64decode(uri.partition(",")[2]))) as image:
            return image.height / image.width
    except (OSError, ValueError, Image.DecompressionBombError):
        return 0.7


def site_map(site: Site, state: State | None = None, wide: bool = False) -> SiteMap:
    """Depth runs down the map, or with `wide`, across it."""
    heist, places = site.heist, _layout(site)
    deep = 1 + max((depth for depth, _ in places.values()), default=0)
    broad = 1 + 2 * max((across for _, across in places.values()), default=0)
    width, height = (deep * _COLUMN * 1.35, broad * _ROW) if wide else (broad * _COLUMN, deep * _ROW)
    if heist.image:
        width, height = _PICTURE_WIDTH, _PICTURE_WIDTH * picture_shape(heist.image)
    at = {}
    for area in heist.areas:
        depth, across = places[area.name]
        auto = (depth + 0.5) / deep, 0.5 + across / broad
        x, y = area.pin if heist.image and area.pin else auto if wide else auto[::-1]
        at[area.name] = round(x * width, 1), round(y * height, 1)

    patrols: dict[str, list[str]] = defaultdict(list)
    party: dict[str, list[str]] = defaultdict(list)
    if state:
        marks = tags(guard.name for guard in state.guards)
        for guard in state.guards:
            patrols[guard.at] += [marks[guard.name]] * (not guard.removed)
        for member in state.party:
            party[member.area].append(member.name)
    spots = [
        Spot(
            area,
            *at[area.name],
            " ".join(found) if len(found := patrols[area.name]) <= 3 else f"×{len(found)}",
            here[0][:8] if len(here := party[area.name]) == 1 else str(len(here) or ""),
            sum(hazard.area == area.name for hazard in site.hazards_at.get(area.name, ())),
            area.name == site.goal.area,
        )
        for area in heist.areas
    ]
    lines, position = [], state or site.empty()
    for link in heist.links:
        (x1, y1), (x2, y2) = at[link.a], at[link.b]
        (depth_a, across_a), (depth_b, across_b) = places[link.a], places[link.b]
        # A link along one rank bows out, so that it does not seem to join the areas between.
        bow = 70 * (not heist.image and depth_a == depth_b and abs(across_a - across_b) > 1)
        dx, dy = (bow * 1.8, 0) if wide else (0, bow)
        x, y = (x1 + x2) / 2, (y1 + y2) / 2
        through = passage(position, site.links[link.name])
        notes = [through.shut, *(_CHECKS[skill] for skill in through.checks), f"{link.feet}′" if link.feet else ""]
        note = " ".join(filter(None, notes))
        lines.append(Line(f"M{x1} {y1}Q{x + dx} {y + dy} {x2} {y2}", x + dx / 2, y + dy / 2, note))
    return SiteMap(width, height, spots, lines, bool(heist.image))
