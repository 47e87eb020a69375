"""A plan with tokens and marks on it, ready for the `draw` macro."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from string import digits

from markupsafe import Markup

from ...authoring.plans.geometry import Shape, inside, walls
from ...authoring.plans.plan import Plan
from ...basics.floor_plans import XY, Box
from ...basics.tags import tags
from ..base.markup import Layer, joined
from .arrows import Arrow, arrows, clear_of_names, place_of
from .plan_layer import frame, house_frame, label_of, plan_layer, points, titles_of, unit_of
from .tokens import Side, Stand, Token, clear_of, drawn

_LONGEST_NAME = 12
# Tints that are a line, with no shade.
_OUTLINED = ("reach", "ordered")


@dataclass
class FloorView:
    level: int
    title: str
    box: Box
    layer: Layer
    # What Fit shows, if that is less than the whole box.
    fit: Box | None = None
    tints: list[tuple[str, str]] = field(default_factory=list)
    # Each style and line once, however many patrols walk it.
    ways: dict[tuple[str, str], Arrow] = field(default_factory=dict)
    named: dict[Stand, list[Token]] = field(default_factory=dict)
    signs: dict[Stand, list[Token]] = field(default_factory=dict)
    # The stands of the signs in the room that each stand of named tokens is in.
    beside: dict[Stand, list[Stand]] = field(default_factory=dict)

    @property
    def has_party(self) -> bool:
        return any(token.kind == "member" for group in self.named.values() for token in group)

    @property
    def signs_layer(self) -> Layer:
        """There can be hundreds, and most turns change none."""
        return _signs_layer(tuple((stand, tuple(group)) for stand, group in self.signs.items()))

    @property
    def tokens(self) -> Markup:
        """Signposts come first, so that none covers anyone."""
        named = sorted(self.named.items(), key=lambda each: each[1][0].kind != "room")
        return joined(drawn(clear_of(stand, tuple(self.beside.get(stand, ()))), tuple(group)) for stand, group in named)


@lru_cache(maxsize=32)
def _signs_layer(groups: tuple[tuple[Stand, tuple[Token, ...]], ...]) -> Layer:
    return Layer.of(joined(drawn(*group) for group in groups))


class SiteMap:
    """A `standalone` one is for a page with no kernel: its pictures are inside it, and all floors show at once."""

    def __init__(self, plan: Plan, standalone: bool = False, keyed: bool = False) -> None:
        self.plan, self.standalone, self._keyed = plan, standalone, keyed
        self.floors = {
            level: FloorView(level, title, frame(plan, level), plan_layer(plan, level, standalone, keyed))
            for level, title in plan.floors.items()
        }
        self.followed = ""
        self._signs_in: dict[str, list[Stand]] = {}
        self._initials: dict[str, Mapping[str, str]] = {}

    def fit_the_house(self) -> None:
        """Fit then leaves out bare lawn. Call it before adding tokens, since those out there must be in view."""
        for level, floor in self.floors.items():
            floor.fit = house_frame(self.plan, level)

    def give_initials(self, party: Iterable[str], patrols: Iterable[str] = ()) -> None:
        """For where their names do not fit. A patrol's is its letter in the timeline."""
        self._initials = {"member": tags(party), "patrol": tags(patrols)}

    def still_pixel(self, wide: float, tall: float) -> float:
        """The feet to a pixel at which every floor, at one scale and in rows, fits so many pixels."""
        boxes = [floor.box for floor in self.floors.values()]

        def in_rows_of(count: int) -> float:
            rows = [boxes[n : n + count] for n in range(0, len(boxes), count)]
            across = max(sum(box[2] for box in row) for row in rows)
            return max(1.01 * across / wide, sum(max(box[3] for box in row) for row in rows) / tall)

        return round(max(0.12, min(map(in_rows_of, range(1, len(boxes) + 1)))), 4)

    def spread(self) -> dict[int, str]:
        """Each floor's part of the screen, as a style. Those that the party is not on go in a strip below.

        The others go side by side, or with the highest on top if the screen's width to height is less than `--even`.
        """
        main = {level: floor.box for level, floor in self.floors.items() if floor.has_party}
        main = main or {level: floor.box for level, floor in self.floors.items()}
        others, styles = [level for level in self.floors if level not in main], {}
        tall = 72 if others else 100
        across, down = (sum(box[side] for box in main.values()) for side in (2, 3))
        left, top = 0.0, float(tall)
        for level, box in main.items():
            width, height = 100 * box[2] / across, tall * box[3] / down
            top = max(0, top - height)
            in_row, in_column = f"--left:{left:.2f}%;--width:{width:.2f}%", f"--top:{top:.2f}%;--height:{height:.2f}%"
            styles[level] = f"{in_row};{in_column};--tall:{tall}%;--even:{across / down * tall / 100:.3f}"
            left += width
        for n, level in enumerate(others):
            styles[level] = f"inset:{tall}% auto auto {100 * n / len(others):.2f}%;width:{100 / len(others):.2f}%"
            styles[level] += f";height:{100 - tall}%"
        return styles

    def token(
        self,
        kind: str,
        name: str,
        area: str,
        text: str = "",
        style: str = "",
        title: str = "",
        at: XY | None = None,
        gate: str = "",
        side: Side = "round",
    ) -> None:
        """A named token, or with no `text` the sign for its kind. It joins the others in its area, or stands `at`.

        It is on that `side` of `at`. Off site, it stands outside the door of the room `gate`.
        """
        if not (place := place_of(self.plan, area, gate)):
            return
        floor, stand = self.floors[place[0]], _stand(self.plan, self._keyed, area, bool(text), at, side)
        if not stand:
            unit = unit_of(self.plan)
            stand = Stand(place[1], 22 * unit, 14 * unit, "round")
            floor.box = _with_room_for(floor.box, place[1], 14 * unit)
            floor.fit = floor.fit and _with_room_for(floor.fit, place[1], 14 * unit)
        elif floor.fit and at and not text:
            floor.fit = _with_room_for(floor.fit, at, stand.width)
        signs = self._signs_in.setdefault(area, [])
        if not text:
            signs.append(stand)
        elif stand.side == "below" and stand not in floor.beside:
            signs += _stairs_in(self.plan, area)
            floor.beside[stand] = signs
        groups = floor.named if text else floor.signs
        mark = self._initials.get(kind, {}).get(name, "")
        initial = text.replace(name, mark).replace(" ", "") if mark and text.endswith(name) else ""
        groups.setdefault(stand, []).append(Token(kind, name, _short(text), style, title or name, initial))

    def keep_only_signs(self) -> None:
        """The floors keep their bounds, so that the view does not jump."""
        for floor in self.floors.values():
            floor.tints, floor.ways, floor.named = [], {}, {}

    def badge(self, link: str, sign: str, title: str) -> None:
        """On a link's door: `lock`, `unlocked`, `bar` or `blocked`."""
        size = 5.5 * unit_of(self.plan)
        for floor in self.floors.values():
            if door := self.plan.door(link, floor.level):
                # A secret door's letter and the treads of stairs stay in sight.
                aside = 0.7 * size if door.secret or door.rises or door.one_way or door.climb else 0
                stand = Stand((door.at[0] + aside, door.at[1] + aside / 2), size, size, "round")
                floor.signs.setdefault(stand, []).append(Token("door", link, "", sign, f"{link}: {title}"))

    def tint(self, area: str, style: str) -> None:
        """Shade a room. site_map.css has `chosen`, `left`, `danger` and `fog`."""
        if room := self.plan.rooms.get(area):
            self.floors[room.floor].tints.append((style, _outline(room.shape, style in _OUTLINED)))

    def way(self, areas: Iterable[str], style: str) -> None:
        """An arrow from each area to the next, through their doors. site_map.css has `gap` and `beat`."""
        for start, end in pairwise(areas):
            for arrow in arrows(self.plan, start, end):
                self.floors[arrow.floor].ways[style, arrow.points] = arrow

    def still_ways(self, floor: FloorView, pixel: float) -> list[tuple[str, str]]:
        """Each style and line, for a standalone map."""
        titles = titles_of(self.plan, self._keyed)
        return [(style, clear_of_names(self.plan, arrow, titles, pixel)) for (style, _), arrow in floor.ways.items()]

    def follow(self, area: str, gate: str = "") -> None:
        if place := place_of(self.plan, area, gate):
            self.followed = f"{place[0]} {place[1][0]:.1f} {place[1][1]:.1f}"


