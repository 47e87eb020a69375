"""Percentile traps: each modifier, trigger and trap."""

from collections import Counter

import pytest
from table import FAIL, ODO, PASS, WREN, effects, game, said, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.authoring.trap_words import carried_over
from referee_widgets.basics.errors import Forbidden

TRAPS = "percentile-traps"


def trapped(trap, trigger="slab", *faces, party=(WREN,), links=None, rules=TRAPS, **hazard):
    hazards = [{"name": "It", "area": "B", "trap": trap, "trigger": trigger, **hazard}]
    return game(site(links=links, hazards=hazards), *faces, party=party, rules=rules)


def even(*wounds):
    return pytest.approx({each: n / len(wounds) for each, n in Counter(wounds).items()})


@pytest.mark.parametrize(
    ("trap", "pace", "spot", "setter", "avoid"),
    [
        ("pit", "cautious", False, False, 40),
        ("pit", "standard", False, False, 30),
        ("pit", "running", False, False, 20),
        ("poison_needle", "careful", False, False, 40),
        ("poison_needle", "careless", False, False, 30),
        ("poison_needle", "Reckless", False, False, 20),
        ("pit", "cautious", True, False, 50),
        ("pit", "cautious", False, True, 20),
        ("pit", "running", True, True, 10),
    ],
)
def test_modifiers(trap, pace, spot, setter, avoid):
    assert rw.trap_odds(TRAPS, trap, WREN.but(spot_trap=spot), pace, setter)[0] == pytest.approx(avoid / 100)


def test_a_chance_stays_within_nought_and_a_hundred():
    assert 0 not in rw.trap_odds(TRAPS, "pit", WREN.but(initiative=5), "running")
    assert rw.trap_odds(TRAPS, "pit", WREN.but(initiative=100)).to_dict() == {0: 1}


@pytest.mark.parametrize(
    ("trap", "sheet", "wounds"),
    [
        ("missile", {"toughness": 4, "armour": 1}, (0, 0, 1, 2, 3, 4)),
        ("pendulum", {"toughness": 3, "armour": 1}, range(1, 7)),
        ("deadfall", {"toughness": 4}, range(1, 7)),
        ("animal_trap", {"toughness": 3, "armour": 5, "leg_armour": 0}, range(1, 7)),
        ("mantrap", {"toughness": 3, "armour": 2}, range(2, 8)),
        ("pit", {"toughness": 9, "armour": 5}, range(4, 10)),
        ("Poison gas", {"toughness": 9}, range(1, 5)),
        ("ceiling_lowers", {"wounds": 7}, [7]),
        ("blocks", {}, [0]),
        ("chute", {}, [0]),
    ],
)
def test_damage(trap, sheet, wounds):
    assert rw.trap_odds(TRAPS, trap, rw.Character("X", initiative=0, **sheet)).to_dict() == even(*wounds)


def test_the_spiked_pit_has_a_second_test():
    expected = Counter({0: 0.5})
    for fall in range(4, 10):
        expected[fall] += 0.25 / 6
        for die in range(1, 7):
            expected[fall + die - 1] += 0.25 / 36
    assert rw.trap_odds(TRAPS, "spiked_pit", WREN).to_dict() == pytest.approx(dict(expected))
    for faces, hp in [((50,), 20), ((51, 4, 50), 14), ((51, 4, 51, 3), 12)]:
        walk(played := trapped("spiked_pit", "slab", *faces), "B")
        assert (wren(played).hp, played.script.faces) == (hp, [])


@pytest.mark.parametrize(("harm", "mean"), [("non-lethal", 91 / 36), ("standard", 3.5), ("Supernatural", 161 / 36)])
def test_hazard_classes(harm, mean):
    odds = rw.trap_odds("odnd", harm, WREN)
    assert (odds * odds.index).sum() == pytest.approx(mean)


