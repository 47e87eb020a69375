"""Many small chores that a drawing need not wait for, such as reading the rest of a full folder."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from time import sleep

from ...analysis.heists.jobs import Progress
from ...basics.errors import RulesError
from ...live.watchers import LOCK
from .job import Job

Chore = Callable[[], object]
# The drawing reaches the page first, and a click gets in between any two chores.
_FIRST_SECONDS, _BETWEEN_SECONDS = 0.2, 0.002


class Leisure:
    """`show` is called once they are done. What a chore learns, or is refused, is for the next drawing to find."""

    def __init__(self, show: Callable[[], None]) -> None:
        self._show = show
        self._job: Job[None] | None = None

    def see_to(self, chores: Sequence[Chore]) -> None:
        """All that are left. A chore that has been tried must not be given again."""
        if chores and not (self._job and (self._job.running or self._job.problem)):
            self._job = Job(partial(_do, chores), self._show)

    def wait(self) -> None:
        if self._job:
            self._job.wait()


def _do(chores: Sequence[Chore], _: Progress) -> Iterator[None]:
    sleep(_FIRST_SECONDS)
    for chore in chores:
        with LOCK, suppress(RulesError):
            chore()
        sleep(_BETWEEN_SECONDS)
    yield None
