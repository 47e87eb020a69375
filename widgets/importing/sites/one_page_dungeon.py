"""Watabou's One Page Dungeon: rooms, corridors and doors are all rectangles of squares."""

import re
from dataclasses import replace
from itertools import count, product
from math import floor, hypot
from typing import Annotated

import shapely
from pydantic import Field

from ...basics.words import counted
from .findings import Findings, Foreign, Leaf, Many, Options, Space, check_size
from .grid_dungeon import Dungeon, Gate, Mark
from .squares import MOST_SQUARES, Cell, Coordinate

_Span = Annotated[int, Field(ge=1, le=2000)]
_NO_DOOR, _ENTRANCE, _GATE, _STAIRS_DOWN = 0, 3, 5, 8
_DOORLESS = _NO_DOOR, _ENTRANCE, _STAIRS_DOWN
# What each type is called, what stands in it, and what had to be guessed.
_DOORS = {
    1: ("door", Leaf("door"), ""),
    2: ("archway", Leaf("arch"), ""),
    4: ("portcullis|portcullises", Leaf("portcullis", lock=True), "A portcullis is locked."),
    _GATE: ("double door", Leaf("double_door", lock=True), "The double door is locked."),
    6: ("secret door", Leaf("door", secret=True), ""),
    7: ("barred door", Leaf("door", barred=True), "A door's bar is on the side nearer the entrance."),
    9: ("flight of steps|flights of steps", Leaf("stairs"), ""),
}
_KEY = "Key"


class _Place(Foreign):
    x: Coordinate
    y: Coordinate


class _Rect(_Place):
    w: _Span
    h: _Span
    rotunda: bool = False


class _Door(_Place):
    dir: _Place
    type: int = 1


class _Spot(Foreign):
    x: float
    y: float


class _Note(Foreign):
    text: str = ""
    ref: str = ""
    pos: _Spot


class _File(Foreign):
    title: str = ""
    story: str = ""
    rects: Many[_Rect]
    doors: Many[_Door] = Field(default_factory=list)
    notes: Many[_Note] = Field(default_factory=list)
    columns: Many[object] = Field(default_factory=list)
    water: Many[_Place] = Field(default_factory=list)


def _cell(note: _Note) -> Cell:
    return floor(note.pos.x), floor(note.pos.y)


def read(data: object, options: Options) -> Findings:
    file = _File.read(data)
    findings = Findings("One Page Dungeon", file.title, about=[file.story] if file.story else [])
    feet = findings.scale(options, 10)
    check_size(sum(min(rect.w, rect.h) > 1 for rect in file.rects))
    check_size(sum(rect.w * rect.h for rect in file.rects), "squares of floor", MOST_SQUARES)
    rooms: dict[Cell, Space] = {}
    paved: set[Cell] = set()
    for rect in file.rects:
        cells = list(product(range(rect.x, rect.x + rect.w), range(rect.y, rect.y + rect.h)))
        paved.update(cells)
        if min(rect.w, rect.h) > 1 and (own := [cell for cell in cells if cell not in rooms]):
            room = findings.add(Space("Rotunda" if rect.rotunda else "Room"))
            rooms |= dict.fromkeys(own, room)
            if rect.rotunda and rect.w == rect.h:
                # Wide enough to meet both sides of a doorway.
                middle = shapely.Point((rect.x + rect.w / 2) * feet, (rect.y + rect.h / 2) * feet)
                room.shape = middle.buffer(hypot(rect.w, 1) / 2 * feet + 0.1, quad_segs=8)
    findings.tally["room"] = len(findings.spaces)
    _number(findings, rooms, file.notes)
    marks = [Mark(_cell(note), note.text) for note in file.notes]
    for room in dict.fromkeys(rooms[cell] for pool in file.water if (cell := (pool.x, pool.y)) in rooms):
        room.notes.append("There is water on the floor.")
    gates = _gates(file, findings, paved, marks, _find_key(file, findings, rooms))
    # A door's square is open only along its direction, whatever else it touches.
    jambs = {
        frozenset(((door.x, door.y), (door.x + door.dir.y * side, door.y + door.dir.x * side)))
        for door in file.doors
        for side in (-1, 1)
    }
    Dungeon(
        findings, rooms, paved | {(door.x, door.y) for door in file.doors}, gates, marks, jambs
    ).add_passages_and_doors()
    findings.tally["note"] = len(file.notes)
    if file.columns or file.water:
        findings.left_out.append("Columns and water are not drawn.")
    return findings


def _number(findings: Findings, rooms: dict[Cell, Space], notes: list[_Note]) -> None:
    """A room with a note has that note's number, as on the printed page."""
    refs = {rooms[_cell(note)]: note.ref for note in reversed(notes) if _cell(note) in rooms}
    taken = {note.ref for note in notes}
    spare = (number for number in map(str, count(1)) if number not in taken)
    for room in findings.spaces:
        refs[room] = refs.get(room) or next(spare)
        room.name += f" {refs[room]}"
    # A plan that is too small for names shows each area's place in the list.
    findings.spaces.sort(key=lambda room: (len(refs[room]), refs[room]))


def _find_key(file: _File, findings: Findings, rooms: dict[Cell, Space]) -> str:
    """Only a gate with one keyhole has a key, since a link cannot ask for several."""
    keys = [note for note in file.notes if re.search(r"\bkey\b", note.text)]
    keyhole = any(re.search(r"\bkeyhole\b", note.text) for note in file.notes)
    if not keyhole or len(keys) != 1 or _cell(keys[0]) not in rooms or all(door.type != _GATE for door in file.doors):
        return ""
    findings.things.append((_KEY, room := rooms[_cell(keys[0])]))
    findings.guessed.append(f"The key in {room.name} opens the double door.")
    return _KEY


def _gates(file: _File, findings: Findings, paved: set[Cell], marks: list[Mark], key: str) -> list[Gate]:
    """The doors. Those that lead off the map are added to `marks`."""
    gates = []
    guesses: dict[str, None] = {}
    for door in file.doors:
        cell, near, far = ((door.x + door.dir.x * n, door.y + door.dir.y * n) for n in (0, -1, 1))
        outer = near not in paved or far not in paved
        if door.type == _STAIRS_DOWN:
            findings.tally["staircase down|staircases down"] += 1
            marks.append(Mark(cell, "Stairs lead down, off the map.", out=True))
            guesses["Stairs down are an exit."] = None
        elif door.type == _ENTRANCE or outer:
            findings.tally["entrance"] += 1
            marks.insert(0 if cell == (0, 0) else len(marks), Mark(cell, out=True, entrance=True))
        if door.type not in _DOORLESS:
            word, leaf, guess = _DOORS.get(door.type, _DOORS[1])
            findings.tally[word] += 1
            guesses[guess] = None
            gates.append(Gate(cell, replace(leaf, key=key) if door.type == _GATE else leaf, near))
    findings.guessed += filter(None, guesses)
    if unknown := sum(door.type not in (*_DOORS, *_DOORLESS) for door in file.doors):
        findings.guessed.append(f"{counted(unknown, 'door')} of an unknown type, taken as plain.")
    return gates
