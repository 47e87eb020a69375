"""How a dealt hand ends, at each target."""

from collections.abc import Mapping

from ...analysis.odds.endings import Outlook
from .look import DANGER, LEGEND, SAFE, SERIES, Caption, Figure, axis, figure

# Best play all but never stands short, and the legend names only what can be seen.
_VISIBLE = 0.0005
_ENDINGS = {"success": ("succeeds", SAFE, ""), "short": ("falls short", SERIES[0], "."), "bust": ("busts", DANGER, "/")}


def endings_chart(odds: Mapping[int, Outlook], title: str) -> Figure:
    data = [
        {
            "type": "bar",
            "name": name,
            "x": list(odds),
            "y": [getattr(outlook, ending) for outlook in odds.values()],
            "marker": {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay", "solidity": 0.2}},
            "hovertemplate": "Target %{x}: %{y:.1%}<extra>%{fullData.name}</extra>",
        }
        for ending, (name, colour, pattern) in _ENDINGS.items()
        if any(getattr(outlook, ending) >= _VISIBLE for outlook in odds.values())
    ]
    return figure(
        data,
        Caption(title, "Target", "Chance", "Exact odds of one attempt, with best play."),
        xaxis=axis(title={"text": "target", "standoff": 2}, showgrid=False, dtick=1),
        yaxis=axis(tickformat=".0%", range=[0, 1]),
        barmode="stack",
        margin={"l": 8, "r": 8, "t": 22, "b": 8},
        showlegend=True,
        legend=LEGEND | {"traceorder": "normal"},
    )
