"""What listening hears, a peek shows and a search finds."""

from ..model.heist import Hazard
from .draft import Draft
from .passage import known_ways, passage
from .patrols import forecast
from .position import Member, mark
from .site import Site, Way
from .things import is_hidden, things_in

_MECHANISMS = ("door", "trip_wire", "slab", "weight", "prize")


def is_audible(site: Site, hazard: Hazard) -> bool:
    if hazard.audible is not None:
        return hazard.audible
    return not (hazard.trap or site.is_booby(hazard) or hazard.trigger in _MECHANISMS)


def listen(draft: Draft, member: Member, aim: Way | None) -> None:
    """Just past one link, or else here and past them all."""
    site, state = draft.site, draft.state
    near = {aim.end} if aim else {member.area, *(way.end for way in known_ways(site, state, member.area))}
    now, following = forecast(site, state, 2)
    patrols = []
    for guard in state.guards:
        if guard.out_of_it:
            continue
        due = {"in": (guard.at,), "coming": now.get(guard.name, ()), "next": following.get(guard.name, ())}
        heard = ([guard.name, when, stop] for when, stops in due.items() for stop in stops if stop in near)
        patrols += [first] if (first := next(heard, None)) else []
    live = (hazard for hazard in site.heist.hazards if hazard.area in near and state.is_live(hazard.name))
    dangers = [[hazard.name, hazard.area] for hazard in live if is_audible(site, hazard)]
    draft.log("heard", who=member.name, patrols=patrols, dangers=dangers)


def peek(draft: Draft, member: Member, way: Way) -> None:
    site, state = draft.site, draft.state
    there = state.members_in(way.end)
    lit = any(each.lit for each in state.party if each.area in (way.start, way.end))
    if site.light(state, way.end) == "dark" and not lit:
        draft.log("peeked_in_the_dark", who=member.name, area=way.end)
        return
    guards = [guard for guard in state.guards if guard.at == way.end and guard.body != "hidden"]
    seen = [
        [g.name, "a body" if g.removed else ", ".join(e.name for e in g.effects)]
        for g in guards
        if g.body or not g.removed
    ]
    draft.log(
        "peeked", who=member.name, area=way.end, seen=seen + [[each.name, ""] for each in there if not each.hidden]
    )


def search(draft: Draft, member: Member, aim: Way | None, for_traps: bool) -> None:
    """This area and its links, or else one link and the area past it."""
    site, state, area = draft.site, draft.state, aim.end if aim else member.area
    near = site.hazards_at.get(area, ()) if for_traps else ()
    if aim:
        near = [hazard for hazard in near if hazard.toward in ("", member.area) or hazard.area == member.area]
    hazards = [hazard.name for hazard in near if state.hazards.get(hazard.name, "armed") == "armed"]
    state.hazards.update(dict.fromkeys(hazards, "found"))
    things = [thing for thing in things_in(site, state, area) if is_hidden(site, state, thing)]
    links = [way.name for way in site.ways[area].values() if passage(state, way).shut == "secret"]
    for found, names in ((state.found_things, things), (state.found_links, links)):
        for name in names:
            mark(found, name)
    draft.log("searched", who=member.name, hazards=hazards, things=things, links=links)
