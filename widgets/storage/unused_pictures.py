"""Deleting the pictures that no heist or game has any more."""

import re
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from . import pictures

# An open page's Undo, or a notebook's variable, can bring a picture back after no file names it.
GRACE_DAYS = 30


def _named(folder: Path) -> set[bytes]:
    """Every id in any heist or any edition of a game. A heist that does not load may yet be put right, so it counts."""
    named = set()
    for path in folder.glob("*/*.toml*"):
        named.update(re.findall(pictures.ID.encode(), path.read_bytes()))
    for path in folder.glob("*/[!.]*.sqlite"):
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as game:
            for (heist,) in game.execute("SELECT CAST(data AS BLOB) FROM heist"):
                named.update(re.findall(pictures.ID.encode(), heist))
    return named


def clear_unused(folder: Path) -> None:
    """Mark those that nothing names, and delete those marked long ago. A file that cannot be read stops it all."""
    with suppress(OSError, sqlite3.Error):
        kept = [path for path in (folder / pictures.FOLDER).iterdir() if re.fullmatch(pictures.ID, path.name)]
        named = _named(folder) if kept else set()
        for path in kept:
            mark = pictures.unused_mark(path)
            if path.name.encode() in named:
                mark.unlink(missing_ok=True)
            elif not mark.exists():
                mark.touch()
            elif time.time() - mark.stat().st_mtime > GRACE_DAYS * 24 * 3600:
                path.unlink()
                mark.unlink()
