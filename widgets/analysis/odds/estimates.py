"""Simulated figures, with their 95% intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

Z_95 = 1.96


@dataclass(frozen=True)
class Estimate:
    """A simulated figure with its 95% interval."""

    value: float
    low: float
    high: float


def estimate_mean(samples: Sequence[float]) -> Estimate:
    count = len(samples)
    mean = sum(samples) / count
    margin = Z_95 * sqrt(sum((sample - mean) ** 2 for sample in samples) / max(count - 1, 1) / count)
    return Estimate(mean, max(0.0, mean - margin), mean + margin)


def estimate_share(hits: int, count: int) -> Estimate:
    """Wilson's interval, which holds up for shares near 0 and 1."""
    share, spread = hits / count, Z_95**2 / count
    centre = (share + spread / 2) / (1 + spread)
    margin = Z_95 * sqrt(share * (1 - share) / count + spread / (4 * count)) / (1 + spread)
    return Estimate(share, max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin)))
