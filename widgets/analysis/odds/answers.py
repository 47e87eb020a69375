"""The three answers to a discovery: the orders that each comes to, and its chance under the rules."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from heapq import heappop, heappush
from random import Random
from typing import Literal, NamedTuple

from ...rules.actions.base import Action, Order
from ...rules.actions.legal import refusal
from ...rules.actions.moves import Ambush, Move
from ...rules.actions.orders import Declare, Kindle, Wait
from ...rules.engine.alarm import exposed, ladder
from ...rules.engine.attempts import ruled_out
from ...rules.engine.draft import Draft
from ...rules.engine.passage import keys_at, moves, passage, walks_of
from ...rules.engine.position import Check, Guard, Member, Pace
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.engine.turn import referee_turn
from ...rules.errors import RulesError
from ...rules.model.heist import OFF_SITE
from ...rules.ruleset import HIDE, OPEN_LOCKS
from .branching import Branch, branches

Answer = Literal["fight", "flee", "hide"]
ANSWERS: tuple[Answer, ...] = ("fight", "flee", "hide")
# Odds count as rough once this much of them was drawn at random.
_MOST_DRAWN = 0.05


class Odds(NamedTuple):
    chance: float
    rough: bool


def threat(site: Site, state: State) -> Guard | None:
    """The patrol that keeps the count, while it can still attack."""
    alarm = ladder(site, state).alarm
    guard = state.guard(alarm.by) if alarm and not state.outcome else None
    return guard if guard and not guard.heedless else None


def without_orders(state: State) -> State:
    """An answer takes the place of this round's orders, so they have no bearing on its odds."""
    state = state.copy()
    state.acted, state.up = [], ""
    for member in state.party:
        member.checks, member.taking, member.improvising = [], (), ""
        if not member.feet_gone:
            member.route, member.pace, member.sneaking, member.waved_through = (), "cautious", False, False
    return state


def _toward(site: Site, state: State, member: Member, pace: Pace, wanted: Callable[[str], bool]) -> str:
    """The first move on the quickest way to such an area, with the fewest checks. Nothing if there is no way."""
    keys, done = keys_at(site, state, member.area), set()
    company = [each for each in state.party if each.area == member.area and each.able]
    ahead: list[tuple[int, int, bool, str, str]] = [(0, 0, False, member.area, member.area)]
    while ahead:
        rounds, checks, _, area, first = heappop(ahead)
        if wanted(area):
            return first
        if area in done or area == OFF_SITE:
            continue
        done.add(area)
        for end, route in moves(site, state, area, pace, keys).items():
            way = site.ways[area][route[0]]
            needs = passage(state, way, keys).checks
            if not any(_beyond(site, state, member, company, area, Check(skill, way.name)) for skill in needs):
                cost = rounds + len(walks_of(site, area, route, pace)), checks + len(needs)
                heappush(ahead, (*cost, end not in state.visited, end, first if rounds else end))
    return ""


def _beyond(site: Site, state: State, member: Member, company: list[Member], area: str, check: Check) -> bool:
    """One picks a lock for all, and each climbs alone."""
    triers = company if check.skill == OPEN_LOCKS else [member]
    return all(ruled_out(site, state, replace(each, area=area), check) for each in triers)


def _hideout(site: Site, state: State, guard: Guard, member: Member) -> str:
    alarm = ladder(site, state).alarm

    def will_do(area: str) -> bool:
        there = replace(member, area=area, lit=None)
        searched = alarm.area if alarm else guard.at
        return area not in (OFF_SITE, searched) and not ruled_out(site, state, there, Check(HIDE))

    return "" if HIDE not in site.rules.skills else _toward(site, state, member, "cautious", will_do)


def orders_for(site: Site, state: State, answer: Answer) -> list[Action]:
    """This round's orders for all who are on the site. Whoever has nowhere to hide runs."""
    guard = threat(site, state)
    inside = [member for member in state.party if member.able and member.area != OFF_SITE]
    if not guard or not inside:
        return []
    if answer == "fight":
        ambush = Ambush([member.name for member in inside], guard.name)
        return [] if refusal(site, state, ambush) else [ambush]
    doused: list[Action] = []
    hiding: list[str] = []
    going: dict[tuple[str, str, Pace], list[str]] = {}
    for member in inside:
        if answer == "hide" and (to := _hideout(site, state, guard, member)):
            doused += [Kindle(member.name, "none")] if member.lit else []
            if to == member.area:
                hiding.append(member.name)
            else:
                going.setdefault((member.area, to, "cautious"), []).append(member.name)
        elif to := _toward(site, state, member, "running", lambda area: area == OFF_SITE):
            going.setdefault((member.area, to, "running"), []).append(member.name)
    orders: list[Order] = [Move(who, to, pace == "cautious", pace) for (_, to, pace), who in going.items()]
    fresh = without_orders(state)
    orders = [order for order in orders if not refusal(site, fresh, order)]
    # Earlier orders are cleared, but not the ground that has been gained on a long link.
    busy = [m.name for m in inside if (m.checks or m.route) and (m.name in hiding or not m.feet_gone)]
    cleared = [Wait(busy)] if busy and (orders or hiding) else []
    return [*cleared, *doused, *orders, *([Declare(hiding, HIDE)] if hiding else [])]


def _verdict(site: Site, state: State, answer: Answer, name: str, last: int) -> bool | None:
    """Whether it has worked, or nothing while that is still open."""
    if state.outcome or answer == "fight":
        return state.outcome != "lost" and state.guard(name).heedless
    if not (guard := threat(site, state)) or all(m.area == OFF_SITE for m in state.party if m.hp):
        return True
    if state.round <= last:
        return None
    # The attack is overdue, so it waits for a patrol that is shut out or kept away.
    return not exposed(site, state, guard, state.alarm.area if state.alarm else guard.at)


def odds_of(site: Site, state: State, answer: Answer, alive: Callable[[], None] = lambda: None) -> Odds:
    """To take the patrol out this round, or else not to be caught, by keeping to that answer until the attack.

    `alive` is called at each branch, and may raise to stop the work.
    """
    state, random = without_orders(state), Random(0)
    if not (guard := threat(site, state)) or not orders_for(site, state, answer):
        return Odds(0, False)
    last, worked, drawn = max(state.round, ladder(site, state).rungs["combat"]), 0.0, 0.0
    still_open = [Branch(state, 1.0, False)]
    while still_open:
        merged: dict[Hashable, Branch] = {}
        for start in still_open:
            for branch in branches(site, start, _round_of(orders_for(site, start.state, answer)), random):
                alive()
                if (verdict := _verdict(site, branch.state, answer, guard.name, last)) is not None:
                    worked += branch.chance if verdict else 0
                    drawn += branch.chance if branch.drawn else 0
                    continue
                key = branch.state.position(), branch.drawn
                merged[key] = branch._replace(chance=branch.chance + (merged[key].chance if key in merged else 0))
        still_open = list(merged.values())
    return Odds(min(1.0, worked), drawn > _MOST_DRAWN)


def _round_of(orders: list[Action]) -> Callable[[Draft], None]:
    def play(draft: Draft) -> None:
        for order in orders:
            with suppress(RulesError):  # One that no longer fits is a round lost.
                order.apply(draft)
        referee_turn(draft)

    return play
