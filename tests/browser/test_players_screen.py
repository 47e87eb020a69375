"""The players' server, on loopback."""

from io import BytesIO
from urllib.parse import urlsplit

import psutil
from PIL import Image
from playwright.sync_api import expect
from served import Cable, chromium_only, click, eventually, fill, go, open_dashboard, tick, until
from table import ODO, WREN, patrol, site

import referee_widgets as rw
from referee_widgets.server.players import MOST_PAGES
from referee_widgets.storage import pictures

PHONE = {"width": 360, "height": 740}
SEED = 987654321987


def listened_to(page, heard):
    def keep(data):
        heard.append(data if isinstance(data, bytes) else data.encode())

    page.on(
        "requestfinished", lambda request: keep(str(request.response().headers).encode() + request.response().body())
    )
    page.on("websocket", lambda socket: socket.on("framereceived", keep))
    return page


@chromium_only("read a socket's frames")
def test_no_planted_secret_is_in_any_byte_sent_to_two_players(server, new_page):
    heist = site(
        "ABC",
        {"BC": {"lock": True}},
        [patrol("C", name="PLANTED-patrol")],
        name="PLANTED-name",
        reward="PLANTED-reward",
    )
    areas = [*(area.but(notes="PLANTED-notes") for area in heist.areas), {"name": "PLANTED-area"}]
    hazard = {"name": "PLANTED-hazard", "area": "B", "description": "PLANTED-words"}
    heist = heist.but(areas=areas, hazards=[hazard], image="data:image/png;base64,PLANTEDimage")
    (desk := rw.Desk()).party.save([WREN, ODO])
    desk.start(heist, rw.ruleset("d12").variant("PLANTED-rules"), SEED)

    heard = []
    wren, odo = (listened_to(new_page(PHONE), heard) for _ in range(2))
    for player in (wren, odo):
        player.goto(server.urls[1])
        expect(player.locator(".screen h1")).to_have_text("Waiting for the referee…", timeout=20_000)
    page = open_dashboard(new_page(), server.url)
    click(page, "Players")
    tick(page, "Players may play their own hands and name who goes next")
    click(page, "Play")
    fill(page, "Note", "PLANTED-note", then="Enter")
    click(wren, "Wren")
    click(odo, "Odo")
    expect(wren.get_by_text("Who goes next?")).to_be_visible()
    click(wren, "Odo")
    expect(page.locator(".orders h2")).to_have_text("Odo")
    go(page, "B")
    expect(wren.get_by_text("Who goes next?")).to_be_hidden()
    click(odo, "Wren")
    expect(page.locator(".orders h2")).to_have_text("Wren")
    go(page, "B")
    click(page, "Referee's turn")
    expect(page.locator(".choice.best")).to_be_visible()
    expect(wren.locator(".felt")).to_be_visible()
    assert wren.locator(".choices").count() == 0
    at = rw.Desk().game.head.at
    odo.locator(".choices button").last.click()
    until(lambda: rw.Desk().game.head.at == at + 1)
    click(page, "Play them all")
    fill(page, "Note", "A bell rings.", then=None)
    click(page, "Tell")
    expect(odo.locator(".told")).to_contain_text("A bell rings.")
    wren.reload()
    expect(wren.locator(".seat").first).to_contain_text("Wren (you)", timeout=20_000)
    until(lambda: wren.evaluate("document.documentElement.scrollWidth") <= PHONE["width"])

    everything = b"\n".join(heard)
    assert b"A bell rings." in everything and "PLANTED-hazard goes off" in page.locator(".log").inner_text()
    secrets = [
        "PLANTED",
        str(SEED),
        "(rolled",
        "★ best",
        "\\u2605 best",
        urlsplit(server.url).query[6:],
        str(desk.folder),
    ]
    assert [secret for secret in secrets if secret.encode() in everything] == []


