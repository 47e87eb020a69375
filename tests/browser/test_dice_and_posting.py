"""A 2d6 house rule from the Rules tab to Compare, and pictures and tables to post."""

from PIL import Image
from playwright.sync_api import expect
from served import choose, chromium_only, click, download, fill, until


@chromium_only("read the clipboard")
def test_a_dice_skill_is_picked_edited_and_copied_as_markdown(page):
    page.context.grant_permissions(["clipboard-read"])
    click(page, "Rules")
    choose(page, "Ruleset", "bx")
    choose(page, "Mechanic", "dice")
    grid = page.locator("[data-grid=skills]")
    expect(grid).to_contain_text("2d6 >= N")
    choose(page, "Usual dice", "1d20 + N >= 15")
    expect(page.get_by_label("Open Locks, level 1", exact=True)).to_have_value("-3")
    fill(page, "Dice", "d20 adv + n")
    page.get_by_label("Keep the numbers").check()
    click(page, "Set")
    expect(grid).to_contain_text("1d20 adv + N >= 15")
    click(page, "Copy as Markdown")
    until(lambda: page.evaluate("navigator.clipboard.readText()"))
    lines = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert lines[0].startswith(r"| Level | Open Locks (1d20 adv + N \>= 15) |")
    assert lines[2].startswith("| 1 | -3 (27.8%) | 10 (10%) |")


def test_a_chart_saves_with_its_title_labels_and_method(page, tmp_path):
    click(page, "Compare")
    click(page, "Dice")
    page.get_by_label("Dice, one to a line").fill("2d6\n100d1000x1000")
    click(page, "Show the odds")
    click(page, "at least")
    expect(page.get_by_label("Each total", exact=True)).to_contain_text("At least")
    picture = download(page, "Save as SVG", tmp_path).read_text("utf-8")
    assert all(words in picture for words in ("rolling at least each total", ">Total<", ">Chance<", "in groups of"))
    with Image.open(download(page, "Save as PNG", tmp_path)) as image:
        assert image.format == "PNG" and image.width >= 1900
