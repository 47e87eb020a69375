"""The exact odds of a dealt hand, by target, way of playing and number of attempts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from threading import Lock
from typing import Literal

import numpy as np

from ...basics.errors import RulesError
from ...basics.names import pick
from ...rules.mechanics.hands import MOST_ATTEMPTS, Hand, HandRules
from ...storage import cache
from ..heists.jobs import Progress, unwatched
from ..odds.endings import Outlook
from ..workers.apart import answer_apart
from .retries import retry_worths
from .solver import SHORT, Solution, chances, in_batches
from .strategy import Ahead, next_cards, positions_ahead

# A solve takes memory quickly, and a page's kernel would keep it.
PATIENCE_SECONDS = 0.25

Habit = Literal["best", "stand", "one_hit", "hit_to_target"]
HABITS: dict[Habit, str] = {
    "best": "Best play",
    "stand": "Stand on the first two",
    "one_hit": "Always exactly one hit",
    "hit_to_target": "Hit until the target, never trade",
}
# The total needed → the worth, as [real, imaginary], of 1, 2, 3… attempts.
_Solved = dict[str, list[list[float]]]

_solved: dict[str, _Solved] = {}
_learning = Lock()


def _outlook(success: float, bust: float) -> Outlook:
    return Outlook(success, max(0.0, round(1 - success - bust, 14)), bust)


def read_habit(play: str) -> Habit:
    name = pick(play, HABITS, "way of playing")
    return next(habit for habit in HABITS if habit == name)


def check_attempts(attempts: object) -> int:
    if not isinstance(attempts, int | np.integer) or not 1 <= attempts <= MOST_ATTEMPTS:
        raise RulesError(f"Attempts are a whole number from 1 to {MOST_ATTEMPTS}, not {attempts}.")
    return int(attempts)


def target_odds(
    rules: HandRules, targets: Iterable[int], play: Habit = "best", attempts: int = 1, progress: Progress | None = None
) -> dict[int, Outlook]:
    """Over all the attempts: `short` is the chance that every one of them ended short."""
    check_attempts(attempts)
    needed = {target: _needed(rules, target) for target in targets}
    if play == "best":
        solved = _solve(rules, set(needed.values()), attempts, progress)
        return {t: _outlook(*chances(complex(*solved[str(n)][attempts - 1]))) for t, n in needed.items()}
    rules = replace(rules, trade=False, retrade=False)
    if play == "hit_to_target":
        solved = _solve(rules, set(needed.values()), 1, progress, stubborn=True)
        once = {t: _outlook(*chances(complex(*solved[str(n)][0]))) for t, n in needed.items()}
    else:
        totals = _totals(rules, hits=int(play == "one_hit"))
        bust = sum(p for total, p in totals.items() if total > rules.limit)
        held = {t: sum(p for total, p in totals.items() if n <= total <= rules.limit) for t, n in needed.items()}
        once = {t: _outlook(success, bust) for t, success in held.items()}
    tries = {target: sum(odds.short**n for n in range(attempts)) for target, odds in once.items()}
    return {target: _outlook(odds.success * tries[target], odds.bust * tries[target]) for target, odds in once.items()}


def is_solved(rules: HandRules, targets: Iterable[int], play: Habit = "best", attempts: int = 1) -> bool:
    """Whether `target_odds` would answer at once."""
    if play != "best":
        return True
    solved = _known(_question(rules))
    return all(len(solved.get(str(_needed(rules, target)), ())) >= attempts for target in targets)


def retry_worth(rules: HandRules, target: int, attempts: int, progress: Progress | None = None) -> complex:
    """What standing short is worth with time for this many attempts, the present one included."""
    if check_attempts(attempts) == 1:
        return SHORT
    needed = _needed(rules, target)
    return complex(*_solve(rules, {needed}, attempts - 1, progress)[str(needed)][attempts - 2])


def _needed(rules: HandRules, target: int) -> int:
    return min(target + rules.strict, rules.limit + 1)


def _question(rules: HandRules, stubborn: bool = False) -> str:
    return repr((replace(rules, strict=False, critical_die=0), stubborn))


def _known(question: str) -> _Solved:
    if question not in _solved:
        _learn(question, cache.recall(question) or {})
    return _solved[question]


def _solve(
    rules: HandRules, needed: set[int], attempts: int, progress: Progress | None, stubborn: bool = False
) -> _Solved:
    question = _question(rules, stubborn)
    if _lacking(_known(question), needed, attempts):
        _learn(question, cache.recall(question) or {})  # A worker, or another tab, may have solved it since.
    if _lacking(known := _known(question), needed, attempts):
        work = partial(_work_out, rules, known, needed, attempts, stubborn)
        _learn(question, answer_apart(work, progress or unwatched, PATIENCE_SECONDS))
        cache.remember(question, _known(question))
    return _known(question)


def _learn(question: str, found: _Solved) -> None:
    with _learning:
        known = _solved.get(question, {})
        _solved[question] = known | {n: worths for n, worths in found.items() if len(worths) > len(known.get(n, ()))}


def _lacking(solved: _Solved, needed: set[int], attempts: int) -> list[int]:
    return sorted((n for n in needed if len(solved.get(str(n), ())) < attempts), reverse=True)


def _work_out(
    rules: HandRules, known: _Solved, needed: set[int], attempts: int, stubborn: bool, progress: Progress
) -> _Solved:
    todo, deal = _lacking(known, needed, attempts), Ahead(Hand(rules, 0))
    solved = {n: list(known.get(str(n), ())) for n in todo}
    positions = positions_ahead(rules, [deal], todo[0], partial(progress, 0))

    def pulse() -> None:
        progress(sum(map(len, solved.values())) / (len(todo) * attempts))

    for batch in in_batches(positions, todo):
        short = np.array([complex(*solved[n][-1]) if solved[n] else SHORT for n in batch])
        if attempts == 1:
            found = iter([deal.worth(Solution(positions, batch, short, stubborn, pulse))])
        else:
            found = retry_worths(positions, deal, batch, short, pulse)
        while any(len(solved[n]) < attempts for n in batch):
            for n, worth in zip(batch, next(found).tolist(), strict=True):
                solved[n] = [*solved[n], [worth.real, worth.imag]][:attempts]
    return {str(n): worths for n, worths in solved.items()}


@lru_cache(maxsize=64)
def _totals(rules: HandRules, hits: int) -> dict[int, float]:
    """The final totals of a player who takes a set number of hits."""
    totals: dict[int, float] = defaultdict(float)
    ahead = [(1.0, Hand(rules, 0))]
    while ahead:
        chance, hand = ahead.pop()
        if hand.owed:
            ahead += [(chance * p, after) for p, after in next_cards(hand)]
        elif hand.ending or len(hand.kept) == 2 + hits:
            totals[hand.total] += chance
        else:
            ahead.append((chance, hand.after("hit")))
    return totals
