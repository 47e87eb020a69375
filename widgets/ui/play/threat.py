"""The banner for a discovery: who made it, the time left, and the three answers."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from time import sleep

from ...analysis.heists.jobs import Progress
from ...analysis.odds.answers import (
    ANSWERS,
    Answer,
    Odds,
    odds_of,
    orders_for,
    rounds_to_attack,
    threat,
    without_orders,
)
from ...rules.actions.base import Action
from ...rules.actions.moves import Ambush, Move
from ...rules.actions.orders import Declare
from ...rules.engine.alarm import ladder
from ...rules.engine.attempts import bodies
from ...rules.engine.position import Guard
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.model.heist import OFF_SITE
from ..base.background import Background

TITLES: dict[Answer, str] = {"fight": "Take it out", "flee": "Get out", "hide": "Hide"}
_HOPELESS: dict[Answer, str] = {"fight": "out of reach", "flee": "no exit in reach", "hide": "nowhere to go"}
_PAINT_SECONDS = 0.05


@dataclass(frozen=True)
class Choice:
    answer: Answer
    title: str
    plan: str
    possible: bool
    odds: Odds | None


@dataclass(frozen=True)
class Threat:
    """The rounds to the alarm and to the attack count this one. `others` keep counts of their own."""

    name: str
    found: str
    notes: str
    to_alarm: int
    to_attack: int
    others: list[str]
    choices: list[Choice]
    problem: str


def _steps(orders: list[Action]) -> str:
    """Where they do different things, each step says whose it is."""
    steps: dict[str, list[str]] = {}
    for order in orders:
        if isinstance(order, Move):
            where = "out" if order.to == OFF_SITE else f"to {order.to}"
            steps.setdefault(f"{'run' if order.pace == 'running' else 'sneak'} {where}", []).extend(order.who)
        elif isinstance(order, Ambush | Declare):
            steps.setdefault("knock it out now" if isinstance(order, Ambush) else "hide here", []).extend(order.who)
    return "; ".join(f"{', '.join(who)}: {step}" if len(steps) > 1 else step for step, who in steps.items())


def _plan(site: Site, state: State, answer: Answer) -> str:
    """With whatever its chance would otherwise mislead about."""
    if not (steps := _steps(orders_for(site, state, answer))):
        return ""
    notes, left = [], site.goal.left(state)
    if answer != "fight" and (held := [member.name for member in state.party if member.hp and member.held_by]):
        notes.append(f"Odds if nobody frees {' or '.join(held)}.")
    if answer == "flee" and (left.area or left.patrol):
        notes.append("Leaves the goal undone.")
    return " ".join([f"{steps}." if notes else steps, *notes])


def _found(state: State, guard: Guard) -> str:
    if state.alarm:
        return f"has raised the alarm in {state.alarm.area}"
    if guard.knows:
        return f"has seen {', '.join(guard.knows)} in {guard.at}"
    if any(area == guard.at and body.body == "found" for area, body in bodies(state)):
        return f"has found a body in {guard.at}"
    return f"has made a discovery in {guard.at}"


def _work_out(site: Site, state: State, answer: Answer, progress: Progress) -> Odds:
    sleep(_PAINT_SECONDS)  # The turn is painted first.
    return odds_of(site, state, answer, lambda: progress(0))


class ThreatWatch:
    """Each answer's odds are worked out in the background, and `done` is called as they come. Without it, none are."""

    def __init__(self, done: Callable[[], None] | None = None) -> None:
        self.odds: dict[Answer, Background[Odds]] = {answer: Background(done) for answer in ANSWERS} if done else {}
        self._asked: Hashable = None
        self._plans: dict[Answer, str] = {}

    def _choices(self, site: Site, state: State) -> Iterator[Choice]:
        state = without_orders(state)
        if (question := (site, state.position())) != self._asked:
            self._asked, self._plans = question, {each: _plan(site, state, each) for each in ANSWERS}
        for answer, plan in self._plans.items():
            odds = self.odds[answer].answer(question, partial(_work_out, site, state, answer)) if self.odds else None
            yield Choice(answer, TITLES[answer], plan or _HOPELESS[answer], bool(plan), odds)

    def view(self, site: Site, state: State) -> Threat | None:
        if not (guard := threat(site, state)):
            return None
        inside = any(member.able and member.area != OFF_SITE for member in state.party)
        return Threat(
            guard.name,
            _found(state, guard),
            site.patrols[guard.name].notes if guard.name in site.patrols else "",
            0 if state.alarm else ladder(site, state).rungs["raised"] - state.round + 1,
            rounds_to_attack(site, state),
            [each.name for each in state.guards if each.saw and each is not guard],
            list(self._choices(site, state)) if inside else [],
            next((each.problem for each in self.odds.values() if each.problem), ""),
        )
