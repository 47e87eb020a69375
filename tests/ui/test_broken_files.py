"""A file that cannot be opened is listed with its cause, and can be exported, replaced or deleted."""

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
    assert path.read_bytes() == good and "cannot be opened" not in panel.html
    assert "mended" in refused(panel, "delete_broken", file=path.name, sure=True)
    path.write_bytes(bad)
    do(panel, "delete_broken", file=path.name)
    assert path.exists()
    do(panel, panel.notice.again[1], **panel.notice.again[2])
    assert not path.exists() and "cannot be opened" not in panel.html
