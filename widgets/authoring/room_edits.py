"""Correcting rooms on the plan: merge, split and drop them, and turn a door into a window. It loads shapely."""

from itertools import combinations
from math import dist
from typing import Any

import shapely
import shapely.ops

from ..basics.errors import RulesError
from ..basics.floor_plans import MOST_FEET, XY
from ..basics.names import free_name
from ..importing.sites.outlines import Shape, inner_point, outline, polygons, shape_of
from ..rules.model.heist import Area, Heist, Link, with_areas_renamed
from . import heist_edits
from .links import door_places, far_end
from .plans.geometry import SMALLEST_ROOM

# Walls no further apart than this are one wall.
_WALL_FEET = 1.0
# A cut that is within this slope of the grid was meant to follow it.
_SQUARE_ON = 0.12
_DOORSTEP_FEET = 4.0
_HINDRANCES = ("lock", "climb", "secret", "one_way", "barred")


def _shape(heist: Heist, area: Area) -> Shape | None:
    """The only area on a picture, if it has no outline, covers all of it."""
    if area.shape:
        return shape_of(area.shape)
    box = heist.floor(area.floor).box
    if box and sum(other.floor == area.floor for other in heist.areas) == 1:
        return shapely.box(box[0], box[1], box[0] + box[2], box[1] + box[3])
    return None


def _hindrance(link: Link) -> tuple[bool, ...]:
    return link.secret, link.barred, link.one_way, link.climb, link.lock, link.sign == "window"


def merge(heist: Heist, name: str, other: str) -> Heist:
    """`name` takes in `other`. Where both led to one area, the easier way stays, and the notes tell of the other."""
    kept: Area = heist_edits.named(heist, "areas", name)
    gone: Area = heist_edits.named(heist, "areas", other)
    if kept is gone:
        raise RulesError("Choose another area to merge it with.")
    if kept.floor != gone.floor:
        raise RulesError(f"{name} and {other} are on different floors.")
    shapes = [shape_of(area.shape) for area in (kept, gone) if area.shape]
    notes = [kept.notes, gone.notes]
    links: dict[frozenset[str], Link] = {}
    for link in heist.links:
        a, b = (name if end == other else end for end in (link.a, link.b))
        if a == b:
            # The corridor between them is part of the room now.
            if len(link.path) > 1:
                shapes.append(_corridor(link))
        elif first := links.get(ends := frozenset((a, b))):
            easier, harder = sorted((first, link.but(a=a, b=b)), key=_hindrance)
            if _hindrance(easier) == _hindrance(harder) and not harder.path:
                easier = easier.but(also=[*easier.also, *door_places(harder)])
            else:
                kinds = [key.replace("_", "-") for key in _HINDRANCES if getattr(harder, key)]
                notes.append(f"Another way to {min(ends - {name})}: {', '.join([*kinds, harder.sign or 'a door'])}.")
            links[ends] = easier
        else:
            links[ends] = link.but(a=a, b=b)
    grown = shapely.union_all([shape.buffer(_WALL_FEET / 2, join_style="mitre") for shape in shapes])
    whole = kept.but(
        shape=outline(grown.buffer(-_WALL_FEET / 2, join_style="mitre")),
        entrance=kept.entrance or gone.entrance,
        exit=kept.exit or gone.exit,
        door=kept.door or gone.door,
        notes="\n\n".join(filter(None, notes)),
        text="\n\n".join(filter(None, [kept.text, gone.text])),
    )
    data = with_areas_renamed(heist.brief(), lambda area: name if area == other else area)
    for hazard in data.get("hazards", ()):
        if hazard.get("toward") == hazard["area"]:
            del hazard["toward"]
    areas = [whole if area is kept else area for area in heist.areas if area is not gone]
    return Heist.read(data | {"areas": areas, "links": list(links.values())})


def _corridor(link: Link) -> Shape:
    return shapely.LineString(link.path).buffer(5, cap_style="flat", join_style="mitre")


def _pieces(shape: Shape, start: XY, end: XY) -> list[Shape]:
    """The cut runs on to the nearest walls. If that divides nothing, as in a ring, it runs right across."""
    (x1, y1), (x2, y2) = start, end
    if abs(x2 - x1) < _SQUARE_ON * abs(y2 - y1):
        x1 = x2 = (x1 + x2) / 2
    elif abs(y2 - y1) < _SQUARE_ON * abs(x2 - x1):
        y1 = y2 = (y1 + y2) / 2
    if not (length := dist((x1, y1), (x2, y2))):
        return []
    dx, dy = (x2 - x1) / length, (y2 - y1) / length
    reach = 4 * MOST_FEET
    across = shapely.LineString([(x1 - dx * reach, y1 - dy * reach), (x2 + dx * reach, y2 + dy * reach)])
    drawn = shapely.LineString([(x1, y1), (x2, y2)])
    stretches = [
        part for part in shapely.get_parts(across.intersection(shape.buffer(0.05))) if part.distance(drawn) < 0.1
    ]
    for cut in (shapely.union_all(stretches), across):
        faces = shapely.ops.polygonize(shapely.get_parts(shapely.union_all([shape.boundary, cut])))
        pieces: list[Shape] = [face for face in faces if shape.contains(face.representative_point())]
        pieces = [piece for piece in pieces if piece.area >= SMALLEST_ROOM]
        if len(pieces) > len(polygons(shape)):
            return sorted(pieces, key=lambda piece: -piece.area)
    return []


