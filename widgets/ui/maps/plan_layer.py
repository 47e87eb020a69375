"""The part of a floor's drawing that play does not change."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from math import dist
from statistics import median
from typing import NamedTuple

from ...authoring.plans import geometry
from ...authoring.plans.plan import Door, Plan, Room
from ...basics.floor_plans import XY, Box
from ...storage import pictures
from ..base.markup import OWN_ID, Layer, render

# A letter's width, as a part of the font's size.
LETTER = 0.56
_LONGEST_LABEL = 40
# In pixels.
_LARGEST_LETTER = 15
_NUMBERED = re.compile(r"([1-9][0-9]{0,2})[.):]? .+|.+ ([1-9][0-9]{0,2})")


class Label(NamedTuple):
    """`fit` is the size, in feet, of the largest letters that the room can take."""

    lines: tuple[str, ...]
    fit: float

    @property
    def reach(self) -> float:
        """The most pixels that it can take from its middle, in the widest letters at their largest."""
        return _LARGEST_LETTER * max(len(self.lines) + 1, *(len(line) / 2 for line in self.lines))

    def box(self, middle: XY, pixel: float) -> Box:
        """What it covers, over its room's middle, at so many feet to a pixel."""
        size = min(self.fit, _LARGEST_LETTER * pixel)
        width, height = size * LETTER * max(map(len, self.lines)), size * len(self.lines)
        return middle[0] - width / 2, middle[1] - height, width, height


def spot(at: XY, feet: float, pixels: float = 0) -> str:
    """For `data-spot`: see off_screen.js."""
    return f"{at[0]:.1f} {at[1]:.1f} {feet:.1f} {pixels:.0f}"


def points(line: Iterable[XY]) -> str:
    return " ".join(f"{round(x, 2):.8g},{round(y, 2):.8g}" for x, y in line)


def _walls(room: Room) -> str:
    walls = geometry.walls(room.shape)
    if len(walls) == len(room.shape):
        return f"M{points(room.shape)}Z"
    return "".join(f"M{points(wall)}" for wall in walls)


def _captioned(doors: list[Door]) -> set[Door]:
    """Those that have “climb”, “up” or “down” beside them. A room's row of like windows says it once.

    Players' doors into the dark have no link, so their captions do not tell which lead to the same place.
    """
    stairs = [door.at for door in doors if door.rises and door.sign != "window"]
    first: dict[object, Door] = {}
    # The furthest from any stairs, which have a caption of their own.
    for door in sorted(doors, key=lambda door: -min((dist(door.at, at) for at in stairs), default=0)):
        if door.main and (door.rises or door.climb):
            like = door.link, door.room, door.climb, door.rises, door.one_way
            first.setdefault(like if door.sign == "window" else door, door)
    return set(first.values())


@lru_cache(maxsize=1024)
def label_of(room: Room, text: str) -> Label:
    words = (text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…").split()
    _, _, width, height = room.clearing
    if room.light == "bright":
        words[0] = f"☼\u00a0{words[0]}"

    def fitted(*lines: str) -> Label:
        # Two lines must leave room for the signs over them, which on the wall would seem to be a door's.
        tallest = (0.5 if len(lines) == 1 else 0.16) * height
        return Label(lines, round(min(0.88 * width / LETTER / max(map(len, lines)), tallest), 2))

    whole = fitted(" ".join(words))
    first_break = 2 if words[0].endswith(".") else 1  # A number stays with its name.
    broken = [fitted(" ".join(words[:n]), " ".join(words[n:])) for n in range(first_break, len(words))]
    best = max(broken, key=lambda label: label.fit, default=whole)
    return best if best.fit > 1.15 * whole.fit and len(text) > 9 else whole


def numbers_of(names: Iterable[str]) -> dict[str, int]:
    """Each room's number in the key. A name such as “Rotunda 7” keeps its own, unless an earlier one has it."""
    own = {name: int(found[1] or found[2]) if (found := _NUMBERED.fullmatch(name)) else 0 for name in names}
    first = {n: name for name, n in reversed(own.items()) if n}
    free = (n for n in count(1) if n not in first)
    return {name: n if first.get(n) == name else next(free) for name, n in own.items()}


def keyed_titles(names: Iterable[str]) -> dict[str, str]:
    """“7. Rotunda” for each room, in the order of the key."""
    titles = {}
    for name, n in sorted(numbers_of(names).items(), key=lambda each: each[1]):
        titles[name] = f"{n}. " + re.sub(rf"^{n}[.):]? | {n}$", "", name, count=1)
    return titles


@lru_cache(maxsize=16)
def titles_of(plan: Plan, keyed: bool) -> dict[str, str]:
    return keyed_titles(plan.rooms) if keyed else {name: name for name in plan.rooms}


@lru_cache(maxsize=16)
def unit_of(plan: Plan) -> float:
    """The scale of walls and doors: 1, unless the rooms are very small or very large."""
    side = median([min(room.clearing[2:]) for room in plan.rooms.values()] or [20])
    return 0.35 if side < 6 else 0.65 if side < 13 else 1 if side < 90 else round(side / 45)


def _with_margin(plan: Plan, box: Box) -> Box:
    return geometry.grown(box, 9 * unit_of(plan))


@lru_cache(maxsize=64)
def frame(plan: Plan, floor: int) -> Box:
    """What is on a floor, with a margin for the signs at its edge."""
    return _with_margin(plan, plan.box(floor))


@lru_cache(maxsize=64)
def house_frame(plan: Plan, floor: int) -> Box | None:
    """Where grounds lie all round a house: the frame without their bare lawn. Their name and gate are kept."""
    rooms = [room for room in plan.rooms.values() if room.floor == floor]
    house = [point for room in rooms if not room.outdoors for point in room.shape]
    outdoors = (room for room in rooms if room.outdoors)
    grounds = [room for room in outdoors if geometry.bounds([*room.shape, *house]) == geometry.bounds(room.shape)]
    if not house or not grounds:
        return None
    kept = [point for room in rooms if room not in grounds for point in room.shape]
    kept += [point for each in plan.corridors if each.floor == floor for point in each.path]
    kept += [door.at for door in plan.doors if door.floor == floor]
    kept += [room.middle for room in grounds]
    return _with_margin(plan, geometry.bounds(kept))


@lru_cache(maxsize=64)
def plan_layer(plan: Plan, floor: int, standalone: bool = False, keyed: bool = False) -> Layer:
    """`standalone` puts the pictures inside it. `keyed` puts each room's number before its name."""
    numbers, titles = numbers_of(plan.rooms), titles_of(plan, keyed)
    rooms = [room for room in plan.rooms.values() if room.floor == floor]
    doors = [door for door in plan.doors if door.floor == floor]
    under = [picture for picture in plan.pictures if picture.floor == floor]
    contents = {picture.id: pictures.fetch(picture.id) for picture in under} if standalone else {}
    svg = render(
        "plan_layer",
        # A small room may lie inside a large one.
        rooms=sorted(rooms, key=lambda room: -geometry.square_feet(room.shape)),
        doors=doors,
        captioned=_captioned(doors),
        corridors=[corridor for corridor in plan.corridors if corridor.floor == floor],
        pictures=under,
        addresses={picture: pictures.address(content) for picture, content in contents.items() if content},
        traced=any(not picture.cut for picture in under),
        numbers=numbers,
        label=lambda room: label_of(room, titles[room.name]),
        unit=unit_of(plan),
        points=points,
        spot=spot,
        walls=_walls,
        id=OWN_ID,
    )
    return Layer.of(svg)
