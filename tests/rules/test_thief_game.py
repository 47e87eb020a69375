"""Each rule and ruling of the Thief Game, with scripted dice."""

import pytest
from table import FAIL, ODO, PASS, WREN, game, patrol, said, seen, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.basics.errors import Forbidden
from referee_widgets.rules.engine.alarm import ladder
from referee_widgets.rules.engine.patrols import forecast

HIDE = a.Declare(skill="hide_in_shadows")
OUT = "Off site"


def sweeps(played, rounds, name="Guard"):
    return ["".join(each[name]) for each in forecast(played.site, played.state, rounds)]


class TestRound:
    def test_it_lasts_ten_minutes(self):
        turn(played := game(), times=7)
        assert (played.state.round, played.state.clock) == (8, "1:10")

    def test_orders_do_nothing_until_the_turn_and_then_checks_patrols_and_hazards_go_in_order(self):
        played = game(
            site(patrols=[patrol("B")], hazards=[{"name": "Spike", "area": "B", "harm": "standard"}]), FAIL, 4
        )
        played.act(a.Move(to="B", sneak=True))
        assert (wren(played).area, played.script.shown) == ("A", {})
        assert [event.kind for event in turn(played)] == ["check", "move", "patrol", "hazard", "hazard"]

    def test_popcorn_order_is_once_each_and_sets_the_order_of_checks(self):
        played = game(None, PASS, FAIL, party=[WREN, ODO])
        played.act(a.NameNext("Odo"), a.Declare(["Odo"], "hide_in_shadows"))
        with pytest.raises(rw.RulesError, match="already acted"):
            played.act(a.NameNext("Odo"))
        played.act(a.NameNext("Wren"), a.Declare(["Wren"], "hide_in_shadows"))
        assert played.state.acted == ["Odo", "Wren"]
        turn(played)
        assert [m.hidden for m in played.state.party] == [False, True] and played.state.acted == []

    def test_a_turn_is_one_check_unless_the_referee_allows_more(self):
        played = game()
        played.act(a.Declare(skill="hear_noise"))
        with pytest.raises(Forbidden, match="this turn's check"):
            played.act(a.Declare(skill="search"))
        played.act(a.Declare(skill="search", allow=True))
        assert len(wren(played).checks) == 2

    def test_the_whole_party_moves_as_one_step(self):
        played = game(party=[WREN, ODO])
        turn(played, a.Move(to="B"))
        assert [m.area for m in played.state.party] == ["B", "B"] and played.head.at == 2

    def test_an_unlinked_area_is_out_of_reach(self):
        with pytest.raises(rw.RulesError, match="No open link"):
            game().act(a.Move(to="C"))

    def test_a_long_link_takes_rounds_in_the_area_left_behind(self):
        played = game(site(links={"AB": {"feet": 70}}))
        turn(played, a.Move(to="B"), times=2)
        assert wren(played).area == "A"
        turn(played)
        assert wren(played).area == "B"

    def test_a_sneak_lasts_the_length_of_a_long_link(self):
        played = game(site(links={"AB": {"feet": 90}}, patrols=[patrol("B")]), FAIL, FAIL, PASS)
        turn(played, a.Move(to="B", sneak=True), times=3)
        assert (wren(played).area, seen(played), wren(played).checks) == ("B", [], [])

    def test_whoever_cannot_climb_stays_behind(self):
        played = game(site(links={"AB": {"climb": True}}), PASS, party=[WREN, ODO.but(heavy_armour=True)])
        assert "stay behind" in said(played.act(a.Move(to="B", sneak=True)))
        turn(played)
        assert [m.area for m in played.state.party] == ["B", "A"]

    def test_short_links_add_up_to_thirty_feet(self):
        played = game(site(links={"AB": {"feet": 10}, "BC": {"feet": 20}}))
        walk(played, "C")
        assert wren(played).area == "C"

    def test_a_failed_lock_cancels_the_move_and_can_be_tried_next_round(self):
        played = game(site(links={"AB": {"lock": True}}), 36, 35, party=[ODO, WREN])
        assert "Wren · Open Locks" in said(walk(played, "B"))
        assert [m.area for m in played.state.party] == ["A", "A"]
        walk(played, "BAB")
        assert [m.area for m in played.state.party] == ["B", "B"]

    def test_each_climbs_for_themselves(self):
        played = game(site(links={"AB": {"climb": True}}), PASS, FAIL, party=[WREN, ODO])
        walk(played, "B")
        assert [m.area for m in played.state.party] == ["B", "A"]

    def test_the_switch_lets_a_failure_through(self):
        walk(played := game(site(links={"AB": {"lock": True}}), FAIL, rounds={"failure_stops_move": False}), "B")
        assert wren(played).area == "B"

    @pytest.mark.parametrize(("light", "rounds"), [("torch", 6), ("lantern", 24)])
    def test_lights_are_free_and_burn_down_only_while_lit(self, light, rounds):
        played = game()
        played.act(a.Kindle("Wren", light))
        assert played.state.acted == []
        turn(played, times=rounds - 1)
        turn(played, a.Kindle("Wren", "none"), times=3)
        played.act(a.Kindle("Wren", light))
        assert wren(played).fuel[light] == 1
        assert "burns out" in said(turn(played)) and wren(played).lit is None

    def test_wandering_monsters_are_off_by_default_and_one_in_six_when_on(self):
        assert "nothing else happens" in said(turn(game()))
        played = game(None, 2, 1, 3, 3, 4, 4, wandering={"on": True})
        assert [turn(played)[0].verdict, turn(played)[0].verdict] == [False, True]


