"""A file that cannot be opened is listed with its cause, and can be exported, replaced or deleted."""

import tomllib

import pytest
from handlers import do, refused

import referee_widgets as rw

CASES = [
    ("HeistEditor", "heists/x.toml", b'name = "X"\nstart = "Nowhere"', "Nowhere", b'name = "X"'),
    ("HeistEditor", "heists/x.toml", b"[areas", "not valid TOML", b'name = "X"'),
    ("RulesEditor", "rulesets/x.toml", b"alarm.pursit = true", "pursit", b"alarm.pursuit = true"),
    ("PartySheet", "party.toml", b'[[characters]]\nname = "A"\nlevel = 0', "too low", b'[[characters]]\nname = "A"'),
]


@pytest.mark.parametrize(("widget", "file", "bad", "cause", "good"), CASES)
def test_a_broken_file_can_be_dealt_with_from_the_page(data_dir, widget, file, bad, cause, good):
    (path := data_dir / file).parent.mkdir(parents=True)
    path.write_bytes(bad)
    panel = getattr(rw, widget)(rw.Desk())
    assert f"{path.name} cannot be opened" in panel.html and cause in panel.html
    assert do(panel, "export_broken", file=path.name).content == bad
    assert "new.toml" in refused(panel, "replace_broken", file=path.name, name="new.toml", content=bad + b"\n")
    assert path.read_bytes() == bad
    do(panel, "replace_broken", file=path.name, name="new.toml", content=good)
    assert tomllib.loads(good.decode()).items() <= tomllib.loads(path.read_text()).items()
    assert "cannot be opened" not in panel.html
    assert "mended" in refused(panel, "delete_broken", file=path.name, sure=True)
    path.write_bytes(bad)
    do(panel, "delete_broken", file=path.name)
    assert path.exists()
    do(panel, panel.notice.again[1], **panel.notice.again[2])
    assert not path.exists() and "cannot be opened" not in panel.html


def broken(data_dir, file, content=b"= broken"):
    (path := data_dir / file).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_a_replacement_with_no_name_is_found_by_the_rules_that_extended_the_broken_file(data_dir):
    path = broken(data_dir, "rulesets/ours.toml")
    path.with_name("child.toml").write_text('extends = "ours"')
    mended = b"# Mended\nalarm.pursuit = true"
    do(editor := rw.RulesEditor(rw.Desk()), "replace_broken", file="ours.toml", name="ours (1).toml", content=mended)
    assert editor.name == "ours" and rw.ruleset("child").alarm.pursuit and "# Mended" in path.read_text()


def test_a_replacement_cannot_close_a_circle_of_rulesets(data_dir):
    path = broken(data_dir, "rulesets/ours.toml", b"alarm.pursit = true")
    path.with_name("child.toml").write_text('extends = "ours"')
    sent = {"file": "ours.toml", "name": "new.toml", "content": b'extends = "child"'}
    assert "circle" in refused(rw.RulesEditor(rw.Desk()), "replace_broken", **sent)
    assert path.read_bytes() == b"alarm.pursit = true"


def test_a_replacement_is_not_blamed_for_the_syntax_of_the_file_that_it_replaces(data_dir):
    broken(data_dir, "rulesets/ours.toml").with_name("child.toml").write_text('extends = "ours"')
    sent = {"file": "ours.toml", "name": "new.toml", "content": b'extends = "child"'}
    told = refused(rw.RulesEditor(rw.Desk()), "replace_broken", **sent)
    assert "child.toml: extends" in told and "ours.toml: This is not valid" in told


@pytest.mark.parametrize(("sent", "kept"), [("X", "X"), ("Other", "Other 2")])
def test_a_replacement_may_take_the_broken_heists_name_and_no_other(data_dir, sent, kept):
    rw.save_heist(other := rw.heist().but(name="Other"))
    path = broken(data_dir, "heists/x.toml", b'name = "X"\nstart = "Nowhere"')
    editor = rw.HeistEditor(rw.Desk())
    do(editor, "replace_broken", file="x.toml", name="new.toml", content=f'name = "{sent}"'.encode())
    assert editor.name == rw.heist(path).name == kept and rw.heist("Other") == other
