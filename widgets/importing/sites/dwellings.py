"""Watabou's Dwellings: floors of named rooms on a grid, with doors and windows on the sides of squares."""

from collections import Counter
from itertools import pairwise, takewhile
from math import dist
from typing import Annotated, Literal

import shapely
from pydantic import BeforeValidator, Field

from ...basics.floor_plans import MOST_FLOORS, Floor, Level
from ...basics.words import capitalised, counted
from .findings import Doorway, Findings, Foreign, Leaf, Many, Options, Space, check_size
from .squares import MOST_SQUARES, Cell, Coordinate, beside, cells_shape, middle_of

_Side = Annotated[Literal["n", "e", "s", "w"], BeforeValidator(lambda word: str(word).lower()[:1])]


class _Cell(Foreign):
    """`i` is the row."""

    i: Coordinate
    j: Coordinate

    @property
    def place(self) -> Cell:
        return self.j, self.i


class _Edge(Foreign):
    cell: _Cell
    dir: _Side

    @property
    def sides(self) -> tuple[Cell, Cell]:
        return self.cell.place, beside(self.cell.place)["nesw".index(self.dir)]


class _Stairs(_Edge):
    dir: _Side = "n"
    up: bool = True


class _Door(Foreign):
    edge: _Edge
    type: str = ""


class _Room(Foreign):
    name: str = ""
    cells: Many[_Cell]


class _Floor(Foreign):
    level: Level
    rooms: Many[_Room]
    doors: Many[_Door] = Field(default_factory=list)
    windows: Many[_Edge] = Field(default_factory=list)
    stairs: Many[_Stairs] = Field(default_factory=list)


class _File(Foreign):
    floors: Many[_Floor] = Field(max_length=MOST_FLOORS)
    exit: _Edge | None = None
    spiral: _Edge | None = None


class _House:
    def __init__(self, file: _File, options: Options) -> None:
        self.findings = findings = Findings("Dwellings")
        self.feet = findings.scale(options, 10)
        self.rooms: dict[tuple[int, Cell], Space] = {}
        self.astray = 0
        self._grounds: Space | None = None
        rooms = [(floor.level, room) for floor in file.floors for room in floor.rooms if room.cells]
        check_size(len(rooms))
        check_size(sum(len(room.cells) for _, room in rooms), "squares of floor", MOST_SQUARES)
        levels = sorted({level for level, _ in rooms})
        floors_with = Counter(name for name, _ in {(room.name or "Room", level) for level, room in rooms})
        for level, room in rooms:
            name, cells = room.name or "Room", {cell.place for cell in room.cells}
            if level and floors_with[name] > 1:
                name = f"{name} ({Floor(level=level).title.lower()})"
            space = findings.add(Space(capitalised(name), cells_shape(cells, self.feet), level))
            self.rooms |= {(level, cell): space for cell in cells}
        findings.tally.update({"room": len(rooms), "floor": len(levels)})
        if not rooms:
            return
        for floor in file.floors:
            for door in floor.doors:
                self._door(floor.level, door.edge, Leaf("door" if door.type == "REGULAR" else "open"))
            for window in floor.windows:
                self._door(floor.level, window, Leaf("window"))
        # Of a room's windows, the first is the one whose climb is drawn.
        findings.doors.sort(key=lambda door: dist(*door.path) if door.path else 0)
        self._stairs(file, levels)
        if file.exit and (hall := self._room_at(0, file.exit)):
            hall.open_up(middle_of(file.exit.sides, self.feet))
            findings.tally["front door"] = 1
            self._front_path(file.exit)
        if self._grounds:
            findings.guessed.append("Windows open from the Grounds, unlocked. Above the ground floor they are climbs.")
        if self.astray:
            findings.left_out.append(
                f"{counted(self.astray, 'door, window or stair', 'doors, windows or stairs')} in no room."
            )

    def _room_at(self, level: int, edge: _Edge) -> Space | None:
        return next(filter(None, (self.rooms.get((level, cell)) for cell in edge.sides)), None)

    def grounds(self) -> Space:
        """A square all round the house. With more, the house would be too small to read on a map that fits."""
        if not self._grounds:
            whole = cells_shape({cell for _, cell in self.rooms}, self.feet)
            house = cells_shape([cell for level, cell in self.rooms if not level], self.feet)
            land = shapely.envelope(whole.buffer(self.feet)).difference(house)
            self._grounds = self.findings.add(Space("Grounds", land, outdoors=True, entrance=True, exit=True))
        return self._grounds

    def _front_path(self, door: _Edge) -> None:
        """The front door opens off the site, so the Grounds are cut back from it."""
        if self._grounds and self._grounds.shape:
            inner, (x, y) = door.sides if (0, door.sides[0]) in self.rooms else door.sides[::-1]
            across, down = x - inner[0], y - inner[1]
            left, top, right, bottom = self._grounds.shape.bounds
            line = ((x + n * across, y + n * down) for n in range(round(max(right - left, bottom - top) / self.feet)))
            path = takewhile(lambda cell: (0, cell) not in self.rooms, line)
            self._grounds.shape = self._grounds.shape.difference(cells_shape(path, self.feet))

    def _door(self, level: int, edge: _Edge, leaf: Leaf) -> None:
        one, two = (self.rooms.get((level, cell)) for cell in edge.sides)
        if one is two:
            self.astray += 1
            return
        if not (one and two) and level > 0:
            leaf = Leaf(leaf.sign, climb=True)
        self.findings.tally["doorway" if leaf.sign == "open" else leaf.sign] += 1
        a, b = (one, two) if one else (two, one)
        assert a
        sill = cells_shape(edge.sides[1:] if one else edge.sides[:1], self.feet)
        door = Doorway(a, b or self.grounds(), leaf, at := middle_of(edge.sides, self.feet), sill=sill)
        if leaf.climb and door.b.shape:
            # A window over a lower roof is climbed from the nearest open ground.
            foot = shapely.shortest_line(shapely.Point(at), door.b.shape.buffer(-self.feet / 3)).coords[1]
            door.path = [at, (foot[0], foot[1])]
        self.findings.doors.append(door)

    def _stairs(self, file: _File, levels: list[int]) -> None:
        """A flight is listed on both of its floors. A spiral stair is listed once, and serves every floor."""
        flights = {
            (floor.level if stairs.up else floor.level - 1, stairs.cell.place): stairs
            for floor in file.floors
            for stairs in floor.stairs
        }
        steps: list[tuple[int, int, _Edge]] = [(low, low + 1, stairs) for (low, _), stairs in flights.items()]
        if spiral := file.spiral:
            served = [level for level in levels if self._room_at(level, spiral)]
            steps += [(low, high, spiral) for low, high in pairwise(served)]
        for low, high, edge in steps:
            below, above = self._room_at(low, edge), self._room_at(high, edge)
            if below and above:
                cell = next(cell for cell in edge.sides if (low, cell) in self.rooms)
                self.findings.doors.append(Doorway(below, above, Leaf("stairs"), middle_of([cell], self.feet)))
                self.findings.tally["staircase"] += 1
            else:
                self.astray += 1


def read(data: object, options: Options) -> Findings:
    return _House(_File.read(data), options).findings
