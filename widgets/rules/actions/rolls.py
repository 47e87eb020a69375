"""Rolls made on the spot, and the answers that a paused action waits for."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from ..engine.checks import chance_for, resolve
from ..engine.draft import Action, Play
from ..engine.goals import check_survivors
from ..engine.harm import danger_named, spring, suffer, wound
from ..engine.hazards import set_off
from ..engine.site import Pace
from ..engine.state import Countdown, Dealing, Pause, State
from ..errors import RulesError
from ..mechanics.contract import Deal
from ..mechanics.hands import Choice
from ..model.dice import die, read_dice
from ..model.records import Loose
from ..ruleset import Ruleset
from .orders import Attempt, Modifier


@dataclass
class CheckNow(Attempt):
    """A check that does not wait for the referee's turn. `rolled` is real dice, one total a character."""

    rolls: ClassVar[bool] = True
    rolled: str = ""

    def apply(self, play: Play) -> None:
        attempts = self.attempts(play)
        totals = self.rolled.replace(",", " ").replace(";", " ").split()
        if totals and isinstance(chance_for(play.site, *attempts[0]), Deal):
            raise RulesError("This skill is dealt. Turn on real dice to enter the cards one by one.")
        if totals and len(totals) != len(attempts):
            names = ", ".join(member.name for member, _ in attempts)
            raise RulesError(f"Type one roll for each of: {names}. You typed {len(totals)}.")
        for n, (member, check) in enumerate(attempts):
            resolve(play, member, check, totals[n] if totals else "")


@dataclass
class RollDice(Action):
    after_the_end: ClassVar[bool] = True
    dice: str = ""

    def apply(self, play: Play) -> None:
        dice = read_dice(self.dice)
        total, faces = dice.roll(play.roller, play.key("dice"))
        play.log("check", f"{dice} → {total}" + f" (rolled {', '.join(map(str, faces))})" * (len(faces) > 1))


@dataclass
class SpringTrap(Action):
    """Set off a row of the trap table, or a hazard class, that is not part of the site."""

    rolls: ClassVar[bool] = True
    trap: str = ""
    who: list[str] = field(default_factory=list)
    pace: Annotated[Pace, Loose] = "cautious"
    skilled_setter: bool = False
    modifier: Modifier = 0

    def apply(self, play: Play) -> None:
        danger = danger_named(play.rules, self.trap, self.skilled_setter, self.modifier)
        victims = play.members(self.who)
        play.log("hazard", f"{danger.name} goes off.")
        caught = spring(play, danger, victims, victims[0].area, self.pace)
        if caught and (danger.trap.blocks or danger.trap.chute):
            what = "The way is shut" if danger.trap.blocks else "They drop into another area"
            play.log("hazard", f"{what}. Say where, under Last word.")
        check_survivors(play)


@dataclass
class SetOff(Action):
    """Set off one of the site's hazards, on `who` or else on everyone in its area."""

    rolls: ClassVar[bool] = True
    hazard: str = ""
    who: list[str] = field(default_factory=list)

    def apply(self, play: Play) -> None:
        hazard = play.site.hazard(self.hazard)
        there = [member for member in play.state.party if member.area == hazard.area]
        play.log("hazard", f"{hazard.name} goes off in {hazard.area}, on the referee's say.")
        set_off(play, hazard, play.members(self.who) if self.who else there)
        check_survivors(play)


def _countdown(state: State) -> Countdown:
    if not state.countdowns:
        raise RulesError("Nothing is counting down.")
    return state.countdowns[0]


def gas_radius(rules: Ruleset, countdown: Countdown) -> int:
    return rules.traps.gas_radius + rules.traps.gas_growth * countdown.steps


@dataclass
class Tick(Action):
    """One short round of the first countdown. A cloud hangs for one step after its last spread."""

    while_paused: ClassVar[bool] = False

    def apply(self, play: Play) -> None:
        state, countdown = play.state, _countdown(play.state)
        countdown.left -= 1
        countdown.steps += 1
        if countdown.gas and countdown.left >= 0:
            play.log("hazard", f"{countdown.name} spreads to {gas_radius(play.rules, countdown)} yards.")
        elif countdown.gas:
            play.log("hazard", f"{countdown.name} spreads no further.")
            state.countdowns.pop(0)
        elif countdown.left:
            play.log("hazard", f"{countdown.name}: {countdown.left} to go.")
        else:
            play.log("hazard", f"{countdown.name} is down.")
            state.countdowns.pop(0)
            for member in state.party:
                if member.name in countdown.caught and member.hp:
                    wound(play, member, member.hp, countdown.name)
            check_survivors(play)


@dataclass
class LetOut(Action):
    while_paused: ClassVar[bool] = False
    who: str = ""

    def apply(self, play: Play) -> None:
        countdown, name = _countdown(play.state), play.state.member(self.who).name
        if countdown.gas or name not in countdown.caught:
            raise RulesError(f"{name} is not under a ceiling.")
        countdown.caught.remove(name)
        play.log("hazard", f"{name} gets clear of {countdown.name}. If they left the area, move them under Last word.")
        if not countdown.caught:
            play.state.countdowns.pop(0)


@dataclass
class Engulf(Action):
    """The spreading gas reaches someone."""

    rolls: ClassVar[bool] = True
    who: str = ""

    def apply(self, play: Play) -> None:
        countdown, member = _countdown(play.state), play.state.member(self.who)
        if not countdown.gas or member.name in countdown.caught:
            raise RulesError(f"No gas is left to reach {member.name}.")
        countdown.caught.append(member.name)
        play.log("hazard", f"{countdown.name} reaches {member.name}.")
        suffer(play, member, countdown.trap, countdown.name)
        check_survivors(play)


def _pause(state: State) -> Pause:
    if not state.pause:
        raise RulesError("Nothing is waiting for a roll or a hand.")
    return state.pause


def _dealing(state: State) -> Dealing:
    if not (dealing := state.dealing):
        raise RulesError("There is no hand on the table.")
    return dealing


@dataclass
class Enter(Action):
    """The real dice or cards that play is waiting for. Left blank, they are rolled or dealt."""

    typed: str = ""

    def apply(self, play: Play) -> None:
        pause = _pause(play.state)
        if dealing := play.state.dealing:
            hand = dealing.hand
            dealing.hand = hand.entered(self.typed) if self.typed else hand.dealt(play.roller, pause.key)
            return
        # A d10000, for a chance in hundredths, is more than the notation takes.
        sides = pause.dice.removeprefix("1d")
        dice = die(int(sides)) if sides.isdecimal() else read_dice(pause.dice)
        play.state.totals[pause.key] = dice.read_total(self.typed) if self.typed else None


@dataclass
class Choose(Action):
    choice: Annotated[Choice, Loose] = "stand"

    def apply(self, play: Play) -> None:
        dealing = _dealing(play.state)
        dealing.hand = dealing.hand.after(self.choice)


@dataclass
class Hurry(Action):
    """Finish the hand in secret by best play. With `all`, do so for every roll and hand still to come."""

    all: bool = False

    def apply(self, play: Play) -> None:
        _pause(play.state)
        play.state.hurried = self.all
        if play.state.dealing or not self.all:
            _dealing(play.state).secret = True
