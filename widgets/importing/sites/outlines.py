"""Between shapely's shapes and the outlines that a heist keeps."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry as Shape
from shapely.geometry.polygon import orient

from ...basics.floor_plans import MOST_POINTS, XY

__all__ = ["Shape", "inner_point", "outline", "polygons", "shape_of"]

# A heist keeps hundredths of a foot.
_GRAIN = 0.01
# Simplifying a saw-toothed ring recurses once for each corner, and too many overflow the stack.
_MOST_SIMPLIFIED = 2 * MOST_POINTS


def polygons(shape: Shape) -> list[shapely.Polygon]:
    """The largest first."""
    parts = (part for part in shapely.get_parts(shapely.get_parts(shape)) if isinstance(part, shapely.Polygon))
    return sorted((part for part in parts if part.area), key=lambda part: -part.area)


def inner_point(shape: Shape) -> XY:
    point = shape.representative_point()
    return point.x, point.y


def _bridged(ring: list[XY], other: list[XY]) -> list[XY]:
    """One ring that steps across to the other where they are nearest, goes round it, and steps back."""
    gaps = np.linalg.norm(np.array(ring)[:, None] - np.array(other), axis=2)
    here, there = divmod(int(gaps.argmin()), len(other))
    return [*ring[: here + 1], *other[there:], *other[: there + 1], *ring[here:]]


def _thinned(ring: shapely.LinearRing) -> list[XY]:
    """Without the corners that are nearest to the one before, if it has too many."""
    line, gap = shapely.LineString(ring.coords), _GRAIN
    while len(line.coords) > _MOST_SIMPLIFIED:
        line = shapely.remove_repeated_points(line, gap := 1.5 * gap)
    return [(x, y) for x, y in line.coords]


def outline(shape: Shape | None) -> list[XY]:
    """One ring of corners, which takes in any holes and detached parts. Detail goes only if there is too much."""
    if shape is None:
        return []
    if shapely.get_num_coordinates(shape) > _MOST_SIMPLIFIED:
        thin = [shapely.Polygon(_thinned(p.exterior), list(map(_thinned, p.interiors))) for p in polygons(shape)]
        shape = shapely.make_valid(shapely.MultiPolygon(thin))
    tolerance = 0.0
    while True:
        simpler = shapely.set_precision(shape.simplify(tolerance), _GRAIN)
        parts = [orient(part) for part in polygons(simpler)]
        rings = [ring for part in parts for ring in (part.exterior, *part.interiors)]
        rings = [ring for n, ring in enumerate(rings) if not n or ring.length > 8 * tolerance]
        if sum(len(ring.coords) + 1 for ring in rings) <= MOST_POINTS:
            break
        tolerance = 2 * tolerance or 0.1
    corners: list[XY] = []
    for ring in rings:
        points = [(x, y) for x, y in ring.coords[:-1]]
        corners = _bridged(corners, points) if corners else points
    return corners


def shape_of(corners: Sequence[XY]) -> Shape:
    """What an outline encloses."""
    edges = Counter(tuple(sorted(edge)) for edge in pairwise([*corners, *corners[:1]]) if edge[0] != edge[1])
    walls = [shapely.LineString(edge) for edge, times in edges.items() if times % 2]
    return shapely.build_area(shapely.union_all(walls))
