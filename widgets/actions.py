"""Everything that `Game.act` takes."""

from .rules.actions.affecting import Affect, EndEffect, Free
from .rules.actions.answers import Choose, Enter, Hurry
from .rules.actions.corrections import Correct, End, MarkGoal, MarkHazard, MarkLink, MarkThing, PlayOn, Put
from .rules.actions.countdowns import Engulf, LetOut, Tick
from .rules.actions.guards import AddPatrol, CallOffAlarm, DelayPatrol, DivertPatrol, RemovePatrol, TakeOut
from .rules.actions.handling import Bar, Carry, Drop, Give, Noise, Take
from .rules.actions.moves import Ambush, Move
from .rules.actions.orders import Declare, Improvise, Kindle, NameNext, Peek, Wait
from .rules.actions.rolls import CheckNow, RollDice, SetOff, SpringTrap, Wound
from .rules.actions.roster import Dismiss, Enlist
from .rules.actions.steps import RefereeTurn
from .rules.actions.table import Note, Reveal, Switch

__all__ = [
    "AddPatrol",
    "Affect",
    "Ambush",
    "Bar",
    "CallOffAlarm",
    "Carry",
    "CheckNow",
    "Choose",
    "Correct",
    "Declare",
    "DelayPatrol",
    "Dismiss",
    "DivertPatrol",
    "Drop",
    "End",
    "EndEffect",
    "Engulf",
    "Enlist",
    "Enter",
    "Free",
    "Give",
    "Hurry",
    "Improvise",
    "Kindle",
    "LetOut",
    "MarkGoal",
    "MarkHazard",
    "MarkLink",
    "MarkThing",
    "Move",
    "NameNext",
    "Noise",
    "Note",
    "Peek",
    "PlayOn",
    "Put",
    "RefereeTurn",
    "RemovePatrol",
    "Reveal",
    "RollDice",
    "SetOff",
    "SpringTrap",
    "Switch",
    "Take",
    "TakeOut",
    "Tick",
    "Wait",
    "Wound",
]
