"""What one action works on: the site, a draft of the state, the dice and the log."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from ...basics.dice import Dice, Roller
from ..mechanics.contract import Deal, Roll
from ..mechanics.hands import Ending, Player
from ..model.heist import OFF_SITE, Hazard
from .position import Member
from .site import Site
from .state import Event, State

# What a roll is for, or a way to put that in words if the referee has to be asked.
Asks = str | Callable[[], str]


def round_of(key: str) -> int:
    """Of a key that `Draft.key` gave. Any other text is of no round."""
    number = key.partition("|")[0]
    return int(number) if number.isdecimal() else 0


def no_dice(*_: object, **__: object) -> NoReturn:
    """The roller and the player of a draft that needs neither."""
    raise AssertionError("This draft rolls no die and plays no hand.")


class Waiting(Exception):
    """Play cannot go on until the referee types a roll or a hand is played."""

    def __init__(self, key: str, asks: str, dice: str = "") -> None:
        self.key, self.asks, self.dice = key, asks, dice


@dataclass(slots=True)
class Trip:
    """A hazard that has been set off, and has yet to strike."""

    hazard: Hazard
    victims: list[Member]
    why: str = ""
    came_from: str = ""


class Draft:
    __slots__ = ("events", "player", "quiet", "roller", "rules", "site", "state", "trips")

    def __init__(self, site: Site, state: State, roller: Roller, player: Player, quiet: bool = False) -> None:
        """A `quiet` draft is one whose log nobody will read."""
        self.site, self.rules, self.state = site, site.rules, state
        self.roller, self.player, self.quiet = roller, player, quiet
        self.events: list[Event] = []
        self.trips: dict[str, Trip] = {}

    def log(self, what: str, /, **facts: Any) -> None:
        if not self.quiet:
            self.events.append(Event(self.state.round, what, facts))

    def tell(self, what: str, /, **facts: Any) -> None:
        """Log something that the players know."""
        if not self.quiet:
            self.events.append(Event(self.state.round, what, facts, public=True))

    def key(self, purpose: str) -> str:
        """A name for one roll or verdict, the same whenever this round is played again."""
        rolls = self.state.rolls
        count = rolls[purpose] = rolls.get(purpose, 0) + 1
        return f"{self.state.round}|{purpose}|{count}"

    def judge(self, key: str, verdict: bool, what: str, /, **facts: Any) -> bool:
        """Log a verdict of the rules, and return it, unless the referee has ruled otherwise."""
        state = self.state
        if key in state.verdicts:
            verdict, facts["ruled"] = state.verdicts[key], True
        if not self.quiet:
            self.events.append(Event(state.round, what, facts, key=key, verdict=verdict))
        return verdict

    def supply(self, key: str, typed: str) -> None:
        if typed:
            self.state.answers[key] = [("typed", typed)]

    def typed(self, key: str) -> str:
        """What the referee typed for a roll, if anything."""
        answers = self.state.answers.get(key)
        return answers[-1][1] if answers else ""

    def roll(self, dice: Dice, key: str, asks: Asks, needs: str = "") -> int:
        state = self.state
        if (total := state.totals.get(key)) is not None:
            return total
        if state.answers and (typed := self.typed(key)):
            total = dice.read_total(typed)
        elif state.real_dice and dice.pools and not state.hurried and key not in state.answers:
            purpose = asks if isinstance(asks, str) else asks()
            raise Waiting(key, f"{purpose} ({needs})" if needs else purpose, str(dice))
        else:
            total = dice.total(self.roller, key)
        state.totals[key] = total
        return total

    def test(self, chance: Roll, key: str, asks: Asks, what: str, /, **facts: Any) -> bool:
        """Roll against a chance, and judge it."""
        total = self.roll(chance.dice, key, asks, chance.label)
        if not self.quiet:
            facts |= {"rolled": total, "chance": str(chance), "typed": bool(self.typed(key))}
        return self.judge(key, total in chance.passing, what, **facts)

    def foregone(self, chance: Deal, key: str) -> Ending | None:
        """How a hand ends, for a draft that goes by its odds and deals no cards."""
        return None

    def trip(self, hazard: Hazard, victims: list[Member], why: str = "", came_from: str = "") -> None:
        if self.state.is_live(hazard.name):
            trip = self.trips.setdefault(hazard.name, Trip(hazard, [], why, came_from))
            trip.victims += [member for member in victims if not any(member is each for each in trip.victims)]

    def put(self, member: Member, area: str) -> None:
        """Move a character, and whomever they carry."""
        state = self.state
        if state.countdowns and area != member.area:
            self.let_out(member.name)
        member.escaped = area == OFF_SITE and (member.escaped or member.area != OFF_SITE)
        member.area, member.route, member.feet_gone = area, (), 0
        state.visit(area)
        self.unhide(member)
        if member.carrying:
            self.put(state.member(member.carrying), area)

    def unhide(self, member: Member) -> None:
        """By something that the players know of, so that the next hand to hide is theirs to play."""
        member.hidden = False
        if member.name in self.state.seen_hiding:
            self.state.seen_hiding.remove(member.name)

    def let_out(self, name: str) -> None:
        """From under any ceiling. One with nobody under it no longer counts down."""
        for countdown in self.state.countdowns:
            if not countdown.gas and name in countdown.caught:
                countdown.caught.remove(name)
        self.state.countdowns = [each for each in self.state.countdowns if each.gas or each.caught]

    def next_round(self) -> None:
        self.state.round += 1
        self.state.minutes += self.rules.rounds.minutes

    def finish(self, won: bool, what: str, /, **facts: Any) -> None:
        """End the game, for the reason that `what` and its facts give."""
        state = self.state
        state.outcome, state.playing_on = "won" if won else "lost", False
        self.log(what, **facts)
        self.tell("ended", outcome=state.outcome, reward=self.site.heist.reward if won else "")
