"""The party's best next move, worked out when the referee asks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ...analysis.heists.jobs import Progress
from ...analysis.workers.apart import answer_apart
from ...basics.errors import RulesError
from ...live.game import Game, best_play
from ...live.wording import narrate
from ...rules.actions.orders import Wait
from ...rules.actions.steps import step
from ...rules.engine.site import Site
from ...rules.engine.state import Event, State
from ..base.job import Job

if TYPE_CHECKING:
    from ...analysis.heists.advice import Advice


class Told(NamedTuple):
    advice: "Advice"
    lines: list[str]


def _said_once(events: list[Event]) -> list[Event]:
    """The log has a line for each character's check. Here, those who make the same one share a line."""
    lines: dict[object, Event] = {}
    for n, event in enumerate(events):
        key = repr(event.facts | {"who": ""}) if event.what == "check_ordered" else n
        if (first := lines.setdefault(key, event)) is not event:
            first.facts["who"] += f", {event.facts['who']}"
    return list(lines.values())


def _work(site: Site, state: State, progress: Progress) -> Iterator[Told]:
    from ...analysis.heists.advice import advise  # numpy loads only when it is asked for

    advice, said = answer_apart(partial(advise, site, state), progress), []
    for order in advice.orders:
        state, events = step(site, state, order, best_play)
        if not isinstance(order, Wait):
            # The log's remarks on an order, such as why it is not silent, would bury the orders.
            said += [replace(event, facts=event.facts | {"notes": ""}) for event in events]
    narrate(site, state, said := _said_once(said))
    yield Told(advice, [event.text for event in said])


class BestMove:
    """An answer stands only until the game moves on."""

    def __init__(self, show: Callable[[], None]) -> None:
        self._show = show
        self._job: Job[Told] | None = None
        self._asked: State | None = None

    def job(self, game: Game) -> Job[Told] | None:
        if game.state is not self._asked:
            self.close()
        return self._job

    def ask(self, game: Game) -> None:
        self.close()
        site, state = game.site, game.state
        self._asked, self._job = state, Job(lambda progress: _work(site, state, progress), self._show)

    def follow(self, game: Game) -> None:
        if not ((job := self.job(game)) and job.result):
            raise RulesError("The game has moved on. Ask for the best move again.")
        game.act(*job.result.advice.orders)

    def close(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._asked = None
