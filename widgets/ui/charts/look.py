"""What every chart shares. The colours work on light and dark, and the stylesheet colours the text."""

from collections.abc import Sequence
from html import escape
from textwrap import wrap
from typing import Any, NamedTuple

Figure = dict[str, Any]

GRID = "rgba(128,128,128,0.22)"
INK = "#27221c"
DANGER = "#d9603b"
PARTY = "#2f8fdd"
SAFE = "#2f9e6e"
SERIES = ("#8a8378", "#2f8fdd", "#d9603b", "#2f9e6e", "#a66bd0", "#c99a17")
# Lines differ by more than colour.
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x")
DASHES = ("dot", "solid", "solid", "dash", "dashdot", "longdash")
LEGEND = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0}


class Caption(NamedTuple):
    """What a chart needs once it has left the page: a title, its axes' labels, and how it was computed."""

    title: str
    x: str
    y: str
    method: str


def text(words: object) -> str:
    """Users' words, which plotly would otherwise read as tags, maths or a template."""
    return escape(str(words), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def short(words: str, most: int) -> str:
    return text(words if len(words) <= most else words[: most - 1] + "…")


def axis(**settings: Any) -> dict[str, Any]:
    return {"fixedrange": True, "zeroline": False, "gridcolor": GRID, "automargin": True} | settings


def whole_ticks(values: Sequence[int]) -> dict[str, Any]:
    """Left to itself, plotly would mark halves on a short axis."""
    return {"dtick": 1} if values[-1] - values[0] < 25 else {}


def line(
    n: int, name: str, x: Sequence[float | None], y: Sequence[float | None], longest: int = 28, **more: Any
) -> dict[str, Any]:
    look = {"color": SERIES[n % len(SERIES)], "dash": DASHES[n % len(DASHES)], "width": 2}
    trace = {"type": "scatter", "mode": "lines", "name": short(name, longest), "x": list(x), "y": list(y)}
    return trace | {"line": look} | more


def _alone(caption: Caption, layout: dict[str, Any]) -> dict[str, Any]:
    """`alone` is laid over the layout when the chart is saved or shown in a notebook, and makes it `taller`."""
    method = [text(each) for each in wrap(f"{caption.method[:520]} Made with Referee Widgets.", 130, max_lines=4)]
    title = {"text": short(caption.title, 100), "subtitle": {"text": "<br>".join(method), "font": {"size": 12}}}
    place = {"x": 0.01, "xanchor": "left", "y": 1, "yanchor": "top", "pad": {"t": 14}, "font": {"size": 17}}
    above = 46 + 16 * len(method) + (24 if layout.get("xaxis", {}).get("side") == "top" else 0)
    alone = {
        "title": title | place,
        "xaxis": {"title": {"text": text(caption.x), "standoff": 8}, "automargin": True},
        "yaxis": {"title": {"text": text(caption.y), "standoff": 8}, "automargin": True},
        "margin": {"t": above + max(layout["margin"]["t"], 44 if layout["showlegend"] else 0), "b": 16},
        "paper_bgcolor": "#fffdf8",
        "font": {"color": INK},
    }
    return {"name": text(caption.title), "method": text(caption.method), "alone": alone, "taller": above + 60}


def figure(data: list[dict[str, Any]], caption: Caption, **layout: Any) -> Figure:
    base = {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "system-ui, sans-serif", "size": 12},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "hoverlabel": {"bgcolor": "#2b2722", "font": {"color": "#ffffff"}, "bordercolor": "#2b2722"},
        "showlegend": False,
        "dragmode": False,
    }
    return {"data": data, "layout": base | layout | {"meta": _alone(caption, base | layout)}}
