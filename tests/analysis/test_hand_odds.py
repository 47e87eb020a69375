"""The odds and best play of a dealt hand, against independent figures, brute force and seeded play."""

from functools import cache
from math import sqrt
from random import Random

import numpy as np
import pytest
from dealt_hands import hand, rules_for
from table import rows

import referee_widgets as rw
from referee_widgets.analysis.hands import positions, retries, solver
from referee_widgets.analysis.hands import targets as hand_odds
from referee_widgets.analysis.hands.criticals import critical_odds
from referee_widgets.analysis.hands.solver import SHORT, Solution, chances
from referee_widgets.analysis.hands.strategy import Ahead, Expert, best_choice, every_position, options, positions_ahead
from referee_widgets.analysis.hands.strategy_card import strategy_card
from referee_widgets.analysis.heists.jobs import unwatched
from referee_widgets.basics.dice import seeded
from referee_widgets.rules.mechanics.hands import Hand, HandRules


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

    @pytest.mark.parametrize("play", ["stand", "one_hit", "hit_to_target"])
    def test_no_habit_beats_best_play(self, play):
        odds = rw.hand_odds("d12", play, attempts=3)
        assert odds.index.tolist() == list(range(2, 25))
        assert (odds["success"] <= rw.hand_odds("d12", attempts=3)["success"] + 1e-12).all()

    def test_hitting_to_the_target_never_trades_and_never_needs_a_retry(self):
        once = brute_force(HandRules.of(rules_for("cards", trade=False).hand, "cards"), 22, 0)
        assert rw.hand_odds("cards", "hit_to_target", attempts=3).loc[22].tolist() == pytest.approx([once, 0, 1 - once])

    def test_standing_on_two_cards_by_counting(self):
        # Of the 1,326 pairs, Q-Q (6) and J-K (16) make 24; Q-K (16) and K-K (6) are bust.
        assert rw.hand_odds("cards", "stand").loc[24].tolist() == pytest.approx([22 / 1326, 1282 / 1326, 22 / 1326])
        short = (1282 / 1326) ** 3
        thrice = [(1 - short) / 2, short, (1 - short) / 2]
        assert rw.hand_odds("cards", "stand", attempts=3).loc[24].tolist() == pytest.approx(thrice)

    def test_a_hopeless_target_is_played_to_bust_least(self):
        success, _, bust = rw.hand_odds(rules_for("cards", strict=True, trade=False)).loc[24]
        assert (f"{success:.0%}", bust) == ("0%", pytest.approx(22 / 1326))

    @pytest.mark.parametrize("target", [15, 16])
    def test_attempts_at_a_hopeless_target_each_bust_least(self, target):
        # Even cards never make 15, and 16 is a bust.
        values = [16, 14, 14, 8, 12, 12, 12, 6, 10, 10, 14, 18, 18]
        rules = HandRules.of(rules_for("cards", bust_above=15, card_values=values).hand, "cards")
        safe = brute_force(rules, 0, 0)  # Any total will do, so this is the chance of no bust.
        for attempts in (1, 2, 3, 8, 20):
            odds = hand_odds.target_odds(rules, [target], attempts=attempts)[target]
            assert (odds.success, odds.bust) == pytest.approx((0, 1 - safe**attempts), abs=1e-12)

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
        listed = every_position(rules)
        players = [Expert(listed, target, hand_odds.retry_worth(rules, target, n)) for n in range(attempts, 0, -1)]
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
        rules, advised = HandRules.of(rw.ruleset(medium).hand, medium), set()
        listed = every_position(rules)
        experts = {target: Expert(listed, target) for target in (17, 22)}

        def player(played):
            choice, shown = experts[played.target](played), {each.choice: each.success for each in options(played)}
            assert choice == best_choice(played) and shown[choice] == pytest.approx(max(shown.values()), abs=1e-9)
            advised.add(choice)
            return choice

        for n in range(26):
            Hand(rules, (17, 22)[n % 2]).played_out(player, seeded(n), "")
        assert advised >= {"hit", "stand", "trade"} and advised & {"first", "second"}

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

    @pytest.mark.parametrize("seed", range(12))
    def test_many_attempts_are_worth_what_valuing_every_position_each_time_gives(self, seed, monkeypatch):
        random, medium = Random(seed), ("cards", "d12")[seed % 2]
        switches = {"bust_above": random.randint(13, 16), "trade": seed < 10, "retrade": seed in (4, 5, 8)}
        if seed > 3:
            switches |= {"card_values": random.choices(range(2, 15), k=13), "reroll_after": random.randint(2, 4)}
        rules = HandRules.of(rules_for(medium, **switches).hand, medium)
        needed = sorted({rules.limit + 1, rules.limit, *random.sample(range(2, rules.limit), 6)}, reverse=True)
        deal, listed, worths = Ahead(Hand(rules, 0)), every_position(rules), [np.full(len(needed), SHORT)]
        for _ in range(15):
            worths.append(deal.worth(Solution(listed, needed, worths[-1])))
        # Small hands are then cut up as large ones are.
        monkeypatch.setattr(retries, "_WORTH_A_START", 1)
        monkeypatch.setattr(solver, "_SUMMED_AT_ONCE", 12_000)
        monkeypatch.setattr(solver, "_MOST_WORTHS", 7 * listed.count)
        monkeypatch.setattr(positions, "_LINKED_AT_ONCE", 0)
        hand_odds.target_odds(rules, needed[::2], attempts=3)  # Some targets go on from what is known.
        for attempts in range(15, 0, -1):
            found = hand_odds.target_odds(rules, needed, attempts=attempts)
            for target, worth in zip(needed, worths[attempts], strict=True):
                assert (found[target].success, found[target].bust) == pytest.approx(chances(worth), abs=1e-11)

    def test_a_late_attempt_values_few_positions(self, monkeypatch):
        rules, valued, draw = HandRules.of(rw.ruleset("d12").hand, "d12"), [], positions.Positions.draw

        def counting(*arguments):
            valued[-1] += len((drawn := draw(*arguments)).size)
            return drawn

        monkeypatch.setattr(positions.Positions, "draw", counting)
        worths = retries.retry_worths(every_position(rules), Ahead(Hand(rules, 0)), [22], np.array([SHORT]), unwatched)
        for _ in range(12):
            valued.append(0)
            next(worths)
        assert 0 < valued[-1] < valued[0] / 50

    def test_the_strategy_card_is_the_same_when_targets_are_solved_a_few_at_a_time(self, tmp_path, monkeypatch):
        rules = HandRules.of(rules_for("cards", bust_above=15).hand, "cards")
        together = strategy_card(rules, attempts=2)
        monkeypatch.setenv("REFEREE_CACHE_DIR", str(tmp_path))
        monkeypatch.setattr(solver, "_MOST_WORTHS", 7 * every_position(rules).count)
        assert strategy_card(rules, attempts=2) == together

    def test_edges_that_are_linked_late_lead_to_the_same_worths(self, monkeypatch):
        rules = HandRules.of(rules_for("cards", bust_above=16).hand, "cards")
        deal, worths = Ahead(Hand(rules, 0)), []
        for at_once in (10**9, 0):
            monkeypatch.setattr(positions, "_LINKED_AT_ONCE", at_once)
            worths.append(deal.worth(Solution(positions_ahead(rules, [deal], 16), [16, 14], np.full(2, SHORT))))
        assert worths[0].tolist() == worths[1].tolist()

    def test_rules_too_large_are_refused(self):
        with pytest.raises(rw.RulesError, match="too many positions"):
            rw.hand_odds(rules_for("cards", bust_above=60))

    @pytest.mark.parametrize("how", [{"attempts": 0}, {"attempts": 10**9}, {"attempts": 1.5}, {"play": "wild"}])
    def test_bad_arguments(self, how):
        with pytest.raises(rw.RulesError, match="from 1 to 50, not" if "attempts" in how else "playing called “wild”"):
            rw.hand_odds("cards", **how)
