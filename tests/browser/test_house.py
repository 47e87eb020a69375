"""A house with one of everything, played in the served page with the clicks counted."""

from contextlib import contextmanager

import pytest
from house import HOUSE, open_house
from playwright.sync_api import expect
from served import choose, click, fill, go, open_dashboard, settled, tick, until

import referee_widgets as rw
from referee_widgets import actions as a

COUNT = "window.clicks = 0; for (const e of ['mousedown', 'change']) addEventListener(e, ({ target }) => "
COUNT += "(clicks += e === 'change' ? 2 * target.matches('select') : 1), true)"


class Referee:
    def __init__(self, page):
        self.page, self.menu, self.log = page, page.get_by_role("dialog"), page.locator(".log")
        page.evaluate(COUNT)

    @contextmanager
    def within(self, clicks, logged):
        """A choice from a list counts as two."""
        self.page.evaluate("clicks = 0")
        yield
        expect(self.log).to_contain_text(logged)
        assert self.page.evaluate("clicks") <= clicks

    def use(self, opener, place, *labels):
        click(self.page, opener, self.page.locator(place), exact=False)
        for label in labels:
            click(self.page, label, self.menu, exact=False)

    def door(self, to, label):
        self.use(to, ".room-key [aria-label=Ways]", label)

    def patrol(self, name, *labels):
        self.use(name, ".legend", *labels)

    def turn(self, *rolls):
        click(self.page, "Referee's turn")
        for roll in rolls:
            fill(self.page, "Your roll", str(roll), then="Enter")

    def keys(self, text):
        for key in text:
            self.page.keyboard.press(key)
            settled(self.page)

    def row(self, name):
        return self.page.locator(f".member[data-id='{name}']")


@pytest.fixture
def play(server, new_page):
    def play(*actions, heist=HOUSE, **options):
        open_house(heist).game.act(a.Switch(real_dice=True), *actions)
        return Referee(open_dashboard(new_page(**options), server.url))

    return play


