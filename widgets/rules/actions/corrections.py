"""The referee's last word: what no rule can refuse."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from ...basics.errors import RulesError
from ...basics.names import pick
from ...basics.records import Words
from ..engine.draft import Draft
from ..engine.goals import Assassinate
from ..engine.harm import check_survivors, set_hit_points
from ..engine.position import HazardStatus, mark
from ..engine.things import place
from ..model.heist import OFF_SITE, PRIZE
from .base import Action, Points, names
from .handling import thing_named


@dataclass
class Overrule(Action, kind="overrule"):
    """Fix a verdict before it is reached. `Game.overrule` plays the turn again with this in front."""

    key: str = ""
    verdict: bool = False

    def apply(self, draft: Draft) -> None:
        draft.state.verdicts[self.key] = self.verdict


@dataclass
class Put(Action, kind="put"):
    who: list[str] = field(default_factory=list)
    area: str = ""

    def apply(self, draft: Draft) -> None:
        area, state = draft.site.area(self.area), draft.state
        members = state.members(self.who) if self.who else state.party
        for member in members:
            draft.put(member, area)
        for member in state.party:
            if member.carrying and state.member(member.carrying).area != member.area:
                member.carrying = ""
        draft.log("put", who=names(members), area=area)


@dataclass
class Correct(Action, kind="correct"):
    """Set a character's hit points, the rounds left in their light, or whether they are hidden."""

    who: str = ""
    hp: Points | None = None
    fuel: Points | None = None
    hidden: bool | None = None

    def apply(self, draft: Draft) -> None:
        member = draft.state.member(self.who)
        if self.hp is not None:
            set_hit_points(draft, member, self.hp)
            draft.log("hp_set", who=member.name, hp=self.hp)
            check_survivors(draft)
        if self.fuel is not None:
            if not member.lit:
                raise RulesError(f"{member.name} has no light burning. Light one first.")
            draft.log("fuel_set", who=member.name, light=member.lit, rounds=self.fuel)
            member.fuel[member.lit] = self.fuel
            if not self.fuel:
                del member.fuel[member.lit]
                member.lit = None
        if self.hidden is not None:
            member.hidden = self.hidden
            draft.log("now_hidden" if self.hidden else "not_hidden", who=member.name)


@dataclass
class MarkHazard(Action, kind="mark_hazard"):
    hazard: str = ""
    status: HazardStatus = "found"

    def apply(self, draft: Draft) -> None:
        name = draft.site.hazard(self.hazard).name
        draft.state.hazards[name] = self.status
        draft.state.rolling.pop(name, None)
        draft.log("marked", name=name, status=self.status)


@dataclass
class MarkLink(Action, kind="mark_link"):
    """Open, lock, block or bar a link, or say whether a secret one has been found."""

    link: str = ""
    status: Literal["open", "locked", "blocked", "barred", "found", "secret"] = "open"

    def apply(self, draft: Draft) -> None:
        state, status, way = draft.state, self.status, draft.site.links[pick(self.link, draft.site.links, "link")]
        if (status == "locked" and not way.lock) or (status == "secret" and not way.secret):
            raise RulesError(f"{way.name} was not built to be {status}. Block it, or change it under Prepare.")
        if status in ("found", "secret"):
            mark(state.found_links, way.name, status == "found")
        else:
            if status in ("open", "locked"):
                mark(state.opened, way.name, status == "open")
            mark(state.closed, way.name, status == "blocked")
            state.barred.pop(way.name, None)
            if status == "barred":
                state.barred[way.name] = way.start
        draft.log("marked", name=way.name, status=status)


@dataclass
class MarkThing(Action, kind="mark_thing"):
    """Say that a hidden thing has been found, or put a thing in an `area`."""

    thing: str = ""
    area: str = ""

    def apply(self, draft: Draft) -> None:
        site, state, thing = draft.site, draft.state, thing_named(draft.site, draft.state, self.thing)
        mark(state.found_things, thing)
        if self.area:
            place(state, thing, area=site.area(self.area))
        draft.log("marked", name=site.label(thing), status=f"lying in {state.lying[thing]}" if self.area else "found")


@dataclass
class MarkGoal(Action, kind="mark_goal"):
    """Mark the target as dead, or the prize as taken without setting anything off."""

    done: bool = True

    def apply(self, draft: Draft) -> None:
        site, state = draft.site, draft.state
        if isinstance(site.goal, Assassinate):
            state.target_dead = self.done
            draft.log("marked", name=site.goal.subject, status="dead" if self.done else "alive")
        elif PRIZE in site.things:
            taker = min(state.party, key=lambda m: (not m.hp, m.area != site.goal.area, m.area == OFF_SITE))
            place(state, PRIZE, taker.name)
            if not self.done:
                del state.carried[PRIZE]
            draft.log("marked", name=site.label(PRIZE), status="taken" if self.done else "back in its place")
        else:
            raise RulesError("This goal has no prize and no target.")


@dataclass
class End(Action, kind="end"):
    """End the game. A lost one that is being played on stays lost."""

    won: bool = True
    why: Words = ""

    def apply(self, draft: Draft) -> None:
        state, goal = draft.state, draft.site.goal
        won, inside = self.won and not state.outcome, [m.name for m in state.party if not (m.hp or goal.is_safe(m))]
        why = self.why or (goal.win if won and goal.met(state) else "")
        draft.finish(won, "ended_by_referee", why=why, left_behind=inside if won else [])


@dataclass
class PlayOn(Action, kind="play_on"):
    """Go on after a loss, for the fight and the flight. The game stays lost."""

    after_the_end: ClassVar[bool] = True

    def apply(self, draft: Draft) -> None:
        state = draft.state
        if not state.over or state.outcome != "lost":
            raise RulesError("Only a game that has just been lost can be played on.")
        if state.trail and state.trail.round == state.round:
            draft.next_round()
        state.playing_on = True
        draft.tell("played_on")
