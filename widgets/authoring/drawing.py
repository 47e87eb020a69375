"""Drawing on the plan. Whatever was only laid out is first fixed where it shows, so nothing else moves."""

from itertools import combinations, count
from math import dist
from typing import Any

from ..basics.errors import RulesError
from ..basics.floor_plans import XY
from ..basics.names import plain
from ..rules.model.heist import Area, Hazard, Heist, Link, Thing
from ..storage import pictures
from . import heist_edits as edits
from .links import door_places, far_end, link_between, unplaced
from .plans import geometry
from .plans.corridors import runs_under, with_corridors
from .plans.geometry import SMALLEST_ROOM, TOUCHING, Shape, Spot, Wall
from .plans.survey import drawn_out, plan_of, reaches

# Doors go on the grid's lines, or half way between them.
_DOOR_STEP = 2.5
_HALF_A_DOOR = 2


def room_at(heist: Heist, floor: int, point: XY, but: str = "") -> str:
    """The smallest, where one room lies in another."""
    rooms = [room for room in plan_of(heist).rooms.values() if room.floor == floor and room.name != but]
    around = [room for room in rooms if geometry.inside(room.shape, point)]
    return min(around, key=lambda room: geometry.square_feet(room.shape)).name if around else ""


def room_clicked(heist: Heist, floor: int, point: XY) -> str:
    if name := room_at(heist, floor, point):
        return name
    raise RulesError("There is no room there. Choose a place inside one.")


def _cross(one: Wall, other: Wall) -> bool:
    def parts(wall: Wall, ends: Wall) -> bool:
        (x1, y1), (x2, y2) = wall
        first, second = ((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) for x, y in ends)
        return first * second < -1e-6

    return parts(one, other) and parts(other, one)


def _outline(corners: Shape) -> Shape:
    shape = Area(name="Room", shape=corners).shape
    if shape and any(_cross(*pair) for pair in combinations(geometry.walls(shape), 2)):
        raise RulesError("Those walls cross each other. Go round the room corner by corner.")
    if not shape or geometry.square_feet(shape) < SMALLEST_ROOM:
        raise RulesError("That is too small for a room.")
    return shape


def _making_way(heist: Heist, room: Area) -> Heist:
    """Corridors and ways in that a room now covers find other places."""
    if room.outdoors:
        return with_corridors(heist, room.name)
    level = {area.name for area in heist.areas if area.floor == room.floor}

    def covered(area: Area) -> bool:
        if area.name not in level or not area.door:
            return False
        beyond = room_at(heist, area.floor, geometry.on_wall(area.shape, area.door).beyond(TOUCHING), but=area.name)
        return bool(beyond) and room.name in (area.name, beyond) and not plan_of(heist).rooms[beyond].outdoors

    areas = [area.but(door=None) if covered(area) else area for area in heist.areas]
    links = [
        unplaced(link) if {link.a, link.b} <= level and runs_under(room.shape, link.path) else link
        for link in heist.links
    ]
    return with_corridors(heist.but(areas=areas, links=links), room.name)


def with_room(heist: Heist, floor: int, corners: Shape) -> Heist:
    """The new room is the last area."""
    taken = {plain(area.name) for area in heist.areas}
    name = next(name for n in count(len(taken) + 1) if plain(name := f"Room {n}") not in taken)
    heist = edits.add(drawn_out(heist), "areas", {"name": name, "floor": floor, "shape": _outline(corners)})
    return _making_way(heist, heist.areas[-1])


def _carried(point: XY, old: Shape, new: Shape) -> XY:
    """To the same part of the new outline's box."""
    was, now = geometry.bounds(old), geometry.bounds(new)
    x, y = (now[n] + (point[n] - was[n]) * now[n + 2] / was[n + 2] for n in (0, 1))
    return x, y


def _wall_places(point: XY, old: Shape, new: Shape) -> tuple[XY, XY]:
    """A door goes along with a room that is moved, and stays put in one that is resized."""
    carried = geometry.on_wall(new, _carried(point, old, new)).at
    moved = dist(geometry.bounds(old)[2:], geometry.bounds(new)[2:]) < 0.05
    return (carried, point) if moved else (point, carried)


