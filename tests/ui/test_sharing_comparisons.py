"""Compare's Dice page, and what a referee can post."""

import re
from xml.etree import ElementTree

import pytest
from handlers import do, refused

import referee_widgets as rw
from referee_widgets.analysis.odds.dice import odds_of, spread
from referee_widgets.analysis.odds.groups import Groups
from referee_widgets.basics.dice_notation import read_dice
from referee_widgets.storage.comparisons import SharedComparison
from referee_widgets.ui.charts.harm import harm_chart

TWO_D6 = {"mechanic": "dice", "dice": "2d6", "succeeds": ">= N", "values": [10, 10, 9]}


def table(compare, label):
    section = compare.html.partition(f'aria-label="{label}"')[2].partition("</table>")[0]
    return [re.findall(r"<t[dh][^>]*>(.*?)</t[dh]>", row) for row in section.split("<tr")[2:]]


def test_the_dice_page_sets_rolls_side_by_side_and_a_bad_line_spoils_no_other():
    compare = rw.Comparison("bx", "odnd")
    do(compare, "page", page="Dice")
    do(compare, "compare_dice", dice="2D6\n\n4d6r1\nd6!")
    assert "ro1" in compare.html and "1e-10" in compare.html
    assert table(compare, "Means and spread") == [
        ["2d6", "7.00", "2.42", "2", "7", "12"],
        ["1d6 exploding", "4.20", "3.26", "1", "3", "no limit"],
    ]
    assert ["6", "13.89%", "–"] in table(compare, "Each total")
    do(compare, "set", key="dice_measure", value="at least")
    assert ["7", "58.33%", "16.67%"] in table(compare, "Each total")
    do(compare, "set", key="dice_measure", value="at most")
    assert ["4", "16.67%", "66.67%"] in table(compare, "Each total")
    assert ",2d6,,chance of at least 7,0.5833333333," in do(compare, "export_csv").content.decode()


