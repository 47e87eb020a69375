"""The served page's frame: its tabs, and the layout of Play."""

from collections.abc import Mapping
from typing import Any

import ipywidgets

from ..basics.errors import RulesError
from ..live.desk import Desk
from ..storage.folders import stamp_of
from .base.panel import Notice
from .base.tabs import Page, TabBar, Tabs
from .base.traits import StateWidget, trait


class TopBar(TabBar):
    template = "top_bar"

    def __init__(self, tabs: Tabs, desk: Desk) -> None:
        self.desk = desk
        self._note_files()
        super().__init__(tabs)
        desk.library.watch(self._note_files)

    def _files_now(self) -> object:
        return self.desk.heists.files.stamps(), self.desk.rulesets.files.stamps(), stamp_of(self.desk.party.path)

    def _note_files(self) -> None:
        self._files = self._files_now()

    def view(self) -> dict[str, Any]:
        return {"problem": self.desk.game and self.desk.problem}

    def handle_forget_problem(self) -> None:
        self.desk.problem = ""

    def heartbeat(self) -> None:
        """Catch up with other tabs, and with files that were edited by hand."""
        if self._files != self._files_now():
            self.desk.library.changed()
        try:
            self.desk.refresh()
        except RulesError as error:
            self.notice = Notice(str(error))
            self.redraw()


class Dashboard(Tabs):
    """The whole page. It goes to its first tab whenever another game is opened."""

    def __init__(
        self, desk: Desk, pages: Mapping[str, Page], aside: Mapping[str, Page] | None = None, **options: Any
    ) -> None:
        self.desk, self._game = desk, desk.game
        super().__init__({**pages, **(aside or {})}, aside=list(aside or ()), **options)
        self.add_class("rw-dashboard")
        desk.watch(self._follow)

    def make_bar(self) -> TabBar:
        return TopBar(self, self.desk)

    def _follow(self) -> None:
        if self.desk.game is not self._game:
            self._game = self.desk.game
            self.bar.redraw()
            self.show(next(iter(self.pages)))


class PlayScreen(StateWidget, ipywidgets.Box):  # type: ignore[misc]
    """The tracker round the edge, the map and timeline in the middle, and the rollers at the side.

    `hands` names the side page that opens by itself when a hand is dealt.
    """

    value_is = "tab"

    def __init__(
        self,
        desk: Desk,
        tracker: ipywidgets.Widget,
        middle: ipywidgets.Widget,
        side: Mapping[str, Page],
        hands: str = "",
        **options: Any,
    ) -> None:
        self.desk, self._hands, self._dealing = desk, hands, self._hand_key(desk)
        self.middle, self.side = middle, Tabs(side, first=hands if self._dealing else "")
        self.middle.add_class("rw-middle")
        self.side.add_class("rw-side")
        # The grid changes with the width of the box round it, since an element cannot ask about its own.
        grid = ipywidgets.Box([tracker, self.middle, self.side], _dom_classes=["rw-play"])
        super().__init__(children=[grid], _dom_classes=["rw-play-box"], **options)
        desk.watch(self._follow)
        self.side.observe(lambda _: self.redraw(), "tab")

    @trait
    def tab(self) -> str:
        """The side page that is open."""
        return self.side.tab

    @tab.setter
    def _set_tab(self, name: str) -> None:
        self.side.tab = name

    @staticmethod
    def _hand_key(desk: Desk) -> str:
        dealing = desk.game.state.dealing
        return dealing.key if dealing else ""

    def _follow(self) -> None:
        dealing, self._dealing = self._dealing, self._hand_key(self.desk)
        if self._hands and self._dealing not in ("", dealing):
            self.side.show(self._hands)
