"""The Compare tab: a figure is current, or says that it is not, in the page and in both exports."""

import csv
import io

import pytest
from handlers import do, refused
from table import WREN, site

import referee_widgets as rw
from referee_widgets.authoring.differences import differences
from referee_widgets.live.watchers import LOCK

BX = rw.ruleset("bx")
HOUSE = BX.variant("House", skills={"open_locks": {"values": [90]}})


def figures(compare, **where):
    rows = csv.DictReader(io.StringIO(do(compare, "export_csv").content.decode("utf-8-sig")))
    return [row for row in rows if all(row[key] == str(value) for key, value in where.items())]


def value(compare, **where):
    (row,) = figures(compare, **where)
    return float(row["value"])


def report(compare):
    return do(compare, "export_html").content.partition("<main")[2].partition("<script>")[0]


def show(compare, page):
    do(compare, "page", page=page)
    compare.solving.wait()
    compare.parts["sweep_part"].sweeping.wait()


def simulate(compare, runs=20):
    show(compare, "Whole heists")
    do(compare, "simulate", runs=str(runs))
    compare.parts["simulation_part"].job.wait()


def change(desk, rules, replacing=None):
    desk.rulesets.save(rules, replacing)
    desk.library.changed()


@pytest.fixture
def desk():
    desk = rw.Desk()
    desk.rulesets.save(HOUSE)
    return desk


def test_a_new_house_rule_joins_against_its_parent(desk):
    compare = rw.Comparison(desk, "odnd", "adnd")
    change(desk, HOUSE.but(name="New"))
    assert "level 1 Open Locks: 90% against 15%" in compare.html
    assert compare.selection.chosen == ["bx", "New", "odnd", "adnd"]


def test_an_exported_sweep_is_of_the_rules_as_they_are_now(desk):
    compare = rw.Comparison(desk, "bx", "House")
    assert not figures(compare, page="Sweep")
    show(compare, "Sweep")
    cell = {"subject": "open_locks with gain per level 1", "level": 4, "figure": "success"}
    assert value(compare, **cell) == 0.93
    show(compare, "Skills")
    change(desk, BX.variant("House", skills={"open_locks": {"values": [40]}}), "House")
    assert value(compare, **cell) == 0.43
    (chart,) = compare.parts["sweep_part"].report(compare.now())["charts"].values()
    assert chart["data"][1]["y"][1] == pytest.approx(0.43)
    assert 'data-id="sweep" role="img"' in report(compare)


def test_an_export_waits_for_a_sweep_that_has_hands_to_solve(desk, monkeypatch):
    compare = rw.Comparison(desk, "bx", "d12")
    show(compare, "Sweep")
    show(compare, "Skills")
    do(compare, "set", key="start", value="17")
    do(compare, "set", key="stop", value="17")
    monkeypatch.setattr("referee_widgets.ui.compare.sweep_part.sweep_is_ready", lambda *_: False)
    with LOCK:
        assert "still being solved" in refused(compare, "export_csv")
    compare.parts["sweep_part"].sweeping.wait()
    assert {row["subject"] for row in figures(compare, page="Sweep")} == {"open_locks with hand.bust_above 17"}


def test_exports_hold_what_the_pages_show_and_what_it_depends_on():
    compare = rw.Comparison("bx", "d12", "percentile-traps")
    for key, chosen in {"attempts": "2", "play": "one_hit", "pace": "running"}.items():
        do(compare, "set", key=key, value=chosen)
    show(compare, "Rebalance")
    simulate(compare)
    who = rw.sample_party()[0]
    (bust,) = figures(compare, page="Skills", ruleset="d12", subject="open_locks", level=1, figure="bust")
    assert float(bust["value"]) == pytest.approx(rw.odds("d12", "one_hit", 2)["bust"][0], abs=1e-9)
    assert (bust["attempts"], bust["play"], bust["character"]) == ("2", "Always exactly one hit", who.name)
    for wounds, chance in rw.trap_odds("percentile-traps", "pendulum", who, "running").items():
        where = {"ruleset": "percentile-traps", "subject": "pendulum", "pace": "running", "character": who.name}
        assert value(compare, figure=f"chance that harm is {wounds}", **where) == pytest.approx(chance)
    nearest = rw.rebalance("d12", "bx", "one_hit", 2).value("climb", 3)
    assert value(compare, page="Rebalance", subject="climb", level=3, figure="number") == nearest
    runs = rw.simulate("manor", rw.sample_party(), "bx", runs=20)
    assert value(compare, ruleset="bx", figure="wins", method="simulated, 20 runs") == runs["won"].mean()
    causes = runs["cause"][runs["cause"] != ""].value_counts()
    assert value(compare, ruleset="bx", figure=f"ended by {causes.index[0]}") == causes.iloc[0] / 20
    text = report(compare)
    for words in ("Bust risk by level", "always exactly one hit, 2 attempts", f"{who.name}, running", causes.index[0]):
        assert words in text
    assert "d12, rebalanced to the odds of bx" in text and "<select" not in text and "<button" not in text


