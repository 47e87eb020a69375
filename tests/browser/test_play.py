"""Play, in the page that the real command serves."""

from playwright.sync_api import expect
from served import choose, chromium_only, click, download, fill, go, open_dashboard, settled, tick

import referee_widgets as rw

NASTY = "<img src=x onerror=alert(1)> $5 and $10"


def test_the_manor_is_played_to_a_win_across_a_reload(page, server):
    expect(page.locator(".log")).to_contain_text("Osric Vane")
    tick(page, "Sneak")
    # Between the patrols all the way: in by the yard and up the dumb waiter.
    click(page, "Wren")
    tick(page, "Real dice")
    # The sixes leave the clerk asleep.
    way = {"Yard": [], "Kitchen": [], "Cellar": [], "Study": ["3", "6"], "Strongroom": ["45", "6"]}
    for area, rolls in way.items():
        click(page, "Wren")
        go(page, area)
        click(page, "Referee's turn")
        if area == "Study":
            open_dashboard(page, server.url)
            expect(page.locator(".party")).to_contain_text("Roll 1d100 for Wren · Spider Climb")
        for roll in rolls:
            fill(page, "Your roll", roll, then="Enter")
        if area == "Study":
            tick(page, "Sneak")
    expect(page.locator(".log")).to_contain_text("passes (rolled 45; 45% = 20 + 5 HD × 5)")
    click(page, "Take the ledger")
    click(page, "Referee's turn")
    fill(page, "Your roll", "2", then="Enter")
    expect(page.locator(".party")).to_contain_text("held by Lectern cage")
    click(page, "Free Wren")
    click(page, "Last word")
    choose(page, "Area of Wren", "Yard")
    page.keyboard.press("Escape")
    click(page, "Wren")
    go(page, "Off site")
    click(page, "Referee's turn")
    click(page, "Declare the win")
    expect(page.locator(".ending")).to_contain_text("skimmed silver")
    assert page.evaluate(
        "[...document.querySelectorAll('html, .rw-play')].every(e => e.scrollHeight <= e.clientHeight)"
    )


def test_the_manor_is_lost_by_keys_and_cannot_be_started_again(page, tmp_path):
    for key in "q1ttttt":
        page.keyboard.press(key)
        settled(page)
    expect(page.locator(".ending")).to_contain_text("Mastiff attacked in Garden")
    page.keyboard.press("u")
    expect(page.locator(".alarm")).to_contain_text("Mastiff attacks anyone not hidden, or in Garden, in round 5")
    page.keyboard.press("Control+y")
    expect(page.locator(".ending")).to_be_visible()
    assert "raises the alarm" in download(page, "Export", tmp_path).read_text("utf-8")
    click(page, "Games")
    saved = download(page, "Export", tmp_path)
    click(page, "Start the game")
    expect(page.get_by_role("alert")).to_contain_text("cannot start there again")
    click(page, "Allow it anyway")
    expect(page.locator(".clock")).to_contain_text("Round 1")
    click(page, "Games")
    page.get_by_label("Import a game").set_input_files(saved)
    expect(page.locator(".ending")).to_be_visible()


def test_a_hand_with_a_trade_is_dealt_inside_a_game(server, new_page):
    desk = rw.Desk()
    seed = next(n for n in range(999) if first_hand(n).kings and not first_hand(n).kings[1:])
    desk.start(rw.heist("manor"), rw.ruleset("cards"), seed)
    page = open_dashboard(new_page(), server.url)
    go(page, "Yard")
    click(page, "Referee's turn")
    expect(page.locator(".choice.best")).to_contain_text("success")
    page.keyboard.press("x")
    expect(page.locator(".offer .playing-card")).to_have_count(2)
    offer = page.locator(".offer").inner_text()
    open_dashboard(page, server.url)
    click(page, "Undo")
    click(page, "Trade it")
    assert page.locator(".offer").inner_text() == offer
    page.locator(".choice.best button").click()
    expect(page.locator(".felt .out")).to_contain_text("K")
    click(page, "Play them all")
    expect(page.locator(".clock")).to_contain_text("Round 2")


def first_hand(seed):
    game = rw.Game(ruleset="cards", seed=seed)
    game.act(rw.actions.Move(to="Yard", sneak=True), rw.actions.RefereeTurn())
    return game.state.dealing.hand


def test_text_stays_text_and_a_redraw_keeps_half_typed_words(page):
    click(page, "Party")
    fill(page, "Name", NASTY, then="Enter")
    click(page, "Join the open game")
    click(page, "Play")
    expect(page.locator(".members")).to_contain_text(NASTY)
    page.get_by_label("Note", exact=True).press_sequentially("the torch")
    page.get_by_role("button", name="Referee's turn").evaluate("button => button.click()")
    expect(page.locator(".clock")).to_contain_text("Round 2")
    page.keyboard.type(" gutters\n")
    expect(page.locator(".event.note")).to_contain_text("the torch gutters")
    expect(page.get_by_label("Note", exact=True)).to_have_value("")
    assert page.locator("img").count() == 0


@chromium_only("double-click")
def test_a_double_click_takes_one_turn_and_a_second_tab_follows(page, server, new_page):
    other = open_dashboard(new_page(), server.url)
    page.get_by_role("button", name="Referee's turn").dblclick(delay=60)
    expect(other.locator(".clock")).to_contain_text("Round 2")
    expect(page.locator(".clock")).to_contain_text("Round 2")
