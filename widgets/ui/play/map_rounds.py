"""Another round of the timeline, as it looks on the map."""

from collections.abc import Iterator, Sequence

from ...live.game import Game
from ...rules.engine.passage import walks_of
from ...rules.engine.patrols import Sweeps
from ...rules.engine.position import Guard, Member, Route
from ...rules.engine.site import Site
from ...rules.engine.state import State, Trail
from ..charts.timeline import Schedule
from ..maps.arrows import gate_of
from ..maps.overlay import SiteMap


def _ordered(site: Site, member: Member, rounds_on: int) -> str:
    """Where their orders have them at the end of a round."""
    if not member.route:
        return member.area
    walks = walks_of(site, member.area, member.route, member.pace, member.feet_gone)
    return walks[min(rounds_on, len(walks) - 1)][-1]


def _foreseen(state: State, ahead: Sequence[Sweeps], round: int) -> Iterator[tuple[Guard, Route]]:
    """Each patrol with its walk, from where it begins the round."""
    *earlier, sweeps = ahead[: round - state.round + 1]
    for guard in state.guards:
        at = next((each[guard.name][-1] for each in reversed(earlier) if guard.name in each), guard.at)
        yield guard, (at, *sweeps.get(guard.name, ()))


def _played(game: Game, trail: Trail) -> Iterator[tuple[Guard, Route]]:
    """One that kept no watch left no trail, so only its place at the end is known."""
    before, after = game.guards_in(trail.round)
    began = {guard.name: guard.at for guard in before}
    for guard in after:
        stops = trail.patrols.get(guard.name)
        yield guard, (began.get(guard.name, stops[0]), *stops) if stops else (guard.at,)


def show_round(view: SiteMap, game: Game, schedule: Schedule, ahead: Sequence[Sweeps], round: int) -> str:
    """In place of who is where now. Returns a line that says what is drawn."""
    state, sweeps = game.state, schedule.sweeps.get(round, {})
    if trail := next((each for each in schedule.trails if each.round == round), None):
        party, walks, how = trail.party, _played(game, trail), "as it was played"
    elif round >= state.round:
        party = {member.name: _ordered(game.site, member, round - state.round) for member in state.party}
        walks, how = _foreseen(state, ahead, round), "with no new discovery"
    else:
        party, walks, how = {}, iter(()), "of which there is no record"
    view.keep_only_signs()
    gates = {member.name: gate_of(member) for member in state.party if round >= state.round}
    for name, area in party.items():
        view.token("member", name, area, name, gate=gates.get(name, ""))
    for guard, walk in walks:
        if guard.body or not guard.removed or guard.name in sweeps:
            style = "down" if guard.body else "" if guard.name in sweeps else "heedless"
            view.token("patrol", guard.name, walk[-1], guard.name, style)
            view.way(walk, "beat")
    for area in dict.fromkeys(stop for stops in sweeps.values() for stop in stops):
        view.tint(area, "danger")
    return f"Round {round}, {how}"
