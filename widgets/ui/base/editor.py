"""What the heist editor and the rules editor share: a file that is saved as it is edited, with undo."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

from ...authoring.merging import Conflict, changed_elsewhere
from ...basics.errors import RulesError
from ...basics.names import pick
from ...live.desk import Desk
from ...rules.model.heist import Heist
from ...rules.ruleset import Ruleset
from ...storage import toml_files
from ...storage.folders import one_writer, slug
from ...storage.library import Entry, Library, copy_name
from ...storage.uploads import Upload
from .errands import Errand, Stages, in_one_go
from .file_panel import FilePanel
from .leisure import Leisure
from .panel import Download, Notice
from .traits import trait

T = TypeVar("T", Heist, Ruleset)
UNDO_STEPS = 200
_LARGE_FILE = 2_000_000
# Comments are kept by a far slower writer.
_LONG_WITH_COMMENTS = 100_000


class Store(Protocol[T]):
    files: Library

    def get(self, name: str) -> T: ...
    def build(self, entry: Entry) -> T: ...
    def save(self, item: T, /, replacing: str | None = None) -> None: ...
    def rename(self, name: str, new_name: str) -> T: ...
    def delete(self, name: str) -> None: ...
    def export(self, item: T, /) -> str: ...
    def read_upload(self, file_name: str, content: bytes, broken: Path | None = None) -> Upload: ...
    def keep(self, upload: Any) -> T: ...


class Editor(FilePanel[T]):
    """It holds on to a file and not to a name, so it follows a rename that is made in another tab."""

    pages: ClassVar[tuple[str, ...]]

    def __init__(self, desk: Desk, store: Store[T], name: str, usual: str, **options: Any) -> None:
        """With no `name` it opens where the referee left off, or else on the `usual` one."""
        self.desk = desk
        self.store: Store[T] = store
        self.page = self.pages[0]
        self._undo: deque[tuple[T, T]] = deque(maxlen=UNDO_STEPS)
        self._redo: list[tuple[T, T]] = []
        self._path = store.files.locate(store.get(name).name if name else store.files.edited_last() or usual).path
        self.deleting = False
        self.leisure = Leisure(self.redraw)
        self.reset()
        super().__init__(**options)
        desk.library.watch(self.redraw)

    @trait
    def tab(self) -> str:
        """The page that is open."""
        return self.page

    @tab.setter
    def _set_tab(self, name: str) -> None:
        self.handle_page(pick(name, self.pages, "tab"))

    def _open(self, name: str) -> None:
        self._path, self.deleting = self.store.files.locate(name).path, False
        self.versions.forget()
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
    def _entry(self) -> Entry:
        for entry in self.store.files.entries():
            if entry.path == self._path:
                return entry
        raise Conflict(f"This {self.store.files.what} was deleted or spoilt elsewhere, so this edit was not saved.")

    @property
    def name(self) -> str:
        return self._entry.name

    @property
    def saved(self) -> T:
        return self.store.build(self._entry)

    def broken(self) -> dict[Path, str]:
        return self.store.files.broken(self.store.build)

    def announce(self) -> None:
        self.desk.library.changed()

    def _drawing(self) -> dict[str, Any]:
        with self.desk.looked_at_once():
            drawing = super()._drawing()
        # Any of them that is broken is then listed.
        self.leisure.see_to([partial(self.store.build, entry) for entry in self.store.files.unopened()])
        return drawing

    def editor_view(self) -> dict[str, Any]:
        """If the open file has gone or been spoilt, the first one is opened in its place."""
        files = self.store.files
        try:
            item = self.saved
        except RulesError:
            self._open(files.names()[0])
            item = self.saved
            gone = f"The {files.what} that was open here has been deleted or cannot be read. This is {item.name}."
            self.notice = self.notice or Notice(gone, bad=False)
        return {
            "version": self.versions.draw(item),
            "names": files.names(),
            "shipped": self._entry.shipped,
            "broken": self.broken_files(),
            "can_undo": bool(self._undo),
            "can_redo": bool(self._redo),
            "most_bytes": toml_files.MOST_BYTES,
        }

    def commit(self, new: T, seen: T | None = None) -> None:
        """Save the change from `seen`, which is usually `item`, to `new`."""
        self.check_still_open()
        if step := self._save(seen or self.item, new):
            self._undo.append(step)
            self._redo.clear()

    def _save(self, seen: T, mine: T) -> tuple[T, T] | None:
        """The file before and after, if it changed."""
        if mine == seen:
            return None
        with one_writer(self.store.files.folder):
            old = self.saved
            new = self.merge(seen, mine, old)
            if self._entry.shipped:
                name = self.store.files.free_name(copy_name(old.name))
                told = f"{old.name} stays as it came. Your changes are saved as “{name}”."
                old, new = self.copy_of(old, old, name), self.copy_of(new, old, name)
                self._move_to_copy(new)
                self.notice, mine = Notice(told, bad=False), new
            elif new != old:
                self.store.save(new, old.name)
        self.versions.edited(seen, mine)
        self.announce()
        return None if new == old else (old, new)

    def _move_to_copy(self, copy: T) -> None:
        self.store.save(copy)
        self._path = self.store.files.locate(copy.name).path

    def whereabouts(self) -> object:
        """It differs once the referee has edited, or turned to something else."""
        return self._path, self.versions.last

    def create(self, item: T, since: object = None) -> bool:
        """Whether it was opened too. `since` is the `whereabouts` when it was asked for, if that was a while ago."""
        with one_writer(self.store.files.folder):
            item = item.but(name=self.store.files.free_name(item.name))
            self.store.save(item)
        return self._arrive(item.name, since)

    def _arrive(self, name: str, since: object) -> bool:
        if wanted := since in (None, self.whereabouts()):
            self._open(name)
        else:  # The referee has worked on, and opening it would cost them their Undo.
            self.notice = Notice(f"“{name}” is ready.", bad=False, again=("Open it", "open", {"value": name}))
        self.announce()
        return wanted

    def handle_undo(self) -> None:
        """It takes back this tab's edit, and leaves those of others."""
        if self._undo:
            self._save(*self._undo[-1][::-1])
            self._redo.append(self._undo.pop())
            self.undone()

    def handle_redo(self) -> None:
        if self._redo:
            self._save(*self._redo[-1])
            self._undo.append(self._redo.pop())
            self.undone()

    def handle_page(self, page: str) -> None:
        self.page = page

    def handle_open(self, value: str) -> None:
        self._open(self.store.get(value).name)

    def handle_rename(self, value: str) -> None:
        with one_writer(self.store.files.folder):
            seen, old = self.item, self.saved
            if seen.name != old.name:
                raise changed_elsewhere("the name", old.name)
            if self._entry.shipped:
                self._move_to_copy(self.copy_of(old, old, value))
            else:
                self.store.rename(old.name, value)
            self.versions.edited(old, self.saved)
        self.announce()

    def handle_copy(self) -> None:
        self.create(self.copy_of(self.saved, self.saved, self.store.files.free_name(copy_name(self.name))))

    def handle_ask_delete(self, sure: bool) -> None:
        self.deleting = sure

    def handle_delete(self) -> None:
        if self.item != self.saved:
            raise Conflict(f"{self.name} has just been changed elsewhere. Look again before you delete it.")
        self.store.delete(self.name)
        self._open(self.store.files.names()[0])
        self.announce()

    def handle_export(self) -> Errand | Download:
        return Download(f"{slug(self.name)}.toml", self.store.export(self.saved))

    def import_toml(self, name: str, content: bytes) -> Errand:
        keep = yield from self.read_upload(name, content)
        keep()
        return None

    def read_upload(self, name: str, content: bytes, broken: Path | None = None) -> Stages[Callable[[], object]]:
        what, store, before = f"Importing {name}", self.store, self.whereabouts()
        read = partial(store.read_upload, name, content, broken)
        upload = (yield from in_one_go(what, read, len(content) > _LARGE_FILE)).called_freely(store.files)
        write = partial(toml_files.dump, upload.data, upload.text)
        text = yield from in_one_go(what, write, "#" in upload.text and len(upload.text) > _LONG_WITH_COMMENTS)
        yield from self.make_ready(upload)
        return lambda: self._arrive(store.keep(replace(upload, text=text)).name, before)

    def make_ready(self, upload: Any) -> Errand:
        """Do whatever its first drawing would wait for."""
        yield from ()
        return None
