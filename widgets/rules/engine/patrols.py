"""Where patrols walk, and whom they discover."""

from collections.abc import Iterator
from copy import copy
from itertools import islice, pairwise, repeat

from ..mechanics.x_in_n import x_in_n
from ..ruleset import AMBUSH
from . import alarm
from .ambush import ambush, discover, lure
from .attempts import bodies
from .draft import Draft, no_dice
from .effects import expire
from .moving import Walks
from .passage import patrol_way
from .position import Guard, Member, Position, Route
from .site import Site, pips
from .state import State

# The stops of each patrol that is keeping watch.
Sweeps = dict[str, Route]


def patrol_step(draft: Draft, walks: Walks, heedless_too: bool = False) -> Sweeps:
    state = draft.state
    ambushed = {check.obstacle for member in state.party for check in member.checks if check.skill == AMBUSH}
    for guard in state.guards if ambushed else ():
        if guard.name in ambushed and not guard.out_of_it:
            ambush(draft, guard, guard.at)
    if state.lying:
        lure(draft)
    looked_over = alarm.run_out(draft) if state.alarm else ""
    if state.over:
        return {guard.name: (guard.at,) for guard in state.guards if not guard.heedless}
    # A patrol can only meet something in an area where a character or a body has been this round.
    occupied = {member.area for member in state.party}.union(*walks.values(), [g.at for g in state.guards if g.body])
    sweeps: Sweeps = {}
    for guard in state.guards:
        if guard.removed:
            continue
        if guard.saw and not guard.heedless:
            stops: Route = (guard.at,)
            guard.knows = tuple(sorted({*guard.knows, *_in_view(draft, guard)}))
        elif guard.effects and guard.heedless:
            if not _wakes(draft, guard, walks):
                guard.at = (stops := _stops(draft, guard))[-1]
                if heedless_too:
                    sweeps[guard.name] = stops
                continue
            stops = _sweep(draft, guard, (guard.at,), walks, False)
        else:
            stops = (looked_over, *_stops(draft, guard)) if guard.at == looked_over else _stops(draft, guard)
            if not occupied.isdisjoint(stops):
                stops = _sweep(draft, guard, stops, walks, guard.name in ambushed)
        sweeps[guard.name], guard.at = stops, stops[-1]
    alarm.count(draft)
    return sweeps


def _in_view(draft: Draft, guard: Guard) -> list[str]:
    """Those who walk in on a patrol that has stopped to raise the alarm."""
    there = (member for member in draft.state.party if member.area == guard.at and not (member.hidden or member.quiet))
    return [member.name for member in there if not alarm.disguise(draft.site, draft.state, guard, member)]


