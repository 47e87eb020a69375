"""Nothing is lost: saved games, the desk, and the files that released versions wrote."""

import gzip
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from markdown_it import MarkdownIt
from table import DATA, WREN, site, turn, walk

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.storage.game_files import pack, unpack
from referee_widgets.storage.games import Games
from referee_widgets.storage.inheritance import changes_from
from referee_widgets.storage.saves import Overtaken


@pytest.fixture
def desk():
    desk = rw.Desk()
    walk(desk.game, ["Yard", "Kitchen"], sneak=True)
    return desk


def history(game):
    """Every state from the start to the last that can be redone."""
    at, states = game.head.at, []
    game.rewind()
    while True:
        states.append((game.state, game.ruleset, game.log()))
        if not game.can_redo:
            break
        game.redo()
    while game.head.at > at:
        game.undo()
    return states


def test_a_new_page_resumes_with_the_undo_history(desk):
    desk.game.undo()
    again = rw.Desk().game
    assert again.state == desk.game.state and again.can_redo and len(history(again)) == 5


def test_undoing_and_repeating_gives_the_same_roll(desk):
    before = desk.game.state
    desk.game.undo()
    desk.game.act(a.RollDice("5d20"))
    turn(desk.game)
    assert desk.game.state.party == before.party and desk.game.state.guards == before.guards and not desk.game.can_redo


def test_a_paused_turn_is_saved(desk):
    turn(desk.game, a.Switch(real_dice=True), a.Move(to="Cellar", sneak=True))
    desk.game.act(a.Enter("17"))
    again = rw.Desk().game
    assert again.state.pause.asks.startswith("Odo") and "rolled 17" in again.log()[-1].text


def test_a_game_keeps_its_own_rules_until_the_referee_says_and_that_can_be_undone(desk):
    house = rw.ruleset("odnd").variant("House", lights={"torch": 2})
    desk.rulesets.save(house)
    desk.start(rw.heist("mill"), house)
    desk.rulesets.save(edited := house.but(lights=house.lights.but(torch=9)), "House")
    game = rw.Desk().game
    assert game.ruleset == house
    game.adopt(edited)
    assert rw.Desk().game.ruleset.lights.torch == 9
    game.undo()
    assert game.ruleset == house


def test_two_tabs_never_overwrite_each_other(desk):
    other = rw.Desk().game
    desk.game.act(a.Note("first"))
    with pytest.raises(Overtaken):
        other.act(a.Note("second"))
    other.act(a.Note("second"))
    with pytest.raises(Overtaken):
        desk.game.undo()
    assert [event.text for event in desk.game.log(2)] == ["first", "second"]


def test_export_and_import_keep_everything(desk, tmp_path):
    game = desk.game
    game.overrule(next(event for event in game.recent() if event.key))
    game.adopt(rw.ruleset("cards"))
    turn(game, a.Move(to="Cellar", sneak=True))
    game.undo()
    game.export(tmp_path / "game")
    copy = rw.Game.load(tmp_path / "game")
    assert (copy.head.at, copy.trails(1, 9), history(copy)) == (game.head.at, game.trails(1, 9), history(game))


def test_games_are_listed_renamed_resumed_and_deleted(desk):
    first = desk.game_id
    desk.start(rw.heist("tomb"), rw.ruleset("bx"))
    desk.rename(first, "Tuesday")
    assert [each.name for each in desk.games.listings()] == ["Tomb of the Salt Queen", "Tuesday"]
    desk.resume(first)
    assert rw.Desk().game.name == "Tuesday"
    desk.delete(first)
    assert desk.game.name == "Tomb of the Salt Queen" and len(desk.games.ids()) == 1


def test_the_next_game_keeps_the_tables_switches(desk):
    desk.game.act(a.Switch(players_act=True))
    desk.start(rw.heist("mill"), rw.ruleset("cards"))
    assert (desk.game.state.players_act, desk.game.state.real_dice) == (True, False)


def test_a_lost_site_is_closed_to_that_party_unless_allowed(desk):
    desk.game.act(a.End(won=False))
    with pytest.raises(rw.RulesError, match="cannot start there again"):
        desk.start(rw.heist("manor"), rw.ruleset("bx"))
    desk.start(rw.heist("manor"), rw.ruleset("bx"), allow=True)
    desk.party.save([rw.Character("Stranger")])
    desk.start(rw.heist("manor"), rw.ruleset("bx"))
    assert [each.name for each in desk.party.read()] == ["Stranger"] and len(desk.games.ids()) == 3


def test_a_lost_lock_stays_lost_in_the_next_game_at_that_site(desk):
    heist, rules = site(links={"AB": {"lock": True}}), rw.ruleset("bx")
    desk.party.save([WREN])
    desk.start(heist, rules)
    desk.game.act(a.CheckNow(skill="open_locks", rolled="99"))
    desk.start(heist, rules)
    with pytest.raises(rw.RulesError, match="gaining a level"):
        desk.game.act(a.Move(to="B"))


def newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


def mangled(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE steps SET state = '{\"seed\": []}'")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "newer"),
        (mangled, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(b"not a database at all" * 99), "damaged"),
        (lambda path: path.write_bytes(b""), "left alone"),
    ],
)
def test_a_bad_save_is_named_and_left_alone(desk, spoil, message):
    path = desk.game.save.path
    desk.game.save.close()
    spoil(path)
    before, again = path.read_bytes(), rw.Desk()
    assert again.game.state.round == 1 and message in again.problem and path.name in again.problem
    assert any(message in each.problem for each in again.games.listings()) and path.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace(b'"version":2', b'"version":99', 1), "newer"),
        (lambda text: text.rpartition(b"\n")[0], "missing"),
        (lambda text: text.replace(b'"area":"Yard"', b'"area":"Moon"'), "damaged"),
        (lambda text: b"[]", "not an exported game"),
    ],
)
def test_a_bad_game_file_is_refused(desk, change, message):
    with pytest.raises(rw.RulesError, match=message):
        unpack(gzip.compress(change(gzip.decompress(pack(desk.game.save)))))


def test_a_full_disk_changes_nothing_and_play_goes_on_once_there_is_room(desk):
    game, db = desk.game, desk.game.save._db
    db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0]}")
    with pytest.raises(rw.RulesError, match=r"could not be saved.*full"):
        for _ in range(20):
            shown = game.log()
            game.act(a.Note("x" * 2000))
    assert game.log() == rw.Desk().game.log() == shown
    db.execute("PRAGMA max_page_count = 1000000")
    assert game.act(a.Note("room again"))


def test_a_data_folder_that_cannot_be_written_says_so_and_lets_nothing_seem_saved(tmp_path):
    (tmp_path / "file").touch()
    desk = rw.Desk(tmp_path / "file" / "data")
    for attempt in (lambda: desk.game.act(a.Note("x")), lambda: desk.party.save([WREN])):
        with pytest.raises(rw.RulesError, match="could not be saved"):
            attempt()
    assert "could not be saved" in desk.problem and not desk.game.can_undo


def test_a_process_killed_at_random_moments_loses_nothing_that_it_showed():
    rw.Desk().start(rw.heist("manor").but(deadline=None), rw.ruleset())  # No number of rounds ends it.
    code = (
        "import referee_widgets as rw\ngame = rw.Desk().game\n"
        "while True:\n game.act(rw.actions.RefereeTurn()); print(game.state.round, flush=True)"
    )
    dice = random.Random(1)
    for _ in range(6):
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
            shown = [child.stdout.readline()]
            time.sleep(dice.random() / 20)
            child.kill()
            shown += child.stdout.read().split()
        assert rw.Desk().game.state.round - int(shown[-1]) in (0, 1)


@pytest.mark.parametrize(
    "text", ["<img src=x onerror=alert(1)>", "$5 and $10", "# **not** [a](b) `c` | _d_ &amp;", "1. - x"]
)
def test_the_markdown_log_shows_text_as_typed(desk, text):
    desk.game.act(a.Note(text, tell=True))
    for log in (desk.game.log_markdown(), desk.game.log_markdown(for_players=True)):
        last = [token for token in MarkdownIt().parse(log) if token.type == "inline"][-1]
        assert [(part.type, part.content) for part in last.children] == [("text", text)]
    assert "(secret)" in desk.game.log_markdown() and "rolled" not in desk.game.log_markdown(for_players=True)


@pytest.mark.parametrize("version", ["1", "2"])
def test_what_a_released_version_stored_still_opens_and_plays(version, tmp_path):
    folder = shutil.copytree(DATA / "formats" / version, tmp_path / version)
    expected, desk = json.loads((folder / "expected.json").read_text("utf-8")), rw.Desk(folder)
    assert [each.brief() for each in desk.party.read()] == expected["party"]
    assert desk.heists.get("Kept heist").brief() == expected["heist"]
    assert changes_from(desk.rulesets.get("Kept rules"), rw.ruleset("cards")) == expected["rules"]
    for game in (desk.game, rw.Game.load(folder / "kept.thiefgame")):
        assert [event.text for event in game.log()] == expected["log"] and str(game.state.dealing.hand) == expected[
            "hand"
        ]
        assert len(history(game)) == expected["steps"]
        game.act(a.Hurry(all=True))
        assert game.state.round == expected["round"] + 1
    assert not desk.problem


def test_games_are_listed_while_another_tab_deletes_one(tmp_path, monkeypatch):
    games = Games(tmp_path)
    kept, gone = (games.add(rw.Game().save) for _ in range(2))
    gone.close()
    scandir = os.scandir

    def scan_then_delete(folder):
        found = list(scandir(folder))
        gone.path.unlink()
        return found

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scan_then_delete)
        assert games.ids()[0] == kept.path.stem
