"""The rows of a ruleset's two tables: skills and traps."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from .character import MOST_LEVEL
from .errors import RulesError
from .records import Blank, Loose, MaybeDice, Name, Record, Words

MOST_TARGET = 60
MOST_PERCENT = 200

Mechanic = Literal["percent", "x_in_n", "cards", "d12", "characteristic"]
MECHANICS: dict[Mechanic, str] = {
    "percent": "percent",
    "x_in_n": "X-in-N",
    "cards": "cards",
    "d12": "d12s",
    "characteristic": "a characteristic",
}


class Skill(Record):
    """One skill: a number for each level in `values`, or else `base` plus `per_level` up to `most`.

    The number is a percentage, the X of X-in-N, a hand's target, or a bonus to a characteristic.
    """

    name: Name = Field(title="Name")
    mechanic: Annotated[Mechanic, Loose] = Field(default="percent", title="Mechanic")
    values: tuple[int | float, ...] = Field(default=(), max_length=MOST_LEVEL, title="Table")
    base: int = Field(default=0, ge=0, le=100, title="Base chance")
    per_level: int = Field(default=0, ge=0, le=100, title="Gain per level")
    most: int = Field(default=100, ge=0, le=MOST_PERCENT, title="At most")
    sides: int = Field(default=6, ge=2, le=100, title="Sides of the die")
    characteristic: Annotated[Literal["initiative", "dexterity"], Loose] = Field(
        default="dexterity", title="Characteristic"
    )
    no_heavy_armour: bool = Field(default=False, title="Not in heavy armour")
    needs_gloom: bool = Field(default=False, title="Needs gloom")
    one_try: bool = Field(default=False, title="One try per level")

    @property
    def dealt(self) -> bool:
        return self.mechanic in ("cards", "d12")

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the most that a cell of this skill can hold."""
        by_mechanic = {"percent": (0, MOST_PERCENT), "x_in_n": (0, self.sides), "characteristic": (-100, 100)}
        return by_mechanic.get(self.mechanic, (1, MOST_TARGET))

    def check_value(self, value: float) -> None:
        least, most = self.bounds
        words = {"percent": "A percentage", "x_in_n": f"A chance in {self.sides}", "characteristic": "A bonus"}
        what = words.get(self.mechanic, "A target")
        if not least <= value <= most:
            raise RulesError(f"{what} runs from {least} to {most}, so {value:g} cannot be one.")
        if self.mechanic == "percent" and round(value, 2) != value:
            raise RulesError(f"A percentage has at most two decimals, and {value} has more.")
        if self.mechanic != "percent" and value != int(value):
            raise RulesError(f"{what} is a whole number, and {value:g} is not.")

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        if not self.values and (self.mechanic != "percent" or not (self.base or self.per_level)):
            raise RulesError("a number is needed for level 1 at least.", ("values",))
        for row, value in enumerate(self.values):
            try:
                self.check_value(value)
            except RulesError as error:
                raise RulesError(error.reason, ("values", row)) from None
        return self


Strength = Annotated[Annotated[int, Field(ge=0, le=20)] | None, Blank]


class Trap(Record):
    """One trap. Each column that is filled in takes effect, so a new trap needs no code."""

    name: Name = Field(title="Trap")
    booby: bool = Field(default=False, title="Booby-trap")
    strength: Strength = Field(default=None, title="Strength")
    legs_only: bool = Field(default=False, title="Legs only")
    fall_yards: int = Field(default=0, ge=0, le=100, title="Fall in yards")
    spikes: Strength = Field(default=None, title="Spike strength")
    wounds: MaybeDice = Field(default="", title="Wounds")
    crush_rounds: MaybeDice = Field(default="", title="Rounds to crush")
    gas_spreads: MaybeDice = Field(default="", title="Gas spreads")
    blocks: bool = Field(default=False, title="Blocks the way")
    chute: bool = Field(default=False, title="Chute")
    holds: bool = Field(default=False, title="Helpless")
    condition: Annotated[str, Field(max_length=80)] = Field(default="", title="Condition")
    condition_turns: MaybeDice = Field(default="", title="Turns it lasts")
    also_called: Annotated[str, Field(max_length=80)] = Field(default="", title="Also called")
    notes: Words = Field(default="", title="Notes")
