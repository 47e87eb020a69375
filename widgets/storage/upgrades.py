"""One chain of upgrades for everything that is stored. All formats share a version.

To change a format, add an `Upgrade` to the end of `_CHAIN`. Its functions take and give plain data, and never
use today's classes, which will have moved on.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from ..basics.errors import RulesError
from .folders import write_file

# A game is its cover's data, with `steps` as a list. A ruleset here is a house rule's file.
Kind = Literal["game", "ruleset", "heist", "party"]
Data = dict[str, Any]
Upgrade = Mapping[Kind, Callable[[Data], Data]]


def _from_1() -> Upgrade:
    from . import format_1

    return {"game": format_1.game, "heist": format_1.with_d66_kept, "ruleset": format_1.with_d66_kept}


# Each is loaded only when a file needs it.
_CHAIN: tuple[Callable[[], Upgrade], ...] = (_from_1,)
VERSION = len(_CHAIN) + 1


def read_version(version: object, what: str) -> int:
    if not str(version).isdecimal() or not (number := int(str(version)[:9])):
        raise RulesError(f"{what} has no valid version number, so it was left alone.")
    if number > VERSION:
        raise RulesError(f"{what} was saved by a newer Referee Widgets. Upgrade to open it; it was left alone.")
    return number


def upgraded(kind: Kind, data: Data, version: int) -> Data:
    for load in _CHAIN[version - 1 :]:
        if upgrade := load().get(kind):
            data = upgrade(data)
    return data


def keep_original(path: Path, content: bytes, version: int) -> None:
    """Before a file is first written in today's format, put its old self beside it."""
    write_file(path.with_name(f"{path.name}.format-{version}"), content)
