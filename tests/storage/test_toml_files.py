"""Our own files read back as they were written, and a file that was written by hand stays its owner's."""

import os
import random
import tempfile
import tomllib
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import referee_widgets as rw
from referee_widgets.authoring import heist_edits, ruleset_edits
from referee_widgets.storage import folders, toml_files
from referee_widgets.storage.heists import Heists
from referee_widgets.storage.rulesets import Rulesets


@given(st.text(min_size=1, max_size=30).map(lambda name: f"W{name}n"))
@example("Wren🎲")
@example("Wren→")
@example("CafÃ©")
@example('<meta charset="koi8-r"> é # "\\')
def test_any_name_survives_saving_and_loading(name):
    with tempfile.TemporaryDirectory() as folder:
        desk = rw.Desk(folder)
        desk.party.save([rw.Character(name)])
        desk.heists.save(heist := rw.Heist.read({"name": name, "areas": [{"name": name}], "reward": name}))
        desk.rulesets.save(rules := rw.ruleset("bx").variant(name, skills={"climb": {"name": name}}))
        desk = rw.Desk(folder)
        assert (desk.party.read()[0].name, desk.heists.get(name), desk.rulesets.get(name)) == (name, heist, rules)


def written(folder, text):
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / "mine.toml").write_text(text, "utf-8")
    return path


def test_dotted_keys_survive_an_edit(data_dir):
    text = 'name = "Dots"\nskills.open_locks.base = 7 # low\n# For Sam\nhand.bust_above = 25\n'
    path, shelf = written(data_dir / "rulesets", text), Rulesets()
    shelf.save(rules := ruleset_edits.with_skill(shelf.get("Dots"), "remove_traps", base=9), "Dots")
    assert Rulesets().get("Dots") == rules and rules.hand.bust_above == 25
    assert "skills.open_locks.base = 7 # low\n" in path.read_text()
    assert "# For Sam\nhand.bust_above = 25\n" in path.read_text()


HEIST = """# The top
name = "Inn # 1"
goal.kind = "reach" # dotted
links = [
  # Before a link
  { a = "Yard", b = "Hall" }, # beside a link
  { a = "Hall", b = "Loft" },
]

# Before the yard
[[areas]]
name = "Yard" # beside the yard
light = "gloom" # a default
notes = '''
# not a comment
'''

# Before the hall
[[areas]]
name = "Hall"

# Before the loft
[[areas]] # beside a heading
name = "Loft"
# The end
"""
COMMENTS = [
    line[line.index("#") :] for line in HEIST.splitlines() if "#" in line and "1" not in line and "not a" not in line
]


def test_an_edit_changes_only_its_own_line(data_dir):
    path, heists = written(data_dir / "heists", HEIST), Heists()
    heists.save(heist_edits.edit(heists.get("Inn # 1"), "areas", "Hall", {"exit": True}), "Inn # 1")
    changed = HEIST.replace('name = "Hall"\n', 'name = "Hall"\nexit = true\n')
    assert path.read_text().replace(f"version = {toml_files.VERSION}\n", "").split() == changed.split()


@pytest.mark.parametrize("seed", range(12))
def test_no_run_of_edits_loses_a_comment_or_a_value(data_dir, seed):
    path, dice = written(data_dir / "heists", HEIST), random.Random(seed)
    for n in range(6):
        heist = Heists().get("Inn # 1")
        area = dice.choice(heist.areas).name
        heist = dice.choice(
            [
                heist_edits.edit(heist, "areas", area, dice.choice([{"name": f"Room {n}"}, {"notes": "a\n#b"}])),
                heist_edits.remove(heist, "areas", area) if len(heist.areas) > 1 else heist,
                heist_edits.with_areas_typed(heist, f"{area} > New {n}"),
                heist_edits.add(heist, "patrols", {"name": f"Guard {n}", "route": [area]}),
                heist_edits.with_goal(heist, {"area": area, "kind": "prize"}),
            ]
        )
        Heists().save(heist, heist.name)
        assert Heists().get(heist.name) == heist
        assert [comment for comment in COMMENTS if path.read_text().count(comment) != 1] == []


@pytest.mark.parametrize(
    "text",
    [
        "a.b.c = 1 # one\nd.e = 2\na.f.g = 3 # two\n",
        "[a.b]\nc = 1 # one\n[d]\ne = 2\n[a.f] # two\ng = 3\n",
        "a = { b.c = 1, f = { g = 3 } } # one\n# two\n[d]\ne = 2",
        "[a] # one\r\nb.c = 1\r\nf.g = 3 # two\r\n",
    ],
)
@given(
    st.dictionaries(
        st.sampled_from("adx"),
        st.dictionaries(st.sampled_from("bfy"), st.dictionaries(st.sampled_from("cgz"), st.integers(0, 3))),
    )
)
def test_any_data_can_be_written_over_any_layout(text, data):
    result = toml_files.dump(data, text)
    assert tomllib.loads(result) == {"version": toml_files.VERSION, **data} and "# one" in result and "# two" in result


def test_side_files_are_passed_over_and_old_drafts_cleared(data_dir):
    folder = written(data_dir / "heists", 'name = "Inn"').parent
    (folder / "._mine.toml").write_bytes(b"\0\5\26\7Mac OS X")
    for name in ("tmpabcd1234.part", "tmpefgh5678.part", "download.part"):
        (folder / name).touch()
    for name in ("tmpabcd1234.part", "download.part"):
        os.utime(folder / name, (0, 0))
    heists = Heists()
    assert "Inn" in heists.names() and not heists.files.problems
    assert {path.name for path in folder.glob("*.part")} == {"tmpefgh5678.part", "download.part"}


def test_a_write_reaches_the_platter_where_the_system_has_a_call_for_it(tmp_path: Path, monkeypatch):
    fcntl, calls = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda handle, command: calls.append(command))
    folders.write_file(tmp_path / "x", b"1")
    assert calls == [51] and (tmp_path / "x").read_bytes() == b"1"
