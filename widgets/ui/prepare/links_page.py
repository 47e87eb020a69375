"""Prepare's links: lengths, locks and their keys, and odd doors."""

import re
from typing import Any

from ...authoring import heist_edits as edits
from ...basics.names import free_name
from .page import Page


def without_feet(value: str) -> str:
    return re.sub(r"(?i)\s*(feet|foot|ft\.?|['′’])$", "", value.strip())


class LinksPage(Page):
    title = "Links"
    template = "links_page"
    part = "links"

    def view(self) -> dict[str, Any]:
        return {"keys": [thing.name for thing in self.editor.site.things.values()]}

    def changes(self, field: str, value: Any) -> dict[str, Any]:
        if field == "feet" and isinstance(value, str):
            return {field: without_feet(value)}
        if field == "key":
            return {"key": self.editor.name_now("things", value), "lock": True}
        # A key implies a lock.
        return {"lock": False, "key": ""} if field == "lock" and not value else {field: value}

    def handle_add_link(self, a: str, b: str) -> None:
        editor = self.editor
        ends = {"a": editor.name_now("areas", a), "b": editor.name_now("areas", b)}
        editor.commit(edits.add(editor.item, "links", ends))

    def handle_swap_ends(self, name: str) -> None:
        heist, name = self.editor.item, self.editor.name_now("links", name)
        link = edits.named(heist, "links", name)
        self.editor.commit(edits.edit(heist, "links", name, {"a": link.b, "b": link.a, "path": link.path[::-1]}))

    def handle_make_key(self, name: str) -> None:
        heist, name = self.editor.saved, self.editor.name_now("links", name)
        link = edits.named(heist, "links", name)
        key = free_name(f"{link.b[:70]} key", (thing.name for thing in heist.things))
        with_key = edits.add(heist, "things", {"name": key, "area": link.a})
        self.editor.commit(edits.edit(with_key, "links", name, {"key": key, "lock": True}), heist)
        self.editor.tell(f"{key} lies in {link.a}. Move it or hide it under Things.")
