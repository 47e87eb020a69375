"""Dice expressions: what they can come to, how they are echoed, and the seeded dice that roll them."""

import operator
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from math import ceil, gcd, log
from typing import Literal, Protocol

from .errors import RulesError

DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
# A die stops exploding once so long a run is less likely than this.
RAREST_RUN = 1e-13

Sign = Literal[">=", "<=", ">", "<", "="]
_HOLDS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}
TOTAL_WORDS: dict[Sign, str] = {">=": "at least", "<=": "at most", ">": "above", "<": "below", "=": "exactly"}
_FACE_WORDS = {">=": "{} or more", "<=": "{} or less", ">": "above {}", "<": "below {}", "=": "{}"}
_D66 = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))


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
class Condition:
    """What a face or a total has to be."""

    sign: Sign
    number: int

    def __str__(self) -> str:
        return f"{TOTAL_WORDS[self.sign]} {self.number}"

    @property
    def of_a_face(self) -> str:
        return _FACE_WORDS[self.sign].format(self.number)

    def __contains__(self, value: int) -> bool:
        return bool(_HOLDS[self.sign](value, self.number))

    def within(self, least: int, most: int) -> range:
        if self.sign in (">=", ">", "="):
            least = max(least, self.number + 1 if self.sign == ">" else self.number)
        if self.sign in ("<=", "<", "="):
            most = min(most, self.number - 1 if self.sign == "<" else self.number)
        return range(least, max(least, most + 1))


@dataclass(frozen=True)
class Die:
    """One die of a pool. Each throw of it is rerolled, and what it then shows may explode."""

    sides: int
    kind: Literal["plain", "fudge", "d66"] = "plain"
    reroll: Condition | None = None
    once: bool = False
    explode: Condition | None = None

    def __str__(self) -> str:
        usual = "(66)" if self.sides == 66 else self.sides
        text = f"d{({'fudge': 'F', 'd66': 66}).get(self.kind, usual)}"
        if self.reroll:
            text += f" reroll {self.reroll.of_a_face} {'once' if self.once else 'repeatedly'}"
        if self.explode:
            highest = self.explode == Condition("=", self.faces[-1])
            text += " exploding" if highest else f" exploding on {self.explode.of_a_face}"
        return text

    @property
    def faces(self) -> range | tuple[int, ...]:
        if self.kind == "plain":
            return range(1, self.sides + 1)
        return _D66 if self.kind == "d66" else range(-1, 2)

    @cached_property
    def throws(self) -> dict[int, float]:
        """The faces that can stand after rerolls, with their chances."""
        faces = self.faces
        staying = [face for face in faces if face not in self.reroll] if self.reroll else faces
        if not self.once:
            return dict.fromkeys(staying, 1 / len(staying))
        again = (1 - len(staying) / len(faces)) / len(faces)
        return dict.fromkeys(faces, again) | dict.fromkeys(staying, again + 1 / len(faces))

    @cached_property
    def exploding(self) -> dict[int, float]:
        return {face: chance for face, chance in self.throws.items() if self.explode and face in self.explode}

    @cached_property
    def depth(self) -> int:
        """The most throws that are added together."""
        return ceil(log(RAREST_RUN, sum(self.exploding.values()))) if self.exploding else 1

    @cached_property
    def ends(self) -> tuple[int, int]:
        """The least and the most that it comes to."""
        last = [face for face in self.throws if face not in self.exploding]
        return min(last), max(last) + (self.depth - 1) * max(self.exploding, default=0)

    def roll(self, roller: Roller, key: str, shown: list[int]) -> int:
        """Every face that comes up is added to `shown`, whose length tells one throw from the next."""
        total = 0
        for _ in range(self.depth):
            face = self._throw(roller, key, shown)
            while self.reroll and face in self.reroll:
                face = self._throw(roller, key, shown)
                if self.once:
                    break
            if face not in self.exploding:
                return total + face
            total += face
        return min(max(total, self.ends[0]), self.ends[1])

    def _throw(self, roller: Roller, key: str, shown: list[int]) -> int:
        if self.kind == "d66":
            shown += [roller(f"{key}|{len(shown) + n}", 6) for n in range(2)]
            return 10 * shown[-2] + shown[-1]
        face = roller(f"{key}|{len(shown)}", self.sides)
        shown.append(face - 2 if self.kind == "fudge" else face)
        return shown[-1]


