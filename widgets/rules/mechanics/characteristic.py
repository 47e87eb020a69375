"""A percentile test of Dexterity or Initiative, to which the skill adds."""

import re
from dataclasses import dataclass
from typing import Self

from ..model.settings import Hands
from .contract import Column, Mechanic, Roll, Term, Trial, terms
from .percent import percent_roll


def characteristic_test(name: str, score: int, *added: Term) -> Roll:
    return percent_roll(score + sum(amount for amount, _ in added), f"{name.title()} {score}{terms(*added)}")


@dataclass(frozen=True)
class Characteristic(Mechanic):
    characteristic: str

    key, title = "characteristic", "a characteristic"
    number = "a bonus"
    bounds = (-100, 100)
    forms = ("percent",)
    step = 5

    def __str__(self) -> str:
        return self.characteristic.title()

    def chance(self, trial: Trial) -> Roll:
        by_level = trial.row(trial.level)[0], f"at {trial.checks.level_word} {trial.level}"
        return characteristic_test(self.characteristic, trial.stat(self.characteristic), by_level, *trial.bonuses)

    def points(self, percent: int, hand: Hands) -> int:
        return percent

    @classmethod
    def named_in(cls, words: str) -> Self | None:
        found = re.search(r"\b(dexterity|initiative)\b", words)
        return cls(found[1]) if found else None

    @classmethod
    def usual(cls) -> dict[str, Self]:
        return {"bonuses to Dexterity": cls("dexterity")}

    def recognises(self, column: Column, hand: Hands) -> bool:
        return "signed" in column.forms and "range" not in column.forms
