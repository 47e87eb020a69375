"""A site with everything in its place, whether the referee drew it or not."""

from dataclasses import dataclass
from functools import cache, cached_property

from pydantic import TypeAdapter

from ...basics.floor_plans import XY, Box, Sign
from ...rules.model.heist import Lighting
from . import geometry
from .geometry import Shape


@dataclass(frozen=True)
class Room:
    """`clearing` is a box inside it for its label and tokens. One that is not `drawn` was laid out, or only pinned."""

    name: str
    floor: int
    shape: Shape
    clearing: Box
    drawn: bool = True
    pinned: bool = False
    outdoors: bool = False
    light: Lighting = "gloom"

    @property
    def middle(self) -> XY:
        return geometry.middle(self.clearing)


@dataclass(frozen=True)
class Door:
    """A sign on the plan, at `angle` degrees from its link's `a` toward `b`.

    An entrance or exit has no `link`, and faces out of its `room`. One between floors `rises` by so many. A
    corridor's plain opening is an `open` one that is not `main`.
    """

    link: str
    floor: int
    at: XY
    angle: float
    sign: Sign
    room: str = ""
    main: bool = True
    secret: bool = False
    one_way: bool = False
    climb: bool = False
    rises: int = 0
    way_in: bool = False
    way_out: bool = False


@dataclass(frozen=True)
class Corridor:
    """A `leap` is only a line over the plan, for a link that has no room for a corridor."""

    link: str
    floor: int
    path: Shape
    leap: bool = False


@dataclass(frozen=True)
class Picture:
    """A whole floor's, or one room `cut` from it."""

    id: str
    floor: int
    box: Box
    cut: bool = False


# Compared by identity, so that what is drawn from one can be cached cheaply.
@dataclass(frozen=True, eq=False)
class Plan:
    """`floors` has the title of each level, from the lowest."""

    floors: dict[int, str]
    rooms: dict[str, Room]
    doors: tuple[Door, ...]
    corridors: tuple[Corridor, ...]
    pictures: tuple[Picture, ...] = ()

    @cached_property
    def _by_link(self) -> dict[str, list[Door]]:
        doors: dict[str, list[Door]] = {}
        for door in self.doors:
            if door.main:
                doors.setdefault(door.link, []).append(door)
        return doors

    @cached_property
    def _corridor_by_link(self) -> dict[str, Corridor]:
        return {corridor.link: corridor for corridor in self.corridors}

    def corridor(self, link: str) -> Corridor | None:
        return self._corridor_by_link.get(link)

    def door(self, link: str, floor: int) -> Door | None:
        return next((door for door in self._by_link.get(link, ()) if door.floor == floor), None)

    def outer_door(self, room: str) -> Door | None:
        return next((door for door in self._by_link.get("", ()) if door.room == room), None)

    def box(self, floor: int) -> Box:
        """What there is on a floor."""
        points = [point for room in self.rooms.values() if room.floor == floor for point in room.shape]
        points += [point for each in self.corridors if each.floor == floor for point in each.path]
        points += [point for each in self.pictures if each.floor == floor for point in geometry.rectangle(*each.box)]
        return geometry.bounds(points) if points else (0, 0, 120, 80)


@cache
def plans_as_json() -> TypeAdapter[Plan]:
    return TypeAdapter(Plan)
