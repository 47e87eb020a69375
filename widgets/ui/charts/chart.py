"""Any plotly figure as a light widget."""

from json import loads
from typing import Any

from ...basics.errors import RulesError
from ..base.panel import Panel
from ..base.traits import trait


class Chart(Panel):
    """Unlike plotly's FigureWidget, all of these share one copy of plotly.js."""

    template = "chart"
    value_is = "figure"

    def __init__(self, figure: Any, **options: Any) -> None:
        self.figure = figure
        super().__init__(**options)

    @trait
    def figure(self) -> Any:
        """The plotly Figure. After changing it in place, set it again."""
        return self._figure

    @figure.setter
    def _set_figure(self, figure: Any) -> None:
        if not hasattr(figure, "to_plotly_json") or not hasattr(figure, "layout"):
            raise RulesError(f"A chart takes a plotly Figure, not {type(figure).__name__}.")
        self._figure = figure

    def show(self, figure: Any) -> None:
        self.figure = figure

    def view(self) -> dict[str, Any]:
        figure = loads(self._figure.to_json())
        figure["layout"]["paper_bgcolor"] = "rgba(0,0,0,0)"
        return {"charts": {"figure": figure}, "height": figure["layout"].get("height", 360)}

    def __repr__(self) -> str:
        return f"Chart({(self._figure.layout.title.text or '')[:60]!r})"
