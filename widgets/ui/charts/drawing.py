"""Draw a figure as plain SVG, for a file that has to be small and open offline without plotly.js.

It knows what our charts use: lines, markers, text, error bars, bars, heat maps and boxed columns, on one pair of axes.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from itertools import groupby, pairwise
from math import ceil, floor, log10
from typing import Any

from markupsafe import Markup

from .look import GRID, SERIES, Figure

Trace = dict[str, Any]

_LETTER, _LINE = 6.6, 14
_DASHES = {"dot": "2 3", "dash": "7 5", "dashdot": "7 3 2 3", "longdash": "14 5"}
# Each is drawn from its centre.
_SYMBOLS = {
    "circle": "m-3.5 0a3.5 3.5 0 107 0a3.5 3.5 0 10-7 0",
    "square": "m-3-3h6v6h-6z",
    "diamond": "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
    "triangle-up": "m0-4l4 7h-8z",
    "cross": "m-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
    "x": "m-4-3l1-1 7 7-1 1zm7-1l1 1-7 7-1-1z",
}
_HATCHES = {"/": "M0 6L6 0", "\\": "M0 0L6 6", "x": "M0 6L6 0M0 0L6 6", "-": "M0 3H6", ".": "M2 3H4"}
_MOST_NUMBERED_CELLS = 1500


def _n(number: float) -> str:
    return f"{round(number, 1):g}"


def _lines(words: object) -> list[str]:
    """Plotly's text, in which users' words are escaped already, as plain lines."""
    return [unescape(re.sub("</?b>", "", line)) for line in str(words).split("<br>")]


def _text(x: float, y: float, words: object, anchor: str = "middle", more: str = "") -> str:
    """`y` is that of the last line."""
    look = more + (' font-weight="600"' if "<b>" in str(words) else "")
    look += "" if anchor == "middle" else f' text-anchor="{anchor}"'
    lines = enumerate(reversed(_lines(words)))
    return "".join(f'<text x="{_n(x)}" y="{_n(y - _LINE * up)}"{look}>{escape(line)}</text>' for up, line in lines)


class _Axis:
    def __init__(self, layout: dict[str, Any], values: Sequence[float]) -> None:
        self.layout, self.start, self.end = layout, 0.0, 1.0
        values = [*values, 0] if layout.get("rangemode") == "tozero" or not values else values
        low, high = min(values), max(values)
        spare = (high - low) * 0.04 or 0.5
        ends: Sequence[float] = layout.get("range") or (low - spare, high + spare)
        self.low, self.high = ends

    def __call__(self, value: float) -> float:
        return float(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start))

    @property
    def ticks(self) -> dict[float, str]:
        layout, (low, high) = self.layout, sorted((self.low, self.high))
        if layout.get("showticklabels") is False:
            return {}
        if "tickvals" in layout:
            return dict(zip(layout["tickvals"], layout["ticktext"], strict=True))
        power = 10 ** floor(log10((high - low) / 8))
        step = layout.get("dtick") or next(power * n for n in (1, 2, 5, 10) if (high - low) / (power * n) <= 8)
        values = [n * step for n in range(ceil(low / step), floor(high / step) + 1)]
        in_percent = layout.get("tickformat", "").endswith("%")
        return {value: f"{value * 100:g}%" if in_percent else f"{value:,.12g}" for value in values}


def _colour(trace: Trace) -> str:
    return escape(trace.get("line", {}).get("color") or trace.get("marker", {}).get("color") or SERIES[1])


def _marks(trace: Trace, runs: Sequence[Sequence[tuple[float, float]]]) -> Iterator[str]:
    mode, line = trace.get("mode", "lines"), trace.get("line", {})
    if "lines" in mode:
        path = "".join("M" + " ".join(f"{_n(x)},{_n(y)}" for x, y in run) for run in runs)
        dashes = f'stroke-width="{line.get("width", 2)}" stroke-dasharray="{_DASHES.get(line.get("dash"), "none")}"'
        yield f'<path d="{path}" fill="none" stroke="{_colour(trace)}" {dashes}/>'
    if "markers" in mode:
        symbol = _SYMBOLS.get(trace.get("marker", {}).get("symbol"), _SYMBOLS["circle"])
        path = "".join(f"M{_n(x)} {_n(y)}{symbol}" for run in runs for x, y in run)
        yield f'<path d="{path}" fill="{_colour(trace)}"/>'


def _corners(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Without the points in the middle of a level stretch."""
    ends = (0, len(points) - 1)
    return [p for n, p in enumerate(points) if n in ends or not points[n - 1][1] == p[1] == points[n + 1][1]]


