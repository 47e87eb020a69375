"""The base of every widget: draw a template from the state, and turn the page's events into handler calls."""

import logging
from dataclasses import dataclass
from typing import Any, ClassVar
from weakref import WeakSet

import anywidget
import traitlets

from ...basics.errors import Forbidden, RulesError
from ...basics.words import capitalised
from ...live.watchers import one_redraw, soon
from ...storage import pictures
from .markup import layers_apart, plotly_script, render, scripts, styles
from .notebook_outputs import outputs
from .traits import StateWidget

MOST_UPLOAD = 100_000_000
Figure = dict[str, Any]


@dataclass(frozen=True)
class Download:
    """A handler's answer that the browser saves, or prints."""

    name: str
    content: bytes | str
    print: bool = False


@dataclass(frozen=True)
class Notice:
    """`again` is a handler call that the referee can confirm, with its button's label first. So is `instead`."""

    text: str
    bad: bool = True
    again: tuple[str, str, dict[str, Any]] | None = None
    instead: tuple[str, str, dict[str, Any]] | None = None


CANCELLED = Notice("Cancelled. Nothing was changed.", bad=False)
_panels: "WeakSet[Panel]" = WeakSet()


def in_plain_words(error: Exception) -> str:
    if isinstance(error, RulesError):
        # In the page a place is a field, and no key of a file.
        place = " ".join(str(step).replace("_", " ") for step in error.place[-1:] if isinstance(step, str))
        text = f"{place}: {error.reason}" if place and place not in error.reason.lower() else error.reason
        return capitalised(text) if error.place else text
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return f"Something went wrong inside Referee Widgets ({type(error).__name__}: {error}). Saved work is safe."


class Panel(StateWidget, anywidget.AnyWidget):
    """The page calls `handle_x` for an element marked `do("x")`. Whatever a handler raises shows as a notice."""

    _esm = scripts()
    _css = styles()
    html = traitlets.Unicode().tag(sync=True)
    charts: "traitlets.Dict[str, Figure]" = traitlets.Dict().tag(sync=True)
    layers: "traitlets.Dict[str, str]" = traitlets.Dict().tag(sync=True)
    # What an exported page shows in place of plotly's charts and the kernel's pictures.
    stills: "traitlets.Dict[str, str]" = traitlets.Dict().tag(sync=True)
    template: ClassVar[str]
    moves_files: ClassVar[bool] = True

    def __init__(self, **options: Any) -> None:
        self.notice: Notice | None = None
        self._asleep = self._stale = False
        self._upload = bytearray()
        classes = ["rw-host", *options.pop("_dom_classes", ())]
        # Background work that the first drawing starts has to wait for the widget, to redraw it.
        with one_redraw():
            # With one id for all panels, the page keeps one copy of the stylesheet.
            super().__init__(_anywidget_id="referee-widgets", _dom_classes=classes, **self._drawing(), **options)
        self.on_msg(self._receive)
        _panels.add(self)
        self._drawn()

    def view(self) -> dict[str, Any]:
        """What the template needs. `charts`, like a map's layers, go to the page apart and only when they change."""
        return {}

    def _drawing(self) -> dict[str, Any]:
        try:
            view = self.view()
            with layers_apart() as layers:
                body = render(self.template, panel=self, **view)
        except Exception as error:
            view, layers, body = {}, {}, render("broken", why=in_plain_words(error))
        html = str(body + render("notice", notice=self.notice) if self.notice else body)
        return {"html": html, "charts": view.get("charts", {}), "layers": layers}

    def picture(self, picture: str) -> bytes | None:
        """The page asks once for each picture that a layer has."""
        return pictures.fetch(picture) if self.moves_files else None

    def _draw(self) -> None:
        self._stale = self._asleep
        if not self._asleep:
            with self.hold_sync():
                for name, value in self._drawing().items():
                    setattr(self, name, value)
            self._drawn()

    def _drawn(self) -> None:
        if notebook := outputs():
            notebook.note(self)

    def _get_embed_state(self, drop_defaults: bool = False) -> Any:
        """What `ipywidgets.embed` writes. The page knows none of the defaults, among which is the script itself."""
        from .stills import from_the_kernel

        self.stills = from_the_kernel(self)
        return super()._get_embed_state(drop_defaults=False)

    def redraw(self) -> None:
        with one_redraw():
            if self._built:
                soon(self._draw)
                super().redraw()

    def sleep(self, asleep: bool) -> None:
        """A panel in a hidden tab is not drawn until it is shown again."""
        self._asleep = asleep
        if self._stale and not asleep:
            self.redraw()

    def do(self, handler: str, /, **arguments: Any) -> Download | None:
        """What a click does."""
        with one_redraw():
            self.notice = None
            self.redraw()
            try:
                if hasattr(anywidget.AnyWidget, f"handle_{handler}") or not hasattr(self, f"handle_{handler}"):
                    raise RulesError("This page cannot do that.")
                answer: Download | None = getattr(self, f"handle_{handler}")(**arguments)
            except Exception as error:
                self.notice = self.refusal(error, handler, arguments)
                return None
            return answer

    def refusal(self, error: Exception, handler: str, arguments: dict[str, Any]) -> Notice:
        allowed = "Allow it anyway", handler, arguments | {"allow": True}
        return Notice(in_plain_words(error), again=allowed if isinstance(error, Forbidden) else None)

    def handle_dismiss(self) -> None:
        """Any handler clears the notice."""

    def handle_too_large(self, name: str, size: int, most: int) -> None:
        raise RulesError(f"{name} is {size / 1e6:.1f} MB, and the limit here is {most / 1e6:g} MB.")

    def handle_not_sent(self, name: str, why: str) -> None:
        self._upload = bytearray()
        if why == "unreadable":
            raise RulesError(f"{name} could not be read. It may be a folder, or have been moved.")
        if why == "cut":
            raise RulesError(f"The connection was lost while {name} was being sent. Choose it again.")
        self.notice = CANCELLED

    def heartbeat(self) -> None:
        """Called every few seconds on a panel that watches the connection."""

    def rehearse(self) -> dict[str, str]:
        """For a panel that can say how it will look after the referee's turn: see ui/play/rehearsal.js."""
        return {}

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        reply: dict[str, Any] = {"id": message.get("id")}
        content = []
        if "ping" in message:
            with one_redraw():
                self.heartbeat()
                for panel in list(_panels) if message.get("again") else ():
                    panel.send_state(["html", "charts", "layers"])
        elif "rehearse" in message:
            with one_redraw():
                reply |= self.rehearse()
        elif "picture" in message:
            content = [found] if (found := self.picture(str(message["picture"]))) else []
        elif "plotly" in message and self.moves_files:
            content = [plotly_script().read_bytes()]
        elif "offset" in message and self.moves_files:
            # A large message drops the socket, so files come in pieces.
            self._upload[message["offset"] :] = buffers[0] if message["offset"] < MOST_UPLOAD else b""
        else:
            arguments = message.get("arguments", {})
            if message.get("uploaded"):
                arguments["content"], self._upload = bytes(self._upload), bytearray()
            if answer := self.do(str(message.get("handler")), **arguments):
                reply |= {"file": answer.name, "print": answer.print}
                content = [answer.content.encode() if isinstance(answer.content, str) else answer.content]
            reply["problem"] = self.notice.text if self.notice and self.notice.bad else ""
        self.send(reply, content)
