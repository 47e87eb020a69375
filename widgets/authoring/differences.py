"""What differs between two rulesets, in plain words."""

from ..basics.words import capitalised, counted
from ..rules.mechanics.skill import Skill
from ..rules.model.traps import Trap
from ..rules.ruleset import SECTIONS, Ruleset
from .trap_words import describe

SETTINGS = {key: title for key, title in SECTIONS.items() if key != "skills"}
_RESTRICTIONS = ("no_heavy_armour", "needs_gloom", "one_try")


def shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def differences(rules: Ruleset, base: Ruleset) -> list[tuple[str, str]]:
    """Each as its section's title and a sentence."""
    found = [("Skills", text) for text in _skills(rules.as_played(), base.as_played())]
    for key, title in SETTINGS.items():
        if key == "lights":
            found += [(title, text) for text in _lights(rules.lights.data(), base.lights.data())]
            continue
        mine, theirs = getattr(rules, key), getattr(base, key)
        for name, field in type(mine).model_fields.items():
            if name != "table" and (new := getattr(mine, name)) != (old := getattr(theirs, name)):
                found.append((title, f"{field.title}: {shown(new)}, not {shown(old)}."))
    return found + [("Traps", text) for text in _traps(rules.traps.table, base.traps.table)]


def _traps(table: dict[str, Trap], base: dict[str, Trap]) -> list[str]:
    found = []
    for key, trap in table.items():
        if key not in base:
            found.append(f"{trap.name} is new: {describe(trap)}.")
        elif trap != base[key]:
            new, old = (describe(each) + (" (a booby-trap)" if each.booby else "") for each in (trap, base[key]))
            found.append(f"{trap.name}: {new}, not {old}." if new != old else f"{trap.name} is worded differently.")
    return found + [f"There is no {trap.name}." for key, trap in base.items() if key not in table]


def burn_time(rounds: int) -> str:
    return counted(rounds, "round") if rounds else "for ever"


def _lights(lights: dict[str, int], base: dict[str, int]) -> list[str]:
    found = []
    for name, rounds in lights.items():
        title = capitalised(name)
        if name not in base:
            found.append(f"{title} is new: it burns {burn_time(rounds)}.")
        elif rounds != base[name]:
            found.append(f"{title}: burns {burn_time(rounds)}, not {burn_time(base[name])}.")
    return found + [f"There is no {name}." for name in base if name not in lights]


def _skills(rules: Ruleset, base: Ruleset) -> list[str]:
    alike: dict[str, list[str]] = {}
    for key, skill in rules.skills.items():
        if not (old := base.skills.get(key)):
            alike.setdefault("new", []).append(skill.name)
            continue
        changes = [f"called {old.name} in {base.name}"] if skill.name != old.name else []
        levels = range(1, max(rules.levels, base.levels) + 1)
        if skill.how != old.how:
            changes.append(f"{skill.how}, not {old.how}")
        # A target is a target on cards or on d12s, but cannot be set beside a percentage.
        comparable = skill.how.number == old.how.number
        if comparable and (changed := [n for n in levels if rules.value(key, n) != base.value(key, n)]):
            first, more = changed[0], len(changed) - 1
            others = f", and {counted(more, 'other level differs', 'other levels differ')}" if more else ""
            changes.append(f"{rules.value(key, first):g} at level {first}, not {base.value(key, first):g}{others}")
        for name in _RESTRICTIONS:
            if getattr(skill, name) != getattr(old, name):
                changes.append(f"“{Skill.model_fields[name].title}” is {shown(getattr(skill, name))}")
        for change in changes:
            alike.setdefault(change, []).append(skill.name)
    if missing := [skill.name for key, skill in base.skills.items() if key not in rules.skills]:
        alike["missing"] = missing
    return [f"{', '.join(names)}: {change}." for change, names in alike.items()]
