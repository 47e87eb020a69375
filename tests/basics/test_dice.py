from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import referee_widgets as rw
from referee_widgets.basics.dice import seeded
from referee_widgets.basics.dice_notation import read_dice


@pytest.mark.parametrize(
    ("typed", "echo", "count", "sides", "total"),
    [
        ("D6", "1d6", 1, 6, sum),
        ("d%", "1d100", 1, 100, sum),
        ("d00", "1d100", 1, 100, sum),
        ("1d6+2d6", "1d6 + 2d6", 3, 6, sum),
        ("+2d6", "2d6", 2, 6, sum),
        ("2D6 + 1", "2d6 + 1", 2, 6, lambda f: sum(f) + 1),
        ("1d6−1", "1d6 − 1", 1, 6, lambda f: f[0] - 1),
        ("1d6 – 1d6", "1d6 − 1d6", 2, 6, lambda f: f[0] - f[1]),
        ("3d6x10", "3d6 × 10", 3, 6, lambda f: sum(f) * 10),
        ("3d6×10", "3d6 × 10", 3, 6, lambda f: sum(f) * 10),
        ("3D6 * 10 + 5", "3d6 × 10 + 5", 3, 6, lambda f: sum(f) * 10 + 5),
        ("2d6kl1", "2d6 keep lowest", 2, 6, min),
        ("2d6KL", "2d6 keep lowest", 2, 6, min),
        ("2d6k1", "2d6 keep highest", 2, 6, max),
        ("4d6dl1", "4d6 keep highest 3", 4, 6, lambda f: sum(f) - min(f)),
        ("4d6dh1", "4d6 keep lowest 3", 4, 6, lambda f: sum(f) - max(f)),
        ("2d6 take lowest", "2d6 keep lowest", 2, 6, min),
        ("2d6, Take the Higher", "2d6 keep highest", 2, 6, max),
    ],
)
def test_notation_is_read_and_its_odds_match_counting_every_roll(typed, echo, count, sides, total):
    counts = Counter(total(faces) for faces in product(range(1, sides + 1), repeat=count))
    assert str(read_dice(typed)) == echo
    assert rw.dice_odds(typed).to_dict() == pytest.approx({n: ways / sides**count for n, ways in counts.items()})


@pytest.mark.parametrize("typed", ["2-10", "2–10", "2 to 10", " 3 - 18 ", "1-6+1", "1d6+2-10"])
def test_a_range_asks_for_dice(typed):
    with pytest.raises(rw.RulesError, match="dice are needed"):
        rw.dice_odds(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "d",
        "2d",
        "d0",
        "0d6",
        "2d6+",
        "2d6 3",
        "1 0d6",
        "2d6k3",
        "2d6dl2",
        "1.5d6",
        "999999d999999",
        "101d6",
        "9" * 5000,
    ],
)
def test_anything_else_is_refused_whole(typed):
    with pytest.raises(rw.RulesError):
        rw.dice_odds(typed)


def test_taking_two_numbers_off_dice_is_no_range():
    assert rw.dice_odds("1d6-1-2").index.tolist() == [-2, -1, 0, 1, 2, 3]


@pytest.mark.parametrize(("dice", "mean"), [("2d6kl", Fraction(91, 36)), ("1d6", 3.5), ("2d6kh", Fraction(161, 36))])
def test_hazard_class_means(dice, mean):
    odds = rw.dice_odds(dice)
    assert (odds * odds.index).sum() == pytest.approx(float(mean))


@given(st.integers(2, 9), st.integers(2, 12), st.integers(1, 8), st.booleans())
def test_kept_dice_agree_with_icepool(count, sides, keep, lowest):
    keep, die = min(keep, count), icepool.d(sides)
    expected = die.lowest(count, keep) if lowest else die.highest(count, keep)
    odds = rw.dice_odds(f"{count}d{sides}k{'l' if lowest else 'h'}{keep}")
    assert odds.to_dict() == pytest.approx({n: float(expected.probability(n)) for n in expected.outcomes()})


@settings(max_examples=600)
@given(
    st.text(max_size=12)
    | st.lists(st.sampled_from([*"0126d%+-x kl", "10", "take lowest", "²", "−"]), max_size=8).map("".join)
)
def test_any_text_gives_dice_that_echo_and_roll_in_range_or_a_rules_error(typed):
    try:
        dice = read_dice(typed)
    except rw.RulesError:
        return
    assert read_dice(str(dice)) == dice
    assert dice.least <= dice.roll(seeded(1), "key")[0] <= dice.most


def test_seeded_dice_are_fair():
    roll = seeded(7)
    counts = Counter(roll(str(n), 6) for n in range(12_000))
    assert sum((counts[face] - 2000) ** 2 / 2000 for face in range(1, 7)) < 20.5  # χ² with 5 degrees, at 0.1%
