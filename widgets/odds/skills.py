"""The chance of each skill at each level."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..rules.chances import Chance, skill_chance
from ..rules.character import MOST_LEVEL, Character
from ..rules.errors import RulesError
from ..rules.hands import HandRules
from ..rules.ruleset import Ruleset

if TYPE_CHECKING:
    from .hands import Habit, Progress


class Outlook(NamedTuple):
    """For a roll of a die, `short` is a plain failure and `bust` is 0."""

    success: float
    short: float
    bust: float


def hand_rules(rules: Ruleset) -> list[HandRules]:
    """One for each medium that the ruleset deals."""
    media = {skill.mechanic for skill in rules.skills.values()}
    return [HandRules.of(rules, medium) for medium in ("cards", "d12") if medium in media]


def is_ready(rules: Ruleset, play: "Habit" = "best", attempts: int = 1) -> bool:
    """Whether every target's odds are a look-up."""
    if not (dealt := hand_rules(rules)):
        return True
    from .hands import is_solved

    return all(is_solved(hand, range(1, hand.limit + 2), play, attempts) for hand in dealt)


def prepare(rules: Ruleset, play: "Habit" = "best", attempts: int = 1, progress: "Progress | None" = None) -> None:
    """Solve every target at once, which costs little more than solving a few."""
    for hand in hand_rules(rules):
        from .hands import target_odds

        target_odds(hand, range(1, hand.limit + 2), play, attempts, progress)


def outlooks(rules: Ruleset, chances: Iterable[Chance], play: "Habit" = "best", attempts: int = 1) -> list[Outlook]:
    """`attempts` applies to hands, where it changes how they are played. A die is rolled once."""
    chances, dealt = list(chances), {}
    for medium in ("cards", "d12"):
        if targets := {chance.number for chance in chances if chance.medium == medium}:
            from .hands import target_odds

            dealt[str(medium)] = target_odds(HandRules.of(rules, medium), targets, play, attempts)
    return [
        Outlook(*dealt[each.medium][each.number])
        if each.medium != "die"
        else Outlook(each.number / each.sides, 1 - each.number / each.sides, 0.0)
        for each in chances
    ]


def skill_odds(
    rules: Ruleset, levels: int, play: "Habit" = "best", attempts: int = 1, character: Character | None = None
) -> dict[str, list[Outlook]]:
    """By skill, from level 1 up. `character` gives the characteristics, for skills that use one."""
    if not isinstance(levels, int) or not 1 <= levels <= MOST_LEVEL:
        raise RulesError(f"Levels run from 1 to {MOST_LEVEL}, not {levels}.")
    prepare(rules, play, attempts)
    anyone = character or Character("Anyone")
    sheets = [anyone.model_copy(update={"level": level}) for level in range(1, levels + 1)]
    found = outlooks(rules, (skill_chance(rules, s, skill) for skill in rules.skills for s in sheets), play, attempts)
    return {skill: found[n * levels : (n + 1) * levels] for n, skill in enumerate(rules.skills)}
