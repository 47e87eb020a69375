"""Where an area is on a plan, and the arrow from one area to the next."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import atan2, cos, dist, radians, sin
from typing import NamedTuple

from ...authoring.plans.geometry import Shape, inside, overlap
from ...authoring.plans.plan import Door, Plan
from ...basics.floor_plans import XY, Box
from ...rules.engine.position import Member
from ...rules.model.heist import OFF_SITE
from .plan_layer import label_of, points, unit_of

# Half the width of an arrow's head.
_HEAD_PIXELS = 5


def outside(plan: Plan, door: Door, feet: float) -> XY:
    turn, feet = radians(door.angle), feet * unit_of(plan)
    return round(door.at[0] + feet * cos(turn), 2), round(door.at[1] + feet * sin(turn), 2)


def gate_of(member: Member) -> str:
    """The room by whose outer door their orders take them in or out, if they do."""
    steps = pairwise((member.area, *member.route))
    return next((end if start == OFF_SITE else start for start, end in steps if OFF_SITE in (start, end)), "")


def place_of(plan: Plan, area: str, gate: str = "") -> tuple[int, XY] | None:
    """An area's floor and middle. Off site is outside the door of the room `gate`, or else the first entrance."""
    if room := plan.rooms.get(area):
        return room.floor, room.middle
    outer = [door for door in plan.doors if door.way_in or door.way_out] if area == OFF_SITE else []
    if not outer:
        return None
    # A gate comes before a front door, which may have the grounds outside it.
    door = max(outer, key=lambda door: (door.room == gate, door.way_in, plan.rooms[door.room].outdoors))
    return door.floor, outside(plan, door, 15)


class Arrow(NamedTuple):
    """A step's line on one floor. Its tail is in `start` and its head in `end`, but an end at stairs is in neither."""

    floor: int
    line: Shape
    points: str
    start: str
    end: str


@lru_cache(maxsize=4096)
def arrows(plan: Plan, start: str, end: str) -> tuple[Arrow, ...]:
    """One step has an arrow on each floor that it touches."""
    here, there = place_of(plan, start, end), place_of(plan, end, start)
    if start == end or not here or not there:
        return ()
    found = []
    for floor in dict.fromkeys((here[0], there[0])):
        tail, head = ([middle] if level == floor else [] for level, middle in (here, there))
        if len(line := [*tail, *_between(plan, start, end, floor), *head]) > 1:
            # It stops halfway to each room's middle, where the name and the tokens are.
            first = _halfway(line[0], line[1]) if tail else line[0]
            last = _halfway(line[-1], line[-2]) if head else line[-1]
            short = (first, *line[1:-1], last)
            found.append(Arrow(floor, short, points(short), start if tail else "", end if head else ""))
    return tuple(found)


def _halfway(a: XY, b: XY) -> XY:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2


def _between(plan: Plan, start: str, end: str, floor: int) -> Sequence[XY]:
    if OFF_SITE in (start, end):
        door = plan.outer_door(end if start == OFF_SITE else start)
        return [door.at] if door and door.floor == floor else []
    for link, step in ((f"{start} – {end}", 1), (f"{end} – {start}", -1)):
        if corridor := plan.corridor(link):
            return corridor.path[::step]
        if door := plan.door(link, floor):
            return [door.at]
    return []


def clear_of_names(plan: Plan, arrow: Arrow, titles: Mapping[str, str], pixel: float) -> str:
    """Its points for a map of one scale, such as a printed one, where nobody can zoom in to read a name."""
    line = list(arrow.line)
    for area, tip, door in ((arrow.start, 0, 1), (arrow.end, -1, -2)):
        if room := plan.rooms.get(area):
            name = label_of(room, titles[area]).box(room.middle, pixel)
            line[tip] = _swung(line[door], line[tip], room.shape, name, _HEAD_PIXELS * pixel)
    return points(line)


def _swung(door: XY, tip: XY, room: Shape, name: Box, margin: float) -> XY:
    """The tip, turned about the door or drawn back as little as will keep the line off the name."""

    def moved(turn: float, part: float) -> XY:
        heading, feet = atan2(tip[1] - door[1], tip[0] - door[0]) + radians(turn), part * dist(door, tip)
        return door[0] + feet * cos(heading), door[1] + feet * sin(heading)

    def on_name(end: XY) -> int:
        along = [[a + (b - a) * n / 12 - margin for a, b in zip(door, end, strict=True)] for n in range(1, 13)]
        return sum(overlap(name, (x, y, 2 * margin, 2 * margin)) for x, y in along)

    others = (moved(turn, part) for turn in range(-70, 71, 10) for part in (1.3, 1, 0.8, 0.6))
    tips = [tip, *(each for each in others if inside(room, each))] if on_name(tip) else [tip]
    return min(tips, key=lambda each: (on_name(each), dist(each, tip)))
