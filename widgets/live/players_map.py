"""The plan that players get. It is surveyed afresh from what they know, and not cut down from the referee's.

A layout of the whole site would show, by its gaps and bends, where the rest is. All that an unexplored area adds
here is a door in a known wall.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from ..authoring.plans import geometry
from ..authoring.plans.geometry import Shape
from ..authoring.plans.plan import Picture, Plan, Room, plans_as_json
from ..authoring.plans.survey import Survey, plan_of, reaches
from ..rules.engine.site import Site
from ..rules.engine.state import State
from ..rules.errors import RulesError
from ..rules.model.heist import OFF_SITE, Area, Link
from ..rules.model.plan import Floor
from ..storage import pictures
from ..storage.cut_pictures import cut

# A door this near to a room's wall can be seen from the room.
_IN_SIGHT_FEET = 6
# Rooms that were traced by hand can overlap by the thickness of the wall between them.
_WALL_FEET = 2


@dataclass(frozen=True)
class PlayersMap:
    """A `Plan` as JSON, and the pictures that it names."""

    plan: str
    pictures: dict[str, bytes]


def known_areas(state: State) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*state.visited, *(name for what, name in state.revealed if what == "area")]))


def players_map(site: Site, state: State) -> PlayersMap:
    pictured = any(what == "map" for what, _ in state.revealed)
    return _players_map(site, known_areas(state), tuple(state.found_links), pictured)


def handout_map(site: Site) -> PlayersMap:
    """All that can be reached without a secret door, as on a plan that the party has bought. It has no picture."""
    reached = list(dict.fromkeys([site.start, *site.ways[OFF_SITE]]))
    for area in reached:
        reached += [end for end, way in site.ways[area].items() if not way.secret and end not in reached]
    return _players_map(site, tuple(area for area in reached if area != OFF_SITE), (), False)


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


def _cuts(whole: Plan, known: tuple[str, ...]) -> Iterator[tuple[Picture, bytes]]:
    """A room with an unexplored one inside it, as grounds have a house, has no cut: a hole would be an outline."""
    under = {picture.floor: picture for picture in whole.pictures}
    for room in (whole.rooms[name] for name in known):
        if room.drawn and (picture := under.get(room.floor)) and _inside(whole, room.name) <= set(known):
            with suppress(RulesError):  # The picture is missing or damaged, and the plan shows without it.
                if found := cut(picture.id, picture.box, room.shape):
                    yield Picture(pictures.id_of(found[0]), room.floor, found[1], cut=True), found[0]


@lru_cache(maxsize=1024)
def _inside(whole: Plan, name: str) -> frozenset[str]:
    """The other rooms that a room's part of the picture shows some of."""
    room = whole.rooms[name]
    others = (each for each in whole.rooms.values() if each.floor == room.floor and each is not room)
    return frozenset(other.name for other in others if _intrudes(other, room.shape))


def _intrudes(other: Room, shape: Shape) -> bool:
    if other.pinned:
        return geometry.inside(shape, other.middle)
    if not (other.drawn and geometry.overlap(geometry.bounds(shape), geometry.bounds(other.shape))):
        return False
    is_larger = geometry.square_feet(other.shape) > geometry.square_feet(shape)
    if is_larger and all(reaches(other.shape, corner, geometry.TOUCHING) for corner in shape):
        return False
    apart = max(geometry.bounds(other.shape)[2:]) / 40
    outline = (*other.shape, *(spot.at for spot in geometry.wall_spots(other.shape, apart)))
    return geometry.inside(shape, other.middle) or any(
        geometry.inside(shape, point) and geometry.feet_from(shape, point) > _WALL_FEET for point in outline
    )


@lru_cache(maxsize=4)
def _players_map(site: Site, known: tuple[str, ...], found: tuple[str, ...], pictured: bool) -> PlayersMap:
    whole, order = plan_of(site.heist), {name: n for n, name in enumerate(known)}
    inner, outer = [], []
    for link in site.heist.links:
        if link.secret and link.name not in found:
            continue
        if link.a in order and link.b in order:
            inner.append(_between_known(link))
        elif link.a in order or link.b in order:
            here, there = (site.areas[end] for end in ((link.a, link.b) if link.a in order else (link.b, link.a)))
            rise = (there.floor > here.floor) - (there.floor < here.floor)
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
    cuts = dict(_cuts(whole, known)) if pictured else {}
    plan = replace(plan, doors=doors, pictures=tuple(cuts))
    text = plans_as_json().dump_json(plan, exclude_defaults=True).decode()
    return PlayersMap(text, {picture.id: content for picture, content in cuts.items()})
