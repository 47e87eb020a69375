"""The referee's side of a simulated round: the turn, and the rulings that the rules leave to a person."""

from collections.abc import Iterator
from functools import lru_cache

from ...rules.actions.affecting import Free
from ...rules.actions.base import Action
from ...rules.actions.corrections import End, MarkGoal
from ...rules.actions.countdowns import LetOut, Tick
from ...rules.actions.steps import RefereeTurn
from ...rules.engine.goals import Left
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.mechanics.contract import Chance, Deal, Roll
from ..hands.targets import target_odds
from ..odds.skills import roll_odds

_TURN = RefereeTurn()


def referee(site: Site, state: State) -> Iterator[Action]:
    """Each must be applied before the next is asked for."""
    held = [member.name for member in state.party if member.effects and member.held_by]
    yield _TURN
    while state.countdowns and not state.outcome:
        countdown = state.countdowns[0]
        yield Tick()
        if not countdown.gas and countdown.left:
            yield LetOut(countdown.caught[0])
    if state.outcome:
        return
    for name in held:
        yield Free(name)
    if (left := site.goal.left(state)).kill and _reached_the_target(state, left):
        yield MarkGoal()
    if site.goal.met(state):
        yield End(won=True)


def _reached_the_target(state: State, left: Left) -> bool:
    there: tuple[str, ...] = (left.area,)
    if left.patrol and state.trail:
        there = state.trail.patrols.get(left.patrol) or (state.guard(left.patrol).at,)
    return any(member.able and member.area in there for member in state.party)


def last_round(site: Site, round_limit: int) -> int:
    """The last in which a win can come."""
    if not (deadline := site.heist.deadline):
        return round_limit
    return min(round_limit, deadline - rounds_early(site))


def rounds_early(site: Site) -> int:
    """A target dies after the turn, which in the deadline's round is too late."""
    return int(site.goal.left(State()).kill)


@lru_cache(maxsize=1024)
def endings(chance: Deal) -> tuple[float, float, float]:
    """The chances of success, of standing short and of a bust, when a hand is played to win it at once."""
    return target_odds(chance.rules, [chance.target])[chance.target]


@lru_cache(maxsize=1024)
def odds_of(chance: Chance) -> float:
    if isinstance(chance, Deal):
        return endings(chance)[0]
    assert isinstance(chance, Roll)
    return roll_odds(chance)
