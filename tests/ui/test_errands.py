"""Imports and exports that the page asks for leave it free, and one that is cancelled or fails leaves nothing."""

from threading import Event

import pytest
from handlers import click, controls, do, refused
from site_files import as_bytes, one_page_grid, picture
from table import site

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.analysis.workers import apart
from referee_widgets.authoring import roll_heist
from referee_widgets.storage import game_files, map_images, parties, pictures, toml_files
from referee_widgets.storage.comparisons import SharedComparison
from referee_widgets.ui.base import editor as base_editor
from referee_widgets.ui.base import solving
from referee_widgets.ui.house_rules import rules_editor, table_preview
from referee_widgets.ui.play import deck_dealer, exporting_logs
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


RULES = b'# Ours\nname = "Sent"\nextends = "bx"\n'


def test_a_cancelled_ruleset_or_comparison_leaves_nothing(held_up, data_dir):
    report = do(rw.Comparison("odnd", rw.ruleset("bx").variant("Theirs")), "export_html").content.encode()
    gate = held_up(toml_files, "dump") and held_up(SharedComparison, "found_in")
    for panel, handler, content in ((rw.RulesEditor(), "import", RULES), (rw.Comparison(), "import_html", report)):
        page, before = Page(panel), rw.Desk().rulesets.names()
        gate.clear()
        page.call(handler, name="sent", content=content)
        page.cancel(gate)
        assert rw.Desk().rulesets.names() == before
        assert not page.reply(page.call(handler, name="sent", content=content))["problem"]
    assert {"Sent", "Theirs"} <= set(rw.Desk().rulesets.names())


def test_a_large_ruleset_keeps_its_comments_by_way_of_a_worker(monkeypatch):
    monkeypatch.setattr(base_editor, "_LARGE_FILE", 0)
    monkeypatch.setattr(base_editor, "_LONG_WITH_COMMENTS", 0)
    page = Page(editor := rw.RulesEditor())
    assert not page.reply(page.call("import", name="sent", content=RULES))["problem"]
    assert editor.name == "Sent" and "# Ours" in do(editor, "export").content


def test_a_long_games_log_is_written_by_a_worker(monkeypatch):
    (desk := rw.Desk()).game.act(a.Note("Long ago."))
    monkeypatch.setattr(exporting_logs, "_LONG_GAME", 0)
    page = Page(rw.RoundTracker(desk))
    assert page.reply(page.call("export_log"))["buffers"] == [desk.game.log_markdown().encode()]
    page = Page(rw.PlayersLink(rw.Broadcast(desk)))
    [theirs] = page.reply(page.call("export_log"))["buffers"]
    assert b"The Thief Game begins" in theirs and b"Long ago" not in theirs


def test_an_import_whose_name_is_taken_meanwhile_gets_another(monkeypatch, pictured):
    page = Page(editor := rw.HeistEditor(rw.Desk()))
    monkeypatch.setattr(heist_editor, "plan_of", lambda _: rw.save_heist(site("AB").but(name="Sent")))
    assert not page.reply(page.call("import", name="sent", content=pictured[0]))["problem"]
    assert (editor.name, len(editor.saved.areas), len(rw.heist("Sent").areas)) == ("Sent 2", 3, 2)


@pytest.mark.parametrize("handler", ["import", "roll"])
def test_a_new_heist_does_not_take_the_place_of_one_that_was_edited_meanwhile(held_up, pictured, handler):
    (desk := rw.Desk()).heists.save(heist := site("ABC"))
    page = Page(editor := rw.HeistEditor(desk, heist.name))
    gate = held_up(heist_editor, "plan_of") and held_up(roll_heist, "roll")
    asked = {"import": {"name": "sent", "content": pictured[0]}, "roll": {"seed": "1", "areas": "6", "expected": False}}
    call = page.call(handler, **asked[handler])
    page.call("set", field="announcement", value="Hush.")
    gate.set()
    assert not page.reply(call)["problem"] and editor.name == heist.name
    ((_, offer),) = controls(editor, "do", "open")
    do(editor, "undo")
    assert editor.saved.announcement == heist.announcement
    do(editor, "open", **offer)
    assert editor.name != heist.name


