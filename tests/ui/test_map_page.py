"""What Prepare's map does with each finished gesture."""

import io
from random import Random

import pytest
from handlers import do, refused
from PIL import Image

import referee_widgets as rw
from referee_widgets.authoring import drawing
from referee_widgets.authoring.plans import geometry
from referee_widgets.authoring.plans.geometry import rectangle
from referee_widgets.authoring.plans.survey import plan_of, undrawn


def moved(shape, dx, dy):
    return tuple((x + dx, y + dy) for x, y in shape)


@pytest.fixture
def editor():
    """Room 1, with Room 2 to the east of it through a door at 30,10."""
    editor = rw.HeistEditor()
    do(editor, "new")
    do(editor, "page", page="Map")
    for left in (0, 30):
        do(editor, "map_room", floor=0, shape=rectangle(left, 0, 30, 30))
    do(editor, "map_door", floor=0, at=(29, 10.6), reach=3)
    return editor


def test_a_laid_out_site_keeps_its_look_when_a_room_is_dragged():
    editor = rw.HeistEditor()
    do(editor, "new")
    do(editor, "add_areas", names="Yard > Hall > Study > Vault, Hall > Cellar, Yard > Shed")
    typed, before = editor.saved, plan_of(editor.saved)
    do(editor, "map_room", floor=0, name="Vault", shape=(vault := moved(before.rooms["Vault"].shape, 200, 0)))
    after = plan_of(editor.saved)
    assert {name: room.shape for name, room in after.rooms.items()} == {
        name: room.shape for name, room in before.rooms.items()
    } | {"Vault": vault}
    assert {door.at for door in before.doors if "Vault" not in door.link} <= {door.at for door in after.doors}
    do(editor, "undo")
    assert editor.saved == typed


@pytest.mark.parametrize(
    ("shape", "door"),
    [
        (rectangle(30, 5, 30, 30), (30, 15)),  # Slid along the wall.
        (rectangle(30, 0, 50, 60), (30, 10)),  # Made larger.
        (rectangle(0, 30, 30, 30), (15, 30)),  # Against another wall.
    ],
)
def test_a_door_follows_its_room(editor, shape, door):
    do(editor, "map_room", floor=0, name="Room 2", shape=shape)
    assert [(link.at, link.path) for link in editor.saved.links] == [(door, ())]


def test_rooms_that_are_pulled_apart_get_a_corridor_and_lose_it_again(editor):
    do(editor, "map_door", floor=0, at=(60, 20), reach=3)
    do(editor, "map_drop", kind="thing", floor=0, at=(35, 25))
    do(editor, "map_room", floor=0, name="Room 2", shape=rectangle(70, 0, 30, 30))
    heist = editor.saved
    assert heist.links[0].path == ((30, 15), (70, 15))
    assert (heist.areas[1].door, heist.things[0].at) == ((100, 20), (75, 25))
    do(editor, "map_room", floor=0, name="Room 2", shape=rectangle(45, 45, 30, 30))
    assert editor.saved.links[0].path == ((15, 30), (15, 60), (45, 60))
    do(editor, "map_room", floor=0, name="Room 2", shape=rectangle(30, 0, 30, 30))
    assert not plan_of(editor.saved).corridors


def test_a_corridor_goes_round_a_room_that_is_drawn_over_it(editor):
    do(editor, "map_room", floor=0, name="Room 2", shape=rectangle(90, 0, 30, 30))
    do(editor, "map_room", floor=0, shape=rectangle(50, 0, 20, 30))
    assert any(not 0 <= y <= 30 for _, y in editor.saved.links[0].path)


@pytest.mark.parametrize("name", ["manor", "tomb", "mill"])
def test_however_rooms_are_moved_the_rules_see_the_same_site_and_each_link_is_drawn(name):
    heist = first = rw.heist(name)
    random = Random(name)
    for _ in range(6):
        area = random.choice(heist.areas)
        shape = moved(area.shape, 5 * random.randint(-8, 8), 5 * random.randint(-8, 8))
        heist = drawing.reshaped(heist, area.name, area.floor, shape)
        plan = plan_of(heist)
        assert undrawn(heist) == undrawn(first)
        assert {link.name for link in heist.links} <= {door.link for door in plan.doors}
        for row in (*heist.hazards, *heist.things):
            assert row.area != area.name or not row.at or geometry.inside(shape, row.at)


def test_a_bar_is_on_the_side_that_was_clicked_and_a_second_door_moves_the_first(editor):
    do(editor, "edit", part="links", name="Room 1 – Room 2", field="barred", value=True)
    do(editor, "map_door", floor=0, at=(30.5, 29), reach=3)
    assert [(link.a, link.barred, link.at) for link in editor.saved.links] == [("Room 1", True, (30, 27.5))]
    do(editor, "map_delete", kind="door", name="Room 1 – Room 2")
    do(editor, "map_door", floor=0, at=(31, 15), reach=3)
    assert editor.saved.links[0].a == "Room 2"


