"""Dealt skills: the rules of a hand, hands in a game, and the exact odds."""

from functools import cache
from math import sqrt
from random import Random

import numpy as np
import pytest
from table import ODO, WREN, game, patrol, rows, said, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.analysis.hands import targets as hand_odds
from referee_widgets.analysis.hands.advice import time_for, wandering_risk
from referee_widgets.analysis.hands.criticals import critical_odds
from referee_widgets.analysis.hands.solver import SHORT, Solution, chances
from referee_widgets.analysis.hands.strategy import Ahead, Expert, best_choice, options, positions_ahead
from referee_widgets.analysis.hands.strategy_card import strategy_card
from referee_widgets.basics.dice import seeded
from referee_widgets.basics.errors import Forbidden
from referee_widgets.rules.mechanics.hands import Hand, HandRules


def rules_for(medium, **switches):
    return rw.ruleset(medium).variant("House", hand=switches)


def hand(*moves, medium="cards", target=20, **switches):
    """Moves are choices, or cards as the referee types them."""
    result = Hand(HandRules.of(rules_for(medium, **switches).hand, medium), target)
    for move in moves:
        result = result.after(move) if move in result.choices else result.entered(move)
    return result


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


def brute_force(rules, target, short):
    """Best play by plain recursion over whole decks, sharing nothing with the solver."""
    values, king = rules.values, len(rules.values) - 1

    def draws(seen):
        left = [rules.copies - n if rules.medium == "cards" else int(n < rules.copies) for n in seen]
        return [
            (rank, n / sum(left), (*seen[:rank], seen[rank] + 1, *seen[rank + 1 :])) for rank, n in enumerate(left) if n
        ]

    def dealt(seen, total, kings, rank, tradable):
        return (seen, total, kings + 1) if tradable and rank == king else (seen, total + values[rank], kings)

    @cache
    def worth(seen, total, kings):
        if total > rules.limit:
            return 0.0
        if kings:
            trade = sum(
                p * q * max(worth(*dealt(both, total, kings - 1, rank, rules.retrade)) for rank in (x, y))
                for x, p, one in draws(seen)
                for y, q, both in draws(one)
            )
            return max(trade, worth(seen, total + values[king], kings - 1))
        if total >= target + rules.strict:
            return 1.0
        return max(short, sum(p * worth(*dealt(after, total, 0, rank, rules.trade)) for rank, p, after in draws(seen)))

    return sum(
        p * q * worth(*dealt(both, *dealt(one, 0, 0, x, rules.trade)[1:], y, rules.trade))
        for x, p, one in draws((0,) * len(values))
        for y, q, both in draws(one)
    )


