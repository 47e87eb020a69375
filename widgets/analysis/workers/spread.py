"""Do many numbered pieces of work on every core, with the results that one core would give."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from time import monotonic, thread_time
from typing import TypeVar

from ..heists.jobs import Progress, part, unwatched
from .worker import Worker

T = TypeVar("T")
# It must pickle, and its result must depend on the number alone.
Piece = Callable[[int, Progress], T]
# About what a worker takes to start, and the most memory that it may need.
START_SECONDS, _WORKER_BYTES = 0.6, 500_000_000
# How many of those starts the rest must look like taking. Runs get quicker as a simulator learns, so it takes less.
_WORTH_IT = 10
_BATCH_SECONDS = 0.05


def cores() -> int:
    """How many can be put to work, this one included."""
    from multiprocessing import current_process

    import loky
    import psutil

    if current_process().daemon:  # Such as a worker of the user's own pool, which may have no children.
        return 1
    return int(min(loky.cpu_count(), 1 + psutil.virtual_memory().available // _WORKER_BYTES))


def spread(piece: Piece[T], count: int, progress: Progress = unwatched, setting_up: float = 0) -> Iterator[T]:
    """In order. Workers join in only once it is plain that they will pay for their start and their `setting_up`."""

    def here(number: int) -> T:
        progress(number / count)
        if progress is unwatched:
            return piece(number, unwatched)
        return piece(number, part(progress, number / count, (number + 1) / count))

    start, delay = thread_time(), START_SECONDS + setting_up
    for done in range(1, count + 1):
        yield here(done - 1)
        spent = thread_time() - start
        if spent > START_SECONDS and spent / done * (count - done) > _WORTH_IT * delay:
            break
    else:
        return
    # This core goes on alone for as long as the others take to start. Then they all take turns.
    shared = range(done + int(delay * done / spent), count)
    lanes, number = min(cores(), len(shared)), done

    def waiting(_: float) -> None:
        progress(number / count)

    with ExitStack() as stack:
        workers = []
        for _ in range(1, lanes):
            workers.append(worker := Worker(gives_way=False))
            stack.callback(worker.stop)
        others = [
            chain.from_iterable(worker.begin(partial(_batches, piece, shared[lane::lanes]), waiting))
            for lane, worker in enumerate(workers, 1)
        ]
        for number in range(done, count):
            lane = shared.index(number) % lanes if number in shared else 0
            yield next(others[lane - 1]) if lane else here(number)


def _batches(piece: Piece[T], numbers: range, _: Progress) -> Iterator[list[T]]:
    batch, sent = [], monotonic()
    for number in numbers:
        batch.append(piece(number, unwatched))
        if monotonic() - sent > _BATCH_SECONDS or number == numbers[-1]:
            yield batch
            batch, sent = [], monotonic()
