"""Prepare, Rules and Compare, in the served page."""

import re

from PIL import Image
from playwright.sync_api import expect
from served import FIREFOX, choose, click, download, fill, go, open_dashboard, paste, settled, tick, until

import referee_widgets as rw


def test_a_heist_is_built_from_nothing_and_played(page, server, new_page, tmp_path):
    click(page, "Prepare")
    click(page, "New")
    fill(page, "Name", "The Mint", then="Enter")
    page.get_by_label("Add areas").fill("Gate > Court > Vault, Court > Kennel")
    click(page, "Add")
    click(page, "Text and notes of Gate")
    page.get_by_label("Notes on Gate").press_sequentially("Rusted shut ")
    until(lambda: rw.heist("The Mint").areas[0].notes == "Rusted shut", pause=lambda _: page.wait_for_timeout(100))
    expect(page.get_by_label("Notes on Gate")).to_have_value("Rusted shut ")
    open_dashboard(page, server.url)
    click(page, "Prepare")
    click(page, "Links")
    tick(page, "Court – Vault is locked")
    click(page, "Patrols")
    choose(page, "Starting in", "Kennel")
    click(page, "Add")
    choose(page, "Add any area", "Vault")
    expect(page.locator(".preview")).to_contain_text("Guard goes from Kennel to Vault, which are not linked")
    click(page, "Undo")
    click(page, "+ Court")
    fill(page, "Circuit", "4")
    click(page, "Hazards")
    choose(page, "From the catalogue", "Rolling boulder")
    choose(page, "In", "Vault")
    click(page, "Add")
    click(page, "Goal")
    choose(page, "Kind of goal", "reach")
    choose(page, "Goal's area", "Vault")
    tick(page, "Find the gap")
    expect(page.locator(".gap-way")).to_contain_text("3 rounds, meeting no patrol")

    click(page, "Map")
    (tmp_path / "huge.png").write_bytes(bytes(61_000_000))
    page.get_by_label("Picture under Ground").set_input_files(tmp_path / "huge.png")
    expect(page.get_by_role("alert")).to_contain_text("the limit here is 60 MB")
    Image.effect_noise((4000, 3000), 80).save(tmp_path / "map.png")  # About 12 MB: more than one message takes.
    page.get_by_label("Picture under Ground").set_input_files(tmp_path / "map.png")
    settled(page)
    expect(page.locator(".drawing image[href]")).to_be_visible(timeout=60_000)
    sheet = new_page()
    sheet.goto(download(page, "Save sheet", tmp_path).as_uri())
    if not FIREFOX:  # Its PDF has the list of pages compressed.
        assert len(re.findall(rb"/Type\s*/Page\b", sheet.pdf())) == 2  # The overview, and the room key.
    assert rw.heist(download(page, "Export", tmp_path)) == rw.heist("The Mint")

    click(page, "Play it")
    expect(page.locator(".map-view image")).to_have_attribute("href", re.compile("^blob:"))
    for area in ("Gate", "Court", "Vault"):
        go(page, area)
        if area == "Vault":
            tick(page, "Real dice")
        click(page, "Referee's turn")
    fill(page, "Your roll", "1", then="Enter")
    click(page, "Roll the rest")
    click(page, "Declare the win")
    expect(page.locator(".ending")).to_contain_text("The game is won")


