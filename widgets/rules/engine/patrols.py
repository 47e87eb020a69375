"""Where patrols walk, whom they discover, and the alarm that follows."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NoReturn

from ..model.dice import seeded
from ..model.heist import OFF_SITE
from .draft import Play
from .goals import finish
from .site import Route, Site
from .state import Alarm, Guard, Member, State

# How many rounds ahead an area is called safe.
HORIZON = 12

Sweeps = dict[str, Route]
Walks = dict[str, Route]


def patrol_step(play: Play, walks: Walks) -> Sweeps:
    """Move every patrol. `walks` has the areas of each character who moved, from where they began."""
    state = play.state
    lingering = _alarm_runs_out(play) if state.alarm else ()
    if state.outcome:
        return {guard.name: (guard.at,) for guard in state.guards if not guard.removed}
    # A patrol can only meet someone in an area that they were in at some point this round.
    occupied = {member.area for member in state.party}.union(*walks.values())
    sweeps: Sweeps = {}
    for guard in state.guards:
        if guard.removed:
            continue
        if guard.saw:
            sweeps[guard.name] = (guard.at,)
            continue
        stops = lingering + _stops(play.site, state, guard)
        if not occupied.isdisjoint(stops):
            stops = _sweep(play, guard, stops, walks)
        sweeps[guard.name], guard.at = stops, stops[-1]
    _count(play)
    return sweeps


def _stops(site: Site, state: State, guard: Guard) -> Route:
    if guard.post_until >= state.round:
        return (guard.post,)
    if alarm := state.alarm:
        path = site.path(guard.at, alarm.area) or (alarm.area,)
        rounds_left = max(1, alarm.round + site.rules.alarm.gather_after - state.round + 1)
        return path[: len(path) // rounds_left] or (guard.at,)
    return guard.legs[(state.round - guard.start) % len(guard.legs)]


def meets(site: Site, came_from: str, stop: str, area: str, walk: Route) -> bool:
    """Whether a patrol's step sweeps someone who ends this round in `area`, after `walk`."""
    return area == stop or (site.rules.patrols.swap_is_sweep and (stop, came_from) in pairwise(walk))


def _sweep(play: Play, guard: Guard, stops: Route, walks: Walks) -> Route:
    """The stops that the patrol gets through: it halts where it discovers someone."""
    state, came_from = play.state, guard.at
    passed = []
    for n, stop in enumerate(stops):
        discovered = False
        for member in state.party:
            walk = walks.get(member.name, ())
            if member.name not in passed and meets(play.site, came_from, stop, member.area, walk):
                passed.append(member.name)
                discovered |= _look(play, guard, member, stop, moved=bool(walk))
        if discovered and not state.alarm:
            guard.saw = state.round
            return stops[: n + 1]
        came_from = stop
    return stops


def _look(play: Play, guard: Guard, member: Member, stop: str, moved: bool) -> bool:
    if member.lit and play.rules.patrols.light_always_seen:
        seen, why = True, f"a lit {member.lit} is always seen"
    elif moved:
        seen, why = not member.silent, "moved silently" if member.silent else "moved, and not silently"
    else:
        seen, why = not member.hidden, "hidden" if member.hidden else "not hidden"
    key = play.key(f"{guard.name}|sees|{member.name}")
    seen = play.state.verdicts.get(key, seen)
    where = f"in {stop}" if member.area == stop else f"on the way out of {stop}"
    play.log("patrol", f"{guard.name} {'discovers' if seen else 'misses'} {member.name} {where}: {why}.", key, seen)
    return seen


def _count(play: Play) -> None:
    state = play.state
    if alarm := state.alarm:
        if state.round == alarm.round + play.rules.alarm.gather_after:
            play.log("patrol", f"Every patrol has reached {alarm.area}.")
        return
    for guard in state.guards:
        if guard.saw and state.round >= guard.saw + play.rules.alarm.raise_after:
            state.alarm = Alarm(guard.at, state.round, guard.name)
            play.log("patrol", f"{guard.name} raises the alarm in {guard.at}.")
            for each in state.guards:
                each.saw = each.post_until = 0
            return


def _alarm_runs_out(play: Play) -> Route:
    """Attack or stand down when the count ends. Returns the area that the patrols look over first."""
    state, alarm = play.state, play.state.alarm
    if not alarm or state.round < alarm.round + play.rules.alarm.attack_after:
        return ()
    there = [member for member in state.party if member.area == alarm.area]
    exposed = [member for member in state.party if member.area != OFF_SITE and not member.hidden]
    caught = there or (exposed if play.rules.alarm.pursuit else [])
    if caught and not state.guard(alarm.by).removed:
        key = play.key("attack")
        if state.verdicts.get(key, True):
            play.log("patrol", f"{alarm.by} attacks {', '.join(member.name for member in caught)}.", key, True)
            finish(play, won=False, why=f"{alarm.by} attacked in {caught[0].area}.")
            return ()
        play.log("patrol", f"{alarm.by} does not attack.", key, False)
    state.alarm = None
    play.log("patrol", f"The alarm in {alarm.area} dies down, and the patrols go back to their schedule.")
    return (alarm.area,)


def _nobody_plays(_: object) -> NoReturn:
    raise AssertionError("An empty site deals no hands.")


def future(site: Site, state: State) -> Iterator[Sweeps]:
    """Each round's sweeps from this one on, if nobody else is discovered."""
    empty = State(0, guards=[copy(guard) for guard in state.guards], round=state.round, alarm=state.alarm)
    play = Play(site, empty, seeded(0), _nobody_plays, quiet=True)
    while True:
        yield patrol_step(play, {})
        empty.round += 1


def forecast(site: Site, state: State, rounds: int) -> list[Sweeps]:
    return list(islice(future(site, state), rounds))


def safe_rounds(sweeps: list[Sweeps]) -> dict[str, int]:
    """For each area that is swept, how many rounds pass first."""
    safe: dict[str, int] = {}
    for wait, patrols in enumerate(sweeps):
        for stops in patrols.values():
            for stop in stops:
                safe.setdefault(stop, wait)
    return safe


@dataclass(frozen=True)
class Ladder:
    """The alarm's rungs with their rounds (0 while all is quiet), how many are reached, and what comes next."""

    rungs: dict[str, int]
    reached: int
    next: str


def ladder(site: Site, state: State) -> Ladder:
    delays = site.rules.alarm
    watcher = min((guard for guard in state.guards if guard.saw), key=lambda guard: guard.saw, default=None)
    alarm = state.alarm or (watcher and Alarm(watcher.at, watcher.saw + delays.raise_after, watcher.name))
    if not alarm:
        return Ladder(dict.fromkeys(("seen", "raised", "gathered", "combat"), 0), 0, "All is quiet.")
    gather, attack = alarm.round + delays.gather_after, alarm.round + delays.attack_after
    rungs = {"seen": alarm.round - delays.raise_after, "raised": alarm.round, "gathered": gather, "combat": attack}
    if not state.alarm:
        return Ladder(rungs, 1, f"{alarm.by} raises the alarm in round {alarm.round}, unless removed.")
    if state.outcome == "lost" and state.round >= attack:
        return Ladder(rungs, 4, state.ending)
    if state.round <= gather:
        return Ladder(rungs, 2, f"Every patrol reaches {alarm.area} in round {gather}.")
    if state.guard(alarm.by).removed:
        return Ladder(rungs, 3, f"The others search {alarm.area} in round {attack}.")
    who = "anyone not hidden or" if delays.pursuit else "anyone"
    return Ladder(rungs, 3, f"{alarm.by} attacks {who} in {alarm.area} in round {attack}.")
