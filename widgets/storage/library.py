"""A folder of the referee's TOML files beside the shipped ones, each known by the name inside it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..basics.errors import RulesError
from ..basics.names import free_name, pick, plain
from . import toml_files
from .folders import Stamp, clear_drafts, file_stem, saving, stamp_of, write_file
from .former_names import FormerNames
from .reading import in_file
from .upgrades import Kind

# Past so many files, the rest are opened only when they are wanted.
OPENED_AT_ONCE = 12


@dataclass
class Entry:
    """One that is not `opened` is known only by its name, and asking for its `data` may find a `problem`."""

    name: str
    path: Path
    opened: dict[str, Any] | None
    shipped: bool = False
    stamp: Stamp = ()
    what: Kind = "heist"
    problem: str = ""

    @property
    def data(self) -> dict[str, Any]:
        if self.opened is None:
            try:
                self.opened = _parsed(self.path, toml_files.read(self.path), self.what).data
            except RulesError as error:
                self.problem = str(error)
                raise
        return self.opened


@cache
def _shipped(folder: Path) -> list[Entry]:
    paths = sorted(path for path in folder.glob("*.toml") if path.name != "party.toml")
    return [Entry((data := toml_files.read_shipped(path))["name"], path, data, True) for path in paths]


@cache
def _shipped_by_name(folder: Path) -> dict[str, Entry]:
    return {plain(name): entry for entry in _shipped(folder) for name in (entry.name, entry.path.stem)}


@dataclass
class Library:
    shipped_folder: Path
    folder: Path
    what: Kind
    first: tuple[str, ...] = ()
    _unread: dict[Path, str] = field(default_factory=dict)
    _read: dict[str, Entry] = field(default_factory=dict)
    _held: dict[str, Entry] | None = None

    def __post_init__(self) -> None:
        self._former = FormerNames(self.folder / "former-names.json")
        clear_drafts(self.folder)

    @property
    def problems(self) -> list[str]:
        return list(self._unread.values())

    def _file_names(self) -> list[str]:
        try:
            names = os.listdir(self.folder)
        except OSError:
            return []
        # macOS leaves a `._` file beside each file on a shared drive, and editors leave hidden ones too.
        return sorted(name for name in names if os.path.normcase(name).endswith(".toml") and not name.startswith("."))

    def stamps(self) -> list[Stamp]:
        """These change when any file does."""
        return [stamp_of(os.path.join(self.folder, name)) for name in self._file_names()]

    def _own(self) -> dict[str, Entry]:
        """The referee's own, by their plain names."""
        if self._held is not None:
            return self._held
        own: dict[str, Entry] = {}
        shipped, folder, self._unread = _shipped_by_name(self.shipped_folder), str(self.folder), {}
        for n, file_name in enumerate(self._file_names()):
            try:
                entry = self._entry(os.path.join(folder, file_name), glance=n >= OPENED_AT_ONCE)
                if other := shipped.get(key := plain(entry.name)) or own.get(key):
                    raise RulesError(f"{entry.path}: the name “{entry.name}” is taken by {other.path.name}.")
                own[key] = entry
            except RulesError as error:
                self._unread[self.folder / file_name] = str(error)
        return own

    def entries(self) -> list[Entry]:
        """As the files stand now. One that cannot be read goes in `problems`, and the rest still load."""
        return [*_shipped(self.shipped_folder), *self._own().values()]

    @contextmanager
    def looked_at_once(self) -> Iterator[None]:
        """For many questions, with nothing saved between them."""
        before, self._held = self._held, self._own()
        try:
            yield
        finally:
            self._held = before

    def unopened(self) -> list[Entry]:
        return [entry for entry in self._own().values() if entry.opened is None]

    def broken(self, build: Callable[[Entry], object]) -> dict[Path, str]:
        """The files that cannot be read, or that `build` refuses, with the cause. The `unopened` are left alone."""
        with self.looked_at_once():
            causes = dict(self._unread)
            for entry in self._own().values():
                try:
                    if entry.opened is not None:
                        build(entry)
                except RulesError as error:
                    causes[entry.path] = str(error)
        return causes

    def _entry(self, file: str, glance: bool) -> Entry:
        stamp, entry = stamp_of(file), self._read.get(file)
        if not entry or entry.stamp != stamp or entry.problem:
            path = Path(file)
            if glance and not (entry and entry.problem) and (name := toml_files.name_at_a_glance(path)):
                entry = Entry(name, path, None, stamp=stamp, what=self.what)
            else:
                entry = replace(_parsed(path, toml_files.read(path), self.what), stamp=stamp)
            self._read[file] = entry
        return entry

    def find(self, name: str) -> Entry | None:
        """A shipped one also answers to its file's name, such as `manor`."""
        wanted = plain(name)
        if entry := _shipped_by_name(self.shipped_folder).get(wanted):
            return entry
        return self._own().get(wanted)

    def current_name(self, name: str) -> str:
        """What the one that was called `name` is called now. A name that leads nowhere comes back as it is."""
        if entry := self.find(name):
            return entry.name
        if not (file_name := self._former.leads_to(name)):
            return name
        return next((entry.name for entry in self.entries() if entry.path.name == file_name), name)

    def names(self) -> list[str]:
        order = {stem: n - len(self.first) for n, stem in enumerate(self.first)}
        return [entry.name for entry in sorted(self.entries(), key=lambda entry: order.get(entry.path.stem, 0))]

    def edited_last(self) -> str:
        """The name of the referee's own that was saved most recently, if there is one."""
        own = [entry for entry in self.entries() if not entry.shipped]
        return max(own, key=lambda entry: entry.stamp).name if own else ""

    def is_shipped(self, name: str) -> bool:
        entry = self.find(name)
        return bool(entry and entry.shipped)

    def locate(self, name: str | os.PathLike[str], beside: Path = Path()) -> Entry:
        """By name, or from a path."""
        if isinstance(name, str) and (entry := self.find(name)):
            return entry
        if isinstance(name, os.PathLike) or str(name).lower().endswith(".toml"):
            path = (beside / Path(name).expanduser()).resolve()
            return _parsed(path, toml_files.read(path), self.what)
        try:
            return self.locate(pick(name, self.names(), self.what))
        except RulesError as error:
            raise RulesError(" ".join([str(error), *self.problems])) from None

    def free_name(self, name: str, broken: Path | None = None) -> str:
        """The `broken` file, which is about to be replaced, gives up its name."""
        entries = [entry for entry in self.entries() if entry.path != broken]
        return free_name(name, [e.name for e in entries] + [e.path.stem for e in entries if e.shipped])

    def save(self, data: dict[str, Any], replacing: str | None = None) -> Entry:
        """Store a new one, or a change to the one called `replacing`."""
        old, other = self.find(replacing) if replacing else None, self.find(data["name"])
        if old and old.shipped:
            raise RulesError(f"{old.name} comes with Referee Widgets, and cannot be changed. Save a copy.")
        if other and other is not old:
            raise RulesError(f"There is already a {self.what} called “{other.name}”. Choose another name.")
        path = old.path if old else self._free_path(data["name"])
        if old and old.name != data["name"]:
            self._former.note(old.name, path.name)
        toml_files.save(path, data)
        return self._saved(path, data)

    def keep(self, data: dict[str, Any], text: str, broken: Path | None = None) -> Entry:
        """Store an uploaded file, whose name is free, as a new one or in the place of a `broken` one."""
        path = broken or self._free_path(data["name"])
        write_file(path, toml_files.dump(data, text).encode())
        return self._saved(path, data)

    def _saved(self, path: Path, data: dict[str, Any]) -> Entry:
        entry = self._read[str(path)] = Entry(data["name"], path, data, stamp=stamp_of(path))
        return entry

    def _free_path(self, name: str) -> Path:
        paths = (self.folder / f"{file_stem(name)}{'-' * n}.toml" for n in range(100))
        return next(path for path in paths if not path.exists())

    def delete(self, entry: Entry) -> None:
        if entry.shipped:
            raise RulesError(f"{entry.name} comes with Referee Widgets, and cannot be deleted.")
        with saving(entry.path):
            entry.path.unlink()
        self._former.forget(entry.path.name)


def copy_name(name: str) -> str:
    """What the referee's own version of it is first called."""
    return f"My {name}"


def _parsed(path: Path, content: bytes, kind: Kind) -> Entry:
    with in_file(str(path)):
        data = toml_files.parse(content, kind)
    return Entry(str(data.setdefault("name", path.stem)).strip(), path, data)
