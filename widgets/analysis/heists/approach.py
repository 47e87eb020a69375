"""The way from a heist's start to its goal, as the floor plan shows it."""

from collections.abc import Iterator
from typing import NamedTuple

from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.model.heist import OFF_SITE
from .bold import OUTSIDE, Bold
from .ground import Areas, Ground


class Approach(NamedTuple):
    """The `rounds` that it takes at a walk if every check passes, and `rings` of links: every way crosses each ring."""

    rounds: int
    rings: list[list[str]]


def approach(site: Site, state: State) -> Approach:
    left = site.goal.left(state)
    scout = max(state.party, key=lambda member: (not member.sheet.heavy_armour, member.sheet.level))
    goal = frozenset(site.patrols[left.patrol].route if left.patrol else [left.area or OFF_SITE])
    # One who cannot climb makes a longer way of it, where all have to get there.
    ground = Bold(site, 0).ground(state, [scout] if left.take or left.kill else state.party, opened=True)
    area, rounds = site.start, 0
    for targets in (goal, OUTSIDE) if left.leave else (goal,):
        while step := ground.toward(targets).get(area):
            area, rounds = step.route[-1], rounds + step.rounds
    return Approach(rounds, list(_rings(ground, site.start, goal)))


def _rings(ground: Ground, start: str, goal: Areas) -> Iterator[list[str]]:
    """From the goal outward. A link that leads only from a dead end is in none."""
    onward = {area: {step.route[0]: step.link for step in steps} for area, steps in ground.steps.items()}
    inside = set(goal)
    while start not in inside:
        outside, seen = [start], {start}
        for area in outside:
            outside += (fresh := [end for end in onward[area] if end not in inside and end not in seen])
            seen.update(fresh)
        if not (ring := [(area, link) for area in outside for end, link in onward[area].items() if end in inside]):
            return
        yield [link for _, link in ring]
        inside.update(area for area, _ in ring)