@lru_cache(maxsize=4096)
def _stand(plan: Plan, keyed: bool, area: str, named: bool, at: XY | None, side: Side) -> Stand | None:
    """None for off site."""
    room, unit = plan.rooms.get(area), unit_of(plan)
    if at:
        return Stand(at, 5 * unit, 5 * unit, side)
    if not room:
        return None
    _, _, width, height = room.clearing
    if named:
        return Stand(room.middle, 0.94 * width, 0.46 * height, "below")
    # Over the room's name, since named tokens hang below it, however many they are.
    label = label_of(room, titles_of(plan, keyed)[area])
    return Stand(room.middle, 0.6 * width, min(4.5 * unit, height / 4), "above", label)


def _short(text: str) -> str:
    """A number at the end stays, since it tells one guard from the next."""
    if len(text) <= _LONGEST_NAME:
        return text
    number = text[len(text.rstrip(digits)) :][-3:]
    return f"{text[: _LONGEST_NAME - 1 - len(number)].rstrip()}…{number}"


@lru_cache(maxsize=4096)
def _stairs_in(plan: Plan, area: str) -> tuple[Stand, ...]:
    """Each with the word that is over it."""
    room, unit = plan.rooms[area], unit_of(plan)
    stairs = (door.at for door in plan.doors if door.floor == room.floor and door.sign in ("stairs", "ladder"))
    return tuple(Stand((x, y - unit), 7 * unit, 8 * unit, "round") for x, y in stairs if inside(room.shape, (x, y)))


@lru_cache(maxsize=1024)
def _outline(shape: Shape, outer_only: bool) -> str:
    """The outline of grounds goes in and round their house, by a seam that a line would show."""
    if outer_only and len(sides := walls(shape)) < len(shape):
        onward, ring = dict(sides), [min(shape)]
        while (corner := onward.get(ring[-1])) and corner not in ring:
            ring.append(corner)
        return points(ring)
    return points(shape)


def _with_room_for(box: Box, point: XY, feet: float) -> Box:
    left, top = min(box[0], point[0] - feet), min(box[1], point[1] - feet)
    return left, top, max(box[0] + box[2], point[0] + feet) - left, max(box[1] + box[3], point[1] + feet) - top
