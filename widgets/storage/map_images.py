"""A referee's map image, checked and made ready to keep.

A kept pixel depends on nothing outside its own small block of the original, so that a room cut from the picture
carries no trace of its neighbours. That is why a large one is a JPEG without chroma subsampling, and not a WebP.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from io import BufferedReader, BytesIO
from math import ceil, sqrt
from typing import TYPE_CHECKING

from ..basics.errors import RulesError

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MOST_BYTES = 60_000_000
MOST_PIXELS = 60_000_000
# Reading a progressive JPEG takes three copies of the picture.
MOST_PROGRESSIVE_PIXELS, MOST_PROGRESSIVE_CMYK_PIXELS = 40_000_000, 30_000_000
# A larger one is read at half its size.
MOST_WHOLE_PROGRESSIVE_PIXELS, MOST_WHOLE_PROGRESSIVE_CMYK_PIXELS = 25_000_000, 20_000_000
# A larger WebP is scaled down as it is read. A lossless one takes a whole copy even so, which leaves room for less.
MOST_WHOLE_WEBP_PIXELS, _MOST_SCALED_WEBP_PIXELS = 17_000_000, 12_000_000
LONGEST_SIDE = 8400
MOST_KEPT_PIXELS = 40_000_000
MOST_KEPT_BYTES = 12_000_000
JPEG_BLOCK = 8
_MOST_LOSSLESS_PIXELS = 3_000_000
_STRIP_PIXELS = 1_000_000
_ORIENTATION, _SIDEWAYS = 0x0112, (5, 6, 7, 8)


def on_white(strip: "Picture") -> "Picture":
    """In plain RGB. Black lines on a clear ground would vanish in the dark theme."""
    from PIL import Image

    if strip.mode.startswith("I"):
        import numpy as np

        # Converting 16-bit grey would clip it, and not scale it.
        grey = np.asarray(strip)
        strip = Image.fromarray(np.where(grey == strip.info.get("transparency"), 255, grey >> 8).astype(np.uint8))
    if not strip.has_transparency_data:
        return strip.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA")).convert("RGB")


def shrunk(size: tuple[int, int], most_pixels: int, strips: Callable[[int], Iterable["Picture"]]) -> "Picture":
    """`strips` gives a picture from the top, so many rows at a time, which saves memory.

    Pixels are averaged in RGB, since scaling a palette drops thin lines.
    """
    from PIL import Image

    width, height = size
    factor = ceil(max(max(size) / LONGEST_SIDE, sqrt(width * height / most_pixels)))
    small = Image.new("RGB", (ceil(width / factor), ceil(height / factor)))
    small_rows = ceil(_STRIP_PIXELS / width / factor)
    for n, strip in enumerate(strips(small_rows * factor)):
        small.paste(on_white(strip).reduce(factor), (0, n * small_rows))
    return small


def _scaled_down(image: "Picture", most_pixels: int, progress: Callable[[float], None]) -> "Picture":
    def strips(rows: int) -> Iterator["Picture"]:
        for top in range(0, image.height, rows):
            progress(0.3 + 0.5 * top / image.height)
            yield image.crop((0, top, image.width, min(top + rows, image.height)))

    with closing(image):
        return shrunk(image.size, most_pixels, strips)


def _webp(name: str, content: bytes, pixels: int) -> "Picture":
    """Pillow would take four copies of the whole picture, and two of the file."""
    import pyvips
    from PIL import Image

    factor = 1 if pixels <= MOST_WHOLE_WEBP_PIXELS else ceil(sqrt(pixels / _MOST_SCALED_WEBP_PIXELS))
    pyvips.cache_set_max(0)
    try:
        read = pyvips.Image.webpload_buffer(content, scale=1 / factor, fail_on="error")
        mode = "RGBA" if read.hasalpha() else "RGB"
        return Image.frombuffer(mode, (read.width, read.height), read.write_to_memory())
    except pyvips.Error:
        raise RulesError(f"{name} is damaged or cut short.") from None


@contextmanager
def opened(name: str, content: bytes) -> Iterator["Picture"]:
    from PIL import Image

    if len(content) > MOST_BYTES:
        raise RulesError(
            f"{name} is {len(content) / 1e6:.1f} MB, and a map image can be at most {MOST_BYTES // 10**6} MB."
        )
    too_large = RulesError(f"{name} has over {MOST_PIXELS // 10**6} million pixels. Scale it down first.")
    try:
        # Pillow 13 measures a bare BytesIO in a way that copies all of it.
        with Image.open(BufferedReader(BytesIO(content)), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP")) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            most = MOST_PROGRESSIVE_CMYK_PIXELS if image.mode == "CMYK" else MOST_PROGRESSIVE_PIXELS
            if image.info.get("progressive") and image.width * image.height > most:
                raise RulesError(
                    f"{name} has over {most // 10**6} million pixels, which is the most for such a "
                    "progressive JPEG. Scale it down, or save it as a plain JPEG."
                )
            yield image
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except (OSError, SyntaxError):
        raise RulesError(f"{name} is not a PNG, JPEG, WebP, GIF or BMP image, or it is damaged.") from None


def size_of(name: str, content: bytes) -> tuple[int, int]:
    """Of a picture that was kept elsewhere, and is to be kept here as it is."""
    with opened(name, content) as image:
        if image.format == "WEBP" and image.width * image.height > MOST_WHOLE_WEBP_PIXELS:
            raise RulesError(
                f"{name} is a WebP of over {MOST_WHOLE_WEBP_PIXELS // 10**6} million pixels. Add it on the Map page."
            )
        return image.size


def media_type(content: bytes) -> str:
    with opened("The picture", content) as image:
        return f"image/{str(image.format).lower()}"


def _upright(
    name: str, content: bytes, most_pixels: int, progress: Callable[[float], None]
) -> tuple["Picture", tuple[int, int]]:
    from PIL import ImageOps

    with opened(name, content) as image:
        width, height = image.size
        whole = MOST_WHOLE_PROGRESSIVE_CMYK_PIXELS if image.mode == "CMYK" else MOST_WHOLE_PROGRESSIVE_PIXELS
        if image.info.get("progressive") and width * height > whole:
            image.draft(None, (width // 2, height // 2))
        orientation = image.getexif().get(_ORIENTATION, 1)
        drawing = None if image.format == "WEBP" else _scaled_down(image, most_pixels, progress)
    del image  # That of a WebP holds a copy of the file.
    drawing = drawing or _scaled_down(_webp(name, content, width * height), most_pixels, progress)
    drawing.getexif()[_ORIENTATION] = orientation
    sideways = drawing.getexif()[_ORIENTATION] in _SIDEWAYS
    ImageOps.exif_transpose(drawing, in_place=True)
    return drawing, (height, width) if sideways else (width, height)


def read_map(
    name: str, content: bytes, most_pixels: int = MOST_KEPT_PIXELS, progress: Callable[[float], None] = lambda _: None
) -> tuple[bytes, tuple[int, int]]:
    """The file to keep, and the original's size. Drawing it afresh drops whatever else the original carried."""
    drawing, size = _upright(name, content, most_pixels, progress)
    if drawing.width * drawing.height <= _MOST_LOSSLESS_PIXELS:
        drawing.save(result := BytesIO(), "WEBP", lossless=True, method=1, quality=20)
        return result.getvalue(), size
    for quality in (85, 60, 30, 10):
        progress(0.9)
        drawing.save(result := BytesIO(), "JPEG", quality=quality, subsampling=0)
        if result.tell() <= MOST_KEPT_BYTES:
            break
    return result.getvalue(), size
