"""Dice notation, read whole or refused, and the seeded dice that roll it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Protocol

from ..errors import RulesError

MOST_DICE = 100
MOST_SIDES = 1000
MOST_SIDES_KEPT = 100
MOST_NUMBER = 1_000_000
LONGEST_TEXT = 200

DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
_RANGE = re.compile(r"(?:^|\+)\s*(\d+)\s*(?:-|to|\.\.+)\s*(\d+)(?!\d|\s*d)")
_TERM = re.compile(
    r"""\s*(?P<sign>[+-])?\s*
    (?: (?P<count>\d+)?\s*d\s*(?P<sides>%|\d+)
        (?: [\s,]*(?: (?P<verb>take|keep|drop)\s*(?:the\s+)?(?P<end>low|high)(?:est|er)?
                    | (?P<short>k[lh]?|d[lh]) ) \s*(?P<some>\d+)? )?
      | (?P<flat>\d+) )
    (?:\s*[x×✕*]\s*(?P<times>\d+))?\s*""",
    re.VERBOSE | re.ASCII,
)


class Roller(Protocol):
    def __call__(self, key: str, sides: int) -> int:
        """One die, from 1 to `sides`, for the purpose that `key` names."""


def seeded(seed: int) -> Roller:
    """Dice that depend on the seed and the purpose alone, so no undo or detour can change a roll."""

    start = blake2b(f"{seed}|".encode(), digest_size=8)

    def roll(key: str, sides: int) -> int:
        whole = start.copy()
        whole.update(key.encode())
        return int.from_bytes(whole.digest()) % sides + 1

    return roll


@dataclass(frozen=True, slots=True)
class Pool:
    """Like dice, of which the `keep` highest or lowest count, multiplied by `times`."""

    count: int
    sides: int
    keep: int
    lowest: bool = False
    times: int = 1

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}"
        if self.keep < self.count:
            end = "lowest" if self.lowest else "highest"
            text += f" keep {end}" + (f" {self.keep}" if self.keep > 1 else "")
        return text + (f" × {abs(self.times)}" if abs(self.times) != 1 else "")


@dataclass(frozen=True, slots=True)
class Dice:
    pools: tuple[Pool, ...]
    bonus: int = 0

    def __str__(self) -> str:
        """How the dice were read, in notation that reads back the same."""
        terms = [(pool.times < 0, str(pool)) for pool in self.pools]
        if self.bonus or not terms:
            terms.append((self.bonus < 0, str(abs(self.bonus))))
        return " ".join(f"{'−' if minus else '+'} {text}" for minus, text in terms).removeprefix("+ ")

    @property
    def least(self) -> int:
        return self.bonus + sum(p.keep * min(p.times, p.times * p.sides) for p in self.pools)

    @property
    def most(self) -> int:
        return self.bonus + sum(p.keep * max(p.times, p.times * p.sides) for p in self.pools)

    @property
    def is_even(self) -> bool:
        """Whether every total from the least to the most is as likely as the next."""
        return sum(pool.count * abs(pool.times) for pool in self.pools) <= 1

    def roll(self, roller: Roller, key: str) -> tuple[int, list[int]]:
        """The total, and every face that came up."""
        total = self.bonus
        shown: list[int] = []
        for pool in self.pools:
            faces = [roller(f"{key}|{len(shown) + n}", pool.sides) for n in range(pool.count)]
            shown += faces
            if pool.keep < pool.count:
                faces = sorted(faces, reverse=not pool.lowest)[: pool.keep]
            total += sum(faces) * pool.times
        return total, shown

    def total(self, roller: Roller, key: str) -> int:
        # One plain die is most of all rolls.
        if len(self.pools) == 1 and (pool := self.pools[0]).count == pool.times == 1:
            return roller(f"{key}|0", pool.sides) + self.bonus
        return self.roll(roller, key)[0]

    def read_total(self, typed: str) -> int:
        """A total that the referee rolled on real dice."""
        text = typed.strip().translate(DASHES).removesuffix("%").strip()
        if not re.fullmatch(r"[+-]?\d{1,12}", text):
            raise RulesError(f"Type the total that {self} came to, as one whole number.")
        total = int(text)
        if total == 0 and self.least == 1 and self.most in (10, 100, 1000, 10000):
            return self.most  # Ten-sided dice show their highest face as zeros.
        if not self.least <= total <= self.most:
            raise RulesError(f"{self} cannot come to {total}: it runs from {self.least} to {self.most}.")
        return total


@lru_cache(maxsize=64)
def die(sides: int) -> Dice:
    return Dice((Pool(1, sides, 1),))


@lru_cache(maxsize=512)
def read_dice(typed: str) -> Dice:
    if len(typed) > LONGEST_TEXT:
        raise RulesError(f"Dice notation can be at most {LONGEST_TEXT} characters long.")
    text = unicodedata.normalize("NFKC", typed).translate(DASHES).lower().strip()
    if not text:
        raise RulesError("Type some dice, such as 2d6+1.")
    if found := _RANGE.search(text):
        raise RulesError(
            f"“{found[1]}-{found[2]}” is a range, and dice are needed: 2d6 for 2 to 12, say, or 1d9+1 for 2 to 10."
        )
    pools, bonus, at = [], 0, 0
    while at < len(text):
        term = _TERM.match(text, at)
        if not term or (at and not term["sign"]):
            raise RulesError(
                f"“{typed.strip()}” cannot be read as dice from “{text[at:]}” on. Try 2d6+1, d% or 4d6 drop lowest."
            )
        times = int(term["times"] or 1) * (-1 if term["sign"] == "-" else 1)
        if term["flat"]:
            bonus += int(term["flat"]) * times
        else:
            pools.append(_pool(term, times))
        if max(abs(times), abs(bonus)) > MOST_NUMBER:
            raise RulesError(f"A bonus or a multiplier can be at most {MOST_NUMBER:,}.")
        at = term.end()
    if sum(pool.count for pool in pools) > MOST_DICE:
        raise RulesError(f"That is too many dice: a roll can have at most {MOST_DICE}.")
    return Dice(tuple(pools), bonus)


def _pool(term: re.Match[str], times: int) -> Pool:
    count = int(term["count"] or 1)
    sides = 100 if term["sides"] in ("%", "00") else int(term["sides"])
    if not 1 <= sides <= MOST_SIDES:
        raise RulesError(f"A die has from 1 to {MOST_SIDES} sides.")
    if count < 1 or times == 0:
        raise RulesError("The number of dice, and any multiplier, must be at least 1.")
    how = term["short"] or (term["verb"] and term["verb"][0] + term["end"][0])
    if not how:
        return Pool(count, sides, count, times=times)
    some, dropping = int(term["some"] or 1), how[0] == "d"
    keep = count - some if dropping else some
    if not 1 <= keep <= count:
        raise RulesError(f"You cannot {'drop' if dropping else 'keep'} {some} of {count} dice.")
    if sides > MOST_SIDES_KEPT:
        raise RulesError(f"Keeping and dropping work with dice of at most {MOST_SIDES_KEPT} sides.")
    return Pool(count, sides, keep, lowest=keep < count and how.endswith("l") != dropping, times=times)
