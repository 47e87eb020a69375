"""A whole ruleset, and how one is laid over another."""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil
from typing import Any, Self

from pydantic import Field, field_validator

from ..basics.errors import RulesError
from ..basics.names import pick, plain
from ..basics.records import Name, Record, Words, merged
from .mechanics.characteristic import Characteristic
from .mechanics.contract import Mechanic
from .mechanics.skill import Skill
from .mechanics.x_in_n import XInN
from .model import settings
from .model.character import MOST_LEVEL, Character

MOST_SKILLS = 40
# The skills that the game acts on.
OPEN_LOCKS, REMOVE_TRAPS, PICK_POCKETS, CLIMB = "open_locks", "remove_traps", "pick_pockets", "climb"
MOVE_SILENTLY, HIDE, LISTEN = "move_silently", "hide_in_shadows", "hear_noise"
# Checks that are not in the skill table. A look is a search that finds no traps, which anyone can make.
SEARCH, LOOK, AMBUSH, HIDE_BODY = "search", "look_around", "spring_ambush", "hide_a_body"
OTHER_CHECKS = {SEARCH: "Search", LOOK: "Look around", AMBUSH: "Ambush", HIDE_BODY: "Hide a body"}
HEADER = ("name", "extends", "about")


class Ruleset(Record):
    name: Name
    extends: str = ""
    about: Words = ""
    skills: dict[Name, Skill] = Field(min_length=1, max_length=MOST_SKILLS, title="Skills")
    checks: settings.Checks = Field(title="Checks")
    pockets: settings.Pockets = Field(title="Picking pockets")
    hand: settings.Hands = Field(title="Dealt hands")
    rounds: settings.Rounds = Field(title="Rounds and movement")
    patrols: settings.Patrols = Field(title="Patrols")
    alarm: settings.Alarm = Field(title="The alarm")
    lights: settings.Lights = Field(title="Lights")
    wandering: settings.Wandering = Field(title="Wandering monsters")
    hazards: settings.Hazards = Field(title="Hazards")
    traps: settings.Traps = Field(title="Traps")
    defaults: settings.Defaults = Field(title="Character defaults")

    @field_validator("skills")
    @classmethod
    def _check_skills(cls, skills: dict[str, Skill]) -> dict[str, Skill]:
        for key in OTHER_CHECKS.keys() & skills:
            raise RulesError(f"the id “{key}” is taken by one of the game's own checks. Use another.", (key,))
        names = [plain(skill.name) for skill in skills.values()]
        for skill_id, skill in skills.items():
            if names.count(plain(skill.name)) > 1:
                raise RulesError(f"two skills are called “{skill.name}”.", (skill_id, "name"))
        return skills

    def variant(self, name: str, **changes: Any) -> Self:
        """A house rule. Give a section a dict of changes, or another ruleset to take it from.

        `remove=["skills.climb"]` takes rows out of the tables.
        """
        return self.read(laid_over(self.data() | {"about": ""}, changes) | {"name": name, "extends": self.name})

    def skill_id(self, name: str) -> str:
        """The id of the skill with this id or name."""
        if name in self.skills:
            return name
        named = (key for key, skill in self.skills.items() if plain(skill.name) == plain(name))
        return next(named, None) or pick(name, self.skills, f"skill in {self.name}")

    @property
    def skill_names(self) -> dict[str, str]:
        return {key: skill.name for key, skill in self.skills.items()}

    def skill_name(self, skill_id: str) -> str:
        skill = self.skills.get(skill_id)
        return skill.name if skill else OTHER_CHECKS.get(skill_id) or skill_id.replace("_", " ").title()

    def trap_id(self, name: str) -> str:
        """The id of the trap with this id or name."""
        table = self.traps.table
        if name in table:
            return name
        named = (key for key, row in table.items() if name and plain(name) in map(plain, (row.name, row.also_called)))
        return next(named, None) or pick(name, table, f"trap in {self.name}")

    def played(self, skill_id: str) -> Skill:
        """A skill as it is checked, which for finding and disarming traps is for the traps section to say."""
        if self.traps.percentile and skill_id in (SEARCH, REMOVE_TRAPS):
            test = Characteristic("initiative" if skill_id == SEARCH else "dexterity")
            return _level_free(self.skill_name(skill_id), test, 0)
        if skill_id in (SEARCH, LOOK):
            sides = self.hazards.search_sides
            return _level_free("Search", XInN(sides), min(self.hazards.search_chance, sides))
        return self.skills[skill_id]

    def as_played(self) -> Self:
        """With the skill table that is really checked. Whatever shows a chance shows this."""
        return self.model_copy(update={"skills": {key: self.played(key) for key in self.skills}})

    def column(self, skill_id: str) -> tuple[float, ...]:
        """A skill's number at each level, down to the row that all higher levels use."""
        return self.numbers(self.skills[skill_id])

    def numbers(self, skill: Skill) -> tuple[float, ...]:
        if skill.values:
            return skill.values
        return _steps(skill.base, skill.per_level, skill.most, self.checks.first_level_counts)

    def value(self, skill_id: str, level: int) -> float:
        column = self.column(skill_id)
        return column[min(level, len(column)) - 1]

    @property
    def levels(self) -> int:
        return max(len(self.column(skill_id)) for skill_id in self.skills)

    def stat(self, character: Character, name: str) -> int:
        """A number from the sheet, or the default for a sheet that lacks it."""
        value: int | None = getattr(character, name)
        if value is not None:
            return value
        return self.stat(character, "armour") if name == "leg_armour" else int(getattr(self.defaults, name))


