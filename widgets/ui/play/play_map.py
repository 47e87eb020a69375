"""The map in Play: who is where, where they go next, and where the chosen can be sent."""

from collections.abc import Sequence
from math import radians, sin

from ...authoring.plans.plan import Door, Plan, Room
from ...basics.floor_plans import XY
from ...live.focus import Focus
from ...rules.engine.passage import keys_of, moves
from ...rules.engine.patrols import Sweeps, left_alone, next_sweeps
from ...rules.engine.position import Guard, Route
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.model.heist import OFF_SITE
from ..maps.arrows import outside
from ..maps.overlay import SiteMap
from ..maps.plan_layer import unit_of
from ..maps.site_map import add_features, add_member, bare_map
from ..maps.tokens import Side


def reach(site: Site, state: State, focus: Focus) -> dict[str, Route]:
    """Where one order can send any of the chosen, each with the way there from where they stand."""
    if state.pause or state.over or state.countdowns:
        return {}
    chosen, found = focus.chosen(state), dict[str, Route]()
    for area in dict.fromkeys(member.area for member in chosen):
        keys = keys_of(site, state, (member for member in chosen if member.area == area))
        found = {end: (area, *route) for end, route in moves(site, state, area, focus.pace, keys).items()} | found
    return found


def _add_party(view: SiteMap, state: State, focus: Focus) -> None:
    chosen = {member.name for member in focus.chosen(state)}
    some = len(chosen) < sum(member.able for member in state.party)
    for member in state.party:
        add_member(view, member, picked_out=some and member.name in chosen)
        view.way((member.area, *member.route), "ordered")
    for area in dict.fromkeys(member.route[-1] for member in state.party if member.route):
        view.tint(area, "ordered")


def walks_ahead(site: Site, state: State, ahead: Sequence[Sweeps]) -> Sequence[Sweeps]:
    """The forecast, with the walks of patrols that heed nothing. They sweep nothing, so it leaves them out."""
    # A dropped lure makes its patrol heedless only in the coming turn.
    if state.lying or any(guard.heedless and guard.post != guard.at and not guard.removed for guard in state.guards):
        alone = left_alone(site, state)
        return [next_sweeps(alone, heedless_too=True) for _ in ahead]
    return ahead


def _next_walk(guard: Guard, ahead: Sequence[Sweeps]) -> tuple[int, Route]:
    """How many rounds it stays where it is, and where it then goes."""
    for wait, sweeps in enumerate(ahead):
        if any(stop != guard.at for stop in sweeps.get(guard.name, ())):
            return wait, sweeps[guard.name]
    return 0, ()


def _add_patrols(view: SiteMap, state: State, ahead: Sequence[Sweeps]) -> None:
    for guard in state.guards:
        if guard.removed and not guard.body:
            continue
        wait, walk = _next_walk(guard, ahead)
        when = f"in round {state.round + wait}" if wait else "this round"
        facts = [guard.name, *(effect.name for effect in guard.effects)]
        facts += [f"body {guard.body}"] if guard.body else [f"to {' › '.join(walk)} {when}"] if walk else []
        style = "down" if guard.body else "heedless" if guard.heedless else ""
        text = f"! {guard.name}" if guard.saw else guard.name
        view.token("patrol", guard.name, guard.at, text, style, ", ".join(facts))
        view.way((guard.at, *walk), "beat later" if wait else "beat")


def _by_stairs(plan: Plan, room: Room, stairs: Door) -> tuple[XY, Side]:
    """Under them, since their own word is over them. Where the room's tokens hang there, it goes over the word.

    Tokens that are level with the stairs keep to one side of them, so it points the other way.
    """
    (x, y), (middle_x, middle_y), unit = stairs.at, room.middle, unit_of(plan)
    _, _, width, height = room.clearing
    if y < middle_y < y + 7 * unit and abs(x - middle_x) < 14 * unit:
        return (x, y - 7.5 * unit), "round"
    y += 5.5 * unit
    if middle_y < y < middle_y + height / 2 + 3 * unit and abs(x - middle_x) < width / 2 + 7 * unit:
        return ((x - 3.5 * unit, y), "right") if x > middle_x else ((x + 3.5 * unit, y), "left")
    return (x, y), "round"


def _add_signpost(view: SiteMap, start: str, end: str) -> None:
    """The way out, or a room on another floor, is named at its door, so that it too is one click away."""
    plan, room = view.plan, view.plan.rooms[start]
    if end == OFF_SITE:
        if door := plan.outer_door(start):
            x, y = outside(plan, door, 5)
            # The room's tokens hang down from its middle, and can spill over its south wall.
            aside = 17 * unit_of(plan) if sin(radians(door.angle)) > 0.7 else 0
            view.token("room", end, start, "Leave", title="Leave the site", at=(x + aside, y))
        return
    rise = plan.rooms[end].floor - room.floor
    if rise and (door := plan.door(f"{start} – {end}", room.floor) or plan.door(f"{end} – {start}", room.floor)):
        at, side = _by_stairs(plan, room, door)
        view.token("room", end, start, f"{'↑' if rise > 0 else '↓'} {end}", title=f"Go to {end}", at=at, side=side)


def play_map(site: Site, state: State, focus: Focus, ahead: Sequence[Sweeps]) -> SiteMap:
    """`ahead` is from `walks_ahead`."""
    view = bare_map(site, state)
    view.fit_the_house()
    _add_party(view, state, focus)
    _add_patrols(view, state, ahead)
    for end, route in reach(site, state, focus).items():
        view.tint(end, "reach")
        if route[-2] != OFF_SITE:
            _add_signpost(view, route[-2], end)
    add_features(view, site, state)
    if focus.target and focus.target.kind == "area":
        view.tint(focus.target.name, "chosen")
    return view