def test_the_house_is_robbed_and_nothing_takes_over_three_clicks(play):
    me = play()
    page, key = me.page, me.page.locator(".room-key")
    expect(page.locator(".deadline")).to_have_text("30 rounds left")
    expect(key.locator(".read-aloud p")).to_have_count(2)
    with me.within(1, "Porch. Rain drips"):
        click(page, "Show", key)
    choose(page, "Read ahead", "Study")
    expect(key).to_contain_text("The panel is behind the desk.")
    with me.within(2, "now at Hall"):
        go(page, "Hall")
        me.turn(1, 1, 1)
    expect(key).to_contain_text("Wax underfoot.")

    with me.within(2, "peeks into Kitchen, and sees Cook"):
        me.door("Kitchen", "Peek")
    with me.within(3, "hears Cook in Kitchen"):
        me.door("Kitchen", "Listen")
        me.turn(1, 6, 6)
    with me.within(2, "Wren bars Hall – Kitchen"):
        me.door("Kitchen", "Bar it")
    with me.within(2, "lifts the bar"):
        me.door("Kitchen", "Lift the bar")
    with me.within(3, "Open Locks · Hall – Cellar: fails"):
        me.door("Cellar", "Pick the lock")
        me.turn(100)
    with me.within(2, "Hall – Cellar is marked as open"):
        me.door("Cellar", "Unlock it")
    with me.within(1, "Wren takes Brass key"):
        click(page, "Take Brass key")
    with me.within(2, "Wren hands Brass key to Odo"):
        me.use("Brass key", ".members", "Odo")
    with me.within(2, "Odo drops Brass key"):
        me.use("Brass key", ".members", "Drop it")
    with me.within(2, "Isa takes Brass key"):
        me.use("Brass key", ".room-key", "Isa")
    with me.within(2, "Wren throws Ham"):
        me.use("Ham", ".members", "Cellar")
    with me.within(2, "A noise in Cellar draws Cook"):
        me.door("Cellar", "Noise in Cellar")
    with me.within(2, "Hall: lamps out"):
        me.use("Noise, lamps and more", ".room-key", "Lamps out")

    with me.within(2, "Cook is delayed"):
        me.patrol("Cook", "Delay a round")
    with me.within(3, "Cook is diverted to Kitchen"):
        me.patrol("Cook")
        choose(page, "Divert to", "Kitchen", me.menu.locator("label"))
    me.patrol("Cook")
    me.menu.get_by_label("Rounds away").fill("2")
    choose(page, "Divert to", "Loft", me.menu)
    expect(me.log).to_contain_text("Cook is diverted to Loft until round 6")
    me.keys("u")
    with me.within(3, "Cook is diverted to Hall until round 7"):
        me.patrol("Cook")
        me.menu.get_by_label("Rounds away").click()
        page.keyboard.type("3")
        click(page, "Divert to Hall", me.menu)
    me.keys("u")
    with me.within(2, "Dog: no longer asleep"):
        me.patrol("Dog", "Wake")
    with me.within(2, "Dog: asleep"):
        me.patrol("Dog", "Put to sleep")
    with me.within(2, "Dog is out for good"):
        me.patrol("Dog", "Out for good")
    with me.within(3, "Cook is out for good"):
        me.patrol("Cook", "Ambush: for good")
        me.turn(1, 1, 1, 4, 6, 6)
    with me.within(3, "hides the body of Cook"):
        me.patrol("Cook", "Hide the body")
        me.turn()

    with me.within(3, "Wren: invisible for 3 rounds"):
        me.use("More for Wren", ".members")
        me.menu.get_by_label("Rounds").click()
        page.keyboard.type("3")
        click(page, "invisible", me.menu)
    with me.within(3, "Odo: blessed"):
        me.use("More for Odo", ".members")
        me.menu.get_by_label("Another effect").click()
        page.keyboard.type("blessed\n")
    with me.within(2, "Odo lights a lantern"):
        me.use("More for Odo", ".members", "lantern")
    with me.within(1, "Isa takes 8"):
        click(page, "8/8 hp")
        page.keyboard.type("-8\n")
    with me.within(2, "Odo picks up Isa"):
        me.use("More for Isa", ".members", "Carried by Odo")
    with me.within(2, "Wren takes 3"):
        click(page, "14/14 hp")
        page.keyboard.type("3")
        click(page, "Damage")
    with me.within(2, "wedge the shutter (yours to rule on)"):
        click(page, "Other")
        page.keyboard.type("wedge the shutter\n")
        me.turn()
    expect(me.row("Wren")).to_contain_text("invisible 2")
    with me.within(2, "Isa is healed by 2"):
        click(page, "0/8 hp")
        page.keyboard.type("2")
        click(page, "Heal")

    tick(page, "Sneak")
    choose(page, "Pace", "standard")
    with me.within(2, "Isa unlocks Hall – Study with Brass key"):
        go(page, "Study")
        me.turn()
    with me.within(2, "Study – Vault is marked as found"):
        me.door("Vault", "Reveal it")
    with me.within(3, "Search · Study – Vault: fails"):
        me.door("Vault", "Search")
        me.turn(6, 6, 6)
    with me.within(2, "Wren finds Inkstand"):
        click(page, "Search")
        me.turn(1, 6, 6)
    click(page, "Take Inkstand")
    go(page, "Vault")
    click(page, "Take the ledger")
    me.turn()
    expect(page.locator(".sprung")).to_have_count(2)
    choose(page, "Pace", "running")
    go(page, "Off site")
    me.turn()
    click(page, "Declare the win")
    expect(page.locator(".ending")).to_contain_text("Inkstand (120), the ledger")
    click(page, "Carry over to the party sheet")
    expect(page.locator(".next")).to_contain_text("are on the party sheet")
    wren = rw.Desk().party.read()[0]
    assert (wren.damage, wren.loot) == (3, {"Inkstand": 120, "the ledger": 0})


