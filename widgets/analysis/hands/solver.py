"""Value the positions of a dealt hand, backwards from its endings, for many targets at once.

A `Worth` is a complex number, so that one array carries two chances. Its imaginary part is the chance of a
bust. Its real part is minus the chance of failing, shaded by a hair for a bust: numpy's `maximum` then
picks the best choice and, between equal ones, the safer. A sure success is 0, and costs no work.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement, compress

import numpy as np
from numpy.typing import NDArray

from ..heists.jobs import Pulse, unwatched
from .positions import Edge, Position, Positions, Stage

_SHADE = 1e-11
_ROUNDING = 1e-15
BUST = complex(-1 - _SHADE, 1)
SHORT = complex(-1, 0)

Worths = NDArray[np.complex128]
# The layers, each with a needed total, in which standing short is best whatever the deck.
Standing = set[tuple[Stage, int]]


def chances(worth: complex) -> tuple[float, float]:
    """Of success, and of a bust."""
    success, bust = 1 + worth.real + _SHADE * worth.imag, worth.imag
    return min(max(round(success, 14), 0.0), 1.0), min(max(round(bust, 14), 0.0), 1.0)


class Solution:
    """`needed` are the totals that succeed, highest first, and `short` is the worth of standing below each.

    A layer has a row for each needed total above its own. With `stubborn`, the player never stands short.
    `standing` is carried from one attempt to the next. More attempts only make standing better, so its layers,
    and all that lie beyond them, need not be valued again.
    """

    def __init__(
        self,
        positions: Positions,
        needed: Sequence[int],
        short: Worths,
        stubborn: bool = False,
        standing: Standing | None = None,
        pulse: Pulse = unwatched,
    ) -> None:
        self.positions, self.needed, self.short, self.stubborn = positions, needed, short, stubborn
        self.standing, self._pulse = standing, pulse
        self._layers: dict[Stage, Worths] = {}

    def _worths(self, stage: Stage) -> Worths:
        """A layer is valued when it is first reached. One in which everybody stands has a single column."""
        if (worths := self._layers.get(stage)) is None:
            self._pulse()
            value = self._with_king if stage.kings else self._without_king
            worths = self._layers[stage] = value(stage, self._rows(stage))
        return worths

    def _value_what_follows(self, stage: Stage) -> None:
        """Before a layer's own sums begin, so that only one layer's are in memory at a time."""
        for edge in self.positions.layers[stage].by_rank.values():
            if edge.index is not None and not edge.stage.whole:
                self._value_what_follows(edge.stage)
            elif edge.index is not None and self._rows(edge.stage):
                self._worths(edge.stage)

    def _with_king(self, stage: Stage, rows: int) -> Worths:
        self._value_what_follows(stage)
        layer, worths = self.positions.layers[stage], self._trade(stage, rows)
        keep = np.zeros_like(worths)
        if layer.keep and (live := min(rows, self._live(layer.keep.stage))):
            keep[:live] = self._follow(layer.keep, live)
        return np.maximum(worths, keep, out=worths)

    def _without_king(self, stage: Stage, rows: int) -> Worths:
        short, needed = self.short[:rows, None], self.needed[:rows]
        if self.standing and all((stage, total) in self.standing for total in needed):
            return short
        self._value_what_follows(stage)
        worths = self._hit(stage, rows)
        if self.stubborn:
            return worths
        if self.standing is not None:
            stands = worths.real.max(axis=1) <= short[:, 0].real + _ROUNDING
            self.standing.update((stage, total) for total in compress(needed, stands))
        return np.maximum(worths, short, out=worths)

    def worth(self, position: Position) -> Worths:
        """For each needed total."""
        result = np.zeros(len(self.needed), np.complex128)
        if position[0].total > self.positions.rules.limit:
            result[:] = BUST
        elif self._rows(position[0]):
            stage, at = self.positions.find(*position)
            column = (worths := self._worths(stage))[:, min(at, worths.shape[1] - 1)]
            result[: len(column)] = column
            result[len(column) :] = column[-1] if stage.kings else 0
        return result

    def _rows(self, stage: Stage) -> int:
        # With a King to settle, a total that is reached can still be lost. One more row serves all of those.
        return min(sum([total > stage.total for total in self.needed]) + bool(stage.kings), len(self.needed))

    def _live(self, stage: Stage) -> int:
        """How many needed totals are not yet a sure success."""
        return len(self.needed) if stage.kings or stage.total > self.positions.rules.limit else self._rows(stage)

    def _follow(self, edge: Edge, rows: int, passing: int | None = None) -> Worths:
        """The worths at the end of an edge, and for a trade, after passing over a rank.

        Where they are the same for every deck, there is a single column.
        """
        last = edge if passing is None or edge.index is None else self.positions.layers[edge.stage].by_rank[passing]
        if edge.index is None or last.index is None:  # Over the limit, or else impossible and without weight.
            return np.full((rows, 1), BUST)
        worths = self._worths(last.stage)
        worths = worths[:rows] if rows <= len(worths) else worths.take(range(rows), 0, mode="clip")
        if worths.shape[1] == 1:
            return worths
        return worths.take(edge.index if last is edge else last.index.take(edge.index), 1)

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
