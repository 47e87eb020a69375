"""Dice notation, read whole or refused."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import cast

from .dice import DASHES, TOTAL_WORDS, Condition, Dice, Die, Group, Pool, Sign
from .errors import RulesError

MOST_DICE = 100
MOST_SIDES = 1000
MOST_SIDES_KEPT = 100
MOST_NUMBER = 1_000_000
MOST_TOTAL = 10**12
MOST_BRACKETS = 30
# The greatest chance that a die is thrown again.
MOST_AGAIN = 0.95
LONGEST_TEXT = 500

_SIGNS: dict[str, Sign] = {"=>": ">=", "=<": "<=", "==": "=", **{words: sign for sign, words in TOTAL_WORDS.items()}}
# N is a skill's number at some level.
_N = r"(?:\d+|n(?![abe-jm-qs-vyz]))"
_SIGN = r"(?:[<>=]=|=[<>]|[<>=])"
_RANGE = r"(?:^|[+(])\s*(\d+)\s*(?:-|to|\.\.+)\s*(\d+)(?!\d| ?[dw]| ?[*×] ?(?:\(|\d*[dw]))"
_EDGE = r",? ?(?:with )?(?:(dis)(?:adv(?:antage)?)?|adv(?:antage)?)(?![a-wyz])"
_THOUSANDS = r"(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,])"
_LABEL = r"(?<=[\s\d])[^\W\d_]{1,30}\.?$"
# A closing word that is one of these, or a slip for one, was meant to change the roll.
_MEANINGFUL = (
    "advantage disadvantage explode explodes exploding reroll rerolls rerolled keep drop take highest lowest higher "
    "lower best worst count successes twice double doubled half halved times plus minus maximum minimum"
)
_SHORT_WORDS = "adv dis max min low high once on with ro rr cs cf kh kl dh dl df wf dn d e f h k l n r w x"


def _tidy(typed: str) -> str:
    text = unicodedata.normalize("NFKC", typed[: LONGEST_TEXT + 1])
    if max(len(typed), len(text)) > LONGEST_TEXT or text.count("(") > MOST_BRACKETS:
        raise RulesError(f"Written out, dice can have at most {LONGEST_TEXT} characters and {MOST_BRACKETS} brackets.")
    text = text.translate(DASHES).replace("≥", ">=").replace("≤", "<=")
    return re.sub(_THOUSANDS, lambda found: found[0].replace(",", ""), " ".join(text.split()))


@lru_cache(maxsize=2048)
def read_dice(typed: str, number: int | None = None) -> Dice:
    """`number` is what N stands for, where it may be used."""
    text = _tidy(typed)
    if not text:
        raise RulesError("Type some dice, such as 2d6+1.")
    # After dice, +5-2 is a bonus and a penalty, since no range runs downwards.
    ranges = (each for each in re.finditer(_RANGE, text.lower()) if not each.start() or int(each[1]) < int(each[2]))
    if found := next(ranges, None):
        raise RulesError(
            f"“{found[1]}-{found[2]}” is a range, and dice are needed: 2d6 for 2 to 12, say, or 1d9+1 for 2 to 10."
        )
    try:
        dice = _Reader(text, number).whole()
    except RulesError:
        if not (labelled := _labelled(text, number)):
            raise
        dice = labelled
    # The echo is what gets stored, so it has to be within the limits too.
    _tidy(str(dice))
    return dice


def _labelled(text: str, number: int | None) -> Dice | None:
    if not (found := re.search(_LABEL, text)):
        return None
    before, word = text[: found.start()], found[0].rstrip(".").lower()
    # Letters that touch a die are some roller's modifier, as in 4d6u. Those that touch a number are its unit.
    touches_a_die = re.search(r"[a-wyz!<>=]\d+$", before.lower())
    if touches_a_die or word in _SHORT_WORDS.split() or get_close_matches(word, _MEANINGFUL.split(), 1, 0.85):
        return None
    try:
        dice = replace(_Reader(before.strip(), number).whole(), label=found[0])
    except _Unreadable:
        return None
    with suppress(RulesError):
        _Reader(str(dice), number).whole()
        return None  # After the echo, the word would be notation.
    return dice


def read_condition(typed: str, number: int) -> Condition:
    """What a skill's dice have to come to, such as “>= N”."""
    reader = _Reader(_tidy(typed), number)
    if not (condition := reader.condition()) or reader.at < len(reader.text):
        raise RulesError(f"“{typed}” does not say what succeeds. Try >= N, <= N or >= 15.")
    return condition


