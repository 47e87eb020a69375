"""Play at its fullest: five characters, an alarm and two traps, on each size of screen."""

import pytest
from house import HOUSE, PARTY
from playwright.sync_api import expect
from served import click, eventually, open_dashboard

import referee_widgets as rw
from referee_widgets import actions as a

SCREENS = [(1024, 768), (1180, 820), (820, 1180), (1366, 768), (1920, 1080)]
FIVE = [*PARTY, rw.Character("Brannock", level=4, hit_points=18), rw.Character("Pell", level=1, hit_points=6)]
TRAPS = [
    {"name": "Bell wire", "area": "Kitchen", "description": "A bell jangles in the passage."},
    {"name": "Flour sack", "area": "Kitchen", "description": "It bursts, and leaves white footprints."},
]
# The text of each that is scrolled out of sight, covered or off the screen, even in part.
CUT = """(all) => all.filter((it) => {
    const box = it.getBoundingClientRect();
    return ![box.top + 2, box.bottom - 2].every((y) => it.contains(document.elementFromPoint(box.x + box.width / 2, y)));
}).map((it) => it.innerText)"""


@pytest.fixture
def play(server, new_page):
    def play(heist, *actions, rules="odnd"):
        desk = rw.Desk()
        desk.party.save(FIVE)
        desk.start(heist, rules, 1)
        if actions:
            desk.game.act(*actions)
        return open_dashboard(new_page(), server.url)

    return play


def on_each_screen(page, check):
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        eventually(check)


def are_whole(page, *selectors):
    for selector in selectors:
        assert page.locator(selector).count() and page.locator(selector).evaluate_all(CUT) == [], page.viewport_size
    assert page.locator(".rw-play").evaluate("it => it.scrollHeight <= it.clientHeight"), page.viewport_size


def in_trouble(play):
    orders = a.Put([], "Hall"), a.Move(["Wren", "Odo"], "Kitchen"), a.RefereeTurn()
    page = play(HOUSE.but(hazards=TRAPS), *orders)
    expect(page.locator(".banners .sprung")).to_have_count(2)
    return page


def test_the_party_its_moves_and_the_banners_are_all_whole_in_an_alarm(play):
    page = in_trouble(play)
    on_each_screen(page, lambda: are_whole(page, ".member", "button.way", ".job", ".banners .prompt", "button.turn"))
    click(page, "Best move")
    expect(page.locator("[data-id=best-move]")).to_be_visible()
    on_each_screen(page, lambda: are_whole(page, ".member", "button.way", ".prompt.seen", "button.turn"))


def test_a_check_can_be_rolled_beside_the_alarm(play):
    page = in_trouble(play)
    click(page, "Check")
    on_each_screen(page, lambda: are_whole(page, ".answers", ".rw-side .roller:visible button.main"))


def test_a_banner_moves_neither_the_map_nor_the_log_on_a_laptop(play):
    page = play(HOUSE)
    parts = [page.locator(part) for part in (".with-map", ".log", ".rw-side .tabs", "button.turn")]
    before = [part.bounding_box() for part in parts]
    click(page, "Best move")
    expect(page.locator(".banners")).to_be_visible()
    assert [part.bounding_box() for part in parts] == before
