"""A lone thief's best play, by a search through the rules that keeps a floor and a ceiling on each position's worth.

The ceiling starts from the same site with no patrols, which is small enough to solve whole. A choice is played through
the rules only while its ceiling is the highest, so most never are. The answer is exact when floor and ceiling meet.
"""

from collections.abc import Iterator
from functools import partial
from math import lcm

import numpy as np

from ...basics.errors import RulesError
from ...rules.actions.base import Order
from ...rules.engine.position import Guard
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.ruleset import HIDE, HIDE_BODY, REMOVE_TRAPS
from .choices import Choice, Choices
from .jobs import Progress, unwatched
from .outcomes import Frozen, TooLarge, freeze, outcomes, thaw, timeless

# The stated size: how many rounds may be played through the rules, and how far ahead the search looks.
MOST_TRIED = 25_000
MOST_ROUNDS = 200
PRECISION = 2e-7
# Ceilings this close are a tie. It goes to the sooner win and then to the quieter, by amounts too small to matter.
_TIE, _DELAY, _COMMOTION = 1e-9, 1e-12, 1e-10
# What a step of the search itself counts for, and listing a position's choices, beside a round that is played.
_THOUGHT, _LISTING = 0.2, 4
_UNHARMED = 10**6


class _Budget:
    def __init__(self, most: int, progress: Progress) -> None:
        self.most, self.tried, self.progress, self._told = most, 0.0, progress, 0.0

    def spend(self, rounds: float = 1) -> None:
        self.tried += rounds
        if self.tried > self.most:
            raise TooLarge
        if self.tried > self._told + 10:
            self._told = self.tried
            self.progress(self.tried / self.most)


class _Spot:
    """A position whatever the round. `results` has the chance of winning at once, and the spots that may follow."""

    __slots__ = ("choices", "frozen", "nodes", "open", "results", "shade", "worths")

    def __init__(self, frozen: Frozen) -> None:
        self.frozen, self.shade = frozen, 0.0
        self.choices: list[Choice] = []
        self.results: dict[Choice, tuple[float, list[tuple[float, _Spot]]]] = {}
        self.nodes: dict[int, _Node] = {}
        # The same on the open site, and there, its worth by the rounds that are left.
        self.open: _Spot | None = None
        self.worths: list[float] = []


class _Graph:
    def __init__(self, site: Site, thief: str, guards: list[Guard], plain: bool, budget: _Budget) -> None:
        self.site, self.thief, self.budget = site, thief, budget
        self.period = lcm(*(len(guard.legs) for guard in guards))
        self.choices = Choices(site, bool(guards), plain)
        self.spots: dict[Frozen, _Spot] = {}

    def spot(self, state: State) -> _Spot:
        """This changes the state."""
        frozen = timeless(state, self.period)
        return self.spots.get(frozen) or self.spots.setdefault(frozen, _Spot(frozen))

    def alone(self, state: State) -> list[Choice]:
        self.budget.spend(_LISTING)
        return self.choices.alone(state)

    def result(self, spot: _Spot, choice: Choice) -> tuple[float, list[tuple[float, _Spot]]]:
        if (known := spot.results.get(choice)) is None:
            won, after = 0.0, dict[_Spot, float]()
            try:
                for chance, state in outcomes(self.site, spot.frozen, partial(self.choices.orders, choice, self.thief)):
                    self.budget.spend()
                    if state.outcome == "won":
                        won += chance
                    elif not state.outcome:
                        following = self.spot(state)
                        after[following] = after.get(following, 0) + chance
            except RulesError:
                pass
            known = spot.results[choice] = won, [(chance, each) for each, chance in after.items()]
        return known


