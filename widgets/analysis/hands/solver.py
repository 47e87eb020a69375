"""Value the positions of a dealt hand, backwards from its endings, for many targets at once.

A `Worth` is a complex number, so that one array carries two chances. Its imaginary part is the chance of a
bust, and its real part is minus the chance of failing. A sure success is 0, and costs no work.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product

import numpy as np
from numpy.typing import NDArray

from ..heists.jobs import Pulse, unwatched
from .positions import Edge, Places, Position, Positions, Stage, Which

# Positions × targets in one solution, which bounds its memory. A position itself takes as much as 3 targets.
_MOST_WORTHS, _OWN_SHARE = 15_000_000, 3
# Sums are made for this many decks × rows at a time, which keeps them in memory that the process has already.
_SUMMED_AT_ONCE = 60_000
# Chances this close are equal. It is well above the rounding of a solve.
TIE = 1e-13
BUST = complex(-1, 1)
SHORT = complex(-1, 0)

Worths = NDArray[np.complex128]


def chances(worth: complex) -> tuple[float, float]:
    """Of success, and of a bust."""
    success, bust = 1 + worth.real, worth.imag
    return min(max(0.0, round(success, 14)), 1.0), min(max(0.0, round(bust, 14)), 1.0)


def better(one: Worths, other: Worths) -> Worths:
    """The likelier to succeed or, between equal ones, the safer."""
    gain = one - other
    return np.where(gain.real > np.copysign(TIE, gain.imag), one, other)


def in_batches(positions: Positions, targets: Sequence[int]) -> Iterator[Sequence[int]]:
    """As many at a time as one solution has room for."""
    width = max(1, _MOST_WORTHS // max(1, positions.count) - _OWN_SHARE)
    return (targets[start : start + width] for start in range(0, len(targets), width))


class Solution:
    """`needed` are the totals that succeed, highest first, and `short` is the worth of standing below each.

    A layer has a row for each needed total above its own. With `stubborn`, the player never stands short.
    """

    def __init__(
        self,
        positions: Positions,
        needed: Sequence[int],
        short: Worths,
        stubborn: bool = False,
        pulse: Pulse = unwatched,
    ) -> None:
        self.positions, self.needed, self.short, self.stubborn = positions, needed, short, stubborn
        self._limit, self._pulse = positions.rules.limit, pulse
        self._above = [sum(each > total for each in needed) for total in range(self._limit + 1)]
        self._layers: dict[Stage, Worths] = {}
        # The totals at which standing is known to be best, whatever the deck and the needed total.
        self._standing: set[int] = set()

    def worth(self, position: Position) -> Worths:
        """For each needed total."""
        result = np.zeros(len(self.needed), np.complex128)
        if position[0].total > self._limit:
            result[:] = BUST
        elif self._rows(position[0]):
            stage, at = self.positions.find(*position)
            column = self.layer(stage)[:, at]
            result[: len(column)] = column
            result[len(column) :] = column[-1] if stage.kings else 0
        return result

    def layer(self, stage: Stage) -> Worths:
        """A layer is valued when it is first reached."""
        if (worths := self._layers.get(stage)) is None:
            worths = self._layers[stage] = self._value_layer(stage)
        return worths

    def _value_layer(self, stage: Stage) -> Worths:
        worths = np.empty((self._rows(stage), len(self.positions.layers[stage].decks)), np.complex128)
        self._fill(stage, worths)
        return worths

    def _fill(self, stage: Stage, worths: Worths, decks: Places | None = None) -> None:
        """Value these decks of a layer, or all of them."""
        # What follows is valued first, so that only one layer's sums are in memory at a time.
        for edge in self.positions.layers[stage].by_rank.values():
            if edge.index is not None and self._live(edge.stage) and not self._ends(edge.stage):
                self.layer(edge.stage._replace(whole=True))
        value = self._with_king if stage.kings else self._without_king
        step = _SUMMED_AT_ONCE // (len(worths) + _OWN_SHARE)
        for start in range(0, worths.shape[1] if decks is None else len(decks), step):
            self._pulse()
            part = slice(start, start + step)
            some = part if decks is None else decks[part].astype(np.intp)
            worths[:, some] = value(stage, len(worths), some)

    def _rows(self, stage: Stage) -> int:
        # With a King to settle, a total that is reached can still be lost. One more row serves all of those.
        return min(self._above[stage.total] + bool(stage.kings), len(self.needed))

    def _live(self, stage: Stage) -> int:
        """How many needed totals are not yet a sure success."""
        return len(self.needed) if stage.kings or stage.total > self._limit else self._above[stage.total]

    def _ends(self, stage: Stage) -> bool:
        return stage.total > self._limit or (not stage.kings and stage.total in self._standing)

    def _follow(self, edge: Edge, rows: int, some: Which) -> Worths:
        """The worths at the end of an edge. Where they are the same for every deck, there is a single column."""
        if edge.stage.total <= self._limit and self._ends(edge.stage):
            return self.short[:rows, None]
        if edge.index is None:  # Over the limit, or else impossible and without weight.
            return np.full((rows, 1), BUST)
        worths = self.layer(edge.stage)[:rows].take(edge.places(some), 1)
        return worths if len(worths) == rows else worths.take(range(rows), 0, mode="clip")

    def _without_king(self, stage: Stage, rows: int, some: Which) -> Worths:
        edges, (weights, size, _) = self.positions.layers[stage].by_rank, self.positions.draw(stage, some)
        worths = np.zeros((rows, len(size)), np.complex128)
        for rank, weight in weights.items():
            if live := min(rows, self._live(edges[rank].stage)):
                worths[:live] += self._follow(edges[rank], live, some) * weight
        worths *= 1 / size
        return worths if self.stubborn else better(worths, self.short[:rows, None])

    def _with_king(self, stage: Stage, rows: int, some: Which) -> Worths:
        layer, worths = self.positions.layers[stage], self._trade(stage, rows, some)
        keep = np.zeros_like(worths)
        if layer.keep and (live := min(rows, self._live(layer.keep.stage))):
            keep[:live] = self._follow(layer.keep, live, some)
        return better(worths, keep)

    def _trade(self, stage: Stage, rows: int, some: Which) -> Worths:
        layers, draw = self.positions.layers, self.positions.draw(stage, some)
        edges, weights, size = layers[stage].by_rank, draw.weights, draw.size
        live = {rank: count for rank in weights if (count := min(rows, self._live(edges[rank].stage)))}
        again = {rank: draw.again(rank) for rank in live}
        # The chance that a rank comes first, divided by the size of the draw that follows it.
        first = {rank: weights[rank] / (size * (size - weights[rank] + again[rank])) for rank in live}
        ending = [rank for rank in live if self._ends(edges[rank].stage)]
        onward = [rank for rank in live if rank not in ending and edges[rank].index is not None]
        halfway = {rank: edges[rank].places(some) for rank in onward}

        def taking(rank: int, passing: int, rows: int) -> Worths:
            if rank in ending:
                return self._follow(edges[rank], rows, some)
            return self._follow(layers[edges[rank].stage].by_rank[passing], rows, halfway[rank])

        worths = np.zeros((rows, len(size)), np.complex128)
        for a, b in [*combinations_with_replacement(onward, 2), *product(onward, ending)]:
            best = taking(a, b, both := min(live[a], live[b]))
            # Playing on is never worse than an ending, unless it is with a King.
            if a != b and (b in onward or edges[a].stage.kings):
                best = better(best, taking(b, a, both))
            worths[:both] += best * (first[a] * again[a] if a == b else first[a] * weights[b] + first[b] * weights[a])
        # Of two endings the higher total is taken, unless it is a bust. So each is set against all that are worse.
        ending.sort(key=lambda rank: total if (total := edges[rank].stage.total) <= self._limit else 0)
        worse, worse_first = np.zeros((2, len(size)))
        for a in ending:
            chance = first[a] * (again[a] + worse) + worse_first * weights[a]
            worths[: live[a]] += self._follow(edges[a], live[a], some) * chance
            worse, worse_first = worse + weights[a], worse_first + first[a]
        return worths