@pytest.mark.parametrize("meanwhile", ["set", "copy"])
def test_a_reroll_keeps_later_edits_and_never_lands_on_another_heist(held_up, meanwhile):
    (desk := rw.Desk()).heists.save(heist := rw.heist("manor").but(name="Ours"))
    page, gate = Page(editor := rw.HeistEditor(desk, heist.name)), held_up(roll_heist, "reroll")
    call = page.call("reroll", part="patrols", version=editor.versions.last)
    page.call(meanwhile, **({"field": "announcement", "value": "Hush."} if meanwhile == "set" else {}))
    gate.set()
    problem = page.reply(call)["problem"]
    if meanwhile == "set":
        assert not problem and editor.saved.announcement == "Hush." and editor.saved.patrols != heist.patrols
    else:
        assert "no longer open" in problem and editor.saved.patrols == heist.patrols


def test_a_table_is_not_applied_to_rules_that_were_opened_after_apply(monkeypatch):
    page = Page(editor := rw.RulesEditor(rules="odnd"))
    page.reply(page.call("read_table", name="sent", content=TABLE))
    do(editor, "open", value="bx")
    real, gate = table_preview.TablePreview.reading, Event()
    monkeypatch.setattr(
        table_preview.TablePreview, "reading", lambda *given: lambda progress: gate.wait(60) and real(*given)(progress)
    )
    call = page.call("apply_table", version=editor.versions.last)
    page.call("open", value="d12")
    gate.set()
    assert "no longer open" in page.reply(call)["problem"] and editor.name == "d12"


def test_a_stocked_heist_that_is_deleted_elsewhere_is_kept_as_a_new_one():
    (desk := rw.Desk()).heists.save(heist := site("ABC"))
    do(editor := rw.HeistEditor(desk, heist.name), "stock")
    do(editor, "site_as_rolled")
    stocked = editor.importing.now.heist
    desk.heists.delete(heist.name)
    editor.redraw()
    do(editor, "site_keep")
    assert (editor.name, editor.saved.areas) == (heist.name, stocked.areas)


def test_each_toolbars_import_tells_what_it_was_given():
    do(prepare := rw.HeistEditor(), "import", name="moths.json", content=as_bytes(one_page_grid(3, 2)))
    prepare.importing.job.wait()
    assert len(prepare.importing.now.heist.areas) == 6
    do(rules := rw.RulesEditor(), "import", name="thief.csv", content=TABLE)
    assert controls(rules, "do", "apply_table")


def test_a_solve_that_is_cancelled_stays_so_until_it_is_asked_for(held_up, monkeypatch):
    monkeypatch.setattr(solving, "is_ready", lambda *_: False)
    monkeypatch.setattr(solving, "prepare", lambda *_: None)
    gate, compare = held_up(solving, "prepare"), rw.Comparison("odnd", "cards")
    click(compare, "background", go_on=False)
    do(compare, "page", page="What differs")
    assert not compare.solving.busy and "<progress" not in compare.html
    click(compare, "background", go_on=True)
    assert compare.solving.busy
    gate.set()
    compare.solving.wait()


def test_a_cancelled_conversion_changes_no_rule(held_up):
    gate, editor = held_up(rules_editor, "with_mechanic"), rw.RulesEditor(rules="odnd")
    do(editor, "skill", key="open_locks", field="mechanic", value="x_in_n")
    click(editor, "background", go_on=False)
    gate.set()
    editor.converting.wait()
    assert editor.ruleset == rw.ruleset("odnd") and not editor.notice


