"""The part of a skill table that is on show. A usual one fits whole, and a larger one is turned like pages."""

from dataclasses import dataclass

from ...rules.ruleset import Ruleset

MOST_COLUMNS, MOST_CELLS = 12, 240


def _pages(count: int, most: int) -> list[range]:
    """As few as will do, all of about one size."""
    size = -(-count // -(-count // most))
    return [range(first, min(first + size, count)) for first in range(0, count, size)]


@dataclass(frozen=True)
class Window:
    """Rows and columns count from 0."""

    rows: range
    columns: range
    row_pages: list[range]
    column_pages: list[range]


def window_on(rules: Ruleset, row: int, skill: str) -> Window:
    """The one that shows this skill at this row, or at the last row."""
    column_pages, column = _pages(len(rules.skills), MOST_COLUMNS), list(rules.skills).index(skill)
    row_pages = _pages(rules.levels, MOST_CELLS // len(column_pages[0]))
    rows = next((page for page in row_pages if row in page), row_pages[-1])
    return Window(rows, next(page for page in column_pages if column in page), row_pages, column_pages)