def _between(point: XY, a: Shape, b: Shape) -> bool:
    """Whether there is room for a door here, from one outline to the other."""
    for own, other in ((a, b), (b, a)):
        spot = geometry.on_wall(own, point)
        (x, y), (dx, dy) = spot.beyond(TOUCHING), spot.out
        posts = [(x - side * dy, y + side * dx) for side in (-_HALF_A_DOOR / 2, _HALF_A_DOOR / 2)]
        if dist(spot.at, point) < TOUCHING / 2 and all(reaches(other, post, 0.01) for post in posts):
            return True
    return False


def _following(link: Link, old: Area, new: Area, other: Area) -> Link:
    """A link with no place left gets a shared wall or a corridor afterwards."""
    step = 1 if link.a == new.name else -1
    if old.floor != other.floor and new.floor != other.floor:
        if ends := link.path[::step] or tuple(filter(None, [link.at])):
            return link.but(at=None, also=(), path=(_carried(ends[0], old.shape, new.shape), ends[-1])[::step])
    elif old.floor == new.floor and link.path:
        if geometry.feet_from(new.shape, link.path[::step][0]) < 0.1:
            return link
    elif old.floor == new.floor:
        doors = []
        for door in door_places(link):
            doors += [p for p in _wall_places(door, old.shape, new.shape) if _between(p, new.shape, other.shape)][:1]
        if doors:
            return link.but(at=doors[0], also=doors[1:])
    return unplaced(link)


def reshaped(heist: Heist, name: str, floor: int, corners: Shape) -> Heist:
    """Move, resize or redraw a room. Its doors, hazards and things go with it."""
    heist = drawn_out(heist)
    old: Area = edits.named(heist, "areas", name)
    new = old.but(floor=floor, shape=corners)
    # An imported outline may be too long to check, or odd already, and can still be moved.
    if len(new.shape) != len(old.shape) or any(
        dist(_carried(was, old.shape, new.shape), now) > 0.05 for was, now in zip(old.shape, new.shape, strict=True)
    ):
        _outline(corners)
    if old.door:
        places = _wall_places(old.door, old.shape, new.shape)
        new = new.but(door=next(place for place in places if geometry.feet_from(new.shape, place) < 0.1))
    areas = {area.name: area for area in heist.areas} | {name: new}

    def inside(row: Hazard | Thing) -> Hazard | Thing:
        if row.area != name or not row.at:
            return row
        at = _carried(row.at, old.shape, new.shape)
        return row.but(at=at if geometry.inside(new.shape, at) else None)

    links = [
        _following(link, old, new, areas[far_end(link, name)]) if name in (link.a, link.b) else link
        for link in heist.links
    ]
    hazards, things = list(map(inside, heist.hazards)), list(map(inside, heist.things))
    return _making_way(heist.but(areas=list(areas.values()), links=links, hazards=hazards, things=things), new)


def _door_spot(shape: Shape, point: XY) -> Spot:
    """On the nearest wall, and clear of its corners."""
    wall = min(geometry.walls(shape), key=lambda wall: dist(geometry.on_path(wall, point).at, point))
    x, y = (round(feet / _DOOR_STEP) * _DOOR_STEP for feet in point)
    length = dist(*wall)
    clear = min(_DOOR_STEP, length / 2)
    along = min(max(dist(wall[0], geometry.on_path(wall, (x, y)).at), clear), length - clear)
    return geometry.on_wall(shape, geometry.between(*wall, along / length))


def _joined(heist: Heist, a: str, b: str, at: XY | None = None, path: Shape = ()) -> tuple[Heist, str]:
    """Two areas have one link, so one that is there already is moved."""
    if link := link_between(heist, a, b):
        place = {"at": at, "path": path if link.a == a else path[::-1]}
        return edits.edit(heist, "links", link.name, place), link.name
    heist = edits.add(heist, "links", {"a": a, "b": b, "at": at, "path": path})
    return heist, heist.links[-1].name


