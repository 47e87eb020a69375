"""A game as one file to pass on, undo history included, and its log as Markdown."""

import gzip
import json
import zlib
from io import BytesIO
from itertools import islice

from pydantic import TypeAdapter

from ..rules.actions.steps import check_state
from ..rules.engine.site import Site
from ..rules.errors import RulesError
from ..rules.model.heist import Heist
from ..rules.model.records import Name, Record, plain_errors
from ..rules.ruleset import Ruleset
from .folders import check_version
from .rulesets import stored_ruleset
from .saves import Save, Step

VERSION = 1
SUFFIX = ".thiefgame"
MOST_BYTES = 40_000_000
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
    heist: Heist
    rulesets: dict[int, Ruleset]


def pack(save: Save) -> bytes:
    """Gzipped JSON lines: a cover, then a line for each step."""
    head, steps = save.head(), TypeAdapter(Step)
    lines, rulesets = [], {}
    for number in range(head.last + 1):
        step = save.step(number)
        lines.append(steps.dump_json(step, exclude_defaults=True))
        if step.ruleset not in rulesets:
            rulesets[step.ruleset] = save.ruleset(step.ruleset)
    cover = _Cover(
        format=_FORMAT,
        version=VERSION,
        name=head.name,
        at=head.at,
        steps=len(lines),
        heist=save.heist(),
        rulesets=rulesets,
    )
    return gzip.compress(b"\n".join([cover.model_dump_json().encode(), *lines]), compresslevel=6, mtime=0)


def unpack(content: bytes) -> Save:
    """Into memory, with every step checked."""
    if len(content) > MOST_BYTES:
        raise RulesError(f"A game file can be at most {MOST_BYTES // 1_000_000} MB.")
    try:
        # In pieces, so that a small file that unpacks to gigabytes is stopped at the limit.
        with gzip.GzipFile(fileobj=BytesIO(content)) as file:
            text = b"".join(islice(iter(lambda: file.read(_PIECE), b""), MOST_UNPACKED // _PIECE))
        first, *lines = text.split(b"\n", MOST_STEPS)
        data = json.loads(first)
        is_game = data["format"] == _FORMAT
    except (OSError, EOFError, zlib.error, ValueError, TypeError, KeyError, RecursionError):
        is_game = False
    if not is_game:
        raise RulesError(f"This is not an exported game, or it is damaged. An exported game's name ends in {SUFFIX}.")
    check_version(data.get("version"), VERSION, "This game")
    data["rulesets"] = {key: stored_ruleset(rules) for key, rules in data["rulesets"].items()}
    cover, steps = _Cover.read(data), TypeAdapter(Step)
    if len(lines) != cover.steps or not 0 <= cover.at < cover.steps:
        raise RulesError("This game file is damaged: some of its steps are missing, or it is past the size limit.")
    save = Save.in_memory(cover.name, cover.heist)
    sites = {key: Site(cover.heist, rules) for key, rules in cover.rulesets.items()}
    keys: dict[int, int] = {}
    for number, line in enumerate(lines):
        with plain_errors():
            step = steps.validate_json(line)
        if step.ruleset not in sites or not -1 <= step.base < number:
            raise RulesError(f"This game file is damaged at step {number}.")
        check_state(sites[step.ruleset], step.state)
        known = keys.get(step.ruleset)
        kept = Step(step.base, known or 0, step.actions, step.state, step.events)
        save.append(save.head(), kept, None if known else cover.rulesets[step.ruleset])
        keys[step.ruleset] = known or save.step(number).ruleset
    save.go_to(save.head(), cover.at)
    return save
