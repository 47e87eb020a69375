"""The skill roller: secret checks with the chance itemised, and any dice."""

from typing import Any

from .check_form import CheckForm


class SkillRoller(CheckForm):
    template = "skill_roller"

    def view(self) -> dict[str, Any]:
        return self.form_view() | {
            "game": self.game,
            "state": self.game.state,
            "results": self.latest("CheckNow", "Declare"),
            "rolled": self.latest("RollDice"),
        }
