"""The noticeboard: which game is on it, and what players may ask for."""

import json
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from table import ODO, WREN, site, turn

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.storage import noticeboard
from referee_widgets.storage.noticeboard import Noticeboard, Request


@pytest.fixture
def table(tmp_path):
    """A game on the noticeboard, with Wren's hand on the table. Requests are heard when the test says."""
    game, board = rw.Game(site(), [WREN, ODO], "d12", dice=lambda key, sides: 2), Noticeboard(tmp_path)
    broadcast = rw.Broadcast(game, board)
    broadcast.stop()
    game.act(a.Switch(players_act=True))

    def ask(who, wish, moment=None):
        return board.ask(Request(moment or board.posting().moment, who, wish))

    return SimpleNamespace(game=game, board=board, hear=broadcast.hear_requests, ask=ask)


def test_a_secret_step_does_not_even_touch_the_file(table):
    stamp = table.board.stamp()
    table.game.act(a.Note("plot"), a.CheckNow(["Odo"], "search"), a.Switch(real_dice=True))
    table.game.act(a.CheckNow(["Odo"], "search"))
    assert table.game.state.pause and table.board.stamp() == stamp


def test_a_hand_shows_no_obstacle_and_a_light_no_time(table):
    table.game.act(a.Kindle("Odo"), a.CheckNow(["Wren"], "open_locks", "the hidden safe"))
    record = json.loads(table.board.read())
    assert record["hand"]["hand"]["kept"] == ["2", "2"] and "safe" not in str(record)
    assert record["party"][1] == {
        "name": "Odo",
        "area": "A",
        "hp": 20,
        "full_hp": 20,
        "light": "torch",
        "to_act": True,
        "carries": [],
        "effects": [],
    }


def test_a_player_plays_their_own_hand_and_the_referee_can_undo_it(table):
    turn(table.game, a.Declare(["Wren"], "climb"))
    table.ask("Wren", "hit")
    table.hear()
    assert table.game.state.dealing.hand.total == 6
    table.game.undo()
    assert json.loads(table.board.read())["hand"]["hand"]["total"] == 4


def test_stale_repeated_and_out_of_turn_requests_change_nothing(table):
    turn(table.game, a.Declare(["Wren"], "climb"))
    old = table.board.posting().moment
    table.ask("Wren", "hit")
    table.ask("Wren", "hit")
    table.hear()
    at = table.game.head.at
    for who, wish, moment in [
        ("Wren", "hit", old),
        ("Odo", "hit", None),
        ("Wren", "trade", None),
        ("Wren", "Odo", None),
        ("", "", None),
    ]:
        table.ask(who, wish, moment)
        table.hear()
    assert (table.game.state.dealing.hand.total, table.game.head.at) == (6, at)


def test_only_whoever_just_acted_names_the_next_and_only_if_allowed(table):
    table.game.act(a.Wait(["Wren"]))
    for allowed, who, up in [(False, "Wren", ""), (True, "Odo", ""), (True, "Wren", "Odo")]:
        table.game.act(a.Switch(players_act=allowed))
        table.ask(who, "Odo")
        table.hear()
        assert table.game.state.up == up


def test_the_players_kernel_loads_no_code_that_can_read_a_game():
    code = "import sys, referee_widgets as rw; rw.PlayersScreen(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "referee_widgets.ui.players.players_screen" in loaded
    assert not [name for name in loaded if name.endswith((".saves", ".games", ".desk", ".engine.state", ".heists"))]


def test_of_two_taps_at_once_the_first_is_granted_and_undo_does_not_revive_the_second(table):
    first, second = table.ask("Wren", "Odo"), table.ask("Odo", "Wren")
    table.hear()
    assert (table.game.state.up, first.answer(), second.answer()) == ("Odo", "granted", "refused")
    table.game.undo()
    table.hear()
    assert table.game.state.up == "" and table.game.can_redo


def test_a_slow_second_tap_that_arrives_after_undo_is_refused(table):
    turn(table.game, a.Declare(["Wren"], "climb"))
    seen = table.board.posting()
    table.ask("Wren", "hit", seen.moment)
    table.hear()
    table.game.undo()
    late = table.ask("Wren", "hit", seen.moment)
    table.hear()
    assert table.board.read() == seen.content
    assert (late.answer(), table.game.state.dealing.hand.total, table.game.can_redo) == ("refused", 4, True)


def test_a_tap_that_nobody_hears_is_withdrawn_and_one_that_was_left_behind_is_refused(table, monkeypatch):
    withdrawn, left = table.ask("Wren", "Odo"), table.ask("Wren", "Odo")
    assert withdrawn.answer() is None
    monkeypatch.setattr(noticeboard, "time", lambda: time.time() + noticeboard.REQUEST_SECONDS + 1)
    assert withdrawn.answer() == "unheard"
    table.hear()
    assert (left.answer(), table.game.state.up) == ("refused", "")


