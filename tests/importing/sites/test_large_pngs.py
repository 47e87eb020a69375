import struct
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from site_files import as_bytes, cottage, picture

import referee_widgets as rw
from referee_widgets.importing.sites import large_pngs
from referee_widgets.storage import map_images


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(large_pngs, "MOST_KEPT_PIXELS", 3000)
    monkeypatch.setattr(map_images, "_STRIP_PIXELS", 900)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_strips_come_out_as_the_whole_would(mode):
    y, x = np.mgrid[:101, :203]
    whole = Image.fromarray(np.dstack([x, 2 * y, x * y // 81]).astype(np.uint8)).convert(mode)
    whole.save(file := BytesIO(), "PNG")
    small = Image.open(BytesIO(large_pngs.scaled_down(file.getvalue(), lambda _: None)))
    assert np.abs(np.asarray(small, int) - np.asarray(whole.convert("RGB").reduce(3))).max() < 8


def test_one_that_is_cut_short_or_too_large_says_so():
    png = picture(300, 200)
    with pytest.raises(rw.RulesError, match="cut short"):
        rw.import_site(as_bytes(cottage(image=png[: len(png) // 2])))
    with pytest.raises(rw.RulesError, match="20,000 by 20,000 pixels"):
        rw.import_site(as_bytes(cottage(image=png[:16] + struct.pack(">II", 20_000, 20_000) + png[24:])))
