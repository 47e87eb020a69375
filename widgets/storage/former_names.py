"""What things used to be called, so that whatever holds an old name can follow a rename."""

from dataclasses import dataclass
from pathlib import Path

from ..basics.names import plain
from . import side_files


@dataclass(frozen=True)
class FormerNames:
    """If its file is lost, only the following is lost."""

    path: Path

    def _read(self) -> dict[str, str]:
        names = side_files.read(self.path).get("names")
        return names if isinstance(names, dict) else {}

    def leads_to(self, name: str) -> str | None:
        return self._read().get(plain(name))

    def note(self, name: str, target: str) -> None:
        """`name` leads to `target` from now on, and so does whatever led to `name`."""
        names = {old: target if now == name else now for old, now in self._read().items()}
        side_files.write(self.path, {"names": names | {plain(name): target}})

    def forget(self, target: str) -> None:
        if target in (names := self._read()).values():
            side_files.write(self.path, {"names": {old: now for old, now in names.items() if now != target}})
