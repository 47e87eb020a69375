"""What one cell of a skill table says: a level, or a chance in any of the ways that people write one."""

import re
from dataclasses import dataclass
from typing import Literal

from ...basics.errors import RulesError
from ...rules.mechanics.skill import Skill
from ...rules.model.character import MOST_LEVEL
from .sheets import Cell

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_ORDINAL = re.compile(rf"\b(?:{_ORDINALS.replace(' ', '|')})\b")
_MONTH = r"(?:jan|feb|mar|mär|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(rf"\d\d?[-./ ]+{_MONTH}.*|{_MONTH}[-/ ]\d+.*|\d+([-./])\d\d?\1\d+(?:[ t].*)?")
_NUMBER = r"[+-]? ?(?:\d{1,6}(?:[.,]\d{1,20})?|[.,]\d{1,20})"
_LEVEL = r"(\d{1,4})(?:[.,]0+)? ?(?:st|nd|rd|th|\.)?"


@dataclass(frozen=True)
class Value:
    """`bare` and `signed` are numbers with no unit. `range` is 1–X on a die that is not named."""

    form: Literal["bare", "signed", "percent", "x_in_n", "fraction", "range", "none"]
    number: float = 0
    sides: int = 0


def _refuse_dates(cell: Cell) -> None:
    if cell.is_date or _DATE.fullmatch(cell.text.lower()):
        raise RulesError(
            f"“{cell.text}” is a date: a spreadsheet has probably turned a range such as 1-2 into one. "
            "Format the cell as text and type it again."
        )


def _number(text: str) -> float:
    number = float(text.replace(",", ".").replace(" ", ""))
    return int(number) if number == int(number) else number


def is_double_zero(cell: Cell) -> bool:
    """How d% shows 100."""
    return bool(re.fullmatch(r"00 ?%?", cell.text))


def read_value(cell: Cell) -> Value:
    _refuse_dates(cell)
    text = cell.text.lower().replace("⁄", "/")
    if not text:
        raise RulesError("the cell is empty. Type its number, or a dash for no chance.")
    if re.fullmatch(r"-+|none|nil", text):
        return Value("none")
    if is_double_zero(cell):
        return Value("percent", 100)
    if found := re.fullmatch(rf"({_NUMBER}) ?(%|pc|pct|per ?cent)|% ?({_NUMBER})", text):
        return Value("percent", _number(found[1] or found[3]))
    if found := re.fullmatch(rf"({_NUMBER})\+?", text):
        return Value("signed" if text[0] in "+-" else "bare", _number(found[1]))
    die = r"[ -]*(in|on|of|out of|:|/|\()[ -]*(?:an? )?(?:1?d)?(\d{1,3})\)?"
    if found := re.fullmatch(rf"(?:0?1 ?(?:-|to) ?)?(\d{{1,3}})(?: chances?)?{die}(?: chance)?", text):
        if not int(found[1]) <= int(found[3]) or int(found[3]) < 2:
            raise RulesError(
                f"“{cell.text}” is not a chance: the first number is at most the second, which is 2 or more."
            )
        return Value("fraction" if found[2] == "/" else "x_in_n", int(found[1]), int(found[3]))
    if found := re.fullmatch(r"(0?1) ?(?:-|to) ?(\d{1,3}) ?(%)?", text):
        on_d100 = found[1] == "01" or found[3] or int(found[2]) > 20
        return Value("percent" if on_d100 else "range", 100 if found[2] == "00" else int(found[2]))
    if re.fullmatch(r"\d+ ?- ?\d+", text):
        raise RulesError(f"“{cell.text}” is a range that does not start at 1. Write it as a chance, such as 2-in-6.")
    lookalike = re.search(r"\d([oil])|([oil])\d", text)
    hint = f" It has the letter {(lookalike[1] or lookalike[2]).upper()} among its digits." if lookalike else ""
    raise RulesError(f"“{cell.text[:40]}” is not a number, a percentage or a chance such as 2-in-6.{hint}")


def read_levels(cell: Cell) -> range | None:
    """One level or a band of them. None if the cell is something else."""
    _refuse_dates(cell)
    text = re.sub(r"\b(?:levels?|lvl|lev|lv|l|hd|hit di(?:c?e))(?![a-z])\.?|\(.*\)|#|:", "", cell.text.lower()).strip()
    text = _ORDINAL.sub(lambda word: str(_ORDINALS.split().index(word[0]) + 1), text)
    onward = r"(?: ?(?:\+|(?:and|or|&) (?:up|above|higher|more|over)))?"
    if not (found := re.fullmatch(rf"{_LEVEL}(?: ?(-|to|&|and|,|/) ?{_LEVEL})?{onward}", text)):
        return None
    first, last = sorted((int(found[1]), int(found[3] or found[1])))
    if last > MOST_LEVEL:
        raise RulesError(f"levels run to {MOST_LEVEL} at most, and this is {last}.")
    return range(first, last + 1) if found[2] in (None, "-", "to") or last == first + 1 else None


def fit(value: Value, skill: Skill) -> float:
    """The number that a skill of this mechanic keeps for a value."""
    number = skill.how.read(value.form, value.number, value.sides)
    skill.how.check(number)
    return number
