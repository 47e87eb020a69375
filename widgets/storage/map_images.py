"""A referee's map image, made small enough to live inside a heist."""

import base64
from io import BytesIO

from ..rules.errors import RulesError

MOST_BYTES = 20_000_000
MOST_PIXELS = 60_000_000
LONGEST_SIDE = 1600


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
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            drawing = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError):
        raise RulesError(f"{name} is not a PNG, JPEG, WebP, GIF or BMP image, or it is damaged.") from None
    # Black lines on a clear ground would vanish in the dark theme.
    page, result = Image.alpha_composite(Image.new("RGBA", drawing.size, "white"), drawing), BytesIO()
    page.convert("RGB").save(result, "WEBP", quality=82, method=2)
    return f"data:image/webp;base64,{base64.b64encode(result.getvalue()).decode()}"
