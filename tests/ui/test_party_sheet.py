import pytest
from handlers import do, refused

import referee_widgets as rw


def test_the_party_sheet():
    desk = rw.Desk()
    sheet = rw.PartySheet(desk)
    do(sheet, "add", name="Pip", level="2", hit_points="")
    do(sheet, "edit", who="Wren", field="level", value="6")
    do(sheet, "remove", who="Odo")
    assert "Two characters" in refused(sheet, "edit", who="Pip", field="name", value="wren")
    assert [(c.name, c.level) for c in rw.Desk().party.read()] == [("Wren", 6), ("Isa", 4), ("Brannock", 3), ("Pip", 2)]
    assert desk.game.state.member("Wren").sheet.level == 5 and "Initiative" not in sheet.html
    do(sheet, "enlist", who="Wren")
    desk.game.adopt(rw.ruleset("percentile-traps"))
    assert desk.game.state.member("Wren").sheet.level == 6 and "Initiative" in sheet.html


@pytest.mark.parametrize("stored", [True, False])
def test_a_renamed_character_is_the_same_one_in_the_game_and_anyone_can_leave(stored):
    sheet = rw.PartySheet(rw.Desk() if stored else rw.Game())
    do(sheet, "edit", who="Wren", field="name", value="Wrenna")
    do(sheet, "edit", who="Wrenna", field="name", value="Wren🎲 II")
    do(sheet, "remove", who="Odo")
    if stored:
        sheet = rw.PartySheet(rw.Desk())
    assert "Join the open game" not in sheet.html and "In the open game only" in sheet.html
    do(sheet, "enlist", who="Wren🎲 II")
    do(sheet, "leave_game", who="Odo")
    assert [member.name for member in sheet.game.state.party] == ["Wren🎲 II", "Isa", "Brannock"]
    assert "In the open game only" not in sheet.html
