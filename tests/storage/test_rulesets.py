import pytest
from table import rows

import referee_widgets as rw
from referee_widgets.storage.inheritance import changes_from
from referee_widgets.storage.rulesets import Rulesets

SHIPPED = ["odnd", "cards", "d12", "percentile-traps", "bx", "adnd", "basic-fantasy", "hyperborea"]


def success(rules, **how):
    return rw.odds(rules, **how).set_index(["skill", "level"])["success"]


def test_odnd_is_twenty_and_five_a_hit_die_and_hearing_improves_every_third():
    odds = success("odnd", levels=20)
    for (skill, level), chance in odds.items():
        assert chance == pytest.approx(
            min(6, 1 + level // 3) / 6 if skill == "hear_noise" else min(1, 0.2 + 0.05 * level)
        )


@pytest.mark.parametrize(
    ("name", "file", "out_of"),
    [
        ("bx", "bx", 100),
        ("adnd", "adnd", 100),
        ("basic-fantasy", "basic_fantasy", 100),
        ("hyperborea", "hyperborea_in_12", 12),
    ],
)
def test_baselines_are_the_published_tables(name, file, out_of):
    rules, odds = rw.ruleset(name), success(name)
    for row in rows(f"{file}.csv"):
        level = int(row.pop("level"))
        for column, text in row.items():
            skill, sides = column.removesuffix("_in_6"), 6 if column.endswith("_in_6") else out_of
            assert rules.value(skill, level) == float(text)
            assert odds[skill, level] == pytest.approx(
                min(float(text) / sides, 0.99 if name == "bx" and sides == 100 else 1)
            )


@pytest.mark.parametrize("name", ["cards", "d12"])
def test_dealt_targets(name):
    rules = rw.ruleset(name)
    for row in rows("dealt_targets.csv"):
        level = int(row.pop("level"))
        assert {skill: rules.value(skill, level) for skill in row} == {skill: int(text) for skill, text in row.items()}
    assert rules.value("open_locks", 40) == 3


def test_a_variant_changes_only_what_it_names_and_sections_mix():
    cards = rw.ruleset("cards")
    house = cards.variant("Limit 26", hand={"bust_above": 26}, traps=rw.ruleset("percentile-traps"))
    assert (house.hand.bust_above, house.traps.percentile, house.skills) == (26, True, cards.skills)
    assert changes_from(house, cards) == {"hand": {"bust_above": 26}, "traps": {"percentile": True}}
    assert cards.hand.bust_above == 24


def test_a_formula_replaces_an_inherited_table():
    house = rw.ruleset("bx").variant("Flat", skills={"climb": {"base": 50, "per_level": 10}})
    assert house.column("climb") == (60, 70, 80, 90, 100)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hand": {"bust_abve": 26}}, "hand › bust_abve: this is not a known key"),
        ({"hand": {"bust_above": 500}}, "500 is too high"),
        ({"patrols": {"count": "2-10"}}, "patrols › count: .*dice are needed"),
        ({"skills": {"climb": {"values": [10, 300]}}}, "skills › climb › values › no. 2"),
        ({"remove": ["alarm"]}, "remove"),
    ],
)
def test_a_bad_change_names_its_place(changes, message):
    with pytest.raises(rw.RulesError, match=message):
        rw.ruleset("bx").variant("Bad", **changes)


@pytest.mark.parametrize("name", ["BX", "b/x", "Basic Fantasy", "percentile_traps"])
def test_names_are_found_however_they_are_typed(name):
    assert rw.ruleset(name).name in SHIPPED


@pytest.fixture
def shelf(data_dir):
    (data_dir / "rulesets").mkdir(parents=True)
    return Rulesets(data_dir)


def write(shelf, name, text):
    (path := shelf.files.folder / f"{name}.toml").write_text(text, "utf-8")
    return path


def test_a_saved_house_rule_comes_back_whole_on_another_machine(shelf, tmp_path):
    first = rw.ruleset("cards").variant("First", hand={"trade": False}, remove=["skills.climb", "traps.table.pit"])
    second = first.variant(
        "Second/../=1+1",
        skills={"read": {"name": "Read", "values": [5.5]}},
        traps={"table": {"missile": {"strength": ""}, "log": {"name": "Log", "strength": 0}}},
    )
    shelf.save(first)
    shelf.save(second)
    assert rw.ruleset(second.name) == second
    (tmp_path / "sent.toml").write_text(shelf.export(second), "utf-8")
    assert Rulesets(tmp_path / "elsewhere").get(tmp_path / "sent.toml") == second.but(extends="cards")
    assert len(shelf.export(second).splitlines()) < 25


