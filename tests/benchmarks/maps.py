"""Play with the map open and a players' screen following, on 20 rooms and on 200 over a 6,000-pixel picture."""

import os
from io import BytesIO
from statistics import median

from PIL import Image, ImageOps
from served import referee, settled

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.authoring.plans.survey import plan_of
from referee_widgets.rules.engine.passage import passage, walks_of
from referee_widgets.storage import pictures

from .in_the_page import FOLLOW, ONE_BUTTON, STOP_REHEARSING, baseline, button, chromium, load, new_page, paint
from .measuring import amount, generated_heist, generated_party, heading, row, within

PIXELS = 6000
TURNS = 20
# The milliseconds from pointing at a round until the frame that shows it.
POINT = """async (cell) => {
    await new Promise(done => setTimeout(done, 120));
    const start = performance.now();
    const shown = new Promise(done => new MutationObserver(done).observe(cell, { attributeFilter: ['class'] }));
    cell.dispatchEvent(new PointerEvent('pointerover', { bubbles: true }));
    await shown;
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
PICTURE_MARKS = (b"RIFF", b"\x89PNG", b"\xff\xd8\xff", b"data:image")


def with_picture(heist):
    """Under the floor of its first entrance. It has grain, as a scan or a painting has, so it packs no better."""
    level = entrance(heist).floor
    box = plan_of(heist).box(level)
    size = [round(PIXELS * side / max(box[2:])) for side in box[2:]]
    grain = Image.effect_noise([side // 4 for side in size], 40).resize(size, Image.Resampling.BICUBIC)
    ImageOps.colorize(grain, "#8a7650", "#f4ead0").save(content := BytesIO(), "JPEG", quality=85)
    floor = {"level": level, "picture": pictures.keep("plan.jpg", content.getvalue()).id, "box": box}
    return heist.but(floors=[floor, *(each for each in heist.floors if each.level != level)])


def entrance(heist):
    return next(area for area in heist.areas if area.entrance)


def start(heist):
    """Two known rooms to walk between. The party is unnoticed, so that patrols walk on and no alarm ends the game."""
    desk = rw.Desk()
    desk.party.save(generated_party(4))
    desk.start(heist.but(deadline=None), "odnd", 1)
    game, door = desk.game, entrance(heist).name
    names = [member.name for member in game.state.party]
    game.act(*(a.MarkHazard(hazard.name, "safe") for hazard in heist.hazards), a.Affect("invisible", who=names))
    site = game.site
    beside = next(
        end
        for end, way in site.ways[door].items()
        if end in site.areas and passage(game.state, way).clear and len(walks_of(site, door, (end,), "cautious")) == 1
    )
    game.act(a.Put(names, beside))
    game.act(a.Put(names, door), *([a.Reveal("map")] if any(floor.picture for floor in heist.floors) else []))
    return beside, door


def watch_pictures(page):
    """The sizes of the pictures that reach a page, by its socket or by a request."""
    sizes = []

    def note(frame):
        content = frame.encode() if isinstance(frame, str) else frame
        if any(mark in content for mark in PICTURE_MARKS):
            sizes.append(len(content))

    page.on("websocket", lambda socket: socket.on("framereceived", note))
    page.on(
        "response",
        lambda got: (
            got.url.startswith("http") and got.request.resource_type == "image" and sizes.append(len(got.body()))
        ),
    )
    return sizes


def play(browser, heist, tap, title):
    heading(title)
    rooms, pictured = start(heist), any(floor.picture for floor in heist.floors)
    with referee(os.environ["REFEREE_DATA_DIR"]) as server:
        page, screen = new_page(browser), new_page(browser)
        screen.set_viewport_size({"width": 1920, "height": 1080})
        ours, theirs = watch_pictures(page), watch_pictures(screen)
        load(page, server.url, "chart")
        if (show := page.get_by_role("button", name="Show them this one")).count():
            show.click()
        screen.goto(server.urls[1])
        screen.locator(".plan .room").first.wait_for(state="attached")
        for each in (page, screen) if pictured else ():
            each.locator(".plan image[href]").first.wait_for(state="attached")
        page.wait_for_timeout(2000)
        screen.evaluate(FOLLOW)
        # The same watch has to see the first pictures, or its count of none later would mean nothing.
        assert not pictured or (ours and theirs)
        ours.clear()
        theirs.clear()
        orders, turns, lags = [], [], []
        for n in range(TURNS):
            way = page.locator(f'.way[data-id="{rooms[n % 2]}"]')
            orders.append(paint(page, way, ".with-map .named"))
            settled(page)
            turns.append(paint(page, button(page, "Referee's turn"), ".rounds th.now"))
            lags.append((screen.wait_for_function(f"followedAt[{n}]").json_value() - page.evaluate("clickedAt")) / 1000)
            settled(page)
        page.evaluate(STOP_REHEARSING)
        unrehearsed = []
        for n in range(TURNS):
            paint(page, page.locator(f'.way[data-id="{rooms[n % 2]}"]'), ".with-map .named")
            settled(page)
            unrehearsed.append(paint(page, button(page, "Referee's turn"), ".rounds th.now"))
            settled(page)
        points = [cell.evaluate(POINT) / 1000 for cell in page.locator(".rounds th[data-round]").all()]
        within("Referee's turn, until the map and all else are repainted", median(turns), tap, "one button", 4)
        within("The same, when it was not drawn ahead", median(unrehearsed), tap, "one button")
        within("An order to move, until it shows on the map", median(orders), tap, "one button", 4)
        within("Pointing at a round", median(points), tap, "one button")
        row("The players follow", amount(median(lags)), "", "≤ 200 ms", median(lags) <= 0.2)
        row(f"Pictures sent in {TURNS} turns that open no room", sent := len(ours + theirs), "", "0", not sent)
        page.context.close()
        screen.context.close()


def run():
    with chromium() as browser:
        with baseline(ONE_BUTTON) as bare:
            load(plain := new_page(browser), bare.url, "usable")
            tap = median(paint(plain, button(plain, "Go"), ".widget-label") for _ in range(40))
            plain.context.close()
        heading("The map in Play")
        row("One-button page: click to paint", amount(tap))
        play(browser, generated_heist(1, 21), tap, "20 rooms and 6 patrols")
        large = with_picture(generated_heist(10, 21))
        play(browser, large, tap, f"200 rooms and 60 patrols, with a picture of {PIXELS:,} pixels")
