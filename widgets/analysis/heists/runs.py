"""Simulated games, played through the same actions as live ones."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, cast

from ...basics.dice import Dice, Roller, seeded
from ...basics.dice_notation import read_dice
from ...rules.actions.base import Action
from ...rules.engine.draft import Asks, Draft, no_dice
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.mechanics.contract import Deal, Roll
from ...rules.mechanics.hands import Ending
from ...rules.ruleset import CLIMB, OPEN_LOCKS
from .jobs import Pulse, unwatched
from .memory import News
from .outcomes import Frozen, freeze, thaw
from .plans import Players, Stuck
from .refereeing import endings, last_round, referee

Outcome = Literal["won", "lost", "stuck", "too long"]
_Rolled = Dice | Roll | Deal
_Fall = int | bool | Ending
_FINE = 10**9
# How much may be remembered. It is about 50,000 rounds for four characters and five patrols.
_MOST_KEPT = 1_800_000
_DISCOVERIES = ("looked", "body_found")


class Run(NamedTuple):
    """`cause` is the patrol, link or hazard that ended a run which was not won, or "the deadline".

    `seen_by` started the last count, in the area `seen_in`. `held_up_by` is the link that was failed most often.
    """

    run: int
    seed: int
    outcome: Outcome
    won: bool
    alarm: bool
    rounds: int
    harm: int
    cause: str
    seen_by: str
    seen_in: str
    held_up_by: str


@dataclass
class Record:
    """What it takes to play a run again: each round's actions, how its hands ended, and why a stuck one stopped."""

    rounds: list[list[Action]] = field(default_factory=list)
    hands: list[dict[str, tuple[Deal, Ending]]] = field(default_factory=list)
    stuck: str = ""


class _Table(Draft):
    """A draft that keeps only what a plan or a figure needs, and notes each roll and how it fell."""

    __slots__ = ("failures", "falls", "news", "seen")

    def __init__(self, site: Site, state: State, roller: Roller) -> None:
        super().__init__(site, state, roller, no_dice, quiet=True)
        self.news: News = []
        self.falls: list[tuple[_Rolled, str, _Fall]] = []
        self.failures: list[str] = []
        self.seen: tuple[str, str] | None = None

    def log(self, what: str, /, **facts: Any) -> None:
        if what == "peeked" or what == "heard":
            self.news.append((self.state.round, what, facts))

    def judge(self, key: str, verdict: bool, what: str, /, **facts: Any) -> bool:
        if what == "looked":
            self.news.append((self.state.round, what, facts))
        elif not verdict and facts.get("obstacle") and facts["skill"] in (OPEN_LOCKS, CLIMB):
            self.failures.append(facts["obstacle"])
        # Only a discovery that starts a count is noted.
        if verdict and what in _DISCOVERIES and not (self.state.alarm or any(g.saw for g in self.state.guards)):
            self.seen = facts["patrol"], facts["area"]
        return verdict

    def _fall(self, rolled: _Rolled, key: str) -> Any:
        self.falls.append((rolled, key, fall := _fall(rolled, key, self.roller)))
        return fall

    def roll(self, dice: Dice, key: str, asks: Asks, needs: str = "") -> int:
        return cast(int, self._fall(dice, key))

    def whim(self, key: str, sides: int) -> int:
        """The players' own die. It is noted like any other, so a remembered round forks on it."""
        return cast(int, self._fall(read_dice(f"d{sides}"), key))

    def test(self, chance: Roll, key: str, asks: Asks, what: str, /, **facts: Any) -> bool:
        return self.judge(key, self._fall(chance, key), what, **facts)

    def foregone(self, chance: Deal, key: str) -> Ending:
        return cast(Ending, self._fall(chance, key))


def _fall(rolled: _Rolled, key: str, roller: Roller) -> _Fall:
    """As it would in a live game with this roller, but for a hand, whose ending is drawn from its odds."""
    if isinstance(rolled, Dice):
        return rolled.total(roller, key)
    if not isinstance(rolled, Deal):
        return rolled.dice.total(roller, key) in rolled.passing
    success, short, _ = endings(rolled)
    # It starts from the d% that another ruleset would roll here, so that their runs pair up.
    drawn = (roller(f"{key}|0", 100) - 1) / 100
    if drawn < success < drawn + 0.01 or drawn < success + short < drawn + 0.01:
        drawn += (roller(f"{key}|fine", _FINE) - 1) / _FINE / 100
    return "success" if drawn < success else "short" if drawn < success + short else "bust"


class _Round(NamedTuple):
    """What a round came to, and the moment `after` it, if that is remembered."""

    outcome: Outcome | None
    cause: str
    alarm: bool
    health: int
    seen: tuple[str, str] | None
    failures: list[str]
    after: "_Moment | None"


