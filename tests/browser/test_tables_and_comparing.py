"""Pasting a table from the clipboard, and a comparison across reloads and tabs."""

import re

import pytest
from importing.test_web_tables import CLIPBOARDS
from playwright.sync_api import expect
from served import choose, click, eventually, fill, open_dashboard

import referee_widgets as rw

PASTE = """(box, html) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "Level\\tPick\\nPockets\\tClimb\\nWalls\\n1\\t20%\\t87%\\n2\\t25%\\t88%");
    clipboardData.setData("text/html", html);
    box.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
}"""


def test_the_paste_box_reads_the_clipboards_html(page):
    click(page, "Rules")
    choose(page, "Ruleset", "bx")
    click(page, "Import and export")
    for html in CLIPBOARDS.values():
        page.get_by_label("Or paste one").evaluate(PASTE, html)
        preview = page.get_by_label("Preview", exact=True)
        expect(preview.locator("tr").first.locator("th")).to_have_text(["Level", "Pick Pockets", re.compile("Climb")])
        expect(preview.locator("tr").last.locator("td")).to_have_text(["2", "25%", "88%"])
        click(page, "Cancel")


def test_a_reload_keeps_the_comparison_and_another_tab_outdates_it(page, server):
    click(page, "Compare")
    for name in ("adnd", "✓ cards"):
        click(page, name)
    choose(page, "Baseline", "adnd")
    click(page, "Whole heists")
    fill(page, "Runs", "30")
    click(page, "Simulate")
    results = page.get_by_label("Results", exact=True)
    expect(results.locator("h2")).to_have_text("Results", timeout=30_000)
    figures = results.locator(".outcomes").inner_text()
    open_dashboard(page, server.url)
    click(page, "Compare")
    expect(results.locator(".outcomes")).to_have_text(figures, use_inner_text=True)
    expect(page.locator(".compare .choosing > .chips [aria-pressed=true]")).to_have_text(["✓ odnd", "✓ bx", "✓ adnd"])
    rw.Desk().party.save([rw.Character("Solo")])
    expect(results).to_contain_text("Outdated: the party has changed", timeout=15_000)
    click(page, "Skills")
    expect(page.get_by_label("Baseline", exact=True)).to_have_value("adnd")


def test_a_legend_keeps_clear_of_its_plot_and_of_the_buttons_that_save_it(page):
    def check():
        buttons, legend, plot = (page.locator(f"[data-chart=dice] {part}").bounding_box() for part in parts)
        assert buttons["y"] + buttons["height"] <= legend["y"] + 3 and legend["y"] + legend["height"] <= plot["y"] + 1

    parts = ".save-chart", "g.legend > .bg", ".nsewdrag"
    click(page, "Compare")
    click(page, "Dice")
    for width in (1024, 1600):
        page.set_viewport_size({"width": width, "height": 768})
        page.wait_for_function(
            "(e => e?.layout?.width === e?.clientWidth)(document.querySelector('[data-chart=dice]'))"
        )
        eventually(check)


@pytest.mark.parametrize("width", [1024, 820])
def test_the_trap_table_fits_a_small_screen(page, width):
    page.set_viewport_size({"width": width, "height": 768})
    click(page, "Rules")
    click(page, "Traps")
    expect(page.get_by_role("button", name="Remove Blocks")).to_be_in_viewport(ratio=1)
    assert page.get_by_label("Blocks, Notes").evaluate("cell => cell.scrollWidth <= cell.clientWidth")


def test_a_note_that_is_being_typed_on_a_tablet_leaves_the_trap_table_in_view(page):
    page.set_viewport_size({"width": 820, "height": 1180})
    click(page, "Rules")
    click(page, "Traps")
    page.get_by_label("Animal trap, Notes").click()
    page.keyboard.type("It lies under the leaves beside the path, and takes two strong people to open.")
    for name in ("Animal trap, Strength", "Animal trap, Notes", "Remove Animal trap"):
        expect(page.get_by_label(name, exact=True)).to_be_in_viewport(ratio=0.99)
