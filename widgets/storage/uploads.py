"""A TOML file on its way into a library. Reading it and writing its text may be slow, so neither saves anything."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from ..basics.errors import RulesError
from .library import Entry, uploaded
from .reading import decode
from .upgrades import Kind


@dataclass(frozen=True)
class Upload:
    """`text` is kept for its comments."""

    path: Path
    data: dict[str, Any]
    text: str

    @property
    def name(self) -> str:
        return str(self.data["name"])

    def called(self, name: str) -> Self:
        return replace(self, data=self.data | {"name": name})

    def entry(self) -> Entry:
        return Entry(self.name, self.path, self.data)


def read_upload(kind: Kind, file_name: str, content: bytes) -> Upload:
    if not content.strip():
        raise RulesError(f"{file_name}: The file is empty.")
    entry = uploaded(file_name, content, kind)
    return Upload(entry.path, entry.data, decode(content)).called(entry.name)