class TestSkills:
    @pytest.mark.parametrize(
        ("roll", "equal", "passes"), [(35, True, True), (36, True, False), (35, False, False), (34, False, True)]
    )
    def test_an_equal_roll_succeeds(self, roll, equal, passes):
        assert (
            game(None, roll, checks={"equal_succeeds": equal}).act(a.CheckNow(skill="Open Locks"))[0].verdict == passes
        )

    @pytest.mark.parametrize(
        ("level", "changes", "modifier", "working"),
        [
            (3, {}, 0, "35% = 20 + 3 HD × 5)"),
            (3, {}, -10, "25% = 20 + 3 HD × 5 − 10 modifier"),
            (1, {"checks": {"first_level_counts": False}}, 0, "20% = 20 + 0 HD × 5"),
            (20, {}, 0, "100% = 20 + 20 HD × 5, at most 100"),
        ],
    )
    def test_the_chance_is_itemised(self, level, changes, modifier, working):
        played = game(None, 50, party=[rw.Character("Wren", level)], **changes)
        assert working in said(played.act(a.CheckNow(skill="climb", modifier=modifier)))

    def test_a_chance_in_tenths_is_rolled_on_a_finer_die(self):
        played = game(None, 991, 992, party=[rw.Character("Wren", 11)], rules="adnd")
        assert [played.act(a.CheckNow(skill="climb"))[0].verdict for _ in range(2)] == [True, False]

    @pytest.mark.parametrize(
        ("level", "victim", "chance"), [(5, 8, "25%"), (5, 5, "40%"), (14, 0, "99%"), (14, 11, "95%")]
    )
    def test_bx_pockets(self, level, victim, chance):
        played = game(None, 50, party=[rw.Character("Wren", level)], rules="bx")
        assert f"; {chance}" in said(played.act(a.CheckNow(skill="pick_pockets", victim=victim)))

    @pytest.mark.parametrize("skill", ["move_silently", "climb"])
    def test_heavy_armour(self, skill):
        with pytest.raises(Forbidden, match="Heavy armour"):
            game(party=[WREN.but(heavy_armour=True)]).act(a.Declare(skill=skill))

    def test_a_group_check_leaves_out_those_who_cannot_and_says_why(self):
        events = game(None, PASS, party=[WREN.but(heavy_armour=True), ODO]).act(a.CheckNow(skill="move_silently"))
        assert "Heavy armour" in events[0].text and events[1].text.startswith("Odo")

    def test_hiding_needs_gloom(self):
        with pytest.raises(Forbidden, match="brightly lit"):
            game(site(light={"A": "bright"})).act(HIDE)
        with pytest.raises(Forbidden, match="holding a lit torch"):
            game().act(a.Kindle("Wren"), HIDE)
        assert "no roll" in said(turn(game(), HIDE, a.Kindle("Wren")))

    def test_a_trap_must_be_found_and_not_yet_sprung_to_be_removed(self):
        played = game(site(hazards=[{"name": "Spike", "area": "B", "harm": "standard"}]), 2, 1, FAIL, PASS)
        remove = a.Declare(skill="remove_traps", obstacle="Spike")
        turn(played, search := a.Declare(skill="search", obstacle="A – B"))
        with pytest.raises(Forbidden, match="has to be found"):
            played.act(remove)
        assert "finds Spike" in said(turn(played, search))
        turn(played, remove)
        turn(played, remove)
        walk(played, "B")
        assert (played.state.hazards, wren(played).hp) == ({"Spike": "safe"}, 20)
        with pytest.raises(Forbidden, match="already gone off"):
            played.act(a.MarkHazard("Spike", "sprung"), remove)

    def test_hearing_lists_what_is_linked_or_due_next_round(self):
        patrols = [patrol("B", name="Near"), patrol("DBD", 3, name="Due"), patrol("E", name="Far")]
        hazards = [{"name": "Spike", "area": "B"}, {"name": "Pit", "area": "C"}]
        heard = said(turn(game(site(patrols=patrols, hazards=hazards), 2), a.Declare(skill="hear_noise")))
        assert "Near in B" in heard and "Due, due in B next round" in heard and "Spike" in heard
        assert "Far" not in heard and "Pit" not in heard

    @pytest.mark.parametrize("rules", ["bx", "adnd", "basic-fantasy", "hyperborea"])
    def test_in_the_baselines_a_failed_lock_waits_for_the_next_level(self, rules):
        played = game(site(links={"AB": {"lock": True}}), 12 if rules == "hyperborea" else FAIL, PASS, rules=rules)
        walk(played, "B")
        with pytest.raises(Forbidden, match="until gaining a level"):
            played.act(a.Move(to="B"))
        played.act(a.Enlist(WREN.but(level=4).brief()))
        walk(played, "B")
        assert wren(played).area == "B"


