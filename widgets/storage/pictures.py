"""Pictures of floors. Each is kept once in the data folder, under an id made from its bytes.

None is ever changed, and a saved game keeps its pictures whatever becomes of its heist.

    kept = pictures.keep("manor.png", content)
    heist = heist.but(floors=[{"level": 0, "picture": kept.id, "box": kept.box(feet_wide=120)}])
"""

import base64
import binascii
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from ..basics.errors import RulesError
from ..basics.floor_plans import Box, Floor
from ..rules.model.heist import Heist
from . import map_images
from .folders import data_folder, write_file

# How wide a picture is taken to be when nothing gives its scale.
USUAL_FEET = 160
FOLDER = "pictures"
ID = "[0-9a-f]{32}"
# An id means the same bytes everywhere, so any data folder that this process has opened may supply them.
_opened: dict[Path, None] = {}


@dataclass(frozen=True)
class Kept:
    """A picture's id, and its size in pixels as it was given, before any scaling down."""

    id: str
    width: int
    height: int

    def box(self, feet_wide: float = USUAL_FEET) -> Box:
        return 0, 0, feet_wide, max(0.01, feet_wide * self.height / self.width)


def id_of(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]


def look_in(folder: Path) -> None:
    _opened[folder] = None


def unused_mark(path: Path) -> Path:
    """An empty file beside a picture, whose time says since when nothing has used it."""
    return path.with_suffix(".unused")


def _note_use(path: Path) -> None:
    with suppress(OSError):
        unused_mark(path).unlink()


def store(content: bytes, folder: Path) -> str:
    path = folder / FOLDER / id_of(content)
    _note_use(path)
    if not path.exists():
        write_file(path, content)
    return path.name


def keep(name: str, content: bytes, folder: Path | None = None, most_pixels: int = map_images.MOST_KEPT_PIXELS) -> Kept:
    """Check an image file, and keep its picture, by default in the data folder. `name` is for messages."""
    stored, size = map_images.read_map(name, content, most_pixels)
    return Kept(store(stored, folder or data_folder()), *size)


def fetch(picture: str) -> bytes | None:
    """As an image file, or None if it is not on this machine."""
    if re.fullmatch(ID, picture):
        for folder in (data_folder(), *_opened):
            _note_use(path := folder / FOLDER / picture)
            with suppress(OSError):
                return path.read_bytes()
    return None


def address(content: bytes) -> str:
    """A data address, for a page that has to stand alone."""
    return f"data:{map_images.media_type(content)};base64,{base64.b64encode(content).decode()}"


def _used(heists: Iterable[Heist]) -> list[str]:
    return list(dict.fromkeys(floor.picture for heist in heists for floor in heist.floors if floor.picture))


def copy_to(folder: Path, *heists: Heist) -> None:
    """A data folder holds the pictures of everything that is saved in it."""
    for picture in _used(heists):
        _note_use(path := folder / FOLDER / picture)
        if not path.exists() and (content := fetch(picture)):
            store(content, folder)


def packed(*heists: Heist) -> dict[str, str]:
    """Their pictures in base64, by id, to go inside an exported file."""
    return {picture: base64.b64encode(content).decode() for picture in _used(heists) if (content := fetch(picture))}


def unpacked(inside: object) -> list[bytes]:
    """The pictures that came inside an exported file, checked and not yet kept."""
    damaged = RulesError("a picture in this file is damaged.")
    if not isinstance(inside, dict):
        raise damaged
    contents = []
    for picture, text in inside.items():
        try:
            content = base64.b64decode(text)
        except (ValueError, TypeError):
            raise damaged from None
        if id_of(content) != picture:
            raise damaged
        map_images.size_of("a picture in this file", content)
        contents.append(content)
    return contents


def store_all(contents: Iterable[bytes], folder: Path) -> None:
    for content in contents:
        store(content, folder)


@lru_cache(maxsize=4)
def _inline(image: str, folder: Path) -> Kept | None:
    with suppress(RulesError, binascii.Error):
        content = base64.b64decode(image.partition(",")[2])
        size = map_images.size_of("image", content)
        return Kept(store(content, folder), *size)
    return None


def apart(heist: Heist) -> Heist:
    """With an `image` that is written into the heist moved out, to be the picture of its ground floor."""
    if not heist.image or not (kept := _inline(heist.image, data_folder())):
        return heist
    ground = heist.floor(0)
    if not ground.picture:
        ground = Floor(name=ground.name, picture=kept.id, box=kept.box())
    return heist.but(image="", floors=[ground, *(floor for floor in heist.floors if floor.level)])
