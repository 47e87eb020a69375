"""A table on its way in: how it was read, and what the referee has said about it."""

from dataclasses import dataclass, field
from functools import cache
from textwrap import shorten
from typing import Any

from ...basics.errors import RulesError
from ...importing.tables import trap_tables
from ...importing.tables.sheets import Sheet
from ...importing.tables.skill_names import NEW, SKIP
from ...importing.tables.table_export import table_rows
from ...importing.tables.table_import import Found, choose, find_tables, likeliest
from ...importing.tables.table_layout import Reading, headings_of
from ...rules.mechanics.skill import MECHANICS
from ...rules.ruleset import Ruleset


@cache
def _plain_numbers() -> dict[str, str]:
    return {str(how): words for kind in MECHANICS.values() for words, how in kind.usual().items()}


def _label(name: str, found: Found) -> str:
    return shorten(f"{name or 'the text'}: {', '.join(headings_of(found.layout))}", 70, placeholder=" …")


@dataclass
class TablePreview:
    source: str
    pages: list[Sheet]
    columns: dict[str, str] = field(default_factory=dict)
    mechanic: str = ""
    sheet: str = ""

    def read(self, into: Ruleset) -> Reading:
        return choose(find_tables(self.pages, into, self.columns), self.sheet).read(into, self.columns, self.mechanic)

    def view(self, into: Ruleset) -> dict[str, Any]:
        """A table that cannot be read still shows its headings, since matching one may be the cure."""
        view: dict[str, Any] = {"sheets": {}, "columns": {}, "reading": None, "problem": "", "of_traps": False}
        try:
            tables = find_tables(self.pages, into, self.columns)
            view["sheets"] = {name: _label(name, found) for name, found in tables.items()}
            if not self.sheet and len(likely := likeliest(tables)) > 1:
                raise RulesError(f"There are {len(likely)} tables here. Choose one from the list.")
            # It stays the chosen one while its headings are being matched.
            self.sheet = self.sheet or likeliest(tables)[0]
            found = choose(tables, self.sheet)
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
