"""A chart for a page that has no kernel to send it plotly.js."""

from base64 import b64decode
from html import escape
from typing import Any

import numpy as np
from markupsafe import Markup

from .drawing import Trace, as_svg
from .look import SERIES, Figure


def _listed(values: Any) -> Any:
    """Plotly packs numpy's arrays."""
    if isinstance(values, dict) and "bdata" in values and "shape" not in values:
        numbers = np.frombuffer(b64decode(values["bdata"]), values["dtype"])
        return [None if np.isnan(number) else number for number in numbers.tolist()]
    return values


def _filled_in(trace: Trace, n: int) -> Trace:
    trace = {key: _listed(value) for key, value in trace.items()}
    marker = {"color": SERIES[(n + 1) % len(SERIES)]} | trace.get("marker", {})
    return trace | {"marker": marker}


def _is_plain(data: list[Trace], layout: dict[str, Any]) -> bool:
    """Whether `as_svg` would draw what plotly does."""
    drawn = [trace for trace in data if trace.get("x") != []]
    bars = [trace for trace in drawn if trace["type"] == "bar"]
    axes = [layout.get(side, {}) for side in ("xaxis", "yaxis")]
    return (
        all(trace["type"] in ("scatter", "bar", "heatmap") for trace in drawn)
        and all((trace.get("xaxis", "x"), trace.get("yaxis", "y")) == ("x", "y") for trace in drawn)
        and all(isinstance(trace["marker"]["color"], str) for trace in drawn)
        and not any(trace.keys() & {"fill", "stackgroup", "error_y", "base", "visible"} for trace in drawn)
        and not any(trace.get("orientation") == "h" for trace in bars)
        and (len(bars) < 2 or layout.get("barmode", "group") == "group")
        and not any(axis.get("type", "linear") != "linear" or axis.get("autorange") == "reversed" for axis in axes)
    )


def still_chart(figure: Figure, width: int, height: int) -> str:
    """As SVG, or nothing for a figure of the user's that only plotly can draw."""
    data = [_filled_in(trace, n) for n, trace in enumerate(figure["data"])]
    layout = {"showlegend": len(data) > 1} | figure["layout"]
    if not _is_plain(data, layout):
        return ""
    if any(trace["type"] == "bar" for trace in data):
        layout["yaxis"] = {"rangemode": "tozero"} | layout.get("yaxis", {})
    if not isinstance(layout.get("meta"), dict):
        layout["meta"] = {"alone": layout}
    title = layout.get("title", {})
    words = [title.get("text", ""), title.get("subtitle", {}).get("text", "").replace("<br>", " ")]
    try:
        svg = as_svg({"data": data, "layout": layout}, width, height - 24)
    except (KeyError, TypeError, ValueError, IndexError, StopIteration):  # Such as dates or words along an axis.
        return ""
    heading, method = (escape(Markup(each).striptags()) for each in words)
    return f'<p><b>{heading}</b> <span class="aside">{method}</span></p>{svg}' if heading else str(svg)
