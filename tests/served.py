"""The real `referee` command and a real browser, for browser tests and benchmarks."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlsplit

import psutil
import pytest

LAPTOP = {"width": 1366, "height": 768}
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# The command or path of a Firefox to test in, in place of Chromium.
FIREFOX = os.environ.get("FIREFOX")
FIREFOX_DOWNLOADS = TemporaryDirectory(prefix="referee-downloads-") if FIREFOX else None


def chromium_only(what):
    return pytest.mark.skipif(bool(FIREFOX), reason=f"Playwright cannot {what} in a stock Firefox.")


def chromium_path(playwright):
    named = [os.environ.get("CHROMIUM"), *map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))]
    return next((path for path in (*named, playwright.chromium.executable_path) if path and Path(path).exists()), None)


class Served:
    """A server process that prints its addresses."""

    def __init__(self, command, addresses=1, **popen):
        flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, creationflags=flags, **popen)
        self.lines = [self.process.stdout.readline() for _ in range(addresses)]
        self.urls = [found[0] for line in self.lines if (found := re.search(r"http://\S+", line))]
        assert self.urls, f"the server printed no address: {self.lines}"
        self.url = self.urls[0]

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kernels(self, of=None):
        def is_kernel(process):
            try:
                # The spare one, which no page has taken yet, has no game open.
                spare = "warm_up" in str(process.cmdline()) and ".sqlite" not in str(process.open_files())
                return "ipykernel_launcher" in process.cmdline() and not spare
            except psutil.Error:
                return False

        return [child for child in (of or psutil.Process(self.process.pid)).children() if is_kernel(child)]

    def interrupt(self):
        self.process.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))
        self.process.wait(30)

    def kill(self):
        if self.process.poll() is None:
            for process in [psutil.Process(self.process.pid), *self.family()]:
                try:
                    process.kill()
                except psutil.NoSuchProcess:
                    continue
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(15)
            except subprocess.TimeoutExpired:
                self.kill()
        self.process.stdout.close()


def referee(data_dir, *options, **popen):
    command = shutil.which("referee", path=str(Path(sys.executable).parent)) or shutil.which("referee")
    return Served([command, "--no-browser", "--data-dir", str(data_dir), *options], addresses=2, **popen)


def settled(page):
    """Wait until the kernel has answered everything that the page has asked."""
    page.wait_for_function("!document.querySelector('.rw[aria-busy=true]')")


def click(page, name, within=None, exact=True):
    (within or page).get_by_role("button", name=name, exact=exact).locator("visible=true").first.click()
    settled(page)


def fill(page, label, text, within=None, then="Tab"):
    field = (within or page).get_by_label(label, exact=True).locator("visible=true").first
    field.fill(text)
    if then:
        field.press(then)
    settled(page)


def choose(page, label, option, within=None):
    (within or page).get_by_label(label, exact=True).locator("visible=true").first.select_option(option)
    settled(page)


def tick(page, label, within=None):
    (within or page).get_by_role("checkbox", name=label, exact=True).locator("visible=true").first.click()
    settled(page)


def go(page, area):
    page.locator(f".way[data-id='{area}']").click()
    settled(page)


def open_dashboard(page, url):
    page.goto(url)
    page.locator(".tracker").wait_for(state="attached", timeout=30_000)
    return page


def download(page, name, folder):
    if FIREFOX:  # There, Playwright hears of no download.
        click(page, name)
        saved = Path(FIREFOX_DOWNLOADS.name)
        until(lambda: [path.suffix != ".part" and path.stat().st_size > 0 for path in saved.iterdir()] == [True])
        return Path(shutil.move(path := next(saved.iterdir()), folder / path.name))
    with page.expect_download() as started:
        click(page, name)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def paste(page, label, text, html=""):
    page.get_by_label(label, exact=True).evaluate(
        """(cell, [text, html]) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            if (html) clipboardData.setData("text/html", html);
            cell.focus();
            cell.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
        }""",
        [text, html],
    )
    settled(page)


def until(condition, seconds=30, pause=time.sleep):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        pause(0.1)


def eventually(check):
    """Run a function of asserts until it passes: a layout settles some frames after a resize or a gesture."""
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        with suppress(AssertionError):
            return check()
        time.sleep(0.05)
    return check()


class Cable:
    """A relay on loopback in front of a server, which can be cut and mended."""

    def __init__(self, url):
        self._port, self._ends, self.is_cut = urlsplit(url).port, [], False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self._port}/", f":{self._listener.getsockname()[1]}/")
        Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if self.is_cut:
                    near.close()
                    continue
                self._ends += [near, far := socket.create_connection(("127.0.0.1", self._port))]
                for ends in ((near, far), (far, near)):
                    Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def cut(self):
        self.is_cut = True
        while self._ends:
            with suppress(OSError), self._ends.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_cut = False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        self._listener.close()
