"""Long work that must not freeze the page."""

from collections.abc import Callable, Hashable
from threading import Thread
from time import monotonic
from typing import Generic, TypeVar

from ...analysis.heists.jobs import Progress
from ...analysis.workers.apart import beside_a_page
from ...live.watchers import LOCK
from .panel import in_plain_words

T = TypeVar("T")
_REDRAW_SECONDS = 0.2


class _Superseded(Exception):
    pass


class Background(Generic[T]):
    """The answer to the latest question asked. `done` is called when there is more to show."""

    def __init__(self, done: Callable[[], None]) -> None:
        self._done = done
        self._question: Hashable = object()
        self._next: Callable[[Progress], T] | None = None
        self._thread: Thread | None = None
        self.result: T | None = None
        self._shown = 0.0
        self.progress, self.problem = 0.0, ""

    def answer(self, question: Hashable, work: Callable[[Progress], T]) -> T | None:
        """The answer if it is ready. If it is not, work on it has begun."""
        with LOCK:
            if question != self._question:
                self._question, self._next, self.result = question, work, None
                self.progress, self.problem = 0.0, ""
                if not self._thread:
                    self._thread = Thread(target=self._run, daemon=True)
                    self._thread.start()
            return self.result

    @property
    def busy(self) -> bool:
        return bool(self._thread) and self.result is None and not self.problem

    def wait(self) -> None:
        while thread := self._thread:
            thread.join()

    def _report(self, progress: float) -> None:
        if self._next:
            raise _Superseded
        self.progress = progress
        if monotonic() - self._shown > _REDRAW_SECONDS:
            self._shown = monotonic()
            with beside_a_page(None):  # A drawing is no part of the work.
                self._done()

    def _run(self) -> None:
        while True:
            with LOCK:
                work, self._next = self._next, None
                if not work:
                    self._thread = None
                    return
            answer, problem = None, ""
            try:
                with beside_a_page(lambda: self._report(self.progress)):
                    answer = work(self._report)
            except _Superseded:
                continue
            except Exception as error:
                problem = in_plain_words(error)
            with LOCK:
                if not self._next:
                    self.result, self.problem = answer, problem
                    self._done()
