"""The two spreadsheets of the Rules tab: what each cell shows, and what typing into cells does."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ...analysis.odds.skills import decided_by_traps, odds_at
from ...authoring import ruleset_edits as edits
from ...authoring.merging import Conflict
from ...basics.errors import RulesError
from ...basics.names import plain
from ...importing.tables.cell_values import fit, read_value
from ...importing.tables.sheets import Cell
from ...importing.tables.table_export import trap_cell
from ...importing.tables.trap_tables import FIELDS, trap_key, trap_value
from ...rules.mechanics.skill import Skill
from ...rules.model.character import MOST_LEVEL
from ...rules.model.traps import Trap
from ...rules.ruleset import Ruleset
from ..base.markup import percent
from .window import Window

Spot = tuple[int, int]
# What was typed into a cell and refused, with the reason.
Refused = dict[Spot, tuple[str, str]]


class GridCell(NamedTuple):
    text: str
    label: str
    note: str = ""
    was: str | None = None
    problem: str = ""
    fixed: bool = False


def _cell(text: object, label: str, was: object, refused: tuple[str, str] | None, note: str = "") -> GridCell:
    before = None if was is None or was == text else str(was)
    return GridCell(refused[0], label, "", before, refused[1]) if refused else GridCell(str(text), label, note, before)


def _column_texts(rules: Ruleset, key: str, levels: int) -> list[str]:
    if decided_by_traps(rules, key):
        return [str(rules.played(key).how)[:3]] * levels
    return [f"{value:g}" for value in edits.padded(rules, key, levels)]


def skill_cells(
    rules: Ruleset, parent: Ruleset, window: Window, solved: bool, refused: Refused
) -> list[dict[int, GridCell]]:
    """The rows on show, each by column. Until the hands are `solved` they have no odds."""
    keys, levels, rows = list(rules.skills), window.rows.stop, [dict[int, GridCell]() for _ in window.rows]
    shown = {keys[c]: c for c in window.columns}
    odds = odds_at(rules, shown, [r + 1 for r in window.rows]) if solved else None
    for key, c in shown.items():
        skill, texts, fixed = rules.skills[key], _column_texts(rules, key, levels), decided_by_traps(rules, key)
        comparable = key in parent.skills and parent.skills[key].how == skill.how
        was = edits.padded(parent, key, levels) if comparable else None
        for n, (r, row) in enumerate(zip(window.rows, rows, strict=True)):
            label, note = f"{skill.name}, level {r + 1}", percent(odds[key][n].success) if odds else "…"
            if fixed:
                row[c] = GridCell(texts[r], label, note, fixed=True)
            else:
                row[c] = _cell(texts[r], label, was and f"{was[r]:g}", refused.get((r, c)), note)
    return rows


def trap_cells(rules: Ruleset, parent: Ruleset, refused: Refused) -> list[list[GridCell]]:
    return [
        [
            _cell(
                trap_cell(trap, field),
                f"{trap.name}, {title}",
                trap_cell(old, field) if old else None,
                refused.get((r, c)),
            )
            for c, (field, title) in enumerate(FIELDS.items())
        ]
        for r, (trap, old) in enumerate((trap, parent.traps.table.get(key)) for key, trap in rules.traps.table.items())
    ]


def type_skills(rules: Ruleset, typed: dict[Spot, str]) -> tuple[Ruleset, Refused]:
    """The good cells are taken, and the rest come back with their reasons."""
    keys, good, refused = list(rules.skills), {}, {}
    for (r, c), text in typed.items():
        if r >= MOST_LEVEL:
            raise RulesError(f"A table has at most {MOST_LEVEL} levels.")
        if rules.played(keys[c]) != rules.skills[keys[c]]:
            continue
        try:
            good[keys[c], r + 1] = fit(read_value(Cell(text.strip(), r, c)), rules.skills[keys[c]])
        except RulesError as error:
            refused[r, c] = text, error.reason
            if r >= rules.levels:  # The row has to exist for its mark to show.
                good[keys[c], r + 1] = rules.value(keys[c], r + 1)
    return edits.with_values(rules, good), refused


def type_traps(rules: Ruleset, typed: dict[Spot, str]) -> tuple[Ruleset, Refused]:
    table, fields, refused = dict(rules.traps.table), list(FIELDS), {}
    for (r, c), text in sorted(typed.items()):
        while r >= len(table):
            table = with_new_trap(rules, table, typed.get((r, 0), "").strip() or f"New trap {len(table) + 1}")
        key = list(table)[r]
        try:
            trap = table[key].but(**{fields[c]: trap_value(fields[c], Cell(text.strip(), r, c))})
            if any(plain(other.name) == plain(trap.name) for k, other in table.items() if k != key):
                raise RulesError(f"there is already a trap called “{trap.name}”.")
            table[key] = trap
        except RulesError as error:
            refused[r, c] = text, error.reason
    return edits.with_traps(rules, table), refused


def with_new_trap(rules: Ruleset, table: dict[str, Trap], name: str) -> dict[str, Trap]:
    trap = Trap.read({"name": name})
    if (key := trap_key(trap.name, rules, table)) in table:
        raise RulesError(f"There is already a trap called “{table[key].name}”.")
    return table | {key: trap}


def _as_in_a_field(text: str) -> str:
    return text.replace("\r", "").replace("\n", "").replace("\xa0", " ").strip()


def texts(rules: Ruleset, grid: str, spots: Collection[Spot]) -> dict[Spot, str]:
    """What the cells say, in the columns of these spots."""
    columns = {c for _, c in spots}
    if grid == "skills":
        levels = rules.levels
        said = {c: _column_texts(rules, key, levels) for c, key in enumerate(rules.skills) if c in columns}
        return {(r, c): text for c, column in said.items() for r, text in enumerate(column)}
    return {(r, c): row[c].text for r, row in enumerate(trap_cells(rules, rules, {})) for c in columns if c < len(row)}


def changes(shown: dict[Spot, str], typed: dict[Spot, str]) -> dict[Spot, str]:
    """Without the cells that say what they said before."""
    return {
        spot: text
        for spot, text in typed.items()
        if spot not in shown or _as_in_a_field(shown[spot]) not in map(_as_in_a_field, (text, Cell(text, 0, 0).words))
    }


def moved(typed: dict[Spot, str], grid: str, drawn: Ruleset, rules: Ruleset) -> dict[Spot, str]:
    """Cells of the grid as it was `drawn`, at the places that their skills or traps have in `rules`."""

    def place(at: int, then: Mapping[str, Skill | Trap], now: Mapping[str, Skill | Trap]) -> int:
        if at >= len(then):
            return at - len(then) + len(now)
        if (key := list(then)[at]) not in now:
            raise Conflict(f"{then[key].name} has been removed, so this edit was not saved.")
        return list(now).index(key)

    if grid == "skills":
        return {(r, place(c, drawn.skills, rules.skills)): text for (r, c), text in typed.items()}
    return {(place(r, drawn.traps.table, rules.traps.table), c): text for (r, c), text in typed.items()}