@lru_cache(maxsize=64)
def _level_free(name: str, how: Mechanic, number: int) -> Skill:
    return Skill(name=name, values=(number,), **how.options())


SECTIONS = {key: str(field.title) for key, field in Ruleset.model_fields.items() if key not in HEADER}


def laid_over(parent: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The data of a ruleset that extends `parent`."""
    taken = {key: value.data().get(key) for key, value in changes.items() if isinstance(value, Ruleset)}
    own = {key: value for key, value in changes.items() if key not in taken and key != "remove"}
    data = merged({**parent, **taken}, own)
    paths = changes.get("remove", [])
    for path in [paths] if not isinstance(paths, list | tuple) else paths:
        section, _, key = str(path).partition(".")
        if section in ("skills", "lights") and isinstance(data.get(section), dict):
            data[section] = {k: row for k, row in data[section].items() if k != key}
        elif section == "traps" and key.startswith("table.") and isinstance(_trap_table(data), dict):
            rows = {k: row for k, row in _trap_table(data).items() if f"table.{k}" != key}
            data["traps"] = data["traps"] | {"table": rows}
        else:
            raise RulesError(f"“{path}” is not like skills.climb or traps.table.pit.", ("remove",))
    _follow_formulas(data, own)
    return data


def _trap_table(data: dict[str, Any]) -> Any:
    return data["traps"].get("table") if isinstance(data.get("traps"), dict) else None


def _follow_formulas(data: dict[str, Any], changes: Mapping[str, Any]) -> None:
    """A skill that is given a formula and no table must not go on using its parent's table."""
    if isinstance(skills := changes.get("skills"), Mapping):
        for key, skill in skills.items():
            if isinstance(skill, Mapping) and "values" not in skill and {"base", "per_level"} & set(skill):
                data["skills"] = merged(data["skills"], {key: {"values": []}} if key in data["skills"] else {})


@lru_cache(maxsize=256, typed=True)
def _steps(base: float, per_level: float, most: float, first_level_counts: bool) -> tuple[float, ...]:
    first = base + per_level if first_level_counts else base
    rows = 1 + (ceil(max(0, most - first) / per_level) if per_level else 0)
    return tuple(min(first + per_level * row, most) for row in range(min(rows, MOST_LEVEL)))
