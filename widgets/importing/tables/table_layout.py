"""Where a table is in a sheet, whichever way round it is, and which row is which level."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise

from ...basics.errors import RulesError
from ...basics.names import plain
from ...rules.ruleset import Ruleset
from .cell_values import read_levels, read_value
from .sheets import Cell, Sheet
from .skill_names import SkillNames, heading_key

_LEVEL_WORDS = re.compile(
    r"(thief|thieve|character|char|class|experience|exp|pc)?(level|lvl|lv|lev|l|niveau|stufe|n[ií]vel|livello)s?(ofthief|ofexperience)?"
)
# What else heads the levels, where no column is called that.
_CORNERS = ("hd", "hitdice", "hitdie", "skill", "thiefskill", "ability", "skilllevel")
SUMMARIES = ("total", "totals", "sum", "average", "mean")


@contextmanager
def at(cell: Cell, what: str = "") -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        raise RulesError(f"Cell {cell.place}{f' ({what})' if what else ''}: {error}") from None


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


def left_out(text: str, cell: Cell) -> str:
    return f"Left out: “{text[:60]}” at {cell.place}."


def left_above(layout: Layout) -> list[str]:
    rows = layout.sheet.rows[: -len(layout.body) - 1]
    headings = " ".join(cell.raw for cell in layout.headings)
    titles = [next(cell for cell in row if cell.raw) for row in rows]
    return [left_out(cell.text, cell) for cell in titles if cell.raw not in headings]


def _levels(cell: Cell) -> range | None:
    try:
        return read_levels(cell)
    except RulesError:
        return None


def _is_level(cell: Cell) -> bool:
    return _levels(cell) is not None


def _counting_column(rows: list[list[Cell]], n: int) -> int | None:
    """The levels under row `n`, known in any language by their shape: a row of words, then 1, 2, 3 beside chances."""
    headings, body = rows[n], rows[n + 1 : n + 4]
    if len(body) < 3 or any(map(_has_value, headings)):
        return None
    for column, heading in enumerate(headings[:3]):
        first, second, third = (_levels(row[column]) for row in body)
        if any(map(str.isalpha, heading.text)) and first and second and third and first.start <= 1:
            counts = (first.stop, second.stop) == (second.start, third.start)
            headed = [other for other in range(column + 1, len(headings)) if headings[other].raw]
            if counts and any(all(_has_value(row[other]) for row in body) for other in headed):
                return column
    return None


def stacked_tables(sheet: Sheet) -> list[Sheet]:
    """The sheet, cut wherever the levels start again under new headings."""
    cuts, above = [0], None
    for n in range(len(sheet.rows)):
        if (column := _counting_column(sheet.rows, n)) is not None:
            if above is not None:
                cuts.append(next(row for row in range(n, 0, -1) if _is_level(sheet.rows[row][above])) + 1)
            above = column
    if len(cuts) == 1:
        return [sheet]
    parts = (sheet.rows[start:stop] for start, stop in pairwise([*cuts, len(sheet.rows)]))
    return [Sheet(f"{sheet.name}, part {n}" if sheet.name else f"table {n}", rows) for n, rows in enumerate(parts, 1)]


def _heading(above: Cell, own: Cell, names: SkillNames) -> Cell:
    """A heading may run over two rows: “Open” over “Locks”, or “Traps” over “Find” and “Remove”."""
    if names.skill(own) or not above.raw or above.raw == own.raw:
        return own
    if above.raw[0].isdigit() and own.raw[:1].isdigit():
        return own
    joined = [Cell(f"{a.raw} {b.raw}".strip(), own.row, own.column) for a, b in ((above, own), (own, above))]
    return next((cell for cell in joined if not own.raw or names.skill(cell)), own)


def find_layout(sheet: Sheet, into: Ruleset, told: Mapping[str, str]) -> Layout | None:
    names, best = SkillNames(into, told), None
    for way in (sheet, sheet.flipped):
        for n, row in enumerate(way.rows[:60]):
            above = way.rows[n - 1] if n else row
            headings = [_heading(over, own, names) for over, own in zip(above, row, strict=True)]
            score = len({names.skill(cell) for cell in headings} - {""})
            counting = _counting_column(way.rows, n)
            column = _level_column(headings, way.rows[n + 1 :], names, counting)
            if column is not None and not _is_level(row[column]):
                corner = heading_key(headings[column].text)
                score += bool(_LEVEL_WORDS.fullmatch(corner)) or corner in _CORNERS or column == counting
                # A heading that spans several columns gives way to those under it.
                spans = best and best.sheet is way and best.body[0] is row and _spans(best.headings)
                if score > (best.score if best else 0) or (best and spans and score == best.score):
                    best = Layout(way, headings, way.rows[n + 1 :], column, score)
    return best


def _spans(headings: list[Cell]) -> bool:
    return any(left.raw and left.raw == right.raw for left, right in pairwise(headings))


def _level_column(headings: list[Cell], body: list[list[Cell]], names: SkillNames, counting: int | None) -> int | None:
    keys = [heading_key(cell.text) for cell in headings]
    named = [n for n, key in enumerate(keys) if _LEVEL_WORDS.fullmatch(key)]
    named += [n for n, key in enumerate(keys) if key in _CORNERS]
    first_skill = next((n for n, cell in enumerate(headings) if names.skill(cell)), 0)
    for n in [*named, *([] if counting is None else [counting]), *range(first_skill)]:
        if any(_is_level(row[n]) or ((row[n].is_date or row[n].is_unworked) and n in named) for row in body[:4]):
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


def check_worked_out(layout: Layout, columns: Iterable[int]) -> None:
    for cell in (row[n] for n in columns for row in layout.body if row[n].is_unworked):
        raise RulesError(
            f"Cell {cell.place}: the formula here (“{cell.raw[:40]}”) has no value. "
            "Open the workbook in a spreadsheet, see that it shows one, and save it again."
        )


def check_width(layout: Layout, rows: list[list[Cell]], takes_remarks: bool) -> None:
    """A cell too many pushes those after it under the wrong headings. A remark beside a row of numbers does not."""
    last = max(n for n, cell in enumerate(layout.headings) if cell.raw or n == layout.level_column)
    longer = [row for row in rows if any(cell.raw for cell in row[last + 1 : last + 2])]
    ends_in_numbers = all(_has_value(row[last]) or row[last].text == "-" for row in rows)
    ends_in_words = not any(_has_value(row[last]) for row in rows)
    for row in longer:
        extra = row[last + 1]
        if _has_value(extra) or extra.text == "-" or not (takes_remarks and (ends_in_numbers or ends_in_words)):
            raise RulesError(
                f"Cell {extra.place}: “{extra.text[:40]}” has no heading, so its row has a cell too many. "
                "Take the extra cell out, or give its column a heading."
            )


def _is_no_level(row: list[Cell], last: list[Cell], level_column: int, columns: list[int]) -> bool:
    """Whether a named row under the table is a total or an adjustment, such as “Dwarf”, and no mistyped level."""
    if not re.fullmatch(r"\D+", name := row[level_column].text):
        return False
    cells = [(row[n], last[n]) for n in columns if _has_value(row[n]) and _has_value(last[n])]
    return (
        plain(name) in SUMMARIES
        or any(cell.text[0] in "+-" and above.text[0] not in "+-" for cell, above in cells)
        or all(read_value(cell).number <= read_value(above).number / 2 for cell, above in cells)
    )


def rows_by_level(layout: Layout, columns: list[int], notes: list[str]) -> list[list[Cell]]:
    check_worked_out(layout, [layout.level_column, *columns])
    rows: dict[int, list[Cell]] = {}
    last = max((n for n, row in enumerate(layout.body) if _is_level(row[layout.level_column])), default=0)
    for n, row in enumerate(layout.body):
        cell, has_values = row[layout.level_column], any(_has_value(row[column]) for column in columns)
        levels = None
        with at(cell, "level"):
            if has_values or n <= last:
                levels = read_levels(cell)
            is_under = n > last and _is_no_level(row, layout.body[last], layout.level_column, columns)
            if levels is None and has_values and not is_under:
                raise RulesError(
                    f"“{cell.text[:40]}” is not a level, such as 3, 3rd or 3-4." if cell.text else "it is empty."
                )
            if levels is None or levels == range(1):
                if text := " ".join(each.text for each in row if each.text).strip("-=:| "):
                    notes.append(left_out(text, cell))
                continue
            for level in filter(None, levels):
                if level in rows:
                    raise RulesError(
                        f"level {level} appears twice, here and in {rows[level][layout.level_column].place}."
                    )
                rows[level] = row
    check_width(layout, list(rows.values()), takes_remarks=True)
    for level in range(1, max(rows, default=1) + 1):
        if level not in rows:
            after = rows[min(n for n in rows if n > level)] if rows else layout.headings
            raise RulesError(
                f"Cell {after[layout.level_column].place} (level): level {level} is missing. "
                "Add it, or write a band such as 1-3."
            )
    return [rows[level] for level in sorted(rows)]
