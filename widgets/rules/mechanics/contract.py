"""What every mechanic answers: how a skill's number is read, shown and checked.

To add one, subclass `Mechanic` in a module of its own and list it in `skill.py`.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Set
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple, Self

from ...basics.dice import Dice
from ...basics.errors import RulesError
from ..model.settings import Checks, Hands, Pockets
from .hands import HandRules

# An amount, and what it is for.
Term = tuple[float, str]


def terms(*added: Term) -> str:
    return "".join([f" {'−' if amount < 0 else '+'} {abs(amount):g} {why}" for amount, why in added if amount])


@dataclass(frozen=True)
class Chance:
    """What a character needs: `label` says it, and `working` is how it was come by.

    Of two chances under one mechanic, the likelier has more `ease`. It is no probability: `analysis.odds` has those.
    """

    label: str
    working: str
    ease: float

    @property
    def itemised(self) -> str:
        """What follows the label. A plain look-up does not say its number twice."""
        look_up = re.fullmatch(r"[\d.]*( at [^−+(,]+ \d+)?", self.working)
        return look_up[1] or "" if look_up else f" = {self.working}"

    def __str__(self) -> str:
        return self.label + self.itemised


@dataclass(frozen=True)
class Roll(Chance):
    """It passes if the dice come to one of the `passing` totals."""

    dice: Dice
    passing: range


@dataclass(frozen=True)
class Deal(Chance):
    rules: HandRules
    target: int


@dataclass(frozen=True)
class Column:
    """A table's column that does not say what its numbers are. `largest` is the most in any column of that table."""

    numbers: list[float]
    forms: Set[str]
    largest: float

    @property
    def is_whole(self) -> bool:
        return all(number == int(number) for number in self.numbers)

    @property
    def is_plain(self) -> bool:
        return self.is_whole and self.forms <= {"bare", "signed"}

    @property
    def falls(self) -> bool:
        return self.numbers[-1] < self.numbers[0]


class Trial(NamedTuple):
    """One try at a skill. `row` gives its number at a level, and the words for where that came from.

    `bonuses` are in the mechanic's own unit, and always help. `pockets` is there only for picking one.
    """

    row: Callable[[int], tuple[float, str]]
    level: int
    bonuses: tuple[Term, ...]
    stat: Callable[[str], int]
    checks: Checks
    hand: Hands
    pockets: Pockets | None = None
    victim: int = 0

    @property
    def bonus(self) -> float:
        return sum([amount for amount, _ in self.bonuses]) if self.bonuses else 0

    @property
    def victim_above(self) -> int:
        return max(0, self.victim - self.pockets.safe_level) if self.pockets else 0


@dataclass(frozen=True)
class Mechanic(ABC):
    """Its fields are the options of a skill that it reads. Numbers mean the same only under equal mechanics."""

    key: ClassVar[str]
    title: ClassVar[str]
    # Beside a plain number, the forms in which a table may write one.
    forms: ClassVar[tuple[str, ...]] = ()
    # The settings that bear on its odds.
    settings: ClassVar[tuple[str, ...]] = ()
    # Whether a skill may give a formula in place of a table.
    has_formula: ClassVar[bool] = False

    @property
    @abstractmethod
    def number(self) -> str:
        """What its number is, such as “a percentage”."""

    @property
    @abstractmethod
    def bounds(self) -> tuple[int, int]:
        """The least and the most that its number can be."""

    @property
    def step(self) -> int:
        """The change in its number that makes a small step for the better."""
        return 1

    @abstractmethod
    def chance(self, trial: Trial) -> Chance: ...

    @abstractmethod
    def points(self, percent: int, hand: Hands) -> int:
        """A bonus given in percent, in its own unit."""

    @classmethod
    @abstractmethod
    def named_in(cls, words: str) -> Self | None:
        """The one that a table's heading, in lower case, calls for."""

    @classmethod
    def usual(cls) -> dict[str, Self]:
        """Those to offer for a table of plain numbers, by the words for such numbers."""
        return {}

    def recognises(self, column: Column, hand: Hands) -> bool:
        """Whether a column, brought in over a skill that has this mechanic, is evidently for it."""
        return False

    def __str__(self) -> str:
        return self.title

    @property
    def unit(self) -> str:
        """What a heading has to add where its cells are plain numbers. `named_in` reads it back."""
        return str(self).lower()

    def options(self) -> dict[str, Any]:
        """As a skill keeps it."""
        return {"mechanic": self.key, **asdict(self)}

    def written(self, number: float) -> str | int:
        return int(number)

    def read(self, form: str, number: float, out_of: int = 0) -> float:
        """The number to keep for a cell that was written in this form."""
        if form not in ("bare", "signed", *self.forms):
            raise RulesError(f"this skill takes {self.number}. Change its mechanic first.")
        return number

    def check(self, number: float) -> None:
        (least, most), what = self.bounds, self.number[0].upper() + self.number[1:]
        if not least <= number <= most:
            raise RulesError(f"{what} runs from {least} to {most}, so {number:g} cannot be one.")
        if why := self.too_fine(number):
            raise RulesError(f"{what} {why}")

    def too_fine(self, number: float) -> str:
        return "" if number == int(number) else f"is a whole number, and {number:g} is not."

    def worth_trying(self, hand: Hands) -> range:
        """The numbers among which the nearest to any chance lies."""
        return range(self.bounds[0], self.bounds[1] + 1)

    def deals(self, hand: Hands) -> HandRules | None:
        return None
