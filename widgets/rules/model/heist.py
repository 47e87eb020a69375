"""A heist as the referee prepares it: the site, its patrols and hazards, and the goal."""

import re
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ...basics.errors import Place, RulesError
from ...basics.floor_plans import MOST_FLOORS, Floor, Level, Outline, Point, Points, Sign
from ...basics.names import pick, plain
from ...basics.records import Blank, Loose, MaybeDice, Name, Prose, Record, Words
from .character import Bonus, Value
from .traps import Trap

OFF_SITE = "Off site"
PRIZE = "the prize"
MOST_AREAS = 500
MOST_PATROLS = 200
MOST_CIRCUIT = 12
MOST_IMAGE_BYTES = 5_000_000

Trigger = Literal["enter", "prize", "referee", "door", "procedure", "sound", "slab", "trip_wire", "weight"]
TRIGGERS: dict[Trigger, str] = {
    "enter": "someone enters the area",
    "prize": "the prize is taken",
    "referee": "the referee says so",
    "door": "its door is opened",
    "procedure": "the safe steps are skipped",
    "sound": "a move is not silent",
    "slab": "someone steps on it",
    "trip_wire": "someone passes its wire",
    "weight": "enough creatures are there",
}
GoalKind = Literal["prize", "assassinate", "reach", "hunter", "explore"]
HARM_CLASSES = ("non_lethal", "standard", "supernatural")
# The keys, anywhere in a heist, whose values are names of areas.
AREA_KEYS = frozenset(("start", "area", "a", "b", "route", "toward", "chute_to", "rolls_through"))
Lighting = Literal["gloom", "bright", "dark"]

MaybeName = Annotated[str, Field(max_length=80)]
Pips = Annotated[Annotated[int, Field(ge=0, le=100)] | None, Blank]
Fraction = Annotated[float, Field(ge=0, le=1)]


def _image(uri: str) -> str:
    if uri and not re.fullmatch(r"data:image/(png|jpeg|webp|gif);base64,[A-Za-z0-9+/=]+", uri):
        raise RulesError("this is not a PNG, JPEG, WebP or GIF image stored in the file.")
    return uri


class Area(Record):
    """`text` is read aloud, and `notes` are the referee's own. The fields after those are only for drawing.

    `shape` is its outline, in which an edge that is walked there and back is no wall, so a ring can be written.
    `door` is where an entrance or exit is. `pin` places an area with no outline on its floor's picture.
    """

    name: Name
    light: Annotated[Lighting, Loose] = "gloom"
    entrance: bool = False
    exit: bool = False
    text: Prose = ""
    notes: Prose = ""
    floor: Level = 0
    shape: Outline = ()
    outdoors: bool = False
    door: Point = None
    pin: tuple[Fraction, Fraction] | None = None


class Link(Record):
    """`key` names the thing that opens its lock. `one_way` is from `a` to `b`, and a bar is on the side of `a`.

    The rest is only for drawing. `at` is the place of its door, and `also` those of more doors of the same kind.
    `path` is a corridor's middle line, from `a`'s wall to `b`'s. Between floors, `at` is its place on both, or else
    `path` starts at its place on `a`'s floor and ends at that on `b`'s.
    """

    a: Name
    b: Name
    feet: Annotated[Annotated[int, Field(ge=1, le=5000)] | None, Blank] = None
    lock: bool = False
    climb: bool = False
    key: MaybeName = ""
    secret: bool = False
    one_way: bool = False
    barred: bool = False
    sign: Annotated[Sign, Loose] = ""
    at: Point = None
    also: Points = ()
    path: Points = ()

    @property
    def name(self) -> str:
        return f"{self.a} – {self.b}"

    @property
    def has_lock(self) -> bool:
        """Naming a key is enough."""
        return self.lock or bool(self.key)


