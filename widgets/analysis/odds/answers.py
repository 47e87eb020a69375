"""The three answers to a discovery: the orders that each comes to, and its chance under the rules."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from heapq import heappop, heappush
from random import Random
from typing import Literal, NamedTuple

from ...basics.errors import RulesError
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


class Step(NamedTuple):
    """The first move of a way, and the rounds that all of it takes."""

    to: str
    pace: Pace
    rounds: int


class _Leg(NamedTuple):
    end: str
    rounds: int
    checks: list[Check]
    hazards: int


class _Ways:
    """The quickest ways from one position, past the fewest checks and hazards."""

    def __init__(self, site: Site, state: State) -> None:
        self.site, self.state = site, state
        self._legs: dict[tuple[str, str, Pace], list[_Leg]] = {}

    def _legs_from(self, start: str, area: str, pace: Pace) -> list[_Leg]:
        """The moves from an area, with the keys that are in `start`."""
        site, state = self.site, self.state
        if (start, area, pace) not in self._legs:
            keys, legs = keys_at(site, state, start), self._legs.setdefault((start, area, pace), [])
            for end, route in moves(site, state, area, pace, keys).items():
                way = site.ways[area][route[0]]
                checks = [Check(skill, way.name) for skill in passage(state, way, keys).checks]
                met = {h.name for stop in route for h in site.hazards_at.get(stop, ()) if h.area == stop}
                legs.append(_Leg(end, len(walks_of(site, area, route, pace)), checks, sum(map(state.is_live, met))))
        return self._legs[start, area, pace]

    def _beyond(self, member: Member, area: str, check: Check) -> bool:
        """One picks a lock for all, and each climbs alone."""
        company = [each for each in self.state.party if each.area == member.area and each.able]
        triers = company if check.skill == OPEN_LOCKS else [member]
        return all(ruled_out(self.site, self.state, replace(each, area=area), check) for each in triers)

    def toward(self, member: Member, pace: Pace, wanted: Callable[[str], bool], within: int) -> Step | None:
        """To the nearest such area. Of two as near, one that the party has been in."""
        done = set[str]()
        ahead: list[tuple[int, int, bool, str, str]] = [(0, 0, False, member.area, member.area)]
        while ahead:
            rounds, risks, _, area, first = heappop(ahead)
            if area in done:
                continue
            if wanted(area):
                return Step(first, pace, rounds)
            done.add(area)
            goes_on = area != OFF_SITE and rounds < within
            for end, takes, needs, hazards in self._legs_from(member.area, area, pace) if goes_on else ():
                if not rounds and member.feet_gone and member.route[-1:] == (end,):
                    takes = len(walks_of(self.site, area, member.route, pace, member.feet_gone))
                fits = end not in done and rounds + takes <= within
                if fits and not (needs and any(self._beyond(member, area, check) for check in needs)):
                    cost = rounds + takes, risks + len(needs) + hazards, end not in self.state.visited
                    heappush(ahead, (*cost, end, first if rounds else end))
        return None

    def to_hide(self, member: Member, searched: str, rounds_left: int) -> Step | None:
        """They sneak to a hiding place that is next door, and run to any other, with a round to spare."""

        def will_do(area: str) -> bool:
            there = replace(member, area=area, lit=None)
            return area not in (OFF_SITE, searched) and not ruled_out(self.site, self.state, there, Check(HIDE))

        if HIDE not in self.site.rules.skills:
            return None
        spare = rounds_left - 1
        return self.toward(member, "cautious", will_do, min(1, spare)) or self.toward(member, "running", will_do, spare)

    def out(self, member: Member, rounds_left: int) -> Step | None:
        return self.toward(member, "running", lambda area: area == OFF_SITE, rounds_left)


def rounds_to_attack(site: Site, state: State) -> int:
    """With this one. An attack that is overdue may come at any turn."""
    return max(1, ladder(site, state).rungs["combat"] - state.round + 1)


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
    ways, left = _Ways(site, state), rounds_to_attack(site, state)
    for member in inside:
        step = ways.to_hide(member, state.alarm.area if state.alarm else guard.at, left) if answer == "hide" else None
        if step and member.lit:
            doused.append(Kindle(member.name, "none"))
        if step and not step.rounds:
            hiding.append(member.name)
        elif step := step or ways.out(member, left):
            going.setdefault((member.area, step.to, step.pace), []).append(member.name)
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
    last, worked, drawn = state.round + rounds_to_attack(site, state) - 1, 0.0, 0.0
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
