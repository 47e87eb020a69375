"""Each limit that the manual states, at it and just past it, in a process with a cap on memory and time.

Words in REFEREE_LIMITS choose the rows that have them.
"""

import json
import multiprocessing
import os
import pickle
import resource
import tempfile
import warnings
from collections.abc import Callable
from io import BytesIO
from random import Random
from time import process_time
from typing import NamedTuple

from long_game import game_of_steps
from site_files import as_bytes, cottage, donjon, house_grid, keyed_grid, storey, universal
from table import take_in

import referee_widgets as rw
from referee_widgets.storage import game_files, pictures, toml_files

from .measuring import amount, heading, row

CAP_BYTES, CAP_SECONDS = 1_500_000_000, 90
MOST_MEGABYTES, MOST_SECONDS, MOST_TO_REFUSE = 500, 30, 5
# What a kernel has loaded by the time that it meets any of these.
LOADED = [__name__, "referee_widgets.ui.prepare.heist_editor", "referee_widgets.ui.play.round_tracker", "numpy"]


class Limit(NamedTuple):
    """`make` gives an input of a size, in a process of its own, and `job` is what the product does with it."""

    make: Callable
    job: Callable
    at: int
    past: int = 0


def rows_of(count, **fields):
    return [
        {"name": f"{fields.get('name', 'Row')} {n}"} | {k: v for k, v in fields.items() if k != "name"}
        for n in range(count)
    ]


def heist_file(areas=30, links=0, **parts):
    """A strip of rooms, with further links to those that are 2, 3 or more along."""
    names = [f"Room {n}" for n in range(areas)]
    pairs = [(names[n], names[n + step]) for step in range(1, 7) for n in range(areas - step)][: links or areas - 1]
    rooms = [{"name": name, "entrance": name == names[0], "exit": name == names[0]} for name in names]
    rooms[0] |= parts.pop("first", {})
    heist = {
        "name": "Large",
        "goal": {"area": names[-1]},
        "areas": rooms,
        "links": [{"a": x, "b": y} for x, y in pairs],
    }
    return toml_files.dump(heist | parts).encode()


def done(panel, handler, /, **arguments):
    panel.do(handler, **arguments)
    if panel.notice and panel.notice.bad:
        raise (Exception if "Something went wrong" in panel.notice.text else rw.RulesError)(panel.notice.text)
    assert "Something went wrong" not in panel.html


def prepare_and_play(content):
    done(editor := rw.HeistEditor(), "import", name="large.toml", content=content)
    done(editor, "play")
    done(rw.RoundTracker(editor.desk), "act", kind="referee_turn")


def patrols(count, stops=100, circuit=12):
    route = [f"Room {1 + min(n, stops - n) % 60}" for n in range(stops)]
    return heist_file(70, patrols=rows_of(count, route=route, circuit=circuit))


def outline(points):
    from math import cos, sin, tau

    return heist_file(
        2, first={"shape": [[900 * cos(tau * n / points), 900 * sin(tau * n / points)] for n in range(points)]}
    )


