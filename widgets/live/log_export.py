"""A game's log as Markdown."""

import re
from collections.abc import Iterable
from itertools import groupby

from ..importing.tables.table_export import markdown_text
from ..rules.engine.state import Event


def _line(event: Event) -> str:
    # Text that starts like a list item would nest under its own bullet.
    text = re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", markdown_text(event.text))
    return f"- *(secret)* {text}" if event.secret else f"- {text}"


def log_markdown(title: str, events: Iterable[Event]) -> str:
    lines = [f"# {markdown_text(title)}"]
    for round, group in groupby(events, lambda event: event.round):
        lines += ["", f"## Round {round}", ""]
        lines += map(_line, group)
    return "\n".join(lines) + "\n"
