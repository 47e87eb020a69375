"""A process that does one piece of work at a time, and ends with the process that started it."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from traceback import format_exc
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from ...basics.errors import RulesError
from ...storage.folders import CACHE_VARIABLE, DATA_VARIABLE, cache_folder, data_folder
from ..heists.jobs import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
# It yields its results, and must pickle: a function of a module, or a `partial` of one.
Work = Callable[[Progress], Iterable[T]]
_PULSE_SECONDS = 0.05
_NICENESS = 10
# About a quarter of another program's share, so that work still gets on while the machine is busy.
_SESSION_NICENESS = 6


class _News(NamedTuple):
    kind: Literal["progress", "result", "error", "end"]
    value: Any = None


class Worker:
    """One that `gives_way` runs at a low priority, and leaves a core to the page."""

    def __init__(self, gives_way: bool) -> None:
        # Unlike the standard library's, loky's processes neither run the user's script again nor copy its threads.
        from loky.backend import get_context

        context = get_context("loky")
        self._line, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, gives_way), daemon=True)
        self._process.start()
        theirs.close()
        if gives_way:
            _lower_priority(self._process.pid)

    @property
    def alive(self) -> bool:
        return bool(self._process.is_alive())

    def order(self, work: Work[Any]) -> None:
        """It starts once any earlier work is done."""
        folders = {DATA_VARIABLE: str(data_folder()), CACHE_VARIABLE: str(cache_folder())}
        with suppress(OSError):  # It has died, which the wait for its results reports.
            self._line.send_bytes(pickle.dumps((folders, work)))

    def begin(self, work: Work[T], progress: Progress) -> Iterator[T]:
        """While a result is waited for, `progress` is called however silent the work is."""
        self.order(work)
        return self._results(progress)

    def results_so_far(self) -> Iterator[Any]:
        """Of all its orders, with no wait."""
        while news := self._hear(0):
            if news.kind == "result":
                yield news.value

    def _results(self, progress: Progress) -> Iterator[Any]:
        done = 0.0
        while (news := self._hear(2 * _PULSE_SECONDS) or _News("progress", done)).kind != "end":
            if news.kind == "result":
                yield news.value
            else:
                progress(done := news.value)

    def _hear(self, seconds: float) -> _News | None:
        try:
            news: _News | None = self._line.recv() if self._line.poll(seconds) else None
        except (EOFError, OSError):
            raise RulesError("The system stopped this work, perhaps for lack of memory. Try it again.") from None
        if news and news.kind == "error":
            raise news.value
        return news

    def stop(self) -> None:
        self._line.close()
        self._process.terminate()
        self._process.join()


def _lower_priority(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if sys.platform == "win32":
            process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            process.nice(process.nice() + _NICENESS)


def _leave_session() -> None:
    """Linux shares time between sessions first, and a priority counts only within one. See sched(7), on autogroup.

    In the kernel's session, a worker would be the browser's equal, and would use up the kernel's own share.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            os.setsid()
            Path("/proc/self/autogroup").write_text(str(_SESSION_NICENESS))


def _spare_a_core() -> None:
    """With every core busy, even at the lowest priority, a click takes nearly twice as long."""
    import loky

    os.environ["LOKY_MAX_CPU_COUNT"] = str(max(1, loky.cpu_count() - 1))


def _serve(line: "Connection", gives_way: bool) -> None:
    from multiprocessing import current_process

    if gives_way:
        _leave_session()
        _spare_a_core()
    current_process().daemon = False  # Or it could start no workers of its own.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole family, and is the parent's to act on.
    orders: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(line, orders), daemon=True).start()
    with suppress(OSError):
        while True:
            _do(orders.get(), line)


def _listen(line: "Connection", orders: SimpleQueue[bytes]) -> None:
    """The line closes however the parent ends, even if it is killed."""
    try:
        while True:
            orders.put(line.recv_bytes())
    finally:
        os._exit(0)


def _do(order: bytes, line: "Connection") -> None:
    told, latest = 0.0, 0.0

    def progress(done: float) -> None:
        nonlocal told, latest
        latest = done
        if monotonic() - told > _PULSE_SECONDS:
            told = monotonic()
            line.send(_News("progress", done))

    try:
        folders, work = pickle.loads(order)
        os.environ.update(folders)
        for result in work(progress):
            line.send(_News("progress", latest))
            line.send(_News("result", result))
        line.send(_News("end"))
    except Exception as error:
        error.add_note(f"In a worker process:\n{format_exc()}")
        line.send(_News("error", error))
