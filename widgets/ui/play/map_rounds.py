"""Each round of the timeline as it looks on the map, for map_rounds.js to show without asking the kernel."""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from ...authoring.plans.plan import Plan
from ...rules.engine.passage import walks_of
from ...rules.engine.patrols import Sweeps
from ...rules.engine.position import Member
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ..charts.timeline import Schedule
from ..maps.overlay import SiteMap
from ..maps.plan_layer import points
from .play_map import lines


def _ordered(site: Site, member: Member, rounds_on: int) -> str:
    """Where their orders have them at the end of a round."""
    if not member.route:
        return member.area
    walks = walks_of(site, member.area, member.route, member.pace, member.feet_gone)
    return walks[min(rounds_on, len(walks) - 1)][-1]


@lru_cache(maxsize=4096)
def _place(plan: Plan, area: str) -> tuple[int, str] | None:
    place = SiteMap(plan).place(area)
    return place and (place[0], points([place[1]]))


def map_rounds(plan: Plan, site: Site, state: State, schedule: Schedule, ahead: Sequence[Sweeps]) -> str:
    """As JSON. A round has a walk for each of the `party` and then each of the `patrols`, from where they began it.

    A walk is a list of numbers in `areas`, and is empty for someone who is not on the map.
    """
    numbers, steps = dict[str, int](), dict[tuple[str, str], None]()
    played, rounds = {trail.round: trail.party for trail in schedule.trails}, {}
    at, stops_in = dict[str, str](), schedule.sweeps | dict(enumerate(ahead, state.round))
    for round in range(min(schedule.rounds.start, state.round), schedule.rounds.stop):
        if round == state.round:
            at = {guard.name: guard.at for guard in state.guards if not guard.removed}
        sweeps, walks = stops_in.get(round, {}), list[tuple[str, ...]]()
        for member in state.party:
            if round >= state.round:
                walks.append((_ordered(site, member, round - state.round),))
            else:
                walks.append((played[round][member.name],) if member.name in played.get(round, ()) else ())
        for guard in state.guards:
            if stops := sweeps.get(guard.name, ()):
                start = at.get(guard.name, stops[0])
            else:
                # One that keeps no watch has no sweep, and stays where it was.
                start = "" if guard.removed else at.get(guard.name, guard.at if guard.heedless else "")
            walks.append((start, *stops) if start else ())
            if stops:
                at[guard.name] = stops[-1]
        if round in schedule.rounds:
            rounds[round] = [[numbers.setdefault(area, len(numbers)) for area in walk] for walk in walks]
            steps |= dict.fromkeys(step for walk in walks for step in pairwise(walk) if step[0] != step[1])
    shown = {
        "now": state.round,
        "party": [member.name for member in state.party],
        "patrols": [guard.name for guard in state.guards],
        "areas": [(area, _place(plan, area)) for area in numbers],
        "steps": {f"{numbers[start]} {numbers[end]}": lines(plan, start, end) for start, end in steps},
        "rounds": rounds,
    }
    return json.dumps(shown, separators=(",", ":"), ensure_ascii=False)
