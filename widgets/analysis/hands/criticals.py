"""The chance of a critical, simulated. Suits would multiply the exact solver's positions many times over."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from functools import partial
from random import Random

from ...rules.mechanics.hands import Choice, Ending, Hand, HandRules, Player
from ...storage import cache
from ..heists.jobs import Progress, unwatched
from ..odds.estimates import Estimate, estimate_mean
from ..workers.apart import apart
from .strategy import Expert, every_position
from .targets import Habit, retry_worth, target_odds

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
    if play == "best" and attempts > 1:
        target_odds(rules, targets, attempts=attempts - 1, progress=progress)
    positions = every_position(rules, partial(progress, 0)) if play == "best" else None
    for n, target in enumerate(targets):
        deal, random, ended = Hand(rules, target), Random(target), list[Hand]()
        # All the hands make an attempt together, so that only one attempt's solution is in memory at a time.
        for left in range(attempts, 0, -1):
            progress(n / len(targets))
            player = Expert(positions, deal.needed, retry_worth(rules, target, left)) if positions else _habit(play)
            hands = [_played(deal, player, random) for _ in range(HANDS - len(ended))]
            ended += [hand for hand in hands if hand.ending != "short" or left == 1]
        yield target, [_critical_chance(ended, ending) for ending in ("success", "bust")]


def _played(deal: Hand, player: Player, random: Random) -> Hand:
    return deal.played_out(player, lambda _, sides: random.randint(1, sides), "")


def _critical_chance(hands: list[Hand], ending: Ending) -> list[float]:
    # Play ignores suits, so given the ranks the chance of a flush is exact. That narrows the interval.
    flushes = [
        hand.rules.critical_die ** (1 - len(hand.kept)) if hand.could_be_critical and hand.ending == ending else 0
        for hand in hands
    ]
    return list(astuple(estimate_mean(flushes)))
