"""Playing by clicking on the map."""

import pytest
from house import open_house
from playwright.sync_api import expect
from served import choose, chromium_only, click, eventually, open_dashboard, settled, until
from table import DATA

import referee_widgets as rw
from referee_widgets.analysis.heists.gaps import find_gap
from referee_widgets.ui.prepare.heist_sheet import heist_sheet


def box(left, top):
    return f"{left},{top} {left + 40},{top} {left + 40},{top + 30} {left},{top + 30}"


COTTAGE = rw.Heist.read(
    {
        "name": "Five rooms",
        "goal": {"subject": "the will", "area": "Attic", "text": "Steal the will"},
        "areas": [
            {"name": "Porch", "entrance": True, "exit": True, "shape": box(0, 0)},
            {"name": "Hall", "shape": box(40, 0), "text": "A clock ticks."},
            {"name": "Kitchen", "shape": box(40, 30), "text": "Onions hang from the beams."},
            {"name": "Pantry", "shape": box(0, 30)},
            {"name": "Attic", "shape": box(40, 0), "floor": 1},
        ],
        "links": [
            {"a": "Porch", "b": "Hall"},
            {"a": "Hall", "b": "Kitchen"},
            {"a": "Kitchen", "b": "Pantry"},
            {"a": "Hall", "b": "Attic", "key": "Iron key"},
        ],
        "patrols": [{"name": "Cook", "route": ["Kitchen", "Pantry"], "circuit": 2}],
        "things": [{"name": "Iron key", "area": "Hall"}],
    }
)


@pytest.fixture
def play(server, new_page):
    def play(**options):
        open_house(COTTAGE)
        page = open_dashboard(new_page(**options), server.url)
        page.locator(".plan .room").first.wait_for()
        return page

    return play


def on_map(page, kind, name):
    return page.locator(f".with-map .map-floor:not([hidden]) [data-kind={kind}][data-name='{name}']").last


def press(page, kind, name, **options):
    on_map(page, kind, name).click(**options)
    settled(page)


def corner(page, room):
    size = on_map(page, "room", room).bounding_box()
    return {"position": {"x": size["width"] * 0.15, "y": size["height"] * 0.2}}


def turn(page):
    click(page, "Referee's turn")


def test_a_house_is_played_to_a_win_on_the_map(play):
    page = play()
    menu, floor = page.get_by_role("dialog"), page.locator(".map-tabs [aria-pressed=true]")
    press(page, "room", "Kitchen", **corner(page, "Kitchen"))
    expect(menu).to_contain_text("Onions hang")
    press(page, "patrol", "Cook")
    expect(menu).to_contain_text("Delay a round")
    press(page, "room", "Porch", **corner(page, "Porch"))
    expect(page.locator(".route.ordered")).to_have_count(1)
    turn(page)
    press(page, "room", "Hall", button="right", **corner(page, "Hall"))
    expect(menu).to_contain_text("A clock ticks")
    expect(page.locator(".route.ordered")).to_have_count(0)
    press(page, "door", "Porch – Hall")
    click(page, "Go to Hall", menu)
    press(page, "thing", "Iron key")
    click(page, "Wren", menu)
    turn(page)
    press(page, "room", "Attic")
    turn(page)
    expect(floor).to_contain_text("Upper")
    expect(on_map(page, "member", "Odo")).to_contain_text("Odo")
    press(page, "goal", "Attic")
    click(page, "Odo", menu)
    turn(page)
    press(page, "room", "Hall")
    turn(page)
    expect(floor).to_contain_text("Ground")
    press(page, "room", "Porch", **corner(page, "Porch"))
    turn(page)
    press(page, "room", "Off site")
    turn(page)
    click(page, "Declare the win")
    expect(page.locator(".ending")).to_contain_text("The game is won")


def test_pointing_at_a_round_shows_it(play):
    page, sweeps = play(), rw.Game(COTTAGE)
    said, cook = page.locator(".other-round .map-said"), on_map(page, "patrol", "Cook")

    def cook_is_in(area):
        room, token = on_map(page, "room", area).bounding_box(), cook.bounding_box()
        middle = token["x"] + token["width"] / 2, token["y"] + token["height"] / 2
        assert 0 < middle[0] - room["x"] < room["width"] and 0 < middle[1] - room["y"] < room["height"]

    for round in (1, 2, 3):
        sweeps.act(rw.actions.RefereeTurn())
        page.locator(f"th[data-round='{round}']").hover()
        expect(said).to_have_text(f"Round {round}, with no new discovery")
        eventually(lambda: cook_is_in(sweeps.state.guards[0].at))
    page.locator(".clock").hover()
    expect(said).to_have_count(0)
    page.locator("th[data-round='2']").click()
    page.locator(".clock").hover()
    expect(said).to_contain_text("Round 2")
    turn(page)
    expect(said).to_have_count(0)
    page.locator("th[data-round='3']").press("Tab")
    expect(said).to_contain_text("Round 4")
    page.keyboard.press("m")
    expect(page.locator("[data-chart=timeline]")).to_contain_text("Pantry")
    # The card now has the keyboard's focus, and takes it again at each drawing.
    page.keyboard.press("m")
    expect(page.locator(".map-view:not(.other-round)")).to_be_visible()
    for round in (5, 1):
        page.locator(f"th[data-round='{round}']").hover()
        expect(said).to_contain_text(f"Round {round}")
        page.wait_for_timeout(300)  # It must also stay.
        expect(said).to_contain_text(f"Round {round}")


