"""Simulated runs: their figures against plain arithmetic, their replay, and stopping them."""

from math import sqrt

import pytest
from table import WREN, patrol, site

import referee_widgets as rw
from referee_widgets.analysis.heists.simulation import Simulator, summarise
from referee_widgets.analysis.odds.estimates import estimate_share
from referee_widgets.live.game import playable

BX = rw.ruleset("bx")


def near(share, chance, runs=3000):
    return abs(share - chance) <= 3.5 * sqrt(chance * (1 - chance) / runs)


REACH_B = {"kind": "reach", "area": "B"}


def test_one_try_at_a_lock_is_its_chance():
    runs = rw.simulate(site("AB", {"AB": {"lock": True}}, goal=REACH_B), [WREN], BX, runs=3000)
    assert near(runs["won"].mean(), 0.25)
    assert set(runs.query("not won")[["outcome", "cause"]].itertuples(index=False, name=None)) == {("stuck", "A – B")}


def test_one_character_is_a_party_of_one():
    heist = site("AB", {"AB": {"lock": True}}, goal=REACH_B)
    assert rw.simulate(heist, WREN, BX, runs=20).equals(rw.simulate(heist, [WREN], BX, runs=20))


def test_retries_are_geometric_and_stop_at_the_round_limit():
    runs = rw.simulate(site("AB", {"AB": {"lock": True}}, goal=REACH_B), [WREN], "odnd", runs=3000, round_limit=3)
    assert near((runs["outcome"] == "too long").mean(), 0.65**3) and near((runs["rounds"] == 2).mean(), 0.65 * 0.35)


def test_sneaking_past_a_sentry():
    heist = site("ABC", patrols=[patrol("B")], goal={"kind": "reach", "area": "C"})
    runs = rw.simulate(heist, [WREN], "odnd", runs=3000, plan="bold")
    assert runs["won"].all() and near(runs["alarm"].mean(), 0.65)


def test_the_best_plan_waits_for_the_gap():
    heist = site("ABCD", patrols=[patrol("BD", 2)], goal={"kind": "reach", "area": "C"})
    best, bold = (rw.simulate(heist, [WREN], "odnd", runs=200, plan=plan) for plan in ("best", "bold"))
    assert not best["alarm"].any() and bold["alarm"].any()


def test_a_deadly_hazard():
    heist = site("AB", hazards=[{"name": "Axe", "area": "B", "harm": "standard"}], goal=REACH_B)
    runs = rw.simulate(heist, [WREN.but(hit_points=5)], "odnd", runs=3000, plan="bold")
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


@pytest.mark.parametrize("plan", ["careful", "bold"])
def test_a_lock_that_needs_gloom_in_a_bright_room_is_a_dead_end(plan):
    rules = BX.variant("Gloom", skills={"open_locks": {"needs_gloom": True}})
    heist = site("AB", {"AB": {"lock": True}}, light={"A": "bright"}, goal=REACH_B)
    assert not rw.simulate(heist, [WREN], rules, runs=5, plan=plan)["won"].any()


def test_a_kill_wins_though_the_way_out_is_closed_to_the_party():
    heist = site("ABC", {"AB": {"climb": True}}, start="B", goal={"kind": "assassinate", "area": "C"})
    assert rw.simulate(heist, [WREN.but(heavy_armour=True)], "odnd", runs=5)["won"].all()


@pytest.mark.parametrize("plan", ["careful", "best"])
@pytest.mark.parametrize("face_up", [True, False])
def test_hands_that_were_drawn_from_their_odds_replay_with_real_cards(plan, face_up):
    heist = site("ABC", {"BC": {"lock": True}}, [patrol("ABC", 3)], deadline=9)
    rules = rw.ruleset("d12").variant("House", hand={"face_up": face_up})
    runs = rw.simulate(heist, [WREN], rules, runs=8, plan=plan)
    assert runs["outcome"].nunique() > 1
    for run in runs.itertuples():
        state = rw.simulated_game(heist, [WREN], rules, run.run, plan=plan).state
        assert (state.outcome == "won", state.trail.round, state.alarmed) == (run.won, run.rounds, run.alarm)
        assert state.last_hand.hand.finished


def test_a_run_is_the_same_whatever_was_played_before_it():
    runs = rw.simulate("manor", rw.sample_party(), "odnd", runs=30)
    fresh = Simulator(playable(rw.heist("manor"), rw.ruleset()), rw.sample_party(), 1)
    assert [tuple(fresh.run(n)) for n in (29, 17)] == [tuple(runs.loc[n]) for n in (29, 17)]


def test_a_stuck_run_says_why_when_it_is_opened():
    heist = site("AB", {"AB": {"lock": True}}, goal=REACH_B)
    number = int(rw.simulate(heist, [WREN], BX, runs=9).query("outcome == 'stuck'")["run"].iloc[0])
    *_, last = rw.simulated_game(heist, [WREN], BX, number).log()
    assert "stuck" in last.text and "A – B has beaten Wren" in last.text


def test_where_and_by_whom_they_are_caught():
    heist = site("ABCDEFGH", patrols=[patrol("B")], goal={"kind": "reach", "area": "H"})
    summary = summarise(Simulator(playable(heist, rw.ruleset()), [WREN], 1, "bold").runs(3000))
    ((sighting,),) = summary.by_area.values()
    assert sighting[:2] == ("B", "Guard") and sighting.failed == sighting.runs and near(sighting.runs / 3000, 0.65)


def test_a_paired_difference_is_tighter_than_two_intervals():
    heist = site("AB", {"AB": {"lock": True}}, goal=REACH_B)
    low, high = (rw.simulate(heist, [WREN.but(level=n)], "odnd", runs=2000, round_limit=1) for n in (3, 4))
    more = rw.summarise(high, against=low).loc["more wins"]
    assert more["low"] < 0.05 < more["high"] and more["high"] - more["low"] == pytest.approx(0.019, abs=0.003)
    with pytest.raises(rw.RulesError, match="same seed"):
        rw.summarise(high, against=low[:5])


@pytest.mark.parametrize("job", [rw.simulate, rw.best_chance, rw.tune])
def test_long_work_tells_its_progress_and_stops_when_that_raises(job):
    told = []

    def progress(done):
        told.append(done)
        if len(told) == 300:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        job("manor", rw.sample_party(), "odnd", progress=progress)
    assert told == sorted(told) and 0 <= told[0] <= told[-1] < 1


def test_damage_that_has_no_exact_odds_is_rolled():
    heist = site("AB", hazards=[{"name": "Avalanche", "area": "B", "damage": "100d100!kh50"}], goal=REACH_B)
    assert set(rw.simulate(heist, [WREN], "odnd", 5, round_limit=3)["cause"]) == {"Avalanche"}
