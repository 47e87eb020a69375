"""How long work tells of its progress, and how it is stopped."""

from collections.abc import Callable

# Long work calls this many times a second with the share that is done. To stop the work, raise from it.
Progress = Callable[[float], None]
# The same, for work that cannot tell how far it has got.
Pulse = Callable[[], None]


def unwatched(done: float = 0.0) -> None:
    pass


def part(progress: Progress, start: float, end: float) -> Progress:
    """For work that makes up this stretch of a longer job."""
    return lambda done: progress(start + (end - start) * done)