class _Fork(NamedTuple):
    rolled: _Rolled
    key: str
    ways: "dict[_Fall, _Fork | _Round]"


class _Moment:
    """A position with all that the players have in mind, and the round that follows, by the fall of its dice."""

    __slots__ = ("first", "frozen", "mind", "visited")

    def __init__(self, frozen: Frozen, visited: frozenset[str], mind: Hashable) -> None:
        self.frozen, self.visited, self.mind = frozen, visited, mind
        self.first: dict[_Fall, _Fork | _Round] = {}

    def recalled(self, roller: Roller) -> _Round | None:
        step = self.first.get(0)
        while isinstance(step, _Fork):
            step = step.ways.get(_fall(step.rolled, step.key, roller))
        return step

    def remember(self, falls: list[tuple[_Rolled, str, _Fall]], played: _Round) -> None:
        ways, last = self.first, cast(_Fall, 0)
        for rolled, key, fall in falls:
            ways, last = cast(_Fork, ways.setdefault(last, _Fork(rolled, key, {}))).ways, fall
        ways[last] = played


class Runs:
    """Games from one state by one plan.

    A round goes as it did before if its position, what the players know and its dice are the same, so each such round
    is played through the rules only once.
    """

    def __init__(self, site: Site, start: State, players: Players, round_limit: int) -> None:
        self.site, self.players, self.round_limit = site, players, round_limit
        self._last, self._round = last_round(site, round_limit), start.round
        self._health = sum(member.hp for member in start.party)
        self._moments: dict[Hashable, _Moment] = {}
        self._room = _MOST_KEPT // (20 + 3 * len(start.party) + len(start.guards))
        players.start(start)
        self._start = _Moment(freeze(start), frozenset(start.visited), players.mind())

    def trodden(self) -> list[str]:
        """The areas that the party has been in, with those that it reaches soonest and most often first."""
        times = Counter(area for moment in self._moments.values() for area in moment.visited)
        return sorted(times, key=lambda area: (-times[area], area))

    def _moment(self, state: State) -> _Moment:
        key = freeze(state), frozenset(state.visited), self.players.mind()
        return self._moments.setdefault(key, _Moment(*key))

    def _play_round(self, table: _Table, record: Record | None, keep: bool) -> _Round:
        state, done, self.players.whim = table.state, [], table.whim
        outcome: Outcome | None = None
        try:
            orders = self.players.orders(state, table.news) if state.round <= self._last else ()
            for actions in (orders, referee(self.site, state)):
                for action in actions:
                    action.apply(table)
                    done.append(action)
            outcome, cause = state.outcome or None, state.cause if state.outcome == "lost" else ""
            self.players.take_in(table.news)
            if record:
                record.rounds.append(done)
                record.hands.append(
                    {key: (deal, cast(Ending, end)) for deal, key, end in table.falls if isinstance(deal, Deal)}
                )
        except Stuck as stuck:
            outcome, cause = "stuck", stuck.link
            if record:
                record.stuck = stuck.why
        health, after = (
            sum([member.hp for member in state.party]),
            self._moment(state) if keep and not outcome else None,
        )
        return _Round(outcome, cause, state.alarmed, health, table.seen, table.failures, after)

    def play(self, number: int, seed: int, pulse: Pulse = unwatched, record: Record | None = None) -> Run:
        """To its end, or to that of the round limit. With a `record`, every round is played afresh."""
        roller, self.players.pulse = seeded(seed), pulse
        moment: _Moment | None = self._start
        state: State | None = None
        played = _Round(None, "", False, self._health, None, [], None)
        rounds, alarm, seen, failures = 0, False, ("", ""), list[str]()
        while not played.outcome and self._round + rounds <= self.round_limit:
            if moment and not record and (known := moment.recalled(roller)):
                played, state = known, None
            else:
                pulse()
                if not state:
                    assert moment
                    state = thaw(moment.frozen)
                    state.visited = list(moment.visited)
                    self.players.resume(moment.mind)
                state.alarmed, keep = False, self._room > 0 and not record
                played = self._play_round(table := _Table(self.site, state, roller), record, keep)
                if moment and keep:
                    moment.remember(table.falls, played)
                    self._room -= 1
            moment, alarm, seen = played.after, alarm or played.alarm, played.seen or seen
            rounds, failures = rounds + (played.outcome != "stuck"), failures + played.failures
        held_up, outcome = max(failures, key=failures.count, default=""), played.outcome or "too long"
        harm = self._health - played.health
        return Run(number, seed, outcome, outcome == "won", alarm, rounds, harm, played.cause, *seen, held_up)
