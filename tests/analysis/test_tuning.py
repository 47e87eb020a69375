"""What each part of a heist costs, and tuning one to a win rate."""

from random import Random

import pytest
from table import WREN, patrol, site

import referee_widgets as rw
from referee_widgets.analysis.heists import tuning
from referee_widgets.analysis.heists.difficulty import assess
from referee_widgets.analysis.heists.simulation import Simulator
from referee_widgets.analysis.heists.tweaks import Tweaks, changes
from referee_widgets.live.game import playable

REACH_C = {"kind": "reach", "area": "C"}
LOCKED = site("ABC", {"BC": {"lock": True}}, goal=REACH_C)


def test_each_part_costs_what_its_absence_gains():
    hazards = [{"name": "Axe", "area": "C", "harm": "standard"}, {"name": "Far pit", "area": "D", "harm": "standard"}]
    heist = site("ABCD", {"BC": {"lock": True}}, hazards=hazards, goal=REACH_C, deadline=2)
    *earlier, found = assess(Simulator(playable(heist, rw.ruleset()), [WREN.but(hit_points=6)], 1))
    costs = {cost.name: cost.points.value for cost in found.costs}
    assert earlier[0].careful.runs < 100 and earlier[0].best is None and found.done
    assert found.best.exact and found.best == pytest.approx(0.35 * 5 / 6, abs=1e-6)
    assert costs["B – C"] == pytest.approx(0.65 * 5 / 6, abs=0.07) and costs["Far pit"] == 0
    assert costs["Axe"] == pytest.approx(0.35 / 6, abs=0.035)
    assert found.careful.hold_ups[0][0] == "B – C"


def test_one_change_is_preferred_and_listed():
    tuned = rw.tuning(LOCKED.but(deadline=2), WREN, wins=1 - 0.65**2)
    assert tuned.reached and tuned.heist == LOCKED.but(deadline=3) and not tuned.advice
    assert tuned.changes == ["The deadline is round 3 (it was round 2)."]
    assert rw.tune(tuned.heist, WREN, wins=0.58) == tuned.heist


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ({}, {"notices": 3}, "Guard notices on 3-in-6 (before: notices on 6-in-6)."),
        ({"notices": 3}, {}, "Guard notices on 6-in-6 (before: notices on 3-in-6)."),
        (
            {"asleep": True},
            {"asleep": True, "route": ["B", "C"]},
            "Guard sleeps in B and, once woken, walks B, C every round (before: sleeps in A).",
        ),
    ],
)
def test_a_change_to_a_patrol_says_what_it_was(old, new, said):
    before, after = (site("ABC", patrols=[patrol("A") | each]) for each in (old, new))
    assert changes(before, after, rw.ruleset().patrols) == [said]


def test_a_new_patrol_never_takes_the_name_of_one_that_was_removed():
    rules, original = rw.ruleset(), rw.roll_heist(1)
    bare = original.but(patrols=(), things=(), goal={"kind": "explore"})
    *_, posted = Tweaks(playable(bare, rules), original, [], [], [], Random(1)).many_patrols(harder=True)
    said = changes(original, posted, rules.patrols)
    assert len(posted.patrols) == 6 and all(line.startswith("A new patrol, ") for line in said[:6])
    assert said[6:] == [f"{each.name} is gone." for each in original.patrols] != []


def test_it_changes_only_what_is_allowed():
    heist = site("ABC", {"AB": {"lock": True}, "BC": {"lock": True}}, [patrol("A")], goal=REACH_C, deadline=3)
    tuned = rw.tune(heist, WREN, wins=0.58, change="locks")
    assert sum(link.lock for link in tuned.links) == 1 and tuned.but(links=heist.links) == heist


def test_it_says_how_near_it_came():
    with pytest.warns(UserWarning, match="20% could not be reached. The nearest that it came was (8[6-9]|90)%"):
        assert rw.tune(LOCKED, WREN, wins=0.2, change=["deadline"]).deadline == 6


@pytest.mark.parametrize(("goal", "deadline"), [(REACH_C, 6), ({"kind": "assassinate", "area": "C"}, 7)])
def test_a_deadline_leaves_three_rounds_over_a_usual_careful_win(goal, deadline):
    """The lock is open by the second try in 58% of runs, which is round 3. A target must die a round early."""
    tuned = rw.tuning(LOCKED.but(goal=goal), WREN, wins=0.3, change="deadline")
    assert tuned.heist.deadline == deadline and f"no deadline before round {deadline}," in tuned.advice
    assert tuned.advice.startswith("Let it change more: locks, patrols,")


