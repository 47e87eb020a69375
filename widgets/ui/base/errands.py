"""Handlers that may take seconds, such as an import. They show progress and Cancel, and leave the page free.

Such a handler is a generator. What it yields is done beside the page, and the rest takes its turn like any click:

    def handle_export(self) -> Errand:
        content = yield from meanwhile("Exporting", partial(pack, save))
        return Download("game", content)

If the work fails or is cancelled, the handler is closed where it stands, so a `with` clears up after it.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from ...analysis.heists.jobs import Progress, unwatched
from ...analysis.workers.apart import read_apart
from ...basics.errors import RulesError
from ...live.watchers import LOCK, one_redraw
from . import background
from .job import Job
from .markup import render
from .panel import CANCELLED, Download, Panel

T = TypeVar("T")
# Work that is over by then shows no bar, and no later click overtakes it.
_QUICK_SECONDS = 0.15


class _Stage(NamedTuple):
    what: str
    work: Callable[[Progress], Any]


# Some of an errand, which ends with a value.
Stages: TypeAlias = Generator[_Stage, Any, T]
Errand: TypeAlias = Stages[Download | None]


def meanwhile(what: str, work: Callable[[Progress], T]) -> Stages[T]:
    """`work` must change nothing that a click can see. If it can be long and tells no progress, it goes `apart`."""
    result: T = yield _Stage(what, work)
    return result


def in_one_go(what: str, work: Callable[[], T], large: bool) -> Stages[T]:
    """For work that tells no progress. If `large` it goes to a worker, which Cancel can end, so it must pickle."""
    return meanwhile(what, partial(read_apart, partial(_untold, work), large))


def _untold(work: Callable[[], T], _: Progress) -> T:
    return work()


@dataclass
class _Waiting:
    """An errand whose work is under way. `call` is the page's message, which is answered when the errand ends."""

    errand: Errand
    what: str
    call: dict[str, Any]
    shown: bool
    job: Job[Any] = field(init=False)


class ErrandPanel(Panel):
    """It has one errand at a time. One that a script asks for, and not the page, is done before `do` returns."""

    _waiting: _Waiting | None = None
    # The page's message that is being handled, if one is.
    _call: dict[str, Any] | None = None
    _without_bar = ""

    def do(self, handler: str, /, **arguments: Any) -> Download | None:
        with one_redraw():
            answer: Download | Errand | None = super().do(handler, **arguments)
            if not isinstance(answer, Generator):
                return answer
            try:
                if self._waiting:
                    raise RulesError(f"{self._waiting.what} is still going on. Wait for that, or cancel it.")
                return self._go_on(answer) if self._call else _in_place(answer)
            except Exception as error:
                self.notice = self.refusal(error, handler, arguments)
                return None

    def _go_on(self, errand: Errand, result: object = None, shown: bool = False) -> Download | None:
        try:
            what, work = errand.send(result)
        except StopIteration as end:
            return cast(Download | None, end.value)
        waiting = self._waiting = _Waiting(errand, what, self._call or {}, shown)
        waiting.job = Job(lambda progress: [work(progress)], lambda: self._heard(waiting))
        return None

    def _heard(self, waiting: _Waiting) -> None:
        with LOCK:
            if not waiting.job.ended:
                self._draw_bar()
            elif waiting.job.cancelled or waiting is not self._waiting:
                waiting.errand.close()
            else:
                # It goes on with the version of the file that it began with, like any edit that comes late.
                version = {key: value for key, value in waiting.call["arguments"].items() if key == "version"}
                self._answer({"id": waiting.call["id"], "handler": "resume_errand", "arguments": version}, [])

    def handle_resume_errand(self) -> Download | None:
        if not (waiting := self._waiting) or not waiting.job.ended:
            return None
        self._waiting = None
        if waiting.job.problem:
            waiting.errand.close()
            raise RulesError(waiting.job.problem)
        return self._go_on(waiting.errand, waiting.job.result, waiting.shown)

    def handle_cancel_errand(self) -> None:
        if waiting := self._waiting:
            self._waiting, self.notice = None, CANCELLED
            waiting.job.cancel()
            self.send({"id": waiting.call["id"], "problem": "Cancelled."})

    def handle_background(self, number: int, go_on: bool) -> None:
        """The buttons of the `cancellable` macro."""
        if not (work := background.by_number.get(number)):
            return
        if go_on:
            work.take_up()
        else:
            work.cancel()

    def _receive(self, widget: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if "handler" not in message:
            super()._receive(widget, message, buffers)
            return
        self._answer(message, buffers)
        while (waiting := self._waiting) and not waiting.shown:
            waiting.job.wait(_QUICK_SECONDS)
            with LOCK:
                waiting.shown = True
                self._draw_bar()

    def _answer(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        with LOCK:
            self._call = {"id": message.get("id"), "arguments": dict(message.get("arguments", {}))}
            try:
                super()._receive(self, message, buffers)
            finally:
                self._call = None

    def send(self, content: dict[str, Any], buffers: list[bytes] | None = None) -> None:
        if not (self._waiting and self._waiting.call is self._call and content["id"] == self._waiting.call["id"]):
            super().send(content, buffers)

    def _bar(self) -> str:
        waiting = self._waiting
        return str(render("errand", what=waiting.what, job=waiting.job)) if waiting and waiting.shown else ""

    def _drawing(self) -> dict[str, Any]:
        drawing = super()._drawing()
        self._without_bar = drawing["html"]
        return drawing | {"html": self._without_bar + self._bar()}

    def _draw_bar(self) -> None:
        """Alone, since the rest of a large panel takes long to draw."""
        self.html = self._without_bar + self._bar()


def _in_place(errand: Errand) -> Download | None:
    with closing(errand):
        try:
            stage = next(errand)
            while True:
                stage = errand.send(stage.work(unwatched))
        except StopIteration as end:
            return cast(Download | None, end.value)
