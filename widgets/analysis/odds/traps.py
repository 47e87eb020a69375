"""The exact distribution of the harm that a trap does."""

from collections.abc import Callable

from ...basics.dice import Dice
from ...rules.engine.harm import Blow, Danger, attack, blows
from ...rules.engine.position import Pace
from ...rules.mechanics.contract import Roll
from ...rules.model.character import Character
from ...rules.ruleset import Ruleset
from .dice import Spread, added, mapped, spread
from .skills import roll_odds


def _wounds(blow: Blow, totals: Callable[[Dice], Spread]) -> Spread:
    return mapped(totals(blow.dice), blow.wounds)


def _unless_avoided(harm: Spread, test: Roll | None) -> Spread:
    avoid = roll_odds(test) if test else 0
    mixed = {0: 0.0} | {wounds: chance * (1 - avoid) for wounds, chance in harm.items()}
    mixed[0] += avoid
    return {wounds: chance for wounds, chance in mixed.items() if chance}


def harm_odds(
    rules: Ruleset,
    danger: Danger,
    victim: Character,
    pace: Pace = "cautious",
    totals: Callable[[Dice], Spread] = spread,
) -> Spread:
    """Wounds → chance, any excess over the victim's hit points included. Nobody is let out from a ceiling."""
    trap, harm = danger.trap, {0: 1.0}
    first, second = danger.tests(rules, victim, pace) or (None, None)
    for blow in blows(rules, trap, victim):
        harm = added(harm, _wounds(blow, totals))
    if trap.spikes is not None:
        harm = added(harm, _unless_avoided(_wounds(attack(rules, victim, trap.spikes), totals), second))
    if trap.crush_rounds:
        harm = mapped(harm, lambda wounds: max(wounds, rules.stat(victim, "hit_points")))
    return _unless_avoided(harm, first)


def mean(odds: Spread) -> float:
    return sum(total * chance for total, chance in odds.items())


def at_least(odds: Spread, least: int) -> float:
    return sum(chance for total, chance in odds.items() if total >= least)
