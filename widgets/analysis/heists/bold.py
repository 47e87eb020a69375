"""The bold plan, and what the others build on: keeping groups, knowing the ground, and turning a step into orders."""

from collections.abc import Hashable, Iterator
from typing import Any

from ...basics.dice import Roller
from ...rules.actions.base import Action
from ...rules.actions.handling import Bar, Take
from ...rules.actions.legal import refusal
from ...rules.actions.moves import Move
from ...rules.actions.orders import Declare
from ...rules.engine.attempts import best_at
from ...rules.engine.goals import Left
from ...rules.engine.position import Check, Guard, Member, Position, Route
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.engine.things import in_sight
from ...rules.model.heist import OFF_SITE
from ...rules.ruleset import OPEN_LOCKS
from .choices import tools
from .ground import Areas, Ground, Step, ways_of
from .jobs import Pulse, unwatched
from .memory import Memory, News
from .plans import Stuck

OUTSIDE: Areas = frozenset([OFF_SITE])
LEAVING = Left(leave=True)
# How many areas' worth of grounds are remembered.
_MOST_KEPT = 10_000


class Group:
    """Those who are in one area and on one errand, for one round."""

    __slots__ = ("area", "members", "who")

    def __init__(self, members: list[Member]) -> None:
        self.members, self.area, self.who = members, members[0].area, [member.name for member in members]


def _the_first(key: str, sides: int) -> int:
    return 1


