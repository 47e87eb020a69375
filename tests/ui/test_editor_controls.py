"""The controls of Prepare, Rules and Compare, each found in the page and used as a referee would."""

import csv
import io
from threading import Event
from types import SimpleNamespace

import pytest
from handlers import change, click, controls, do, upload
from site_files import as_bytes, cottage, house, picture
from table import WREN, patrol, site

import referee_widgets as rw
from referee_widgets.analysis.heists import stocked
from referee_widgets.live.watchers import LOCK

SMALL = site("ABC", {"BC": {"lock": True, "secret": True}}, [patrol("BC", 2)])


@pytest.fixture
def desk():
    (desk := rw.Desk()).heists.save(SMALL)
    desk.party.save([WREN])
    return desk


@pytest.fixture
def prepare(desk):
    return rw.HeistEditor(desk, SMALL.name)


def on_disk():
    return rw.heist(SMALL.name)


def test_a_link_a_thing_and_a_hazard_are_added_where_the_forms_say(prepare):
    click(prepare, "page", page="Links")
    click(prepare, "add_link", {"a": "A", "b": "C"})
    click(prepare, "page", page="Things")
    click(prepare, "add_thing", {"name": " Iron key ", "area": "B"})
    click(prepare, "add_thing")
    click(prepare, "page", page="Hazards")
    click(prepare, "add_hazard", {"area": "C"})
    heist = on_disk()
    assert [link.a + link.b for link in heist.links] == ["AB", "BC", "AC"]
    assert [(thing.name, thing.area) for thing in heist.things] == [("Iron key", "B"), ("New thing", "A")]
    assert [(each.name, each.area, each.harm) for each in heist.hazards] == [("New hazard", "C", "standard")]
    click(prepare, "undo")
    assert not on_disk().hazards
    click(prepare, "redo")
    assert on_disk() == heist


def test_an_area_that_a_patrol_walks_is_kept_on_second_thoughts(prepare):
    do(prepare, "remove", part="areas", name="B")
    assert controls(prepare, "do", "remove", sure=True)
    click(prepare, "keep_area")
    assert on_disk() == SMALL and not controls(prepare, "do", "remove", sure=True)


def test_a_heist_is_exported_deleted_and_imported_again(prepare, desk):
    saved = click(prepare, "export")
    click(prepare, "ask_delete", sure=True)
    click(prepare, "ask_delete", sure=False)
    assert not controls(prepare, "do", "delete")
    click(prepare, "ask_delete", sure=True)
    click(prepare, "delete")
    assert SMALL.name not in desk.heists.names()
    upload(prepare, "import", saved.name, saved.content.encode())
    assert saved.name == "test-site.toml" and prepare.saved == on_disk() == SMALL


def test_new_hazards_are_rolled_and_the_rest_stays(prepare):
    click(prepare, "page", page="Roll")
    click(prepare, "reroll", part="hazards")
    assert len(on_disk().hazards) >= 2 and (on_disk().patrols, on_disk().links) == (SMALL.patrols, SMALL.links)


def test_the_players_copy_has_no_patrol(prepare):
    copy = click(prepare, "players_copy")
    assert copy.print and "<svg" in copy.content and "Guard" not in copy.content.partition("<main")[2]


def test_a_cancelled_difficulty_is_worked_out_on_request(desk):
    desk.heists.save(site("AB", {"AB": {"lock": True}}, name="Lock", goal={"kind": "reach", "area": "B"}, deadline=1))
    prepare = rw.HeistEditor(desk, "Lock")
    with LOCK:
        click(prepare, "page", page="Difficulty")
        click(prepare, "cancel_difficulty")
    click(prepare, "assess")
    prepare.difficulty.job.wait()
    assert prepare.difficulty.job.result.best == pytest.approx(0.2 + 3 * 0.05)


