"""The trap roller: the chance to avoid a trap, the harm that it can do, and springing it."""

from typing import Any

from ...authoring.trap_words import describe
from ...basics.errors import RulesError
from ...basics.records import whole_number
from ...rules.actions.countdowns import gas_radius
from ...rules.engine.harm import danger_named, dangers
from ...rules.engine.position import Pace
from ...rules.engine.site import CARE, read_pace
from ...rules.engine.state import Event
from ..base.traits import StateTrait, setting, trait, yes_or_no
from ..charts.harm import harm_chart
from .check_form import PartyForm


class TrapRoller(PartyForm):
    template = "trap_roller"
    sample_rules = "percentile-traps"
    value_is = "results"
    _trap: str
    pace: StateTrait[Pace] = setting("cautious", read_pace, "How fast the victims are going.")
    skilled_setter = setting(False, yes_or_no, "Whether the trap was set with Set Trap.")
    modifier = setting(0, lambda typed: whole_number(typed, "Modifier", -200, 200), "Added to the chance to avoid it.")

    @trait
    def trap(self) -> str:
        """The id of a trap, or a hazard class."""
        choices = dangers(self.game.ruleset)
        return self._trap if self._trap in choices else next(iter(choices))

    @trap.setter
    def _set_trap(self, name: str) -> None:
        self._trap = danger_named(self.game.ruleset, str(name)).id

    @trait
    def results(self) -> tuple[Event, ...]:
        """What the trap has just done. Empty once the game has moved on."""
        return tuple(self.latest("spring_trap", "tick", "let_out", "engulf"))

    def reset(self) -> None:
        super().reset()
        self._trap = "pendulum" if self.game.ruleset.traps.percentile else "standard"
        self.pace = "cautious"
        self.skilled_setter = False
        self.modifier = 0

    def view(self) -> dict[str, Any]:
        from ...analysis.odds.traps import at_least, harm_odds, mean  # numpy loads when this tab is first opened

        game, rules = self.game, self.game.ruleset
        choices = dangers(rules)
        danger = danger_named(rules, self.trap, self.skilled_setter, self.modifier)
        members = [game.state.member(name) for name in self.who]
        try:
            odds, no_odds = {each.name: harm_odds(rules, danger, each.sheet, self.pace) for each in members}, ""
        except RulesError as error:
            odds, no_odds = {}, str(error)
        return {
            "game": game,
            "state": game.state,
            "rules": rules,
            "choices": choices,
            "danger": danger,
            "effects": describe(danger.trap),
            "paces": CARE if danger.booby else {pace: pace for pace in CARE},
            "victims": [(member, danger.tests(rules, member.sheet, self.pace)) for member in members],
            "harms": {name: (mean(harm), at_least(harm, game.state.member(name).hp)) for name, harm in odds.items()},
            "no_odds": no_odds,
            "charts": {"harm": harm_chart(odds, f"Wounds from {danger.name}")} if odds else {},
            "results": self.results,
            "gas_radius": gas_radius,
        }

    def handle_trap(self, value: str) -> None:
        self.trap = value

    def handle_pace(self, value: str) -> None:
        self.pace = value

    def handle_setter(self, value: bool) -> None:
        self.skilled_setter = value

    def handle_modifier(self, value: str) -> None:
        self.modifier = value or 0

    def handle_spring(self, modifier: str = "") -> None:
        self.handle_modifier(modifier)
        self.handle_act(
            kind="spring_trap",
            trap=self.trap,
            who=self.who,
            pace=self.pace,
            skilled_setter=self.skilled_setter,
            modifier=self.modifier,
        )
