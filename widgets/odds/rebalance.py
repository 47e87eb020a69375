"""Work out the table whose odds come nearest to another ruleset's."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..rules.chances import skill_chance
from ..rules.character import Character
from ..rules.ruleset import Ruleset
from ..rules.tables import Skill
from .skills import outlooks, prepare, skill_odds

if TYPE_CHECKING:
    from .hands import Habit


def _reachable(rules: Ruleset, skill: Skill) -> range:
    spans = {"percent": range(101), "x_in_n": range(skill.sides + 1), "characteristic": range(-100, 101)}
    return spans.get(skill.mechanic, range(2, rules.hand.bust_above + 1))


def nearest_values(
    rules: Ruleset, key: str, goals: Iterable[float], play: "Habit", attempts: int, character: Character | None
) -> list[float]:
    """For each chance, the whole number that gives the nearest. Of equals, the one nearest to today's wins."""
    prepare(rules, play, attempts)
    values, anyone = _reachable(rules, rules.skills[key]), character or Character("Anyone")
    # A table with every possible number in it, one a level, asks the real rules what each is worth.
    trial = rules.model_copy(update={"skills": {key: rules.skills[key].model_copy(update={"values": tuple(values)})}})
    chances = [skill_chance(trial, anyone.model_copy(update={"level": n + 1}), key) for n in range(len(values))]
    worth = dict(zip(values, (each.success for each in outlooks(rules, chances, play, attempts)), strict=True))
    return [
        min(values, key=lambda value: (round(abs(worth[value] - goal), 12), abs(value - rules.value(key, level))))
        for level, goal in enumerate(goals, 1)
    ]


def rebalanced(
    rules: Ruleset,
    to: Ruleset,
    name: str,
    play: "Habit" = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> Ruleset:
    """Each skill keeps its mechanic. One that `to` lacks keeps its numbers too."""
    goals = skill_odds(to, max(rules.levels, to.levels), play, attempts, character)
    skills = {
        key: {"values": nearest_values(rules, key, (each.success for each in goals[key]), play, attempts, character)}
        for key in rules.skills
        if key in goals
    }
    return rules.variant(name or f"{rules.name[:35]} balanced to {to.name[:30]}", skills=skills)


def with_mechanic(rules: Ruleset, key: str, changes: dict[str, object]) -> Ruleset:
    """One skill under another mechanic or die, with numbers that keep its odds as near as they can be."""
    goals = [each.success for each in skill_odds(rules, rules.levels)[key]]
    changed = rules.but(skills=rules.skills | {key: rules.skills[key].but(**changes, values=[1])})
    values = nearest_values(changed, key, goals, "best", 1, None)
    return changed.but(skills=changed.skills | {key: changed.skills[key].but(values=values)})