class Patrol(Record):
    """`split` is how many stops each round takes. `start` is a round in which the circuit begins.

    A route of one stop is a post. `notices` and `ambush` are its own X of X-in-6, in place of the ruleset's.
    """

    name: Name
    route: tuple[Name, ...] = Field(min_length=1, max_length=100)
    circuit: int = Field(default=1, ge=1, le=MOST_CIRCUIT)
    split: tuple[Annotated[int, Field(ge=0)], ...] = ()
    start: int = Field(default=1, ge=1, le=9999)
    asleep: bool = False
    notices: Pips = None
    ambush: Pips = None
    notes: Prose = ""

    @model_validator(mode="after")
    def _check_split(self) -> Self:
        if self.split and (len(self.split) != self.circuit or sum(self.split) != len(self.route)):
            raise RulesError(
                f"a split needs one number for each of the {self.circuit} rounds, "
                f"adding up to the {len(self.route)} stops.",
                ("split",),
            )
        return self


class Hazard(Record):
    """A stat block. Its harm is a row of the trap table, or a hazard class, or dice of its own, or none."""

    name: Name
    area: Name
    trigger: Annotated[Trigger, Loose] = "enter"
    cue: Words = ""
    description: Words = ""
    harm: Annotated[Literal["", "non_lethal", "standard", "supernatural"], Loose] = ""
    damage: MaybeDice = ""
    trap: MaybeName = ""
    holds: bool = False
    booby: bool = False
    skilled_setter: bool = False
    toward: MaybeName = ""
    blocks: bool = False
    chute_to: MaybeName = ""
    creatures: int = Field(default=2, ge=1, le=50)
    rolls_through: tuple[Name, ...] = Field(default=(), max_length=100)
    # Whether listening hears it. Left out, traps and mechanisms are silent and the rest are not.
    audible: Annotated[bool | None, Blank] = None
    inches: int = Field(default=60, ge=1, le=1000)
    at: Point = None

    @model_validator(mode="after")
    def _check_harm(self) -> Self:
        if bool(self.harm) + bool(self.damage) + bool(self.trap) > 1:
            raise RulesError("give only one of a class, damage dice and a trap.", ("harm",))
        return self


class Thing(Record):
    """A key, a tool or loot. One with no `area` starts with the party.

    Its carrier adds `percent` to `skill`, and goes unnoticed by the patrol that it `fools`. Once dropped, it keeps
    the patrol that it `lures` busy for some `rounds`.
    """

    name: Name
    area: MaybeName = ""
    hidden: bool = False
    value: Value = 0
    skill: MaybeName = ""
    percent: Bonus = 0
    fools: MaybeName = ""
    lures: MaybeName = ""
    rounds: int = Field(default=2, ge=1, le=999)
    notes: Prose = ""
    at: Point = None


class Wanderer(Record):
    """A row of the site's wandering monster table."""

    name: Name
    number: MaybeDice = "1"
    notes: Prose = ""


class Goal(Record):
    """`subject` is the prize or the target. `patrol` is the hunter, or the target's escort."""

    kind: Annotated[GoalKind, Loose] = "prize"
    text: Words = ""
    subject: MaybeName = ""
    area: MaybeName = ""
    patrol: MaybeName = ""


