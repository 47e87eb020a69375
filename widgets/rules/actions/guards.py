"""The referee's say over patrols and the alarm."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from ...basics.errors import RulesError
from ...basics.names import pick, plain
from ..engine.alarm import stand_down
from ..engine.ambush import take_out
from ..engine.draft import Draft
from ..engine.effects import impose
from ..engine.position import Effect
from ..model.heist import Patrol
from .base import Action, Rounds


@dataclass
class RemovePatrol(Action, kind="remove_patrol"):
    """Take a patrol off the site without a trace, or bring one back."""

    patrol: str = ""
    removed: bool = True

    def apply(self, draft: Draft) -> None:
        guard = draft.state.guard(self.patrol)
        guard.removed, guard.body, guard.effects = self.removed, "", ()
        guard.forget()
        draft.log("patrol_removed" if self.removed else "patrol_back", patrol=guard.name)


@dataclass
class TakeOut(Action, kind="take_out"):
    """The result of a fight played out on paper: a patrol is knocked out, or out `for_good`. It leaves a body."""

    rolls: ClassVar[bool] = True
    patrol: str = ""
    for_good: bool = True

    def apply(self, draft: Draft) -> None:
        if (guard := draft.state.guard(self.patrol)).removed:
            raise RulesError(f"{guard.name} is out of it already.")
        take_out(draft, guard, self.for_good)


@dataclass
class DelayPatrol(Action, kind="delay_patrol"):
    """It stands still, and its whole schedule slips, as does any alarm or attack that it was about to make."""

    patrol: str = ""
    rounds: Rounds = 1

    def apply(self, draft: Draft) -> None:
        guard = draft.state.guard(self.patrol)
        posted = (effect for effect in guard.effects if effect.post)
        post = next(posted, Effect("delayed", draft.state.round - 1, post=guard.at))
        impose(draft, guard, post := replace(post, until=post.until + self.rounds))
        guard.start += self.rounds
        guard.saw = guard.saw and guard.saw + self.rounds
        draft.log("delayed", patrol=guard.name, back=post.until + 1)


@dataclass
class DivertPatrol(Action, kind="divert_patrol"):
    """It is put in an area and stays there, then rejoins its schedule."""

    patrol: str = ""
    area: str = ""
    rounds: Rounds = 1

    def apply(self, draft: Draft) -> None:
        guard, until = draft.state.guard(self.patrol), draft.state.round + self.rounds - 1
        guard.at, guard.saw = pick(self.area, draft.site.areas, "area"), 0
        impose(draft, guard, Effect("diverted", until, post=guard.at))
        draft.log("diverted", patrol=guard.name, area=guard.at, back=until + 1)


@dataclass
class AddPatrol(Action, kind="add_patrol"):
    name: str = ""
    route: list[str] = field(default_factory=list)
    circuit: int = 1

    def apply(self, draft: Draft) -> None:
        state = draft.state
        route = [pick(stop, draft.site.areas, "area") for stop in self.route]
        patrol = Patrol.read({"name": self.name, "route": route, "circuit": self.circuit})
        if any(plain(guard.name) == plain(patrol.name) for guard in state.guards):
            raise RulesError(f"There is already a patrol called “{patrol.name}”.")
        state.guards.append(replace(draft.site.new_guard(patrol), start=state.round, at=route[0]))
        draft.log("patrol_added", patrol=patrol.name, route=route)


@dataclass
class CallOffAlarm(Action, kind="call_off_alarm"):
    def apply(self, draft: Draft) -> None:
        stand_down(draft.state)
        draft.log("called_off")
