"""The referee's map: the whole site, with its secrets."""

from typing import TYPE_CHECKING

from ...authoring.plans.survey import plan_of, reaches
from ...basics.floor_plans import XY
from ...rules.engine.position import Member
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.engine.things import is_untouched, lies_in
from ...rules.model.heist import PRIZE
from .arrows import gate_of
from .overlay import SiteMap

if TYPE_CHECKING:
    from ...analysis.heists.gaps import Gap


def bare_map(site: Site, state: State, standalone: bool = False, keyed: bool = False) -> SiteMap:
    view = SiteMap(plan_of(site.heist), standalone, keyed)
    view.give_initials((member.name for member in state.party), (guard.name for guard in state.guards))
    return view


def site_map(site: Site, standalone: bool = False, keyed: bool = False) -> SiteMap:
    """As it was prepared."""
    view = bare_map(site, empty := site.empty(), standalone, keyed)
    add_features(view, site, empty)
    return view


def add_member(view: SiteMap, member: Member, picked_out: bool = False) -> None:
    how = "down" if not member.hp else "hidden" if member.hidden else ""
    title = ", ".join(filter(None, (member.name, how, f"going to {member.route[-1]}" if member.route else "")))
    style = f"{how} you" if picked_out else how
    view.token("member", member.name, member.area, member.name, style, title, gate=gate_of(member))


def add_party(view: SiteMap, state: State) -> None:
    """The map follows whoever is up."""
    for member in state.party:
        add_member(view, member)
    able = [member for member in state.party if member.able] or state.party
    if leader := next((member for member in able if member.name == state.up), able[0] if able else None):
        view.follow(leader.area, gate_of(leader))


def add_gap(view: SiteMap, site: Site, gap: "Gap") -> None:
    view.way([site.start, *(leg.area for leg in gap.legs)], "gap")


def add_features(view: SiteMap, site: Site, state: State) -> None:
    """The goal, hazards, things, and what holds each door shut."""

    def within(area: str, at: XY | None) -> XY | None:
        return at if at and area in site.areas and reaches(site.areas[area].shape, at, 1) else None

    goal = site.heist.goal
    if where := lies_in(site, state, PRIZE) if PRIZE in site.things else goal.area:
        view.token("goal", where, where, title=site.goal.text)
    for hazard in site.heist.hazards:
        style = "" if state.is_live(hazard.name) else "spent"
        view.token("hazard", hazard.name, hazard.area, style=style, at=within(hazard.area, hazard.at))
    for thing in site.heist.things:
        area = lies_in(site, state, thing.name)
        view.token("thing", thing.name, area, at=within(area, thing.at) if is_untouched(state, thing.name) else None)
    for name, way in site.links.items():
        if name in state.closed:
            view.badge(name, "blocked", "blocked")
        elif name in state.barred:
            view.badge(name, "bar", f"barred from {state.barred[name]}")
        elif way.lock:
            view.badge(name, *(("unlocked", "unlocked") if name in state.opened else ("lock", "locked")))
