"""A move through several areas, and checks that are tied to a place."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from table import FAIL, ODO, PASS, WREN, game, logged, patrol, said, seen, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.basics.errors import Forbidden

TRAPS = "percentile-traps"
HIDE = a.Declare(skill="hide_in_shadows")


def tomb(at, *faces, party=(WREN,)):
    played = game(rw.heist("tomb").but(patrols=(), things=(), wandering=()), *faces, party=party, rules=TRAPS)
    played.act(a.Put(area=at))
    return played


class TestAreaByArea:
    def test_a_chute_ends_the_run_and_nothing_further_on_goes_off(self):
        played = tomb("Offering room", FAIL)
        events = walk(played, ["Burial chamber"], pace="running")
        assert (wren(played).area, played.state.hazards, played.state.countdowns) == (
            "Cistern",
            {"Tilting floor": "sprung"},
            [],
        )
        assert "lands in Cistern" in said(events) and "Burial" not in said(events)

    def test_those_who_cross_together_are_weighed_together(self):
        played = tomb("False tomb", PASS, PASS, PASS, PASS, party=[WREN, ODO])
        walk(played, ["Antechamber"], pace="standard")
        assert played.state.hazards["Hollow span"] == "sprung"

    def test_a_patrol_sees_a_torch_that_runs_past(self):
        played = game(site(patrols=[patrol("C")]), rules=TRAPS)
        turn(played, a.Kindle("Wren"), a.Move(to="E", pace="running"))
        assert (wren(played).area, seen(played)) == ("E", ["Guard"])

    def test_a_ceiling_stops_a_runner_and_crushes_nobody_who_has_been_moved(self):
        played = tomb("Bridge", FAIL, FAIL, 1, party=[WREN, ODO])
        played.act(a.MarkHazard("Hollow span", "safe"))
        walk(played, ["Burial chamber"], pace="running")
        played.act(a.Put(["Odo"], "Bridge"))
        events = played.act(a.Tick())
        assert [(m.area, m.hp) for m in played.state.party] == [("Antechamber", 0), ("Bridge", 20)]
        assert {event.round for event in events} == {1}

    def test_gas_reaches_only_those_in_its_area(self):
        played = game(site(hazards=[{"name": "Gas", "area": "B", "trap": "gas"}]), 1, 2, party=[WREN, ODO])
        turn(played, a.Move(["Wren"], "B"))
        with pytest.raises(Forbidden, match="Gas is in B"):
            played.act(a.Engulf("Odo"))

    def test_a_link_that_is_blocked_ahead_stops_the_run(self):
        played = game(site(hazards=[{"name": "Gate", "area": "B", "toward": "C", "blocks": True}]))
        assert "B – C is blocked" in said(walk(played, "D", pace="running")) and wren(played).area == "B"

    def test_the_log_puts_someone_who_is_held_where_they_are(self):
        cage = {"name": "Cage", "area": "A", "trigger": "prize", "holds": True}
        events = turn(game(site(hazards=[cage], goal={"area": "A"})), a.Take(), a.Move(to="B"))
        assert "still at A" in said(events) and "now at" not in said(events)

    def test_anyone_can_run_but_under_odnd_never_silently(self):
        played = game(site(patrols=[patrol("C")]))
        assert "Nobody moves silently" in said(played.act(a.Move(to="E", sneak=True, pace="running")))
        turn(played)
        assert (wren(played).area, seen(played)) == ("E", ["Guard"])

    @given(st.randoms(use_true_random=True))
    def test_it_meets_the_same_hazards_as_single_steps_would(self, dice):
        hazards = []
        for n in range(dice.randint(1, 5)):
            at = dice.randrange(5)
            hazard = {"name": f"H{n}", "area": "ABCDE"[at], "creatures": dice.randint(2, 3)}
            hazard["trigger"] = dice.choice(["enter", "door", "sound", "slab", "trip_wire", "procedure", "weight"])
            hazard |= dice.choice([{}, {"toward": "ABCDE"[at - 1 if at else 1]}])
            hazards.append(hazard | dice.choice([{"damage": "1"}, {"damage": "2"}, {"holds": True}, {"chute_to": "F"}]))
        hazards = [each for each in hazards if (each["trigger"], each["area"]) != ("weight", "A")]
        heist = site("ABCDEF", hazards=hazards)
        runner, walker = (game(heist, party=[WREN, ODO]) for _ in range(2))
        turn(runner, a.Move(to="E", pace="running"))
        for here, there in zip("ABCD", "BCDE", strict=True):
            if going := [m.name for m in walker.state.party if m.able and m.area == here]:
                turn(walker, a.Move(going, there))
        assert runner.state.hazards == walker.state.hazards
        assert [(m.area, m.hp, m.able) for m in runner.state.party] == [
            (m.area, m.hp, m.able) for m in walker.state.party
        ]


class TestChecksStayWhereTheyAre:
    def test_a_lock_cannot_be_picked_from_afar(self):
        played = game(site(links={"CD": {"lock": True}}))
        for kind in (a.Declare, a.CheckNow):
            with pytest.raises(Forbidden, match="not at C – D"):
                played.act(kind(skill="open_locks", obstacle="C – D"))

    def test_a_declared_check_lapses_if_the_character_is_moved(self):
        played = game(site(links={"AB": {"lock": True}}))
        assert "no roll" in said(turn(played, a.Declare(skill="open_locks"), a.Put(area="E")))
        assert not played.state.opened

    def test_a_disarm_that_fails_now_fires_now(self):
        needle = {"name": "It", "area": "B", "trap": "poison_needle", "trigger": "door"}
        played = game(site(hazards=[needle]), FAIL, FAIL, 3, rules=TRAPS)
        played.act(a.MarkHazard("It"), a.CheckNow(skill="remove_traps"))
        assert (played.state.hazards, wren(played).hp) == ({"It": "sprung"}, 17)

    def test_whoever_fumbles_the_prize_first_sets_it_off(self):
        cage = {"name": "Cage", "area": "A", "trigger": "prize", "booby": True, "holds": True}
        played = game(site("A", hazards=[cage]), FAIL, party=[WREN, ODO])
        turn(played, a.Declare(skill="pick_pockets", obstacle="the prize"))
        assert (played.state.prize, wren(played).held_by, played.state.hazards) == ("Wren", "Cage", {"Cage": "sprung"})

    def test_allowing_a_lock_that_has_beaten_someone_allows_the_attempt(self):
        played = game(site(links={"AB": {"lock": True}}), FAIL, FAIL, PASS, rules="bx")
        walk(played, "B")
        assert "lets Wren try" in said(played.act(a.Move(to="B", allow=True)))
        turn(played, a.Wait())
        assert not played.state.opened
        assert [bool(walk(played, "B", allow=True)) and wren(played).area for _ in range(2)] == ["A", "B"]

    def test_hiding_again_neither_rolls_for_nor_exposes_someone_who_is_hidden(self):
        played = game(None, PASS, FAIL, PASS, party=[WREN, ODO])
        turn(played, HIDE)
        turn(played, HIDE)
        played.act(a.CheckNow(skill="hide_in_shadows"))
        assert [m.hidden for m in played.state.party] == [True, True] and not played.script.faces

    def test_a_declared_sneak_is_not_said_to_be_missing(self):
        played = game(None, PASS)
        played.act(a.Declare(skill="move_silently", modifier=10))
        assert "no check left" not in said(played.act(a.Move(to="B", sneak=True)))
        assert len(logged(turn(played), "checked")) == 1