class _OpenSite(_Graph):
    """The site with no patrols, and no hazards but chutes, which can be short cuts. The real one is no easier."""

    def __init__(self, site: Site, thief: str, rounds: int, plain: bool, budget: _Budget) -> None:
        chutes = tuple(hazard for hazard in site.heist.hazards if hazard.chute_to)
        super().__init__(
            Site(site.heist.model_copy(update={"patrols": (), "hazards": chutes}), site.rules), thief, [], plain, budget
        )
        self.rounds = rounds
        self._prizes = 1 - _DELAY * np.arange(rounds, -1, -1)
        self._ceilings: dict[tuple[_Spot, Choice], list[float]] = {}

    def spot(self, state: State) -> _Spot:
        (member,) = state.party
        state.guards, state.alarm, state.closed = [], None, []
        state.hazards = {name: status for name, status in state.hazards.items() if name in self.site.hazards}
        state.rolling = {name: feet for name, feet in state.rolling.items() if name in self.site.hazards}
        state.beaten = [each for each in state.beaten if each.skill != REMOVE_TRAPS]
        member.hp, member.hidden = _UNHARMED, False
        member.effects = tuple(effect for effect in member.effects if effect.percent > 0)
        return super().spot(state)

    def ceilings(self, spot: _Spot, choice: Choice) -> list[float]:
        """What a choice on the real site comes to here, by the rounds that are left."""
        if (known := self._ceilings.get((spot, choice))) is None:
            like = choice._replace(ambush="")
            if like.skill in (HIDE, HIDE_BODY) or (
                like.skill == REMOVE_TRAPS and like.obstacle not in self.site.hazards
            ):
                like = like._replace(skill="", obstacle="")
            won, after = self.result(spot, like)
            worths = won * self._prizes[1:]
            for chance, following in after:
                worths = worths + chance * np.array(self.worths(following)[:-1])
            known = self._ceilings[spot, choice] = [0.0, *worths.tolist()]
        return known

    def worths(self, start: _Spot) -> list[float]:
        if not start.worths:
            self._solve(start)
        return start.worths

    def _solve(self, start: _Spot) -> None:
        """Value all that can follow from a spot and has no worth yet, a round at a time."""
        new, index = [start], {start: 0}
        firsts, wins, rows, columns, chances = list[int](), list[float](), [], [], []
        for spot in new:
            firsts.append(len(wins))
            for choice in self.alone(thaw(spot.frozen)):
                won, after = self.result(spot, choice)
                for chance, following in after:
                    if following not in index:
                        index[following] = len(index)
                        new += [] if following.worths else [following]
                    rows.append(len(wins))
                    columns.append(index[following])
                    chances.append(chance)
                wins.append(won)
        table = np.array([spot.worths or [0.0] * (self.rounds + 1) for spot in index]).T.copy()
        row, column = np.array(rows, np.intp), np.array(columns, np.intp)
        weight, win, first, places = np.array(chances), np.array(wins), np.array(firsts), [index[s] for s in new]
        for left in range(1, self.rounds + 1):
            later = np.bincount(row, weight * table[left - 1, column], len(wins))
            table[left, places] = np.maximum.reduceat(win * self._prizes[left] + later, first)
        for spot in new:
            spot.worths = table[:, index[spot]].tolist()


class _Branch:
    """A choice at a node. Until it is played, it has no `after`."""

    __slots__ = ("after", "choice", "high", "low", "won")

    def __init__(self, choice: Choice, high: float) -> None:
        self.choice, self.high, self.low, self.won = choice, high, 0.0, 0.0
        self.after: list[tuple[float, _Node]] | None = None


class _Node:
    """A spot with so many rounds left. Its `untried` choices have the likeliest last."""

    __slots__ = ("high", "left", "low", "spot", "tried", "untried")

    def __init__(self, spot: _Spot, left: int, high: float) -> None:
        self.spot, self.left, self.high, self.low = spot, left, high, 0.0
        self.tried: list[_Branch] = []
        self.untried: list[tuple[float, int]] | None = None


