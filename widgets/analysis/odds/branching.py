"""Every way in which the dice can take a round, found by playing it through the rules once for each."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from ...basics.dice import Dice, seeded
from ...rules.engine.draft import Asks, Draft
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.mechanics.contract import Roll
from ...rules.mechanics.hands import Choice, Hand, HandRules
from .skills import roll_odds

# A branch is split no finer than this. Past it one way is drawn at random, which bounds the work and adds no bias.
FINEST = 1 / 500
Fork = tuple[tuple[int, ...], float]


class Branch(NamedTuple):
    """A `drawn` one stands in for others that were not played."""

    state: State
    chance: float
    drawn: bool


@lru_cache(maxsize=256)
def _hand_odds(rules: HandRules, target: int) -> float:
    from ..hands.targets import target_odds

    return target_odds(rules, [target])[target].success


def _totals(dice: Dice) -> Mapping[int, float]:
    from .dice import spread  # numpy loads only when there is harm to roll

    return spread(dice)


def _anyhow(hand: Hand) -> Choice:
    return "stand" if "stand" in hand.choices else hand.choices[0]


class _Forking(Draft):
    """It follows a script of outcomes. Past the end it takes one way, and leaves the others in `forks`."""

    def __init__(self, site: Site, state: State, fork: Fork, forks: list[Fork], random: Random) -> None:
        super().__init__(site, state, seeded(random.getrandbits(62)), _anyhow, quiet=True)
        (self.script, self.chance), self.forks, self.random = fork, forks, random
        self.taken: tuple[int, ...] = ()
        self.drawn = False

    def _outcome(self, odds: Mapping[int, float]) -> int:
        ways = [way for way, chance in odds.items() if chance > 0]
        if len(self.taken) < len(self.script):
            way = self.script[len(self.taken)]
        elif len(ways) > 1 and (self.drawn or self.chance / len(ways) < FINEST):
            way, self.drawn = self.random.choices(ways, [odds[each] for each in ways])[0], True
        else:
            way = ways[0]
            self.forks += [((*self.taken, other), self.chance * odds[other]) for other in ways[1:]]
            self.chance *= odds[way]
        self.taken += (way,)
        return way

    def _passes(self, chance: float) -> bool:
        return bool(self._outcome({1: chance, 0: 1 - chance}))

    def roll(self, dice: Dice, key: str, asks: Asks, needs: str = "") -> int:
        if key not in self.state.totals:
            self.state.totals[key] = self._outcome(_totals(dice))
        return self.state.totals[key]

    def test(self, chance: Roll, key: str, asks: Asks, what: str, /, **facts: Any) -> bool:
        # A wandering monster is only ever a line for the referee, so it opens no branch.
        return what != "wandered" and self._passes(roll_odds(chance))

    def judge(self, key: str, verdict: bool, what: str, /, **facts: Any) -> bool:
        """A hand counts at its odds under best play, whatever was dealt."""
        if what != "dealt":
            return verdict
        hand = self.state.hands[key].hand
        return self._passes(_hand_odds(hand.rules, hand.target))


def branches(site: Site, start: Branch, play: Callable[[Draft], None], random: Random) -> Iterator[Branch]:
    """The game's own seed is never read, so the odds give away no roll."""
    forks: list[Fork] = [((), start.chance)]
    while forks:
        draft = _Forking(site, start.state.copy(), forks.pop(), forks, random)
        draft.state.hurried = True
        play(draft)
        yield Branch(draft.state, draft.chance, start.drawn or draft.drawn)
