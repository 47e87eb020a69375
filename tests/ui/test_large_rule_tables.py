"""A large skill table is shown a part at a time, and edited as a whole."""

import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import referee_widgets as rw
from referee_widgets.storage.toml_text import rewritten


@pytest.fixture
def editor():
    skills = {f"s{n}": {"name": f"Skill {n}", "values": [n + level / 2 for level in range(100)]} for n in range(33)}
    rw.save_ruleset(rw.ruleset("bx").variant("Large", skills=skills))
    return rw.RulesEditor(rules="Large")


def cells(editor):
    found = re.findall(r'value="([^"]*)" aria-label="[^"]*" data-cell="(\d+),(\d+)"', editor.html)
    return {(int(row), int(column)): text for text, row, column in found}


def test_every_cell_can_be_reached_and_says_its_own_number(editor):
    rules, seen = editor.ruleset, {}
    keys = list(rules.skills)
    for key in re.findall(r"pick_skill&#34;, {&#34;key&#34;: &#34;(\w+)&#34;}]\">[^<]* to ", editor.html):
        editor.do("pick_skill", key=key)
        for row in re.findall(r"show_row&#34;, {&#34;row&#34;: (\d+)", editor.html):
            editor.do("show_row", row=int(row))
            assert len(cells(editor)) <= 240
            seen |= cells(editor)
    assert seen == {(r, c): f"{rules.value(key, r + 1):g}" for r in range(100) for c, key in enumerate(keys)}


def test_a_cell_has_the_odds_of_its_own_level(editor):
    editor.do("pick_skill", key="s32")
    editor.do("show_row", row=99)
    editor.do("cell", grid="skills", row=98, column=39, value="12")
    assert editor.ruleset.column("s32")[97:] == (80.5, 12, 81.5)
    assert re.search(r'data-cell="98,39"[^>]*><small>12%', editor.html) and "100+" in editor.html


def test_a_paste_goes_past_what_is_on_show_and_a_refused_cell_there_is_flagged(editor):
    editor.do("paste", grid="skills", row=18, column=8, text="50\t60\t70\n40\t61\t71\n52\t62\tmany\n")
    assert editor.ruleset.column("s2")[18:21] == (60, 61, 62) and editor.ruleset.column("s3")[18:21] == (70, 71, 13)
    assert "21–40 ⚠" in editor.html and "Skill 3 to Skill 12 ⚠" in editor.html


TABLES = '''# Mine
about = """
[not a table]
"""

[skills.a] # first
values = [
[1], # one
]

# About b
[skills.b]
values = [1, 2] # low
x.y = 3
'''


@given(st.booleans(), st.lists(st.integers(0, 9)), st.sampled_from([{"y": 3}, {"y": {"z": 1}}, {}, 4, {"w": 1}]))
def test_a_file_says_what_was_saved_and_keeps_its_comments_whichever_tables_change(cut_inside, values, x):
    text = TABLES if cut_inside else TABLES.replace("\n[not", "\nnot").replace("\n[1]", "\n 1")
    data = tomllib.loads(text)
    data["skills"]["b"] = {"values": values, "x": x}
    written = rewritten(text, data)
    assert tomllib.loads(written) == data
    assert all(comment in written for comment in ("# Mine", "# first", "# one", "# About b", "# low"))
