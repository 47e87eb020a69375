"""Reading any file of the referee's: its bytes, its text, and its name in a message."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..basics.errors import RulesError


def decode(content: bytes) -> str:
    """Text as editors and spreadsheets save it. Valid UTF-8 is never taken for anything else."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Put the file's name in front of any mistake found in it."""
    try:
        yield
    except RulesError as error:
        raise RulesError(f"{name}: {error}") from None


def read_bytes(path: Path, most: int) -> bytes:
    """One byte past `most` at most, which is enough to tell that it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise RulesError(f"{path} cannot be read: {error.strerror}.") from None
