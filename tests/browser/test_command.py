"""The `referee` command and what happens when things stop."""

import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from lab import NOTEBOOKS, run_in_lab
from playwright.sync_api import expect
from served import Served, chromium_only, click, open_dashboard, referee, until

import referee_widgets as rw


def gone(processes):
    def running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(running, processes))


def test_it_moves_on_from_a_taken_port_and_ctrl_c_leaves_nothing(new_page, data_dir):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        referee(data_dir, "--port", str(port := taken.getsockname()[1])) as server,
    ):
        assert server.lines[0].startswith("Referee: http://127.0.0.1:") and server.lines[1].startswith(
            "Players: http://127.0.0.1:"
        )
        assert urlsplit(server.url).port != port
        open_dashboard(new_page(), server.url)
        (players := new_page()).goto(server.urls[1])
        players.locator(".screen").wait_for()
        family = server.family()
        server.interrupt()
        assert len(family) in (3, 4) and gone(family) and server.process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="It reads which libraries a process has loaded.")
@pytest.mark.parametrize("loaded", ["", "zmq"], ids=["at once", "during its imports"])
def test_ctrl_c_while_the_spare_kernel_starts_is_a_clean_stop(loaded, data_dir, tmp_path, capfd):
    def has_loaded(process):
        return "warm_up" in str(process.cmdline()) and loaded in str(process.memory_maps())

    command = [sys.executable, "-m", "referee_widgets", "--no-browser", "--data-dir", data_dir]
    with Served(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as server:
        until(lambda: not loaded or any(map(has_loaded, server.family())))
        family = server.family()
        server.interrupt()
    assert (server.process.returncode, capfd.readouterr().err) == (0, "")
    assert gone(family) and not list(tmp_path.glob("voila_*"))


def test_a_killed_server_says_so_takes_its_children_and_resumes(page, server, data_dir):
    click(page, "Referee's turn")
    family = server.family()
    server.process.kill()
    expect(page.get_by_role("alert")).to_contain_text("connection is lost", timeout=15_000)
    until(lambda: gone(family))
    with referee(data_dir) as again:
        open_dashboard(page, again.url)
        click(page, "Undo")
        expect(page.locator(".clock")).to_contain_text("Round 1")


def test_reloads_leave_one_kernel_and_a_killed_one_is_replaced(page, server):
    for _ in range(3):
        open_dashboard(page, server.url)
    click(page, "Referee's turn")
    until(lambda: len(server.kernels()) == 1)
    with page.expect_navigation(timeout=40_000):
        server.kernels()[0].kill()
    click(page, "Referee's turn")
    expect(page.locator(".clock")).to_contain_text("Round 3")


def python_referee(before, data_dir):
    code = f"{before}\nfrom referee_widgets.server.command import referee\nreferee()"
    return Served([sys.executable, "-c", code, "--no-browser", "--data-dir", str(data_dir)], addresses=2)


def test_an_abandoned_kernel_is_reclaimed(new_page, data_dir):
    with python_referee(
        "import referee_widgets.server.voila_app as app; app.ABANDONED_SECONDS = 3", data_dir
    ) as server:
        assert new_page().request.get(server.url).ok and len(server.kernels()) == 1
        until(lambda: not server.kernels())


def test_if_the_players_server_cannot_start_the_referee_plays_on_and_is_told_why(new_page, data_dir):
    no_program = "import referee_widgets.server.players as players; players.__name__ = 'no_such_module'"
    with python_referee(no_program, data_dir) as server:
        page = open_dashboard(new_page(), server.url)
        click(page, "Players")
        expect(page.get_by_label("The players' link")).to_contain_text("could not start: it stopped at once")


def test_the_notebooks_are_copied_and_their_widgets_and_charts_work_in_jupyterlab(new_page, tmp_path):
    subprocess.run([*NOTEBOOKS, str(folder := tmp_path / "mine"), "--copy-only"], check=True)
    (folder / "3-house-rule.ipynb").write_text("my own work")
    with run_in_lab(page := new_page({"width": 1300, "height": 4200}), folder / "1-tour.ipynb"):
        expect(page.locator(".timeline .map")).to_contain_text("Strongroom", timeout=60_000)
        expect(page.locator("[data-chart=harm]")).to_contain_text("wounds", timeout=30_000)
        click(page, "Referee's turn")
        expect(page.locator(".rounds th.now")).to_contain_text("3")
    assert (folder / "3-house-rule.ipynb").read_text() == "my own work"


def test_it_works_where_scripts_are_registered_as_plain_text(new_page, data_dir):
    registry = "import mimetypes; [mimetypes.add_type('text/plain', suffix) for suffix in ('.js', '.css')]"
    with python_referee(registry, data_dir) as server:
        page = open_dashboard(new_page(), server.url)
        page.get_by_role("checkbox", name="Map", exact=True).click()
        expect(page.locator("[data-chart=timeline]")).to_contain_text("Strongroom", timeout=30_000)


@chromium_only("change the device's theme")
def test_the_page_and_its_chart_follow_the_devices_theme_until_one_is_chosen(page):
    def is_inked(ink):
        expect(page.locator("[data-chart=timeline] .ytick text").first).to_have_css("fill", ink)

    page.get_by_role("checkbox", name="Map", exact=True).click()
    is_inked(by_day := "rgb(39, 34, 28)")
    page.emulate_media(color_scheme="dark")
    is_inked(by_night := "rgb(235, 230, 220)")
    click(page, "Switch between light and dark")
    is_inked(by_day)
    click(page, "Switch between light and dark")
    page.evaluate("matchMedia('(prefers-color-scheme: dark)').onchange = () => (window.turnedLight = true)")
    page.emulate_media(color_scheme="light")
    page.wait_for_function("window.turnedLight")
    is_inked(by_night)


def test_the_users_start_up_files_run_in_no_kernel(new_page, data_dir, tmp_path):
    (startup := tmp_path / "ipython/profile_default/startup").mkdir(parents=True)
    for path in (startup / "mine.py", startup.parent / "ipython_config.py", tmp_path / "python.py"):
        path.write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    mine = {"IPYTHONDIR": str(tmp_path / "ipython"), "PYTHONSTARTUP": str(tmp_path / "python.py")}
    with referee(data_dir, env=os.environ | mine) as server:
        open_dashboard(new_page(), server.url)
        (players := new_page()).goto(server.urls[1])
        players.locator(".screen .clock").wait_for()
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif("REFEREE_LOWEST_PYTHON" not in os.environ, reason=".ci/run installs the lowest versions for this")
def test_the_lowest_versions_that_we_allow_serve_every_page(new_page, data_dir):
    command = [os.environ["REFEREE_LOWEST_PYTHON"], "-m", "referee_widgets", "--no-browser", "--data-dir", data_dir]
    every_name = "import referee_widgets as rw; [getattr(rw, name) for name in rw.__all__]; rw.plot_skills('bx', 'd12')"
    subprocess.run([command[0], "-c", every_name], check=True)
    with Served(command, addresses=2) as server:
        page = open_dashboard(new_page(), server.url)
        page.get_by_role("checkbox", name="Map", exact=True).click()
        expect(page.locator("[data-chart=timeline]")).to_contain_text("Strongroom", timeout=30_000)
        click(page, "Referee's turn")
        (players := new_page()).goto(server.urls[1])
        expect(players.locator(".clock")).to_contain_text("Round 2", timeout=30_000)
        for tab in ("Prepare", "Rules", "Compare", "Party", "Games", "Players"):
            click(page, tab, within=page.get_by_label("Pages"))
            expect(page.locator(".rw-dashboard > :not(:first-child):visible .card").first).to_be_visible()
            assert "went wrong" not in page.locator("body").inner_text(), tab


def test_the_spare_kernel_has_read_nothing_when_a_page_takes_it(server, new_page):
    until(lambda: any("warm_up" in str(process.cmdline()) for process in server.family()))
    [spare] = [process for process in server.family() if "warm_up" in str(process.cmdline())]
    until(lambda: spare.cpu_percent(0.5) == 0)
    rw.Desk().start("mill", "bx")
    expect(open_dashboard(new_page(), server.url).locator(".title")).to_contain_text("The Drowned Mill")
    assert server.kernels() == [spare]
