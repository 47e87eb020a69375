"""Heists are rolled to a difficulty, and swept over their patrols, in the served page."""

import re

import pytest
from playwright.sync_api import expect
from served import choose, click, fill


@pytest.mark.parametrize(("level", "wins"), [("easy", 80), ("hard", 30)])
def test_a_heist_is_rolled_easy_or_hard(page, level, wins):
    click(page, "Prepare")
    click(page, "Roll")
    fill(page, "Seed", "10")
    choose(page, "For this party", f"{level}: wins {wins}%")
    click(page, "Roll a heist")
    verdict = page.locator("[data-id=tune] .prompt.won")
    near = "|".join(str(rate) for rate in range(wins - 4, wins + 5))
    expect(verdict).to_contain_text(re.compile(f"The party now wins ({near})%"), timeout=120_000)
    expect(verdict.locator("p").first).to_be_visible()


def test_wins_are_swept_over_the_number_of_patrols(page):
    click(page, "Compare")
    click(page, "Whole heists")
    sweep = page.get_by_label("Sweep of the heist")
    choose(page, "Wins as this varies", "The number of patrols", within=sweep)
    for label, number in (("From", "0"), ("To", "2"), ("Runs each", "10")):
        fill(page, label, number, within=sweep)
    click(page, "Sweep it")
    expect(sweep.locator("h2")).to_have_text("Wins by the number of patrols", timeout=120_000)
    expect(sweep.get_by_role("progressbar")).to_have_count(0, timeout=120_000)
    expect(sweep).to_contain_text("10 runs each")
    expect(sweep.locator("svg").first).to_be_visible()
