"""Solved odds, kept in the user's cache folder. Losing the cache only costs time."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..basics.errors import RulesError
from .folders import cache_folder, write_file

# Raise this when a change to the solver could change an answer.
_EDITION = 2


def _path(question: str) -> Path:
    return cache_folder() / f"odds-{_EDITION}-{sha256(question.encode()).hexdigest()[:24]}.json"


def _seal(answer: Any) -> str:
    return sha256(json.dumps(answer).encode()).hexdigest()


def recall(question: str) -> Any:
    with suppress(OSError, ValueError, TypeError):
        seal, answer = json.loads(_path(question).read_bytes())
        return answer if seal == _seal(answer) else None
    return None


def remember(question: str, answer: Any) -> None:
    with suppress(RulesError):
        write_file(_path(question), json.dumps([_seal(answer), answer]).encode(), durable=False)
