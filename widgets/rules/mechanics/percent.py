"""Roll a percentage or less on d%."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from ...basics.dice import die
from ...basics.errors import RulesError
from ..model.settings import Hands
from .contract import Mechanic, Roll, Trial, terms

MOST_PERCENT = 200


@lru_cache(maxsize=2048)
def percent_roll(total: float, working: str, most: int = 100) -> Roll:
    percent = round(min(max(total, 0), most), 2)
    if abs(percent - total) > 1e-6:
        working += f", kept to {percent:g}"
    # A chance such as 99.1% is rolled on a finer die, so that play and the odds agree.
    scale = next(scale for scale in (1, 10, 100) if abs(percent * scale - round(percent * scale)) < 1e-6)
    return Roll(f"{percent:g}%", working, percent, die(100 * scale), range(1, round(percent * scale) + 1))


@dataclass(frozen=True)
class Percent(Mechanic):
    key = title = "percent"
    number = "a percentage"
    bounds = (0, MOST_PERCENT)
    unit = ""
    forms = ("percent", "none")
    settings = ("pockets.most",)
    step = 5
    has_formula = True

    def chance(self, trial: Trial) -> Roll:
        (number, working), pockets = trial.row(trial.level), trial.pockets
        penalty = trial.victim_above * pockets.percent_per_level if pockets else 0
        under = 0 if trial.checks.equal_succeeds else -1
        if penalty or under or trial.bonuses:
            victim = -penalty, f"for a level {trial.victim} victim"
            working += terms(victim, *trial.bonuses, (under, "to roll under"))
        return percent_roll(number - penalty + trial.bonus + under, working, pockets.most if pockets else 100)

    def points(self, percent: int, hand: Hands) -> int:
        return percent

    @classmethod
    def named_in(cls, words: str) -> Self | None:
        return cls() if re.search(r"%|percent|d100|d00", words) else None

    @classmethod
    def usual(cls) -> dict[str, Self]:
        return {"percentages": cls()}

    def written(self, number: float) -> str:
        return f"{number:g}%"

    def read(self, form: str, number: float, out_of: int = 0) -> float:
        if form in ("bare", "signed") and 0 < number < 1:
            raise RulesError(f"{number} could be {number}% or {number * 100:g}%. Write it with its % sign.")
        return super().read(form, number)

    def too_fine(self, number: float) -> str:
        return "" if round(number, 2) == number else f"has at most two decimals, and {number} has more."

    def worth_trying(self, hand: Hands) -> range:
        return range(101)
