"""Drawing on Prepare's map, by mouse and by touch."""

from PIL import Image
from playwright.sync_api import expect
from served import choose, chromium_only, click, fill, open_dashboard, settled, until

import referee_widgets as rw

PLAN = ".drawing .map-floor:not([hidden]) > svg"
HOUSE = {
    "Hall": (40, 40, 80, 70),
    "Kitchen": (10, 40, 40, 70),
    "Study": (80, 40, 110, 70),
    "Gallery": (10, 20, 80, 40),
}


def pixel(page, x, y):
    """Where a place on the plan, in feet, is on the screen."""
    to_screen = (
        "(svg, [x, y]) => { const p = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [p.x, p.y] }"
    )
    return page.locator(PLAN).evaluate(to_screen, [x, y])


def tap(page, *places):
    for place in places:
        page.mouse.click(*pixel(page, *place))
    settled(page)


def drag(page, start, end):
    page.mouse.move(*pixel(page, *start))
    page.mouse.down()
    page.mouse.move(*pixel(page, *end), steps=3)
    page.mouse.up()
    settled(page)


def name_it(page, name):
    expect(page.locator(".naming input")).to_be_focused()
    page.keyboard.type(name)
    page.keyboard.press("Enter")
    settled(page)


def new_map(page):
    for button in ("Prepare", "New", "Map"):
        click(page, button)


def box(left, top, right, bottom):
    return (left, top), (right, top), (right, bottom), (left, bottom)


def test_a_five_room_house_is_drawn_and_played(page):
    new_map(page)
    click(page, "Room")
    for name, (left, top, right, bottom) in HOUSE.items():
        drag(page, (left + 1, top - 1), (right - 1, bottom + 1))  # A hand is never exact.
        name_it(page, name)
    page.keyboard.press("o")
    tower = ((80, 40), (80, 20), (90, 10), (110, 10), (120, 25), (110, 40))
    page.keyboard.press("Backspace")  # With no corner to take back, it must not delete the last room.
    tap(page, *tower[:2], (60, 10))
    page.keyboard.press("Backspace")
    tap(page, *tower[2:], tower[0])
    name_it(page, "Tower")

    page.keyboard.press("d")
    tap(page, (60, 70.5), (40.5, 55), (60, 40.5), (25, 39.5), (79.5, 55))
    click(page, "Locked")
    tap(page, (95, 40.5))
    click(page, "Secret")
    page.keyboard.press("p")
    tap(page, (70, 62), (20, 62), (20, 25))
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Select")).to_have_attribute("aria-pressed", "true")
    click(page, "Hazard")
    choose(page, "Hazard to set", "Rolling boulder")
    tap(page, (70, 25))
    click(page, "Thing")
    tap(page, (15, 45))
    name_it(page, "Ham")
    page.keyboard.press("v")
    tap(page, (100, 15))
    click(page, "Put the goal here")

    house = rw.heist("New heist")
    assert {area.name: area.shape for area in house.areas} == {n: box(*b) for n, b in HOUSE.items()} | {"Tower": tower}
    assert [(area.name, area.door) for area in house.areas if area.entrance] == [("Hall", (60, 70))]
    assert {link.name: (link.at, link.lock, link.secret) for link in house.links} == {
        "Hall – Kitchen": ((40, 55), False, False),
        "Hall – Gallery": ((60, 40), False, False),
        "Gallery – Kitchen": ((25, 40), False, False),
        "Hall – Study": ((80, 55), True, False),
        "Study – Tower": ((95, 40), False, True),
    }
    assert [patrol.route for patrol in house.patrols] == [("Hall", "Kitchen", "Gallery")]
    assert [(row.name, row.area) for row in (*house.hazards, *house.things)] == [
        ("Rolling boulder", "Gallery"),
        ("Ham", "Kitchen"),
    ]

    drag(page, (100, 62), (125, 77))
    assert rw.heist("New heist").areas[2].shape == box(105, 55, 135, 85)
    drag(page, (135, 85), (140, 80))
    assert rw.heist("New heist").areas[2].shape == box(105, 55, 140, 80)
    page.keyboard.press("Delete")
    settled(page)
    assert len(rw.heist("New heist").areas) == 4
    for _ in range(3):
        click(page, "Undo")
    assert rw.heist("New heist") == house

    click(page, "Play it")
    expect(page.locator(".way[data-id='Hall']")).to_be_visible()


@chromium_only("touch")
def test_a_picture_is_traced_by_touch_with_stairs_to_another_floor(server, new_page, tmp_path):
    page = open_dashboard(new_page(has_touch=True, color_scheme="dark"), server.url)
    fingers = page.context.new_cdp_session(page)

    def swipe(*strokes):
        ends = [[pixel(page, *stroke[n]) for stroke in strokes] for n in (0, 1)]
        for kind, places in (("touchStart", ends[0]), ("touchMove", ends[1]), ("touchEnd", [])):
            touches = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(places)]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        page.evaluate("new Promise(requestAnimationFrame)")
        settled(page)

    new_map(page)
    Image.new("RGB", (400, 200), "tan").save(tmp_path / "map.png")
    page.get_by_label("Picture under Ground").set_input_files(tmp_path / "map.png")
    fill(page, "Feet across Ground", "100 ft", then="")
    click(page, "Picture")
    swipe(((100, 50), (80, 40)))
    swipe(((40, 20), (50, 25)))
    assert [round(feet) for feet in rw.heist("New heist").floor(0).box] == [10, 5, 80, 40]

    click(page, "Room")
    swipe(((20, 10), (50, 30)))
    click(page, "Add above")
    fill(page, "Name of Upper", "Attic")
    swipe(((20, 10), (40, 30)))
    click(page, "Stairs")
    for place in ((25, 15), (45, 25)):
        page.touchscreen.tap(*pixel(page, *place))
    settled(page)
    heist = rw.heist("New heist")
    assert [(area.floor, area.shape) for area in heist.areas] == [(0, box(20, 10, 50, 30)), (1, box(20, 10, 40, 30))]
    assert ([link.name for link in heist.links], heist.floor(1).name) == (["Room 2 – Room 1"], "Attic")

    click(page, "Room")
    before = page.locator(PLAN).get_attribute("viewBox")
    swipe(((55, 20), (45, 15)), ((65, 30), (75, 35)))
    until(lambda: float(page.locator(PLAN).get_attribute("viewBox").split()[2]) < 0.6 * float(before.split()[2]))
    assert rw.heist("New heist") == heist
