"""Best play of one hand: the worth of each choice, found by stepping the real rules into a solution."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...rules.mechanics.hands import Choice, Hand, HandRules
from ..heists.jobs import Pulse, unwatched
from .positions import Positions, position
from .solver import SHORT, TIE, Solution, Worths, better, chances


def next_cards(hand: Hand) -> list[tuple[float, Hand]]:
    """The hand after each rank that it can be dealt, with its chance. Suits change no odds."""
    cards = hand.undealt()
    by_rank: dict[int, list[int]] = {}
    for card in cards:
        by_rank.setdefault(card % 13, []).append(card)
    return [(len(alike) / len(cards), hand.given(alike[0])) for alike in by_rank.values()]


class Ahead:
    """What lies between a hand and the next positions that the solver knows: draws, and picks from a trade."""

    def __init__(self, hand: Hand) -> None:
        self.stood = hand.total if hand.stood else None
        self.draws = [(chance, Ahead(after)) for chance, after in next_cards(hand)] if hand.owed else []
        self.picks = [Ahead(hand.after(pick)) for pick in ("first", "second") if hand.offer and not hand.owed]
        self.position = None if hand.stood or self.draws or self.picks else position(hand)

    def ends(self) -> Iterator["Ahead"]:
        yield self
        for ahead in [ahead for _, ahead in self.draws] + self.picks:
            yield from ahead.ends()

    def worth(self, solution: Solution) -> Worths:
        if self.position:
            return solution.worth(self.position)
        if self.stood is not None:
            return np.where(np.array(solution.needed) > self.stood, solution.short, 0)
        if self.picks:
            return better(self.picks[0].worth(solution), self.picks[1].worth(solution))
        worths = np.array([ahead.worth(solution) for _, ahead in self.draws])
        return np.asarray(np.array([chance for chance, _ in self.draws]) @ worths)


def positions_ahead(rules: HandRules, aheads: Iterable[Ahead], needed: int, pulse: Pulse = unwatched) -> Positions:
    return Positions(rules, {end.position for ahead in aheads for end in ahead.ends() if end.position}, needed, pulse)


def every_position(rules: HandRules, pulse: Pulse = unwatched) -> Positions:
    """From the deal, for any target."""
    return positions_ahead(rules, [Ahead(Hand(rules, 0))], rules.limit + 1, pulse)


@dataclass(frozen=True)
class Option:
    choice: Choice
    success: float
    bust: float
    best: bool


def _open_choices(hand: Hand) -> dict[Choice, Ahead]:
    # Of two choices that are worth the same, the one that ends the hand sooner comes first.
    return {choice: Ahead(hand.after(choice)) for choice in sorted(hand.choices, key=lambda c: c in ("hit", "trade"))}


def _worths(aheads: dict[Choice, Ahead], solution: Solution) -> dict[Choice, complex]:
    return {choice: complex(ahead.worth(solution)[0]) for choice, ahead in aheads.items()}


def _best(worths: dict[Choice, complex]) -> Choice:
    most = max(worth.real for worth in worths.values())
    busts = {choice: worth.imag for choice, worth in worths.items() if worth.real >= most - TIE}
    return next(choice for choice, bust in busts.items() if bust <= min(busts.values()) + TIE)


@lru_cache(maxsize=256)
def options(hand: Hand, short: complex = SHORT) -> tuple[Option, ...]:
    """Each open choice, given the cards seen and best play after it. `short` is what a retry is worth."""
    aheads = _open_choices(hand)
    positions = positions_ahead(hand.rules, aheads.values(), hand.needed)
    worths = _worths(aheads, Solution(positions, [hand.needed], np.array([short])))
    return tuple(Option(choice, *chances(worths[choice]), choice == _best(worths)) for choice in hand.choices)


def _evident(hand: Hand) -> Choice | None:
    """The best choice for a single attempt, where it takes no solving."""
    rules, total = hand.rules, hand.total

    def wins(card: int) -> bool:
        return hand.needed <= total + rules.values[card % 13] <= rules.limit

    if hand.offer:
        if not hand.kings and not rules.retrade:
            return "first" if wins(hand.offer[0]) else "second" if wins(hand.offer[1]) else None
    elif hand.kings:
        if len(hand.kings) == 1 and wins(rules.king):
            return "keep"
    elif total >= hand.needed:
        return "stand"
    elif any(wins(card) for card in hand.undealt()):
        return "hit"
    return None


def best_choice(hand: Hand) -> Choice:
    """Best play for one attempt, solving only what lies ahead of this hand."""
    return _evident(hand) or next(option.choice for option in options(hand) if option.best)


class Expert:
    """Best play for thousands of hands with one needed total: it solves once from the deal, and remembers choices."""

    def __init__(self, positions: Positions, needed: int, short: complex = SHORT) -> None:
        self._short, self._solution = short, Solution(positions, [needed], np.array([short]))
        self._known: dict[tuple[object, ...], Choice] = {}

    def __call__(self, hand: Hand) -> Choice:
        if not hand.kings and not hand.offer and hand.total >= hand.needed:
            return "stand"
        key = (position(hand), *[card % 13 for card in hand.offer])
        if (choice := self._known.get(key)) is None:
            choice = self._known[key] = (self._short == SHORT and _evident(hand)) or self._solve(hand)
        return choice

    def _solve(self, hand: Hand) -> Choice:
        if hand.kings and not hand.offer:
            # A King's position is worth the better of its two choices, so keeping it is all there is to try.
            keep, best = (self._solution.worth(position(each))[0] for each in (hand.after("keep"), hand))
            return _best({"keep": keep, "trade": best})
        return _best(_worths(_open_choices(hand), self._solution))
