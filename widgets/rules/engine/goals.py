"""One object for each kind of goal: what it needs of a heist, what is left of it, and when it is met."""

from typing import ClassVar, NamedTuple

from ..model.heist import OFF_SITE, PRIZE, GoalKind, Heist
from .position import Member, Position


class Left(NamedTuple):
    """What the party has still to do, in order: get to an `area` or a `patrol`, `take` or `kill` there, and `leave`."""

    area: str = ""
    patrol: str = ""
    take: bool = False
    kill: bool = False
    leave: bool = False


def _all_out(standing: list[Member]) -> bool:
    # Someone who never went in is out already, but somebody has to have come out.
    return all(member.area == OFF_SITE for member in standing) and any(member.escaped for member in standing)


class Objective:
    title: ClassVar[str]
    # The keys of a heist's goal that this kind uses, with what each is called.
    uses: ClassVar[dict[str, str]] = {}
    # What the goal's patrol is to the party.
    role: ClassVar[str] = ""

    def __init__(self, heist: Heist) -> None:
        self.heist, self.text = heist, heist.goal.text or self.title
        self.area = heist.goal.area if "area" in self.uses else ""
        self.patrol = heist.goal.patrol if "patrol" in self.uses else ""
        self.subject = heist.goal.subject or self.uses.get("subject", "").lower()

    def lacks(self) -> list[str]:
        """What the heist still needs for this goal."""
        return ["Choose the goal's area."] if "area" in self.uses and not self.area else []

    def left(self, state: Position) -> Left:
        return Left()

    def met(self, state: Position) -> bool:
        standing = [member for member in state.party if member.hp > 0]
        return bool(standing) and not state.outcome and self._met(state, standing)

    def _met(self, state: Position, standing: list[Member]) -> bool:
        return False

    def is_safe(self, member: Member) -> bool:
        """Whether someone who is down there has been brought to safety."""
        return member.area == OFF_SITE

    @property
    def win(self) -> str:
        return ""

    def _lacks_exit(self) -> list[str]:
        return [] if any(area.exit for area in self.heist.areas) else ["Mark an exit."]


class Steal(Objective):
    title = "Escape with the prize"
    uses: ClassVar = {"subject": "The prize", "area": "Goal's area"}

    def lacks(self) -> list[str]:
        return self._lacks_exit() + super().lacks()

    def left(self, state: Position) -> Left:
        if not state.prize:
            area = state.lying.get(PRIZE, self.area)
        else:
            carrier = state.member(state.prize)
            area = OFF_SITE if carrier.hp > 0 or state.bearer_of(carrier) else carrier.area
        return Left(leave=True) if area == OFF_SITE else Left(area, take=True, leave=True)

    def _met(self, state: Position, standing: list[Member]) -> bool:
        return _all_out(standing) and not self.left(state).take

    @property
    def win(self) -> str:
        return f"The party is out with {self.subject}."


class Assassinate(Objective):
    title = "Assassinate a target"
    uses: ClassVar = {"subject": "The target", "area": "Goal's area", "patrol": "Or walking with"}
    role = "with the target"

    def lacks(self) -> list[str]:
        return [] if self.area or self.patrol else ["Choose the target's area or patrol."]

    def left(self, state: Position) -> Left:
        return Left() if state.target_dead else Left("" if self.patrol else self.area, self.patrol, kill=True)

    def _met(self, state: Position, standing: list[Member]) -> bool:
        return state.target_dead

    @property
    def win(self) -> str:
        return f"{self.subject[0].upper()}{self.subject[1:]} is dead."


class Reach(Objective):
    title = "Reach a place to hide or rest"
    uses: ClassVar = {"area": "Goal's area"}
    win = "Everyone still standing has reached safety."

    def left(self, state: Position) -> Left:
        return Left(self.area)

    def _met(self, state: Position, standing: list[Member]) -> bool:
        return all(member.area == self.area for member in standing)

    def is_safe(self, member: Member) -> bool:
        return member.area in (self.area, OFF_SITE)


class Escape(Objective):
    title = "Escape a hunter"
    uses: ClassVar = {"patrol": "The hunter"}
    role = "the hunter"
    win = "Everyone still standing has got away."

    def lacks(self) -> list[str]:
        needs = {"Choose which patrol is the hunter.": self.patrol}
        needs["Choose the area where the hunted party starts."] = self.heist.start
        return self._lacks_exit() + [text for text, given in needs.items() if not given]

    def left(self, state: Position) -> Left:
        return Left(leave=True)

    def _met(self, state: Position, standing: list[Member]) -> bool:
        return _all_out(standing)


class Explore(Objective):
    """Ordinary dungeon turns, with no win."""

    title = "Explore"


GOALS: dict[GoalKind, type[Objective]] = {
    "prize": Steal,
    "assassinate": Assassinate,
    "reach": Reach,
    "hunter": Escape,
    "explore": Explore,
}


def goal_of(heist: Heist) -> Objective:
    return GOALS[heist.goal.kind](heist)
