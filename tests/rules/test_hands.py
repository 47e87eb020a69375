"""Dealt skills: the rules of a hand, and hands in a game."""

import pytest
from dealt_hands import hand
from table import ODO, WREN, game, patrol, said, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.analysis.hands.advice import time_for, wandering_risk
from referee_widgets.basics.errors import Forbidden


class TestRules:
    @pytest.mark.parametrize(
        ("moves", "switches", "total", "ending"),
        [
            (("QS 8H", "stand"), {}, 20, "success"),
            (("QS 8H", "stand"), {"strict": True}, 20, "short"),
            (("AS JH", "hit", "QD", "stand"), {}, 24, "success"),
            (("2S JH", "hit", "QD"), {}, 25, "bust"),
            (("KS QH",), {}, 12, None),
            (("KS QH", "keep"), {}, 25, "bust"),
            (("KS QH",), {"trade": False}, 25, "bust"),
            (("KS QH", "trade", "9D 2C", "first", "stand"), {}, 21, "success"),
            (("KS 2H", "trade", "KD 2C", "first"), {}, 15, None),
            (("KS 2H", "trade", "KD 2C", "first", "trade", "3C 4C", "second"), {"retrade": True}, 6, None),
            (("KS KH", "keep", "trade", "8D 9D", "first", "stand"), {}, 21, "success"),
            (("KS QH", "keep", "stand"), {"bust_above": 26}, 25, "success"),
        ],
    )
    def test_endings(self, moves, switches, total, ending):
        played = hand(*moves, **switches)
        assert (played.total, played.ending) == (total, ending)

    @pytest.mark.parametrize("card", ["KS", "2C", "9D"])
    def test_a_card_comes_once_even_if_it_was_given_up_or_passed_over(self, card):
        with pytest.raises(rw.RulesError, match="already been dealt"):
            hand("KS 3H", "trade", "9D 2C", "first", "hit", card)

    @pytest.mark.parametrize("typed", ["AS 10H", "a♠,10♥", "Ace of Spades and ten of hearts", "1s th", "as10h"])
    def test_cards_as_people_type_them(self, typed):
        assert hand(typed).face_up().kept == ("A♠", "10♥")

    @pytest.mark.parametrize(
        ("medium", "typed", "why"),
        [
            ("cards", "AS AS", "A♠ has already been dealt"),
            ("cards", "14S", "“14s” is not a card"),
            ("cards", "A", "“a” is not a card"),
            ("cards", "2S 3S 4S", "takes 2 now, and 3 were typed"),
            ("d12", "13", "“13” is not a face of a d12"),
        ],
    )
    def test_impossible_entries(self, medium, typed, why):
        with pytest.raises(rw.RulesError, match=why):
            hand(typed, medium=medium)

    def test_a_fifth_of_a_number_is_rerolled_and_passed_dice_count(self):
        played = hand("2 12", "trade", "2 2", "first", "hit", "2", "hit", medium="d12")
        assert 1 not in played.undealt() and len(played.undealt()) == 11
        with pytest.raises(rw.RulesError, match="reroll"):
            played.entered("2")

    @pytest.mark.parametrize(
        ("moves", "critical"),
        [
            (("QS 8S", "stand"), True),
            (("QS 8H", "stand"), False),
            (("QS 7S", "stand"), False),
            (("QS 7S", "hit", "JS"), True),
            (("QS KH", "trade", "8S 2D", "first", "stand"), True),
        ],
    )
    def test_a_flush_of_kept_cards_is_critical_unless_short(self, moves, critical):
        assert hand(*moves).critical == critical
        assert not hand(*moves, criticals=False).critical

    def test_d12_criticals_need_different_dice_and_matching_d4s(self):
        assert hand("11 9", "stand", "3 3", medium="d12").critical
        assert not hand("11 9", "stand", "3 4", medium="d12").critical
        assert hand("10 10", "stand", medium="d12").finished


def at_a_lock(*entries, party=(WREN,), **more):
    """Wren, who needs 21, tries the lock with real cards."""
    played = game(
        site(links={"AB": {"lock": True}}, patrols=more.pop("patrols", ())), party=party, rules="cards", **more
    )
    turn(played, a.Switch(real_dice=True), a.Move(to="B"))
    for entry in entries:
        played.act(a.Choose(entry) if entry.islower() else a.Enter(entry))
    return played