def _stops(draft: Draft, guard: Guard) -> Route:
    site, state = draft.site, draft.state
    if guard.effects and (post := guard.post):
        return _make_for(draft, guard, guard.at, post)[0] or (guard.at,)
    if called := state.alarm:
        path, _ = _make_for(draft, guard, guard.at, called.area)
        rounds_left = max(1, called.round + site.rules.alarm.gather_after - state.round + 1)
        return path[: len(path) // rounds_left] or (guard.at,)
    leg = guard.leg(state.round)
    if not site.hinders(state):
        return leg
    if not draft.quiet:
        return _hindered(draft, guard, leg)
    key = guard.at, leg, guard.legs, *state.closed, *state.barred
    return site.detours.get(key) or site.detours.setdefault(key, _hindered(draft, guard, leg))


def _hindered(draft: Draft, guard: Guard, leg: Route) -> Route:
    """A leg's stops, where some links are shut."""
    stops: Route = ()
    for stop in leg:
        path, hindered = _make_for(draft, guard, stops[-1] if stops else guard.at, stop)
        stops += path if hindered else (stop,)
        if stops[-1:] != (stop,):
            break
    return stops or (guard.at,)


def _make_for(draft: Draft, guard: Guard, start: str, end: str) -> tuple[Route, bool]:
    """The way that it takes, and whether a shut link has hindered it."""
    if start == end:
        return (), False
    path, link = patrol_way(draft.site, draft.state, guard, start, end)
    if link:
        what = "went_round" if path[-1:] == (end,) else "waited_at"
        draft.log(what, patrol=guard.name, link=link, area=path[-1] if path else start, by=list(path[:-1]))
    return path, bool(link)


def _wakes(draft: Draft, guard: Guard, walks: Walks) -> bool:
    noisy = [name for name, walk in walks.items() if guard.at in walk and not draft.state.member(name).quiet]
    if not noisy or not any(effect.dozing for effect in guard.effects):
        return False
    chance, key = x_in_n(draft.rules.patrols.wakes, draft.rules.patrols.sides), draft.key(f"{guard.name}|wakes")
    if draft.test(chance, key, f"{guard.name} · wakes", "stirred", patrol=guard.name, who=noisy, area=guard.at):
        guard.effects = tuple(effect for effect in guard.effects if not effect.dozing)
    return not guard.heedless


def meets(site: Site, came_from: str, stop: str, walk: Route) -> bool:
    """Whether a patrol's step sweeps someone who has been along `walk` this round, which is one area if they stayed."""
    return stop in (walk[1:] or walk) or (site.rules.patrols.swap_is_sweep and (stop, came_from) in pairwise(walk))


def _sweep(draft: Draft, guard: Guard, stops: Route, walks: Walks, ambushed: bool) -> Route:
    """The stops that the patrol gets through: it halts where it makes a discovery."""
    state, came_from, unmet = draft.state, guard.at, [member for member in draft.state.party if member.hp > 0]
    for n, stop in enumerate(stops):
        if ambushed and ambush(draft, guard, stop):
            return stops[: n + 1]
        met = [m for m in unmet if meets(draft.site, came_from, stop, walks.get(m.name) or (m.area,))]
        if met:
            unmet = [member for member in unmet if not any(member is each for each in met)]
            _look(draft, guard, met, came_from, stop, walks)
        for area, body in bodies(state):
            if area == stop and body.body == "lying":
                key = draft.key(f"{guard.name}|finds|{body.name}")
                if draft.judge(key, True, "body_found", patrol=guard.name, body=body.name, area=stop):
                    body.body = "found"
                    discover(state, guard)
        if guard.saw:
            return stops[: n + 1]
        came_from = stop
    return stops


def _why_seen(draft: Draft, guard: Guard, member: Member, moved: bool) -> tuple[bool, str, str]:
    if (member.effects or draft.state.carried) and (guise := alarm.disguise(draft.site, draft.state, guard, member)):
        return False, "fooled" if guise in draft.state.carried else "disguised", guise
    if member.lit and draft.rules.patrols.light_always_seen:
        return True, "lit", member.lit
    if moved:
        return (False, "silent", "") if member.quiet else (True, "loud", "")
    return (False, "hidden", "") if member.hidden else (True, "in_view", "")


def _look(draft: Draft, guard: Guard, members: list[Member], came_from: str, stop: str, walks: Walks) -> None:
    rules, name = draft.rules.patrols, guard.name
    if draft.state.alarm:  # Nobody is discovered twice in one hunt.
        members = [member for member in members if member.name not in guard.knows]
    looks = [_why_seen(draft, guard, member, member.name in walks) for member in members]
    notices = pips(draft.site.patrols.get(name), rules, "notices")
    if notices < rules.sides and any(seen for seen, _, _ in looks):
        chance, key = x_in_n(notices, rules.sides), draft.key(f"{name}|notices")
        if not draft.test(chance, key, f"{name} · notices", "noticed", patrol=name, area=stop):
            looks = [(False, "inattentive", "") if look[0] else look for look in looks]
    for member, (seen, why, by) in zip(members, looks, strict=True):
        key, passing = draft.key(f"{name}|sees|{member.name}"), member.area != stop
        swapped = passing and stop not in walks.get(member.name, ())[1:]
        where = {"area": stop, "passing": passing, "toward": came_from if swapped else ""}
        if draft.judge(key, seen, "looked", patrol=name, who=member.name, why=why, by=by, **where):
            discover(draft.state, guard, member.name)


def left_alone(site: Site, state: Position) -> Draft:
    """All that decides where patrols walk, with nobody standing on the site to be discovered."""
    down = [copy(body) for _, body in bodies(state) if isinstance(body, Member)]
    ahead = State(down, [guard.twin() for guard in state.guards], state.round, alarm=state.alarm)
    ahead.closed, ahead.barred, ahead.lying = list(state.closed), dict(state.barred), dict(state.lying)
    return Draft(site, ahead, no_dice, no_dice, quiet=True)


def next_sweeps(alone: Draft, heedless_too: bool = False) -> Sweeps:
    """`heedless_too` adds the walks of patrols that keep no watch, for drawing."""
    sweeps = patrol_step(alone, {}, heedless_too)
    expire(alone)
    alone.state.round += 1
    return sweeps


def future(site: Site, state: Position) -> Iterator[Sweeps]:
    """Each round's sweeps from this one on, if nobody else is discovered."""
    return map(next_sweeps, repeat(left_alone(site, state)))


def forecast(site: Site, state: Position, rounds: int) -> list[Sweeps]:
    return list(islice(future(site, state), rounds))
