"""A referee's map image, made small enough to live inside a heist."""

import base64
from io import BytesIO
from math import ceil
from typing import TYPE_CHECKING

from ..rules.errors import RulesError

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MOST_BYTES = 20_000_000
MOST_PIXELS = 60_000_000
# Its decoder holds four copies of the picture.
MOST_WEBP_PIXELS = 20_000_000
LONGEST_SIDE = 1600
_STRIP_PIXELS = 1_000_000


def _on_white(strip: "Picture") -> "Picture":
    """In plain RGB. Black lines on a clear ground would vanish in the dark theme."""
    from PIL import Image

    if strip.mode.startswith("I"):
        import numpy as np

        # Converting 16-bit grey would clip it, and not scale it.
        grey = np.asarray(strip)
        strip = Image.fromarray(np.where(grey == strip.info.get("transparency"), 255, grey >> 8).astype(np.uint8))
    return Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA")).convert("RGB")


def _scaled_down(image: "Picture") -> "Picture":
    """Pixels are averaged in RGB, since scaling a palette drops thin lines. A strip at a time saves memory."""
    from PIL import Image

    image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
    factor = max(1, max(image.size) // LONGEST_SIDE)
    small = Image.new("RGB", (ceil(image.width / factor), ceil(image.height / factor)))
    rows = factor * ceil(_STRIP_PIXELS / image.width / factor)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        small.paste(_on_white(strip).reduce(factor), (0, top // factor))
    small.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    small.info["exif"] = image.getexif().tobytes()
    return small


def read_map(name: str, content: bytes) -> str:
    """As a data address. Drawing it afresh also drops whatever else the file carried."""
    from PIL import Image, ImageOps

    if len(content) > MOST_BYTES:
        raise RulesError(
            f"{name} is {len(content) / 1e6:.1f} MB, and a map image can be at most {MOST_BYTES // 10**6} MB."
        )
    too_large = RulesError(f"{name} has over {MOST_PIXELS // 10**6} million pixels. Scale it down first.")
    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP")) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            if image.format == "WEBP" and image.width * image.height > MOST_WEBP_PIXELS:
                raise RulesError(
                    f"{name} has over {MOST_WEBP_PIXELS // 10**6} million pixels, which is the most for WebP. "
                    "Scale it down, or save it as PNG or JPEG."
                )
            drawing = ImageOps.exif_transpose(_scaled_down(image))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError):
        raise RulesError(f"{name} is not a PNG, JPEG, WebP, GIF or BMP image, or it is damaged.") from None
    drawing.save(result := BytesIO(), "WEBP", quality=82, method=2)
    return f"data:image/webp;base64,{base64.b64encode(result.getvalue()).decode()}"
