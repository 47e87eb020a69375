"""Exact distributions of dice."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from ...basics.dice import Dice, Group
from .pools import pool_odds
from .sums import Effort, Odds, plus

# What the odds of exploding dice leave out is less than this.
LEFT_OUT = 1e-10
# So few pairs of totals are added sooner in plain Python than numpy can begin.
_FEW_PAIRS = 400
Spread = dict[int, float]


def _group(group: Group, effort: Effort) -> Odds:
    totals, chances = odds = _dice(group.dice, effort)
    if not group.edge:
        return odds
    # One roll is this total, and the other is the same or loses to it.
    beaten = np.cumsum(chances) if group.edge == "advantage" else np.cumsum(chances[::-1])[::-1]
    return Odds(totals, chances * (2 * beaten - chances))


def _dice(dice: Dice, effort: Effort) -> Odds:
    # Terms with one multiplier are summed before it spreads them out.
    alike = defaultdict(list)
    for term in dice.pools:
        odds = _group(term, effort) if isinstance(term, Group) else pool_odds(term, effort)
        alike[abs(term.times)].append(odds if term.times > 0 else Odds(-odds.totals[::-1], odds.chances[::-1]))
    result = Odds(np.array([dice.bonus], np.int64), np.ones(1))
    for times in sorted(alike):
        totals, chances = reduce(lambda a, b: plus(a, b, effort), alike[times])
        result = plus(result, Odds(totals * times, chances), effort)
    if not dice.test:
        return result
    passes = result.among(dice.test.within(int(result.totals[0]), int(result.totals[-1])))
    return Odds.listed(0, np.bincount(passes, result.chances, 2).astype(np.float64))


@lru_cache(maxsize=16)
def odds_of(dice: Dice) -> Odds:
    """The result is shared: do not change it."""
    return _dice(dice, Effort(dice))


def _as_spread(odds: Odds) -> Spread:
    return dict(zip(odds.totals.tolist(), odds.chances.tolist(), strict=True))


def spread(dice: Dice) -> Spread:
    """Total → chance, in rising order."""
    return _as_spread(odds_of(dice))


def caveat(dice: Dice) -> str:
    return f"The longest explosions are left out: their chance is under {LEFT_OUT:g}." if dice.explodes else ""


def mapped(odds: Spread, change: Callable[[int], int]) -> Spread:
    result: Spread = defaultdict(float)
    for total, chance in odds.items():
        result[change(total)] += chance
    return dict(sorted(result.items()))


def as_odds(odds: Mapping[int, float]) -> Odds:
    totals = sorted(odds)
    return Odds(np.array(totals, np.int64), np.array([odds[total] for total in totals], np.float64))


def added(first: Spread, second: Spread) -> Spread:
    if len(first) == 1 or len(first) * len(second) <= _FEW_PAIRS:
        result: Spread = defaultdict(float)
        for (one, chance), (other, other_chance) in product(first.items(), second.items()):
            result[one + other] += chance * other_chance
        return dict(sorted(result.items()))
    return _as_spread(plus(as_odds(first), as_odds(second), Effort("That damage")))
