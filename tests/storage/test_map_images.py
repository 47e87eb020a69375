"""Map images keep their walls, whatever kind of file they come in."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from referee_widgets import RulesError
from referee_widgets.storage.map_images import read_map, size_of


def stored(image, format="PNG", **options):
    image.save(content := BytesIO(), format, **options)
    return Image.open(BytesIO(read_map("map", content.getvalue())[0]))


@pytest.mark.parametrize("mode", ["P", "1", "L", "RGBA"])
def test_every_thin_wall_survives(mode):
    plan = np.full((300, 9600), 255, np.uint8)
    for wall in range(60):
        plan[:, 40 + 159 * wall : 42 + 159 * wall] = 0
    dark = np.asarray(stored(Image.fromarray(plan).convert(mode)).convert("L"))[100] < 200
    assert (len(dark), np.sum(dark[1:] & ~dark[:-1])) == (4800, 60)


@pytest.mark.parametrize("width", [300, 4800])
def test_sixteen_bit_grey_keeps_its_shades(width):
    plan = np.tile(np.repeat(np.array([0, 0x4000, 0xC000], np.uint16), width // 3), (90, 1))
    grey = stored(Image.fromarray(plan), transparency=0).convert("L")
    assert [grey.getpixel((grey.width * n // 6, 10)) for n in (1, 3, 5)] == pytest.approx([255, 64, 192], abs=3)


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    upright = stored(Image.new("RGB", (4000, 2000)), "JPEG", exif=exif)
    assert (upright.size, dict(upright.getexif())) == ((2000, 4000), {})


def test_a_large_webp_is_kept_at_half_its_size_with_its_thin_walls_and_known_by_its_whole():
    plan = Image.new("RGB", (4250, 4002), "white")
    plan.paste("black", (1001, 0, 1002, 4002))
    plan.save(content := BytesIO(), "WEBP", lossless=True, method=0, quality=0)
    kept, size = read_map("map", content.getvalue())
    grey = Image.open(BytesIO(kept)).convert("L")
    assert (grey.size, size) == ((2125, 2001), (4250, 4002))
    assert [grey.getpixel((x, 900)) for x in (490, 500, 510)] == pytest.approx([255, 128, 255], abs=12)
    with pytest.raises(RulesError, match="17 million pixels"):
        size_of("A picture inside a file", content.getvalue())


def test_a_webp_is_turned_upright_and_an_animated_one_gives_its_first_frame():
    (exif := Image.Exif())[0x0112] = 6
    red, blue = (Image.new("RGB", (40, 20), colour) for colour in ("red", "blue"))
    kept = stored(red, "WEBP", lossless=True, exif=exif, save_all=True, append_images=[blue])
    assert (kept.size, kept.getpixel((5, 5))) == ((20, 40), (255, 0, 0))


def test_a_webp_that_is_cut_short_or_garbled_is_refused():
    Image.effect_noise((90, 90), 60).save(file := BytesIO(), "WEBP", lossless=True)
    whole = file.getvalue()
    for content in (whole[:-500], whole[:30].ljust(len(whole), b"\xff")):
        with pytest.raises(RulesError, match="damaged"):
            read_map("map", content)


@pytest.mark.parametrize(("mode", "height", "half"), [("L", 5001, 2501), ("CMYK", 4001, 2001)])
def test_a_large_progressive_jpeg_is_kept_at_half_its_size_and_known_by_its_whole(mode, height, half):
    Image.new(mode, (5003, height)).save(content := BytesIO(), "JPEG", progressive=True)
    kept, size = read_map("map", content.getvalue())
    assert (Image.open(BytesIO(kept)).size, size) == ((2502, half), (5003, height))


def test_a_progressive_jpeg_that_would_take_too_much_memory_is_refused():
    with pytest.raises(RulesError, match=r"40 million pixels.*plain JPEG"):
        stored(Image.new("L", (8000, 5001)), "JPEG", progressive=True)


@pytest.mark.parametrize(("mode", "right"), [("RGB", (0, 0, 0)), ("RGBA", (255, 255, 255))])
def test_a_webp_keeps_its_colours_and_is_white_where_it_is_clear(mode, right):
    plan = Image.new(mode, (40, 20))
    plan.paste("#c81e0a", (0, 0, 20, 20))
    kept = stored(plan, "WEBP", lossless=True)
    assert (kept.getpixel((5, 5)), kept.getpixel((35, 5))) == ((200, 30, 10), right)
