"""Rolls that do not wait for the referee's turn."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from ...basics.dice import DASHES
from ...basics.dice_notation import read_dice
from ...basics.errors import RulesError
from ...basics.records import Loose
from ..engine.checks import resolve
from ..engine.draft import Draft
from ..engine.harm import check_survivors, danger_named, set_hit_points, spring, wound
from ..engine.hazards import set_off, strike_now
from ..engine.position import Pace
from .base import Action, Modifier, Short
from .orders import Attempt


@dataclass
class CheckNow(Attempt, kind="check_now"):
    """A check made at once. It stands for this round, in place of any that was declared."""

    rolls: ClassVar[bool] = True

    def apply(self, draft: Draft) -> None:
        able, why = self.plan(draft.site, draft.state)
        if why:
            draft.log("left_out", why=why)
        for member, check in able:
            resolve(draft, member, check)
            member.checks = [c for c in member.checks if (c.skill, c.obstacle) != (check.skill, check.obstacle)]
            member.made = tuple(sorted({*member.made, check.skill}))
        strike_now(draft)
        check_survivors(draft)


@dataclass
class RollDice(Action, kind="roll_dice"):
    after_the_end: ClassVar[bool] = True
    dice: str = ""

    def apply(self, draft: Draft) -> None:
        dice = read_dice(self.dice)
        total, faces = dice.roll(draft.roller, draft.key("dice"))
        draft.log("dice_rolled", dice=str(dice), total=total, faces=faces if len(faces) > 1 or dice.test else [])


@dataclass
class Wound(Action, kind="wound"):
    """Damage, as a number or dice, or with `heals`, healing. A sign settles it: "-3" hurts and "+1d6" heals."""

    rolls: ClassVar[bool] = True
    who: str = ""
    amount: Short = ""
    heals: bool = False

    def apply(self, draft: Draft) -> None:
        member, text = draft.state.member(self.who), self.amount.translate(DASHES)
        if not text:
            raise RulesError("Type a number or some dice, such as 3 or 1d6.")
        heals = {"+": True, "-": False}.get(text[0], self.heals)
        dice, what = read_dice(text.lstrip("+- ")), "healing" if heals else "damage"
        total = max(0, draft.roll(dice, draft.key(f"{member.name}|{what}"), f"{member.name} · {what}"))
        working = f"{total} on {dice}" if dice.pools else ""
        if heals:
            full = draft.rules.stat(member.sheet, "hit_points")
            set_hit_points(draft, member, max(member.hp, min(full, member.hp + total)))
            draft.log("healed", who=member.name, amount=total, working=working, hp=member.hp)
        else:
            wound(draft, member, total, "", working)
            check_survivors(draft)


@dataclass
class SpringTrap(Action, kind="spring_trap"):
    """Set off a row of the trap table, or a hazard class, that is not part of the site."""

    rolls: ClassVar[bool] = True
    trap: str = ""
    who: list[str] = field(default_factory=list)
    pace: Annotated[Pace, Loose] = "cautious"
    skilled_setter: bool = False
    modifier: Modifier = 0

    def apply(self, draft: Draft) -> None:
        danger = danger_named(draft.rules, self.trap, self.skilled_setter, self.modifier)
        victims = draft.state.members(self.who)
        draft.log("trap_sprung", hazard=danger.name)
        if spring(draft, danger, victims, victims[0].area, self.pace) and (danger.trap.blocks or danger.trap.chute):
            draft.log("way_shut" if danger.trap.blocks else "dropped_elsewhere")
        check_survivors(draft)


@dataclass
class SetOff(Action, kind="set_off"):
    """Set off one of the site's hazards, on `who` or else on everyone in its area."""

    rolls: ClassVar[bool] = True
    hazard: str = ""
    who: list[str] = field(default_factory=list)

    def apply(self, draft: Draft) -> None:
        hazard = draft.site.hazard(self.hazard)
        draft.log("set_off", hazard=hazard.name, area=hazard.area)
        set_off(draft, hazard, draft.state.members(self.who) if self.who else draft.state.members_in(hazard.area))
        check_survivors(draft)
