import pytest
from site_files import donjon

from .checks import area, imported, link, names, square_feet

VAULTS = """
111 222
111+222T33
 S   L  33
 .....
   .
"""
DOORS = {
    (1, 7): {"desc": "Trapped and Locked Iron Door (DC 15)", "trap": "Needle: DC 10 to find;\n  1d10 poison damage"},
    (2, 1): {"desc": "Secret (DC 20 to find) Trapped and Unlocked Door", "trap": "Net Trap", "secret": "Behind a rug"},
    (2, 5): {"desc": "Locked Stone Door"},
}


@pytest.mark.parametrize("bleed", [0, 4])
def test_doors_are_read_from_their_descriptions_whatever_the_bleed(bleed):
    heist = imported(donjon(VAULTS, DOORS, bleed=bleed, stairs=[{"row": 4, "col": 3, "key": "up"}]))
    assert names(heist) == {"Room 1", "Room 2", "Room 3", "Entrance"}
    facts = {frozenset((way.a, way.b)): (way.lock, way.secret) for way in heist.links}
    assert facts == {
        frozenset(("Room 1", "Room 2")): (False, False),
        frozenset(("Room 2", "Room 3")): (True, False),
        frozenset(("Room 1", "Entrance")): (False, True),
        frozenset(("Room 2", "Entrance")): (True, False),
    }
    traps = {hazard.name: (hazard.trigger, hazard.damage, {hazard.area, hazard.toward}) for hazard in heist.hazards}
    assert traps == {"Needle": ("door", "1d10", {"Room 2", "Room 3"}), "Net Trap": ("door", "", {"Room 1", "Entrance"})}
    assert "Behind a rug" in area(heist, "Room 1").notes


@pytest.mark.parametrize(
    ("prose", "damage"),
    [
        ("Spray: DC 15 to disable; save or take 2d10 acid damage for 1d4 rounds", "2d10"),
        ("Rune: save or become incapacitated for 1d4 rounds", ""),
        ("Block Trap (5d6 damage)", "5d6"),
        ("Darts (Thievery DC 17 to disable, Attack +11 vs. AC, Damage 3d6+4, 63 xp)", "3d6 + 4"),
        ("Arrow: CR 1; Atk +10 ranged (1d6/x3, arrow)", "1d6"),
        ("Gas: sleep (2d4 rounds)", ""),
    ],
)
def test_damage_as_each_edition_writes_it(prose, damage):
    heist = imported(donjon("11", contents={1: {"detail": {"trap": [prose], "monster": ["2 x Orc", "--", "9 gp"]}}}))
    assert [hazard.damage for hazard in heist.hazards] == [damage]
    assert prose in heist.areas[0].notes and "2 x Orc. 9 gp." in heist.areas[0].notes


def test_a_way_out_keeps_its_lock():
    egress = [{"row": 0, "col": 1, "dir": "east", "type": "room", "room_id": 1}]
    heist = imported(donjon("11L..", {(0, 2): {"desc": "Locked Door"}}, bleed=4, egress=egress))
    assert link(heist, "Room 1", "Entrance").lock
    assert [each.name for each in heist.areas if each.entrance] == ["Entrance"]


def test_a_trap_in_a_corridor_is_on_its_link():
    features = {"a": {"detail": "Scythe: DC 10 to disable; 2d6 damage", "marks": [{"row": 0, "col": 4}]}}
    heist = imported(donjon("11+...+22", corridor_features=features))
    assert [(h.trigger, h.damage, {h.area, h.toward}) for h in heist.hazards] == [("trip_wire", "2d6", names(heist))]
    assert heist.links[0].feet == 50


def test_a_locked_and_a_secret_door_between_the_same_two_places():
    sketch = "1111\nL  S\n....\n+\n22"
    heist = imported(donjon(sketch, {(1, 0): {"desc": "Locked Door"}}))
    assert (sum(way.lock for way in heist.links), sum(way.secret for way in heist.links)) == (1, 1)
    assert sum(square_feet(heist, name) for name in names(heist)) == 100 * len("".join(sketch.split()).replace("S", ""))
    assert link(heist, "Room 1", "Passage 1").secret


def test_a_cave_has_no_doors_and_no_stubs():
    file = donjon(".111..222\n.111..222.\n 33")
    file["settings"]["dungeon_layout"], file["details"]["illumination"] = "Cavernous", "Dark (some carry lights)"
    heist = imported(file)
    assert names(heist) == {"Cave 1", "Cave 2", "Cave 3"} and len(heist.links) == 2
    assert sum(square_feet(heist, name) for name in names(heist)) == 2100
    assert {each.light for each in heist.areas} == {"dark"}


def test_the_wandering_table():
    table = {"1": "3 x Shadow, lost", "2": "Orc (cr 1/2, mm 246) and 2 x Rat (cr 0); easy, 9 xp", "3": "1 x Shadow"}
    rows = imported(donjon("11", wandering_monsters=table)).wandering
    assert [(row.name, row.number) for row in rows] == [("Shadow", "3"), ("Orc and 2 x Rat", "1"), ("Shadow 2", "1")]
