"""A long evening and a bad one: `python -m benchmarks endurance`. It takes a quarter of an hour."""

import os
from contextlib import ExitStack
from random import Random

from served import Cable, click, open_dashboard, referee

import referee_widgets as rw

from .in_the_page import chromium, megabytes, new_page, turns
from .measuring import amount, heading, row

KILLS, ACTIONS = 100, 5000
# Click, and click again as soon as the kernel has answered.
PLAY = """count => new Promise(done => {
    const host = document.querySelector('.tracker').parentElement;
    const next = () => count-- ? document.querySelector(count % 2 ? '.way[data-id="Off site"], .way' : '.turn').click() : done();
    new MutationObserver(() => host.ariaBusy === 'false' && count >= 0 && setTimeout(next)).observe(host, { attributeFilter: ['aria-busy'] });
    next();
})"""


def shown_round(page):
    return int(page.locator(".clock b").inner_text().split()[1])


def kills(page, data):
    dice, lost = Random(8), 0
    with ExitStack() as stack:
        server = stack.enter_context(referee(data))
        open_dashboard(page, server.url)
        for n in range(KILLS):
            page.evaluate(f"() => void ({PLAY})(1000)")
            page.wait_for_timeout(dice.uniform(100, 700))
            if n % 2:
                server.kill()
            else:
                max(server.kernels(), key=lambda kernel: kernel.create_time()).kill()
            page.wait_for_timeout(200)
            shown = shown_round(page)
            server = stack.enter_context(referee(data)) if n % 2 else server
            lost += shown_round(open_dashboard(page, server.url)) < shown
    unopened = sum(bool(game.problem) for game in rw.Desk().games.listings())
    row(
        f"{KILLS} kills of the server or the kernel, over {shown} rounds",
        f"{lost} lost, {unopened} unreadable",
        "",
        "0",
        not lost + unopened,
    )


def long_game(page, server):
    def gauges():
        page.request_gc()
        heap = page.context.new_cdp_session(page).send("Runtime.getHeapUsage")["usedSize"] / 1e6
        widgets, nodes = (page.locator(selector).count() for selector in (".lm-Widget", "*"))
        return {
            "click": turns(page, 20),
            "kernel": megabytes(server.kernels()[0]),
            "heap": heap,
            "widgets": widgets,
            "nodes": nodes,
        }

    open_dashboard(page, server.url).evaluate(PLAY, 300)
    before = gauges()
    page.evaluate(PLAY, ACTIONS)
    after = gauges()
    units = {"click": amount, "kernel": "{:.0f} MB".format, "heap": "{:.0f} MB".format, "widgets": str, "nodes": str}
    for name, unit in units.items():
        ratio = after[name] / before[name]
        row(
            f"After {ACTIONS:,} actions: {name}",
            f"{unit(before[name])} → {unit(after[name])}",
            f"{ratio:.2f}× the start",
            "≤ 1.25×",
            ratio <= 1.25,
        )


def long_cut(page, server):
    with Cable(server.url) as cable:
        before = shown_round(open_dashboard(page, cable.url))
        cable.cut()
        page.locator(".rw-lost").wait_for()
        page.keyboard.press("t")
        page.wait_for_timeout(60_000)
        cable.mend()
        page.locator(".rw-lost").wait_for(state="detached")
        click(page, "Referee's turn")
        gained = shown_round(page) - before
    row("A minute's cut, with a key pressed during it, then one turn", f"{gained} round on", "", "1", gained == 1)


def run():
    heading("Endurance")
    data = os.environ["REFEREE_DATA_DIR"]
    # With no patrols, hazards or deadline, nothing ends the game.
    empty = rw.heist("manor").but(name="Empty manor", patrols=(), things=(), hazards=(), deadline=None)
    rw.Desk().start(empty, rw.ruleset())
    with chromium() as browser:
        page = new_page(browser)
        with referee(data) as server:
            long_game(page, server)
            long_cut(page, server)
        kills(page, data)
