"""Another round of the timeline, as it looks on the map."""

from collections.abc import Sequence

from ...rules.engine.passage import walks_of
from ...rules.engine.patrols import Sweeps
from ...rules.engine.position import Member, Route
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ..charts.timeline import Schedule
from ..maps.overlay import SiteMap
from .play_map import add_way


def _ordered(site: Site, member: Member, rounds_on: int) -> str:
    """Where their orders have them at the end of a round."""
    if not member.route:
        return member.area
    walks = walks_of(site, member.area, member.route, member.pace, member.feet_gone)
    return walks[min(rounds_on, len(walks) - 1)][-1]


def _party_in(site: Site, state: State, schedule: Schedule, round: int) -> dict[str, str]:
    if round >= state.round:
        return {member.name: _ordered(site, member, round - state.round) for member in state.party}
    return next((trail.party for trail in schedule.trails if trail.round == round), {})


def _walks_in(state: State, schedule: Schedule, ahead: Sequence[Sweeps], round: int) -> dict[str, Route]:
    """Each patrol's, from where it began the round. One that keeps no watch has no sweep, and stays where it was."""
    stops_in = schedule.sweeps | dict(enumerate(ahead, state.round))
    foreseen = round >= state.round
    at = {guard.name: guard.at for guard in state.guards if not guard.removed and (foreseen or guard.heedless)}
    for earlier in range(state.round if foreseen else schedule.rounds.start, round):
        at |= {name: stops[-1] for name, stops in stops_in.get(earlier, {}).items()}
    still = {guard.name: (at[guard.name],) for guard in state.guards if guard.name in at and not guard.removed}
    return still | {name: (at.get(name, stops[0]), *stops) for name, stops in stops_in.get(round, {}).items()}


def show_round(view: SiteMap, site: Site, state: State, schedule: Schedule, ahead: Sequence[Sweeps], round: int) -> str:
    """In place of who is where now. Returns a line that says what is drawn."""
    view.keep_only_signs()
    for name, area in _party_in(site, state, schedule, round).items():
        view.token("member", name, area, name)
    walks = _walks_in(state, schedule, ahead, round)
    for name, walk in walks.items():
        view.token("patrol", name, walk[-1], name)
        add_way(view, walk, "beat")
    for area in dict.fromkeys(stop for walk in walks.values() for stop in walk[1:]):
        view.tint(area, "danger")
    return f"Round {round}, {'as it was played' if round < state.round else 'with no new discovery'}"
