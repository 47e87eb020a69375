"""The harm that each trap does to one character, under each ruleset."""

from collections.abc import Iterator

from ...analysis.odds.dice import Spread
from ...analysis.odds.traps import at_least, harm_odds, mean
from ...basics.errors import RulesError
from ...rules.engine.harm import danger_named, dangers
from ...rules.engine.site import CARE
from ..charts.harm import harm_chart
from .compared import Compared
from .part import Part, Row, View

# A trap's key and a ruleset's name.
Cell = tuple[str, str]


class TrapsPart(Part):
    page, template, uses = "Traps", "traps_part", ("character",)

    def _spreads(self, now: Compared) -> tuple[dict[Cell, Spread], dict[Cell, str]]:
        """The odds, and why there are none where the dice are past the limits."""
        pace, setter = now.choice("pace", CARE), bool(now.form.get("setter"))
        spreads, refusals = {}, {}
        for name, rules in now.rulesets.items():
            for key in dangers(rules):
                try:
                    spreads[key, name] = harm_odds(rules, danger_named(rules, key, setter), now.character, pace)
                except RulesError as error:
                    refusals[key, name] = str(error)
        return spreads, refusals

    def view(self, now: Compared) -> View:
        traps = {key: name for rules in now.rulesets.values() for key, name in dangers(rules).items()}
        trap, (spreads, refusals) = now.choice("trap", traps, "pendulum"), self._spreads(now)
        title = f"{traps[trap]} against {now.character.name}, at a {now.choice('pace', CARE)} pace"
        return {
            "traps": traps,
            "trap": trap,
            "paces": {pace: f"{pace} and {care}" for pace, care in CARE.items()},
            "pace": now.choice("pace", CARE),
            "setter": bool(now.form.get("setter")),
            "percentile": any(rules.traps.percentile for rules in now.rulesets.values()),
            "harms": {cell: (at_least(odds, 1), mean(odds)) for cell, odds in spreads.items()},
            "refusals": refusals,
            "charts": {"harm": harm_chart({name: odds for (key, name), odds in spreads.items() if key == trap}, title)},
        }

    def rows(self, now: Compared) -> Iterator[Row]:
        pace, (spreads, refusals) = now.choice("pace", CARE), self._spreads(now)
        for (trap, name), why in refusals.items():
            yield Row(name, trap, "", "chance of harm", "", method=why, character=now.character.name, pace=pace)
        for (trap, name), odds in spreads.items():
            figures = {"chance of harm": at_least(odds, 1), "mean harm": mean(odds)}
            figures |= {f"chance that harm is {wounds}": chance for wounds, chance in odds.items()}
            subject = f"{trap}, set with Set Trap" if now.form.get("setter") else trap
            for figure, value in figures.items():
                yield Row(name, subject, "", figure, value, character=now.character.name, pace=pace)
