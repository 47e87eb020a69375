"""The Compare tab's charts as plotly Figures."""

from collections.abc import Iterable, Sequence

import plotly.graph_objects as go

from ..rules.errors import free_name, pick
from ..rules.model.character import Character
from ..rules.ruleset import Ruleset
from ..storage.rulesets import as_ruleset
from ..ui.charts.comparison import curves_chart, differences_chart, skill_rows, skills_chart
from ..ui.charts.harm import harm_chart
from ..ui.charts.look import Figure
from . import dataframes as frames


def _figure(figure: Figure, height: int) -> go.Figure:
    # A notebook's theme is not known here, so the chart brings its own ground.
    return go.Figure(figure).update_layout(
        height=height, template="none", paper_bgcolor="#fffdf8", font_color="#27221c"
    )


def plot_skills(
    *rulesets: Ruleset | str,
    measure: str = "success",
    play: str = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> go.Figure:
    """A small chart for each skill: "success" or "bust" by level."""
    table = frames.compared(rulesets, "", play, attempts, character)
    return _figure(skills_chart(table, pick(measure, ("success", "bust"), "measure")), 40 + 170 * skill_rows(table, 4))


def plot_differences(
    *rulesets: Ruleset | str,
    baseline: Ruleset | str = "",
    play: str = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> go.Figure:
    """A heat map of percentage points above or below the baseline, which is the first unless named."""
    table = frames.compared(rulesets, baseline, play, attempts, character)
    return _figure(differences_chart(table), 40 + 22 * len(table.skills) * max(1, len(table.odds) - 1))


def plot_traps(
    *rulesets: Ruleset | str,
    trap: str,
    character: Character | None = None,
    pace: str = "cautious",
    skilled_setter: bool = False,
) -> go.Figure:
    """The distribution of one trap's harm under each ruleset."""
    spreads: dict[str, dict[int, float]] = {}
    for rules in map(as_ruleset, rulesets):
        odds = frames.trap_odds(rules, trap, character, pace, skilled_setter)
        spreads[free_name(rules.name, spreads)] = dict(zip(odds.index.tolist(), odds.tolist(), strict=True))
    return _figure(harm_chart(spreads), 300)


def plot_sweep(
    rules: Ruleset | str,
    number: str,
    values: Iterable[int],
    skill: str = "open_locks",
    levels: Sequence[int] = (1,),
    play: str = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> go.Figure:
    """The curves of `sweep`."""
    swept = frames.sweep(rules, number, values, skill, levels, play, attempts, character)
    curves = {
        f"level {level}": dict(zip(rows.iloc[:, 0], rows["success"], strict=True))
        for level, rows in swept.groupby("level")
    }
    return _figure(curves_chart(curves, number), 340)
