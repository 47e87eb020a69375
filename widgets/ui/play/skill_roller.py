"""The skill roller: secret checks with the chance itemised, and any dice."""

from typing import Any

from ...rules.engine.state import Event
from ..base.traits import trait
from .check_form import CheckForm


class SkillRoller(CheckForm):
    template = "skill_roller"
    value_is = "result"

    @trait
    def result(self) -> Event | None:
        """The check or the dice just rolled. None once the game has moved on."""
        events = self.latest("check_now", "roll_dice")
        return next(reversed([event for event in events if event.key] or events), None)

    def handle_typed_check(self, rolled: str = "", allow: bool = False, **typed: str) -> None:
        if rolled.strip():
            self.handle_check("check_now", rolled, allow, **typed)

    def view(self) -> dict[str, Any]:
        return self.form_view() | {
            "game": self.game,
            "state": self.game.state,
            "results": self.latest("check_now", "declare"),
            "rolled": self.latest("roll_dice"),
        }