@chromium_only("read a socket's frames")
def test_no_planted_colour_or_name_is_in_anything_that_a_tv_receives(server, new_page):
    image = Image.new("RGB", (2400, 1600), "magenta")
    image.paste("green", (0, 0, 1200, 600))
    image.save(content := BytesIO(), "PNG")
    kept = pictures.keep("map.png", content.getvalue())
    shapes = {"A": "0,0 30,0 30,30 0,30", "B": "30,0 60,0 60,30 30,30", "PLANTED": "60,0 117.25,0 117.25,30 60,30"}
    heist = rw.Heist(
        name="Fog",
        start="A",
        goal={"kind": "explore"},
        areas=[{"name": name, "shape": shape} for name, shape in shapes.items()],
        links=[{"a": "A", "b": "B"}, {"a": "B", "b": "PLANTED"}],
        floors=[{"picture": kept.id, "box": kept.box(120)}],
    )
    rw.Desk().start(heist, rw.ruleset(), SEED)
    page, heard = open_dashboard(new_page(), server.url), []
    (tv := listened_to(new_page(), heard)).goto(server.urls[1])
    click(page, "Players")
    click(page, "the map")
    expect(tv.locator(".map image[href]")).to_have_count(1, timeout=20_000)
    page.locator(".reveal-map .room[data-name=B]").click()
    expect(tv.locator(".map image[href]")).to_have_count(2)
    click(page, "Play")
    click(page, "Referee's turn")
    expect(tv.locator(".clock")).to_contain_text("Round 2")

    cuts = [Image.open(BytesIO(data[data.index(b"RIFF") :])) for data in heard if b"WEBPVP8" in data]
    assert len(cuts) == 2
    assert max(red for cut in cuts for _, (red, _, _, shown) in cut.getcolors(2**24) if shown) < 90
    everything = b"\n".join(heard)
    assert not any(secret in everything for secret in (b"PLANTED", b"117.25,", kept.id.encode(), b"JFIF"))

    click(page, "Players")
    page.locator(".players-preview .room[data-name=B]").click()
    expect(tv.locator(".map .room")).to_have_count(1)
    tv.reload()
    expect(tv.locator(".map image[href]")).to_have_count(1, timeout=20_000)


def test_the_players_token_opens_nothing_else(server, new_page):
    own, players = (urlsplit(url) for url in server.urls)
    player = new_page()
    player.goto(server.urls[1])
    for query in (players.query, ""):
        answer = player.request.get(f"http://{own.netloc}/?{query}", max_redirects=0)
        assert answer.status == 302 and "login" in answer.headers["location"]
    for path in [
        "dashboard.ipynb",
        "voila/files/dashboard.ipynb",
        "voila/files/__init__.py",
        "voila/render/dashboard.ipynb",
        "api/contents",
        "api/kernels",
    ]:
        assert player.request.get(f"http://{players.netloc}/{path}?{players.query}").status in (403, 404), path
    listening = {
        each.laddr.ip
        for process in (psutil.Process(server.process.pid), *server.family())
        for each in process.net_connections()
        if each.status == "LISTEN"
    }
    assert listening == {"127.0.0.1"}


def test_the_screen_catches_up_after_a_cut_and_follows_to_another_game(page, server, new_page):
    with Cable(server.urls[1]) as cable:
        (phone := new_page(PHONE)).goto(cable.url)
        expect(phone.locator(".clock")).to_contain_text("Round 1", timeout=20_000)
        cable.cut()
        click(page, "Referee's turn")
        expect(phone.get_by_role("alert")).to_contain_text("connection is lost", timeout=15_000)
        cable.mend()
        expect(phone.locator(".clock")).to_contain_text("Round 2", timeout=30_000)
        click(page, "Games")
        page.get_by_label("Heist").select_option("The Drowned Mill")
        click(page, "Start the game")
        expect(phone.locator(".screen h1")).to_contain_text("the miller", timeout=20_000)


def test_pages_past_the_limit_are_refused_and_closing_one_makes_room(server, new_page):
    visitor = new_page()
    for _ in range(MOST_PAGES - 1):
        assert visitor.request.get(server.urls[1]).ok
    (last := new_page()).goto(server.urls[1])
    expect(last.locator(".screen h1")).to_be_visible(timeout=20_000)
    answer = visitor.request.get(server.urls[1])
    assert answer.status == 503 and f"{MOST_PAGES} pages are open" in answer.text()
    last.goto("about:blank")
    until(lambda: visitor.request.get(server.urls[1]).ok)


def test_a_phone_fits_the_floor_that_the_party_climbs_to(server, new_page):
    def room(name, floor, top, bottom):
        return {"name": name, "floor": floor, "shape": [(0, top), (20, top), (20, bottom), (0, bottom)]}

    areas = [room("A", 0, 0, 20) | {"exit": True}, room("B", 1, 0, 20), room("C", 1, 20, 90)]
    (desk := rw.Desk()).party.save([WREN])
    desk.start(site("ABC").but(areas=areas), "odnd", 1)
    desk.game.act(rw.actions.Reveal("area", "B"), rw.actions.Reveal("area", "C"))
    page = open_dashboard(new_page(), server.url)
    (phone := new_page(PHONE)).goto(server.urls[1])
    upper = phone.locator(".map-floor[data-level='1']")
    expect(upper).to_be_visible()
    go(page, "B")
    click(page, "Referee's turn")
    expect(upper).to_have_class("map-floor has-party")

    def is_fitted():
        floor = upper.bounding_box()
        first, last = (upper.locator(f".room[data-name={name}]").bounding_box() for name in "BC")
        above, below = first["y"] - floor["y"], floor["y"] + floor["height"] - last["y"] - last["height"]
        assert min(above, below) > 0 and abs(above - below) < 10

    eventually(is_fitted)
