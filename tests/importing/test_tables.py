"""Skill and trap tables, in and out."""

import warnings
import zipfile
from datetime import time
from io import BytesIO

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table import DATA

import referee_widgets as rw
from referee_widgets.importing.tables.table_export import FORMATS, encode, table_rows

TABLES = DATA / "tables"
SHIPPED = ["odnd", "cards", "d12", "percentile-traps", "bx", "adnd", "basic-fantasy", "hyperborea"]
CLEAN = {
    "open_locks": (20, 26, 32, 38),
    "remove_traps": (15, 21, 27, 33),
    "pick_pockets": (25, 31, 37, 43),
    "move_silently": (30, 35, 40, 45),
    "hide_in_shadows": (15, 20, 25, 30),
    "climb": (80, 82, 84, 86),
    "hear_noise": (2, 2, 3, 3),
}


def read(text, into="bx", **how):
    return rw.import_table(text, into=into, **how)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for n, rows in enumerate(sheets):
        page = book.create_sheet(f"S{n}")
        for row in rows:
            page.append(row)
    book.save(content := BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("into", ["bx", "odnd", "cards", "hyperborea"])
@pytest.mark.parametrize("file", sorted(path.name for path in TABLES.iterdir() if "refuse" not in path.name))
def test_each_real_file_gives_the_clean_table(file, into):
    rules = read(TABLES / file, into)
    assert {key: skill.values for key, skill in rules.skills.items()} == CLEAN
    assert [(s.mechanic, s.sides) for s in rules.skills.values()][-1] == ("x_in_n", 6)
    assert {skill.mechanic for skill in list(rules.skills.values())[:-1]} == {"percent"}


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("refuse_level_twice.csv", "A5.*level 3 appears twice"),
        ("refuse_typo.csv", "B4.*“3O”.*letter O"),
        ("refuse_range_became_date.xlsx", "H2.*date"),
    ],
)
def test_each_refusal_names_its_cell_and_cause(file, message):
    with pytest.raises(rw.RulesError, match=message):
        read(TABLES / file)


@pytest.mark.parametrize(
    "text",
    [
        "Lvl|OL\n1|20\n2|20\n3|25\n",
        "sep=;\nThief Level;XP;Hit Dice;Pick Locks (%)\n3;2.400;3d4;25\n2;1.200;2d4;20\n1;0;1d4;20\n",
        'Level,"Open\nLocks"\n1st–2nd,20 %\n3rd+,25%†\n\n†With tools\n',
        "Level,Open Locks,Title\nLevel 1,0.2,Apprentice\nLevel 2,.20,Footpad\nLevel 3,0.25,Robber\n",
        "\tOpen\tRemove\nLevel\tLocks\tTraps\n1\t20\t10\n2\t20\t10\n3\t25\t10\n",
        "Level   Open Locks   Move Silently\n-----   ----------   ---\n1       20%          20%\n2       20%          20%\n3       25%          20%\n",
        "Level OL\n1 20 %\n2 20 %\n3 25 %\n",
        "Skill,L1,L2,L3\nOpen Loks,01-20,01-20,01-25\n",
        "HD,OPEN_LOCKS\n1-2,20\nHD,OPEN_LOCKS\n3,25\nDwarf,+10\n",
        "Intro\n\nLevel | **Open Locks**[^1]\n--|--\nfirst | *20%*\nsecond | 20%\nthird | 25%\n",
        ",,\n,Level,Lockpicking\n,1.0,20.0\n,,\n,2.0,20.0\n,3.0,25.0\n",
    ],
)
def test_other_forms(text):
    assert read(text).column("open_locks") == (20, 20, 25)


@pytest.mark.parametrize(
    ("cells", "sides", "values"),
    [
        (["5:12", "6:12"], 12, (5, 6)),
        ([time(5, 12), time(6, 12)], 12, (5, 6)),
        (["1", "1—2"], 6, (1, 2)),
        (["1/3", "½"], 6, (2, 3)),
        (["1-2 on d8", "3 in 8"], 8, (2, 3)),
        (["—", "1 In 6"], 6, (0, 1)),
        ([2, 3], 6, (2, 3)),
    ],
)
def test_chances_on_a_die(cells, sides, values):
    skill = read(workbook([["Level", "Listen"], *enumerate(cells, 1)])).skills["hear_noise"]
    assert (skill.mechanic, skill.sides, skill.values) == ("x_in_n", sides, values)


