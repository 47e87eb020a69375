"""A change that takes several writes, on a disk that fills between them. `benchmarks.full_disk` fills a real one."""

import errno
import os
from pathlib import Path

import pytest
from handlers import refused
from site_files import as_bytes, cottage

import referee_widgets as rw
from referee_widgets.storage.seats import Seats


def full(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


def no_room_for(monkeypatch, name):
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda draft, to: full() if to.name.startswith(name) else replace(draft, to))


def test_a_seat_that_could_not_be_taken_stays_free(tmp_path, monkeypatch):
    seats = Seats(tmp_path / "seats")
    with monkeypatch.context() as disk:
        disk.setattr(Path, "write_bytes", full)
        with pytest.raises(rw.RulesError, match="No space left"):
            seats.take("Wren", "phone")
        assert not seats.take_again("Wren", "phone") and not seats.is_taken("Wren")
    assert seats.take("Wren", "phone") and not seats.take("Wren", "another")


def test_a_house_rule_that_was_renamed_is_not_said_to_be_unchanged(monkeypatch):
    (rulesets := rw.Desk().rulesets).save(house := rw.ruleset("bx").variant("House", lights={"torch": 2}))
    rulesets.save(house.variant("Annexe", about="More."))
    no_room_for(monkeypatch, "annexe")
    assert rulesets.rename("House", "Ours").name == "Ours"
    assert rw.Desk().rulesets.get("Annexe").lights.torch == 2


@pytest.mark.parametrize("file", ["former-names", "party"])
def test_a_character_whose_rename_is_refused_keeps_their_name(monkeypatch, file):
    sheet = rw.PartySheet(desk := rw.Desk())
    no_room_for(monkeypatch, file)
    assert "nothing was changed" in refused(sheet, "edit", who="Wren", field="name", value="Jay")
    assert desk.party.read() == rw.sample_party()


def test_a_site_with_nowhere_to_unpack_is_refused_plainly(monkeypatch):
    editor = rw.HeistEditor()
    monkeypatch.setattr("tempfile.mkdtemp", full)
    assert "No space left" in refused(editor, "site_file", name="cottage.dd2vtt", content=as_bytes(cottage()))