def split(heist: Heist, name: str, start: XY, end: XY) -> Heist:
    """Cut an area along a line. The largest part keeps the name, each door goes with its part, and the cut is open."""
    area: Area = heist_edits.named(heist, "areas", name)
    if not (shape := _shape(heist, area)):
        raise RulesError(f"{name} has no outline to split.")
    if not (pieces := _pieces(shape, start, end)):
        raise RulesError(f"That line does not cut {name} in two. Click on each side of it.")
    parts = {name: pieces[0]}
    for piece in pieces[1:]:
        stem = name.rstrip("0123456789").strip() or name
        taken = [stem, f"{stem} 1", *parts, *(each.name for each in heist.areas)]
        parts[free_name(stem, taken)] = piece

    def part_at(place: XY | None) -> str:
        return min(parts, key=lambda part: parts[part].distance(shapely.Point(place))) if place else name

    links, owners = [], {}
    for link in heist.links:
        if name not in (link.a, link.b):
            links.append(link)
            continue
        side, far = ("a", link.b) if link.a == name else ("b", link.a)
        if link.path or not door_places(link):
            owners[far] = part_at(link.path[0 if side == "a" else -1] if link.path else None)
            links.append(link.but(**{side: owners[far]}))
            continue
        doors: dict[str, list[XY]] = {}
        for place in door_places(link):
            doors.setdefault(part_at(place), []).append(place)
        owners[far] = next(iter(doors))
        links += [link.but(**{side: part}, at=at, also=also) for part, (at, *also) in doors.items()]
    for (a, one), (b, two) in combinations(parts.items(), 2):
        if (cut := one.boundary.intersection(two.boundary)).length:
            longest = max(shapely.get_parts(cut), key=lambda line: line.length)
            links.append(Link(a=a, b=b, sign="open", at=inner_point(longest.centroid)))
    rooms = []
    for part, piece in parts.items():
        here = part == part_at(area.door)
        way_out = {"entrance": area.entrance and here, "exit": area.exit and here, "door": area.door if here else None}
        prose = {} if part == name else {"notes": "", "text": ""}
        rooms.append(area.but(name=part, shape=outline(piece), pin=None, **way_out, **prose))
    hazards = []
    for hazard in heist.hazards:
        if hazard.area == name:
            hazard = hazard.but(area=owners.get(hazard.toward) or part_at(hazard.at))
        hazards.append(hazard.but(toward=owners.get(hazard.area, name)) if hazard.toward == name else hazard)
    return heist.but(
        areas=[room for each in heist.areas for room in (rooms if each is area else [each])],
        links=links,
        hazards=hazards,
        things=[thing.but(area=part_at(thing.at)) if thing.area == name else thing for thing in heist.things],
    )


def drop(heist: Heist, name: str) -> Heist:
    """If it was the only way in, its doors are ways in now."""
    area: Area = heist_edits.named(heist, "areas", name)
    if len(heist.areas) == 1:
        raise RulesError("A site needs one area at least.")
    left = heist_edits.remove(heist, "areas", name)
    if not area.entrance or any(each.entrance for each in left.areas):
        return left
    links = [link for link in heist.links if name in (link.a, link.b)]
    easiest = min(map(_hindrance, links), default=())
    doors = {far_end(link, name): link.at for link in links if _hindrance(link) == easiest}
    return left.but(
        areas=[
            each.but(entrance=True, exit=True, door=doors[each.name]) if each.name in doors else each
            for each in left.areas
        ]
    )


def door_or_window(heist: Heist, name: str, near: XY | None = None) -> Heist:
    """Turn a link's doors into windows, or back. Given a place, only the nearest turns, and gets a doorstep."""
    link: Link = heist_edits.named(heist, "links", name)
    sign = "door" if link.sign == "window" else "window"
    places = door_places(link)
    if not near or len(places) < 2:
        return heist_edits.edit(heist, "links", name, {"sign": sign})
    at = min(places, key=lambda place: dist(place, near))
    first, *rest = (place for place in places if place is not at)
    ends: list[Area] = [heist_edits.named(heist, "areas", end) for end in (link.b, link.a)]
    far = max(ends, key=lambda area: area.outdoors)
    step: dict[str, Any] = {"floor": far.floor, "light": far.light, "outdoors": far.outdoors}
    step["name"] = free_name("Doorstep" if far.outdoors else "Doorway", (area.name for area in heist.areas))
    sill, ground = shapely.Point(at).buffer(_DOORSTEP_FEET, cap_style="square"), shape_of(far.shape)
    if ground.difference(sill).area:
        step["shape"] = outline(ground.intersection(sill))
        heist = heist_edits.edit(heist, "areas", far.name, {"shape": outline(ground.difference(sill))})
    turned = link.but(**{"a" if far.name == link.a else "b": step["name"]}, sign=sign, at=at, also=(), path=(), feet=10)
    heist = heist_edits.edit(heist_edits.add(heist, "areas", step), "links", name, {"at": first, "also": rest})
    return heist_edits.add(heist, "links", turned.data(), {"a": step["name"], "b": far.name, "sign": "open"})
