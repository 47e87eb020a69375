"""Where things are on a site's plan. It is for drawing, and no rule reads it.

Everything is in feet, with x to the east and y to the south. All floors share one origin.
"""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from .errors import RulesError
from .records import Blank, Record

MOST_FEET = 100_000
MOST_POINTS = 2000
MOST_FLOORS = 40

XY = tuple[float, float]
# Left, top, width and height.
Box = tuple[float, float, float, float]
Sign = Literal["", "door", "double_door", "open", "arch", "stairs", "ladder", "window", "portcullis"]
SIGNS: dict[Sign, str] = {
    "": "as the link suggests",
    "door": "a door",
    "double_door": "a double door",
    "open": "an open way",
    "arch": "an archway",
    "stairs": "stairs",
    "ladder": "a ladder or rope",
    "window": "a window",
    "portcullis": "a portcullis",
}


def _numbers(typed: object) -> object:
    return re.findall(r"[^\s,;()\[\]]+", typed) if isinstance(typed, str) else typed


def _pairs(typed: object) -> object:
    if not isinstance(typed, str) or not isinstance(numbers := _numbers(typed), list):
        return typed
    if len(numbers) % 2:
        raise RulesError("each point needs two numbers, as in “0,0 30,0 30,20”.")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _written(numbers: tuple[float, ...]) -> str:
    return ",".join(f"{number:.10g}" for number in numbers)


def _outline(points: tuple[XY, ...]) -> tuple[XY, ...]:
    corners = tuple(point for n, point in enumerate(points) if point != points[(n + 1) % len(points)])
    if points and (len(corners) < 3 or any(len(set(along)) < 2 for along in zip(*corners, strict=True))):
        raise RulesError("an outline needs at least three corners, with some room between them.")
    return corners


def _box(box: Box) -> Box:
    if min(box[2:]) <= 0:
        raise RulesError("a box is its left, top, width and height, and the last two are above zero.")
    return box


# Files hold points as text, such as "0,0 30,0 30,20", which keeps a room to one line. Lists are read too.
_AS_TEXT = PlainSerializer(_written, return_type=str, when_used="json")
Feet = Annotated[float, Field(ge=-MOST_FEET, le=MOST_FEET), AfterValidator(lambda feet: round(feet, 2) + 0.0)]
Point = Annotated[Annotated[tuple[Feet, Feet], BeforeValidator(_numbers), _AS_TEXT] | None, Blank]
Points = Annotated[
    tuple[tuple[Feet, Feet], ...],
    Field(max_length=MOST_POINTS),
    BeforeValidator(_pairs),
    PlainSerializer(lambda points: " ".join(map(_written, points)), return_type=str, when_used="json"),
]
Outline = Annotated[Points, AfterValidator(_outline)]
Level = Annotated[int, Field(ge=-99, le=99)]


class Floor(Record):
    """`picture` is the id of a kept picture, and `box` is what it covers. A floor with neither needs no row."""

    level: Level = 0
    name: Annotated[str, Field(max_length=80)] = ""
    picture: str = ""
    box: Annotated[tuple[Feet, Feet, Feet, Feet], BeforeValidator(_numbers), AfterValidator(_box), _AS_TEXT] | None = (
        None
    )

    @model_validator(mode="after")
    def _check_picture(self) -> Self:
        if self.picture and not re.fullmatch(r"[0-9a-f]{32}", self.picture):
            raise RulesError("this is not the id of a picture. Upload one under Prepare.", ("picture",))
        if self.picture and not self.box:
            raise RulesError("a picture needs the box that it covers: left, top, width and height in feet.", ("box",))
        return self

    @property
    def title(self) -> str:
        usual = {0: "Ground", 1: "Upper", -1: "Cellar"}
        return self.name or usual.get(self.level) or f"{'Floor' if self.level > 0 else 'Depth'} {abs(self.level)}"
