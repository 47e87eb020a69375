"""The patrol timeline, which shows where each patrol was and will be, and the map that the game is played on."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import traitlets
from markupsafe import Markup

from ...basics.tags import tags
from ...live.watchers import one_redraw
from ...rules.engine.goals import Left
from ...rules.engine.position import Member, Position
from ...rules.model.heist import OFF_SITE, PRIZE
from ..base.markup import joined, render
from ..base.traits import setting, yes_or_no
from ..charts.look import Figure
from ..charts.timeline import ROW_PIXELS, Schedule, timeline
from ..maps.arrows import gate_of
from .game_panel import GamePanel, Source
from .map_rounds import show_round
from .map_studies import Study, draw_caught, draw_gap
from .nearby import nearest
from .play_map import play_map, reach, walks_ahead

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from ...analysis.heists.gaps import Gap
    from ...analysis.heists.simulation import Summary

ROUNDS_SHOWN = 10
ROUNDS_BEHIND = 2
AREAS_SHOWN = 18
# Under the map: on any screen, and on a tall one.
AREAS_UNDER_MAP = 6, 8
# With more patrols than this, only those in the strip are listed beside it.
PATROLS_LISTED = 8
MOST_AHEAD = 200
# The menu that each kind of thing on the map opens.
_MENUS = {"door": "link", "member": "character", "patrol": "patrol", "hazard": "hazard", "thing": "thing"}


def _column_style(round: int, now: int, pointed: int) -> str:
    when = "now" if round == now else "past" if round < now else "due"
    return f"{when} pointed" if round == pointed else when


@lru_cache(maxsize=4096)
def _cell(round: int, style: str, party: tuple[str, ...], patrols: tuple[str, ...], letters: str) -> Markup:
    return render("timeline_cell", round=round, style=style, party=party, patrols=patrols, letters=letters)


def _rows(schedule: Schedule, columns: dict[int, str]) -> Iterator[tuple[str, Markup, str]]:
    """Each area of the strip, with its cells and how long it stays safe."""
    for row, area in enumerate(schedule.areas):
        cells = []
        for round, style in columns.items():
            party, patrols = tuple(schedule.party.get((round, row), ())), tuple(schedule.patrols.get((round, row), ()))
            cells.append(_cell(round, style, party, patrols, schedule.letters(patrols) if patrols else ""))
        yield area, joined(cells), schedule.safety[row]


class PatrolTimeline(GamePanel):
    """With `show_map`, the floor plan is its main view, and the timeline is a strip beneath."""

    template = "patrol_timeline"
    follows_focus = rehearses = True
    value_is = "show_map"
    show_map = setting(False, yes_or_no, "Whether the map is shown.")
    whole_site = setting(False, yes_or_no, "Whether a large site's far areas have rows too.")
    pointed = traitlets.Int(help="The round that is being pointed at, which the map shows, or 0.").tag(sync=True)

    def __init__(self, game: Source = None, show_map: bool = False, **options: Any) -> None:
        self.show_map = show_map
        self.gap: Study[Gap | None] = Study(self.redraw)
        self.caught: Study[Summary] = Study(self.redraw)
        self._kept_round = 0
        super().__init__(game, **options)

    @traitlets.observe("pointed")
    def _show_pointed(self, _: object) -> None:
        self.redraw()

    def _follow(self) -> None:
        """What has just happened comes before any other round."""
        with one_redraw():
            self.pointed = self._kept_round = 0
            super()._follow()

    def reset(self) -> None:
        self.shift = 0
        self.whole_site = False
        self.gap.want(False)
        self.caught.want(False)

    def rehearse(self) -> dict[str, str]:
        """Only the map as it stands now: a chart is no part of the HTML, and a turn ends any look at another round."""
        return super().rehearse() if self.show_map and not (self.pointed or self._kept_round) else {}

    def _leader(self) -> Member:
        return self.game.focus.leader(self.game.state)

    def _nearest(self, most: int) -> list[str]:
        """The areas nearest to the party, and to its leader first."""
        site = self.game.site
        near = nearest(site, (member.area for member in (self._leader(), *self.game.state.party)), most)
        return list(dict.fromkeys([*near, *site.areas]))[:most]

    def _areas(self, most: int = AREAS_SHOWN) -> list[str]:
        areas = self.game.site.areas
        shown = areas if self.whole_site else set(self._nearest(most))
        return [area for area in areas if area in shown]

    def _rounds(self) -> range:
        first = max(1, self.game.state.round - ROUNDS_BEHIND + self.shift)
        return range(first, first + ROUNDS_SHOWN)

    def _figure(self) -> Figure:
        game, rounds = self.game, self._rounds()
        return timeline(game.site, game.state, game.trails(rounds.start, rounds.stop), rounds, areas=self._areas())

    @property
    def figure(self) -> "go.Figure":
        import plotly.graph_objects as go

        return go.Figure(self._figure())

    def view(self) -> dict[str, Any]:
        site, state = self.game.site, self.game.state
        view = {"state": state, "goal": site.goal, "at_start": state.round - ROUNDS_BEHIND + self.shift <= 1}
        if self.show_map:
            return view | self._map_view()
        return view | {
            "charts": {"timeline": self._figure()},
            "height": 40 + ROW_PIXELS * len(self._areas()),
            "large": len(site.areas) > AREAS_SHOWN,
            "tags": tags(guard.name for guard in state.guards),
        }

    def _map_view(self) -> dict[str, Any]:
        game, rounds, leader = self.game, self._rounds(), self._leader()
        site, state, (fewest, most) = game.site, game.state, AREAS_UNDER_MAP
        schedule = Schedule(site, state, game.trails(rounds.start, rounds.stop), rounds, self._areas(most))
        ahead = walks_ahead(site, state, schedule.ahead)
        drawing = play_map(site, state, game.focus, ahead)
        drawing.follow(leader.area, gate_of(leader))
        has_goal = site.goal.left(Position()) != Left()
        said = [draw_gap(self.gap, drawing, site)] if self.gap.wanted and has_goal else []
        if self.caught.wanted and has_goal:
            said.append(draw_caught(self.caught, drawing, site, [member.sheet for member in state.party]))
        if other := next((each for each in (self.pointed, self._kept_round) if each in rounds), 0):
            said = [show_round(drawing, game, schedule, ahead, other)]
            if other == self._kept_round:
                said.append("Click the map to return to now")
        listed = state.guards
        if len(listed) > PATROLS_LISTED:
            lettered = {name for who in schedule.patrols.values() for name in who}
            listed = [guard for guard in listed if guard.name in lettered or guard.at in schedule.areas]
        columns = {round: _column_style(round, state.round, other) for round in rounds}
        return {
            "columns": columns,
            "rows": _rows(schedule, columns),
            "listed": listed,
            "map": drawing,
            "schedule": schedule,
            "tags": schedule.marks,
            "near": site.areas if self.whole_site else self._nearest(fewest),
            "large": len(site.areas) > fewest,
            "other_round": other,
            "has_goal": has_goal,
            "said": said,
        }

    def handle_map_click(self, kind: str, name: str, allow: bool = False, **_: float) -> None:
        """A room that the chosen can reach is an order to go there. Anything else opens its menu."""
        if self._kept_round in self._rounds():  # What was clicked is not how things stand, so it is no order.
            self._kept_round = 0
            return
        game = self.game
        routes = reach(game.site, game.state, game.focus)
        if kind == "entrance" and routes.get(OFF_SITE, ())[-2:-1] == (name,):
            name = OFF_SITE
        if kind == "goal" and PRIZE in game.site.things:
            kind, name = "thing", PRIZE
        if kind == "member" and game.state.member(name).able:
            game.focus.pick(game.state, [name])
        if kind in _MENUS or not kind:
            self.handle_inspect(_MENUS.get(kind, ""), name)
        elif name in routes:
            self.handle_move(name, allow)
        else:
            self.handle_read(name)

    def handle_read(self, name: str) -> None:
        self.handle_inspect("" if name == OFF_SITE else "area", name)

    def handle_keep_round(self, round: int) -> None:
        self._kept_round = 0 if round == self._kept_round else round

    def handle_scroll(self, by: int) -> None:
        self.shift = min(self.shift + by, MOST_AHEAD) if by else 0

    def handle_whole_site(self, value: bool) -> None:
        self.whole_site = value

    def handle_map(self, value: bool) -> None:
        self.pointed = self._kept_round = 0
        self.show_map = value

    def handle_gap(self, value: bool) -> None:
        self.gap.want(value)

    def handle_caught(self, value: bool) -> None:
        self.caught.want(value)
