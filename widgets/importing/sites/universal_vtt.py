"""Universal VTT: a picture, with walls, portals and lights. It has no rooms, so they are found from the walls."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import count, pairwise
from math import dist
from statistics import median
from typing import Annotated

import shapely
from pydantic import Field

from ...basics.floor_plans import XY, Floor
from ...basics.words import counted
from ...rules.model.heist import Lighting
from . import walls
from .findings import Doorway, Findings, Foreign, Leaf, Many, Options, Space, check_size
from .outlines import Shape, inner_point, polygons
from .walls import Line

_Squares = Annotated[float, Field(ge=-100_000, le=100_000)]
_MOST_PORTALS, _MOST_LIGHTS = 5000, 10_000
_NARROWEST_DOOR, _DOUBLE_DOOR = 0.9, 1.6
# How far from a portal its rooms are looked for. A wall may be drawn as two lines.
_PROBES = (0.05, 0.3, 0.6)
_PILLAR = 4


class _Point(Foreign):
    x: _Squares
    y: _Squares


class _Size(Foreign):
    x: float = Field(ge=1, le=2000)
    y: float = Field(ge=1, le=2000)


class _Resolution(Foreign):
    map_origin: _Point = _Point.model_construct(x=0, y=0)
    map_size: _Size


class _Portal(Foreign):
    bounds: tuple[_Point, _Point]
    closed: bool = True


class _Light(Foreign):
    position: _Point
    range: _Squares = 0
    intensity: float = 1


class _Environment(Foreign):
    ambient_light: str = ""


class _File(Foreign):
    resolution: _Resolution
    line_of_sight: Many[Many[_Point]] = Field(default_factory=list)
    objects_line_of_sight: Many[object] = Field(default_factory=list)
    portals: Many[_Portal] = Field(default_factory=list)
    lights: Many[_Light] = Field(default_factory=list, max_length=_MOST_LIGHTS)
    environment: _Environment = _Environment.model_construct()

    def place(self, point: _Point) -> XY:
        """In squares from the picture's top left corner."""
        origin = self.resolution.map_origin
        return round(point.x - origin.x, 3), round(point.y - origin.y, 3)


@dataclass(frozen=True)
class _Opening:
    """A portal, or else a gap in a wall. A side is the number of a face, or None off the picture."""

    line: Line
    portal: _Portal | None
    sides: tuple[int | None, int | None]


def _middle(line: Line, across: float = 0) -> XY:
    (x1, y1), (x2, y2) = line
    step = across / dist(*line)
    return (x1 + x2) / 2 + (y2 - y1) * step, (y1 + y2) / 2 - (x2 - x1) * step


