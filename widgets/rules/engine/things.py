"""Keys, tools, loot and the prize: where each is, and taking one."""

from collections.abc import Iterable

from ..model.heist import PRIZE
from .draft import Draft
from .position import Member, Position
from .site import Site


def every_thing(site: Site, state: Position) -> Iterable[str]:
    """The heist's own, and any that were made in play."""
    return {**site.things, **state.lying, **state.carried}


def lies_in(site: Site, state: Position, thing: str) -> str:
    """Where a thing is to be picked up, which for one on a character who cannot act is where they are."""
    if carrier := state.carried.get(thing):
        return "" if (member := state.member(carrier)).able else member.area
    return state.lying.get(thing, site.things[thing].area if thing in site.things else "")


def is_untouched(state: Position, thing: str) -> bool:
    return thing not in state.carried and thing not in state.lying


def is_hidden(site: Site, state: Position, thing: str) -> bool:
    return is_untouched(state, thing) and site.things[thing].hidden and thing not in state.found_things


def in_sight(site: Site, state: Position, things: Iterable[str], area: str) -> list[str]:
    """Those of these that can be picked up there."""
    return [thing for thing in things if lies_in(site, state, thing) == area and not is_hidden(site, state, thing)]


def things_in(site: Site, state: Position, area: str) -> list[str]:
    """Hidden ones too."""
    return [thing for thing in every_thing(site, state) if lies_in(site, state, thing) == area]


def place(state: Position, thing: str, carrier: str = "", area: str = "") -> None:
    state.carried.pop(thing, None)
    state.lying.pop(thing, None)
    if carrier:
        state.carried[thing] = carrier
    else:
        state.lying[thing] = area


def take(draft: Draft, member: Member, thing: str) -> None:
    """The prize sets off its traps when it first leaves its place."""
    site, state = draft.site, draft.state
    if thing == PRIZE and is_untouched(state, thing):
        for hazard in site.prize_traps:
            draft.trip(hazard, [member] if site.is_booby(hazard) else state.members_in(hazard.area))
    place(state, thing, member.name)
    draft.unhide(member)
    draft.tell("took", who=member.name, thing=site.label(thing))