def image(kind, pixels, mode="RGB", noisy_bytes=0, **how):
    import numpy as np
    from PIL import Image

    width = 6000 if pixels <= 90_000_000 else 20_000
    drawn = Image.new(mode, (width, -(-pixels // width)), "tan")
    if rows := noisy_bytes // (3 * width):
        drawn.paste(Image.fromarray(np.random.default_rng(1).integers(0, 256, (rows, width, 3), np.uint8)))
    drawn.save(file := BytesIO(), kind, **({"PNG": {"compress_level": 2}, "WEBP": {"method": 0}}.get(kind, {}) | how))
    return file.getvalue()


def keep_picture(content):
    pictures.keep("map", content)


def heist_of_bytes(size):
    """With pictures of 12 MB or less, as large as those that are kept."""
    import base64

    contents = [image("PNG", 6_000_000 + 6000 * n, noisy_bytes=size * 3 // 4 // 5 - 150_000) for n in range(5)]
    floors = [{"level": n, "picture": pictures.id_of(each), "box": [0, 0, 100, 20]} for n, each in enumerate(contents)]
    packed = b"".join(b"%s = '%s'\n" % (pictures.id_of(each).encode(), base64.b64encode(each)) for each in contents)
    return (heist_file(floors=floors) + b"\n[pictures]\n" + packed).ljust(size, b"\n")


def game_of_bytes(size):
    if size > game_files.MOST_BYTES:
        return Random(1).randbytes(size)
    heist = take_in(rw.Desk().heists, "large.toml", heist_of_bytes(size))
    return game_files.pack(rw.Game(heist).save)


def import_game(content):
    done(rw.SavedGames(rw.Desk()), "import", name="large.thiefgame", content=content)


def play_with(sheets):
    (desk := rw.Desk()).party.save([rw.Character(**sheet) for sheet in sheets])
    done(tracker := rw.RoundTracker(desk), "move", to="Yard")
    done(tracker, "act", kind="referee_turn")


def rules_file(skills=7, levels=14, traps=0):
    table = {
        f"skill_{n}": {"name": f"Skill {n}", "values": [min(99, 10 + k) for k in range(levels)]}
        for n in range(skills - 7)
    }
    pits = {f"pit_{n}": {"name": f"Pit {n}"} for n in range(max(0, traps - len(rw.ruleset().traps.table)))}
    return toml_files.dump({"name": "Large", "extends": "bx", "skills": table, "traps": {"table": pits}}).encode()


def open_rules(content):
    done(editor := rw.RulesEditor(), "import", name="large.toml", content=content)
    done(editor, "page", page="Traps")


def table_rows(rows=15, columns=2):
    """A table of skills, and then filler."""
    table = [["Level", "Open Locks"], *([n, f"{10 + n}%"] for n in range(1, 15))]
    return table + [["filler"] * columns for _ in range(rows - 15)]


def as_csv(rows):
    return "\n".join(",".join(map(str, each)) for each in rows).encode()


def workbook(sheets=1, rows=15, columns=2):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for _ in range(sheets):
        sheet = book.create_sheet()
        for each in table_rows(rows, columns):
            sheet.append(each)
    book.save(file := BytesIO())
    return file.getvalue()


def web_page(tables, rows=15, columns=2):
    cells = "".join(
        "<tr>" + "".join(f"<td>{cell}"[:15].replace("filler", "x") for cell in each)
        for each in table_rows(rows, columns)
    )
    return (f"<table>{cells}</table>" * tables).encode()


def read_table(content):
    done(rw.RulesEditor(), "read_table", name="large", content=content)


def hand_odds(asked):
    hand, attempts = asked
    rw.hand_odds(rw.ruleset("cards").variant("Large", hand=hand), attempts=attempts)


def dice_skill(dice):
    skill = {"mechanic": "dice", "dice": dice, "succeeds": ">= N", "values": list(range(400, 500))}
    rw.odds(rw.ruleset().variant("Large", skills={"climb": skill}))


def dice_odds(dice):
    rw.dice_odds(dice)


def import_site(content):
    rw.import_site(content)


def chart(areas, links):
    pairs = [(n, n + step) for step in range(1, 7) for n in range(areas - step)][:links]
    return ("```mermaid\ngraph TD\n" + "\n".join(f"R{x} --- R{y}" for x, y in pairs) + "\n```").encode()


def tower(floors):
    stairs = [[(0, 0, True)] * (n < floors - 1) + [(0, 0, False)] * (n > 0) for n in range(floors)]
    return as_bytes(
        house_grid(2, 1) | {"floors": [storey(n, "AA", {"A": "Room"}, stairs=stairs[n]) for n in range(floors)]}
    )


def one_room(squares):
    return as_bytes(donjon([["1"] * 400] * (squares // 400)))


def walls(corners=0, portals=0):
    """A room with one jagged wall, or with a row of doors in it."""
    jagged = [(1 + n / 1000, 1 + n % 2 / 100) for n in range(corners - 4)] if corners else [(1, 1), (200, 1)]
    doors = [((2 + n % 100 * 1.5, 2 + n // 100), (3 + n % 100 * 1.5, 2 + n // 100)) for n in range(portals)]
    return as_bytes(universal([[*jagged, (200, 1), (200, 60), (1, 60), (1, 1)]], doors, (202, 62)))


def simulate(runs):
    done(compare := rw.Comparison("bx", "odnd"), "simulate", runs=str(runs))
    done(compare, "cancel")


LIMITS = {
    "Heist: areas": Limit(heist_file, prepare_and_play, 500),
    "Heist: links": Limit(lambda n: heist_file(500, n), prepare_and_play, 2000),
    "Heist: patrols of 100 stops": Limit(patrols, prepare_and_play, 200),
    "Heist: stops": Limit(lambda n: patrols(1, stops=n), prepare_and_play, 100),
    "Heist: rounds in a circuit": Limit(lambda n: patrols(1, circuit=n), prepare_and_play, 12),
    "Heist: hazards": Limit(lambda n: heist_file(hazards=rows_of(n, area="Room 5")), prepare_and_play, 500),
    "Heist: things": Limit(lambda n: heist_file(things=rows_of(n, area="Room 0")), prepare_and_play, 1000),
    "Heist: wandering rows": Limit(lambda n: heist_file(wandering=rows_of(n)), prepare_and_play, 100),
    "Heist: characters of text": Limit(lambda n: heist_file(first={"text": "x" * n}), prepare_and_play, 20_000),
    "Heist: floors": Limit(lambda n: heist_file(floors=[{"level": k} for k in range(n)]), prepare_and_play, 40),
    "Heist: points in an outline": Limit(outline, prepare_and_play, 2000),
    "Heist: bytes of TOML": Limit(heist_of_bytes, prepare_and_play, 80_000_000),
    "Picture: pixels of PNG": Limit(lambda n: image("PNG", n, "RGBA"), keep_picture, 60_000_000),
    "Picture: pixels of JPEG": Limit(lambda n: image("JPEG", n), keep_picture, 60_000_000),
    "Picture: pixels of progressive JPEG": Limit(
        lambda n: image("JPEG", n, progressive=True, subsampling=0), keep_picture, 39_996_000, 40_000_001
    ),
    "Picture: pixels of WebP": Limit(lambda n: image("WEBP", n), keep_picture, 60_000_000),
    "Picture: bytes": Limit(
        lambda n: image("PNG", 39_996_000, noisy_bytes=n - 2_000_000).ljust(n, b"\0"), keep_picture, 60_000_000
    ),
    "Game: characters": Limit(lambda n: rows_of(n), play_with, 50),
    "Game: level": Limit(lambda n: rows_of(1, level=n), play_with, 100),
    "Game: steps in a file": Limit(game_of_steps, import_game, 100_000),
    "Game: bytes in a file": Limit(game_of_bytes, import_game, 80_000_000),
    "Rules: skills of 100 levels": Limit(lambda n: rules_file(n, 100), open_rules, 40),
    "Rules: levels": Limit(lambda n: rules_file(8, n), open_rules, 100),
    "Rules: traps": Limit(lambda n: rules_file(traps=n), open_rules, 200),
    "Table: bytes": Limit(lambda n: as_csv(table_rows()).ljust(n, b"\n"), read_table, 2_000_000),
    "Table: rows of 200 columns": Limit(lambda n: as_csv(table_rows(n, 200)), read_table, 1000),
    "Table: columns": Limit(lambda n: as_csv(table_rows(20, n)), read_table, 200),
    "Table: sheets": Limit(workbook, read_table, 30),
    "Table: rows of a workbook, up to 10 MB unpacked": Limit(lambda n: workbook(1, n, 200), read_table, 800, 1000),
    "Table: tables in a page": Limit(web_page, read_table, 200),
    "Table: cells in a page": Limit(lambda n: web_page(2, n // 400, 200), read_table, 200_000, 210_000),
    "Hand: limit, without the trade": Limit(lambda n: ({"bust_above": n, "trade": False}, 1), hand_odds, 60),
    "Hand: limit, with the trade": Limit(lambda n: ({"bust_above": n}, 1), hand_odds, 32, 36),
    "Hand: attempts": Limit(lambda n: ({}, n), hand_odds, 50),
    "Dice: dice of 1,000 sides": Limit(lambda n: f"{n}d1000", dice_odds, 100),
    "Dice: sides": Limit(lambda n: f"100d{n}", dice_odds, 1000),
    "Dice: sides, where some are kept": Limit(lambda n: f"20d{n}kh10", dice_odds, 100),
    "Dice: terms, up to 500 characters": Limit(lambda n: " + ".join(["1d1000"] * n), dice_odds, 55),
    "Dice: percent that explode": Limit(lambda n: "d20!>1" if n == 95 else f"d100!>{100 - n}", dice_odds, 95),
    "Dice: in a skill": Limit(lambda n: f"{n}d20", dice_skill, 50),
    "Site: bytes": Limit(
        lambda n: as_bytes(cottage(image=image("PNG", 24_000_000, noisy_bytes=58_000_000))).ljust(n),
        import_site,
        90_000_000,
    ),
    "Site: values": Limit(
        lambda n: as_bytes(cottage(objects_line_of_sight=[[{"x": 2, "y": 2}] * (n // 2 - 500)])),
        import_site,
        1_000_000,
        1_001_001,
    ),
    "Site: values that are all wrong": Limit(lambda n: as_bytes(cottage(lights=[{}] * n)), import_site, 0, 999_000),
    "Site: characters of Markdown": Limit(
        lambda n: (keyed_grid(25, 20).replace("Dust, and", "Dust, *and* " * 320)).ljust(n).encode(),
        import_site,
        2_000_000,
    ),
    "Site: pixels of PNG": Limit(lambda n: as_bytes(cottage(image=image("PNG", n))), import_site, 300_000_000),
    "Site: areas": Limit(lambda n: chart(n, n - 1), import_site, 500),
    "Site: links": Limit(lambda n: chart(500, n), import_site, 2000),
    "Site: floors": Limit(tower, import_site, 40),
    "Site: squares": Limit(one_room, import_site, 200_000, 200_400),
    "Site: corners of wall": Limit(walls, import_site, 100_000),
    "Site: lights": Limit(
        lambda n: as_bytes(
            cottage(lights=[{"position": {"x": 2 + k % 100 / 50, "y": 2 + k / n}, "range": 3} for k in range(n)])
        ),
        import_site,
        10_000,
    ),
    "Site: portals": Limit(lambda n: walls(portals=n), import_site, 5000),
    "Compare: runs, until Cancel": Limit(int, simulate, 100_000),
}


def _make(what, size, folder):
    os.environ["REFEREE_DATA_DIR"] = f"{folder}/making"
    with open(f"{folder}/input", "wb") as file:
        pickle.dump(LIMITS[what].make(size), file)


def _try(what, folder):
    os.environ |= {"REFEREE_DATA_DIR": f"{folder}/data", "REFEREE_CACHE_DIR": f"{folder}/cache"}
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))
    warnings.simplefilter("ignore")
    with open(f"{folder}/input", "rb") as file:
        given = pickle.load(file)
    start, refusal = process_time(), ""
    try:
        LIMITS[what].job(given)
    except rw.RulesError as error:
        refusal = str(error)
    with open(f"{folder}/result", "w") as file:
        json.dump([process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000, refusal], file)


def measure(processes, what, size):
    """Its seconds of processor time, its peak in megabytes, and its refusal. One that fails takes the caps."""
    with tempfile.TemporaryDirectory() as folder:
        for step, given in ((_make, (what, size, folder)), (_try, (what, folder))):
            (process := processes.Process(target=step, args=given)).start()
            process.join()
            if process.exitcode:
                return CAP_SECONDS, CAP_BYTES / 1e6, f"failed in {step.__name__} ({process.exitcode})"
        with open(f"{folder}/result") as file:
            return json.load(file)


def run():
    heading("The limits")
    (processes := multiprocessing.get_context("forkserver")).set_forkserver_preload(LOADED)
    for what, limit in LIMITS.items():
        if not any(words in what for words in os.environ.get("REFEREE_LIMITS", "").split("|")):
            continue
        for size, most in ((limit.at, MOST_SECONDS), (limit.past or limit.at + 1, MOST_TO_REFUSE)):
            seconds, megabytes, refusal = measure(processes, what, size)
            met = seconds <= most and megabytes < MOST_MEGABYTES and bool(refusal) == (size > limit.at)
            wanted = f"{'refused' if size > limit.at else 'done'} in {most} s and {MOST_MEGABYTES} MB"
            row(f"{what}, {size:,}", f"{amount(seconds)}, {megabytes:.0f} MB", refusal[:150], wanted, met)
