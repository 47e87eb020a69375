"""Every kind of file that format 2 stores has a fixture, which says its version and opens."""

import gzip
import json
import shutil
import sqlite3
import tomllib
from contextlib import closing

import pytest
from handlers import do
from table import DATA, take_in

import referee_widgets as rw
from referee_widgets.storage import game_files, pictures
from referee_widgets.storage.addresses import Addresses, AddressFile
from referee_widgets.storage.following import Following

KEPT = DATA / "formats" / "2"


@pytest.fixture
def desk(data_dir):
    return rw.Desk(shutil.copytree(KEPT, data_dir))


def user_version(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_each_file_says_its_version(desk):
    readers = {
        "*.json": lambda path: json.loads(path.read_bytes())["version"],
        "*.toml": lambda path: tomllib.loads(path.read_text("utf-8"))["version"],
        "*.thiefgame": lambda path: json.loads(gzip.decompress(path.read_bytes()).partition(b"\n")[0])["version"],
        "*.sqlite": user_version,
    }
    (desk.folder / "expected.json").unlink()
    assert [read(path) for kind, read in readers.items() for path in desk.folder.rglob(kind)] == [2] * 12


def test_the_addresses_and_the_game_that_players_follow(desk):
    assert AddressFile(desk.folder).read() == Addresses("r" * 24, "p" * 24, {"8866": 8867})
    assert Following(desk.folder).read() == desk.game_id == "8b25457ed586"


def test_former_names(desk):
    assert desk.party.former_names.leads_to("robin") == "Wren"
    assert desk.heists.current_name("First heist") == "Kept heist"
    assert desk.rulesets.current_name("First rules") == "Kept rules"


def test_an_exported_heist_brings_its_picture(data_dir):
    heist = take_in(rw.Desk().heists, "kept.toml", (KEPT / "kept.toml").read_bytes())
    picture = heist.floors[0].picture
    assert heist.brief() == json.loads((KEPT / "expected.json").read_bytes())["heist"]
    assert (data_dir / "pictures" / picture).read_bytes() == (KEPT / "pictures" / picture).read_bytes()
    assert pictures.id_of(pictures.fetch(picture)) == picture


def test_compare_opens_as_it_was_left(desk):
    compare = rw.Comparison(desk)
    ran = compare.parts["simulation_part"].ran
    assert (compare.page, set(compare.rulesets), ran.heist) == ("Whole heists", {"bx", "odnd"}, "Kept heist")
    assert [summary.runs for summary in ran.summaries.values()] == [20, 20]


def test_an_exported_comparison_brings_its_heist():
    compare = rw.Comparison(desk := rw.Desk(), "adnd", "hyperborea")
    do(compare, "import_html", name="comparison.html", content=(KEPT / "comparison.html").read_bytes())
    (part := compare.parts["simulation_part"]).job.wait()
    assert "Kept heist" in desk.heists.names() and [each.runs for each in part.ran.summaries.values()] == [20, 20]


def test_a_side_file_of_a_newer_version_is_neither_trusted_nor_overwritten(desk):
    (path := desk.folder / "players-follow.json").write_text(newer := '{"version": 99, "game": "abc"}')
    with pytest.raises(rw.RulesError, match="newer"):
        Following(desk.folder).choose(desk.game_id)
    assert (Following(desk.folder).read(), path.read_text()) == ("", newer)


@pytest.mark.parametrize("damage", [b"", b"[1]", b"\xff", b'{"version": "x"}', b'{"version": 2, "names": 3}'])
def test_a_damaged_side_file_is_started_afresh(desk, damage):
    (names := desk.party.former_names).path.write_bytes(damage)
    assert names.leads_to("Robin") is None
    names.note("Version", "Wren")
    assert names.leads_to("version") == "Wren"


@pytest.mark.parametrize(
    ("limit", "message"), [("MOST_STEPS", "at most 2 steps, and this has"), ("MOST_UNPACKED", "can unpack to at most")]
)
def test_a_game_file_past_a_limit_is_not_called_damaged(monkeypatch, limit, message):
    monkeypatch.setattr(game_files, limit, 2)
    with pytest.raises(rw.RulesError, match=message):
        rw.Game.load(KEPT / "kept.thiefgame")


@pytest.mark.parametrize("cut", [4, 200])
def test_a_game_file_that_was_cut_short_is_refused(cut):
    with pytest.raises(rw.RulesError, match="damaged"):
        game_files.unpack((KEPT / "kept.thiefgame").read_bytes()[:-cut])
