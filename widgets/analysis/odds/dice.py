"""Exact distributions of dice."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from ...rules.errors import RulesError
from ...rules.model.dice import Dice, Pool

MOST_PAIRS = 5_000_000
Spread = dict[int, float]


def _pool(pool: Pool) -> NDArray[np.float64]:
    """The chance of each sum of the kept dice, from the least up."""
    sides = pool.sides
    if pool.keep == pool.count:
        result, power, count = np.ones(1), np.full(sides, 1 / sides), pool.count
        while count:
            if count & 1:
                result = np.convolve(result, power)
            if count := count >> 1:
                power = np.convolve(power, power)
        return result
    # Go down the faces. Row n has the sums so far, given that n dice showed higher and all of them count.
    keep, width = pool.keep, pool.keep * (sides - 1) + 1
    rows, done = np.zeros((keep, width)), np.zeros(width)
    rows[0, 0] = 1
    for face in reversed(range(sides)):
        here, following = 1 / (face + 1), np.zeros_like(rows)
        for placed in range(keep):
            left, wanted = pool.count - placed, keep - placed
            showing = [comb(left, n) * here**n * (1 - here) ** (left - n) for n in range(left + 1)]
            for n in range(wanted):
                following[placed + n, n * face :] += showing[n] * rows[placed, : width - n * face]
            done[wanted * face :] += sum(showing[wanted:]) * rows[placed, : width - wanted * face]
        rows = following
    return done[::-1] if pool.lowest else done


@lru_cache(maxsize=64)
def spread(dice: Dice) -> Spread:
    """Total → chance, in rising order. The result is shared: do not change it."""
    by_times: dict[int, tuple[int, NDArray[np.float64]]] = {}
    for pool in dice.pools:
        least, odds = by_times.get(pool.times, (0, np.ones(1)))
        by_times[pool.times] = least + pool.keep, np.convolve(odds, _pool(pool))
    totals, chances = np.array([dice.bonus]), np.ones(1)
    for times, (least, odds) in by_times.items():
        if len(totals) * len(odds) > MOST_PAIRS:
            raise RulesError(f"{dice} has too many different totals to list.")
        sums = np.add.outer(totals, (least + np.arange(len(odds))) * times)
        totals, index = np.unique(sums.ravel(), return_inverse=True)
        chances = np.bincount(index, np.outer(chances, odds).ravel()).astype(np.float64)
    return dict(zip(totals.tolist(), chances.tolist(), strict=True))


def mapped(odds: Spread, change: Callable[[int], int]) -> Spread:
    result: Spread = defaultdict(float)
    for total, chance in odds.items():
        result[change(total)] += chance
    return dict(sorted(result.items()))


def added(first: Spread, second: Spread) -> Spread:
    if len(first) * len(second) > MOST_PAIRS:
        raise RulesError("Those dice have too many different totals to list.")
    result: Spread = defaultdict(float)
    for a, p in first.items():
        for b, q in second.items():
            result[a + b] += p * q
    return dict(sorted(result.items()))
