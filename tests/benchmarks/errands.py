"""The slowest things that a click can start: the longest that each keeps another click waiting."""

from time import perf_counter, sleep

from long_game import game_of_steps
from site_files import keyed_grid

import referee_widgets as rw
from referee_widgets.live.watchers import LOCK

from . import limits
from .measuring import amount, heading, row


def held_up(what, panel, handler, **arguments):
    """It is sent as the page sends it."""
    start = perf_counter()
    panel._receive(None, {"id": 1, "handler": handler, "arguments": arguments}, [])
    longest = (last := perf_counter()) - start
    while True:
        with LOCK:
            longest, last = max(longest, perf_counter() - last), perf_counter()
            if not (panel._waiting or (isinstance(panel, rw.HeistEditor) and panel.importing.working)):
                break
        sleep(0.01)
    assert not (panel.notice and panel.notice.bad), panel.notice.text
    row(what, amount(longest), f"{amount(last - start)} in all", "≤ 1 s", longest <= 1)


def crowded_heist():
    route = [f"Room {1 + min(n, 100 - n) % 60}" for n in range(100)]
    parts = {"hazards": limits.rows_of(500, area="Room 5"), "things": limits.rows_of(1000, area="Room 0")}
    return limits.heist_file(500, 2000, patrols=limits.rows_of(200, route=route), **parts)


def run():
    heading("The longest wait for another click")
    games, prepare, rules = (make(rw.Desk()) for make in (rw.SavedGames, rw.HeistEditor, rw.RulesEditor))
    held_up("Importing a game of 100,000 steps", games, "import", name="large", content=game_of_steps(100_000))
    held_up("Exporting it", games, "export", id=games.desk.game_id)
    held_up("Exporting its log", rw.RoundTracker(games.desk), "export_log")
    held_up("Importing a game of 80 MB", games, "import", name="large", content=limits.game_of_bytes(80_000_000))
    held_up("Exporting it", games, "export", id=games.desk.game_id)
    held_up("A heist's file of 80 MB", prepare, "import", name="large", content=limits.heist_of_bytes(80_000_000))
    held_up("Exporting it", prepare, "export")
    held_up("Printing it", prepare, "print")
    held_up("A picture of 60 million pixels", prepare, "image", name="map", content=limits.image("PNG", 60_000_000))
    held_up("A heist with the most rows", prepare, "import", name="large", content=crowded_heist())
    held_up("Printing it", prepare, "print")
    held_up("Printing the players' map", prepare, "players_copy")
    held_up("Playing it", prepare, "play")
    held_up("The same file with a comment", prepare, "import", name="large", content=b"# Mine\n" + crowded_heist())
    for what, content in (("the most rows", crowded_heist()), ("80 MB", limits.heist_of_bytes(80_000_000))):
        (prepare.store.files.folder / "broken.toml").write_text("= broken")
        held_up(
            f"Replacing a broken one with {what}",
            prepare,
            "replace_broken",
            file="broken.toml",
            name="large",
            content=content,
        )
    held_up("Rolling 500 areas", prepare, "roll", seed="1", areas="500", expected=True)
    key = keyed_grid(25, 20).replace("Dust, and", "Dust, *and* " * 320).encode()
    held_up("A site of 2 million characters", prepare, "site_file", name="large.md", content=key)
    held_up("Keeping it", prepare, "site_keep")
    held_up("A workbook of 800 rows", rules, "read_table", name="large", content=limits.workbook(1, 800, 200))
    held_up("Applying it", rules, "apply_table")
    run_for_rules()


def run_for_rules():
    desk, largest = rw.Desk(), limits.rules_file(40, 100, 200)
    rules, comments = rw.RulesEditor(desk), (b"# " + b"x" * 77 + b"\n") * 100_000
    for _ in range(4):
        rules.do("import", name="large.toml", content=largest)
    held_up("The largest ruleset", rules, "import", name="large.toml", content=largest)
    held_up("Its skills as a workbook", rules, "export_table", table="skills", format="xlsx")
    compare = rw.Comparison(desk, *[name for name in desk.rulesets.names() if name.startswith("Large")], "cards")
    compare.solving.wait()
    held_up("Comparing five of them with cards, as CSV", compare, "export_csv")
    held_up("As HTML", compare, "export_html")
    held_up("Importing that", compare, "import_html", name="large", content=compare.do("export_html").content.encode())
    held_up("A ruleset with 8 MB of comments", rules, "import", name="large.toml", content=comments + largest)
