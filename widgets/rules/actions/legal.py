"""What characters may do now, and why not. The page, the plans and the solver all ask here."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...basics.errors import Forbidden, RulesError
from ..engine.attempts import best_at, bodies, obstacles
from ..engine.passage import keys_of, known_ways, moves
from ..engine.position import Check, Member, Pace, Position
from ..engine.site import Site
from ..engine.things import every_thing, is_hidden, lies_in
from ..ruleset import HIDE, HIDE_BODY, LISTEN, LOOK, OPEN_LOCKS, PICK_POCKETS, REMOVE_TRAPS, SEARCH
from .base import Order, names
from .handling import Bar, Carry, Take
from .moves import Ambush, Move
from .orders import Declare, Peek, Wait


class Offer(NamedTuple):
    """An order that makes sense here. With a `refusal`, it takes the referee's `allow`."""

    order: Order
    refusal: str


def refusal(site: Site, state: Position, order: Order) -> RulesError | None:
    try:
        order.plan(site, state)
    except RulesError as error:
        return error
    return None


def offers(
    site: Site,
    state: Position,
    members: list[Member],
    pace: Pace = "cautious",
    sneak: bool = True,
    only: Callable[[Order], bool] | None = None,
) -> list[Offer]:
    """For these characters as a group. `only` saves trying orders that are not wanted."""
    able = [member for member in members if member.able]
    orders = filter(only, _orders(site, state, able, pace, sneak) if able else ())
    tried = ((order, refusal(site, state, order)) for order in orders)
    return [Offer(order, str(no or "")) for order, no in tried if no is None or isinstance(no, Forbidden)]


def _orders(site: Site, state: Position, members: list[Member], pace: Pace, sneak: bool) -> Iterator[Order]:
    who, groups, ends = names(members), dict[str, list[Member]](), dict[str, None]()
    for member in members:
        groups.setdefault(member.area, []).append(member)
    for area, group in groups.items():
        ends |= dict.fromkeys(way.end for way in known_ways(site, state, area))
        ends |= dict.fromkeys(moves(site, state, area, pace, keys_of(site, state, group)))
    yield from (Move(who, end, sneak, pace) for end in ends)
    yield Wait(who)
    senses = [skill for skill in (LISTEN,) if skill in site.rules.skills] + [SEARCH]
    if site.rules.traps.percentile:
        senses.append(LOOK)
    yield from (Declare(who, skill) for skill in (HIDE, *senses) if skill != HIDE or HIDE in site.rules.skills)
    within = {*groups, *(end for member in members for end in member.route[-1:])}
    for thing in every_thing(site, state):
        if lies_in(site, state, thing) in within and not is_hidden(site, state, thing):
            yield Take(who, thing)
    for guard in state.guards:
        if guard.at in within or guard.at in ends or not within.isdisjoint(stop for leg in guard.legs for stop in leg):
            yield Ambush(who, guard.name, sneak=sneak, pace=pace)
    yield from (Carry(who, body.name) for _, body in bodies(state) if isinstance(body, Member))
    yield Carry(who)
    for area, group in groups.items():
        busy = {member.name for member in group if member.checks}
        for skill in (OPEN_LOCKS, REMOVE_TRAPS, PICK_POCKETS, HIDE_BODY):
            for obstacle in obstacles(site, state, area, skill):
                yield Declare([best_at(site, state, group, Check(skill, obstacle), busy).name], skill, obstacle)
        for link in obstacles(site, state, area, SEARCH):
            yield from (Declare(names(group), skill, link) for skill in senses)
            yield Peek(names(group), link)
            yield Bar(names(group), link, barred=link not in state.barred)
