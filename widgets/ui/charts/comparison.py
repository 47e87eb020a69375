"""Charts of rulesets side by side."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from ...analysis.odds.comparing import SideBySide
from ...analysis.odds.estimates import Estimate
from .look import GRID, INK, LEGEND, SERIES, SYMBOLS, Caption, Figure, axis, figure, line, short, text

_PERCENT = {"tickformat": ".0%", "range": [-0.03, 1.03], "dtick": 0.25}
_DIVERGING = [[0, "rgba(217,96,59,0.85)"], [0.5, "rgba(128,128,128,0.06)"], [1, "rgba(47,143,221,0.85)"]]
_GRID = (0, 0.5, 1)
# Plotly would lay the whole page out again, to see whether any label runs over the edge.
_BARE = {"showgrid": False, "ticks": "", "ticklabeloverflow": "allow"}


def skill_rows(table: SideBySide, across: int) -> int:
    return ceil(len(table.skills) / across)


def _scenery(points: Sequence[tuple[float | None, float, object]], **look: Any) -> dict[str, Any]:
    x, y, words = ([point[n] for point in points] for n in range(3))
    return {"type": "scatter", "x": x, "y": y, "text": words, "showlegend": False, "hoverinfo": "skip"} | look


def _frames(table: SideBySide, corners: Mapping[str, tuple[float, float]]) -> list[dict[str, Any]]:
    """Each small chart's title, grid lines and levels."""
    titles, lines, ticks = [], [], []
    every = 1 if table.levels < 8 else 5 * ceil(table.levels / 35)
    marked = {table.shown[0], *table.shown[every - 1 :: every]}
    for skill, (left, bottom) in corners.items():
        missing = [short(name, 12) for name, odds in table.odds.items() if skill not in odds]
        note = f"<br>missing in {', '.join(missing)}" if missing else ""
        titles.append((left + 0.5, bottom + 1.04, f"<b>{short(table.skills[skill], 26)}</b>{note}"))
        lines += [(x, bottom + part, "") for part in _GRID for x in (left + 0.5, left + table.levels + 0.5, None)]
        ticks += [(left + n, bottom - 0.02, level) for n, level in enumerate(table.shown, 1) if level in marked]
    return [
        _scenery(lines, mode="lines", line={"color": GRID, "width": 1}),
        _scenery(titles, mode="text", textposition="top right"),
        _scenery(ticks, mode="text", textposition="bottom center", textfont={"size": 10}),
    ]


