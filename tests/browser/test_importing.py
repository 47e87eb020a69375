"""From a file that is dropped on Prepare to the first turn."""

import base64

import pytest
from playwright.sync_api import expect
from served import choose, click, fill, go, settled
from site_files import as_bytes, cottage, one_page_grid

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(text), letter => letter.charCodeAt(0))], name));
    for (const type of ["dragover", "drop"]) {
        document.querySelector(".editor").dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    }
}"""
ON_SCREEN = """(svg, [x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
    return [point.x, point.y];
}"""


def drop(page, name, content):
    page.get_by_text("Import a map").or_(page.get_by_text("Another file")).wait_for()
    page.evaluate(DROP, [name, base64.b64encode(content).decode()])


def click_at(page, x, y):
    page.mouse.click(*page.locator(".site-plan svg").evaluate(ON_SCREEN, [x, y]))
    settled(page)


def test_a_dropped_file_is_stocked_and_played_with_fog_on_the_players_screen(page, server, new_page):
    click(page, "Prepare")
    drop(page, "moths.json", as_bytes(one_page_grid(3, 2)))
    expect(page.locator(".read")).to_contain_text("6 rooms", timeout=20_000)
    click(page, "Stock it")
    expect(page.locator(".stocked")).to_contain_text("Patrols")
    click(page, "Play it")
    expect(page.locator(".status")).to_contain_text("Hall of Moths", timeout=120_000)
    expect(page.locator(".status")).to_contain_text("Round 1")

    go(page, "Room 2")
    click(page, "Referee's turn", exact=False)
    player = new_page()
    player.goto(server.urls[1])
    expect(player.locator(".map [data-kind=room][data-name='Room 2']")).to_be_attached(timeout=30_000)
    for secret in ("Room 1", "Room 6", "chest of teeth", "moths ate"):
        assert secret not in player.content()


def test_a_draft_is_corrected_with_clicks_on_its_picture(page):
    click(page, "Prepare")
    drop(page, "half.dd2vtt", as_bytes(cottage())[:300])
    expect(page.locator(".notice")).to_contain_text("cut short", timeout=20_000)
    drop(page, "cottage.dd2vtt", as_bytes(cottage()))
    expect(page.locator(".site-plan image[href]")).to_be_attached(timeout=20_000)
    rooms = page.locator(".site-plan [data-kind=room]")
    click_at(page, 20, 25)
    fill(page, "Room's name", "Parlour")
    click(page, "Split")
    click_at(page, 17, 12)
    click_at(page, 17, 28)
    expect(rooms).to_have_count(4)
    click(page, "Merge")
    click_at(page, 40, 25)
    expect(rooms).to_have_count(3)
    expect(page.locator(".site-plan .door .leaf")).to_have_count(1)
    click_at(page, 50, 17.5)
    expect(page.locator(".site-plan .door .leaf")).to_have_count(2)
    choose(page, "Room", "Outside")
    click(page, "Drop")
    click(page, "Keep it")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Cottage")
    expect(page.locator(".preview [data-kind=room]")).to_have_count(2)


def test_the_top_bar_stays_on_one_line(page):
    click(page, "Prepare")
    for button in ("Copy", "Delete"):
        click(page, button)
        first, last = (
            page.get_by_role("button", name=name, exact=True).bounding_box() for name in ("Export", "Play it")
        )
        assert first["y"] == pytest.approx(last["y"], abs=2)
