"""Deleting the pictures that no heist or game has any more."""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from stat import S_ISDIR

from . import pictures
from .reading import decode

# An open page's Undo, or a notebook's variable, can bring a picture back after no file names it.
GRACE_DAYS = 30
# A referee may file old heists away in folders of their own.
_FOLDERS_DEEP = 4


def _files(folder: Path, depth: int) -> Iterator[Path]:
    """Unlike a glob, it fails at a folder that cannot be listed, or at a link to a drive that is not there."""
    for path in folder.iterdir():
        if not S_ISDIR(path.stat().st_mode):
            yield path
        elif depth:
            yield from _files(path, depth - 1)


def _heists_in(path: Path) -> list[str]:
    if ".toml" in path.name.lower():
        return [decode(path.read_bytes())]
    if path.suffix == ".sqlite" and not path.name.startswith("."):
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as game:
            return [str(heist) for (heist,) in game.execute("SELECT data FROM heist")]
    return []


def _named(folder: Path) -> set[str]:
    """Every id in any heist or any edition of a game. A heist that does not load may yet be put right, so it counts."""
    heists = (heist for path in _files(folder, _FOLDERS_DEEP) for heist in _heists_in(path))
    return {picture for heist in heists for picture in re.findall(pictures.ID, heist)}


def clear_unused(folder: Path) -> None:
    """Mark those that nothing names, and delete those marked long ago. A file that cannot be read stops it all."""
    with suppress(OSError, sqlite3.Error):
        kept = [path for path in (folder / pictures.FOLDER).iterdir() if re.fullmatch(pictures.ID, path.name)]
        named = _named(folder) if kept else set()
        for path in kept:
            mark = pictures.unused_mark(path)
            if path.name in named:
                mark.unlink(missing_ok=True)
            elif not mark.exists():
                mark.touch()
            elif time.time() - mark.stat().st_mtime > GRACE_DAYS * 24 * 3600:
                path.unlink()
                mark.unlink()
