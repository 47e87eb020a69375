"""Exact odds as pandas objects. The page never imports this, since pandas is slow to load."""

from typing import Any

import pandas as pd

from .odds.criticals import HANDS, critical_odds
from .odds.dice import Spread, spread
from .odds.hands import check_attempts, read_habit, target_odds
from .odds.skills import hand_rules, skill_odds
from .odds.traps import harm_odds
from .rules.character import Character
from .rules.dice import read_dice
from .rules.errors import RulesError, pick
from .rules.hands import HandRules
from .rules.harm import danger_named
from .rules.ruleset import Ruleset
from .rules.scene import read_pace
from .storage.rulesets import as_ruleset


def _series(odds: Spread, index: str) -> "pd.Series[float]":
    return pd.Series(list(odds.values()), pd.Index(list(odds), name=index), name="chance")


def dice_odds(dice: str) -> "pd.Series[float]":
    """Total → exact chance."""
    return _series(spread(read_dice(str(dice))), "total")


def odds(
    rules: Ruleset | str,
    play: str = "best",
    attempts: int = 1,
    *,
    levels: int | None = None,
    character: Character | None = None,
) -> pd.DataFrame:
    """The exact chance of each skill at each level. `play` and `attempts` apply to dealt skills."""
    rules = as_ruleset(rules)
    table = skill_odds(
        rules,
        rules.levels if levels is None else levels,
        read_habit(play),
        check_attempts(attempts),
        character,
    )
    rows = [
        (
            skill,
            level,
            *outlook,
            rules.skills[skill].name,
            rules.skills[skill].mechanic,
            rules.value(skill, level),
        )
        for skill, column in table.items()
        for level, outlook in enumerate(column, 1)
    ]
    return pd.DataFrame(
        rows, columns=["skill", "level", "success", "short", "bust", "name", "mechanic", "value"]
    )


def hand_odds(
    rules: Ruleset | str,
    play: str = "best",
    attempts: int = 1,
    *,
    medium: str | None = None,
    criticals: bool = False,
) -> pd.DataFrame:
    """The exact odds of a hand, by target. `criticals` adds simulated columns, with their 95% intervals."""
    rules, habit = as_ruleset(rules), read_habit(play)
    if medium:
        hand = HandRules.of(rules, "cards" if pick(medium, ("cards", "d12"), "medium") == "cards" else "d12")
    elif len(dealt := hand_rules(rules)) == 1:
        hand = dealt[0]
    else:
        what = "both cards and d12s" if dealt else "no hands"
        raise RulesError(f"{rules.name} deals {what}. Say medium='cards' or medium='d12'.")
    targets = range(2, hand.limit + 1)
    rows: dict[int, dict[str, Any]] = {
        t: row._asdict() for t, row in target_odds(hand, targets, habit, attempts).items()
    }
    for target, pair in critical_odds(hand, targets, habit, attempts).items() if criticals else ():
        for name, found in zip(("critical_success", "critical_bust"), pair, strict=True):
            rows[target] |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
        rows[target]["criticals"] = f"simulated, {HANDS} hands"
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="target"))


def trap_odds(
    rules: Ruleset | str,
    trap: str,
    character: Character | None = None,
    pace: str = "cautious",
    skilled_setter: bool = False,
    modifier: int = 0,
) -> "pd.Series[float]":
    """Wounds → exact chance, for a row of the trap table or a hazard class. Avoiding it counts as 0."""
    rules = as_ruleset(rules)
    danger = danger_named(rules, trap, skilled_setter, modifier)
    return _series(harm_odds(rules, danger, character or Character("Anyone"), read_pace(pace)), "wounds")
