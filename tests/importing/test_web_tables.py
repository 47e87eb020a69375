"""Tables from web pages and the clipboard, in any language, and tables that only look right."""

import warnings
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import referee_widgets as rw
from referee_widgets.ui.house_rules.table_preview import TablePreview

from .test_tables import read, workbook

BODY = "<tr><td>1</td><td>20%</td><td>87%</td></tr><tr><td>2</td><td>25%</td><td>88%</td></tr>"
HEAD = "<tr><th>Level</th><th>Pick<br>Pockets</th><th>Climb<br/>Walls</th></tr>"
CLIPBOARDS = {
    "web page": f"<meta charset='utf-8'><table style='color: red'><thead>{HEAD}</thead><tbody>{BODY}</tbody></table>",
    "Excel": (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel">\r\n<head><style><!--td {mso-number-format:0%;}--></style>'
        "</head><body><table border=0>\r\n<!--StartFragment-->\r\n <col width=64 span=3>\r\n <tr height=20>\r\n  <td>Level</td>"
        "\r\n  <td class=xl65>Pick<br>\r\n    Pockets</td><td>Climb<span style='mso-spacerun:yes'>&nbsp; </span>Walls</td></tr>"
        f"{BODY}<![if supportMisalignedColumns]><tr height=0 style='display:none'><td></td></tr><![endif]>"
        "<!--EndFragment--></table></body></html>"
    ),
    "Google Sheets": (
        '<google-sheets-html-origin><style type="text/css"><!--td {border: 1px solid #ccc;}--></style>'
        f'<table data-sheets-root="1"><colgroup><col width="100"/></colgroup><tbody>{HEAD}{BODY}</tbody></table>'
    ),
}
PAGES = CLIPBOARDS | {
    "rows alone": HEAD + BODY,
    "no closing tags": "<table><tr><th>Level<th>PP<th>Climb<tr><td>1<td>20<td>87<tr><td>2<td>25<td>88</table>",
    "paragraphs": f"<table><tr><td><p>Level</p></td><td><p>Pick</p><p>Pockets</p></td><td><p><b>Cl</b>imb</p></td></tr>{BODY}</table>",
    "spans": (
        "<table><tr><th colspan=3>The thief</th></tr><tr><th rowspan=2>Level</th><th colspan=2>Skills</th></tr>"
        f"<tr><th>Pick Pockets</th><th>Climb</th></tr>{BODY}<tr><td colspan=3>1 Less 5% a level</td></tr></table>"
    ),
    "footnotes": (
        "<table><tr><th>Level<th>Pick Pockets<sup>a</sup><th>Climb<a class='footnote-ref'>2</a>"
        "<tr><td>1<sup>st</sup><td>20<sup><a href='#n'>1</a></sup><td><span style='display:none'>087</span>87*"
        "<tr><td>2<sup>nd</sup><td><s>30</s> 25[3]<td>88†</table>"
    ),
    "inside a layout": f"<table><tr><td>Menu</td><td><table>{HEAD}{BODY}</table></td></tr></table>",
    "a forum's code box": "<table><tr><td>Bob<td><pre>Level  Pick Pockets  Climb\n1      20%  87%\n2      25%  88%</pre></table>",
    "in Markdown": f"# Thief\n\nSome *words*, and more.\n\n<table>\n{HEAD}\n\n{BODY}\n</table>\n",
    "a long page": "<!DOCTYPE html>\n" + "<p>Words</p>\n" * 2000 + f"<table>{HEAD}{BODY}</table>",
    "Markdown's own": "Level | Pick<br>Pockets | Climb\n--|--|--\n1 | 20<sup>1</sup> | 87\n2 | 25 | 88\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("page", PAGES)
def test_each_page_gives_the_clean_table(page, encoding):
    rules = read(PAGES[page].encode(encoding))
    assert (rules.column("pick_pockets"), rules.column("climb")) == ((20, 25), (87, 88))


def test_html_given_as_text_needs_no_line_break():
    assert read(CLIPBOARDS["web page"]).column("climb") == (87, 88)


def test_spanning_cells_and_raised_fractions():
    rules = read(
        b"<table><tr><th rowspan=2>Level<th colspan=2>Traps<th rowspan=2>Listen<tr><th>Find<th>Remove"
        b"<tr><td>1<td>40<td>10<td rowspan=2><sup>1</sup>&frasl;<sub>6</sub><tr><td>2<td colspan=2>45</table>",
        columns={"Find": "skip"},
    )
    assert (rules.column("remove_traps"), rules.column("hear_noise")) == ((10, 45), (1, 1))


def test_utf8_is_never_taken_for_something_else():
    assert "Log🎲→" in [trap.name for trap in read("Trap,S\nLog🎲→,3\n".encode()).traps.table.values()]


def html(*tables):
    rows = ("".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in table) for table in tables)
    return "".join(f"<table>{each}</table>" for each in rows)


