"""Everything that `Game.act` takes."""

from .rules.last_word import (
    AddPatrol,
    CallOffAlarm,
    Correct,
    DelayPatrol,
    DivertPatrol,
    End,
    Enlist,
    Free,
    MarkGoal,
    MarkHazard,
    MarkLink,
    Note,
    Put,
    RemovePatrol,
    Reveal,
    Switch,
)
from .rules.orders import Declare, Kindle, Move, NameNext, Take, Wait
from .rules.rolls import CheckNow, Choose, Engulf, Enter, Hurry, LetOut, RollDice, SetOff, SpringTrap, Tick
from .rules.turn import RefereeTurn

__all__ = [
    "AddPatrol", "CallOffAlarm", "CheckNow", "Choose", "Correct", "Declare", "DelayPatrol", "DivertPatrol", "End",
    "Engulf", "Enlist", "Enter", "Free", "Hurry", "Kindle", "LetOut", "MarkGoal", "MarkHazard", "MarkLink", "Move",
    "NameNext", "Note", "Put", "RefereeTurn", "RemovePatrol", "Reveal", "RollDice", "SetOff", "SpringTrap", "Switch",
    "Take", "Tick", "Wait",
]  # fmt: skip
