"""What a house rule's file must spell out, so that a change to its parent cannot spoil it."""

from collections.abc import Mapping
from typing import Any

from ..basics.records import merged
from ..rules.mechanics.skill import Skill
from ..rules.ruleset import SECTIONS, Ruleset, laid_over

Data = dict[str, Any]
_NUMBERS = {"values", "base", "per_level", "most"}


def built_on(data: Data, sources: Mapping[str, Ruleset]) -> Ruleset:
    """`sources` are the ruleset that the file `extends`, and those that it takes whole sections from."""
    if not (parent := sources.get("extends")):
        return Ruleset.read(data)
    return Ruleset.read(laid_over(parent.data() | {"about": ""}, {**data, **sources, "extends": parent.name}))


def changes_from(rules: Ruleset, parent: Ruleset) -> Data:
    """The least that `parent.variant` needs to give these rules."""
    mine, theirs = rules.data(), parent.data()
    changes = {key: _changed(mine[key], theirs[key]) for key in SECTIONS if mine[key] != theirs[key]}
    for table, rows, old in (
        (changes.get("skills", {}), rules.skills, parent.skills),
        (changes.get("traps", {}).get("table", {}), rules.traps.table, parent.traps.table),
    ):
        table.update({key: row.brief() for key, row in rows.items() if key not in old})
    gone = [f"skills.{key}" for key in parent.skills if key not in rules.skills]
    gone += [f"lights.{key}" for key in theirs["lights"] if key not in mine["lights"]]
    gone += [f"traps.table.{key}" for key in parent.traps.table if key not in rules.traps.table]
    return ({"remove": gone} if gone else {}) | _without_empty(changes)


def _changed(mine: Any, theirs: Any) -> Any:
    if not (isinstance(mine, dict) and isinstance(theirs, dict)):
        return mine
    changes = {key: _changed(value, theirs.get(key)) for key, value in mine.items() if value != theirs.get(key)}
    if mine.get("values") and {"base", "per_level"} & set(changes):
        changes["values"] = mine["values"]
    # TOML has no null, and a blank reads back as one.
    return {key: "" if value is None else value for key, value in changes.items()}


def _without_empty(changes: Data) -> Data:
    inner = {key: _without_empty(value) if isinstance(value, dict) else value for key, value in changes.items()}
    return {key: value for key, value in inner.items() if value != {}}


def _rows(data: Any, *place: str) -> Data:
    for key in place:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def with_mechanics(data: Data, rules: Ruleset, parent: Ruleset) -> Data:
    """Numbers are written with their mechanic, so they keep their meaning even if the parent is edited by hand."""
    options = {
        key: rules.skills[key].how.options()
        for key, row in _rows(data, "skills").items()
        if key in parent.skills and key in rules.skills and _NUMBERS & set(row)
    }
    return merged(data, {"skills": options}) if options else data


def _reading(skill: Skill | None) -> object:
    return skill and (skill.how, bool(skill.values))


def with_own_rows(data: Data, rules: Ruleset, old: Ruleset, new: Ruleset) -> Data:
    """The rows that the file has edited stay as they are in `rules`, where the `new` parent pulls their ground away."""
    changes = changes_from(rules, new)
    for key, row in _rows(data, "skills").items():
        before, after = old.skills.get(key), new.skills.get(key)
        if key in rules.skills and _reading(before) != _reading(after):
            about_numbers = set(row) & (_NUMBERS | set(rules.skills[key].how.options()))
            if (about_numbers or not (before and after)) and (own := _rows(changes, "skills", key)):
                data = merged(data, {"skills": {key: own}})
    for key in _rows(data, "traps", "table"):
        if (key in old.traps.table) != (key in new.traps.table) and (own := _rows(changes, "traps", "table", key)):
            data = merged(data, {"traps": {"table": {key: own}}})
    return data


def with_own_section(data: Data, section: object, rules: Ruleset, *parents: Ruleset) -> Data:
    """One section stays as it is in `rules` under any of the `parents`. If it is not named, they all do."""
    for key in [str(section)] if section in SECTIONS else SECTIONS:
        data = {name: value for name, value in data.items() if name != key or isinstance(value, dict)}
        for parent in parents:
            changes, said = changes_from(rules, parent), data.get("remove", [])
            if key in changes:
                data = merged(data, {key: changes[key]})
            if gone := [path for path in changes.get("remove", ()) if path.startswith(f"{key}.")]:
                data["remove"] = list(dict.fromkeys([*([said] if isinstance(said, str) else said), *gone]))
    return data
