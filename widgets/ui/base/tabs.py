"""Tabs whose pages are built when they are first opened."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import ipywidgets

from ...basics.names import pick
from ...live.watchers import one_redraw
from .panel import Panel
from .traits import StateWidget, trait

Page: TypeAlias = ipywidgets.Widget | Callable[[], ipywidgets.Widget]


class TabBar(Panel):
    template = "tab_bar"

    def __init__(self, tabs: "Tabs") -> None:
        self.tabs = tabs
        super().__init__()

    def handle_open(self, name: str) -> None:
        self.tabs.show(name)


class Tabs(StateWidget, ipywidgets.Box):  # type: ignore[misc]
    """A page is a widget, or a function that makes one. The `aside` ones sit at the far end of the bar."""

    value_is = "tab"
    children: tuple[ipywidgets.Widget, ...]

    def __init__(self, pages: Mapping[str, Page], aside: Sequence[str] = (), first: str = "", **options: Any) -> None:
        self.pages, self.aside = dict(pages), aside
        self.current = first or next(iter(pages))
        self.built: dict[str, ipywidgets.Widget] = {}
        self.bar = self.make_bar()
        super().__init__(children=[self.bar, self.page(self.current)], _dom_classes=["rw-tabs"], **options)

    @trait
    def tab(self) -> str:
        """The page that is open."""
        return self.current

    @tab.setter
    def _set_tab(self, name: str) -> None:
        self.show(pick(name, self.pages, "tab"))

    def make_bar(self) -> TabBar:
        return TabBar(self)

    def page(self, name: str) -> Any:
        if name not in self.built:
            page = self.pages[name]
            self.built[name] = page if isinstance(page, ipywidgets.Widget) else page()
        return self.built[name]

    def show(self, name: str) -> None:
        if name == self.current:
            return
        with one_redraw():
            old, new = self.page(self.current), self.page(name)
            self.current = name
            self.bar.redraw()
            self.redraw()
            old.layout.display, new.layout.display = "none", None
            if new not in self.children:
                self.children = (*self.children, new)
            for page, asleep in ((old, True), (new, False)):
                for panel in _showing(page):
                    panel.sleep(asleep)


def _showing(widget: ipywidgets.Widget) -> Iterator[Panel]:
    if isinstance(widget, Panel):
        yield widget
    children = (
        (widget.bar, widget.page(widget.current)) if isinstance(widget, Tabs) else getattr(widget, "children", ())
    )
    for child in children:
        yield from _showing(child)