@chromium_only("touch")
def test_it_fits_each_screen_and_takes_taps(play):
    page, widths = play(has_touch=True), {}
    for width, height in ((1366, 768), (1920, 1080), (1024, 768), (820, 1180)):
        page.set_viewport_size({"width": width, "height": height})
        for part in (".turn", ".with-map .map", ".rounds-view"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        until(
            lambda wide=width >= 1000: (
                not wide or page.locator(".rw-play").evaluate("e => e.scrollHeight <= e.clientHeight")
            )
        )
        widths[width] = [page.locator(part).bounding_box()["width"] for part in (".with-map .map", ".clock")]
    assert widths[1366][0] > 600 and all(
        large > 1.15 * small for large, small in zip(widths[1920], widths[1366], strict=True)
    )
    on_map(page, "room", "Porch").tap(**corner(page, "Porch"))
    expect(page.locator(".route.ordered")).to_have_count(1)
    page.locator("th[data-round='3']").tap()
    expect(page.locator(".other-round .map-said")).to_contain_text("Round 3")


@chromium_only("touch")
def test_two_fingers_zoom_the_plan_and_its_tokens_together_and_give_no_order(play):
    page = play(has_touch=True)
    room, token = on_map(page, "room", rw.Game(COTTAGE).state.guards[0].at), on_map(page, "patrol", "Cook")
    before, start = room.bounding_box(), token.bounding_box()
    x, y = start["x"] + start["width"] / 2, start["y"] + start["height"] / 2
    touch = page.context.new_cdp_session(page)
    for kind, gap in (("touchStart", 15), ("touchMove", 22), ("touchMove", 30)):
        points = [{"x": x + side * gap, "y": y, "id": side + 1} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    until(lambda: room.bounding_box()["width"] == pytest.approx(2 * before["width"], rel=0.03), 5)
    after, end = room.bounding_box(), token.bounding_box()
    assert end["x"] + end["width"] / 2 == pytest.approx(after["x"] + after["width"] / 2, abs=2)
    expect(page.locator(".route.ordered")).to_have_count(0)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_split_party_s_floors_are_side_by_side_on_a_tv_and_stacked_on_a_phone(server, new_page):
    open_house(COTTAGE).game.act(rw.actions.Put(["Wren"], "Attic"), rw.actions.Put(["Odo"], "Hall"))
    open_dashboard(new_page(), server.url)
    (screen := new_page()).goto(server.urls[1])
    expect(screen.locator(".map-floor")).to_have_count(2, timeout=30_000)

    def adjoin(along, side, same, order=1):
        first, second = screen.locator(".map-floor").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().toJSON())"
        )[::order]
        assert second[along] == pytest.approx(first[along] + first[side], abs=1) and second[same] == first[same]

    screen.set_viewport_size({"width": 1920, "height": 800})
    eventually(lambda: adjoin("x", "width", "y"))
    screen.set_viewport_size({"width": 360, "height": 740})
    eventually(lambda: adjoin("y", "height", "x", order=-1))  # The attic is over the ground floor.


def test_a_crowded_schedule_stays_in_its_column_in_print(new_page):
    crowd = [{"name": name, "route": ["Hall"]} for name in ("Maid", "Warden", "Geese", "Porter", "Old Wat")]
    game, page = rw.Game(COTTAGE.but(patrols=crowd)), new_page()
    page.set_content(heist_sheet(game.site, [member.sheet for member in game.state.party]))
    expect(page.locator(".schedule")).to_contain_text("M W G P O")
    until(
        lambda: (
            page.locator(".schedule").bounding_box()["width"] < page.locator(".overview").bounding_box()["width"] / 2
        ),
        5,
    )


# The names that an arrow's line comes within a pixel of, between their baseline and the top of their capitals.
CROSSED = """() => [...document.querySelectorAll(".name")].filter((name) => {
    const [svg, { x, y, width, height }] = [name.ownerSVGElement, name.getBBox()];
    const near = 2.3 * svg.style.getPropertyValue("--px");
    const isOn = (at) => Math.abs(at.x - x - width / 2) < width / 2 + near && Math.abs(at.y - y - height / 2) < 0.3 * height + near;
    const along = (line) => Array.from({ length: 101 }, (_, n) => line.getPointAtLength((line.getTotalLength() * n) / 100));
    return [...svg.querySelectorAll(".route")].flatMap(along).some(isOn);
}).map((name) => name.textContent)"""


@pytest.mark.parametrize("heist", ["manor", DATA / "heists/house.toml", DATA / "heists/rolled4.toml"])
def test_the_gap_keeps_off_the_names_in_print(heist, new_page):
    site, page = rw.Game(rw.heist(heist)).site, new_page()
    page.set_content(heist_sheet(site, [], find_gap(site)))
    assert page.locator(".route.gap").count() > 4 and page.evaluate(CROSSED) == []


