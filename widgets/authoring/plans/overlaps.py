"""Rooms whose part of a floor's picture shows some of another room."""

from functools import lru_cache

from . import geometry
from .geometry import Shape
from .plan import Plan, Room
from .survey import reaches

# Rooms that were traced by hand can overlap by the thickness of the wall between them.
_WALL_FEET = 2


@lru_cache(maxsize=8)
def overlaps(plan: Plan) -> dict[str, list[str]]:
    """For each such room, the others that lie inside its outline."""
    found = {}
    for picture in plan.pictures:
        boxes = [(room, geometry.bounds(room.shape)) for room in plan.rooms.values() if room.floor == picture.floor]
        for room, box in boxes:
            near = (other for other, its in boxes if other is not room and geometry.overlap(box, its))
            if room.drawn and (inside := [other.name for other in near if _intrudes(other, room.shape)]):
                found[room.name] = inside
    return found


def _intrudes(other: Room, shape: Shape) -> bool:
    if not other.drawn:
        return other.pinned and geometry.inside(shape, other.middle)
    is_larger = geometry.square_feet(other.shape) > geometry.square_feet(shape)
    if is_larger and all(reaches(other.shape, corner, geometry.TOUCHING) for corner in shape):
        return False
    apart = max(geometry.bounds(other.shape)[2:]) / 40
    outline = (*other.shape, *(spot.at for spot in geometry.wall_spots(other.shape, apart)))
    return geometry.inside(shape, other.middle) or any(
        geometry.inside(shape, point) and geometry.feet_from(shape, point) > _WALL_FEET for point in outline
    )
