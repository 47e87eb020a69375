"""Where one rule meets another."""

import pytest
from table import FAIL, ODO, PASS, WREN, game, logged, patrol, said, seen, site, turn, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.live.public_record import public_record


def test_an_ambush_is_not_sprung_on_a_patrol_that_was_knocked_out_first():
    played = game(site(patrols=[patrol("A")]), 3)
    turn(played, a.Ambush([], "Guard"), a.TakeOut("Guard", for_good=False), times=2)
    assert (seen(played), played.state.alarm, played.state.guard("Guard").body) == ([], None, "lying")


def test_an_ambush_keeps_the_roll_that_was_typed_for_its_approach():
    played = game(site(patrols=[patrol("B")]), 4)
    events = turn(played, a.Declare([], "move_silently", rolled="5"), a.Ambush([], "Guard", for_good=True))
    assert [event.facts["rolled"] for event in logged(events, "checked")] == [5, 4]
    assert played.state.guard("Guard").removed


@pytest.mark.parametrize("step", [1, -1])
def test_a_key_opens_the_door_before_its_carrier_walks_the_other_way(step):
    played = game(site(start="B", links={"BC": {"key": "Key"}}, things=[{"name": "Key"}]), party=(WREN, ODO))
    turn(played, *[a.Move(["Wren"], "A"), a.Move(["Odo"], "C")][::step])
    assert [member.area for member in played.state.party] == ["A", "C"]


@pytest.mark.parametrize(
    "giveaway", [[a.Declare([], "search")], [a.Kindle("Wren"), a.Kindle("Wren", "none")], [a.Take([], "Rope")]]
)
def test_someone_who_has_left_their_hiding_plays_their_next_hand_to_hide(giveaway):
    played = rw.Game(site(things=[{"name": "Rope", "area": "A"}]), [WREN], "d12", 3)
    turn(played, a.Declare([], "hide_in_shadows", modifier=30))
    while played.state.pause:
        played.act(a.Choose("stand" if "stand" in played.state.dealing.hand.choices else "keep"))
    assert wren(played).hidden
    turn(played, *giveaway)
    turn(played, a.Declare([], "hide_in_shadows"))
    assert public_record(played.site, played.state).hand.who == "Wren"


def test_a_climb_rolled_ahead_does_not_lift_a_friend():
    played = game(site(links={"AB": {"climb": True}}), PASS, party=(WREN, ODO))
    played.act(a.Correct("Odo", hp=0), a.CheckNow(["Wren"], "climb"), a.Carry(["Wren"], "Odo"))
    with pytest.raises(rw.RulesError, match="Carrying Odo rules out"):
        played.act(a.Move(["Wren"], "B"))


@pytest.mark.parametrize("door", [{"lock": True}, {"barred": True}])
def test_nothing_is_disarmed_or_thrown_through_a_shut_door(door):
    hazards = [{"name": "Pit", "area": "B"}, {"name": "Needle", "area": "B", "toward": "A", "trigger": "door"}]
    played = game(site(links={"AB": door}, hazards=hazards, things=[{"name": "Ham"}]), PASS, PASS)
    played.act(a.MarkHazard("Pit"), a.MarkHazard("Needle"), a.CheckNow([], "remove_traps"))
    for order in (orders := [a.CheckNow([], "remove_traps", "Pit"), a.Drop("Ham", "B")]):
        with pytest.raises(rw.RulesError, match=r"too far|No open link"):
            played.act(order)
    played.act(a.MarkLink("A – B", "open"), *orders)
    assert (played.state.hazards, played.state.lying) == ({"Pit": "safe", "Needle": "safe"}, {"Ham": "B"})


def test_those_who_reach_for_the_prize_too_late_are_told_who_has_it():
    played = game(site(start="E"), FAIL, party=(WREN, ODO))
    assert "no roll. Wren has the prize already." in said(turn(played, a.Declare([], "pick_pockets", "the prize")))


def test_a_verdict_can_be_overruled_after_one_of_the_round_before():
    played = game(site(), FAIL)
    first = logged(turn(played, a.Declare([], "hear_noise", rolled="6")), "checked")[0]
    second = logged(played.act(a.CheckNow([], "hide_in_shadows")), "checked")[0]
    played.overrule(first)
    played.overrule(second)
    assert [event.verdict for event in logged(played.log(), "checked")] == [True, True]
    assert wren(played).hidden


def test_a_patrol_raises_no_alarm_until_it_can_heed_anything():
    played = game(site(patrols=[patrol("A")]), 6)
    played.act(a.Affect("paralysed", patrol="Guard", rounds=3, still=True, heedless=True))
    turn(played, a.Ambush([], "Guard"), times=4)
    assert played.state.alarm.round == 4


def test_a_row_added_in_place_of_a_deleted_one_is_not_taken_for_it():
    played = game(site(things=[{"name": "Rope"}], hazards=[{"name": "Pit", "area": "B"}]))
    played.act(a.MarkHazard("Pit", "safe"), a.Reveal("hazard", "Pit"))
    played.amend(site(things=[{"name": "Will", "area": "E", "hidden": True}], hazards=[{"name": "Blade", "area": "D"}]))
    record = public_record(played.site, played.state)
    assert (record.party[0].carries, record.revealed, played.state.is_live("Blade")) == ((), (), True)
