"""Whatever a file holds, it gives a site that can be played or a RulesError."""

import json
from contextlib import suppress
from random import Random

import pytest
from pydantic import ValidationError
from site_files import GRIDS, KEYED, as_bytes, cottage, donjon, house, one_page, one_page_grid, picture, universal

import referee_widgets as rw
from referee_widgets.importing.sites.limits import MOST_BYTES

from .checks import imported
from .test_donjon import DOORS, VAULTS

SAMPLES = {
    "One Page Dungeon": one_page_grid(3, 2),
    "Dwellings": house() | {"spiral": {"cell": {"i": 1, "j": 1}, "dir": "s"}},
    "donjon": donjon(
        VAULTS,
        DOORS,
        {1: {"detail": {"trap": ["Pit (1d6 damage)"]}}},
        egress=[{"row": 4, "col": 3, "dir": "south"}],
        wandering_monsters={"1": "2 x Rat"},
    ),
    "Universal VTT": cottage(lights=[{"position": {"x": 4, "y": 4}, "range": 5}]),
}
ODD = [
    None,
    "",
    " ",
    "x",
    "\ud800",
    -1,
    0,
    1,
    2,
    3,
    5,
    7,
    0.5,
    1e99,
    10**30,
    float("nan"),
    True,
    [],
    {},
    [[]],
    "é" * 300,
]


def slots(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from slots(data[key])


@pytest.mark.parametrize("kind", SAMPLES)
def test_fuzzed_json(kind):
    sites = 0
    for seed in range(200):
        random, data = Random(seed), json.loads(json.dumps(SAMPLES[kind]))
        for _ in range(random.randint(1, 4)):
            holder, key = random.choice(list(slots(data)))
            if (roll := random.random()) < 0.2:
                del holder[key]
            elif roll < 0.7 and isinstance(holder[key], int | float):
                holder[key] += random.randint(-3, 3)
            else:
                holder[key] = json.loads(json.dumps(random.choice(ODD)))
        with suppress(rw.RulesError):
            sites += bool(imported(data))
    assert sites > 20


def test_fuzzed_markdown():
    bits = [
        "-->",
        "[",
        "]",
        '"',
        "|",
        "\n",
        "&",
        "## 2",
        "```",
        "subgraph A1\n",
        "end\n",
        "|barred|",
        "|one-way|",
        "\0",
        "#0;",
    ]
    sites = 0
    for seed in range(300):
        random, text = Random(seed), KEYED
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(bits) + text[at + random.randint(0, 5) :]
        with suppress(rw.RulesError):
            sites += bool(imported(text.encode(), one_way=bool(seed % 2)))
    assert sites > 50


@pytest.mark.parametrize("seed", range(60))
def test_any_grid_keeps_its_locks_and_secrets(seed):
    random = Random(seed)
    sketch = [[random.choice("  ....") for _ in range(13)] for _ in range(13)]
    rooms = [(y, x) for y in (1, 5, 9) for x in (1, 5, 9)]
    for n, (y, x) in enumerate(rooms, 1):
        for dy in range(-1, 2):
            sketch[y + dy][x - 1 : x + 2] = "   "
        sketch[y][x] = str(n)
        sketch[y][x + 1], sketch[y][x + 2], sketch[y + 1][x], sketch[y + 2][x] = random.choice("+LSTA"), ".", "+", "."
    heist, signs = imported(donjon(sketch)), "".join(map("".join, sketch))
    assert sum(way.lock for way in heist.links) == signs.count("L")
    assert sum(way.secret for way in heist.links) == signs.count("S")
    assert len(heist.hazards) == signs.count("T")


@pytest.mark.parametrize("seed", range(40))
def test_any_walls(seed):
    random = Random(seed)

    def point():
        return random.randint(-2, 26) / 2, random.randint(-2, 18) / 2

    walls = [[point() for _ in range(random.randint(0, 6))] for _ in range(random.randint(1, 6))]
    assert imported(universal(walls, [(point(), point()) for _ in range(seed % 5)]), sealed=bool(seed % 2)).areas


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_file_that_is_cut_short_says_so(kind):
    content = json.dumps(SAMPLES[kind] | {"title": "Café ☠"}, ensure_ascii=False).encode()
    for end in [*range(1, len(content), 7), *range(len(content) - 12, len(content))]:
        with pytest.raises(rw.RulesError, match="cut short"):
            rw.import_site(content[:end])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (picture(), "only a picture"),
        (b"%PDF-1.7", "PDF"),
        (b'{"type": "FeatureCollection"}', "not a map"),
        (b"Dear diary", "numbered headings"),
        (b'{"rects": [}, "doors": []}', "line 1, column 12"),
        (b'{"rects": ' + b"[" * 100_000, "nested"),
        (b'name = "Mill"\n# 1. Yard\n[[areas]]\n', "heist file"),
        (b"```mermaid\ngraph TD\nA-->B\n", "cut short"),
        (b"graph TD\nA[Hall] --> B[Stu", "cut short"),
        (as_bytes(cottage() | {"image": "AAAA" * 9}), "damaged"),
        (as_bytes(one_page([(0, 0, 1500, 1500)], [])), "at most 200,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(content, cause):
    with pytest.raises(rw.RulesError, match=cause):
        rw.import_site(content)


def test_a_file_past_the_limit(tmp_path):
    with (path := tmp_path / "huge.dd2vtt").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(rw.RulesError, match=r"huge\.dd2vtt.*limit of 90 MB"):
        rw.import_site(path)


@pytest.mark.parametrize("kind", GRIDS)
def test_a_large_site_is_whole_and_one_too_large_says_so(kind):
    assert len(imported(GRIDS[kind](20, 10)).areas) >= 200
    with pytest.raises(rw.RulesError, match=r"has 5\d\d rooms.*at most 500"):
        rw.import_site(GRIDS[kind](26, 20))


@pytest.mark.parametrize("kind", GRIDS)
def test_the_contents_tell_the_format_and_the_site_saves_whole(kind, tmp_path):
    (path := tmp_path / "old_mill.txt").write_bytes(b"\xef\xbb\xbf" + GRIDS[kind](3, 2))
    reading = rw.read_site(path)
    rw.save_heist(reading.heist)
    assert reading.format == kind and rw.heist(reading.heist.name) == reading.heist


def test_only_the_first_of_many_bad_rows_is_looked_at():
    with pytest.raises(rw.RulesError, match=r"lights › no\. 1 › position") as refusal:
        imported(cottage(lights=[{}] * 1000))
    cause = refusal.value
    while not isinstance(cause, ValidationError):
        cause = cause.__context__
    assert cause.error_count() == 1
