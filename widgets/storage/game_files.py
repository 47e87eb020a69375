"""A game as one file to pass on, undo history included."""

import gzip
import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from pydantic import Field

from ..basics.errors import RulesError
from ..basics.records import Name, Record
from ..rules.engine.site import Site
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from . import pictures
from .folders import data_folder, saving
from .rulesets import stored_ruleset
from .saves import Save, check_state, reading, steps_reader
from .upgrades import VERSION, read_version, upgraded

SUFFIX = ".thiefgame"
MOST_BYTES = 80_000_000
MOST_UNPACKED = 300_000_000
MOST_STEPS = 100_000
# The cover has the pictures, which are a third longer as text.
_LONGEST_LINE = MOST_BYTES * 3 // 2
_NO_GAME = f"This is not an exported game, or it is damaged. An exported game's name ends in {SUFFIX}."
_FORMAT = "referee-widgets game"

Progress = Callable[[float], None]


def _unwatched(_: float) -> None:
    pass


class _Cover(Record):
    format: str
    version: int
    name: Name
    at: int
    steps: int
    heists: dict[int, Heist]
    rulesets: dict[int, Ruleset]
    pictures: dict[str, str] = Field(default_factory=dict)


def pack(save: Save, progress: Progress = _unwatched) -> bytes:
    """Gzipped JSON lines: a cover, then a line for each step."""
    head, lines, rulesets, heists = save.head(), [], {}, {}
    for number in range(head.last + 1):
        progress(number / (head.last + 1))
        step = save.step(number)
        lines.append(steps_reader().dump_json(step, exclude_defaults=True))
        if step.ruleset not in rulesets:
            rulesets[step.ruleset] = save.ruleset(step.ruleset)
        if step.state.edition not in heists:
            heists[step.state.edition] = save.heist(step.state.edition)
    cover = _Cover(
        format=_FORMAT,
        version=VERSION,
        name=head.name,
        at=head.at,
        steps=len(lines),
        heists=heists,
        rulesets=rulesets,
        pictures=pictures.packed(*heists.values()),
    )
    return gzip.compress(b"\n".join([cover.model_dump_json().encode(), *lines]), compresslevel=6, mtime=0)


def pack_file(path: Path, progress: Progress) -> bytes:
    """From a copy, so that the game can be played on meanwhile."""
    with closing(Save.open(path)) as save, closing(save.in_memory_copy()) as copy:
        save.close()
        pictures.look_in(path.parent.parent)
        return pack(copy, progress)


def _lines(content: bytes) -> Iterator[bytes]:
    """One at a time, so that a small file that unpacks to gigabytes takes little memory and is stopped at the limit."""
    try:
        with gzip.GzipFile(fileobj=BytesIO(content)) as file:
            while line := file.readline(_LONGEST_LINE):
                if file.tell() > MOST_UNPACKED:
                    raise RulesError(f"A game file can unpack to at most {MOST_UNPACKED // 1_000_000} MB.")
                yield line
    except (OSError, EOFError, zlib.error):
        raise RulesError(_NO_GAME) from None


def _cover_data(line: bytes) -> dict[str, Any]:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        if (data := dict(json.loads(line)))["format"] == _FORMAT:
            return data
    raise RulesError(_NO_GAME)


def _steps(data: dict[str, Any], lines: Iterator[bytes]) -> Iterator[bytes]:
    """As many as the cover says that there are."""
    missing = RulesError("This game file is damaged: some of its steps are missing.")
    if data["steps"] > MOST_STEPS:
        raise RulesError(f"A game file can have at most {MOST_STEPS:,} steps, and this has {data['steps']:,}.")
    if data["at"] not in range(data["steps"]):
        raise missing
    for _ in range(data["steps"]):
        if not (line := next(lines, None)):
            raise missing
        yield line
    if next(lines, None):
        raise missing


def unpack(content: bytes) -> Save:
    """As a game that is not stored yet, with every step checked."""
    save, inside = _unpacked(content, _unwatched)
    pictures.store_all(inside, data_folder())
    return save


def unpack_into(draft: Path, content: bytes, progress: Progress) -> list[bytes]:
    """Fill an empty file with the game. Its pictures come back, to be kept if it is."""
    save, inside = _unpacked(content, progress)
    with closing(save):
        save.fill(draft)
    with saving(draft.parent), draft.open("r+b") as file:
        os.fsync(file.fileno())  # Or whoever keeps it would wait for the disk.
    return inside


def _unpacked(content: bytes, progress: Progress) -> tuple[Save, list[bytes]]:
    if len(content) > MOST_BYTES:
        raise RulesError(f"A game file can be at most {MOST_BYTES // 1_000_000} MB.")
    data = _cover_data(next(lines := _lines(content), b""))
    version = read_version(data.get("version"), "This game")
    with reading("This game file"):
        lines = _steps(data, lines)
        if version < VERSION:
            steps = []
            for line in lines:
                progress(0)
                steps.append(json.loads(line))
            data = upgraded("game", data | {"steps": steps}, version)
            lines = (json.dumps(step).encode() for step in data["steps"])
            data = data | {"steps": len(data["steps"])}
        rulesets = {key: stored_ruleset(rules) for key, rules in data["rulesets"].items()}
        cover = _Cover.read(data | {"rulesets": rulesets})
        save, keys = Save.in_memory(cover.name, cover.heists), dict[int, int]()
        site_of = cache(lambda edition, key: Site(cover.heists[edition], cover.rulesets[key]))
        for number, line in enumerate(lines):
            progress(number / cover.steps)
            step = steps_reader().validate_json(line)
            if not -1 <= step.base < number:
                raise RulesError(f"This game file is damaged at step {number}.")
            check_state(site_of(step.state.edition, step.ruleset), step.state)
            known = keys.get(step.ruleset)
            save.append(save.head(), replace(step, ruleset=known or 0), None if known else cover.rulesets[step.ruleset])
            keys[step.ruleset] = known or save.step(number).ruleset
    save.go_to(save.head(), cover.at)
    return save, pictures.unpacked(cover.pictures)