@dataclass(frozen=True, slots=True)
class Pool:
    """Like dice, of which the `keep` highest or lowest are summed, or counted if they show what `counts`."""

    count: int
    die: Die
    keep: int
    lowest: bool = False
    counts: Condition | None = None
    times: int = 1

    def __str__(self) -> str:
        text = f"{self.count}{self.die}"
        if self.keep < self.count:
            end = "lowest" if self.lowest else "highest"
            text += f" keep {end}" + (f" {self.keep}" if self.keep > 1 else "")
        return f"{text} count {self.counts.of_a_face}" if self.counts else text

    @property
    def ends(self) -> tuple[int, int]:
        least, most = self.die.ends
        if self.counts:
            counted = len(self.counts.within(least, most))
            return self.keep if counted > most - least else 0, self.keep if counted else 0
        return self.keep * least, self.keep * most

    @property
    def is_plain(self) -> bool:
        return self.keep == self.count and self.times == 1 and not (self.counts or self.die.reroll or self.die.explode)

    def roll(self, roller: Roller, key: str, shown: list[int]) -> int:
        values = [self.die.roll(roller, key, shown) for _ in range(self.count)]
        if self.keep < self.count:
            values = sorted(values, reverse=not self.lowest)[: self.keep]
        return sum(value in self.counts for value in values) if self.counts else sum(values)


@dataclass(frozen=True, slots=True)
class Group:
    """Dice in brackets. With an `edge`, the higher or the lower of two rolls of them."""

    dice: "Dice"
    edge: Literal["", "advantage", "disadvantage"] = ""
    times: int = 1

    def __str__(self) -> str:
        bare = self.edge and self.dice.pool
        text = str(self.dice) if bare else f"({self.dice})"
        return f"{text} with {self.edge}" if self.edge else text

    @property
    def count(self) -> int:
        return self.dice.count * (2 if self.edge else 1)

    @property
    def ends(self) -> tuple[int, int]:
        return self.dice.least, self.dice.most

    def roll(self, roller: Roller, key: str, shown: list[int]) -> int:
        totals = [self.dice.rolled(roller, key, shown) for _ in range(2 if self.edge else 1)]
        return max(totals) if self.edge == "advantage" else min(totals)