class Tab:
    """A page of the referee's, which looks at the noticeboard when the test says."""

    def __init__(self, board):
        self.desk = rw.Desk()
        self.broadcast = rw.Broadcast(self.desk, board)
        self.banner, self.link = rw.PlayersBanner(self.broadcast), rw.PlayersLink(self.broadcast)

    def start(self, goal):
        self.desk.start(site(name=f"{goal} job", goal={"area": "E", "text": goal}), rw.ruleset())
        return self.desk.game_id


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.setattr(rw.Broadcast, "_listen", lambda self: None)
    (tmp_path / "board").mkdir()
    return Noticeboard(tmp_path / "board")


def goal_on(board):
    return json.loads(board.read())["goal"] if board.read() else None


def test_with_one_tab_the_players_come_along(board):
    tab = Tab(board)
    assert goal_on(board) == tab.desk.game.site.goal.text
    ruby = tab.start("ruby")
    assert goal_on(board) == "ruby"
    tab.start("crown")
    tab.desk.resume(ruby)
    assert goal_on(board) == "ruby" and "ruby" in tab.link.html and not tab.banner.html.strip()


def test_a_second_tab_moves_nobody_until_it_is_asked_to(board):
    first = Tab(board)
    crown, _ = first.start("crown"), first.start("ruby")
    first.desk.rename(crown, "Renamed")
    rw.Desk().games.touch(crown)
    second = Tab(board)
    assert second.desk.game_id == crown and goal_on(board) == "ruby"
    second.start("pearl")
    second.desk.game.act(a.Note("Not for them yet.", tell=True))
    first.desk.game.act(a.Note("A bell.", tell=True))
    for tab in (first, second):
        tab.broadcast.catch_up()
        assert goal_on(board) == "ruby" and "A bell." in tab.link.html and "Not for them" not in tab.link.html
    assert "ruby job" in second.banner.html and not first.banner.html.strip()

    second.banner.do("bring_players")
    first.desk.game.act(a.RefereeTurn())
    first.broadcast.catch_up()
    assert goal_on(board) == "pearl" and "Not for them" in first.link.html
    assert "pearl job" in first.banner.html and not second.banner.html.strip()
    first.banner.do("join_players")
    assert first.desk.game_id == second.desk.game_id and not first.banner.html.strip()


def test_a_simulated_run_never_moves_them(board):
    tab = Tab(board)
    tab.start("ruby")
    tab.desk.keep(rw.Game(replay=True).save)
    tab.desk.game.act(a.RefereeTurn())
    assert goal_on(board) == "ruby" and "ruby job" in tab.banner.html
    tab.start("crown")
    assert goal_on(board) == "crown"


def test_a_closed_tab_no_longer_holds_the_players_back(board):
    first, second = Tab(board), Tab(board)
    second.broadcast.stop()
    code = "import sys, pathlib; from referee_widgets.storage.noticeboard import *; Noticeboard(pathlib.Path(sys.argv[1])).sign_in()"
    subprocess.run([sys.executable, "-c", code, board.folder], check=True)
    first.start("ruby")
    assert goal_on(board) == "ruby"


def test_the_choice_outlasts_a_restart_and_taps_are_heard_from_another_game(board, tmp_path):
    first, second = Tab(board), Tab(board)
    first.desk.game.act(a.Switch(players_act=True))
    second.start("pearl")
    (tmp_path / "again").mkdir()
    after = Tab(again := Noticeboard(tmp_path / "again"))
    assert after.desk.game.name == "pearl job" and again.read() == board.read()
    name = first.desk.game.state.party[0].name
    tap = again.ask(Request(again.posting().moment, name, name))
    after.broadcast.hear_requests()
    first.desk.game.refresh()
    assert (tap.answer(), first.desk.game.state.up, after.desk.game.state.up) == ("granted", name, "")
    assert json.loads(again.read())["up"] == name


def test_deleting_their_game_shows_them_no_other(board):
    first = Tab(board)
    ruby, second = first.start("ruby"), Tab(board)
    second.broadcast.stop()
    first.desk.delete(ruby)
    second.broadcast.catch_up()
    assert goal_on(board) is None and "follow no game" in first.banner.html
    first.start("crown")
    assert goal_on(board) == "crown"


def test_an_older_record_that_wins_a_race_is_put_right(board):
    tab = Tab(board)
    old = board.read()
    tab.desk.game.act(a.RefereeTurn())
    board.publish(old)
    tab.broadcast.catch_up()
    assert json.loads(board.read())["round"] == 2
