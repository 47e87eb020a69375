"""The odds of the three answers to a discovery, against sums done apart from the rules."""

import pytest
from table import ODO, WREN, patrol, site, turn

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.analysis.odds.answers import ANSWERS, odds_of, orders_for, threat


def seen_in_c(party=(WREN, ODO), rules="odnd", seed=1, **more):
    game = rw.Game(site(patrols=[patrol("C")], **more), party, rules, seed)
    turn(game, a.Put([], "C"))
    assert threat(game.site, game.state).name == "Guard"
    return game


def odds(game, answer):
    return odds_of(game.site, game.state, answer)


def test_any_attackers_pass_takes_it_out():
    assert odds(seen_in_c(), "fight") == (pytest.approx(1 - (4 / 6) ** 2), False)


def test_hiding_takes_a_round_to_leave_the_room_and_then_has_three_tries():
    wren, odo = 0.20 + 3 * 0.05, 0.20 + 1 * 0.05
    assert odds(seen_in_c(), "hide") == (pytest.approx((1 - (1 - wren) ** 3) * (1 - (1 - odo) ** 3)), False)


def test_a_dealt_hand_counts_at_its_odds_under_best_play():
    game = seen_in_c([WREN], "cards")
    target = int(game.ruleset.skills["hide_in_shadows"].values[2])
    success = rw.hand_odds("cards").loc[target, "success"]
    assert odds(game, "hide").chance == pytest.approx(1 - (1 - success) ** 3)


@pytest.mark.parametrize(
    ("link", "chance"),
    [({}, 1), ({"feet": 360}, 1), ({"feet": 600}, 0), ({"one_way": True}, 0), ({"lock": True}, 1 - 0.65**3)],
)
def test_getting_out_depends_on_the_way(link, chance):
    assert odds(seen_in_c([WREN], links={"BC": link}), "flee").chance == pytest.approx(chance)


def test_someone_who_cannot_hide_runs_while_the_rest_do():
    game = seen_in_c([WREN, ODO.but(skill_level=0)])
    game.act(*orders_for(game.site, game.state, "hide"))
    assert [member.route[-1] for member in game.state.party] in (["B", "Off site"], ["D", "Off site"])
    assert odds(game, "hide").chance == pytest.approx(1 - 0.65**3)


def test_they_run_for_a_hiding_place_that_is_not_next_door():
    game = seen_in_c([WREN], light=dict.fromkeys("BD", "bright"))
    assert [(order.to, order.pace) for order in orders_for(game.site, game.state, "hide")] == [("A", "running")]
    assert odds(game, "hide").chance == pytest.approx(1 - 0.65**3)


def test_of_two_hiding_places_they_take_the_one_with_no_hazard():
    game = seen_in_c([WREN], hazards=[{"name": "Snare", "area": "B", "holds": True}])
    assert [order.to for order in orders_for(game.site, game.state, "hide")] == ["D"]


def test_the_odds_know_neither_the_seed_nor_the_orders_given_so_far():
    first, second = seen_in_c(seed=1), seen_in_c(seed=2)
    second.act(a.Move(to="D"), a.Switch(real_dice=True))
    assert [odds(first, each) for each in ANSWERS] == [odds(second, each) for each in ANSWERS]


def test_a_large_party_gets_rough_odds_that_are_near_the_truth():
    chance, rough = odds(seen_in_c([rw.Character(f"Thief {n}", 8) for n in range(9)]), "hide")
    assert rough and chance == pytest.approx((1 - 0.4**3) ** 9, abs=0.08)
