import pytest
from handlers import do, refused

import referee_widgets as rw
from referee_widgets.authoring.differences import differences
from referee_widgets.authoring.ruleset_edits import merge_rules, with_light, without_light

ODND = rw.ruleset("odnd")


def test_lights_are_added_changed_removed_and_handed_out():
    editor = rw.RulesEditor()
    do(editor, "page", page="Game")
    for name, rounds in (("candle", "3 rounds"), ("St. Elmo's <fire>", ""), ("self", "1")):
        do(editor, "add_light", name=name, rounds=rounds)
    do(editor, "light", name="lantern", value="")
    do(editor, "remove_light", name="self")
    saved = rw.ruleset(editor.name)
    assert saved.lights.data() == {"torch": 6, "lantern": 0, "candle": 3, "St. Elmo's <fire>": 0}
    assert [text for _, text in differences(saved, ODND)] == [
        "Lantern: burns for ever, not 24 rounds.",
        "Candle is new: it burns 3 rounds.",
        "St. Elmo's <fire> is new: it burns for ever.",
    ]
    assert ("Lights", "There is no candle.") in differences(ODND, saved)
    handout = do(editor, "handout").content
    assert "torch, 6 rounds; lantern, for ever; candle, 3 rounds;" in handout and "<fire>" not in handout + editor.html


@pytest.mark.parametrize(
    ("name", "rounds", "why"),
    [("Torch", "2", "taken"), ("none", "", "taken"), (" ", "2", "name"), ("wisp", "-1", "low")],
)
def test_a_bad_light_is_refused(name, rounds, why):
    assert why in refused(rw.RulesEditor(), "add_light", name=name, rounds=rounds)


def test_two_tabs_change_the_lights_at_once():
    seen = with_light(ODND, "candle", 3)
    mine, theirs = without_light(with_light(seen, "wisp", 0), "candle"), with_light(seen, "torch", 5)
    assert merge_rules(seen, mine, theirs).lights.data() == {"torch": 5, "lantern": 24, "wisp": 0}
