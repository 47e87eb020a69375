"""The Compare tab's charts as plotly Figures."""

from collections.abc import Iterable, Sequence
from itertools import islice

import plotly.graph_objects as go

from ..analysis.hands.targets import read_habit
from ..analysis.odds.comparing import SideBySide, method
from ..analysis.odds.dice import odds_of
from ..analysis.odds.groups import MEASURES, Groups
from ..basics.dice_notation import read_dice
from ..basics.errors import RulesError
from ..basics.names import free_name, pick
from ..basics.records import whole_number
from ..rules.model.character import MOST_LEVEL, Character
from ..rules.ruleset import Ruleset
from ..storage.rulesets import as_ruleset
from ..ui.charts.comparison import curves_chart, differences_chart, skill_rows, skills_chart
from ..ui.charts.dice import dice_chart
from ..ui.charts.harm import harm_chart
from ..ui.charts.look import Figure
from . import dataframes


def _figure(figure: Figure, height: int) -> go.Figure:
    # A notebook's theme is not known here, so the chart brings its own ground.
    caption = figure["layout"].pop("meta")
    return go.Figure(figure).update_layout(caption["alone"], height=height + caption["taller"], template="none")


def _cut(table: SideBySide, skills: Iterable[str] | str | None, levels: Iterable[int] | int | None) -> SideBySide:
    if isinstance(levels, int):
        levels = range(1, whole_number(levels, "Levels", 1, MOST_LEVEL) + 1)
    return table.only(
        [skills] if isinstance(skills, str) else skills, None if levels is None else list(islice(levels, MOST_LEVEL))
    )


def plot_dice(*dice: str, measure: str = "exactly") -> go.Figure:
    """A line for each roll: the chance of "exactly", "at least" or "at most" each total."""
    if not (rolls := {str(each): each for each in map(read_dice, map(str, dice))}):
        raise RulesError("Give some dice, such as 2d6+1.")
    chosen = MEASURES[MEASURES.index(pick(measure, MEASURES, "measure"))]
    return _figure(dice_chart(rolls, Groups(map(odds_of, rolls.values())), chosen), 300)


def plot_skills(
    *rulesets: Ruleset | str,
    measure: str = "success",
    skills: Iterable[str] | str | None = None,
    levels: Iterable[int] | int | None = None,
    play: str = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> go.Figure:
    """A small chart for each skill: "success" or "bust" by level. `levels` is a list, or how many from the first."""
    table = _cut(dataframes.compared(rulesets, "", play, attempts, character), skills, levels)
    return _figure(skills_chart(table, pick(measure, ("success", "bust"), "measure")), 40 + 170 * skill_rows(table, 4))


def plot_differences(
    *rulesets: Ruleset | str,
    baseline: Ruleset | str = "",
    skills: Iterable[str] | str | None = None,
    levels: Iterable[int] | int | None = None,
    play: str = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> go.Figure:
    """A heat map of percentage points above or below the baseline, which is the first unless named."""
    table = _cut(dataframes.compared(rulesets, baseline, play, attempts, character), skills, levels)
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
        odds = dataframes.trap_odds(rules, trap, character, pace, skilled_setter)
        spreads[free_name(rules.name, spreads)] = dict(zip(odds.index.tolist(), odds.tolist(), strict=True))
    return _figure(harm_chart(spreads, f"Wounds from {trap}"), 300)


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
    swept = dataframes.sweep(rules, number, values, skill, levels, play, attempts, character)
    curves = {
        f"level {level}": dict(zip(rows.iloc[:, 0], rows["success"], strict=True))
        for level, rows in swept.groupby("level")
    }
    rules = as_ruleset(rules)
    subject = f"{rules.skill_name(rules.skill_id(skill))} in {rules.name}"
    return _figure(curves_chart(curves, number, subject, method([rules], read_habit(play), attempts, character)), 340)
