"""The table whose odds come nearest to the baseline's, and the error that is left."""

from collections.abc import Iterator
from statistics import fmean

from ...analysis.odds.comparing import SideBySide, side_by_side
from ...analysis.odds.rebalance import rebalanced
from ...importing.tables.table_export import table_rows
from ...rules.ruleset import Ruleset
from ..base.panel import Notice
from ..charts.comparison import differences_chart
from .compared import Compared
from .part import Part, Row, View, against_baseline, outlook_rows, skill_row


def _house(now: Compared, name: str = "") -> Ruleset:
    house = rebalanced(now.rulesets[now.subject], now.rulesets[now.baseline], name, *now.way)
    return house if name else house.but(name=now.desk.rulesets.files.free_name(house.name))


def _errors(now: Compared, rules: Ruleset) -> tuple[SideBySide, dict[str, float]]:
    table = side_by_side([now.rulesets[now.baseline], rules], "", *now.way)
    gaps = [abs(gap) for gap in table.gaps(list(table.odds)[1]).values()] or [0]
    return table, {"mean error": fmean(gaps), "worst error": max(gaps)}


class RebalancePart(Part):
    page, template, needs_odds = "Rebalance", "rebalance_part", True

    def view(self, now: Compared) -> View:
        now.form["rebalancing"] = True
        table, after = _errors(now, house := _house(now))
        return {
            "house": house,
            "rows": table_rows(house),
            "before": _errors(now, now.rulesets[now.subject])[1],
            "after": after,
            "notes": [note for name in (now.subject, now.baseline) for note in now.decided_by_traps(name).values()],
            "charts": {"errors": differences_chart(table)},
            "heat_height": 24 + 20 * len(table.skills),
        }

    def is_exported(self, now: Compared) -> bool:
        return "rebalancing" in now.form

    def rows(self, now: Compared) -> Iterator[Row]:
        house = _house(now)
        for rules in (now.rulesets[now.subject], house):
            table, errors = _errors(now, rules)
            for figure, value in errors.items():
                yield against_baseline(now, Row(rules.name, "skills in common", "", figure, value))
        name, played = list(table.odds)[1], house.as_played()
        for skill, column in table.odds[name].items():
            gaps = table.difference(name, skill)
            for level, outlook in enumerate(column, 1):
                row = against_baseline(now, skill_row(now, house, skill, level))
                yield row._replace(figure="number", value=played.value(skill, level))
                yield from outlook_rows(row, outlook)
                if gaps:
                    yield row._replace(figure="difference", value=gaps[level - 1])

    def handle_save_rebalanced(self, name: str) -> None:
        now = self.panel.now()
        now.desk.rulesets.save(house := _house(now, name.strip()))
        now.selection.add(house.name, now.baseline)
        now.desk.library.changed()
        self.panel.notice = Notice(f"Saved as the house rule “{house.name}”.", bad=False)
