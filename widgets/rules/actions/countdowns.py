"""Stepping through a lowering ceiling or a spreading gas, inside the round in which it went off."""

from dataclasses import dataclass
from typing import ClassVar

from ...basics.errors import Forbidden, RulesError
from ..engine.draft import Draft
from ..engine.harm import check_survivors, suffer, wound
from ..engine.position import Countdown
from ..ruleset import Ruleset
from .base import Action


def gas_radius(rules: Ruleset, countdown: Countdown) -> int:
    return rules.traps.gas_radius + rules.traps.gas_growth * countdown.steps


@dataclass
class _Step(Action):
    """It acts on the first countdown."""

    while_paused: ClassVar[bool] = False

    def apply(self, draft: Draft) -> None:
        if not draft.state.countdowns:
            raise RulesError("Nothing is counting down.")
        countdown = draft.state.countdowns[0]
        self.step(draft, countdown)
        check_survivors(draft)
        for event in draft.events:
            event.round = countdown.round

    def step(self, draft: Draft, countdown: Countdown) -> None:
        raise NotImplementedError


@dataclass
class Tick(_Step, kind="tick"):
    """One short round. A cloud hangs for one step after its last spread."""

    def step(self, draft: Draft, countdown: Countdown) -> None:
        countdown.left -= 1
        countdown.steps += 1
        if countdown.gas and countdown.left >= 0:
            draft.log("gas_spread", hazard=countdown.name, yards=gas_radius(draft.rules, countdown))
        elif countdown.left > 0:
            draft.log("ceiling_lower", hazard=countdown.name, left=countdown.left)
        else:
            draft.log("gas_settled" if countdown.gas else "ceiling_down", hazard=countdown.name)
            draft.state.countdowns.pop(0)
            for member in () if countdown.gas else draft.state.party:
                if member.name in countdown.caught and member.hp:
                    wound(draft, member, member.hp, countdown.name)


@dataclass
class LetOut(_Step, kind="let_out"):
    who: str = ""

    def step(self, draft: Draft, countdown: Countdown) -> None:
        name = draft.state.member(self.who).name
        if countdown.gas or name not in countdown.caught:
            raise RulesError(f"{name} is not under a ceiling.")
        draft.let_out(name)
        draft.log("let_out", who=name, hazard=countdown.name)


@dataclass
class Engulf(_Step, kind="engulf"):
    """The spreading gas reaches someone."""

    rolls: ClassVar[bool] = True
    who: str = ""
    allow: bool = False

    def step(self, draft: Draft, countdown: Countdown) -> None:
        member = draft.state.member(self.who)
        if not countdown.gas or member.name in countdown.caught:
            raise RulesError(f"No gas is left to reach {member.name}.")
        if member.area != countdown.area and not self.allow:
            raise Forbidden(f"{countdown.name} is in {countdown.area}, and {member.name} is not.")
        countdown.caught.append(member.name)
        draft.log("engulfed", who=member.name, hazard=countdown.name)
        suffer(draft, member, countdown.trap, countdown.name)
