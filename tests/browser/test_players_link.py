"""The players' link through restarts, stale taps, second tabs and older phones."""

import re

import pytest
from playwright.sync_api import expect
from served import click, fill, open_dashboard, referee, tick, until
from table import ODO, WREN, site, turn

import referee_widgets as rw
from referee_widgets import actions as a

PHONE = {"width": 360, "height": 740}


def open_screen(page, url, who=""):
    page.goto(url)
    page.locator(".screen .clock").wait_for(timeout=30_000)
    if who:
        click(page, who)
    return page


def test_open_pages_come_back_by_themselves_after_a_restart(new_page, data_dir):
    with referee(data_dir, "--port", "18866") as server:
        page = open_dashboard(new_page(), server.url)
        click(page, "Referee's turn")
        click(page, "Players")
        tick(page, "Players may play their own hands and name who goes next")
        name = rw.Desk().game.state.party[0].name
        phone = open_screen(new_page(PHONE), server.urls[1], name)
        server.interrupt()
    for each in (page, phone):
        expect(each.get_by_role("alert")).to_contain_text("connection is lost", timeout=15_000)
    with referee(data_dir, "--port", "18866") as again:
        assert again.urls == server.urls
        expect(page.locator(".tracker .clock")).to_be_visible(timeout=60_000)
        click(page, "Referee's turn")
        expect(phone.locator(".clock")).to_contain_text("Round 3", timeout=60_000)
        expect(phone.locator(".seat").first).to_contain_text(f"{name} (you)")


def test_a_slow_phones_second_tap_does_not_undo_the_referees_undo(server, new_page):
    (desk := rw.Desk()).party.save([WREN, ODO])
    desk.start(site(), rw.ruleset("d12"), 1)
    desk.game.act(a.Switch(players_act=True))
    turn(desk.game, a.Declare(["Wren"], "climb"))
    at = desk.game.head.at
    page, phone = open_dashboard(new_page(), server.url), new_page(PHONE)
    # A slow network: the second tap leaves the phone only when the test lets it.
    phone.add_init_script(
        """const send = WebSocket.prototype.send;
        let taps = 0;
        WebSocket.prototype.send = function (data) {
            const text = typeof data === "string" ? data : new TextDecoder().decode(data);
            if (text.includes('"wish"') && ++taps === 2) window.letThrough = () => send.call(this, data);
            else send.call(this, data);
        };"""
    )
    open_screen(phone, server.urls[1], "Wren")
    before = phone.locator(".score").inner_text()
    phone.get_by_role("button", name="Hit").evaluate("hit => { hit.click(); hit.click(); }")
    expect(phone.locator(".score")).not_to_have_text(before)
    click(page, "Undo")
    expect(phone.locator(".score")).to_have_text(before)
    phone.evaluate("letThrough()")
    expect(phone.get_by_role("alert")).to_contain_text("not carried out")
    assert rw.Desk().game.head.at == at
    expect(page.get_by_role("button", name="Redo").first).to_be_enabled()

    page.goto("about:blank")
    until(lambda: not server.kernels())
    click(phone, "Hit")
    expect(phone.get_by_role("alert")).to_contain_text("Nobody heard", timeout=10_000)
    open_dashboard(page, server.url)
    click(page, "Redo")
    assert rw.Desk().game.head.at == at + 1


def test_a_second_tab_moves_the_players_only_when_asked(page, server, new_page):
    phone, second = open_screen(new_page(PHONE), server.urls[1]), open_dashboard(new_page(), server.url)
    goal = phone.locator(".screen h1").inner_text()
    click(second, "Games")
    second.get_by_label("Heist").select_option("The Drowned Mill")
    click(second, "Start the game")
    expect(second.get_by_label("The players' game")).to_contain_text("Players follow another game")
    assert [each.get_by_label("Pages").bounding_box()["y"] for each in (page, second)] == [0, 0]
    fill(page, "Note", "A bell rings.", then=None)
    click(page, "Tell")
    click(second, "Players")
    for screen in (phone, second):
        expect(screen.locator(".screen .told")).to_contain_text("A bell rings.")
        expect(screen.locator(".screen h1")).to_have_text(goal)
    click(second, "Show them this one")
    expect(phone.locator(".screen h1")).to_contain_text("the miller")
    expect(page.get_by_label("The players' game")).to_contain_text("The Drowned Mill")
    expect(second.get_by_label("The players' game")).to_be_hidden()


