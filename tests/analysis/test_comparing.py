"""Comparing, rebalancing and simulating."""

from math import sqrt

import plotly.graph_objects as go
import pytest
from table import WREN, patrol, rows, site

import referee_widgets as rw
from referee_widgets.analysis.odds.comparing import side_by_side
from referee_widgets.analysis.odds.estimates import estimate_share
from referee_widgets.authoring.differences import differences

BX, CARDS = rw.ruleset("bx"), rw.ruleset("cards")


def test_compare_lines_skills_up_and_a_missing_one_is_never_nought():
    house = CARDS.variant("No climbing", remove=["skills.climb"])
    table = rw.compare(house, BX, baseline=BX).set_index(["ruleset", "skill", "level"])
    assert table.loc[("No climbing", "open_locks", 1), "difference"] == pytest.approx(0.4821 - 0.15, abs=1e-4)
    assert table.loc[("No climbing", "climb", 1)].isna().all()
    assert "missing" in rw.plot_skills(BX, house).to_json() and "(missing)" in rw.plot_differences(BX, house).to_json()


def test_a_skill_on_a_characteristic_uses_the_chosen_character():
    house = BX.variant("Dex", skills={"climb": {"mechanic": "characteristic", "values": [0, 10]}})
    climb = rw.compare(house, character=WREN).query("skill == 'climb'")
    assert climb["success"].tolist()[:3] == [0.5, 0.6, 0.6]


def test_differences_and_effects_in_words():
    house = BX.variant(
        "House",
        alarm={"pursuit": False},
        skills={"climb": {"values": [37]}},
        traps={"table": {"pit": {"fall_yards": 9}}},
    )
    assert [text for _, text in differences(house, BX)] == [
        "Climb Sheer Surfaces: 37 at level 1, not 87, and 13 other levels differ.",
        "Pursuit: off, not on.",
        "Pit: a fall of 9 yards, not a fall of 5 yards.",
    ]
    assert "level 13 Climb Sheer Surfaces: 37% against 99%" in side_by_side([BX, house]).effects()[0]


def test_rebalancing_cards_to_bx_picks_the_nearest_target_in_every_cell():
    worth = {
        int(row["target"]): float(row["success"])
        for row in rows("best_play_odds.csv")
        if (row["medium"], row["trade"], row["attempts"]) == ("cards", "true", "1")
    }
    house = rw.rebalance(CARDS, to=BX)
    for goal in rw.odds(BX).itertuples():
        error = abs(worth[house.value(goal.skill, goal.level)] - goal.success)
        assert error == pytest.approx(min(abs(chance - goal.success) for chance in worth.values()), abs=1e-9)


def test_rebalancing_across_mechanics_and_habits():
    assert rw.rebalance(BX, to=CARDS).value("open_locks", 1) == 48
    assert rw.rebalance("hyperborea", to=BX).column("move_silently")[:4] == (2, 3, 4, 4)
    assert rw.rebalance("d12", to=BX, play="one_hit").value("open_locks", 1) == 22


def test_sweeps():
    flat = CARDS.variant("Flat", hand={"trade": False})
    swept = rw.sweep(flat, "hand.bust_above", range(21, 29)).set_index("hand.bust_above")["success"]
    assert (swept[21], swept[24], swept.is_monotonic_increasing) == (0, pytest.approx(0.4029450323), True)
    assert rw.sweep("odnd", "gain per level", [0, 10], levels=[3])["success"].tolist() == [0.2, 0.5]
    assert rw.sweep(BX, "gain per level", [10], levels=[3])["success"].tolist() == [0.35]


def test_plots_are_plotly_figures_and_names_stay_text():
    odd = BX.variant("<b>$5 and $10")
    figures = rw.plot_skills(BX, odd), rw.plot_traps(BX, odd, trap="pit"), rw.plot_sweep(BX, "gain per level", range(3))
    assert all(isinstance(figure, go.Figure) for figure in figures)
    assert figures[0].data[-1].name == figures[1].data[-1].name == "&lt;b&gt;&#36;5 and &#36;10"


def near(share, chance, runs=3000):
    return abs(share - chance) <= 3.5 * sqrt(chance * (1 - chance) / runs)


REACH_B = {"kind": "reach", "area": "B"}


def test_one_try_at_a_lock_is_its_chance():
    runs = rw.simulate(site("AB", {"AB": {"lock": True}}, goal=REACH_B), [WREN], BX, runs=3000)
    assert near(runs["won"].mean(), 0.25)
    assert set(runs.query("not won")[["outcome", "cause"]].itertuples(index=False, name=None)) == {("stuck", "A – B")}


