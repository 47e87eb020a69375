from itertools import pairwise
from random import Random

import pytest
from importing.sites.checks import area, imported, link
from site_files import GRIDS, KEYED, donjon, house, one_page_grid, universal
from table import WREN, site

import referee_widgets as rw
from referee_widgets.analysis.heists.stocked import nearest_stock
from referee_widgets.analysis.heists.tweaks import Tweaks
from referee_widgets.authoring.catalogue import catalogue
from referee_widgets.authoring.heist_review import warnings
from referee_widgets.authoring.roll_heist import reroll
from referee_widgets.rules.engine.site import Site

POSTED = [{"name": "Guard", "route": ["C"]}]
AWKWARD = "graph TD\nA -- one-way --> B\nB -- barred --- C\nC -. secret .- A\nA -- climb --- D\nA --- E\nE --- F\n"


def check_routes(heist):
    for patrol in heist.patrols:
        for a, b in pairwise((*patrol.route, patrol.route[0])):
            if a != b:
                way = link(heist, a, b)
                assert not (way.secret or way.climb or way.one_way or way.barred or way.sign == "window")


@pytest.mark.parametrize("file", [house(), one_page_grid(4, 3), AWKWARD, KEYED, universal([], [])], ids=range(5))
@pytest.mark.parametrize("rules", ["odnd", "percentile-traps"])
def test_it_rolls_by_the_rules_numbers_on_real_routes(file, rules):
    bare = imported(file)
    for seed in range(12):
        heist = rw.stock(bare, None, rules=rules, seed=seed)
        assert 1 <= len(heist.patrols) <= 6 and 2 <= len(heist.hazards) <= 10 and heist.reward
        assert (heist.areas, heist.links) == (bare.areas, bare.links) and not Site(heist, rw.ruleset(rules)).problems()
        assert rw.find_gap(heist, rules)
        check_routes(heist)


def test_what_the_site_has_is_kept_and_its_monsters_patrol():
    bare = imported(donjon("11T22+33", wandering_monsters={"1": "2 x Ghoul"}))
    heist = rw.stock(bare, None)
    assert heist.hazards == bare.hazards and all(patrol.name.startswith("Ghoul") for patrol in heist.patrols)
    assert rw.stock(heist, None, seed=2) == heist


def test_the_goal_of_a_large_site_is_a_room_within_an_evenings_walk():
    heist = rw.stock(imported(GRIDS["donjon"](20, 10)), None)
    assert heist.goal.area.startswith("Room") and not area(heist, heist.goal.area).exit
    assert 5 <= len(rw.find_gap(heist.but(patrols=[])).legs) <= 30


def test_the_difficulty_is_the_one_asked_for():
    bare, party = imported(one_page_grid(4, 2)), [rw.Character("Wren", level=5, hit_points=20)]
    wins = {}
    for level in ("easy", "hard"):
        heist = rw.stock(bare, level, party)
        wins[level] = rw.simulate(heist, party, "odnd", runs=300, seed=9)["won"].mean()
        assert warnings(Site(heist, rw.ruleset())) == []
        check_routes(heist)
    assert wins == pytest.approx({"easy": 0.8, "hard": 0.3}, abs=0.12)


def test_a_roll_that_cannot_be_tuned_gives_way_to_the_next():
    bare = site("ABC", goal={"kind": "explore"})
    at_the_door, behind_a_lock = (
        Site(site("ABC", {"BC": {"lock": True}}, goal={"kind": "reach", "area": area}), rw.ruleset()) for area in "AC"
    )
    tuned = nearest_stock(
        bare.but(patrols=POSTED, hazards=[{"name": "Pit", "area": "A"}]),
        [at_the_door, behind_a_lock],
        [WREN],
        1 - 0.65**5,
    )
    assert (tuned.heist.goal.area, tuned.heist.deadline) == ("C", 6)


def test_a_difficulty_that_is_out_of_reach_is_not_passed_off_as_reached():
    certain = site("ABC", {"BC": {"lock": True}}, POSTED, goal={"kind": "reach", "area": "A"}, deadline=9)
    with pytest.warns(UserWarning, match="30% could not be reached. The nearest that it came was 100%"):
        rw.stock(certain.but(hazards=[{"name": "Pit", "area": "C"}]), "hard", WREN)


def tweaked(heist, dial, seed=0):
    tweaks = Tweaks(Site(heist, rw.ruleset()), heist, [], [], [], Random(seed))
    return [series[-1] for series in getattr(tweaks, dial)(True) if series]


@pytest.mark.parametrize("file", [house(), AWKWARD], ids=range(2))
def test_tuned_and_rerolled_patrols_keep_to_real_routes(file):
    heist = rw.stock(imported(file), None, seed=1)
    for seed in range(5):
        for each in (*tweaked(heist, "patrols", seed), *tweaked(heist, "routes", seed)):
            check_routes(each)
        check_routes(reroll(heist, "patrols", rw.ruleset(), seed))


def test_a_patrol_that_tuning_adds_is_like_the_others():
    lair = rw.stock(imported(donjon("11+22+33", wandering_monsters={"1": "2 x Ghoul"})), None)
    assert tweaked(lair, "patrols")[0].patrols[-1].name.startswith("Ghoul")
    for seed in range(6):
        harder = tweaked(rw.stock(imported(one_page_grid(3, 2)), None, seed=seed), "patrols")[0]
        names = {patrol.name.rstrip(" 0123456789") for patrol in harder.patrols}
        assert any(names <= set(theme.patrols) for theme in catalogue().themes)


def test_tuning_locks_no_open_way_or_stair():
    locked = {way.sign for each in tweaked(imported(house()), "locks") for way in each.links if way.lock}
    assert locked == {"door", "window"}


def test_an_empty_party_is_not_taken_for_the_sample_one():
    with pytest.raises(rw.RulesError, match="The party is empty"):
        rw.stock("manor", party=[])
