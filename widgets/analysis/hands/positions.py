"""List every position that a dealt hand can reach.

A position is a kept total, a number of unsettled Kings, and a deck. A deck is one integer: three bits a
rank for how many have been seen, and for cards the number seen on top. Positions that share a `Stage`
form a layer, held in one numpy array, so Python loops over ranks and never over hands.

Two things keep the list short. Ranks that no longer matter are forgotten, which merges decks. And a trade
goes in two half-steps, take one card and pass the other over, so it has 2×13 edges and not 13×13.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import reduce
from heapq import heappop, heappush
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...basics.errors import RulesError
from ...rules.mechanics.hands import Hand, HandRules
from ..heists.jobs import Pulse, unwatched

MOST_EDGES = 70_000_000
_LINKED_AT_ONCE, _GATHERED_AT_ONCE = 15_000_000, 3_000_000
_SEEN = 39
_RUN_BITS = 8

Decks = NDArray[np.int64]
Weights = NDArray[np.floating[Any]]
# Some of the decks of a layer.
Places = NDArray[np.signedinteger[Any]]
Which = slice | Places
Some = TypeVar("Some", int, Decks)


class Stage(NamedTuple):
    """Stages sort in the order of play. One that is not `whole` lies between the halves of a trade."""

    total: int
    kings: int
    retrades: int = 0
    whole: bool = True


Position = tuple[Stage, int]


def position(hand: Hand) -> Position:
    seen = hand.seen
    deck = sum([1 << 3 * (12 - card % 13) for card in seen])
    if hand.rules.medium == "cards":
        deck += len(seen) << _SEEN
    return Stage(hand.total, len(hand.kings)), deck


@dataclass
class Edge:
    """Where each deck of a layer goes. A deck that cannot take the step points anywhere, with no weight.

    Edges take most of the memory, so each place has as few bytes as will hold it. With `bases`, it is counted
    from the base of its run of decks.
    """

    stage: Stage
    index: NDArray[np.unsignedinteger[Any]] | None = None
    bases: Places | None = None

    def places(self, decks: Which) -> Places:
        assert self.index is not None
        places = self.index[decks].astype(np.intp)
        if self.bases is not None:
            numbers = np.arange(decks.start, decks.start + len(places)) if isinstance(decks, slice) else decks
            places += self.bases[numbers >> _RUN_BITS]
        return places


class _Arrival(NamedTuple):
    """The decks of a layer, of which those that are `possible` follow an edge, and gain `change` on the way."""

    decks: Decks
    possible: NDArray[np.bool_]
    change: int
    edge: Edge

    def link(self, places: Places) -> None:
        self.edge.index = np.zeros(len(self.possible), np.min_scalar_type(places.max()))
        self.edge.index[self.possible] = places

    def link_in_runs(self, places: Places) -> None:
        """Neighbours go to places near each other, so two bytes will do however large their layer is."""
        runs = np.flatnonzero(self.possible) >> _RUN_BITS
        bases = self.edge.bases = np.full((len(self.possible) >> _RUN_BITS) + 1, places.max())
        np.minimum.at(bases, runs, places)
        self.link(places - bases[runs])


@dataclass
class Layer:
    decks: Decks
    by_rank: dict[int, Edge] = field(default_factory=dict)
    keep: Edge | None = None


class Draw(NamedTuple):
    """For some decks: each rank's weight in the next draw, their sum, and a rank's weight once it has been drawn."""

    weights: dict[int, Weights]
    size: Weights
    again: Callable[[int], Weights]


class Positions:
    """Every position that can follow `starts` while the total is below `needed`."""

    def __init__(self, rules: HandRules, starts: Iterable[Position], needed: int, pulse: Pulse = unwatched) -> None:
        self.rules, self.cards, self.needed = rules, rules.medium == "cards", needed
        self.ranks = range(len(rules.values))
        self.layers: dict[Stage, Layer] = {}
        self._arrivals: dict[Stage, list[_Arrival]] = {}
        self._unlinked: list[_Arrival] = []
        self._queue: list[Stage] = []
        self._edges = 0
        by_stage = defaultdict(list)
        for stage, deck in starts:
            by_stage[stage].append(deck)
        for stage, decks in by_stage.items():
            self._send(stage, np.array(decks, np.int64))
        while self._queue:
            pulse()
            stage = heappop(self._queue)
            self._expand(stage, self._gather(stage))
        while self._unlinked:
            stage = (arrival := self._unlinked.pop()).edge.stage
            arrival.link_in_runs(self.layers[stage].decks.searchsorted(self._arriving(stage, [arrival])))
        self.count = sum(len(layer.decks) for stage, layer in self.layers.items() if stage.whole)

    def find(self, stage: Stage, deck: int) -> tuple[Stage, int]:
        deck = self._forget(deck, stage)
        for retrades in range(self.rules.copies):
            if layer := self.layers.get(stage := stage._replace(retrades=retrades)):
                at = int(layer.decks.searchsorted(deck))
                if at < len(layer.decks) and layer.decks[at] == deck:
                    return stage, at
        raise KeyError((stage, deck))

    def draw(self, stage: Stage, some: Which) -> Draw:
        decks = self.layers[stage].decks[some]
        if self.cards:
            weights = {rank: 4.0 - _seen(decks, rank) for rank in self.ranks if self._matters(rank, stage.total)}
            size = 52.0 - (decks >> _SEEN)
            if busting := [rank for rank in self.ranks if rank not in weights]:
                weights[busting[0]] = size - sum(weights.values())
            return Draw(weights, size, lambda rank: np.maximum(weights[rank] - 1, 0))
        weights = {rank: (_seen(decks, rank) < self.rules.copies) * 1.0 for rank in self.ranks}
        size = reduce(np.add, weights.values())
        return Draw(weights, size, lambda rank: (_seen(decks, rank) < self.rules.copies - 1) * 1.0)

    def _matters(self, rank: int, total: int) -> bool:
        """Among cards, one rank that can only bust is as good as another."""
        rules = self.rules
        return total + rules.values[rank] <= rules.limit or (rules.trade and rank == rules.king)

    def _forget(self, decks: Some, stage: Stage) -> Some:
        rules = self.rules
        if self.cards:
            return decks & ~sum([7 << 3 * (12 - r) for r in self.ranks if not self._matters(r, stage.total)])
        # A d12 face matters only if it can still be used up: by dice kept, and by one passed over a trade.
        trades = (rules.copies - _seen(decks, rules.king)) * rules.trade + stage.kings + (not stage.whole)
        for rank in self.ranks[: -1 if rules.trade else None]:
            spare = rules.copies - (rules.limit - stage.total) // rules.values[rank]
            if spare > 1:
                seen = _seen(decks, rank)
                decks = decks - ((seen * (seen + trades < spare)) << 3 * (12 - rank))
        return decks

    def _settled(self, stage: Stage) -> bool:
        return stage.total > self.rules.limit or (stage.total >= self.needed and not stage.kings)

    def _send(self, stage: Stage, decks: Decks, rank: int | None = None) -> Edge:
        """Queue the decks for a stage, less one card of `rank`."""
        edge = Edge(stage)
        if self._settled(stage):
            return edge
        possible = np.ones(len(decks), np.bool_) if rank is None else _seen(decks, rank) < self.rules.copies
        count = int(np.count_nonzero(possible))
        self._edges += count
        if self._edges > MOST_EDGES:
            raise RulesError(
                "These hand rules have too many positions to solve exactly. "
                "Lower the limit, raise the low card values, or turn the trade off."
            )
        if count:
            if stage not in self._arrivals:
                heappush(self._queue, stage)
            change = 0 if rank is None else (1 << 3 * (12 - rank)) + (self.cards << _SEEN)
            self._arrivals.setdefault(stage, []).append(_Arrival(decks, possible, change, edge))
        return edge

    def _arriving(self, stage: Stage, arrivals: list[_Arrival]) -> Decks:
        return self._forget(np.concatenate([each.decks[each.possible] + each.change for each in arrivals]), stage)

    def _gather(self, stage: Stage) -> Layer:
        arrivals = self._arrivals.pop(stage)
        if self._edges <= _LINKED_AT_ONCE and sum([len(each.decks) for each in arrivals]) <= _GATHERED_AT_ONCE:
            decks, index = np.unique(self._arriving(stage, arrivals), return_inverse=True)
            ends = np.cumsum([np.count_nonzero(each.possible) for each in arrivals])
            for arrival, places in zip(arrivals, np.split(index, ends[:-1]), strict=True):
                arrival.link(places)
        else:
            # Linking takes time and memory, so these wait until the rules are known to be small enough.
            decks = np.zeros(0, np.int64)
            for arrival in arrivals:
                decks = np.concatenate([decks, self._arriving(stage, [arrival])])
                decks.sort(kind="stable")  # It merges the runs that are in order already.
                decks = decks[np.concatenate([[True], decks[1:] != decks[:-1]])]
            self._unlinked += arrivals
        self.layers[stage] = Layer(decks)
        return self.layers[stage]

    def _expand(self, stage: Stage, layer: Layer) -> None:
        rules, (total, kings, retrades, whole) = self.rules, stage
        any_busting = None
        for rank in self.ranks:
            is_king = rules.trade and rank == rules.king
            if not whole:
                to = stage._replace(whole=True)
                if self.cards and not self._matters(rank, total):
                    any_busting = layer.by_rank[rank] = any_busting or self._send(to, layer.decks + (1 << _SEEN))
                    continue
            elif not kings:
                to = Stage(total, 1) if is_king else Stage(total + rules.values[rank], 0)
            elif is_king and rules.retrade:
                to = Stage(total, kings, retrades + 1, whole=False)
            else:
                to = Stage(total + rules.values[rank], kings - 1, whole=False)
            layer.by_rank[rank] = self._send(to, layer.decks, rank)
        if kings and whole:
            layer.keep = self._send(Stage(total + rules.values[rules.king], kings - 1), layer.decks)


def _seen(decks: Some, rank: int) -> Some:
    return (decks >> 3 * (12 - rank)) & 7
