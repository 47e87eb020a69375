"""Tokens and signs. They keep much the same size on the screen, whatever the zoom."""

from functools import lru_cache
from math import sqrt
from typing import Literal, NamedTuple

from markupsafe import Markup

from ...authoring.plans.geometry import overlap
from ...basics.floor_plans import XY, Box
from ..base.markup import render
from .plan_layer import Label, spot

# In pixels.
_ROW, _LETTER = 21, 7.4
# The smallest scale at which a name is shown. The styles get it as `--smallest`.
_SMALLEST = 0.78

# Which way a group of tokens lies from its point.
Side = Literal["below", "above", "round", "left", "right"]
# The parts of its width and height that are then left of the point and over it.
_BEFORE: dict[Side, XY] = {
    "below": (0.5, 0),
    "above": (0.5, 1),
    "round": (0.5, 0.5),
    "left": (1, 0.5),
    "right": (0, 0.5),
}


class Token(NamedTuple):
    """One with no `text` is a sign."""

    kind: str
    name: str
    text: str
    style: str
    title: str
    initial: str = ""

    @property
    def width(self) -> float:
        wide = sum(letter in "mwMW" for letter in self.text)
        return round(15 + _LETTER * (len(self.text) + wide / 2)) if len(self.text) > 1 else _ROW

    def by_initial(self) -> "Token":
        return self._replace(text=self.initial or self.text)


class Stand(NamedTuple):
    """Where a group of tokens goes, and the feet that it has there. It can be raised clear of a room's `label`."""

    at: XY
    width: float
    height: float
    side: Side
    label: Label | None = None

    @property
    def box(self) -> Box:
        left, above = _BEFORE[self.side]
        return self.at[0] - left * self.width, self.at[1] - above * self.height, self.width, self.height


@lru_cache(maxsize=4096)
def clear_of(stand: Stand, signs: tuple[Stand, ...]) -> Stand:
    """The largest part of a stand that is beside or over each sign. Where little is left, it keeps what it had."""
    box = stand.box
    for sign in (each.box for each in signs):
        if overlap(box, sign):
            (left, top, width, height), right = box, sign[0] + sign[2]
            parts = (left, top, sign[0] - left, height), (right, top, left + width - right, height)
            best = max(*parts, (left, top, width, sign[1] - top), key=lambda part: part[2] * part[3])
            if best[2] * best[3] > 0.3 * stand.width * stand.height:
                box = best
    return stand if box == stand.box else Stand((box[0] + box[2] / 2, box[1]), box[2], box[3], "below")


class _Rows(NamedTuple):
    placed: list[tuple[Token, float, float]]
    width: float
    height: float
    fit: float


def _in_rows(stand: Stand, tokens: tuple[Token, ...]) -> _Rows:
    """As near to the stand's shape as they go."""
    widths = [token.width for token in tokens]
    most = max(*widths, 1.15 * sqrt(sum(widths) * _ROW * stand.width / max(stand.height, 0.01)))
    rows: list[list[Token]] = [[]]
    for token in tokens:
        if sum(each.width for each in (*rows[-1], token)) > most:
            rows.append([])
        rows[-1].append(token)
    left, above = _BEFORE[stand.side]
    first_row = 0.6 if stand.side == "below" else 0.5 - above * len(rows)
    placed, widest = [], 0.0
    for n, row in enumerate(rows):
        across = sum(token.width for token in row)
        x, widest = -left * across, max(widest, across)
        for token in row:
            placed.append((token, x + token.width / 2, round((first_row + n) * _ROW, 1)))
            x += token.width
    fit = round(min(stand.width / widest, stand.height / _ROW / len(rows)), 3)
    return _Rows(placed, widest, _ROW * len(rows), fit)


@lru_cache(maxsize=4096)
def drawn(stand: Stand, tokens: tuple[Token, ...]) -> Markup:
    """Only the page knows the zoom, so a room's tokens go to it twice: by name, and by initial."""
    names = _in_rows(stand, tokens)
    across = names.width if stand.side in ("left", "right") else names.width / 2
    reach = spot(stand.at, 0, 1.1 * max(across, names.height + 2 * _ROW))
    initials = _in_rows(stand, tuple(token.by_initial() for token in tokens)) if stand.side == "below" else None
    return render("tokens", stand=stand, names=names, initials=initials, spot=reach, smallest=_SMALLEST)
