"""Scale down a map editor's PNG a strip at a time. At 256 pixels to a square, the whole of one can fill a gigabyte."""

import struct
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO

from PIL import Image

from ...basics.errors import RulesError
from ...storage.map_images import shrunk
from .limits import MOST_KEPT_PIXELS, MOST_PNG_PIXELS

_HEADER = struct.Struct(">16sIIBBxxB")
_OPENING = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_MODES = {2: "RGB", 6: "RGBA"}
_PIECE_BYTES, _LONGEST_PNG_SIDE = 65_536, 65_000


def _packed(content: bytes) -> Iterator[memoryview]:
    view, at = memoryview(content), 8
    while at + 8 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, at)
        if kind == b"IDAT":
            chunk = view[at + 8 : at + 8 + length]
            yield from (chunk[n : n + _PIECE_BYTES] for n in range(0, len(chunk), _PIECE_BYTES))
        at += length + 12


def _strips(
    content: bytes, mode: str, width: int, height: int, progress: Callable[[float], None], rows: int
) -> Iterator[Image.Image]:
    """Each row is coded against the one above, so each strip is decoded under the last row of the one before."""
    pieces, unpacker, stride = _packed(content), zlib.decompressobj(), 1 + width * len(mode)
    above = bytes(stride)
    for top in range(0, height, rows):
        count, coded = min(rows, height - top), bytearray(above)
        while missing := (count + 1) * stride - len(coded):
            piece = unpacker.unconsumed_tail or next(pieces, b"")
            more = unpacker.decompress(piece, missing)
            if not (piece or more):
                raise ValueError("The rows ran out.")
            coded += more
        strip = Image.frombytes(mode, (width, count + 1), zlib.compress(coded, 0), "zip", mode)
        above = b"\0" + strip.crop((0, count, width, count + 1)).tobytes()
        yield strip.crop((0, 1, width, count + 1))
        progress(top / height)


def scaled_down(content: bytes, progress: Callable[[float], None]) -> bytes:
    """Any other picture, or one that is small enough, comes back as it is."""
    opening, width, height, depth, colour, interlaced = _HEADER.unpack_from(content[:99].ljust(99))
    if opening != _OPENING or depth != 8 or colour not in _MODES or interlaced or width * height <= MOST_KEPT_PIXELS:
        return content
    if width * height > MOST_PNG_PIXELS or max(width, height) > _LONGEST_PNG_SIDE:
        raise RulesError(
            f"Its picture is {width:,} by {height:,} pixels, and the most is {MOST_PNG_PIXELS // 10**6} million, "
            f"or {_LONGEST_PNG_SIDE:,} a side. Export it with fewer pixels to a square."
        )
    strips = partial(_strips, content, _MODES[colour], width, height, progress)
    try:
        small = shrunk((width, height), MOST_KEPT_PIXELS, strips)
    except (ValueError, zlib.error):
        raise RulesError("Its picture is damaged or cut short. Export the map again.") from None
    # As with a kept picture, no subsampling, so that no block holds a trace of the next.
    small.save(file := BytesIO(), "JPEG", quality=92, subsampling=0)
    return file.getvalue()
