"""What the heist editor and the rules editor share: a file that is saved as it is edited, with undo."""

from collections import deque
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from ...live.desk import Desk
from ...rules.errors import RulesError
from ...rules.model.heist import Heist
from ...rules.ruleset import Ruleset
from ...storage import toml_files
from ...storage.folders import slug
from ...storage.library import Library
from .panel import Download, Notice, Panel

T = TypeVar("T", Heist, Ruleset)
UNDO_STEPS = 200


class Store(Protocol[T]):
    files: Library

    def get(self, name: str) -> T: ...
    def save(self, item: T, /, replacing: str | None = None) -> None: ...
    def rename(self, name: str, new_name: str) -> T: ...
    def delete(self, name: str) -> None: ...
    def export(self, item: T, /) -> str: ...
    def take_in(self, file_name: str, content: bytes) -> T: ...


class Editor(Panel, Generic[T]):
    """The file is read afresh for every edit, so two tabs build on each other's changes."""

    pages: ClassVar[tuple[str, ...]]

    def __init__(self, desk: Desk, store: Store[T], name: str, usual: str) -> None:
        """With no `name` it opens where the referee left off, or else on the `usual` one."""
        self.desk = desk
        self.store: Store[T] = store
        self.page = self.pages[0]
        self._undo: deque[tuple[T, T]] = deque(maxlen=UNDO_STEPS)
        self._redo: list[tuple[T, T]] = []
        self._open(store.get(name).name if name else store.files.edited_last() or store.get(usual).name)
        super().__init__()
        desk.library.watch(self.redraw)

    def _open(self, name: str) -> None:
        self.name, self.deleting = name, False
        self._undo.clear()
        self._redo.clear()
        self.reset()

    def reset(self) -> None:
        """Forget what was selected or half done in the last file."""

    def undone(self) -> None:
        """Forget what an undo or a redo has outdated."""

    def copy_of(self, item: T, original: T, name: str) -> T:
        """The referee's own version of `original`."""
        return item.but(name=name)

    @property
    def item(self) -> T:
        return self.store.get(self.name)

    def editor_view(self) -> dict[str, Any]:
        """If the open file has gone or been spoilt, the first one is opened in its place."""
        files, problems = self.store.files, []
        try:
            self.store.get(self.name)
        except RulesError as error:
            problems = [str(error)]
            self._open(files.names()[0])
        return {
            "names": files.names(),
            "shipped": files.is_shipped(self.name),
            "file_problems": problems or files.problems,
            "can_undo": bool(self._undo),
            "can_redo": bool(self._redo),
            "most_bytes": toml_files.MOST_BYTES,
        }

    def commit(self, new: T) -> None:
        old = self.item
        if new == old:
            return
        if self.store.files.is_shipped(self.name):
            name = self.store.files.free_name(f"My {self.name}")
            old, new = self.copy_of(old, old, name), self.copy_of(new, old, name)
            self.store.save(new)
            self.notice = Notice(f"{self.name} stays as it came. Your changes are saved as “{name}”.", bad=False)
            self.name = name
        else:
            self.store.save(new, self.name)
        self._undo.append((old, new))
        self._redo.clear()
        self.desk.library.changed()

    def create(self, item: T) -> None:
        item = item.but(name=self.store.files.free_name(item.name))
        self.store.save(item)
        self._open(item.name)
        self.desk.library.changed()

    def _swap(self, expected: T, wanted: T) -> None:
        if self.item != expected.but(name=self.name):
            raise RulesError(f"{self.name} has been changed elsewhere since, and this would wipe that change out.")
        self.store.save(wanted.but(name=self.name), self.name)
        self.undone()
        self.desk.library.changed()

    def on_undo(self) -> None:
        if self._undo:
            self._swap(*self._undo[-1][::-1])
            self._redo.append(self._undo.pop())

    def on_redo(self) -> None:
        if self._redo:
            self._swap(*self._redo[-1])
            self._undo.append(self._redo.pop())

    def on_page(self, page: str) -> None:
        self.page = page

    def on_open(self, value: str) -> None:
        self._open(self.store.get(value).name)

    def on_rename(self, value: str) -> None:
        if self.store.files.is_shipped(self.name):
            self.store.save(copy := self.copy_of(self.item, self.item, value))
            self.name = copy.name
        else:
            self.name = self.store.rename(self.name, value).name
        self.desk.library.changed()

    def on_copy(self) -> None:
        self.create(self.copy_of(self.item, self.item, self.store.files.free_name(f"My {self.name}")))

    def on_ask_delete(self, sure: bool) -> None:
        self.deleting = sure

    def on_delete(self) -> None:
        self.store.delete(self.name)
        self._open(self.store.files.names()[0])
        self.desk.library.changed()

    def on_export(self) -> Download:
        return Download(f"{slug(self.name)}.toml", self.store.export(self.item))

    def on_import(self, name: str, content: bytes) -> None:
        self._open(self.store.take_in(name, content).name)
        self.desk.library.changed()
