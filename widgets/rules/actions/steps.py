"""Start a game, and take it from one state to the next."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from ..engine.draft import Action, Play, Waiting
from ..engine.site import Site, legs
from ..engine.state import Event, Pause, State, new_guard, new_member
from ..errors import RulesError, pick
from ..mechanics.hands import Player
from ..model.character import Character, check_party
from ..model.dice import Roller, seeded
from ..model.records import plain_errors
from ..ruleset import SEARCH
from . import corrections, orders, rolls, turn  # noqa: F401 (importing an action registers it)


@cache
def _reader(kind: str) -> TypeAdapter[Action]:
    return TypeAdapter(Action.kinds[kind])


def read_action(data: Mapping[str, Any]) -> Action:
    with plain_errors():
        return _reader(pick(data.get("kind"), Action.kinds, "action")).validate_python(
            {k: v for k, v in data.items() if k != "kind"}
        )


def begin(site: Site, party: list[Character], seed: int) -> tuple[State, list[Event]]:
    heist = site.heist
    if problems := site.problems():
        raise RulesError(f"{heist.name} is not ready to play. {' '.join(problems)}")
    if not party:
        raise RulesError("The party is empty. Add a character first.")
    members = [new_member(site, sheet, site.start) for sheet in check_party(party)]
    state = State(seed, members, [new_guard(site, patrol) for patrol in heist.patrols])
    state.visit(site.start)
    lines = [heist.announcement] * bool(heist.announcement) + [f"The Thief Game begins. The goal: {heist.goal_text}"]
    state.told = [(1, line) for line in lines]
    return state, [Event(1, "told", line, public=True) for line in lines]


def step(
    site: Site, state: State, action: Action, player: Player, roller: Roller | None = None
) -> tuple[State, list[Event]]:
    """The state after an action, and what happened. A refusal raises, and `state` is never changed."""
    if state.outcome and not action.after_the_end:
        raise RulesError(f"This game is {state.outcome}. Undo to go back, or start another.")
    if state.pause and (action.rolls or not action.while_paused):
        raise RulesError(f"Play is waiting for: {state.pause.asks}. Settle that first, or undo it.")
    play = Play(site, state.copy(), roller or seeded(state.seed), player)
    if action.rolls:
        return _attempt(play, action)
    action.apply(play)
    if play.state.outcome:
        play.state.pause = None
    return _attempt(play, read_action(play.state.pause.action)) if play.state.pause else (play.state, play.events)


def _attempt(before: Play, action: Action) -> tuple[State, list[Event]]:
    """Play an action through, or pause it. A pause keeps only the dice and cards, so it can start over."""
    play = Play(before.site, before.state.copy(), before.roller, before.player)
    try:
        action.apply(play)
    except Waiting as waiting:
        state, tried = before.state, play.state
        state.pause = Pause(action.data(), waiting.key, waiting.asks, waiting.dice, play.events)
        state.totals, state.hands = tried.totals, tried.hands
        state.last_hand, state.last_face_up = tried.last_hand, tried.last_face_up
        return state, before.events
    play.state.pause, play.state.hurried = None, False
    return play.state, before.events + play.events


def adopt(site: Site, state: State) -> tuple[State, list[Event]]:
    """The state carried over to a site with other rules."""
    if state.pause:
        raise RulesError(f"Play is waiting for: {state.pause.asks}. Settle that before changing the rules.")
    if problems := site.problems():
        raise RulesError(" ".join(problems))
    state = state.copy()
    for member in state.party:
        member.checks = [c for c in member.checks if c.skill in site.rules.skills or c.skill == SEARCH]
    circuits = {patrol.name: legs(patrol, site.rules) for patrol in site.heist.patrols}
    for guard in state.guards:
        guard.legs = circuits.get(guard.name, guard.legs)
    return state, [Event(state.round, "referee", f"The game now follows {site.rules.name}.")]


def check_state(site: Site, state: State) -> None:
    """Refuse a state from a file if it names things that its heist does not have."""
    areas = [member.area for member in state.party] + [stop for m in state.party for stop in m.route]
    areas += [stop for guard in state.guards for leg in (*guard.legs, (guard.at,)) for stop in leg]
    fits = (
        state.party
        and all(area in site.ways for area in (*areas, *state.visited))
        and all(guard.legs and all(guard.legs) for guard in state.guards)
        and all(name in site.hazards for name in (*state.hazards, *state.rolling, *state.fumbled))
    )
    if not fits:
        raise RulesError("This game is damaged: it does not fit its own heist. It was left alone.")
