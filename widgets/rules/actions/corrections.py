"""The referee's last word: corrections that no rule can refuse."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from ..engine.draft import Action, Play
from ..engine.goals import check_survivors, finish, goal_met
from ..engine.hazards import put
from ..engine.state import HazardStatus, new_guard, new_member
from ..errors import RulesError, pick, plain
from ..model.character import Character, check_party
from ..model.heist import OFF_SITE, Patrol
from ..model.records import Words

Rounds = Annotated[int, Field(ge=1, le=999)]


@dataclass
class Overrule(Action):
    """Fix a verdict before it is reached. `Game.overrule` plays the turn again with this in front."""

    key: str = ""
    verdict: bool = False

    def apply(self, play: Play) -> None:
        play.state.verdicts[self.key] = self.verdict


@dataclass
class Put(Action):
    who: list[str] = field(default_factory=list)
    area: str = ""

    def apply(self, play: Play) -> None:
        area = play.site.area(self.area)
        members = play.members(self.who) if self.who else play.state.party
        for member in members:
            put(play, member, area)
        play.log("referee", f"{', '.join(member.name for member in members)}: put at {area}.")


@dataclass
class Correct(Action):
    """Set a character's hit points, the rounds left in their light, or whether they are hidden."""

    who: str = ""
    hp: Annotated[int, Field(ge=0, le=999)] | None = None
    fuel: Annotated[int, Field(ge=0, le=999)] | None = None
    hidden: bool | None = None

    def apply(self, play: Play) -> None:
        member = play.state.member(self.who)
        if self.hp is not None:
            member.hp = self.hp
            play.log("referee", f"{member.name} has {self.hp} hit points.")
            check_survivors(play)
        if self.fuel is not None:
            if not member.lit:
                raise RulesError(f"{member.name} has no light burning. Light one first.")
            play.log("referee", f"{member.name}'s {member.lit} has {self.fuel} rounds left.")
            member.fuel[member.lit] = self.fuel
            member.lit = member.lit if self.fuel else None
        if self.hidden is not None:
            member.hidden = self.hidden
            play.log("referee", f"{member.name} is {'' if self.hidden else 'not '}hidden.")


@dataclass
class Free(Action):
    """Free a victim, or with `condition`, end that instead."""

    who: str = ""
    condition: str = ""

    def apply(self, play: Play) -> None:
        member = play.state.member(self.who)
        if self.condition:
            del member.conditions[pick(self.condition, member.conditions, "condition")]
        elif not member.held_by:
            raise RulesError(f"Nothing is holding {member.name}.")
        play.log("referee", f"{member.name} is free of {self.condition or member.held_by}.")
        if not self.condition:
            member.held_by = member.held_damage = ""


@dataclass
class Enlist(Action):
    """Bring a sheet into the game: a new character, or a new level for one who is in it."""

    while_paused: ClassVar[bool] = False
    sheet: dict[str, Any] = field(default_factory=dict)

    def apply(self, play: Play) -> None:
        state, sheet = play.state, Character.read(self.sheet)
        for member in state.party:
            if member.name == sheet.name:
                gain = play.rules.stat(sheet, "hit_points") - play.rules.stat(member.sheet, "hit_points")
                member.sheet, member.hp = sheet, member.hp and max(1, member.hp + gain)
                play.log("referee", f"{sheet.name}'s sheet is brought up to date.")
                return
        check_party([*(member.sheet for member in state.party), sheet])
        state.party.append(new_member(play.site, sheet, state.party[0].area))
        play.tell(f"{sheet.name} joins the party.")


@dataclass
class RemovePatrol(Action):
    patrol: str = ""
    removed: bool = True

    def apply(self, play: Play) -> None:
        guard = play.state.guard(self.patrol)
        guard.removed, guard.saw = self.removed, 0
        play.log("referee", f"{guard.name} is {'removed' if self.removed else 'back'}.")


@dataclass
class DelayPatrol(Action):
    """It stands still, and its whole schedule slips, as does any alarm that it was about to raise."""

    patrol: str = ""
    rounds: Rounds = 1

    def apply(self, play: Play) -> None:
        guard, now = play.state.guard(self.patrol), play.state.round
        if guard.post_until < now:
            guard.post, guard.post_until = guard.at, now - 1
        guard.post_until += self.rounds
        guard.start += self.rounds
        guard.saw += self.rounds * bool(guard.saw)
        play.log("referee", f"{guard.name} is delayed until round {guard.post_until + 1}.")


@dataclass
class DivertPatrol(Action):
    """It goes to an area and stays there, then rejoins its schedule."""

    patrol: str = ""
    area: str = ""
    rounds: Rounds = 1

    def apply(self, play: Play) -> None:
        guard = play.state.guard(self.patrol)
        guard.post, guard.post_until = (pick(self.area, play.site.areas, "area"), play.state.round + self.rounds - 1)
        guard.saw = 0
        play.log("referee", f"{guard.name} is diverted to {guard.post} until round {guard.post_until + 1}.")


