import pytest
from handlers import do, page, refused

import referee_widgets as rw
from referee_widgets.ui.base import solving
from referee_widgets.ui.prepare.heist_sheet import heist_sheet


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


def test_skills_wounds_loot_and_notes():
    desk = rw.Desk()
    sheet = rw.PartySheet(desk)
    do(sheet, "expand", who="Odo")
    for field, value in {"skill_level": "None", "damage": "5", "notes": "Owes Wren.\n\nAfraid of geese."}.items():
        do(sheet, "edit", who="Odo", field=field, value=value)
    do(sheet, "bonus", who="Wren", skill="climb", value="+10%")
    do(sheet, "bonus", who="Wren", skill="open_locks", value="− 5")
    do(sheet, "bonus", who="Wren", skill="climb", value="")
    for worth in ("1,200 gp", "30", ""):
        do(sheet, "add_loot", who="Odo", thing="Ring", worth=worth)
    do(sheet, "value_loot", who="Odo", thing="Ring 2", value="35")
    do(sheet, "remove_loot", who="Odo", thing="Ring 3")
    assert "Wounds:" in refused(sheet, "edit", who="Odo", field="damage", value="lots")
    assert "Hit points:" in refused(sheet, "edit", who="Odo", field="hit_points", value="0")
    assert "12 sp" in refused(sheet, "add_loot", who="Odo", thing="Purse", worth="12 sp")
    do(sheet, "edit", who="Odo", field="name", value="Otto")
    wren, otto = rw.Desk().party.read()[:2]
    assert (wren.bonuses, otto.skill_level, otto.loot) == ({"open_locks": -5}, 0, {"Ring": 1200, "Ring 2": 35})
    assert "11 of 16 hit points" in sheet.html and "loot worth 1,235" in sheet.html and "geese" in sheet.html


def chances(sheet):
    rows = (
        [" ".join(cell.text.split()) for cell in row.select("th, td")]
        for row in page(sheet).select(".party-chances tr")
    )
    return {name: cells for name, *cells in rows}


def test_the_chances_follow_the_sheet_and_mark_the_best():
    """Under odnd a skill is 20% and 5% a Hit Die."""
    sheet = rw.PartySheet(rw.Desk())
    assert chances(sheet)["Skill"] == ["Wren", "Odo", "Isa", "Brannock"]
    assert chances(sheet)["Move Silently"] == ["45% ★", "40%", "40%", "not in armour"]
    assert chances(sheet)["Hear Danger"] == ["33% 2-in-6"] * 4
    do(sheet, "bonus", who="Isa", skill="move_silently", value="+20%")
    do(sheet, "edit", who="Odo", field="skill_level", value="none")
    assert chances(sheet)["Move Silently"] == ["45%", "no skill", "60% ★", "not in armour"]


def test_only_those_who_may_disarm_a_percentile_trap_are_given_a_chance_of_it():
    party = [rw.Character("Deft", dexterity=70), rw.Character("Taught", dexterity=30, spot_trap=True, skill_level=0)]
    game = rw.Game(party=party, ruleset="percentile-traps")
    assert chances(rw.PartySheet(game))["Remove Traps"] == ["no Spot Trap", "30% ★"]
    printed = heist_sheet(game.site, party)
    assert "no Spot Trap" in printed and "<td>70%" not in printed and "<td>30%</td>" in printed


def test_a_hands_target_shows_at_once_and_its_odds_when_they_are_solved(monkeypatch):
    game = rw.Game(party=[rw.Character("Pip", 5)], ruleset="cards")
    with monkeypatch.context() as unsolved:
        unsolved.setattr(solving, "is_ready", lambda *_: False)
        (sheet := rw.PartySheet(game)).solving.wait()
        assert chances(sheet)["Open Locks"] == ["target 19"]
    sheet.redraw()
    assert chances(sheet)["Open Locks"] == ["78% target 19"]
