"""A game as its coming turn will leave it, so that the page can have that turn drawn before it is taken."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from ..rules.engine.state import Event, Trail
from ..storage.saves import Step
from .game import Game


class Rehearsal(Game):
    """For drawing only. Its last step is in no save."""

    def __init__(self, game: Game, turn: Step) -> None:
        vars(self).update(vars(game))
        self._before, head = game, game.head
        self._stand_on(replace(head, at=head.at + 1, last=head.at + 1, revision=head.revision + 1), turn)
        self.focus = copy(game.focus)
        self.focus.target = None

    def recent(self) -> Iterator[Event]:
        yield from reversed([*self._step.events, *self._so_far])
        yield from self._before.recent()

    def trails(self, first: int, last: int) -> list[Trail]:
        played, trail = self._before.trails(first, last), self.state.trail
        if trail and first <= trail.round <= last and all(each.round != trail.round for each in played):
            played.append(trail)
        return played


def cue(game: Game) -> str:
    """Names the very step that a turn is taken from."""
    return f"{game.head.revision} {game.head.played}"
