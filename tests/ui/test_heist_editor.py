import pytest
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


@pytest.fixture
def inn():
    editor = rw.HeistEditor()
    do(editor, "new")
    do(editor, "add_areas", names="Yard > Hall > Loft")
    return editor


@pytest.mark.parametrize("heist", ["manor", "tomb", "mill"])
def test_every_row_of_every_page_opens(heist):
    editor = rw.HeistEditor(heist=heist)
    for page in editor.pages:
        do(editor, "page", page=page)
        for row in getattr(editor.item, page.lower(), ()) if page != "Links" and page != "Goal" else ():
            do(editor, "look", what="expanded", value=row.name)
            assert 'aria-expanded="true"' in editor.html


def test_a_key_is_made_and_goes_with_its_lock_and_a_link_is_turned_round(inn):
    do(inn, "page", page="Links")
    do(inn, "make_key", name="Hall – Loft")
    do(inn, "edit", part="links", name="Hall – Loft", field="one_way", value=True)
    do(inn, "swap_ends", name="Hall – Loft")
    assert inn.item.links[1].brief() == {"a": "Loft", "b": "Hall", "lock": True, "key": "Loft key", "one_way": True}
    assert inn.item.things[0].area == "Hall" and "Only from Loft to Hall" in inn.html
    do(inn, "edit", part="links", name="Loft – Hall", field="lock", value=False)
    assert not inn.site.links["Loft – Hall"].lock


def test_a_patrol_takes_a_post_and_a_wandering_table_is_kept(inn):
    do(inn, "page", page="Patrols")
    do(inn, "add_patrol", name="Cook", area="Yard")
    do(inn, "stop", part="patrols", name="Cook", field="route", value="Hall")
    for field, value in (("post", "Loft"), ("notices", "0"), ("ambush", "3"), ("ambush", "")):
        do(inn, "edit", part="patrols", name="Cook", field=field, value=value)
    assert inn.item.patrols[0].brief() == {"name": "Cook", "route": ["Loft"], "notices": 0}
    do(inn, "add_wanderer", name="Rats", number="2D6")
    do(inn, "add_wanderer", name="Cat")
    refused(inn, "edit", part="wandering", name="Rats", field="number", value="lots")
    do(inn, "remove", part="wandering", name="Cat")
    assert [row.brief() for row in inn.item.wandering] == [{"name": "Rats", "number": "2d6"}]


@pytest.mark.parametrize(("typed", "rounds"), [("12", 12), ("round 9", 9), ("30 rounds", 30), ("", None), ("0", None)])
def test_a_deadline_as_people_type_it(inn, typed, rounds):
    do(inn, "deadline", value="5")
    do(inn, "deadline", value=typed)
    assert inn.item.deadline == rounds


def test_the_sheet_has_the_doors_guards_things_and_then_the_room_key():
    overview, key = do(rw.HeistEditor(heist="tomb"), "print").content.split("</main>")
    for fact in ("opens with Bronze key", "asleep in Cistern", "fools Sweeper", "after 4 hours", "Salt scorpions"):
        assert fact in overview
    assert "Four hundred sealed jars" in key and "Four hundred" not in overview