def test_retries_are_geometric_and_stop_at_the_round_limit():
    runs = rw.simulate(site("AB", {"AB": {"lock": True}}, goal=REACH_B), [WREN], "odnd", runs=3000, round_limit=3)
    assert near((runs["outcome"] == "too long").mean(), 0.65**3) and near((runs["rounds"] == 2).mean(), 0.65 * 0.35)


def test_sneaking_past_a_sentry():
    heist = site("ABC", patrols=[patrol("B")], goal={"kind": "reach", "area": "C"})
    runs = rw.simulate(heist, [WREN], "odnd", runs=3000, plan="bold")
    assert runs["won"].all() and near(runs["alarm"].mean(), 0.65)


def test_the_careful_plan_waits_for_the_gap():
    heist = site("ABCD", patrols=[patrol("BD", 2)], goal={"kind": "reach", "area": "C"})
    careful, bold = (rw.simulate(heist, [WREN], "odnd", runs=200, plan=plan) for plan in ("careful", "bold"))
    assert (set(careful["rounds"]), careful["alarm"].any()) == ({3}, False) and bold["alarm"].any()


def test_a_deadly_hazard():
    heist = site("AB", hazards=[{"name": "Axe", "area": "B", "harm": "standard"}], goal=REACH_B)
    runs = rw.simulate(heist, [WREN.but(hit_points=5)], "odnd", runs=3000)
    harm = rw.summarise(runs).loc["harm"]
    assert near(runs["won"].mean(), 4 / 6) and set(runs["cause"]) == {"", "Axe"}
    assert harm["value"] == pytest.approx(20 / 6, abs=0.09) and harm["high"] - harm["low"] == pytest.approx(
        0.107, abs=0.01
    )


def test_a_dealt_lock_is_retried_until_it_busts():
    runs = rw.simulate(site("AB", {"AB": {"lock": True}}, goal=REACH_B), [WREN], "d12", runs=3000)
    odds = rw.hand_odds("d12").loc[21]
    assert near(runs["won"].mean(), odds["success"] / (1 - odds["short"]))


def test_wilson_interval():
    found = estimate_share(81, 263)  # Solved from (p − 81/263)² = 1.96² p (1 − p) / 263.
    assert (found.low, found.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize("rules", ["odnd", "bx", "d12", "percentile-traps"])
@pytest.mark.parametrize("heist", ["manor", "tomb", 3, 8])
def test_a_run_is_seeded_and_replays_to_the_same_end_in_a_live_game(heist, rules):
    heist, party = rw.roll_heist(heist, rules) if isinstance(heist, int) else heist, rw.sample_party()
    runs = rw.simulate(heist, party, rules, runs=3, seed=9, plan="bold")
    for run in runs.itertuples():
        state = rw.simulated_game(heist, party, rules, run.run, seed=9, plan="bold").state
        assert state.outcome == (run.outcome if run.outcome in ("won", "lost") else "")
        assert (state.trail.round, sum(each.sheet.hit_points - each.hp for each in state.party)) == (
            run.rounds,
            run.harm,
        )


@pytest.mark.parametrize("rules", ["odnd", "bx", "percentile-traps"])
def test_any_rolled_heist_can_be_simulated(rules):
    slow = rw.ruleset(rules).variant("Odd", remove=["skills.hide_in_shadows"], rounds={"checks_per_turn": 2})
    for seed in range(40):
        runs = rw.simulate(
            rw.roll_heist(seed, rules),
            rw.sample_party(),
            slow if seed % 2 else rules,
            runs=5,
            plan=["careful", "bold"][seed % 3 % 2],
        )
        assert runs["rounds"].between(0, 60).all()


@pytest.mark.parametrize("plan", ["careful", "bold"])
def test_a_lock_that_needs_gloom_in_a_bright_room_is_a_dead_end(plan):
    rules = BX.variant("Gloom", skills={"open_locks": {"needs_gloom": True}})
    heist = site("AB", {"AB": {"lock": True}}, light={"A": "bright"}, goal=REACH_B)
    assert not rw.simulate(heist, [WREN], rules, runs=5, plan=plan)["won"].any()


def test_a_kill_wins_though_the_way_out_is_closed_to_the_party():
    heist = site("ABC", {"AB": {"climb": True}}, start="B", goal={"kind": "assassinate", "area": "C"})
    assert rw.simulate(heist, [WREN.but(heavy_armour=True)], "odnd", runs=5)["won"].all()


def test_under_percentile_traps_the_chance_shown_for_remove_traps_is_dexterity():
    rules = rw.ruleset("percentile-traps").variant("Edited", skills={"remove_traps": {"values": [90]}})
    assert set(rw.odds(rules, character=WREN).query("skill == 'remove_traps'")["success"]) == {0.5}
    assert rw.import_table(rw.table(rules), into=rules) == rules
