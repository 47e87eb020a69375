"""The spaces that a map's walls enclose. Everything here is in squares."""

from collections.abc import Sequence
from itertools import pairwise
from math import atan2

import numpy as np
import shapely

from ...basics.errors import RulesError
from ...basics.floor_plans import XY
from .outlines import Shape

Line = tuple[XY, XY]
MOST_WALLS = 100_000
# Editors leave wall ends a little short. Joining those a whole square away would shatter rooms.
_LOOSE = 0.25
_WIDEST_OPENING = 2.1
# The cosine of the angle within which two wall ends face each other.
_FACING = 0.95
_GRAIN = 0.001
_SMALLEST = 0.5


def segments(walls: Sequence[Sequence[XY]]) -> list[Line]:
    rounded = ([(round(x, 3), round(y, 3)) for x, y in wall] for wall in walls)
    return list(dict.fromkeys((min(a, b), max(a, b)) for wall in rounded for a, b in pairwise(wall) if a != b))


def _drawn(lines: Sequence[Line]) -> "np.ndarray[tuple[int], np.dtype[np.object_]]":
    return np.asarray(shapely.linestrings(np.array(lines, dtype=float).reshape(-1, 2, 2)))


def check_tangle(lines: Sequence[Line]) -> None:
    """Crossings grow as the square of the walls, and each makes another space."""
    drawn = _drawn(lines)
    tree, met = shapely.STRtree(drawn), 0
    for start in range(0, len(drawn), 100):
        met += tree.query(drawn[start : start + 100]).shape[1]
        if met > 20 * MOST_WALLS:
            raise RulesError("This map's walls cross each other too often for rooms to be found.")


def mend(lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """Short walls that join loose ends to what they nearly touch, and the openings between ends that face."""
    drawn = _drawn(lines)
    tree = shapely.STRtree(drawn)
    # A wall may double back on itself, so an end is loose if all that meets it comes from one direction.
    meeting: dict[XY, set[float]] = {}
    for line in lines:
        for (x, y), end in (line, line[::-1]):
            meeting.setdefault(end, set()).add(round(atan2(y - end[1], x - end[0]), 2))
    joins: list[Line] = []
    free: list[Line] = []
    for line in lines:
        for behind, end in (line, line[::-1]):
            if len(meeting.pop(end, ())) != 1:
                continue
            point = shapely.Point(end)
            near = [k for k in tree.query(point, "dwithin", _LOOSE) if end not in lines[k]]
            # The wall's own last few segments are near its end too.
            trail = {behind}
            while own := [k for k in near if trail & set(lines[k])]:
                trail.update(corner for k in own for corner in lines[k])
                near = [k for k in near if k not in own]
            for k in near:
                x, y = shapely.shortest_line(point, drawn[k]).coords[1]
                # A hair past it, so that rounding cannot leave the two apart.
                reach = np.array((x, y)) - (end if (x, y) != end else behind)
                past = (x, y) + reach / np.linalg.norm(reach) * 3 * _GRAIN
                joins.append((end, (past[0], past[1])))
            if not near:
                free.append((behind, end))
    return joins, _openings(free, tree)


def _openings(free: list[Line], walls: shapely.STRtree) -> list[Line]:
    if not free:
        return []
    behind, ends = np.array(free).transpose(1, 0, 2)
    heading = (ends - behind) / np.linalg.norm(ends - behind, axis=1)[:, None]
    points = np.asarray(shapely.points(ends))
    found = []
    for one, two in shapely.STRtree(points).query(points, "dwithin", _WIDEST_OPENING).T:
        gap = ends[two] - ends[one]
        width = float(np.linalg.norm(gap))
        if one < two and min(gap @ heading[one], -gap @ heading[two]) > _FACING * width:
            clear = shapely.LineString([ends[one] + gap / 20, ends[two] - gap / 20])
            if not walls.query(clear, "intersects").size:
                found.append((free[one][1], free[two][1]))
    return found


def faces(lines: Sequence[Line]) -> list[Shape]:
    """From the top left, row by row."""
    # Snapping a long wall's segments one by one takes time that grows as their square.
    noded = shapely.union_all(shapely.line_merge(shapely.multilinestrings(_drawn(lines))), grid_size=_GRAIN)
    found = [face for face in shapely.get_parts(shapely.polygonize(shapely.get_parts(noded))) if face.area >= _SMALLEST]
    return sorted(found, key=lambda face: (round(face.bounds[1]), face.bounds[0]))
