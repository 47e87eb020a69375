"""Heist files: the shipped ones and the referee's own."""

from os import PathLike
from pathlib import Path

from ..rules.errors import RulesError, pick, plain
from ..rules.heist import AREA_KEYS, Heist
from . import toml_files
from .folders import data_folder
from .shelf import Shelf

SAMPLE = "manor"


def read_heist(file_name: str, content: bytes) -> Heist:
    with toml_files.in_file(file_name):
        return Heist.read(_with_one_spelling({"name": Path(file_name).stem} | toml_files.parse(content)))


def _with_one_spelling(data: dict[str, object]) -> dict[str, object]:
    """In a file typed by hand, “great hall” means the area called “Great Hall”."""
    areas = data.get("areas")
    names = (
        [a["name"] for a in areas if isinstance(a, dict) and "name" in a] if isinstance(areas, list) else []
    )
    spelling = {plain(str(name)): name for name in names}

    def respelt(value: object, key: str) -> object:
        if isinstance(value, dict):
            return {k: respelt(v, k) for k, v in value.items()}
        if isinstance(value, list):
            return [respelt(each, key) for each in value]
        return spelling.get(plain(value), value) if key in AREA_KEYS and isinstance(value, str) else value

    return {key: respelt(value, key) for key, value in data.items()}


def heist_toml(heist: Heist) -> str:
    return toml_files.dump(heist.brief())


class Heists:
    def __init__(self, folder: Path | None = None) -> None:
        self.shelf = Shelf(toml_files.shipped("samples"), (folder or data_folder()) / "heists", "heist")

    def names(self) -> list[str]:
        return [
            entry.name for entry in sorted(self.shelf.entries(), key=lambda entry: entry.path.stem != SAMPLE)
        ]

    def is_shipped(self, name: str) -> bool:
        entry = self.shelf.find(name)
        return bool(entry and entry.shipped)

    def get(self, name: str | PathLike[str]) -> Heist:
        if isinstance(name, str) and (entry := self.shelf.find(name)):
            with toml_files.in_file(str(entry.path)):
                return Heist.read(_with_one_spelling(entry.data))
        if (path := Path(name).expanduser()).suffix.lower() == ".toml" or not isinstance(name, str):
            return read_heist(str(path), toml_files.read_bytes(path))
        try:
            return self.get(pick(name, self.names(), "heist"))
        except RulesError as error:
            raise RulesError(" ".join([str(error), *self.shelf.problems])) from None

    def save(self, heist: Heist, replacing: str | None = None) -> None:
        self.shelf.save(heist.brief(), replacing)

    def delete(self, name: str) -> None:
        if entry := self.shelf.find(name):
            self.shelf.delete(entry)


def heist(name: str | PathLike[str] = SAMPLE) -> Heist:
    """A shipped heist, a saved one, or the TOML file at a path."""
    return Heists().get(name)