class TestPatrols:
    @pytest.mark.parametrize(
        ("plan", "expected"),
        [
            (patrol("ABCDE", 2), ["ABC", "DE", "ABC"]),
            (patrol("ABCDE", 1), ["ABCDE"] * 2),
            (patrol("ABCDE", 3), ["AB", "CD", "E"]),
            (patrol("AB", 3), ["A", "A", "B", "A"]),
            (patrol("ABCDE", 2, split=[1, 4]), ["A", "BCDE"]),
            (patrol("ABC", 3, start=2), ["C", "A", "B"]),
        ],
    )
    def test_the_schedule(self, plan, expected):
        assert sweeps(game(site(patrols=[plan])), len(expected)) == expected

    def test_moving_needs_move_silently(self):
        for faces, sneak, found in [((), False, True), ((FAIL,), True, True), ((PASS,), True, False)]:
            walk(played := game(site(patrols=[patrol("B")]), *faces), "B", sneak=sneak)
            assert bool(seen(played)) == found

    def test_staying_put_needs_hiding_and_silence_is_no_help(self):
        for order, face, found in [
            (HIDE, PASS, False),
            (HIDE, FAIL, True),
            (a.Declare(skill="move_silently"), PASS, True),
        ]:
            turn(played := game(site(patrols=[patrol("A")]), face), order)
            assert bool(seen(played)) == found

    @pytest.mark.parametrize(("then", "faces"), [(a.Declare(skill="hear_noise"), [6]), (a.Move(to="B"), [])])
    def test_hiding_lasts_until_the_character_does_something(self, then, faces):
        played = game(site(patrols=[patrol("AB")]), PASS, *faces)
        turn(played, HIDE, times=4)
        assert not seen(played)
        turn(played, then)
        assert seen(played)

    @pytest.mark.parametrize("switch", [True, False])
    def test_swapping_areas_counts_as_being_swept(self, switch):
        played = game(site(patrols=[patrol("AB", 2)]), patrols={"swap_is_sweep": switch})
        walk(played, "B")
        assert bool(seen(played)) == switch

    def test_following_a_patrol_is_no_swap(self):
        walk(played := game(site(patrols=[patrol("CB", 2)])), "B")
        assert not seen(played)

    def test_a_light_is_always_seen(self):
        played = game(site(patrols=[patrol("B")]), PASS)
        assert "always seen" in said(turn(played, a.Kindle("Wren"), a.Move(to="B", sneak=True))) and seen(played)


def alarmed(*faces, **changes):
    """The Guard discovers Wren in B in round 1, while the Dog is at the far end."""
    played = game(site(patrols=[patrol("CBA"), patrol("E", name="Dog")]), *faces, **changes)
    walk(played, "B")
    return played


