"""Small files in other people's formats, made from sketches."""

import base64
import json
from io import BytesIO

from PIL import Image


def as_bytes(data):
    return json.dumps(data).encode()


def _rect(x, y, w=1, h=1, **more):
    return {"x": x, "y": y, "w": w, "h": h, **more}


def one_page(rooms, doors, corridors=(), notes=(), **more):
    """A room or corridor is (x, y, w, h), a door (x, y, dx, dy, type), and a note (x, y, ref, text)."""
    return {
        "version": "1.2.5",
        "title": "Hall of Moths",
        "story": "The moths ate the abbot.",
        "rects": [_rect(*each) for each in (*rooms, *corridors)] + [_rect(x, y) for x, y, *_ in doors],
        "doors": [{"x": x, "y": y, "dir": {"x": dx, "y": dy}, "type": kind} for x, y, dx, dy, kind in doors],
        "notes": [{"text": text, "ref": ref, "pos": {"x": x + 0.5, "y": y + 0.5}} for x, y, ref, text in notes],
        "columns": [],
        "water": [],
    } | more


def one_page_grid(columns, rows):
    """Rooms of 3 by 3, with corridors of 3 squares to the east and south."""
    spots = [(6 * x - 1, 6 * y + 1) for y in range(rows) for x in range(columns)]
    doors, corridors = [(0, 0, 0, 1, 3)], []
    for n, (x, y) in enumerate(spots):
        if n % columns < columns - 1:
            doors += [(x + 3, y + 1, 1, 0, (1, 2, 6, 4)[n % 4]), (x + 5, y + 1, 1, 0, 0)]
            corridors.append((x + 4, y + 1))
        if n // columns < rows - 1:
            doors += [(x + 1, y + 3, 0, 1, 1), (x + 1, y + 5, 0, 1, 0)]
            corridors.append((x + 1, y + 4))
    return one_page([(x, y, 3, 3) for x, y in spots], doors, corridors, [(*spots[-1], "1", "A chest of teeth.")])


_BITS = {"room": 2, "corridor": 4, "aperture": 32, "room_id": 0xFFC0, "arch": 0x10000, "door": 0x20000}
_BITS |= {"locked": 0x40000, "trapped": 0x80000, "secret": 0x100000, "portcullis": 0x200000}
_DOORS = {"+": "door", "L": "locked", "T": "trapped", "S": "secret", "P": "portcullis", "A": "arch"}


