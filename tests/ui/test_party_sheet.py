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