class TestAlarm:
    def test_the_ladder(self):
        played = alarmed()
        assert played.state.trail.patrols["Guard"] == ("C", "B") and not played.state.alarm
        assert ladder(played.site, played.state).rungs == {"seen": 1, "raised": 2, "gathered": 4, "combat": 5}
        assert sweeps(played, 3, "Dog") == ["E", "D", "CB"]
        assert "raises the alarm" in said(turn(played))
        turn(played)
        assert played.state.guard("Dog").at == "D"
        turn(played)
        assert played.state.guard("Dog").at == "B" and not played.state.outcome
        assert "attacks" in said(turn(played)) and (played.state.outcome, played.state.round) == ("lost", 5)

    def test_the_delays_are_editable(self):
        turn(played := alarmed(alarm={"raise_after": 0, "gather_after": 1, "attack_after": 2}), times=2)
        assert (played.state.outcome, played.state.round) == ("lost", 3)

    def test_removed_before_the_alarm_it_raises_none(self):
        turn(played := alarmed(), a.RemovePatrol("Guard"), times=6)
        assert not (played.state.alarm or played.state.outcome)

    def test_removed_after_it_the_others_gather_and_start_a_new_count(self):
        turn(played := alarmed())
        turn(played, a.RemovePatrol("Guard"), times=3)
        assert (played.state.guard("Dog").saw, played.state.alarm, played.state.outcome) == (5, None, "")
        turn(played, times=4)
        assert (played.state.outcome, played.state.round) == ("lost", 9)

    @pytest.mark.parametrize(
        ("pursuit", "hides", "lost"), [(False, FAIL, False), (True, FAIL, True), (True, PASS, False)]
    )
    def test_still_there_and_pursuit(self, pursuit, hides, lost):
        walk(played := alarmed(hides, alarm={"pursuit": pursuit}), "A")
        turn(played, HIDE, times=3)
        assert (played.state.outcome == "lost") == lost

    def test_hiding_in_the_alarm_area_is_no_escape(self):
        turn(played := alarmed(PASS), HIDE, times=4)
        assert played.state.outcome == "lost"

    def test_with_nobody_there_the_schedule_resumes_and_a_discovery_starts_afresh(self):
        walk(played := alarmed(), ["A", OUT])
        turn(played, times=2)
        assert played.state.alarm is None and played.state.trail.patrols == {"Guard": tuple("BCBA"), "Dog": ("B", "E")}
        walk(played, "A")
        assert played.state.guard("Guard").saw == 6

    def test_each_patrol_keeps_its_own_count_until_an_alarm_sounds(self):
        played = game(site(patrols=[patrol("B"), patrol("C", name="Dog")]), alarm={"raise_after": 2})
        walk(played, "BC")
        turn(played, a.RemovePatrol("Guard"))
        assert not played.state.alarm
        turn(played)
        assert (played.state.alarm.by, played.state.alarm.round) == ("Dog", 4)

    def test_later_discoveries_do_not_restart_it(self):
        walk(played := alarmed(), "C")
        assert "Dog discovers" in said(walk(played, "D"))
        assert (played.state.alarm.round, seen(played)) == (2, [])


