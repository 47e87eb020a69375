"""The first opening of each tab with a full data folder, against an empty one."""

import os
import tempfile
from pathlib import Path
from statistics import median

from served import referee

import referee_widgets as rw
from referee_widgets.storage.games import Games
from referee_widgets.storage.heists import Heists
from referee_widgets.storage.rulesets import Rulesets

from .in_the_page import button, chromium, load, new_page, paint, turns
from .measuring import amount, endless_game, heading, play_rounds, row

TABS = {"Games": ".games", "Prepare": ".preview", "Rules": ".grid"}


def fill_folder(folder):
    """200 games, 100 house rules and 100 heists. Half of the games are at the site of the one that is open."""
    games, heists, rulesets = Games(folder), Heists(folder), Rulesets(folder)
    play_rounds(played := endless_game(), 10)
    for n in range(100):
        heists.save(heist := rw.roll_heist(n).but(name=f"Heist {n}"))
        rulesets.save(rw.ruleset("bx").variant(f"House rule {n}", skills={"open_locks": {"values": [n % 90 + 1, 95]}}))
        games.add(rw.Game(heist, seed=n).save).close()
        games.add(played.save).close()


def openings(page, url):
    """Each in a kernel of its own, which has read nothing."""
    found = {}
    for name, watched in TABS.items():
        found["Play"] = load(page, url, "chart")["usable"]
        page.wait_for_timeout(3500)  # The next spare kernel is starting.
        found[name] = paint(page, button(page, name), watched)
    button(page, "Play").click()
    page.wait_for_timeout(2000)
    found["Play's turn"] = turns(page, 9)
    page.goto("about:blank")  # Or it would go on asking for its server.
    return found


def run():
    heading("200 games, 100 house rules and 100 heists")
    fill_folder(full := Path(os.environ["REFEREE_DATA_DIR"], "full"))
    with tempfile.TemporaryDirectory() as empty, chromium() as browser:
        Games(Path(empty)).add(endless_game().save).close()
        page, found = new_page(browser), {empty: [], full: []}
        for folder in (empty, full) * 3:
            with referee(folder) as server:
                found[folder].append(openings(page, server.url))
    for name in found[full][0]:
        small, big = (median(each[name] for each in found[folder]) for folder in (empty, full))
        row(name, f"{amount(small)} → {amount(big)}", f"{big / small:.1f}× an empty folder", "≤ 2×", big <= 2 * small)