class TestOdds:
    def test_every_row_of_the_independent_solver(self):
        for row in rows("best_play_odds.csv"):
            rules = rules_for(row["medium"], bust_above=int(row["bust_above"]), trade=row["trade"] == "true")
            found = rw.hand_odds(rules, attempts=int(row["attempts"])).loc[int(row["target"]), "success"]
            assert found == pytest.approx(float(row["success"]), abs=1e-8), row

    def test_all_the_printed_d12_figures(self):
        printed = rows("printed_d12_odds.csv")
        roomy = rules_for("d12", bust_above=36)
        by_hand = {2: rw.hand_odds(roomy, "stand"), 3: rw.hand_odds(roomy, "one_hit")}
        assert len(printed) == 46
        for row in printed:
            dice, least, percent = int(row["dice"]), int(row["at_least"]), float(row["printed_percent"])
            assert 100 * rw.dice_odds(f"{dice}d12").loc[least:].sum() == pytest.approx(percent, abs=0.0051)
            assert 100 * by_hand[dice].loc[least, "success"] == pytest.approx(percent, abs=0.0051)

    def test_the_worked_examples(self):
        assert rw.hand_odds("d12", "one_hit").loc[22, "success"] == pytest.approx(0.1655, abs=5e-5)
        assert rw.hand_odds("cards", attempts=2).loc[22, "success"] == pytest.approx(0.5857, abs=5e-5)
        assert rw.odds("cards").set_index(["skill", "level"]).loc[("open_locks", 1), "success"] == pytest.approx(
            0.4821, abs=5e-5
        )

    @pytest.mark.parametrize(
        ("medium", "switches", "target"),
        [
            ("cards", {"bust_above": 26, "trade": False}, 24),
            (
                "cards",
                {"bust_above": 21, "trade": False, "strict": True, "card_values": [*range(1, 11), 10, 10, 10]},
                18,
            ),
            ("cards", {"bust_above": 5}, 4),
            ("cards", {"bust_above": 5, "retrade": True}, 5),
            ("cards", {"bust_above": 20, "card_values": [9, 9, 10, 10, 11, 12, 15, 19, 21, 22, 23, 30, 8]}, 18),
            ("d12", {"bust_above": 30, "trade": False}, 28),
            ("d12", {"bust_above": 6}, 5),
            ("d12", {"bust_above": 13, "reroll_after": 2, "retrade": True}, 12),
        ],
    )
    def test_other_rules_and_attempts_agree_with_brute_force(self, medium, switches, target):
        rules, expected = rules_for(medium, **switches), 0
        for attempts in (1, 2):
            expected = brute_force(HandRules.of(rules.hand, medium), target, expected)
            assert rw.hand_odds(rules, attempts=attempts).loc[target, "success"] == pytest.approx(expected, abs=1e-9)

    @pytest.mark.parametrize("play", ["best", "stand", "one_hit", "hit_to_target"])
    def test_the_three_endings_make_one_and_no_habit_beats_best_play(self, play):
        odds = rw.hand_odds("d12", play, attempts=3)
        assert odds.index.tolist() == list(range(2, 25)) and odds.sum(axis=1).tolist() == pytest.approx([1] * 23)
        assert (odds["success"] <= rw.hand_odds("d12", attempts=3)["success"] + 1e-12).all()

    def test_standing_on_two_cards_by_counting(self):
        # Of the 1,326 pairs, Q-Q (6) and J-K (16) make 24; Q-K (16) and K-K (6) are bust.
        assert rw.hand_odds("cards", "stand").loc[24].tolist() == pytest.approx([22 / 1326, 1282 / 1326, 22 / 1326])

    def test_advice_counts_the_cards_seen(self):
        hit, stand = options(hand("QS 10H", target=23, trade=False))
        assert (hit.success, hit.bust, hit.best) == (pytest.approx(8 / 50), pytest.approx(42 / 50), True)
        assert (stand.success, stand.bust) == (0, 0)

    def test_with_time_for_a_retry_it_stands_short(self):
        played = hand("QS 9H", target=22)
        assert best_choice(played) == "hit"
        hit, stand = options(played, hand_odds.retry_worth(played.rules, 22, 2))
        assert stand.best and stand.success == pytest.approx(0.4821, abs=5e-5) and hit.success < stand.success

    @pytest.mark.parametrize(("medium", "target", "attempts"), [("cards", 22, 1), ("cards", 21, 2), ("d12", 23, 3)])
    def test_seeded_hands_that_follow_the_advice_agree_with_the_exact_odds(self, medium, target, attempts):
        rules, count, endings, criticals = HandRules.of(rw.ruleset(medium).hand, medium), 6000, [], 0
        first = Expert()
        players = [first.allowing(hand_odds.retry_worth(rules, target, left)) for left in range(attempts, 0, -1)]
        for n in range(count):
            for attempt, player in enumerate(players):
                played = Hand(rules, target).played_out(player, seeded(n), str(attempt))
                if played.ending != "short":
                    break
            endings.append(played.ending)
            criticals += played.critical and played.ending == "success"
        for ending, chance in rw.hand_odds(medium, attempts=attempts).loc[target].items():
            assert abs(endings.count(ending) / count - chance) <= 3.5 * sqrt(chance * (1 - chance) / count) + 1 / count
        assert critical_odds(rules, [target], attempts=attempts)[target][0].value == pytest.approx(
            criticals / count, abs=0.009
        )

    @pytest.mark.parametrize("medium", ["cards", "d12"])
    def test_the_advice_shown_is_the_play_that_was_tested(self, medium):
        rules, expert, random = HandRules.of(rw.ruleset(medium).hand, medium), Expert(), Random(5)

        def player(position):
            assert expert(position) == best_choice(position)
            assert next(each for each in options(position) if each.choice == expert(position)).success == pytest.approx(
                max(each.success for each in options(position)), abs=1e-9
            )
            return expert(position)

        assert all(Hand(rules, random.choice([17, 22])).played_out(player, seeded(n), "").ending for n in range(25))

    def test_criticals_are_labelled_and_their_intervals_hold_the_counted_chances(self):
        odds, held = rw.hand_odds("cards", "stand", criticals=True), 0
        for target, row in odds.iterrows():
            flushes = 4 * sum(target <= x + y <= 24 for x in range(1, 14) for y in range(x + 1, 14)) / 1326
            held += row["critical_success_low"] < flushes < row["critical_success_high"]
        assert held >= 20 and odds["criticals"].str.contains("simulated").all()  # 95% of 23 is about 22.

    def test_the_strategy_card(self):
        rules = HandRules.of(rw.ruleset("d12").hand, "d12")
        once, twice = strategy_card(rules), strategy_card(rules, attempts=2)
        at_22 = once.targets.index(22)
        assert [once.plain[total][at_22] for total in ("12", "21", "22")] == ["H", "H", "S"]
        assert [once.with_king[total][at_22] for total in ("11", "13")] == ["K", "T"]
        assert twice.plain["21"][at_22] == "S"

    def test_answers_come_from_the_cache_folder_and_a_spoilt_cache_is_solved_again(self, tmp_path, monkeypatch):
        monkeypatch.setenv("REFEREE_CACHE_DIR", str(tmp_path))
        rules = rules_for("cards", bust_above=19, trade=False)
        expected = rw.hand_odds(rules)
        hand_odds._solved.clear()
        assert hand_odds.is_solved(HandRules.of(rules.hand, "cards"), range(2, 20))
        [file] = tmp_path.glob("odds-*")
        assert "-0." in file.read_text()
        file.write_text(file.read_text().replace("-0.", "-0.1"))
        hand_odds._solved.clear()
        assert rw.hand_odds(rules).equals(expected)

    @pytest.mark.parametrize("medium", ["cards", "d12"])
    def test_many_attempts_are_worth_what_valuing_every_layer_each_time_gives(self, medium):
        rules, needed = HandRules.of(rules_for(medium, bust_above=16).hand, medium), [17, 16, 15, 12, 5]
        deal, short = Ahead(Hand(rules, 0)), np.full(5, SHORT)
        listed = positions_ahead(rules, [deal], 17)
        for _ in range(20):
            short = deal.worth(Solution(listed, needed, short))
        found = hand_odds.target_odds(rules, needed, attempts=20)
        for target, worth in zip(needed, short, strict=True):
            assert (found[target].success, found[target].bust) == pytest.approx(chances(worth), abs=1e-11)

    def test_edges_that_are_linked_late_lead_to_the_same_worths(self, monkeypatch):
        rules = HandRules.of(rules_for("cards", bust_above=16).hand, "cards")
        deal, worths = Ahead(Hand(rules, 0)), []
        for at_once in (10**9, 0):
            monkeypatch.setattr("referee_widgets.analysis.hands.positions._LINKED_AT_ONCE", at_once)
            worths.append(deal.worth(Solution(positions_ahead(rules, [deal], 16), [16, 14], np.full(2, SHORT))))
        assert worths[0].tolist() == worths[1].tolist()

    def test_rules_too_large_are_refused(self):
        with pytest.raises(rw.RulesError, match="too many positions"):
            rw.hand_odds(rules_for("cards", bust_above=60))

    @pytest.mark.parametrize("how", [{"attempts": 0}, {"attempts": 10**9}, {"attempts": 1.5}, {"play": "wild"}])
    def test_bad_arguments(self, how):
        with pytest.raises(rw.RulesError, match="from 1 to 50, not" if "attempts" in how else "playing called “wild”"):
            rw.hand_odds("cards", **how)
