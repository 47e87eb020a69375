"""The versions of a file that one tab has drawn, and the edits that it has made to them."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Generic, TypeVar

from ...authoring.merging import Conflict, renames
from ...basics.records import Record

T = TypeVar("T", bound=Record)
KEPT = 200


class Versions(Generic[T]):
    """A tab knows of its own edits before the page has redrawn, so they never conflict with its later ones."""

    def __init__(self, merge: Callable[[T, T, T], T]) -> None:
        self._merge = merge
        self.last = 0
        self._drawn: dict[int, T] = {}
        # Each edit has the number of the last version that was drawn without it.
        self._edits: deque[tuple[int, T, T]] = deque(maxlen=KEPT)
        self._row_ids: dict[tuple[str, str], int] = {}
        self._ids = count()

    def forget(self) -> None:
        """Another file is open, which no earlier version's edit may reach."""
        self._drawn.clear()
        self._edits.clear()
        self._row_ids.clear()

    def draw(self, item: T) -> int:
        edited = bool(self._edits) and self._edits[-1][0] == self.last
        if edited or self._drawn.get(self.last) != item:
            self.last += 1
            self._drawn[self.last] = item
            self._drawn.pop(self.last - KEPT, None)
        return self.last

    def edited(self, before: T, after: T) -> None:
        self._edits.append((self.last, before, after))
        for part, old, new in renames(before, after):
            self._row_ids[part, new] = self.row_id(part, old)
            del self._row_ids[part, old]

    def drawn(self, version: int) -> T:
        if version not in self._drawn:
            raise Conflict("What you were editing is no longer open, so this edit was not saved.")
        return self._drawn[version]

    def _since(self, version: int) -> list[tuple[T, T]]:
        return [(before, after) for last, before, after in self._edits if last >= version]

    def known(self, version: int) -> T:
        """A version, with what this tab has done since."""
        item = self.drawn(version)
        for before, after in self._since(version):
            with suppress(Conflict):
                item = self._merge(before, after, item)
        return item

    def name_now(self, version: int, part: str, name: str) -> str:
        """What this tab has renamed a row to since."""
        for edit in self._since(version):
            name = next((new for where, old, new in renames(*edit) if (where, old) == (part, name)), name)
        return name

    def row_id(self, part: str, name: str) -> int:
        """It outlasts a rename, so the page keeps the row and whatever is being typed in it."""
        if (part, name) not in self._row_ids:
            self._row_ids[part, name] = next(self._ids)
        return self._row_ids[part, name]
