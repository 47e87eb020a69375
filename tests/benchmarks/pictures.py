"""The memory that the worst pictures take, in a process that has imported what a page's kernel has."""

import subprocess
import sys
import tempfile
from math import isqrt
from pathlib import Path

from PIL import Image

from referee_widgets.storage import map_images as limits

from .measuring import heading, row

READ = """
import sys
import ipykernel.kernelapp, numpy, referee_widgets.ui.warm_up
from referee_widgets.basics.errors import RulesError
from referee_widgets.storage.map_images import read_map
try:
    read_map("It", open(sys.argv[1], "rb").read())
    outcome = "taken"
except RulesError:
    outcome = "refused"
# Unlike getrusage, this does not start from the parent's peak.
print(outcome, next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def worst():
    """Each with its mode, its pixels, the bytes that it is padded to, and how it is saved."""
    most, turned = limits.MOST_BYTES, Image.Exif()
    turned[0x0112] = 6
    webp = {"format": "WEBP", "lossless": True, "method": 0, "quality": 0}
    png, progressive = {"format": "PNG", "compress_level": 1}, {"format": "JPEG", "progressive": True, "subsampling": 0}
    frames = {"save_all": True, "append_images": [None], "disposal": 2}
    return {
        "WebP at its limits": ("RGBA", limits.MOST_PIXELS, most, webp | {"method": 1, "quality": 20}),
        "WebP, the largest that is kept at half its size": ("RGBA", 48_000_000, most, webp),
        "WebP, the largest that is kept whole": ("RGBA", limits.MOST_WHOLE_WEBP_PIXELS, most, webp),
        "WebP of 7,740 pixels a side": ("RGB", 7740**2, 0, webp),
        "PNG at the limit": ("RGBA", limits.MOST_PIXELS, most, png),
        "PNG, the largest that is kept whole": ("RGBA", limits.MOST_KEPT_PIXELS, most, png),
        "Animated PNG at the limit": ("RGBA", limits.MOST_PIXELS, most, png | frames),
        "Animated GIF at the limit": ("L", limits.MOST_PIXELS, most, {"format": "GIF"} | frames),
        "JPEG that is kept whole, on its side": (
            "RGB",
            limits.MOST_KEPT_PIXELS,
            most,
            {"format": "JPEG", "exif": turned},
        ),
        "Progressive JPEG at its limit": ("RGB", limits.MOST_PROGRESSIVE_PIXELS, most, progressive),
        "The same in CMYK": ("CMYK", limits.MOST_PROGRESSIVE_CMYK_PIXELS, most, progressive),
        "Progressive JPEG, read whole": ("RGB", limits.MOST_WHOLE_PROGRESSIVE_PIXELS, most, progressive),
        "That in CMYK": ("CMYK", limits.MOST_WHOLE_PROGRESSIVE_CMYK_PIXELS, most, progressive),
    }


def run():
    heading("Pictures at the limits (Linux)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture")
        for name, (mode, pixels, size, saving) in worst().items():
            picture = Image.linear_gradient("L").convert(mode).resize((isqrt(pixels),) * 2, Image.Resampling.NEAREST)
            if "append_images" in saving:
                saving |= {"append_images": [picture.rotate(180)]}
            picture.save(path, **saving)
            path.write_bytes(path.read_bytes().ljust(size, b"\0"))
            outcome, kilobytes = subprocess.check_output([sys.executable, "-c", READ, path], text=True).split()
            megabytes = int(kilobytes) * 1024 / 1e6
            row(name, f"{megabytes:.0f} MB", outcome, "< 500 MB", megabytes < 500)
