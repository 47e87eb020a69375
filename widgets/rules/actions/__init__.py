"""What can be done in a game. Importing an action is what lets a saved one be read."""

from . import affecting, answers, corrections, countdowns, guards, handling, moves, orders, rolls, roster, steps, table

__all__ = [
    "affecting",
    "answers",
    "corrections",
    "countdowns",
    "guards",
    "handling",
    "moves",
    "orders",
    "rolls",
    "roster",
    "steps",
    "table",
]
