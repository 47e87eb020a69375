"""Move a page's long work to another process, where it takes neither the kernel's time nor its memory.

Work begins where it is called, so that a small job and a first estimate wait for no process. If it proves long, it
begins again in a worker. So it must change nothing that it is given.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from threading import Lock, Timer
from time import thread_time
from typing import TypeVar

from ..heists.jobs import Progress, Pulse
from .worker import Work, Worker

T = TypeVar("T")
# Work that will be over in this much of the processor's time is not worth moving.
PATIENCE_SECONDS = 0.8
# After this share of that, its progress shows whether it will be.
_TRIAL = 0.35
_IDLE_SECONDS = 20

_page: ContextVar[Pulse | None] = ContextVar("page", default=None)
_idle: list[tuple[Worker, Timer]] = []
_idle_lock = Lock()


@contextmanager
def beside_a_page(pulse: Pulse | None) -> Iterator[None]:
    """Work moves only from within this, and can then be stopped by raising from `pulse`. A script's stays put."""
    token = _page.set(pulse)
    try:
        yield
    finally:
        _page.reset(token)


class _TooLong(Exception):
    pass


class _Trial:
    """Passes progress on, and stops the work once it has proved long."""

    def __init__(self, progress: Progress, patience: float) -> None:
        self._progress, self._patience = progress, patience
        self._start: float | None = None
        self.done = 0.0

    def __call__(self, done: float) -> None:
        self.done, self._start = done, self._start or thread_time()
        self._progress(done)
        if thread_time() - self._start > self._patience * max(_TRIAL, done):
            raise _TooLong(self)


def apart(work: Work[T], progress: Progress, patience: float | None = None) -> Iterator[T]:
    """Its ever fuller answers. With a `patience` of 0 it moves at once."""
    if not (pulse := _page.get()):
        yield from work(progress)
        return
    patience = PATIENCE_SECONDS if patience is None else patience
    trial, shown, done = _Trial(progress, patience), 0.0, 0.0
    if patience:
        try:
            for result in work(trial):
                shown = trial.done
                yield result
            return
        except _TooLong as stop:
            if stop.args[0] is not trial:  # This is a part of other work, all of which is moving.
                raise

    def heard(share: float) -> None:
        nonlocal done
        done = share
        pulse()
        progress(max(share, trial.done))

    behind: list[T] = []
    with _a_worker() as worker:
        for result in worker.begin(work, heard):
            # No answer gives way to a poorer one while the worker catches up.
            behind = [result] if done < shown else []
            if not behind:
                yield result
    yield from behind


def answer_apart(work: Callable[[Progress], T], progress: Progress, patience: float | None = None) -> T:
    """For work with one answer."""
    (answer,) = apart(partial(_once, work), progress, patience)
    return answer


def read_apart(read: Callable[[Progress], T], large: bool, progress: Progress) -> T:
    """For reading a file, which may tell of no progress: only a worker can be stopped in the middle of that."""
    return answer_apart(read, progress, 0 if large else None)


def _once(work: Callable[[Progress], T], progress: Progress) -> Iterator[T]:
    yield work(progress)


@contextmanager
def _a_worker() -> Iterator[Worker]:
    """One that has finished waits a while for more. One that is interrupted is stopped, whatever it is doing."""
    if not (worker := _take_idle()):
        worker = Worker(gives_way=True)
    try:
        yield worker
    except BaseException:
        worker.stop()
        raise
    with _idle_lock:
        _idle.append((worker, timer := Timer(_IDLE_SECONDS, _retire, [worker])))
        timer.daemon = True
        timer.start()


def _take_idle() -> Worker | None:
    with _idle_lock:
        while _idle:
            worker, timer = _idle.pop()
            timer.cancel()
            if worker.alive:
                return worker
    return None


def _retire(worker: Worker) -> None:
    with _idle_lock:
        for waiting in [each for each in _idle if each[0] is worker]:
            _idle.remove(waiting)
            worker.stop()