@pytest.mark.parametrize("texts", [["100d1000x1000"], ["3d6x10", "4dF"], ["d66", "-2d6!"], ["5"], ["d1000", "9d9!"]])
def test_groups_are_few_and_hold_every_total_once(texts):
    rolls = [read_dice(text) for text in texts]
    groups = Groups(map(odds_of, rolls))
    assert len(groups.starts) <= 121
    for dice in rolls:
        odds, at_least = spread(dice), groups.chances(odds_of(dice), "at least")
        for n in (0, len(groups.starts) // 2, -1):
            assert at_least[n] == pytest.approx(sum(p for total, p in odds.items() if total >= groups.starts[n]))


def test_a_chart_of_enormous_damage_has_few_bars():
    (bars,) = harm_chart({"Wren": spread(read_dice("100d1000x1000"))}, "Wounds")["data"]
    assert len(bars["x"]) <= 51 and sum(bars["y"]) == pytest.approx(1)


def test_plots_take_skills_and_levels_and_say_how_they_were_computed():
    figure = rw.plot_differences("odnd", "bx", skills=["Open Locks"], levels=[1, 3, 99])
    assert [list(row) for row in figure.data[0].z] == [[15 - 25, 25 - 35, 99 - 100]]
    assert (figure.layout.xaxis.ticktext, figure.layout.xaxis.title.text) == (("1", "3", "99"), "Level")
    assert "Exact odds" in figure.layout.title.subtitle.text
    assert rw.plot_skills("bx", skills="climb", levels=2).data[-1].hovertext[:2] == ("level 1: 87.0%", "level 2: 88.0%")
    assert rw.plot_dice("1d4", measure="at least").data[0].y == (1, 0.75, 0.5, 0.25)
    with pytest.raises(rw.RulesError, match="no skill"):
        rw.plot_skills("bx", skills=["swim"])


def exported(folder):
    desk = rw.Desk(folder)
    desk.party.save([rw.Character("Quill", dexterity=61, bonuses={"open_locks": 10})])
    desk.rulesets.save(parent := rw.ruleset("bx").variant("Unshared", skills={"climb": {"values": [50]}}))
    desk.rulesets.save(parent.variant("</script><b>2d6", skills={"open_locks": TWO_D6}))
    compare = rw.Comparison(desk, "odnd", "</script><b>2d6", "percentile-traps", "adnd", "hyperborea", "bx")
    do(compare, "set", key="baseline", value="</script><b>2d6")
    for page in ("Sweep", "Rebalance", "Dice"):
        do(compare, "page", page=page)
    return compare, str(do(compare, "export_html").content)


def test_the_export_is_small_and_has_its_charts_drawn_with_no_script(tmp_path):
    _, html = exported(tmp_path / "mine")
    assert len(html.encode()) < 300_000
    assert "<script" not in html and "<b>2d6" not in html and 'class="chart"' not in html
    pictures = [ElementTree.fromstring(svg) for svg in re.findall(r"<svg.*?</svg>", html)]
    assert len(pictures) == 6
    assert {"Level", "Chance", "</script><b>2d6"} <= set(pictures[0].itertext())


def test_another_referee_imports_it_and_gets_the_same_figures(tmp_path):
    mine, html = exported(tmp_path / "mine")
    theirs = rw.Comparison(desk := rw.Desk(tmp_path / "theirs"))
    for _ in range(2):
        do(theirs, "import_html", name="comparison.html", content=html.encode())
    for compare in (theirs, rw.Comparison(desk)):
        assert do(compare, "export_csv").content == do(mine, "export_csv").content
    assert [name for name in desk.rulesets.names() if not desk.rulesets.files.is_shipped(name)] == ["</script><b>2d6"]


def test_an_import_overwrites_no_house_rule_and_a_bad_file_changes_nothing(tmp_path):
    _, html = exported(tmp_path / "mine")
    desk = rw.Desk(tmp_path / "theirs")
    desk.rulesets.save(own := rw.ruleset("odnd").variant("</script><b>2d6"))
    compare = rw.Comparison(desk)
    assert "no comparison inside" in refused(compare, "import_html", name="a.html", content=b"<p>Hello")
    cut = re.sub(r'(data-comparison=".{40})[^"]*', r"\1", html).encode()
    assert "damaged" in refused(compare, "import_html", name="a.html", content=cut)
    do(compare, "import_html", name="a.html", content=html.encode())
    assert desk.rulesets.get(own.name) == own
    assert compare.now().baseline == f"{own.name} 2"


def test_damage_with_no_exact_odds_spoils_only_its_own_cell():
    huge = rw.ruleset("odnd").variant("Huge", hazards={"standard": "100d100!>=6kh50"})
    compare = rw.Comparison("odnd", huge)
    do(compare, "page", page="Traps")
    do(compare, "set", key="trap", value="standard")
    cells = {name: rest for name, *rest in table(compare, "Every trap")}
    assert [row for row in cells.values() if "no odds" in row] == [["100% · 3.50", "no odds"]]
    assert ["100% · 2.53"] * 2 in cells.values()
    assert "too many different totals" in do(compare, "export_html").content
    assert "Huge,standard,,chance of harm,,,,100d100" in do(compare, "export_csv").content.decode()


def finished(compare):
    for part in ("simulation_part", "heist_sweep_part"):
        compare.parts[part].job.wait()
    return do(compare, "export_csv").content


def test_a_simulated_heist_goes_along_with_its_party_and_without_its_notes(tmp_path):
    mine, theirs, manor = rw.Desk(tmp_path / "mine"), rw.Desk(tmp_path / "theirs"), rw.heist()
    areas = [area.but(notes="The butler did it") for area in manor.areas]
    mine.heists.save(manor.but(name="Vault", areas=areas, deadline=9))
    mine.party.save([rw.Character("Quill", level=9, hit_points=30, notes="A spy")])
    compare, party = rw.Comparison(mine, "bx", "odnd"), theirs.party.read()
    do(compare, "set", key="heist", value="Vault")
    assert not SharedComparison.found_in(do(compare, "export_html").content.encode()).heists
    do(compare, "simulate", runs="20", seed="7")
    do(compare, "sweep_heist", vary_from="2", vary_to="3", vary_runs="5")
    figures, html = finished(compare), do(compare, "export_html").content.encode()
    inside = SharedComparison.found_in(html).model_dump_json()
    assert b"simulated, 20 runs" in figures and "butler" not in inside and "A spy" not in inside
    imported = rw.Comparison(theirs)
    for _ in range(2):
        do(imported, "import_html", name="a.html", content=html)
        assert finished(imported) == figures
    assert theirs.heists.names() == mine.heists.names() and theirs.party.read() == party
    assert rw.Comparison(theirs).now().party[0].level == 9
    do(imported, "set", key="party", value="yours")
    assert imported.now().party == party
    do(imported, "import_html", name="b.html", content=exported(tmp_path / "other")[1].encode())
    assert b"simulated" not in do(imported, "export_csv").content


def test_a_gap_that_rounds_to_nothing_has_no_sign():
    house = rw.ruleset("bx").variant("Near", skills={"open_locks": {"values": [14.7, 20, 27, 20]}})
    (heat,) = rw.plot_differences("bx", house, skills="open_locks", levels=4).data
    assert list(heat.text[0]) == ["0", "0", "+2", "-10"]
