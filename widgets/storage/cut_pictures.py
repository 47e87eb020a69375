"""One room, cut from a floor's picture. Its bytes depend on no pixel outside the room."""

from functools import lru_cache
from io import BytesIO
from math import ceil, floor
from typing import TYPE_CHECKING

from ..basics.floor_plans import XY, Box
from . import map_images, pictures

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

_LONGEST_SIDE = 1400
Outline = tuple[XY, ...]


@lru_cache(maxsize=1)
def _decoded(picture: str) -> tuple["Picture", int]:
    """With the side of the blocks whose pixels its format has mixed together."""
    with map_images.opened("The map's picture", pictures.fetch(picture) or b"") as image:
        image.load()
        return image, map_images.JPEG_BLOCK if image.format == "JPEG" else 1


@lru_cache(maxsize=1024)
def cut(picture: str, box: Box, shape: Outline) -> tuple[bytes, Box] | None:
    """A WebP that is clear outside `shape`, and the box in feet that it covers."""
    from PIL import Image, ImageDraw

    image, block = _decoded(picture)
    across, down = image.width / box[2], image.height / box[3]

    def in_pixels(outline: Outline, left: int = 0, top: int = 0) -> list[XY]:
        return [((x - box[0]) * across - left, (y - box[1]) * down - top) for x, y in outline]

    xs, ys = zip(*in_pixels(shape), strict=True)
    left, top = (max(0, floor(min(along) / block)) * block for along in (xs, ys))
    right, bottom = min(image.width, ceil(max(xs))), min(image.height, ceil(max(ys)))
    if right <= left or bottom <= top:
        return None
    pen = ImageDraw.Draw(mask := Image.new("L", (right - left, bottom - top)))
    pen.polygon(outline := in_pixels(shape, left, top), fill=255)
    # A pixel that the wall runs through is partly the next room's.
    pen.line([*outline, outline[0]], fill=0, width=3)
    if block > 1:
        whole_blocks = mask.reduce(block).point(lambda shade: 255 if shade == 255 else 0)
        size = whole_blocks.width * block, whole_blocks.height * block
        mask = whole_blocks.resize(size, Image.Resampling.NEAREST).crop((0, 0, *mask.size))
    room = Image.new("RGBA", mask.size)
    room.paste(map_images.on_white(image.crop((left, top, right, bottom))), mask=mask)
    room.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.BILINEAR)
    room.save(content := BytesIO(), "WEBP", quality=80, method=0)
    covered = box[0] + left / across, box[1] + top / down, (right - left) / across, (bottom - top) / down
    return content.getvalue(), covered
