"""Our widgets among stock ones in JupyterLab, and in a notebook that is exported."""

import nbformat
import pytest
from lab import run_in_lab
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect
from served import click, until


def exported(page, notebook, folder):
    """Opened with no network: nbconvert's own scripts are looked for beside the file, where there are none."""
    scripts = ("require_js_url", "mathjax_url", "jquery_url", "mermaid_js_url", "jupyter_widgets_base_url")
    html, _ = HTMLExporter(**dict.fromkeys(scripts, "missing/")).from_notebook_node(notebook)
    (path := folder / "exported.html").write_text(html, "utf-8")
    page.goto(path.as_uri())
    return page


def test_a_dashboard_of_ones_own_works_in_jupyterlab_and_is_saved_as_it_stands(new_page, tmp_path):
    path = tmp_path / "mine/6-your-own-dashboard.ipynb"
    with run_in_lab(page := new_page({"width": 1300, "height": 4400}), path):
        expect(page.get_by_text("Patrols in ").last).to_be_visible(timeout=60_000)
        timeline, roller = page.locator(".timeline"), page.get_by_label("Skill roller")
        expect(timeline).to_contain_text("Strongroom", timeout=60_000)
        left, right = timeline.bounding_box(), roller.bounding_box()
        assert left["y"] == right["y"] and left["width"] == pytest.approx(right["width"], rel=0.1)
        assert timeline.locator("h2").bounding_box()["height"] < 25
        key, hints = (page.locator(".ways .way").first.locator(part).bounding_box() for part in ("kbd", "small"))
        assert key["y"] + key["height"] <= hints["y"] + 1

        click(page, "Referee's turn")
        expect(page.get_by_text("It is round 2", exact=True)).to_be_visible()
        click(page, "Let a round pass")
        expect(page.locator(".clock")).to_contain_text("Round 3")

        page.get_by_label("Who rolls").select_option("Odo")
        expect(roller.locator(".prospects")).to_contain_text("Odo")
        click(page, "Isa", within=roller)
        expect(page.get_by_label("Who rolls")).to_have_value("Isa")
        click(page, "Roll now")
        expect(page.locator(".widget-label", has_text="Last roll: Isa")).to_contain_text("Hear Noise")
        click(page, "Floor plan")
        expect(timeline.locator("[data-map]")).to_be_visible()

        def saved():
            page.evaluate("jupyterapp.commands.execute('docmanager:save')")
            return "Round 3" in path.read_text("utf-8")

        until(saved)
    expect(exported(new_page(), nbformat.read(path, 4), tmp_path).locator(".clock")).to_contain_text("Round 3")


def test_an_exported_notebook_shows_the_last_state_with_no_kernel_or_network(new_page, tmp_path):
    cells = [
        "import ipywidgets, referee_widgets as rw\ngame = rw.Game('manor', seed=1)",
        "rw.RoundTracker(game, layout=ipywidgets.Layout(width='50%'))",
        "rw.PatrolTimeline(game)",
        "timeline = rw.PatrolTimeline(game)\ntimeline",
        "rw.Chart(rw.plot_skills('bx', 'odnd'))",
        "desk = rw.Desk()\n"
        "side = {'Check': rw.SkillRoller(desk)}\n"
        "rw.PlayScreen(desk, rw.RoundTracker(desk), rw.PatrolTimeline(desk), side, layout={'width': '50%'})",
        "game.act(rw.actions.RefereeTurn())\ntimeline.show_map = True",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    NotebookClient(notebook).execute()
    assert notebook.metadata.widgets
    page = exported(new_page({"width": 1100, "height": 900}), notebook, tmp_path)
    expect(page.locator(".clock").first).to_contain_text("Round 2", use_inner_text=True)
    expect(page.locator("[data-chart=timeline] svg").first).to_contain_text("[2]")
    expect(page.locator("[data-chart=figure] svg")).to_contain_text("Open Locks")
    expect(page.locator(".map .room").first).to_be_visible()
    for n in (0, 1):  # At half the width, the tracker and the whole Play screen are each one column.
        party, log = (page.locator(f".tracker > .{part}").nth(n).bounding_box() for part in ("party", "log"))
        assert party["x"] == log["x"] and party["width"] < 550


def test_the_served_page_is_sent_no_stills(server, new_page):
    for _ in range(2):  # The second page gets the spare kernel.
        assert "rw-still" not in new_page().request.get(server.url).text()
        until(lambda: any("warm_up" in str(process.cmdline()) for process in server.family()))
