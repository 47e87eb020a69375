"""Tell a heist's own file from another program's map, without loading any reader."""

import re

JSON_OPENING = re.compile(rb"[\s\0\xef\xbb\xbf\xff\xfe]*\{(?![{%])")
HEIST_LINE = r"(?m)^\[\[areas\]\]|^areas = \["
_LOOKED_AT = 1_000_000


def is_heist_file(name: str, content: bytes) -> bool:
    if JSON_OPENING.match(content):
        return False
    return name.lower().endswith(".toml") or bool(re.search(HEIST_LINE.encode(), content[:_LOOKED_AT]))
