"""The skill roller: secret checks with the chance itemised, and any dice."""

from typing import Any

from .check_form import CheckForm


class SkillRoller(CheckForm):
    template = "skill_roller"

    def on_typed_check(self, rolled: str = "", allow: bool = False, **typed: str) -> None:
        if rolled.strip():
            self.on_check("check_now", rolled, allow, **typed)

    def view(self) -> dict[str, Any]:
        return self.form_view() | {
            "game": self.game,
            "state": self.game.state,
            "results": self.latest("check_now", "declare"),
            "rolled": self.latest("roll_dice"),
        }