def _scatter(trace: Trace, x: _Axis, y: _Axis) -> Iterator[str]:
    pairs = groupby(zip(trace["x"], trace["y"], strict=True), lambda pair: None in pair)
    runs = [[(x(a), y(b)) for a, b in run] for is_gap, run in pairs if not is_gap]
    yield from _marks(trace, [_corners(run) for run in runs] if trace.get("mode") == "lines" else runs)
    if errors := trace.get("error_x"):
        spans = zip(trace["x"], trace["y"], errors["arrayminus"], errors["array"], strict=True)
        path = "".join(f"M{_n(x(a - less))} {_n(y(b))}H{_n(x(a + more))}" for a, b, less, more in spans)
        yield f'<path d="{path}" stroke="{_colour(trace)}" stroke-width="2"/>'
    if "text" in trace.get("mode", ""):
        up, _, side = trace.get("textposition", "middle center").partition(" ")
        anchor, drop = {"right": "start", "left": "end"}.get(side, "middle"), {"top": -3, "bottom": 12}.get(up, 4)
        for a, b, words in zip(trace["x"], trace["y"], trace["text"], strict=True):
            yield _text(x(a), y(b) + drop, words, anchor)


def _filled(path: str, trace: Trace) -> Iterator[str]:
    yield f'<path d="{path}" fill="{_colour(trace)}"/>'
    if hatch := _HATCHES.get(shape := trace["marker"].get("pattern", {}).get("shape")):
        size = f'id="hatch{ord(shape)}" width="6" height="6" patternUnits="userSpaceOnUse"'
        yield f'<pattern {size}><path d="{hatch}" stroke="#fff"/></pattern>'
        yield f'<path d="{path}" fill="url(#hatch{ord(shape)})"/>'


def _apart(bars: Trace) -> float:
    return float(min((after - before for before, after in pairwise(sorted(bars["x"]))), default=1))


def _bars(trace: Trace, place: int, among: int, x: _Axis, y: _Axis) -> Iterator[str]:
    width = 0.8 * (x(_apart(trace)) - x(0)) / among
    bars = ((x(a) + width * (place - among / 2), y(b)) for a, b in zip(trace["x"], trace["y"], strict=True) if b)
    yield from _filled(
        "".join(f"M{_n(left)} {_n(y(0))}V{_n(top)}h{_n(width)}V{_n(y(0))}z" for left, top in bars), trace
    )


def _shade(trace: Trace, value: float) -> str:
    """In steps of a twentieth, so that neighbours merge."""
    share = round(min(max((value - trace["zmin"]) / (trace["zmax"] - trace["zmin"]), 0), 1) * 20) / 20
    stops = [(at, [float(part) for part in re.findall(r"[\d.]+", colour)]) for at, colour in trace["colorscale"]]
    (start, first), (end, second) = next(pair for pair in pairwise(stops) if share <= pair[1][0])
    *colour, alpha = (a + (b - a) * (share - start) / (end - start) for a, b in zip(first, second, strict=True))
    return f"rgba({','.join(f'{part:.0f}' for part in colour)},{alpha:.2f})"


def _heat(trace: Trace, x: _Axis, y: _Axis) -> Iterator[str]:
    columns, paths = trace["x"], dict[str, str]()
    shades = {value: _shade(trace, value) for value in {z for row in trace["z"] for z in row} if value is not None}
    numbered = "texttemplate" in trace and len(columns) * len(trace["z"]) <= _MOST_NUMBERED_CELLS
    for row, values in enumerate(trace["z"]):
        cells = [(column, value) for column, value in zip(columns, values, strict=True) if value is not None]
        for shade, alike in groupby(cells, lambda cell: shades[cell[1]]):
            run = [column for column, _ in alike]
            left, right, top, bottom = map(round, (x(run[0] - 0.5), x(run[-1] + 0.5), y(row - 0.5), y(row + 0.5)))
            box = f"M{left} {top}H{right}v{bottom - top - 1}H{left}z"
            paths[shade] = paths.get(shade, "") + box
    yield from (f'<path d="{path}" fill="{shade}"/>' for shade, path in paths.items())
    for row, values in enumerate(trace["text"] if numbered else ()):
        shown = zip(columns, values, strict=True)
        spans = "".join(f'<tspan x="{x(at):.0f}">{escape(words)}</tspan>' for at, words in shown if words)
        yield f'<text y="{y(row) + 4:.0f}" font-size="11">{spans}</text>'