class LoneThief:
    """Best play from a state that has one character, up to the end of round `last`.

    The best chance is from `low` to `high`, and `orders` wins at least `low`.
    """

    def __init__(
        self,
        site: Site,
        state: State,
        last: int,
        progress: Progress = unwatched,
        *,
        plain: bool = False,
        most_tried: int = MOST_TRIED,
    ) -> None:
        # The search keeps the time itself, and a wandering monster changes nothing in the rules.
        heist = site.heist.model_copy(update={"deadline": None, "wandering": ()})
        site = Site(heist, site.rules.model_copy(update={"wandering": site.rules.wandering.but(on=False)}))
        self.thief, self.last, self.rounds = state.party[0].name, last, max(0, last - state.round + 1)
        self._budget = _Budget(most_tried, progress)
        self._graph = _Graph(site, self.thief, state.guards, plain, self._budget)
        self._open = _OpenSite(site, self.thief, self.rounds, plain, self._budget)
        # A target who walks with a patrol is not on the open site, which then says nothing.
        self._bounded = not site.goal.left(state).patrol
        self._alone: dict[Frozen, list[Choice]] = {}
        self._root = _Node(_Spot(()), 0, 1.0)
        try:
            if self.rounds <= MOST_ROUNDS:
                self._root = self._node(self._graph.spot(thaw(freeze(state))), self.rounds)
                self._refine(self._root, PRECISION, 0.0)
        except TooLarge:
            self._review(self._root, set())
        self.low, self.high = self._root.low, max(self._root.low, self._root.high)
        self.exact, self.tried = self.high - self.low <= 2 * PRECISION, self._budget.tried
        self._budget.progress = unwatched

    def _node(self, spot: _Spot, left: int) -> _Node:
        if (node := spot.nodes.get(left)) is None:
            if not spot.open:
                state = thaw(spot.frozen)
                spot.shade = _COMMOTION if state.alarm or any(g.saw or g.body for g in state.guards) else 0.0
                spot.open = self._open.spot(state)
            high = self._open.worths(spot.open)[left] if self._bounded else min(left, 1 - _DELAY * (self.rounds - left))
            node = spot.nodes[left] = _Node(spot, left, max(0.0, high - spot.shade))
        return node

    def _list(self, node: _Node) -> list[tuple[float, int]]:
        spot, choices = node.spot, self._graph.choices
        if not spot.choices:
            state = thaw(spot.frozen)
            member, guards, alarm, round = state.party[0], state.guards, state.alarm, state.round
            state.guards, state.alarm, state.round, member.hp, member.hidden = [], None, 0, 1, False
            if (alone := self._alone.get(key := freeze(state))) is None:
                state.round = round
                alone = self._alone[key] = self._graph.alone(state)
            state.guards, state.alarm, state.round = guards, alarm, round
            spot.choices = [*alone, *choices.against_patrols(state, alone)]
        assert spot.open
        if not self._bounded:
            return [(node.high, -n) for n in reversed(range(len(spot.choices)))]
        highs = (self._open.ceilings(spot.open, choice)[node.left] - spot.shade for choice in spot.choices)
        return sorted([(high, -n) for n, high in enumerate(highs) if high > 0])

    def _refine(self, node: _Node, gap: float, floor: float) -> None:
        """Until its floor and ceiling are within `gap`, or its ceiling is down to `floor`."""
        if node.untried is None:
            node.untried = self._list(node)
        untried = node.untried
        while True:
            self._budget.spend(_THOUGHT)
            top = other = untried[-1][0] if untried else 0.0
            best = None
            for branch in node.tried:
                if branch.high > node.low:
                    _total(branch)
                    node.low = max(node.low, branch.low)
                top = max(top, branch.high)
            for branch in node.tried:
                if branch.high >= top - _TIE and (not best or (branch.low, branch.high) > (best.low, best.high)):
                    best = branch
            # One that has got somewhere is followed up before another that is only as promising.
            if best and not best.low and untried and untried[-1][0] > best.high + _DELAY / 2:
                best = None
            node.high = max(node.low, min(node.high, best.high if best else top))
            if node.high - node.low <= gap or node.high <= floor:
                return
            if not best:
                self._try(node, node.spot.choices[-untried[-1][1]], untried[-1][0])
                untried.pop()
                continue
            for branch in node.tried:
                if branch is not best:
                    other = max(other, branch.high)
            assert best.after
            chance, child = max(best.after, key=_doubt)
            doubt = child.high - child.low
            # Narrow the child until this node is settled, or this choice is no longer the likeliest, or by half.
            enough = doubt - (node.high - node.low - gap) / chance
            beaten = child.high - (best.high - max(other - 2 * _TIE, floor)) / chance
            self._refine(child, min(0.9 * doubt, max(enough, doubt / 8)), beaten)

    def _try(self, node: _Node, choice: Choice, high: float) -> None:
        won, after = self._graph.result(node.spot, choice)
        branch = _Branch(choice, high)
        branch.won = won * (1 - _DELAY * (self.rounds - node.left))
        branch.after = [(chance, self._node(spot, node.left - 1)) for chance, spot in after]
        _total(branch)
        node.low = max(node.low, branch.low)
        node.tried.append(branch)

    def _review(self, node: _Node, done: set[_Node]) -> None:
        """Bring every bound up to date, after a search that was cut short."""
        done.add(node)
        for branch in node.tried:
            for _, child in branch.after or ():
                if child.tried and child not in done:
                    self._review(child, done)
            _total(branch)
            node.low = max(node.low, branch.low)

    def orders(self, state: State, doubt: float) -> Iterator[Order] | None:
        """For the thief in a game, if the search came this way and left no more `doubt` than that."""
        spot = self._graph.spots.get(timeless(on_their_own(state, self.thief), self._graph.period))
        node = spot.nodes.get(self.last - state.round + 1) if spot else None
        if not node or not node.low or node.high - node.low > doubt:
            return None
        return self._graph.choices.orders(max(node.tried, key=lambda branch: branch.low).choice, self.thief, state)


def on_their_own(state: State, thief: str) -> State:
    """A copy with one character. What the others carry is out of reach."""
    alone = thaw(freeze(state))
    alone.party = [alone.member(thief)]
    alone.carried = {thing: carrier for thing, carrier in state.carried.items() if carrier == thief}
    alone.lying |= {thing: "" for thing in state.carried if thing not in alone.carried}
    return alone


def _total(branch: _Branch) -> None:
    low = high = branch.won
    for chance, child in branch.after or ():
        low += chance * child.low
        high += chance * child.high
    branch.low, branch.high = low, max(low, min(branch.high, high))


def _doubt(result: tuple[float, _Node]) -> float:
    return result[0] * (result[1].high - result[1].low)
