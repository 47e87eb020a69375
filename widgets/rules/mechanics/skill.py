"""A row of a ruleset's skill table, and the mechanics that it can name."""

from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ...basics.errors import RulesError
from ...basics.names import pick
from ...basics.records import Loose, Name, Record
from ..model.character import MOST_LEVEL
from .any_dice import AnyDice, tidy
from .characteristic import Characteristic
from .contract import Mechanic
from .dealt import Cards, D12s, Dealt
from .percent import MOST_PERCENT, Percent
from .x_in_n import XInN

_ALL: tuple[type[Mechanic], ...] = (Percent, XInN, Cards, D12s, Characteristic, AnyDice)
MECHANICS = {each.key: each for each in _ALL}
_OPTIONS = sorted({option.name for each in _ALL for option in fields(each)})
_options = attrgetter(*_OPTIONS)


def mechanic_named_in(words: str) -> Mechanic | None:
    # “d100 <= N” names dice before it names a percentage.
    kinds = sorted(_ALL, key=lambda kind: kind is not AnyDice)
    return next(filter(None, (each.named_in(words.lower()) for each in kinds)), None)


class Skill(Record):
    """One skill: a number for each level in `values`, or else `base` plus `per_level` up to `most`."""

    name: Name = Field(title="Name")
    mechanic: Annotated[str, Loose, AfterValidator(lambda key: pick(key, MECHANICS, "mechanic"))] = Field(
        default=Percent.key, title="Mechanic"
    )
    values: tuple[int | float, ...] = Field(default=(), max_length=MOST_LEVEL, title="Table")
    base: int = Field(default=0, ge=0, le=100, title="Base chance")
    per_level: int = Field(default=0, ge=0, le=100, title="Gain per level")
    most: int = Field(default=100, ge=0, le=MOST_PERCENT, title="At most")
    sides: int = Field(default=6, ge=2, le=100, title="Sides of the die")
    characteristic: Annotated[Literal["initiative", "dexterity"], Loose] = Field(
        default="dexterity", title="Characteristic"
    )
    dice: Annotated[Name, AfterValidator(tidy)] = Field(default="2d6", title="Dice")
    succeeds: Annotated[Name, AfterValidator(tidy)] = Field(default=">= N", title="Succeeds on")
    no_heavy_armour: bool = Field(default=False, title="Not in heavy armour")
    needs_gloom: bool = Field(default=False, title="Needs gloom")
    one_try: bool = Field(default=False, title="One try per level")

    @property
    def how(self) -> Mechanic:
        """Its mechanic, with the options that it gives that."""
        return _mechanic(self.mechanic, _options(self))

    @property
    def dealt(self) -> bool:
        return isinstance(self.how, Dealt)

    def under(self, **options: object) -> Self:
        """With another mechanic, or other options for it, and any number that will do for a table."""
        # The options have to be read before they can say which numbers will do.
        read = self.but(**options | {"mechanic": Percent.key}, values=[1])
        key = pick(options.get("mechanic", self.mechanic), MECHANICS, "mechanic")
        least, most = read.model_copy(update={"mechanic": key}).how.bounds
        return read.but(mechanic=key, values=[min(max(1, least), most)])

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        how = self.how
        if not self.values and not (how.has_formula and (self.base or self.per_level)):
            raise RulesError("a number is needed for level 1 at least.", ("values",))
        for row, value in enumerate(self.values):
            try:
                how.check(value)
            except RulesError as error:
                raise RulesError(error.reason, ("values", row)) from None
        return self


@lru_cache(maxsize=512)
def _mechanic(key: str, options: tuple[object, ...]) -> Mechanic:
    kind, given = MECHANICS[key], dict(zip(_OPTIONS, options, strict=True))
    return kind(**{option.name: given[option.name] for option in fields(kind)})
