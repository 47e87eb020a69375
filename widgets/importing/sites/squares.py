"""The squares of a map that is drawn on a grid."""

from collections.abc import Iterable
from typing import Annotated

import numpy as np
import shapely
from pydantic import Field

from ...basics.floor_plans import XY
from .outlines import Shape

MOST_SQUARES = 200_000
SIDES = ("north", "east", "south", "west")

# Column and row.
Cell = tuple[int, int]
Coordinate = Annotated[int, Field(ge=-2000, le=2000)]


def beside(cell: Cell) -> tuple[Cell, ...]:
    """In the order of `SIDES`."""
    x, y = cell
    return (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)


def middle_of(cells: Iterable[Cell], feet: float) -> XY:
    xs, ys = zip(*cells, strict=True)
    return (sum(xs) / len(xs) + 0.5) * feet, (sum(ys) / len(ys) + 0.5) * feet


def cells_shape(cells: Iterable[Cell], feet: float) -> Shape:
    runs: list[list[int]] = []
    for y, x in sorted((y, x) for x, y in cells):
        if runs and runs[-1][1:3] == [y, x]:
            runs[-1][2] += 1
        else:
            runs.append([x, y, x + 1, y + 1])
    return shapely.union_all(shapely.box(*(np.array(runs).reshape(-1, 4).T * feet)))
