"""Two editors on one file. Each has a desk of its own, as a tab has, and hears of the other only when it redraws."""

import html
import random
import subprocess
import sys

import pytest
from handlers import do, refused

import referee_widgets as rw


def tabs(kind, *name):
    return kind(rw.Desk(), *name), kind(rw.Desk(), *name)


@pytest.fixture
def heist_tabs():
    areas = [{"name": name} for name in ("Yard", "Hall", "Kitchen", "Loft")]
    patrols = [{"name": "Cook", "route": ["Yard", "Hall", "Kitchen"], "circuit": 3}]
    rw.save_heist(rw.Heist.read({"name": "Inn", "announcement": "It is dark.", "areas": areas, "patrols": patrols}))
    return tabs(rw.HeistEditor, "Inn")


@pytest.fixture
def rules_tabs():
    rw.save_ruleset(rw.ruleset("bx").variant("Ours"))
    return tabs(rw.RulesEditor, "Ours")


def test_two_sentences_added_at_once_are_both_kept(heist_tabs):
    a, b = heist_tabs
    do(a, "set", field="announcement", value="It is dark. A dog barks.")
    seen = b.versions.last
    do(b, "set", field="announcement", value="It is dark. Rain", version=seen)
    do(b, "set", field="announcement", value="It is dark. Rain falls.", version=seen)
    assert rw.heist("Inn").announcement == "It is dark. A dog barks. Rain falls."


def test_two_changes_to_one_word_are_refused_with_the_text(heist_tabs):
    a, b = heist_tabs
    do(a, "set", field="announcement", value="It is dawn.")
    told = refused(b, "set", field="announcement", value="It is dusk.")
    assert "changed elsewhere" in told and "It is dusk." in told and rw.heist("Inn").announcement == "It is dawn."


@pytest.mark.parametrize("same_tab", [False, True])
def test_a_dropped_stop_is_the_one_that_was_clicked(heist_tabs, same_tab):
    a, b = heist_tabs
    for tab, seen, drop in [(a, a.versions.last, 0), (second := a if same_tab else b, second.versions.last, 1)]:
        do(tab, "stop", part="patrols", name="Cook", field="route", drop=drop, version=seen)
    assert (rw.heist("Inn").patrols[0].route, rw.heist("Inn").patrols[0].circuit) == (("Kitchen",), 1)


def test_typing_follows_a_renamed_heist_and_never_lands_in_another(heist_tabs):
    a, b = heist_tabs
    do(a, "rename", value="Tavern")
    do(b, "set", field="reward", value="Ale")
    assert rw.heist("Tavern").reward == "Ale" and b.name == "Tavern"
    seen = b.versions.last
    a.redraw()
    do(a, "delete")
    b.redraw()
    assert "Wine" in refused(b, "set", field="reward", value="Wine", version=seen)
    assert all(map(b.store.files.is_shipped, b.store.names()))


def test_a_tick_that_overtakes_the_redraw_of_a_rename_lands():
    editor = rw.HeistEditor(rw.Desk(), "manor")
    seen = editor.versions.last
    do(editor, "edit", part="areas", name="Hall", field="name", value="Ballroom", version=seen)
    for on in (True, False, True):
        do(editor, "edit", part="areas", name="Hall", field="exit", value=on, version=seen)
        assert next(area for area in rw.heist(editor.name).areas if area.name == "Ballroom").exit is on


def test_a_cell_goes_to_the_trap_and_the_skill_that_were_on_show(rules_tabs):
    a, b = rules_tabs
    before, seen = rw.ruleset("Ours"), a.versions.last
    keys = list(before.traps.table)
    do(b, "remove_trap", key=keys[0])
    do(b, "remove_skill", key="open_locks")
    a.redraw()
    do(a, "cell", grid="traps", row=keys.index("missile"), column=2, value="9", version=seen)
    do(a, "cell", grid="skills", row=0, column=1, value="33", version=seen)
    assert "44" in refused(a, "cell", grid="skills", row=0, column=0, value="44", version=seen)
    after = rw.ruleset("Ours")
    assert [key for key in keys[1:] if after.traps.table[key] != before.traps.table[key]] == ["missile"]
    assert after.value("remove_traps", 1) == 33


@pytest.mark.parametrize("change", ["level", "mechanic"])
def test_a_number_is_refused_once_its_level_or_its_meaning_has_gone(rules_tabs, change):
    a, b = rules_tabs
    if change == "level":
        do(b, "remove_level", level=2)
    else:
        do(b, "skill", key="open_locks", field="mechanic", value="x_in_n")
        b.converting.wait()
    before = rw.ruleset("Ours")
    assert "“4”" in refused(a, "cell", grid="skills", row=4, column=0, value="4")
    assert rw.ruleset("Ours") == before


