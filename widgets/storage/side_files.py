"""The small JSON files beside the referee's work. What they hold can be made again, so a damaged one is empty."""

import json
from pathlib import Path
from typing import Any

from .folders import write_file
from .upgrades import VERSION, read_version


def _stored(path: Path) -> tuple[int, dict[str, Any]]:
    try:
        data = dict(json.loads(path.read_bytes()))
        return int(data.pop("version")), data
    except (OSError, ValueError, TypeError, KeyError, OverflowError):
        return VERSION, {}


def read(path: Path) -> dict[str, Any]:
    version, data = _stored(path)
    return data if version <= VERSION else {}


def write(path: Path, data: dict[str, Any], durable: bool = True) -> None:
    """One that a newer version has written is left alone."""
    if (version := _stored(path)[0]) > VERSION:
        read_version(version, str(path))
    write_file(path, json.dumps({"version": VERSION, **data}).encode(), durable)
