"""Changes to a ruleset's tables and settings."""

import re
from collections.abc import Mapping
from typing import Any

from ..basics.errors import RulesError
from ..basics.names import plain
from ..basics.records import tidy_number
from ..rules.model.character import MOST_LEVEL
from ..rules.model.traps import Trap
from ..rules.ruleset import Ruleset
from .merging import changed_elsewhere, merge

MOST_LIGHT_NAME = 40


def with_skill(rules: Ruleset, key: str, **changes: Any) -> Ruleset:
    return rules.but(skills=rules.skills | {key: rules.skills[key].but(**changes)})


def padded(rules: Ruleset, key: str, levels: int) -> list[float]:
    column = rules.column(key)
    return [*column, *column[-1:] * (levels - len(column))]


def with_values(rules: Ruleset, cells: Mapping[tuple[str, int], float]) -> Ruleset:
    """`cells` are by skill and level. Every other level keeps the number that it had."""
    levels = max([rules.levels, *(level for _, level in cells)])
    for key in dict.fromkeys(key for key, _ in cells):
        old = padded(rules, key, levels)
        new = [cells.get((key, level), value) for level, value in enumerate(old, 1)]
        if new != old or levels > rules.levels:
            rules = with_skill(rules, key, values=new)
    return rules


def with_level_added(rules: Ruleset) -> Ruleset:
    if rules.levels >= MOST_LEVEL:
        raise RulesError(f"A table has at most {MOST_LEVEL} levels.")
    longest = max(rules.skills, key=lambda key: (len(rules.column(key)), bool(rules.skills[key].values)))
    return with_skill(rules, longest, values=padded(rules, longest, rules.levels + 1))


def without_level(rules: Ruleset, level: int) -> Ruleset:
    """The levels above it move down."""
    if (levels := rules.levels) == 1:
        raise RulesError("A table needs one level at least.")
    for key in rules.skills:
        if len(rules.column(key)) >= level:
            values = padded(rules, key, levels)
            rules = with_skill(rules, key, values=values[: level - 1] + values[level:])
    return rules


def filled(rules: Ruleset, key: str, start: float, step: float, every: int, stop: float | None) -> Ruleset:
    """A column that goes from `start` by `step` every so many levels, until it reaches `stop`."""
    values = [round(start + step * (n // every), 2) for n in range(rules.levels)]
    if stop is not None:
        values = [min(value, stop) if step >= 0 else max(value, stop) for value in values]
    for level, value in enumerate(values, 1):
        try:
            rules.skills[key].how.check(value)
        except RulesError as error:
            raise RulesError(f"At level {level}: {error} Change the step, or say where to stop.") from None
    return with_skill(rules, key, values=values)


def with_setting(rules: Ruleset, section: str, field: str, value: object) -> Ruleset:
    return rules.but(**{section: getattr(rules, section).but(**{field: value})})


def with_light(rules: Ruleset, name: str, rounds: object) -> Ruleset:
    """0 or a blank is for ever."""
    typed = tidy_number(re.sub(r"(?i)\s*rounds?\s*$", "", str(rounds)))
    return rules.but(lights=rules.lights.data() | {name: typed})


def with_light_added(rules: Ruleset, name: str, rounds: object) -> Ruleset:
    if not plain(name := name.strip()) or len(name) > MOST_LIGHT_NAME:
        raise RulesError(f"Give the light a name, of at most {MOST_LIGHT_NAME} characters.")
    # In play, “none” douses a light.
    if plain(name) in map(plain, (*rules.lights.data(), "none")):
        raise RulesError(f"The name “{name}” is taken. Choose another.")
    return with_light(rules, name, rounds)


def without_light(rules: Ruleset, name: str) -> Ruleset:
    return rules.but(lights={light: rounds for light, rounds in rules.lights.data().items() if light != name})


def with_traps(rules: Ruleset, table: Mapping[str, Trap]) -> Ruleset:
    return with_setting(rules, "traps", "table", table)


def merge_rules(seen: Ruleset, mine: Ruleset, theirs: Ruleset) -> Ruleset:
    """Two changes to one skill's numbers merge level by level, while its mechanic and its levels stand."""
    if theirs == seen:
        return mine
    sides = [seen, mine, theirs]
    for key in seen.skills.keys() & mine.skills.keys() & theirs.skills.keys():
        numbers = [(rules.skills[key].how, rules.column(key)) for rules in (seen, mine, theirs)]
        if len(set(numbers)) < len(sides):
            continue
        tables = mine.skills[key].values and theirs.skills[key].values
        if len({how for how, _ in numbers}) > 1 or not tables or min(mine.levels, theirs.levels) < seen.levels:
            raise changed_elsewhere(f"the table of {seen.skills[key].name}")
        levels = max(len(column) for _, column in numbers)
        sides = [with_skill(rules, key, values=padded(rules, key, levels)) for rules in sides]
    return merge(*sides)
