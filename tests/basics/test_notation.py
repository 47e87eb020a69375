"""Beyond sums and kept dice: how each form is read, echoed, rolled and typed in."""

from random import Random

import pytest

import referee_widgets as rw
from referee_widgets.actions import RollDice
from referee_widgets.basics.dice import seeded
from referee_widgets.basics.dice_notation import read_dice


@pytest.mark.parametrize(
    ("typed", "echo", "faces", "total"),
    [
        ("3d6!", "3d6 exploding", [6, 6, 2, 1, 5], 20),
        ("2D6!>=5", "2d6 exploding on 5 or more", [5, 6, 4, 1], 16),
        ("d6! >= 8", "1d6 exploding at least 8", [6, 2], 1),
        ("2d6ro1", "2d6 reroll 1 once", [1, 1, 4], 5),
        ("2d6RR<3", "2d6 reroll below 3 repeatedly", [1, 2, 1, 3, 4], 7),
        ("3d10cs>=8", "3d10 count 8 or more", [8, 7, 10], 2),
        ("3d6cs6", "3d6 count 6", [6, 5, 6], 2),
        ("2d6+1>=9", "2d6 + 1 at least 9", [4, 4], 1),
        ("d100≤35", "1d100 at most 35", [36], 0),
        ("2-in-6", "1d6 at most 2", [2], 1),
        ("(4d6)>=5", "(4d6) at least 5", [1, 1, 1, 1], 0),
        ("2d20kh1>=15", "2d20 keep highest at least 15", [3, 15], 1),
        ("d20 adv", "1d20 with advantage", [3, 15], 15),
        ("d20+5 with Disadvantage", "1d20 with disadvantage + 5", [3, 15], 8),
        ("2d6 dis", "2d6 with disadvantage", [1, 6, 2, 2], 4),
        ("d4 + d20 adv", "1d4 + (1d20 with advantage)", [1, 3, 15], 16),
        ("d20 + (d4 adv)", "1d20 + (1d4 with advantage)", [9, 3, 1], 12),
        ("d20+5-2", "1d20 + 3", [9], 12),
        ("1d6 × 1,000 gp", "1d6 × 1000 gp", [2], 2000),
        ("4d6 keep 3", "4d6 keep highest 3", [1, 2, 3, 4], 9),
        ("3d6 drop the worst", "3d6 keep highest 2", [1, 2, 3], 5),
        ("3d6 keep best 2", "3d6 keep highest 2", [1, 2, 3], 5),
        ("d66", "1d66", [3, 5], 35),
        ("d(66)", "1d(66)", [49], 49),
        ("4dF", "4dF", [1, 2, 3, 3], 1),
        ("2W6", "2d6", [1, 2], 3),
        ("(1d4+1)*10", "(1d4 + 1) × 10", [2], 30),
        ("10 - 2*(1d4+1)", "− (1d4 + 1) × 2 + 10", [2], 4),
        ("3d6×10 gp", "3d6 × 10 gp", [1, 2, 3], 60),
        ("3d6x10GP", "3d6 × 10 GP", [1, 2, 3], 60),
        ("2d4 kobolds", "2d4 kobolds", [1, 2], 3),
        ("1d6 days", "1d6 days", [4], 4),
        ("3d6cs>=7kh2!ro1", "3d6 reroll 1 once exploding keep highest 2 count 7 or more", [1, 6, 1, 1, 5, 2], 1),
    ],
)
def test_each_form_is_read_echoed_and_rolled(typed, echo, faces, total):
    dice, left = read_dice(typed), list(faces)
    assert str(dice) == echo
    assert read_dice(echo) == dice
    assert dice.total(lambda key, sides: left.pop(0), "key") == total
    assert not left


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("4d6r1", "ro1 .* rr1"),
        ("4d6r<3", "ro<3 .* rr<3"),
        ("4d6 reroll 1", "ro1 .* rr1"),
        ("4d6>=5", r"4d6cs>=5 .* \(4d6\)>=5"),
        ("1d20+1d4 adv", r"1d20 adv \+ 1d4, .* \(1d4 adv\)"),
        ("1d6x1,5", "cannot be read"),
        ("d1!", "never stop"),
        ("d6!>=1", "never stop"),
        ("d6rr<=6", "never stop"),
        ("d6rr<6!", "never stop"),
        ("d1000!>1", "95%"),
        ("d6! >= 4", "faces that explode, or for the total"),
        ("3d6!>=12", "faces that explode, or for the total"),
        ("4d6cs>=7", "never shows"),
        ("d20>=d20", "against a number"),
        ("1d6 + STR", "cannot be read"),
        ("d20 advantge", "cannot be read"),
        ("4d6 drop", "cannot be read"),
        ("4d6u", "cannot be read"),
        ("3d6!!", "cannot be read"),
        ("3d6!p", "cannot be read"),
        ("6x4d6", "cannot be read"),
        ("(2d6", "stops short"),
        ("Nd6", "only in a skill"),
        ("60d6 adv", "too many dice"),
        ("(" * 200 + "1" + ")" * 200, "brackets"),
        ("((d6x1000000+1)x1000000+1)x1000000", "at most"),
    ],
)
def test_what_is_unclear_or_endless_is_refused_with_its_cause(typed, says):
    with pytest.raises(rw.RulesError, match=says):
        read_dice(typed)


