"""What `ipywidgets.embed` writes has everything that a live page would ask the kernel for."""

import io
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from ipywidgets.embed import dependency_state
from PIL import Image
from table import WREN, site

import referee_widgets as rw
from referee_widgets.storage import pictures
from referee_widgets.ui.base.stills import still


def embedded(widget):
    state = dependency_state([widget])[widget.model_id]["state"]
    assert state.keys() >= {"_esm", "_css", "html", "charts", "layers"}
    return state["stills"]


def test_the_timeline_is_drawn_as_it_now_stands_and_names_stay_text():
    timeline = rw.PatrolTimeline(game := rw.Game(site(patrols=[]), [WREN.but(name="<img src=x>")]))
    game.act(rw.actions.RefereeTurn())
    svg = embedded(timeline)["timeline"]
    assert ">[2]<" in svg and ">safe " in svg and svg in still(timeline) and "<img" not in still(timeline)


def test_a_floors_picture_goes_with_the_map():
    Image.new("RGB", (40, 30), "red").save(file := io.BytesIO(), "PNG")
    kept = pictures.keep("floor.png", file.getvalue())
    heist = site().but(floors=[{"level": 0, "picture": kept.id, "box": kept.box()}])
    timeline = rw.PatrolTimeline(rw.Game(heist), show_map=True)
    address = embedded(timeline)[kept.id]
    assert address == pictures.address(pictures.fetch(kept.id)) and f'href="{address}"' in still(timeline)


def test_all_our_figures_and_a_plain_one_of_the_users_need_no_network():
    own = go.Figure(go.Bar(x=np.arange(3), y=np.array([1.0, 2.0, 4.0])))
    ours = [rw.plot_dice("2d6"), rw.plot_skills("bx", "odnd"), rw.plot_differences("bx", "odnd")]
    ours += [rw.plot_traps("bx", "odnd", trap="spiked_pit"), rw.plot_sweep("bx", "gain per level", [1, 5])]
    for figure in [*ours, own]:
        stills = embedded(rw.Chart(figure))
        assert list(stills) == ["figure"] and "<svg" in stills["figure"]
    heights = [float(a) - float(b) for a, b in re.findall(r"M[\d.]+ ([\d.]+)V([\d.]+)h", stills["figure"])]
    assert [each / heights[0] for each in heights] == pytest.approx([1, 2, 4], rel=0.01)


@pytest.mark.parametrize(
    "figure",
    [
        go.Figure(go.Pie(values=[1, 2])),
        go.Figure(go.Bar(x=["a", "b"], y=[1, 2])),
        go.Figure(go.Scatter(x=[1, 2], y=[1, 1000]), {"yaxis": {"type": "log"}}),
        go.Figure([go.Bar(x=[1], y=[1])] * 2, {"barmode": "stack"}),
    ],
)
def test_what_would_be_drawn_wrong_is_left_to_plotly(figure):
    stills = embedded(chart := rw.Chart(figure))
    assert not stills["figure"] and stills["plotly.js"].endswith(".min.js") and "reach the network" in still(chart)
