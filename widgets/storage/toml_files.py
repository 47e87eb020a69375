"""Reading and writing the TOML that rulesets, heists and parties are kept in."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..basics.errors import RulesError
from .folders import RULESETS, write_file
from .reading import decode, read_bytes
from .upgrades import VERSION, Kind, keep_original, read_version, upgraded

# An exported heist has its pictures inside.
MOST_BYTES = 80_000_000
_OPENING = re.compile(rb'version = \d+\r?\nname = "[ -~]*"\r?\n')


def read(path: Path) -> bytes:
    return read_bytes(path, MOST_BYTES)


def _parse(content: bytes | str) -> tuple[dict[str, Any], int]:
    """A file's data and its version. One written by hand may leave the version out."""
    if len(content) > MOST_BYTES:
        raise RulesError(f"The file is over the limit of {MOST_BYTES // 1_000_000} MB.")
    try:
        data = tomllib.loads(content if isinstance(content, str) else decode(content))
    except (ValueError, RecursionError) as error:
        raise RulesError(f"This is not valid TOML. {error}.") from None
    return data, read_version(data.pop("version", VERSION), "The file")


def parse(content: bytes | str, kind: Kind) -> dict[str, Any]:
    """A file's data, in today's format."""
    return upgraded(kind, *_parse(content))


def name_at_a_glance(path: Path) -> str:
    """The name, if the file opens with it as those that we write do. The rest is not looked at."""
    lines = _OPENING.match(read_bytes(path, 1000))
    with suppress(ValueError):
        return str(_parse(lines[0].decode())[0]["name"]).strip() if lines else ""
    return ""


def read_shipped(path: Path | str) -> dict[str, Any]:
    return _parse((RULESETS / path).read_text("utf-8"))[0]


def dump(data: Mapping[str, Any], over: str = "") -> str:
    """As TOML. Given the file's earlier text, only what changed is touched, so its comments stay."""
    if "#" not in over and "areas" in data:
        import tomli_w  # A large heist, or one with a map image, is ten times slower through tomlkit.

        return tomli_w.dumps({"version": VERSION, **data})
    from .toml_text import rewritten

    return rewritten(over, {"version": VERSION, **data})


def with_stated(brief: Any, whole: Any, stated: Any) -> Any:
    """`brief`, with the defaults that a file has `stated` and that still hold in `whole`."""
    if isinstance(whole, dict) and isinstance(stated, dict):
        held = {key: value for key, value in stated.items() if key in whole and whole[key] == value}
        return held | {key: with_stated(value, whole[key], stated.get(key)) for key, value in brief.items()}
    if isinstance(whole, list) and isinstance(stated, list) and whole and isinstance(whole[0], dict):
        named = {str(row["name"]): row for row in stated if isinstance(row, dict) and "name" in row}
        in_place = stated if len(stated) == len(whole) else [None] * len(whole)
        return [
            with_stated(short, row, named.get(row.get("name", ""), there))
            for short, row, there in zip(brief, whole, in_place, strict=True)
        ]
    # Text in triple quotes usually ends with a line break, which reading drops.
    return stated if isinstance(stated, str) and "\n" in stated and stated.strip() == brief else brief


def save(path: Path, data: Mapping[str, Any]) -> None:
    """The comments of the file that is there stay."""
    old = read(path) if path.exists() else b""
    said = re.search(rb"(?m)^\W*version\s*=\s*(\d{1,9})", old)
    if said and int(said[1]) < VERSION:
        keep_original(path, old, int(said[1]))
    write_file(path, dump(data, decode(old) if old else "").encode())
