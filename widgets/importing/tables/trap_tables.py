"""Find a trap table in a sheet, and read it into a ruleset."""

import re
from collections.abc import Mapping
from typing import Any

from ...basics.errors import RulesError
from ...basics.names import pick, plain
from ...basics.records import tidy_number
from ...rules.model.traps import Trap
from ...rules.ruleset import Ruleset
from .sheets import Cell, Sheet
from .skill_names import SKIP, free_key
from .table_layout import SUMMARIES, Layout, Reading, at, check_width, check_worked_out, left_above, left_out

FIELDS = {key: str(field.title) for key, field in Trap.model_fields.items()}
EFFECT = "effect"
_OTHER_NAMES = {
    "name": "traps, trap name, trap type, hazard",
    "booby": "booby trapped",
    "strength": "s, str, attack strength",
    "legs_only": "legs",
    "fall_yards": "fall, yards, depth in yards",
    "spikes": "spiked",
    "wounds": "damage, dmg, w, damage dice",
    "notes": "note, description, comments",
    EFFECT: "effects, result",
}
_KNOWN = {plain(name): key for key, title in FIELDS.items() for name in (key, title)}
_KNOWN |= {plain(name): key for key, names in _OTHER_NAMES.items() for name in (key, *names.split(", "))}
_YES, _NO = (
    ("yes", "y", "true", "1", "x", "✓", "✔", "ja", "wahr", "oui", "vrai"),
    ("", "no", "n", "false", "0", "-", "nein", "falsch", "non", "faux"),
)
# A remark in brackets, unless it is a unit other than the table's own.
_ASIDE = r"(?i)\((?!(?:in )?(?:feet|foot|ft|m|metres|meters)\b).*\)"
_CLAUSES = {
    "strength": r"(?:s|str|strength) ?(\d+)(?: attack| hit)?",
    "legs_only": r"(legs) only",
    "fall_yards": r"(?:a )?fall of (\d+) (?:yards?|yds?)",
    "wounds": r"(\d*d\d+(?: ?[+-] ?\d+)?)(?: damage| wounds| w)?",
}


def trap_value(field: str, cell: Cell) -> Any:
    """What a cell means in a column of the trap table."""
    text, kind = cell.text.lower(), Trap.model_fields[field]
    if field in ("name", "condition", "also_called", "notes"):
        return cell.words
    if cell.is_date:
        raise RulesError(f"“{cell.text}” is a date. Format the cell as text and type it again.")
    if kind.annotation is bool:
        if text not in (*_YES, *_NO):
            raise RulesError(f"“{cell.text[:40]}” is neither yes nor no.")
        return text in _YES
    if text in ("", "-", "n/a", "none"):
        return kind.default
    return text if kind.default == "" else tidy_number(re.sub(r"^s ?(?=\d)| ?(yards?|yds?)\.?$|[.,]0+$", "", text))


def trap_key(name: str, rules: Ruleset, table: Mapping[str, Trap]) -> str:
    known = (
        key
        for key, trap in table.items()
        if plain(name) in map(plain, filter(None, (key, trap.name, trap.also_called)))
    )
    return next(known, "") or free_key(name, "trap", [*table, *type(rules.hazards).model_fields])


def _field(heading: Cell, told: Mapping[str, str]) -> str:
    if choice := next((field for name, field in told.items() if plain(name) == plain(heading.words)), ""):
        return _KNOWN.get(plain(choice), SKIP)
    return _KNOWN.get(plain(heading.text)) or _KNOWN.get(plain(re.sub(_ASIDE, "", heading.text)), "")


def find_layout(sheet: Sheet, told: Mapping[str, str]) -> Layout | None:
    best = None
    for way in (sheet, sheet.flipped):
        for n, row in enumerate(way.rows[:60]):
            fields = [_field(cell, told) for cell in row]
            score = len(set(fields) - {"", SKIP})
            if "name" in fields and score > (best.score if best else 1):
                best = Layout(way, row, way.rows[n + 1 :], fields.index("name"), score)
    return best


def read_traps(layout: Layout, into: Ruleset, told: Mapping[str, str]) -> Reading:
    """Rows are added, or laid over the trap of the same name. Other traps stay."""
    for choice in told.values():
        pick(choice, (SKIP, *_KNOWN), "trap column")
    reading, columns = Reading(into, notes=left_above(layout)), {}
    for n, heading in enumerate(layout.headings):
        field = _field(heading, told).removeprefix(SKIP)
        if field in columns:
            raise RulesError(f"Cell {heading.place}: “{heading.text}” repeats another column. Leave one of them out.")
        if field:
            columns[field] = n
        elif any(row[n].raw for row in layout.body):
            reading.notes.append(left_out(heading.text, heading))
            if not _field(heading, told):
                reading.unknown.append(heading.words)
        if heading.raw:
            reading.columns[heading.words] = field
    check_worked_out(layout, columns.values())
    check_width(layout, layout.body, takes_remarks=False)
    table = dict(into.traps.table)
    places: dict[str, str] = {}
    for row in layout.body:
        name = row[layout.level_column]
        if [cell.text for cell in row] == [cell.text for cell in layout.headings]:
            continue
        key = trap_key(name.words, into, table)
        filled = any(
            row[n].raw and not re.fullmatch(r"[(\[].*[)\]]|-+", row[n].text) for f, n in columns.items() if f != "name"
        )
        if not (key in table or filled) or plain(name.text) in SUMMARIES:
            reading.notes.append(left_out(" ".join(cell.text for cell in row).strip(), name))
            continue
        with at(name):
            if key in places:
                raise RulesError(f"“{name.text}” appears twice, here and in {places[key]}.")
            trap, places[key] = table.get(key) or Trap.read({"name": name.words}), name.place
        for field, n in columns.items():
            with at(row[n], f"{name.text}, {layout.headings[n].text}"):
                if field == EFFECT:
                    trap = _with_effect(trap, row[n], reading.notes)
                elif field != "name":
                    trap = trap.but(**{field: trap_value(field, row[n])})
        table[key] = trap
    if not places:
        raise RulesError("The trap table has headings and no rows.")
    reading.rules, reading.traps = into.but(traps=into.traps.but(table=table)), list(places)
    return reading


def _with_effect(trap: Trap, cell: Cell, notes: list[str]) -> Trap:
    """Prose such as “S 3, legs only”. Only whole clauses count, and the rest is kept as notes."""
    changes: dict[str, Any] = {}
    understood = True
    for clause in re.split(r"[,;]", cell.text.lower().rstrip(".")):
        found = {
            field: match[1] for field, pattern in _CLAUSES.items() if (match := re.fullmatch(pattern, clause.strip()))
        }
        changes |= {field: value == "legs" or value for field, value in found.items()}
        understood &= bool(found)
    if cell.raw and not understood:
        changes["notes"] = cell.words
        notes.append(f"{trap.name}: the words at {cell.place} are kept as notes. Check its row.")
    return trap.but(**changes)
