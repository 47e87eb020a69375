"""Dropping a map on Prepare, without a browser."""

import subprocess
import sys
from threading import Event

import pytest
from site_files import KEYED, as_bytes, cottage, house, one_page_grid

import referee_widgets as rw
from referee_widgets.analysis.heists import stocked
from referee_widgets.storage import pictures


@pytest.fixture
def editor(monkeypatch):
    monkeypatch.setattr(stocked, "PATIENCE_SECONDS", 0.2)
    return rw.HeistEditor(rw.Desk())


def do(editor, handler, **arguments):
    editor.do(handler, **arguments)
    editor.importing.job.wait()
    assert not (editor.notice and editor.notice.bad), editor.notice.text


def rooms(editor):
    return [area.name for area in editor.importing.now.heist.areas]


def test_nothing_is_saved_until_it_is_kept(editor, data_dir):
    before = editor.store.names()
    do(editor, "site_file", name="old_cottage.dd2vtt", content=as_bytes(cottage()))
    assert "Guessed" in editor.html and "2 rooms, 2 doors, 1 window" in editor.html
    assert editor.store.names() == before and not (data_dir / "pictures").exists()
    assert editor.picture(picture := editor.importing.now.heist.floors[0].picture)
    do(editor, "site_keep")
    assert editor.name == "Old cottage" and (data_dir / "pictures" / picture).read_bytes() == pictures.fetch(picture)
    assert "Guessed" not in editor.html


def test_a_draft_is_corrected_on_the_map(editor):
    do(editor, "site_file", name="c.dd2vtt", content=as_bytes(cottage()))
    do(editor, "site_pick", kind="room", name="Room 1", floor=0, x=20, y=20)
    do(editor, "site_area", name="Room 1", field="name", value="<b>Parlour</b>")
    assert "<b>Parlour" not in editor.html
    do(editor, "site_tool", tool="split")
    for y in (12, 28):
        do(editor, "site_pick", kind="room", name="<b>Parlour</b>", floor=0, x=15, y=y)
    assert len(rooms(editor)) == 4
    do(editor, "site_tool", tool="merge")
    do(editor, "site_pick", kind="room", name="Room 2", floor=0, x=40, y=20)
    assert "Room 2" not in rooms(editor)
    do(editor, "site_undo")
    do(editor, "site_pick", kind="door", name="Room 2 – Outside", floor=0, x=50, y=17)
    assert "window" not in [link.sign for link in editor.importing.now.heist.links]
    do(editor, "site_choose", value="Outside")
    do(editor, "site_drop")
    assert rooms(editor) == ["<b>Parlour</b>", "<b>Parlour</b> 2", "Room 2"]


def test_a_bad_file_loses_no_draft(editor):
    do(editor, "site_file", name="house.json", content=as_bytes(house()))
    editor.do("site_file", name="half.json", content=as_bytes(house())[:90])
    editor.importing.job.wait()
    assert "half.json: The file is cut short" in editor.html and "Kitchen" in rooms(editor)


def test_options_read_the_file_again(editor):
    do(editor, "site_file", name="toll.md", content=KEYED.encode())
    do(editor, "site_option", what="one_way", value=True)
    assert sum(link.one_way for link in editor.importing.now.heist.links) == 2


def test_a_key_goes_onto_the_draft_or_the_open_site(editor):
    do(editor, "site_file", name="moths.json", content=as_bytes(one_page_grid(2, 1)))
    do(editor, "site_file", name="key.md", content=b"## 1. Larder\nHams.")
    do(editor, "site_keep")
    do(editor, "site_file", name="key.md", content=b"## 2. Porch\nBoots.")
    do(editor, "site_keep")
    assert editor.name == "Hall of Moths" and [area.name for area in editor.saved.areas] == ["Larder", "Porch"]
    do(editor, "undo")
    assert editor.saved.areas[1].name == "Room 2"


def test_play_it_waits_for_the_tuning(editor, monkeypatch):
    go, tune = Event(), stocked.tune_stock
    monkeypatch.setattr(stocked, "tune_stock", lambda *given: go.wait(30) and tune(*given))
    do(editor, "site_file", name="house.json", content=as_bytes(house()))
    editor.do("stock")
    editor.do("site_play")
    assert "The game starts when this is done" in editor.html and editor.desk.game.heist.name != "House"
    go.set()
    editor.importing.job.wait()
    game = editor.desk.game
    assert (game.heist.name, game.state.round) == ("House", 1) and game.heist.hazards and game.heist.goal.area


def test_a_kept_site_can_be_stocked_later(editor):
    do(editor, "site_file", name="house.json", content=as_bytes(house()))
    for handler in ("site_keep", "stock", "site_keep"):
        do(editor, handler)
    assert editor.name == "House" and editor.saved.goal.area and "House 2" not in editor.store.names()


def test_prepare_opens_without_shapely():
    check = "import sys, referee_widgets as rw; rw.HeistEditor(); sys.exit('shapely' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
