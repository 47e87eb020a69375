"""The odds of one pool of like dice. A list of chances here is for each total from the least up."""

from math import factorial

import numpy as np
from numpy.typing import NDArray

from ...basics.dice import Condition, Die, Pool
from ...basics.dice_notation import MOST_DICE
from .sums import FOURIER, MOST_DIRECT, Chances, Effort, Odds, convolved, fourier_length, without_noise

_FACTORIALS = np.array([float(factorial(n)) for n in range(MOST_DICE + 1)])
# Each time that exploding dice are added, their highest totals are let go, up to this chance.
_TAIL = 1e-15
# What a call into numpy costs, as work.
_CALL = 10_000


def pool_odds(pool: Pool, effort: Effort) -> Odds:
    least, die = pool.die.ends[0], _die(pool.die, effort)
    if pool.counts:
        return Odds.listed(0, _counted(Odds.listed(least, die), pool, pool.counts))
    if pool.keep == pool.count:
        chances = _summed(die, pool.count, bool(pool.die.explode), effort)
    elif pool.lowest:
        chances = _highest(die[::-1], pool.count, pool.keep, effort)[::-1]
    else:
        chances = _highest(die, pool.count, pool.keep, effort)
    return Odds.listed(least * pool.keep, chances)


def _die(die: Die, effort: Effort) -> Chances:
    least, most = die.ends
    effort.spend(200 * (most - least), most - least)
    last = {face: chance for face, chance in die.throws.items() if face not in die.exploding}
    ending = np.bincount(np.array(list(last)) - least, list(last.values())).astype(np.float64)
    if not die.exploding:
        return ending
    # Any run of throws that explode, and then one that does not.
    first = min(die.exploding)
    again = np.bincount(np.array(list(die.exploding)) - first, list(die.exploding.values())).astype(np.float64)
    chances, run = np.zeros(most - least + 1), ending
    for throws in range(die.depth):
        chances[throws * first : throws * first + len(run)] += run
        if throws + 1 < die.depth:
            effort.spend(_CALL)
            run = convolved(run, again, effort)
    return chances


def _summed(die: Chances, count: int, endless: bool, effort: Effort) -> Chances:
    if (count * len(die)) ** 2 > MOST_DIRECT and die.min() == die.max():
        return _summed_evenly(len(die), count, effort)

    def both(first: Chances, second: Chances) -> Chances:
        chances = convolved(first, second, effort)
        effort.spend(_CALL, len(chances))
        return chances[: len(chances) - np.cumsum(chances[::-1]).searchsorted(_TAIL)] if endless else chances

    result = die
    for bit in f"{count:b}"[1:]:
        result = both(result, result)
        if bit == "1":
            result = both(result, die)
    return result


def _summed_evenly(sides: int, count: int, effort: Effort) -> Chances:
    """Each die is a moving average. Only the rising half is worked out, where subtracting loses no precision."""
    effort.spend(15 * count * count * sides)
    chances = np.full(sides, 1 / sides)
    for _ in range(count - 1):
        size = len(chances) + sides - 1
        rising = np.cumsum(chances[: (size + 1) // 2])
        rising[sides:] -= rising[:-sides].copy()
        rising /= sides
        chances = np.concatenate([rising, rising[: size // 2][::-1]])
    return chances


def _ways(count: int, first: NDArray[np.int64], second: NDArray[np.int64]) -> Chances:
    """Of dealing the dice into heaps of these two sizes and one of the rest."""
    rest = count - first - second
    ways = _FACTORIALS[count] / (_FACTORIALS[first] * _FACTORIALS[second] * _FACTORIALS[np.maximum(rest, 0)])
    return np.where(rest >= 0, ways, 0)


def _counted(die: Odds, pool: Pool, counts: Condition) -> Chances:
    """A die that is kept ahead of the counted ones takes the place of one."""
    counted = counts.within(int(die.totals[0]), int(die.totals[-1]))
    below, above = die.chances[die.totals < counted.start].sum(), die.chances[die.totals >= counted.stop].sum()
    ahead, behind = (below, above) if pool.lowest else (above, below)
    if pool.keep == pool.count:
        ahead, behind = 0, ahead + behind
    first, hits = np.arange(pool.count + 1 if ahead else 1)[:, None], np.arange(pool.count + 1)
    chances = _ways(pool.count, first, hits) * ahead**first * die.chances[die.among(counted)].sum() ** hits
    chances *= behind ** np.maximum(pool.count - first - hits, 0)
    return np.bincount(np.clip(pool.keep - first, 0, hits).ravel(), chances.ravel()).astype(np.float64)


def _highest(die: Chances, count: int, keep: int, effort: Effort) -> Chances:
    """Take each face in turn as that of the lowest die kept, with 0, 1, 2… dice above it.

    The sum is then `keep` times that face, plus what those dice show beyond it.
    """
    faces, size = np.flatnonzero(die), keep * (len(die) - 1) + 1
    effort.spend(len(faces) * keep * (100 * (count - keep + 1) + _CALL), size)
    above, below = np.arange(keep)[:, None], np.arange(count - keep + 1)
    level, lower = die[faces, None, None], np.concatenate([[0], np.cumsum(die)])[faces, None, None]
    weights = (_ways(count, above, below) * level ** (count - above - below) * lower**below).sum(axis=2)
    result = np.zeros(size)
    if keep == 1:
        result[faces] = weights[:, 0]
        return result
    direct = len(faces) * keep * size * (len(die) + 75) // 6
    is_direct = direct <= min(MOST_DIRECT, effort.left // 2)
    effort.spend(direct if is_direct else len(faces) * size * (FOURIER + 4 * keep) // 2)
    for face, weight in zip(faces.tolist(), weights.tolist(), strict=True):
        beyond = die[face:].copy()
        beyond[0] = 0
        result[keep * face :] += (_powers if is_direct else _powers_by_fourier)(beyond, weight)[: size - keep * face]
    return result if is_direct else without_noise(result)


def _powers(die: Chances, weights: list[float]) -> Chances:
    """The sum of no dice, one die, two dice and so on, each with its weight. It has room for one die more."""
    result = np.zeros(len(die))
    result[0] = weights[-1]
    for weight in weights[-2::-1]:
        result = np.convolve(result, die)
        result[0] += weight
    return result


def _powers_by_fourier(die: Chances, weights: list[float]) -> Chances:
    length = fourier_length(len(weights) * len(die))
    waves = np.fft.rfft(die, length)
    result = np.full_like(waves, weights[-1])
    for weight in weights[-2::-1]:
        result *= waves
        result += weight
    return np.fft.irfft(result, length)
