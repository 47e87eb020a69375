import os
import shutil

import pytest
from playwright.sync_api import Locator, expect, sync_playwright
from served import FIREFOX, FIREFOX_DOWNLOADS, LAPTOP, OFFLINE, chromium_path, open_dashboard, referee

# On a busy machine, the usual five seconds can pass before the kernel has had its turn.
expect.set_options(timeout=20_000)


def pytest_itemcollected(item):
    """A server and a browser can trip over each other. A test gets a second try, which the summary lists."""
    item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        if FIREFOX:
            # This channel drives a stock Firefox, over WebDriver BiDi.
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=shutil.which(FIREFOX), downloads_path=FIREFOX_DOWNLOADS.name
            )
        elif path := chromium_path(playwright):
            yield playwright.chromium.launch(executable_path=path, args=OFFLINE)
        else:
            reason = "Chromium was not found. Put it on PATH, set CHROMIUM, or run `playwright install chromium`."
            pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


@pytest.fixture(autouse=True)
def typing_in_firefox(monkeypatch):
    """There, Playwright's fill() is never followed by a change event, as typing is."""

    def fill(field, text):
        field.select_text()
        field.press_sequentially(text) if text else field.press("Delete")

    if FIREFOX:
        monkeypatch.setattr(Locator, "fill", fill)


@pytest.fixture
def new_page(browser):
    """Pages in browsers of their own. A script error, a dialog or a request off loopback fails the test."""
    contexts, faults = [], []

    def check_address(url):
        if not url.startswith(("http://127.0.0.1:", "ws://127.0.0.1:", "blob:", "data:", "file:")):
            faults.append(f"a request left loopback: {url}")

    def make(viewport=LAPTOP, **options):
        contexts.append(context := browser.new_context(viewport=viewport, **options))
        page = context.new_page()
        page.set_default_timeout(20_000)
        context.on("request", lambda request: check_address(request.url))
        page.on("websocket", lambda socket: check_address(socket.url))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(f"a dialog opened: {dialog.message}"), dialog.dismiss()))
        return page

    yield make
    for context in contexts:
        context.close()
    # Voilà fetches parts of itself late, which fails if the test has stopped the server by then.
    # Firefox also counts a socket that cannot connect as a script error.
    assert not [fault for fault in faults if not fault.startswith(("Loading chunk", "Firefox can’t establish"))]


@pytest.fixture
def server(browser, data_dir):
    with referee(data_dir) as served:
        yield served


@pytest.fixture
def page(server, new_page):
    return open_dashboard(new_page(), server.url)
