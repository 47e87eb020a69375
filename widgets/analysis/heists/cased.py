"""Plans for those who have cased the place. The best plan is whichever of these wins most."""

from collections.abc import Iterator
from itertools import chain

from ...rules.actions.base import Action
from ...rules.engine.goals import Left
from ...rules.engine.position import Guard, Member, Position
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.engine.things import lies_in
from .bold import Group
from .careful import Careful, Stages
from .choices import prize_is_trapped
from .exact import LoneThief
from .ground import Areas, Ground
from .memory import News
from .outlook import Temper
from .perils import Floats

TEMPERS = (
    Temper(seen=0.9, waiting=0.996, hurrying=0.998, dashing=0.9),
    Temper(seen=0.6, waiting=0.998, hurrying=0.998, dashing=0.6),
)


class Cased(Careful):
    """The careful plan, on the truth. It can be told its `crew`, and a thing to `fetch` first."""

    knows_secrets = True

    def __init__(
        self, site: Site, last: int, temper: Temper = TEMPERS[0], crew: tuple[str, ...] = (), fetch: str = ""
    ) -> None:
        super().__init__(site, last)
        self.temper, self._first_crew, self._fetch = temper, crew, fetch
        self._schedules: dict[tuple[object, ...], Floats] = {}

    def start(self, state: State) -> None:
        super().start(state)
        self.crew += [name for name in self._first_crew if name not in self.crew]

    def take_in(self, news: News) -> None:
        news.clear()

    def orders(self, state: State, news: News) -> Iterator[Action]:
        self.memory.closed, self.memory.barred = tuple(state.closed), tuple(sorted(state.barred.items()))
        if patrol := self.site.goal.left(state).patrol:
            guard = state.guard(patrol)
            self.memory.haunts[patrol] = frozenset([guard.post] if guard.post else chain(*guard.legs))
        return super().orders(state, news)

    def _watchers(self, state: State) -> list[Guard]:
        return [guard for guard in state.guards if guard.saw]

    def _known_hazards(self, state: State) -> tuple[str, ...]:
        return tuple(filter(state.is_live, self.site.hazards) if state.hazards else self.site.hazards)

    def _watch(self, state: State) -> tuple[object, ...]:
        return tuple([(guard.name, guard.effects) for guard in state.guards if guard.effects or guard.removed])

    def _risks(self, state: State, ground: Ground) -> Floats:
        belief = ground.belief
        key = self._watch(state), *belief.closed, *belief.barred, *belief.carried, len(belief.party)
        if key not in self._schedules:
            guards = [Guard(g.name, g.legs, g.start, g.at, effects=g.effects) for g in self._foes(state)]
            for guard in guards:
                guard.at = guard.post or guard.leg(0)[-1]
            first = Position(belief.party, guards, closed=belief.closed, barred=belief.barred, carried=belief.carried)
            if len(self._schedules) > 20:
                self._schedules.clear()
            self._schedules[key] = self.perils.scheduled(first, max(1, self.last), self.pulse)
        return self._schedules[key]

    def _foes(self, state: State) -> list[Guard]:
        return [guard for guard in state.guards if not guard.removed]

    def _rounds_hidden(self, state: State, group: Group) -> int:
        return 99 if all(member.hidden for member in group.members) else 0

    def _prize_looks_trapped(self, state: State) -> bool:
        return prize_is_trapped(self.site, state)

    def _stages(self, state: State, members: list[Member], left: Left, ground: Ground, targets: Areas) -> Stages:
        if self._fetch and self._fetch not in state.carried and members[0].area not in targets:
            there = frozenset([lies_in(self.site, state, self._fetch)]) - {""}
            if ground.leads(members[0].area, there):
                keyed = self.ground(state, members, with_thing=self._fetch)
                return (ground, there), *super()._stages(state, members, left, keyed, targets)
        return super()._stages(state, members, left, ground, targets)

    def _aims(self, state: State, group: Group, left: Left) -> tuple[Stages, bool]:
        stages, searching = super()._aims(state, group, left)
        # What they came to fetch would be in their hands by now, if it were not hidden.
        hidden = bool(self._fetch) and stages[0][1] == {group.area} == {lies_in(self.site, state, self._fetch)}
        return stages, searching or hidden

    def _last_resort(self, state: State, group: Group, ground: Ground) -> Areas:
        return frozenset(lies_in(self.site, state, thing) for thing in self.tools) - {""}


class Solved(Cased):
    """One thief plays by the search, and the model takes over wherever that leaves more than `doubt`."""

    def __init__(self, site: Site, search: LoneThief, doubt: float) -> None:
        super().__init__(site, search.last, crew=(search.thief,))
        self.search, self.doubt = search, doubt

    def orders(self, state: State, news: News) -> Iterator[Action]:
        # While anyone else is inside, the search does not describe the game.
        alone = all(member.name == self.search.thief or member.area not in self.site.areas for member in state.party)
        return (self.search.orders(state, self.doubt) if alone else None) or super().orders(state, news)
