"""Where an area is on a plan, and the arrow from one area to the next."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import cos, radians, sin

from ...authoring.plans.plan import Door, Plan
from ...basics.floor_plans import XY
from ...rules.engine.position import Member
from ...rules.model.heist import OFF_SITE
from .plan_layer import points, unit_of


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


@lru_cache(maxsize=4096)
def arrow(plan: Plan, start: str, end: str) -> tuple[tuple[int, str], ...]:
    """Each floor that one step touches, with the points of its line there."""
    here, there = place_of(plan, start, end), place_of(plan, end, start)
    if start == end or not here or not there:
        return ()
    if here[0] == there[0]:
        lines = [(here[0], [here[1], *_between(plan, start, end, here[0]), there[1]])]
    else:
        lines = [(here[0], [here[1], *_between(plan, start, end, here[0])])]
        lines += [(there[0], [*_between(plan, start, end, there[0]), there[1]])]
    return tuple((level, points(_short_of_labels(line, here[1], there[1]))) for level, line in lines if len(line) > 1)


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


def _short_of_labels(line: list[XY], start: XY, end: XY) -> list[XY]:
    def toward(point: XY, other: XY) -> XY:
        return ((point[0] + other[0]) / 2, (point[1] + other[1]) / 2) if point in (start, end) else point

    return [toward(line[0], line[1]), *line[1:-1], toward(line[-1], line[-2])]
