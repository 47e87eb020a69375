"""What makes a turn quick must not change what is shown."""

from playwright.sync_api import expect
from served import click, open_dashboard, settled

import referee_widgets as rw
from referee_widgets import actions as a

REHEARSED = "[...refereePage.rehearsing].filter(panel => panel.rehearsed).length == 3"
# What the page shows each time that it changes: the round on the clock and in the timeline, and the room key's area.
WATCH = """() => {
    window.shown = new Set();
    const look = () => ['.clock b', '.rounds th.now', '.room-key h2'].map(each => document.querySelector(each).textContent);
    new MutationObserver(() => shown.add(look().join())).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def test_the_turn_is_shown_all_at_once_and_as_a_new_page_draws_it(page, server, new_page):
    page.locator('.way[data-id="Yard"]').click()
    settled(page)
    page.wait_for_function(REHEARSED)
    page.evaluate(WATCH)
    click(page, "Referee's turn")
    assert page.evaluate("[...shown]") == ["Round 2,2,Yard"]
    fresh = open_dashboard(new_page(), server.url)
    for part in (".party", ".log", ".rounds", ".room-key", ".with-map .map-floor:not([hidden]) .named"):
        expect(page.locator(part)).to_have_text(fresh.locator(part).text_content())


def test_a_rehearsed_turn_that_is_not_saved_is_never_shown(page, data_dir):
    page.wait_for_function(REHEARSED)
    page.evaluate(WATCH)
    for saved in (data_dir / "games").glob("*.sqlite"):
        saved.rename(saved.with_suffix(".moved"))
    click(page, "Referee's turn")
    expect(page.get_by_text("no longer in the data folder").first).to_be_visible()
    assert not [each for each in page.evaluate("[...shown]") if "2" in each]


def test_what_was_off_the_edge_of_the_map_is_there_and_up_to_date_when_it_comes_into_view(server, new_page):
    rooms = [f"Room {n}" for n in range(30)]
    areas = [
        {"name": name, "entrance": not n, "shape": f"{40 * n},0 {40 * n + 40},0 {40 * n + 40},30 {40 * n},30"}
        for n, name in enumerate(rooms)
    ]
    links = [{"a": rooms[n], "b": rooms[n + 1]} for n in range(29)]
    patrols = [{"name": "Cook", "route": rooms[-2:], "circuit": 2}]
    heist = rw.Heist.read(
        {"name": "Gallery", "goal": {"area": rooms[5]}, "areas": areas, "links": links, "patrols": patrols}
    )
    desk = rw.Desk()
    desk.start(heist.but(areas=[heist.areas[0].but(exit=True), *heist.areas[1:]]), "odnd", 1)
    desk.game.act(a.Put([], rooms[0]))
    page = open_dashboard(new_page(), server.url)
    cook, labels = page.locator(".with-map [data-kind=patrol]"), page.locator(".with-map .label .number")
    expect(page.locator(".with-map [data-kind=member]").first).to_be_visible()
    expect(cook).to_have_count(0)
    page.wait_for_function(REHEARSED)
    click(page, "Referee's turn")
    click(page, "Fit the map")
    expect(labels).to_have_count(30)
    desk.game.refresh()
    going_to = next(room for room in rooms[-2:] if room != desk.game.state.guards[0].at)
    expect(cook.locator("title").first).to_have_text(f"Cook, to {going_to} this round")


def test_a_party_that_was_outside_and_off_the_edge_of_the_map_is_shown_once_it_is_in(page):
    click(page, "Zoom in")
    plan, party = page.get_by_label("Plan: Ground"), page.locator(".with-map [data-kind=member]")
    expect(party).to_have_count(4)
    for key in ["+"] * 4 + ["ArrowUp", "ArrowRight"] * 12:
        plan.press(key)
    expect(party).to_have_count(0)
    page.locator('.way[data-id="Yard"]').click()
    settled(page)
    click(page, "Referee's turn")
    click(page, "Fit the map")
    expect(party.locator("text")).to_have_text(["Wren", "Odo", "Isa", "Brannock"])
