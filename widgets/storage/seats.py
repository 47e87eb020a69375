"""Which phone plays which character. A phone is known by a secret of its own, and only its hash is written."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ..basics.errors import RulesError
from .folders import file_stem, saving


class Seats:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, name: str, suffix: str = "taken") -> Path:
        return self.folder / f"{file_stem(name)}.{suffix}"

    def is_taken(self, name: str) -> bool:
        return self._path(name).exists()

    def holds(self, name: str, phone: str) -> bool:
        return _is_marked(self._path(name), phone)

    def take(self, name: str, phone: str) -> bool:
        """Of two phones that ask at once, one gets it."""
        with saving(self.folder), suppress(FileExistsError):
            self.folder.mkdir(exist_ok=True)
            (path := self._path(name)).touch(exist_ok=False)
            try:
                path.write_bytes(_mark(phone))
            except OSError:  # An empty file would keep the seat from everyone.
                path.unlink()
                raise
        return self.holds(name, phone)

    def take_again(self, name: str, phone: str) -> bool:
        """For a phone that comes back, as after a restart. One that was unseated has to pick for itself."""
        if not self.holds(name, phone) and not _is_marked(self._path(name, "freed"), phone):
            with suppress(RulesError):
                self.take(name, phone)
        return self.holds(name, phone)

    def free(self, name: str) -> None:
        with suppress(OSError):
            self._path(name).replace(self._path(name, "freed"))


def _mark(phone: str) -> bytes:
    return sha256(phone.encode(errors="replace")).digest()


def _is_marked(path: Path, phone: str) -> bool:
    try:
        return path.read_bytes() == _mark(phone)
    except OSError:
        return False
