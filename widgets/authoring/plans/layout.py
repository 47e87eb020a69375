"""Rooms and corridors for one floor, on squared paper.

Rooms are added one at a time, against as many of their neighbours as will fit. A link that gets no shared wall gets
a corridor round the rooms. There is always a way for it, because a room that still waits for a link keeps a straight
line of empty squares open to the outside. Names play no part, so a rename moves nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import product
from math import ceil, floor, hypot, inf
from random import Random
from typing import NamedTuple

from ...basics.floor_plans import XY, Box
from . import geometry
from .geometry import Shape

SQUARE_FEET = 10
_MOST_SQUARES_ACROSS = 160
_GAPS = ((0, 1), (2, 3), (5, 8), (13, 21), (34, 55))
_SIZES = ((3, 2), (3, 3), (4, 3), (3, 3), (4, 2), (3, 2))
_WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_TURN, _SHARED = 1.5, 4

Square = tuple[int, int]
# A square just outside a room, and the way that leads out to it.
Ray = tuple[Square, Square]


class Wanted(NamedTuple):
    """A room, with its `shape` if it is drawn. `outer_doors` lead to no room of this floor."""

    shape: Shape = ()
    outer_doors: int = 0


class Join(NamedTuple):
    a: int
    b: int
    long: bool = False


@dataclass(frozen=True)
class Layout:
    """Each room's outline, and each join's corridor. That is empty for a shared wall, or if there is no way."""

    shapes: tuple[Shape, ...]
    paths: tuple[Shape, ...]


class _Block(NamedTuple):
    """Squares from `left` and `top`, up to but without `right` and `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    def squares(self) -> list[Square]:
        return list(product(range(self.left, self.right), range(self.top, self.bottom)))

    def sills(self) -> list[Ray]:
        left, top, right, bottom = self
        return [((x + left, y + top), way) for (x, y), way in _sills_of_size(right - left, bottom - top)]

    def adjoins(self, other: "_Block") -> bool:
        across = max(self.left - other.right, other.left - self.right)
        down = max(self.top - other.bottom, other.top - self.bottom)
        return max(across, down) == 0 and min(across, down) < 0

    def around(self, width: int, height: int, gap: int) -> list[Square]:
        """The top left square of each place beside it for a room of this size."""
        left, top, right, bottom = self
        rows, columns = (top - gap - height, bottom + gap), (right + gap, left - gap - width)
        above_and_below = [(x, y) for x in range(left - width + 1, right) for y in rows]
        return above_and_below + [(x, y) for y in range(top - height + 1, bottom) for x in columns]

    def cuts(self, ray: Ray) -> bool:
        (x, y), (dx, dy) = ray
        if dx:
            return self.top <= y < self.bottom and (self.right > x if dx > 0 else self.left <= x)
        return self.left <= x < self.right and (self.bottom > y if dy > 0 else self.top <= y)


def _block_of(squares: set[Square]) -> _Block:
    xs, ys = zip(*squares, strict=True)
    return _Block(min(xs), min(ys), max(xs) + 1, max(ys) + 1)


class _Paper:
    def __init__(self, rooms: tuple[Wanted, ...], joins: tuple[Join, ...], picture: Box | None, seed: int) -> None:
        self.rooms, self.joins, self.seed = rooms, joins, seed
        drawn = [point for room in rooms for point in room.shape]
        drawn += geometry.rectangle(*picture) if picture else ()
        across = max(geometry.bounds(drawn)[2:]) if drawn else 0
        self.feet = SQUARE_FEET * max(1, ceil(across / _MOST_SQUARES_ACROSS / SQUARE_FEET))
        self.near: list[dict[int, int]] = [{} for _ in rooms]
        for n, join in enumerate(joins):
            self.near[join.a][join.b] = self.near[join.b][join.a] = n
        self.shapes = [room.shape for room in rooms]
        self.paths: list[Shape] = [() for _ in joins]
        self.built: set[Square] = set()
        self.dug: set[Square] = set()
        self.taken: set[Square] = set()
        self.blocks: dict[int, _Block] = {}
        self.sills: dict[int, list[Ray]] = {}
        # The first and last built square of each row, and of each column.
        self.ends: tuple[dict[int, Square], dict[int, Square]] = {}, {}
        self.waiting: dict[int, list[Ray]] = {}
        self.whole = _Block(0, 0, 0, 0)
        if picture:
            squares = self._covered(geometry.rectangle(*picture))
            self._build(squares, _block_of(squares))
        for n, room in enumerate(rooms):
            if room.shape:
                squares = self._covered(room.shape)
                self.blocks[n], self.sills[n] = _block_of(squares), _sills(squares)
                self._build(squares, self.blocks[n])
        for n in self.blocks:
            self._keep_open(n)
        for n, join in enumerate(joins):
            if join.a in self.blocks and join.b in self.blocks:
                self._dig(n)

    def _covered(self, shape: Shape) -> set[Square]:
        feet, (_, top, _, height), sides = self.feet, geometry.bounds(shape), geometry.edges(shape)
        rim = (spot.beyond(-0.01) for spot in geometry.wall_spots(shape, feet / 5))
        return {(floor(x / feet), floor(y / feet)) for x, y in rim} | {
            (x, y)
            for y in range(floor(top / feet), ceil((top + height) / feet))
            for left, right in geometry.spans(sides, (y + 0.5) * feet)
            for x in range(floor(left / feet), ceil(right / feet))
        }

    def _build(self, squares: set[Square], block: _Block) -> None:
        whole = self.whole if self.built else block
        self.whole = _Block(*map(min, whole[:2], block[:2]), *map(max, whole[2:], block[2:]))
        self.built |= squares
        self.taken |= squares
        for x, y in squares:
            for ends, line, at in ((self.ends[0], y, x), (self.ends[1], x, y)):
                first, last = ends.get(line, (at, at))
                ends[line] = at if at < first else first, at if at > last else last

    def _is_open(self, ray: Ray) -> bool:
        (x, y), (dx, dy) = ray
        at, ends = (x, self.ends[0].get(y)) if dx else (y, self.ends[1].get(x))
        return not ends or (at > ends[1] if dx + dy > 0 else at < ends[0])

    def _needs_a_way(self, room: int, besides: int = -1) -> bool:
        return bool(self.rooms[room].outer_doors) or any(n != besides and n not in self.blocks for n in self.near[room])

    def _keep_open(self, room: int) -> None:
        self.waiting.pop(room, None)
        if self._needs_a_way(room) and (rays := list(filter(self._is_open, self.sills[room]))):
            self.waiting[room] = rays

    def _shares_a_wall(self, block: _Block, other: int) -> bool:
        if not block.adjoins(self.blocks[other]):
            return False
        drawn = self.rooms[other].shape
        return not drawn or bool(geometry.shared_wall(self._outline(block), drawn))

    def _shuts_in(self, room: int, block: _Block) -> bool:
        joined = {n for n in self.near[room] if n in self.blocks and self._shares_a_wall(block, n)}
        needs_a_way = self.rooms[room].outer_doors or len(joined) < len(self.near[room])
        if needs_a_way and not any(map(self._is_open, block.sills())):
            return True
        return any(
            all(map(block.cuts, rays)) and (other not in joined or self._needs_a_way(other, room))
            for other, rays in self.waiting.items()
        )

    def _costs(self, room: int, places: list[Square], width: int, height: int, placed: list[int]) -> Iterator[float]:
        """Most of a layout's time is spent here, so it calls as little as it can."""
        middle_x, middle_y = self.whole.left + self.whole.right, self.whole.top + self.whole.bottom
        others = [(*self.blocks[other], self.joins[self.near[room][other]].long) for other in placed]
        lines = set(self.blocks[placed[0]] if placed else ())
        for left, top in places:
            right, bottom = left + width, top + height
            # Screens are wider than they are tall.
            cost = 0.12 * hypot(left + right - middle_x, 1.6 * (top + bottom - middle_y))
            for west, north, east, south, long in others:
                # Below zero, the two overlap on that axis.
                across = left - east if left + right > west + east else west - right
                down = top - south if top + bottom > north + south else north - bottom
                wider, narrower = (across, down) if across > down else (down, across)
                if wider == 0 and narrower < 0:
                    cost += 9 if long else 0.4 * (narrower if narrower > -3 else -3)
                elif narrower >= 0:
                    cost += 9 + across + down
                else:
                    cost += 6 + wider if wider > 0 else 6
            yield cost - 0.3 * ((left in lines) + (top in lines) + (right in lines) + (bottom in lines))

    def _best_place(self, room: int) -> _Block:
        dice, doors = Random(f"{self.seed}|{room}"), len(self.near[room]) + self.rooms[room].outer_doors
        width, height = dice.choice(_SIZES[1:4] if doors > 2 else _SIZES)
        width, height = width + min(doors // 5, 6), height + min(doors // 7, 6)
        if not self.built:
            return _Block(0, 0, width, height)
        placed = [n for n in self.near[room] if n in self.blocks]
        anchors = [self.blocks[n] for n in placed[:4] or list(self.blocks)[-3:]]
        sizes = {(width, height): 0.0, (width + 1, height): 0.7, (max(height, 3), width): 0.9}
        anchors, taken = anchors + ([] if placed else [self.whole]), self.taken
        for gaps in _GAPS:
            options: dict[tuple[int, int, int, int], float] = {}
            apart = [gap for gap in gaps if gap or placed]
            for anchor, ((wide, tall), odd), gap in product(anchors, sizes.items(), apart):
                around = anchor.around(wide, tall, gap)
                free = [at for at in around if at not in taken and (at[0] + wide - 1, at[1] + tall - 1) not in taken]
                for (x, y), cost in zip(free, self._costs(room, free, wide, tall, placed), strict=True):
                    options[x, y, x + wide, y + tall] = cost + odd + (dice.random() if self.seed else 0)
            for block in map(_Block._make, sorted(options, key=options.__getitem__)):
                if taken.isdisjoint(block.squares()) and not self._shuts_in(room, block):
                    return block
        # Past the corner of everything, it is in the way of nothing.
        left, top = self.whole.right + 3, self.whole.bottom + 3
        return _Block(left, top, left + width, top + height)

    def _outline(self, block: _Block) -> Shape:
        left, top, right, bottom = (side * self.feet for side in block)
        return geometry.rectangle(left, top, right - left, bottom - top)

    def place(self, room: int) -> None:
        block = self._best_place(room)
        self.shapes[room] = self._outline(block)
        self.blocks[room], self.sills[room] = block, block.sills()
        self._build(set(block.squares()), block)
        for other, join in self.near[room].items():
            if other in self.blocks and not self._shares_a_wall(block, other):
                self._dig(join)
        touched = [n for n, rays in self.waiting.items() if n in self.near[room] or any(map(block.cuts, rays))]
        for other in (room, *touched):
            self._keep_open(other)

    def _dig(self, join: int) -> None:
        """A corridor with few turns, which shares or crosses another only where that saves a long way round."""
        a, b, _ = self.joins[join]
        built, dug, goal = self.built, self.dug, self.blocks[b]
        arrivals = {square: way for square, way in self.sills[b] if square not in built}
        left, top, right, bottom = self.whole
        queue: list[tuple[float, float, Square, Square, Square | None]] = []
        came: dict[Square, tuple[Square | None, Square]] = {}

        def consider(square: Square, way: Square, cost: float, last: Square | None) -> None:
            x, y = square
            if square not in built and square not in came and left - 3 <= x < right + 3 and top - 3 <= y < bottom + 3:
                cost += _SHARED if square in dug else 1
                left_to_go = max(goal.left - x, x + 1 - goal.right, 0) + max(goal.top - y, y + 1 - goal.bottom, 0)
                # Overrating a long way to go finds a fair corridor far sooner than the best one.
                heappush(queue, (cost + left_to_go + 3 * max(0, left_to_go - 6), cost, square, way, last))

        for square, way in self.sills[a] if arrivals else ():
            consider(square, way, 0, None)
        while queue:
            _, cost, square, way, last = heappop(queue)
            if square in came:
                continue
            came[square] = last, way
            if square in arrivals:
                squares = [square]
                while before := came[squares[-1]][0]:
                    squares.append(before)
                self._lay(join, squares[::-1], came[squares[-1]][1], arrivals[square])
                return
            for turn in _WAYS:
                consider((square[0] + turn[0], square[1] + turn[1]), turn, cost + (0 if turn == way else _TURN), square)

    def _lay(self, join: int, squares: list[Square], out_of_a: Square, out_of_b: Square) -> None:
        def sill(room: int, square: Square, out: Square) -> XY:
            point = (square[0] + 0.5 - out[0] / 2) * self.feet, (square[1] + 0.5 - out[1] / 2) * self.feet
            return geometry.rounded(geometry.on_wall(self.shapes[room], point).at)

        a, b, _ = self.joins[join]
        self.dug.update(squares)
        self.taken.update(squares)
        middles = [((x + 0.5) * self.feet, (y + 0.5) * self.feet) for x, y in squares]
        line = [sill(a, squares[0], out_of_a), *middles, sill(b, squares[-1], out_of_b)]
        corners = [q for p, q, r in zip(line, line[1:], line[2:], strict=False) if p[0] != r[0] and p[1] != r[1]]
        self.paths[join] = (line[0], *corners, line[-1])

    def sprawl(self) -> float:
        west, north, east, south = self.whole
        corridors = len(self.paths) - self.paths.count(())
        return len(self.dug) + 3 * corridors + max(east - west, 1.5 * (south - north))

    def next_room(self, left: list[int]) -> int:
        """The one with most neighbours in place, so that loops close while there is room for them."""
        order = {room: n for n, room in enumerate(self.blocks)}
        reached = {n for room in self.waiting for n in self.near[room] if n not in order}

        def urgency(room: int) -> tuple[int, int, int]:
            placed = [order[n] for n in self.near[room] if n in order]
            return -len(placed), min(placed), room

        return min(reached, key=urgency, default=left[0])


def _sills(squares: set[Square]) -> list[Ray]:
    return [(out, way) for x, y in sorted(squares) for way in _WAYS if (out := (x + way[0], y + way[1])) not in squares]


@cache
def _sills_of_size(width: int, height: int) -> list[Ray]:
    return _sills(set(_Block(0, 0, width, height).squares()))


@lru_cache(maxsize=64)
def lay_out(
    rooms: tuple[Wanted, ...],
    joins: tuple[Join, ...],
    picture: Box | None = None,
    in_order: bool = False,
    tries: int = 1,
) -> Layout:
    """The least sprawling of some tries. Nothing new is put over a `picture`.

    `in_order` places rooms as listed, so that a longer list moves none.
    """
    best, least = Layout(tuple(room.shape for room in rooms), ()), inf
    if not joins and all(best.shapes):
        return best
    for seed in range(tries):
        paper = _Paper(rooms, joins, picture, seed)
        left = [n for n, room in enumerate(rooms) if not room.shape]
        # Sprawl only grows, so a try is given up as soon as it cannot be the best.
        while left and paper.sprawl() < least:
            left.remove(room := left[0] if in_order else paper.next_room(left))
            paper.place(room)
        if paper.sprawl() < least:
            best, least = Layout(tuple(paper.shapes), tuple(paper.paths)), paper.sprawl()
    return best
