"""Keep what a notebook saves of our widgets up to date, soon after each change and never in the way of a click."""

import os
from functools import cache
from threading import Timer
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import IPython.display

from ...live.watchers import LOCK

_QUIET_SECONDS = 0.7


class Outputs:
    def __init__(self) -> None:
        self._redrawn: WeakSet[Any] = WeakSet()
        # Each widget that a cell has shown, with its still as it was last sent.
        self._shown: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
        self._timer: Timer | None = None

    def note(self, panel: Any) -> None:
        with LOCK:
            self._redrawn.add(panel)
            if self._timer:
                self._timer.cancel()
            self._timer = Timer(_QUIET_SECONDS, self.catch_up)
            self._timer.daemon = True
            self._timer.start()

    def catch_up(self, _: object = None) -> None:
        with LOCK:
            if not self._redrawn:
                return
            from .stills import from_the_kernel, still

            panels, self._redrawn = list(self._redrawn), WeakSet()
            for panel in (panel for panel in panels if panel.comm):
                panel.stills = from_the_kernel(panel)
            for widget, sent in list(self._shown.items()):
                if widget.comm and (widget in panels or hasattr(widget, "children")) and (now := still(widget)) != sent:
                    self._send(widget, now, update=True)

    def show(self, widget: Any) -> None:
        from .stills import still

        with LOCK:
            self.catch_up()
            self._send(widget, still(widget), update=False)

    def _send(self, widget: Any, html: str, update: bool) -> None:
        self._shown[widget] = html
        display({"text/html": html}, display_id=f"still-{widget.model_id}", update=update)


def display(data: dict[str, Any], **options: Any) -> None:
    IPython.display.display(data, raw=True, **options)  # type: ignore[no-untyped-call]


@cache
def outputs() -> Outputs | None:
    """None outside a notebook, and under Voilà, whose pages are never saved."""
    shell = IPython.get_ipython()
    if not hasattr(shell, "kernel") or os.environ.get("SERVER_SOFTWARE", "").startswith("voila"):
        return None
    shell.events.register("post_run_cell", (kept := Outputs()).catch_up)
    return kept
