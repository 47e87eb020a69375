"""Prepare's patrols, posts and sleepers, and the wandering table."""

import re
from typing import Any

from ...authoring import heist_edits as edits
from ...basics.names import free_name
from ...basics.records import tidy_number
from .page import Page


class PatrolsPage(Page):
    title = "Patrols"
    template = "patrols_page"
    part = "patrols"

    def changes(self, field: str, value: Any) -> dict[str, Any]:
        if field == "post":
            return {"route": [self.editor.name_now("areas", value)], "circuit": 1, "start": 1}
        if field == "split":
            return {field: re.findall(r"[^\s,;+/]+", value)}
        return {field: tidy_number(value) if field in ("circuit", "start") else value}

    def handle_add_patrol(self, name: str, area: str) -> None:
        heist = self.editor.saved
        name = name.strip() or free_name("Guard", (patrol.name for patrol in heist.patrols))
        self.add(heist, {"name": name, "route": [self.editor.name_now("areas", area)]})

    def handle_add_wanderer(self, name: str, number: str = "") -> None:
        heist = self.editor.saved
        self.editor.commit(edits.add(heist, "wandering", {"name": name, "number": number.strip() or "1"}), heist)