def skills_chart(table: SideBySide, measure: str = "success", across: int = 4) -> Figure:
    """A small chart for each skill. They are laid out on one pair of axes, since each axis is slow to draw."""
    across = min(across, len(table.skills))
    wide, tall, rows = table.levels * 1.14 + 1, 1.5, skill_rows(table, across)
    corners = {skill: (n % across * wide, -(n // across) * tall) for n, skill in enumerate(table.skills)}
    data = _frames(table, corners)
    for n, name in enumerate(sorted(table.odds, key=lambda name: name != table.baseline)):
        points: list[tuple[float | None, float | None, str]] = []
        for skill, column in table.odds[name].items():
            left, bottom = corners[skill]
            for at, chance in enumerate(getattr(outlook, measure) for outlook in column):
                points.append((left + at + 1, round(bottom + chance, 4), f"level {table.shown[at]}: {chance:.1%}"))
            points.append((None, None, ""))
        x, y, hover = zip(*points, strict=True)
        dots = {"mode": "markers", "marker": {"symbol": SYMBOLS[n % len(SYMBOLS)]}} if table.levels == 1 else {}
        data.append(line(n, name, x, y, hovertext=list(hover), hoverinfo="text+name") | dots)
    heights = {-row * tall + part: f"{part:.0%}" for row in range(rows) for part in _GRID}
    bare = _BARE | {"automargin": False}
    return figure(
        data,
        Caption(
            f"The chance of {'a bust' if measure == 'bust' else measure}, by level", "Level", "Chance", table.method
        ),
        xaxis=axis(**bare, showticklabels=False, range=[0.3, across * wide]),
        yaxis=axis(
            **bare, tickvals=list(heights), ticktext=list(heights.values()), range=[(1 - rows) * tall - 0.18, 1.34]
        ),
        margin={"l": 40, "r": 2, "t": 26, "b": 2},
        showlegend=True,
        legend=LEGEND,
        hovermode="closest",
    )


def _points(gap: float) -> str:
    return f"{points:+}" if (points := round(100 * gap)) else "0"


def differences_chart(table: SideBySide, names: Sequence[str] = ()) -> Figure:
    """Percentage points above or below the baseline, a row for each ruleset and skill."""
    names = names or [name for name in table.odds if name != table.baseline]
    rows = [(name, skill) for name in names for skill in table.skills]
    gaps = [table.difference(name, skill) for name, skill in rows]
    labels = []
    for (name, skill), gap in zip(rows, gaps, strict=True):
        whose = f"{short(name, 18)} · " if len(names) > 1 else ""
        labels.append(whose + short(table.skills[skill], 22) + (" (missing)" if gap is None else ""))
    heat = {
        "type": "heatmap",
        "z": [[round(100 * each, 1) + 0 for each in gap] if gap else [None] * table.levels for gap in gaps],
        "x": list(range(1, table.levels + 1)),
        "zmin": -50,
        "zmax": 50,
        "colorscale": _DIVERGING,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "text": [[_points(each) for each in gap] if gap else [""] * table.levels for gap in gaps],
        "texttemplate": "%{text}",
        # Without a colour, plotly works one out for each cell, which the stylesheet then overrides.
        "textfont": {"size": 11, "color": INK},
        "hoverongaps": False,
        "hovertemplate": "level %{x}: %{z:+.1f} points<extra></extra>",
    }
    columns = range(1, table.levels + 1, 1 + table.levels // 30)
    levels = {"tickvals": list(columns), "ticktext": [str(table.shown[n - 1]) for n in columns]}
    title = f"Points above or below {table.baseline}: {', '.join(names)}"
    return figure(
        [heat],
        Caption(title, "Level", "Skill", f"Differences in the percent chance of success. {table.method}"),
        xaxis=axis(side="top", **levels, **_BARE, automargin=False),
        yaxis=axis(tickvals=list(range(len(rows))), ticktext=labels, range=[len(rows) - 0.5, -0.5], **_BARE),
        margin={"l": 150, "r": 72, "t": 20, "b": 2},
    )


def curves_chart(curves: Mapping[str, Mapping[int, float]], title: str, subject: str, method: str) -> Figure:
    """`title` is the number that varies, and `subject` is whose chance it changes."""
    data = [
        line(
            n + 1,
            name,
            list(curve),
            list(curve.values()),
            mode="lines+markers",
            marker={"symbol": SYMBOLS[n % len(SYMBOLS)]},
        )
        for n, (name, curve) in enumerate(curves.items())
    ]
    points = max(map(len, curves.values()), default=0)
    return figure(
        data,
        Caption(f"The chance of {subject}", title, "Chance of success", method),
        xaxis=axis(title={"text": text(title)}, **({"dtick": 1} if points < 25 else {})),
        yaxis=axis(**_PERCENT, hoverformat=".1%"),
        showlegend=True,
        legend=LEGEND,
        hovermode="x unified",
    )


def estimates_chart(shares: Mapping[str, Mapping[str, Estimate]], title: str, method: str) -> Figure:
    """`shares` is by measure, then ruleset. The bars are the 95% intervals."""
    data = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": measure,
            "x": [each.value for each in found.values()],
            "y": [row + 0.25 * n - 0.12 for row in range(len(found))],
            "error_x": {
                "array": [each.high - each.value for each in found.values()],
                "arrayminus": [each.value - each.low for each in found.values()],
            },
            "marker": {"color": SERIES[n + 1], "symbol": SYMBOLS[n], "size": 9},
            "hovertemplate": "%{x:.1%}",
        }
        for n, (measure, found) in enumerate(shares.items())
    ]
    names = [short(name, 24) for name in next(iter(shares.values()))]
    return figure(
        data,
        Caption(title, "Share of runs", "Ruleset", f"Simulated. {method} Bars are 95% Wilson intervals."),
        xaxis=axis(**_PERCENT | {"dtick": 0.1}),
        yaxis=axis(tickvals=list(range(len(names))), ticktext=names, range=[len(names) - 0.5, -0.5]),
        showlegend=True,
        legend=LEGEND,
    )


def wins_chart(curves: Mapping[str, Mapping[int, Estimate]], varied: str, title: str, method: str) -> Figure:
    """`curves` is by ruleset, then by the number that is varied. The bars are the 95% intervals."""
    data = []
    for n, (name, curve) in enumerate(curves.items()):
        wins = curve.values()
        bars = {
            "array": [e.high - e.value for e in wins],
            "arrayminus": [e.value - e.low for e in wins],
            "thickness": 1,
        }
        drawn = line(n, name, list(curve), [each.value for each in wins])
        marker = {"color": SERIES[n % len(SERIES)], "symbol": SYMBOLS[n % len(SYMBOLS)], "size": 7}
        data.append(drawn | {"mode": "lines+markers", "error_y": bars, "marker": marker})
    xaxis = axis(title={"text": varied}, dtick=1)
    caption = Caption(title, varied, "Share of runs won", f"Simulated. {method} Bars are 95% Wilson intervals.")
    return figure(data, caption, xaxis=xaxis, yaxis=axis(**_PERCENT), showlegend=True, legend=LEGEND)
