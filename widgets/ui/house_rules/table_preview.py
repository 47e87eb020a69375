"""A table on its way in: how it was read, and what the referee has said about it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from textwrap import shorten
from time import thread_time
from typing import Any

from ...analysis.heists.jobs import Progress, unwatched
from ...analysis.workers.apart import read_apart
from ...basics.errors import RulesError
from ...importing.tables import trap_tables
from ...importing.tables.sheets import Sheet, from_content
from ...importing.tables.skill_names import NEW, SKIP
from ...importing.tables.table_export import table_rows
from ...importing.tables.table_import import Found, choose, find_tables, likeliest
from ...importing.tables.table_layout import headings_of
from ...rules.mechanics.skill import MECHANICS
from ...rules.ruleset import Ruleset

# A workbook of so many bytes takes about a second.
LARGE_TABLE = 50_000
_QUICK_SECONDS = 0.2


@cache
def _plain_numbers() -> dict[str, str]:
    return {str(how): words for kind in MECHANICS.values() for words, how in kind.usual().items()}


def _label(name: str, found: Found) -> str:
    return shorten(f"{name or 'the text'}: {', '.join(headings_of(found.layout))}", 70, placeholder=" …")


@dataclass(frozen=True)
class TablePreview:
    """`shown` is how it was last read, `into` which rules, and in how many `seconds`."""

    source: str
    content: bytes | str
    columns: dict[str, str] = field(default_factory=dict)
    mechanic: str = ""
    sheet: str = ""
    into: Ruleset | None = None
    shown: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0

    def read(self, into: Ruleset, progress: Progress = unwatched) -> "TablePreview":
        start, pages = thread_time(), from_content(self.content)
        progress(0.6)
        shown = self._view(pages, into)
        return replace(self, sheet=shown["sheet"], into=into, shown=shown, seconds=thread_time() - start)

    def reading(self, into: Ruleset) -> Callable[[Progress], "TablePreview"]:
        """As work for an errand."""
        return partial(read_apart, partial(self.read, into), len(self.content) > LARGE_TABLE)

    def view(self, into: Ruleset) -> dict[str, Any]:
        """Other rules may have been opened since. A table that is slow to read follows them when it is applied."""
        return (self if into == self.into or self.seconds > _QUICK_SECONDS else self.read(into)).shown

    def _view(self, pages: list[Sheet], into: Ruleset) -> dict[str, Any]:
        """A table that cannot be read still shows its headings, since matching one may be the cure."""
        view: dict[str, Any] = {"sheets": {}, "columns": {}, "reading": None, "problem": "", "of_traps": False}
        view["sheet"] = self.sheet
        try:
            tables = find_tables(pages, into, self.columns)
            view["sheets"] = {name: _label(name, found) for name, found in tables.items()}
            if not self.sheet and len(likely := likeliest(tables)) > 1:
                raise RulesError(f"There are {len(likely)} tables here. Choose one from the list.")
            # It stays the chosen one while its headings are being matched.
            view["sheet"] = self.sheet or likeliest(tables)[0]
            found = choose(tables, view["sheet"])
            skills = into.skill_names | {NEW: "a new skill"}
            meanings = trap_tables.FIELDS | {trap_tables.EFFECT: "Effect, in words"} if found.of_traps else skills
            headings = headings_of(found.layout)
            view |= {"of_traps": found.of_traps, "meanings": meanings | {SKIP: "leave it out"}}
            view["columns"] = {heading: self.columns.get(heading, "") for heading in headings}
            reading = found.read(into, self.columns, self.mechanic)
        except RulesError as error:
            return view | {"problem": str(error), "plain_numbers": _plain_numbers()}
        for heading in headings:
            key = reading.columns.get(heading)
            view["columns"][heading] = (key if key in meanings else NEW) if key else SKIP
        rules = reading.rules
        part: dict[str, Any]
        if found.of_traps:
            part = {"traps": rules.traps.but(table={key: rules.traps.table[key] for key in reading.traps})}
        else:
            part = {"skills": {key: skill for key, skill in rules.skills.items() if key in reading.columns.values()}}
        rows = table_rows(rules.but(**part), *part)
        return view | {"reading": reading, "rows": rows, "plain_numbers": _plain_numbers()}
