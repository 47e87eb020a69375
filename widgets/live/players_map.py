"""The plan that players get. It is surveyed afresh from what they know, and not cut down from the referee's.

A layout of the whole site would show, by its gaps and bends, where the rest is. All that an unexplored area adds
here is a door in a known wall.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from ..authoring.plans import geometry
from ..authoring.plans.overlaps import overlaps
from ..authoring.plans.plan import Picture, Plan, plans_as_json
from ..authoring.plans.survey import Survey, plan_of, reaches
from ..basics.errors import RulesError
from ..basics.floor_plans import Floor
from ..basics.graphs import flood
from ..rules.engine.site import Site
from ..rules.engine.state import State
from ..rules.model.heist import OFF_SITE, Area, Link
from ..storage import pictures
from ..storage.cut_pictures import cut

# A door this near to a room's wall can be seen from the room.
_IN_SIGHT_FEET = 6


@dataclass(frozen=True)
class PlayersMap:
    """A `Plan` as JSON, and the pictures that it names."""

    plan: str
    pictures: dict[str, bytes]


def known_areas(state: State) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*state.visited, *(name for what, name in state.revealed if what == "area")]))


def giveaways(site: Site, state: State) -> dict[str, list[str]]:
    """The rooms that have unexplored ones inside their outlines and are not kept plain, each with those that it has."""
    known, shown = set(known_areas(state)), set(state.revealed)
    unexplored = (
        (room, [other for other in inside if other not in known])
        for room, inside in overlaps(plan_of(site.heist)).items()
        if ("plain", room) not in shown
    )
    return {room: inside for room, inside in unexplored if inside}


def players_map(site: Site, state: State) -> PlayersMap:
    """Which rooms have their picture is the referee's decision alone.

    A cut with a hole would be the inner room's outline, and one room left out would point to it. So while any room
    would give another away, players get just what they would if the picture were not revealed.
    """
    known, shown = known_areas(state), set(state.revealed)
    is_shown = any(what == "map" for what, _ in shown) and not giveaways(site, state)
    pictured = tuple(area for area in known if is_shown and ("plain", area) not in shown)
    return _players_map(site, known, tuple(state.found_links), pictured)


def handout_map(site: Site) -> PlayersMap:
    """All that can be reached without a secret door, as on a plan that the party has bought. It has no picture."""
    starts = site.start, *site.ways[OFF_SITE]
    reached = flood(starts, lambda area: (way.end for way in site.ways[area].values() if not way.secret))
    return _players_map(site, tuple(area for area in reached if area != OFF_SITE), (), ())


def _as_seen(area: Area) -> Area:
    drawing = area.model_dump(include={"name", "entrance", "exit", "floor", "shape", "outdoors", "door"})
    return Area.model_construct(**drawing)


def _between_known(link: Link) -> Link:
    """A lock, a bar or a latch on the far side does not show."""
    drawing = link.model_dump(include={"a", "b", "feet", "climb", "secret", "sign", "at", "also", "path"})
    return Link.model_construct(**drawing)


def _into_the_dark(whole: Plan, link: Link, here: Area, there: Area) -> Link:
    """Only what can be seen of it from `here`. Its other end is left nameless."""
    both_drawn = here.floor == there.floor and here.shape and there.shape
    placed = link.at or link.path or (both_drawn and geometry.shared_wall(here.shape, there.shape))
    doors = [door for door in whole.doors if door.link == link.name and door.floor == here.floor] if placed else []
    doors = [door for door in doors if reaches(here.shape, door.at, _IN_SIGHT_FEET)]
    doors.sort(key=lambda door: not door.main)
    if not doors:
        return Link.model_construct(a=here.name, b="", sign=link.sign, climb=link.climb, secret=link.secret)
    door, more = doors[0], tuple(door.at for door in doors[1:] if door.main)
    return Link.model_construct(
        a=here.name, b="", sign=door.sign, climb=door.climb, secret=door.secret, at=door.at, also=more
    )


def _cuts(whole: Plan, pictured: tuple[str, ...]) -> Iterator[tuple[Picture, bytes]]:
    under = {picture.floor: picture for picture in whole.pictures}
    for room in (whole.rooms[name] for name in pictured):
        if room.drawn and (picture := under.get(room.floor)):
            with suppress(RulesError):  # The picture is missing or damaged, and the plan shows without it.
                if found := cut(picture.id, picture.box, room.shape):
                    yield Picture(pictures.id_of(found[0]), room.floor, found[1], cut=True), found[0]


@lru_cache(maxsize=4)
def _players_map(site: Site, known: tuple[str, ...], found: tuple[str, ...], pictured: tuple[str, ...]) -> PlayersMap:
    whole, order = plan_of(site.heist), {name: n for n, name in enumerate(known)}
    inner, outer = [], []
    for link in site.heist.links:
        if link.secret and link.name not in found:
            continue
        if link.a in order and link.b in order:
            inner.append(_between_known(link))
        elif link.a in order or link.b in order:
            here, there = (site.areas[end] for end in ((link.a, link.b) if link.a in order else (link.b, link.a)))
            rise = max(-1, min(1, there.floor - here.floor))
            outer.append((_into_the_dark(whole, link, here, there), rise))
    # Even the order in which links were written is the referee's.
    inner.sort(key=lambda link: sorted((order[link.a], order[link.b]), reverse=True))
    outer.sort(key=lambda each: (order[each[0].a], not each[0].at, repr(each)))
    outer = [(link.model_copy(update={"b": f"\0{n}"}), rise) for n, (link, rise) in enumerate(outer)]
    areas = [_as_seen(site.areas[name]) for name in known]
    floors = [Floor(level=level, name=whole.floors[level]) for level in sorted({area.floor for area in areas})]
    survey = Survey(areas, [*inner, *(link for link, _ in outer)], floors, in_order=True)
    plan = survey.plan({link.name: rise for link, rise in outer})
    doors = tuple(replace(door, link="") if "\0" in door.link else door for door in plan.doors)
    cuts = dict(_cuts(whole, pictured))
    plan = replace(plan, doors=doors, pictures=tuple(cuts))
    text = plans_as_json().dump_json(plan, exclude_defaults=True).decode()
    return PlayersMap(text, {picture.id: content for picture, content in cuts.items()})
