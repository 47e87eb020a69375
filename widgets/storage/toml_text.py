"""Write data over the text of a TOML file, so that its layout and its comments stay."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, MutableMapping, MutableSequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache, reduce
from typing import Any

import tomli_w
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, Table, Whitespace

from ..basics.records import merged

# Strings are matched so that a # inside one is passed over.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*+"|'[^']*+'|(?P<comment>#[^\r\n]*)''', re.DOTALL
)
_HEADER = re.compile(r"(?m)^\[.*")


def rewritten(text: str, data: Mapping[str, Any]) -> str:
    text = text.replace("\r\n", "\n")
    return _table_by_table(text, data) or _whole(text, data)


@lru_cache(maxsize=256)
def _said_by(piece: str) -> dict[str, Any]:
    return tomllib.loads(piece)


def _table_by_table(text: str, data: Mapping[str, Any]) -> str | None:
    """Where no key comes or goes, only the tables in which a value has changed need be written again."""
    if len(pieces := re.split(r"(?m)^(?=\[)", text)) == 1 or "\n[[" in f"\n{text}":
        return None
    try:
        wanted = [_same_keys(_said_by(piece), data) for piece in pieces]
    except (tomllib.TOMLDecodeError, LookupError):  # A cut fell inside a value, or a key has gone.
        return None
    if reduce(merged, wanted) != data:
        return None
    pieces = [old if new == _said_by(old) else _whole(old, new) for old, new in zip(pieces, wanted, strict=True)]
    written = "".join(pieces)
    return written if _HEADER.findall(written) == _HEADER.findall(text) else None


def _same_keys(said: Mapping[str, Any], data: Mapping[str, Any]) -> dict[str, Any]:
    found = {key: data[key] for key in said}
    for key, value in said.items():
        if isinstance(value, dict) != isinstance(found[key], dict):
            raise LookupError(key)
        if isinstance(value, dict):
            found[key] = _same_keys(value, found[key])
    return found


def _whole(text: str, data: Mapping[str, Any]) -> str:
    """Each way of writing it is read back, and the first that says exactly `data` is taken."""
    plainly = tomli_w.dumps(data)
    wanted = tomllib.loads(plainly)
    for draft in _drafts(text, wanted, plainly):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(draft) == wanted:
                return draft
    return "".join(f"{comment}\n" for _, comment in _comments(text)) + plainly


def _drafts(text: str, data: dict[str, Any], plainly: str) -> Iterator[str]:
    yield text
    # A new [table] among dotted keys would swallow the keys below it, and an inline table does not.
    for inline in (False, True):
        with suppress(TOMLKitError, ValueError, LookupError):
            document = tomlkit.parse(text)
            _update(document, data, inline)
            yield _with_comments_of(text, tomlkit.dumps(document))
    yield _with_comments_of(text, plainly)


def _update(table: MutableMapping[str, Any], data: Mapping[str, Any], inline: bool) -> None:
    for key in [key for key in table if key not in data]:
        del table[key]
    for key, value in data.items():
        old = table.get(key)
        if isinstance(value, dict) and isinstance(old, MutableMapping):
            _update(old, value, inline)
        elif isinstance(value, list) and value and isinstance(old, AoT | Array):
            _update_rows(old, value, inline)
        elif key not in table:
            _add(table, key, _inline(value) if inline else value)
        elif old != value:
            table[key] = _inline(value) if inline else value


def _add(table: MutableMapping[str, Any], key: str, value: Any) -> None:
    """Above the comments at the table's end, which are about whatever comes next."""
    body, tail = table.value.body if isinstance(table, Table) else [], []
    while body and body[-1][0] is None and isinstance(body[-1][1], Comment | Whitespace):
        tail.append(body.pop())
    table[key] = value
    body.extend(reversed(tail))


def _update_rows(rows: MutableSequence[Any], wanted: list[Any], inline: bool) -> None:
    def labels(of: MutableSequence[Any]) -> list[str]:
        return [str(row.get("name", sorted(map(str, row.values()))) if isinstance(row, Mapping) else row) for row in of]

    for _, start, end, first, last in reversed(SequenceMatcher(None, labels(rows), labels(wanted)).get_opcodes()):
        paired = min(end - start, last - first)
        for at in reversed(range(start + paired, end)):
            del rows[at]
        for at, row in enumerate(wanted[first:last], start):
            if at >= start + paired:
                rows.insert(at, row if isinstance(rows, AoT) else _inline(row))
            elif isinstance(row, dict) and isinstance(rows[at], MutableMapping):
                _update(rows[at], row, inline)
            elif rows[at] != row:
                rows[at] = _inline(row)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table


def _comments(text: str) -> Iterator[tuple[int, str]]:
    """Each comment, after the number of its line."""
    line = counted = 0
    for found in _STRING_OR_COMMENT.finditer(text):
        if comment := found["comment"]:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            yield line, comment.rstrip()


def _with_comments_of(old: str, new: str) -> str:
    """A comment whose key or row has gone is put back on a line of its own, where that stood."""
    had = list(_comments(old))
    lost = Counter(comment for _, comment in had) - Counter(comment for _, comment in _comments(new))
    if not lost:
        return new
    lines = new.split("\n")
    for kind, start, end, at, _ in reversed(SequenceMatcher(None, old.split("\n"), lines).get_opcodes()):
        for line, comment in reversed(had):
            if kind != "equal" and start <= line < end and lost[comment] > 0:
                lost[comment] -= 1
                lines.insert(at, comment)
    return "\n".join([*lost.elements(), *lines])
