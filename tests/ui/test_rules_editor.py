import html

import pytest
from handlers import do, refused
from table import DATA

import referee_widgets as rw


class TestRulesEditor:
    @pytest.fixture
    def editor(self):
        return rw.RulesEditor(rw.Desk(), "bx")

    def test_a_bad_cell_stays_with_its_reason_and_the_last_good_rules_hold(self, editor):
        do(editor, "paste", grid="skills", row=0, column=0, text="21%\t500\r\n22\t12\r\n")
        assert 'value="500"' in editor.html and "runs from 0 to 200" in editor.html
        house = rw.ruleset("My bx")
        assert (house.column("open_locks")[:3], house.column("remove_traps")[:2]) == ((21, 22, 25), (10, 12))
        do(editor, "cell", grid="skills", row=0, column=1, value="11")
        assert "runs from" not in editor.html and editor.html.count('aria-label="Revert ') == 4

    def test_rows_from_a_blog_lose_their_levels_and_a_whole_table_is_previewed(self, editor):
        do(editor, "paste", grid="skills", row=13, column=0, text="14th\t98%\n15th\t100%")
        assert editor.ruleset.column("open_locks")[12:] == (97, 98, 100)
        do(editor, "paste", grid="skills", row=0, column=0, text=(DATA / "tables/pasted_from_a_blog.txt").read_text())
        assert "Left out: “Harder against" in editor.html and editor.ruleset.levels == 15
        do(editor, "apply_table")
        assert editor.ruleset.column("open_locks") == (20, 26, 32, 38)

    def test_an_unknown_column_can_be_matched(self, editor):
        do(editor, "page", page="Import and export")
        do(editor, "read_table", content="Level,Schlösser\n1,33\n")
        assert "None of these headings" in editor.html
        do(editor, "preview", what="column", heading="Schlösser", value="open_locks")
        do(editor, "apply_table")
        assert editor.ruleset.column("open_locks") == (33,)

    def test_fill_levels_skills_and_undo(self, editor):
        do(editor, "fill", start="10%", step="5", every="2", stop="30")
        assert editor.ruleset.column("open_locks") == (10, 10, 15, 15, 20, 20, 25, 25, *[30] * 6)
        assert "At level 5" in refused(editor, "fill", start="10", step="50", every="", stop="")
        do(editor, "remove_level", level=1)
        do(editor, "add_skill", name="Read Languages")
        do(editor, "pick_skill", key="climb")
        do(editor, "remove_skill")
        assert (editor.ruleset.levels, list(editor.ruleset.skills)[-2:]) == (13, ["hear_noise", "read_languages"])
        for _ in range(4):
            do(editor, "undo")
        assert rw.ruleset("My bx").skills == rw.ruleset("bx").skills

    def test_another_mechanic_keeps_the_odds(self, editor):
        do(editor, "skill", field="mechanic", value="x_in_n")
        editor.converting.wait()
        assert editor.ruleset.column("open_locks")[:6] == (1, 1, 1, 2, 2, 3)  # 15, 20, 25, 30, 35 and 45%

    def test_every_setting_has_a_control(self, editor):
        pages = []
        for page in editor.pages:
            do(editor, "page", page=page)
            pages.append(editor.html)
        tables = ("skills", "lights")
        assert all(f"Rounds in a {light}" in "".join(pages) for light in editor.ruleset.lights.data())
        for section, values in editor.ruleset.data().items():
            for field in set(values) - {"table"} if isinstance(values, dict) and section not in tables else ():
                assert f'"section": "{section}", "field": "{field}"' in html.unescape("".join(pages))

    def test_settings_sections_and_traps(self, editor):
        do(editor, "setting", section="hand", field="card_values", value="1, 2 3 4 5 6 7 8 9 10 10 10 10")
        do(editor, "take", section="traps", value="percentile-traps")
        do(editor, "add_trap", name="Swinging log")
        do(editor, "cell", grid="traps", row=17, column=2, value="S 5")
        assert "dice are needed" in refused(editor, "setting", section="patrols", field="count", value="1-6")
        house = rw.ruleset("My bx")
        assert (house.hand.card_values[-1], house.traps.percentile, house.traps.table["swinging_log"].strength) == (
            10,
            True,
            5,
        )


def test_a_copy_does_not_follow_its_original_and_a_child_says_that_it_does():
    rw.save_ruleset(first := rw.ruleset("bx").variant("First", lights={"torch": 3}))
    rw.save_ruleset(first.variant("Child"))
    editor = rw.RulesEditor(rw.Desk(), "First")
    assert "also reach Child." in editor.html
    do(editor, "copy")
    do(editor, "open", value="First")
    do(editor, "setting", section="lights", field="torch", value="9")
    assert rw.ruleset("My First") == first.but(name="My First") and rw.ruleset("Child").lights.torch == 9
    do(editor, "open", value="Child")
    assert "the rest follows it" in editor.html


def test_the_open_game_follows_a_renamed_ruleset():
    desk = rw.Desk()
    desk.rulesets.save(rules := rw.ruleset("bx").variant("Old"))
    desk.game.adopt(rules)
    tracker, editor = rw.RoundTracker(desk), rw.RulesEditor(desk, "Old")
    do(editor, "rename", value="New")
    assert 'value="New" selected' in tracker.html and 'value="Old"' not in tracker.html
    assert "Take the edited rules" not in tracker.html and "In use in the open game" in editor.html
    do(editor, "setting", section="lights", field="torch", value="9")
    assert "Take the edited rules" in tracker.html and desk.usual_rules() == "New"


def test_hands_charts_the_odds_of_each_target_as_its_settings_change():
    """The figures are those of tests/data/best_play_odds.csv."""

    def at_19():
        editor.solving.wait()
        succeeds, *fails = (bars["y"][bars["x"].index(19)] for bars in editor.charts["A hand of cards"]["data"])
        return [succeeds, sum(fails)]

    do(editor := rw.RulesEditor(rules="odnd"), "page", page="Hands")
    assert at_19() == pytest.approx([0.7826536529, 0.2173463471]) and "These apply once" in editor.html
    do(editor, "setting", section="hand", field="trade", value=False)
    assert at_19() == pytest.approx([0.7002590421, 0.2997409579])
    do(editor, "open", value="d12")
    editor.solving.wait()
    assert list(editor.charts) == ["A hand of d12s"] and "These apply once" not in editor.html
