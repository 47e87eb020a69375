"""Something that widgets follow."""

from collections.abc import Callable
from threading import RLock
from weakref import WeakMethod

# Clicks, background work and players' requests come on different threads, and take turns on this.
LOCK = RLock()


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
