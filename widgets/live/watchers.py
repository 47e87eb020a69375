"""Something that widgets follow, and when they get to draw it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from types import MethodType
from typing import TypeVar
from weakref import WeakMethod

from ..basics.errors import RulesError

# Clicks, background work and players' requests come on different threads, and take turns on this.
LOCK = RLock()
Watcher = TypeVar("Watcher", bound=Callable[[], object])


_waiting: dict[Callable[[], None], None] = {}
_waiting_longer: dict[Callable[[], None], None] = {}
_depth = 0


@contextmanager
def one_redraw() -> Iterator[None]:
    """However much changes inside, whatever was asked for with `soon` runs once, at the end, in order."""
    global _depth
    with LOCK:
        _depth += 1
        try:
            yield
        finally:
            try:
                while _depth == 1 and (queue := _waiting or _waiting_longer):
                    del queue[draw := next(iter(queue))]
                    draw()
            finally:
                _depth -= 1


def soon(draw: Callable[[], None], last: bool = False) -> None:
    """`last` is for what the referee is not looking at."""
    with one_redraw():
        (_waiting_longer if last else _waiting)[draw] = None


class Watched:
    def __init__(self) -> None:
        # Each gives its watcher, or None once that is gone.
        self._watchers: list[Callable[[], Callable[[], object] | None]] = []

    def watch(self, watcher: Watcher) -> Watcher:
        """Call `watcher()` after each change, until `unwatch`. A widget's method does not keep its widget alive."""
        if not callable(watcher):
            raise RulesError(f"watch takes a function, not {type(watcher).__name__}.")
        if isinstance(watcher, MethodType) and _has_its_own_life(watcher.__self__):
            self._watchers.append(WeakMethod(watcher))
        else:
            self._watchers.append(lambda: watcher)
        return watcher

    def unwatch(self, watcher: Callable[[], object]) -> None:
        self._watchers = [held for held in self._watchers if held() not in (None, watcher)]

    def changed(self) -> None:
        """A watcher that raises keeps the change from none of the others."""
        errors = []
        for held in list(self._watchers):
            if (watcher := held()) is not None:
                try:
                    watcher()
                except Exception as error:
                    errors.append(error)
        if errors:
            raise errors[0]


def _has_its_own_life(owner: object) -> bool:
    """A widget, or a desk or a broadcast that passes changes on to widgets."""
    return isinstance(owner, Watched) or hasattr(type(owner), "model_id")
