"""Each reader at 20 and 200 rooms, and a file with a 50 MB picture through the served page."""

import tempfile
import tracemalloc
from io import BytesIO
from pathlib import Path
from threading import Event, Thread
from time import perf_counter

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from served import LAPTOP, OFFLINE, chromium_path, click, open_dashboard, referee
from site_files import GRIDS, as_bytes, universal_grid

import referee_widgets as rw

from .measuring import amount, heading, row, timed, within

# A grid of ten times the rooms has twelve times the doors. The rest is for noise.
MOST_GROWTH = 15
# Which bars have been on show, and at how many different lengths.
WATCH_PROGRESS = """() => {
    window.bars = { Sending: new Set(), Reading: new Set() };
    setInterval(() => document.querySelectorAll("progress").forEach(
        bar => bars[bar.parentElement.textContent.trim().split(" ")[0]]?.add(bar.value)), 20);
}"""


def _peak(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _readers():
    for kind, make in GRIDS.items():
        small, large = (lambda content=content: rw.import_site(content) for content in (make(5, 4), make(20, 10)))
        small()
        within(f"{kind}, 200 rooms", timed(large), timed(small, 15), "20 rooms", MOST_GROWTH)
        ratio = (peak := _peak(large)) / _peak(small)
        row("…its memory", f"{peak / 1e6:.1f} MB", f"{ratio:.1f}× 20 rooms", f"≤ {MOST_GROWTH}×", ratio <= MOST_GROWTH)
    small, large = (rw.import_site(GRIDS["One Page Dungeon"](*size)) for size in ((5, 4), (20, 10)))
    times = [timed(lambda site=site: rw.stock(site, None)) for site in (large, small)]
    within("Stock it, until the rolled heist shows, 200 rooms", *times, "20 rooms", MOST_GROWTH)


def _heavy_file(path):
    """A PNG of 12,288 by 6,912 pixels with transparency, as Dungeondraft writes, and noise enough for 50 MB."""
    pixels = np.full((6912, 12288, 4), 255, np.uint8)
    pixels[:1200, :, :3] = np.random.default_rng(1).integers(0, 256, (1200, 12288, 3), np.uint8)
    Image.fromarray(pixels).save(file := BytesIO(), "PNG", compress_level=1)
    path.write_bytes(as_bytes(universal_grid(20, 10, image=file.getvalue())))
    return file.tell()


def _page():
    with tempfile.TemporaryDirectory() as folder, referee(f"{folder}/data") as server, sync_playwright() as playwright:
        size = _heavy_file(path := Path(folder, "heavy.dd2vtt"))
        browser = playwright.chromium.launch(executable_path=chromium_path(playwright), args=OFFLINE)
        page = open_dashboard(browser.new_page(viewport=LAPTOP), server.url)
        click(page, "Prepare")
        (kernel,), done, used = server.kernels(), Event(), []

        def watch():
            while not done.wait(0.005):
                used.append(kernel.memory_info().rss)

        Thread(target=watch, daemon=True).start()
        page.evaluate(WATCH_PROGRESS)
        start = perf_counter()
        page.locator("[data-drop]").set_input_files(path)
        page.locator(".site-plan image[href]").wait_for(state="attached", timeout=300_000)
        seconds = perf_counter() - start
        done.set()
        what = f"A {path.stat().st_size / 1e6:.0f} MB file with a {size / 1e6:.0f} MB picture and 200 rooms"
        row(f"{what}, until its preview", amount(seconds))
        row(
            "…the kernel's peak memory",
            f"{max(used) / 1e6:.0f} MB",
            f"{used[0] / 1e6:.0f} MB before",
            "< 500 MB",
            max(used) < 500e6,
        )
        sending, reading = page.evaluate("[bars.Sending.size, bars.Reading.size]")
        row(
            "…steps of progress shown",
            f"{sending} sending, {reading} reading",
            "",
            "> 1 each",
            min(sending, reading) > 1,
        )


def run():
    heading("Importing a site")
    _readers()
    _page()
