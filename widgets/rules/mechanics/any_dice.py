"""Roll any dice against a target. N, the level's number, can stand on either side."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from ...basics.dice import DASHES, TOTAL_WORDS, Condition, Dice, seeded
from ...basics.dice_notation import read_condition, read_dice
from ...basics.errors import RulesError
from ..model.settings import Hands
from .contract import Column, Mechanic, Roll, Trial, terms

LEAST_N, MOST_N = -1000, 2000
# These keep the odds of a whole table quick.
MOST_DICE, MOST_SPAN = 50, 1000
# How far a table can go past the numbers that are sure to pass or fail, since modifiers come off them.
SPARE = 20
# A pool is never sure to pass. This many numbers are tried for it, and this many make up 100%.
OPEN_TRIES, OPEN_SPAN = 30, 10

USUAL = {
    "targets to reach on 2d6": ("2d6", ">= N"),
    "targets to reach on 3d6": ("3d6", ">= N"),
    "targets to roll at or under on a d20": ("1d20", "<= N"),
    "bonuses to a d20, to reach 15": ("1d20 + N", ">= 15"),
    "bonuses to a d20 with advantage, to reach 15": ("2d20kh1 + N", ">= 15"),
    "pools of d6s that need a 6": ("Nd6cs>=6", ">= 1"),
    "pools of d6s that need a 5 or 6": ("Nd6cs>=5", ">= 1"),
}


@lru_cache(maxsize=256)
def tidy(typed: str) -> str:
    """One spelling of an option, so that two that mean the same compare as equal."""
    text = " ".join(typed.lower().translate(DASHES).replace("≥", ">=").replace("≤", "<=").split())
    for sign, words in TOTAL_WORDS.items():
        text = re.sub(f"^{words}", sign, text)
    text = re.sub(r"^(\w+)(?:\+| or more)$", r">=\1", re.sub(r"^(\w+) or less$", r"<=\1", text))
    text = re.sub(r"^([<>=]+) ?", r"\1 ", re.sub(r"(?<=[\w)!%]) ?([+-]) ?", r" \1 ", text))
    return re.sub(r"(?:(?<![a-z])|(?<=[dhkl]))n(?![a-ce-jl-z])", "N", re.sub(r"^d(?=[\dn%])", "1d", text))


@dataclass(frozen=True)
class AnyDice(Mechanic):
    dice: str
    succeeds: str

    key, title = "dice", "any dice"
    forms = ("none",)

    def __post_init__(self) -> None:
        _scale(self)  # Refuses options that cannot be played.

    def __str__(self) -> str:
        return f"{self.dice} {self.succeeds}"

    @property
    def unit(self) -> str:
        return str(self)

    @property
    def number(self) -> str:
        return f"the N of {self}"

    @property
    def bounds(self) -> tuple[int, int]:
        return _scale(self).bounds

    @property
    def step(self) -> int:
        return _scale(self).numbers.step * max(1, _scale(self).span // 20)

    def at(self, number: int) -> tuple[Dice, Condition]:
        dice, needed = read_dice(self.dice, number), read_condition(self.succeeds, number)
        if dice.test or dice.label:
            raise RulesError(f"“{self.dice}” has to be only the dice. What they must come to goes under Succeeds on.")
        if needed.sign == "=":
            raise RulesError("A skill succeeds on at least a number, or at most one: >= N, say, or <= N.")
        if dice.count > MOST_DICE or dice.unexploded.most - dice.unexploded.least > MOST_SPAN:
            raise RulesError(f"A skill rolls at most {MOST_DICE} dice, whose totals are at most {MOST_SPAN} apart.")
        return dice, needed

    def chance(self, trial: Trial) -> Roll:
        numbers, (number, working) = _scale(self).numbers, trial.row(trial.level)
        lost = trial.victim_above * trial.pockets.percent_per_level if trial.pockets else 0
        helps = ((-self.points(lost, trial.hand), f"for a level {trial.victim} victim"), *trial.bonuses)
        changes = [(amount * numbers.step, why) for amount, why in helps]
        wanted = int(number + sum(amount for amount, _ in changes))
        least, most = sorted((numbers[0], numbers[-1]))
        kept = min(max(wanted, least), most)
        working += terms(*changes) + (f", kept to {kept}" if kept != wanted else "")
        dice, needed = self.at(kept)
        label = f"{needed.of_a_face} on {dice}" if dice.pools else "no dice"
        return Roll(label, working, kept * numbers.step, dice, _passing(dice, needed))

    def points(self, percent: int, hand: Hands) -> int:
        """As on one die, the whole way from sure failure to sure success is 100%."""
        return round(percent * _scale(self).span / 100)

    def worth_trying(self, hand: Hands) -> range:
        return _scale(self).telling

    def read(self, form: str, number: float, out_of: int = 0) -> float:
        if form != "none":
            return super().read(form, number)
        if _passing(*self.at(worst := _scale(self).telling[0])):
            raise RulesError(f"{self} always has some chance. Type a number.")
        return worst

    def recognises(self, column: Column, hand: Hands) -> bool:
        (least, most), numbers = self.bounds, column.numbers
        improves = (numbers[-1] - numbers[0]) * self.step >= 0
        return column.is_plain and improves and all(least <= number <= most for number in numbers)

    @classmethod
    def named_in(cls, words: str) -> Self | None:
        found = re.fullmatch(r"(.*[dw][\dn%f].*?) ?((?:[<>]=?|[≤≥])[^<>≤≥]*)", words.strip())
        if not found or "N" not in tidy(found[0]):
            return None
        dice, succeeds = found.groups()
        # In a heading, it is in brackets after the name, and may have brackets of its own.
        if succeeds.count(")") > succeeds.count("("):
            succeeds = succeeds.rpartition(")")[0]
            while dice.count("(") > dice.count(")"):
                dice = dice.partition("(")[2]
        return cls(tidy(dice), tidy(succeeds))

    @classmethod
    def usual(cls) -> dict[str, Self]:
        return {words: cls(*options) for words, options in USUAL.items()}


def _passing(dice: Dice, needed: Condition) -> range:
    """With no dice to roll, there is no chance."""
    return needed.within(dice.least, dice.most) if dice.pools else range(0)


@lru_cache(maxsize=256)
def _scale(how: AnyDice) -> "_Scale":
    return _Scale(how)


class _Scale:
    """What N does. `numbers` is all that it can be, from the worst to the best."""

    def __init__(self, how: AnyDice) -> None:
        self.how = how
        start = next((n for n in (1, 2, 6, 20) if self._allows(n)), 1)
        how.at(start)  # If no N will do, this says why.
        up, down = range(start, MOST_N + 1), range(start, LEAST_N - 1, -1)
        most, least = (way[bisect_left(way, True, key=lambda n: not self._allows(n)) - 1] for way in (up, down))
        rising = range(least, most + 1)
        low = least if how.at(least)[0].pools else least + 1
        if low >= most or not (gain := self._margin(most) - self._margin(low)):
            raise RulesError(f"In “{how}”, the level has to make a difference. Put N, its number, on one side.")
        self.numbers = rising if gain > 0 else range(most, low - 1, -1)

    def _allows(self, number: int) -> bool:
        try:
            self.how.at(number)
        except RulesError:
            return False
        return True

    def _margin(self, number: int) -> int:
        """By how much some fixed rolls pass. It shows which way is better, wherever N stands."""
        (dice, needed), roller = self.how.at(number), seeded(0)
        over = sum(dice.total(roller, str(n)) - needed.number for n in range(40))
        return over if needed.sign in (">=", ">") else -over

    def _between(self, exploding: bool) -> tuple[range, bool]:
        """From the last number that is sure to fail to the first that is sure to pass, and whether there is one."""

        def sureness(number: int) -> int:
            dice, needed = self.how.at(number)
            dice = dice if exploding else dice.unexploded
            passing = len(_passing(dice, needed))
            return 2 if passing > dice.most - dice.least else min(passing, 1)

        first, sure = (bisect_left(self.numbers, rank, key=sureness) for rank in (1, 2))
        return self.numbers[max(first - 1, 0) : sure + 1], sure < len(self.numbers)

    @cached_property
    def telling(self) -> range:
        """The numbers that give different chances."""
        numbers, ends = self._between(exploding=True)
        first, last = (self.how.at(numbers[end])[0].pools for end in (0, -1))
        return numbers if ends or first == last else numbers[:OPEN_TRIES]

    @cached_property
    def bounds(self) -> tuple[int, int]:
        return max(min(self.numbers), min(self.telling) - SPARE), min(max(self.numbers), max(self.telling) + SPARE)

    @cached_property
    def span(self) -> int:
        numbers, ends = self._between(exploding=False)
        return max(1, len(numbers) - 1) if ends else min(len(numbers), OPEN_SPAN)
