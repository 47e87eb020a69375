"""What a lone thief might do with a round. The rules have the last word on each."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from ...basics.names import plain
from ...rules.actions.base import Order
from ...rules.actions.handling import Bar, Take
from ...rules.actions.moves import Ambush, Move
from ...rules.actions.orders import Declare, Wait
from ...rules.engine.attempts import obstacles, ruled_out
from ...rules.engine.draft import Draft, no_dice
from ...rules.engine.passage import keys_of, moves, walks_of
from ...rules.engine.position import Check, Member, Pace, Position, Route
from ...rules.engine.senses import search
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.engine.things import in_sight, is_untouched, lies_in
from ...rules.model.heist import OFF_SITE, PRIZE
from ...rules.ruleset import HIDE, HIDE_BODY, LOOK, OPEN_LOCKS, PICK_POCKETS, REMOVE_TRAPS, SEARCH
from .outcomes import freeze, thaw


class Choice(NamedTuple):
    """A move or none, with a check or an ambush or neither. It may `lift` a bar first, and `take` the prize."""

    to: str = ""
    pace: Pace = "cautious"
    skill: str = ""
    obstacle: str = ""
    ambush: str = ""
    lift: str = ""
    take: bool = False


def tools(site: Site) -> list[str]:
    """The things that can help: keys, bonuses and disguises."""
    keys = {plain(way.key) for way in site.links.values() if way.key}
    return [each.name for each in site.heist.things if plain(each.name) in keys or each.percent > 0 or each.fools]


def prize_is_trapped(site: Site, state: Position) -> bool:
    return is_untouched(state, PRIZE) and any(state.is_live(hazard.name) for hazard in site.prize_traps)


class Choices:
    """`plain` holds the thief to one order a round: to sneak, wait, hide or pick a lock, with or without the prize."""

    def __init__(self, site: Site, patrolled: bool, plain: bool) -> None:
        self.site, self.plain, self.tools = site, plain, tools(site)
        # With nothing to hear or see them, it makes no odds whether they sneak or hide.
        self._watched = patrolled or bool(site.hazards)

    def orders(self, choice: Choice, name: str, state: State) -> Iterator[Order]:
        """Each must be applied before the next is asked for."""
        site, member, who = self.site, state.member(name), [name]
        if not member.able:
            return
        yield from self._pick_up(state, name, member.area)
        if choice.lift:
            yield Bar(who, choice.lift, barred=False)
        if choice.ambush:
            yield Ambush(who, choice.ambush, for_good=True, pace=choice.pace)
        elif choice.to:
            spare = not choice.skill or site.rules.rounds.checks_per_turn > 1
            sneak = self._watched and spare and not site.rules.rounds.is_loud(choice.pace)
            yield Move(who, choice.to, sneak, choice.pace)
        elif member.route or not choice.skill:
            yield Wait(who)
        if choice.skill:
            yield Declare(who, choice.skill, choice.obstacle)
        if member.route:
            yield from self._pick_up(state, name, member.route[-1])
        if choice.take:
            yield Take(who)

    def _pick_up(self, state: State, name: str, area: str) -> Iterator[Order]:
        return (Take([name], thing) for thing in in_sight(self.site, state, self.tools, area))

    def alone(self, state: State) -> list[Choice]:
        """Those that do not depend on the patrols."""
        site, (member,) = self.site, state.party
        if not member.able:
            return [Choice()]
        checks = [(skill, at) for skill, at in self._checks(state, member) if self._may(state, member, skill, at)]
        found = [Choice(skill=skill, obstacle=at) for skill, at in checks]
        for move in self._moves(state, member):
            found.append(move)
            found += [move._replace(skill=skill, obstacle=at) for skill, at in checks if not self.plain]
        if self._watched and member.area != OFF_SITE and self._may(state, member, HIDE, ""):
            found.append(Choice(skill=HIDE))
        found.append(Choice())
        prize = lies_in(site, state, PRIZE) if PRIZE in site.things else ""
        at_hand = [choice for choice in found if prize and prize in (member.area, choice.to)]
        taking = [choice._replace(take=True) for choice in at_hand if choice.skill != PICK_POCKETS]
        # Leaving the prize lie can only pay if taking it sets something off.
        return taking + (found if prize_is_trapped(site, state) else [each for each in found if each not in at_hand])

    def against_patrols(self, state: State, alone: list[Choice]) -> Iterator[Choice]:
        member = state.party[0]
        if self.plain or not member.able:
            return
        bare = [choice for choice in alone if not choice.skill]
        for guard in state.guards:
            if guard.body == "lying" and guard.at == member.area:
                yield from (choice._replace(skill=HIDE_BODY, obstacle=guard.name) for choice in bare)
            elif not guard.out_of_it:
                off_schedule = state.alarm or guard.effects or self.site.hinders(state)
                comes = member.area != OFF_SITE and (off_schedule or member.area in (guard.at, *guard.leg(state.round)))
                reaching = (choice for choice in bare if choice.to == guard.at or (comes and not choice.to))
                yield from (choice._replace(ambush=guard.name) for choice in reaching)

    def _may(self, state: State, member: Member, skill: str, obstacle: str) -> bool:
        return not ruled_out(self.site, state, member, Check(skill, obstacle))

    def _moves(self, state: State, member: Member) -> Iterator[Choice]:
        """No faster than it takes to get there in one round, since haste is never safer."""
        site, area = self.site, member.area
        keys = {*keys_of(site, state, [member]), *map(plain, in_sight(site, state, self.tools, area))}
        done: set[Route] = set()
        for lift in ("", *(link for link, side in state.barred.items() if side == area)):
            lifted = copy(state)
            lifted.barred = {link: side for link, side in state.barred.items() if link != lift}
            for pace in list(site.paces)[:1] if self.plain else sorted(site.paces, key=site.paces.__getitem__):
                for to, route in moves(site, lifted, area, pace, keys).items():
                    if route not in done:
                        gone = member.feet_gone if member.route[:1] == route[:1] else 0
                        if len(walks_of(site, area, route, pace, gone)) == 1:
                            done.add(route)
                        yield Choice(to, pace, lift=lift)

    def _checks(self, state: State, member: Member) -> Iterator[tuple[str, str]]:
        site, area = self.site, member.area
        yield from ((OPEN_LOCKS, link) for link in obstacles(site, state, area, OPEN_LOCKS))
        if self.plain:
            return
        for skill in (REMOVE_TRAPS, *([PICK_POCKETS] if prize_is_trapped(site, state) else [])):
            yield from ((skill, obstacle) for obstacle in obstacles(site, state, area, skill))
        if not (site.hazards or any(way.secret for way in site.links.values()) or self.tools):
            return
        before, finds = freeze(state), {freeze(state)}
        for skill in (SEARCH, LOOK) if site.rules.traps.percentile else (SEARCH,):
            for link in ("", *obstacles(site, state, area, skill)) if self._may(state, member, skill, "") else ():
                draft = Draft(site, after := thaw(before), no_dice, no_dice, quiet=True)
                search(draft, member, site.way_from(area, link) if link else None, for_traps=skill == SEARCH)
                after.found_things = [name for name in after.found_things if name in (*self.tools, *state.found_things)]
                if (find := freeze(after)) not in finds:
                    finds.add(find)
                    yield skill, link
            finds = {before}