def edit_party(desk):
    desk.party.save([character.but(level=9) for character in desk.party.read()])


def edit_heist(desk):
    desk.heists.save(desk.heists.get("Mine").but(patrols=[], things=[]), "Mine")


def edit_rules(desk):
    desk.rulesets.save(BX.variant("House"), "House")


@pytest.mark.parametrize(
    ("edit", "what", "outdated"),
    [
        (edit_party, "the party", {"bx", "House"}),
        (edit_heist, "the heist", {"bx", "House"}),
        (edit_rules, "the ruleset House", {"House"}),
    ],
)
def test_an_edit_in_another_tab_outdates_a_simulation_everywhere(desk, edit, what, outdated):
    desk.heists.save(rw.heist("manor").but(name="Mine"))
    compare = rw.Comparison(desk, "bx", "House")
    do(compare, "set", key="heist", value="Mine")
    simulate(compare)
    assert "utdated" not in compare.html + report(compare)
    edit(rw.Desk())
    rows = figures(compare, figure="wins")
    assert {row["ruleset"] for row in rows if row["status"] == f"outdated: {what} has changed"} == outdated
    assert all(f"Outdated: {what} has changed" in text for text in (compare.html, report(compare)))
    assert "Simulate again" in refused(compare, "open_run", ruleset="House", number="0")
    simulate(compare)
    assert {row["status"] for row in figures(compare)} == {"current"}


def test_a_rename_changes_neither_the_baseline_nor_a_simulation(desk):
    desk.heists.save(heist := rw.heist("manor").but(name="Mine"))
    compare = rw.Comparison(desk, "odnd", "House", "adnd")
    do(compare, "set", key="baseline", value="House")
    do(compare, "set", key="heist", value="Mine")
    simulate(compare)
    desk.heists.save(heist.but(name="Ours"), "Mine")
    change(desk, HOUSE.but(name="Home"), "House")
    assert (compare.now().baseline, compare.selection.chosen) == ("Home", ["odnd", "Home", "adnd"])
    (wins,) = figures(compare, ruleset="Home", figure="wins")
    assert (wins["status"], wins["subject"], compare.now().heist_name) == ("current", "Ours", "Ours")


def test_an_average_does_not_move_when_a_third_ruleset_is_ticked():
    short = BX.variant("Short", skills={key: {"values": BX.column(key)[:2]} for key in BX.skills})
    house = short.variant("Better", skills={"open_locks": {"values": [15, 48]}})
    compare = rw.Comparison(short, house)
    # One cell of the fourteen is 28 points up.
    assert "Better averages 2.0 points above Short up to level 2." in compare.html
    do(compare, "toggle", name="adnd")
    assert "Better averages 2.0 points above Short up to level 2." in compare.html
    assert value(compare, ruleset="Better", figure="mean difference") == 0.02


def test_what_differs_has_the_targets_that_change_between_cards_and_d12s():
    cards, d12 = rw.ruleset("cards"), rw.ruleset("d12")
    first, *rest = cards.column("open_locks")
    house = d12.variant("Easier", skills={"open_locks": {"values": [first - 3, *rest]}})
    assert ("Skills", f"Open Locks: {first - 3} at level 1, not {first}.") in differences(house, cards)


def test_under_percentile_traps_remove_traps_is_a_dexterity_test_on_every_page():
    desk = rw.Desk()
    desk.party.save([rw.Character("Wren", dexterity=61)])
    compare = rw.Comparison(desk, "bx", "percentile-traps")
    do(compare, "set", key="skill", value="remove_traps")
    note = "Remove Traps is a Dexterity test at every level: Wren has 61."
    for page in ("Skills", "What differs", "Rebalance", "Sweep"):
        show(compare, page)
        assert note in compare.html
    assert "nothing to vary" in compare.html and not compare.charts and note in report(compare)
    rows = [row for row in figures(compare, subject="remove_traps", figure="success") if row["ruleset"] != "bx"]
    assert {(row["page"], row["value"], row["method"]) for row in rows} == {
        (page, "0.61", "exact, as a Dexterity test") for page in ("Skills", "Rebalance")
    }
    with pytest.raises(rw.RulesError, match="Dexterity test"):
        rw.sweep("percentile-traps", "gain per level", [1, 2], skill="remove_traps")


