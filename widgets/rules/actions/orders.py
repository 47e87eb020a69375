"""What the players declare besides a move, and whose turn it is."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field, PlainValidator, TypeAdapter

from ...basics.errors import Forbidden, RulesError
from ...basics.names import pick, plain
from ...basics.records import Words
from ..engine.attempts import AIMED, has_check_left, obstacles, ruled_out, unable
from ..engine.chances import chance_for, skill_of
from ..engine.draft import Draft
from ..engine.passage import passage
from ..engine.position import Check, Member, Position
from ..engine.senses import peek
from ..engine.site import Site, Way
from ..mechanics.contract import Roll
from ..model.heist import PRIZE
from ..ruleset import AMBUSH, HIDE, HIDE_BODY, OTHER_CHECKS
from .base import Action, Modifier, Order, Short, acts, names

_MODIFIER = TypeAdapter[int](Modifier, config={"defer_build": True})
_BY_NAME = {plain(name): key for key, title in OTHER_CHECKS.items() if key != AMBUSH for name in (key, title)}


def _points_or_percent(typed: object) -> int | str:
    number = _MODIFIER.validate_python(typed)
    return f"{number:+}%" if str(typed).strip().endswith("%") else number


@dataclass
class NameNext(Action, kind="name_next"):
    """Popcorn order: say who acts next."""

    who: str = ""

    def apply(self, draft: Draft) -> None:
        # Players ask for this, so it may be refused only for what they can see.
        member = draft.state.member(self.who)
        if member.hp <= 0:
            raise RulesError(f"{member.name} is down, and cannot act.")
        if member.name in draft.state.acted:
            raise RulesError(f"{member.name} has already acted this round.")
        draft.state.up = member.name


@dataclass
class Attempt(Order):
    """What a declared check and an immediate one share. `rolled` is real dice, one total a character.

    To aim a listen or a search, give a link as its `obstacle`. A `modifier` is in the skill's own unit, or else
    in percent, as "+20%".
    """

    skill: str = ""
    obstacle: Short = ""
    modifier: Annotated[int | str, PlainValidator(_points_or_percent)] = 0
    victim: Annotated[int, Field(ge=0, le=100)] = 0
    allow: bool = False
    rolled: Short = ""

    def check_for(self, site: Site, state: Position, member: Member, rolled: str = "") -> Check:
        own = self.skill in site.rules.skills
        skill = self.skill if own else _BY_NAME.get(plain(self.skill)) or site.rules.skill_id(self.skill)
        obstacle = self.obstacle
        if obstacle:
            known = {name: name for name in (*site.links, *site.hazards, *obstacles(site, state, member.area, skill))}
            if PRIZE in site.things:
                known |= {PRIZE: PRIZE, site.label(PRIZE): PRIZE}
            obstacle = known.get(obstacle) or next((known[n] for n in known if plain(n) == plain(obstacle)), obstacle)
        elif skill not in AIMED and len(only := obstacles(site, state, member.area, skill)) == 1 and only != [PRIZE]:
            obstacle = only[0]
        points = 0 if skill == HIDE_BODY else _points_or_percent(self.modifier)  # That takes no roll.
        if isinstance(points, str):
            points = skill_of(site.rules, member.sheet, skill).how.points(int(points[:-1]), site.rules.hand)
        return Check(skill, obstacle, points, self.victim, self.allow, rolled)

    def objection(self, site: Site, state: Position, member: Member, check: Check) -> str:
        return ruled_out(site, state, member, check)

    def plan(self, site: Site, state: Position) -> tuple[list[tuple[Member, Check]], str]:
        """Who makes the check. In a group, those who cannot are left out, for the reasons given."""
        able, reasons = [], []
        for member in state.members(self.who):
            check = self.check_for(site, state, member)
            if not self.allow and (reason := self.objection(site, state, member, check)):
                reasons.append(reason)
            else:
                able.append((member, check))
        why = " ".join(dict.fromkeys(reasons))
        if not able:
            raise Forbidden(why)
        return self._with_rolls(site, state, able) if self.rolled else able, why

    def _with_rolls(self, site: Site, state: Position, able: list[tuple[Member, Check]]) -> list[tuple[Member, Check]]:
        totals = self.rolled.replace(",", " ").replace(";", " ").split()
        if len(totals) != len(able):
            who = ", ".join(member.name for member, _ in able)
            raise RulesError(f"Type one roll for each of: {who}. You typed {len(totals)}.")
        for (member, check), total in zip(able, totals, strict=True):
            if not isinstance(chance := chance_for(site, state, member, check), Roll):
                raise RulesError("This skill is dealt. Turn on real dice to enter the cards one by one.")
            chance.dice.read_total(total)
        return [(m, self.check_for(site, state, m, total)) for (m, _), total in zip(able, totals, strict=True)]


@dataclass
class Declare(Attempt, kind="declare"):
    """A check for the referee's turn."""

    def objection(self, site: Site, state: Position, member: Member, check: Check) -> str:
        if check.skill == HIDE and member.route:
            return f"{member.name} is moving, and only someone who stays put can hide."
        if reason := ruled_out(site, state, member, check):
            return reason
        if has_check_left(site, member.checks, check.skill):
            return ""
        most = site.rules.rounds.checks_per_turn
        return f"{member.name} has used this turn's {'check' if most == 1 else f'{most} checks'}."

    def apply(self, draft: Draft) -> None:
        able, why = self.plan(draft.site, draft.state)
        if why:
            draft.log("left_out", why=why)
        for member, check in able:
            if check.skill in member.made and not (check.obstacle or check.rolled or check.allow):
                draft.log("already_rolled", who=member.name, skill=check.skill)
                continue
            member.checks = [*(each for each in member.checks if each.skill != check.skill), check]
            draft.log("check_ordered", who=member.name, skill=check.skill, obstacle=check.obstacle, rolled=check.rolled)
        # Those who were ruled out have had their say too: a gap in the turn order would give that away.
        for member in draft.state.members(self.who):
            acts(draft.state, member)


