"""A full data folder is read a little at first, and nothing in it is missed."""

import os

import pytest

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.live.watchers import LOCK
from referee_widgets.storage.library import OPENED_AT_ONCE
from referee_widgets.ui.play.saved_games import GAMES_AT_ONCE


def write_many(folder, text=""):
    folder.mkdir(parents=True)
    for n in range(OPENED_AT_ONCE + 3):
        (folder / f"file-{n:02}.toml").write_text(f'version = 2\nname = "Number {n}"\n{text}')


@pytest.mark.parametrize(
    ("panel", "folder"), [("HeistEditor", "heists"), ("RulesEditor", "rulesets"), ("SavedGames", "heists")]
)
def test_a_broken_file_among_many_is_listed_with_its_cause(data_dir, panel, folder):
    write_many(data_dir / folder)
    for name, rest in (("torn", "[[areas"), ("misspelt", "colour = 3")):
        (path := data_dir / folder / f"{name}.toml").write_text(f'version = 2\nname = "{name}"\n{rest}')
        os.utime(path, (0, 0))
    with LOCK:
        page = getattr(rw, panel)(desk := rw.Desk())
        store = getattr(desk, folder)
        assert store.files.unopened() and f"Number {OPENED_AT_ONCE}" in page.html
    page.leisure.wait()
    assert "torn.toml" in page.html and "not valid TOML" in page.html
    assert panel == "SavedGames" or ("misspelt.toml" in page.html and "colour" in page.html)
    assert not store.files.unopened() and "torn" not in store.names()


def test_an_editor_opens_though_the_file_edited_last_is_torn(data_dir):
    write_many(data_dir / "heists")
    (path := data_dir / "heists/torn.toml").write_text('version = 2\nname = "Torn"\n[[areas')
    os.utime(path, (2**32, 2**32))
    (editor := rw.HeistEditor()).leisure.wait()
    assert editor.heist != "Torn" and "not valid TOML" in editor.html


def test_a_rename_reaches_house_rules_that_were_never_opened(data_dir):
    write_many(data_dir / "rulesets", 'extends = "Parent"')
    (data_dir / "rulesets/parent.toml").write_text('version = 2\nname = "Parent"\nextends = "bx"')
    rw.Desk().rulesets.rename("Parent", "Elder")
    assert all('extends = "Elder"' in path.read_text() for path in (data_dir / "rulesets").glob("file-*"))


def test_a_site_expects_the_party_from_a_game_that_is_too_old_to_be_shown():
    games, alarmed = rw.Desk().games, rw.Game(seed=1)
    alarmed.state.alarmed = True
    alarmed.act(a.Note("The bell rang."))
    (save := games.add(alarmed.save)).close()
    os.utime(save.path, (0, 0))
    for _ in range(GAMES_AT_ONCE):
        games.add(rw.Game(seed=1).save).close()
    (page := rw.SavedGames()).leisure.wait()
    assert "The site expects this party" in page.html and "Older games (1)" in page.html


def test_a_listing_follows_a_change_that_leaves_the_files_time_alone():
    desk = rw.Desk()
    before = desk.game.save.path.stat()
    desk.games.listings()
    desk.game.rename("Tuesday")
    os.utime(desk.game.save.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [each.name for each in desk.games.listings()] == ["Tuesday"]
