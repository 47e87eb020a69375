"""Where one rule meets another."""

import pytest
from table import FAIL, ODO, PASS, WREN, game, logged, patrol, said, seen, site, turn, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.live.aftermath import shares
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


def test_a_patrol_that_is_drawn_through_a_one_way_link_cannot_come_back():
    played = game(site(links={"CD": {"one_way": True}}, patrols=[patrol("B")]))
    turn(played, a.Noise("D"), times=2)
    assert "Guard finds C – D shut and no way round, and waits in D." in said(turn(played))
    assert played.state.guard("Guard").at == "D"


@pytest.mark.parametrize(
    "relight", [a.EndEffect("lamps out", area="A"), a.Affect("flare", area="A", light="bright"), a.RefereeTurn()]
)
def test_bright_light_ends_hiding(relight):
    played = game(site(light={"A": "bright"}), PASS)
    turn(played, a.Affect("lamps out", area="A", rounds=2), a.Declare([], "hide_in_shadows"))
    assert wren(played).hidden
    played.act(relight)
    assert not wren(played).hidden


def test_a_friends_torch_is_light_to_peek_by():
    played = game(site(light={"B": "dark"}, patrols=[patrol("B")]), party=(WREN, ODO))
    assert "Wren peeks into B, and sees Guard." in said(played.act(a.Kindle("Odo"), a.Peek([], "A – B")))


def test_a_secret_door_that_they_were_let_through_is_known_on_the_way_back():
    played = game(site(links={"AB": {"secret": True}}))
    turn(played, a.Move(to="B", allow=True))
    turn(played, a.Move(to="A"))
    assert wren(played).area == "A"


def test_the_fight_after_a_loss_is_where_the_attack_was():
    played = game(site(patrols=[patrol("B")]))
    for area in "BCD":
        turn(played, a.Move(to=area))
    turn(played, times=2)
    turn(played, a.PlayOn())
    assert (played.state.ending, played.state.guard("Guard").at) == ("Guard attacked in D.", "D")


@pytest.mark.parametrize(
    ("things", "orders", "chance"),
    [
        ([{"name": "Livery", "fools": "Guard"}], [], "4-in-6"),
        ([], [a.Affect("invisible")], "4-in-6"),
        ([], [a.Affect("invisible"), a.Kindle("Wren")], "2-in-6"),
    ],
)
def test_an_ambush_is_easier_for_whoever_the_patrol_would_not_notice(things, orders, chance):
    played = game(site(patrols=[patrol("A")], things=things), 6)
    assert chance in logged(turn(played, *orders, a.Ambush([], "Guard")), "checked")[0].text


def test_a_light_that_was_corrected_to_nothing_is_gone():
    (played := game()).act(a.Kindle("Wren"), a.Correct("Wren", fuel=0))
    assert (wren(played).lit, wren(played).fuel) == (None, {})


def test_a_friend_who_was_asleep_when_they_fell_can_be_carried():
    played = game(party=(WREN, ODO))
    turn(played, a.Affect("asleep", ["Odo"]), a.Wound("Odo", "-20"), a.Carry([], "Odo"), a.Move(to="B"))
    assert played.state.member("Odo").area == "B"


@pytest.mark.parametrize("carried", [True, False])
def test_a_friend_who_is_carried_to_the_hiding_place_is_not_left_behind(carried):
    heist = site(goal={"kind": "reach", "area": "B"}, things=[{"name": "Cup", "area": "A", "value": 5}])
    played = game(heist, party=(WREN, ODO))
    played.act(a.Take(["Odo"], "Cup"), a.Wound("Odo", "-20"), *([a.Carry([], "Odo")] if carried else []))
    turn(played, a.Move(to="B"))
    assert ("Left inside: Odo" in said(played.act(a.End()))) != carried
    assert shares(played.site, played.state)[1].loot == ({"Cup": 5} if carried else {})
