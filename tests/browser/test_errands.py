"""A long import shows progress, leaves the game playable, and can be cancelled."""

from long_game import game_of_steps
from playwright.sync_api import expect
from served import click


def test_a_huge_game_is_imported_beside_the_page_until_cancel(page, data_dir):
    def press(name):
        page.get_by_role("button", name=name).locator("visible=true").first.click()

    click(page, "Games")
    huge = {"name": "huge.thiefgame", "mimeType": "application/gzip", "buffer": game_of_steps(100_000)}
    page.get_by_label("Import a game").set_input_files(huge)
    expect(page.locator(".errand progress[value]")).to_be_visible()
    press("Play")
    press("Referee's turn")
    expect(page.locator(".status")).to_contain_text("Round 2")
    press("Games")
    click(page, "Cancel")
    expect(page.get_by_text("Nothing was changed")).to_be_visible()
    for _ in range(200):
        if not list((data_dir / "games").glob("*.part")):
            break
        page.wait_for_timeout(100)
    assert len(list((data_dir / "games").glob("*.sqlite"))) == 1 and not list((data_dir / "games").glob("*.part"))


def test_a_file_on_its_way_can_be_cancelled_and_another_sent(page):
    def send(content):
        page.get_by_label("Import a game").set_input_files({"name": "a.thiefgame", "mimeType": "", "buffer": content})

    click(page, "Games")
    # The second piece never leaves.
    page.evaluate(
        """() => {
            const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (data) {
                const text = typeof data === "string" ? data : new TextDecoder().decode(data);
                if (!text.includes('"offset":900000')) send.call(this, data);
            };
        }"""
    )
    send(bytes(2_000_000))
    click(page, "Cancel", within=page.locator(".rw-upload"))
    expect(page.get_by_text("Nothing was changed")).to_be_visible()
    expect(page.locator(".rw-upload")).to_have_count(0)
    send(game_of_steps(3))
    expect(page.locator(".log")).to_contain_text("A note.")
