"""What every chart shares. The colours work on light and dark, and the stylesheet colours the text."""

from html import escape
from typing import Any

Figure = dict[str, Any]

GRID = "rgba(128,128,128,0.22)"
DANGER = "#d9603b"
PARTY = "#2f8fdd"
SAFE = "#2f9e6e"
SERIES = ("#8a8378", "#2f8fdd", "#d9603b", "#2f9e6e", "#a66bd0", "#c99a17")
# Lines differ by more than colour.
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x")
DASHES = ("dot", "solid", "solid", "dash", "dashdot", "longdash")


def text(words: object) -> str:
    """Users' words, which plotly would otherwise read as tags, maths or a template."""
    return escape(str(words), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def short(words: str, most: int) -> str:
    return text(words if len(words) <= most else words[: most - 1] + "…")


def axis(**settings: Any) -> dict[str, Any]:
    return {"fixedrange": True, "zeroline": False, "gridcolor": GRID, "automargin": True} | settings


def figure(data: list[dict[str, Any]], **layout: Any) -> Figure:
    base = {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "system-ui, sans-serif", "size": 12},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "hoverlabel": {"bgcolor": "#2b2722", "font": {"color": "#ffffff"}, "bordercolor": "#2b2722"},
        "showlegend": False,
        "dragmode": False,
    }
    return {"data": data, "layout": base | layout}
