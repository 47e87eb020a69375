"""What hands do for free: taking, handing over and dropping things, carrying a friend, barring a door, a noise."""

from dataclasses import dataclass
from typing import ClassVar

from ...basics.errors import Forbidden, RulesError
from ...basics.names import pick
from ...basics.records import Name
from ..engine.ambush import drawn_by_noise
from ..engine.draft import Draft
from ..engine.effects import impose
from ..engine.passage import is_open_to
from ..engine.position import Effect, Member, Position
from ..engine.site import Site, Way
from ..engine.things import every_thing, is_hidden, is_untouched, lies_in, place, take
from ..model.heist import PRIZE
from .base import Action, Order, acts
from .orders import at_the_door


def thing_named(site: Site, state: Position, name: str) -> str:
    """The prize answers to its own name too."""
    known = {site.label(thing): thing for thing in every_thing(site, state)}
    return name if name in known.values() else known[pick(name, known, "thing")]


@dataclass
class Take(Order, kind="take"):
    """Take a thing, or the prize. One at hand is taken at once; any other on arriving, and the prize in the turn."""

    thing: str = PRIZE
    allow: bool = False

    def plan(self, site: Site, state: Position) -> tuple[Member, str]:
        if self.thing == PRIZE and PRIZE not in site.things:
            raise RulesError("This goal has no prize.")
        thing = thing_named(site, state, self.thing)
        if not (area := lies_in(site, state, thing)):
            raise RulesError(f"There is no taking {site.label(thing)}: someone has it, or it is gone.")
        if is_hidden(site, state, thing) and not self.allow:
            raise Forbidden(f"{thing} is hidden, and has not been found.")
        able = [member for member in state.members(self.who) if member.able]
        for member in sorted(able, key=lambda member: member.area != area):
            if area in (member.area, *member.route[-1:]):
                return member, thing
        raise RulesError(f"Someone has to be in {area} to take {site.label(thing)}, or be on the way.")

    def apply(self, draft: Draft) -> None:
        site, state = draft.site, draft.state
        member, thing = self.plan(site, state)
        if member.area == lies_in(site, state, thing) and not (thing == PRIZE and is_untouched(state, thing)):
            take(draft, member, thing)
            return
        for each in state.party:
            each.taking = tuple(other for other in each.taking if other != thing)
        member.taking += (thing,)
        acts(state, member)
        draft.log("take_ordered", who=member.name, thing=site.label(thing))


@dataclass
class Give(Action, kind="give"):
    """Hand a thing over. With `allow` it comes from anywhere, and a new name makes a new thing."""

    while_paused: ClassVar[bool] = False
    thing: Name = ""
    to: str = ""
    allow: bool = False

    def apply(self, draft: Draft) -> None:
        site, state, to = draft.site, draft.state, draft.state.member(self.to)
        try:
            thing = thing_named(site, state, self.thing)
        except RulesError as error:
            if not self.allow:
                raise Forbidden(error.reason) from None
            thing = self.thing
        giver = state.carried.get(thing, "")
        if not self.allow and (not giver or state.member(giver).area != to.area):
            raise Forbidden(f"Nobody in {to.area} is carrying {site.label(thing)}.")
        place(state, thing, to.name)
        draft.tell("handed_over" if giver else "given", who=giver, to=to.name, thing=site.label(thing))


@dataclass
class Drop(Action, kind="drop"):
    """Put a thing down, or throw it `into` the next area."""

    while_paused: ClassVar[bool] = False
    thing: str = ""
    into: str = ""
    allow: bool = False

    def apply(self, draft: Draft) -> None:
        site, state, thing = draft.site, draft.state, thing_named(draft.site, draft.state, self.thing)
        if thing not in state.carried:
            raise RulesError(f"Nobody is carrying {site.label(thing)}.")
        member = state.member(state.carried[thing])
        area = site.area(self.into) if self.into else member.area
        if area != member.area and not self.allow and not is_open_to(site, state, member.area, area):
            raise Forbidden(f"No open link leads from {member.area} to {area}.")
        place(state, thing, area=area)
        draft.tell("dropped" if area == member.area else "thrown", who=member.name, thing=site.label(thing))
        if area != member.area:  # The players may not know its name.
            draft.log("thing_landed", name=site.label(thing), area=area)


@dataclass
class Carry(Order, kind="carry"):
    """Pick up a `friend` who is down, or with no name, put them down. A carrier cannot move silently or climb."""

    friend: str = ""

    def plan(self, site: Site, state: Position) -> Member:
        members = [member for member in state.members(self.who) if member.able]
        if not self.friend:
            if carrier := next((member for member in members if member.carrying), None):
                return carrier
            raise RulesError("Nobody is being carried.")
        friend = state.member(self.friend)
        if friend.hp or friend.pinned_by:
            raise RulesError(f"{friend.name} is {f'held by {friend.pinned_by}' if friend.pinned_by else 'not down'}.")
        if free := [member for member in members if member.area == friend.area and not member.carrying]:
            # It costs least for one who could not be silent anyway.
            return max(free, key=lambda member: member.sheet.heavy_armour)
        raise RulesError(f"Nobody in {friend.area} has their hands free to carry {friend.name}.")

    def apply(self, draft: Draft) -> None:
        carrier = self.plan(draft.site, draft.state)
        friend = draft.state.member(self.friend or carrier.carrying)
        if bearer := draft.state.bearer_of(friend):
            bearer.carrying = ""
        carrier.carrying, friend.body = friend.name if self.friend else "", "lying"
        if self.friend:  # A climb that was rolled ahead of the turn was rolled with free hands.
            carrier.climbed = ""
        draft.unhide(carrier)
        draft.tell("picked_up" if self.friend else "put_down", who=carrier.name, friend=friend.name)


@dataclass
class Bar(Order, kind="bar"):
    """Bar a link from this side, against patrols too, or lift a bar that is on this side."""

    link: str = ""
    barred: bool = True
    allow: bool = False

    def plan(self, site: Site, state: Position) -> tuple[Member, Way]:
        link = pick(self.link, site.links, "link")
        side = state.barred.get(link)
        if self.barred == bool(side):
            raise RulesError(f"{link} is {'barred already' if side else 'not barred'}.")
        inside = [member.name for member in state.members(self.who) if member.area == side]
        member, way = at_the_door(site, state, inside or self.who, link)
        if side and member.area != side and not self.allow:
            raise Forbidden(f"{link} is barred from the other side.")
        if self.barred and way.climb and not self.allow:
            raise Forbidden(f"{link} is a climb, with no door to bar.")
        return member, way

    def apply(self, draft: Draft) -> None:
        member, way = self.plan(draft.site, draft.state)
        if self.barred:
            draft.state.barred[way.name] = member.area
        else:
            del draft.state.barred[way.name]
        draft.log("barred" if self.barred else "unbarred", who=member.name, link=way.name)


@dataclass
class Noise(Action, kind="noise"):
    """A noise in an area, such as a thrown stone's. The nearest patrol in earshot goes there and stays a while."""

    while_paused: ClassVar[bool] = False
    area: str = ""

    def apply(self, draft: Draft) -> None:
        area = pick(self.area, draft.site.areas, "area")
        if guard := drawn_by_noise(draft.site, draft.state, area):
            until = draft.state.round + draft.rules.patrols.noise_rounds
            impose(draft, guard, Effect("drawn by a noise", until, post=area))
            draft.log("drawn", patrol=guard.name, area=area, back=until + 1)
        else:
            draft.log("noise_unheeded", area=area)