def test_a_solve_that_is_no_longer_wanted_stops(held_up, monkeypatch):
    monkeypatch.setattr(solving, "is_ready", lambda rules, play, attempts: attempts == 1)
    monkeypatch.setattr(solving, "prepare", lambda *_: None)
    held_up(solving, "prepare")
    work, cards = solving.Solving(lambda: None), [rw.ruleset("cards")]
    assert not work.ready(cards, attempts=50) and work.busy
    assert work.ready(cards) and not work.busy


def test_a_party_is_read_beside_the_page_before_it_replaces_a_broken_one(held_up):
    (desk := rw.Desk()).party.save([])
    desk.party.path.write_text("= broken")
    page, gate = Page(rw.PartySheet(desk)), held_up(parties, "check_party")
    sent = {"file": "party.toml", "name": "ours.toml", "content": b'[[characters]]\nname = "Read ahead"'}
    page.call("replace_broken", **sent)
    page.cancel(gate)
    assert desk.party.path.read_text() == "= broken"
    assert page.reply(page.call("replace_broken", **sent | {"content": b"="}))["problem"].startswith("ours.toml: ")
    assert not page.reply(page.call("replace_broken", **sent))["problem"]
    assert [each.name for each in desk.party.read()] == ["Read ahead"]


@pytest.mark.parametrize("make", [rw.HeistEditor, rw.RulesEditor])
def test_replacing_a_broken_file_can_be_cancelled_and_spares_one_that_was_mended_meanwhile(make, held_up, pictured):
    page, gate = Page(editor := make(rw.Desk())), held_up(toml_files, "dump")
    editor.store.files.folder.mkdir(parents=True, exist_ok=True)
    (path := editor.store.files.folder / "ours.toml").write_text("= broken")
    sent = {"file": "ours.toml", "name": "sent", "content": pictured[0] if make is rw.HeistEditor else RULES}
    page.call("replace_broken", **sent)
    page.cancel(gate)
    assert path.read_text() == "= broken"

    gate.clear()
    call = page.call("replace_broken", **sent)
    path.write_text('name = "Mended"')
    gate.set()
    assert "mended" in page.reply(call)["problem"] and path.read_text() == 'name = "Mended"'

    path.write_text("= broken")
    assert not page.reply(page.call("replace_broken", **sent))["problem"]
    assert editor.name == editor.store.get(path).name == "Sent"


def test_a_replacements_pictures_are_kept_apart_from_its_file(pictured, data_dir):
    (path := data_dir / "heists/ours.toml").parent.mkdir(parents=True)
    path.write_text("= broken")
    do(editor := rw.HeistEditor(rw.Desk()), "replace_broken", file="ours.toml", name="sent", content=pictured[0])
    assert pictures.fetch(editor.saved.floor(0).picture) and "[pictures]" not in path.read_text()


def test_a_large_sheet_is_drawn_by_a_worker(monkeypatch):
    page = Page(editor := rw.HeistEditor(rw.Desk()))
    editor.solving.wait()
    here = [do(editor, handler).content.encode() for handler in ("print", "players_copy")]
    monkeypatch.setattr(heist_editor, "_LARGE_SITE", 0)
    assert [page.reply(page.call(handler))["buffers"][0] for handler in ("print", "players_copy")] == here


@pytest.mark.parametrize("make", [rw.HeistEditor, rw.RulesEditor])
def test_an_empty_file_is_not_imported(make):
    assert refused(make(), "import", name="sent.toml", content=b"\n") == "sent.toml: The file is empty."


def test_the_strategy_card_can_be_cancelled_and_asked_for_again(held_up):
    gate, dealer = held_up(deck_dealer, "_work_out_card"), rw.DeckDealer(rw.Game(ruleset="d12"), show_card=True)
    click(dealer, "background", go_on=False)
    assert not dealer.card.busy and "<progress" not in dealer.html
    click(dealer, "background", go_on=True)
    gate.set()
    dealer.card.wait()
    assert controls(dealer, "do", "print_card")
