"""The party's best next move in a game, and its chance from there."""

from typing import NamedTuple

from ...basics.errors import RulesError
from ...rules.actions.base import Action
from ...rules.actions.orders import Kindle, Peek, Wait
from ...rules.engine.draft import Draft, no_dice
from ...rules.engine.goals import Left
from ...rules.engine.site import Site
from ...rules.engine.state import State
from .difficulty import BestChance, best_chance
from .jobs import Progress, unwatched
from .plans import Stuck
from .simulation import ROUND_LIMIT, Simulator

_RUNS = 600


class Advice(NamedTuple):
    """`orders` take the place of any that were given this round. If no way is left, `stuck` says why."""

    orders: list[Action]
    chance: BestChance
    stuck: str = ""


def why_no_advice(site: Site, state: State) -> str:
    if state.outcome:
        return f"This game is {state.outcome}."
    if site.goal.met(state):
        return "The goal is met."
    if site.goal.left(state) == Left():
        return "This goal has no win to play for."
    return "Settle what play is waiting for first." if state.pause or state.countdowns else ""


def advise(site: Site, state: State, progress: Progress = unwatched) -> Advice:
    if why := why_no_advice(site, state):
        raise RulesError(why)
    draft = Draft(site, state := state.copy(), no_dice, no_dice, quiet=True)
    ordered = [m.name for m in state.party if m.name in state.acted and m.able and not m.feet_gone]
    orders: list[Action] = [Wait(ordered)] if ordered else []
    orders += [Kindle(m.name, "none") for m in state.party if m.lit and m.able and site.rules.patrols.light_always_seen]
    for order in orders:
        order.apply(draft)
    state.acted, party = [], [member.sheet for member in state.party]
    best = Simulator(site, party, 1, "best", state.round + ROUND_LIMIT - 1, state.copy())
    chance, players = best_chance(best, progress, _RUNS), best.prepare().players
    players.start(state)
    try:
        for order in players.orders(state, []):
            order.apply(draft)
            orders += [] if isinstance(order, Peek) else [order]
    except Stuck as stuck:
        return Advice([], chance, stuck.why)
    return Advice(orders, chance)
