"""Games that 0.1.0 stored in mid-play, and saves that other programs get at."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from table import DATA, said, turn, walk

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.storage import format_1, saves

OLD = DATA / "formats" / "1-in-play"
EXPECTED = json.loads((OLD / "expected.json").read_text("utf-8"))
GOING_ON = {
    "alarm": [a.RefereeTurn(), a.RefereeTurn()],
    "hand": [a.Hurry(all=True)],
    "countdown": [a.Tick(), a.Tick()],
    "dice": [a.Enter("6"), a.Enter("1")],
    "millstone": [a.RefereeTurn()],
}


def stored(data_dir, name):
    (data_dir / "games").mkdir(parents=True, exist_ok=True)
    return shutil.copy(OLD / f"{name}.sqlite", data_dir / "games" / f"{name}.sqlite")


@pytest.fixture(params=["saved", "exported"])
def opened(request, data_dir):
    def open(name):
        return (
            rw.Game.load(OLD / f"{name}.thiefgame")
            if request.param == "exported"
            else stored(data_dir, name) and rw.Desk().game
        )

    return open


def glance(game):
    state = game.state
    return {"round": state.round, "outcome": state.outcome, "party": {m.name: [m.area, m.hp] for m in state.party}}


@pytest.mark.parametrize("name", GOING_ON)
def test_it_opens_whole_and_goes_on_as_it_did(opened, name):
    game, expected = opened(name), EXPECTED[name]
    assert (game.name, game.head.at, game.head.last) == (name, expected["at"], expected["last"])
    assert [event.text for event in game.log()] == expected["log"] and not game.ruleset.alarm.pursuit
    game.rewind()
    while game.head.at < expected["at"]:
        game.redo()
    assert glance(game).items() <= expected["now"].items()
    for action in GOING_ON[name]:
        game.act(action)
    assert glance(game).items() <= expected["then"].items()


def test_a_paused_hand_is_as_it_lay_and_an_old_verdict_can_be_overruled(opened):
    game = opened("hand")
    assert str(game.state.dealing.hand) == EXPECTED["hand"]["hand"]
    game.undo()
    game.undo()
    game.undo()
    game.undo()
    game.overrule(next(event for event in game.recent() if event.key))
    assert game.state.member("Wren").area == "Strongroom"


def test_a_typed_roll_stays_with_its_purpose_through_an_overrule(opened):
    game = opened("dice")
    game.overrule(next(event for event in game.recent() if "caught" in event.text))
    assert game.state.pause.asks.startswith("Odo · avoid") and "rolled 99" in said(game.log())


def test_a_lost_lock_stays_lost(opened):
    game = opened("millstone")
    with pytest.raises(rw.RulesError, match="gaining a level"):
        game.act(a.Free("Wren"), a.Move(["Wren"], "Cart door"))


def test_the_old_file_is_kept_and_the_order_of_games_too(data_dir):
    for age, name in enumerate(["alarm", "hand", "dice"]):
        os.utime(stored(data_dir, name), (10**9 - age,) * 2)
    desk = rw.Desk()
    assert [each.name for each in desk.games.listings()] == desk.games.ids() == ["alarm", "hand", "dice"]
    with (
        closing(sqlite3.connect(data_dir / "games" / "hand.sqlite.format-1")) as kept,
        closing(sqlite3.connect(stored(data_dir / "x", "hand"))) as old,
    ):
        assert list(kept.iterdump()) == list(old.iterdump())


@pytest.mark.parametrize("where", [(format_1, "_attempts"), (saves, "keep_original")])
def test_an_upgrade_that_fails_changes_nothing(data_dir, monkeypatch, where):
    path = stored(data_dir, "hand")
    with monkeypatch.context() as broken:
        broken.setattr(*where, lambda *_: [][0])
        assert "left alone" in rw.Desk().games.listings()[0].problem
    assert path.read_bytes() == (OLD / "hand.sqlite").read_bytes() and rw.Desk().game.state.dealing


def test_a_game_that_lacks_a_setting_takes_the_shipped_one():
    path = rw.Desk().game.save.path
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE rulesets SET data = json_remove(data, '$.rounds.minutes')")
    assert rw.Desk().game.ruleset == rw.ruleset()


def test_an_old_house_rule_is_kept_beside_the_one_that_is_saved_over_it(tmp_path):
    desk = rw.Desk(shutil.copytree(DATA / "formats" / "1", tmp_path / "old"))
    [path] = (desk.folder / "rulesets").iterdir()
    before = path.read_bytes()
    desk.rulesets.save(desk.rulesets.get("Kept rules").but(about="Edited"), "Kept rules")
    assert path.with_name(f"{path.name}.format-1").read_bytes() == before and b"version = 2" in path.read_bytes()


@pytest.mark.parametrize("name", ["", "Renamed"])
def test_a_replay_that_was_stored_is_no_part_of_history(data_dir, name):
    with closing(sqlite3.connect(stored(data_dir, "replay"))) as db, db:
        db.execute("UPDATE head SET name = ? WHERE ? != ''", (name, name))
    desk = rw.Desk()
    assert desk.game.state.beaten and desk.game.state.outcome == "lost"
    desk.start("manor", "bx")
    assert not desk.game.state.beaten and len(desk.game.state.guards) == len(rw.heist("manor").patrols)


def test_a_locked_save_is_not_called_damaged_and_opens_once_it_is_free(monkeypatch):
    turn(game := rw.Desk().game)
    desk, open = rw.Desk(), saves.Save.open
    monkeypatch.setattr(saves.Save, "open", lambda path, patience: open(path, 0))
    with closing(sqlite3.connect(game.save.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(rw.RulesError, match="locked by another program"):
            turn(desk.game)
        desk.refresh()
    desk.refresh()
    assert (desk.game.state.round, desk.problem, len(desk.games.ids())) == (2, "", 1)


def test_a_save_that_a_sync_client_replaces_is_followed(tmp_path):
    game = rw.Desk().game
    path = game.save.path
    os.replace(shutil.copy(path, tmp_path / "same"), path)
    walk(game, ["Yard"])
    shutil.copytree(path.parent, tmp_path / "laptop" / "games")
    turn(elsewhere := rw.Desk(tmp_path / "laptop").game)
    os.replace(shutil.copy(elsewhere.save.path, tmp_path / "newer"), path)
    with pytest.raises(saves.Overtaken):
        game.act(a.Note("late"))
    assert game.state.round == 3 and game.act(a.Note("again"))


def test_side_files_are_not_games_and_any_folder_name_will_do(tmp_path):
    desk = rw.Desk(tmp_path / "100% a?b#c")
    desk.game.save.path.with_name("._x.sqlite").write_bytes(b"\0\5\x16\7")
    assert [each.problem for each in rw.Desk(desk.folder).games.listings()] == [""]


def test_a_d66_in_a_format_1_file_stays_a_die_of_66_sides(tmp_path):
    house = tmp_path / "old.toml"
    house.write_text('version = 1\nname = "Old d66"\nextends = "odnd"\n[hazards]\nstandard = "1d66 + 1d666"\n')
    rules = rw.ruleset(house)
    assert (rules.name, rules.hazards.standard) == ("Old d66", "1d(66) + 1d666")
    heist = {"hazards": [{"name": "1d66", "damage": "1d66"}], "steps": [{"actions": [{"dice": "D 66"}]}]}
    kept = {"hazards": [{"name": "1d66", "damage": "1d(66)"}], "steps": [{"actions": [{"dice": "D(66)"}]}]}
    assert format_1.with_d66_kept(heist) == kept
    assert rw.dice_odds("1d(66)").to_dict() == pytest.approx(dict.fromkeys(range(1, 67), 1 / 66))
