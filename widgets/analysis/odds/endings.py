"""The chance of each way that a check can end."""

from typing import NamedTuple


class Outlook(NamedTuple):
    """For a roll of a die, `short` is a plain failure and `bust` is 0."""

    success: float
    short: float
    bust: float
