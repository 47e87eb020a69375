import pytest
from site_files import as_bytes, cottage, picture, universal

import referee_widgets as rw
from referee_widgets.storage import pictures

from .checks import area, imported, link, names, square_feet

BOX = [(2, 2), (10, 2), (10, 6), (2, 6), (2, 2)]


@pytest.mark.parametrize("origin", [(0, 0), (31, -7)])
def test_rooms_doors_and_windows_lie_on_the_picture(origin):
    heist = imported(cottage(origin=origin))
    assert {name: square_feet(heist, name) for name in names(heist)} == {"Room 1": 400, "Room 2": 400, "Outside": 1600}
    assert {way.at: way.sign for way in heist.links} == {(10, 17.5): "door", (30, 17.5): "door", (50, 17.5): "window"}
    assert heist.floors[0].box == (0, 0, 60, 40) and pictures.fetch(heist.floors[0].picture)
    assert [each.name for each in heist.areas if each.entrance] == ["Outside"]


def test_a_cropped_export_keeps_only_what_is_on_its_picture():
    reading = rw.read_site(as_bytes(cottage(size=(8, 8))))
    assert square_feet(reading.heist, "Room 2") == 200 and area(reading.heist, "Room 2").entrance
    assert "1 door or window off the picture." in reading.left_out


@pytest.mark.parametrize(("others_closed", "sign"), [(True, "window"), (False, "door")])
def test_an_open_portal_is_a_window_only_among_closed_doors_and_in_an_outer_wall(others_closed, sign):
    portals = [((2, 3), (2, 4), others_closed), ((6, 3), (6, 4), False), ((10, 3), (10, 4), False)]
    heist = imported(universal([BOX, [(6, 2), (6, 6)]], portals))
    assert (link(heist, "Room 1", "Room 2").sign, link(heist, "Room 2", "Outside").sign) == ("door", sign)


@pytest.mark.parametrize("wall", [[(6, 2.2), (6, 5.8)], [(6, 4), (6, 2.2), (6, 3), (6, 5.8)]])
def test_walls_that_stop_short_or_double_back_still_divide(wall):
    assert names(imported(universal([BOX, wall], [((6, 3), (6, 4))]))) == {"Room 1", "Room 2"}


def test_a_gap_in_a_wall_is_an_open_doorway():
    heist = imported(universal([BOX, [(6, 2), (6, 3)], [(6, 4), (6, 6)]], [((2, 3), (2, 4))]))
    assert link(heist, "Room 1", "Room 2").sign == "open"


def test_a_door_and_a_window_in_one_room_are_both_kept():
    heist = imported(universal([BOX], [((2, 3), (2, 4)), ((10, 3.1), (10, 3.9))]))
    assert (link(heist, "Room 1", "Outside").sign, link(heist, "Room 1", "Doorstep").sign) == ("window", "door")


def test_a_space_with_no_door_is_left_out_unless_asked_for():
    file = universal([BOX, [(6, 2), (6, 6)], [(3, 3), (4, 3), (4, 3.8), (3, 3.8), (3, 3)]], [((2, 3), (2, 4))])
    assert "1 walled space" in rw.read_site(as_bytes(file)).left_out[0]
    assert names(imported(file)) == {"Outside", "Room 1"} and square_feet(imported(file), "Room 1") == 400
    assert link(imported(file, sealed=True), "Room 1", "Room 2")


def test_one_outline_is_one_room_and_no_walls_is_the_picture_alone():
    assert square_feet(imported(universal([BOX], [])), "Room 1") == 800
    bare = imported(universal([], [], image=picture(kind="WEBP")))
    assert [each.shape for each in bare.areas] == [()] and bare.floors[0].picture


def test_light():
    lamp = {"position": {"x": 4, "y": 4}, "range": 5}
    heist = imported(cottage(lights=[lamp], environment={"ambient_light": "ff202038"}))
    assert (area(heist, "Room 1").light, area(heist, "Room 2").light) == ("bright", "dark")
    assert {each.light for each in imported(cottage()).areas} == {"gloom"}


@pytest.mark.parametrize(("image", "told"), [(None, "no picture"), ("C:\\maps\\cottage.png", "another file")])
def test_the_picture_may_be_missing(image, told):
    reading = rw.read_site(as_bytes(cottage() | {"image": image}))
    assert len(reading.heist.areas) == 3 and told in reading.left_out[0]


def test_a_front_door_as_narrow_as_the_inner_doors_is_a_door():
    walls = [
        [(2, 3), (2, 2), (10, 2), (10, 3)],
        [(10, 3.6), (10, 6), (2, 6), (2, 3.8)],
        [(6, 2), (6, 3)],
        [(6, 3.8), (6, 6)],
    ]
    heist = imported(universal(walls, [((2, 3), (2, 3.8)), ((6, 3), (6, 3.8)), ((10, 3), (10, 3.6))]))
    assert {way.at[0]: way.sign for way in heist.links} == {10: "door", 30: "door", 50: "window"}
