"""Bring an edit that was made on an older version into the newest one.

`seen` is what the editor saw, `mine` is that after one edit, and `theirs` is what is saved now. It works on any
record, field by field, so a new part or field needs no code here.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any, TypeVar, get_args

from ..basics.errors import RulesError
from ..basics.records import Prose, Record, Words
from ..basics.words import capitalised

R = TypeVar("R", bound=Record)
_ABSENT: Any = object()
# Text that can be merged word by word is known by its limit.
_PROSE = [get_args(kind)[1].metadata[0] for kind in (Words, Prose)]


class Conflict(RulesError):
    """Two edits that cannot both be kept."""


def changed_elsewhere(what: str, now: object = None) -> Conflict:
    # A map's image is text too, and a notice has room for only so much.
    readable = (
        isinstance(now, str | int | float) and not isinstance(now, bool) and len(str(now)) <= _PROSE[0].max_length
    )
    shown = f", to “{now}”" if readable else ""
    return Conflict(f"{capitalised(what)} was changed elsewhere{shown}, so this edit was not saved.")


def merge(seen: R, mine: R, theirs: R) -> R:
    if seen == theirs:
        return mine
    try:
        return _merge_fields(seen, mine, theirs, "")
    except Conflict:
        raise
    except RulesError as error:
        raise Conflict(f"This edit does not fit with a change made elsewhere, so it was not saved: {error}") from None


def _merge(seen: Any, mine: Any, theirs: Any, what: str, prose: bool = False) -> Any:
    if theirs in (seen, mine):
        return mine
    if mine == seen:
        return theirs
    if theirs is _ABSENT:
        raise Conflict(f"{what} was removed or renamed elsewhere, so this edit was not saved.")
    if all(isinstance(each, Record) for each in (seen, mine, theirs)):
        return _merge_fields(seen, mine, theirs, getattr(seen, "name", what))
    if all(isinstance(each, dict) for each in (seen, mine, theirs)):
        return _merge_tables(seen, mine, theirs)
    if all(isinstance(each, tuple) for each in (seen, mine, theirs)):
        sample = (*mine, *theirs)[0]
        if isinstance(sample, Record):
            return _merge_rows(seen, mine, theirs)
        if isinstance(sample, str):
            return tuple(merge_sequences(seen, mine, theirs, what))
        if len(seen) == len(mine) == len(theirs):
            return tuple(_merge(*cells, what) for cells in zip(seen, mine, theirs, strict=True))
    if prose:
        # Each word carries the space before it, so that two sentences added at one place stay apart.
        words = (re.findall(r"\s*\w+|\s*\S", f" {text}") for text in (seen, mine, theirs))
        with suppress(Conflict):
            return "".join(merge_sequences(next(words), next(words), next(words), what)).strip()
    raise changed_elsewhere(what, theirs)


def _merge_fields(seen: R, mine: R, theirs: R, owner: str) -> R:
    fields = {}
    for key, field in type(seen).model_fields.items():
        what = f"the {(field.title or key).replace('_', ' ').lower()}" + (f" of {owner}" if owner else "")
        old, new, now = (getattr(each, key) for each in (seen, mine, theirs))
        fields[key] = _merge(old, new, now, what, prose=any(limit in field.metadata for limit in _PROSE))
    # Rows that have been added to a table such as the lights.
    added = _merge_tables(seen.model_extra or {}, mine.model_extra or {}, theirs.model_extra or {})
    return theirs.read(fields | added)


def _merge_tables(seen: dict[Any, Any], mine: dict[Any, Any], theirs: dict[Any, Any]) -> dict[Any, Any]:
    table = {}
    for key in theirs | mine:
        rows = [each.get(key, _ABSENT) for each in (seen, mine, theirs)]
        name = next((row.name for row in rows if hasattr(row, "name")), "A row")
        if (row := _merge(rows[0], rows[1], rows[2], name)) is not _ABSENT:
            table[key] = row
    return table


def _label(row: Any) -> Hashable:
    return getattr(row, "name", None) or repr(row)


def _by_label(rows: Sequence[Record], labels: Sequence[Hashable]) -> dict[tuple[Hashable, int], Record]:
    """Rows with no name can be alike, so each is numbered among its like."""
    table: dict[tuple[Hashable, int], Record] = {}
    for label, row in zip(labels, rows, strict=True):
        table[next(key for n in range(len(rows)) if (key := (label, n)) not in table)] = row
    return table


def _labels_before(seen: Sequence[Record], mine: Sequence[Record]) -> list[Hashable]:
    """What each row was called before one edit. A rename leaves a row in its place."""
    old, new = list(map(_label, seen)), list(map(_label, mine))
    if len(old) != len(new):
        return new
    had, has = set(old), set(new)
    return [was if was not in has and now not in had else now for was, now in zip(old, new, strict=True)]


def _merge_rows(seen: Sequence[Record], mine: Sequence[Record], theirs: Sequence[Record]) -> tuple[Record, ...]:
    old, now = (_by_label(rows, list(map(_label, rows))) for rows in (seen, theirs))
    return tuple(_merge_tables(old, _by_label(mine, _labels_before(seen, mine)), now).values())


def renames(seen: Record, mine: Record) -> Iterator[tuple[str, str, str]]:
    """The part, the old name and the new name of each row that one edit renamed."""
    for part in type(seen).model_fields:
        old, new = getattr(seen, part), getattr(mine, part)
        if isinstance(new, tuple) and new and hasattr(new[0], "name") and old != new:
            for was, row in zip(_labels_before(old, new), new, strict=True):
                if was != row.name:
                    yield part, str(was), row.name


def merge_sequences(seen: Sequence[str], mine: Sequence[str], theirs: Sequence[str], what: str) -> list[str]:
    """Changes to different stretches are all kept. Of two additions at one place, theirs comes first."""
    changes = dict.fromkeys(
        (start, end, tuple(side[first:last]))
        for side in (theirs, mine)
        for kind, start, end, first, last in SequenceMatcher(None, seen, side, autojunk=False).get_opcodes()
        if kind != "equal"
    )
    merged: list[str] = []
    done = 0
    for start, end, instead in sorted(changes, key=lambda change: change[:2]):
        if start < done:
            raise changed_elsewhere(what)
        merged += [*seen[done:start], *instead]
        done = end
    return [*merged, *seen[done:]]
