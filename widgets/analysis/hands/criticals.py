"""The chance of a critical, simulated. Suits would multiply the exact solver's positions many times over."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

from ...rules.mechanics.hands import Choice, Hand, HandRules, Player
from ...storage import cache
from ..heists.jobs import unwatched
from ..odds.estimates import Estimate, estimate_mean
from ..workers.apart import apart
from .strategy import Expert
from .targets import Habit, Progress, retry_worth

HANDS = 4000


def _habit(play: Habit) -> Player:
    def choose(hand: Hand) -> Choice:
        hits = {"stand": False, "one_hit": len(hand.kept) < 3}.get(play, hand.total < hand.needed)
        return "hit" if hits else "stand"

    return choose


def critical_odds(
    rules: HandRules, targets: Iterable[int], play: Habit = "best", attempts: int = 1, progress: Progress | None = None
) -> dict[int, tuple[Estimate, Estimate]]:
    """The chances of a critical success and of a critical bust."""
    if play != "best":
        rules = replace(rules, trade=False, retrade=False)
    questions = {target: repr(("criticals", rules, target, play, attempts, HANDS)) for target in targets}
    answers = {target: cache.recall(question) for target, question in questions.items()}
    if lacking := [target for target, answer in answers.items() if answer is None]:
        work = partial(_work_out, rules, lacking, play, attempts)
        for target, answer in apart(work, progress or unwatched, patience=0):
            cache.remember(questions[target], answer)
            answers[target] = answer
    return {target: (Estimate(*success), Estimate(*bust)) for target, (success, bust) in answers.items()}


def _work_out(
    rules: HandRules, targets: list[int], play: Habit, attempts: int, progress: Progress
) -> Iterator[tuple[int, list[list[float]]]]:
    expert = Expert()
    for n, target in enumerate(targets):
        progress(n / len(targets))
        players = [
            expert.allowing(retry_worth(rules, target, left)) if play == "best" else _habit(play)
            for left in range(attempts, 0, -1)
        ]
        yield target, _simulate(rules, target, players)


def _simulate(rules: HandRules, target: int, players: list[Player]) -> list[list[float]]:
    random = Random(target)
    samples: dict[str, list[float]] = {"success": [], "bust": []}
    for _ in range(HANDS):
        for player in players:
            hand = Hand(rules, target).played_out(player, lambda _, sides: random.randint(1, sides), "")
            if hand.ending != "short":
                break
        # Play ignores suits, so given the ranks the chance of a flush is exact. That narrows the interval.
        flush = rules.critical_die ** (1 - len(hand.kept)) if hand.could_be_critical else 0
        for ending, found in samples.items():
            found.append(flush if hand.ending == ending else 0)
    return [[each.value, each.low, each.high] for each in map(estimate_mean, samples.values())]