def test_the_nth_die_of_a_roll_keeps_its_key_so_that_saved_games_replay():
    roller = seeded(5)
    faces = [roller(f"key|{n}", sides) for n, sides in enumerate([6, 6, 6, 8, 4, 4])]
    total = 10 * (sum(faces[:3]) - min(faces[:3])) - faces[3] + sum(faces[4:]) + 2
    assert read_dice("3d6dl1x10 - d8 + 2 + 2d4").roll(roller, "key") == (total, faces)


def test_dice_that_always_show_their_highest_face_still_stop():
    dice = read_dice("2d6!")
    assert dice.total(lambda key, sides: sides, "key") == dice.most


@pytest.mark.parametrize(
    ("dice", "good", "bad"),
    [("d66", "35", "37"), ("2d6!", "31", "1"), ("4dF", "−3", "5"), ("5d6cs>=5", "0", "6"), ("3d6x10", "40", "45")],
)
def test_a_typed_total_is_one_that_the_dice_can_come_to(dice, good, bad):
    assert read_dice(dice).read_total(good) == int(good.replace("−", "-"))
    with pytest.raises(rw.RulesError, match="cannot come to"):
        read_dice(dice).read_total(bad)


PIECES = (
    "d6 2d6 3d10 d20 4dF d66 d% d(66) d1 d2 0 1 2 5 6 100 1000000 + + - - x * ( ( ) ) ! ! >= <= > < = ro rr r cs kh kl "
    "k dl dh adv dis -in- n gp , . ² − ß İ exploding on count reroll once"
)


@pytest.mark.parametrize("seed", range(4))
def test_any_text_is_refused_or_gives_dice_that_echo_and_roll_within_their_odds(seed):
    random, pieces, read = Random(seed), [*PIECES.split(), " ", " ", " or more", " at least "], 0
    for _ in range(6000):
        parts = [random.choice(pieces[:8]), *random.choices(pieces, k=random.randint(0, 4))]
        text = "".join(parts)
        if random.random() < 0.4:
            text = f"{random.choice(['', '-', '2*', '1-', 'd4+'])}({text}){''.join(random.choices(pieces, k=2))}"
        try:
            dice = read_dice(text)
        except rw.RulesError:
            continue
        read += 1
        assert read_dice(str(dice)) == dice, text
        total = dice.roll(seeded(seed), text)[0]
        assert dice.read_total(str(total)) == total, text
    assert read > 800


def test_a_comparison_logs_the_face_that_decided_it():
    game = rw.Game(dice=lambda key, sides: 3)
    game.act(RollDice("2-in-6"))
    assert game.log()[-1].text == "1d6 at most 2 → 0 (rolled 3)"
