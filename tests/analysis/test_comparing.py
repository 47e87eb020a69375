"""Comparing and rebalancing."""

import plotly.graph_objects as go
import pytest
from table import WREN, rows

import referee_widgets as rw
from referee_widgets.analysis.odds.comparing import side_by_side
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


def test_under_percentile_traps_the_chance_shown_for_remove_traps_is_dexterity():
    rules = rw.ruleset("percentile-traps").variant("Edited", skills={"remove_traps": {"values": [90]}})
    assert set(rw.odds(rules, character=WREN).query("skill == 'remove_traps'")["success"]) == {0.5}
    assert rw.import_table(rw.table(rules), into=rules) == rules
