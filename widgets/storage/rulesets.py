"""Ruleset files: the shipped ones, and the referee's house rules, which hold only what they change."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from ..rules.errors import RulesError
from ..rules.model.records import merged
from ..rules.ruleset import SECTIONS, Ruleset, laid_over
from . import toml_files
from .folders import RULESETS, data_folder
from .library import Entry, Library

BASE = "odnd"
_ORDER = (BASE, "cards", "d12", "percentile-traps", "bx")
_LONGEST_LINE = 50


class Rulesets:
    def __init__(self, folder: Path | None = None) -> None:
        self.files = Library(RULESETS, (folder or data_folder()) / "rulesets", "ruleset", _ORDER)
        self._built: dict[Path, tuple[dict[str, Any], list[Ruleset], Ruleset]] = {}

    def names(self) -> list[str]:
        return self.files.names()

    def current_name(self, old_name: str) -> str:
        """Follow any renames, whichever tab made them. A name that leads nowhere comes back as it is."""
        return self.files.current_name(old_name)

    def all(self) -> tuple[dict[str, Ruleset], list[str]]:
        """Those that load, and what is wrong with the rest."""
        names, problems, loaded = self.names(), list(self.files.problems), {}
        for name in names:
            try:
                loaded[name] = self.get(name)
            except RulesError as error:
                problems.append(str(error))
        return loaded, list(dict.fromkeys(problems))

    def get(self, name: str | PathLike[str]) -> Ruleset:
        """By name, or from a path."""
        return self._build(self.files.locate(name), ())

    def _build(self, entry: Entry, chain: tuple[Entry, ...]) -> Ruleset:
        data = entry.data
        if entry.shipped and entry.path in self._built:
            return self._built[entry.path][2]
        with toml_files.in_file(entry.path.name if entry.shipped else str(entry.path)):
            if entry.path in [each.path for each in chain] or len(chain) > _LONGEST_LINE:
                circle = " → ".join(each.name for each in (*chain, entry))
                raise RulesError(f"these rulesets extend each other in a circle: {circle}.", ("extends",))
            # A section given as a name is taken whole from that ruleset.
            named = {key: data[key] for key in SECTIONS if isinstance(data.get(key), str)}
            if not (entry.shipped and entry.name == BASE):
                named["extends"] = data.get("extends") or BASE
            sources = {}
            for key, name in named.items():
                try:
                    sources[key] = self.files.locate(str(name), entry.path.parent)
                except RulesError as error:
                    raise RulesError(str(error), (key,)) from None
        parents = {key: self._build(source, (*chain, entry)) for key, source in sources.items()}
        built = self._built.get(entry.path)
        if built and built[0] is data and all(a is b for a, b in zip(built[1], parents.values(), strict=True)):
            return built[2]
        with toml_files.in_file(str(entry.path)):
            if parent := parents.get("extends"):
                changes = data | parents | {"extends": parent.name}
                rules = Ruleset.read(laid_over(parent.data() | {"about": ""}, changes))
            else:
                rules = Ruleset.read(data)
        self._built[entry.path] = data, list(parents.values()), rules
        return rules

    def _file_data(self, rules: Ruleset, parent: Ruleset) -> dict[str, Any]:
        header = {"name": rules.name, "extends": parent.name} | ({"about": rules.about} if rules.about else {})
        return header | rules.changes_from(parent)

    def parent(self, rules: Ruleset) -> Ruleset:
        """What it extends. One whose parent was never saved is measured against the base rules."""
        known = rules.extends and rules.extends != rules.name and self.files.find(rules.extends)
        return self.get(rules.extends if known else BASE)

    def save(self, rules: Ruleset, replacing: str | None = None) -> None:
        parent = self.parent(rules)
        if replacing and replacing in self._lineage(parent):
            parent = self.get(BASE)
        data = self._file_data(rules, parent)
        if entry := self.files.find(replacing) if replacing else None:
            data = self._keeping(entry, data, rules, parent)
        self.files.save(data, replacing)

    def _keeping(self, entry: Entry, data: dict[str, Any], rules: Ruleset, parent: Ruleset) -> dict[str, Any]:
        """With whatever the file says that is still true, needed or not, since it may carry a comment."""
        whole = rules.data()
        said = {
            key: _still_true(entry.data[key], whole[key]) for key in SECTIONS if isinstance(entry.data.get(key), dict)
        }
        fuller = merged({key: table for key, table in said.items() if table}, data)
        if Ruleset.read(laid_over(parent.data() | {"about": ""}, fuller)) == rules.but(extends=parent.name):
            data = fuller
        for key in SECTIONS:
            # A section that was taken by name stays so until it is edited.
            source = entry.data.get(key)
            if isinstance(source, str) and getattr(self.get(source), key) == getattr(rules, key):
                data[key] = source
        return data

    def _lineage(self, rules: Ruleset) -> list[str]:
        return [rules.name, *(self._lineage(self.parent(rules)) if rules.extends else ())]

    def _children(self, name: str) -> list[Entry]:
        parent = self.files.find(name)
        return [
            entry
            for entry in self.files.entries()
            if any(
                isinstance(v := entry.data.get(key), str) and self.files.find(v) is parent
                for key in ("extends", *SECTIONS)
            )
        ]

    def _detach_children(self, name: str) -> list[Ruleset]:
        """Make each child stand without `name`, so that a stop halfway through breaks nothing."""
        grandparent, children = self.parent(self.get(name)), []
        loaded, _ = self.all()
        for entry in self._children(name):
            if child := loaded.get(entry.name):
                parent = grandparent if child.extends == name else self.parent(child)
                self.files.save(self._file_data(child, parent), child.name)
                children.append(child)
        return children

    def rename(self, name: str, new_name: str) -> Ruleset:
        old = self.get(name)
        renamed, entry, other = old.but(name=new_name), self.files.locate(name), self.files.find(new_name)
        children = [] if entry.shipped or (other and other is not entry) else self._detach_children(old.name)
        self.files.save(entry.data | {"name": renamed.name}, old.name)
        for child in children:
            if child.extends == old.name:
                self.files.save(self._file_data(child, renamed), child.name)
        return renamed

    def delete(self, name: str) -> None:
        entry = self.files.locate(name)
        if not entry.shipped:
            self._detach_children(entry.name)
        self.files.delete(entry)

    def export(self, rules: Ruleset) -> str:
        """A file that needs only the shipped rulesets."""
        if self.files.is_shipped(rules.name) and rules == self.get(rules.name):
            return toml_files.dump(self._file_data(rules.but(name=f"{rules.name} copy"), rules))
        shipped = next(name for name in self._lineage(self.parent(rules)) if self.files.is_shipped(name))
        entry = self.files.find(rules.name)
        over = toml_files.decode(toml_files.read_bytes(entry.path)) if entry and not entry.shipped else ""
        return toml_files.dump(self._file_data(rules, self.get(shipped)), over)

    def take_in(self, file_name: str, content: bytes) -> Ruleset:
        """Save an uploaded file, comments and all, under a name that is free."""
        entry = self.files.arriving(file_name, content)
        rules = self._build(entry, ())
        self.files.save(entry.data, over=toml_files.decode(content))
        return rules


def _still_true(said: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    kept = {}
    for key, value in said.items():
        if value == now.get(key):
            kept[key] = value
        elif isinstance(value, dict) and isinstance(now.get(key), dict) and (inner := _still_true(value, now[key])):
            kept[key] = inner
    return kept


def ruleset(name: str | PathLike[str] = BASE) -> Ruleset:
    """A shipped ruleset, a saved house rule, or the TOML file at a path."""
    return _rulesets(data_folder()).get(name)


def as_ruleset(rules: Ruleset | str | PathLike[str]) -> Ruleset:
    return rules if isinstance(rules, Ruleset) else ruleset(rules)


def save_ruleset(rules: Ruleset, replace: bool = False) -> None:
    """Keep a house rule in the data folder, where the page and `ruleset` find it."""
    _rulesets(data_folder()).save(rules, rules.name if replace else None)


_rulesets = cache(Rulesets)


def stored_ruleset(data: dict[str, Any]) -> Ruleset:
    """The whole ruleset of a saved game. A setting that has been added since takes its shipped value."""
    base = _base_data()
    filled = {key: base[key] | data.get(key, {}) for key in SECTIONS if key != "skills"}
    return Ruleset.read(data | filled)


@cache
def _base_data() -> dict[str, Any]:
    return toml_files.read_shipped(f"{BASE}.toml")
