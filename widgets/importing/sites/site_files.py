"""Tell a site's format from its contents, and hand it to its reader."""

import base64
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from ...basics.errors import RulesError
from ...basics.words import capitalised
from ...rules.model.heist import Heist
from ...storage import pictures
from ...storage.reading import decode, in_file
from . import donjon, dwellings, large_pngs, markdown, one_page_dungeon, universal_vtt
from .findings import Findings, Options, Reading
from .heist_or_map import HEIST_LINE, JSON_OPENING
from .limits import MOST_BYTES, MOST_KEPT_PIXELS, MOST_SQUARE, MOST_VALUES

_KNOWN = "Watabou's Dwellings or One Page Dungeon, donjon's JSON, Universal VTT, or Markdown"
_UNIVERSAL = frozenset(("resolution",))
# Each format, by the keys that only it has.
_READERS: dict[frozenset[str], Callable[[object, Options], Findings]] = {
    frozenset(("rects",)): one_page_dungeon.read,
    frozenset(("cells", "rooms")): donjon.read,
    frozenset(("floors",)): dwellings.read,
}
_OTHER_FILES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP": "This is only a picture. Put it on a heist's Map page, and trace it.",
    rb"%PDF": "This is a PDF. Export the map as JSON or Universal VTT, or save its text as Markdown.",
    rb"PK\x03\x04|\x1f\x8b": "This is a zip file or a word processor's. Unpack it, or save it as Markdown.",
    rb"(?i)\s*<(?:!doctype|html|svg|\?xml)": "This is a web page or a drawing. Export the map as JSON.",
}


@dataclass
class SiteFile:
    """A file that has been opened, and can be read again with other options. Its `image` is held until it is kept."""

    name: str
    data: dict[str, Any] | markdown.Notes
    image: bytes = b""
    picture: str = ""
    left_out: list[str] = field(default_factory=list)

    @property
    def has_key(self) -> bool:
        return isinstance(self.data, markdown.Notes) and bool(self.data.key)

    @property
    def is_only_a_key(self) -> bool:
        return isinstance(self.data, markdown.Notes) and not self.data.chart.nodes

    def keep_picture(self, folder: Path | None = None, progress: Callable[[float], None] = lambda _: None) -> None:
        if self.image:
            with in_file(self.name):
                self.image = large_pngs.scaled_down(self.image, progress)
                self.picture = pictures.keep("Its picture", self.image, folder, MOST_KEPT_PIXELS).id
            self.image = b""

    def read(self, options: Options, onto: Heist | None = None) -> Reading:
        if options.square is not None and not 1 <= options.square <= MOST_SQUARE:
            raise RulesError(f"A square is from 1 to {MOST_SQUARE} feet.")
        with in_file(self.name):
            if onto and isinstance(self.data, markdown.Notes):
                return markdown.key_onto(self.data, onto)
            if onto:
                raise RulesError("Only a room key in Markdown can go onto a site that is already there.")
            reading = self._findings(options).reading(_title(self.name))
        return replace(reading, left_out=(*self.left_out, *reading.left_out))

    def _findings(self, options: Options) -> Findings:
        if isinstance(self.data, markdown.Notes):
            return markdown.read(self.data, options)
        if self.data.keys() >= _UNIVERSAL:
            return universal_vtt.read(self.data, options, self.picture)
        for keys, reader in _READERS.items():
            if keys <= self.data.keys():
                return reader(self.data, options)
        raise RulesError(f"This JSON is not a map that can be read here. Those are from {_KNOWN}.")


def _title(file_name: str) -> str:
    return capitalised(re.sub(r"[_-]+", " ", PurePath(file_name).stem).strip())


def _json(content: bytes) -> dict[str, Any]:
    if content.count(b",") > MOST_VALUES:
        raise RulesError(f"This file holds over {MOST_VALUES:,} values, which is more than any site needs.")
    try:
        data: dict[str, Any] = json.loads(content)
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+\\-]{0,6}\s*", error.doc[error.pos :][:99]):
            raise RulesError("The file is cut short. Export or download it again.") from None
        raise RulesError(
            f"This is not valid JSON, at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except UnicodeDecodeError as error:
        cause = "is cut short" if error.end >= len(error.object) else "is not in UTF-8, as JSON must be"
        raise RulesError(f"The file {cause}. Export or download it again.") from None
    except (ValueError, RecursionError):
        raise RulesError("This JSON is too deeply nested, or has a number too long, to be a map.") from None
    return data


def _take_image(file: SiteFile, image: object) -> None:
    if not isinstance(image, str) or not image:
        file.left_out.append("The file has no picture.")
    elif len(image) < 2000 and re.search(r"\.\w{3,4}$", image):
        file.left_out.append(f"The picture, which is in another file ({image[-80:]}). Add it on the Map page.")
    else:
        try:
            file.image = base64.b64decode(image.partition(",")[2] if image.startswith("data:") else image)
        except ValueError:
            raise RulesError("Its picture is damaged or cut short. Export the map again.") from None


def open_file(name: str, content: bytes) -> SiteFile:
    with in_file(name):
        if len(content) > MOST_BYTES:
            raise RulesError(f"The file is over the limit of {MOST_BYTES // 10**6} MB. Export it with fewer pixels.")
        for opening, advice in _OTHER_FILES.items():
            if re.match(opening, content[:200], re.S):
                raise RulesError(advice)
        if JSON_OPENING.match(content):
            data = _json(content)
            file = SiteFile(name, data)
            if data.keys() >= _UNIVERSAL:
                _take_image(file, data.pop("image", ""))
            return file
        text = decode(content[: 4 * markdown.MOST_CHARACTERS + 4])
        if not text.strip():
            raise RulesError("The file is empty.")
        if re.search(HEIST_LINE, text):
            raise RulesError("This is a heist file. Open it with Import, or with rw.heist.")
        notes = markdown.parse(text)
        if not notes.key and not notes.chart.nodes:
            if re.search(r'(?m)^\s*\{\s*"', text[:2000]):
                raise RulesError("There is other text before this file's JSON. It must begin with “{”.")
            raise RulesError(
                f"This is not a map that can be read here. Those are from {_KNOWN} "
                "with a Mermaid flowchart or numbered headings, such as “## 2. Guard room”."
            )
        return SiteFile(name, notes)
