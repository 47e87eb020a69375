"""Prepare's goal, start, deadline and reward."""

import re
from typing import Any

from ...authoring import heist_edits as edits
from ...rules.engine.goals import GOALS
from .page import Page


class GoalPage(Page):
    title = "Goal"
    template = "goal_page"

    def view(self) -> dict[str, Any]:
        return {"goals": {key: kind.title for key, kind in GOALS.items()}}

    def handle_goal(self, field: str, value: str) -> None:
        # A target is in an area or with a patrol.
        cleared = {"kind": {"patrol": ""}, "area": {"patrol": ""}, "patrol": {"area": ""}}.get(field, {})
        self.editor.commit(edits.with_goal(self.editor.item, cleared | {field: value}))

    def handle_deadline(self, value: str) -> None:
        rounds = re.sub(r"(?i)\brounds?\b|^\s*(none|0)\s*$", "", value).strip()
        self.editor.commit(self.editor.item.but(deadline=rounds))
