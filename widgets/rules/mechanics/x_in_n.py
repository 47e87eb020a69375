"""Roll X or less on one die."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from ...basics.dice import die
from ...basics.errors import RulesError
from ..model.settings import Hands
from .contract import Column, Mechanic, Roll, Trial, terms


@lru_cache(maxsize=1024)
def x_in_n(x: int, sides: int, working: str = "") -> Roll:
    kept = min(max(x, 0), sides)
    if working and kept != x:
        working += f", kept to {kept}"
    return Roll(f"{kept}-in-{sides}", working, kept / sides, die(sides), range(1, kept + 1))


@dataclass(frozen=True)
class XInN(Mechanic):
    sides: int

    key, title = "x_in_n", "X-in-N"
    unit = ""
    forms = ("range", "none")

    def __str__(self) -> str:
        return f"X-in-{self.sides}"

    @property
    def number(self) -> str:
        return f"a chance in {self.sides}"

    @property
    def bounds(self) -> tuple[int, int]:
        return 0, self.sides

    def chance(self, trial: Trial) -> Roll:
        number, working = trial.row(trial.level)
        return x_in_n(int(number + trial.bonus), self.sides, working + terms(*trial.bonuses))

    def points(self, percent: int, hand: Hands) -> int:
        return round(percent * self.sides / 100)

    @classmethod
    def named_in(cls, words: str) -> Self | None:
        found = re.search(r"(?:(?<![a-z])in[ _-]?|\b1?d)(\d{1,3})\b", words)
        return cls(int(found[1])) if found else None

    @classmethod
    def usual(cls) -> dict[str, Self]:
        return {f"chances in {sides}": cls(sides) for sides in (6, 8, 10, 12, 20)}

    def recognises(self, column: Column, hand: Hands) -> bool:
        # Beside columns of percentages, a die that is not named can only be the customary d6.
        same_die = self.sides == 6 or column.largest <= self.sides
        return same_die and max(column.numbers) <= self.sides and not column.falls and column.is_whole

    def written(self, number: float) -> str:
        return f"{number}-in-{self.sides}"

    def read(self, form: str, number: float, out_of: int = 0) -> float:
        if not out_of:
            return super().read(form, number)
        if number * self.sides % out_of:
            raise RulesError(f"{number}-in-{out_of} cannot be rolled on this skill's d{self.sides}.")
        return int(number) * self.sides // out_of
