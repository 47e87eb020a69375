"""Which of a site's hazards are set off, on whom, and what follows."""

from collections.abc import Collection
from itertools import pairwise

from ..model.heist import TRIGGERS, Hazard
from .draft import Draft
from .harm import danger_of, hold, spring
from .position import Member, mark
from .site import Way


def _is_on(hazard: Hazard, way: Way) -> bool:
    return {hazard.area, hazard.toward} == {way.start, way.end}


def unlock(draft: Draft, member: Member, way: Way) -> None:
    """Opening a lock opens its door."""
    mark(draft.state.opened, way.name)
    for hazard in draft.site.hazards_at.get(way.start, ()):
        if hazard.trigger == "door" and _is_on(hazard, way):
            draft.trip(hazard, [member])


def heard(draft: Draft, member: Member) -> None:
    """A move into or out of the area where the character is."""
    for hazard in draft.site.hazards_at.get(member.area, ()):
        if hazard.trigger == "sound" and hazard.area == member.area and not member.quiet:
            draft.trip(hazard, draft.state.members_in(member.area))


def crossed(draft: Draft, member: Member, way: Way) -> None:
    """One link has been passed, by this character and by all who move in step with them."""
    heard(draft, member)
    for hazard in draft.site.hazards_at.get(way.end, ()):
        if hazard.trigger in ("referee", "prize", "sound", "weight"):
            continue
        on_its_link = hazard.toward and hazard.trigger in ("door", "trip_wire")
        first_only = hazard.trigger == "door" or draft.site.is_booby(hazard)
        sets_off = _is_on(hazard, way) if on_its_link else hazard.area == way.end
        if sets_off and not (first_only and hazard.name in draft.trips):
            draft.trip(hazard, [member], came_from=way.start)
    weigh(draft, way.end, way.start)


def weigh(draft: Draft, area: str, came_from: str = "") -> None:
    for hazard in draft.site.hazards_at.get(area, ()):
        there = draft.state.members_in(area) if hazard.trigger == "weight" and hazard.area == area else []
        if len(there) >= hazard.creatures:
            draft.trip(hazard, there, came_from=came_from)


def strike_now(draft: Draft, moving_on: Collection[str] | None = None) -> None:
    """Let what has been set off strike: all of it, or only what would otherwise miss those who are `moving_on`."""
    for name, trip in list(draft.trips.items()):
        if moving_on is None or any(member.name in moving_on for member in trip.victims):
            hazard, why = trip.hazard, trip.why or trip.hazard.cue or TRIGGERS[trip.hazard.trigger]
            del draft.trips[name]
            if draft.judge(
                draft.key(f"{name}|fires"), True, "fired", hazard=name, area=hazard.area, why=why.rstrip(".")
            ):
                set_off(draft, hazard, trip.victims, trip.came_from)


def set_off(draft: Draft, hazard: Hazard, victims: list[Member], came_from: str = "") -> None:
    site, state = draft.site, draft.state
    state.hazards[hazard.name] = "sprung"
    if hazard.description:
        draft.log("described", hazard=hazard.name, text=hazard.description)
    way = site.ways[hazard.area].get(hazard.toward or came_from)
    if site.blocks(hazard) and way and way.name not in state.closed:
        mark(state.closed, way.name)
        draft.log("link_blocked", link=way.name)
    _catch(draft, hazard, victims)
    if hazard.rolls_through:
        state.rolling[hazard.name] = 0
        roll_on(draft, hazard, spared=[member.name for member in victims])


def _catch(draft: Draft, hazard: Hazard, victims: list[Member]) -> None:
    danger, standing = danger_of(draft.site, hazard), [member for member in victims if member.hp > 0]
    for member in spring(draft, danger, standing, standing[0].area if standing else hazard.area):
        if hazard.holds:
            hold(draft, member, hazard.name, danger.trap.wounds)
        if hazard.chute_to:
            draft.put(member, hazard.chute_to)
            for trip in draft.trips.values():  # They are out of reach of the rest.
                trip.victims = [each for each in trip.victims if each is not member]
            draft.log("landed", who=member.name, area=hazard.chute_to)


def roll_on(draft: Draft, hazard: Hazard, spared: Collection[str] = ()) -> None:
    """Move a rolling hazard, such as a boulder, one round along its way."""
    state, rounds = draft.state, draft.rules.rounds
    before = state.rolling.pop(hazard.name)
    after = before + hazard.inches * rounds.feet_per_inch
    distance, reached = 0, []
    for a, b in pairwise((hazard.area, *hazard.rolls_through)):
        way = draft.site.ways[a].get(b)
        distance += way.feet if way else rounds.link_feet
        if before < distance <= after:
            reached.append(b)
    if distance > after:
        state.rolling[hazard.name] = after
    if reached:
        draft.log("rolled_on", hazard=hazard.name, areas=reached)
        _catch(draft, hazard, [m for m in state.party if m.area in reached and m.name not in spared])