def test_a_door_is_made_plain_and_a_room_goes_upstairs(prepare):
    click(prepare, "page", page="Map")
    do(prepare, "map_choose", kind="door", name="B – C")
    click(prepare, "map_plain")
    assert not (on_disk().links[1].lock or on_disk().links[1].secret)
    do(prepare, "add_floor", above=True)
    do(prepare, "map_choose", kind="room", name="C")
    change(prepare, "map_room_floor", "1")
    assert [area.floor for area in on_disk().areas] == [0, 0, 1]
    do(prepare, "map_choose", kind="goal")
    assert prepare.page == "Goal"


def test_a_floor_is_named_and_its_picture_scaled_and_removed(prepare):
    click(prepare, "page", page="Map")
    change(prepare, "name_floor", " Crypt ", level=0)
    upload(prepare, "image", "crypt.png", picture(80, 60), level=0)
    change(prepare, "scale_image", "200 ft")
    assert (on_disk().floor(0).name, on_disk().floor(0).box) == ("Crypt", (0, 0, 200, 150))
    click(prepare, "remove_image")
    assert (on_disk().floor(0).name, on_disk().floor(0).picture) == ("Crypt", "")


def drop(prepare, name, data):
    upload(prepare, "site_file", name, as_bytes(data))
    prepare.importing.job.wait()


def test_rooms_are_merged_in_the_preview_and_it_is_kept_under_its_new_name(prepare):
    drop(prepare, "cottage.dd2vtt", cottage())
    *outside, first, second = before = prepare.importing.now.heist.areas
    change(prepare, "site_choose", first.name)
    click(prepare, "site_tool", tool="merge")
    change(prepare, "site_merge", second.name)
    click(prepare, "site_undo")
    assert prepare.importing.now.heist.areas == before
    click(prepare, "site_redo")
    change(prepare, "site_name", "Bothy")
    click(prepare, "site_keep")
    assert [area.name for area in rw.heist("Bothy").areas] == [area.name for area in (*outside, first)]


def test_a_discarded_site_leaves_nothing(prepare, desk):
    before = desk.heists.names()
    drop(prepare, "cottage.dd2vtt", cottage())
    click(prepare, "site_discard")
    assert (desk.heists.names(), prepare.name) == (before, SMALL.name) and not (desk.folder / "pictures").exists()


def test_a_stocking_aims_at_the_chosen_level_and_can_be_taken_as_rolled(prepare, monkeypatch):
    asked, taken, wanted = Event(), Event(), []

    def endless(*given):
        wanted.extend(each for each in given if isinstance(each, float))
        asked.set()
        taken.wait()

    monkeypatch.setattr(stocked, "tune_stock", endless)
    drop(prepare, "house.json", house())
    change(prepare, "site_level", "hard")
    click(prepare, "stock")
    assert asked.wait(60) and wanted[0] == 0.3
    rolled = prepare.importing.now.heist
    click(prepare, "site_keep")
    click(prepare, "site_as_rolled")
    taken.set()
    prepare.importing.job.wait()
    assert rolled.patrols and rw.heist("House").patrols == rolled.patrols


@pytest.mark.parametrize("tunings_before", [0, 1])
def test_play_it_during_tuning_plays_the_roll_that_is_on_show(prepare, desk, monkeypatch, tunings_before):
    rolls, asked, pressed = [], Event(), Event()

    def later_rolls_are_fairer(bare, site, party, wins, *_):
        rolls.append(site.heist)
        if len(rolls) > tunings_before:
            asked.set()
            pressed.wait()
        return SimpleNamespace(heist=site.heist, wanted=wins, wins=SimpleNamespace(value=1 - 0.1 * len(rolls)))

    monkeypatch.setattr(stocked, "tune_stock", later_rolls_are_fairer)
    drop(prepare, "house.json", house())
    click(prepare, "stock")
    assert asked.wait(60)
    shown, job = prepare.importing.now.heist, prepare.importing.job.job
    click(prepare, "site_play")
    pressed.set()
    job.wait()
    played = desk.game.heist
    assert (played.name, played.goal, played.patrols) == ("House", shown.goal, shown.patrols)