@dataclass
class AddPatrol(Action):
    name: str = ""
    route: list[str] = field(default_factory=list)
    circuit: int = 1

    def apply(self, play: Play) -> None:
        state = play.state
        route = [pick(stop, play.site.areas, "area") for stop in self.route]
        patrol = Patrol.read({"name": self.name, "route": route, "circuit": self.circuit})
        if any(plain(guard.name) == plain(patrol.name) for guard in state.guards):
            raise RulesError(f"There is already a patrol called “{patrol.name}”.")
        guard = new_guard(play.site, patrol)
        guard.start, guard.at = state.round, route[0]
        state.guards.append(guard)
        play.log("referee", f"{patrol.name} joins the patrols: {', '.join(route)}.")


@dataclass
class CallOffAlarm(Action):
    def apply(self, play: Play) -> None:
        play.state.alarm = None
        for guard in play.state.guards:
            guard.saw = 0
        play.log("referee", "Every discovery is forgotten, and the patrols go back to their schedule.")


@dataclass
class MarkHazard(Action):
    hazard: str = ""
    status: HazardStatus = "found"

    def apply(self, play: Play) -> None:
        name = play.site.hazard(self.hazard).name
        play.state.hazards[name] = self.status
        play.state.rolling.pop(name, None)
        play.log("referee", f"{name} is marked as {self.status}.")


@dataclass
class MarkLink(Action):
    link: str = ""
    status: Literal["open", "locked", "blocked"] = "open"

    def apply(self, play: Play) -> None:
        state, name = play.state, pick(self.link, play.site.links, "link")
        if self.status == "locked" and not play.site.links[name].lock:
            raise RulesError(f"{name} has no lock. Block it instead.")
        state.opened = [each for each in state.opened if each != name] + [name] * (self.status == "open")
        state.closed = [each for each in state.closed if each != name] + [name] * (self.status == "blocked")
        play.log("referee", f"{name} is {self.status}.")


@dataclass
class MarkGoal(Action):
    """Mark the target as dead, or the prize as taken without setting anything off."""

    done: bool = True

    def apply(self, play: Play) -> None:
        state, goal = play.state, play.site.heist.goal
        if goal.kind == "assassinate":
            state.target_dead = self.done
            play.log("referee", f"{goal.subject or 'The target'} is {'dead' if self.done else 'alive'}.")
        elif goal.kind == "prize":
            inside = [member for member in state.party if member.area != OFF_SITE] or state.party
            state.prize = inside[0].name * self.done
            play.log("referee", f"The prize is {'taken' if self.done else 'back in its place'}.")
        else:
            raise RulesError("This goal has no prize and no target.")


@dataclass
class Note(Action):
    """A line for the referee's log, or with `tell`, for the players too."""

    after_the_end: ClassVar[bool] = True
    text: Annotated[Words, Field(min_length=1)] = ""
    tell: bool = False

    def apply(self, play: Play) -> None:
        if self.tell:
            play.tell(self.text)
        else:
            play.log("note", self.text)


@dataclass
class Reveal(Action):
    """Show the players an area, a patrol's whereabouts, a hazard or the map image, or take it back."""

    after_the_end: ClassVar[bool] = True
    what: Literal["area", "patrol", "hazard", "map"] = "area"
    name: str = ""
    shown: bool = True

    def apply(self, play: Play) -> None:
        site, state = play.site, play.state
        patrols = [guard.name for guard in state.guards]
        known = {"area": list(site.areas), "hazard": list(site.hazards), "patrol": patrols}
        name = "the map" if self.what == "map" else pick(self.name, known[self.what], self.what)
        key = f"{self.what}:{name}"
        state.revealed = [each for each in state.revealed if each != key] + [key] * self.shown
        play.log("referee", f"The players' screen {'shows' if self.shown else 'no longer shows'} {name}.")


@dataclass
class Switch(Action):
    """Whether the referee types real dice, and whether players may act from their screen."""

    after_the_end: ClassVar[bool] = True
    real_dice: bool | None = None
    players_act: bool | None = None

    def apply(self, play: Play) -> None:
        if self.real_dice is not None:
            play.state.real_dice = self.real_dice
        if self.players_act is not None:
            play.state.players_act = self.players_act


@dataclass
class End(Action):
    won: bool = True
    why: Words = ""

    def apply(self, play: Play) -> None:
        proposed = goal_met(play.site, play.state) if self.won else ""
        finish(play, self.won, self.why or proposed or "The referee ends the game.")
