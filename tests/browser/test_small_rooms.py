"""Tokens in a room that is small on the screen."""

import pytest
from house import PARTY

import referee_widgets as rw
from referee_widgets.ui.base.markup import styles
from referee_widgets.ui.maps.site_map import add_party, bare_map, site_map

# The text of each token that shows, and whether it is inside the walls.
SHOWN = """() => {
    const room = document.querySelector(".ground").getBoundingClientRect();
    const inside = ({ left, right, top, bottom }) =>
        left > room.left - 1 && right < room.right + 1 && top > room.top - 1 && bottom < room.bottom + 1;
    const plates = [...document.querySelectorAll(".plate")].filter((plate) => plate.getBoundingClientRect().width);
    return plates.map((plate) => [plate.nextSibling.textContent, inside(plate.getBoundingClientRect())]);
}"""


@pytest.mark.parametrize(("wide", "tall"), [(10, 10), (20, 8), (8, 24)])
def test_tokens_stay_inside_the_walls_and_turn_to_initials_when_they_must(wide, tall, new_page):
    shape = f"0,0 {wide},0 {wide},{tall} 0,{tall}"
    heist = rw.Heist(name="H", start="Closet", goal={"kind": "explore"}, areas=[{"name": "Closet", "shape": shape}])
    game, page, seen = rw.Game(heist, PARTY), new_page(), []
    add_party(view := bare_map(game.site, game.state), game.state)
    tokens = view.floors[0].tokens
    for pixels_a_foot in (2.5, 3, 4, 5, 7, 10, 20):
        size = f'width="{60 * pixels_a_foot}" viewBox="-15 -15 60 60" style="--px:{1 / pixels_a_foot}"'
        svg = f'<svg {size}><polygon class="ground" points="{shape}"/>{tokens}</svg>'
        page.set_content(f'<style>{styles()}</style><div class="rw"><div class="map">{svg}</div></div>')
        texts, inside = zip(*page.evaluate(SHOWN), strict=True)
        assert all(inside), pixels_a_foot
        seen.append(texts)
    assert list(dict.fromkeys(seen)) == [("W", "O", "I"), ("Wren", "Odo", "Isa")]


@pytest.mark.parametrize("pixels_a_foot", [2.6, 3, 4, 6])
def test_a_hazard_over_a_name_of_two_lines_is_inside_the_walls(pixels_a_foot, new_page):
    room, page = "Lower pantry", new_page()
    areas, hazards = [{"name": room, "shape": "0,0 26,0 26,28 0,28"}], [{"name": "Pit", "area": room}]
    heist = rw.Heist(name="H", start=room, goal={"kind": "explore"}, areas=areas, hazards=hazards)
    floor = site_map(rw.Game(heist).site).floors[0]
    size = f'width="{60 * pixels_a_foot}" viewBox="-15 -15 60 60" style="--px:{1 / pixels_a_foot}"'
    svg = f"<svg {size}>{floor.layer.markup}{floor.signs_layer.markup}</svg>"
    page.set_content(f'<style>{styles()}</style><div class="rw"><div class="map">{svg}</div></div>')
    assert page.locator(".name").count() == 2
    assert page.locator(".hazard-token").bounding_box()["y"] > page.locator(".ground").bounding_box()["y"]


@pytest.mark.parametrize("at", [None, (5, 5)], ids=["in a room", "at a point"])
def test_a_token_shrinks_only_so_far(at, new_page):
    heist = rw.Heist(
        name="H", start="A", goal={"kind": "explore"}, areas=[{"name": "A", "shape": "0,0 10,0 10,10 0,10"}]
    )
    view, page = site_map(rw.Game(heist).site), new_page()
    view.token("member", "Wren", "A", "W", at=at)
    svg = f'<svg width="200" viewBox="-15 -15 60 60" style="--px:0.3">{view.floors[0].tokens}</svg>'
    page.set_content(f'<style>{styles()}</style><div class="rw"><div class="map">{svg}</div></div>')
    scales = page.locator(".plate").evaluate_all("all => all.map((plate) => plate.getScreenCTM().a)")
    assert max(scales) == pytest.approx(0.78)


def test_tokens_turn_to_initials_before_they_hide_the_room_s_name(new_page):
    areas = [{"name": "Studio", "shape": "0,0 40,0 40,14 0,14"}]
    heist = rw.Heist(name="H", start="Studio", goal={"kind": "explore"}, areas=areas)
    game, page = rw.Game(heist, [*PARTY, rw.Character("Brannock")]), new_page()
    add_party(view := bare_map(game.site, game.state), game.state)
    for pixels_a_foot in (2.5, 2.75, 3, 3.25, 3.5, 3.75, 4, 5):
        size = f'width="{60 * pixels_a_foot}" viewBox="-15 -15 60 60" style="--px:{1 / pixels_a_foot}"'
        svg = f"<svg {size}>{view.floors[0].layer.markup}{view.floors[0].tokens}</svg>"
        page.set_content(f'<style>{styles()}</style><div class="rw"><div class="map">{svg}</div></div>')
        name = page.locator(".name").bounding_box()
        plates = page.locator(".plate").evaluate_all("all => all.map((it) => it.getBoundingClientRect().toJSON())")
        assert min(plate["y"] for plate in plates if plate["width"]) > name["y"] + name["height"] / 2, pixels_a_foot