def test_fractions_may_pass_one():
    assert read("Level;PP\n1;0,95\n2;1\n3;1,25\n").column("pick_pockets") == (95, 100, 125)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Level,OL\n1,20\n3,30\n", "A3.*level 2 is missing"),
        ("Level,OL\n1,20\n2,\n3,30\n", "B3.*empty"),
        ("Level,OL\n1,20\n,25\n3,30\n", "A3.*empty"),
        ("Level,OL\n1,20\n2O,25\n", "A3.*not a level"),
        ("Level,OL\n1,0.2\n2,26\n", "B2.*could be 0.2% or 20%"),
        ("Level,OL\n1,20\n2,260\n", "B3.*0 to 200"),
        ("Level,OL\n1,3\n2,4\n", "B2.*could be percentages"),
        ("Level,OL\n1,22\n2,21\n", "B2.*targets for a hand"),
        ("Level,HN\n1,2-in-6\n2,30%\n", "B3"),
        ("Level,HN\n1,02-Jan\n", "B2.*date"),
        ("Level,HN\n1,1-8\n", "B2.*which die"),
        ("Level,OL,MS\n1,20,30\nLevel,MS,OL\n2,35,25\n", "B3.*headings change"),
        ("Level,OL,Pick Locks\n1,20,30\n", "C1.*both mean"),
        ("Level,OL\n1,20\n2-9999,30\n", "A3.*100 at most"),
        ("Dear diary,\nnothing today\n", "No table"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_never_guessed(text, message):
    with pytest.raises(rw.RulesError, match=message):
        read(text)


def test_the_referee_can_say_what_plain_numbers_and_unknown_columns_are():
    assert read(DATA / "hyperborea_in_12.csv", mechanic="in 12").skills == rw.ruleset("hyperborea").skills
    text = "Level,Schlösser,Read Languages,XP\n1,20,40,0\n"
    rules = read(text, columns={"Schlösser": "Open Locks", "Read Languages": "new"})
    assert (rules.column("open_locks"), rules.column("read_languages")) == ((20,), (40,))
    with pytest.warns(UserWarning, match="Read Languages"):
        assert "read_languages" not in read(text, columns={"Schlösser": "open_locks"}).skills


def test_a_workbook_with_two_tables_asks_which():
    content = workbook([["notes"]], [["Level", "OL"], [1, 20]], [["Level", "OL"], [1, 30]])
    with pytest.raises(rw.RulesError, match="S1, S2"):
        read(content)
    assert read(content, sheet="S2").column("open_locks") == (30,)


def test_a_trap_table():
    text = "Our traps\n\nTrap;Effect;Booby\nPendulum;S 5, legs only;\nSwinging log;2d6 damage;no\nNeedle;It itches;x\n"
    table = read(text).traps.table
    assert (table["pendulum"].strength, table["pendulum"].legs_only, table["swinging_log"].wounds) == (5, True, "2d6")
    assert (table["needle"].booby, table["needle"].notes, table["pit"].fall_yards) == (True, "It itches", 5)
    tidy = read("Trap,Strength\n,(S)\nLog,5e+00\nTotal,5\n").traps.table
    assert (tidy["log"].strength, tidy["animal_trap"].strength, "total" in tidy) == (5, 3, False)
    with pytest.warns(UserWarning, match="feet"):
        assert read("Trap,S,Fall (feet)\nPit,,30\n").traps.table["pit"].fall_yards == 5
    with pytest.raises(rw.RulesError, match=r"A2.*empty"):
        read("Trap,Strength\n,4\n")
    with pytest.raises(rw.RulesError, match=r"B2.*dice are needed"):
        read("Trap,Damage\nLog,2-10\n")


@pytest.mark.parametrize("format", [*FORMATS, "frame"])
@pytest.mark.parametrize("name", SHIPPED)
def test_export_then_import_is_the_identity(name, format, tmp_path):
    rules = rw.ruleset(name)
    blank = rw.ruleset("adnd" if name != "adnd" else "cards").variant("Blank")
    blank = blank.but(traps=blank.traps.but(table={}))
    for table in ("skills", "traps"):
        source = rw.table(rules, table) if format == "frame" else tmp_path / f"out.{format}"
        if format != "frame":
            rw.export_table(rules, source, table)
        assert read(source, rules) == rules
        assert [row[1:] for row in table_rows(read(source, blank), table)][1:] == [
            row[1:] for row in table_rows(rules, table)
        ][1:]


@pytest.mark.parametrize("format", FORMATS)
def test_formulas_stay_text_and_come_back(format):
    names = ["=1+1", "@SUM(A1)", "+x | *y*", "'quoted", "<b>Löck</b>"]
    traps = {f"t{n}": {"name": name, "notes": name, "strength": 0} for n, name in enumerate(names)}
    skills = {"own": {"name": "=1+1", "mechanic": "characteristic", "values": [-10, 5]}}
    rules = rw.ruleset("bx").variant("Odd", traps={"table": traps}, skills=skills)
    for table in ("skills", "traps"):
        content = encode(table_rows(rules, table), format)
        assert read(content, rules) == rules
        if format == "xlsx":
            assert {cell.data_type for row in openpyxl.load_workbook(BytesIO(content)).active for cell in row} <= {
                "s",
                "n",
            }
        elif format != "md":
            cells = (
                pd.read_csv(BytesIO(content), sep="," if format == "csv" else "\t", header=None, dtype=str)
                .stack()
                .dropna()
            )
            assert not cells.str.match(r"[=@+]").any()
    assert {trap.name for trap in read(content, "bx").traps.table.values()} >= set(names)


def bomb():
    with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(50_000_000))
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"1,2\n" * 600_000, "at most 2 MB"),
        (lambda: b"1,2\n" * 1001, "1000 rows"),
        (lambda: b"1," * 201 + b"\n", "200 columns"),
        (bomb, "unpacks"),
        (lambda: b"PK\x03\x04junk", "damaged"),
    ],
)
def test_limits(content, message):
    with pytest.raises(rw.RulesError, match=message):
        read(content())


WORDS = [
    "Level",
    "OL",
    "HN",
    "Trap",
    "S",
    "Effect",
    "1",
    "2",
    "1-2",
    "20%",
    "0.5",
    "5:12",
    "0/0",
    "-",
    "",
    "x",
    "1e999",
    "d6",
    "²",
    "(d0)",
    "in 1",
]
CELLS = st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), min_size=1, max_size=4), max_size=5)


@settings(max_examples=400)
@given(
    st.sampled_from(["", "Level,OL,HN\n1,", "Trap,S,Wounds\n"]), CELLS, st.sampled_from(",;\t| "), st.binary(max_size=3)
)
def test_any_input_gives_a_ruleset_or_a_rules_error(head, cells, gap, junk):
    content = (head.replace(",", gap) + "\n".join(map(gap.join, cells))).encode() + junk
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            rules = read(content)
        except rw.RulesError:
            return
    assert rw.odds(rules)["success"].between(0, 1).all()
