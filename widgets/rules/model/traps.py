"""A row of a ruleset's trap table."""

from typing import Annotated

from pydantic import Field

from ...basics.records import Blank, MaybeDice, Name, Record, Words

Strength = Annotated[Annotated[int, Field(ge=0, le=20)] | None, Blank]


class Trap(Record):
    """One trap. Each column that is filled in takes effect, so a new trap needs no code."""

    name: Name = Field(title="Trap")
    booby: bool = Field(default=False, title="Booby-trap")
    strength: Strength = Field(default=None, title="Strength")
    legs_only: bool = Field(default=False, title="Legs only")
    fall_yards: int = Field(default=0, ge=0, le=100, title="Fall in yards")
    spikes: Strength = Field(default=None, title="Spike strength")
    wounds: MaybeDice = Field(default="", title="Wounds")
    crush_rounds: MaybeDice = Field(default="", title="Rounds to crush")
    gas_spreads: MaybeDice = Field(default="", title="Gas spreads")
    blocks: bool = Field(default=False, title="Blocks the way")
    chute: bool = Field(default=False, title="Chute")
    holds: bool = Field(default=False, title="Helpless")
    condition: Annotated[str, Field(max_length=80)] = Field(default="", title="Condition")
    condition_turns: MaybeDice = Field(default="", title="Turns it lasts")
    also_called: Annotated[str, Field(max_length=80)] = Field(default="", title="Also called")
    notes: Words = Field(default="", title="Notes")