class _Unreadable(RulesError):
    """As against notation that is understood, and cannot be rolled."""


class _Reader:
    """Each method reads one part of the grammar, and leaves `at` after it."""

    def __init__(self, typed: str, number: int | None) -> None:
        self.typed, self.text, self.number = typed, typed.lower(), number
        self.at = 0

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := _compiled(pattern).match(self.text, self.at):
            self.at = found.end()
        return found

    def stuck(self) -> RulesError:
        rest = self.text[self.at :].strip()
        where = f"from “{rest}” on" if rest else "because it stops short"
        return _Unreadable(f"“{self.typed}” cannot be read as dice {where}. Try 2d6+1, d%, 3d6! or 4d6 drop lowest.")

    def value(self, text: str) -> int:
        if not text.endswith("n"):
            return int(text)
        if self.number is None:
            raise _Unreadable(f"“{self.typed}” has an N, which stands for a number only in a skill's dice.")
        return -self.number if text.startswith("-") else self.number

    def whole(self) -> Dice:
        dice = self.comparison()
        if self.at < len(self.text):
            raise self.stuck()
        return _bare(dice)

    def comparison(self) -> Dice:
        start = self.at
        dice = self.sum()
        left = self.text[start : self.at].strip()
        if not (test := self.condition()):
            return dice
        if not dice.pools:
            return Dice((), int(dice.bonus in test))
        dice = replace(dice, test=test)
        if dice.could_be_a_count and not left.endswith(")"):
            pool, right = dice.pools[0], f"{test.sign}{test.number}"
            raise RulesError(
                f"{pool}{right} could be a count or a total. Type {pool}cs{right} for how many dice show that, "
                f"or ({pool}){right} for whether the total does."
            )
        return dice

    def condition(self) -> Condition | None:
        if not (found := self.take(f"({_SIGN}|{'|'.join(TOTAL_WORDS.values())})")):
            return None
        if (target := self.sum()).pools:
            raise RulesError("Dice are set against a number. For one roll against another, type 1d20 − 1d20 >= 0.")
        return Condition(_sign(found[1]), target.bonus)

    def sum(self) -> Dice:
        dice, sign = Dice(()), self.take("([+-])")
        while True:
            start = self.at
            term = _scaled(self.product(), -1 if sign and sign[1] == "-" else 1)
            if re.search(f"{_EDGE}$", self.text[start : self.at]):
                _check_whose_edge(dice, term)
            dice = _checked(Dice(dice.pools + term.pools, dice.bonus + term.bonus))
            if not term.pools and len(dice.pools) == 1:
                # As in d20+5 adv.
                edged = self.edge(Dice(dice.pools))
                dice = _checked(replace(edged, bonus=dice.bonus))
            if not (sign := self.take("([+-])")):
                return dice

    def product(self) -> Dice:
        dice = self.edge(self.atom())
        # 6x4d6 often asks for six rolls, so only a true times sign may come before dice.
        while found := self.take("([x×✕*])"):
            start, other = self.at, self.edge(self.atom())
            if other.pools and (dice.pools or found[1] == "x"):
                self.at = start
                raise self.stuck()
            dice, times = (other, dice.bonus) if other.pools else (dice, other.bonus)
            if dice.pools and not times and self.number is None:
                raise RulesError("The number of dice, and any multiplier, must be at least 1.")
            dice = _checked(_scaled(dice, times))
        return dice

    def edge(self, dice: Dice) -> Dice:
        found = dice.pools and self.take(_EDGE)
        return _checked(Dice((Group(_bare(dice), "disadvantage" if found[1] else "advantage"),))) if found else dice

    def atom(self) -> Dice:
        if self.take(r"\("):
            dice = self.comparison()
            if not self.take(r"\)"):
                raise self.stuck()
            return Dice((Group(dice),)) if dice.test else dice
        if found := self.take(rf"({_N}) ?-? ?in ?-? ?({_N})"):
            chance, sides = self.value(found[1]), _sides(self.value(found[2]))
            if chance > sides:
                raise RulesError(f"{chance}-in-{sides} is no chance: the first number is at most the second.")
            return Dice((Group(Dice((Pool(1, Die(sides), 1),), test=Condition("<=", chance))),))
        if found := self.take(rf"({_N})? ?[dw] ?(%|f|\(\d+\)|{_N})"):
            return self.pool(found[1] or "1", found[2])
        if found := self.take(f"({_N})"):
            return _checked(Dice((), self.value(found[1])))
        raise self.stuck()

    def pool(self, how_many: str, sides: str) -> Dice:
        """Its modifiers can be typed in any order, once each."""
        count, by_level = self.value(how_many), how_many == "n"
        if count < (0 if by_level else 1):
            raise RulesError("The number of dice, and any multiplier, must be at least 1.")
        named = {"%": Die(100), "00": Die(100), "f": Die(3, "fudge"), "66": Die(36, "d66")}
        die = named.get(sides) or Die(_sides(self.value(sides.strip("()"))))
        kept, counts = None, None
        while True:
            if not die.reroll and (rerolled := self.reroll(die)):
                die = rerolled
            elif not die.explode and (explode := self.explosion(die)):
                die = replace(die, explode=explode)
            elif not counts and self.take(r",? ?(?:cs|count(?:ing)?)"):
                counts = self.faces()
            elif kept or not (kept := self.keeping(count, die, by_level)):
                break
        _check_throws(die)
        keep, lowest = kept or (count, False)
        if counts and not counts.within(die.faces[0], max(die.faces[-1], die.ends[1])):
            raise RulesError(f"A {die} never shows {counts.of_a_face}, so there is nothing to count.")
        return _checked(Dice((Pool(count, die, keep, lowest and keep < count, counts),) if keep else ()))

    def faces(self) -> Condition:
        found = self.take(rf"({_SIGN}|above|below)? ?(-?{_N})(?: or (more|less))?")
        if not found or (found[1] and found[3]):
            raise self.stuck()
        sign = found[1] or {"more": ">=", "less": "<="}.get(found[3], "=")
        return Condition(_sign(sign), self.value(found[2]))

    def reroll(self, die: Die) -> Die | None:
        if not (found := self.take(r",? ?(reroll|ro|rr|r)(?=[ <>=\d-]|n(?![abe-jm-qs-vyz]))")):
            return None
        faces = self.faces()
        how = self.take("(once|repeatedly)") if found[1] == "reroll" else None
        if found[1] in ("r", "reroll") and not how:
            which = f"{faces.sign.removeprefix('=')}{faces.number}"
            raise RulesError(
                f"“{found[1]}” means once in Foundry, and until it stops in Roll20. "
                f"Type ro{which} to reroll once, or rr{which} to reroll until it stops."
            )
        return replace(die, reroll=faces, once=(how or found)[1] in ("ro", "once"))

    def explosion(self, die: Die) -> Condition | None:
        highest = Condition("=", die.faces[-1])
        if self.take(",? ?exploding"):
            return self.faces() if self.take("on") else highest
        if not self.take("!"):
            return None
        start, touching = self.at, re.match(r"[<>=\d]", self.text[self.at :])
        if not (touching or re.match(r" [<>=]", self.text[self.at :])):
            return highest
        faces = self.faces()
        which = f"{faces.sign}{faces.number}"
        if not touching and faces.number not in die.faces:
            self.at = start
            return highest
        if not touching or not any(face in faces for face in die.faces):
            raise RulesError(
                f"Is {which} for the faces that explode, or for the total? Type {die}!>={die.faces[-1]}, with no "
                f"space and a face of the die, for the one, or put the dice in brackets, as in (2d6!){which}."
            )
        return faces

    def keeping(self, count: int, die: Die, by_level: bool) -> tuple[int, bool] | None:
        """How many are kept, and whether they are the lowest."""
        words = r"(take|keep|drop) ?(?:the )?(low|high|worst|best)(?:est|er)?"
        if not (found := self.take(rf"[ ,]*(?:{words}|(keep(?= ?\d)|k[lh]?(?!ee)|d[lh]))(?: ?({_N}))?")):
            return None
        how = found[3] or found[1][0] + ("l" if found[2] in ("low", "worst") else "h")
        some, dropping = self.value(found[4] or "1"), how[0] == "d"
        keep = count - some if dropping else some
        if by_level and some >= 0:
            keep = min(max(keep, 0), count)
        elif not 1 <= keep <= count:
            raise RulesError(f"You cannot {'drop' if dropping else 'keep'} {some} of {count} dice.")
        if die.sides > MOST_SIDES_KEPT:
            raise RulesError(f"Keeping and dropping work with dice of at most {MOST_SIDES_KEPT} sides.")
        return keep, how.endswith("l") != dropping