def donjon(sketch, doors=None, contents=None, bleed=0, **more):
    """A digit is a room, a dot a corridor, and + L T S P A are doors. `doors` has more on each, by (row, column).

    A sketch may also be rows of such signs, with any number for a room.
    """
    rows = sketch.strip("\n").split("\n") if isinstance(sketch, str) else sketch
    cells = [[0] * (max(map(len, rows)) + 2 * bleed) for _ in range(len(rows) + 2 * bleed)]
    signs = {(y, x): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
    rooms = {int(sign): {} for sign in signs.values() if sign.isdigit()}
    for (y, x), sign in signs.items():
        mask = 2 | int(sign) << 6 if sign.isdigit() else 4 if sign == "." else 0
        if sign in _DOORS:
            mask = 4 | _BITS[_DOORS[sign]]
            door = {"row": y, "col": x, "type": _DOORS[sign], "desc": "Unlocked Iron Door"} | (doors or {}).get(
                (y, x), {}
            )
            for side, beside in (
                ("south", (y - 1, x)),
                ("north", (y + 1, x)),
                ("east", (y, x - 1)),
                ("west", (y, x + 1)),
            ):
                if signs.get(beside, "").isdigit():
                    rooms[int(signs[beside])].setdefault(side, []).append(door)
        cells[y + bleed][x + bleed] = mask
    listed = [
        {"id": n, "doors": rooms[n], "contents": (contents or {}).get(n, {"summary": "Empty"})} for n in sorted(rooms)
    ]
    settings = {"name": "The Damp Vaults", "bleed": bleed}
    return {"cell_bit": _BITS, "cells": cells, "rooms": [None, *listed], "settings": settings, "details": {}} | more


def donjon_grid(columns, rows):
    """Rows of rooms, each with a door on the corridor below it. One corridor joins those."""
    sketch = []
    for y in range(rows):
        sketch += [[".", " ", *(sign for x in range(columns) for sign in [str(y * columns + x + 1)] * 3 + [" "])]] * 3
        sketch += [[".", " ", *(sign for x in range(columns) for sign in (" ", "+LT+"[x % 4], " ", " "))]]
        sketch += [["."] * (4 * columns), ["."]]
    return donjon(sketch, stairs=[{"row": 0, "col": 0, "key": "up"}])


def edge(i, j, side):
    return {"cell": {"i": i, "j": j}, "dir": side}


def storey(level, sketch, names, doors=(), windows=(), stairs=()):
    """Each letter of the sketch is a room. A door is (i, j, side, type), and a stair (i, j, up)."""
    cells = {}
    for i, row in enumerate(sketch.split()):
        for j, letter in enumerate(row):
            cells.setdefault(letter, []).append({"i": i, "j": j})
    return {
        "level": level,
        "rooms": [({"name": name} if name else {}) | {"cells": cells[letter]} for letter, name in names.items()],
        "doors": [{"edge": edge(i, j, side)} | ({"type": kind} if kind else {}) for i, j, side, kind in doors],
        "windows": [edge(*each) for each in windows],
        "stairs": [edge(i, j, "n") | {"up": up} for i, j, up in stairs],
    }


def house():
    ground = storey(
        0,
        "hhk hhk",
        {"h": "Hall", "k": "Kitchen"},
        doors=[(0, 1, "e", "REGULAR")],
        windows=[(0, 0, "w"), (0, 2, "e"), (1, 2, "e")],
        stairs=[(0, 0, True), (1, 2, False)],
    )
    doors = [(0, 0, "e", ""), (1, 1, "e", "DOORWAY")]
    upper = storey(1, "hab hab", {"h": "Hall", "a": "Bedroom", "b": "Bedroom"}, doors, [(0, 2, "n")], [(0, 0, False)])
    cellar = storey(-1, "ccc ccc", {"c": ""}, stairs=[(1, 2, True)])
    return {"floors": [ground, upper, cellar], "exit": edge(1, 0, "s")}


def house_grid(columns, rows):
    spots = [(i, j) for i in range(rows) for j in range(columns)]
    doors = [{"edge": edge(i, j, "w" if j else "n"), "type": "REGULAR"} for i, j in spots[1:]]
    rooms = [{"name": "Cell", "cells": [{"i": i, "j": j}]} for i, j in spots]
    floor = {
        "level": 0,
        "rooms": rooms,
        "doors": doors,
        "windows": [edge(i, 0, "w") for i in range(rows)],
        "stairs": [],
    }
    return {"floors": [floor], "exit": edge(0, 0, "n")}


def picture(width=80, height=60, kind="PNG"):
    Image.new("RGB", (width, height), (180, 160, 120)).save(file := BytesIO(), kind)
    return file.getvalue()


def universal(walls, portals, size=(12, 8), origin=(0, 0), image=None, **more):
    """Points are from the picture's corner. A portal is its two ends, and perhaps whether it is closed."""

    def point(x, y):
        return {"x": x + origin[0], "y": y + origin[1]}

    return {
        "format": 0.3,
        "resolution": {"map_origin": point(0, 0), "map_size": {"x": size[0], "y": size[1]}, "pixels_per_grid": 10},
        "line_of_sight": [[point(*each) for each in wall] for wall in walls],
        "portals": [{"bounds": [point(*a), point(*b)], "closed": all(closed)} for a, b, *closed in portals],
        "lights": [],
        "image": base64.b64encode(image or picture(10 * size[0], 10 * size[1])).decode(),
    } | more


def cottage(**more):
    """Two rooms in a field, with a front door, a door between them, and a window in the east wall."""
    walls = [
        [(2, 3), (2, 2), (10, 2), (10, 3.1)],
        [(10, 3.9), (10, 6), (2, 6), (2, 4)],
        [(6, 2), (6, 3)],
        [(6, 4), (6, 6)],
    ]
    return universal(walls, [((2, 3), (2, 4)), ((6, 3), (6, 4)), ((10, 3.1), (10, 3.9))], **more)


def universal_grid(columns, rows, **more):
    walls, portals = [[(1, 1), (1 + 4 * columns, 1)]], []
    for y in range(1, 4 * rows, 4):
        walls.append([(1 + 4 * columns, y), (1 + 4 * columns, y + 4), (1, y + 4)])
        for x in range(1, 4 * columns, 4):
            walls += [[(x, y), (x, y + 1)], [(x, y + 2), (x, y + 4)]]
            portals.append(((x, y + 1), (x, y + 2)))
    return universal(walls, portals, (4 * columns + 2, 4 * rows + 2), **more)


KEYED = """# The Toll House

The keeper is a ghost.

```mermaid
flowchart LR
    A1[Gate] --> A2[Room 2]
    A2 <---> A3("Keeper's room") & A4
    A3 -- locked, 60 ft --> A5[(Strongroom)]
    A4 -.- A5
```

## Key

### 1. Gate
Rusted open.

### 2. Guard room
Two sleepers.

#### Treasure
A tin whistle.

### 4.
> [!trap] A loose flag
"""


def keyed_grid(columns, rows):
    count = columns * rows
    chart = "\n".join(f"R{n // 2 + 1} --> R{n + 1}" for n in range(1, count))
    key = "\n".join(f"## {n + 1}. Vault of {n} echoes\nDust, and more dust." for n in range(count))
    return f"```mermaid\ngraph TD\n{chart}\n```\n{key}\n"


GRIDS = {
    "One Page Dungeon": lambda *size: as_bytes(one_page_grid(*size)),
    "Dwellings": lambda *size: as_bytes(house_grid(*size)),
    "donjon": lambda *size: as_bytes(donjon_grid(*size)),
    "Universal VTT": lambda *size: as_bytes(universal_grid(*size)),
    "Markdown": lambda *size: keyed_grid(*size).encode(),
}
