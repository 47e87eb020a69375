"""What the players declare. Nothing here is resolved until the referee's turn."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ..engine.checks import PRIZE, chance_for, ruled_out, title
from ..engine.draft import Action, Play
from ..engine.site import Pace, Route, Site, Way
from ..engine.state import Check, Light, Member, State
from ..errors import Forbidden, RulesError, plain
from ..model.records import Loose, Tidy
from ..ruleset import SEARCH

SNEAK = Check("move_silently")
Modifier = Annotated[int, Field(ge=-200, le=200), Tidy]


@dataclass
class Order(Action):
    """An order for the characters in `who`, or with no names, for all who can act."""

    while_paused: ClassVar[bool] = False
    who: list[str] = field(default_factory=list)


def _acts(state: State, member: Member) -> None:
    if member.name not in state.acted:
        state.acted.append(member.name)
    if state.up == member.name:
        state.up = ""


def _names(members: list[Member]) -> str:
    return ", ".join([member.name for member in members])


@dataclass
class NameNext(Action):
    """Popcorn order: say who acts next."""

    who: str = ""

    def apply(self, play: Play) -> None:
        # Players ask for this, so it may be refused only for what they can see.
        member = play.state.member(self.who)
        if member.hp <= 0:
            raise RulesError(f"{member.name} is down, and cannot act.")
        if member.name in play.state.acted:
            raise RulesError(f"{member.name} has already acted this round.")
        play.state.up = member.name


@dataclass
class Move(Order):
    """Adds the checks that a lock or a climb calls for. `sneak` adds Move Silently for those who can."""

    to: str = ""
    sneak: bool = False
    pace: Annotated[Pace, Loose] = "cautious"
    allow: bool = False

    def apply(self, play: Play) -> None:
        to = play.site.area(self.to)
        groups: dict[str, list[Member]] = {}
        for member in play.members(self.who):
            if member.hp <= 0 or member.held_by:
                raise RulesError(ruled_out(play.site, play.state, member, SNEAK))
            if member.area != to:
                groups.setdefault(member.area, []).append(member)
        if not groups:
            raise RulesError(f"They are at {to} already.")
        stranded = []
        for area, members in groups.items():
            if route := self._route(play, area, to):
                self._send(play, members, route)
            else:
                stranded.append(area)
                play.log("order", f"{_names(members)} cannot reach {to} from {area}.")
        if len(stranded) == len(groups):
            raise RulesError(f"No open link leads from {' or '.join(groups)} to {to}. The referee can put them there.")

    def _route(self, play: Play, area: str, to: str) -> Route:
        site, state = play.site, play.state
        way = site.ways[area].get(to)
        # Only a pace that covers several links could find a better way than the direct one.
        if way and way.name not in state.closed and site.paces[self.pace] < 2 * site.shortest_link:
            return (to,)
        route = site.moves(area, self.pace, state.opened, state.closed).get(to, ())
        if way and not route and not self.allow:
            raise Forbidden(f"{way.name} is blocked.")
        return route or (to,) * bool(way)

    def _send(self, play: Play, members: list[Member], route: Route) -> None:
        site, state, rules = play.site, play.state, play.rules
        way = site.ways[members[0].area][route[0]]
        blocked = way.name in state.closed
        for member in members:
            if member.route[:1] != route[:1]:
                member.feet_gone = 0
            member.route, member.pace, member.waved_through, member.sneaking = route, self.pace, blocked, self.sneak
            if member.checks:
                member.checks = [check for check in member.checks if not _belongs_to_a_move(site, check, way)]
            _acts(state, member)
        if way.climb or (way.lock and way.name not in state.opened):
            self._overcome(play, [member for member in members if not member.feet_gone], way)
        excuses = []
        for member in members if self.sneak and SNEAK.skill in rules.skills else ():
            if not member.route:
                continue
            if len(member.checks) >= rules.rounds.checks_per_turn:
                excuses.append(f"{member.name} has no check left for moving silently.")
            elif reason := ruled_out(site, state, member, SNEAK):
                excuses.append(reason)
            else:
                member.checks.append(SNEAK)
        if not play.quiet:
            going, verb = _names([member for member in members if member.route]), "sneak" if self.sneak else "move"
            play.log("order", " ".join([f"{going}: {verb} to {route[-1]}.", *excuses]))

    def _overcome(self, play: Play, members: list[Member], way: Way) -> None:
        site, state = play.site, play.state
        lock, climb = Check("open_locks", way.name), Check("climb", way.name)
        picked = any(c.skill == lock.skill and c.obstacle == way.name for m in state.party for c in m.checks)
        needs = []
        if way.lock and way.name not in state.opened and not picked and members:
            needs.append((best_at(site, state, members, lock), lock))
        if way.climb:
            unready = (m for m in members if m.climbed != way.name and all(c.skill != "climb" for c in m.checks))
            needs += [(member, climb) for member in unready]
        for member, check in needs:
            others = [each for each in member.checks if each.obstacle != way.name]
            if check.skill not in play.rules.skills:
                reason = f"{way.name} needs a skill that {play.rules.name} lacks."
            elif len(others) >= play.rules.rounds.checks_per_turn and not self.allow:
                raise Forbidden(f"{way.name} needs a check, and {member.name} has already used this turn's.")
            else:
                reason = ruled_out(site, state, member, check)
            if not reason:
                member.checks.append(check)
            elif check is climb and not self.allow and self._others_can_climb(play, members, climb):
                member.route = ()
                play.log("order", f"{reason} They stay behind.")
            elif not self.allow:
                raise Forbidden(reason)
            elif check is lock:
                state.opened.append(way.name)
            else:
                member.waved_through = True

    @staticmethod
    def _others_can_climb(play: Play, members: list[Member], climb: Check) -> bool:
        site = play.site
        return climb.skill in play.rules.skills and any(not ruled_out(site, play.state, m, climb) for m in members)


def _belongs_to_a_move(site: Site, check: Check, way: Way) -> bool:
    """A new move replaces the checks of an earlier one, and ends any plan to hide."""
    if check.skill in ("open_locks", "climb"):
        return check.obstacle in site.links and check.obstacle != way.name
    return check == SNEAK or check.skill == "hide_in_shadows"


def best_at(site: Site, state: State, members: list[Member], check: Check) -> Member:
    """Whoever is allowed the check, has one to spare, and is likeliest to pass."""

    def rank(member: Member) -> tuple[bool, bool, float]:
        chance = chance_for(site, member, check)
        return bool(ruled_out(site, state, member, check)), bool(member.checks), -chance.ease

    return min(members, key=rank) if check.skill in site.rules.skills else members[0]


def obstacles(site: Site, state: State, area: str, skill: str) -> list[str]:
    """What a skill can be used on from an area."""
    ways = site.ways[area].values()
    if skill == "open_locks":
        return [way.name for way in ways if way.lock and way.name not in state.opened]
    if skill == "climb":
        return [way.name for way in ways if way.climb]
    if skill == "remove_traps":
        return [hazard.name for hazard in site.hazards_near(area) if state.hazards.get(hazard.name) == "found"]
    return [PRIZE] if skill == "pick_pockets" and prize_at(site, state) == area else []


def prize_at(site: Site, state: State) -> str:
    goal = site.heist.goal
    return goal.area if goal.kind == "prize" and not state.prize else ""


@dataclass
class Attempt(Order):
    """What a declared check and an immediate one share."""

    skill: str = ""
    obstacle: Annotated[str, Field(max_length=200)] = ""
    modifier: Modifier = 0
    victim: Annotated[int, Field(ge=0, le=100)] = 0
    allow: bool = False

    def check_for(self, site: Site, state: State, member: Member) -> Check:
        skill = SEARCH if plain(self.skill) == SEARCH else site.rules.skill_id(self.skill)
        known = obstacles(site, state, member.area, skill)
        obstacle = self.obstacle
        if obstacle:
            named = (name for name in (*known, *site.links, *site.hazards) if plain(name) == plain(obstacle))
            obstacle = next(named, obstacle)
        elif len(known) == 1 and known != [PRIZE]:
            obstacle = known[0]
        return Check(skill, obstacle, self.modifier, self.victim, self.allow)

    def objection(self, play: Play, member: Member, check: Check) -> str:
        return ruled_out(play.site, play.state, member, check)

    def attempts(self, play: Play) -> list[tuple[Member, Check]]:
        """Who makes the check. In a group, those who cannot are left out, and the log says why."""
        able, reasons = [], []
        for member in play.members(self.who):
            check = self.check_for(play.site, play.state, member)
            if not self.allow and (reason := self.objection(play, member, check)):
                reasons.append(reason)
            else:
                able.append((member, check))
        why = " ".join(dict.fromkeys(reasons))
        if not able:
            raise Forbidden(why)
        if why:
            play.log("check", why)
        return able


@dataclass
class Declare(Attempt):
    """A check for the referee's turn."""

    def objection(self, play: Play, member: Member, check: Check) -> str:
        if check.skill == "hide_in_shadows" and member.route:
            return f"{member.name} is moving, and only someone who stays put can hide."
        others = [each for each in member.checks if each.skill != check.skill]
        return super().objection(play, member, check) or _too_many(play, member, len(others))

    def apply(self, play: Play) -> None:
        for member, check in self.attempts(play):
            member.checks = [each for each in member.checks if each.skill != check.skill] + [check]
            play.log("order", f"{title(play.site, member.name, check)}.")
        # Those who were ruled out have had their say too: a gap in the turn order would give that away.
        for member in play.members(self.who):
            _acts(play.state, member)