class TestInAGame:
    def test_the_turn_waits_for_the_hand_and_its_result_is_public(self):
        played = at_a_lock("QS 9H")
        assert (played.state.round, wren(played).area) == (1, "A")
        events = played.act(a.Choose("stand"))
        assert wren(played).area == "B" and "Q♠ 9♥ = 21, success" in said(e for e in events if e.public)

    @pytest.mark.parametrize("rounds", [1, 3])
    def test_a_retry_costs_time(self, rounds):
        played = at_a_lock("QS 2H", "stand", hand={"retry_rounds": rounds})
        for _ in range(rounds - 1):
            with pytest.raises(Forbidden, match="retry takes time"):
                played.act(a.Move(to="B"))
            turn(played)
        walk(played, "B")
        assert played.state.dealing.who == "Wren"

    def test_a_bust_locks_that_obstacle_for_that_character_across_saves(self, tmp_path):
        at_a_lock("QS 8H", "hit", "JD", party=[WREN, ODO]).export(tmp_path / "saved")
        played = rw.Game.load(tmp_path / "saved")
        with pytest.raises(Forbidden, match="gaining a level"):
            played.act(a.Move(["Wren"], "B"))
        played.act(a.Declare(["Wren"], "open_locks", "a chest"), a.Move(["Odo"], "B"))
        played.act(a.Wait(), a.Enlist(WREN.but(level=4).brief()), a.Move(["Wren"], "B"))
        assert wren(played).checks[0].obstacle == "A – B"

    def test_a_bust_with_no_obstacle_locks_nothing(self):
        played = game(rules="cards")
        played.act(a.Switch(real_dice=True), a.CheckNow(skill="hide_in_shadows"), a.Enter("KS QS"), a.Choose("keep"))
        assert played.state.last_hand.hand.ending == "bust" and not played.state.barred

    @pytest.mark.parametrize(
        ("level", "victim", "target"), [(7, 10, 19), (7, 5, 15), (7, 6, 17), (7, 7, 17), (2, 20, 21)]
    )
    def test_the_pickpocket_penalty(self, level, victim, target):
        played = rw.Game(site(), [rw.Character("Wren", level)], "cards", seed=1)
        played.act(a.CheckNow(skill="pick_pockets", victim=victim))
        assert played.state.dealing.hand.target == target
        assert ("victim" in played.state.dealing.working) == (victim > 5)

    @pytest.mark.parametrize("seed", range(6))
    def test_undo_a_detour_and_a_reload_never_give_other_cards(self, seed, tmp_path):
        played = rw.Game(site(), [WREN], "cards", seed=seed)
        played.act(a.CheckNow(skill="open_locks"))
        choice = "trade" if played.state.dealing.hand.kings else "hit"
        played.act(a.Choose(choice))
        cards = (played.state.dealing or played.state.last_hand).hand
        played.undo()
        played.export(tmp_path / "saved")
        again = rw.Game.load(tmp_path / "saved")
        again.act(a.RollDice("3d6"), a.Choose(choice))
        assert (again.state.dealing or again.state.last_hand).hand == cards

    def test_hands_played_for_the_referee_are_secret(self):
        played = rw.Game(site(), [WREN, ODO], "d12", seed=3)
        turn(played, a.Declare(skill="hide_in_shadows"))
        played.act(a.Hurry())
        assert played.state.dealing.who == "Odo"
        events = played.act(a.Hurry(all=True))
        assert played.state.round == 2 and len(events) == 2 and not any(event.public for event in events)

    @pytest.mark.parametrize(("route", "attempts"), [("ABCD", 1), ("BCDA", 3), ("BCDE", 12)])
    def test_attempts_default_to_the_rounds_before_a_sweep(self, route, attempts):
        played = at_a_lock(patrols=[patrol(route, 4)])
        assert time_for(played.site, played.state, played.state.dealing)[0] == attempts

    def test_what_retries_risk(self):
        assert wandering_risk(game(rules="cards", wandering={"on": True}).site, 2) == pytest.approx(11 / 36)