def test_stairs_move_with_one_room_and_stay_in_the_other(editor):
    do(editor, "add_floor", above=False)
    do(editor, "map_room", floor=-1, shape=rectangle(0, 0, 20, 20))
    do(editor, "map_way", floors=(0, -1), start=(5, 5), end=(5, 5))
    do(editor, "map_room", floor=-1, name="Room 3", shape=rectangle(40, 0, 20, 20))
    stairs = {door.floor: (door.at, door.rises) for door in plan_of(editor.saved).doors if door.sign == "stairs"}
    assert stairs == {0: ((5, 5), -1), -1: ((45, 5), 1)}
    assert "still has rooms" in refused(editor, "remove_floor", level=-1)


@pytest.mark.parametrize(
    ("handler", "gesture", "told"),
    [
        ("map_room", {"shape": ((0, 50), (20, 70), (20, 50), (0, 80))}, "cross"),
        ("map_room", {"shape": rectangle(0, 50, 1, 1)}, "too small"),
        ("map_room", {"shape": rectangle(0, 0, 30, 0), "name": "Room 1"}, "three corners"),
        ("map_door", {"at": (15, 15), "reach": 3}, "Click on a wall"),
        ("map_move", {"kind": "door", "name": "Room 1 – Room 2", "at": (-5, 60)}, "wall between"),
        ("map_stop", {"at": (15, 90)}, "no room there"),
    ],
)
def test_a_stray_gesture_changes_nothing(editor, handler, gesture, told):
    before = editor.saved
    assert told in refused(editor, handler, floor=0, **gesture)
    assert editor.saved == before


def test_gestures_that_outrun_the_page_are_all_kept(editor):
    shown = {"version": editor.versions.last, "floor": 0}
    do(editor, "edit", version=shown["version"], part="areas", name="Room 1", field="name", value="Hall")
    do(editor, "map_room", name="Room 1", shape=rectangle(-10, 0, 40, 30), **shown)
    do(editor, "map_room", shape=rectangle(60, 0, 30, 30), **shown)
    for x in (5, 35, 65):
        do(editor, "map_stop", at=(x, 5), **shown)
    assert [(patrol.route, patrol.circuit) for patrol in editor.saved.patrols] == [(("Hall", "Room 2", "Room 3"), 3)]
    assert editor.saved.areas[0].shape == rectangle(-10, 0, 40, 30)


def test_two_tabs_draw_on_one_plan(editor):
    shown = editor.versions.last
    do(rw.HeistEditor(heist=editor.name), "map_room", floor=0, name="Room 1", shape=rectangle(-10, 0, 40, 30))
    do(editor, "map_room", version=shown, floor=0, shape=rectangle(60, 0, 30, 30))
    assert [area.shape[0] for area in editor.saved.areas] == [(-10, 0), (30, 0), (60, 0)]


def test_what_is_chosen_outlasts_a_rename_and_leads_to_its_fields(editor):
    do(editor, "edit", part="areas", name="Room 1", field="name", value="<Hall>")
    assert "<h2>&lt;Hall&gt; – Room 2</h2>" in editor.html
    do(editor, "map_stop", floor=0, at=(5, 5))
    do(editor, "fields", part="patrols", name="Guard")
    assert editor.page == "Patrols" and "Ambushed on" in editor.html
    do(editor, "preview_click", kind="room", name="Room 2", floor=0, x=40, y=10)
    assert editor.page == "Areas" and "Read aloud in Room 2" in editor.html


def test_a_room_is_split_and_merged_again(editor):
    do(editor, "map_split", floor=0, start=(40, 0), end=(40, 30))
    assert sorted(geometry.square_feet(area.shape) for area in editor.saved.areas) == [300, 600, 900]
    do(editor, "map_merge", name="Room 2", value="Room 3")
    assert geometry.bounds(editor.saved.areas[1].shape) == (30, 0, 30, 30)


def test_a_new_picture_takes_the_place_of_the_last(editor):
    def upload(size):
        Image.new("RGB", size).save(file := io.BytesIO(), "PNG")
        do(editor, "image", name="map.png", content=file.getvalue(), level=0)

    upload((200, 100))
    do(editor, "place_image", floor=0, shape=rectangle(10, 5, 80, 40))
    upload((100, 100))
    assert editor.saved.floor(0).box == (10, 5, 80, 80)


def test_doors_and_hazards_are_dragged_and_a_corridor_is_dug(editor):
    do(editor, "map_room", floor=0, shape=rectangle(0, 50, 30, 30))
    do(editor, "map_way", floors=(0, 0), start=(5, 5), end=(5, 60))
    do(editor, "map_move", kind="door", name="Room 1 – Room 2", floor=0, at=(33, 21))
    do(editor, "map_move", kind="door", name="Room 1 – Room 3", floor=0, at=(17, 40))
    assert [(link.at, link.path) for link in editor.saved.links] == [((30, 20), ()), ((15, 40), ((15, 30), (15, 50)))]
    do(editor, "map_drop", kind="hazard", floor=0, at=(5, 5))
    do(editor, "edit", part="hazards", name="New hazard", field="toward", value="Room 2")
    do(editor, "map_move", kind="hazard", name="New hazard", floor=0, at=(5, 60))
    assert [(hazard.area, hazard.at, hazard.toward) for hazard in editor.saved.hazards] == [("Room 3", (5, 60), "")]
