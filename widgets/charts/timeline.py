"""Areas by rounds: patrols, the party, and how long each area stays safe."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from ..rules.patrols import HORIZON, forecast, ladder, safe_rounds
from ..rules.scene import Scene
from ..rules.state import State, Trail
from .look import DANGER, PARTY, SAFE, Figure, axis, figure, short, text

_SHADES = [
    [0, "rgba(128,128,128,0.08)"],
    [0.25, "rgba(128,128,128,0.3)"],
    [0.5, "rgba(217,96,59,0.36)"],
    [1, "rgba(217,96,59,0.7)"],
]
_NAMED_IN_A_CELL = 2
_RUNGS = {"seen": "seen", "raised": "alarm", "gathered": "all", "combat": "fight"}
ROW_PIXELS = 17


def tags(names: Iterable[str]) -> dict[str, str]:
    """A short mark for each name, all different."""
    found: dict[str, str] = {}
    for name in names:
        words = [
            "".join(filter(str.isalnum, word)) for word in name.split() if word.lower() not in ("the", "a")
        ]
        words = [word for word in words if word] or ["P"]
        first = words[0][0].upper()
        tries = (
            [first + words[-1]]
            if len(words) > 1 and words[-1].isdecimal() and len(words[-1]) < 4
            else [first]
        )
        tries += [first + words[-1][0].upper()] * (len(words) > 1) + [first + each for each in words[0][1:]]
        used = set(found.values())
        found[name] = next((t for t in tries if t not in used), "") or next(
            f"{first}{n}" for n in count(2) if f"{first}{n}" not in used
        )
    return found


def safety(rounds: int | None) -> str:
    return f"safe {HORIZON}+" if rounds is None else f"safe {rounds}" if rounds else "swept now"


def timeline(
    scene: Scene,
    state: State,
    trails: Sequence[Trail],
    rounds: range,
    way: Mapping[int, str] | None = None,
    areas: Sequence[str] = (),
) -> Figure:
    """`trails` are the rounds already played. `way` is a route to draw, as round → area."""
    areas = areas or list(scene.areas)
    row = {name: n for n, name in enumerate(areas)}
    ahead = forecast(scene, state, max(HORIZON, rounds.stop - state.round))
    sweeps = dict(zip(count(state.round), ahead)) | {trail.round: trail.patrols for trail in trails}
    marks = tags(guard.name for guard in state.guards)
    cells: dict[tuple[int, int], list[str]] = defaultdict(list)
    for round in rounds:
        for patrol, stops in sweeps.get(round, {}).items():
            for stop in row.keys() & stops:
                cells[round, row[stop]].append(patrol)
    shade = [[0.0] * len(rounds) for _ in areas]
    for (round, y), patrols in cells.items():
        shade[y][round - rounds.start] = 1 if round < state.round else min(4, 1.5 + len(patrols) / 2)

    party: dict[tuple[int, int], list[str]] = defaultdict(list)
    places = {trail.round: trail.party for trail in trails}
    places.setdefault(state.round, {member.name: member.area for member in state.party})
    for round, where in places.items():
        for name, area in where.items():
            if round in rounds and area in row:
                party[round, row[area]].append(name)

    def points(found: dict[tuple[int, int], list[str]], shift: float) -> dict[str, Any]:
        return {
            "type": "scatter",
            "x": [round + shift for round, _ in found],
            "y": [y for _, y in found],
            "hovertext": [
                f"Round {r}, {text(areas[y])}:<br>{'<br>'.join(map(text, who))}"
                for (r, y), who in found.items()
            ],
            "hoverinfo": "text",
        }

    data = [
        {
            "type": "heatmap", "z": shade, "x": list(rounds), "colorscale": _SHADES, "zmin": 0, "zmax": 4,
            "xgap": 2, "ygap": 2, "showscale": False, "hoverinfo": "skip",
        },
        points(cells, 0.08) | {
            "mode": "text",
            "text": [" ".join(marks[p] for p in who) if len(who) <= _NAMED_IN_A_CELL else f"×{len(who)}" for who in cells.values()],
            "textfont": {"weight": 600},
        },
        points(party, -0.32) | {"mode": "markers", "marker": {"color": PARTY, "size": 11, "symbol": "diamond"}},
    ]  # fmt: skip
    if way:
        steps = [(round, row.get(area)) for round, area in way.items() if round in rounds]
        line = {
            "type": "scatter",
            "mode": "lines+markers",
            "line": {"color": SAFE, "width": 3},
            "hoverinfo": "skip",
        }
        data.append(
            line
            | {"x": [round - 0.25 for round, _ in steps], "y": [y for _, y in steps], "marker": {"size": 9}}
        )

    safe, rungs = (
        safe_rounds(ahead[:HORIZON]),
        {round: f"{_RUNGS[name]}<br>" for name, round in ladder(scene, state).rungs.items()},
    )
    boxes = [
        (state.round, PARTY, "solid"),
        *((round, DANGER, "dot") for round in rungs if round > state.round),
    ]
    rows = {
        "range": [len(areas) - 0.5, -0.5],
        "tickvals": list(row.values()),
        "showgrid": False,
        "automargin": False,
        "ticks": "",
        "ticklabelstandoff": 4,
    }
    names = [short(name, 18) for name in areas]
    data.append({"type": "scatter", "x": [], "y": [], "yaxis": "y2"})
    return figure(
        data,
        xaxis=axis(
            side="top", range=[rounds.start - 0.5, rounds.stop - 0.5], tickvals=list(rounds), showgrid=False,
            ticktext=[rungs.get(r, "") + (f"<b>[{r}]</b>" if r == state.round else str(r)) for r in rounds],
            tickangle=0, ticks="", automargin=False, tickfont={"size": 11},
        ),
        yaxis=axis(**rows, ticktext=names),
        yaxis2=axis(**rows, ticktext=[safety(safe.get(name)) for name in areas], side="right", overlaying="y", tickfont={"size": 11}),
        shapes=[
            {"type": "rect", "x0": r - 0.5, "x1": r + 0.5, "y0": 0, "y1": 1, "yref": "paper", "line": {"color": colour, "width": 1.5, "dash": dash}}
            for r, colour, dash in boxes
            if r in rounds
        ],
        margin={"l": 12 + 7 * min(18, max(map(len, areas), default=0)), "r": 70, "t": 34 if any(rungs) else 22, "b": 3},
        hovermode="closest",
    )  # fmt: skip
