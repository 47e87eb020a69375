"""What things used to be called, so that whatever holds an old name can follow a rename."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..rules.errors import plain
from .folders import write_file


@dataclass(frozen=True)
class FormerNames:
    """If its file is lost, only the following is lost."""

    path: Path

    def _read(self) -> dict[str, str]:
        try:
            return dict(json.loads(self.path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def leads_to(self, name: str) -> str | None:
        return self._read().get(plain(name))

    def note(self, name: str, target: str) -> None:
        """`name` leads to `target` from now on, and so does whatever led to `name`."""
        names = {old: target if now == name else now for old, now in self._read().items()}
        write_file(self.path, json.dumps(names | {plain(name): target}).encode())

    def forget(self, target: str) -> None:
        if target in (names := self._read()).values():
            write_file(self.path, json.dumps({old: now for old, now in names.items() if now != target}).encode())