def _column(shape: dict[str, Any], x: _Axis, y: _Axis) -> str:
    line, box = shape["line"], f"M{_n(x(shape['x0']))} {y.start}V{y.end}H{_n(x(shape['x1']))}V{y.start}z"
    dashes = _DASHES.get(line.get("dash"), "none")
    return f'<path d="{box}" fill="none" stroke="{escape(line["color"])}" stroke-dasharray="{dashes}"/>'


def _legend(traces: Sequence[Trace], width: int) -> tuple[list[str], int]:
    """And its height."""
    parts, left, top = list[str](), 8.0, 10
    for trace in traces:
        room = 44 + _LETTER * len(_lines(trace["name"])[0])
        if left + room > width:
            left, top = 8, top + 18
        if trace["type"] == "bar":
            parts += _filled(f"M{left + 12} {top - 6}h12v12h-12z", trace)
        else:
            parts += _marks(trace, [[(left, top), (left + 12, top), (left + 24, top)]])
        parts.append(_text(left + 30, top + 4, trace["name"], "start"))
        left += room
    return parts, top + 12 if traces else 4


def _values(data: Sequence[Trace], side: str) -> list[float]:
    cells = [
        at + half for trace in data if trace["type"] == "heatmap" for at in trace.get(side, ()) for half in (-0.5, 0.5)
    ]
    for bars in (trace for trace in data if trace["type"] == "bar" and side == "x"):
        cells += [min(bars["x"]) - _apart(bars) / 2, max(bars["x"]) + _apart(bars) / 2]
    return cells + [value for trace in data for value in trace.get(side, ()) if value is not None]


def as_svg(figure: Figure, width: int, height: int) -> Markup:
    """`height` is that of the chart in the page. The axes' titles add to it."""
    data, layout, caption = figure["data"], figure["layout"], figure["layout"].get("meta", {})
    x, y = (_Axis(layout.get(f"{side}axis", {}), _values(data, side)) for side in "xy")
    named = [trace for trace in data if layout["showlegend"] and trace.get("showlegend", True) and "name" in trace]
    (parts, top), on_top, height = _legend(named, width), x.layout.get("side") == "top", height + 24
    x.start, x.end = 28 + _LETTER * max((len(_lines(label)[0]) for label in y.ticks.values()), default=0), width - 12
    beside = _Axis(layout["yaxis2"], ()).ticks if "ticktext" in layout.get("yaxis2", {}) else {}
    x.end -= _LETTER * max(map(len, beside.values()), default=0)
    y.start, y.end = (height - 2, top + 36) if on_top else (height - (38 if x.ticks else 20), top)
    for value, label in x.ticks.items():
        parts.append(_text(x(value), y.end - 5 if on_top else y.start + 14, label))
    parts += [_text(x.start - 5, y(value) + 4, label, "end") for value, label in y.ticks.items()]
    parts += [_text(x.end + 5, y(value) + 4, label, "start") for value, label in beside.items()]
    upright = [f"M{_n(x(at))} {y.start}V{y.end}" for at in x.ticks if x.layout.get("showgrid", True)]
    level = [f"M{_n(x.start)} {_n(y(at))}H{x.end}" for at in y.ticks if y.layout.get("showgrid", True)]
    parts.append(f'<path d="{"".join(upright + level)}" stroke="{GRID}"/>')
    titles = [caption.get("alone", {}).get(f"{side}axis", {}).get("title", {}).get("text", "") for side in "xy"]
    parts.append(_text((x.start + x.end) / 2, top + 12 if on_top else height - 5, titles[0]))
    parts.append(_text(-(y.start + y.end) / 2, 12, titles[1], more=' transform="rotate(-90)"'))
    bars = [n for n, trace in enumerate(data) if trace["type"] == "bar"]
    for n, trace in enumerate(data):
        if n in bars:
            parts += _bars(trace, bars.index(n), len(bars), x, y)
        else:
            parts += _heat(trace, x, y) if trace["type"] == "heatmap" else _scatter(trace, x, y)
    parts += [_column(shape, x, y) for shape in layout.get("shapes", ()) if shape.get("yref") == "paper"]
    look = 'font-size="12" text-anchor="middle" fill="currentColor"'
    return Markup(f'<svg viewBox="0 0 {width} {height}" {look}>{"".join(parts)}</svg>')
