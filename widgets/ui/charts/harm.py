"""Distributions of harm."""

from collections.abc import Mapping

from ...analysis.odds.dice import LEFT_OUT, as_odds
from ...analysis.odds.groups import Groups
from .look import DANGER, LEGEND, SERIES, Caption, Figure, axis, figure, short, whole_ticks

_PATTERNS = ("", "/", ".", "\\", "x", "-")
_MOST_BARS = 50


def harm_chart(spreads: Mapping[str, Mapping[int, float]], title: str) -> Figure:
    """A group of bars for each number of wounds, with one bar for each character or ruleset."""
    several, rolls = len(spreads) > 1, {name: as_odds(odds) for name, odds in spreads.items()}
    groups = Groups([as_odds({0: 1}), *rolls.values()], _MOST_BARS)
    data = [
        {
            "type": "bar",
            "name": short(name, 24),
            "x": groups.starts,
            "y": groups.chances(odds),
            "customdata": groups.labels,
            "marker": {
                "color": SERIES[n % len(SERIES)] if several else DANGER,
                "pattern": {"shape": _PATTERNS[n % len(_PATTERNS)], "fillmode": "overlay", "solidity": 0.2},
            },
            "hovertemplate": "%{customdata} wounds: %{y:.1%}<extra>%{fullData.name}</extra>",
        }
        for n, (name, odds) in enumerate(rolls.items())
    ]
    wounds = f"wounds, in groups of {groups.width:,}" if groups.is_grouped else "wounds"
    span = [-0.6 * groups.width, max(groups.starts[-1], 4) + 0.6 * groups.width]
    method = f"Exact odds, with any test to avoid it counted in. Exploding dice leave out less than {LEFT_OUT:g}."
    return figure(
        data,
        Caption(title, wounds.capitalize(), "Chance", method),
        xaxis=axis(title={"text": wounds, "standoff": 2}, range=span, showgrid=False, **whole_ticks(groups.starts)),
        yaxis=axis(tickformat=".1~%", rangemode="tozero"),
        # Room for PNG and SVG above the bars.
        margin={"l": 8, "r": 8, "t": 22, "b": 8},
        showlegend=several,
        legend=LEGEND,
    )