@dataclass(frozen=True)
class Dice:
    """A sum, each of whose `pools` is multiplied by its `times`. With a `test`, 1 if the sum passes, or else 0."""

    pools: tuple[Pool | Group, ...]
    bonus: int = 0
    test: Condition | None = None
    label: str = ""

    def __str__(self) -> str:
        """How the dice were read, in notation that reads back the same."""
        terms = []
        for n, pool in enumerate(self.pools):
            # Advantage that follows other dice could be taken for theirs too.
            text = f"({pool})" if n and isinstance(pool, Group) and pool.edge else str(pool)
            terms.append((pool.times < 0, text if abs(pool.times) == 1 else f"{text} × {abs(pool.times)}"))
        if self.bonus or not terms:
            terms.append((self.bonus < 0, str(abs(self.bonus))))
        text = " ".join(f"{'−' if minus else '+'} {text}" for minus, text in terms).removeprefix("+ ")
        if self.test:
            text = f"({text}) {self.test}" if self.could_be_a_count else f"{text} {self.test}"
        return f"{text} {self.label}".rstrip()

    @property
    def pool(self) -> Pool | None:
        """Its only pool, if nothing is done to that."""
        only = self.pools[0] if len(self.pools) == 1 and not self.bonus and not self.test else None
        return only if isinstance(only, Pool) and only.times == 1 else None

    @property
    def could_be_a_count(self) -> bool:
        """Whether several plain dice are set against a number that one of them can show."""
        pool = replace(self, test=None).pool
        return bool(self.test and pool and pool.is_plain and pool.count > 1 and self.test.number in pool.die.faces)

    @property
    def count(self) -> int:
        return sum(pool.count for pool in self.pools)

    @cached_property
    def _ends(self) -> tuple[int, int]:
        ends = [sorted(end * pool.times for end in pool.ends) for pool in self.pools]
        least, most = (self.bonus + sum(pair[side] for pair in ends) for side in (0, 1))
        if not self.test:
            return least, most
        passing = len(self.test.within(least, most))
        return int(passing > most - least), int(passing > 0)

    @property
    def least(self) -> int:
        return self._ends[0]

    @property
    def most(self) -> int:
        """For exploding dice, with the longest run that is ever rolled."""
        return self._ends[1]

    @cached_property
    def unexploded(self) -> "Dice":
        """The same dice, if none exploded."""
        pools = [
            replace(each, dice=each.dice.unexploded)
            if isinstance(each, Group)
            else replace(each, die=replace(each.die, explode=None))
            for each in self.pools
        ]
        return replace(self, pools=tuple(pools))

    @property
    def explodes(self) -> bool:
        return self.unexploded != self

    @cached_property
    def sides(self) -> int:
        """Those of its die, if it is one plain die and a bonus, which makes every total as likely. Or else 0."""
        pool = Dice(self.pools, test=self.test).pool
        return pool.die.sides if pool and pool.count == 1 and pool.is_plain and pool.die.kind == "plain" else 0

    @property
    def to_type(self) -> str:
        """What the referee types in for real dice."""
        if self.test:
            return "1 or 0"
        if self.pool and self.pool.counts:
            return "count"
        return f"d{self.sides}" if self.sides and not self.bonus else "total"

    def rolled(self, roller: Roller, key: str, shown: list[int]) -> int:
        total = self.bonus + sum([pool.roll(roller, key, shown) * pool.times for pool in self.pools])
        return int(total in self.test) if self.test else total

    def roll(self, roller: Roller, key: str) -> tuple[int, list[int]]:
        """The total, and every face that came up."""
        shown: list[int] = []
        return self.rolled(roller, key, shown), shown

    def total(self, roller: Roller, key: str) -> int:
        # One plain die is most of all rolls.
        return roller(f"{key}|0", self.sides) + self.bonus if self.sides else self.rolled(roller, key, [])

    def read_total(self, typed: str) -> int:
        """A total that the referee rolled on real dice."""
        text = typed.strip().translate(DASHES).removesuffix("%").strip()
        if not re.fullmatch(r"[+-]?\d{1,13}", text):
            raise RulesError(f"Type the total that {self} came to, as one whole number.")
        total = int(text)
        if total == 0 and self.least == 1 and self.most in (10, 100, 1000, 10000):
            return self.most  # Ten-sided dice show their highest face as zeros.
        if not self.least <= total <= self.most:
            top = "up" if total < self.least and self.most > self.unexploded.most else f"to {self.most}"
            raise RulesError(f"{self} cannot come to {total}: it runs from {self.least} {top}.")
        if self._skips(total):
            raise RulesError(f"{self} cannot come to {total}.")
        return total

    def _skips(self, total: int) -> bool:
        """Whether a total falls between the steps of a multiplier, or between the faces of a single die."""
        if self.test or not self.pools:
            return False
        if (total - self.bonus) % gcd(*(pool.times for pool in self.pools)):
            return True
        pool = self.pools[0]
        if len(self.pools) > 1 or isinstance(pool, Group) or pool.keep > 1 or pool.counts:
            return False
        return not pool.die.explode and (total - self.bonus) // pool.times not in pool.die.throws


@lru_cache(maxsize=64)
def die(sides: int) -> Dice:
    return Dice((Pool(1, Die(sides), 1),))
