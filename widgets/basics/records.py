"""The base of what referees write (rulesets, heists, characters), with mistakes put in plain words."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from .dice import DASHES
from .dice_notation import read_dice
from .errors import RulesError

_WORDING = {
    "missing": "this is needed",
    "extra_forbidden": "this is not a known key; check its spelling",
    "unexpected_keyword_argument": "this is not a known key; check its spelling",
    "greater_than_equal": "{input} is too low: the least is {ge}",
    "less_than_equal": "{input} is too high: the most is {le}",
    "int_parsing": "“{input}” is not a whole number",
    "int_type": "a whole number is needed",
    "int_from_float": "{input} is not a whole number",
    "float_parsing": "“{input}” is not a number",
    "bool_parsing": "“{input}” is neither yes nor no",
    "literal_error": "“{input}” is not one of {expected}",
    "string_too_short": "this cannot be empty",
    "string_too_long": "this can be at most {max_length} characters long",
    "too_short": "this needs at least {min_length}",
    "too_long": "this can have at most {max_length}",
}
_GAPS = re.compile(r"[\s-]+")


def _explain(error: ValidationError) -> RulesError:
    # A misspelt key also shows up as a missing one, and the misspelling is the cause.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    context, place = problem.get("ctx", {}), problem["loc"]
    if isinstance(cause := context.get("error"), RulesError):
        return RulesError(cause.reason, place + cause.place)
    if wording := _WORDING.get(problem["type"]):
        return RulesError(wording.format(input=str(problem["input"])[:40], **context) + ".", place)
    return RulesError(f"{problem['msg']}.", place)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise _explain(error) from None


def _loosely(word: object) -> object:
    return _GAPS.sub("_", word.strip().lower()) if isinstance(word, str) else word


def tidy_number(typed: object) -> object:
    """A number as people type it: “+10%”, “− 5”."""
    if not isinstance(typed, str):
        return typed
    return re.sub(r"^([+-])\s+", r"\1", typed.strip().translate(DASHES)).removesuffix("%").strip()


def _dice_text(text: str) -> str:
    return text and str(read_dice(text))


def _unsigned_dice_text(text: str) -> str:
    if text and read_dice(text).most < 0:
        raise RulesError(f"{text} is always below zero.")
    return text


Loose = BeforeValidator(_loosely)
Tidy = BeforeValidator(tidy_number)
Blank = BeforeValidator(lambda value: None if isinstance(value, str) and not value.strip() else value)
Name = Annotated[str, Field(min_length=1, max_length=80)]
Words = Annotated[str, Field(max_length=2000)]
Prose = Annotated[str, Field(max_length=20_000)]
MaybeDice = Annotated[str, AfterValidator(_dice_text), AfterValidator(_unsigned_dice_text)]
DiceText = Annotated[MaybeDice, Field(min_length=1)]


class Record(BaseModel):
    # Schemas are built on first use, since every page load pays for its imports.
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )

    @classmethod
    def read(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _explain(error) from None

    def data(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def brief(self) -> dict[str, Any]:
        """What a file has to say: everything that is not a default."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def but(self, **changes: object) -> Self:
        """A checked copy with some fields changed."""
        # `vars` is several times quicker, but is not the fields of a record that takes extra ones.
        return self.read((vars(self) if self.model_extra is None else dict(self)) | changes)


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table by table."""
    result = dict(base)
    for key, value in changes.items():
        under = result.get(key)
        both_tables = isinstance(under, Mapping) and isinstance(value, Mapping)
        result[key] = merged(under, value) if both_tables and under else value
    return result


def whole_number(typed: object, what: str, least: int, most: int) -> int:
    text = str(tidy_number(typed)).replace(",", "") if re.search(r",\d{3}\b", str(typed)) else str(tidy_number(typed))
    if not re.fullmatch(r"[+-]?\d{1,19}", text) or not least <= int(text) <= most:
        raise RulesError(f"{what}: type a whole number from {least:,} to {most:,}, not “{str(typed)[:40]}”.")
    return int(text)
