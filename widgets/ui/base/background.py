"""The answer to a panel's latest question, worked out beside the page."""

from collections.abc import Callable
from itertools import count
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from ...analysis.heists.jobs import Progress
from ...live.watchers import LOCK
from .job import Job

T = TypeVar("T")
_numbers = count()
# It is how a Cancel button in the page names its work.
by_number: "WeakValueDictionary[int, Background[Any]]" = WeakValueDictionary()


class Background(Generic[T]):
    """A new question cancels the work on the last. `show` is called when there is news."""

    def __init__(self, show: Callable[[], None]) -> None:
        self._show = show
        self._question: object = None
        self.job: Job[T] | None = None
        self.number = next(_numbers)
        by_number[self.number] = self

    def answer(self, question: object, work: Callable[[Progress], T]) -> T | None:
        """The answer if it is ready. If it is not, work on it has begun."""
        with LOCK:
            if not self.job or question != self._question:
                self.stop()
                self._question = question
                self.job = self._begin(work)
            return self.result

    def _begin(self, work: Callable[[Progress], T]) -> Job[T]:
        def show() -> None:
            with LOCK:
                if job is self.job and not job.cancelled:
                    self._show()

        job = Job(lambda progress: [work(progress)], show)
        return job

    def stop(self) -> None:
        """An answer that is ready is kept."""
        if self.job and self.job.running:
            self.job.cancel()
            self.job = None

    def cancel(self) -> None:
        """Unlike after `stop`, the same question does not begin it again until `take_up`."""
        if self.job:
            self.job.cancel()

    def take_up(self) -> None:
        if self.cancelled:
            self.job = None

    @property
    def cancelled(self) -> bool:
        return bool(self.job and self.job.cancelled)

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.running)

    @property
    def result(self) -> T | None:
        return self.job.result if self.job else None

    @property
    def progress(self) -> float:
        return self.job.progress if self.job else 0

    @property
    def problem(self) -> str:
        return "The odds were not worked out." if self.cancelled else self.job.problem if self.job else ""

    def wait(self) -> None:
        """Until no answer has led to another question."""
        waited = None
        while (job := self.job) and job is not waited:
            job.wait()
            waited = job