class Heist(Record):
    """Names must agree, but a draft may be unfinished. The game is lost when round `deadline` ends."""

    name: Name
    announcement: Words = ""
    reward: Words = ""
    start: MaybeName = ""
    expected: bool = False
    deadline: Annotated[Annotated[int, Field(ge=1, le=9999)] | None, Blank] = None
    goal: Goal = Field(default_factory=Goal)
    areas: tuple[Area, ...] = Field(default=(), max_length=MOST_AREAS)
    links: tuple[Link, ...] = Field(default=(), max_length=4 * MOST_AREAS)
    patrols: tuple[Patrol, ...] = Field(default=(), max_length=MOST_PATROLS)
    hazards: tuple[Hazard, ...] = Field(default=(), max_length=MOST_AREAS)
    things: tuple[Thing, ...] = Field(default=(), max_length=2 * MOST_AREAS)
    wandering: tuple[Wanderer, ...] = Field(default=(), max_length=100)
    # Copies of the trap rows in use, for rulesets that lack them.
    traps: dict[Name, Trap] = Field(default_factory=dict, max_length=200)
    floors: tuple[Floor, ...] = Field(default=(), max_length=MOST_FLOORS)
    # A picture for the ground floor, written into the heist itself.
    image: Annotated[str, Field(max_length=MOST_IMAGE_BYTES * 4 // 3 + 99), AfterValidator(_image)] = ""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        _check_unique("areas", [area.name for area in self.areas], taken=OFF_SITE)
        _check_unique("patrols", [patrol.name for patrol in self.patrols])
        _check_unique("hazards", [hazard.name for hazard in self.hazards])
        _check_unique("things", [thing.name for thing in self.things], taken=PRIZE)
        _check_unique("wandering", [row.name for row in self.wandering])
        if len({floor.level for floor in self.floors}) < len(self.floors):
            raise RulesError("two floors have the same level.", ("floors",))
        areas = dict.fromkeys(area.name for area in self.areas)
        for place, name in self.mentions():
            if name not in areas:
                raise RulesError(_unknown(name, list(areas), "area"), place)
        patrols = [patrol.name for patrol in self.patrols]
        for place, name in self.patrol_mentions():
            if name not in patrols:
                raise RulesError(_unknown(name, patrols, "patrol"), place)
        joined = set()
        for n, link in enumerate(self.links):
            if link.a == link.b:
                raise RulesError("a link joins two different areas.", ("links", n))
            if (ends := frozenset((link.a, link.b))) in joined:
                raise RulesError(f"{link.a} and {link.b} are already linked.", ("links", n))
            joined.add(ends)
        return self

    def floor(self, level: int) -> Floor:
        return next((floor for floor in self.floors if floor.level == level), None) or Floor(level=level)

    def _mentions(self) -> Iterator[tuple[Place, str]]:
        """Every place that can name an area."""
        yield from ((("start",), self.start), (("goal", "area"), self.goal.area))
        for n, link in enumerate(self.links):
            yield ("links", n, "a"), link.a
            yield ("links", n, "b"), link.b
        for n, patrol in enumerate(self.patrols):
            for k, stop in enumerate(patrol.route):
                yield ("patrols", n, "route", k), stop
        for n, hazard in enumerate(self.hazards):
            for key in ("area", "toward", "chute_to"):
                yield ("hazards", n, key), getattr(hazard, key)
            for k, stop in enumerate(hazard.rolls_through):
                yield ("hazards", n, "rolls_through", k), stop
        for n, thing in enumerate(self.things):
            yield ("things", n, "area"), thing.area

    def mentions(self) -> Iterator[tuple[Place, str]]:
        return filter(itemgetter(1), self._mentions())

    def patrol_mentions(self) -> Iterator[tuple[Place, str]]:
        places: list[tuple[Place, str]] = [(("goal", "patrol"), self.goal.patrol)]
        for n, thing in enumerate(self.things):
            places += [(("things", n, "fools"), thing.fools), (("things", n, "lures"), thing.lures)]
        return ((place, name) for place, name in places if name)


def with_areas_renamed(value: Any, rename: Callable[[str], str], key: str = "") -> Any:
    """A heist's data with `rename` applied wherever an area is mentioned."""
    if isinstance(value, dict):
        return {k: with_areas_renamed(v, rename, k) for k, v in value.items()}
    if isinstance(value, list):
        return [with_areas_renamed(each, rename, key) for each in value]
    return rename(value) if key in AREA_KEYS and isinstance(value, str) else value


def _check_unique(part: str, names: Sequence[str], taken: str = "") -> None:
    seen = {plain(taken)}
    for n, name in enumerate(names):
        if (key := plain(name)) in seen:
            raise RulesError(f"the name “{name}” is taken. Choose another.", (part, n, "name"))
        seen.add(key)


def _unknown(name: str, known: list[str], what: str) -> str:
    try:
        return f"write “{name}” as “{pick(name, known, what)}”."
    except RulesError as error:
        return error.reason
