"""A page comes back by itself, whatever a cut has swallowed."""

from playwright.sync_api import expect
from served import chromium_only, click, open_dashboard

# Messages to the page that have any of `swallowed` in them are lost, and the socket stays open.
LOSSY = """
window.swallowed = [];
const listen = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage").set;
Object.defineProperty(WebSocket.prototype, "onmessage", { set(hear) {
    listen.call(this, (event) => {
        const text = typeof event.data === "string" ? event.data : new TextDecoder().decode(event.data);
        if (!swallowed.some((words) => text.includes(words))) hear(event);
    });
} });
"""
pytestmark = chromium_only("run a script before the page's own")


def test_a_page_that_missed_a_drawing_and_a_reply_catches_up_without_a_reload(server, new_page):
    (page := new_page()).add_init_script(LOSSY)
    open_dashboard(page, server.url).evaluate("swallowed.push('comm_msg')")
    page.get_by_role("button", name="Referee's turn").click()
    expect(page.get_by_role("alert")).to_contain_text("connection is lost")
    assert page.evaluate("swallowed.pop()")
    expect(page.locator(".rw-lost")).to_have_count(0)
    assert "Round 2" in page.locator(".status").inner_text()
    assert page.evaluate("performance.getEntriesByType('navigation')[0].type") == "navigate"
    click(page, "Referee's turn")
    expect(page.locator(".status")).to_contain_text("Round 3")


def test_a_page_that_gave_up_on_its_widget_loads_again(server, new_page):
    (phone := new_page()).add_init_script(
        """if (performance.getEntriesByType("navigation")[0].type !== "reload") {
            const parse = JSON.parse;
            JSON.parse = (...given) => {
                const read = parse(...given);
                if (read?.data?.method === "update_states") read.data.states = {};
                return read;
            };
        }"""
    )
    phone.goto(server.urls[1])
    expect(phone.locator(".screen")).to_be_visible(timeout=28_000)
