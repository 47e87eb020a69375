"""Work in other processes gives the same answers, and leaves no process behind."""

import os
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil
import pytest

import referee_widgets as rw
from referee_widgets.analysis.heists.jobs import unwatched
from referee_widgets.analysis.heists.simulation import Simulator
from referee_widgets.analysis.workers import spread as spreading
from referee_widgets.analysis.workers.apart import answer_apart, apart, beside_a_page
from referee_widgets.basics.errors import RulesError
from referee_widgets.live.game import playable
from referee_widgets.storage.folders import cache_folder
from referee_widgets.ui.base.job import Job


def eventually(holds):
    until = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < until
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def where(progress):
    return os.getpid(), cache_folder()


def deaf(progress):
    yield os.getpid()
    while True:
        time.sleep(1)


def refusing(progress):
    raise RulesError("No such room.", ("areas", 2))


def counting(parent, progress):
    """It is slow at home, from its fourth answer on."""
    for n in range(6):
        progress(n / 10)
        while n == 3 and os.getpid() == parent:
            progress(n / 10)
        yield n, os.getpid() == parent


def numbered(number, progress):
    sum(range(20_000))
    return number, os.getpid()


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(spreading, "START_SECONDS", 0)
    monkeypatch.setattr(spreading, "cores", lambda: 3)


def test_small_work_and_a_scripts_work_stay_in_the_process():
    assert answer_apart(where, unwatched, patience=0)[0] == os.getpid()
    with beside_a_page(unwatched):
        assert answer_apart(where, unwatched)[0] == os.getpid()


def test_long_work_moves_and_its_answers_never_go_back():
    with beside_a_page(unwatched):
        answers = list(apart(partial(counting, os.getpid()), unwatched, patience=0.5))
    assert answers == [(n, True) for n in range(3)] + [(n, False) for n in range(2, 6)]


def test_a_worker_is_used_again_with_todays_folders_and_passes_on_a_refusal(monkeypatch, tmp_path):
    with beside_a_page(unwatched):
        first, _ = answer_apart(where, unwatched, 0)
        monkeypatch.setenv("REFEREE_CACHE_DIR", str(tmp_path))
        assert answer_apart(where, unwatched, 0) == (first, tmp_path)
        with pytest.raises(RulesError, match=r"areas › no\. 3: No such room"):
            answer_apart(refusing, unwatched, 0)
    assert first != os.getpid()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shares time between sessions.")
def test_a_worker_has_a_session_of_its_own_in_which_to_give_way():
    with beside_a_page(unwatched):
        worker, _ = answer_apart(where, unwatched, 0)
    assert os.getsid(worker) == worker and psutil.Process(worker).nice() == min(19, os.nice(0) + 10)


def cores_here(progress):
    return spreading.cores()


def test_work_beside_a_page_leaves_it_a_core():
    with beside_a_page(unwatched):
        assert answer_apart(cores_here, unwatched, 0) <= max(1, os.cpu_count() - 1)


@pytest.mark.parametrize("killed", [False, True])
def test_a_job_ends_when_it_is_cancelled_or_its_worker_is_killed(killed):
    job = Job(lambda progress: apart(deaf, progress, 0), lambda: None)
    eventually(lambda: job.result)
    if killed:
        psutil.Process(job.result).kill()
    else:
        job.cancel()
    job.wait()
    assert is_gone(job.result) and ("lack of memory" in job.problem) == killed


def test_pieces_come_in_order_from_every_core(three_cores):
    processes = set()
    with closing(spreading.spread(numbered, 10**6)) as results:
        for expected, (number, process) in enumerate(results):
            assert number == expected
            processes.add(process)
            if len(processes) == 3:
                break
    assert len(processes) == 3 and all(is_gone(pid) for pid in processes - {os.getpid()})


def signed_run(simulator, number, progress):
    return simulator.run(number), os.getpid()


def test_each_core_keeps_to_one_ruleset_and_plays_the_runs_that_this_one_would(three_cores):
    def simulators():
        return [
            Simulator(playable(rw.heist("manor"), rw.ruleset(rules)), rw.sample_party(), 7)
            for rules in ("odnd", "bx", "cards")
        ]

    abroad = [], [], []
    with closing(
        spreading.spread_kinds([partial(signed_run, each) for each in simulators()], 10**6, setting_up=1e-9)
    ) as rows:
        for row in rows:
            for found, (run, process) in zip(abroad, row, strict=True):
                found += [(run, process)] if process != os.getpid() else []
            if min(map(len, abroad[1:])) >= 30:
                break
    assert [len({process for _, process in found}) for found in abroad] == [0, 1, 1]
    for simulator, found in zip(simulators(), abroad, strict=True):
        assert all(run == simulator.run(run.run) for run, _ in found[:30])


def slow_at_home(parent, number, progress):
    if os.getpid() == parent and number:
        time.sleep(0.05)
    return number


def test_the_last_pieces_are_waited_for_and_none_is_lost(three_cores):
    piece = partial(slow_at_home, os.getpid())
    assert list(spreading.spread_kinds([piece] * 4, 500)) == [[number] * 4 for number in range(500)]


def test_a_few_pieces_start_no_process():
    assert {pid for _, pid in spreading.spread(numbered, 20)} == {os.getpid()}


@pytest.mark.parametrize(("rules", "plan"), [("odnd", "careful"), ("cards", "bold")])
def test_three_cores_play_the_runs_that_one_does(three_cores, rules, plan):
    alone = Simulator(playable(rw.heist("manor"), rw.ruleset(rules)), rw.sample_party(), 7, plan).runs(150)
    together = rw.simulate("manor", rw.sample_party(), rules, runs=150, seed=7, plan=plan)
    assert list(together.itertuples(index=False, name=None)) == alone


def test_no_process_outlives_a_killed_script_that_has_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "from analysis.test_workers import apart, beside_a_page, deaf, unwatched\n"
        "with beside_a_page(unwatched):\n"
        "    for pid in apart(deaf, unwatched, 0): print(pid, flush=True)\n"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, env=environment) as parent:
        worker = int(parent.stdout.readline())
        family = [child.pid for child in psutil.Process(parent.pid).children(recursive=True)]
        parent.kill()
    assert worker in family
    eventually(lambda: all(map(is_gone, family)))
