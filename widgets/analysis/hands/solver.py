"""Value the positions of a dealt hand, backwards from its endings, for many targets at once.

A `Worth` is a complex number, so that one array carries two chances. Its imaginary part is the chance of a
bust. Its real part is minus the chance of failing, shaded by a hair for a bust: numpy's `maximum` then
picks the best choice and, between equal ones, the safer. A sure success is 0, and costs no work.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from .positions import Edge, Position, Positions, Stage

_SHADE = 1e-11
BUST = complex(-1 - _SHADE, 1)
SHORT = complex(-1, 0)

Worths = NDArray[np.complex128]


def chances(worth: complex) -> tuple[float, float]:
    """Of success, and of a bust."""
    success, bust = 1 + worth.real + _SHADE * worth.imag, worth.imag
    return min(max(round(success, 14), 0.0), 1.0), min(max(round(bust, 14), 0.0), 1.0)


class Solution:
    """`needed` are the totals that succeed, highest first, and `short` is the worth of standing below each.

    A layer has a row for each needed total above its own. With `stubborn`, the player never stands short.
    """

    def __init__(self, positions: Positions, needed: Sequence[int], short: Worths, stubborn: bool = False) -> None:
        self.positions, self.needed, self.short = positions, needed, short
        self.worths: dict[Stage, Worths] = {}
        for stage in reversed(positions.layers):
            if stage.whole and (rows := self._rows(stage)):
                if stage.kings:
                    layer = positions.layers[stage]
                    worths = self._trade(stage, rows)
                    keep = np.zeros_like(worths)
                    if layer.keep and (live := min(rows, self._live(layer.keep.stage))):
                        keep[:live] = self._follow(layer.keep, live)
                    self.worths[stage] = np.maximum(worths, keep, out=worths)
                else:
                    worths = self._hit(stage, rows)
                    self.worths[stage] = worths if stubborn else np.maximum(worths, short[:rows, None], out=worths)

    def worth(self, position: Position) -> Worths:
        """For each needed total."""
        result = np.zeros(len(self.needed), np.complex128)
        if position[0].total > self.positions.rules.limit:
            result[:] = BUST
        elif self._rows(position[0]):
            stage, at = self.positions.find(*position)
            column = self.worths[stage][:, at]
            result[: len(column)] = column
            result[len(column) :] = column[-1] * bool(stage.kings)
        return result

    def _rows(self, stage: Stage) -> int:
        # With a King to settle, a total that is reached can still be lost. One more row serves all of those.
        return min(sum([total > stage.total for total in self.needed]) + bool(stage.kings), len(self.needed))

    def _live(self, stage: Stage) -> int:
        """How many needed totals are not yet a sure success."""
        return len(self.needed) if stage.kings or stage.total > self.positions.rules.limit else self._rows(stage)

    def _follow(self, edge: Edge, rows: int, passing: int | None = None) -> Worths | complex:
        """The worths at the end of an edge, and for a trade, after passing over a rank."""
        stage, index = edge.stage, edge.index
        if passing is not None and index is not None:
            onward = self.positions.layers[stage].by_rank[passing]
            stage, index = onward.stage, None if onward.index is None else onward.index.take(index)
        if index is None:  # Over the limit, or else impossible and without weight.
            return BUST
        worths = self.worths[stage]
        return (worths[:rows] if rows <= len(worths) else worths.take(range(rows), 0, mode="clip")).take(index, 1)

    def _hit(self, stage: Stage, rows: int) -> Worths:
        layer, (weights, _) = self.positions.layers[stage], self.positions.draws(stage)
        worths = np.zeros((rows, len(layer.decks)), np.complex128)
        for rank, weight in weights.items():
            edge = layer.by_rank[rank]
            if live := min(rows, self._live(edge.stage)):
                worths[:live] += self._follow(edge, live) * weight
        worths *= 1 / sum(weights.values())
        return worths

    def _trade(self, stage: Stage, rows: int) -> Worths:
        layer, (weights, again) = self.positions.layers[stage], self.positions.draws(stage)
        size = sum(weights.values())
        # The chance that a rank comes first, divided by the size of the draw that follows it.
        first = {rank: weight / (size * (size - weight + again[rank])) for rank, weight in weights.items()}
        live = {rank: min(rows, self._live(layer.by_rank[rank].stage)) for rank in weights}
        worths = np.zeros((rows, len(layer.decks)), np.complex128)
        for a, b in combinations_with_replacement([rank for rank in weights if live[rank]], 2):
            both = min(live[a], live[b])
            best = self._follow(layer.by_rank[a], both, passing=b)
            if a == b:
                worths[:both] += best * (first[a] * again[a])
            else:
                best = np.maximum(best, self._follow(layer.by_rank[b], both, passing=a))
                worths[:both] += best * (first[a] * weights[b] + first[b] * weights[a])
        return worths