def test_a_new_link_shuts_out_the_old_one_which_says_what_to_do(page, server, new_page):
    phone = open_screen(new_page(PHONE), server.urls[1])
    click(page, "Players")
    click(page, "New link")
    click(page, "Replace the link")
    link = page.get_by_label("The players' link", exact=True).get_by_role("link")
    expect(link).not_to_have_text(server.urls[1], timeout=15_000)
    expect(phone.get_by_text("Ask the referee for the players' link")).to_be_visible(timeout=40_000)
    open_screen(phone, link.inner_text())


def test_every_error_page_is_ours_and_names_no_other_host(server, new_page):
    visitor = new_page()
    for url, advice in zip(server.urls, ("after “Referee:”", "Ask the referee"), strict=True):
        answer = visitor.request.get(url[:-1])
        assert answer.status == 403 and advice in answer.text()
    root, query = server.url.split("?")
    for path, status in [
        ("voila/static/none.js", 403),
        ("voila/labextensions/none.js", 404),
        ("voila/api/themes/none.css", 404),
        ("voila/static/two%20words.js", 400),
    ]:
        answer = visitor.request.get(f"{root}{path}?{query}")
        assert answer.status == status and "There is no such page" in answer.text() and "//" not in answer.text()


# Safari 15.4, as far as Chromium can play it: these are missing, and a stylesheet that needs more is not understood.
OLDER_PHONE = """
delete AbortSignal.any; delete AbortSignal.timeout; delete Element.prototype.checkVisibility;
delete Promise.withResolvers; delete Object.groupBy; delete Array.prototype.toSorted; delete URL.canParse;
CSS.supports = () => false;
new MutationObserver(() => {
    for (const style of document.querySelectorAll("style")) {
        if (style.textContent.includes("--on-accent: light-dark(")) {
            style.textContent = style.textContent.replace(/light-dark\\(|color-mix\\(/g, "unknown(").replace(/^\\.rw \\{$/gm, ".unread {");
        }
    }
}).observe(document, { childList: true, subtree: true });
"""
LOOKS = """() => [...document.querySelectorAll(".screen, .screen *")].map((each) => {
    const { x, y, width, height } = each.getBoundingClientRect(), style = getComputedStyle(each);
    return [each.className, x, y, width, height, style.color, style.backgroundColor];
})"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_older_phone_gets_the_same_screen_and_can_play(server, new_page, theme):
    (desk := rw.Desk()).party.save([WREN, ODO])
    desk.start(site(), rw.ruleset("cards"), 1)
    desk.game.act(a.Switch(players_act=True))
    turn(desk.game, a.Declare(["Wren"], "climb"))
    open_dashboard(new_page(), server.url)
    new, old = (new_page(PHONE, color_scheme=theme) for _ in range(2))
    old.add_init_script(OLDER_PHONE)
    for phone in (new, old):
        # As one phone, since two cannot have the same character.
        phone.add_init_script("localStorage.setItem('referee-phone', 'same')")
        open_screen(phone, server.urls[1], "Wren")
    assert old.evaluate(
        "[...document.querySelectorAll('style')].some((each) => each.textContent.includes('.unread {'))"
    )
    for wanted, got in zip(new.evaluate(LOOKS), old.evaluate(LOOKS), strict=True):
        # A mixed colour, which reads back as color(srgb …), is only approximated.
        assert [
            ours
            for ours, theirs in zip(got, wanted, strict=True)
            if ours != theirs and not re.match(r"color\(", str(theirs))
        ] == [], wanted
    old.keyboard.press("s")
    until(lambda: rw.Desk().game.head.at > desk.game.head.at)
