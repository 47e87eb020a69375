"""One simulated game, played through the same actions as a live one."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ...rules.actions.base import Action
from ...rules.engine.draft import Draft
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.mechanics.contract import Deal
from ...rules.mechanics.hands import Ending
from ...rules.model.dice import seeded
from ...rules.ruleset import CLIMB, OPEN_LOCKS
from .jobs import Pulse
from .memory import News
from .outcomes import no_dice
from .plans import Players, Stuck
from .refereeing import endings, last_round, referee

Outcome = Literal["won", "lost", "stuck", "too long"]
_FINE = 10**9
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
    """One draft for a whole run, since nothing is undone. It keeps only what a plan or a figure needs."""

    __slots__ = ("failures", "hands", "news", "seen")

    def __init__(self, site: Site, state: State) -> None:
        super().__init__(site, state, seeded(state.seed), no_dice, quiet=True)
        self.news: News = []
        self.hands: dict[str, tuple[Deal, Ending]] = {}
        self.failures: list[str] = []
        self.seen = "", ""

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

    def foregone(self, chance: Deal, key: str) -> Ending:
        success, short, _ = endings(chance)
        # It starts from the d% that another ruleset would roll here, so that their runs pair up.
        drawn = (self.roller(f"{key}|0", 100) - 1) / 100
        if drawn < success < drawn + 0.01 or drawn < success + short < drawn + 0.01:
            drawn += (self.roller(f"{key}|fine", _FINE) - 1) / _FINE / 100
        ending: Ending = "success" if drawn < success else "short" if drawn < success + short else "bust"
        self.hands[key] = chance, ending
        return ending


def play(
    site: Site,
    state: State,
    players: Players,
    round_limit: int,
    pulse: Pulse,
    number: int,
    record: Record | None = None,
) -> Run:
    """To its end, or to that of round `round_limit`. This changes the state."""
    table, first, health = _Table(site, state), state.round, sum([member.hp for member in state.party])
    last, rounds, cause = last_round(site, round_limit), 0, ""
    outcome: Outcome = "too long"
    state.hurried = True
    players.start(state, pulse)
    try:
        while not state.outcome and first + rounds <= round_limit:
            pulse()
            done = []
            for source in (players.orders(state, table.news) if state.round <= last else (), referee(site, state)):
                for action in source:
                    action.apply(table)
                    done.append(action)
            rounds += 1
            if record:
                record.rounds.append(done)
                record.hands.append(table.hands)
                table.hands = {}
    except Stuck as stuck:
        outcome, cause = "stuck", stuck.link
        if record:
            record.stuck = stuck.why
    cause = state.cause if state.outcome == "lost" else cause
    harm, failures = health - sum([member.hp for member in state.party]), table.failures
    held_up = Counter(failures).most_common(1)[0][0] if failures else ""
    won = state.outcome == "won"
    return Run(
        number, state.seed, state.outcome or outcome, won, state.alarmed, rounds, harm, cause, *table.seen, held_up
    )
