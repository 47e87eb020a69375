"""What a reader finds in a file, and how that becomes a heist in which every area can be reached."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, TypeVar
from unicodedata import normalize

import shapely
from pydantic import ConfigDict, FailFast, model_validator

from ...basics.errors import RulesError
from ...basics.floor_plans import XY, Floor, Sign
from ...basics.names import plain
from ...basics.records import Record
from ...basics.words import counted, listed
from ...rules.model.heist import MOST_AREAS, OFF_SITE, Heist, Lighting
from .outlines import Shape, inner_point, outline

_LONGEST_NAME, _LONGEST_NOTES = 80, 20_000
_LONGEST_LINK = 5000


T = TypeVar("T")
# Only the first mistake is told, and describing a million takes over a gigabyte.
Many = Annotated[list[T], FailFast()]


class Foreign(Record):
    """A part of someone else's file, which may hold more than is read from it."""

    model_config = ConfigDict(extra="ignore")

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: object) -> object:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


@dataclass(frozen=True)
class Options:
    """What a file does not say. `square` is the feet to a square, and `sealed` keeps spaces that have no door."""

    square: float | None = None
    one_way: bool = False
    sealed: bool = False


@dataclass(frozen=True)
class Snare:
    """A trap. Its prose is not here, since players read a hazard's description once it is found."""

    name: str
    damage: str = ""
    trigger: str = "enter"


@dataclass(eq=False)
class Space:
    name: str
    shape: Shape | None = None
    floor: int = 0
    light: Lighting = "gloom"
    outdoors: bool = False
    entrance: bool = False
    exit: bool = False
    door: XY | None = None
    pin: XY | None = None
    notes: list[str] = field(default_factory=list)
    snares: list[Snare] = field(default_factory=list)

    def open_up(self, door: XY | None = None, entrance: bool = True) -> None:
        """Give it a way off the site. Only one is drawn, and a way in comes first."""
        if not self.door or (entrance and not self.entrance):
            self.door = door
        self.exit, self.entrance = True, self.entrance or entrance


@dataclass(frozen=True)
class Leaf:
    """What stands in a doorway."""

    sign: Sign = "open"
    lock: bool = False
    secret: bool = False
    barred: bool = False
    one_way: bool = False
    climb: bool = False
    key: str = ""
    snares: tuple[Snare, ...] = ()

    @property
    def hinders(self) -> bool:
        return self.lock or self.secret or self.barred or self.one_way or self.climb or self.sign == "portcullis"


@dataclass(eq=False)
class Doorway:
    """`sill` is the floor just past it, in `b`. That becomes an area if another kind of door joins the same two."""

    a: Space
    b: Space
    leaf: Leaf = Leaf()
    at: XY | None = None
    also: list[XY] = field(default_factory=list)
    path: list[XY] = field(default_factory=list)
    feet: float | None = None
    sill: Shape | None = None


@dataclass(frozen=True)
class Reading:
    """A site, with what was `read`, `guessed` and `left_out`. `asks` names the options that would change it."""

    heist: Heist
    format: str
    read: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    asks: tuple[str, ...] = ()
    square: float | None = None


def check_size(count: int, what: str = "rooms", most: int = MOST_AREAS) -> None:
    if count > most:
        raise RulesError(f"This map has {count:,} {what}, and a site can have at most {most:,}. Export a part of it.")


def whole_text(text: str) -> str:
    """Without control characters, or the halves of characters that JSON can hold and no file can."""
    return normalize("NFC", re.sub("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", "", text))


def tidy_name(text: str) -> str:
    return " ".join(whole_text(text).split())[:_LONGEST_NAME].strip()


class Names:
    """Hands out names that differ."""

    def __init__(self, taken: Iterable[str] = (OFF_SITE,)) -> None:
        self._taken = {plain(name) for name in taken}
        self._last: Counter[str] = Counter()

    def free(self, wanted: str) -> str:
        name = wanted = tidy_name(wanted) or "Room"
        while plain(name) in self._taken:
            self._last[wanted] += 1
            name = f"{wanted[:74]} {self._last[wanted] + 1}"
        self._taken.add(plain(name))
        return name


