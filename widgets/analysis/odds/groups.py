"""Gather totals into groups that are few enough to draw or to list."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from .sums import Odds

MOST_GROUPS = 120
# The long tail of exploding dice is gathered into the last group, from where it has less than this chance.
RARE = 1e-4

Measure = Literal["exactly", "at least", "at most"]
MEASURES: tuple[Measure, ...] = ("exactly", "at least", "at most")


class Groups:
    """One set of equal groups for several rolls. Each is a single total, unless there would be too many."""

    def __init__(self, rolls: Iterable[Odds], most: int = MOST_GROUPS) -> None:
        rolls = list(rolls)
        least, highest = min(int(each.totals[0]) for each in rolls), max(int(each.totals[-1]) for each in rolls)
        stride = int(np.gcd.reduce([np.gcd.reduce(each.totals - least) for each in rolls])) or 1
        top = highest
        if highest - least >= stride * most // 3:
            top = max(map(_usual_top, rolls))
        widths = (stride * round_number * 10**power for power in range(14) for round_number in (1, 2, 5))
        self.width = next(width for width in widths if (top - least) // width < most)
        self.is_grouped, self.stride = self.width > stride, stride
        first = least - least // stride * stride % self.width
        self.starts = list(range(first, top + 1, self.width))
        self.is_open = highest >= self.starts[-1] + self.width

    @property
    def labels(self) -> list[str]:
        last = self.width - self.stride
        labels = [f"{start:,} to {start + last:,}" if last else f"{start:,}" for start in self.starts]
        return [*labels[:-1], f"{self.starts[-1]:,} or more"] if self.is_open else labels

    @property
    def note(self) -> str:
        return f"Totals are in groups of {self.width:,}." if self.is_grouped else ""

    def chances(self, odds: Odds, measure: Measure = "exactly") -> list[float]:
        """Of a total in each group, or else in it or beyond it."""
        places = np.minimum((odds.totals - self.starts[0]) // self.width, len(self.starts) - 1)
        chances = np.bincount(places, odds.chances, len(self.starts))
        sums = {"exactly": chances, "at least": np.cumsum(chances[::-1])[::-1], "at most": np.cumsum(chances)}
        return [min(1.0, chance) for chance in sums[measure].tolist()]


def _usual_top(odds: Odds) -> int:
    """Its highest total, unless that lies at the end of a tail which is longer than all the rest."""
    least, rare, highest = int(odds.totals[0]), odds.quantile(1 - RARE), int(odds.totals[-1])
    return rare if highest - rare > rare - least else highest
