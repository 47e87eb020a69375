"""Areas by rounds: patrols, the party, and how long each area stays safe."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...analysis.heists.safety import HORIZON, safe_rounds
from ...basics.tags import tags
from ...live.foresight import foreseen
from ...rules.engine.alarm import ladder
from ...rules.engine.patrols import Sweeps
from ...rules.engine.site import Site
from ...rules.engine.state import State, Trail
from .look import DANGER, PARTY, SAFE, Caption, Figure, axis, figure, short, text

_SHADES = [
    [0, "rgba(128,128,128,0.08)"],
    [0.25, "rgba(128,128,128,0.3)"],
    [0.5, "rgba(217,96,59,0.36)"],
    [1, "rgba(217,96,59,0.7)"],
]
_NAMED_IN_A_CELL = 2
_RUNGS = {"seen": "seen", "raised": "alarm", "gathered": "all", "combat": "fight"}
_METHOD = "Past rounds are as played, and later ones follow each patrol's route. Diamonds are the party."
ROW_PIXELS = 17

# By round and row: who is there.
Cells = dict[tuple[int, int], list[str]]


def safety(rounds: int | None) -> str:
    return f"safe {HORIZON}+" if rounds is None else f"safe {rounds}" if rounds else "swept now"


def _cells(where: Mapping[int, Mapping[str, Iterable[str]]], rounds: range, areas: Sequence[str]) -> Cells:
    row = {name: n for n, name in enumerate(areas)}
    cells: Cells = defaultdict(list)
    for round in rounds:
        for name, stops in where.get(round, {}).items():
            for stop in stops:
                if stop in row and name not in (cell := cells[round, row[stop]])[-1:]:
                    cell.append(name)
    return cells


class Schedule:
    """Who is in these areas in these rounds. `trails` are the rounds already played."""

    def __init__(self, site: Site, state: State, trails: Sequence[Trail], rounds: range, areas: Sequence[str]) -> None:
        now, self.rounds, self.areas, self.trails = state.round, rounds, areas, trails
        self.ahead = foreseen(site, state, max(HORIZON, rounds.stop - now))
        self.sweeps: dict[int, Sweeps] = dict(enumerate(self.ahead, now)) | {t.round: t.patrols for t in trails}
        places = {now: {member.name: member.area for member in state.party}} | {t.round: t.party for t in trails}
        self.patrols = _cells(self.sweeps, rounds, areas)
        self.party = _cells({r: {name: [area] for name, area in at.items()} for r, at in places.items()}, rounds, areas)
        self.marks = tags(guard.name for guard in state.guards)
        safe = safe_rounds(self.ahead[:HORIZON])
        self.safety = [safety(safe.get(area)) for area in areas]
        self.rungs = {round: _RUNGS[name] for name, round in ladder(site, state).rungs.items() if round in rounds}

    def letters(self, who: Sequence[str]) -> str:
        return " ".join(self.marks[name] for name in who) if len(who) <= _NAMED_IN_A_CELL else f"×{len(who)}"


def _points(cells: Cells, areas: Sequence[str], shift: float, **look: Any) -> dict[str, Any]:
    hover = [f"Round {r}, {text(areas[y])}:<br>{'<br>'.join(map(text, who))}" for (r, y), who in cells.items()]
    x, y = [round + shift for round, _ in cells], [row for _, row in cells]
    return {"type": "scatter", "x": x, "y": y, "hovertext": hover, "hoverinfo": "text"} | look


def _shading(patrols: Cells, rounds: range, rows: int, now: int) -> dict[str, Any]:
    """Grey for the past, and redder the more patrols are due."""
    shade = [[0.0] * len(rounds) for _ in range(rows)]
    for (round, y), who in patrols.items():
        shade[y][round - rounds.start] = 1 if round < now else min(4, 1.5 + len(who) / 2)
    look = {"colorscale": _SHADES, "zmin": 0, "zmax": 4, "xgap": 2, "ygap": 2, "showscale": False}
    return {"type": "heatmap", "z": shade, "x": list(rounds), "hoverinfo": "skip"} | look


def _way(way: Mapping[int, str], areas: Sequence[str]) -> dict[str, Any]:
    x, y = [round - 0.25 for round in way], [areas.index(area) if area in areas else None for area in way.values()]
    look = {"mode": "lines+markers", "line": {"color": SAFE, "width": 3}, "marker": {"size": 9}}
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip"} | look


def _column(round: int, colour: str, dash: str) -> dict[str, Any]:
    edges = {"x0": round - 0.5, "x1": round + 0.5, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "rect", "line": {"color": colour, "width": 1.5, "dash": dash}} | edges


def timeline(
    site: Site,
    state: State,
    trails: Sequence[Trail],
    rounds: range,
    way: Mapping[int, str] | None = None,
    areas: Sequence[str] = (),
) -> Figure:
    """`trails` are the rounds already played. `way` is a route to draw, as round → area."""
    areas, now = areas or list(site.areas), state.round
    schedule = Schedule(site, state, trails, rounds, areas)
    patrols, party, marks = schedule.patrols, schedule.party, schedule.marks
    letters = [schedule.letters(who) for who in patrols.values()]
    data = [
        _shading(patrols, rounds, len(areas), now),
        _points(patrols, areas, 0.1 if party or way else 0, mode="text", text=letters, textfont={"weight": 600}),
        _points(party, areas, -0.37, mode="markers", marker={"color": PARTY, "size": 9, "symbol": "diamond"}),
        # The axis that says how long each area is safe is drawn only if a trace uses it.
        {"type": "scatter", "x": [], "y": [], "yaxis": "y2"},
        *([_way(way, areas)] if way else []),
    ]
    rungs = {round: f"{rung}<br>" for round, rung in schedule.rungs.items()}
    bare = {"showgrid": False, "automargin": False, "ticks": ""}
    rows = bare | {"range": [len(areas) - 0.5, -0.5], "tickvals": list(range(len(areas))), "ticklabelstandoff": 4}
    small = {"tickfont": {"size": 11}}
    headings = [rungs.get(r, "") + (f"<b>[{r}]</b>" if r == now else str(r)) for r in rounds]
    key = [f"{mark}: {name}." for name, mark in marks.items()]
    frames = [_column(now, PARTY, "solid")] if now in rounds else []
    frames += [_column(round, DANGER, "dot") for round in rungs if round > now]
    span = [rounds.start - 0.5, rounds.stop - 0.5]
    return figure(
        data,
        Caption(f"Patrols in {site.heist.name}", "Round", "Area", " ".join([_METHOD, *key])),
        xaxis=axis(**bare, **small, side="top", range=span, tickvals=list(rounds), ticktext=headings, tickangle=0),
        yaxis=axis(**rows, ticktext=[short(name, 18) for name in areas]),
        yaxis2=axis(**rows, **small, ticktext=schedule.safety, side="right", overlaying="y"),
        shapes=frames,
        margin={"l": 12 + 7 * min(18, max(map(len, areas), default=0)), "r": 70, "t": 34 if rungs else 22, "b": 3},
        hovermode="closest",
    )
