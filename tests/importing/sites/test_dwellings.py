from shapely import Point
from site_files import edge, house, storey

from referee_widgets.importing.sites.outlines import shape_of

from .checks import area, imported, link, names, square_feet


def test_rooms_floors_and_stairs():
    heist = imported(house())
    floors = {"Hall": 0, "Kitchen": 0, "Hall (upper)": 1, "Bedroom": 1, "Bedroom 2": 1, "Room": -1, "Grounds": 0}
    assert {each.name: each.floor for each in heist.areas} == floors
    assert link(heist, "Hall", "Hall (upper)").sign == link(heist, "Kitchen", "Room").sign == "stairs"
    assert (link(heist, "Hall", "Kitchen").sign, link(heist, "Bedroom", "Bedroom 2").sign) == ("door", "open")
    assert (link(heist, "Hall", "Kitchen").at, area(heist, "Hall").door) == ((20, 5), (5, 20))


def test_windows_are_ways_in_and_climbs_upstairs():
    heist = imported(house())
    windows = {way.a: (way.climb, 1 + len(way.also)) for way in heist.links if way.sign == "window"}
    assert windows == {"Hall": (False, 1), "Kitchen": (False, 2), "Bedroom 2": (True, 1)}
    assert {each.name for each in heist.areas if each.entrance} == {"Hall", "Grounds"}


def test_the_grounds_go_round_the_house_but_for_the_path_to_the_front_door():
    heist = imported(house())
    assert square_feet(heist, "Grounds") == 50 * 40 - 30 * 20 - 10 * 10
    assert not shape_of(area(heist, "Grounds").shape).intersects(Point(5, 25))


def test_a_front_door_that_opens_into_another_room_takes_nothing_from_the_grounds():
    assert square_feet(imported(house() | {"exit": edge(0, 1, "e")}), "Grounds") == 50 * 40 - 30 * 20


def test_a_spiral_stair_serves_every_floor():
    floors = [storey(level, "aa", {"a": name}) for level, name in ((0, "Hall"), (1, "Loft"), (-1, "Cellar"))]
    heist = imported({"floors": floors, "exit": edge(0, 0, "s"), "spiral": edge(0, 2, "w")})
    assert {(way.a, way.b, way.sign) for way in heist.links} == {
        ("Cellar", "Hall", "stairs"),
        ("Hall", "Loft", "stairs"),
    }


def test_a_room_with_no_door_is_joined_to_its_neighbour():
    heist = imported({"floors": [storey(0, "ab", {"a": "Hall", "b": "Off site"})], "exit": edge(0, 0, "s")})
    assert names(heist) == {"Hall", "Off site 2"} and len(heist.links) == 1


def test_null_is_read_as_absent():
    nulls, bare = house(), house()
    nulls["floors"][2] |= {"doors": None, "windows": None}
    assert imported(nulls) == imported(bare)
