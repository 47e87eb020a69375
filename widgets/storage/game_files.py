"""A game as one file to pass on, undo history included."""

import gzip
import json
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import islice
from typing import Any

from pydantic import Field

from ..rules.engine.site import Site
from ..rules.errors import RulesError
from ..rules.model.heist import Heist
from ..rules.model.records import Name, Record
from ..rules.ruleset import Ruleset
from . import pictures
from .rulesets import stored_ruleset
from .saves import Save, check_state, reading, steps_reader
from .upgrades import VERSION, read_version, upgraded

SUFFIX = ".thiefgame"
MOST_BYTES = 80_000_000
MOST_UNPACKED = 300_000_000
MOST_STEPS = 100_000
_PIECE = 1_000_000
_FORMAT = "referee-widgets game"


class _Cover(Record):
    format: str
    version: int
    name: Name
    at: int
    steps: int
    heists: dict[int, Heist]
    rulesets: dict[int, Ruleset]
    pictures: dict[str, str] = Field(default_factory=dict)


def pack(save: Save) -> bytes:
    """Gzipped JSON lines: a cover, then a line for each step."""
    head, lines, rulesets, heists = save.head(), [], {}, {}
    for number in range(head.last + 1):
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


def _opened(content: bytes) -> tuple[dict[str, Any], list[bytes]]:
    """The cover's data, and the line of each step."""
    if len(content) > MOST_BYTES:
        raise RulesError(f"A game file can be at most {MOST_BYTES // 1_000_000} MB.")
    with suppress(OSError, EOFError, zlib.error, ValueError, TypeError, KeyError, RecursionError):
        # In pieces, so that a small file that unpacks to gigabytes is stopped at the limit.
        with gzip.GzipFile(fileobj=BytesIO(content)) as file:
            text = b"".join(islice(iter(lambda: file.read(_PIECE), b""), MOST_UNPACKED // _PIECE))
        first, *lines = text.split(b"\n", MOST_STEPS)
        if (data := json.loads(first))["format"] == _FORMAT:
            return data, lines
    raise RulesError(f"This is not an exported game, or it is damaged. An exported game's name ends in {SUFFIX}.")


def unpack(content: bytes) -> Save:
    """Into memory, with every step checked."""
    data, lines = _opened(content)
    version = read_version(data.get("version"), "This game")
    if len(lines) != data.get("steps") or data.get("at") not in range(len(lines)):
        raise RulesError("This game file is damaged: some of its steps are missing, or it is past the size limit.")
    with reading("This game file"):
        if version < VERSION:
            data = upgraded("game", data | {"steps": [json.loads(line) for line in lines]}, version)
            lines = [json.dumps(step).encode() for step in data["steps"]]
        rulesets = {key: stored_ruleset(rules) for key, rules in data["rulesets"].items()}
        cover = _Cover.read(data | {"steps": len(lines), "rulesets": rulesets})
        save, keys = Save.in_memory(cover.name, cover.heists), dict[int, int]()
        site_of = cache(lambda edition, key: Site(cover.heists[edition], cover.rulesets[key]))
        for number, line in enumerate(lines):
            step = steps_reader().validate_json(line)
            if not -1 <= step.base < number:
                raise RulesError(f"This game file is damaged at step {number}.")
            check_state(site_of(step.state.edition, step.ruleset), step.state)
            known = keys.get(step.ruleset)
            save.append(save.head(), replace(step, ruleset=known or 0), None if known else cover.rulesets[step.ruleset])
            keys[step.ruleset] = known or save.step(number).ruleset
    save.go_to(save.head(), cover.at)
    pictures.unpack(cover.pictures)
    return save
