"""Reading and writing the TOML that rulesets, heists and parties are kept in."""

import re
import tomllib
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..rules.errors import RulesError
from .folders import RULESETS, write_file
from .upgrades import VERSION, Kind, keep_original, read_version, upgraded

MOST_BYTES = 12_000_000


def decode(content: bytes) -> str:
    """Text as editors and spreadsheets save it."""
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise RulesError("This is not a text file.")
    return str(best).removeprefix("\ufeff")


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Put the file's name in front of any mistake found in it."""
    try:
        yield
    except RulesError as error:
        raise RulesError(f"{name}: {error}") from None


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise RulesError(f"{path} cannot be read: {error.strerror}.") from None


def _parse(content: bytes | str) -> tuple[dict[str, Any], int]:
    """A file's data and its version. One written by hand may leave the version out."""
    if len(content) > MOST_BYTES:
        raise RulesError(f"The file is over the limit of {MOST_BYTES // 1_000_000} MB.")
    try:
        data = tomllib.loads(content if isinstance(content, str) else decode(content))
    except (ValueError, RecursionError) as error:
        if isinstance(error, RulesError):
            raise
        raise RulesError(f"This is not valid TOML. {error}.") from None
    return data, read_version(data.pop("version", VERSION), "The file")


def parse(content: bytes | str, kind: Kind) -> dict[str, Any]:
    """A file's data, in today's format."""
    return upgraded(kind, *_parse(content))


def read_shipped(path: Path | str) -> dict[str, Any]:
    return _parse((RULESETS / path).read_text("utf-8"))[0]


def dump(data: Mapping[str, Any], over: str = "") -> str:
    """As TOML. Given the file's earlier text, only what changed is touched, so its comments stay."""
    if "#" not in over and "areas" in data:
        import tomli_w  # A large heist, or one with a map image, is ten times slower through tomlkit.

        return tomli_w.dumps({"version": VERSION, **data})
    import tomlkit

    document = tomlkit.parse(over)
    _update(document, {"version": VERSION, **data})
    return tomlkit.dumps(document)


def _update(table: MutableMapping[str, Any], data: Mapping[str, Any]) -> None:
    for key in [key for key in table if key not in data]:
        del table[key]
    for key, value in data.items():
        if isinstance(value, Mapping) and isinstance(table.get(key), MutableMapping):
            _update(table[key], value)
        elif key not in table or table[key] != value:
            table[key] = value


def save(path: Path, data: Mapping[str, Any], over: str | None = None) -> None:
    old = read_bytes(path) if path.exists() else b""
    said = re.search(rb"(?m)^\W*version\s*=\s*(\d{1,9})", old)
    if said and int(said[1]) < VERSION:
        keep_original(path, old, int(said[1]))
    write_file(path, dump(data, decode(old) if over is None else over).encode())