class Bold:
    knows_secrets = False

    def __init__(self, site: Site, last: int) -> None:
        """No win comes after round `last`."""
        self.site, self.last, self.tools = site, last, tools(site)
        self.pulse: Pulse = unwatched
        self.whim: Roller = _the_first
        self.memory = Memory(site)
        self._grounds: dict[tuple[object, ...], Ground] = {}
        self._links = {area: [way.name for way in ways.values()] for area, ways in site.ways.items()}

    def start(self, state: State) -> None:
        self.memory, self.whim = Memory(self.site), _the_first

    def take_in(self, news: News) -> None:
        self.memory.take_in(news)

    def mind(self) -> Hashable:
        return self.memory.frozen()

    def resume(self, mind: Any) -> None:
        self.memory.thaw(mind)

    def orders(self, state: State, news: News) -> Iterator[Action]:
        left, groups, stuck = self.site.goal.left(state), dict[tuple[str, Route, Left], list[Member]](), []
        for member, errand in self._errands(state, left):
            groups.setdefault((member.area, member.route, errand), []).append(member)
        for (area, route, errand), members in groups.items():
            if state.closed or state.barred or self.memory.barred:
                self.memory.look_at(state, self._links[area])
            group = Group(members)
            try:
                yield from self._go_on(state, group) if route else self._lead(state, news, group, errand)
            except Stuck as no_way:
                stuck.append(no_way)
        # While there is something to take or kill, anyone can do it. After that, all have to get through.
        if stuck and (len(stuck) == len(groups) or not (left.take or left.kill)):
            raise stuck[0]

    def _errands(self, state: State, left: Left) -> list[tuple[Member, Left]]:
        return [(member, left) for member in state.party if member.able]

    def _go_on(self, state: State, group: Group) -> Iterator[Action]:
        """They are part of the way along a link."""
        if group.members[0].pace != "running" and self._hurries(state):
            move = Move(group.who, group.members[0].route[-1], not self.site.rules.rounds.is_loud("running"), "running")
            if not refusal(self.site, state, move):
                yield move

    def _hurries(self, state: State) -> bool:
        return self.site.goal.left(state) == LEAVING and bool(state.alarm or self._watchers(state))

    def _watchers(self, state: State) -> list[Guard]:
        """Those that have discovered someone, and are about to raise the alarm."""
        return [guard for guard in state.guards if guard.saw and guard.knows]

    def _lead(self, state: State, news: News, group: Group, left: Left) -> Iterator[Action]:
        if self.tools:
            yield from self._pick_up(state, group)
        if left.take and left.area == group.area:
            yield Take(group.who)
            left = LEAVING
        ground = self.ground(state, group.members)
        targets = self._targets(group, left, ground)
        if not ground.leads(group.area, targets):
            raise Stuck(*ground.in_the_way(group.area, targets))
        if group.area not in targets:
            step = ground.toward(targets, "running" if self._hurries(state) else "cautious")[group.area]
            yield from self._take_step(state, group, step)
            yield from self._take_on_arrival(group, left)

    def _targets(self, group: Group, left: Left, ground: Ground) -> Areas:
        if not left.patrol:
            return frozenset([left.area]) if left.area else OUTSIDE if left.leave else frozenset([group.area])
        if haunts := self.memory.haunts.get(left.patrol):
            return haunts
        # They look in each area in turn for the target, and then begin again.
        spent = self.memory.spent
        spent["looking", group.area] += 1
        for looks in range(1, spent["looking", group.area] + 2):
            fresh = frozenset(area for area in self.site.areas if spent["looking", area] < looks)
            if ground.leads(group.area, fresh):
                break
        return fresh

    def _pick_up(self, state: State, group: Group) -> Iterator[Action]:
        return (Take(group.who, thing) for thing in in_sight(self.site, state, self.tools, group.area))

    def _take_on_arrival(self, group: Group, left: Left) -> Iterator[Action]:
        if left.take and any(member.route[-1:] == (left.area,) for member in group.members):
            yield Take(group.who)

    def ground(self, state: Position, members: list[Member], opened: bool = False, with_thing: str = "") -> Ground:
        """As they know it. For planning ahead, it can have every lock `opened` that they could pick, or a thing."""
        memory, who = self.memory, [member.name for member in members]
        carried = [(thing, state.carried[thing]) for thing in self.tools if state.carried.get(thing) in who]
        carried += [(with_thing, who[0])] if with_thing else []
        helped = [(m.name, effect) for m in members if m.effects for effect in m.effects if effect.percent]
        locks = (None,) if opened else state.opened
        key = *who, memory.closed, memory.barred, *locks, 0, *state.found_links, *state.beaten, *carried, *helped
        if (ground := self._grounds.get(key)) is None:
            party = [self.site.new_member(member.sheet, OFF_SITE) for member in members]
            for member in party:
                member.effects = tuple(effect for name, effect in helped if name == member.name)
            belief = Position(party, closed=list(memory.closed), barred=dict(memory.barred), carried=dict(carried))
            belief.found_links, belief.beaten = list(state.found_links), list(state.beaten)
            belief.opened = list(state.opened)
            if opened:
                lost = {defeat.obstacle for defeat in state.beaten}
                belief.opened = [name for name, way in self.site.links.items() if way.lock and name not in lost]
            if len(self._grounds) * len(self.site.ways) > _MOST_KEPT:
                self._forget()
            ground = self._grounds[key] = Ground(self.site, belief, self.knows_secrets, self.pulse)
        return ground

    def _forget(self) -> None:
        self._grounds.clear()

    def _take_step(self, state: State, group: Group, step: Step) -> Iterator[Action]:
        """It gives no order that the rules would refuse, as they do a retry that comes too soon."""
        site = self.site
        # The bar of a secret door is lifted once the door is found.
        if state.barred.get(step.link) == group.area:
            lift = Bar(group.who, step.link, barred=False)
            if not refusal(site, state, lift):
                yield lift
        if step.first:
            who = group.who
            if step.first == OPEN_LOCKS:
                who = [best_at(site, state, group.members, Check(OPEN_LOCKS, step.link), set()).name]
            check = Declare(who, step.first, step.link if step.first == OPEN_LOCKS else "")
            if not refusal(site, state, check):
                yield check
            return
        move = Move(group.who, step.route[-1], not site.rules.rounds.is_loud(step.pace), step.pace)
        if len(step.route) > 1 and (state.closed or state.barred):
            # The referee tells them of a door that is shut on their way, and they get as far as that.
            for n, way in enumerate(ways_of(site, group.area, step.route)):
                if way.name in state.closed or way.name in state.barred:
                    move.to = step.route[max(0, n - 1)]
                    break
        if (step.clear and len(step.route) == 1) or not refusal(site, state, move):
            yield move