@dataclass
class Findings:
    """`about` is prose on the whole site, and `front` its main way in.

    `tally` counts what the file holds, under the word for one, or the words for one and many as “way|ways”.
    """

    format: str
    title: str = ""
    square: float | None = None
    about: list[str] = field(default_factory=list)
    front: Space | None = None
    spaces: list[Space] = field(default_factory=list)
    doors: list[Doorway] = field(default_factory=list)
    floors: list[Floor] = field(default_factory=list)
    things: list[tuple[str, Space]] = field(default_factory=list)
    wandering: list[dict[str, str]] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)
    guessed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    asks: list[str] = field(default_factory=list)

    def add(self, space: Space) -> Space:
        self.spaces.append(space)
        return space

    def scale(self, options: Options, usual: float) -> float:
        """For a format that has none."""
        self.square = options.square or usual
        self.asks.append("square")
        if not options.square:
            self.guessed.append(f"The file has no scale, so a square is {usual:g} feet.")
        return self.square

    def reading(self, name: str) -> Reading:
        if not self.spaces:
            raise RulesError(f"This {self.format} file has no rooms.")
        self._one_link_a_pair()
        check_size(len(self.spaces), "rooms and passages")
        names = Names()
        for space in self.spaces:
            space.name = names.free(space.name)
        self._join_up()
        check_size(len(self.doors), "links", 4 * MOST_AREAS)
        if self.about:
            way_in = self.front or next(space for space in self.spaces if space.entrance)
            way_in.notes += ["About the site:", *self.about]
            self.guessed.append(f"What the file says of the whole site is in your notes on {way_in.name}.")
        heist = Heist.read(
            {
                "name": tidy_name(self.title) or tidy_name(name) or "Imported site",
                "goal": {"kind": "explore"},
                "areas": [self._area(space) for space in self.spaces],
                "links": [_link(door) for door in self.doors],
                "hazards": self._hazards(),
                "things": [{"name": thing, "area": space.name} for thing, space in self.things],
                "wandering": self.wandering,
                "floors": self.floors,
            }
        )
        read = tuple(counted(count, *word.split("|")) for word, count in self.tally.items() if count)
        return Reading(heist, self.format, read, (*self.guessed,), (*self.left_out,), (*self.asks,), self.square)

    def _one_link_a_pair(self) -> None:
        """Like doors share a link. One of another kind gets a doorway, so that it can be chosen."""
        kinds: dict[frozenset[Space], dict[object, Doorway]] = {}
        # The first kind needs no doorway, which would give a secret away. Windows come next, being many.
        for door in sorted(self.doors, key=lambda door: (not door.leaf.secret, door.leaf.sign != "window")):
            first = kinds.setdefault(frozenset((door.a, door.b)), {}).setdefault(_kind(door), door)
            if first is not door:
                first.also += filter(None, [door.at, *door.also])
                if first.leaf.one_way and first.a is not door.a:
                    first.leaf = replace(first.leaf, one_way=False)
                if first.leaf.sign in ("", "open"):
                    first.leaf = replace(first.leaf, sign=door.leaf.sign)
        self.doors = []
        for first, *others in (doors.values() for doors in kinds.values()):
            self.doors.append(first)
            for door in others:
                self._through_doorway(door)

    def _through_doorway(self, door: Doorway) -> None:
        far, shape = door.b, None
        if door.sill and far.shape and not (rest := far.shape.difference(door.sill)).is_empty:
            shape, far.shape = far.shape.intersection(door.sill), rest
        name = "Doorstep" if far.outdoors else "Doorway"
        step = self.add(Space(name, shape, far.floor, far.light, far.outdoors))
        self.doors += [replace(door, b=step, feet=10), Doorway(step, far, feet=door.feet and max(10, door.feet - 10))]

    def _join_up(self) -> None:
        """Whatever the party could not get to is joined to the nearest area that it can."""
        if not any(space.entrance for space in self.spaces):
            self.spaces[0].open_up()
            self.guessed.append(f"The file marks no way in, so it is {self.spaces[0].name}.")
        doors: dict[Space, list[Doorway]] = {space: [] for space in self.spaces}
        for door in self.doors:
            doors[door.a].append(door)
            doors[door.b].append(door)
        reached: dict[Space, None] = {}

        def spread(ahead: list[Space]) -> None:
            while ahead:
                if (space := ahead.pop()) not in reached:
                    reached[space] = None
                    ahead += [door.b for door in doors[space] if door.a is space]
                    ahead += [door.a for door in doors[space] if not (door.leaf.one_way or door.leaf.barred)]

        spread([space for space in self.spaces if space.entrance])
        turned, joined = [], []
        while cut_off := [space for space in self.spaces if space not in reached]:
            if against := [door for space in cut_off for door in doors[space] if door.b in reached]:
                door = against[0]
                door.a, door.b, door.path = door.b, door.a, door.path[::-1]
                turned.append(f"{door.a.name} to {door.b.name}")
            else:
                self.doors.append(door := self._shortest_way(list(reached), cut_off))
                joined.append(f"{door.a.name} to {door.b.name}")
            spread([door.b])
        if turned:
            self.guessed.append(f"A bar or an arrow is turned round, or there would be no way from {listed(turned)}.")
        if joined:
            self.guessed.append(f"The file leaves some rooms cut off, so a way is added from {listed(joined)}.")

    def _shortest_way(self, reached: list[Space], cut_off: list[Space]) -> Doorway:
        far = cut_off[0]
        drawn = [space for space in reached if space.shape]
        if not far.shape or not drawn:
            place = self.spaces.index(far)
            return Doorway(self.spaces[place - 1] if place else reached[0], far)
        gaps = shapely.distance(far.shape, [space.shape for space in drawn])
        rim = far.shape.buffer(1)

        def remoteness(space: Space, gap: float) -> tuple[float, ...]:
            # Rooms that meet only at a corner are as near as those that share a wall.
            wall = rim.intersection(space.shape).area if space.shape and gap < 1 else 0
            return abs(space.floor - far.floor), gap, space.outdoors, -wall

        near, _ = min(zip(drawn, gaps, strict=True), key=lambda each: remoteness(*each))
        assert near.shape
        if near.floor != far.floor:
            return Doorway(near, far, Leaf("stairs"), path=[inner_point(near.shape), inner_point(far.shape)])
        if wall := near.shape.intersection(far.shape.buffer(0.1)):
            return Doorway(near, far, at=inner_point(wall))
        return Doorway(near, far, path=[(x, y) for x, y in shapely.shortest_line(near.shape, far.shape).coords])

    def _area(self, space: Space) -> dict[str, Any]:
        keys = ("name", "floor", "light", "outdoors", "entrance", "exit", "door", "pin")
        notes = fitted_notes(space.name, space.notes, self.left_out)
        return {key: getattr(space, key) for key in keys} | {"shape": outline(space.shape), "notes": notes}

    def _hazards(self) -> list[dict[str, Any]]:
        placed: list[tuple[Snare, Space, Space | None, XY | None]] = []
        placed += [(snare, space, None, None) for space in self.spaces for snare in space.snares]
        placed += [(snare, door.a, door.b, door.at) for door in self.doors for snare in door.leaf.snares]
        check_size(len(placed), "traps")
        names = Names(())
        return [
            {
                "name": names.free(snare.name),
                "area": space.name,
                "toward": toward.name if toward else "",
                "trigger": snare.trigger,
                "damage": snare.damage,
                "at": at if snare.trigger == "door" else None,
            }
            for snare, space, toward, at in placed
        ]


def _kind(door: Doorway) -> object:
    """What the doors of one link have in common. A drawn one with a lock, a secret or a trap is like no other."""
    leaf = door.leaf
    if (leaf.lock or leaf.secret or leaf.snares) and door.at:
        return door
    return leaf if leaf.hinders else leaf.sign == "window"


def fitted_notes(name: str, notes: Iterable[str], left_out: list[str]) -> str:
    text = whole_text("\n\n".join(filter(None, notes)))
    if len(text) > _LONGEST_NOTES:
        left_out.append(f"The notes on {name} past their first {_LONGEST_NOTES:,} characters.")
    return text[:_LONGEST_NOTES]


def _link(door: Doorway) -> dict[str, Any]:
    keys = ("sign", "lock", "secret", "barred", "one_way", "climb", "key")
    feet = min(max(1, round(door.feet)), _LONGEST_LINK) if door.feet else None
    drawn = {"at": door.at, "also": door.also, "path": door.path}
    return {"a": door.a.name, "b": door.b.name, "feet": feet} | {key: getattr(door.leaf, key) for key in keys} | drawn
