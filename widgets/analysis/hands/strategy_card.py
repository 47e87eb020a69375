"""Best play boiled down to a card: what to do by total and target."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...rules.mechanics.hands import Hand, HandRules
from ...storage import cache
from ..heists.jobs import Progress, unwatched
from ..workers.apart import answer_apart
from .positions import position
from .solver import TIE, Solution, Worths, in_batches
from .strategy import Ahead, every_position, next_cards
from .targets import PATIENCE_SECONDS, retry_worth, target_odds


@dataclass(frozen=True)
class StrategyCard:
    """By total, a letter for each target: H or S without a King, K or T for the total beside a King.

    A capital is best for every way of holding that total in the fewest cards. A small letter is best for most.
    """

    targets: list[int]
    plain: dict[str, str]
    with_king: dict[str, str]


def strategy_card(rules: HandRules, attempts: int = 1, progress: Progress | None = None) -> StrategyCard:
    question = repr(("card", rules, attempts))
    targets = list(range(2, rules.limit + 1))
    if (answer := cache.recall(question)) is None:
        answer = answer_apart(partial(_work_out, rules, targets, attempts), progress or unwatched, PATIENCE_SECONDS)
        cache.remember(question, answer)
    return StrategyCard(targets, *answer)


def _holdings(rules: HandRules) -> dict[tuple[int, int], list[tuple[float, Hand]]]:
    """By unsettled Kings and total: the hands of the fewest cards that come to it, with their chances."""
    found: dict[tuple[int, int], list[tuple[float, Hand]]] = {}
    level = [(1.0, Hand(rules, 0))]
    while level:
        while level and level[0][1].owed:
            merged: dict[object, tuple[float, Hand]] = {}
            for chance, hand in level:
                for p, after in next_cards(hand):
                    key = position(after)
                    merged[key] = (merged.get(key, (0.0,))[0] + chance * p, after)
            level = list(merged.values())
        fresh = defaultdict(list)
        for chance, hand in level:
            if len(hand.kings) < 2 and hand.total <= rules.limit and (len(hand.kings), hand.total) not in found:
                fresh[len(hand.kings), hand.total].append((chance, hand))
        found |= fresh
        level = [(p, hand.after("hit")) for (kings, _), hands in fresh.items() if not kings for p, hand in hands]
    return dict(sorted(found.items()))


def _work_out(rules: HandRules, targets: list[int], attempts: int, progress: Progress) -> list[dict[str, str]]:
    if attempts > 1:
        target_odds(rules, targets, attempts=attempts - 1, progress=progress)
    holdings, positions = _holdings(rules), every_position(rules, partial(progress, 0))
    card: list[dict[str, str]] = [defaultdict(str), defaultdict(str)]
    for batch in in_batches(positions, targets[::-1]):
        short = np.array([retry_worth(rules, target, attempts) for target in batch])
        pulse = partial(progress, targets[::-1].index(batch[0]) / len(targets))
        solution = Solution(positions, [target + rules.strict for target in batch], short, pulse=pulse)
        for (kings, total), hands in holdings.items():
            card[kings][str(total)] = _letters(hands, solution)[::-1] + card[kings][str(total)]
    return card


def _letters(hands: list[tuple[float, Hand]], solution: Solution) -> str:
    """What these hands, which have the same total and Kings, do for each needed total."""
    stop, go_on = "KT" if hands[0][1].kings else "SH"
    goes_on = np.array([abs(_regret(hand, solution)) > TIE for _, hand in hands])
    shares = np.average(goes_on, axis=0, weights=[chance for chance, _ in hands])
    letters = [go_on if share > 0.5 else stop for share in shares]
    mixed = goes_on.any(0) != goes_on.all(0)
    return "".join(letter.lower() if is_mixed else letter for letter, is_mixed in zip(letters, mixed, strict=True))


def _regret(hand: Hand, solution: Solution) -> Worths:
    """What is lost by standing, or by keeping the King."""
    return solution.worth(position(hand)) - Ahead(hand.after("keep" if hand.kings else "stand")).worth(solution)
