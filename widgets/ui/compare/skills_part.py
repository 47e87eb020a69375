"""Each skill's odds by level, and their distance from the baseline's."""

from collections.abc import Iterator

from ..charts.comparison import differences_chart, skill_rows, skills_chart
from .compared import Compared
from .part import Part, Row, View, against_baseline, outlook_rows, skill_row

MEASURES = {"success": "Success", "bust": "Bust risk"}
_ACROSS = 4


class SkillsPart(Part):
    page, template, needs_odds = "Skills", "skills_part", True

    def _view(self, now: Compared, measures: list[str], names: list[str]) -> View:
        charts = dict(zip(("skills", "busts"), measures, strict=False))
        return {
            "measures": {name: (measure, MEASURES[measure]) for name, measure in charts.items()},
            "charts": {name: skills_chart(now.solved, measure, _ACROSS) for name, measure in charts.items()}
            | {"differences": differences_chart(now.solved, names)},
            "skills_height": 30 + 140 * skill_rows(now.solved, _ACROSS),
            "heat_height": 24 + 20 * len(now.solved.skills) * len(names),
        }

    def view(self, now: Compared) -> View:
        return self._view(now, [now.choice("measure", MEASURES) if now.dealt else "success"], [now.subject])

    def report(self, now: Compared) -> View:
        return self._view(now, list(MEASURES) if now.dealt else ["success"], now.others)

    def rows(self, now: Compared) -> Iterator[Row]:
        table = now.solved
        for name, odds in table.odds.items():
            for skill in table.skills:
                gaps = table.difference(name, skill) if name != table.baseline else None
                for n in range(table.levels):
                    row = skill_row(now, now.rulesets[name], skill, n + 1)
                    yield from outlook_rows(row, odds[skill][n] if skill in odds else None)
                    if gaps:
                        yield against_baseline(now, row)._replace(figure="difference", value=gaps[n])