def with_door(heist: Heist, floor: int, point: XY, reach: float) -> tuple[Heist, str, str]:
    """In the wall that is within `reach` feet. It gives `door` and a link's name, or `entrance` and an area's.

    The link starts on the side that was clicked, which is the side of a bar.
    """
    heist = drawn_out(heist)
    here = room_at(heist, floor, point)
    feet = {area.name: geometry.feet_from(area.shape, point) for area in heist.areas if area.floor == floor}
    name = min(feet, key=lambda name: (round(feet[name], 1), name != here), default="")
    if not name or feet[name] > reach:
        raise RulesError("Click on a wall for a door, or drag from one room to another for a corridor.")
    area: Area = edits.named(heist, "areas", name)
    spot = _door_spot(area.shape, point)
    if other := room_at(heist, floor, spot.beyond(TOUCHING), but=name):
        near, far = (other, name) if other == here else (name, other)
        heist, link = _joined(heist, near, far, at=spot.at)
        return heist, "door", link
    ways = {} if area.entrance or area.exit else {"entrance": True, "exit": True}
    return edits.edit(heist, "areas", name, {"door": spot.at, **ways}), "entrance", name


def with_way(heist: Heist, start: tuple[int, XY], end: tuple[int, XY]) -> tuple[Heist, str]:
    """Link the rooms at two places: by stairs between floors, or else by a door or a corridor."""
    a, b = room_clicked(heist, *start), room_clicked(heist, *end)
    if a == b:
        raise RulesError(f"Both ends are in {a}. End in another room.")
    if start[0] != end[0]:
        return _joined(drawn_out(heist), a, b, path=(start[1], end[1]))
    if link := link_between(heist, a, b):
        return heist, link.name
    heist, name = _joined(drawn_out(heist), a, b)
    return with_corridors(heist, a), name


def with_door_moved(heist: Heist, name: str, floor: int, point: XY) -> Heist:
    """Along its wall or its corridor. Stairs move about their room."""
    heist = drawn_out(heist)
    link: Link = edits.named(heist, "links", name)
    a, b = (edits.named(heist, "areas", end) for end in (link.a, link.b))
    if a.floor != b.floor:
        room = a if a.floor == floor else b
        places = link.path or (link.at or point,)
        if not geometry.inside(room.shape, point):
            raise RulesError(f"These stairs are in {room.name}. For another room, draw new ones.")
        path = (point, places[-1]) if room is a else (places[0], point)
        return edits.edit(heist, "links", name, {"at": None, "path": path})
    if len(link.path) > 1:
        return edits.edit(heist, "links", name, {"at": geometry.on_path(link.path, point).at})
    places = tuple(_door_spot(end.shape, point).at for end in (a, b))
    if not (fitting := [place for place in places if _between(place, a.shape, b.shape)]):
        raise RulesError(f"This door goes in a wall between {a.name} and {b.name}.")
    return edits.edit(heist, "links", name, {"at": min(fitting, key=lambda place: dist(place, point))})


def with_entrance_moved(heist: Heist, name: str, point: XY) -> Heist:
    heist = drawn_out(heist)
    return edits.edit(heist, "areas", name, {"door": _door_spot(edits.named(heist, "areas", name).shape, point).at})


def with_sign_moved(heist: Heist, part: str, name: str, floor: int, point: XY) -> Heist:
    """Put a hazard or a thing at a place, in whichever room that is."""
    area, row = room_clicked(heist, floor, point), edits.named(heist, part, name)
    changes: dict[str, Any] = {"area": area, "at": point}
    if part == "hazards" and area != row.area and not link_between(heist, area, row.toward):
        changes["toward"] = ""
    return edits.edit(drawn_out(heist), part, name, changes)


def with_floor(heist: Heist, level: int, **changes: object) -> Heist:
    """Change a floor, or add it. A floor that shows only because the site is empty stays too."""
    heist = pictures.apart(heist)
    levels = {level, *(floor.level for floor in heist.floors), *(() if heist.areas else plan_of(heist).floors)}
    floors = {each: heist.floor(each) for each in sorted(levels)}
    return heist.but(floors=list((floors | {level: floors[level].but(**changes)}).values()))


def without_floor(heist: Heist, level: int) -> Heist:
    if any(area.floor == level for area in heist.areas):
        raise RulesError(f"{heist.floor(level).title} still has rooms. Delete them or move them first.")
    heist = pictures.apart(heist)
    return heist.but(floors=[floor for floor in heist.floors if floor.level != level])
