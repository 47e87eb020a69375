"""Any plotly figure as a light widget."""

from json import loads
from typing import Any

from ..base.panel import Panel


class Chart(Panel):
    """Unlike plotly's FigureWidget, all of these share one copy of plotly.js. `show` changes the figure."""

    template = "chart"

    def __init__(self, figure: Any) -> None:
        self._figure = figure
        super().__init__()

    def show(self, figure: Any) -> None:
        self._figure = figure
        self.redraw()

    def view(self) -> dict[str, Any]:
        figure = loads(self._figure.to_json())
        figure["layout"]["paper_bgcolor"] = "rgba(0,0,0,0)"
        return {"charts": {"figure": figure}, "height": figure["layout"].get("height", 360)}
