"""Work of many seconds that shows ever fuller answers beside the page, and can be cancelled."""

from collections.abc import Callable, Iterable
from threading import Thread
from time import monotonic, sleep
from typing import Generic, TypeVar

from ...analysis.heists.jobs import Progress
from ...analysis.workers.apart import beside_a_page
from ...live.watchers import LOCK
from .panel import in_plain_words

T = TypeVar("T")
_REDRAW_SECONDS = 0.4
_SLICE_SECONDS = 0.004


class _Cancelled(Exception):
    pass


class Job(Generic[T]):
    """`work` yields its answers, and often calls the function that it is given. `show` is called when there is news.

    It runs on a thread, which shares the interpreter with every click, so whatever may be long goes through `apart`.
    """

    def __init__(self, work: Callable[[Progress], Iterable[T]], show: Callable[[], None]) -> None:
        self.result: T | None = None
        self.running, self.cancelled, self.progress, self.problem = True, False, 0.0, ""
        # One that is cancelled is no longer `running`, but has not `ended` until its work has stopped.
        self.ended = False
        self._show, self._shown, self._paused = show, monotonic(), 0.0
        self._thread = Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self.cancelled, self.running = self.cancelled or self.running, False

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def _report(self, progress: float) -> None:
        self.progress = progress
        if (now := monotonic()) - self._paused > _SLICE_SECONDS:
            # A click that is being handled holds the lock, and so has the processor to itself.
            with LOCK:
                sleep(0)
            if now - self._shown > _REDRAW_SECONDS and self.running:
                with beside_a_page(None):  # A drawing is no part of the work.
                    self._show()
                self._shown = monotonic()
            self._paused = monotonic()
        if self.cancelled:
            raise _Cancelled

    def _run(self, work: Callable[[Progress], Iterable[T]]) -> None:
        try:
            self._report(0)
            with beside_a_page(lambda: self._report(self.progress)):
                for result in work(self._report):
                    first, self.result = self.result is None, result
                    if first:
                        self._shown = 0
        except _Cancelled:
            pass
        except Exception as error:
            self.problem = in_plain_words(error)
        self.running, self.ended = False, True
        self._show()
