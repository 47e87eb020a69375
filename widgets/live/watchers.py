"""Something that widgets follow, and when they get to draw it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from weakref import WeakMethod

# Clicks, background work and players' requests come on different threads, and take turns on this.
LOCK = RLock()


_waiting: dict[Callable[[], None], None] = {}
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
                while _depth == 1 and _waiting:
                    del _waiting[draw := next(iter(_waiting))]
                    draw()
            finally:
                _depth -= 1


def soon(draw: Callable[[], None]) -> None:
    with one_redraw():
        _waiting[draw] = None


class Watched:
    def __init__(self) -> None:
        self._watchers: list[WeakMethod[Callable[[], None]]] = []

    def watch(self, method: Callable[[], None]) -> None:
        """Call a bound method after each change, for as long as its object lives."""
        self._watchers.append(WeakMethod(method))

    def unwatch(self, method: Callable[[], None]) -> None:
        self._watchers = [watcher for watcher in self._watchers if watcher() not in (None, method)]

    def changed(self) -> None:
        for watcher in list(self._watchers):
            if method := watcher():
                method()
