"""Prepare's areas, with their read-aloud text and notes."""

from typing import Any

from ...authoring import heist_edits as edits
from .page import Page


class AreasPage(Page):
    title = "Areas"
    template = "areas_page"
    part = "areas"
    needs_areas = False

    def reset(self) -> None:
        self.doomed = ""

    def view(self) -> dict[str, Any]:
        if self.doomed not in self.editor.site.areas:
            self.doomed = ""
        return {"doomed": self.doomed, "depending": self.doomed and edits.depending_on(self.editor.saved, self.doomed)}

    def handle_add_areas(self, names: str) -> None:
        heist = self.editor.saved
        self.editor.commit(edits.with_areas_typed(heist, names), heist)

    def may_remove(self, name: str) -> bool:
        """If anything depends on it, the page asks first."""
        self.doomed = name if edits.depending_on(self.editor.saved, name) else ""
        return not self.doomed

    def handle_keep_area(self) -> None:
        self.doomed = ""