def _too_many(play: Play, member: Member, used: int) -> str:
    most = play.rules.rounds.checks_per_turn
    return f"{member.name} has used this turn's {'check' if most == 1 else f'{most} checks'}." * (used >= most)


@dataclass
class Take(Order):
    """Take the prize, before moving off or on arriving. It needs no roll, so a sneak can go with it."""

    def apply(self, play: Play) -> None:
        area = prize_at(play.site, play.state)
        if not area:
            raise RulesError("There is no prize left to take.")
        members = [m for m in play.members(self.who) if m.able and area in (m.area, *m.route[-1:])]
        if not members:
            raise RulesError(f"The prize is in {area}. Someone has to be there, or be on the way.")
        members[0].taking = True
        _acts(play.state, members[0])
        play.log("order", f"{members[0].name}: take the prize.")


@dataclass
class Wait(Order):
    """Stay put and do nothing, in place of any earlier orders."""

    def apply(self, play: Play) -> None:
        members = play.members(self.who)
        for member in members:
            member.route, member.feet_gone, member.checks, member.taking = (), 0, [], False
            _acts(play.state, member)
        play.log("order", f"{_names(members)}: wait.")


@dataclass
class Kindle(Action):
    """Light a torch or a lantern, or douse one with "none". It is free, and happens at once."""

    while_paused: ClassVar[bool] = False
    who: str = ""
    light: Annotated[Light | Literal["none"], Loose] = "torch"

    def apply(self, play: Play) -> None:
        member = play.state.member(self.who)
        if self.light == "none":
            play.tell(f"{member.name} douses the {member.lit or 'light'}.", "order")
            member.lit = None
            return
        member.lit, member.hidden = self.light, False
        member.fuel[self.light] = member.fuel.get(self.light) or getattr(play.rules.lights, self.light)
        play.tell(f"{member.name} lights a {self.light}.", "order")
