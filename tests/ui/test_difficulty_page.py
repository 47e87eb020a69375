"""The Difficulty page: its figures follow the edits, and a tuning is one step."""

import pytest
from handlers import do
from table import WREN, site

import referee_widgets as rw
from referee_widgets.live.watchers import LOCK

LOCKED = site("ABC", {"BC": {"lock": True}}, goal={"kind": "reach", "area": "C"}, deadline=2)


def opened(heist=LOCKED):
    desk = rw.Desk()
    desk.heists.save(heist)
    desk.party.save([WREN])
    do(editor := rw.HeistEditor(desk, heist.name), "page", page="Difficulty")
    return editor


def figures(editor):
    editor.difficulty.job.wait()
    return editor.difficulty.job.result


def test_the_figures_follow_edits_on_other_pages_and_to_the_party():
    editor = opened()
    assert round(figures(editor).best, 6) == 0.35 and "Exact." in editor.html and "B – C</td>" in editor.html
    do(editor, "page", page="Goal")
    do(editor, "set", field="deadline", value="1")
    assert figures(editor).best is None and "this party wins <b>0%</b>" in editor.html
    do(editor, "undo")
    editor.desk.party.save([WREN.but(level=16)])
    editor.desk.library.changed()
    assert figures(editor).careful.figures["wins"].value == 1


def test_tuning_lists_its_changes_and_is_one_undo_step():
    editor = opened()
    do(editor, "tune", wins="73%", deadline=True)
    editor.difficulty.tuning.wait()
    assert editor.saved == LOCKED.but(deadline=4) and "The deadline is round 4 (it was round 2)." in editor.html
    do(editor, "undo")
    assert editor.saved == LOCKED and "The deadline is round 4" not in editor.html
    figures(editor)


def test_a_tuning_that_falls_short_says_what_to_try():
    do(editor := opened(), "tune", wins="5", deadline=True)
    editor.difficulty.tuning.wait()
    assert "5% could not be reached" in editor.html and "Let it change more: locks, patrols," in editor.html
    figures(editor)
    assert "From 1,500 runs, give or take 2 points." in editor.html


def test_a_tuning_that_is_cancelled_or_overtaken_changes_nothing():
    editor = opened(manor := rw.heist("manor").but(name="Mine"))
    with LOCK:  # No job gets on while a click is being handled.
        do(editor, "tune", wins="5", patrols=True)
        do(editor, "cancel_difficulty")
    editor.difficulty.tuning.wait()
    assert editor.saved == manor and "Work it out" in editor.html

    editor = opened()
    with LOCK:
        do(editor, "tune", wins="73", deadline=True)
        do(editor, "set", field="reward", value="Gold")
    editor.difficulty.tuning.wait()
    assert editor.saved.deadline == 2 and "Tune it again" in editor.html
    figures(editor)


def test_a_tuning_starts_from_the_figure_that_the_page_showed():
    shown = figures(editor := opened()).careful.figures["wins"]
    do(editor, "tune", wins="73", deadline=True)
    editor.difficulty.tuning.wait()
    assert editor.difficulty.tuning.result.before == shown
    do(editor, "cancel_difficulty")


def other_rules(editor):
    do(editor, "look", what="rules_name", value="bx")


def other_party(editor):
    editor.desk.party.save([WREN.but(level=9)])
    editor.desk.library.changed()


@pytest.mark.parametrize("change", [other_rules, other_party])
def test_a_tuning_holds_only_for_its_own_rules_and_party(change):
    do(editor := opened(), "tune", wins="73", deadline=True)
    editor.difficulty.tuning.wait()
    assert "The party now wins" in editor.html
    change(editor)
    assert "The party now wins" not in editor.html

    with LOCK:
        editor.desk.party.save([WREN])
        do(editor, "look", what="rules_name", value="odnd")
        do(editor, "undo")
        do(editor, "tune", wins="73", deadline=True)
        change(editor)
    editor.difficulty.tuning.wait()
    assert editor.saved == LOCKED and "Tune it again" in editor.html
    do(editor, "cancel_difficulty")


def test_a_tuning_shows_on_other_pages_and_holds_back_play():
    editor = opened()
    with LOCK:
        do(editor, "tune", wins="73", deadline=True)
        do(editor, "page", page="Goal")
        assert "Tuning. An edit stops it." in editor.html
        for handler in ("play", "print"):
            editor.notice = None
            editor.do(handler)
            assert "still being tuned" in editor.notice.text
        do(editor, "set", field="reward", value="Gold")
        do(editor, "play")
    editor.difficulty.tuning.wait()
    assert editor.desk.game.heist.deadline == 2 and "Tune it again" in editor.notice.text
    editor.do("cancel_difficulty")


def test_a_tuning_that_ends_on_another_page_says_so_and_the_chance_still_follows():
    editor = opened()
    with LOCK:
        do(editor, "tune", wins="73", deadline=True)
        do(editor, "page", page="Goal")
        editor.do("play")
    editor.difficulty.tuning.wait()
    assert editor.notice.text.startswith("The party now wins 7")
    assert figures(editor).careful.figures["wins"].value == pytest.approx(1 - 0.65**3, abs=0.04)
    assert "this party wins" in editor.html


def test_a_heist_is_rolled_to_a_difficulty():
    editor = opened()
    do(editor, "roll", seed="4", areas="3", expected=False, difficulty="easy")
    editor.difficulty.tuning.wait()
    do(editor, "cancel_difficulty")
    assert editor.page == "Difficulty" and editor.difficulty.tuning.result.wanted == 0.8
    assert editor.saved == rw.roll_heist(4, areas=3, difficulty="easy", party=[WREN])


def test_a_roll_is_fair_unless_there_is_no_party_to_tune_it_for():
    do(editor := opened(), "page", page="Roll")
    assert '<option value="fair" selected>' in editor.html
    editor.desk.party.save([])
    editor.desk.library.changed()
    assert '<option value="fair">' in editor.html


def test_a_goal_with_no_win_has_no_difficulty():
    assert "no win" in opened(site(goal={"kind": "explore"})).html
