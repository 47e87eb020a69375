"""Solve one attempt at a hand after another, valuing again only the positions whose play can still change.

Under one way of playing, a position is worth its chance of a bust × a bust, plus its chance of standing short × a
retry. Each attempt makes a retry worth more, so play only gets more careful. Once a position's chance of a bust is the
least that any play has, it is settled for good, and its worth follows from those two chances.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..heists.jobs import Pulse
from .positions import Places, Positions, Stage
from .solver import BUST, Solution, Worths
from .strategy import Ahead

# Once another attempt adds less than this, so will all the rest.
_NO_GAIN = 1e-14
# Two sums of the same chance differ by less than this share of it.
_ROUNDING = 1e-12
# It takes about as long to begin on some decks as to find this many worths.
_WORTH_A_START = 3000


def retry_worths(
    positions: Positions, deal: Ahead, needed: Sequence[int], retry: Worths, pulse: Pulse
) -> Iterator[Worths]:
    """The worth of the deal with time for one attempt more than `retry` is worth, then two more, and so on."""
    solution, gain = _Retried(positions, needed, _without_busts(retry), pulse), 1.0
    while gain > _NO_GAIN:
        worth = deal.worth(solution)
        before, retry = retry, worth.imag * BUST + _from_standing(worth) / solution.short.real * retry
        yield retry
        gain = abs(retry - before).max()
        solution.begin_again(_without_busts(retry))
    while True:
        yield retry


def _without_busts(retry: Worths) -> Worths:
    """So that a solution counts only the busts of its own attempt. It is never quite 0, so it can be divided by."""
    return np.minimum(retry.real, -1e-30).astype(np.complex128)


def _from_standing(worths: Worths) -> NDArray[np.float64]:
    """The part of a worth that comes of standing short."""
    return worths.real - worths.imag * BUST.real


class _Retried(Solution):
    def __init__(self, positions: Positions, needed: Sequence[int], short: Worths, pulse: Pulse) -> None:
        super().__init__(positions, needed, short, pulse=pulse)
        # A player for whom any total will do busts only where a King forces it.
        self._safest = Solution(positions, [0], short[:1], pulse=pulse)
        self._earlier: dict[Stage, Worths] = {}
        self._unsettled: dict[Stage, Places] = {}
        self._shrunk = np.ones((len(needed), 1))

    def begin_again(self, short: Worths) -> None:
        self._shrunk, self.short = (short.real / self.short.real)[:, None], short
        self._earlier, self._layers = self._layers, {}

    def _value_layer(self, stage: Stage) -> Worths:
        if (worths := self._earlier.pop(stage, None)) is None:
            return super()._value_layer(stage)
        decks, depths = self._still_unsettled(stage, worths)
        if stage.kings:
            worths.real += (self._shrunk[: len(worths)] - 1) * _from_standing(worths)
        else:  # These can stand, so those that are settled never bust.
            worths.view(np.float64)[:] *= self._shrunk[: len(worths)]
        if len(decks):
            for rows, some in _in_two(decks, depths):
                self._fill(stage, worths[:rows], some)
            if not stage.kings and self._all_stand(worths):
                self._standing.add(stage.total)
        return worths

    def _all_stand(self, worths: Worths) -> bool:
        most = self.short.real * (1 - _ROUNDING)
        return all(row.real.max() <= short for row, short in zip(worths, most, strict=False))

    def _still_unsettled(self, stage: Stage, worths: Worths) -> tuple[Places, NDArray[np.uint8]]:
        """The decks, and for each how many rows reach down to its last unsettled one. Low targets settle first."""
        decks = self._unsettled.get(stage, np.arange(worths.shape[1], dtype=np.int32))
        least = self._safest.layer(stage)[0, decks].imag * (1 + _ROUNDING) if stage.kings else 0
        depths = np.zeros(len(decks), np.uint8)
        for depth, row in enumerate(worths, 1):
            depths[row.take(decks).imag > least] = depth
        decks = self._unsettled[stage] = decks[depths > 0]
        return decks, depths[depths > 0]


def _in_two(decks: Places, depths: NDArray[np.uint8]) -> list[tuple[int, Places]]:
    """The many shallow decks and the few deep ones, each with the rows that they need, if that saves work."""
    deepest = int(depths.max())
    saved = np.bincount(depths).cumsum() * np.arange(deepest, -1, -1)
    shallow = int(saved.argmax())
    if saved[shallow] < _WORTH_A_START:
        return [(deepest, decks)]
    return [(shallow, decks[depths <= shallow]), (deepest, decks[depths > shallow])]
