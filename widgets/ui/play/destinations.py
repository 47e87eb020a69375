"""The moves on offer, each with what the rules will make of it, and the locks and traps to work on."""

from dataclasses import dataclass
from typing import NamedTuple

from ...analysis.heists.safety import HORIZON, first_meeting
from ...live.foresight import foreseen
from ...rules.actions.legal import Offer
from ...rules.actions.moves import Move
from ...rules.actions.orders import Declare
from ...rules.engine.attempts import best_at
from ...rules.engine.passage import keys_at, passage, walks_of
from ...rules.engine.patrols import Sweeps
from ...rules.engine.position import Check
from ...rules.engine.site import Site, Way
from ...rules.engine.state import State
from ...rules.model.heist import OFF_SITE
from ...rules.ruleset import CLIMB, OPEN_LOCKS

_NEEDS = {OPEN_LOCKS: "locked", CLIMB: "climb"}


@dataclass(frozen=True)
class Destination:
    """`safe` is how many rounds pass before a patrol meets those who go, on the way or there."""

    area: str
    hints: list[str]
    safe: int | None
    sleepers: bool


class Job(NamedTuple):
    order: Declare
    label: str


def jobs(site: Site, state: State, offered: list[Offer]) -> list[Job]:
    """One for each obstacle, even if a split party is on both sides. A door is called by the room beyond it."""
    sides: dict[tuple[str, str], dict[str, Declare]] = {}
    for order in (offer.order for offer in offered):
        if isinstance(order, Declare):
            sides.setdefault((order.skill, order.obstacle), {})[order.who[0]] = order
    found = []
    for (skill, obstacle), orders in sides.items():
        best, *others = members = [state.member(name) for name in orders]
        if others:
            best = best_at(site, state, members, Check(skill, obstacle), {m.name for m in members if m.checks})
        door = site.links.get(obstacle) if skill == OPEN_LOCKS else None
        label = site.label(obstacle) if not door else door.start if door.end == best.area else door.end
        found.append(Job(orders[best.name], label))
    labels = [job.label for job in found]
    return [job if labels.count(job.label) == 1 else Job(job.order, site.label(job.order.obstacle)) for job in found]


def link_state(state: State, way: Way) -> str:
    through = passage(state, way)
    return through.shut or ("locked" if OPEN_LOCKS in through.checks else "open")


def destinations(site: Site, state: State, offered: list[Offer]) -> list[Destination]:
    """A shut link is listed too, so that the referee sees why it cannot be taken, and may allow it."""
    moves = [(offer.order, offer.refusal) for offer in offered if isinstance(offer.order, Move)]
    sweeps = foreseen(site, state, HORIZON) if moves else []
    found = [_destination(site, state, Move(m.who, m.to, m.sneak, m.pace, bool(no)), sweeps) for m, no in moves]
    return sorted(found, key=lambda destination: destination.area == OFF_SITE)


def _destination(site: Site, state: State, move: Move, sweeps: list[Sweeps]) -> Destination:
    (goings, stranded), hints, waits = move.plan(site, state), list[str](), []
    sleepers = False
    for going in goings:
        first, route = going.members[0], going.route
        way = site.ways[first.area][route[0]]
        through = passage(state, way, keys_at(site, state, first.area))
        walks = walks_of(site, first.area, route, move.pace, first.feet_gone if first.route[:1] == route[:1] else 0)
        hints += [through.shut, *(_NEEDS[skill] for skill in through.checks), "key" if through.keyed else ""]
        hints += [f"{way.feet} ft" if len(walks) > 1 else "", f"{len(route)} links" if len(route) > 1 else ""]
        asleep = [guard for guard in state.guards if guard.at in route and any(e.dozing for e in guard.effects)]
        hints += [f"{guard.name} asleep" for guard in asleep]
        sleepers = sleepers or bool(asleep)
        if meeting := first_meeting(site, state, sweeps, walks):
            waits.append(meeting[0])
    if stranded or any(going.behind for going in goings):
        hints.append(
            f"only {', '.join(m.name for going in goings for m in going.members if m.name not in going.behind)}"
        )
    return Destination(move.to, list(dict.fromkeys(filter(None, hints))), min(waits, default=None), sleepers)