def test_a_block_is_pasted_a_bad_value_mended_and_a_check_rolled_under_the_house_rule(page, server):
    click(page, "Rules")
    paste(page, "Open Locks, level 4", "61%\t62%\n71%\t72%\n")
    cell = page.get_by_label("Open Locks, level 5", exact=True)
    expect(cell).to_have_value("71")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("7O\n")
    expect(page.locator(".refused")).to_contain_text("letter O")
    expect(cell).to_have_value("7O")
    expect(page.get_by_label("Open Locks, level 6", exact=True)).to_be_focused()
    assert rw.ruleset("My odnd").value("open_locks", 5) == 71
    page.keyboard.press("ArrowUp")
    for key in ("7", "7", "Tab", "9", "9", "Tab"):
        page.keyboard.press(key)
    expect(page.locator(".refused")).to_have_count(0)
    settled(page)
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Remove Traps, level 5", exact=True)).to_have_value("72")
    cell.click()
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowUp")
    page.keyboard.press("Control+c")
    page.get_by_label("Open Locks, level 1", exact=True).click()
    page.keyboard.press("Control+v")
    expect(page.get_by_label("Remove Traps, level 2", exact=True)).to_have_value("72")

    open_dashboard(page, server.url)
    choose(page, "Rules in play", "My odnd")
    click(page, "Check")
    fill(page, "Your d100", "77", then=None)
    click(page, "Roll now")
    expect(page.locator(".log")).to_contain_text("Wren · Open Locks: passes (rolled 77; 77% at HD 5)")


def test_compare_follows_an_edit_and_its_report_opens_offline(page, new_page, tmp_path):
    click(page, "Compare")
    expect(page.locator("[data-chart=skills]")).to_contain_text("Open Locks", timeout=30_000)
    click(page, "Rules")
    choose(page, "Ruleset", "bx")
    fill(page, "Open Locks, level 1", "95")
    click(page, "Compare")
    expect(page.locator(".effects")).to_contain_text("level 1 Open Locks: 95% against 15%")
    expect(page.locator("[data-chart=skills]")).to_contain_text("My bx")
    click(page, "cards", exact=False)
    click(page, "Whole heists")
    fill(page, "Runs", "100000")
    click(page, "Simulate")
    expect(page.get_by_label("Results")).to_contain_text("Early estimates")
    click(page, "Play")
    click(page, "Referee's turn")
    expect(page.locator(".clock")).to_contain_text("Round 2")
    click(page, "Compare")
    click(page, "Cancel")
    report = new_page(offline=True)
    report.goto(download(page, "Export HTML", tmp_path).as_uri())
    expect(report.locator("svg")).to_have_count(4)
    click(page, "Open as a game")
    click(page, "Redo")
    expect(page.locator(".title")).to_contain_text("run 0")


UNLABELLED = """[...document.querySelectorAll('.rw :is(button:not([hidden]), input, select, textarea)')]
    .filter(e => !(e.ariaLabel || e.labels?.[0]?.textContent.trim() || (e.nodeName === 'BUTTON' && e.textContent.trim())))
    .map(e => e.outerHTML)"""
FAINT = """(() => {
    const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const paint = colours => {
        for (const colour of colours) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => v / 255)
            .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    return [...document.querySelectorAll('.rw *:not(svg *, .felt *, :disabled, :disabled *, option)')]
        .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()))
        .filter(e => {
            const grounds = [];
            for (let at = e; at; at = at.parentElement) grounds.unshift(getComputedStyle(at).backgroundColor);
            const [ground, ink] = [paint(grounds), paint([...grounds, getComputedStyle(e).color])];
            return Math.max(ground, ink) / Math.min(ground, ink) < 4.5;
        }).map(e => e.outerHTML.slice(0, 90));
})()"""


def test_every_control_is_labelled_and_readable_in_both_themes_and_fits_a_tablet(page):
    go(page, "Garden")
    click(page, "Referee's turn")
    for theme in ("light", "dark"):
        for tab in ("Prepare", "Rules", "Compare", "Party", "Games", "Players", "Play"):
            click(page, tab)
            pages = page.locator(".rw-dashboard > :not(:first-child) .tabs button").locator("visible=true")
            for n in range(max(1, pages.count())):
                if pages.count():
                    pages.nth(n).click()
                    settled(page)
                assert (page.evaluate(UNLABELLED), page.evaluate(FAINT)) == ([], []), (theme, tab, n)
                too_wide = (
                    "[...document.querySelectorAll('html, .rw-dashboard > *')].some(e => e.scrollWidth > e.clientWidth)"
                )
                page.wait_for_function(f"!{too_wide}")
        click(page, "Switch between light and dark")
        page.set_viewport_size({"width": 768, "height": 1024})
