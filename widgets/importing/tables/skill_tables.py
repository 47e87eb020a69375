"""Read a skill table's columns into a ruleset, each under the mechanic that its cells call for."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from math import lcm
from typing import Any

from ...basics.errors import RulesError
from ...basics.names import pick
from ...rules.mechanics.contract import Column
from ...rules.mechanics.skill import MECHANICS, Skill, mechanic_named_in
from ...rules.model.settings import MOST_TARGET
from ...rules.ruleset import Ruleset
from .cell_values import Value, fit, is_double_zero, read_value
from .sheets import Cell
from .skill_names import NEW, NO_SKILL, SKIP, UNIT, SkillNames, heading_key, skill_key, usual_name
from .table_layout import Layout, Reading, at, headings_of, left_above, left_out, rows_by_level


def read_skills(layout: Layout, into: Ruleset, told: Mapping[str, str], mechanic: str = "") -> Reading:
    """Skills that the table lacks stay as they are in `into`."""
    reading = Reading(into, notes=left_above(layout))
    names = SkillNames(into, told)
    columns = _match_columns(layout, names, reading)
    _check_repeated_headings(layout, names, columns)
    rows = rows_by_level(layout, list(columns.values()), reading.notes)
    values = {key: _values(layout.headings[n], [row[n] for row in rows]) for key, n in columns.items()}
    largest = max(
        (value.number for column in values.values() for _, value in column if value.form in ("bare", "percent")),
        default=0,
    )
    skills = dict(into.skills)
    for key, n in columns.items():
        heading = layout.headings[n]
        name = usual_name(key) or UNIT.sub("", heading.words).strip() or heading.words
        old = into.skills.get(key) or Skill.read({"name": name, "values": [0]})
        with at(values[key][0][0], heading.text):
            kind = _mechanic(
                heading, [value for _, value in values[key]], key, old, into, largest, mechanic, reading.notes
            )
        new = _column(heading, values[key], old.under(**kind), largest)
        if not (key in into.skills and any(_says(new, each, into) for each in (old, into.played(key)))):
            skills[key] = new
    if kept := [skill.name for key, skill in into.skills.items() if key not in columns]:
        reading.notes.append(f"Not in the table, so kept as they were: {', '.join(kept)}.")
    reading.rules = into.but(skills=skills)
    return reading


def _values(heading: Cell, cells: list[Cell]) -> list[tuple[Cell, Value]]:
    values: list[Value] = []
    for level, cell in enumerate(cells, 1):
        with at(cell, f"{heading.text}, level {level}"):
            value = read_value(cell)
            if value == Value("bare", 0) and values and values[-1].number > 50:
                raise RulesError(
                    f"0 after {values[-1].number:g} may be a 00 that a spreadsheet has shortened. Write 100% or 0%."
                )
            values.append(value)
    # A column that starts 00, 05, 10 only pads its numbers.
    padded = len(list(takewhile(is_double_zero, cells)))
    if padded and padded < len(values) and values[padded].number <= 50:
        values[:padded] = [replace(values[padded], number=0)] * padded
    return list(zip(cells, values, strict=True))


def _says(column: Skill, skill: Skill, rules: Ruleset) -> bool:
    """Whether a column only repeats what the skill has already."""
    new, old = column.values, rules.numbers(skill)
    rows = range(max(len(new), len(old)))
    return column.how == skill.how and all(new[min(n, len(new) - 1)] == old[min(n, len(old) - 1)] for n in rows)


def _check_repeated_headings(layout: Layout, names: SkillNames, columns: dict[str, int]) -> None:
    """A long table may repeat its headings, but if they change, the rows below belong to another table."""
    for row in layout.body:
        named = {key: row[n] for key, n in columns.items() if names.skill(row[n])}
        for key, cell in named.items() if len(named) > 1 else ():
            if names.skill(cell) != key:
                raise RulesError(f"Cell {cell.place}: the headings change here. Bring in one table at a time.")


def _match_columns(layout: Layout, names: SkillNames, reading: Reading) -> dict[str, int]:
    columns: dict[str, int] = {}
    candidates = [(n, cell) for n, cell in enumerate(layout.headings) if n != layout.level_column]
    for loosely in (False, True):
        for n, cell in candidates:
            key = "" if n in columns.values() else names.skill(cell, loosely)
            if key == NEW:
                key = skill_key(UNIT.sub("", cell.words).strip(), [*names.into.skills, *columns])
            if key in columns and not loosely:
                other = layout.headings[columns[key]]
                raise RulesError(
                    f"Cell {cell.place}: “{cell.text}” and “{other.text}” in {other.place} both mean "
                    f"{names.into.skill_name(key)}. Leave one of them out."
                )
            if key and key != SKIP and key not in columns:
                columns[key] = n
    by_column = {n: key for key, n in columns.items()}
    for n, cell in candidates:
        if n in by_column or any(row[n].raw for row in layout.body):
            reading.columns[cell.words] = by_column.get(n, "")
            if n not in by_column:
                reading.notes.append(left_out(cell.text, cell))
                if cell.raw and not (NO_SKILL.fullmatch(heading_key(cell.text)) or names.skill(cell) == SKIP):
                    reading.unknown.append(cell.words)
    if not columns:
        raise RulesError(
            f"None of these headings is a known skill: {', '.join(headings_of(layout)[:12])}. Say which is which."
        )
    return dict(sorted(columns.items(), key=lambda column: column[1]))


def _stated(text: str) -> dict[str, Any]:
    """The mechanic that a heading or the referee names."""
    how = mechanic_named_in(text)
    return how.options() if how else {}


def _mechanic(
    heading: Cell, values: list[Value], key: str, old: Skill, into: Ruleset, largest: float, told: str, notes: list[str]
) -> dict[str, Any]:
    """What the cells say comes first, then the heading, then the referee, then what the numbers can only be."""
    forms, numbers = {value.form for value in values} - {"none"}, [value.number for value in values]
    stated = _stated(heading.text.removeprefix(old.name))
    if sides := [value.sides for value in values if value.sides]:
        common = lcm(*sides)
        if len({value.sides for value in values if value.form == "x_in_n"}) > 1 or common > 100:
            raise RulesError(f"its chances are on different dice: {', '.join(f'd{n}' for n in sorted(set(sides)))}.")
        fits_old = "x_in_n" not in forms and old.mechanic == "x_in_n" and old.sides % common == 0
        return {"mechanic": "x_in_n", "sides": old.sides if fits_old else common}
    if "percent" in forms and stated.get("mechanic") != "characteristic":
        return {"mechanic": "percent"}
    if stated or (told and "range" not in forms) or "sides" in _stated(told):
        return (
            stated
            or ({"mechanic": "d12"} if told == "d12" else _stated(told))
            or {"mechanic": pick(told, MECHANICS, "mechanic")}
        )
    column, most = Column(numbers, forms, largest), max(numbers)
    # A dash is no number, and under some mechanics no 0 either.
    given = replace(column, numbers=[value.number for value in values if value.form != "none"] or numbers)
    if old.how.recognises(given, into.hand):
        return {}
    if "range" in forms:
        if most > 6:
            raise RulesError(f"1-{most} does not say which die. Put it in the heading, as in “{heading.text} (d12)”.")
        notes.append(f"{heading.text}: ranges such as 1-2 were read on a d6.")
        return {"mechanic": "x_in_n", "sides": 6}
    if dice := re.search(r"\b[2-9]d\d+", heading.text.lower()):
        raise RulesError(
            f"{dice[0]} could be rolled over these numbers or under them. Say how to read them, "
            f"or put “({dice[0]} >= N)” or “({dice[0]} <= N)” in the heading."
        )
    small = (
        most <= (6 if key == "hear_noise" else 0) or largest <= 12 or (old.dealt and largest <= into.hand.bust_above)
    )
    if (
        column.is_whole
        and not (most <= 1 and largest <= 2)
        and most
        and (small or (column.falls and most <= MOST_TARGET))
    ):
        raise RulesError(
            f"plain numbers such as {numbers[0]} could be percentages, chances on a die or targets for a hand. "
            f"Say how to read them, or write them as {numbers[0]}% or {numbers[0]}-in-12."
        )
    return {"mechanic": "percent"}


def _column(heading: Cell, values: list[tuple[Cell, Value]], skill: Skill, largest: float) -> Skill:
    bare = [value.number for _, value in values if value.form == "bare"]
    # 0.15 is 15% where the whole column is written that way.
    fractions = (
        skill.mechanic == "percent"
        and len(bare) == len(values)
        and max(bare) <= 2
        and (largest <= 2 or any(number != int(number) for number in bare))
    )
    numbers = []
    for level, (cell, value) in enumerate(values, 1):
        with at(cell, f"{heading.text}, level {level}"):
            if fractions or value.form == "percent":
                percent = round(value.number * (100 if fractions else 1), 2)
                value = Value("percent", int(percent) if percent == int(percent) else percent)
            numbers.append(fit(value, skill))
    return skill.but(values=numbers)
