"""From a heist to its plan: what is drawn stays, and the rest is laid out round it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse
from math import dist

from ...basics.floor_plans import XY, Floor, Sign
from ...rules.model.heist import Area, Heist, Link
from ...storage import pictures
from ..links import unplaced
from . import geometry
from .geometry import TOUCHING, Shape, Spot, feet_from, on_wall
from .layout import Join, Wanted, lay_out
from .plan import Corridor, Door, Picture, Plan, Room

# A door's or a corridor's place that is further than this from its room was left behind when the room moved.
_REACH = 12
_LONG_FEET = 50
_KEPT_PLANS = 8
_plans: dict[int, tuple[Heist, Plan]] = {}


def _pinned(area: Area, floor: Floor) -> Shape:
    if not (area.pin and floor.box):
        return ()
    left, top, width, height = floor.box
    size = max(width, height) / 9
    return geometry.rectangle(
        left + area.pin[0] * width - size / 2, top + area.pin[1] * height - size / 4, size, size / 2
    )


def reaches(shape: Shape, point: XY, feet: float = _REACH) -> bool:
    return bool(shape) and (feet_from(shape, point) <= feet or geometry.inside(shape, point))


class Survey:
    """Works out a plan. A link may name an area that is not given: it then gets a door, and leads nowhere."""

    def __init__(
        self,
        areas: Sequence[Area],
        links: Sequence[Link],
        floors: Iterable[Floor],
        in_order: bool = False,
        tries: int = 1,
    ) -> None:
        self.areas, self.links = {area.name: area for area in areas}, links
        self.floors = {area.floor: Floor(level=area.floor) for area in areas} | {each.level: each for each in floors}
        self.shapes = {area.name: area.shape or _pinned(area, self.floors[area.floor]) for area in areas}
        self.paths: dict[str, Shape] = {}
        self.doors: list[Door] = []
        self.corridors: list[Corridor] = []
        self._taken: dict[str, list[XY]] = {name: [] for name in self.areas}
        for level in self.floors:
            self._lay_out(level, in_order, tries)
        self._boxes = {name: geometry.bounds(shape) for name, shape in self.shapes.items()}
        self.rooms = {area.name: self._room(area) for area in areas}

    def _is_level(self, link: Link) -> bool:
        return link.a in self.areas and link.b in self.areas and self.areas[link.a].floor == self.areas[link.b].floor

    def _own_path(self, link: Link) -> Shape:
        a, b = self.areas[link.a].shape, self.areas[link.b].shape
        for path in (link.path, link.path[::-1]) if len(link.path) > 1 else ():
            if reaches(a, path[0]) and reaches(b, path[-1]):
                return path
        return ()

    def _own_place(self, link: Link) -> XY | None:
        ends = (self.areas[end].shape for end in (link.a, link.b) if end in self.areas)
        return link.at if link.at and any(reaches(shape, link.at) for shape in ends) else None

    def _needs_a_place(self, link: Link) -> bool:
        a, b = self.shapes[link.a], self.shapes[link.b]
        return not (self._own_path(link) or self._own_place(link) or (a and b and geometry.shared_wall(a, b)))

    def _lay_out(self, level: int, in_order: bool, tries: int) -> None:
        number = {name: n for n, name in enumerate(a.name for a in self.areas.values() if a.floor == level)}
        links = [link for link in self.links if link.a in number and link.b in number and self._needs_a_place(link)]
        outer = {name: int(self.areas[name].entrance or self.areas[name].exit) for name in number}
        for link in self.links:
            for end, other in ((link.a, link.b), (link.b, link.a)):
                if end in number and other not in self.areas:
                    outer[end] += 1
        rooms = tuple(Wanted(self.shapes[name], outer[name]) for name in number)
        joins = tuple(Join(number[link.a], number[link.b], (link.feet or 0) >= _LONG_FEET) for link in links)
        picture = self.floors[level].box if self.floors[level].picture else None
        best = lay_out(rooms, joins, picture, in_order, tries)
        self.shapes |= zip(number, best.shapes, strict=True)
        self.paths |= zip((link.name for link in links), best.paths, strict=True)

    def _beside(self, area: Area, feet: float = 0) -> list[Shape]:
        around = geometry.grown(self._boxes[area.name], feet)
        return [
            self.shapes[name]
            for name, box in self._boxes.items()
            if name != area.name and geometry.overlap(around, box) and self.areas[name].floor == area.floor
        ]

    def _room(self, area: Area) -> Room:
        shape = self.shapes[area.name]
        # A yard may be drawn right round a house.
        holes = [s for s in self._beside(area) if all(reaches(shape, p, 0.1) for p in s)] if area.outdoors else []
        pinned = not area.shape and bool(_pinned(area, self.floors[area.floor]))
        clearing = geometry.clearing(shape, holes)
        return Room(area.name, area.floor, shape, clearing, bool(area.shape), pinned, area.outdoors, area.light)

    def _spare_wall(self, area: Area) -> Spot:
        """Facing open ground, and clear of the other doors."""
        beside = [(geometry.grown(geometry.bounds(shape), TOUCHING), shape) for shape in self._beside(area, 40)]
        taken = self._taken[area.name]

        def is_clear(point: XY) -> bool:
            dot = *point, 0, 0
            return not any(geometry.inside(shape, point) for box, shape in beside if geometry.overlap(box, dot))

        def merit(spot: Spot) -> tuple[bool, int, float]:
            room = min((dist(spot.at, other) for other in taken), default=0)
            clear = [is_clear(spot.beyond(feet)) for feet in (3, 15, 35)]
            return (room > 6 or not taken) and clear[0], sum(clear), round(room - dist(spot.at, middle), 3)

        middle = self.rooms[area.name].middle
        return max(
            geometry.wall_spots(self.shapes[area.name], max(10, max(self._boxes[area.name][2:]) / 12)), key=merit
        )

    def _spare_corner(self, area: Area) -> XY:
        left, top, width, height = self.rooms[area.name].clearing
        dx, dy = min(4.5, width / 4), min(4.5, height / 4)
        corners = [(x, y) for y in (top + height - dy, top + dy) for x in (left + width - dx, left + dx)]
        return max(corners, key=lambda xy: min([9, *(dist(xy, other) for other in self._taken[area.name])]))

    def _sign(self, link: Link, floor: int, spot: Spot) -> Door:
        for end in (link.a, link.b):
            if end in self.areas and self.areas[end].floor == floor:
                self._taken[end].append(spot.at)
        at, sign = geometry.rounded(spot.at), link.sign or ("window" if link.climb else "door")
        return Door(link.name, floor, at, spot.angle, sign, secret=link.secret, one_way=link.one_way, climb=link.climb)

    def _in_wall(self, link: Link, point: XY) -> Spot:
        spots = [on_wall(self.shapes[link.a], point)] if link.a in self.areas else []
        spots += [on_wall(self.shapes[link.b], point).turned()] if link.b in self.areas else []
        return min(spots, key=lambda spot: round(dist(spot.at, point), 1))

    def _on_one_floor(self, link: Link) -> None:
        a, b, floor = self.shapes[link.a], self.shapes[link.b], self.areas[link.a].floor
        at, path, leap = self._own_place(link), self._own_path(link) or self.paths.get(link.name, ()), False
        if not path and at and self.areas[link.a].shape and self.areas[link.b].shape:
            if not all(reaches(shape, at, TOUCHING) for shape in (a, b)):
                path = tuple(dict.fromkeys((on_wall(a, at).at, at, on_wall(b, at).at)))
                leap = not all(reaches(shape, at) for shape in (a, b))
        elif not path and not at:
            if shared := geometry.shared_wall(a, b):
                at = shared.at
            else:
                start = on_wall(a, self.rooms[link.b].middle).at
                path, leap = (start, on_wall(b, start).at), True
                at = geometry.between(*path, 0.5)
        if len(path) > 1:
            self._corridor(link, floor, path, link.at if self._own_path(link) else at, leap)
        elif at:
            self.doors.append(self._sign(link, floor, self._in_wall(link, at)))
        for point in link.also:
            spots = [self._in_wall(link, point), *([geometry.on_path(path, point)] if len(path) > 1 else [])]
            spot = min(spots, key=lambda each: dist(each.at, point))
            if dist(spot.at, point) <= _REACH:
                self.doors.append(self._sign(link, floor, spot))

    def _corridor(self, link: Link, floor: int, path: Shape, at: XY | None, leap: bool) -> None:
        self.corridors.append(Corridor(link.name, floor, path, leap))
        door = self._sign(link, floor, geometry.on_path(path, at or path[0]))
        for end in () if leap else (path[0], path[-1]):
            if dist(end, door.at) > TOUCHING:
                opening = self._sign(link, floor, geometry.on_path(path, end))
                self.doors.append(Door(link.name, floor, opening.at, opening.angle, "open", main=False))
        self.doors.append(door)

    def _at_one_end(self, link: Link, area: Area, rises: int) -> None:
        """Stairs, or a door whose far side is not on the plan."""
        ends = dict(zip((link.a, link.b), (link.path[0], link.path[-1]), strict=True)) if link.path else {}
        point = next((p for p in (ends.get(area.name), link.at) if p and reaches(area.shape, p)), None)
        if rises and (link.sign in ("stairs", "ladder") or not point or feet_from(area.shape, point) > TOUCHING):
            if link.sign == "window" and link.at and not point:
                return
            spot = Spot(point or self._spare_corner(area), (1, 0))
            sign: Sign = "ladder" if link.climb or link.sign == "ladder" else "stairs"
            self.doors.append(replace(self._sign(link, area.floor, spot), sign=sign, room=area.name, rises=rises))
            return
        spots = [on_wall(area.shape, point) if point else self._spare_wall(area)]
        spots += [on_wall(area.shape, more) for more in link.also if reaches(area.shape, more, TOUCHING)]
        for spot in spots:
            door = self._sign(link, area.floor, spot if area.name == link.a else spot.turned())
            self.doors.append(replace(door, room=area.name, rises=rises))

    def _way_in(self, area: Area) -> None:
        own = area.door if area.door and reaches(area.shape, area.door) else None
        spot = on_wall(area.shape, own) if own else self._spare_wall(area)
        self._taken[area.name].append(at := geometry.rounded(spot.at))
        door = Door("", area.floor, at, spot.angle, "open" if area.outdoors else "door", area.name)
        self.doors.append(replace(door, way_in=area.entrance, way_out=area.exit))

    def plan(self, rises: dict[str, int] | None = None) -> Plan:
        """`rises` says, by link, how many floors it is up to an area that is not given."""
        for link in filter(self._is_level, self.links):
            self._on_one_floor(link)
        for link in filterfalse(self._is_level, self.links):
            for end, other in ((link.a, link.b), (link.b, link.a)):
                if area := self.areas.get(end):
                    far = self.areas.get(other)
                    self._at_one_end(link, area, far.floor - area.floor if far else (rises or {}).get(link.name, 0))
        for area in self.areas.values():
            if area.entrance or area.exit:
                self._way_in(area)
        floors = [self.floors[level] for level in sorted(self.floors)]
        under = tuple(Picture(floor.picture, floor.level, floor.box) for floor in floors if floor.picture and floor.box)
        titles = {floor.level: floor.title for floor in floors}
        return Plan(titles, self.rooms, tuple(self.doors), tuple(self.corridors), under)


def plan_of(heist: Heist) -> Plan:
    """The same object for the same heist, so it is free to ask at every redraw."""
    if id(heist) not in _plans:
        if len(_plans) >= _KEPT_PLANS:
            del _plans[next(iter(_plans))]
        floors = pictures.apart(heist).floors or (() if heist.areas else (Floor(),))
        _plans[id(heist)] = heist, Survey(heist.areas, heist.links, floors).plan()
    return _plans[id(heist)][1]


def drawn_out(heist: Heist, tries: int = 1) -> Heist:
    """With an outline for every area and a place for every door, as `plan_of` shows them. What is drawn stays.

    More `tries` look for a neater layout than the one on show.
    """
    heist = pictures.apart(heist)
    plan = Survey(heist.areas, heist.links, heist.floors, tries=tries).plan()
    paths = {corridor.link: corridor.path for corridor in plan.corridors if not corridor.leap}
    leaps = {corridor.link for corridor in plan.corridors if corridor.leap}
    areas, links = [], []
    for area in heist.areas:
        door = plan.outer_door(area.name)
        areas.append(area.but(shape=plan.rooms[area.name].shape, door=door and door.at, pin=None))
    for link in heist.links:
        near, far = (plan.door(link.name, plan.rooms[end].floor) for end in (link.a, link.b))
        if not (near and far) or link.name in leaps:
            links.append(link)
        elif near.at == far.at:
            links.append(link.but(at=near.at, path=paths.get(link.name, ())))
        else:
            links.append(link.but(at=None, path=(near.at, far.at)))
    return heist.but(areas=areas, links=links)


def undrawn(heist: Heist) -> Heist:
    """With no outlines or places. Floors and pictures stay."""
    return heist.but(
        areas=[area.but(shape=(), door=None) if area.shape or area.door else area for area in heist.areas],
        links=[unplaced(link) for link in heist.links],
        hazards=[hazard.but(at=None) for hazard in heist.hazards],
        things=[thing.but(at=None) for thing in heist.things],
    )
