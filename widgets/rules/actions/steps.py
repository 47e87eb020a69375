"""Start a game, and take it from one state to the next."""

from dataclasses import dataclass
from typing import ClassVar

from ...basics.dice import Roller, seeded
from ...basics.errors import RulesError
from ..engine.draft import Draft, Waiting
from ..engine.site import Site
from ..engine.state import Event, Pause, State
from ..engine.turn import referee_turn
from ..mechanics.hands import Player
from ..model.character import Character, check_party
from .answers import Answer
from .base import Action, read_action


@dataclass
class RefereeTurn(Action, kind="referee_turn"):
    """Resolve the round: the checks, then the moves and patrols, then the hazards."""

    rolls: ClassVar[bool] = True

    def apply(self, draft: Draft) -> None:
        if countdowns := draft.state.countdowns:
            raise RulesError(f"{countdowns[0].name} is still counting down. Step through it first.")
        referee_turn(draft)


def begin(site: Site, party: list[Character], seed: int) -> tuple[State, list[Event]]:
    heist, state = site.heist, site.empty()
    if problems := site.problems():
        raise RulesError(f"{heist.name} is not ready to play. {' '.join(problems)}")
    if not party:
        raise RulesError("The party is empty. Add a character first.")
    state.seed, state.party = seed, [site.new_member(sheet, site.start) for sheet in check_party(party)]
    state.carried = {thing.name: party[0].name for thing in heist.things if not thing.area}
    state.visit(site.start)
    announced = [Event(1, "told", {"text": heist.announcement}, public=True)] if heist.announcement else []
    return state, [*announced, Event(1, "began", {"goal": site.goal.text}, public=True)]


def refuse_out_of_turn(state: State, action: Action) -> None:
    if state.over and not (action.after_the_end or isinstance(action, Answer)):
        raise RulesError(f"This game is {state.outcome}. Undo to go back, or start another.")
    if state.pause and (action.rolls or not action.while_paused):
        raise RulesError(f"Play is waiting for: {state.pause.asks}. Settle that first, or undo it.")


def step(
    site: Site, state: State, action: Action, player: Player, roller: Roller | None = None
) -> tuple[State, list[Event]]:
    """The state after an action, and what happened. A refusal raises, and `state` is never changed."""
    refuse_out_of_turn(state, action)
    draft = Draft(site, state, roller or seeded(state.seed), player)
    if action.rolls:
        return _attempt(draft, action)
    draft.state = state = state.copy()
    action.apply(draft)
    if state.over:
        state.pause = None
    return _attempt(draft, read_action(state.pause.action)) if state.pause else (state, draft.events)


def _attempt(before: Draft, action: Action) -> tuple[State, list[Event]]:
    """Play an action through, or pause it. A pause keeps only the dice and cards, so it can start over."""
    draft = Draft(before.site, before.state.copy(), before.roller, before.player)
    try:
        action.apply(draft)
    except Waiting as waiting:
        state, tried = before.state.copy(), draft.state
        state.pause = Pause(action.data(), waiting.key, waiting.asks, waiting.dice, draft.events)
        state.totals, state.hands, state.answers = tried.totals, tried.hands, tried.answers
        state.last_hand, state.last_face_up = tried.last_hand, tried.last_face_up
        return state, before.events
    draft.state.pause, draft.state.hurried = None, False
    return draft.state, before.events + draft.events
