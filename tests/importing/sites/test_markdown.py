import pytest
from site_files import KEYED, one_page_grid

import referee_widgets as rw

from .checks import area, imported, link, names


def test_a_flowchart_with_its_key():
    heist = imported(KEYED)
    assert heist.name == "The Toll House"
    assert names(heist) == {"Gate", "Guard room", "Keeper's room", "A4", "Strongroom"} and len(heist.links) == 5
    strong = link(heist, "Keeper's room", "Strongroom")
    assert (strong.lock, strong.feet, strong.one_way) == (True, 60, False) and link(heist, "A4", "Strongroom").secret
    assert "tin whistle" in area(heist, "Guard room").notes and "loose flag" in area(heist, "A4").notes
    assert "ghost" in area(heist, "Gate").notes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_as_windows_saves_it(encoding):
    text = KEYED.replace("Gate", "Café")
    assert imported(text.replace("\n", "\r\n").encode(encoding)) == imported(text)


def test_arrows_are_one_way_only_when_asked():
    heist = imported("graph TD\nA-->B\nB-->A\nB-->C\nC---D\n", one_way=True)
    assert [(way.name, way.one_way) for way in heist.links] == [("A – B", False), ("B – C", True), ("C – D", False)]


@pytest.mark.parametrize(
    "chart",
    [
        "graph TD;A[Hall]---B[Old study];",
        'flowchart LR\n%% a comment\nA(("Hall")):::big ==>|unlocked door| B{{Old study}}\nclassDef big fill:#f9f,stroke:#333;',
        "flowchart TB\nsubgraph up [Upstairs]\ndirection LR\nB([Old study<br/>dusty])\nend\nA>Hall] --o up\nstyle A fill:red",
        '---\ntitle: x\n---\nflowchart\nA@{ shape: rect, label: "Hall" } -- a door --- B[/Old#32;study/]\nA ~~~ B',
        "graph LR\nHall<-->Old_study",
    ],
)
@pytest.mark.parametrize("wrapping", ["{}\n", "Notes\n\n``` mermaid\n{}\n```\n"])
def test_the_ways_in_which_mermaid_is_written(chart, wrapping):
    heist = imported(wrapping.format(chart))
    assert names(heist) == {"Hall", "Old study"}
    assert [(way.lock, way.secret) for way in heist.links] == [(False, False)]


def test_a_key_alone_takes_its_exits_from_the_prose():
    reading = rw.read_site(
        "# 1. The Barrow\n## 1. Porch\nA locked door leads to 3, and a secret passage to room 2. Stairs drop to 4 feet.\n"
        "## Room 2: Cell\n## 3 - Cell\nNorth: [the crypt](#4-crypt)\n## **4) Crypt**\n## 5\n"
    )
    heist = reading.heist
    assert [each.name for each in heist.areas] == ["Porch", "Cell 2", "Cell 3", "Crypt", "Room 5"]
    assert {way.name: (way.lock, way.secret) for way in heist.links} == {
        "Porch – Cell 3": (True, False),
        "Porch – Cell 2": (False, True),
        "Cell 3 – Crypt": (False, False),
        "Crypt – Room 5": (False, False),
    }
    assert any("Crypt to Room 5" in guess for guess in reading.guessed)


def test_a_key_goes_onto_a_site_once():
    site, key = imported(one_page_grid(2, 1)), "## 1. Larder\nHams.\n## 2\nNothing.\n## 9. Moon\n"
    reading = rw.read_site(key, onto=site)
    assert names(reading.heist) == {"Larder", "Room 2"} and link(reading.heist, "Larder", "Room 2")
    assert area(reading.heist, "Larder").notes == "A chest of teeth.\n\nHams."
    assert area(reading.heist, "Larder").shape == area(site, "Room 1").shape and "9. Moon" in reading.left_out[0]
    assert rw.import_site(key, onto=reading.heist) == reading.heist


def test_each_floor_may_number_its_rooms_afresh():
    heist = imported("## Ground\n### 1. Hall\nA door to 2.\n### 2. Den\n## Up\n### 1. Loft\nA door to 2.\n### 2. Box\n")
    assert [way.name for way in heist.links] == ["Hall – Den", "Loft – Box", "Den – Loft"]


@pytest.mark.parametrize(
    "key",
    [
        "## 1.1 Hall\nA locked door leads to 1.2.\n## 1.2 Vault",
        "## 1-1 Hall\nA locked door leads to 1-2.\n## 1-2 Vault",
        "## A-1: Hall\nA locked door leads to A-2.\n## A-2: Vault",
        "## GF1. Hall\nA locked door leads to GF2.\n## GF2. Vault",
        "## 🚪 1. Hall\nA locked door leads to 2.\n## 💀 2. Vault",
        "## Hall (1)\nA locked door leads to 2.\n## Vault (Room 2)",
        "##1. Hall\nA locked door leads to 2.\n##2. Vault",
        "## 1. Hall\nA locked door leads to 2.\n## 2 & 3. Vault",
        "## 1. Hall\nA locked door leads to 2.\n### 3 goblins\n### 2 orcs\n### 200 gp\n## 2. Vault",
        "## 1. Hall\nA locked door leads to 2.\n## 2. Vault\n## 2-in-6 chance\n## DC15 checks",
        "# Keep\n**1. Hall.** A locked door leads to 2.\n**3 goblins** lurk.\n\n**2. Vault**: gold",
        "1. **Hall** - A locked door leads to 2.\n2. **Vault**",
    ],
)
def test_the_ways_in_which_a_key_is_numbered(key):
    heist = imported(key + "\n")
    assert names(heist) == {"Hall", "Vault"} and link(heist, "Hall", "Vault").lock


def test_a_room_under_a_deeper_heading_is_not_lost():
    heist = imported("## 1. Hall\n### 1. Search it\n## 2. Den\n### 3. Closet\n## 4. Well\n")
    assert [each.name for each in heist.areas] == ["Hall", "Den", "Closet", "Well"]


@pytest.mark.parametrize("written", ["Vault (a ghoul)", "Vault: a ghoul", "Vault - a ghoul", "Vault—a ghoul"])
def test_an_aside_on_a_name_is_kept_from_players(written):
    key, chart = f"## 1. {written}\n## 2. Hall\n", f'graph LR\nA["{written}"] --> Hall\n'
    onto = rw.import_site(key, onto=imported(one_page_grid(2, 1)))
    for heist in (imported(key), imported(chart), imported(f"```mermaid\n{chart}```\n{key}"), onto):
        assert names(heist) == {"Vault", "Hall"} and "a ghoul" in area(heist, "Vault").notes


def test_an_inner_entrance_is_no_way_into_the_site():
    heist = imported("graph LR\nGate --> B[Entrance to the crypt] -.- C[Secret entrance]\n")
    assert [each.name for each in heist.areas if each.entrance] == ["Gate"]


@pytest.mark.parametrize(
    "chart",
    [
        "graph TD Hall-->Study",
        "graph TD\nHall--xStudy",
        "graph TD\nHall -->\n  Study",
        "graph TD\nHall\n  --> Study",
        "graph TD\naccDescr {\n  a small house\n}\nHall --> Study",
        "Notes\n\n::: mermaid\ngraph TD\nHall --> Study\n:::",
    ],
)
def test_rarer_spellings_of_mermaid(chart):
    assert [way.name for way in imported(chart + "\n").links] == ["Hall – Study"]
