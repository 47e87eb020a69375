"""A dungeon on a grid. A corridor becomes a link with its length, or an area where ways meet.

A door's square counts as corridor, with the door on one of its sides. So a door between two rooms is only the
shortest corridor, and doors that stand side by side or at the map's edge need no rule of their own.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, pairwise

from ...basics.floor_plans import SIGNS, XY
from ...basics.graphs import flood, way_back
from ...basics.words import counted
from .findings import Doorway, Findings, Leaf, Snare, Space
from .squares import SIDES, Cell, beside, cells_shape, middle_of

# Forks that are no more squares apart than this are one area.
_ONE_JUNCTION = 8
# A cave's opening of no more squares than this is shared out between the rooms that it joins.
_CAVE_MOUTH = 20
# A shorter way than this takes the ruleset's usual length, as a door does.
_SHORTEST = 3
# Where a corridor has two doors, the first of these signs is the one that is drawn.
_NOTABLE = ("portcullis", "double_door", "door", "stairs", "arch", "open")


@dataclass(frozen=True)
class Gate:
    """A door in a square. `near` is the square from which it is come to, and on whose side any bar is."""

    cell: Cell
    leaf: Leaf
    near: Cell | None = None


@dataclass(frozen=True)
class Mark:
    """Something in a square. One that leads `out` is an exit, and perhaps an `entrance`."""

    cell: Cell
    note: str = ""
    snare: Snare | None = None
    out: bool = False
    entrance: bool = False


@dataclass(eq=False)
class _Way:
    """From a square of `a`, through any corridor, to a square of `b`."""

    a: Space
    b: Space
    cells: list[Cell]
    gates: list[Gate]
    marks: list[Mark] = field(default_factory=list)

    def leaving(self, space: Space) -> "_Way":
        return self if self.a is space else _Way(self.b, self.a, self.cells[::-1], self.gates[::-1], self.marks)


def _fit_one_link(gates: list[Gate]) -> bool:
    """The doors of a link are all locked or all secret, or none is. Only archways and steps can go with either."""
    doors = [gate.leaf for gate in gates if gate.leaf.hinders or gate.leaf.sign == "door"]
    return len(doors) < 2 or not any(leaf.hinders for leaf in doors)


class Dungeon:
    def __init__(
        self,
        findings: Findings,
        rooms: dict[Cell, Space],
        floor: Iterable[Cell],
        gates: list[Gate],
        marks: list[Mark],
        walls: Collection[frozenset[Cell]] = (),
    ) -> None:
        """`walls` are pairs of squares that touch and are not joined."""
        self.findings, self.feet, self.walls = findings, findings.square or 10, walls
        self.rooms, self.owner = rooms, dict(rooms)
        self.floor = {cell for cell in (*floor, *(gate.cell for gate in gates)) if cell not in rooms}
        self.marks: dict[Cell, list[Mark]] = {}
        for mark in marks:
            self.marks.setdefault(mark.cell, []).append(mark)
        self.gates: dict[frozenset[Cell], Gate] = {}
        self.passages: dict[Space, list[Cell]] = {}
        self.hubs: dict[Space, Cell] = {}
        self.ways: dict[Space, list[_Way]] = {space: [] for space in findings.spaces}
        self.undrawn = 0
        self._hang(gates)

    def add_passages_and_doors(self) -> None:
        self._divide()
        self._find_ways()
        # Of two corridors between the same places only one can be a link, which hides a secret door best.
        for passage in sorted(self.passages, key=lambda each: (not self._secret_ways(each), len(self.passages[each]))):
            self._shorten(passage)
        for passage in self.passages:
            self._wall_off_secrets(passage)
        self._record()

    def _hang(self, gates: list[Gate]) -> None:
        lost = 0
        for gate in gates:
            sides = [
                cell
                for cell in self._beside(gate.cell)
                if (cell in self.floor or cell in self.owner)
                and self.owner.get(cell, cell) != self.owner.get(gate.cell)
                and frozenset((cell, gate.cell)) not in self.gates
            ]
            if sides:
                side = min(sides, key=lambda cell: (cell not in self.owner, cell != gate.near))
                self.gates[frozenset((side, gate.cell))] = gate
            else:
                lost += 1
        if lost:
            self.findings.left_out.append(f"{counted(lost, 'door')} with no room or corridor to open on.")

    def _beside(self, cell: Cell) -> Iterator[Cell]:
        return (other for other in beside(cell) if frozenset((cell, other)) not in self.walls)

    def _onward(self, cell: Cell) -> Iterator[Cell]:
        paved = (other for other in self._beside(cell) if other in self.floor)
        return (other for other in paved if frozenset((cell, other)) not in self.gates)

    def _within(self, space: Space) -> Callable[[Cell], Iterable[Cell]]:
        return lambda cell: (other for other in self._onward(cell) if self.owner.get(other) is space)

    def _openings(self, cell: Cell) -> list[tuple[Cell, Gate | None]]:
        """Where a stretch of corridor ends: at a door, or at a room."""
        sides = ((other, self.gates.get(frozenset((cell, other)))) for other in self._beside(cell))
        return [(other, gate) for other, gate in sides if gate or (other in self.owner and other not in self.floor)]

    def _is_wide(self, cells: list[Cell]) -> bool:
        return any({(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= self.floor for x, y in cells)

    def _divide(self) -> None:
        """Give each square of corridor to a passage, or to the room of which it is a nook."""
        for first in sorted(self.floor, key=lambda cell: cell[::-1]):
            if first in self.owner or first not in self.floor:
                continue
            cells = list(flood([first], self._onward))
            ends = [(cell, other, gate) for cell in cells for other, gate in self._openings(cell)]
            rooms = {self.owner[other] for _, other, gate in ends if not gate}
            outs = [cell for cell in cells if any(mark.out for mark in self.marks.get(cell, ()))]
            nook = len(rooms) == 1 and (not outs or len(cells) == 1)
            ragged = len(cells) == 1 or len(ends) > 2 or self._is_wide(cells)
            mouth = len(rooms) == 2 and not outs and len(cells) <= _CAVE_MOUTH and ragged
            if (nook or mouth) and not any(gate for *_, gate in ends):
                self._share({cell: self.owner[other] for cell, other, _ in ends})
            elif ends:
                stops = {gate or self.owner[other]: cell for cell, other, gate in ends}
                hubs = {hub: Space("Passage") for hub in self._forks([*stops.values(), *outs])}
                self.hubs |= {passage: hub for hub, passage in hubs.items()}
                self._share(hubs)
                for cell in cells:
                    self.passages.setdefault(self.owner[cell], []).append(cell)
            else:
                self.floor -= set(cells)
                self.undrawn += len(cells)
        self.ways |= {passage: [] for passage in self.passages}

    def _share(self, starts: dict[Cell, Space]) -> None:
        self.owner |= starts
        for cell, before in flood(starts, self._onward).items():
            self.owner[cell] = self.owner[before]

    def _forks(self, stops: list[Cell]) -> list[Cell]:
        """Where the ways between these squares part, or else the middle of the one way."""
        before = flood(stops[:1], self._onward)
        trodden, forks = {stops[0]}, []
        for n, cell in enumerate(stops[1:]):
            while cell not in trodden:
                trodden.add(cell)
                cell = before[cell]
            if n:
                forks.append(cell)
        hubs: list[Cell] = []
        covered: dict[Cell, Cell] = {}
        for fork in forks:
            if fork not in covered:
                hubs.append(fork)
                covered |= flood([fork], self._onward, _ONE_JUNCTION)
        path = way_back(before, stops[-1])
        return hubs or [path[len(path) // 2]]

    def _find_ways(self) -> None:
        touching: dict[tuple[frozenset[Space], Gate | None], list[list[Cell]]] = {}
        for (x, y), space in self.owner.items():
            for other in ((x + 1, y), (x, y + 1)):
                if self.owner.get(other, space) is not space and frozenset(((x, y), other)) not in self.walls:
                    gate = self.gates.pop(frozenset(((x, y), other)), None)
                    touching.setdefault((frozenset((space, self.owner[other])), gate), []).append([(x, y), other])
        for (_, gate), steps in touching.items():
            step = sorted(steps)[len(steps) // 2]
            self._connect(_Way(self.owner[step[0]], self.owner[step[1]], step, [gate] if gate else []))
        for gate in self.gates.values():
            self.owner[gate.cell].notes.append(f"There is {SIGNS[gate.leaf.sign]} here, and a way round it.")

    def _connect(self, way: _Way) -> None:
        self.ways[way.a].append(way)
        self.ways[way.b].append(way)

    def _shorten(self, passage: Space) -> None:
        """Make a link of it, if it is only a way from one place to another."""
        cells = self.passages[passage]
        if len(self.ways[passage]) != 2 or self._is_wide(cells):
            return
        one, two = (way.leaving(passage) for way in self.ways[passage])
        gates = one.gates[::-1] + two.gates
        if one.b is two.b or not _fit_one_link(gates) or any(two.b in (way.a, way.b) for way in self.ways[one.b]):
            return
        path = way_back(flood(two.cells[:1], self._within(passage)), one.cells[0])
        marks = [mark for cell in cells for mark in self.marks.get(cell, ())]
        if any(mark.out or mark.cell not in path for mark in marks):
            return
        for old, end in zip(self.ways.pop(passage), (one.b, two.b), strict=True):
            self.ways[end].remove(old)
        self._connect(_Way(one.b, two.b, one.cells[:0:-1] + path + two.cells[1:], gates, one.marks + marks + two.marks))
        self.undrawn += len(cells) - len(path)
        del self.passages[passage]

    def _secret_ways(self, passage: Space) -> list[_Way]:
        return [way for way in self.ways[passage] if any(gate.leaf.secret for gate in way.gates)]

    def _wall_off_secrets(self, passage: Space) -> None:
        """A secret door's square goes to its link, since a stub in the passage's outline would give it away."""
        for way in self._secret_ways(passage):
            cell = way.cells[0 if way.a is passage else -1]
            inward = list(self._within(passage)(cell))
            shared = sum(cell in (each.cells[0], each.cells[-1]) for each in self.ways[passage]) > 1
            if len(inward) == 1 and not shared and cell not in self.marks and any(g.cell == cell for g in way.gates):
                way.cells = inward + way.cells if way.a is passage else way.cells + inward
                del self.owner[cell]
                if self.hubs[passage] == cell:
                    self.hubs[passage] = inward[0]

    def _middle(self, *cells: Cell) -> XY:
        return middle_of(cells, self.feet)

    def _record(self) -> None:
        findings, numbers = self.findings, count(1)
        cells: dict[Space, list[Cell]] = {space: [] for space in (*findings.spaces, *self.passages)}
        for cell, space in self.owner.items():
            if space in cells and (cell not in self.rooms or not space.shape):
                cells[space].append(cell)
        for space, own in cells.items():
            shape = cells_shape(own, self.feet)
            space.shape = space.shape.union(shape) if space.shape else shape
        for cell, marks in self.marks.items():
            if self.owner.get(cell) not in cells:
                continue
            space = self.owner[cell]
            for mark in marks:
                space.notes.append(mark.note)
                space.snares += filter(None, [mark.snare])
                if mark.out:
                    space.open_up(self._middle(cell), mark.entrance)
                if mark.entrance:
                    findings.front = findings.front or space
        findings.about += [mark.note for cell, marks in self.marks.items() if cell not in self.owner for mark in marks]
        for passage in self.passages:
            passage.name = "Entrance" if passage.entrance else f"Passage {next(numbers)}"
            findings.add(passage)
        reach = {passage: flood([self.hubs[passage]], self._within(passage)) for passage in self.passages}
        findings.doors += [
            self._door(way, reach) for space, ways in self.ways.items() for way in ways if way.a is space
        ]
        if self.undrawn:
            findings.left_out.append(f"{counted(self.undrawn, 'square')} of corridor with nothing in or beyond.")

    def _door(self, way: _Way, reach: dict[Space, dict[Cell, Cell]]) -> Doorway:
        gates = sorted(way.gates, key=lambda gate: (not gate.leaf.hinders, _NOTABLE.index(gate.leaf.sign)))
        main = gates[0] if gates else None
        if main and main.leaf.barred and main.near:
            along = [*self._in_from(way.a, way.cells[0], reach)[::-1], *way.cells[1:]]
            behind = along[: along.index(main.cell)] if main.cell in along else []
            way = way.leaving(way.a if main.near in behind or self.owner.get(main.near) is way.a else way.b)
        elif way.a in self.passages and (way.b not in self.passages or (main and main.cell == way.cells[0])):
            way = way.leaving(way.b)
        inside = [len(self._in_from(end, way.cells[n], reach)) for end, n in ((way.a, 0), (way.b, -1))]
        squares = len(way.cells) - 2 + sum(steps - 1 for steps in inside if steps)
        door = Doorway(way.a, way.b, at=self._middle(*way.cells[:2]), feet=squares * self.feet)
        if squares < _SHORTEST:
            door.feet = None
        if len(way.cells) > 2:
            turns = [b for (a, b), (_, c) in pairwise(pairwise(way.cells)) if a[0] != c[0] and a[1] != c[1]]
            door.path = [self._middle(*way.cells[:2]), *map(self._middle, turns), self._middle(*way.cells[-2:])]
        snares = [snare for gate in gates for snare in gate.leaf.snares]
        snares += [replace(mark.snare, trigger="trip_wire") for mark in way.marks if mark.snare]
        door.leaf = replace(main.leaf if main else door.leaf, snares=tuple(snares))
        if way.b in self.passages:
            door.sill = cells_shape(way.cells[-1:], self.feet)
        if main and door.path:
            door.at = self._middle(main.cell)
        notes = [mark.note for mark in way.marks]
        for gate in gates[1:]:
            if gate.leaf.sign == door.leaf.sign and not door.leaf.hinders:
                door.also.append(self._middle(gate.cell))
            else:
                notes.append(f"It also has {SIGNS[gate.leaf.sign]}.")
        if notes:
            for each in (way, way.leaving(way.b)):
                side = SIDES[beside(each.cells[0]).index(each.cells[1])]
                each.a.notes.append(f"The corridor to the {side}: {' '.join(notes)}")
        return door

    @staticmethod
    def _in_from(space: Space, cell: Cell, reach: dict[Space, dict[Cell, Cell]]) -> list[Cell]:
        """The squares from here to the middle of a passage. A room has none."""
        return way_back(reach[space], cell) if space in reach else []
