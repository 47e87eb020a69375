"""Dice side by side."""

from collections.abc import Mapping

from ...analysis.odds.dice import caveat, odds_of
from ...analysis.odds.groups import Groups, Measure
from ...basics.dice import Dice
from .look import LEGEND, SYMBOLS, Caption, Figure, axis, figure, line, whole_ticks

_MARKED_UP_TO = 45


def dice_method(rolls: Mapping[str, Dice], groups: Groups) -> str:
    notes = dict.fromkeys(["Exact odds, with no sampling.", groups.note, *map(caveat, rolls.values())])
    return " ".join(filter(None, notes))


def dice_chart(rolls: Mapping[str, Dice], groups: Groups, measure: Measure) -> Figure:
    data, labels = [], groups.labels
    for n, (name, dice) in enumerate(rolls.items()):
        exactly, chances = (groups.chances(odds_of(dice), each) for each in ("exactly", measure))
        possible = [at for at, chance in enumerate(exactly) if chance]
        own = slice(possible[0], possible[-1] + 1)
        marked = len(chances[own]) <= _MARKED_UP_TO
        look = {"mode": "lines+markers" if marked else "lines", "marker": {"symbol": SYMBOLS[n % len(SYMBOLS)]}}
        hover = {"text": labels[own], "hovertemplate": "%{text}: %{y:.2%}"}
        data.append(line(n + 1, name, groups.starts[own], chances[own], longest=48, **look, **hover))
    return figure(
        data,
        Caption(f"The chance of rolling {measure} each total", "Total", "Chance", dice_method(rolls, groups)),
        xaxis=axis(title={"text": "Total", "standoff": 4}, **whole_ticks(groups.starts)),
        yaxis=axis(tickformat=".1~%", rangemode="tozero"),
        showlegend=True,
        legend=LEGEND,
        hovermode="x",
    )
