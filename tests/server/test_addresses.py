"""The addresses: which host they name, and how they are kept."""

import json
import os
import socket
import sqlite3
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

import referee_widgets as rw
from referee_widgets.server.command import referee
from referee_widgets.server.network import lan_addresses
from referee_widgets.storage.addresses import Addresses, AddressFile
from referee_widgets.storage.noticeboard import Noticeboard


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        (
            {"lo": "127.0.0.1", "docker0": "172.17.0.1", "down": "192.168.0.9", "wlp2s0": "192.168.1.5"},
            ["192.168.1.5", "172.17.0.1"],
        ),
        (
            {"virbr0": "192.168.122.1", "tun0": "10.8.0.6", "enp3s0": "172.20.4.7"},
            ["172.20.4.7", "10.8.0.6", "192.168.122.1"],
        ),
        ({"vEthernet (WSL)": "192.168.80.2", "Wi-Fi": "10.0.0.23"}, ["10.0.0.23", "192.168.80.2"]),
        ({"Ethernet 2": "192.168.56.10 0A-00-27-00-00-0B", "Ethernet": "10.0.0.23"}, ["10.0.0.23", "192.168.56.10"]),
        ({"LAN-Verbindung* 2": "192.168.137.1", "WLAN": "192.168.178.20"}, ["192.168.178.20", "192.168.137.1"]),
        (
            {"bridge100": "192.168.64.1", "utun3": "100.101.1.2", "en0": "10.0.1.9", "en5": "169.254.3.3"},
            ["10.0.1.9", "100.101.1.2", "192.168.64.1"],
        ),
    ],
)
def test_the_real_network_comes_before_virtual_adapters(monkeypatch, cards, expected):
    def entries(text):
        return [
            SimpleNamespace(family=family, address=address)
            for family, address in zip((socket.AF_INET, psutil.AF_LINK), text.split(), strict=False)
        ]

    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {name: entries(text) for name, text in cards.items()})
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in cards})
    assert lan_addresses() == expected


def test_the_code_is_for_the_address_that_the_referee_picks(tmp_path):
    import segno

    first, other = (f"http://{host}:8876/?token=t" for host in ("192.168.1.5", "10.0.0.7"))
    (board := Noticeboard(tmp_path)).post_link(addresses=[first, other], lan=True, most=16)
    (broadcast := rw.Broadcast(rw.Game(), board)).stop()
    link = rw.PlayersLink(broadcast)
    for address in (first, other):
        assert segno.make(address).svg_inline(omitsize=True, light="#fff", border=3) in link.html
        link.do("host", value="10.0.0.7")


def test_they_read_back_from_a_private_file_and_a_new_link_changes_only_the_players_token(tmp_path):
    kept, first = AddressFile(tmp_path), Addresses().settled({8866: 8867})
    kept.path.write_text("")
    kept.path.chmod(0o644)
    kept.save(first.settled({8866: 8868}))
    assert kept.read() == first and (first.port(8866), first.port(9000)) == (8867, 9000)
    assert os.name == "nt" or kept.path.stat().st_mode & 0o777 == 0o600
    kept.renew_players_token()
    assert (kept.read().referee, kept.read().ports) == (first.referee, first.ports)
    assert kept.read().players != first.players


@pytest.mark.parametrize(
    "damage", [{"referee": ""}, {"players": None}, {"players": "r" * 24}, {"ports": {"8866": "x"}}, {"ports": 3}]
)
def test_a_damaged_file_is_not_trusted(tmp_path, damage):
    kept, whole = AddressFile(tmp_path), {"version": 2, "referee": "r" * 24, "players": "p" * 24, "ports": {}}
    kept.path.write_text(json.dumps(whole))
    assert kept.read()
    kept.path.write_text(json.dumps(whole | damage))
    assert kept.read() is None


def test_an_old_sqlite_is_refused_before_anything_starts(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    result = CliRunner().invoke(referee, ["--no-browser"])
    assert result.exit_code == 1 and "SQLite 3.34.1" in result.output and "3.36 or later" in result.output
