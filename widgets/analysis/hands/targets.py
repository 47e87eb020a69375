"""The exact odds of a dealt hand, by target, way of playing and number of attempts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache, partial
from math import dist
from threading import Lock
from typing import Literal, NamedTuple

import numpy as np

from ...basics.errors import RulesError
from ...basics.names import pick
from ...rules.mechanics.hands import MOST_ATTEMPTS, Hand, HandRules
from ...storage import cache
from ..heists.jobs import unwatched
from ..workers.apart import answer_apart
from .solver import SHORT, Solution, Standing, chances
from .strategy import Ahead, next_cards, positions_ahead

# Positions × targets valued in one pass, which bounds a solve's memory. A position itself takes as much as 3 targets.
_PASS, _OWN_SHARE = 15_000_000, 3
# Once another attempt adds less than this, so will all the rest.
_SETTLED = 1e-14
# A solve takes memory quickly, and a page's kernel would keep it.
PATIENCE_SECONDS = 0.25

Habit = Literal["best", "stand", "one_hit", "hit_to_target"]
HABITS: dict[Habit, str] = {
    "best": "Best play",
    "stand": "Stand on the first two",
    "one_hit": "Always exactly one hit",
    "hit_to_target": "Hit until the target, never trade",
}
Progress = Callable[[float], None]
# The total needed → the worth, as [real, imaginary], of 1, 2, 3… attempts.
_Solved = dict[str, list[list[float]]]

_solved: dict[str, _Solved] = {}
_learning = Lock()


class Odds(NamedTuple):
    success: float
    short: float
    bust: float


def _odds(success: float, bust: float) -> Odds:
    return Odds(success, max(0.0, round(1 - success - bust, 14)), bust)


def read_habit(play: str) -> Habit:
    name = pick(play, HABITS, "way of playing")
    return next(habit for habit in HABITS if habit == name)


def check_attempts(attempts: object) -> int:
    if not isinstance(attempts, int | np.integer) or not 1 <= attempts <= MOST_ATTEMPTS:
        raise RulesError(f"Attempts are a whole number from 1 to {MOST_ATTEMPTS}, not {attempts}.")
    return int(attempts)


def target_odds(
    rules: HandRules, targets: Iterable[int], play: Habit = "best", attempts: int = 1, progress: Progress | None = None
) -> dict[int, Odds]:
    """Over all the attempts: `short` is the chance that every one of them ended short."""
    check_attempts(attempts)
    needed = {target: _needed(rules, target) for target in targets}
    if play == "best":
        solved = _solve(rules, set(needed.values()), attempts, progress)
        return {t: _odds(*chances(complex(*solved[str(n)][attempts - 1]))) for t, n in needed.items()}
    rules = replace(rules, trade=False, retrade=False)
    if play == "hit_to_target":
        solved = _solve(rules, set(needed.values()), 1, progress, stubborn=True)
        once = {t: _odds(*chances(complex(*solved[str(n)][0]))) for t, n in needed.items()}
    else:
        totals = _totals(rules, hits=int(play == "one_hit"))
        bust = sum(p for total, p in totals.items() if total > rules.limit)
        once = {t: _odds(sum(p for x, p in totals.items() if n <= x <= rules.limit), bust) for t, n in needed.items()}
    tries = {target: sum(odds.short**n for n in range(attempts)) for target, odds in once.items()}
    return {target: _odds(odds.success * tries[target], odds.bust * tries[target]) for target, odds in once.items()}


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
    solved, deal = {n: list(worths) for n, worths in known.items()}, Ahead(Hand(rules, 0))
    positions = positions_ahead(rules, [deal], _lacking(solved, needed, attempts)[0], partial(progress, 0))
    width = max(1, _PASS // max(1, positions.count) - _OWN_SHARE)
    standing: Standing | None = set() if attempts > 1 else None
    for attempt in range(attempts):
        progress(done := (attempt + 0.5) / (attempts + 0.5))
        for n in _lacking(solved, needed, attempt + 1):
            if attempt > 1 and dist(*solved[str(n)][-2:]) <= _SETTLED:
                solved[str(n)].append(solved[str(n)][-1])
        todo = _lacking(solved, needed, attempt + 1)
        for start in range(0, len(todo), width):
            batch = todo[start : start + width]
            short = np.array([complex(*solved[str(n)][-1]) if attempt else SHORT for n in batch])
            worths = deal.worth(Solution(positions, batch, short, stubborn, standing, partial(progress, done)))
            for n, worth in zip(batch, worths, strict=True):
                solved.setdefault(str(n), []).append([float(worth.real), float(worth.imag)])
    return solved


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
