"""Add independent rolls together, by whichever way is quickest, and refuse work that would take too long."""

from math import gcd, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...basics.errors import RulesError

MOST_TOTALS = 500_000
# Work is counted in multiplications, of which a slow laptop does about this many in half a second.
MOST_WORK = 1_500_000_000
# Up to here, sums are made term by term, which keeps even the least chance to full precision.
MOST_DIRECT = 300_000_000
# What these cost, in that unit: sorting a pair of totals, and a total's share of a Fourier transform.
_PAIR, FOURIER = 600, 300
_LONGEST = 2_000_000

Chances = NDArray[np.float64]


class Odds(NamedTuple):
    """The totals that can come up, in rising order, and the chance of each."""

    totals: NDArray[np.int64]
    chances: Chances

    @classmethod
    def listed(cls, least: int, chances: Chances, stride: int = 1) -> "Odds":
        possible = np.flatnonzero(chances)
        return cls(least + possible * stride, chances[possible])

    def among(self, totals: range) -> NDArray[np.bool_]:
        return (self.totals >= totals.start) & (self.totals < totals.stop)

    @property
    def mean(self) -> float:
        return float(np.average(self.totals, weights=self.chances))

    @property
    def deviation(self) -> float:
        return sqrt(np.average((self.totals - self.mean) ** 2, weights=self.chances))

    def quantile(self, share: float) -> int:
        """The least total that this share of rolls are at or under."""
        return int(self.totals[np.cumsum(self.chances[:-1]).searchsorted(share - 1e-12)])


class Effort:
    """The work left for one answer. It is counted and not timed, so that every machine refuses the same dice."""

    def __init__(self, what: object) -> None:
        self.what, self.left = what, MOST_WORK

    def spend(self, work: int, totals: int = 0) -> None:
        self.left -= work
        if self.left < 0 or totals > MOST_TOTALS:
            raise RulesError(f"{self.what} has too many different totals to work out its odds. It can still be rolled.")


def without_noise(chances: Chances) -> Chances:
    """A Fourier transform leaves rounding errors where there should be nothing."""
    return np.where(chances > 4e-15 * chances.max(), chances, 0)


def fourier_length(size: int) -> int:
    return min(odd << ((size - 1) // odd).bit_length() for odd in (1, 3, 5))


def _direct_work(first: int, second: int) -> int:
    return first * second + 50 * (first + second)


def convolved(first: Chances, second: Chances, effort: Effort) -> Chances:
    size, direct = len(first) + len(second) - 1, _direct_work(len(first), len(second))
    if direct <= min(MOST_DIRECT, effort.left // 8):
        effort.spend(direct)
        return np.convolve(first, second)
    effort.spend(FOURIER * (length := fourier_length(size)))
    return without_noise(np.fft.irfft(np.fft.rfft(first, length) * np.fft.rfft(second, length), length)[:size])


def plus(first: Odds, second: Odds, effort: Effort) -> Odds:
    pairs = len(first.totals) * len(second.totals)
    if min(len(first.totals), len(second.totals)) == 1:
        effort.spend(10 * pairs, pairs)
        return Odds(first.totals + second.totals, first.chances * second.chances)
    stride = gcd(*(int(np.gcd.reduce(np.diff(each.totals))) for each in (first, second)))
    places = [(each.totals - each.totals[0]) // stride for each in (first, second)]
    lengths = [int(each[-1]) + 1 for each in places]
    if sum(lengths) > _LONGEST or _PAIR * pairs < min(_direct_work(*lengths), MOST_DIRECT):
        effort.spend(_PAIR * pairs)
        totals, index = np.unique(np.add.outer(first.totals, second.totals).ravel(), return_inverse=True)
        result = Odds(totals, np.bincount(index, np.outer(first.chances, second.chances).ravel()).astype(np.float64))
    else:
        a, b = (
            np.bincount(at, each.chances).astype(np.float64) for at, each in zip(places, (first, second), strict=True)
        )
        result = Odds.listed(int(first.totals[0] + second.totals[0]), convolved(a, b, effort), stride)
    effort.spend(100 * len(result.totals), len(result.totals))
    return result
