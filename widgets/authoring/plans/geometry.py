"""Outlines and lines, in feet."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import atan2, degrees, dist
from typing import NamedTuple

from ...basics.floor_plans import XY, Box

Shape = tuple[XY, ...]
Wall = tuple[XY, XY]
# Walls this close together are one wall.
TOUCHING = 1.5
# In square feet.
SMALLEST_ROOM = 4
_NARROWEST_DOOR = 2.5
_SCANS = 9


class Spot(NamedTuple):
    """A point on a wall, with the direction that leads out through it."""

    at: XY
    out: XY

    @property
    def angle(self) -> float:
        return round(degrees(atan2(self.out[1], self.out[0])), 1)

    def beyond(self, feet: float) -> XY:
        return self.at[0] + self.out[0] * feet, self.at[1] + self.out[1] * feet

    def turned(self) -> "Spot":
        return Spot(self.at, (-self.out[0], -self.out[1]))


def rectangle(left: float, top: float, width: float, height: float) -> Shape:
    return (left, top), (left + width, top), (left + width, top + height), (left, top + height)


def bounds(points: Iterable[XY]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def middle(box: Box) -> XY:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def grown(box: Box, feet: float) -> Box:
    left, top, width, height = box
    return left - feet, top - feet, width + 2 * feet, height + 2 * feet


def rounded(point: XY) -> XY:
    """As a heist keeps it."""
    return round(point[0], 2), round(point[1], 2)


def overlap(a: Box, b: Box) -> bool:
    return a[0] < b[0] + b[2] and b[0] < a[0] + a[2] and a[1] < b[1] + b[3] and b[1] < a[1] + a[3]


def edges(shape: Shape) -> list[Wall]:
    return list(pairwise((*shape, shape[0])))


def walls(shape: Shape) -> list[Wall]:
    """An edge that is walked there and back only joins a ring's two outlines."""
    there = set(every := edges(shape))
    return [(a, b) for a, b in every if (b, a) not in there] or every


def _signed_area(shape: Shape) -> float:
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in edges(shape)) / 2


def square_feet(shape: Shape) -> float:
    return abs(_signed_area(shape))


def spans(sides: Iterable[Wall], at: float, axis: int = 1) -> list[tuple[float, float]]:
    """The stretches of the line y = `at` (or x, with `axis` 0) that lie inside these edges."""
    other = 1 - axis
    crossings = sorted(
        a[other] + (b[other] - a[other]) * (at - a[axis]) / (b[axis] - a[axis])
        for a, b in sides
        if (a[axis] <= at) != (b[axis] <= at)
    )
    return list(zip(crossings[::2], crossings[1::2], strict=True))


def inside(shape: Shape, point: XY) -> bool:
    return any(left <= point[0] <= right for left, right in spans(edges(shape), point[1]))


def heading(a: XY, b: XY) -> XY:
    length = dist(a, b) or 1
    return (b[0] - a[0]) / length, (b[1] - a[1]) / length


def between(a: XY, b: XY, part: float) -> XY:
    return a[0] + (b[0] - a[0]) * part, a[1] + (b[1] - a[1]) * part


def _feet_along(wall: Wall, point: XY) -> float:
    (x, y), (dx, dy) = wall[0], heading(*wall)
    return (point[0] - x) * dx + (point[1] - y) * dy


def _foot(wall: Wall, point: XY) -> XY:
    (x, y), (to_x, to_y) = wall
    dx, dy, length = to_x - x, to_y - y, dist(*wall) or 1
    part = ((point[0] - x) * (dx / length) + (point[1] - y) * (dy / length)) / length
    part = 0 if part <= 0 else 1 if part >= 1 else part
    return x + dx * part, y + dy * part


@lru_cache(maxsize=1024)
def _facing(shape: Shape) -> list[tuple[Wall, XY]]:
    """Each wall, with the direction that leads out through it."""
    turn = 1 if _signed_area(shape) > 0 else -1
    headings = ((wall, heading(*wall)) for wall in walls(shape))
    return [(wall, (turn * dy, -turn * dx)) for wall, (dx, dy) in headings]


def on_wall(shape: Shape, point: XY) -> Spot:
    """The nearest point of the outline."""
    return Spot(*min([(_foot(wall, point), out) for wall, out in _facing(shape)], key=lambda it: dist(it[0], point)))


def feet_from(shape: Shape, point: XY) -> float:
    return dist(on_wall(shape, point).at, point)


def on_path(path: Sequence[XY], point: XY) -> Spot:
    """The nearest point of a line, facing along it."""
    return min((Spot(_foot(leg, point), heading(*leg)) for leg in pairwise(path)), key=lambda s: dist(s.at, point))


def wall_spots(shape: Shape, apart: float) -> list[Spot]:
    """Points spread evenly along every wall."""
    spots = []
    for wall, out in _facing(shape):
        count = max(1, round(dist(*wall) / apart))
        spots += [Spot(between(*wall, (n + 0.5) / count), out) for n in range(count)]
    return spots


def shared_wall(a: Shape, b: Shape) -> Spot | None:
    """The middle of the longest wall that two outlines share, facing from `a` to `b`. One may be inside the other."""
    if not overlap(grown(bounds(a), TOUCHING), bounds(b)):
        return None
    best, longest, theirs = None, _NARROWEST_DOOR, _facing(b)
    for wall, out in _facing(a):
        (x, y), (dx, dy) = wall[0], out
        for ends, _ in theirs:
            (x1, y1), (x2, y2) = ends
            if abs((x1 - x) * dx + (y1 - y) * dy) <= TOUCHING and abs((x2 - x) * dx + (y2 - y) * dy) <= TOUCHING:
                first, last = sorted(_feet_along(wall, end) for end in ends)
                first, last = max(first, 0), min(last, dist(*wall))
                if last - first > longest:
                    best, longest = Spot(between(*wall, (first + last) / 2 / dist(*wall)), out), last - first
    if best:
        return best
    within = (spot for spot in wall_spots(a, 20) if inside(b, spot.beyond(TOUCHING)))
    around = (spot.turned() for spot in wall_spots(b, 20) if inside(a, spot.beyond(TOUCHING)))
    return next(within, None) or next(around, None)


def clearing(shape: Shape, holes: Iterable[Shape] = ()) -> Box:
    """A roomy box inside an outline, for its label and tokens."""
    sides = [side for each in (shape, *holes) for side in edges(each)]
    box = bounds(shape)
    if len(sides) == 4 and set(shape) == set(rectangle(*box)):
        return box
    found = []
    for scan in range(_SCANS):
        y = box[1] + box[3] * (scan + 0.5) / _SCANS
        for left, right in spans(sides, y):
            x = (left + right) / 2
            # The height that the middle half of this stretch has throughout.
            tall = [
                s for part in (-1, 0, 1) for s in spans(sides, x + part * (right - left) / 4, 0) if s[0] <= y <= s[1]
            ]
            if tall:
                top, bottom = max(top for top, _ in tall), min(bottom for _, bottom in tall)
                found.append((left, top, right - left, bottom - top))
    return max(found, key=lambda each: (round(min(each[2], 1.5 * each[3])), each[2] * each[3]), default=box)
