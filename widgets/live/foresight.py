"""The patrols' coming rounds, kept from one step of a game to the next.

Most actions change none of them, and a turn only uses up the first.
"""

from collections.abc import Hashable
from functools import lru_cache

from ..rules.engine.draft import Draft
from ..rules.engine.patrols import Sweeps, left_alone, next_sweeps
from ..rules.engine.position import Position
from ..rules.engine.site import Site
from .watchers import LOCK


class _Foresight:
    """`positions` are those that each round of `sweeps` starts from, and `draft` stands after the last."""

    def __init__(self, site: Site) -> None:
        self.site, self.positions, self.sweeps = site, list[Hashable](), list[Sweeps]()
        self.draft: Draft | None = None

    def of(self, state: Position, rounds: int) -> list[Sweeps]:
        now = left_alone(self.site, state)
        position = now.state.position()
        if self.draft and position in self.positions:
            # One round is kept behind, since a rehearsal asks from the next and the game then from this one.
            start = min(1, past := self.positions.index(position))
            del self.positions[: past - start], self.sweeps[: past - start]
        else:
            self.draft, self.positions, self.sweeps, start = now, [], [], 0
        while len(self.sweeps) < start + rounds:
            self.positions.append(self.draft.state.position())
            self.sweeps.append(next_sweeps(self.draft))
        return self.sweeps[start : start + rounds]


_foresight = lru_cache(maxsize=4)(_Foresight)


def foreseen(site: Site, state: Position, rounds: int) -> list[Sweeps]:
    """The same as `forecast`."""
    with LOCK:
        return _foresight(site).of(state, rounds)
