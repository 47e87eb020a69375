"""What a character needs for a check, itemised. Play rolls it, and the odds are worked out from it."""

from functools import partial

from ..mechanics.contract import Chance, Term, Trial
from ..mechanics.skill import Skill
from ..model.character import Character
from ..ruleset import PICK_POCKETS, Ruleset


def _row(rules: Ruleset, skill: Skill, level: int) -> tuple[float, str]:
    numbers, word = rules.numbers(skill), rules.checks.level_word
    number = numbers[min(level, len(numbers)) - 1]
    if skill.values:
        return number, f"{number:g} at {word} {level}" if len(numbers) > 1 else f"{number:g}"
    counted = level if rules.checks.first_level_counts else level - 1
    cap = f", at most {skill.most}" if skill.base + counted * skill.per_level > skill.most else ""
    return number, f"{skill.base} + {counted} {word} × {skill.per_level}{cap}"


def skill_chance(rules: Ruleset, character: Character, skill_id: str, modifier: int = 0, victim: int = 0) -> Chance:
    """A positive modifier always helps."""
    skill = rules.played(skill_id)
    bonuses: tuple[Term, ...] = ((modifier, "modifier"),)
    pockets = rules.pockets if skill_id == PICK_POCKETS else None
    row, stat = partial(_row, rules, skill), partial(rules.stat, character)
    return skill.how.chance(Trial(row, character.level, bonuses, stat, rules.checks, rules.hand, pockets, victim))