def test_a_deadline_that_is_tight_already_is_not_shortened():
    assert rw.tuning(LOCKED.but(deadline=4), WREN, wins=0.3, change="deadline").heist.deadline == 4


def test_a_trap_that_holds_is_added_where_it_tells():
    """One of the three tries at the lock is lost to it."""
    tuned = rw.tuning(LOCKED.but(deadline=4), WREN, wins=1 - 0.65**2, change="hazards")
    told = "A new hazard, Leaning bookcase, holds whoever sets it off in B, and wounds them each round."
    assert tuned.reached and tuned.changes == [told]


def test_an_added_guard_is_kept_only_if_it_is_against_the_party():
    """Of two ways, one has a deadly pit. A guard in it warns them off, and one in the other drives them into it."""
    links = [{"a": a, "b": b} for a, b in ("AB", "AC", "BD", "CD", "AE")]
    pit = {"name": "Pit", "area": "B", "damage": "100"}
    heist = site("ABCDE", hazards=[pit], goal={"kind": "reach", "area": "D"}, deadline=3).but(links=links)
    tuner = tuning.Tuner(Simulator(playable(heist, rw.ruleset()), [WREN], 1), 0.5, ["patrols"])

    def posted(*areas):
        return heist.but(patrols=[patrol(area, name=f"In {area}", ambush=0) for area in areas])

    assert tuner._try(posted("B")).rate > tuner._try(heist).rate + 0.1
    assert tuner._weeded(tuner._try(posted("B"))).heist.patrols == ()
    assert tuner._weeded(tuner._try(posted("E", "C"))).heist.patrols == posted("C").patrols


def test_a_lock_that_could_be_walked_round_comes_with_its_fellow():
    links = [{"a": a, "b": b} for a, b in ("AB", "AC", "BD", "CD")]
    heist = site("ABCD", goal={"kind": "reach", "area": "D"}, deadline=3).but(links=links)
    tuned = rw.tuning(heist, WREN, wins=1 - 0.65**2, change="locks")
    assert tuned.reached and tuned.changes == ["B – D is locked.", "C – D is locked."]


@pytest.mark.parametrize("budget", [6000, 7500])
def test_the_work_is_held_to_its_budget(monkeypatch, budget):
    """The smaller is less than it keeps back, and the larger leaves some runs for the search."""
    monkeypatch.setattr(tuning, "MOST_TUNING_RUNS", budget)
    played, run = [], Simulator.run
    monkeypatch.setattr(Simulator, "run", lambda *given: played.append(1) or run(*given))
    heist = site("ABC", {"BC": {"lock": True}}, [patrol("AB", circuit=2)], goal=REACH_C)
    assert not rw.tuning(heist, WREN, wins=0.01).reached and len(played) <= budget


@pytest.mark.parametrize(("seed", "wanted"), [(10, 0.55), (2, 0.35)])
def test_a_tuned_heist_wins_what_was_asked_on_other_dice(seed, wanted):
    tuned = rw.tune(rw.roll_heist(seed), party := rw.sample_party(), wins=wanted)
    assert tuned.deadline >= 6
    assert rw.simulate(tuned, party, "odnd", 1500, seed=77)["won"].mean() == pytest.approx(wanted, abs=0.05)


@pytest.mark.parametrize(
    ("how", "message"),
    [({"wins": 60}, "such as 0.6"), ({"change": []}, "Allow something"), ({"change": ["lock"]}, "“locks”")],
)
def test_bad_requests(how, message):
    with pytest.raises(rw.RulesError, match=message):
        rw.tune(LOCKED, WREN, **how)
    with pytest.raises(rw.RulesError, match="no win"):
        rw.tune(site(goal={"kind": "explore"}), WREN)


def test_a_heist_that_is_made_harder_keeps_its_locks_and_patrols():
    manor = rw.heist("manor").but(deadline=18)
    tuned = rw.tuning(manor, rw.sample_party(), wins=0.4)
    assert tuned.reached and {each.name for each in tuned.heist.patrols} >= {each.name for each in manor.patrols}
    assert all(new.lock for old, new in zip(manor.links, tuned.heist.links, strict=True) if old.lock)
