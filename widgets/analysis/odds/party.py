"""What each member of a party needs at each skill, and who is best at it."""

from collections.abc import Sequence
from typing import NamedTuple

from ...rules.engine.attempts import barred_by_sheet
from ...rules.engine.chances import skill_chance
from ...rules.model.character import Character
from ...rules.ruleset import Ruleset
from .skills import outlooks


class Prospect(NamedTuple):
    """One character at one skill. `needs` is what the rules ask for, or else what rules it out.

    One is `best` only if somebody in the party is worse.
    """

    needs: str
    success: float | None = None
    best: bool = False


def prospects(rules: Ruleset, party: Sequence[Character], with_odds: bool = True) -> dict[str, list[Prospect]]:
    """By skill id, in the party's order. Without odds, no hand has to be solved."""
    return {skill: _at_skill(rules, party, skill, with_odds) for skill in rules.skills}


def _at_skill(rules: Ruleset, party: Sequence[Character], skill: str, with_odds: bool) -> list[Prospect]:
    barred = {each.name: barred_by_sheet(rules, each, skill) for each in party}
    chances = {each.name: skill_chance(rules, each, skill) for each in party if not barred[each.name]}
    ends = zip(chances, outlooks(chances.values()), strict=True) if with_odds else ()
    odds = {name: end.success for name, end in ends}
    most, least = max(odds.values(), default=0), min((odds.get(name, 0) for name in barred), default=0)
    return [
        Prospect(lack or chances[name].label, odds.get(name), odds.get(name) == most > least)
        for name, lack in barred.items()
    ]
