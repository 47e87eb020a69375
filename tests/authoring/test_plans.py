"""Plans: what is drawn stays, the rest is laid out, and no link passes behind an area."""

from itertools import combinations, pairwise
from math import dist
from random import Random

import pytest

import referee_widgets as rw
from referee_widgets.authoring.plans import geometry
from referee_widgets.authoring.plans.survey import drawn_out, plan_of, undrawn


def tangle(seed, areas, extra, **more):
    dice = Random(seed)
    pairs = {(dice.randrange(n), n) for n in range(1, areas) if dice.random() < 0.95}
    pairs |= {tuple(sorted(dice.sample(range(areas), 2))) for _ in range(extra)}
    return rw.Heist(
        name="Tangle",
        areas=[{"name": f"R{n}", "entrance": n % 7 == 0} | more.get(f"R{n}", {}) for n in range(areas)],
        links=[{"a": f"R{a}", "b": f"R{b}"} for a, b in sorted(pairs)],
    )


def two_rooms(b, a="0,0 30,0 30,20 0,20", floor=0, **link):
    areas = [{"name": "A", "shape": a}, {"name": "B", "shape": b, "floor": floor}]
    return plan_of(rw.Heist(name="Two", areas=areas, links=[{"a": "A", "b": "B", **link}]))


def check(heist):
    plan = plan_of(heist)
    boxes = {name: geometry.bounds(room.shape) for name, room in plan.rooms.items()}
    assert not any(geometry.overlap(a, b) for a, b in combinations(boxes.values(), 2))
    corridors = {corridor.link: corridor for corridor in plan.corridors}
    for link in heist.links:
        corridor = corridors.get(link.name)
        ends = (corridor.path[0], corridor.path[-1]) if corridor else [plan.door(link.name, 0).at] * 2
        assert [
            geometry.feet_from(plan.rooms[name].shape, end) for name, end in zip((link.a, link.b), ends, strict=True)
        ] == pytest.approx([0, 0], abs=0.02)
        for leg in pairwise(corridor.path if corridor else ()):
            assert not corridor.leap and not any(geometry.overlap(geometry.bounds(leg), box) for box in boxes.values())


@pytest.mark.parametrize("seed", range(25))
def test_no_link_passes_behind_an_area_however_tangled_the_site(seed):
    check(tangle(seed, 2 + 2 * seed, extra=seed * (seed % 4)))


@pytest.mark.parametrize("seed", range(8))
def test_drawn_areas_stay_and_the_rest_go_round_them(seed):
    drawn = {"R1": {"shape": "3,4 41,4 41,27 3,27"}, "R4": {"shape": "100,0 130,0 130,40 100,40"}}
    check(heist := tangle(seed, 12, 4, **drawn))
    assert plan_of(heist).rooms["R1"].shape == ((3, 4), (41, 4), (41, 27), (3, 27))


def test_a_hall_with_forty_doors_has_them_all():
    names = [f"R{n}" for n in range(40)]
    check(
        rw.Heist(
            name="Hub", areas=[{"name": n} for n in ("Hall", *names)], links=[{"a": "Hall", "b": n} for n in names]
        )
    )


@pytest.mark.parametrize("name", ["manor", "tomb", "mill"])
def test_drawing_a_layout_out_moves_nothing(name):
    def places(heist):
        plan = plan_of(heist)
        return (
            [room.shape for room in plan.rooms.values()],
            [(d.link, d.floor, d.at, d.sign) for d in plan.doors],
            plan.corridors,
        )

    typed = undrawn(rw.heist(name))
    fixed = drawn_out(typed)
    assert all(area.shape for area in fixed.areas) and places(fixed) == places(typed) and drawn_out(fixed) == fixed


def test_a_door_goes_in_the_middle_of_the_shared_wall_unless_it_has_a_place_there():
    beside = "30,10 50,10 50,40 30,40"
    doors = [two_rooms(beside, **at).doors for at in ({}, {"at": "30,12"}, {"at": "300,300"})]
    assert [(door.at, door.angle) for [door] in doors] == [((30, 15), 0), ((30, 12), 0), ((30, 15), 0)]


def test_a_door_between_two_walls_gets_a_short_corridor():
    plan = two_rooms("40,0 60,0 60,20 40,20", at="35,5")
    assert plan.corridors[0].path == ((30, 5), (35, 5), (40, 5)) and plan.door("A – B", 0).at == (35, 5)


def test_stairs_show_on_both_floors():
    plan = two_rooms("0,0 30,0 30,20 0,20", floor=1, at="10,10")
    assert [(d.floor, d.at, d.sign, d.rises) for d in plan.doors] == [
        (0, (10, 10), "stairs", 1),
        (1, (10, 10), "stairs", -1),
    ]


def test_a_label_keeps_inside_a_bent_room():
    bent = ((0, 0), (60, 0), (60, 10), (20, 10), (20, 60), (0, 60))
    middle = geometry.middle(geometry.clearing(bent))
    assert geometry.inside(bent, middle) and dist(geometry.on_wall(bent, middle).at, middle) == 10
