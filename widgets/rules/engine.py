"""Start a game, and take it from one state to the next."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from . import last_word, orders, rolls, turn  # noqa: F401 (importing an action registers it)
from .character import Character, check_party
from .dice import Roller, seeded
from .errors import RulesError, pick
from .hands import Player
from .play import Action, Play, Waiting
from .records import plain_errors
from .ruleset import SEARCH
from .scene import Scene, legs
from .state import Event, Pause, State, new_guard, new_member


@cache
def _reader(kind: str) -> TypeAdapter[Action]:
    return TypeAdapter(Action.kinds[kind])


def read_action(data: Mapping[str, Any]) -> Action:
    with plain_errors():
        return _reader(pick(data.get("kind"), Action.kinds, "action")).validate_python(
            {k: v for k, v in data.items() if k != "kind"}
        )


def begin(scene: Scene, party: list[Character], seed: int) -> tuple[State, list[Event]]:
    heist = scene.heist
    if problems := scene.problems():
        raise RulesError(f"{heist.name} is not ready to play. {' '.join(problems)}")
    if not party:
        raise RulesError("The party is empty. Add a character first.")
    members = [new_member(scene, sheet, scene.start) for sheet in check_party(party)]
    state = State(seed, members, [new_guard(scene, patrol) for patrol in heist.patrols])
    state.visit(scene.start)
    lines = [heist.announcement] * bool(heist.announcement) + [f"The Thief Game begins. The goal: {heist.goal_text}"]
    state.told = [(1, line) for line in lines]
    return state, [Event(1, "told", line, public=True) for line in lines]


def step(
    scene: Scene, state: State, action: Action, player: Player, roller: Roller | None = None
) -> tuple[State, list[Event]]:
    """The state after an action, and what happened. A refusal raises, and `state` is never changed."""
    if state.outcome and not action.after_the_end:
        raise RulesError(f"This game is {state.outcome}. Undo to go back, or start another.")
    if state.pause and (action.rolls or not action.while_paused):
        raise RulesError(f"Play is waiting for: {state.pause.asks}. Settle that first, or undo it.")
    play = Play(scene, state.copy(), roller or seeded(state.seed), player)
    if action.rolls:
        return _attempt(play, action)
    action.apply(play)
    if play.state.outcome:
        play.state.pause = None
    return _attempt(play, read_action(play.state.pause.action)) if play.state.pause else (play.state, play.events)


def _attempt(before: Play, action: Action) -> tuple[State, list[Event]]:
    """Play an action through, or pause it. A pause keeps only the dice and cards, so it can start over."""
    play = Play(before.scene, before.state.copy(), before.roller, before.player)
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


def adopt(scene: Scene, state: State) -> tuple[State, list[Event]]:
    """The state carried over to a scene with other rules."""
    if state.pause:
        raise RulesError(f"Play is waiting for: {state.pause.asks}. Settle that before changing the rules.")
    if problems := scene.problems():
        raise RulesError(" ".join(problems))
    state = state.copy()
    for member in state.party:
        member.checks = [c for c in member.checks if c.skill in scene.rules.skills or c.skill == SEARCH]
    circuits = {patrol.name: legs(patrol, scene.rules) for patrol in scene.heist.patrols}
    for guard in state.guards:
        guard.legs = circuits.get(guard.name, guard.legs)
    return state, [Event(state.round, "referee", f"The game now follows {scene.rules.name}.")]


def check_state(scene: Scene, state: State) -> None:
    """Refuse a state from a file if it names things that its heist does not have."""
    areas = [member.area for member in state.party] + [stop for m in state.party for stop in m.route]
    areas += [stop for guard in state.guards for leg in (*guard.legs, (guard.at,)) for stop in leg]
    fits = (
        state.party
        and all(area in scene.ways for area in (*areas, *state.visited))
        and all(guard.legs and all(guard.legs) for guard in state.guards)
        and all(name in scene.hazards for name in (*state.hazards, *state.rolling, *state.fumbled))
    )
    if not fits:
        raise RulesError("This game is damaged: it does not fit its own heist. It was left alone.")
