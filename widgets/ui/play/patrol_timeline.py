"""The patrol timeline: where each patrol was and will be."""

from typing import TYPE_CHECKING, Any

from ..base.traits import setting, yes_or_no
from ..charts.look import Figure
from ..charts.timeline import ROW_PIXELS, tags, timeline
from ..maps.site_map import site_map
from .game_panel import GamePanel, Source

if TYPE_CHECKING:
    import plotly.graph_objects as go

ROUNDS_SHOWN = 10
ROUNDS_BEHIND = 2
AREAS_SHOWN = 18
MOST_AHEAD = 200


class PatrolTimeline(GamePanel):
    template = "patrol_timeline"
    value_is = "show_map"
    show_map = setting(False, yes_or_no, "Whether the map is shown.")
    whole_site = setting(False, yes_or_no, "Whether a large site's far areas have rows too.")

    def __init__(self, game: Source = None, show_map: bool = False, **options: Any) -> None:
        self.show_map = show_map
        super().__init__(game, **options)

    def reset(self) -> None:
        self.shift = 0
        self.whole_site = False

    def _areas(self) -> list[str]:
        """On a large site, those nearest to the party."""
        site = self.game.site
        if self.whole_site or len(site.areas) <= AREAS_SHOWN:
            return list(site.areas)
        near = list(dict.fromkeys(member.area for member in self.game.state.party))
        for area in near:
            if len(near) > AREAS_SHOWN:
                break
            near += [end for end in site.ways[area] if end not in near]
        shown = set([area for area in dict.fromkeys([*near, *site.areas]) if area in site.areas][:AREAS_SHOWN])
        return [area for area in site.areas if area in shown]

    def _figure(self) -> Figure:
        state, shown = self.game.state, ROUNDS_SHOWN - 5 * self.show_map
        first = max(1, state.round - ROUNDS_BEHIND + self.show_map + self.shift)
        rounds = range(first, first + shown)
        return timeline(self.game.site, state, self.game.trails(first, rounds.stop), rounds, areas=self._areas())

    @property
    def figure(self) -> "go.Figure":
        import plotly.graph_objects as go

        return go.Figure(self._figure())

    def view(self) -> dict[str, Any]:
        site, state = self.game.site, self.game.state
        return {
            "charts": {"timeline": self._figure()},
            "height": 40 + ROW_PIXELS * len(self._areas()),
            "large": len(site.areas) > AREAS_SHOWN,
            "guards": state.guards,
            "goal": site.goal,
            "tags": tags(guard.name for guard in state.guards),
            "at_start": state.round - ROUNDS_BEHIND + self.shift <= 1,
            "map": site_map(site, state) if self.show_map else None,
        }

    def on_scroll(self, by: int) -> None:
        self.shift = min(self.shift + by, MOST_AHEAD) if by else 0

    def on_whole_site(self, value: bool) -> None:
        self.whole_site = value

    def on_map(self, value: bool) -> None:
        self.show_map = value
