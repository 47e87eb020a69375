"""The banner for a discovery: who made it, the time left, and the three answers."""

from collections.abc import Callable
from dataclasses import dataclass
from time import sleep

from ...analysis.odds.answers import ANSWERS, Answer, Odds, odds_of, orders_for, threat, without_orders
from ...rules.actions.base import Action
from ...rules.actions.moves import Ambush, Move
from ...rules.actions.orders import Declare
from ...rules.engine.alarm import ladder
from ...rules.engine.attempts import bodies
from ...rules.engine.position import Guard
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.model.heist import OFF_SITE
from ..base.background import Background, Progress

TITLES: dict[Answer, str] = {"fight": "Take it out", "flee": "Get out", "hide": "Hide"}
_HOPELESS: dict[Answer, str] = {"fight": "out of reach", "flee": "no way out", "hide": "nowhere to go"}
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


def _plan(orders: list[Action]) -> str:
    steps = []
    for order in orders:
        if isinstance(order, Move):
            steps.append(
                f"{'run' if order.pace == 'running' else 'sneak'} {'out' if order.to == OFF_SITE else 'to ' + order.to}"
            )
        elif isinstance(order, Ambush | Declare):
            steps.append("knock it out now" if isinstance(order, Ambush) else "hide here")
    return ", ".join(dict.fromkeys(steps))


def _found(state: State, guard: Guard) -> str:
    if state.alarm:
        return f"has raised the alarm in {state.alarm.area}"
    if guard.knows:
        return f"has seen {', '.join(guard.knows)} in {guard.at}"
    if any(area == guard.at and body.body == "found" for area, body in bodies(state)):
        return f"has found a body in {guard.at}"
    return f"has made a discovery in {guard.at}"


class ThreatWatch:
    """The odds are worked out in the background, and `done` is called when they are ready."""

    def __init__(self, done: Callable[[], None]) -> None:
        self.odds: Background[dict[Answer, Odds]] = Background(done)

    def view(self, site: Site, state: State) -> Threat | None:
        if not (guard := threat(site, state)):
            return None
        bare, rungs, patrol = without_orders(state), ladder(site, state).rungs, site.patrols.get(guard.name)

        def work(progress: Progress) -> dict[Answer, Odds]:
            sleep(_PAINT_SECONDS)  # The turn is painted first.
            return {answer: odds_of(site, bare, answer, lambda: progress(0)) for answer in ANSWERS}

        choices = []
        if any(member.able and member.area != OFF_SITE for member in state.party):
            odds = self.odds.answer((site, bare.position()), work) or {}
            for answer in ANSWERS:
                plan = _plan(orders_for(site, bare, answer))
                choices.append(Choice(answer, TITLES[answer], plan or _HOPELESS[answer], bool(plan), odds.get(answer)))
        return Threat(
            guard.name,
            _found(state, guard),
            patrol.notes if patrol else "",
            0 if state.alarm else rungs["raised"] - state.round + 1,
            max(1, rungs["combat"] - state.round + 1),
            [each.name for each in state.guards if each.saw and each is not guard],
            choices,
            self.odds.problem,
        )
