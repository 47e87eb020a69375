"""What is odd about a heist, though it can be played."""

from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import pairwise

from ..basics.graphs import flood
from ..basics.names import plain
from ..basics.words import listed
from ..rules.engine.passage import passage
from ..rules.engine.site import Site, Way
from ..rules.model.heist import OFF_SITE, Hazard


def blocked_by(site: Site, hazard: Hazard) -> str:
    """The link that a hazard is set to block, if any."""
    way = site.ways[hazard.area].get(hazard.toward)
    return way.name if way and site.blocks(hazard) else ""


def cuts_the_site(site: Site, hazard: Hazard) -> bool:
    """Whether it can shut the party in. A goal that needs no way out is left to the referee."""
    link = blocked_by(site, hazard)
    return bool(link) and _must_leave(site) and not _joined_without(site, [link])


@lru_cache(maxsize=4)
def _must_leave(site: Site) -> bool:
    return site.goal.left(site.empty()).leave


def _joined_without(site: Site, closed: Collection[str]) -> bool:
    """Whether the site stays in one piece, as far as it was, with these links shut."""
    first = next(iter(site.areas))
    return _reachable(site, first, closed, indoors=True) == _reachable(site, first, (), indoors=True)


def sure_ways(site: Site, area: str) -> list[Way]:
    """The links that anyone can take from the start, there and back, with at most a lock to open."""
    return [way for way in site.ways[area].values() if way.name in _sure_links(site)]


def patrol_steps(site: Site, area: str) -> list[str]:
    """Where those who live here would walk next: by a way that anyone can take, and through no window."""
    windows = _windows(site)
    return [way.end for way in sure_ways(site, area) if way.name not in windows]


@lru_cache(maxsize=4)
def _windows(site: Site) -> set[str]:
    return {link.name for link in site.heist.links if link.sign == "window"}


@lru_cache(maxsize=4)
def _sure_links(site: Site) -> set[str]:
    start = site.empty()
    return {
        name
        for name, way in site.links.items()
        if not (way.climb or passage(start, way).shut or passage(start, site.ways[way.end][way.start]).shut)
    }


def has_way_round(site: Site, link: str, closed: Collection[str]) -> bool:
    """Whether sure ways still join a link's ends, with these links shut."""
    way, unsure = site.links[link], site.links.keys() - _sure_links(site)
    return way.end in _reachable(site, way.start, {*closed, *unsure}, indoors=True)


def keys_behind_their_doors(site: Site, choose: Callable[[list[str]], str]) -> dict[str, str]:
    """The keys that sure ways do not lead to until their own locks are open, each with an area where it would do."""
    keys = {plain(thing.name): thing for thing in site.heist.things}
    locked = {name: keys[plain(way.key)] for name, way in site.links.items() if plain(way.key) in keys}
    unsure = site.links.keys() - _sure_links(site)
    moved: dict[str, str] = {}
    while locked:
        reached = _reachable(site, site.start, {*locked, *unsure})
        opened = [
            name for name, key in locked.items() if moved.get(key.name, key.area or OFF_SITE) in {*reached, OFF_SITE}
        ]
        if not opened:
            doors = [name for name in locked if {site.links[name].start, site.links[name].end} & reached]
            if not doors:
                break
            moved[locked[doors[0]].name] = choose([area for area in site.areas if area in reached])
        for name in opened:
            del locked[name]
    return moved


def _reachable(site: Site, start: str, closed: Collection[str] = (), indoors: bool = False) -> set[str]:
    def onward(area: str) -> list[str]:
        ends = [way.end for way in site.ways[area].values() if way.name not in closed and not way.against]
        return [end for end in ends if end != OFF_SITE] if indoors else ends

    return set(flood([start], onward))


def warnings(site: Site) -> list[str]:
    found, reachable = [], _reachable(site, site.start)
    if cut_off := [name for name in site.areas if name not in reachable]:
        found.append(f"The party has no way to {listed(cut_off, 8)}.")
    for patrol in site.heist.patrols:
        for a, b in pairwise([*patrol.route, patrol.route[0]]):
            if a != b and b not in site.ways[a]:
                found.append(f"{patrol.name} goes from {a} to {b}, which are not linked.")
            elif a != b and site.ways[a][b].against:
                found.append(f"{patrol.name} goes from {a} to {b}, against a one-way link.")
    for thing in site.heist.things:
        if thing.skill and thing.skill not in site.rules.skills:
            found.append(f"{thing.name} helps with “{thing.skill}”, and {site.rules.name} has no such skill.")
    things = {plain(site.label(thing)) for thing in site.things}
    for way in site.links.values():
        if way.key and plain(way.key) not in things:
            found.append(f"{way.name} opens with “{way.key}”, and the site has no such thing.")
    for hazard in site.heist.hazards:
        trap = site.trap(hazard)
        if hazard.toward and hazard.toward not in site.ways[hazard.area]:
            found.append(f"{hazard.name} is on a link from {hazard.area} to {hazard.toward}, and there is none.")
        if site.blocks(hazard) and not hazard.toward:
            found.append(f"{hazard.name} has no link chosen, so it will shut the way that its victim came in by.")
        elif cuts_the_site(site, hazard):
            found.append(f"{hazard.name} blocks the only way between {hazard.area} and {hazard.toward}.")
        if trap and trap.chute and not hazard.chute_to:
            found.append(f"{hazard.name} is a chute with no area to land in.")
    return found
