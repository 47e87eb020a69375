"""Edits in the served page: two tabs on one file, quick hands, keys in lists, and the clipboard."""

from clipboards import EXCEL, SHEETS, WEB_PAGE
from playwright.sync_api import expect
from served import choose, chromium_only, click, fill, open_dashboard, paste, settled

import referee_widgets as rw


def field(page, label):
    return page.get_by_label(label, exact=True)


@chromium_only("type in two windows at once")
def test_two_tabs_keep_each_others_edits_and_catch_up(page, server, new_page):
    rw.save_heist(rw.heist("manor").but(name="Inn", announcement="It is dark."))
    rw.save_ruleset(rw.ruleset("odnd").variant("Ours"))
    a, b = page, open_dashboard(new_page(), server.url)
    for tab in (a, b):
        click(tab, "Prepare")
        click(tab, "Goal")
    story = [tab.get_by_label("Announcement") for tab in (a, b)]
    for each, sentence in zip(story, (" A dog barks.", " Rain falls."), strict=True):
        each.fill("It is dark." + sentence)
    for each in story:
        expect(each).to_have_value("It is dark. A dog barks. Rain falls.")

    field(b, "The prize").fill("the crown")
    fill(a, "The prize", "the sword")
    fill(a, "Name", "Tavern")
    expect(field(b, "Name").locator("visible=true")).to_have_value("Tavern")
    field(b, "The prize").press("Enter")
    expect(b.get_by_role("alert")).to_contain_text("the sword")
    expect(field(b, "The prize")).to_have_value("the crown")
    field(b, "The prize").press("Enter")
    expect(field(a, "The prize")).to_have_value("the crown")

    for tab in (a, b):
        click(tab, "Rules")
        click(tab, "Traps")
    field(a, "Missile, Strength").fill("9")
    click(b, "Remove Blocks")
    expect(field(a, "Blocks, Strength")).to_have_count(0)
    a.keyboard.press("Enter")
    expect(field(b, "Missile, Strength")).to_have_value("9")
    assert rw.ruleset("Ours").traps.table["pendulum"] == rw.ruleset("odnd").traps.table["pendulum"]
    field(a, "Missile, Notes").fill("Smells of almonds")
    click(b, "Remove Missile")
    expect(a.get_by_role("alert")).to_contain_text("Smells of almonds")

    for tab in (a, b):
        click(tab, "Party")
    fill(a, "Hit points of Odo", "21")
    expect(field(b, "Hit points of Odo")).to_have_value("21")
    fill(a, "Name of Wren", "Wrenna")
    click(b, "Update in the open game", within=b.get_by_role("row").filter(has=field(b, "Name of Wrenna")))
    click(b, "Isa leaves the open game")
    assert [member.name for member in rw.Desk().game.state.party] == ["Wrenna", "Odo", "Brannock"]


def test_a_tick_and_typing_straight_after_a_rename_are_kept(page):
    click(page, "Prepare")
    click(page, "Text and notes of Hall")
    field(page, "Name of Hall").fill("Ballroom")
    field(page, "Hall is an exit").evaluate(
        """tick => {
            tick.focus();
            tick.click();
            const notes = tick.closest("tr").nextElementSibling.querySelectorAll("[data-prose]")[1];
            notes.focus();
            notes.select();
            document.execCommand("insertText", false, "Mirr");
        }"""
    )
    expect(field(page, "Ballroom is an exit")).to_be_checked()
    page.keyboard.type("ors")
    page.keyboard.press("Tab")
    settled(page)
    hall = next(area for area in rw.heist("My Harrowgate Manor").areas if area.name == "Ballroom")
    assert (hall.exit, hall.notes) == (True, "Mirrors")


def test_keys_in_a_list_act_once_and_a_refused_form_keeps_its_text(page):
    click(page, "Prepare")
    click(page, "Goal")
    start, areas = field(page, "The party starts"), [area.name for area in rw.heist("manor").areas]
    start.focus()
    for key in ("ArrowDown", "ArrowDown", "Escape", areas[5][0], "Home", "ArrowDown", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    settled(page)
    assert rw.Desk().heists.files.edited_last() == ""
    page.keyboard.press("Enter")
    settled(page)
    assert rw.heist("My Harrowgate Manor").start == areas[2]
    for key in ("ArrowDown", "Tab"):
        page.keyboard.press(key)
    settled(page)
    assert rw.heist("My Harrowgate Manor").start == areas[3]
    click(page, "Undo")
    expect(start).to_have_value(areas[2])

    click(page, "Areas")
    (names := page.get_by_label("Add areas")).fill("Off site")
    names.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("is taken")
    expect(names).to_have_value("Off site")
    names.evaluate("field => (field.dataset.keys = '')")
    names.press("u")
    expect(names).to_have_value("Off siteu")
    names.fill("")
    names.press("u")
    settled(page)
    assert (rw.heist("My Harrowgate Manor").start, names.input_value()) == ("", "")


def test_the_clipboard_as_excel_google_sheets_and_a_web_page_fill_it(page):
    click(page, "Rules")
    choose(page, "Ruleset", "bx")
    for level, clipboard in ((1, EXCEL), (4, SHEETS), (7, WEB_PAGE)):
        paste(page, f"Open Locks, level {level}", **clipboard)
    assert rw.ruleset("My bx").column("remove_traps")[:9] == (62, 15, 72, 62, 30, 72, 62, 60, 72)
    table = "<table><tr><th>Level<th>Pick<br>Pockets<th>Climb<tr><td>1<td>31%<td>81%</table>"
    paste(page, "Open Locks, level 1", "Level\tPick\nPockets\tClimb\n1\t31%\t81%", table)
    click(page, "Apply to My bx")
    before = rw.ruleset("My bx")
    assert (before.value("pick_pockets", 1), before.value("climb", 1)) == (31, 81)

    click(page, "Traps")
    cells = page.locator("[data-cell$=',2']")
    cells.first.click()
    cells.last.click(modifiers=["Shift"])
    page.keyboard.press("Control+c")
    page.keyboard.press("Control+v")
    settled(page)
    assert rw.ruleset("My bx") == before
    page.locator("[data-cell='0,5']").click()
    page.keyboard.press("Control+v")
    settled(page)
    strengths = [trap.strength for trap in before.traps.table.values()]
    assert [trap.spikes for trap in rw.ruleset("My bx").traps.table.values()] == strengths
