"""Play a hand of cards or d12s against a target."""

import re
from dataclasses import dataclass
from math import ceil
from typing import ClassVar, Self

from ..model.settings import MOST_TARGET, Hands
from .contract import Column, Deal, Mechanic, Trial, terms
from .hands import HandRules, Medium


@dataclass(frozen=True)
class Dealt(Mechanic):
    medium: ClassVar[Medium]
    heading: ClassVar[str]
    number = "a target"
    bounds = (1, MOST_TARGET)
    step = -1

    def chance(self, trial: Trial) -> Deal:
        target, working = trial.row(trial.level)
        if trial.victim_above and trial.pockets and trial.pockets.levels_per_step:
            lost = ceil(trial.victim_above / trial.pockets.levels_per_step)
            target, working = trial.row(max(1, trial.level - lost))
            floor = ", never below 1" if trial.level - lost < 1 else ""
            working += f" ({trial.checks.level_word} {trial.level} − {lost} for a level {trial.victim} victim{floor})"
        target = max(1, int(target - trial.bonus))
        if trial.bonuses:
            working += terms(*((-amount, why) for amount, why in trial.bonuses))
        return Deal(f"target {target}", working, -target, self.deals(trial.hand), target)

    def points(self, percent: int, hand: Hands) -> int:
        return round(percent / hand.percent_per_point)

    @classmethod
    def named_in(cls, words: str) -> Self | None:
        return cls() if re.search(cls.heading, words) else None

    @classmethod
    def usual(cls) -> dict[str, Self]:
        return {f"targets for {cls.title}": cls()}

    def recognises(self, column: Column, hand: Hands) -> bool:
        level = column.largest <= hand.bust_above and len(set(column.numbers)) == 1
        return column.is_plain and max(column.numbers) <= MOST_TARGET and (column.falls or level)

    def worth_trying(self, hand: Hands) -> range:
        return range(2, hand.bust_above + 1)

    def deals(self, hand: Hands) -> HandRules:
        return HandRules.of(hand, self.medium)


@dataclass(frozen=True)
class Cards(Dealt):
    key = title = medium = "cards"
    heading = r"\bcards?\b"
    settings = ("hand.bust_above",)


@dataclass(frozen=True)
class D12s(Dealt):
    key = medium = "d12"
    title = "d12s"
    heading = r"\bd12s\b"  # One d12 is a chance in 12.
    settings = ("hand.bust_above", "hand.reroll_after")
