import pytest
from importing.sites.checks import area, imported, link, names, playable, square_feet
from site_files import cottage, house, one_page_grid, universal

import referee_widgets as rw
from referee_widgets.authoring import room_edits


def test_a_split_gives_each_door_to_its_part_and_a_merge_undoes_it():
    whole = imported(cottage())
    cut = playable(room_edits.split(whole, "Room 1", (15, 12), (15.4, 25)))
    assert (square_feet(cut, "Room 1"), square_feet(cut, "Room 3")) == (296, 104)
    assert [link(cut, "Room 3", end).sign for end in ("Outside", "Room 1")] == ["door", "open"]
    assert link(cut, "Room 1", "Room 2").at == (30, 17.5)
    again = room_edits.merge(cut, "Room 1", "Room 3")
    assert again.links == whole.links and square_feet(again, "Room 1") == 400


def test_a_ring_is_cut_right_across_and_a_line_that_misses_is_refused():
    cut = playable(room_edits.split(imported(cottage()), "Outside", (20, 1), (20, 8)))
    assert sorted(square_feet(cut, name) for name in ("Outside", "Outside 2")) == [600, 1000]
    with pytest.raises(rw.RulesError, match="does not cut"):
        room_edits.split(cut, "Room 1", (55, 0), (55, 40))


def test_a_bare_picture_can_be_split():
    cut = playable(room_edits.split(imported(universal([], [])), "The map", (20, 5), (20, 30)))
    assert sorted(square_feet(cut, name) for name in names(cut)) == [800, 1600]


def test_a_merge_keeps_the_easier_way_and_takes_in_the_corridor():
    merged = playable(room_edits.merge(imported(cottage()), "Room 2", "Room 1"))
    assert [way.sign for way in merged.links] == ["door"] and "window" in area(merged, "Room 2").notes
    merged = playable(room_edits.merge(imported(one_page_grid(2, 1)), "Room 1", "Room 2"))
    assert square_feet(merged, "Room 1") == 900 + 900 + 300 + 100
    with pytest.raises(rw.RulesError, match="different floors"):
        room_edits.merge(imported(house()), "Hall", "Bedroom")


def test_dropping_the_only_way_in_makes_its_door_one():
    left = playable(room_edits.drop(imported(cottage()), "Outside"))
    assert [(each.name, each.door) for each in left.areas if each.entrance] == [("Room 1", (10, 17.5))]


def test_one_window_of_several_becomes_a_door():
    heist = imported(house())
    name = link(heist, "Kitchen", "Grounds").name
    turned = playable(room_edits.door_or_window(heist, name, (31, 14)))
    window, door = link(turned, "Kitchen", "Grounds"), link(turned, "Kitchen", "Doorstep")
    assert (window.sign, window.at, window.also, door.sign, door.at) == ("window", (30, 5), (), "door", (30, 15))
    assert room_edits.door_or_window(room_edits.door_or_window(heist, name), name) == heist
