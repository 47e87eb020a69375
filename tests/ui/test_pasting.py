"""Blocks of cells, copied from and pasted into the two grids."""

import csv
import io

import pytest
from clipboards import EXCEL, SHEETS, WEB_PAGE
from handlers import do, refused
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import referee_widgets as rw
from referee_widgets.ui.house_rules.rule_grids import texts


def copied(rows):
    """As a spreadsheet, or the page, puts cells on the clipboard."""
    text = io.StringIO()
    for row in rows:
        if row == [""]:
            text.write("\r\n")
        else:
            csv.writer(text, "excel-tab").writerow(f"'{cell}" if cell.startswith(("=", "'")) else cell for cell in row)
    return text.getvalue()


@pytest.fixture
def editors():
    awkward = {
        "pit": {"notes": 'Say "mind\tthe gap"\nand wait', "condition": "=1+1"},
        "log": {"name": "Trap", "notes": "Strength", "also_called": "'tis a log"},
    }
    counting = {"open_locks": {"values": [1, 2, 3, 4]}, "climb": {"values": [0.5, 2, 3]}}
    rw.save_ruleset(rw.ruleset("bx").variant("Awkward", traps={"table": awkward}, skills=counting))
    return [rw.RulesEditor(rw.Desk(), name) for name in ("Awkward", "odnd", "hyperborea", "percentile-traps")]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)
@given(st.data())
def test_any_block_pasted_back_changes_nothing(editors, data):
    editor, grid = data.draw(st.sampled_from(editors)), data.draw(st.sampled_from(["skills", "traps"]))
    before, cells = editor.ruleset, texts(editor.ruleset, grid, [(0, column) for column in range(40)])
    corners = [data.draw(st.sampled_from(sorted(cells))) for _ in range(2)]
    (top, bottom), (left, right) = map(sorted, zip(*corners, strict=True))
    rows = [[cells[r, c].replace("\n", "") for c in range(left, right + 1)] for r in range(top, bottom + 1)]
    do(editor, "paste", grid=grid, row=top, column=left, text=copied(rows))
    assert (editor.ruleset, editor.preview, editor.notice) == (before, None, None)
    assert editor.refused == {"skills": {}, "traps": {}}


def test_blank_rows_keep_their_places():
    editor = rw.RulesEditor(rw.Desk(), "odnd")
    do(editor, "paste", grid="traps", row=0, column=2, text="\r\n7\r\n\r\n8\r\n\r\n")
    assert [trap.strength for trap in editor.ruleset.traps.table.values()][:5] == [None, 7, None, 8, None]
    do(editor, "paste", grid="skills", row=0, column=0, text="11\n\n13\n")
    assert editor.ruleset.column("open_locks")[:3] == (11, 30, 13)


@pytest.mark.parametrize(
    ("row", "text"),
    [
        (1, "2\t20\t19\n3\t18\t17"),
        (0, "2nd\t20\t19\n3rd\t18\t17"),
        (1, "2 20 19\n\n3 18 17\n"),
        (5, "L2\t20\t19\nL3\t18\t17"),
    ],
)
def test_level_numbers_are_never_stored_as_targets(row, text):
    editor = rw.RulesEditor(rw.Desk(), "cards")
    do(editor, "paste", grid="skills", row=row, column=0, text=text)
    rules = editor.ruleset
    assert (rules.column("open_locks")[:4], rules.column("remove_traps")[:4]) == ((22, 20, 18, 20), (23, 19, 17, 21))
    assert rules.skills["pick_pockets"] == rw.ruleset("cards").skills["pick_pockets"]


def test_numbers_that_only_look_like_levels_can_be_pasted():
    editor = rw.RulesEditor(rw.Desk(), "bx")
    assert "at level 4" in refused(editor, "paste", grid="skills", row=0, column=0, text="4\t20\n5\t21")
    assert editor.name == "bx"
    do(editor, editor.notice.again[1], **editor.notice.again[2])
    assert (editor.ruleset.column("open_locks")[:2], editor.ruleset.column("remove_traps")[:2]) == ((4, 5), (20, 21))


@pytest.mark.parametrize("clipboard", [EXCEL, SHEETS, WEB_PAGE], ids=["Excel", "Sheets", "web"])
def test_a_block_lands_in_the_cells_whatever_it_came_from(clipboard):
    editor = rw.RulesEditor(rw.Desk(), "bx")
    do(editor, "paste", grid="skills", row=0, column=0, **clipboard)
    rules = editor.ruleset
    assert (rules.column("open_locks")[:3], rules.column("remove_traps")[:3]) == ((61, 20, 71), (62, 15, 72))