def test_comments_survive_an_edit(shelf):
    path = write(
        shelf,
        "mine",
        '# Our table\nname = "Mine"\nextends = "cards"\n\n[hand]\nbust_above = 26 # for Sam\nstrict = false # as printed\n',
    )
    rules = shelf.get("Mine")
    shelf.save(rules.but(hand=rules.hand.but(trade=False), alarm=rules.alarm.but(pursuit=False)), "Mine")
    assert (
        "# Our table" in path.read_text() and "26 # for Sam" in path.read_text() and "# as printed" in path.read_text()
    )
    assert (shelf.get("Mine").hand.trade, shelf.get("Mine").alarm.pursuit) == (False, False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad_opens(shelf, encoding):
    (shelf.files.folder / "x.toml").write_bytes('name = "Règles"\r\nextends = "BX"\r\n'.encode(encoding))
    assert shelf.get("Règles").skills == rw.ruleset("bx").skills


def test_mistakes_are_reported_with_their_place_and_the_rest_still_load(shelf):
    write(shelf, "good", 'extends = "bx"\ntraps = "percentile-traps"')
    write(shelf, "syntax", "name = 'x'\n[hand\n")
    write(shelf, "key", "[alarm]\npursit = true")
    write(shelf, "hen", 'extends = "egg"')
    write(shelf, "egg", 'extends = "hen"')
    write(shelf, "orphan", 'extends = "nobody"')
    write(shelf, "future", "version = 99")
    loaded, problems = shelf.all()
    assert sorted(loaded) == sorted([*SHIPPED, "good"]) and loaded["good"].traps.percentile
    for file, words in [
        ("syntax", "line 2"),
        ("key", "alarm › pursit"),
        ("hen", "circle"),
        ("orphan", "extends"),
        ("future", "newer"),
    ]:
        assert any(f"{file}.toml" in problem and words in problem for problem in problems), file


@pytest.mark.parametrize("fate", ["rename", "delete"])
def test_children_outlive_their_parent(shelf, fate):
    parent = rw.ruleset("cards").variant("Parent", hand={"bust_above": 26}, alarm={"pursuit": False})
    shelf.save(parent)
    shelf.save(parent.variant("Child", hand={"trade": False}))
    write(shelf, "borrower", 'extends = "bx"\nalarm = "Parent"')
    before = {name: shelf.get(name) for name in ("Child", "borrower")}
    shelf.rename("Parent", "Elder") if fate == "rename" else shelf.delete("Parent")
    assert shelf.get("Child") == before["Child"].but(extends="Elder" if fate == "rename" else "cards")
    assert shelf.get("borrower") == before["borrower"]


def test_a_child_follows_edits_to_its_parent(shelf):
    parent = rw.ruleset("bx").variant("Parent")
    shelf.save(parent)
    shelf.save(parent.variant("Child", lights={"torch": 3}))
    shelf.save(parent.but(lights=parent.lights.but(lantern=10)), "Parent")
    assert shelf.get("Child").lights.data() == {"torch": 3, "lantern": 10}


def test_saving_never_overwrites_unasked(shelf):
    rw.save_ruleset(rw.ruleset("bx").variant("Mine", lights={"torch": 3}))
    for name in ("mine", "BX"):
        with pytest.raises(rw.RulesError, match="already"):
            rw.save_ruleset(rw.ruleset("bx").variant(name))
    assert rw.ruleset("Mine").lights.torch == 3


def test_a_former_name_leads_to_the_ruleset_until_it_is_deleted(shelf, data_dir):
    shelf.save(rw.ruleset("bx").variant("One"))
    shelf.rename("One", "Two")
    shelf.rename("Two", "Three")
    names = ("One", "two", "Three", "BX", "Four")
    assert [Rulesets(data_dir).current_name(name) for name in names] == ["Three", "Three", "Three", "bx", "Four"]
    shelf.delete("Three")
    shelf.save(rw.ruleset("bx").variant("One"))
    assert shelf.current_name("Two") == "Two"
