"""Every way in which a round can go, found by playing it through the rules once for each fall of the dice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from ...basics.dice import Dice
from ...basics.errors import RulesError
from ...basics.packing import Packed
from ...rules.actions.base import Action
from ...rules.engine.draft import Asks, Draft, no_dice
from ...rules.engine.position import Alarm, Effects, Position
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.mechanics.contract import Deal, Roll
from ...rules.mechanics.hands import Ending
from ..odds.dice import spread
from .refereeing import endings, odds_of, referee

T = TypeVar("T")
# A position between rounds, as nested tuples. It is several times quicker to make and to undo than a copy.
Frozen = Packed
ENDINGS: tuple[Ending, ...] = ("success", "short", "bust")
# No count looks further back than this, so a round this late keeps every earlier one above 0, which means none.
_LATE = 128


class TooLarge(Exception):
    """There are more ways for it to go than can be tried."""


freeze = Position.position


def thaw(frozen: Frozen) -> State:
    state = State.at(frozen)
    state.hurried = True
    return state


def timeless(state: Position, period: int) -> Frozen:
    """Frozen, after its clock is set by whole periods of the schedule, so that like positions of any round are one."""
    by = (state.round - 1) % period + 1 - (-_LATE // period) * period - state.round
    state.round += by
    if alarm := state.alarm:
        state.alarm = Alarm(alarm.area, alarm.round + by, alarm.by)
    for guard in state.guards:
        if guard.saw:
            guard.saw += by
        if guard.effects:
            guard.effects = _moved(guard.effects, by)
    for member in state.party:
        if member.effects:
            member.effects = _moved(member.effects, by)
    for area, effects in state.places.items():
        state.places[area] = _moved(effects, by)
    return freeze(state)


def _moved(effects: Effects, by: int) -> Effects:
    return tuple([replace(effect, until=effect.until + by) if effect.until else effect for effect in effects])


@lru_cache(maxsize=64)
def _totals(dice: Dice) -> tuple[list[int], list[float]]:
    try:
        odds = spread(dice)
    except RulesError as no_odds:
        raise TooLarge from no_odds
    return list(odds), list(odds.values())


class _Branching(Draft):
    """It takes the branch that `path` names at each roll, and past the end of that, the first, noting the others."""

    def __init__(self, site: Site, state: State, path: tuple[int, ...], others: list[tuple[int, ...]]) -> None:
        super().__init__(site, state, no_dice, no_dice, quiet=True)
        self.path, self.others, self.depth, self.chance = path, others, 0, 1.0

    def _branch(self, results: Sequence[T], chances: Sequence[float]) -> T:
        if self.depth == len(self.path):
            first, *rest = [(*self.path, n) for n, chance in enumerate(chances) if chance > 0]
            self.path = first
            self.others += rest
        taken = self.path[self.depth]
        self.depth += 1
        self.chance *= chances[taken]
        return results[taken]

    def roll(self, dice: Dice, key: str, asks: Asks, needs: str = "") -> int:
        return self._branch(*_totals(dice))

    def test(self, chance: Roll, key: str, asks: Asks, what: str, /, **facts: Any) -> bool:
        passes = odds_of(chance)
        return self._branch((True, False), (passes, 1 - passes))

    def foregone(self, chance: Deal, key: str) -> Ending:
        return self._branch(ENDINGS, endings(chance))


def outcomes(site: Site, before: Frozen, orders: Callable[[State], Iterable[Action]]) -> Iterator[tuple[float, State]]:
    """Each end of a round in which these orders are given, with its chance. A refusal is raised."""
    paths: list[tuple[int, ...]] = [()]
    while paths:
        draft = _Branching(site, state := thaw(before), paths.pop(), paths)
        for action in orders(state):
            action.apply(draft)
        for action in referee(site, state):
            action.apply(draft)
        yield draft.chance, state