class TestHazards:
    @pytest.mark.parametrize(
        ("harm", "faces", "damage"),
        [("non_lethal", (5, 2), 2), ("standard", (4,), 4), ("supernatural", (2, 5), 5), ("", (), 0)],
    )
    def test_the_classes_allow_no_roll_and_go_off_once(self, harm, faces, damage):
        played = game(site(hazards=[{"name": "It", "area": "B", "harm": harm}]), *faces)
        walk(played, "BAB")
        assert wren(played).hp == 20 - damage

    def test_the_boulder_blocks_the_way_back_and_grinds_until_the_victim_is_freed(self):
        boulder = {"name": "Boulder", "area": "B", "trigger": "prize", "harm": "standard", "holds": True}
        boulder |= {"blocks": True, "toward": "A", "rolls_through": ["C", "D"]}
        played = game(
            site("ABCD", {"CD": {"feet": 600}}, hazards=[boulder], goal={"area": "B"}), 3, 2, 1, party=[WREN, ODO]
        )
        played.act(a.Put(["Odo"], "D"))
        turn(played, a.Move(["Wren"], "B"), a.Take(["Wren"]))
        assert [m.hp for m in played.state.party] == [17, 20] and played.state.closed == ["A – B"]
        with pytest.raises(rw.RulesError, match="held by Boulder"):
            played.act(a.Move(["Wren"], "C"))
        turn(played)
        assert [m.hp for m in played.state.party] == [15, 19]
        turn(played, a.Free("Wren"), a.Free("Odo"))
        assert [m.hp for m in played.state.party] == [15, 19]
        with pytest.raises(Forbidden, match="blocked"):
            played.act(a.Move(["Wren"], "A"))

    @pytest.mark.parametrize(("faces", "hp"), [((PASS,), 20), ((FAIL, 6), 14)])
    def test_phantom_touch_lifts_the_prize_without_disturbing_it(self, faces, hp):
        played = game(
            site("A", hazards=[{"name": "Plate", "area": "A", "trigger": "prize", "harm": "standard"}]), *faces
        )
        turn(played, a.Declare(skill="pick_pockets", obstacle="The Prize"))
        assert (played.state.prize, wren(played).hp) == ("Wren", hp)

    def test_taking_the_prize_on_the_way_out_still_sets_its_trap_off(self):
        cage = {"name": "Cage", "area": "A", "trigger": "prize", "holds": True}
        turn(played := game(site(hazards=[cage], goal={"area": "A"})), a.Take(), a.Move(to="B"))
        assert (played.state.prize, wren(played).area, wren(played).held_by) == ("Wren", "A", "Cage")

    def test_one_on_the_referees_say_waits_for_it(self):
        walk(
            played := game(site(hazards=[{"name": "It", "area": "B", "trigger": "referee", "damage": "2d6"}]), 3, 4),
            "B",
        )
        played.act(a.SetOff("It"))
        assert wren(played).hp == 13

    def test_at_nought_a_character_is_down_and_with_all_down_the_game_is_lost(self):
        played = game(site(hazards=[{"name": "It", "area": "B", "damage": "23"}]))
        assert "down, and 3 past 0" in said(walk(played, "B"))
        assert (wren(played).hp, played.state.outcome) == (0, "lost")


class TestGoals:
    def test_the_prize_needs_taking_and_everyone_standing_out(self):
        played = game(site("AB"), party=[WREN, ODO])
        turn(played, a.Move(["Wren"], "B"), a.Take())
        turn(played, a.Move(["Wren"], "A"))
        turn(played, a.Move(["Wren"], OUT))
        assert not played.proposed_win
        played.act(a.Correct("Odo", hp=0))
        assert played.proposed_win and not played.state.outcome
        assert "The reward: A map." in said(played.act(a.End(won=True)))
        with pytest.raises(rw.RulesError, match="is won"):
            turn(played)

    def test_leaving_empty_handed_is_no_win(self):
        walk(played := game(), [OUT])
        assert not played.proposed_win

    def test_assassination(self):
        played = game(site(goal={"kind": "assassinate", "patrol": "Guard"}, patrols=[patrol("E")]))
        assert not played.proposed_win
        played.act(a.MarkGoal())
        assert played.proposed_win

    def test_reaching_a_place(self):
        played = game(site(goal={"kind": "reach", "area": "B"}), party=[WREN, ODO])
        turn(played, a.Move(["Wren"], "B"))
        assert not played.proposed_win
        walk(played, "B")
        assert played.proposed_win

    def test_escaping_a_hunter(self):
        played = game(site(goal={"kind": "hunter", "patrol": "Guard"}, patrols=[patrol("E")]))
        assert not played.proposed_win
        walk(played, [OUT])
        assert played.proposed_win


