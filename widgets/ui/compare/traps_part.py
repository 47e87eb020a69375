"""The harm that each trap does to one character, under each ruleset."""

from collections.abc import Iterator

from ...analysis.odds.dice import Spread
from ...analysis.odds.traps import at_least, harm_odds, mean
from ...rules.engine.harm import danger_named, dangers
from ...rules.engine.site import CARE
from ..charts.harm import harm_chart
from .compared import Compared
from .part import Part, Row, View


class TrapsPart(Part):
    page, template, uses = "Traps", "traps_part", ("character",)

    def _spreads(self, now: Compared) -> dict[tuple[str, str], Spread]:
        pace, setter = now.choice("pace", CARE), bool(now.form.get("setter"))
        return {
            (key, name): harm_odds(rules, danger_named(rules, key, setter), now.character, pace)
            for name, rules in now.rulesets.items()
            for key in dangers(rules)
        }

    def view(self, now: Compared) -> View:
        traps = {key: name for rules in now.rulesets.values() for key, name in dangers(rules).items()}
        trap, spreads = now.choice("trap", traps, "pendulum"), self._spreads(now)
        title = f"{traps[trap]} against {now.character.name}, at a {now.choice('pace', CARE)} pace"
        return {
            "traps": traps,
            "trap": trap,
            "paces": {pace: f"{pace} and {care}" for pace, care in CARE.items()},
            "pace": now.choice("pace", CARE),
            "setter": bool(now.form.get("setter")),
            "percentile": any(rules.traps.percentile for rules in now.rulesets.values()),
            "harms": {cell: (at_least(odds, 1), mean(odds)) for cell, odds in spreads.items()},
            "charts": {"harm": harm_chart({name: odds for (key, name), odds in spreads.items() if key == trap}, title)},
        }

    def rows(self, now: Compared) -> Iterator[Row]:
        pace = now.choice("pace", CARE)
        for (trap, name), odds in self._spreads(now).items():
            figures = {"chance of harm": at_least(odds, 1), "mean harm": mean(odds)}
            figures |= {f"chance that harm is {wounds}": chance for wounds, chance in odds.items()}
            subject = f"{trap}, set with Set Trap" if now.form.get("setter") else trap
            for figure, value in figures.items():
                yield Row(name, subject, "", figure, value, character=now.character.name, pace=pace)
