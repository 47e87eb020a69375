"""What a character needs to roll, itemised."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Literal

from .character import Character
from .ruleset import SEARCH, Ruleset
from .scene import CARE, Pace


@dataclass(frozen=True)
class Chance:
    """A roll of `number` or less on a die of `sides`, or a hand whose target is `number`."""

    medium: Literal["die", "cards", "d12"]
    number: int
    sides: int
    label: str
    working: str

    @cached_property
    def itemised(self) -> str:
        """What follows the label. A plain look-up does not say its number twice."""
        if row := re.fullmatch(r"[\d.]+( at [^−+(,]+ \d+)", self.working):
            return row[1]
        return f" = {self.working}" * bool(self.working)

    def __str__(self) -> str:
        return self.label + self.itemised


def _signed(amount: float, why: str) -> str:
    return f" {'−' if amount < 0 else '+'} {abs(amount):g} {why}" if amount else ""


def _percent(total: float, working: str, most: int = 100, under: bool = False) -> Chance:
    if under:
        total, working = total - 1, working + " − 1 to roll under"
    percent = round(min(max(total, 0), most), 2)
    if abs(percent - total) > 1e-6:
        working += f", kept to {percent:g}"
    # A chance such as 99.1% is rolled on a finer die, so that play and the odds agree.
    scale = next(scale for scale in (1, 10, 100) if abs(percent * scale - round(percent * scale)) < 1e-6)
    return Chance("die", round(percent * scale), 100 * scale, f"{percent:g}%", working)


def _x_in_n(x: int, sides: int, working: str) -> Chance:
    number = min(max(x, 0), sides)
    return Chance("die", number, sides, f"{number}-in-{sides}", working + f", kept to {number}" * (number != x))


def stat_test(rules: Ruleset, character: Character, stat: str, *modifiers: tuple[int, str]) -> Chance:
    value = rules.stat(character, stat)
    working = f"{stat.title()} {value}" + "".join(_signed(*modifier) for modifier in modifiers)
    return _percent(value + sum(amount for amount, _ in modifiers), working)


def avoid_chance(
    rules: Ruleset, character: Character, pace: Pace, booby: bool, skilled_setter: bool, modifier: int = 0
) -> Chance:
    manner = CARE[pace] if booby else pace
    return stat_test(
        rules,
        character,
        "initiative",
        (getattr(rules.traps, manner), manner),
        (rules.traps.spot_trap * character.spot_trap, "Spot Trap"),
        (rules.traps.skilled_setter * skilled_setter, "skilled setter"),
        (modifier, "modifier"),
    )


def check_chance(rules: Ruleset, character: Character, skill: str, modifier: int = 0, victim: int = 0) -> Chance:
    """The chance in play, where the traps section decides how a trap is found and disarmed."""
    if rules.traps.percentile and skill in (SEARCH, "remove_traps"):
        return stat_test(rules, character, "initiative" if skill == SEARCH else "dexterity", (modifier, "modifier"))
    if skill == SEARCH:
        x = rules.hazards.search_chance
        return _x_in_n(x + modifier, rules.hazards.search_sides, f"{x}{_signed(modifier, 'modifier')}" * bool(modifier))
    return skill_chance(rules, character, skill, modifier, victim)


def skill_chance(rules: Ruleset, character: Character, skill_id: str, modifier: int = 0, victim: int = 0) -> Chance:
    """The chance by the skill table. A positive modifier always helps."""
    skill, level, word = rules.skills[skill_id], character.level, rules.checks.level_word
    pockets = rules.pockets
    above = max(0, victim - pockets.safe_level) if skill_id == "pick_pockets" else 0
    value = rules.value(skill_id, level)
    row = f"{value:g} at {word} {level}"

    if skill.mechanic == "cards" or skill.mechanic == "d12":
        if above and pockets.levels_per_step:
            lost = ceil(above / pockets.levels_per_step)
            counted = max(1, level - lost)
            value = rules.value(skill_id, counted)
            floor = ", never below 1" * (level - lost < 1)
            row = f"{value:g} at {word} {counted} ({word} {level} − {lost} for a level {victim} victim{floor})"
        target = max(1, int(value) - modifier)
        return Chance(skill.mechanic, target, 0, f"target {target}", row + _signed(-modifier, "modifier"))
    if skill.mechanic == "x_in_n":
        return _x_in_n(int(value) + modifier, skill.sides, row + _signed(modifier, "modifier"))
    if skill.mechanic == "characteristic":
        bonuses = (int(value), f"at {word} {level}"), (modifier, "modifier")
        return stat_test(rules, character, skill.characteristic, *bonuses)

    if not skill.values:
        counted = level - (not rules.checks.first_level_counts)
        row = f"{skill.base} + {counted} {word} × {skill.per_level}"
        row += f", at most {skill.most}" * (skill.base + counted * skill.per_level > skill.most)
    penalty = above * pockets.percent_per_level
    return _percent(
        value - penalty + modifier,
        row + _signed(-penalty, f"for a level {victim} victim") + _signed(modifier, "modifier"),
        most=pockets.most if skill_id == "pick_pockets" else 100,
        under=not rules.checks.equal_succeeds,
    )
