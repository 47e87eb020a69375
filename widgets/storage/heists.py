"""Heist files: the shipped ones, the referee's own, and the catalogue that new ones are rolled from."""

import re
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from ..basics.names import plain
from ..rules.model.heist import Heist, with_areas_renamed
from . import pictures, toml_files
from .folders import RULESETS, data_folder, one_writer
from .library import Entry, Library
from .reading import in_file
from .uploads import Upload, read_upload

SAMPLE = "manor"
_PICTURES = "pictures"


def _heist(data: dict[str, Any]) -> Heist:
    """In a file typed by hand, “great hall” means the area called “Great Hall”."""
    if _PICTURES in data:
        pictures.store_all(pictures.unpacked(data.pop(_PICTURES)), data_folder())
    areas = data.get("areas")
    names = [str(a["name"]) for a in areas if isinstance(a, dict) and "name" in a] if isinstance(areas, list) else []
    spelling = {plain(name): name for name in names}
    return Heist.read(with_areas_renamed(data, lambda area: spelling.get(plain(area), area)))


@dataclass(frozen=True)
class HeistUpload(Upload):
    heist: Heist
    pictures: list[bytes]

    def called(self, name: str) -> Self:
        return self if name == self.name else replace(super().called(name), heist=self.heist.but(name=name))


def heist_toml(heist: Heist) -> str:
    """One file, with its pictures at the end. They are in literal strings, which are read far faster."""
    rows = "".join(f"{picture} = '{text}'\n" for picture, text in pictures.packed(heist).items())
    return toml_files.dump(heist.brief()) + (f"\n[{_PICTURES}]\n{rows}" if rows else "")


class Heists:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or data_folder()
        pictures.look_in(self._folder)
        self.files = Library(RULESETS / "samples", self._folder / "heists", "heist", first=(SAMPLE,))
        self._built: dict[Path, tuple[Entry, Heist]] = {}

    def names(self) -> list[str]:
        return self.files.names()

    def current_name(self, old_name: str) -> str:
        """Follow any renames, whichever tab made them. A name that leads nowhere comes back as it is."""
        return self.files.current_name(old_name)

    def get(self, name: str | PathLike[str]) -> Heist:
        return self.build(self.files.locate(name))

    def build(self, entry: Entry) -> Heist:
        if entry.path not in self._built or self._built[entry.path][0] is not entry:
            with in_file(str(entry.path)):
                self._built[entry.path] = entry, _heist(entry.data)
        return self._built[entry.path][1]

    def save(self, heist: Heist, replacing: str | None = None) -> None:
        old = self.files.find(replacing) if replacing else None
        pictures.copy_to(self._folder, heist)
        entry = self.files.save(toml_files.with_stated(heist.brief(), heist.data(), old and old.data), replacing)
        self._built[entry.path] = entry, heist

    def rename(self, name: str, new_name: str) -> Heist:
        self.save(renamed := self.get(name).but(name=new_name), name)
        return renamed

    def delete(self, name: str) -> None:
        self.files.delete(self.files.locate(name))

    def export(self, heist: Heist) -> str:
        return heist_toml(heist)

    @staticmethod
    def read_upload(file_name: str, content: bytes, broken: Path | None = None) -> HeistUpload:
        upload = read_upload("heist", file_name, content, broken)
        with in_file(file_name):
            inside = pictures.unpacked(upload.data.pop(_PICTURES, {}))
            heist = _heist(dict(upload.data))
        text = re.sub(r"(?m)^[0-9a-f]{32} = '[A-Za-z0-9+/=]*'\s*$", "", upload.text)
        return HeistUpload(upload.path, upload.data, text, broken, heist, inside)

    def keep(self, upload: HeistUpload) -> Heist:
        """Save an uploaded file, comments and all, under a name that is free."""
        with one_writer(self.files.folder):
            upload = upload.called_freely(self.files)
            pictures.store_all(upload.pictures, self._folder)
            pictures.copy_to(self._folder, upload.heist)
            entry = upload.kept_in(self.files)
        self._built[entry.path] = entry, upload.heist
        return upload.heist


def heist(name: str | PathLike[str] = SAMPLE) -> Heist:
    """A shipped heist, a saved one, or the TOML file at a path."""
    return Heists().get(name)


def as_heist(site: Heist | str | PathLike[str]) -> Heist:
    return site if isinstance(site, Heist) else heist(site)


def save_heist(heist: Heist, replace: bool = False) -> None:
    """Keep a heist in the data folder, where the page and `heist` find it."""
    Heists().save(heist, heist.name if replace else None)
