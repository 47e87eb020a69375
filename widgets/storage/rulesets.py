"""Ruleset files: the shipped ones, and the referee's house rules, which hold only what they change."""

from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from ..basics.errors import RulesError
from ..basics.records import merged
from ..rules.ruleset import SECTIONS, Ruleset
from . import toml_files
from .folders import RULESETS, data_folder, one_writer
from .inheritance import built_on, changes_from, with_mechanics, with_own_rows, with_own_section
from .library import Entry, Library
from .reading import decode, in_file
from .uploads import Upload, read_upload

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

    def under_current_names(self, rules: Ruleset) -> Ruleset:
        """A game's copy of a ruleset, as it would be called now. It equals the saved one unless that was edited."""
        name = self.current_name(rules.name)
        with suppress(RulesError):
            # Its parent may have been renamed or deleted, which changes no rule.
            return rules.model_copy(update={"name": name, "extends": self.get(name).extends})
        return rules

    def all(self) -> tuple[dict[str, Ruleset], list[str]]:
        """Those that load, and what is wrong with the rest."""
        with self.files.looked_at_once():
            names, problems, loaded = self.names(), list(self.files.problems), {}
            for name in names:
                try:
                    loaded[name] = self.get(name)
                except RulesError as error:
                    problems.append(str(error))
        return loaded, list(dict.fromkeys(problems))

    def get(self, name: str | PathLike[str]) -> Ruleset:
        """By name, or from a path."""
        return self.build(self.files.locate(name))

    def _sources(self, entry: Entry) -> dict[str, Entry]:
        """What it extends, and what it takes a section whole from, by giving a name in the section's place."""
        named = {key: entry.data[key] for key in SECTIONS if isinstance(entry.data.get(key), str)}
        if not (entry.shipped and entry.name == BASE):
            named["extends"] = entry.data.get("extends") or BASE
        sources = {}
        for key, name in named.items():
            try:
                sources[key] = self.files.locate(self.current_name(str(name)), entry.path.parent)
            except RulesError as error:
                raise RulesError(str(error), (key,)) from None
        return sources

    def build(self, entry: Entry, chain: tuple[Entry, ...] = ()) -> Ruleset:
        data = entry.data
        if entry.shipped and entry.path in self._built:
            return self._built[entry.path][2]
        with in_file(entry.path.name if entry.shipped else str(entry.path)):
            if entry.path in [each.path for each in chain] or len(chain) > _LONGEST_LINE:
                circle = " → ".join(each.name for each in (*chain, entry))
                raise RulesError(f"these rulesets extend each other in a circle: {circle}.", ("extends",))
            sources = self._sources(entry)
        parents = {key: self.build(source, (*chain, entry)) for key, source in sources.items()}
        built = self._built.get(entry.path)
        if built and built[0] is data and all(a is b for a, b in zip(built[1], parents.values(), strict=True)):
            return built[2]
        with in_file(str(entry.path)):
            rules = built_on(data, parents)
        self._built[entry.path] = data, list(parents.values()), rules
        return rules

    def _file_data(self, rules: Ruleset, parent: Ruleset) -> dict[str, Any]:
        header = {"name": rules.name, "extends": parent.name} | ({"about": rules.about} if rules.about else {})
        return with_mechanics(header | changes_from(rules, parent), rules, parent)

    def parent(self, rules: Ruleset) -> Ruleset:
        """What it extends. One whose parent was never saved is measured against the base rules."""
        name = self.current_name(rules.extends) if rules.extends else ""
        return self.get(name if name and name != rules.name and self.files.find(name) else BASE)

    def save(self, rules: Ruleset, replacing: str | None = None) -> None:
        with one_writer(self.files.folder):
            parent = self.parent(rules)
            if replacing and replacing in self._lineage(parent):
                parent = self.get(BASE)
            data = self._file_data(rules, parent)
            if (entry := self.files.find(replacing) if replacing else None) and not entry.shipped:
                data = self._keeping(entry, data, rules, parent)
                self._shield_descendants(entry, rules)
            self.files.save(data, replacing)

    def _shield_descendants(self, changing: Entry, rules: Ruleset) -> None:
        """Spell out in each what the change would spoil. Each means the same until the change is saved."""
        outcomes = {changing.path: rules}
        files: list[tuple[dict[str, Any], str]] = []

        def outcome(entry: Entry) -> Ruleset:
            if entry.path not in outcomes:
                before, sources = self.build(entry), self._sources(entry)
                old = {key: self.build(source) for key, source in sources.items()}
                new = {key: outcome(source) for key, source in sources.items()}
                data, outcomes[entry.path] = _shielded(entry.data, before, old, new)
                if data != entry.data and entry.path.parent == self.files.folder:
                    files.append((data, entry.name))
            return outcomes[entry.path]

        for entry in self.files.entries() if self._children(changing.name) else ():
            with suppress(RulesError):  # It is broken already.
                outcome(entry)
        for data, name in files:
            self.files.save(data, name)

    def _keeping(self, entry: Entry, data: dict[str, Any], rules: Ruleset, parent: Ruleset) -> dict[str, Any]:
        """With whatever the file says that is still true, needed or not, since it may carry a comment."""
        whole = rules.data()
        said = {
            key: _still_true(entry.data[key], whole[key]) for key in SECTIONS if isinstance(entry.data.get(key), dict)
        }
        fuller = merged({key: table for key, table in said.items() if table}, data)
        with suppress(RulesError):  # What is left of a row may not stand by itself.
            if built_on(fuller, {"extends": parent}) == rules.but(extends=parent.name):
                data = fuller
        for key in SECTIONS:
            # A section that was taken by name stays so until it is edited.
            source = entry.data.get(key)
            if isinstance(source, str) and getattr(self.get(source), key) == getattr(rules, key):
                data[key] = source
        return data

    def _lineage(self, rules: Ruleset) -> list[str]:
        return [rules.name, *(self._lineage(self.parent(rules)) if rules.extends else ())]

    def _children(self, name: str, opened_only: bool = False) -> dict[str, list[str]]:
        """The house rules that name this one, and the keys under which they do."""
        with self.files.looked_at_once():
            parent, children = self.files.locate(name), {}
            for entry in self.files.entries():
                with suppress(RulesError):
                    sources = {} if entry.shipped or (opened_only and entry.opened is None) else self._sources(entry)
                    if keys := [key for key, source in sources.items() if source.path == parent.path]:
                        children[entry.name] = keys
        return children

    def followers(self, name: str) -> list[str]:
        """The house rules that change with this one, wherever they do not differ from it, of those opened so far."""
        return list(self._children(name, opened_only=True))

    def rename(self, name: str, new_name: str) -> Ruleset:
        with one_writer(self.files.folder):
            entry, children = self.files.locate(name), self._children(name)
            renamed = self.build(entry).but(name=new_name)
            self.files.save(entry.data | {"name": renamed.name}, entry.name)
            for child, keys in children.items():
                with suppress(RulesError):  # One that cannot be saved finds its parent by its former name.
                    self.files.save(self.files.locate(child).data | dict.fromkeys(keys, renamed.name), child)
        return renamed

    def delete(self, name: str) -> None:
        """Each child is first made to stand without it."""
        with one_writer(self.files.folder):
            entry, (loaded, _) = self.files.locate(name), self.all()
            for child, keys in {} if entry.shipped else self._children(name).items():
                if rules := loaded.get(child):
                    parent = self.parent(loaded[entry.name] if "extends" in keys else rules)
                    self.files.save(self._file_data(rules, parent), child)
            self.files.delete(entry)

    def export(self, rules: Ruleset) -> str:
        """A file that needs only the shipped rulesets."""
        if self.files.is_shipped(rules.name) and rules == self.get(rules.name):
            return toml_files.dump(self._file_data(rules.but(name=f"{rules.name} copy"), rules))
        shipped = next(name for name in self._lineage(self.parent(rules)) if self.files.is_shipped(name))
        entry = self.files.find(rules.name)
        over = decode(toml_files.read(entry.path)) if entry and not entry.shipped else ""
        return toml_files.dump(self._file_data(rules, self.get(shipped)), over)

    @staticmethod
    def read_upload(file_name: str, content: bytes, broken: Path | None = None) -> Upload:
        return read_upload("ruleset", file_name, content, broken)

    def keep(self, upload: Upload) -> Ruleset:
        """Save an uploaded file, comments and all, under a name that is free."""
        with one_writer(self.files.folder):
            upload = upload.called_freely(self.files)
            try:
                # It is built where it will lie, so that a circle of rulesets through that file is found.
                rules = self.build(entry := upload.entry())
            except RulesError as error:
                stored, cause = f"{entry.path}: ", str(error)
                raise RulesError(f"{upload.path}: {cause.removeprefix(stored)}") from None
            upload.kept_in(self.files)
        return rules


def _shielded(
    data: dict[str, Any], rules: Ruleset, old: dict[str, Ruleset], new: dict[str, Ruleset]
) -> tuple[dict[str, Any], Ruleset]:
    """A file's data and its rules, once its `old` sources have become the `new` ones."""
    if old == new:
        return data, rules
    parents = old["extends"], new["extends"]
    data = with_own_rows(data, rules, *parents)
    for _ in SECTIONS:
        try:
            return data, built_on(data, new)
        except RulesError as error:
            data = with_own_section(data, next(iter(error.place), None), rules, *parents)
            new = {key: each for key, each in new.items() if key == "extends" or isinstance(data.get(key), str)}
    return data, rules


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
