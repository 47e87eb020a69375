"""Play at its fullest: five characters, an alarm and two traps, on each size of screen."""

import pytest
from house import HOUSE, PARTY
from playwright.sync_api import expect
from served import chromium_only, click, eventually, go, open_dashboard, until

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
    def play(heist, *actions, rules="odnd", seed=1):
        desk = rw.Desk()
        desk.party.save(FIVE)
        desk.start(heist, rules, seed)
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


def ask_for_the_best_move(page):
    click(page, "Best move")
    expect(page.get_by_role("button", name="Give these orders")).to_be_visible(timeout=60_000)


def says_more(part):
    return "more" in part.evaluate("it => getComputedStyle(it, '::after').content")


def test_the_party_its_moves_and_the_banners_are_all_whole_in_an_alarm(play):
    page = in_trouble(play)
    on_each_screen(page, lambda: are_whole(page, ".member", "button.way", ".job", ".banners .prompt", "button.turn"))
    ask_for_the_best_move(page)
    on_each_screen(page, lambda: are_whole(page, ".member", "button.way", ".banners .prompt", "button.turn"))


def test_a_check_can_be_rolled_beside_the_alarm(play):
    page = in_trouble(play)
    click(page, "Check")
    on_each_screen(page, lambda: are_whole(page, ".banners .prompt", ".rw-side .roller:visible button.main"))
    ask_for_the_best_move(page)
    on_each_screen(page, lambda: are_whole(page, ".prompt.seen", "[data-id=best-move]", "button.turn"))


def test_a_hand_keeps_its_room_only_while_it_is_in_play(play):
    page = play(HOUSE.but(hazards=TRAPS), a.Put([], "Hall"), rules="cards", seed=3)
    go(page, "Kitchen")
    click(page, "Referee's turn")
    expect(page.locator(".choice .odds b").first).to_be_visible()
    on_each_screen(page, lambda: are_whole(page, ".choice"))
    click(page, "Play them all")
    expect(page.locator(".banners .sprung")).to_have_count(2)
    expect(page.get_by_label("Deck dealer")).to_be_visible()
    on_each_screen(page, lambda: are_whole(page, ".banners .prompt", ".felt"))


@chromium_only("ask whether a box can scroll")
def test_banners_that_cannot_all_fit_say_that_there_are_more(play):
    page = in_trouble(play)
    banners = page.locator(".banners")
    assert not says_more(banners)
    page.set_viewport_size({"width": 1366, "height": 440})
    until(lambda: says_more(banners))
    banners.evaluate("it => it.scrollTo(0, it.scrollHeight)")
    until(lambda: not says_more(banners))


def test_a_banner_moves_neither_the_map_nor_the_log_on_a_laptop(play):
    page = play(HOUSE)
    parts = [page.locator(part) for part in (".with-map", ".log", ".rw-side .tabs", "button.turn")]
    before = [part.bounding_box() for part in parts]
    click(page, "Best move")
    expect(page.locator(".banners")).to_be_visible()
    assert [part.bounding_box() for part in parts] == before


def test_a_long_name_adds_no_row_to_the_header(play):
    page, heights = play(HOUSE), []
    for name in ("Mill", "The House of the Alderman’s Aunt", "The House of the Alderman’s Aunt, " * 2 + "again"):
        (desk := rw.Desk()).rename(desk.game_id, name)
        expect(page.locator(".title h1")).to_have_text(name)
        heights.append(page.locator(".status").bounding_box()["height"])
        are_whole(page, ".title select")
    assert len(set(heights)) == 1


# The text of each that is wider than its own box.
SPILT = """(all) => all.filter((it) => {
    const text = new Range();
    text.selectNodeContents(it);
    return text.getBoundingClientRect().width > it.getBoundingClientRect().width;
}).map((it) => it.innerText)"""


def test_the_patrol_key_is_whole(play):
    names = "Insomniac", "Lamplighter", "Hounds", "Porter", "Extra guard 2", "Valet"
    page = play(
        HOUSE.but(things=[], patrols=[{"name": name, "route": ["Loft"], "asleep": name == "Hounds"} for name in names])
    )
    expect(page.locator(".legend")).to_contain_text("Hounds · asleep")

    def is_whole():
        are_whole(page, ".legend button")
        assert page.locator(".legend button").evaluate_all(SPILT) == []

    on_each_screen(page, is_whole)


def with_patrols(play, count):
    names = "Bodyguard", "Insomniac", "Valet", "Porter", "Night maid", "Lamplighter", "Hound", "Butler"
    names += tuple(f"Extra guard {n}" for n in range(count - len(names)))
    return play(HOUSE.but(things=[], patrols=[{"name": name, "route": ["Loft"]} for name in names]))


def test_the_key_of_a_site_that_expects_the_party_is_whole(play):
    page = with_patrols(play, 11)
    expect(page.locator(".legend button")).to_have_count(11)
    on_each_screen(page, lambda: are_whole(page, ".legend button"))
    assert not says_more(page.locator(".legend"))


@chromium_only("ask whether a box can scroll")
def test_a_key_that_cannot_fit_says_that_there_is_more(play):
    key = with_patrols(play, 24).locator(".legend")
    until(lambda: says_more(key))


def test_the_first_rounds_hint_is_clear_of_the_map(play):
    page = play(HOUSE)
    hint = page.get_by_text("click an outlined room").locator("visible=true")
    expect(hint).to_have_count(1)
    assert not hint.evaluate("it => !!it.closest('.map-view')")
    on_each_screen(page, lambda: are_whole(page, ".member", "button.way", ".orders > .aside"))


def test_a_crowd_round_the_party_stays_in_its_cell(play):
    page = play(HOUSE.but(things=[], patrols=[{"name": f"Guard {n}", "route": ["Porch"]} for n in range(13)]))
    cells = page.locator(".rounds td[data-round]")
    expect(cells.first).to_have_text("◆×13")
    assert cells.evaluate_all(SPILT) == []


def test_a_move_s_hints_have_dots_only_between_those_on_one_line(play):
    page = play(
        HOUSE.but(things=[], patrols=[{"name": "Under-cook", "route": ["Kitchen"], "asleep": True}]), a.Put([], "Hall")
    )
    # A dot's place is just before its hint. It shows if that is still within the list of hints.
    dots = """(hints) => hints.map((hint) => {
        const { left, top, height } = hint.getBoundingClientRect();
        const shown = document.elementFromPoint(left - 4, top + height / 2) === hint;
        return (shown ? getComputedStyle(hint, "::before").content[1] : "") + hint.textContent;
    })"""
    assert page.locator(".way[data-id=Cellar] span").evaluate_all(dots) == ["locked", "·no patrol"]
    assert page.locator(".way[data-id=Kitchen] span").evaluate_all(dots) == ["Under-cook asleep", "no other patrol"]
