"""Plain corridors between rooms that are drawn. The layout's own keep to ten-foot squares, which these need not."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, dist

from ...basics.floor_plans import XY
from ...rules.model.heist import Heist
from . import geometry
from .geometry import TOUCHING, Shape
from .survey import drawn_out, reaches

_WIDTH = 5


def _steps(path: Shape) -> Iterator[XY]:
    for a, b in pairwise(path):
        steps = min(100, ceil(2 * dist(a, b) / _WIDTH))
        yield from (geometry.between(a, b, (n + 0.5) / steps) for n in range(steps))


def runs_under(shape: Shape, path: Shape) -> bool:
    """Whether a corridor goes through a room, and not only up to its wall."""
    return any(geometry.inside(shape, at) and geometry.feet_from(shape, at) > TOUCHING for at in _steps(path))


def _mouth(shape: Shape, line: float, axis: int, toward: float) -> XY:
    """Where the line y = `line` (or x, with `axis` 0) leaves an outline, on the way to a place along it."""
    ends = [end for span in geometry.spans(geometry.edges(shape), line, axis) for end in span]
    along = min(ends, key=lambda end: abs(end - toward))
    return (along, line) if axis else (line, along)


def _ways(a: Shape, b: Shape) -> Iterator[Shape]:
    """Straight where the rooms face each other, and then with one bend."""
    one, two = geometry.bounds(a), geometry.bounds(b)
    here, there = geometry.middle(one), geometry.middle(two)
    for axis, other in ((0, 1), (1, 0)):
        low, high = max(one[axis], two[axis]), min(one[axis] + one[axis + 2], two[axis] + two[axis + 2])
        if high - low >= _WIDTH:
            start = _mouth(a, line := (low + high) / 2, axis, there[other])
            yield start, _mouth(b, line, axis, start[other])
    for axis, other in ((0, 1), (1, 0)):
        bend = (there[0], here[1]) if axis else (here[0], there[1])
        if not (reaches(a, bend, _WIDTH / 2) or reaches(b, bend, _WIDTH / 2)):
            yield _mouth(a, here[axis], axis, there[other]), bend, _mouth(b, there[other], other, here[axis])


def with_corridors(heist: Heist, room: str) -> Heist:
    """A room's links that have no place get one. Where no plain corridor is clear, the layout finds a way round."""
    areas = {area.name: area for area in heist.areas}
    level = {name: area for name, area in areas.items() if area.floor == areas[room].floor}
    links = list(heist.links)

    def is_clear(path: Shape) -> bool:
        box = geometry.bounds(path)
        near = [area for area in level.values() if geometry.overlap(box, geometry.bounds(area.shape))]
        dug = [link.path for link in links if len(link.path) > 1 and link.a in level and link.b in level]
        return not any(runs_under(area.shape, path) for area in near if not area.outdoors) and not any(
            dist(geometry.on_path(other, at).at, at) < _WIDTH for at in _steps(path) for other in dug
        )

    for n, link in enumerate(links):
        if room in (link.a, link.b) and link.a in level and link.b in level and not (link.at or link.path):
            a, b = areas[link.a].shape, areas[link.b].shape
            if not geometry.shared_wall(a, b):
                links[n] = link.but(path=next(filter(is_clear, _ways(a, b)), ()))
    return drawn_out(heist.but(links=links))
