"""The trap roller: the chance to avoid a trap, the harm that it can do, and springing it."""

from typing import Any

from ...authoring.trap_words import describe
from ...rules.actions.countdowns import gas_radius
from ...rules.engine.harm import danger_named, dangers
from ...rules.engine.position import Pace
from ...rules.engine.site import CARE, read_pace
from ...rules.model.records import whole_number
from ..charts.harm import harm_chart
from .check_form import PartyForm


class TrapRoller(PartyForm):
    template = "trap_roller"
    sample_rules = "percentile-traps"

    def reset(self) -> None:
        super().reset()
        self.trap = "pendulum" if self.game.ruleset.traps.percentile else "standard"
        self.pace: Pace = "cautious"
        self.skilled_setter = False
        self.modifier = 0

    def view(self) -> dict[str, Any]:
        from ...analysis.odds.traps import at_least, harm_odds, mean  # numpy loads when this tab is first opened

        game, rules = self.game, self.game.ruleset
        choices = dangers(rules)
        self.trap = self.trap if self.trap in choices else next(iter(choices))
        danger = danger_named(rules, self.trap, self.skilled_setter, self.modifier)
        members = [game.state.member(name) for name in self.who]
        odds = {member.name: harm_odds(rules, danger, member.sheet, self.pace) for member in members}
        return {
            "game": game,
            "state": game.state,
            "rules": rules,
            "choices": choices,
            "danger": danger,
            "effects": describe(danger.trap),
            "paces": CARE if danger.booby else {pace: pace for pace in CARE},
            "victims": [
                (m, danger.tests(rules, m.sheet, self.pace), mean(odds[m.name]), at_least(odds[m.name], m.hp))
                for m in members
            ],
            "charts": {"harm": harm_chart(odds, f"Wounds from {danger.name}")},
            "results": self.latest("spring_trap", "tick", "let_out", "engulf"),
            "gas_radius": gas_radius,
        }

    def on_trap(self, value: str) -> None:
        self.trap = value

    def on_pace(self, value: str) -> None:
        self.pace = read_pace(value)

    def on_setter(self, value: bool) -> None:
        self.skilled_setter = value

    def on_modifier(self, value: str) -> None:
        self.modifier = whole_number(value or 0, "Modifier", -200, 200)

    def on_spring(self, modifier: str = "") -> None:
        self.on_modifier(modifier)
        self.on_act(
            kind="spring_trap",
            trap=self.trap,
            who=self.who,
            pace=self.pace,
            skilled_setter=self.skilled_setter,
            modifier=self.modifier,
        )