def markdown(*tables):
    return "\n\n".join("\n".join("|".join(map(str, row)) for row in [t[0], ["-"] * 3, *t[1:]]) for t in tables)


def lines(*tables):
    return "\n\nUm título\n".join("\n".join("\t".join(map(str, row)) for row in table) for table in tables)


@pytest.mark.parametrize("level", ["Nível", "Poziom"])
@pytest.mark.parametrize("write", [html, markdown, lines])
def test_two_tables_in_another_language_are_offered_to_be_matched(write, level):
    progress = [[level, "XP", "DV"], [1, 0, 1], [2, 1200, 2], [3, 2400, 3]]
    skills = [[level, "AF", "EM"], [1, 15, 87], [2, 20, 88], [3, 25, 89]]
    preview, bx = TablePreview("page", write(progress, skills)), rw.ruleset("bx")
    assert list(preview.view(bx)["sheets"].values()) == ["table 1: XP, DV", "table 2: AF, EM"]
    preview = replace(preview, sheet="table 2")
    assert list(preview.view(bx)["columns"]) == ["AF", "EM"]
    rules = replace(preview, columns={"AF": "open_locks", "EM": "climb"}).view(bx)["reading"].rules
    assert (rules.column("open_locks"), rules.column("climb")) == ((15, 20, 25), (87, 88, 89))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Level,OL,MS\n1,20,30\n2,25,5,35\n", "D3.*a cell too many"),
        ("Level,OL,Title\n1,20,Apprentice\n2,2,25,Footpad\n", "D3.*a cell too many"),
        ("Level|OL|MS\n-|-|-\n1|20|30\n2|25|25|35\n", "D4.*a cell too many"),
        (html([["Level", "OL"], [1, 20], [2, 20, 25]]), "C3.*a cell too many"),
        ("Level\tPick\nPockets\tClimb\n1\t20\t87\n2\t25\t88\n3\t30\t89\n", "C3.*a cell too many"),
        ("<table><td>" + "<a " * 100_000, "No table"),
        ("Trap,Effect\nLog,S 5, legs only\n", "C2.*a cell too many"),
        ("Level,OL\nFirst,20\nSecond,25\nThird,30\nFourht,35\n", "A5.*“Fourht” is not a level"),
        ("Skill,First,Secnod\nOL,20,25\n", "C1.*“Secnod” is not a level"),
        ("Level,OL\n1,95\n2,0\n", "B3.*100% or 0%"),
        (workbook([["Level", "OL"], [1, 20], ["=A2+1", "=B2+5"]]), "A3.*formula.*=A2\\+1"),
        (workbook([["Trap", "Strength"], ["Pendulum", "=2+3"]]), "B2.*formula"),
        (workbook([["Level", "OL"], [1, 20], ["#REF!", "#REF!"]]), "A3.*formula"),
        ("<table>" + "<tr><td colspan=1000 rowspan=1000>x" * 1000, "over 200,000 cells"),
    ],
    ids=range(14),
)
def test_a_table_that_only_looks_right_is_refused(content, message):
    with pytest.raises(rw.RulesError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("Level,OL\n1,90\n2,95\n3,00\n4,00%\n", (90, 95, 100, 100)),
        ("Level,OL\n1,00\n2,05\n3,15\n", (0, 5, 15)),
        ("Level,OL\n1,20\n2,25,with tools\n", (20, 25)),
        ("Level,OL\n1,20\n2,25\nDwarf,10\nElf,-5\nTotal,45\n", (20, 25)),
        (workbook([["Level", "OL", "XP"], [1, 20, "=1+1"]]), (20,)),
    ],
    ids=range(5),
)
def test_what_is_plain_is_still_read(content, values):
    assert read(content).column("open_locks") == values


PIECES = "<table> </table> <tr> </tr> <td> </td> <th> <sup> </sup> <pre> <s> <![x <!-- Level OL Trap S 1 2 3 20% | \\n"


@settings(max_examples=150, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES.split(), "\n", "<td colspan=2 rowspan=3>", "<td rowspan=x>"]), max_size=30))
def test_any_html_gives_a_ruleset_or_a_rules_error(pieces):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            rules = read(("<table>" + "".join(pieces)).encode())
        except rw.RulesError:
            return
    assert rules.skills.keys() == rw.ruleset("bx").skills.keys()
