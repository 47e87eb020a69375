"""Each feature through the served page, beside a one-button page and one of stock FigureWidgets."""

import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import nbformat
import psutil
from playwright.sync_api import sync_playwright
from served import LAPTOP, OFFLINE, Served, choose, chromium_path, click, fill, referee

import referee_widgets as rw
from referee_widgets.storage.games import Games

from .measuring import (
    amount,
    endless_game,
    faster,
    generated_heist,
    generated_party,
    generated_rules,
    heading,
    play_rounds,
    row,
    within,
)

ONE_BUTTON = """
import ipywidgets as w
button, label = w.Button(description="Go"), w.Label("0")
button.on_click(lambda _: setattr(label, "value", str(int(label.value) + 1)))
w.VBox([button, label])
"""
FIGURE_WIDGETS = """
import ipywidgets as w, plotly.graph_objects as go
w.VBox([go.FigureWidget(go.Scatter(y=[1, 3, 2]), {"height": 180}) for _ in range(4)])
"""
# The baselines get the product's own trimmed server, which is quicker than a stock one, but no spare kernel.
SERVE = """
import sys
from pathlib import Path
from referee_widgets.server.voila_app import Server
server = Server(Path(sys.argv[1]), "127.0.0.1", 8900, "baseline", 20, for_players=True)
server.serve(lambda: print(server.address(), flush=True))
"""
# The milliseconds from the start of navigation until each thing is first there.
WATCH = """
window.firstSeen = {};
const things = {
    usable: () => document.querySelector('.turn, .jupyter-button')?.checkVisibility(),
    chart: () => document.querySelector('.with-map .plan'),
    figures: () => document.querySelectorAll('.js-plotly-plot .scatterlayer .trace').length >= 4,
};
const looking = setInterval(() => {
    for (const [name, there] of Object.entries(things)) if (!firstSeen[name] && there()) firstSeen[name] = performance.now();
}, 8);
setTimeout(() => clearInterval(looking), 30000);
"""
# The milliseconds from an event until the frame after `watched` has changed.
PAINT = """async ([target, watched, value]) => {
    const look = () => [...document.querySelectorAll(watched)].map(e => e.dataset.drawn ?? e.textContent).join();
    await new Promise(done => setTimeout(done, 120 + Math.random() * 17));
    const [before, start] = [look(), performance.now()];
    window.clickedAt = Date.now();
    const changed = new Promise((done, fail) => {
        setTimeout(fail, 30000, `${watched} did not change`);
        const watcher = new MutationObserver(() => look() !== before && (watcher.disconnect(), done()));
        watcher.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ['data-drawn'] });
    });
    if (value === null) target.click();
    else (target.value = value), target.dispatchEvent(new Event('change', { bubbles: true }));
    await changed;
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
STOP_REHEARSING = "refereePage.rehearsing.clear()"
FOLLOW = """() => {
    window.followedAt = [];
    let shown = document.querySelector('.clock').textContent;
    new MutationObserver(() => {
        if (shown !== (shown = document.querySelector('.clock').textContent)) requestAnimationFrame(() => followedAt.push(Date.now()));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(playwright), args=OFFLINE)


@contextmanager
def baseline(code):
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(
            nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), path := Path(folder, "page.ipynb")
        )
        with Served([sys.executable, "-c", SERVE, str(path)]) as server:
            yield server


def new_page(browser):
    page = browser.new_context(viewport=LAPTOP).new_page()
    page.set_default_timeout(90_000)
    page.add_init_script(WATCH)
    return page


def load(page, url, last):
    """Once the last page's kernel has had time to go."""
    page.goto("about:blank")
    page.wait_for_timeout(1200)
    page.goto(url)
    page.wait_for_function(f"window.firstSeen.{last}")
    return {name: time / 1000 for name, time in page.evaluate("firstSeen").items()}


def paint(page, target, watched, value=None):
    return page.evaluate(PAINT, [target.element_handle(), watched, value]) / 1000


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).locator("visible=true").first


