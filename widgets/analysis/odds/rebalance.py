"""Work out the table whose odds come nearest to another ruleset's."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...rules.engine.chances import skill_chance
from ...rules.model.character import Character
from ...rules.ruleset import Ruleset
from .skills import decided_by_traps, outlooks, prepare, skill_odds

if TYPE_CHECKING:
    from ..hands.targets import Habit


def nearest_values(
    rules: Ruleset, key: str, goals: Iterable[float], play: "Habit", attempts: int, character: Character | None
) -> list[float]:
    """For each chance, the whole number that gives the nearest. Of equals, the one nearest to today's wins."""
    prepare(rules, play, attempts)
    values, anyone = rules.skills[key].how.worth_trying(rules.hand), character or Character("Anyone")
    # A table with every possible number in it, one a level, asks the real rules what each is worth.
    trial = rules.model_copy(update={"skills": {key: rules.skills[key].model_copy(update={"values": tuple(values)})}})
    chances = [skill_chance(trial, anyone.model_copy(update={"level": n + 1}), key) for n in range(len(values))]
    worth = dict(zip(values, (each.success for each in outlooks(chances, play, attempts)), strict=True))

    def nearest(goal: float, today: float) -> float:
        return min((round(abs(worth[value] - goal), 12), abs(value - today), value) for value in values)[2]

    return [nearest(goal, rules.value(key, level)) for level, goal in enumerate(goals, 1)]


def rebalanced(
    rules: Ruleset,
    to: Ruleset,
    name: str,
    play: "Habit" = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> Ruleset:
    """Each skill keeps its mechanic. One that `to` lacks, or that the traps section decides, keeps its numbers too."""
    goals = skill_odds(to, max(rules.levels, to.levels), play, attempts, character)
    skills = {
        key: {"values": nearest_values(rules, key, (each.success for each in goals[key]), play, attempts, character)}
        for key in rules.skills
        if key in goals and not decided_by_traps(rules, key)
    }
    return rules.variant(name or f"{rules.name[:35]} balanced to {to.name[:30]}", skills=skills)


def with_mechanic(rules: Ruleset, keys: Iterable[str], changes: dict[str, object]) -> Ruleset:
    """Some skills under another mechanic or die, with numbers that keep their odds as near as they can be."""
    # The table's own numbers are converted, even while the traps section overrides them.
    table = rules.but(traps=rules.traps.but(percentile=False))
    odds, skills = skill_odds(table, rules.levels), dict(rules.skills)
    for key in keys:
        if (skill := rules.skills[key].under(**changes)).how != rules.skills[key].how:
            goals = [each.success for each in odds[key]]
            skills[key] = skill.but(values=nearest_values(table.but(skills={key: skill}), key, goals, "best", 1, None))
    return rules.but(skills=skills)
