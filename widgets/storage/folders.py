"""Where a referee's files live, and how one is written without ever being half written."""

import os
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import platformdirs

from ..rules.errors import RulesError

DATA_VARIABLE = "REFEREE_DATA_DIR"
CACHE_VARIABLE = "REFEREE_CACHE_DIR"
_APP = "referee-widgets"
NOTEBOOKS = Path(str(files("referee_widgets.notebooks")))
RULESETS = Path(str(files("referee_widgets.rulesets")))


def data_folder() -> Path:
    return Path(os.environ.get(DATA_VARIABLE) or platformdirs.user_data_dir(_APP, False)).expanduser().absolute()


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir(_APP, False)).expanduser().absolute()


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40] or "untitled"


def file_stem(name: str) -> str:
    """Safe on every system, and different for different names."""
    return f"{slug(name)}-{sha256(name.encode()).hexdigest()[:6]}"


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


def write_file(path: Path, content: bytes, durable: bool = True) -> None:
    """Readers see the old file or the new one. `durable` also waits for the disk."""
    with saving(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
        try:
            with open(handle, "wb") as file:
                file.write(content)
                if durable:
                    file.flush()
                    os.fsync(handle)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)


def check_version(version: object, known: int, what: str) -> None:
    if not str(version).isdecimal() or not int(str(version)[:9]):
        raise RulesError(f"{what} has no valid version number, so it was left alone.")
    if int(str(version)[:9]) > known:
        raise RulesError(f"{what} was saved by a newer Referee Widgets. Upgrade to open it; it was left alone.")