class TestLastWord:
    def test_overruling_a_lock_plays_the_turn_again_with_the_same_dice(self):
        played = game(site(links={"AB": {"lock": True}}, patrols=[patrol("B")]), FAIL)
        [lock, _] = walk(played, "B")
        played.act(a.Note("Kept"))
        played.overrule(lock)
        assert (wren(played).area, seen(played)) == ("B", ["Guard"])
        assert "fails" not in said(played.log()) and said(played.log()).count("Kept") == 1
        played.overrule(next(event for event in played.log() if "discovers" in event.text))
        assert (wren(played).area, seen(played)) == ("B", [])
        played.undo()
        played.undo()
        assert wren(played).area == "A" and "fails" in said(played.log())

    def test_overruling_twice_restores_the_result(self):
        played = game(None, PASS)
        [hide] = turn(played, HIDE)
        played.overrule(hide)
        assert not wren(played).hidden
        played.overrule(hide)
        assert wren(played).hidden and len(played.trails(1, 9)) == 1

    def test_even_the_attack_can_be_overruled(self):
        attack = turn(played := alarmed(), times=4)[0]
        played.overrule(attack)
        assert not played.state.outcome

    def test_an_old_verdict_needs_undo(self):
        [hide] = turn(played := game(None, PASS), HIDE)
        turn(played, times=2)
        with pytest.raises(rw.RulesError, match="Undo back"):
            played.overrule(hide)

    def test_patrols_are_delayed_diverted_and_added(self):
        played = game(site(patrols=[patrol("CDE", 3)]))
        played.act(a.DelayPatrol("Guard", 2))
        assert sweeps(played, 5) == list("EECDE")
        played.undo()
        played.act(a.DivertPatrol("Guard", "b", 2), a.AddPatrol("Cook", ["D", "E"], 2))
        assert (sweeps(played, 4), sweeps(played, 3, "Cook")) == (list("BBEC"), list("DED"))

    def test_corrections(self):
        played = game()
        played.act(a.Put(["wren"], "e"), a.Kindle("Wren"), a.Correct("Wren", hp=3, fuel=1))
        turn(played)
        assert (wren(played).area, wren(played).hp, wren(played).lit) == ("E", 3, None)

    def test_a_refused_action_changes_nothing(self):
        played = game()
        before = played.state.copy()
        with pytest.raises(rw.RulesError, match="no area called"):
            played.act(a.Put(area="B"), a.Put(area="Narnia"))
        assert played.state == before and not played.can_undo


class TestRealDice:
    def test_the_turn_pauses_for_each_roll_and_refuses_impossible_ones(self):
        played = game(site(hazards=[{"name": "It", "area": "B", "harm": "non_lethal"}]))
        turn(played, a.Switch(real_dice=True), a.Move(to="B", sneak=True))
        assert (played.state.pause.dice, wren(played).area) == ("1d100", "A")
        assert "rolled 100" in said(played.act(a.Enter("00")) or played.last_events)
        with pytest.raises(rw.RulesError, match="cannot come to 7"):
            played.act(a.Enter("7"))
        with pytest.raises(rw.RulesError, match="waiting"):
            played.act(a.Move(to="B"))
        played.act(a.Enter("5"))
        assert (played.state.pause, played.state.round, wren(played).hp) == (None, 2, 15)

    def test_the_rest_can_be_rolled(self):
        played = game(None, PASS, FAIL, party=[WREN, ODO])
        turn(played, a.Switch(real_dice=True), HIDE)
        played.act(a.Hurry(all=True))
        assert [m.hidden for m in played.state.party] == [True, False]
        turn(played, HIDE)
        assert played.state.pause

    def test_typed_rolls_for_the_whole_party(self):
        events = game(party=[WREN, ODO]).act(a.CheckNow(skill="climb", rolled="35, 26"))
        assert [event.verdict for event in events] == [True, False]


def test_a_modifier_in_percent_is_turned_into_pips_and_a_bare_one_is_pips():
    played = rw.Game(seed=1)
    for typed, pips in (("+50%", 3), ("− 17 %", -1), ("2", 2), (2, 2)):  # Hear Noise is on a d6.
        played.act(a.Wait(["Wren"]), a.Declare(["Wren"], "hear_noise", modifier=typed))
        assert played.state.member("Wren").checks[0].modifier == pips
    with pytest.raises(rw.RulesError, match="too high"):
        played.act(a.Declare(["Wren"], "hear_noise", modifier="300%"))


@pytest.mark.parametrize(("rules", "thiefs"), [("adnd", 50), ("cards", 10)])
def test_a_modifier_in_percent_is_in_the_unit_of_what_each_character_rolls(rules, thiefs):
    played = rw.Game(party=[WREN, ODO.but(skill_level=0)], ruleset=rules)
    played.act(a.Declare(skill="hear_noise", modifier="+50%"))
    # With no skills, Odo listens on a d6.
    assert [member.checks[0].modifier for member in played.state.party] == [thiefs, 3]


def test_a_modifier_in_percent_does_nothing_to_a_deed_that_takes_no_roll():
    played = game(site(patrols=[patrol("A")]))
    played.act(a.TakeOut("Guard"), a.CheckNow(skill="hide_a_body", modifier="+20%"))
    assert played.state.guard("Guard").body == "hidden"
