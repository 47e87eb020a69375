"""Long jobs: what they cost the page, how soon they stop, and what more cores give."""

import os
from statistics import median
from time import perf_counter, sleep
from unittest.mock import patch

from served import click, fill, referee

import referee_widgets as rw
from referee_widgets.analysis.heists.simulating import side_by_side
from referee_widgets.analysis.workers.spread import cores

from .in_the_page import button, chromium, megabytes, new_page, open_game, paint, turns
from .measuring import amount, endless_game, heading, row, timed, within
from .solving import simulator


def on_every_core():
    heading(f"Simulating on {cores()} cores")
    manor, party = rw.heist("manor"), rw.sample_party()
    rw.simulate(manor, party, "odnd", runs=20)
    for runs, most in ((300, 1.2), (30_000, None)):
        alone, together, times = [], [], 1 if most is None else 5
        one = timed(lambda found=alone, n=runs: found.append(simulator(manor).runs(n)), times)
        every = timed(lambda found=together, n=runs: found.append(rw.simulate(manor, party, "odnd", runs=n)), times)
        assert list(together[0].itertuples(index=False, name=None)) == alone[0], "the cores disagree"
        within(f"{runs:,} runs of `manor`", every, one, "one core", most)
    rolled = rw.roll_heist(seed=2, areas=40)
    for what, heist, rulesets, runs in (
        ("`manor`", manor, ["odnd"], 200_000),
        ("`manor` under two rulesets", manor, ["odnd", "bx"], 30_000),
        ("a rolled site of 40 areas", rolled, ["odnd"], 20_000),
    ):

        def play(heist=heist, rulesets=rulesets, runs=runs):
            return list(side_by_side([simulator(heist, rules) for rules in rulesets], runs))

        with patch.dict(os.environ, LOKY_MAX_CPU_COUNT="1"):
            one = timed(play, 1)
        within(f"{runs:,} runs of {what}", timed(play, 1), one, "one core", None)


def workers(kernel):
    return [child for child in kernel.children(recursive=True) if "popen_loky" in str(child.cmdline())]


def until_gone(processes):
    start = perf_counter()
    while any(each.is_running() and each.status() != "zombie" for each in processes) and perf_counter() < start + 60:
        sleep(0.01)
    return perf_counter() - start


def beside_the_page(page, server):
    heading("Long jobs beside the page")
    open_game(page, server, endless_game())
    (kernel,) = server.kernels()
    click(page, "Compare")
    page.locator("[data-chart=differences][data-drawn]").wait_for()
    click(page, "d12")
    page.locator(".effects", has_text="d12").wait_for()
    row("The kernel, after solving both media", f"{(size := megabytes(kernel)):.0f} MB", "", "< 200 MB", size < 200)
    click(page, "Whole heists")
    fill(page, "Runs", "100000")
    first = paint(page, button(page, "Simulate"), ".outcomes")
    row("Simulation: first estimate", amount(first), "", "≤ 1 s", first <= 1)
    idle, busy, stops = [], [], []
    for _ in range(3):
        page.wait_for_timeout(4000)
        click(page, "Play")
        busy.append(turns(page, 11))
        click(page, "Compare")
        working, start = workers(kernel), perf_counter()
        click(page, "Cancel")
        until_gone(working)
        stops.append(perf_counter() - start)
        click(page, "Play")
        idle.append(turns(page, 11))
        click(page, "Compare")
        click(page, "Simulate")
    within("Referee's turn while it runs", median(busy), median(idle), "with none", 1.5)
    row("From Cancel until the last worker has gone", amount(max(stops)), "", "≤ 1 s", max(stops) <= 1)
    page.wait_for_timeout(4000)
    family = kernel.children(recursive=True)
    page.goto("about:blank")
    row(f"From closing the page until its {len(family)} other processes have gone", amount(until_gone(family)))


def run():
    with chromium() as browser, referee(os.environ["REFEREE_DATA_DIR"]) as server:
        beside_the_page(new_page(browser), server)
    on_every_core()
