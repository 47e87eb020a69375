"""Tokens and signs. They keep much the same size on the screen, whatever the zoom."""

from functools import lru_cache
from math import sqrt
from typing import Literal, NamedTuple

from markupsafe import Markup

from ...rules.model.plan import XY
from ..base.markup import render

# In pixels.
_ROW, _LETTER = 21, 7.4


class Token(NamedTuple):
    """One with no `text` is a sign."""

    kind: str
    name: str
    text: str
    style: str
    title: str

    @property
    def width(self) -> float:
        return max(_ROW, round(16 + _LETTER * len(self.text))) if self.text else _ROW


class Stand(NamedTuple):
    """Where a group of tokens goes, and the feet that it has there."""

    at: XY
    width: float
    height: float
    side: Literal["below", "above", "round"]


@lru_cache(maxsize=4096)
def drawn(stand: Stand, tokens: tuple[Token, ...]) -> Markup:
    """In rows, as near to the stand's shape as they go."""
    widths = [token.width for token in tokens]
    most = max(*widths, 1.15 * sqrt(sum(widths) * _ROW * stand.width / max(stand.height, 0.01)))
    rows: list[list[Token]] = [[]]
    for token in tokens:
        if sum(each.width for each in (*rows[-1], token)) > most:
            rows.append([])
        rows[-1].append(token)
    first_row = {"below": 0.6, "above": 0.5 - len(rows), "round": 0.5 - len(rows) / 2}[stand.side]
    placed, widest = [], 0.0
    for n, row in enumerate(rows):
        across = sum(token.width for token in row)
        x, widest = -across / 2, max(widest, across)
        for token in row:
            placed.append((token, x + token.width / 2, round((first_row + n) * _ROW, 1)))
            x += token.width
    fit = round(min(stand.width / widest, stand.height / _ROW / len(rows)), 3)
    return render("tokens", at=stand.at, fit=fit, placed=placed, named=bool(tokens[0].text))
