"""Do many numbered pieces of work on every core, with the results that one core would give.

A process gets quicker at a piece as it learns, and no other shares what it has learned. So each takes a new batch
when it has done the last, and keeps to its own kinds of piece for as long as they last.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from time import monotonic, sleep, thread_time
from typing import Any, Generic, NamedTuple, TypeVar

from ..heists.jobs import Progress, unwatched
from .worker import Worker

T = TypeVar("T")
# It must pickle, and its result must depend on the number alone.
Piece = Callable[[int, Progress], T]
# About what a worker takes to start, and the most memory that it may need.
START_SECONDS, _WORKER_BYTES = 0.6, 500_000_000
# How many of those starts the rest must look like taking. Runs get quicker as a simulator learns, so it takes less.
_WORTH_IT = 5
_BATCH_SECONDS, _LOOK_SECONDS = 0.05, 0.01


def cores() -> int:
    """How many can be put to work, this one included."""
    from multiprocessing import current_process

    import loky
    import psutil

    if current_process().daemon:  # Such as a worker of the user's own pool, which may have no children.
        return 1
    return int(min(loky.cpu_count(), 1 + psutil.virtual_memory().available // _WORKER_BYTES))


def spread(piece: Piece[T], count: int, progress: Progress = unwatched) -> Iterator[T]:
    """In order."""
    return (result for (result,) in spread_kinds([piece], count, progress))


def spread_kinds(
    pieces: Sequence[Piece[T]], count: int, progress: Progress = unwatched, setting_up: float = 0
) -> Iterator[list[T]]:
    """For each number in turn, the result of every kind of piece.

    Workers join in only once it is plain that they will pay for their start, and for the seconds of `setting_up`
    that a process spends on its first pieces.
    """
    board, start, asked = _Board(pieces, count, progress), thread_time(), False
    with ExitStack() as stack:
        for number in range(count):
            while not all(number in results for results in board.results):
                board.work_here()
                if not asked and (spent := thread_time() - start) > START_SECONDS:
                    asked = spent * (board.total / board.done - 1) > _WORTH_IT * (START_SECONDS + setting_up)
                    if asked:
                        board.hire(stack, rehearse=setting_up > 0)
            yield [results.pop(number) for results in board.results]


class _Batch(NamedTuple):
    kind: int
    numbers: range


@dataclass
class _Lane:
    """A process's own kinds of piece, with the size of its next batch of each."""

    sizes: dict[int, int]

    def took(self, batch: _Batch, seconds: float) -> None:
        size = len(batch.numbers)
        self.sizes[batch.kind] = 2 * size if seconds < _BATCH_SECONDS else max(1, size // 2)


@dataclass
class _Helper(_Lane):
    worker: Worker
    ready: bool = False
    batches: deque[_Batch] = field(default_factory=deque)


class _Board(Generic[T]):
    """This process works too, and sees to the others in between."""

    def __init__(self, pieces: Sequence[Piece[T]], count: int, progress: Progress) -> None:
        self._pieces, self._count, self._progress = pieces, count, progress
        self.results: list[dict[int, T]] = [{} for _ in pieces]
        self.done, self.total = 0, len(pieces) * count
        self._taken, self._looked = [0] * len(pieces), 0.0
        self._here, self._helpers = _Lane(dict.fromkeys(range(len(pieces)), 1)), list[_Helper]()

    def hire(self, stack: ExitStack, rehearse: bool) -> None:
        kinds, lanes = range(len(self._pieces)), min(cores(), self.total - self.done)
        for lane in range(1, lanes):
            own = kinds[lane::lanes] or [lane % len(kinds)]
            self._helpers.append(helper := _Helper(dict.fromkeys(own, 1), Worker(gives_way=False)))
            stack.callback(helper.worker.stop)
        for helper in self._helpers:
            helper.worker.order(partial(_hold, self._pieces, list(helper.sizes) if rehearse else []))

    def _take(self, lane: _Lane) -> _Batch | None:
        """Of the kind that is furthest behind, among its own if any of those is left."""
        left = [kind for kind, taken in enumerate(self._taken) if taken < self._count]
        if not left:
            return None
        kind = min([kind for kind in left if kind in lane.sizes] or left, key=self._taken.__getitem__)
        numbers = range(self._taken[kind], self._count)[: lane.sizes.setdefault(kind, 1)]
        self._taken[kind] = numbers.stop
        return _Batch(kind, numbers)

    def work_here(self) -> None:
        if not (batch := self._take(self._here)):
            sleep(_LOOK_SECONDS)
            self._pulse(0)
            return
        piece, results, start = self._pieces[batch.kind], self.results[batch.kind], monotonic()
        for number in batch.numbers:
            self._pulse(0)
            results[number] = piece(number, self._pulse)
            self.done += 1
        if batch.kind in self._here.sizes:
            self._here.took(batch, monotonic() - start)

    def _pulse(self, share: float) -> None:
        self._progress((self.done + share) / self.total)
        if self._helpers and monotonic() - self._looked > _LOOK_SECONDS:
            for helper in self._helpers:
                self._see_to(helper)
            self._looked = monotonic()

    def _see_to(self, helper: _Helper) -> None:
        for results, seconds in helper.worker.results_so_far():
            if helper.ready:
                helper.took(done := helper.batches.popleft(), seconds)
                self.results[done.kind].update(zip(done.numbers, results, strict=True))
                self.done += len(results)
            else:
                helper.ready = True
                for kind in helper.sizes.keys() - {0}:
                    self._here.sizes.pop(kind, None)
        # A second batch keeps it from waiting for us. With long pieces, we would wait for it at the end instead.
        wanted = 2 if max(helper.sizes.values()) > 1 else 1
        while helper.ready and len(helper.batches) < wanted and (batch := self._take(helper)):
            helper.batches.append(batch)
            helper.worker.order(partial(_do, batch))


# In a worker, the pieces that it has been given.
_held: list[Piece[Any]] = []


def _hold(pieces: Sequence[Piece[Any]], rehearse: list[int], _: Progress) -> Iterator[tuple[list[Any], float]]:
    """It sets up before it takes a batch, which every later result would otherwise wait for."""
    _held[:] = pieces
    for kind in rehearse:
        pieces[kind](0, unwatched)
    yield [], 0


def _do(batch: _Batch, _: Progress) -> Iterator[tuple[list[Any], float]]:
    start = monotonic()
    yield [_held[batch.kind](number, unwatched) for number in batch.numbers], monotonic() - start