def in_view(page, selector):
    return page.locator(selector).evaluate(
        """(it) => { const box = it.getBoundingClientRect();
        return [box.top + 2, box.bottom - 2].every(y => it.contains(document.elementFromPoint(box.x + 20, y))) }"""
    )


def test_a_discovery_is_answered_in_a_click_and_a_loss_is_played_on(play):
    me = play(a.Put([], "Hall"), a.Move(to="Kitchen"), a.RefereeTurn())
    page, banner = me.page, me.page.get_by_role("group", name="Discovery")
    expect(banner).to_contain_text("1 round to the alarm, 4 to the attack")
    expect(banner).to_contain_text("She screams")
    expect(banner.locator("strong").first).to_have_text("70%")  # Three tries at 2-in-6.
    for width, height in [(1024, 768), (1366, 650), (1366, 768)]:
        page.set_viewport_size({"width": width, "height": height})
        until(lambda: in_view(page, "button.turn") and in_view(page, ".answers"))
    for width, height in [(820, 1100), (800, 600), (390, 800), (844, 390)]:
        page.set_viewport_size({"width": width, "height": height})
        until(lambda: in_view(page, "button.turn"))
    page.set_viewport_size({"width": 1024, "height": 768})
    choose(page, "Pace", "running")
    until(lambda: in_view(page, ".way[data-id='Off site']"))
    with me.within(1, "move off the site"):
        click(page, "Get out", exact=False)
    me.keys("wtttt")
    expect(page.locator(".ending")).to_contain_text("Cook attacked")
    with me.within(1, "Play goes on"):
        click(page, "Play on")
    click(page, "Finish the game")
    click(page, "Games")
    tick(page, "Add 2d6 more patrols")
    click(page, "Start the game")
    click(page, "Allow it anyway")
    expect(page.locator(".legend button")).to_have_count(2)


def test_commands_are_found_by_typing_and_new_lines_come_into_view(play):
    me = play(a.Put([], "Hall"), *(a.Note(f"line {n}") for n in range(30)))
    page = me.page
    me.log.locator("ol").evaluate("list => (list.scrollTop = 200)")
    me.keys("/")
    page.keyboard.press("Enter")
    page.keyboard.type("peek kitchens")
    expect(me.menu.get_by_text("No command has")).to_be_visible()
    page.keyboard.press("Backspace")
    expect(me.menu.locator("li button:visible")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(me.menu).to_have_count(0)
    assert in_view(page, ".log .event.find")
    expect(page.locator(".clock")).to_contain_text("Round 1")
    for key, tab in ((",", "Trap"), (".", "Room"), (".", "Check")):
        me.keys(key)
        expect(page.locator(".rw-side .tabs [aria-current=true]")).to_have_text(tab)
    for name in ("Wren", "Odo", "Isa", "Wren"):
        me.keys("n")
        expect(page.locator(".orders h2")).to_have_text(name)
        expect(page.locator(".prospects b:visible")).to_have_text(name)


def test_real_dice_are_never_rolled_or_lost_by_a_stray_key(play):
    me = play()
    page = me.page
    click(page, "Check")
    choose(page, "Skill", "move_silently")
    with me.within(2, "Wren · Move Silently: passes (rolled 7"):
        fill(page, "Your d100", "7", then="Enter")
    click(page, "Odo", page.locator(".chips"))
    fill(page, "Your d100", "93", then=None)
    click(page, "On my turn")
    go(page, "Hall")
    me.turn()
    prompt = page.locator(".party .dice-prompt")
    expect(prompt).to_contain_text("Isa · Move Silently")
    expect(me.log).to_contain_text("Odo · Move Silently: fails (rolled 93")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Type what came up")
    expect(prompt).to_contain_text("Isa · Move Silently")
    expect(prompt.get_by_label("Your roll")).to_be_focused()
    page.keyboard.press("Control+z")
    expect(prompt).to_have_count(0)
    me.keys("r")
    expect(prompt.get_by_label("Your roll")).to_be_focused()
    me.keys("u")
    expect(prompt).to_have_count(0)