@pytest.mark.parametrize("trap", ["missile", "mantrap", "spiked_pit", "poison_needle"])
def test_sprung_traps_agree_with_the_odds(trap):
    sturdy, harms = WREN.but(hit_points=99), []
    played = rw.Game(site(), [sturdy], TRAPS, seed=4)
    for _ in range(300):
        played.act(a.Correct("Wren", hp=99), a.SpringTrap(trap, pace="standard"))
        harms.append(99 - wren(played).hp)
    odds = rw.trap_odds(TRAPS, trap, sturdy, "standard")
    mean = (odds * odds.index).sum()
    assert set(harms) <= set(odds.index)
    assert abs(sum(harms) / 300 - mean) < 3.5 * ((odds * (odds.index - mean) ** 2).sum() / 300) ** 0.5


class TestTriggers:
    def test_door_catches_whoever_opens_it(self):
        played = trapped("missile", "door", FAIL, 6, toward="C", party=[WREN, ODO])
        walk(played, "B")
        turn(played, a.Move(["Odo"], "C"), a.Move(["Wren"], "C"))
        assert [m.hp for m in played.state.party] == [20, 16]

    def test_picking_its_lock_opens_a_door(self):
        played = trapped("poison_needle", "door", PASS, FAIL, 3, toward="A", links={"AB": {"lock": True}})
        turn(played, a.Declare(skill="open_locks"))
        assert (wren(played).area, wren(played).hp) == ("A", 17)

    def test_procedure_fires_unless_the_steps_are_followed(self):
        assert "goes off" in said(walk(trapped("missile", "procedure", PASS), "B"))
        assert "goes off" not in said(turn(trapped("missile", "procedure"), a.MarkHazard("It", "safe"), a.Move(to="B")))

    def test_sound_hears_any_move_that_is_not_silent(self):
        played = trapped("missile", "sound", PASS, FAIL, PASS)
        assert "goes off" not in said(walk(played, "B", sneak=True) + turn(played))
        assert "goes off" in said(walk(played, "C", sneak=True))

    def test_slab_is_not_fooled_by_silence(self):
        assert "goes off" in said(walk(trapped("missile", "slab", PASS, PASS), "B", sneak=True))

    def test_trip_wire_is_on_its_link_only_and_works_both_ways(self):
        played = trapped("missile", "trip_wire", PASS, toward="C")
        assert "goes off" not in said(walk(played, "B"))
        played.act(a.Put(area="C"))
        assert "goes off" in said(walk(played, "B"))

    def test_weight_counts_who_is_there(self):
        played = trapped("missile", "weight", PASS, PASS, creatures=2, party=[WREN, ODO])
        assert "goes off" not in said(turn(played, a.Move(["Wren"], "B")))
        assert "goes off" in said(turn(played, a.Move(["Odo"], "B")))

    @pytest.mark.parametrize(("pace", "to", "chance"), [("standard", "C", "40%"), ("running", "E", "30%")])
    def test_a_faster_pace_covers_more_links_and_meets_what_lies_between(self, pace, to, chance):
        played = trapped("missile", "slab", PASS)
        assert chance in said(walk(played, to, pace=pace)) and wren(played).area == to


class TestEffects:
    def test_blocks_close_a_link_even_if_dodged(self):
        walk(played := trapped("blocks", "slab", PASS, toward="C"), "B")
        with pytest.raises(Forbidden, match="blocked"):
            played.act(a.Move(to="C"))

    def test_a_chute_moves_its_victim(self):
        walk(played := trapped("chute", "slab", FAIL, PASS, chute_to="E", party=[WREN, ODO]), "B")
        assert [m.area for m in played.state.party] == ["E", "B"] and effects(wren(played)) == ["may have lost gear"]

    def test_a_mantrap_injures(self):
        walk(played := trapped("mantrap", "slab", FAIL, 1), "B")
        assert (wren(played).hp, effects(wren(played))) == (17, ["probable leg injury"])

    def test_a_ceiling_counts_down_inside_the_round_and_crushes_whoever_is_left(self):
        walk(played := trapped("ceiling_lowers", "slab", FAIL, FAIL, 3, party=[WREN, ODO]), "B")
        with pytest.raises(rw.RulesError, match="counting down"):
            turn(played)
        played.act(a.Tick(), a.LetOut("Odo"), a.Tick())
        assert wren(played).hp == 20
        played.act(a.Tick())
        assert ([m.hp for m in played.state.party], played.state.countdowns, played.state.round) == ([0, 20], [], 2)

    def test_gas_spreads_a_yard_a_round_and_reaches_whom_the_referee_says(self):
        walk(played := trapped("gas", "slab", FAIL, 4, PASS, 2, 1, party=[WREN, ODO]), "B")
        assert "3 yards" in said(played.act(a.Tick())) and "4 yards" in said(played.act(a.Tick()))
        played.act(a.Engulf("Odo"), a.Tick())
        assert ([m.hp for m in played.state.party], played.state.countdowns) == ([16, 19], [])

    def test_the_other_gases(self):
        walk(blind := trapped("blinding_gas", "slab", FAIL, 5, 1), "B")
        assert effects(wren(blind)) == ["blind for 5 min"]
        turn(blind, a.Tick(), a.Tick())
        assert not wren(blind).effects
        walk(asleep := trapped("knockout_gas", "slab", FAIL, 1), "B")
        assert not wren(asleep).able and wren(asleep).hp == 20
        walk(mad := trapped("insanity_gas", "slab", FAIL, 1), "B")
        assert effects(wren(mad)) == ["insanity points"]


