"""The map in a panel, and in print."""

import re

import pytest
from bs4 import BeautifulSoup
from table import patrol, site, turn

import referee_widgets as rw
from referee_widgets.api.displays import as_html
from referee_widgets.live.game import playable
from referee_widgets.ui.maps.plan_layer import keyed_titles
from referee_widgets.ui.maps.site_map import site_map
from referee_widgets.ui.prepare.heist_sheet import players_copy


def test_a_turn_moves_tokens_and_leaves_the_layers_alone():
    game = rw.Game(site("ABC", patrols=[patrol("BC", 2)]))
    panel, changed = rw.PatrolTimeline(game, show_map=True), []
    panel.observe(lambda change: changed.append(change.name), ["html", "layers"])
    turn(game)
    assert changed == ["html"] and 'data-kind="patrol"' in panel.html and 'class="ground"' not in panel.html
    assert "".join(panel.layers.values()).count('data-kind="room"') == 3


def test_a_name_is_only_text_on_the_map():
    name = '<id>"><script>x</script>'
    assert "<script>x" not in as_html(rw.Heist(name="H", areas=[{"name": name}]))


def test_the_sheet_is_keyed_and_has_the_gap_when_it_is_ticked():
    editor = rw.HeistEditor(heist="manor")
    assert 'class="route gap"' not in (plain := editor.do("print").content) and "2. Yard" in plain
    editor.do("look", what="show_gap", value=True)
    editor.gap_finder.wait()
    assert 'class="route gap"' in editor.do("print").content


def test_the_players_copy_is_the_same_whatever_the_secrets():
    plain = site("ABC")
    secret = site(
        "ABC",
        {"BC": {"lock": True}, "AC": {"secret": True}},
        [patrol("C")],
        [{"name": "Pit", "area": "B"}],
        name="Other",
    )
    secret = secret.but(
        areas=[*secret.areas, {"name": "Vault"}], links=[*secret.links, {"a": "B", "b": "Vault", "secret": True}]
    )
    copies = [players_copy(playable(heist, rw.ruleset())) for heist in (plain, secret)]
    assert copies[0] == copies[1] and sorted(re.findall(r'data-kind="room" data-name="(\w+)"', copies[0])) == [*"ABC"]


@pytest.mark.parametrize(
    "sign",
    [{"links": [{"a": "A", "b": "B", "at": "32,24"}]}, {"hazards": [{"name": "Pit", "area": "A", "at": "32,24"}]}],
)
def test_tokens_stand_clear_of_stairs_and_hazards(sign):
    areas = [{"name": name, "floor": n, "shape": "0,0 40,0 40,30 0,30"} for n, name in enumerate("AB")]
    game = rw.Game(rw.Heist(name="H", start="A", goal={"kind": "explore"}, areas=areas, **sign))
    html = rw.PatrolTimeline(game, show_map=True).html
    party = BeautifulSoup(html, "html.parser").select_one(".names:has(.member-token)")
    x, fit = (float(re.search(r"[\d.]+", each["style"])[0]) for each in (party.parent, party))
    ends = [float(each.rect["x"]) + float(each.rect["width"]) for each in party.select(".token")]
    assert 20 < x + fit * max(ends) < 29.5


def test_a_room_with_a_number_in_its_name_keeps_it_in_the_key():
    names = ["Hall", "Rotunda 7", "1. Gate", "Cell 3", "Store 3", "Passage"]
    titles = ["1. Gate", "2. Hall", "3. Cell", "4. Store 3", "5. Passage", "7. Rotunda"]
    assert list(keyed_titles(names).values()) == titles


def test_a_step_has_one_arrow_however_many_patrols_walk_it():
    view = site_map(playable(site("ABC"), rw.ruleset()))
    for route in ("ABCBA", "BCB"):
        view.way(route, "beat")
    # A to B and B to C, and each of them back.
    assert len(view.floors[0].ways) == 4


def test_no_two_tokens_share_an_initial_and_a_patrols_is_its_letter_in_the_timeline():
    patrols = [{"name": name, "route": ["C"]} for name in ("Bodyguard", "Butler", "The Hound")]
    game = rw.Game(site("ABC", patrols=patrols), [rw.Character("Wren"), rw.Character("Wulf")])
    page = BeautifulSoup(rw.PatrolTimeline(game, show_map=True).html, "html.parser")
    initials = {token["data-name"]: token.find("text").text for token in page.select(".initials .token")}
    assert initials == {"Wren": "W", "Wulf": "Wu", "Bodyguard": "B", "Butler": "Bu", "The Hound": "H"}
    assert [letter.text for letter in page.select(".legend b")] == ["B", "Bu", "H"]
