from handlers import do, refused

import referee_widgets as rw


def test_editing_a_shipped_heist_makes_a_copy_and_leaves_the_game_alone():
    desk = rw.Desk()
    editor, before = rw.HeistEditor(desk), desk.game.heist
    do(editor, "edit", part="areas", name="Hall", field="name", value="Ballroom")
    do(editor, "remove", part="areas", name="Ballroom")
    assert "the route of Footman" in editor.html and len(rw.heist(editor.name).areas) == 10
    do(editor, "remove", part="areas", name="Ballroom", sure=True)
    do(editor, "undo")
    assert rw.heist("My Harrowgate Manor").patrols[1].route == ("Ballroom", "Kitchen")
    assert rw.heist("manor") == before == rw.Desk().game.heist


def test_undo_never_wipes_out_another_tabs_edit():
    first = rw.HeistEditor()
    do(first, "set", field="reward", value="one")
    do(rw.HeistEditor(heist=first.name), "set", field="announcement", value="two")
    assert "changed elsewhere" in refused(first, "undo")
    assert (first.item.reward, first.item.announcement) == ("one", "two")