def test_the_players_zoom_buttons_are_clear_of_a_fitted_plan(server, new_page):
    tower = [{"name": "Tower", "shape": "0,0 80,0 80,95 0,95"}]
    open_house(rw.Heist(name="Tower", start="Tower", goal={"kind": "explore"}, areas=tower))
    open_dashboard(new_page(), server.url)
    (phone := new_page({"width": 360, "height": 740})).goto(server.urls[1])
    click(phone, "Fit the map")

    def is_large_and_clear():
        buttons, room = (phone.locator(each).bounding_box() for each in (".map-zoom", ".ground"))
        assert room["width"] > 200 and room["y"] > buttons["y"] + buttons["height"]

    eventually(is_large_and_clear)


def test_arrows_have_heads_while_another_tab_has_the_same_floor(page):
    click(page, "Prepare")
    click(page, "Map")
    head_is_rendered = """(route) => {
        const id = getComputedStyle(route).markerEnd.match(/#([^")]+)/)[1];
        return document.getElementById(id).closest("figure").checkVisibility();
    }"""
    assert page.locator(".drawing .map-floor:not([hidden]) .route").first.evaluate(head_is_rendered)


def test_a_large_floor_that_is_entered_at_a_corner_fills_most_of_the_view(server, new_page):
    areas = [{"name": f"Room {n}", "shape": box(40 * (n % 12), 30 * (n // 12)), "entrance": not n} for n in range(144)]
    links = [{"a": f"Room {n}", "b": f"Room {n - 1 if n % 12 else n - 12}"} for n in range(1, 144)]
    open_house(rw.Heist(name="Warren", start="Room 0", goal={"kind": "explore"}, areas=areas, links=links))
    page = open_dashboard(new_page(), server.url)

    def is_up_and_to_the_left():
        view, room = page.locator(".with-map .map").bounding_box(), on_map(page, "room", "Room 0").bounding_box()
        assert room["width"] > 80
        assert 0 < room["x"] - view["x"] < view["width"] / 4 and 0 < room["y"] - view["y"] < view["height"] / 4

    eventually(is_up_and_to_the_left)


def test_another_heists_plan_is_shown_whole_after_the_last_was_zoomed(server, new_page):
    page, tomb = open_dashboard(new_page(), server.url), rw.heist("tomb")
    cards = {"Play": ".with-map", "Prepare": ".preview", "Games": ".chosen-site"}

    def shows_the_tomb(tab):
        for area in (area for area in tomb.areas if area.floor == 0):
            expect(page.locator(f"{cards[tab]} .room[data-name='{area.name}']")).to_be_in_viewport(ratio=0.99)

    for tab, card in cards.items():
        click(page, tab)
        for _ in range(4):
            click(page, "Zoom in", page.locator(card))
        if tab != "Play":
            choose(page, "Heist", tomb.name)
            shows_the_tomb(tab)
    click(page, "Start the game")
    shows_the_tomb("Play")


def test_fit_frames_a_house_with_its_gate_and_the_party_but_not_its_lawn(server, new_page):
    lawn = "-40,-60 80,-60 80,90 -40,90 -40,-60 0,0 0,30 40,30 40,0 0,0"
    areas = [{"name": "Lawn", "shape": lawn, "outdoors": True}, {"name": "Hall", "shape": box(0, 0), "entrance": True}]
    links = [{"a": "Lawn", "b": "Hall"}]
    game = open_house(rw.Heist(name="Lodge", start="Lawn", goal={"kind": "explore"}, areas=areas, links=links)).game
    game.act(rw.actions.Put(["Odo"], "Off site"))
    page = open_dashboard(new_page(), server.url)

    def is_framed():
        view = page.locator(".with-map .map").bounding_box()
        assert on_map(page, "room", "Lawn").bounding_box()["height"] > 1.2 * view["height"]

    eventually(is_framed)
    for kind, name in (("room", "Hall"), ("entrance", "Hall"), ("member", "Wren"), ("member", "Odo")):
        expect(on_map(page, kind, name)).to_be_in_viewport(ratio=0.99)


def test_a_signpost_beside_a_crowd_is_under_nobody(server, new_page):
    desk = rw.Desk()
    desk.party.save([rw.Character(name) for name in ("Wren", "Odo", "Isa", "Brannock", "Pell")])
    desk.start(rw.heist("manor"), "odnd", 3)
    desk.game.act(rw.actions.Put([], "Kitchen"))
    page = open_dashboard(new_page(), server.url)
    post = page.locator(".with-map .map-floor:not([hidden]) .room-token[data-name=Cellar]")
    covered = """(post) => [...post.closest(".named").querySelectorAll(".member-token, .patrol-token")].filter((token) => {
        const [a, b] = [post, token].map((it) => it.getBoundingClientRect());
        return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    }).map((token) => token.dataset.name)"""
    for width, height in ((1366, 768), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        expect(post).to_be_in_viewport(ratio=0.99)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert post.evaluate(covered) == []