@lru_cache(maxsize=64)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(f" ?{pattern}", re.ASCII)


def _sign(text: str) -> Sign:
    return _SIGNS.get(text, cast(Sign, text))


def _sides(sides: int) -> int:
    if not 1 <= sides <= MOST_SIDES:
        raise RulesError(f"A die has from 1 to {MOST_SIDES} sides.")
    return sides


def _check_whose_edge(before: Dice, term: Dice) -> None:
    """In d20+1d4 adv, the advantage stands by the small die and is likely to be meant for the big one."""
    only = term.pools[0]
    if not isinstance(only, Group) or not only.dice.pool:
        return
    for pool in before.pools:
        if isinstance(pool, Pool) and pool.die.sides > only.dice.pool.die.sides:
            raise RulesError(
                f"Is the {only.edge} for {pool} or for {only.dice}? Put it straight after the one, as in "
                f"{pool} {only.edge[:3]} + {only.dice}, or bracket the other, as in ({only.dice} {only.edge[:3]})."
            )


def _check_throws(die: Die) -> None:
    if die.reroll:
        again = sum(face in die.reroll for face in die.faces) / len(die.faces)
        if not again:
            raise RulesError(f"A {Die(die.sides, die.kind)} never shows {die.reroll.of_a_face}, so none is rerolled.")
        if not die.once:
            _check_stops(die, again)
    if die.explode:
        if die.kind == "fudge":
            raise RulesError("Fudge dice do not explode.")
        _check_stops(die, sum(die.exploding.values()))


