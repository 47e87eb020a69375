"""Where a referee's files live, and how one is written without ever being half written."""

import os
import re
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from threading import RLock

import platformdirs

from ..basics.errors import RulesError

DATA_VARIABLE = "REFEREE_DATA_DIR"
CACHE_VARIABLE = "REFEREE_CACHE_DIR"
TEMPORARY = "the folder for temporary files"
# No write takes this long, so an older draft was left by a process that was killed.
_DRAFT_SECONDS = 60
_TURN_SECONDS = 10
_APP = "referee-widgets"
NOTEBOOKS = Path(str(files("referee_widgets.notebooks")))
RULESETS = Path(str(files("referee_widgets.rulesets")))

# Its time comes first, so the greatest is the newest.
Stamp = tuple[int, ...]


def data_folder() -> Path:
    return Path(os.environ.get(DATA_VARIABLE) or platformdirs.user_data_dir(_APP, False)).expanduser().absolute()


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir(_APP, False)).expanduser().absolute()


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40] or "untitled"


def file_stem(name: str) -> str:
    """Safe on every system, and different for different names."""
    return f"{slug(name)}-{sha256(name.encode()).hexdigest()[:6]}"


def stamp_of(path: str | os.PathLike[str]) -> Stamp:
    """Differs whenever a file is written, or a folder gains or loses one. It is empty if nothing is there."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


@contextmanager
def saving(path: object) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RulesError(
            f"That could not be saved, so nothing was changed. The system says: {cause}. "
            f"Check that the disk has room and that {path} can be written, then try again."
        ) from None


def _reach_disk(handle: int) -> None:
    if sys.platform != "win32":
        import fcntl

        # On macOS, fsync stops at the drive's cache. Some network drives refuse the full one.
        if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
            with suppress(OSError):
                fcntl.fcntl(handle, full_sync)
                return
    os.fsync(handle)


def clear_drafts(folder: Path) -> None:
    for draft in folder.glob("tmp????????.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                draft.unlink()


_threads = RLock()
_held: set[Path] = set()


@contextmanager
def one_writer(folder: Path) -> Iterator[None]:
    """Each tab is a process. They take turns to read, change and write the files of a folder."""
    with _threads:
        if folder in _held:
            yield
            return
        with saving(folder):
            folder.mkdir(parents=True, exist_ok=True)
            # SQLite's lock works on every system, and ends with a process that is killed.
            lock = sqlite3.connect(folder / ".lock", timeout=_TURN_SECONDS)
        with closing(lock):
            with saving(folder):
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            _held.add(folder)
            try:
                yield
            finally:
                _held.remove(folder)


@contextmanager
def drafting(path: Path, durable: bool = True) -> Iterator[Path]:
    """An empty file to fill, which then takes the place of `path`. `durable` also waits for the disk."""
    with saving(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        clear_drafts(path.parent)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix="tmp", suffix=".part")
        try:
            with open(handle, "wb"):
                yield Path(draft)
                if durable:
                    _reach_disk(handle)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)


def write_file(path: Path, content: bytes, durable: bool = True) -> None:
    """Readers see the old file or the new one."""
    with drafting(path, durable) as draft:
        draft.write_bytes(content)
