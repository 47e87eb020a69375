"""A roll that the referee types belongs to its purpose."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from table import ODO, PASS, WREN, game, logged, patrol, said, seen, site, turn, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.basics.dice import seeded
from referee_widgets.basics.dice_notation import read_dice


def test_a_roll_typed_for_the_turn_is_the_one_used():
    played = game()
    played.act(a.Declare(skill="hide_in_shadows", rolled="5"))
    assert "rolled 5;" in said(events := turn(played)) and "(Your roll.)" in said(events) and wren(played).hidden


@pytest.mark.parametrize("order_first", [True, False])
@pytest.mark.parametrize(("roll", "found"), [("5", []), ("99", ["Guard"])])
def test_a_sneak_that_was_rolled_now_is_not_rolled_again(order_first, roll, found):
    played, steps = (
        game(site(patrols=[patrol("B")])),
        [a.CheckNow(skill="move_silently", rolled=roll), a.Move(to="B", sneak=True)],
    )
    turn(played, *(steps[::-1] if order_first else steps))
    assert seen(played) == found


def test_an_answer_to_a_roll_that_is_settled_is_refused():
    played = game(party=[WREN, ODO])
    turn(played, a.Switch(real_dice=True), a.Move(to="B", sneak=True))
    key = played.state.pause.key
    played.act(a.Enter("5", key))
    with pytest.raises(rw.RulesError, match="has been settled"):
        played.act(a.Enter("5", key))


def test_a_hazard_is_overruled_after_its_damage_was_typed():
    played = game(site(hazards=[{"name": "Ghost", "area": "B", "harm": "standard"}]))
    turn(played, a.Switch(real_dice=True), a.Move(to="B"))
    played.overrule(logged(played.act(a.Enter("4")), "fired")[0])
    assert (wren(played).hp, played.state.round, played.state.pause) == (20, 2, None)


def test_an_overrule_gives_nobody_another_characters_roll():
    darts = {"name": "Darts", "area": "B", "trap": "missile"}
    played = game(site(hazards=[darts]), party=[WREN, ODO], rules="percentile-traps")
    turn(played, a.Switch(real_dice=True), a.Move(to="B"))
    events = [played.act(a.Enter(roll)) for roll in ("10", "90", "6")][-1]
    played.overrule(logged(events, "avoided")[0])
    assert played.state.pause.asks == "Wren · damage from Darts"
    played.act(a.Enter("2"))
    assert [m.hp for m in played.state.party] == [20 - (2 + 3 - 3 - 1), 20 - (6 + 3 - 4 - 1)]


def test_real_cards_stay_with_their_hand_when_an_overrule_deals_another_first():
    isa = ODO.but(name="Isa")
    played = game(site(links={"AB": {"lock": True}}), party=[WREN, ODO, isa], rules="cards")
    turn(
        played,
        a.Switch(real_dice=True),
        a.Declare(["Wren", "Odo"], "open_locks"),
        a.Declare(["Isa"], "hide_in_shadows"),
    )
    events = [played.act(a.Enter(cards), a.Choose("stand")) for cards in ("QS JH", "QD QH")][-1]
    played.overrule(logged(events, "dealt")[0])
    assert played.state.dealing.who == "Odo"
    assert "Q♦ Q♥ = 24" in said(played.act(a.Enter("2S 3S"), a.Choose("stand")))


def test_a_verdict_from_before_a_change_of_rules_is_not_offered():
    [hide] = turn(played := game(None, PASS), a.Declare(skill="hide_in_shadows"))
    assert played.can_overrule(hide)
    played.adopt("bx")
    assert not played.can_overrule(hide)
    played.undo()
    assert played.can_overrule(hide)


@given(
    st.integers(0, 10**6),
    st.sampled_from(["Hall of jars", "Bridge", "Echo gallery"]),
    st.lists(st.integers(0, 99), max_size=3),
)
def test_typed_rolls_and_any_overrules_equal_the_same_dice_scripted(seed, to, overrules):
    dice, games = seeded(seed), []
    for real in (False, True):
        games.append(played := rw.Game("tomb", rw.sample_party(), "percentile-traps", dice=None if real else dice))

        def type_the_rolls(played=played):
            while pause := played.state.pause:
                played.act(a.Enter(str(read_dice(pause.dice).total(dice, pause.key))))

        played.act(a.Switch(real_dice=real), a.Put(area="Ramp"))
        turn(played, a.Move(to=to, sneak=True, pace="running"))
        type_the_rolls()
        for nth in overrules:
            verdicts = [event for event in played.log() if event.key]
            played.overrule(verdicts[nth % len(verdicts)])
            type_the_rolls()
    assert games[0].state.position() == games[1].state.position()
    assert said(games[0].log()) == said(games[1].log()).replace(" (Your roll.)", "")