def test_a_roll_that_stays_far_off_gives_way_to_a_nearer_one(prepare, monkeypatch):
    rolls, rates = [], iter([0.9, 0.2, 0.7, 0.8, 0.95])

    def tuned(bare, site, party, wins, *_):
        rolls.append(site.heist)
        return SimpleNamespace(heist=site.heist, wanted=wins, wins=SimpleNamespace(value=next(rates)))

    monkeypatch.setattr(stocked, "tune_stock", tuned)
    drop(prepare, "house.json", house())
    click(prepare, "stock")
    prepare.importing.job.wait()
    assert len(rolls) == 5 and prepare.importing.now.heist == rolls[2] and "wins about 70%" in prepare.html


@pytest.fixture
def rules(desk):
    desk.rulesets.save(rw.ruleset("bx").variant("House", skills={"open_locks": {"values": [50]}}))
    editor = rw.RulesEditor(desk, "House")
    do(editor, "pick_skill", key="open_locks")
    return editor


def chance(skill, level=1):
    odds = rw.odds(rw.ruleset("House")).reset_index()
    return odds.query("skill == @skill and level == @level")["success"].item()


def test_a_skill_is_reverted_and_the_open_game_takes_the_rules(rules, desk):
    click(rules, "adopt")
    assert desk.game.ruleset.skills["open_locks"].values[0] == 50 and not controls(rules, "do", "adopt")
    click(rules, "revert_skill")
    assert rw.ruleset("House").skills == rw.ruleset("bx").skills


def test_a_new_level_starts_as_the_last_was(rules):
    click(rules, "add_level")
    assert rw.ruleset("House").levels == 15 and chance("climb", 15) == chance("climb", 14) == 0.99


def test_dice_are_chosen_changed_and_given_to_every_skill(rules):
    change(rules, "skill", "dice", field="mechanic")
    rules.converting.wait()
    (field, _), *_ = controls(rules, "change", "usual_options")
    change(rules, "usual_options", next(each["value"] for each in field.select("option") if "d20" in each["value"]))
    rules.converting.wait()
    assert "d20" in rw.ruleset("House").skills["open_locks"].dice
    click(rules, "skill_options", {"dice": "1d10", "succeeds": "<= N"})
    rules.converting.wait()
    click(rules, "mechanic_for_all")
    rules.converting.wait()
    # B/X climbs at 87%, and the nearest on a d10 is 9.
    assert (rw.ruleset("House").skills["climb"].values[0], chance("climb")) == (9, pytest.approx(0.9))
    click(rules, "skill_options", {"dice": "1d20", "keep_numbers": True})
    assert chance("open_locks") == pytest.approx(rw.ruleset("House").skills["open_locks"].values[0] / 20)


def test_the_table_is_exported_and_the_handout_has_its_foreword(rules):
    click(rules, "page", page=rules.pages[-1])
    change(rules, "about", "Locks are easy here.")
    table = click(rules, "export_table", table="skills", format="csv")
    first = next(csv.DictReader(io.StringIO(table.content.decode("utf-8-sig"))))
    assert (table.name, first["Open Locks"]) == ("house-skills.csv", "50%")
    assert "Locks are easy here." in click(rules, "handout").content


def test_a_sweep_that_is_stopped_plays_no_more(desk):
    compare = rw.Comparison(desk, "bx", "odnd")
    click(compare, "page", page="Whole heists")
    with LOCK:
        click(compare, "sweep_heist")
        job = compare.parts["heist_sweep_part"].job
        do(compare, "cancel_sweep")
    job.wait()
    assert (job.result, job.problem) == (None, "") and not controls(compare, "do", "cancel_sweep")


def test_a_run_whose_opening_is_cancelled_leaves_the_open_game(desk):
    compare, before = rw.Comparison(desk, "bx", "odnd"), desk.game
    click(compare, "page", page="Whole heists")
    change(compare, "set", SMALL.name, key="heist")
    change(compare, "set", "best", key="plan")
    click(compare, "simulate", {"runs": "2", "round_limit": "3"})
    (part := compare.parts["simulation_part"]).job.wait()
    with LOCK:
        do(compare, "open_run", ruleset="bx", number="0")
        click(compare, "cancel_opening")
    part.opening.wait()
    assert desk.game is before and len(desk.games.ids()) == 1
