"""What the referee is attending to. Every panel on one game shares it, and it is never saved."""

from typing import NamedTuple

from ..rules.engine.position import Member, Pace
from ..rules.engine.state import State
from ..rules.model.heist import OFF_SITE
from .watchers import Watched


class Target(NamedTuple):
    kind: str
    name: str = ""


class Focus(Watched):
    """Whom orders are for, how they move, and the one menu that is open."""

    def __init__(self) -> None:
        super().__init__()
        self.sneak = True
        self.pace: Pace = "cautious"
        self.target: Target | None = None
        self._picked: list[str] = []
        self._moment = (0, "")
        self._followed = ""

    def picked(self, state: State) -> list[str]:
        """Nobody stands for the whole party, as at the start of each round. A player's pick takes over."""
        if (moment := (state.round, state.up)) != self._moment:
            if state.up or state.round != self._moment[0]:
                self._picked = [state.up] if state.up else []
            self._moment = moment
        return self._picked

    def chosen(self, state: State) -> list[Member]:
        able, picked = [member for member in state.party if member.able], self.picked(state)
        return [member for member in able if member.name in picked] or able

    def leader(self, state: State) -> Member:
        """Whom the map and the room key follow. It stays when a new round chooses everyone, to keep a scout in view."""
        members = self.chosen(state) or state.party
        leader = min(members, key=lambda member: (member.area == OFF_SITE, member.name != self._followed))
        self._followed = leader.name
        return leader

    def pick(self, state: State, who: list[str]) -> None:
        self._picked, self._moment = who, (state.round, state.up)
        self.changed()

    def open(self, target: Target | None) -> None:
        if target != self.target:
            self.target = target
            self.changed()

    def set_gait(self, sneak: bool, pace: Pace) -> None:
        self.sneak, self.pace = sneak, pace
        self.changed()
