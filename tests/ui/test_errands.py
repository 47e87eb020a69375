"""Imports and exports that the page asks for leave it free, and one that is cancelled or fails leaves nothing."""

from threading import Event

import pytest
from handlers import controls, do
from site_files import picture
from table import site

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.analysis.workers import apart
from referee_widgets.storage import game_files, map_images, pictures
from referee_widgets.ui.house_rules import table_preview
from referee_widgets.ui.prepare import heist_editor

TABLE = ("Level,Open Locks\n" + "".join(f"{level},{10 + level}%\n" for level in range(1, 15))).encode()


class Page:
    """Sends a panel messages as the browser does, and keeps the replies."""

    def __init__(self, panel):
        self.panel, self.replies, self.calls = panel, {}, 0
        panel._send = lambda message, buffers=None: self.hear(message.get("content"), buffers)

    def hear(self, reply, buffers):
        if reply:
            assert reply["id"] not in self.replies
            self.replies[reply["id"]] = reply | {"buffers": buffers}

    def call(self, handler, **arguments):
        self.calls += 1
        self.panel._receive(None, {"id": self.calls, "handler": handler, "arguments": arguments}, [])
        return self.calls

    def reply(self, call):
        while waiting := self.panel._waiting:
            waiting.job.wait()
        return self.replies[call]

    def cancel(self, gate):
        job = self.panel._waiting.job
        assert controls(self.panel, "do", "cancel_errand")
        self.call("cancel_errand")
        assert not controls(self.panel, "do", "cancel_errand")
        gate.set()
        job.wait()


@pytest.fixture
def held_up(monkeypatch):
    """Makes a function wait for the event that this gives."""
    gate = Event()

    def hold(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: (real(*given), gate.wait(60))[0])
        return gate

    yield hold
    gate.set()


@pytest.fixture
def pictured(tmp_path, monkeypatch):
    """A heist's file and a game's, with a picture that this data folder lacks."""
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("REFEREE_DATA_DIR", str(tmp_path / "elsewhere"))
        kept = pictures.keep("map", picture())
        heist = site("ABC").but(name="Sent", floors=[{"picture": kept.id, "box": kept.box()}])
        (game := rw.Game(heist)).act(a.Note("Sent along."))
        return rw.Desk().heists.export(heist).encode(), game_files.pack(game.save)


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@pytest.mark.parametrize("what", ["game", "heist", "picture", "table"])
def test_a_cancelled_import_leaves_nothing_and_can_be_made_again(what, held_up, pictured, data_dir):
    make, handler, content, slow = {
        "game": (rw.SavedGames, "import", pictured[1], (game_files, "unpack_into")),
        "heist": (rw.HeistEditor, "import", pictured[0], (heist_editor, "plan_of")),
        "picture": (rw.HeistEditor, "image", picture(), (map_images, "read_map")),
        "table": (rw.RulesEditor, "read_table", TABLE, (table_preview, "from_content")),
    }[what]
    page, gate = Page(panel := make(rw.Desk())), held_up(*slow)
    before = files(data_dir)
    first = page.call(handler, name="sent", content=content)
    assert first not in page.replies and "<progress" in panel.html
    assert "still going on" in page.replies[page.call(handler, name="more", content=content)]["problem"]
    page.cancel(gate)
    assert page.replies[first]["problem"] and files(data_dir) == before and not getattr(panel, "preview", None)

    assert not page.reply(page.call(handler, name="sent", content=content))["problem"]
    assert panel.preview if what == "table" else len(list((data_dir / "pictures").iterdir())) == 1


@pytest.mark.parametrize("make", [rw.SavedGames, rw.HeistEditor])
def test_a_failed_import_leaves_nothing(make, pictured, data_dir):
    page = Page(make(rw.Desk()))
    before = files(data_dir)
    content = pictured[1][:-9] if make is rw.SavedGames else pictured[0].replace(b'name = "B"', b'name = "A"')
    assert page.reply(page.call("import", name="sent", content=content))["problem"].startswith("sent: ")
    assert files(data_dir) == before


def test_a_game_goes_out_and_comes_in_by_way_of_a_worker(monkeypatch, pictured):
    monkeypatch.setattr(apart, "PATIENCE_SECONDS", 0)
    page = Page(rw.SavedGames(desk := rw.Desk()))
    page.reply(page.call("import", name="sent", content=pictured[1]))
    assert desk.game.name == "Sent" and desk.game.log()[-1].text.endswith("Sent along.")
    reply = page.reply(page.call("export", id=desk.game_id))
    assert (reply["file"], reply["buffers"]) == ("sent.thiefgame", [pictured[1]])


def test_an_import_does_not_take_the_place_of_a_game_that_was_played_meanwhile(held_up, pictured):
    page, gate = Page(rw.SavedGames(desk := rw.Desk())), held_up(game_files, "unpack_into")
    call = page.call("import", name="sent", content=pictured[1])
    (playing := desk.game).act(a.Note("Meanwhile."))
    gate.set()
    assert not page.reply(call)["problem"] and desk.game is playing
    assert [each.name for each in desk.games.listings()] == [playing.name, "Sent"]


@pytest.mark.parametrize("meanwhile", ["set", "new"])
def test_a_picture_joins_later_edits_and_never_lands_on_another_heist(held_up, meanwhile):
    (desk := rw.Desk()).heists.save(heist := site("ABC"))
    page, gate = Page(editor := rw.HeistEditor(desk, heist.name)), held_up(map_images, "read_map")
    call = page.call("image", name="map", content=picture(), version=editor.versions.last)
    page.call(meanwhile, **({"field": "announcement", "value": "Hush."} if meanwhile == "set" else {}))
    gate.set()
    problem = page.reply(call)["problem"]
    if meanwhile == "set":
        assert not problem and editor.saved.announcement == "Hush." and editor.saved.floor(0).picture
    else:
        assert "no longer open" in problem and not editor.saved.floor(0).picture


def test_a_slow_table_is_read_in_a_worker_and_applied_to_the_rules_that_are_open_by_then(monkeypatch):
    monkeypatch.setattr(table_preview, "LARGE_TABLE", 0)
    monkeypatch.setattr(table_preview, "_QUICK_SECONDS", 0)
    page = Page(editor := rw.RulesEditor(rules="odnd"))
    page.reply(page.call("read_table", name="sent", content=TABLE))
    do(editor, "open", value="bx")
    assert not page.reply(page.call("apply_table"))["problem"]
    assert editor.ruleset.skills["open_locks"].values == tuple(range(11, 25))
    assert editor.ruleset.skills["climb"] == rw.ruleset("bx").skills["climb"]
