import pytest
from handlers import do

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
    do(first, "undo")
    assert (first.item.reward, first.item.announcement) == (rw.heist("manor").reward, "two")


@pytest.mark.parametrize(
    ("typed", "areas", "links"),
    [
        *[(f"Yard{arrow}Hall", ["Yard", "Hall"], 1) for arrow in ("> ", " >", "->", " --> ", "=>", "→", "<->", " >> ")],
        ("Tower - north, Half-way; Cell (1)>Cell (2)", ["Tower - north", "Half-way", "Cell (1)", "Cell (2)"], 1),
    ],
)
def test_areas_as_people_type_them(typed, areas, links):
    editor = rw.HeistEditor()
    do(editor, "new")
    do(editor, "add_areas", names=typed)
    assert ([area.name for area in editor.item.areas], len(editor.item.links)) == (areas, links)


def test_the_referees_wording_of_a_goal_stays_and_rolled_wording_follows():
    editor = rw.HeistEditor()
    do(editor, "goal", field="kind", value="reach")
    assert editor.item.goal.text == rw.heist("manor").goal.text != ""
    editor.create(next(h for seed in range(50) if (h := rw.roll_heist(seed=seed)).goal.kind == "reach"))
    do(editor, "edit", part="areas", name=editor.item.goal.area, field="name", value="Crypt of Kings")
    assert editor.item.goal.text == "Reach the crypt of kings and lie low"


def test_things_follow_the_patrols_and_areas_that_they_name():
    things = [{"name": "Key", "area": "Yard"}, {"name": "Livery", "fools": "Cook", "lures": "Cook"}]
    editor = rw.HeistEditor()
    editor.create(
        rw.Heist(
            name="Inn",
            areas=[{"name": name} for name in ("Yard", "Hall", "Loft")],
            links=[{"a": "Hall", "b": "Loft", "lock": True, "key": "Key"}],
            patrols=[{"name": "Cook", "route": ["Yard"]}],
            things=things,
        )
    )
    editor.redraw()
    do(editor, "edit", part="patrols", name="Cook", field="name", value="Chef")
    do(editor, "edit", part="things", name="Key", field="name", value="Iron key")
    assert (editor.item.things[1].fools, editor.item.links[0].key) == ("Chef", "Iron key")
    do(editor, "remove", part="areas", name="Yard")
    assert "the route of Chef; the thing Iron key" in editor.html
    do(editor, "remove", part="areas", name="Yard", sure=True)
    assert ([thing.brief() for thing in editor.item.things], editor.item.links[0].key) == ([{"name": "Livery"}], "")
