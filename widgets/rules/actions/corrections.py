"""The referee's last word: what no rule can refuse."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from ..engine.alarm import stand_down
from ..engine.ambush import take_out
from ..engine.draft import Draft
from ..engine.effects import USUAL, Bearer, effects_on, impose, lift
from ..engine.goals import Assassinate
from ..engine.harm import check_survivors, set_hit_points
from ..engine.position import Effect, HazardStatus, Member, mark
from ..engine.state import State
from ..engine.things import place
from ..errors import RulesError, pick, plain
from ..model.character import Bonus, Character, check_party
from ..model.heist import OFF_SITE, PRIZE, Lighting, Patrol
from ..model.records import Name, Words
from .base import Action, Rounds, names
from .handling import thing_named

Points = Annotated[int, Field(ge=0, le=999)]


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
class _OnBearers(Action):
    name: Name = ""
    who: list[str] = field(default_factory=list)
    patrol: str = ""
    area: str = ""

    def bearers(self, draft: Draft) -> dict[str, Bearer]:
        """The patrol, the area, or else these characters or the whole party."""
        if self.patrol:
            return {(guard := draft.state.guard(self.patrol)).name: guard}
        if self.area:
            return {(area := pick(self.area, draft.site.areas, "area")): area}
        return {member.name: member for member in (draft.state.members(self.who) if self.who else draft.state.party)}


@dataclass
class Affect(_OnBearers, kind="affect"):
    """Put characters, a `patrol` or an `area` under an effect for some `rounds`, or with none, until it is ended.

    "invisible", "disguised", "silenced", "asleep" and "lamps out" do what they say. The other fields add to that,
    or make a new one: a `heedless` patrol discovers nobody, and `percent` adds to `skill`. It is secret unless told.
    """

    rounds: Points = 0
    unnoticed: bool = False
    still: bool = False
    heedless: bool = False
    skill: str = ""
    percent: Bonus = 0
    light: Lighting | None = None
    tell: bool = False

    def apply(self, draft: Draft) -> None:
        if not self.name:
            raise RulesError("Give the effect a name.")
        if bool(self.skill) != bool(self.percent):
            raise RulesError("A bonus needs both a skill and a percentage.")
        usual = next((each for name, each in USUAL.items() if plain(name) == plain(self.name)), Effect(self.name))
        effect = replace(
            usual,
            until=draft.state.round + self.rounds - 1 if self.rounds else 0,
            secret=not self.tell,
            unnoticed=usual.unnoticed or self.unnoticed,
            still=usual.still or self.still,
            heedless=usual.heedless or self.heedless,
            skill=self.skill and draft.rules.skill_id(self.skill),
            percent=self.percent,
            light=self.light or usual.light,
        )
        for bearer in (bearers := self.bearers(draft)).values():
            impose(draft, bearer, effect)
        (draft.tell if self.tell else draft.log)("affected", on=list(bearers), effect=effect.name, rounds=self.rounds)


@dataclass
class EndEffect(_OnBearers, kind="end_effect"):
    def apply(self, draft: Draft) -> None:
        bearers = self.bearers(draft).values()
        name = pick(self.name, {effect.name: 0 for each in bearers for effect in effects_on(draft, each)}, "effect")
        for bearer in bearers:
            lift(draft, bearer, lambda effect: effect.name == name)


@dataclass
class Free(Action, kind="free"):
    """Free someone who is held, or with `condition`, end that instead."""

    who: str = ""
    condition: str = ""

    def apply(self, draft: Draft) -> None:
        member = draft.state.member(self.who)
        if self.condition:
            EndEffect(self.condition, [member.name]).apply(draft)
        elif held := [effect.name for effect in member.effects if effect.still]:
            member.effects = tuple(effect for effect in member.effects if not effect.still)
            draft.log("freed", who=member.name, of=held)
        else:
            raise RulesError(f"Nothing is holding {member.name}.")


def _rename(state: State, member: Member, new: str) -> None:
    """Follow a character's new name everywhere, or with none, forget them."""
    old, member.name = member.name, new

    def followed(held: list[str] | tuple[str, ...]) -> list[str]:
        return [new if name == old else name for name in held if new or name != old]

    state.acted, state.seen_hiding = followed(state.acted), followed(state.seen_hiding)
    state.up = "".join(followed([state.up]))
    state.beaten = [replace(each, who=new) if each.who == old and new else each for each in state.beaten]
    state.short_hands = [replace(h, who=name) for h in state.short_hands for name in followed([h.who])]
    state.last_hand, state.last_face_up = (
        h if h and h.who != old else None for h in (state.last_hand, state.last_face_up)
    )
    for thing in state.things_of(old):
        place(state, thing, new, member.area)
    for other in state.party:
        other.carrying = "".join(followed([other.carrying]))
    for guard in state.guards:
        guard.knows = tuple(followed(guard.knows))
    for countdown in state.countdowns:
        countdown.caught = followed(countdown.caught)


@dataclass
class Enlist(Action, kind="enlist"):
    """Bring a sheet into the game: a new character, or a change to one who is in it. `was` is their old name."""

    while_paused: ClassVar[bool] = False
    sheet: dict[str, Any] = field(default_factory=dict)
    was: str = ""

    def apply(self, draft: Draft) -> None:
        state, sheet = draft.state, Character.read(self.sheet)
        member = state.member(self.was) if self.was else next((m for m in state.party if m.name == sheet.name), None)
        check_party([*(other.sheet for other in state.party if other is not member), sheet])
        if not member:
            state.party.append(draft.site.new_member(sheet, state.party[0].area))
            draft.tell("joined", who=sheet.name)
            return
        if member.name != sheet.name:
            draft.tell("renamed", was=member.name, who=sheet.name)
            _rename(state, member, sheet.name)
        gain = draft.rules.stat(sheet, "hit_points") - draft.rules.stat(member.sheet, "hit_points")
        member.sheet, member.hp = sheet, member.hp and max(1, member.hp + gain)
        draft.log("sheet_updated", who=sheet.name)


@dataclass
class Dismiss(Action, kind="dismiss"):
    """Take a character out of the game. What they carried is left where they were."""

    while_paused: ClassVar[bool] = False
    who: str = ""

    def apply(self, draft: Draft) -> None:
        state, member = draft.state, draft.state.member(self.who)
        if not any(other.hp for other in state.party if other is not member):
            raise RulesError(f"A game needs someone standing, and {member.name} is the last.")
        draft.tell("left", who=member.name)
        draft.let_out(member.name)
        state.party.remove(member)
        _rename(state, member, "")


@dataclass
class RemovePatrol(Action, kind="remove_patrol"):
    """Take a patrol off the site without a trace, or bring one back."""

    patrol: str = ""
    removed: bool = True

    def apply(self, draft: Draft) -> None:
        guard = draft.state.guard(self.patrol)
        guard.removed, guard.saw, guard.knows, guard.body, guard.effects = self.removed, 0, (), "", ()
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
            state.round += 1
            state.minutes += draft.rules.rounds.minutes
        state.playing_on = True
        draft.tell("played_on")
