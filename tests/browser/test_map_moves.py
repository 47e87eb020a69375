"""Panning, zooming and floors, which the page keeps for itself."""

import pytest
from playwright.sync_api import expect
from served import click, settled, until


def test_the_view_is_kept_across_redraws_and_a_drag_is_no_click(page):
    click(page, "Players")
    own = page.locator(".reveal-map")
    plan, hall = own.locator("svg:visible"), own.locator(".room[data-name=Hall]")
    fogged, before = own.locator(".fog").count(), hall.bounding_box()
    hall.hover()
    page.mouse.wheel(0, -200)
    page.wait_for_function(
        "width => document.querySelector('.reveal-map [data-name=Hall]').getBoundingClientRect().width > width",
        arg=1.4 * before["width"],
    )
    zoomed = hall.bounding_box()
    x, y = zoomed["x"] + zoomed["width"] / 2, zoomed["y"] + zoomed["height"] / 2
    page.mouse.down()
    page.mouse.move(x + 40, y + 20, steps=4)
    page.mouse.up()
    plan.press("ArrowRight")
    settled(page)
    assert hall.bounding_box()["x"] - zoomed["x"] == pytest.approx(40 - 60, abs=2)
    assert own.locator(".fog").count() == fogged

    view = plan.get_attribute("viewBox")
    hall.click()
    expect(own.locator(".fog")).to_have_count(fogged - 1)
    assert plan.get_attribute("viewBox") == view
    click(page, "Upper", own)
    click(page, "Mastiff")
    expect(own.locator(".room[data-name=Study]")).to_be_visible()
    click(page, "Ground", own, exact=False)
    plan.press("0")
    until(lambda: hall.bounding_box() == pytest.approx(before, abs=1))
