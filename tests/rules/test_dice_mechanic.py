"""A skill that rolls any dice, wherever the other mechanics work."""

from itertools import product

import pytest
from table import DATA

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.analysis.odds.rebalance import with_mechanic
from referee_widgets.importing.tables.table_export import FORMATS, encode, table_rows
from referee_widgets.rules.engine.attempts import best_at
from referee_widgets.rules.engine.position import Check
from referee_widgets.rules.mechanics.any_dice import USUAL

OTHERS = [("(1dN!)", ">= 4"), ("3d6cs>=N", ">= 2"), ("Nd6kl1", "<= 2"), ("d100", "< N"), ("4dF+N", "above 1")]


def house(dice, succeeds, values, skill="open_locks"):
    return rw.ruleset("bx").variant(
        "Dice", skills={skill: {"mechanic": "dice", "dice": dice, "succeeds": succeeds, "values": values}}
    )


def column(rules, skill="open_locks", **more):
    return rw.odds(rules, **more).query("skill == @skill")["success"].tolist()


def counted(count, sides, passes):
    return sum(map(passes, product(range(1, sides + 1), repeat=count))) / sides**count


def game(rules, faces=(), party=None):
    left = list(faces)
    return rw.Game(party=party or [rw.Character("Wren")], ruleset=rules, dice=lambda key, sides: left.pop(0))


@pytest.mark.parametrize(
    ("dice", "succeeds", "values", "chance"),
    [
        ("2d6", ">= N", [13, 10, 7, 2], lambda n: counted(2, 6, lambda f: sum(f) >= n)),
        ("3D6", "n+", [15, 11], lambda n: counted(3, 6, lambda f: sum(f) >= n)),
        ("d20", "≤ N", [0, 5, 22], lambda n: min(n, 20) / 20),
        ("d20 + N", "> 15", [-1, 3], lambda n: (5 + n) / 20),
        ("d20", ">= 20 - N", [0, 3], lambda n: (1 + n) / 20),
        ("2d20kh1 + N", ">= 15", [-2, 4], lambda n: 1 - ((14 - n) / 20) ** 2),
        ("Nd6cs>=5", ">= 1", [0, 1, 4], lambda n: 1 - (2 / 3) ** n),
        ("Nd6kl1", "<= 2", [0, 1, 4], lambda n: 1 - (2 / 3) ** n),
        ("Nd6kh2", ">= 9", [1, 3], lambda n: counted(n, 6, lambda f: sum(sorted(f)[-2:]) >= 9)),
        ("dN!", ">= 4", [4, 8], lambda n: (n - 3) / n),
    ],
)
def test_its_odds_are_those_of_counting_every_roll(dice, succeeds, values, chance):
    assert column(house(dice, succeeds, values))[: len(values)] == pytest.approx([chance(n) for n in values])


@pytest.mark.parametrize(
    ("dice", "succeeds", "value", "says"),
    [
        ("2d6", ">= 9", 9, "Put N"),
        ("2d6 + N", ">= N", 9, "Put N"),
        ("2d6", "= N", 9, "at least"),
        ("2d6", "N", 9, "what succeeds"),
        ("2d6+1>=9", ">= N", 9, "only the dice"),
        ("2d6 + DEX", ">= N", 9, "cannot be read"),
        ("100d1000", ">= N", 9, "at most 50 dice"),
        ("Nd6cs>=5", ">= 1", -1, "runs from 0"),
        ("2d6", ">= N", 7.5, "whole number"),
    ],
)
def test_options_that_cannot_be_played_are_refused(dice, succeeds, value, says):
    with pytest.raises(rw.RulesError, match=says):
        house(dice, succeeds, [value])


@pytest.mark.parametrize(
    ("dice", "succeeds", "value", "modifier", "faces", "logged"),
    [
        ("2d6", ">= N", 10, 0, [4, 5], "fails (rolled 9; 10 or more on 2d6)"),
        ("2d6", ">= N", 10, 1, [4, 5], "passes (rolled 9; 9 or more on 2d6 = 10 − 1 modifier)"),
        ("d20", "<= N", 8, 1, [9], "passes (rolled 9; 9 or less on 1d20 = 8 + 1 modifier)"),
        ("d20 + N", ">= 15", 2, -3, [15], "fails (rolled 14; 15 or more on 1d20 − 1 = 2 − 3 modifier)"),
        ("Nd6cs>=5", ">= 1", 1, 2, [1, 2, 5], "passes (rolled 1; 1 or more on 3d6 count 5 or more = 1 + 2 modifier)"),
        ("Nd6cs>=5", ">= 1", 1, -2, [], "fails (rolled 0; no dice = 1 − 2 modifier, kept to 0)"),
    ],
)
def test_a_positive_modifier_helps_wherever_n_stands(dice, succeeds, value, modifier, faces, logged):
    played = game(house(dice, succeeds, [value]), faces)
    played.act(a.CheckNow(skill="open_locks", modifier=modifier))
    assert logged in played.log()[-1].text


