"""The noticeboard: which game is on it, and what players may ask for."""

import json
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from table import ODO, WREN, site, turn

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.server.players import lan_addresses
from referee_widgets.storage.noticeboard import Noticeboard, moment_of


@pytest.fixture
def table(tmp_path):
    """A game on the noticeboard, with Wren's hand on the table. Requests are heard when the test says."""
    game, board = rw.Game(site(), [WREN, ODO], "d12", dice=lambda key, sides: 2), Noticeboard(tmp_path)
    broadcast = rw.Broadcast(game, board)
    broadcast.stop()
    game.act(a.Switch(players_act=True))

    def ask(who, wish, moment=None, page="page"):
        board.ask(page, moment or moment_of(board.read()), who, wish)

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
    assert record["party"][1] == {"name": "Odo", "area": "A", "hp": 20, "full_hp": 20, "light": "torch", "to_act": True}


def test_a_player_plays_their_own_hand_and_the_referee_can_undo_it(table):
    turn(table.game, a.Declare(["Wren"], "climb"))
    table.ask("Wren", "hit")
    table.hear()
    assert table.game.state.dealing.hand.total == 6
    table.game.undo()
    assert json.loads(table.board.read())["hand"]["hand"]["total"] == 4


def test_stale_repeated_and_out_of_turn_requests_change_nothing(table):
    turn(table.game, a.Declare(["Wren"], "climb"))
    old = moment_of(table.board.read())
    table.ask("Wren", "hit")
    table.ask("Wren", "hit", page="another phone")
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


def test_the_lan_link_uses_the_home_network_and_shows_a_code(monkeypatch, tmp_path):
    family = SimpleNamespace(name="AF_INET")
    cards = {"lo": "127.0.0.1", "docker": "172.17.0.1", "wifi": "192.168.1.5", "down": "192.168.0.9"}
    monkeypatch.setattr(
        psutil, "net_if_addrs", lambda: {n: [SimpleNamespace(family=family, address=ip)] for n, ip in cards.items()}
    )
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in cards})
    assert lan_addresses() == ["192.168.1.5", "172.17.0.1"]
    (board := Noticeboard(tmp_path)).post_link(address="http://192.168.1.5:8876/?token=t", lan=True, others=[], most=16)
    (broadcast := rw.Broadcast(rw.Game(), board)).stop()
    assert 'class="segno"' in rw.PlayersLink(broadcast).html