def _check_stops(die: Die, again: float) -> None:
    if again > MOST_AGAIN + 1e-9:
        how = "would never stop" if again > 1 - 1e-9 else f"is thrown again more than {MOST_AGAIN:.0%} of the time"
        raise RulesError(f"A {die} {how}.")


def _bare(dice: Dice) -> Dice:
    """Without brackets round the whole of it."""
    only = dice.pools[0] if len(dice.pools) == 1 and not dice.bonus and not dice.test else None
    return only.dice if isinstance(only, Group) and not only.edge and only.times == 1 else dice


def _scaled(dice: Dice, times: int) -> Dice:
    if times == 1:
        return dice
    if not dice.pools or not times:
        return Dice((), dice.bonus * times)
    only = dice.pools[0] if len(dice.pools) == 1 and not dice.bonus else Group(dice)
    scaled = Dice((replace(only, times=only.times * times),))
    return scaled if _bare(scaled).test else _bare(scaled)


def _checked(dice: Dice) -> Dice:
    if max([abs(dice.bonus), *(abs(pool.times) for pool in dice.pools)]) > MOST_NUMBER:
        raise RulesError(f"A bonus or a multiplier can be at most {MOST_NUMBER:,}.")
    if dice.count > MOST_DICE:
        raise RulesError(f"That is too many dice: a roll can have at most {MOST_DICE}.")
    if max(-dice.least, dice.most) > MOST_TOTAL:
        raise RulesError(f"Dice can come to at most {MOST_TOTAL:,}.")
    return dice
