"""The public record, and what players may ask for."""

import json
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from table import ODO, WREN, patrol, site, turn

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.rules.model.dice import seeded
from referee_widgets.server.players import lan_addresses
from referee_widgets.storage.game_files import pack, unpack
from referee_widgets.storage.noticeboard import Noticeboard, moment_of

AREAS = "ABCD"


class World:
    """One of two games that differ in every secret. Its face-up cards are the same as its twin's."""

    def __init__(self, dice, rules):
        name, self.dice = f"secret{dice.random()}", dice
        patrols = [
            patrol(dice.choices(AREAS, k=2), dice.randint(1, 3), f"{name}{n}") for n in range(dice.randint(1, 3))
        ]
        hazards = [
            {"name": name, "area": dice.choice(AREAS), "description": name, "trigger": dice.choice(["enter", "sound"])}
        ]
        heist = site(AREAS + "Z", None, patrols, hazards, name=name, reward=name)
        areas = [area.but(notes=name, light=dice.choice(["gloom", "dark"])) for area in heist.areas]
        # The attack would be a public event, so it is put off beyond the end of the test.
        rules = rules.variant(name, alarm={"attack_after": 50}, lights={"torch": dice.randint(60, 99)})
        secret_dice = seeded(dice.getrandbits(30))
        self.roller = lambda key, sides: (seeded(0) if rules.skills["climb"].dealt else secret_dice)(key, sides)
        self.game = rw.Game(heist.but(areas=areas), [WREN, ODO], rules, dice.getrandbits(30), dice=self.roller)

    def do_secret_things(self):
        game, dice = self.game, self.dice
        guard, hazard = game.state.guards[0].name, game.heist.hazards[0].name
        secrets = [
            a.Note("plot"),
            a.RollDice("d20"),
            a.Correct("Wren", hidden=dice.random() < 0.5),
            a.MarkHazard(hazard),
        ]
        secrets += [a.DelayPatrol(guard), a.RemovePatrol(guard), a.CallOffAlarm(), a.MarkLink("D – Z", "blocked")]
        if not game.state.pause:
            secrets += [a.CheckNow(["Wren"], "search"), a.Correct("Odo", hidden=True)]
        for action in dice.sample(secrets, dice.randint(0, 3)):
            game.act(action)
            yield

    def reload(self):
        self.game = rw.Game.of(unpack(pack(self.game.save)))
        self.game._dice = self.roller

    @property
    def record(self):
        return rw.Broadcast(self.game).content


def public_action(game, dice):
    who, member = dice.choice([[], ["Wren"], ["Odo"]]), game.state.party[0]
    if dealing := game.state.dealing:
        return dice.choice([a.Choose(dice.choice(dealing.hand.choices)), a.Note("A noise.", tell=True)])
    to = dice.choice([end for end in game.site.ways[member.area] if end != "Z"])
    skill = dice.choice(["hide_in_shadows", "hear_noise"])
    return dice.choice(
        [
            a.Move(who, to, sneak=True),
            a.RefereeTurn(),
            a.RefereeTurn(),
            a.Declare(who, skill),
            a.Kindle("Odo"),
            a.NameNext("Odo"),
            a.Reveal("area", "Z"),
        ]
    )


@given(st.randoms(use_true_random=True), st.sampled_from(["odnd", "cards", "percentile-traps"]))
def test_the_same_public_events_give_the_same_bytes_whatever_the_secrets(dice, rules):
    worlds = [World(dice, rw.ruleset(rules)) for _ in range(2)]
    for _ in range(25):
        shown = worlds[0].record
        assert worlds[1].record == shown and b"secret" not in shown
        for world in worlds:
            for _ in world.do_secret_things():
                assert world.record == shown
            if dice.random() < 0.06:
                world.reload()
                assert world.record == shown
        action, undo, taken = public_action(worlds[0].game, dice), dice.random() < 0.15, []
        for world in worlds:
            try:
                world.game.act(action)
            except rw.RulesError:
                continue
            taken.append(world.record)
            if undo:
                world.game.undo()
        assert taken == taken[:1] * 2
    assert worlds[0].game.log_markdown(for_players=True) == worlds[1].game.log_markdown(for_players=True)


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


def test_being_ruled_out_leaves_no_gap_in_the_turn_order():
    game = rw.Game(site(light={"B": "bright"}), [WREN, ODO])
    game.act(a.Put(["Odo"], "B"), a.Declare(skill="hide_in_shadows"))
    assert not any(seat.to_act for seat in rw.Broadcast(game).record.party)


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
