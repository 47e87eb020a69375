"""Bring a skill table or a trap table in from a file, pasted text or a DataFrame."""

import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ...basics.errors import RulesError
from ...basics.names import pick
from ...rules.ruleset import Ruleset
from ...storage.reading import in_file, read_bytes
from ...storage.rulesets import BASE, as_ruleset
from . import sheets, skill_tables, table_layout, trap_tables
from .sheets import Sheet
from .table_layout import Layout, Reading


@dataclass(frozen=True)
class Found:
    layout: Layout
    of_traps: bool

    def read(self, into: Ruleset, columns: Mapping[str, str], mechanic: str = "") -> Reading:
        if self.of_traps:
            return trap_tables.read_traps(self.layout, into, columns)
        return skill_tables.read_skills(self.layout, into, columns, mechanic)


def _separated(pages: list[Sheet]) -> Iterator[Sheet]:
    """The lines of a text are not cut into tables where its markup has done that already."""
    marked = any(page.name for page in pages)
    for page in pages:
        yield from [page] if marked and not page.name else table_layout.stacked_tables(page)


def find_tables(pages: list[Sheet], into: Ruleset, columns: Mapping[str, str]) -> dict[str, Found]:
    """The table in each sheet that has one, by the sheet's name."""
    best: dict[str, Found] = {}
    for sheet in _separated(pages):
        for layout, of_traps in (
            (trap_tables.find_layout(sheet, columns), True),
            (table_layout.find_layout(sheet, into, columns), False),
        ):
            if layout and (sheet.name not in best or layout.score > best[sheet.name].layout.score):
                best[sheet.name] = Found(layout, of_traps)
    # Text that has tables of its own is not also read as lines.
    top = max((found.layout.score for found in best.values()), default=0)
    named = any(name and found.layout.score == top for name, found in best.items())
    best = {name: found for name, found in best.items() if name or not named}
    if not best:
        raise RulesError(
            "No table was found. A skill table needs levels and skill names, such as Open Locks, along its edges. "
            "A trap table needs a Trap column and another, such as Strength."
        )
    return best


def likeliest(tables: dict[str, Found]) -> list[str]:
    """A table that only has levels gives way to one that names skills too."""
    enough = min(2, max(found.layout.score for found in tables.values()))
    return [name for name, found in tables.items() if found.layout.score >= enough]


def choose(tables: dict[str, Found], sheet: str = "") -> Found:
    if sheet:
        return tables[pick(sheet, tables, "sheet with a table")]
    if len(names := likeliest(tables)) > 1:
        raise RulesError(f"There is more than one table here: {', '.join(names)}. Say which sheet to read.")
    return tables[names[0]]


def import_table(
    source: str | bytes | PathLike[str] | Any,
    into: Ruleset | str = BASE,
    *,
    name: str = "",
    columns: Mapping[str, str] | None = None,
    mechanic: str = "",
    sheet: str = "",
) -> Ruleset:
    """`into`, with the skill or trap table from a path, a file's bytes, text of several lines, HTML, or a DataFrame.

    `columns` says what a heading is: a skill, "new" or "skip". `mechanic` says how to read plain numbers:
    "percent", "cards", "d12" or "in 6". A column that is not understood is left out, with a warning.
    """
    rules, columns, label = as_ruleset(into), columns or {}, "The table"
    if isinstance(source, PathLike) or (isinstance(source, str) and not re.search(r"[\r\n]|^\s*<", source)):
        label, source = Path(source).name, read_bytes(Path(source).expanduser(), sheets.MOST_BYTES)
    with in_file(label):
        if not isinstance(source, str | bytes) and not hasattr(source, "itertuples"):
            raise RulesError("give a path, bytes, text or a DataFrame.")
        pages = sheets.from_content(source) if isinstance(source, str | bytes) else sheets.from_frame(source)
        reading = choose(find_tables(pages, rules, columns), sheet).read(rules, columns, mechanic)
    if reading.unknown:
        unknown = ", ".join(f"“{heading}”" for heading in reading.unknown)
        warnings.warn(f"Left out of the table: {unknown}. Use columns= to match or add one.", stacklevel=2)
    if reading.rules == rules and not name:
        return rules
    return reading.rules.but(name=name or f"{rules.name[:60]}, imported", extends=rules.name, about="")
