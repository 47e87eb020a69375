"""Whether a character or a patrol can pass a link, what that takes, and the routes that follow."""

from collections import deque
from collections.abc import Collection, Iterable
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import Literal, NamedTuple

from ...basics.names import plain
from ..model.heist import OFF_SITE
from ..ruleset import CLIMB, OPEN_LOCKS
from .position import Guard, Member, Pace, Position, Route
from .site import Site, Way

Shut = Literal["", "secret", "blocked", "barred", "one-way", "a climb"]
_UNTOUCHED = Position()
_MOST_KEPT = 2000


class Passage(NamedTuple):
    """Why a way is `shut`, or else the `checks` that it takes. `keyed` is a lock that a key at hand will open."""

    shut: Shut = ""
    checks: tuple[str, ...] = ()
    keyed: bool = False

    @property
    def clear(self) -> bool:
        return not (self.shut or self.checks)


_CLEAR = Passage()


def passage(state: Position, way: Way, keys: Collection[str] = (), guard: Guard | None = None) -> Passage:
    """For characters who have these `keys`, or for a patrol, which has them all."""
    name = way.name
    if guard:
        if (way.secret or way.climb) and frozenset((way.start, way.end)) not in _listed(guard.legs):
            return Passage("secret" if way.secret else "a climb")
    elif way.secret and name not in state.found_links:
        return Passage("secret")
    if name in state.closed or name in state.barred or way.against:
        return Passage("blocked" if name in state.closed else "barred" if name in state.barred else "one-way")
    if guard or not (way.lock or way.climb):
        return _CLEAR
    locked = way.lock and name not in state.opened
    keyed = locked and bool(way.key) and plain(way.key) in keys
    checks = (OPEN_LOCKS,) if locked and not keyed else ()
    return Passage("", (*checks, CLIMB) if way.climb else checks, keyed)


@lru_cache(maxsize=256)
def _listed(legs: tuple[Route, ...]) -> set[frozenset[str]]:
    stops = [stop for leg in legs for stop in leg]
    return set(map(frozenset, pairwise([*stops, stops[0]])))


def keys_of(site: Site, state: Position, members: Iterable[Member]) -> dict[str, Member]:
    """Whatever these carry might be a key. Each is by its plain name, with its carrier."""
    if not state.carried:
        return {}
    return {plain(site.label(thing)): member for member in members for thing in state.things_of(member.name)}


def keys_at(site: Site, state: Position, area: str) -> dict[str, Member]:
    return keys_of(site, state, (member for member in state.party if member.area == area and member.able))


def is_open_to(site: Site, state: Position, area: str, other: str) -> bool:
    """Whether a hand or a throw gets from an area into the next, which a climb allows and a locked door does not."""
    if not (way := site.ways[area].get(other)):
        return False
    through = passage(state, way, keys_at(site, state, area))
    return not through.shut and OPEN_LOCKS not in through.checks


def known_ways(site: Site, state: Position, area: str) -> list[Way]:
    return [way for way in site.ways[area].values() if passage(state, way).shut != "secret"]


def moves(site: Site, state: Position, start: str, pace: Pace, keys: Collection[str] = ()) -> dict[str, Route]:
    """Where one order can send characters: along any one link that is not shut, or along clear ones within a round."""
    found: dict[str, Route] = {}
    reach = site.paces[pace]
    ahead: list[tuple[int, Route]] = [(0, (start,))]
    while ahead:
        gone, route = heappop(ahead)
        if route[-1] in found:
            continue
        found[route[-1]] = route[1:]
        if gone + site.shortest_link <= reach and (route[-1] != OFF_SITE or not gone):
            for end, way in site.ways[route[-1]].items():
                if end not in found and gone + way.feet <= reach and passage(state, way, keys).clear:
                    heappush(ahead, (gone + way.feet, (*route, end)))
    ways = site.ways[start].items()
    direct = {end: found.get(end, (end,)) for end, way in ways if end in found or not passage(state, way).shut}
    return direct | {end: route for end, route in found.items() if end != start}


def route_to(site: Site, state: Position, members: list[Member], pace: Pace, end: str) -> Route:
    """For characters who are in one area. Empty if no one order gets them there."""
    start, keys = members[0].area, keys_of(site, state, members)
    key = start, pace, *map(tuple, (keys, state.opened, state.closed, state.barred, state.found_links))
    if (routes := site.routes.get(key)) is None:
        if len(site.routes) >= _MOST_KEPT:
            site.routes.clear()
        routes = site.routes[key] = moves(site, state, start, pace, keys)
    return routes.get(end, ())


def walks_of(site: Site, start: str, route: Route, pace: Pace, feet_gone: int = 0) -> list[Route]:
    """The areas that a move has someone in during each of its rounds, from where they began that round."""
    rounds = -((feet_gone - site.ways[start][route[0]].feet) // site.paces[pace])
    return [*((start,) for _ in range(rounds - 1)), (start, *route)]


def patrol_path(site: Site, state: Position, guard: Guard, start: str, end: str) -> Route:
    """The fewest links that a patrol can take. Empty if there is no way."""
    key = end, guard.legs, *state.closed, *state.barred
    if start not in (onward := site.paths.get(key, {})):
        onward = site.paths[key] = onward | _toward(site, state, guard, start, end)
    route = []
    while start := onward[start]:
        route.append(start)
    return tuple(route)


def _toward(site: Site, state: Position, guard: Guard, start: str, end: str) -> dict[str, str]:
    """The next area on the way to `end`, if any, from `start` and from all that are nearer."""
    onward, ahead = {end: ""}, deque([end])
    while ahead and start not in onward:
        for other in site.ways[here := ahead.popleft()]:
            if other not in onward and other != OFF_SITE and not passage(state, site.ways[other][here], (), guard).shut:
                onward[other] = here
                ahead.append(other)
    onward.setdefault(start, "")
    return onward


def patrol_way(site: Site, state: Position, guard: Guard, start: str, end: str) -> tuple[Route, str]:
    """A patrol's way to an area, and the link that is shut on its usual one. With no way round, it ends there."""
    path = patrol_path(site, state, guard, start, end)
    if not site.hinders(state):
        return path, ""
    listed = end in site.ways[start] and frozenset((start, end)) in _listed(guard.legs)
    usual = (end,) if listed else patrol_path(site, _UNTOUCHED, guard, start, end)
    if not usual and (came := patrol_path(site, _UNTOUCHED, guard, end, start)):
        usual = (*came[-2::-1], end)  # It came by a one-way link, and tries that way back.
    for n, (here, there) in enumerate(pairwise((start, *usual))):
        if passage(state, way := site.ways[here][there], (), guard).shut:
            return path or usual[:n], way.name
    return usual, ""
