"""Orders to go somewhere. Nothing lands until the referee's turn."""

from dataclasses import dataclass, field
from typing import Annotated

from ...basics.errors import Forbidden, RulesError
from ...basics.records import Loose
from ..engine.attempts import best_at, has_check_left, ruled_out, unable
from ..engine.draft import Draft
from ..engine.passage import keys_at, keys_of, passage, route_to, walks_of
from ..engine.patrols import forecast
from ..engine.position import Check, Member, Pace, Position, Route
from ..engine.site import Site, Way
from ..engine.turn import SNEAK
from ..ruleset import AMBUSH, CLIMB, HIDE, MOVE_SILENTLY, OPEN_LOCKS
from .base import Order, acts, names

_SHUT = {"secret": "a secret door that has not been found", "one-way": "one-way, from the other side"}


@dataclass(slots=True)
class Going:
    """What a move comes to for those who start in one area. `checks` has all of each one's for this turn."""

    members: list[Member]
    route: Route
    checks: dict[str, list[Check]]
    waved_through: bool = False
    behind: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Move(Order, kind="move"):
    """Adds the checks that a lock or a climb calls for. `sneak` adds Move Silently for those who can."""

    to: str = ""
    sneak: bool = False
    pace: Annotated[Pace, Loose] = "cautious"
    allow: bool = False

    def plan(self, site: Site, state: Position) -> tuple[list[Going], list[tuple[list[Member], RulesError]]]:
        """Those who go and, in a split party, those who cannot."""
        to, groups = site.area(self.to), dict[str, list[Member]]()
        for member in state.members(self.who):
            if not member.able:
                raise RulesError(unable(member))
            if member.area != to:
                groups.setdefault(member.area, []).append(member)
        if not groups:
            raise RulesError(f"They are at {to} already.")
        goings, stranded = [], []
        for members in groups.values():
            try:
                goings.append(self._going(site, state, members, self._route(site, state, members, to)))
            except RulesError as error:
                stranded.append((members, error))
        if not goings:
            raise max((error for _, error in stranded), key=lambda error: isinstance(error, Forbidden))
        return goings, stranded

    def apply(self, draft: Draft) -> None:
        goings, stranded = self.plan(draft.site, draft.state)
        for going in goings:
            for member in going.members:
                route = () if member.name in going.behind else going.route
                if member.route[:1] != route[:1]:
                    member.feet_gone = 0
                member.route, member.pace, member.checks = route, self.pace, going.checks[member.name]
                member.waved_through, member.sneaking = going.waved_through, self.sneak
                acts(draft.state, member)
            if not draft.quiet:
                who = [member.name for member in going.members if member.route]
                what = "sneak_ordered" if self.sneak else "move_ordered"
                pace = "" if self.pace == "cautious" else self.pace
                draft.log(what, who=who, to=going.route[-1], pace=pace, notes=" ".join(dict.fromkeys(going.notes)))
        for members, error in stranded:
            draft.log("stranded", who=names(members), why=str(error))

    def _route(self, site: Site, state: Position, members: list[Member], to: str) -> Route:
        area = members[0].area
        way = site.ways[area].get(to)
        shut = passage(state, way).shut if way else ""
        # Only a pace that covers several links could find a better way than the direct one.
        if way and not shut and site.paces[self.pace] < 2 * site.shortest_link:
            return (to,)
        if route := route_to(site, state, members, self.pace, to):
            return route
        if not way:
            raise RulesError(f"No open link leads from {area} to {to}. The referee can put them there.")
        if not self.allow:
            raise Forbidden(f"{way.name} is {_SHUT.get(shut, shut)}.")
        return (to,)

    def _going(self, site: Site, state: Position, members: list[Member], route: Route) -> Going:
        way = site.ways[members[0].area][route[0]]
        kept = {m.name: [check for check in m.checks if not _belongs_to_a_move(site, check, way)] for m in members}
        going, through = Going(members, route, kept), passage(state, way, keys_at(site, state, way.start))
        if through.shut:
            going.waved_through = True
            going.notes.append(f"{way.name} is {through.shut}, and the referee lets them through.")
        for skill in through.checks:
            self._overcome(site, state, going, way, Check(skill, way.name))
        for member in members if self.sneak and MOVE_SILENTLY in site.rules.skills else ():
            checks = kept[member.name]
            settled = member.quiet or MOVE_SILENTLY in member.made
            if settled or member.name in going.behind or any(check.skill == MOVE_SILENTLY for check in checks):
                continue
            if reason := ruled_out(site, state, member, SNEAK, self.pace):
                going.notes.append(reason)
            elif has_check_left(site, checks, MOVE_SILENTLY):
                checks.append(SNEAK)
            else:
                going.notes.append(f"{member.name} has no check left for moving silently.")
        return going

    def _overcome(self, site: Site, state: Position, going: Going, way: Way, check: Check) -> None:
        """One picks a lock for all, and each climbs alone."""

        def has_it(checks: list[Check]) -> bool:
            return any(each.skill == check.skill and each.obstacle == way.name for each in checks)

        due = [member for member in going.members if not (member.feet_gone and member.route[0] == way.end)]
        if check.skill == CLIMB:
            due = [member for member in due if member.climbed != way.name and not has_it(going.checks[member.name])]
        elif due and not any(has_it(member.checks) for member in state.party):
            due = [best_at(site, state, due, check, {name for name, checks in going.checks.items() if checks})]
        else:
            due = []
        reasons = {}
        for member in due:
            others = [each for each in going.checks[member.name] if each.obstacle != way.name]
            busy = f"{way.name} needs a check, and {member.name} has already used this turn's."
            if reason := ruled_out(site, state, member, check) or ("" if has_check_left(site, others, "") else busy):
                reasons[member.name] = reason
            else:
                going.checks[member.name].append(check)
        some_climb = check.skill == CLIMB and len(reasons) < len(going.members)
        for name, reason in reasons.items():
            if self.allow and check.skill in site.rules.skills:
                going.checks[name].append(Check(check.skill, way.name, allow=True))
                going.notes.append(f"The referee lets {name} try {way.name}.")
            elif self.allow:
                going.waved_through = True
                going.notes.append(f"The referee lets them through {way.name}.")
            elif some_climb:
                going.behind.append(name)
                going.notes.append(f"{reason} They stay behind.")
            else:
                raise Forbidden(reason)