class TestBoobyTraps:
    SEARCH, DISARM = a.Declare(skill="search"), a.Declare(skill="remove_traps")

    def test_spot_trap_is_needed(self):
        with pytest.raises(Forbidden, match="Spot Trap"):
            trapped("poison_needle", "door", party=[ODO]).act(self.SEARCH)

    def test_found_by_initiative_and_disarmed_by_dexterity(self):
        played = trapped("poison_needle", "door", 41, 40, 50)
        search = a.Declare(skill="search", obstacle="A – B")
        for order, status in [(search, None), (search, "found"), (self.DISARM, "safe")]:
            turn(played, order)
            assert played.state.hazards.get("It") == status

    def test_a_failed_disarm_sets_it_off(self):
        played = trapped("poison_needle", "door", 51, FAIL, 2)
        turn(played, a.MarkHazard("It"), self.DISARM)
        assert (played.state.hazards["It"], wren(played).hp) == ("sprung", 18)

    def test_a_large_trap_is_disarmed_only_on_the_referees_say(self):
        with pytest.raises(Forbidden, match="referee's say"):
            trapped("pit").act(a.MarkHazard("It"), self.DISARM)

    def test_the_traps_section_decides_even_when_skills_are_dealt(self):
        hazards = [{"name": "It", "area": "B", "trap": "poison_needle"}]
        played = game(site(hazards=hazards), 50, rules="cards", traps={"percentile": True})
        turn(played, a.MarkHazard("It"), self.DISARM)
        assert played.state.hazards["It"] == "safe"


class TestCarryingOver:
    def test_a_trap_keeps_its_damage_under_odnd_with_default_characteristics(self):
        walk(played := trapped("pendulum", "slab", 2, party=[rw.Character("Wren")], rules="odnd"), "B")
        assert wren(played).hp == 6 - (2 + 4 - 3) and "Trap-table damage stays" in carried_over(played.site)[0]

    def test_a_hazard_keeps_its_class_under_percentile_rules(self):
        walk(played := trapped("", "enter", FAIL, 5, harm="standard"), "B")
        assert wren(played).hp == 15 and "OD&D damage stays" in carried_over(played.site)[0]

    def test_a_new_row_needs_no_code_and_a_dropped_row_still_plays(self):
        log = {"name": "Log", "strength": 5, "wounds": "2", "holds": True}
        hazards = [{"name": "It", "area": "B", "trap": "log"}, {"name": "Pit", "area": "B", "trap": "pit"}]
        played = game(site(hazards=hazards), 1, 6, traps={"table": {"log": log}}, remove=["traps.table.pit"])
        walk(played, "B")
        assert (wren(played).hp, wren(played).held_by) == (20 - 2 - 2 - 4, "It")

    @pytest.mark.parametrize("rules", ["odnd", "cards", "d12", TRAPS, "bx", "adnd", "basic-fantasy", "hyperborea"])
    @pytest.mark.parametrize("heist", ["manor", "tomb", "mill"])
    def test_every_shipped_heist_can_be_won_under_every_ruleset(self, heist, rules):
        assert rw.simulate(heist, rw.sample_party(), rules, runs=12)["won"].any()
