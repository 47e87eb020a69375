"""The chance of each skill at each level."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from ...basics.dice import Dice
from ...basics.errors import RulesError
from ...rules.engine.chances import skill_chance
from ...rules.mechanics.contract import Chance, Deal, Roll
from ...rules.mechanics.hands import HandRules
from ...rules.model.character import MOST_LEVEL, Character
from ...rules.ruleset import Ruleset
from ..heists.jobs import Progress
from .endings import Outlook

if TYPE_CHECKING:
    from ..hands.targets import Habit


def hand_rules(rules: Ruleset) -> list[HandRules]:
    """One for each medium that the ruleset deals."""
    dealt = (rules.played(key).how.deals(rules.hand) for key in rules.skills)
    return sorted({hand for hand in dealt if hand}, key=lambda hand: hand.medium)


def decided_by_traps(rules: Ruleset, skill: str) -> bool:
    """Whether the traps section puts a test of its own in place of the skill's numbers."""
    return rules.played(skill) is not rules.skills[skill]


def is_ready(rules: Ruleset, play: "Habit" = "best", attempts: int = 1) -> bool:
    """Whether every target's odds are a look-up."""
    if not (dealt := hand_rules(rules)):
        return True
    from ..hands.targets import is_solved

    return all(is_solved(hand, range(1, hand.limit + 2), play, attempts) for hand in dealt)


def prepare(rules: Ruleset, play: "Habit" = "best", attempts: int = 1, progress: Progress | None = None) -> None:
    """Solve every target at once, which costs little more than solving a few."""
    for hand in hand_rules(rules):
        from ..hands.targets import target_odds

        target_odds(hand, range(1, hand.limit + 2), play, attempts, progress)


def roll_odds(roll: Roll) -> float:
    return len(roll.passing) / sides if (sides := roll.dice.sides) else _chance_of(roll.dice, roll.passing)


@lru_cache(maxsize=4096)
def _chance_of(dice: Dice, passing: range) -> float:
    if len(passing) in (0, dice.most - dice.least + 1):
        return 1.0 if passing else 0.0
    from .dice import odds_of  # numpy loads only for dice that need it

    odds = odds_of(dice)
    return min(1.0, float(odds.chances[odds.among(passing)].sum()))


def _targets(chances: Iterable[Chance]) -> dict[HandRules, set[int]]:
    targets = defaultdict(set)
    for chance in chances:
        if isinstance(chance, Deal):
            targets[chance.rules].add(chance.target)
    return targets


def are_solved(chances: Iterable[Chance], play: "Habit" = "best", attempts: int = 1) -> bool:
    """Whether `outlooks` would only look these up."""
    from ..hands.targets import is_solved

    return all(is_solved(hand, wanted, play, attempts) for hand, wanted in _targets(chances).items())


def outlooks(chances: Iterable[Chance], play: "Habit" = "best", attempts: int = 1) -> list[Outlook]:
    """`attempts` applies to hands, where it changes how they are played. Dice are rolled once."""
    chances = list(chances)
    if targets := _targets(chances):
        from ..hands.targets import target_odds
    solved = {hand: target_odds(hand, wanted, play, attempts) for hand, wanted in targets.items()}

    def outlook(chance: Chance) -> Outlook:
        if isinstance(chance, Deal):
            return solved[chance.rules][chance.target]
        return Outlook(success := roll_odds(cast(Roll, chance)), 1 - success, 0.0)

    return list(map(outlook, chances))


def skill_odds(
    rules: Ruleset, levels: int, play: "Habit" = "best", attempts: int = 1, character: Character | None = None
) -> dict[str, list[Outlook]]:
    """By skill, from level 1 up. `character` gives the characteristics, for skills that use one."""
    if not isinstance(levels, int) or not 1 <= levels <= MOST_LEVEL:
        raise RulesError(f"Levels run from 1 to {MOST_LEVEL}, not {levels}.")
    return odds_at(rules, rules.skills, range(1, levels + 1), play, attempts, character)


def odds_at(
    rules: Ruleset,
    skills: Collection[str],
    levels: Iterable[int],
    play: "Habit" = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> dict[str, list[Outlook]]:
    prepare(rules, play, attempts)
    anyone = character or Character("Anyone")
    # Levels past the end of a table all use its last row.
    levels, last = list(levels), {skill: len(rules.numbers(rules.played(skill))) for skill in skills}
    rows = {skill: [min(level, last[skill]) for level in levels] for skill in skills}
    asked = list(dict.fromkeys((skill, row) for skill in skills for row in rows[skill]))
    sheets = {row: anyone.model_copy(update={"level": row}) for row in {row for _, row in asked}}
    chances = (skill_chance(rules, sheets[row], skill) for skill, row in asked)
    found = dict(zip(asked, outlooks(chances, play, attempts), strict=True))
    return {skill: [found[skill, row] for row in rows[skill]] for skill in skills}
