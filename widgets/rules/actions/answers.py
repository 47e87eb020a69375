"""What a paused action waits for. An answer belongs to one roll or hand, and never to whichever is asked next."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

from ...basics.errors import RulesError
from ...basics.records import Loose
from ..engine.draft import Draft
from ..engine.state import State
from ..mechanics.hands import Choice
from .base import Action, Short


class Answer(Action):
    key: str

    def bound(self, state: State) -> Self:
        """Tied to what play is waiting for now. Played again after an overrule, it waits until that is asked."""
        if not state.pause:
            raise RulesError("Nothing is waiting for a roll or a hand.")
        if self.key not in ("", state.pause.key):
            raise RulesError(f"That has been settled. Play is now waiting for: {state.pause.asks}.")
        if self.is_for_a_hand and not state.dealing:
            raise RulesError("There is no hand on the table.")
        return replace(self, key=state.pause.key)  # type: ignore[call-arg]

    @property
    def is_for_a_hand(self) -> bool:
        return False

    def give(self, state: State, how: str, answer: str = "") -> None:
        if state.pause:
            state.answers.setdefault(self.key or state.pause.key, []).append((how, answer))


@dataclass
class Enter(Answer, kind="enter"):
    """The real dice or cards that play is waiting for. Left blank, they are rolled or dealt."""

    typed: Short = ""
    key: str = ""

    def apply(self, draft: Draft) -> None:
        self.give(draft.state, "typed", self.typed)


@dataclass
class Choose(Answer, kind="choose"):
    choice: Annotated[Choice, Loose] = "stand"
    key: str = ""

    @property
    def is_for_a_hand(self) -> bool:
        return True

    def apply(self, draft: Draft) -> None:
        self.give(draft.state, "choice", self.choice)


@dataclass
class Hurry(Answer, kind="hurry"):
    """Finish the hand in secret by best play. With `all`, do so for every roll and hand still to come."""

    all: bool = False
    key: str = ""

    @property
    def is_for_a_hand(self) -> bool:
        return not self.all

    def apply(self, draft: Draft) -> None:
        if not self.all:
            self.give(draft.state, "secret")
        elif draft.state.pause:
            draft.state.hurried = True


@dataclass
class Shuffle(Action, kind="shuffle"):
    """Have one of this round's hands played in secret from another shuffle. It is how a simulated hand is replayed."""

    while_paused: ClassVar[bool] = False
    key: str = ""
    shuffle: Short = ""

    def apply(self, draft: Draft) -> None:
        draft.state.answers[self.key] = [("shuffle", self.shuffle)]