def test_a_bonus_in_percent_is_its_share_of_the_dice():
    lucky = rw.Character("Wren", bonuses={"open_locks": 20})
    assert column(house("d20", "<= N", [5]), character=lucky)[0] == pytest.approx(0.45)
    assert column(house("2d6", ">= N", [10]), character=lucky)[0] == pytest.approx(15 / 36)
    assert column(house("Nd6cs6", ">= 1", [1]), character=lucky)[0] == pytest.approx(1 - (5 / 6) ** 3)


def test_a_high_level_victim_is_harder_to_rob():
    played = game(house("d20", "<= N", [10], "pick_pockets"), [9])
    played.act(a.CheckNow(skill="pick_pockets", victim=7))
    assert "fails (rolled 9; 8 or less" in played.log()[-1].text


def test_real_dice_are_asked_for_and_typed_in():
    played = game(house("2d20kh1 + N", ">= 15", [3]))
    played.act(a.CheckNow(skill="open_locks", rolled="15"))
    assert "passes" in played.log()[-1].text
    played.act(a.Switch(real_dice=True), a.CheckNow(skill="open_locks"))
    assert played.state.pause.dice == "2d20 keep highest + 3"
    with pytest.raises(rw.RulesError, match="from 4 to 23"):
        played.act(a.Enter("3"))
    played.act(a.Enter("14"))
    assert "fails (rolled 14" in played.log()[-1].text


def test_the_bigger_pool_is_the_best_at_it():
    played = game(house("Nd6kh1", ">= 6", [1, 2, 3]), party=[rw.Character("Wren", 1), rw.Character("Odo", 3)])
    assert best_at(played.site, played.state, played.state.party, Check("open_locks"), set()).name == "Odo"


@pytest.mark.parametrize(("dice", "succeeds"), [*USUAL.values(), *OTHERS])
def test_a_table_converts_and_comes_back_the_same_from_every_format(dice, succeeds):
    bx = rw.ruleset("bx")
    rules = with_mechanic(bx, bx.skills, {"mechanic": "dice", "dice": dice, "succeeds": succeeds})
    assert column(rules) == sorted(column(rules)) and column(rules)[-1] > 0.85
    for format in FORMATS:
        back = rw.import_table(encode(table_rows(rules), format), bx)
        assert table_rows(back) == table_rows(rules), format


def test_plain_numbers_are_for_the_dice_that_the_skill_has_and_a_dash_is_no_chance():
    rules = rw.import_table(b"Level,Open Locks\n1,-\n2,11+\n3,9+\n", house("2d6", ">= N", [10]))
    assert column(rules)[:3] == pytest.approx([0, 3 / 36, 10 / 36])
    with pytest.raises(rw.RulesError, match="over these numbers or under"):
        rw.import_table(b"Level,Open Locks (3d6)\n1,8\n2,13\n3,15\n", "bx")


def test_it_rebalances_in_both_directions():
    chances = {n: counted(2, 6, lambda f, n=n: sum(f) >= n) for n in range(2, 14)}
    nearest = [min(chances.values(), key=lambda chance: abs(chance - goal)) for goal in column("bx")]
    assert column(rw.rebalance(house("2d6", ">= N", [7]), "bx")) == pytest.approx(nearest)
    assert rw.rebalance("bx", house("2d6", ">= N", [10, 7])).column("open_locks")[:2] == (17, 58)


def test_a_swept_bonus_helps():
    swept = rw.sweep(house("2d6", ">= N", [10]), "bonus at every level", [-4, 0, 3])
    assert swept["success"].tolist() == pytest.approx([0, 6 / 36, 21 / 36])


def test_best_play_and_the_simulator_take_it_at_its_real_chance():
    # Two d2s and a d4 are different dice with the same chance: 3 in 4.
    def everywhere(**how):
        odnd = rw.ruleset("odnd")
        return odnd.variant("All", skills=dict.fromkeys(odnd.skills, how))

    pool = everywhere(mechanic="dice", dice="Nd2cs2", succeeds=">= 1", values=[2])
    heist, party = rw.heist(DATA / "heists" / "house.toml"), [rw.Character("Thief")]
    best = rw.best_chance(heist, party, pool, 10)
    assert best.exact and 0.1 < best < 1
    assert best == pytest.approx(rw.best_chance(heist, party, everywhere(mechanic="x_in_n", sides=4, values=[3]), 10))
    won = rw.simulate(heist, party, pool, 400, plan="best", round_limit=10)["won"].mean()
    assert won == pytest.approx(best, abs=0.09)
