"""A TOML file on its way into a library. Reading it and writing its text may be slow, so neither saves anything."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from ..basics.errors import RulesError
from . import toml_files
from .library import Entry, Library
from .reading import decode, in_file
from .upgrades import Kind


@dataclass(frozen=True)
class Upload:
    """`text` is kept for its comments. `broken` is the stored file whose place it takes, if it is not a new one."""

    path: Path
    data: dict[str, Any]
    text: str
    broken: Path | None

    @property
    def name(self) -> str:
        return str(self.data["name"])

    def called(self, name: str) -> Self:
        return replace(self, data=self.data | {"name": name})

    def called_freely(self, files: Library) -> Self:
        return self.called(files.free_name(self.name, self.broken))

    def entry(self) -> Entry:
        return Entry(self.name, self.broken or self.path, self.data)

    def kept_in(self, files: Library) -> Entry:
        return files.keep(self.data, self.text, self.broken)


def read_upload(kind: Kind, file_name: str, content: bytes, broken: Path | None = None) -> Upload:
    """If it gives no name it takes its file's, or that of the `broken` file which it is to replace."""
    path = Path(Path(file_name).name)
    with in_file(str(path)):
        if not content.strip():
            raise RulesError("The file is empty.")
        data = toml_files.parse(content, kind)
    name = str(data.get("name", (broken or path).stem)).strip()
    return Upload(path, data, decode(content), broken).called(name)
