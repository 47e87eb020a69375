"""Find a skill table in a sheet, whichever way round it is, and read it into a ruleset."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from math import lcm
from typing import Any

from ..rules.errors import RulesError, free_name, pick, plain
from ..rules.ruleset import SEARCH, Ruleset
from ..rules.tables import MECHANICS, MOST_TARGET, Skill
from .cell_values import Value, fit, read_levels, read_value
from .sheets import Cell, Sheet

SKIP, NEW = "skip", "new"
_NAMES = {
    "open_locks": "Open Locks, OL, Pick Locks, PL, Locks, Lockpicking, Lockpick, Opening Locks, Open, Picking Locks",
    "remove_traps": (
        "Remove Traps, TR, RT, FRT, FART, Find/Remove Traps, Find or Remove Traps, Find and Remove Traps, F/R Traps, "
        "Find or Remove Treasure Traps, Disarm Traps, Disable Traps, Find/Disarm Traps, Remove Small Traps, Traps, "
        "Disable Device, Manipulate Traps, Disarm"
    ),
    "pick_pockets": "Pick Pockets, PP, Phantom Touch, Pockets, Pickpocketing, Sleight of Hand, Filch, Picking Pockets",
    "move_silently": "Move Silently, MS, Move Quietly, Move Silent, Silent Movement, Sneak, Sneaking, Moving Silently",
    "hide_in_shadows": "Hide in Shadows, HS, HiS, Hide, Hiding, Hide Shadows, Hiding in Shadows, Shadows",
    "climb": (
        "Climb Sheer Surfaces, CS, CSS, CW, Climb, Climbing, Climb Walls, Spider Climb, Scale Walls, "
        "Scale Sheer Surfaces, Climb Sheer Walls"
    ),
    "hear_noise": (
        "Hear Noise, HN, DN, Hear Danger, Listen, Listening, Detect Noise, Discern Noise, Hear, Hearing, "
        "Listen at Doors, Listen for Noise, Hear Sounds"
    ),
}
# These stand for a skill only in a table that has no better column for it.
_STAND_INS = {"findtrap": "remove_traps", "ft": "remove_traps", "stealth": "move_silently"}
_LEVEL_WORDS = re.compile(
    r"(thief|thieve|character|char|class|experience|exp|pc)?(level|lvl|lv|lev|l|niveau|stufe|nivel)s?(ofthief|ofexperience)?"
)
# What else heads the levels, where no column is called that.
_CORNERS = ("hd", "hitdice", "hitdie", "skill", "thiefskill", "ability", "skilllevel")
_NO_SKILL = re.compile(r"xp.*|exp.*|.*title|hd|hitdi.*|hp|hitpoint|thac0|attack.*|tohit|sav.*|backstab.*|note|[dwpbs]")
_UNIT = re.compile(r"[(\[].*?[)\]]|%|[ _](?:x[ _-])?in[ _-]\d+$| 1?d\d+$|\b(?:chance|pct|percent)\b", re.IGNORECASE)


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, _UNIT.sub("", text).casefold())).removesuffix("s")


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


class _Names:
    """Which skill a heading means."""

    def __init__(self, into: Ruleset, told: Mapping[str, str]) -> None:
        self.into, self.told = into, {plain(heading): skill for heading, skill in told.items()}
        self.exact = {skill.name: key for key, skill in into.skills.items()}
        # An abbreviation keeps its last S: HS is not H.
        self.known = {
            plain(n) if len(n) < 5 and n.isupper() else _key(n): key
            for key, ns in _NAMES.items()
            for n in ns.split(", ")
        }
        self.known |= {
            _key(name): key for key, skill in into.skills.items() for name in (key, skill.name) if len(_key(name)) > 1
        }

    def skill(self, heading: Cell, loosely: bool = False) -> str:
        text, words = heading.text, heading.words
        if not text or (text[0].isdigit() and words not in self.exact):
            return ""
        if told := self.told.get(plain(words)):
            return told if told in (SKIP, NEW, *_NAMES) else self.into.skill_id(told)
        key = _key(text)
        found = self.exact.get(words) or self.exact.get(words.rpartition(" (")[0])
        found = found or self.known.get(plain(_UNIT.sub("", text))) or self.known.get(key, "")
        if found or not loosely:
            return found
        close = get_close_matches(key, self.known, n=1, cutoff=0.86) if len(key) > 6 else []
        return _STAND_INS.get(key) or (self.known[close[0]] if close else "")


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
    names, best = _Names(into, told), None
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
                corner = _key(headings[column].text)
                score += bool(_LEVEL_WORDS.fullmatch(corner)) or corner in _CORNERS
                if score > (best.score if best else 0):
                    best = Layout(way, headings, way.rows[n + 1 :], column, score)
    return best


def _level_column(headings: list[Cell], body: list[list[Cell]], names: _Names) -> int | None:
    keys = [_key(cell.text) for cell in headings]
    named = [n for n, key in enumerate(keys) if _LEVEL_WORDS.fullmatch(key)]
    named += [n for n, key in enumerate(keys) if key in _CORNERS]
    first_skill = next((n for n, cell in enumerate(headings) if names.skill(cell)), 0)
    for n in named + list(range(first_skill)):
        if any(_is_level(row[n]) or (row[n].is_date and n in named) for row in body[:4]):
            return n
    return None


def read_skills(layout: Layout, into: Ruleset, told: Mapping[str, str], mechanic: str = "") -> Reading:
    """Skills that the table lacks stay as they are in `into`."""
    reading = Reading(into, notes=left_above(layout))
    columns = _match_columns(layout, _Names(into, told), reading)
    rows = _rows_by_level(layout, list(columns.values()), reading.notes)
    values: dict[str, list[tuple[Cell, Value]]] = {}
    for key, n in columns.items():
        for level, row in enumerate(rows, 1):
            with at(row[n], f"{layout.headings[n].text}, level {level}"):
                values.setdefault(key, []).append((row[n], read_value(row[n])))
    largest = max(
        (value.number for column in values.values() for _, value in column if value.form in ("bare", "percent")),
        default=0,
    )
    skills = dict(into.skills)
    for key, n in columns.items():
        heading = layout.headings[n]
        name = _NAMES[key].split(", ")[0] if key in _NAMES else _UNIT.sub("", heading.words).strip() or heading.words
        old = into.skills.get(key) or Skill.read({"name": name, "values": [0]})
        with at(values[key][0][0], heading.text):
            kind = _mechanic(
                heading, [value for _, value in values[key]], key, old, into, largest, mechanic, reading.notes
            )
        new = _column(heading, values[key], old.but(**kind, values=[1]), largest)
        longest = max(len(new.values), into.levels)
        same = key in into.skills and new.but(values=[1]) == old.but(values=[1])
        if not (
            same and all(into.value(key, n + 1) == new.values[min(n, len(new.values) - 1)] for n in range(longest))
        ):
            skills[key] = new
    if kept := [skill.name for key, skill in into.skills.items() if key not in columns]:
        reading.notes.append(f"Not in the table, so kept as they were: {', '.join(kept)}.")
    reading.rules = into.but(skills=skills)
    return reading


def skill_key(name: str, taken: list[str]) -> str:
    """An id for a new skill. A classic skill under any of its names gets its usual id, so comparisons line up."""
    usual = next(
        (key for key, names in _NAMES.items() if _key(name) in map(_key, names.split(", ")) and len(name) > 3), ""
    )
    wanted = usual or re.sub(r"\W+", "_", name.lower()).strip("_") or "skill"
    return free_name(wanted, [*taken, SEARCH]).replace(" ", "_")


def headings_of(layout: Layout) -> list[str]:
    return [
        c.words
        for n, c in enumerate(layout.headings)
        if c.raw and n != layout.level_column and any(row[n].raw for row in layout.body)
    ]


def _match_columns(layout: Layout, names: _Names, reading: Reading) -> dict[str, int]:
    columns: dict[str, int] = {}
    candidates = [(n, cell) for n, cell in enumerate(layout.headings) if n != layout.level_column]
    for loosely in (False, True):
        for n, cell in candidates:
            key = "" if n in columns.values() else names.skill(cell, loosely)
            if key == NEW:
                key = skill_key(_UNIT.sub("", cell.words).strip(), [*names.into.skills, *columns])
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
                reading.notes.append(f"Left out: “{cell.text[:60]}” at {cell.place}.")
                if cell.raw and not (_NO_SKILL.fullmatch(_key(cell.text)) or names.skill(cell) == SKIP):
                    reading.unknown.append(cell.words)
    if not columns:
        raise RulesError(
            f"None of these headings is a known skill: {', '.join(headings_of(layout)[:12])}. Say which is which."
        )
    return dict(sorted(columns.items(), key=lambda column: column[1]))


def _has_value(cell: Cell) -> bool:
    try:
        return read_value(cell).form != "none"
    except RulesError:
        return False


def _rows_by_level(layout: Layout, columns: list[int], notes: list[str]) -> list[list[Cell]]:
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


def _stated(text: str) -> dict[str, Any]:
    """The mechanic that a heading or the referee names."""
    text = text.lower()
    for pattern, kind in (
        (r"%|percent|d100|d00", {"mechanic": "percent"}),
        (r"\bcards?\b", {"mechanic": "cards"}),
        (r"\bd12s\b", {"mechanic": "d12"}),
        (r"\bdexterity\b", {"mechanic": "characteristic", "characteristic": "dexterity"}),
        (r"\binitiative\b", {"mechanic": "characteristic", "characteristic": "initiative"}),
    ):
        if re.search(pattern, text):
            return dict(kind)
    found = re.search(r"(?:(?<![a-z])in[ _-]?|\b1?d)(\d{1,3})\b", text)
    return {"mechanic": "x_in_n", "sides": int(found[1])} if found else {}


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
    most, falling = max(numbers), numbers[-1] < numbers[0]
    # Beside columns of percentages, a die that is not named can only be the customary d6.
    same_die = old.mechanic == "x_in_n" and (old.sides == 6 or largest <= old.sides)
    if same_die and most <= old.sides and not falling and _all_whole(numbers):
        return {}
    if "range" in forms:
        if most > 6:
            raise RulesError(f"1-{most} does not say which die. Put it in the heading, as in “{heading.text} (d12)”.")
        notes.append(f"{heading.text}: ranges such as 1-2 were read on a d6.")
        return {"mechanic": "x_in_n", "sides": 6}
    if old.mechanic == "characteristic" and "signed" in forms:
        return {}
    if (
        old.dealt
        and _all_whole(numbers)
        and most <= MOST_TARGET
        and (falling or (largest <= into.hand.bust_above and len(set(numbers)) == 1))
    ):
        return {}
    small = (
        most <= (6 if key == "hear_noise" else 0) or largest <= 12 or (old.dealt and largest <= into.hand.bust_above)
    )
    if (
        _all_whole(numbers)
        and not (most <= 1 and largest <= 2)
        and most
        and (small or (falling and most <= MOST_TARGET))
    ):
        raise RulesError(
            f"plain numbers such as {numbers[0]} could be percentages, chances on a die or targets for a hand. "
            f"Say how to read them, or write them as {numbers[0]}% or {numbers[0]}-in-12."
        )
    return {"mechanic": "percent"}


def _all_whole(numbers: list[float]) -> bool:
    return all(number == int(number) for number in numbers)


def _column(heading: Cell, values: list[tuple[Cell, Value]], skill: Skill, largest: float) -> Skill:
    bare = [value.number for _, value in values if value.form == "bare"]
    # 0.15 is 15% where the whole column is written that way.
    fractions = (
        skill.mechanic == "percent"
        and len(bare) == len(values)
        and max(bare) <= 2
        and (largest <= 2 or not _all_whole(bare))
    )
    numbers = []
    for level, (cell, value) in enumerate(values, 1):
        with at(cell, f"{heading.text}, level {level}"):
            if fractions or value.form == "percent":
                percent = round(value.number * (100 if fractions else 1), 2)
                value = Value("percent", int(percent) if percent == int(percent) else percent)
            numbers.append(fit(value, skill))
    return skill.but(values=numbers)
