"""What each part of a comparison shows. The Compare tab and its exported report draw the same views."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from markupsafe import Markup

from ...analysis.hands.targets import Habit
from ...analysis.heists.plans import EVERY_PLAN, PLANS
from ...analysis.odds.comparing import BONUS, GAIN, SideBySide, side_by_side
from ...analysis.odds.skills import Outlook
from ...analysis.odds.traps import at_least, harm_odds, mean
from ...authoring.differences import differences
from ...importing.tables.table_export import Row, table_rows
from ...rules.engine.harm import danger_named, dangers
from ...rules.engine.site import Pace
from ...rules.model.character import Character
from ...rules.ruleset import Ruleset
from ..base.markup import plotly_script, render
from ..charts.comparison import curves_chart, differences_chart, estimates_chart, skill_rows, skills_chart
from ..charts.harm import harm_chart
from .simulating import Simulating

View = dict[str, Any]
_ACROSS = 4


def skills(table: SideBySide, measure: str, subject: str) -> View:
    return {
        "measure": measure,
        "charts": {"skills": skills_chart(table, measure, _ACROSS), "differences": differences_chart(table, [subject])},
        "skills_height": 30 + 140 * skill_rows(table, _ACROSS),
        "heat_height": 24 + 20 * len(table.skills),
    }


def rule_by_rule(chosen: dict[str, Ruleset], baseline: str) -> View:
    return {
        "differences": {
            name: differences(rules, chosen[baseline]) for name, rules in chosen.items() if name != baseline
        }
    }


def traps(
    chosen: dict[str, Ruleset], choices: dict[str, str], trap: str, victim: Character, pace: Pace, setter: bool
) -> View:
    spreads = {
        (key, name): harm_odds(rules, danger_named(rules, key, setter), victim, pace)
        for name, rules in chosen.items()
        for key in dangers(rules)
    }
    return {
        "traps": choices,
        "trap": trap,
        "victim": f"{victim.name}, {pace}{', against a skilled setter' * setter}",
        "trap_rulesets": list(chosen),
        "harms": {cell: (at_least(odds, 1), mean(odds)) for cell, odds in spreads.items()},
        "charts": {"harm": harm_chart({name: odds for (key, name), odds in spreads.items() if key == trap})},
    }


def usual_span(rules: Ruleset, skill: str, number: str) -> tuple[int, int]:
    in_percent = abs(rules.skills[skill].how.step) > 1
    spans = {GAIN: (0, 10 if in_percent else 3), BONUS: (-20, 20) if in_percent else (-3, 3)}
    return (spans | {"hand.bust_above": (21, 28), "hand.reroll_after": (2, 5)}).get(number, (80, 100))


def sweep(curve: dict[int, list[Outlook]] | None, levels: Sequence[int], title: str) -> View:
    lines = {
        f"level {level}": {value: row[n].success for value, row in (curve or {}).items()}
        for n, level in enumerate(levels)
    }
    return {"curve": curve, "levels": levels, "charts": {"sweep": curves_chart(lines, title)} if curve else {}}


def rebalancing(house: Ruleset, rules: Ruleset, to: Ruleset, play: Habit, attempts: int, character: Character) -> View:
    def errors(each: Ruleset) -> tuple[SideBySide, tuple[float, float]]:
        table = side_by_side([to, each], "", play, attempts, character)
        gaps = [abs(gap) for skill in table.skills for gap in table.difference(list(table.odds)[1], skill) or ()]
        return table, (100 * fmean(gaps or [0]), 100 * max(gaps, default=0))

    (_, before), (table, after) = errors(rules), errors(house)
    view = {"house": house, "rows": table_rows(house), "before": before, "after": after}
    return view | {"charts": {"errors": differences_chart(table)}, "heat_height": 24 + 20 * len(table.skills)}


def simulation(job: Simulating | None) -> View:
    summaries = job.summaries if job else {}
    shares = {
        each: {name: found.figures[each] for name, found in summaries.items()}
        for each in ("wins", "wins with no alarm")
    }
    first = next(iter(job.simulators.values())) if job else None
    examples = {
        name: {run.outcome: run.run for run in reversed(runs[:2000])}
        for name, runs in (job.runs if job else {}).items()
    }
    return {
        "job": job,
        "simulator": first,
        "summaries": summaries,
        "examples": examples,
        "charts": {"wins": estimates_chart(shares)} if summaries else {},
    }


def figure_rows(table: SideBySide, trap_view: View, swept: View | None, job: Simulating | None) -> list[Row]:
    """Every figure, one a row. A missing one is left blank."""
    rows: list[Row] = [("ruleset", "subject", "level", "figure", "value", "low", "high", "method")]
    for name, odds in table.odds.items():
        for skill in table.skills:
            for level in range(1, table.levels + 1):
                for figure in ("success", "bust"):
                    value = round(getattr(odds[skill][level - 1], figure), 10) if skill in odds else ""
                    rows.append((name, skill, level, figure, value, "", "", "exact" if skill in odds else "missing"))
    for (trap, name), figures in trap_view["harms"].items():
        for figure, value in zip(("chance of harm", "mean harm"), figures, strict=True):
            rows.append((name, trap, "", figure, round(value, 10), "", "", "exact"))
    if swept and swept["curve"]:
        for number, row in swept["curve"].items():
            subject = f"{swept['skill']} with {swept['varying']} {number}"
            for level, outlook in zip(swept["levels"], row, strict=True):
                rows.append((swept["swept"], subject, level, "success", round(outlook.success, 10), "", "", "exact"))
    for name, summary in job.summaries.items() if job else ():
        for figure, found in summary.figures.items():
            heist = job.simulators[name].site.heist.name if job else ""
            numbers = (round(each, 6) for each in (found.value, found.low, found.high))
            rows.append((name, heist, "", figure, *numbers, f"simulated, {summary.runs} runs"))
    return rows


def report(
    chosen: dict[str, Ruleset], table: SideBySide, way: str, trap_view: View, swept: View | None, job: Simulating | None
) -> str:
    """One HTML file with plotly.js inside it, so that it opens offline."""
    simulated = simulation(job)
    charts = {"skills": skills_chart(table, "success", _ACROSS), "differences": differences_chart(table)}
    charts |= trap_view["charts"] | simulated["charts"] | (swept["charts"] if swept else {})
    body = render(
        "comparison_report",
        **rule_by_rule(chosen, table.baseline) | trap_view | simulated | {"charts": charts},
        table=table,
        way=way,
        swept=swept,
        rows=skill_rows(table, _ACROSS),
        plans=PLANS,
        every_plan=EVERY_PLAN,
        plotly=Markup(plotly_script().read_text("utf-8")),
    )
    return render("printable", title=f"Compared with {table.baseline}", body=body, width="1100px")
