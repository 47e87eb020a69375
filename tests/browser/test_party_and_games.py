"""The Party and Games tabs use a large screen, and fit a small one."""

from playwright.sync_api import expect
from served import click, eventually, fill, open_dashboard

import referee_widgets as rw

LONG_NAME = "Tuesday's group, the second night at the tax farmer's house"


def is_cut_off(element):
    return element.evaluate("(element) => element.scrollWidth > element.clientWidth")


def test_both_tabs_fill_a_large_screen_and_nothing_is_cut_off_on_a_small_one(server, new_page):
    rw.Desk().start("tomb", "percentile-traps", 1)
    page = open_dashboard(new_page(), server.url)
    click(page, "Party")
    fill(page, "Level or HD of Odo", "9")
    expect(page.locator(".party-chances tr", has_text="Open Locks").locator(".likeliest")).to_have_text("65% ★")
    click(page, "Games")
    fill(page, "Name of Tomb of the Salt Queen", LONG_NAME)
    for tab, whole, last in (
        ("Party", ".party-sheet .scroll", ".party-chances"),
        ("Games", ".game-name input", ".chosen-site"),
    ):
        click(page, tab)

        def fits(whole=whole):
            assert not is_cut_off(page.locator(whole))

        def fills(last=last):
            box = page.locator(last).bounding_box()
            assert 0.8 * 1080 < box["y"] + box["height"] <= 1080

        page.set_viewport_size({"width": 1024, "height": 768})
        eventually(fits)
        page.set_viewport_size({"width": 1920, "height": 1080})
        eventually(fills)
