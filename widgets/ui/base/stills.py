"""Widgets as they last stood, for an exported page, which has no kernel and perhaps no network."""

import re
from typing import Any

from markupsafe import Markup

from ...storage import pictures
from ..charts.still_chart import still_chart
from .markup import render

# What the chart macro and the map's layers write.
_CHART = re.compile(r'(<div class="chart" [^>]*data-chart="([^"]*)"([^>]*)>)</div>')
_HEIGHT = re.compile(r'style="[^"]*?(\d+)px')
_LAYER = re.compile(r' data-layer="([^"]*)">')
_PICTURE = re.compile(r'data-picture="(\w+)"')
_WHOLE_WIDTH, _HALF_WIDTH, _USUAL_HEIGHT = 760, 460, 300
_NOT_DRAWN = '<p class="aside">This chart shows where the page can reach the network.</p>'


def from_the_kernel(panel: Any) -> dict[str, str]:
    """In place of what a live page would ask for: each chart as SVG, and each picture as a data address."""
    found = {}
    width = _HALF_WIDTH if 'class="halves' in panel.html else _WHOLE_WIDTH
    for _, name, rest in _CHART.findall(panel.html):
        height = int(given[1]) if (given := _HEIGHT.search(rest)) else _USUAL_HEIGHT
        if name in panel.charts:
            found[name] = still_chart(panel.charts[name], width, height)
    if not all(found.values()):
        from plotly.offline import get_plotlyjs_version

        found["plotly.js"] = f"https://cdn.plot.ly/plotly-{get_plotlyjs_version()}.min.js"
    for picture in {each for layer in panel.layers.values() for each in _PICTURE.findall(layer)}:
        if content := panel.picture(picture):
            found[picture] = pictures.address(content)
    return found


def _markup(widget: Any) -> Markup:
    """Of our own widgets, and the boxes round them."""
    classes = " ".join(getattr(widget, "_dom_classes", ()))
    if not hasattr(widget, "stills"):
        shown = [child for child in getattr(widget, "children", ()) if child.layout.display != "none"]
        return Markup('<div class="widget-box {}">{}</div>').format(classes, Markup().join(map(_markup, shown)))
    stills = widget.stills
    html = _CHART.sub(lambda chart: f"{chart[1]}{stills.get(chart[2]) or _NOT_DRAWN}</div>", widget.html)
    html = _LAYER.sub(lambda layer: f">{widget.layers.get(layer[1], '')}", html)
    html = _PICTURE.sub(lambda picture: f'href="{stills.get(picture[1], "")}"', html)
    return Markup('<div class="{}"><div class="rw">{}</div></div>').format(classes, Markup(html))


def still(widget: Any) -> str:
    return str(render("still", body=_markup(widget), width=widget.layout.width or "auto"))
