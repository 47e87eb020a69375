"""Moves land an area at a time, with everyone in step, so that each area is entered for its hazards."""

from ...basics.names import plain
from ..ruleset import CLIMB, OPEN_LOCKS
from . import hazards
from .draft import Draft
from .passage import keys_at, passage
from .position import Member, Route, mark
from .site import Way

# For each character who moved, the areas that they were in, from where they began.
Walks = dict[str, Route]


def land_moves(draft: Draft, order: list[Member]) -> Walks:
    site = draft.site
    movers = going = [member for member in order if member.route and member.able]
    left = {member.name: site.paces[member.pace] for member in movers}
    walks: Walks = {}
    stops: dict[str, tuple[str, str]] = {}
    for member in movers:
        draft.unhide(member)
        if member.carrying or draft.rules.rounds.is_loud(member.pace):
            member.silent = False
        if member.area in site.hazards_at and not _stopped(draft, member, site.ways[member.area][member.route[0]]):
            hazards.heard(draft, member)
    while going:
        if draft.trips:
            hazards.strike_now(draft, [member.name for member in going])
        # Every door is tried before anyone leaves, since they may take its key with them.
        setting_out = []
        for member in going:
            if not member.route:  # A hazard has held, dropped or downed them.
                continue
            name, way = member.name, site.ways[member.area][member.route[0]]
            if why := _stopped(draft, member, way):
                stops[name] = way.name, why
                member.halt()
                continue
            if way.lock or way.climb or way.secret:
                _get_through(draft, member, way)
            setting_out.append((member, way))
        crossings = []
        for member, way in setting_out:
            name = member.name
            walk, to_go = walks.get(name, (member.area,)), way.feet - member.feet_gone
            if left[name] < to_go:
                walks[name], member.feet_gone = walk, member.feet_gone + left[name]
                continue
            walks[name], left[name], rest = (*walk, way.end), left[name] - to_go, member.route[1:]
            draft.put(member, way.end)
            member.route = rest
            crossings.append((member, way))
        for member, way in crossings:
            if way.end in site.hazards_at:
                hazards.crossed(draft, member, way)
        going = [member for member, _ in crossings if member.route]
    if not draft.quiet:
        _report(draft, movers, walks, stops)
    return walks


def _failed(draft: Draft, member: Member, way: Way) -> str:
    """The check that this link takes, and that has not been passed."""
    if member.feet_gone or not (
        checks := passage(draft.state, way, keys_at(draft.site, draft.state, way.start)).checks
    ):
        return ""
    return OPEN_LOCKS if OPEN_LOCKS in checks else CLIMB if member.climbed != way.name else ""


def _stopped(draft: Draft, member: Member, way: Way) -> str:
    if member.waved_through or (through := passage(draft.state, way)).clear:
        return ""
    return through.shut or (_failed(draft, member, way) if draft.rules.rounds.failure_stops_move else "")


def _get_through(draft: Draft, member: Member, way: Way) -> None:
    """Use any key. A failure that does not stop the move is never silent."""
    if way.secret:  # The referee may have let them through one that no search had found.
        mark(draft.state.found_links, way.name)
    keys = keys_at(draft.site, draft.state, way.start)
    if passage(draft.state, way, keys).keyed:
        holder = keys[plain(way.key)]
        hazards.unlock(draft, holder, way)
        draft.log("unlocked", who=holder.name, link=way.name, key=way.key)
    if _failed(draft, member, way) and not member.waved_through:
        member.silent = False


def _report(draft: Draft, movers: list[Member], walks: Walks, stops: dict[str, tuple[str, str]]) -> None:
    """One line for all who fared alike."""
    alike: dict[tuple[str, tuple[tuple[str, object], ...]], list[str]] = {}
    for member in movers:
        if member.name in walks and walks[member.name][-1] != member.area:
            continue  # A chute has said where they landed.
        facts: dict[str, object] = {"area": member.area}
        if member.name in stops:
            what = "stopped"
            facts["link"], facts["why"] = stops[member.name]
        elif member.route:
            what, way = "on_the_way", draft.site.ways[member.area][member.route[0]]
            facts |= {"gone": member.feet_gone, "feet": way.feet, "to": way.end}
        else:
            what = "moved" if member.name in walks else "never_left"
        alike.setdefault((what, tuple(facts.items())), []).append(member.name)
    for (what, shared), names in alike.items():
        draft.log(what, who=names, **dict(shared))
