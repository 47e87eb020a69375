from collections import Counter
from fractions import Fraction
from math import comb, sqrt
from random import Random

import icepool
import pytest
from generated_dice import expression

import referee_widgets as rw
from referee_widgets.analysis.odds.dice import odds_of, spread
from referee_widgets.basics.dice import seeded
from referee_widgets.basics.dice_notation import read_dice


def furthest(text, expected):
    ours, theirs = spread(read_dice(text)), {n: ways / expected.denominator() for n, ways in expected.items()}
    return max(abs(ours.get(total, 0) - theirs.get(total, 0)) for total in {*ours, *theirs})


@pytest.mark.parametrize("seed", range(10))
def test_generated_expressions_agree_with_icepool_and_with_their_echo(seed):
    random = Random(seed)
    for _ in range(20):
        text, expected = expression(random)
        assert furthest(text, expected) < 1e-9, text
        assert read_dice(str(read_dice(text))) == read_dice(text), text


@pytest.mark.parametrize("seed", range(30))
def test_rolls_follow_their_own_odds(seed):
    dice, rolls, roller = read_dice(expression(Random(f"rolls {seed}"))[0]), 2000, seeded(seed)
    odds, rolled = spread(dice), Counter(dice.total(roller, str(n)) for n in range(rolls))
    assert set(rolled) <= set(odds)
    assert dice.least <= min(odds) <= max(odds) <= dice.most
    gap = 0
    for total, chance in odds.items():
        gap += rolled[total] / rolls - chance
        assert abs(gap) < 2.3 / sqrt(rolls), dice  # Kolmogorov–Smirnov, at 1 in 20,000


@pytest.mark.parametrize("text", ["1d6!", "1d2!", "100d6!", "30d20!>=2", "10d10!kh5", "(20d6!) adv", "20d6!>=2kl3"])
def test_exploding_dice_leave_out_less_than_they_say(text):
    odds = rw.dice_odds(text)
    assert abs(1 - odds.sum()) < 1e-10
    assert "1e-10" in odds.attrs["note"]


def test_a_die_explodes_again_and_again_and_never_rests_on_its_highest_face():
    odds = rw.dice_odds("1d6!")
    assert [odds[5], odds[7], odds[13], odds[31]] == pytest.approx([1 / 6, 1 / 36, 1 / 216, 6**-6], rel=1e-12)
    assert not any(total % 6 == 0 for total in odds.index)
    assert rw.dice_odds("2d6").attrs == {"dice": "2d6", "note": ""}


def test_an_exploded_die_is_counted_once():
    expected = {n: comb(6, n) * 0.3**n * 0.7 ** (6 - n) for n in range(7)}
    assert rw.dice_odds("6d10!cs>=8").to_dict() == pytest.approx(expected)


def test_the_largest_sum_keeps_its_least_chances():
    odds = rw.dice_odds("100d1000x1000")
    assert (len(odds), odds.index[0], odds.index[-1]) == (99_901, 100_000, 100_000_000)
    for over in (0, 5, 900, 40_000):
        ways = sum((-1) ** n * comb(100, n) * comb(over - 1000 * n + 99, 99) for n in range(over // 1000 + 1))
        assert odds.iloc[over] / float(Fraction(ways, 1000**100)) == pytest.approx(1, rel=1e-9)


def test_large_pools_by_fourier_transform_have_the_right_mean_and_spread():
    # The mean of the kept dice is the sum, over the faces, of how many of them are expected to reach each.
    def reaching(p):
        return sum(min(n, 50) * comb(100, n) * p**n * (1 - p) ** (100 - n) for n in range(101))

    assert odds_of(read_dice("100d100kh50")).mean == pytest.approx(sum(reaching(n / 100) for n in range(1, 101)))
    mixed = odds_of(read_dice("50d1000 - 50d999"))
    assert mixed.mean == pytest.approx(25, abs=1e-6)
    assert mixed.deviation == pytest.approx(sqrt(50 * (1000**2 + 999**2 - 2) / 12), rel=1e-9)


def test_totals_far_apart_are_added_without_listing_what_lies_between():
    assert furthest("1d6x1000000 + 2d6x999 + 1d4", icepool.d6 * 10**6 + (2 @ icepool.d6) * 999 + icepool.d4) < 1e-15


@pytest.mark.parametrize("text", ["1d1000x1000000 + 1d1000x1000 + 1d1000", "100d1000!>=51", "100d100!>=6kh50"])
def test_dice_with_too_many_totals_are_refused_odds_and_still_roll(text):
    with pytest.raises(rw.RulesError, match="too many different totals"):
        rw.dice_odds(text)
    assert read_dice(text).total(seeded(1), "key") >= read_dice(text).least