def heist_edit(tab, seen, dice, fresh):
    """An edit, what it sets, and how to read that back."""
    area = dice.choice(seen.areas).name
    if (kind := dice.random()) < 0.2:
        tab_call = "add_areas", {"names": f"Room {fresh}"}
        return *tab_call, (f"Room {fresh}", "there"), True
    if kind < 0.3 and area.startswith("Room"):
        return "remove", {"part": "areas", "name": area}, (area, "there"), None
    notes = next(each.notes for each in seen.areas if each.name == area)
    call = {"part": "areas", "name": area, "field": "notes", "value": f"{notes} w{fresh}"}
    return "edit", call, (area, f"w{fresh}"), True


def heist_facts():
    return {(a.name, word): True for a in rw.heist("Inn").areas for word in ("there", *a.notes.split())}


def rules_edit(tab, seen, dice, fresh):
    row, key = dice.choice(list(enumerate(seen.traps.table)))
    if (kind := dice.random()) < 0.15:
        return "remove_trap", {"key": key}, (key, "there"), None
    if kind < 0.5:
        call = {"grid": "traps", "row": row, "column": 4, "value": str(fresh)}
        return "cell", call, (key, "fall"), fresh
    column, level = dice.randrange(3), dice.randrange(3)
    call = {"grid": "skills", "row": level, "column": column, "value": str(100 + fresh)}
    return "cell", call, (list(seen.skills)[column], level), 100 + fresh


def rules_facts():
    rules = rw.ruleset("Ours")
    facts = {(key, level): rules.value(key, level + 1) for key in rules.skills for level in range(3)}
    for key, trap in rules.traps.table.items():
        facts |= {(key, "there"): True, (key, "fall"): trap.fall_yards}
    return facts


def party_edit(tab, seen, dice, fresh):
    who, field = dice.choice(seen.characters).name, dice.choice(["level", "hit_points"])
    if (kind := dice.random()) < 0.25:
        return "add", {"name": f"Hireling {fresh}"}, (f"Hireling {fresh}", "there"), True
    if kind < 0.4 and who.startswith("Hireling"):
        return "remove", {"who": who}, (who, "there"), None
    return "edit", {"who": who, "field": field, "value": str(fresh)}, (who, field), fresh


def party_facts():
    party = rw.Desk().party.read()
    return {(c.name, key): getattr(c, key, True) for c in party for key in ("there", "level", "hit_points")}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("file", ["heist", "rules", "party"])
def test_every_edit_that_was_acknowledged_is_in_the_file_and_no_other(file, seed, request):
    editors = tabs(rw.PartySheet) if file == "party" else request.getfixturevalue(f"{file}_tabs")
    edit, facts = {
        "heist": (heist_edit, heist_facts),
        "rules": (rules_edit, rules_facts),
        "party": (party_edit, party_facts),
    }[file]
    dice, expected, taken = random.Random(seed), facts(), 0
    on_show = {tab: tab.versions.last for tab in editors}
    for fresh in range(30, 70):
        tab = dice.choice(editors)
        if dice.random() < 0.3:
            tab.redraw()
            on_show[tab] = tab.versions.last
        handler, call, (row, what), value = edit(tab, tab.versions.drawn(on_show[tab]), dice, fresh)
        if file == "heist" and handler == "edit":
            # A field keeps what was typed into it, whether or not the page has redrawn.
            notes = {area.name: area.notes for area in tab.versions.known(on_show[tab]).areas}
            call["value"] = f"{notes.get(row, '')} w{fresh}"
        tab.do(handler, version=on_show[tab], **call)
        if tab.notice and tab.notice.bad:
            assert "Something went wrong" not in tab.notice.text
            assert call.get("value", "") in html.unescape(tab.html)
        else:
            taken += 1
            if value is None:
                expected = {key: each for key, each in expected.items() if key[0] != row}
            elif handler == "add":
                expected |= {(row, "there"): True, (row, "level"): 1, (row, "hit_points"): None}
            else:
                expected[row, what] = value
        assert facts() == expected, (handler, call)
    assert taken > 20


def test_tabs_that_save_at_the_same_moment_lose_nothing(heist_tabs):
    script = """
import sys, referee_widgets as rw
editor = rw.HeistEditor(rw.Desk(), "Inn")
print(flush=True), input()
for n in range(15):
    editor.do("add_areas", names=f"{sys.argv[1]} {n}")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", script, "East"], **pipes) as east,
        subprocess.Popen([sys.executable, "-c", script, "West"], **pipes) as west,
    ):
        east.stdout.readline(), west.stdout.readline()
        for tab in (east, west):
            tab.stdin.write(b"\n")
            tab.stdin.flush()
    assert len(rw.heist("Inn").areas) == 4 + 30