class _Map:
    def __init__(self, file: _File, options: Options, picture: str) -> None:
        self.file, self.findings = file, Findings("Universal VTT")
        self.feet = self.findings.scale(options, 5)
        size = file.resolution.map_size
        self.frame = shapely.box(0, 0, size.x, size.y)
        if picture:
            self.findings.floors = [Floor.read({"picture": picture, "box": (0, 0, *self._in_feet((size.x, size.y)))})]
            self.findings.tally["picture"] = 1
        check_size(sum(map(len, file.line_of_sight)), "corners of wall", walls.MOST_WALLS)
        check_size(len(file.portals), "doors and windows", _MOST_PORTALS)
        portals = {(file.place(each.bounds[0]), file.place(each.bounds[1])): each for each in file.portals}
        portals = {line: portal for line, portal in portals.items() if line[0] != line[1]}
        lines = walls.segments([*([file.place(point) for point in wall] for wall in file.line_of_sight), *portals])
        if not any(self.frame.intersects(shapely.LineString(line)) for line in lines):
            self.findings.add(Space("The map", entrance=True, exit=True, pin=(0.5, 0.5) if picture else None))
            self.findings.guessed.append("The file has no walls, so the map is one area, ready to split or trace.")
            return
        walls.check_tangle(lines)
        edges = list(pairwise((x, y) for x, y in self.frame.exterior.coords))
        joins, gaps = walls.mend(lines + edges)
        lines += joins + gaps
        self.faces = [face for face in walls.faces(lines + edges) if self.frame.contains(face.representative_point())]
        self.tree = shapely.STRtree(self.faces)
        # A cropped export keeps the whole map's walls, so a room that the crop cuts through is still a room.
        enclosed = shapely.STRtree(walls.faces(lines))
        self.indoors = [bool(enclosed.query(face.representative_point(), "within").size) for face in self.faces]
        self.walls = shapely.STRtree([shapely.LineString(line) for line in lines])
        shown = {
            line: each for line, each in portals.items() if self.frame.distance(shapely.Point(_middle(line))) < 0.1
        }
        if off := len(portals) - len(shown):
            self.findings.left_out.append(f"{counted(off, 'door or window', 'doors and windows')} off the picture.")
        found = [self._opening(line, portal) for line, portal in (dict.fromkeys(gaps) | shown).items()]
        self.openings = [each for each in found if each.portal or each.sides[0] != each.sides[1]]
        self.spaces = self._rooms(options.sealed)
        self._doors()
        self._light()
        self.findings.guessed.append(
            "Rooms are found from the walls, and are a draft: merge, split, drop or name them."
        )
        if file.objects_line_of_sight:
            self.findings.left_out.append("The outlines of furniture, which divide no room.")

    def _in_feet(self, point: XY) -> XY:
        return point[0] * self.feet, point[1] * self.feet

    def _scaled(self, shape: Shape) -> Shape:
        return shapely.transform(shape, lambda points: points * self.feet)

    def _opening(self, line: Line, portal: _Portal | None) -> _Opening:
        def side(way: int) -> int | None:
            probes = (shapely.Point(_middle(line, way * across)) for across in _PROBES)
            return next((int(n) for probe in probes for n in self.tree.query(probe, "within")), None)

        return _Opening(line, portal, (side(1), side(-1)))

    def _rooms(self, keep_sealed: bool) -> dict[int, Space]:
        """A space with no door is rock, water or a pillar, unless the map has no doors at all."""
        findings, faces = self.findings, self.faces
        kept = {side for each in self.openings for side in each.sides if side is not None}
        if not kept and faces:
            # A cave or a hall in one outline, or else open ground with a few boulders.
            large = [n for n, face in enumerate(faces) if self.indoors[n] and face.area > self.frame.area / 20]
            kept = {max(large or range(len(faces)), key=lambda n: faces[n].area)}
        sealed = [n for n, face in enumerate(faces) if n not in kept and self.indoors[n] and face.area >= 1]
        if sealed:
            findings.asks.append("sealed")
        if keep_sealed:
            kept.update(sealed)
        elif sealed:
            findings.left_out.append(f"{counted(len(sealed), 'walled space')} with no door, taken for rock or water.")
        check_size(len(kept))
        spaces, numbers = {}, count(1)
        for n in sorted(kept, key=lambda n: (not self.indoors[n], n)):
            face = polygons(faces[n])[0]
            holes = [
                hole
                for hole in face.interiors
                if (filled := shapely.Polygon(hole)).area > _PILLAR or kept & set(self.tree.query(filled, "covers"))
            ]
            name = f"Room {next(numbers)}" if self.indoors[n] else "Outside"
            space = Space(name, self._scaled(shapely.Polygon(face.exterior, holes)), outdoors=not self.indoors[n])
            spaces[n] = findings.add(space)
            if edge := self._unwalled(face):
                space.open_up(None if space.outdoors else self._in_feet(edge))
        findings.tally["room"] = sum(not space.outdoors for space in spaces.values())
        return spaces

    def _unwalled(self, face: Shape) -> XY | None:
        """Where a space runs off the picture."""
        edge = face.intersection(self.frame.exterior.buffer(0.002)).buffer(0.002).intersection(self.frame.exterior)
        if edge.is_empty:
            return None
        near = self.walls.geometries.take(self.walls.query(edge, "dwithin", 0.1))
        stretches = shapely.get_parts(shapely.line_merge(edge.difference(shapely.union_all(near).buffer(0.1))))
        longest = max(stretches, key=lambda line: line.length, default=None)
        return inner_point(longest.interpolate(0.5, normalized=True)) if longest and longest.length > 0.5 else None

    def _is_outer(self, opening: _Opening) -> bool:
        return any(side is None or not self.indoors[side] for side in opening.sides)

    def _usual_door(self) -> float:
        """A square wide, unless the closed doors between this map's rooms are narrower."""
        closed = (each for each in self.openings if each.portal and each.portal.closed)
        return min(1, median([dist(*each.line) for each in closed if not self._is_outer(each)] or [1]))

    def _leaf(self, opening: _Opening, some_closed: bool, usual: float) -> Leaf:
        """Nothing says which portals are windows. One editor leaves windows open, and another leaves doors open."""
        if not opening.portal:
            return Leaf("open")
        width, outer = dist(*opening.line), self._is_outer(opening)
        narrow, left_open = width < _NARROWEST_DOOR * usual, some_closed and not opening.portal.closed
        if (outer and (narrow or left_open)) or (narrow and left_open):
            return Leaf("window")
        return Leaf("double_door" if width > _DOUBLE_DOOR else "door")

    def _doors(self) -> None:
        findings, idle = self.findings, Counter[Space]()
        some_closed, usual = any(portal.closed for portal in self.file.portals), self._usual_door()
        for opening in self.openings:
            leaf, at = self._leaf(opening, some_closed, usual), self._in_feet(_middle(opening.line))
            findings.tally["open doorway" if leaf.sign == "open" else leaf.sign.replace("_", " ")] += 1
            ends = sorted((self.spaces[n] for n in opening.sides if n is not None), key=lambda space: space.outdoors)
            if len(ends) == 1:
                ends[0].open_up(at)
            elif ends and ends[0] is ends[1]:
                idle[ends[0]] += 1
            elif ends:
                sill = shapely.LineString(opening.line).buffer(1, cap_style="flat")
                findings.doors.append(Doorway(ends[0], ends[1], leaf, at, sill=self._scaled(sill)))
        for space, doors in idle.items():
            space.notes.append(f"There is a way round {counted(doors, 'door')} here.")
            findings.guessed.append(f"{space.name} is on both sides of {counted(doors, 'door')}. Split it there.")
        if findings.tally["window"]:
            findings.guessed.append(
                "A narrow or open portal in an outer wall is a window. Click one to make it a door."
            )

    def _light(self) -> None:
        """Lamps make a room bright if they reach half of it. With none, it has the map's own light."""
        found = re.fullmatch(r"#?(?:[0-9a-fA-F]{2})?([0-9a-fA-F]{6})", self.file.environment.ambient_light)
        unlit: Lighting = "dark" if found and max(bytes.fromhex(found[1])) < 100 else "gloom"
        glows: dict[int, list[Shape]] = {}
        for light in self.file.lights:
            point = shapely.Point(self.file.place(light.position))
            # A sconce hangs on the wall, and may be drawn a little inside it.
            lit = [*self.tree.query(point, "within"), *self.tree.query(point, "dwithin", 0.25)]
            if lit and light.range > 0 and light.intensity != 0:
                glows.setdefault(int(lit[0]), []).append(point.buffer(light.range, quad_segs=4))
                self.findings.tally["light"] += 1
        for n, space in self.spaces.items():
            share = shapely.union_all(glows.get(n, [])).intersection(self.faces[n]).area / self.faces[n].area
            space.light = "bright" if share >= 0.5 else "gloom" if share else unlit


def read(data: object, options: Options, picture: str = "") -> Findings:
    return _Map(_File.read(data), options, picture).findings
