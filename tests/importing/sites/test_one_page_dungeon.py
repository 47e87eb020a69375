import pytest
from site_files import one_page

from .checks import area, imported, link, names, square_feet

WAY_IN = (0, 0, 0, 1, 3)
WEST, EAST, FAR = (-1, 1, 3, 3), (3, 1, 3, 3), (9, 1, 3, 3)


@pytest.mark.parametrize(
    ("kind", "sign", "flags"),
    [
        (1, "door", set()),
        (2, "arch", set()),
        (4, "portcullis", {"lock"}),
        (5, "double_door", {"lock"}),
        (6, "door", {"secret"}),
        (7, "door", {"barred"}),
        (9, "stairs", set()),
        (0, "open", set()),
        (42, "door", set()),
    ],
)
def test_each_kind_of_door(kind, sign, flags):
    (way,) = imported(one_page([WEST, EAST], [WAY_IN, (2, 2, 1, 0, kind)])).links
    assert (way.sign, {flag for flag in ("lock", "secret", "barred") if getattr(way, flag)}) == (sign, flags)


@pytest.mark.parametrize("at", [2, 5, 8])
def test_a_bar_is_on_the_near_side_whichever_way_the_corridor_runs(at):
    for way_in, heading, near in ((WAY_IN, 1, "Room 1"), ((10, 0, 0, 1, 3), -1, "Room 2")):
        corridors = [(x, 2) for x in range(2, 9) if x != at]
        (way,) = imported(one_page([WEST, FAR], [way_in, (at, 2, heading, 0, 7)], corridors)).links
        assert way.barred and way.a == near


def test_a_corridor_is_a_link_with_its_length_and_both_its_doors():
    doors = [WAY_IN, (2, 2, 1, 0, 1), (5, 2, 1, 0, 0), (8, 2, 1, 0, 1)]
    file = one_page([WEST, FAR], doors, [(3, 2, 2, 1), (6, 2, 2, 1)])
    (way,) = imported(file).links
    assert way.feet == 70 and {way.at, *way.also} == {(25, 25), (85, 25)}
    assert sorted(way.path) == [(20, 25), (90, 25)]
    assert imported(file, square=5).links[0].feet == 35


def test_two_locks_on_one_corridor_stay_two():
    heist = imported(one_page([WEST, FAR], [WAY_IN, (2, 2, 1, 0, 4), (8, 2, 1, 0, 5)], [(3, 2, 5, 1)]))
    assert [way.lock for way in heist.links] == [True, True] and "Passage 1" in names(heist)


def test_where_ways_meet_is_an_area():
    doors = [WAY_IN, (2, 2, 1, 0, 1), (8, 2, 1, 0, 6), (5, 3, 0, 1, 2)]
    heist = imported(one_page([WEST, FAR, (4, 4, 3, 3)], doors, [(3, 2, 5, 1)]))
    assert names(heist) == {"Room 1", "Room 2", "Room 3", "Passage 1"}
    assert link(heist, "Passage 1", "Room 2").secret and link(heist, "Passage 1", "Room 2").at == (85, 25)
    # Five squares and two doorways. The secret door's square would be a telltale stub.
    assert square_feet(heist, "Passage 1") == 700


def test_doors_side_by_side_stay_apart():
    heist = imported(one_page([WEST, EAST], [WAY_IN, (2, 1, 1, 0, 6), (2, 2, 1, 0, 4)]))
    assert sorted((way.secret, way.lock) for way in heist.links) == [(False, False), (False, True), (True, False)]


def test_notes_number_their_rooms_and_place_the_key():
    notes = [(4, 2, "1", "A door with a keyhole."), (0, 2, "7", "A bone key, under the abbot's tongue.")]
    heist = imported(one_page([WEST, EAST], [WAY_IN, (2, 2, 1, 0, 5), (6, 2, 1, 0, 8)], notes=notes))
    first, last = area(heist, "Room 7"), area(heist, "Room 1")
    assert heist.name == "Hall of Moths" and "tongue" in first.notes and "moths ate" in first.notes
    assert [(thing.name, thing.area) for thing in heist.things] == [(heist.links[0].key, "Room 7")]
    assert (first.entrance, first.door, last.entrance, last.exit) == (True, (5, 5), False, True)


def test_a_rotunda_is_round():
    file = one_page([(-2, 1, 5, 5)], [WAY_IN])
    file["rects"][0]["rotunda"] = True
    assert square_feet(imported(file), "Rotunda 1") == pytest.approx(3.14 * 25**2 + 100, rel=0.06)