def turn(page, watched=".clock"):
    """With a check for each character to resolve."""
    click(page, "Search")
    return paint(page, button(page, "Referee's turn"), watched)


def turns(page, count=25, watched=".clock"):
    return median(turn(page, watched) for _ in range(count))


def megabytes(process):
    return process.memory_info().rss / 1e6


def open_game(page, server, game):
    Games().add(game.save).close()
    return load(page, server.url, "chart")


def loading(browser, server, bare):
    heading("Loading and clicking")
    page, plain = new_page(browser), new_page(browser)
    Games().add(endless_game().save).close()
    # Turn about, after one load each to fill the browser's cache.
    loads = [(load(plain, bare.url, "usable"), load(page, server.url, "chart")) for _ in range(10)][1:]
    base = median(theirs["usable"] for theirs, _ in loads)
    usable, chart = (median(ours[name] for _, ours in loads) for name in ("usable", "chart"))
    row("One-button page: load", amount(base))
    within("Dashboard: controls usable", usable, base, "one button", 1)
    within("Dashboard: map and timeline drawn", chart, base, "one button", 1.2)
    with baseline(FIGURE_WIDGETS) as stock:
        other = new_page(browser)
        figures = median([load(other, stock.url, "figures")["figures"] for _ in range(4)][1:])
        other.context.close()
    faster("The same", chart, figures, "four FigureWidgets", 4)
    row("Kernels after ten loads", kernels := len(server.kernels()), "", "1", kernels == 1)
    tap = median(paint(plain, button(plain, "Go"), ".widget-label") for _ in range(40))
    plain.context.close()
    row("One-button page: click to paint", amount(tap))
    within("Referee's turn, saved, from round 1", turns(page), tap, "one button", 3)
    within("The same, until the map is redrawn", turns(page, watched=".rounds th.now"), tap, "one button", 3)
    page.evaluate(STOP_REHEARSING)
    within("A turn that was not drawn ahead", turns(page), tap, "one button")
    within("The same, until the map is redrawn", turns(page, watched=".rounds th.now"), tap, "one button")
    orders = [(paint(page, button(page, "Search"), ".members"), click(page, "Undo"))[0] for _ in range(25)]
    within("An order, saved", median(orders), tap, "one button", 3)
    play_rounds(game := endless_game(), 500)
    within(
        "Controls usable at round 500",
        median(open_game(page, server, game)["usable"] for _ in range(3)),
        base,
        "one button",
        1.5,
    )
    within("Referee's turn, saved, from round 500", turns(page), tap, "one button", 3)
    row("The kernel", f"{(size := megabytes(server.kernels()[0])):.0f} MB", "", "< 200 MB", size < 200)
    return page, base, tap


def tabs(page, server, base, tap):
    heading("The other tabs")
    open_game(page, server, endless_game())
    shows = {
        "Prepare": ".preview",
        "Rules": ".grid",
        "Party": ".sheet",
        "Games": ".games",
        "Players": ".screen",
        "Compare": ".compare",
    }
    for name, watched in shows.items():
        within(f"Opening {name}", paint(page, button(page, name), watched), base, "one-button load", 1)
    page.locator("[data-chart=differences][data-drawn]").wait_for()
    for name in ("d12", "adnd", "hyperborea"):
        click(page, name)
    page.locator(".effects", has_text="d12").wait_for()
    base_choice = page.get_by_label("Baseline", exact=True)
    redraws = [paint(page, base_choice, "[data-chart=differences]", name) for name in ["adnd", "bx"] * 6]
    within("Compare: six rulesets redrawn, charts included", median(redraws), tap, "one-button click", 15)
    row(
        "The kernel, after solving both media",
        f"{(size := megabytes(server.kernels()[0])):.0f} MB",
        "",
        "< 200 MB",
        size < 200,
    )
    click(page, "Whole heists")
    fill(page, "Runs", "100000")
    first = paint(page, button(page, "Simulate"), ".outcomes")
    row("Simulation: first estimate", amount(first), "", "≤ 1 s", first <= 1)
    page.locator(".outcomes", has_text="hyperborea").wait_for()
    click(page, "Play")
    within("Referee's turn while it runs", turns(page, 15), tap, "one-button click")
    click(page, "Compare")
    click(page, "Cancel")
    rw.save_ruleset(generated_rules(10))
    click(page, "Rules")
    click(page, "Skills")
    for rules, label, most in (("cards", "Open Locks", 6), ("Table 10", "Open_Locks", None)):
        choose(page, "Ruleset", rules)
        cell = page.get_by_label(f"{label}, level 1", exact=True)
        edits = [paint(page, cell, ".grid", str(20 + n % 2)) for n in range(15)]
        within(
            f"Rules: a cell and its odds, {'98' if most else '980'} cells", median(edits), tap, "one-button click", most
        )
    open_game(page, server, endless_game(ruleset="cards"))
    click(page, "Hand")
    deals = [(paint(page, button(page, "Deal now"), ".felt"), click(page, "Undo"))[0] for _ in range(25)]
    within("Dealing a hand", median(deals), tap, "one-button click", 3)
    click(page, "Trap")
    springs = [(paint(page, button(page, "Spring it"), ".results"), click(page, "Undo"))[0] for _ in range(25)]
    within("Springing a trap", median(springs), tap, "one-button click", 3)


