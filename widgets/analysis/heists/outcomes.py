"""Every way in which a round can go, found by playing it through the rules once for each fall of the dice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import MISSING, fields, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, NoReturn, TypeVar

from ...basics.dice import Dice
from ...basics.errors import RulesError
from ...rules.actions.base import Action
from ...rules.engine.draft import Asks, Draft
from ...rules.engine.position import Effects, Guard, Member, Position
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.mechanics.contract import Deal, Roll
from ...rules.mechanics.hands import Ending
from ..odds.dice import spread
from .refereeing import endings, odds_of, referee

T = TypeVar("T")
# A position between rounds, as nested tuples. It is several times quicker to make and to undo than a copy.
Frozen = tuple[Any, ...]
ENDINGS: tuple[Ending, ...] = ("success", "short", "bust")
# No count looks further back than this, so a round this late keeps every earlier one above 0, which means none.
_LATE = 128


class TooLarge(Exception):
    """There are more ways for it to go than can be tried."""


class _Packing:
    """A dataclass to and from a tuple."""

    def __init__(self, kind: type) -> None:
        made = [None if each.default_factory is MISSING else each.default_factory for each in fields(kind)]
        self._read = attrgetter(*(each.name for each in fields(kind)))
        self._lists = [n for n, maker in enumerate(made) if maker is list]
        self._dicts = [n for n, maker in enumerate(made) if maker is dict]

    def pack(self, value: object) -> list[Any]:
        values = list(self._read(value))
        for n in self._lists:
            values[n] = tuple(values[n])
        for n in self._dicts:
            values[n] = tuple(sorted(values[n].items())) if values[n] else ()
        return values

    def unpack(self, packed: Frozen) -> list[Any]:
        values = list(packed)
        for n in self._lists:
            values[n] = list(values[n])
        for n in self._dicts:
            values[n] = dict(values[n])
        return values


_POSITION, _MEMBER = _Packing(Position), _Packing(Member)
_GUARD = attrgetter(*(each.name for each in fields(Guard)))


def freeze(state: Position) -> Frozen:
    _, _, *rest = _POSITION.pack(state)
    return tuple([tuple(_MEMBER.pack(member)) for member in state.party]), tuple(map(_GUARD, state.guards)), *rest


def thaw(frozen: Frozen) -> State:
    state = State(*_POSITION.unpack(frozen))
    state.party = [Member(*_MEMBER.unpack(member)) for member in frozen[0]]
    state.guards = [Guard(*guard) for guard in frozen[1]]
    state.hurried = True
    return state


def timeless(state: Position, period: int) -> Frozen:
    """Frozen, after its clock is set by whole periods of the schedule, so that like positions of any round are one."""
    by = (state.round - 1) % period + 1 - (-_LATE // period) * period - state.round
    state.round += by
    if alarm := state.alarm:
        state.alarm = type(alarm)(alarm.area, alarm.round + by, alarm.by)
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


def no_dice(*_: object, **__: object) -> NoReturn:
    raise AssertionError("This draft rolls no die and plays no hand.")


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
