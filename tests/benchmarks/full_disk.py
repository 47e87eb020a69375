"""Every kind of write, on a disk that is really full or nearly so.

REFEREE_SMALL_DISK names an empty folder on a disk of a few megabytes, such as a tmpfs with `size=8m,nr_inodes=500`.
"""

import logging
import os
import shutil
import tempfile
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from site_files import as_bytes, cottage, picture
from table import DATA

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.storage import cache, game_files, pictures
from referee_widgets.storage.addresses import Addresses, AddressFile
from referee_widgets.storage.noticeboard import Noticeboard

from .measuring import heading, row

MOST_DISK, MOST_FILES = 64_000_000, 1000
# With None, no file can even be named. Some room lets the first files of a change be written, and not the last.
ROOMS = (None, 0, 4096, 8192, 16384, 32768, 65536, 131072)
ELSEWHERE = tempfile.gettempdir()
KEPT = DATA / "formats"


class Table:
    """A data folder in use, and the panels on it. Each method gets a write ready, and gives what makes it."""

    def __init__(self, disk):
        self.disk, self.desk = disk, rw.Desk()
        self.desk.heists.save(rw.heist("mill").but(name="Mine"))
        self.desk.rulesets.save(rw.ruleset("bx").variant("House", lights={"torch": 2}))
        self.desk.rulesets.save(self.desk.rulesets.get("House").variant("Annexe", about="More."))
        with self.desk.rulesets.files.locate("Annexe").path.open("a") as larger_than_its_parent:
            larger_than_its_parent.write("# A comment.\n" * 900)
        self.desk.party.save(rw.sample_party())
        self.desk.start("Mine", "House", seed=1)
        self.desk.game.act(a.Switch(players_act=True))

    @cached_property
    def prepare(self):
        return rw.HeistEditor(self.desk, "Mine")

    @cached_property
    def broadcast(self):
        (folder := self.disk / "board").mkdir()
        (broadcast := rw.Broadcast(self.desk, Noticeboard(folder))).stop()
        return broadcast


def clicking(panel, handler, /, **arguments):
    def click():
        panel.do(handler, **arguments)
        if importing := getattr(panel, "importing", None):
            importing.job.wait()
        return panel.notice.text if panel.notice and panel.notice.bad else ""

    return click


def calling(function, *arguments):
    def call():
        try:
            function(*arguments)
        except rw.RulesError as error:
            return str(error)
        return ""

    return call


def importing_a_site(table):
    return clicking(table.prepare, "site_file", name="cottage.dd2vtt", content=as_bytes(cottage()))


def keeping_a_site(table):
    importing_a_site(table)()
    return clicking(table.prepare, "site_keep")


def upgrading(table):
    path = shutil.copy(KEPT / "1-in-play" / "hand.sqlite", table.desk.games.folder)
    os.utime(path, (10**9, 10**9))
    return calling(lambda: table.desk.games.open("hand").close())


def posting(table):
    board, turn = table.broadcast.board, a.RefereeTurn()
    table.desk.game.unwatch(table.desk.changed)
    table.desk.game.act(turn)

    def post():
        table.broadcast.publish()
        assert (board.read() == table.broadcast.content) != bool(table.broadcast.problem)
        return table.broadcast.problem

    return post


def seating(table):
    phone = rw.PlayersScreen(table.broadcast.board)
    phone.close()

    def sit():
        said = calling(phone.handle_pick, "Wren")()
        return said or ("" if phone.view()["me"] == "Wren" else phone.view()["not_done"])

    return sit


def tapping(table):
    phone = rw.PlayersScreen(table.broadcast.board)
    phone.close()
    return calling(phone.handle_ask, "", "Odo")


def carrying_over(table):
    table.desk.game.act(a.Wound("Wren", "-2"), a.End(won=True))
    return clicking(rw.RoundTracker(table.desk), "carry_over")


def exporting(table):
    (path := table.disk / "data" / "out.thiefgame").write_bytes(b"An earlier export.")
    return calling(table.desk.game.export, path)


def renewing(table):
    AddressFile(table.desk.folder).save(Addresses())
    return clicking(rw.PlayersLink(table.broadcast), "new_link", sure=True)


def uploading(panel, handler, path):
    return clicking(panel, handler, name=path.name, content=path.read_bytes())