def _belongs_to_a_move(site: Site, check: Check, way: Way) -> bool:
    """A new move replaces the checks of an earlier one, and ends any plan to hide."""
    if check.skill in (OPEN_LOCKS, CLIMB):
        return check.obstacle in site.links and check.obstacle != way.name
    return check == SNEAK or check.skill == HIDE


@dataclass
class Ambush(Order, kind="ambush"):
    """Attack a patrol where it is, or lie in wait if it is coming. A pass knocks it out, or takes it out `for_good`."""

    patrol: str = ""
    for_good: bool = False
    sneak: bool = True
    pace: Annotated[Pace, Loose] = "cautious"

    def plan(self, site: Site, state: Position) -> list[tuple[Member, Route]]:
        """The attackers, each with the way to the patrol, or none for one who waits for it."""
        guard, attackers = state.guard(self.patrol), list[tuple[Member, Route]]()
        members, coming = state.members(self.who), [guard.at]
        if any(member.area != guard.at for member in members):
            coming += forecast(site, state, 1)[0].get(guard.name, ())
        for member in members:
            if reason := ruled_out(site, state, member, Check(AMBUSH, guard.name)):
                raise RulesError(reason)
            if member.area in coming:
                attackers.append((member, ()))
            elif route := route_to(site, state, [member], self.pace, guard.at):
                clear = passage(state, site.ways[member.area][route[0]], keys_of(site, state, [member])).clear
                if clear and len(walks_of(site, member.area, route, self.pace)) == 1:
                    attackers.append((member, route))
        if not attackers:
            raise RulesError(f"{guard.name} is in {guard.at}, and out of their reach this round.")
        return attackers

    def apply(self, draft: Draft) -> None:
        state, guard = draft.state, draft.state.guard(self.patrol)
        attackers = self.plan(draft.site, state)
        for member, route in attackers:
            member.route, member.feet_gone, member.pace, member.waved_through = route, 0, self.pace, False
            sneaks = route and self.sneak and not member.quiet and MOVE_SILENTLY not in member.made
            # One that was declared may have a typed roll or a modifier.
            declared = [check for check in member.checks if route and check.skill == MOVE_SILENTLY and check != SNEAK]
            member.checks = declared or ([SNEAK] if sneaks and not ruled_out(draft.site, state, member, SNEAK) else [])
            member.checks.append(Check(AMBUSH, guard.name, for_good=self.for_good))
            acts(state, member)
        draft.log("ambush_ordered", who=[m.name for m, _ in attackers], patrol=guard.name, for_good=self.for_good)