def sites(page, server, tap):
    heading("A site of 20 areas, 6 patrols and 10 hazards, and one ten times that")
    found = []
    for scale in (1, 10):
        rw.save_heist(heist := generated_heist(scale, 21))
        usable, turn = open_game(page, server, rw.Game(heist, generated_party(4), seed=1))["usable"], turns(page, 15)
        click(page, "Prepare")
        choose(page, "Heist", heist.name)
        page.wait_for_timeout(1500)
        gap = paint(page, page.get_by_label("Find the gap"), ".preview")
        page.locator(".gap-way").wait_for()
        name = page.get_by_label(f"Name of {heist.areas[1].name}", exact=True).element_handle()
        edit = median(page.evaluate(PAINT, [name, ".map", f"Room {n}"]) / 1000 for n in range(7))
        found.append(
            {"Load": usable, "Referee's turn": turn, "Asking for the gap": gap, "Renaming an area, gap and all": edit}
        )
    for name, small in found[0].items():
        big = found[1][name]
        row(name, f"{amount(small)} → {amount(big)}", f"{big / small:.1f}× the usual size", "≤ 15×", big / small <= 15)
    row("The kernel", f"{(size := megabytes(server.kernels()[0])):.0f} MB", "", "< 200 MB", size < 200)


def players(browser, page, server):
    heading("Eight players' screens")
    open_game(page, server, endless_game())
    click(page, "Show them this one")
    alone, screens = turns(page, 30), []
    for _ in range(8):
        screens.append(screen := browser.new_context(viewport={"width": 360, "height": 740}).new_page())
        screen.goto(server.urls[1])
        screen.locator(".clock").wait_for()
        screen.evaluate(FOLLOW)
    page.wait_for_timeout(2000)
    clicks, lags = [], []
    for n in range(30):
        clicks.append(turn(page))
        page.wait_for_timeout(400)
        at = page.evaluate("clickedAt")
        lags += [(screen.wait_for_function(f"followedAt[{n}]").json_value() - at) / 1000 for screen in screens]
    row("They follow the referee's click", amount(median(lags)), "", "≤ 200 ms", median(lags) <= 0.2)
    within("The referee's own click", median(clicks), alone, "with none", 1.5)
    their_server = next(
        child for child in psutil.Process(server.process.pid).children() if child not in server.kernels()
    )
    size = max(map(megabytes, server.kernels(their_server)))
    row("Each of their kernels", f"{size:.0f} MB", "", "< 100 MB", size < 100)


def run():
    with chromium() as browser, referee(os.environ["REFEREE_DATA_DIR"]) as server:
        with baseline(ONE_BUTTON) as bare:
            page, base, tap = loading(browser, server, bare)
        tabs(page, server, base, tap)
        sites(page, server, tap)
        players(browser, page, server)