def test_it_opens_as_it_was_left_and_still_knows_what_is_outdated(desk):
    compare = rw.Comparison(desk)
    for name in ("cards", "adnd"):
        do(compare, "toggle", name=name)
    do(compare, "set", key="baseline", value="adnd")
    simulate(compare)
    again = rw.Comparison(rw.Desk())
    assert (again.html, figures(again)) == (compare.html, figures(compare))
    do(again, "open_run", ruleset="bx", number="3")
    assert again.desk.game.name.endswith("run 3") and again.desk.game.can_redo and not again.desk.game.can_undo
    desk.rulesets.save(HOUSE.but(name="Home"), "House")
    edit_party(desk)
    later = rw.Comparison(rw.Desk())
    assert (later.now().baseline, later.selection.chosen) == ("adnd", ["bx", "Home", "odnd", "adnd"])
    assert "Outdated: the party has changed" in later.html


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[1]",
        '{"version": 99, "chosen": ["adnd"]}',
        '{"version": 2, "chosen": ["gone"], "page": "?", "form": {"attempts": "x"}, "results": {"simulation_part": 1}}',
    ],
)
def test_a_stored_comparison_that_cannot_be_used_stops_nothing(text):
    desk = rw.Desk()
    desk.folder.mkdir(exist_ok=True)
    (path := desk.folder / "comparison.json").write_text(text)
    compare = rw.Comparison(desk)
    do(compare, "toggle", name="hyperborea")
    compare.solving.wait()
    assert compare.now().baseline == "bx"
    assert (path.read_text() == text) == ("99" in text)


def test_a_simulation_can_be_cancelled_and_a_rebalanced_table_saved():
    compare = rw.Comparison("bx", "hyperborea")
    with LOCK:  # No job gets on while a click is being handled.
        do(compare, "simulate", runs="100000")
        do(compare, "cancel")
    (job := compare.parts["simulation_part"].job).wait()
    assert (job.progress, job.result, job.problem) == (0, None, "")
    do(compare, "save_rebalanced", name="Nearer")
    assert rw.ruleset("Nearer").skills == rw.rebalance("hyperborea", to="bx").skills
    assert (compare.now().baseline, compare.selection.chosen[-1]) == ("bx", "Nearer")


def test_rulesets_differ_by_a_paired_interval_and_a_heist_is_swept(desk):
    desk.heists.save(locked := site("AB", {"AB": {"lock": True}}, goal={"kind": "reach", "area": "B"}, deadline=1))
    desk.party.save([WREN])
    compare = rw.Comparison(desk, "bx", "odnd")
    do(compare, "set", key="heist", value=locked.name)
    simulate(compare, runs=2000)
    assert "Against bx" in compare.html
    assert value(compare, ruleset="odnd", figure="more wins") == pytest.approx(0.35 - 0.25, abs=0.025)
    do(compare, "sweep_heist", vary_from="9", vary_to="10", vary_runs="1000")
    compare.parts["heist_sweep_part"].job.wait()
    swept = {"figure": "wins", "method": "simulated, 1000 runs"}
    assert value(compare, ruleset="odnd", level="10", **swept) == pytest.approx(0.7, abs=0.05)
    assert "Wins by the party" in compare.html and "outdated" not in compare.html
    desk.party.save([WREN.but(hit_points=3)])
    desk.library.changed()
    assert "outdated" in compare.html.split("Wins by the party")[1]


@pytest.mark.parametrize("plan", ["careful", "best"])
def test_a_stuck_run_says_why_as_it_is_opened(desk, plan):
    desk.heists.save(barred := site("AB", {"AB": {"one_way": True}}))
    compare = rw.Comparison(desk, "bx", "odnd")
    for key, chosen in {"heist": barred.name, "plan": plan}.items():
        do(compare, "set", key=key, value=chosen)
    simulate(compare, runs=2)
    do(compare, "open_run", ruleset="bx", number="0")
    if opening := compare.parts["simulation_part"].opening:
        opening.wait()
    assert "The party is stuck. A – B is one-way." in compare.notice.text
    assert "This run gets stuck. A – B is one-way." in desk.game.log()[-1].text and desk.game.state.round == 1


def test_a_site_with_no_goal_is_not_simulated():
    rw.save_heist(rw.heist().but(name="Empty house", goal={"kind": "explore"}))
    do(compare := rw.Comparison("odnd", "bx"), "set", key="heist", value="Empty house")
    assert all("no goal to win" in refused(compare, handler) for handler in ("simulate", "sweep_heist"))
