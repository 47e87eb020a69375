"""Where a table is in a sheet, whichever way round it is, and which row is which level."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...rules.errors import RulesError
from ...rules.ruleset import Ruleset
from .cell_values import read_levels, read_value
from .sheets import Cell, Sheet
from .skill_names import SkillNames, heading_key

_LEVEL_WORDS = re.compile(
    r"(thief|thieve|character|char|class|experience|exp|pc)?(level|lvl|lv|lev|l|niveau|stufe|nivel)s?(ofthief|ofexperience)?"
)
# What else heads the levels, where no column is called that.
_CORNERS = ("hd", "hitdice", "hitdie", "skill", "thiefskill", "ability", "skilllevel")


@contextmanager
def at(cell: Cell, what: str = "") -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        raise RulesError(f"Cell {cell.place}{f' ({what})' * bool(what)}: {error}") from None


@dataclass
class Reading:
    """How a table was read. `columns` is each heading with the skill that it gave, if any."""

    rules: Ruleset
    columns: dict[str, str] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    traps: list[str] = field(default_factory=list)


@dataclass
class Layout:
    """Where a table is in a sheet. Sheets with the skills down the side are flipped first."""

    sheet: Sheet
    headings: list[Cell]
    body: list[list[Cell]]
    level_column: int
    score: int


def left_above(layout: Layout) -> list[str]:
    rows = layout.sheet.rows[: -len(layout.body) - 1]
    headings = " ".join(cell.raw for cell in layout.headings)
    titles = [next(cell for cell in row if cell.raw) for row in rows]
    return [f"Left out: “{cell.text[:60]}” at {cell.place}." for cell in titles if cell.raw not in headings]


def _is_level(cell: Cell) -> bool:
    try:
        return read_levels(cell) is not None
    except RulesError:
        return False


def find_layout(sheet: Sheet, into: Ruleset, told: Mapping[str, str]) -> Layout | None:
    names, best = SkillNames(into, told), None
    for way in (sheet, sheet.flipped()):
        for n, row in enumerate(way.rows[:60]):
            # A heading may run over two rows: “Open”, then “Locks”.
            above = way.rows[n - 1] if n else row
            joined = [Cell(f"{a.raw} {b.raw}".strip(), b.row, b.column) for a, b in zip(above, row, strict=True)]
            headings = [
                both if n and (not own.raw or (names.skill(both) and not names.skill(own))) else own
                for own, both in zip(row, joined, strict=True)
            ]
            score = len({names.skill(cell) for cell in headings} - {""})
            column = _level_column(headings, way.rows[n + 1 :], names)
            if column is not None and not _is_level(row[column]):
                corner = heading_key(headings[column].text)
                score += bool(_LEVEL_WORDS.fullmatch(corner)) or corner in _CORNERS
                if score > (best.score if best else 0):
                    best = Layout(way, headings, way.rows[n + 1 :], column, score)
    return best


def _level_column(headings: list[Cell], body: list[list[Cell]], names: SkillNames) -> int | None:
    keys = [heading_key(cell.text) for cell in headings]
    named = [n for n, key in enumerate(keys) if _LEVEL_WORDS.fullmatch(key)]
    named += [n for n, key in enumerate(keys) if key in _CORNERS]
    first_skill = next((n for n, cell in enumerate(headings) if names.skill(cell)), 0)
    for n in named + list(range(first_skill)):
        if any(_is_level(row[n]) or (row[n].is_date and n in named) for row in body[:4]):
            return n
    return None


def headings_of(layout: Layout) -> list[str]:
    return [
        c.words
        for n, c in enumerate(layout.headings)
        if c.raw and n != layout.level_column and any(row[n].raw for row in layout.body)
    ]


def _has_value(cell: Cell) -> bool:
    try:
        return read_value(cell).form != "none"
    except RulesError:
        return False


def rows_by_level(layout: Layout, columns: list[int], notes: list[str]) -> list[list[Cell]]:
    rows: dict[int, list[Cell]] = {}
    last = max((n for n, row in enumerate(layout.body) if _is_level(row[layout.level_column])), default=0)
    for n, row in enumerate(layout.body):
        cell, has_values = row[layout.level_column], any(_has_value(row[column]) for column in columns)
        levels = None
        with at(cell, "level"):
            if has_values or n <= last:
                levels = read_levels(cell)
            # A named row under the table, such as “Dwarf”, is an adjustment and no level.
            if levels is None and has_values and (n < last or not re.fullmatch(r"\D+", cell.text)):
                raise RulesError(
                    f"“{cell.text[:40]}” is not a level, such as 3, 3rd or 3-4." if cell.text else "it is empty."
                )
            if levels is None or levels == range(1):
                if text := " ".join(each.text for each in row if each.text).strip("-=:| "):
                    notes.append(f"Left out: “{text[:60]}” at {cell.place}.")
                continue
            for level in filter(None, levels):
                if level in rows:
                    raise RulesError(
                        f"level {level} appears twice, here and in {rows[level][layout.level_column].place}."
                    )
                rows[level] = row
    for level in range(1, max(rows, default=1) + 1):
        if level not in rows:
            after = rows[min(n for n in rows if n > level)] if rows else layout.headings
            raise RulesError(
                f"Cell {after[layout.level_column].place} (level): level {level} is missing. "
                "Add it, or write a band such as 1-3."
            )
    return [rows[level] for level in sorted(rows)]
