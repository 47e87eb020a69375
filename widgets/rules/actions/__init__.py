"""What can be done in a game. Importing an action is what lets a saved one be read."""

from . import answers, corrections, countdowns, handling, moves, orders, rolls, steps, table

__all__ = ["answers", "corrections", "countdowns", "handling", "moves", "orders", "rolls", "steps", "table"]