WRITES = {
    "A turn": lambda t: clicking(rw.RoundTracker(t.desk), "act", kind="referee_turn"),
    "A long note": lambda t: clicking(rw.RoundTracker(t.desk), "act", kind="note", text="Psst. " * 300),
    "Undo": lambda t: clicking(rw.RoundTracker(t.desk), "undo"),
    "Other rules in play": lambda t: clicking(rw.RoundTracker(t.desk), "rules", value="odnd"),
    "A new game": lambda t: clicking(t.prepare, "play"),
    "Importing a game": lambda t: uploading(rw.SavedGames(t.desk), "import", KEPT / "2" / "kept.thiefgame"),
    "Exporting a game": exporting,
    "Upgrading a game": upgrading,
    "Editing a heist": lambda t: clicking(t.prepare, "set", field="reward", value="Gold"),
    "Editing a shipped heist": lambda t: clicking(rw.HeistEditor(t.desk, "tomb"), "set", field="reward", value="Gold"),
    "Renaming a heist": lambda t: clicking(t.prepare, "rename", value="Ours"),
    "Importing a heist": lambda t: uploading(t.prepare, "import", KEPT / "2" / "kept.toml"),
    "Drawing a room": lambda t: clicking(t.prepare, "map_room", floor=0, shape=[(900, 0), (930, 0), (930, 30)]),
    "A picture": lambda t: clicking(t.prepare, "image", name="map.png", content=picture()),
    "Reading a site": importing_a_site,
    "Keeping a site": keeping_a_site,
    "Editing a house rule": lambda t: clicking(rw.RulesEditor(t.desk, "House"), "about", value="Ours."),
    "Renaming one that another extends": lambda t: clicking(rw.RulesEditor(t.desk, "House"), "rename", value="Ours"),
    "Deleting one that another extends": lambda t: calling(t.desk.rulesets.delete, "House"),
    "Renaming a character": lambda t: clicking(rw.PartySheet(t.desk), "edit", who="Wren", field="name", value="Jay"),
    "Carrying wounds over": carrying_over,
    "Compare's choices": lambda t: clicking(rw.Comparison(t.desk, "bx", "odnd"), "page", page="Dice"),
    "The cache": lambda t: calling(cache.remember, "question", [0.5] * 2000),
    "The players' screen": posting,
    "A player's seat": seating,
    "A player's tap": tapping,
    "A new link": renewing,
}


def work_in(folder):
    """All that the referee would miss, as a new page finds it in a copy of the folder."""
    with tempfile.TemporaryDirectory(dir=ELSEWHERE) as scratch:
        desk, games = rw.Desk(shutil.copytree(folder, Path(scratch) / "data")), {}
        for game_id in desk.games.ids():
            with closing(desk.games.open(game_id)) as save:
                games[game_id] = game_files.pack(save)
        heists = [desk.heists.get(name) for name in desk.heists.names()]
        return {
            "games": games,
            "heists": heists,
            "pictures": sorted(pictures.packed(*heists)),
            "rulesets": desk.rulesets.all(),
            "party": desk.party.read(),
            "addresses": AddressFile(desk.folder).read(),
            "exports": [path.read_bytes() for path in folder.glob("*.thiefgame")],
        }


@contextmanager
def filled(disk, room):
    (ballast := disk / "ballast").mkdir()
    with open(ballast / "bytes", "wb", buffering=0) as file:
        with suppress(OSError):
            while file.write(bytes(65536)):
                pass
        file.truncate(max(0, file.tell() - (room or 0)))
    with suppress(OSError):
        for n in range(MOST_FILES if room is None else 0):
            (ballast / str(n)).touch()
    try:
        yield
    finally:
        shutil.rmtree(ballast)


def fault_in(ready, disk, room):
    """What went wrong, if anything, and whether the write was refused."""
    write = ready(table := Table(disk))
    before = work_in(table.desk.folder)
    with filled(disk, room):
        try:
            said = write()
        except Exception as error:
            return f"raised {error!r}", True
    after = work_in(table.desk.folder)
    if not said:
        return "; ".join(after["rulesets"][1]), False
    if "could not be saved" not in said:
        return f"said “{said}”", True
    if changed := [part for part in before if before[part] != after[part]]:
        return f"changed the {' and '.join(changed)}", True
    return (f"with room again, said “{again}”" if (again := write()) else ""), True


def run():
    mount = Path(os.environ["REFEREE_SMALL_DISK"])
    assert shutil.disk_usage(mount).total <= MOST_DISK, "That disk is too large to fill."
    heading("A full disk")
    logging.disable()
    for what, ready in WRITES.items():
        faults, refusals = {}, 0
        for room in ROOMS:
            with tempfile.TemporaryDirectory(dir=mount) as disk:
                os.environ |= {"REFEREE_DATA_DIR": f"{disk}/data", "REFEREE_CACHE_DIR": f"{disk}/cache"}
                tempfile.tempdir = disk
                fault, refused = fault_in(ready, Path(disk), room)
                tempfile.tempdir = None
            faults.setdefault(fault, room)
            refusals += refused
            if room and not refused:
                break
        told = "; ".join(f"with room for {room}, {fault}" for fault, room in faults.items() if fault)
        row(what, f"refused {refusals} times", told, "a plain message, and nothing lost", not told)