@dataclass
class Wait(Order, kind="wait"):
    """Stay put and do nothing, in place of any earlier orders."""

    def plan(self, site: Site, state: Position) -> list[Member]:
        return state.members(self.who)

    def apply(self, draft: Draft) -> None:
        members = self.plan(draft.site, draft.state)
        for member in members:
            member.halt()
            member.checks, member.taking, member.improvising = [], (), ""
            acts(draft.state, member)
        draft.log("wait_ordered", who=names(members))


@dataclass
class Improvise(Order, kind="improvise"):
    """Anything else, in the players' words. The turn brings it up for the referee to rule on."""

    text: Annotated[Words, Field(min_length=1)] = ""

    def plan(self, site: Site, state: Position) -> list[Member]:
        if not self.text:
            raise RulesError("Say what they do.")
        return state.members(self.who)

    def apply(self, draft: Draft) -> None:
        members = self.plan(draft.site, draft.state)
        for member in members:
            member.improvising = self.text
            acts(draft.state, member)
        draft.log("improvisation_ordered", who=names(members), text=self.text)


def at_the_door(site: Site, state: Position, who: list[str], link: str) -> tuple[Member, Way]:
    """The first of these who is at an end of a link and can act, with the link as they see it."""
    link, members = pick(link, site.links, "link"), state.members(who)
    for member in members:
        if member.able and (way := site.way_from(member.area, link)) and passage(state, way).shut != "secret":
            return member, way
    raise RulesError(unable(members[0]) or f"Nobody is at {link}, or it has not been found.")


@dataclass
class Peek(Order, kind="peek"):
    """Look through a link. It needs no roll, and is answered at once."""

    link: str = ""

    def plan(self, site: Site, state: Position) -> tuple[Member, Way]:
        member, way = at_the_door(site, state, self.who, self.link)
        if passage(state, way).shut == "blocked":
            raise RulesError(f"{way.name} is blocked.")
        return member, way

    def apply(self, draft: Draft) -> None:
        peek(draft, *self.plan(draft.site, draft.state))


@dataclass
class Kindle(Action, kind="kindle"):
    """Light one of the ruleset's lights, or douse one with "none". It is free, and happens at once."""

    while_paused: ClassVar[bool] = False
    who: str = ""
    light: str = "torch"

    def apply(self, draft: Draft) -> None:
        member, lights = draft.state.member(self.who), dict(draft.rules.lights)
        if (light := pick(self.light, (*lights, "none"), "light")) == "none":
            draft.tell("doused", who=member.name, light=member.lit or "light")
            member.lit = None
            return
        member.lit = light
        draft.unhide(member)
        if rounds := member.fuel.get(light) or lights[light]:
            member.fuel[light] = rounds
        draft.tell("kindled", who=member.name, light=light)
