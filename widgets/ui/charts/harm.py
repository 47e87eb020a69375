"""Distributions of harm."""

from collections.abc import Mapping

from .look import DANGER, SERIES, Figure, axis, figure, short

_PATTERNS = ("", "/", ".", "\\", "x", "-")


def harm_chart(spreads: Mapping[str, Mapping[int, float]]) -> Figure:
    """A group of bars for each number of wounds, with one bar for each character or ruleset."""
    several = len(spreads) > 1
    most = max((max(odds) for odds in spreads.values()), default=0)
    data = [
        {
            "type": "bar",
            "name": short(name, 24),
            "x": list(odds),
            "y": list(odds.values()),
            "marker": {
                "color": SERIES[n % len(SERIES)] if several else DANGER,
                "pattern": {"shape": _PATTERNS[n % len(_PATTERNS)], "fillmode": "overlay", "solidity": 0.2},
            },
            "hovertemplate": "%{x} wounds: %{y:.1%}<extra>%{fullData.name}</extra>",
        }
        for n, (name, odds) in enumerate(spreads.items())
    ]
    return figure(
        data,
        xaxis=axis(
            title={"text": "wounds", "standoff": 2},
            range=[-0.6, max(most, 4) + 0.6],
            showgrid=False,
            dtick=1 + most // 16,
        ),
        yaxis=axis(tickformat=".0%", rangemode="tozero"),
        showlegend=several,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
    )
