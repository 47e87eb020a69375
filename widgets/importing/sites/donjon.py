"""donjon's random dungeons: a grid of bit masks, and prose on each room, door and corridor."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ...basics.dice_notation import read_dice
from ...basics.errors import RulesError
from ...basics.words import counted
from ...rules.model.heist import Lighting
from .findings import Findings, Foreign, Leaf, Many, Names, Options, Snare, Space, check_size, whole_text
from .grid_dungeon import Dungeon, Gate, Mark
from .squares import MOST_SQUARES, SIDES, Cell, beside

_FEET = 10
_USUAL_BITS = {
    "room": 2,
    "corridor": 4,
    "aperture": 32,
    "room_id": 0xFFC0,
    "arch": 0x10000,
    "door": 0x20000,
    "locked": 0x40000,
    "trapped": 0x80000,
    "secret": 0x100000,
    "portcullis": 0x200000,
    "stair_down": 0x400000,
    "stair_up": 0x800000,
}
_DOOR_TYPES = ("secret", "portcullis", "trapped", "locked", "door", "arch")
_WORDS = {"arch": "archway", "door": "plain door", "portcullis": "portcullis|portcullises"}
_LIGHT: dict[str, Lighting] = {"dark": "dark", "bright": "bright"}
_DICE = r"\d{0,2}d\d{1,3}(?:\s?[+-]\s?\d{1,3}(?!\d*d))?"
# As each edition writes it: “2d10 acid damage”, “Damage 3d6+4”, “Atk +10 ranged (1d6/x3)”, “20 ft. deep (2d6, fall)”.
_DAMAGE = (
    rf"\b({_DICE})(?: (?!rounds|turns|minutes|hours)\w+){{0,3}} damage",
    rf"\bdamage:? ({_DICE})",
    rf"\(({_DICE})\b(?! (?:rounds?|turns?|minutes?|hours?|days?|str|dex|con|int|wis|cha)\b)",
)
# An empty table may be written as null or as an empty list.
_Table = BeforeValidator(lambda value: value or {})
_List = BeforeValidator(lambda value: value or [])


class _Place(Foreign):
    row: int
    col: int


class _Door(_Place):
    type: str = ""
    desc: str = ""
    trap: Any = None
    secret: Any = None


class _Contents(Foreign):
    summary: Any = None
    detail: Annotated[dict[str, Any], _Table] = Field(default_factory=dict)


class _Room(Foreign):
    id: int
    contents: Annotated[_Contents, _Table] = _Contents.model_construct()
    doors: Annotated[dict[str, Many[_Door]], _Table] = Field(default_factory=dict)


class _Stairs(_Place):
    key: str = ""


class _Egress(_Place):
    dir: str = ""


class _Feature(Foreign):
    summary: Any = None
    detail: Any = None
    marks: Annotated[Many[_Place], _List] = Field(default_factory=list)


class _Settings(Foreign):
    name: str = ""
    bleed: int = 0
    dungeon_layout: str = ""


class _File(Foreign):
    cell_bit: dict[str, Annotated[int, Field(ge=0)]] = Field(default_factory=dict)
    cells: Many[Many[Annotated[int, Field(ge=0)]]]
    rooms: Many[_Room | None]
    settings: Annotated[_Settings, _Table] = _Settings.model_construct()
    details: Annotated[dict[str, Any], _Table] = Field(default_factory=dict)
    stairs: Annotated[Many[_Stairs], _List] = Field(default_factory=list)
    egress: Annotated[Many[_Egress], _List] = Field(default_factory=list)
    corridor_features: Annotated[dict[str, _Feature], _Table] = Field(default_factory=dict)
    wandering_monsters: Annotated[dict[str, Any], _Table] = Field(default_factory=dict)

    def cell(self, place: _Place) -> Cell:
        """`bleed` pads the grid, and no row or column that is given counts it."""
        return place.col + self.settings.bleed, place.row + self.settings.bleed


def _lines(prose: object) -> Iterator[str]:
    if isinstance(prose, list | dict):
        for each in prose.values() if isinstance(prose, dict) else prose:
            yield from _lines(each)
    elif prose and prose != "--":
        yield " ".join(whole_text(str(prose)).split())


def _text(prose: object) -> str:
    return " ".join(line if line[-1:] in ".!?" else f"{line}." for line in _lines(prose))


def _snare(prose: str, trigger: str = "enter") -> Snare:
    name = re.split(r"[:(;.]", prose)[0].strip() or "Trap"
    found = next(filter(None, (re.search(pattern, prose, re.I) for pattern in _DAMAGE)), None)
    with suppress(RulesError):
        if found and (damage := read_dice(found[1])).most > 0:
            return Snare(name, str(damage), trigger)
    return Snare(name, "", trigger)


def _is_trap(prose: str) -> bool:
    return bool(re.search(r"(?i)to disable|disable device|^[^:(]*\btrap\b|\dd\d+\W.{0,20}damage", prose))


def read(data: object, options: Options) -> Findings:
    file = _File.read(data)
    findings = Findings("donjon", file.settings.name, square=options.square or _FEET)
    bits = _USUAL_BITS | file.cell_bit
    check_size(sum(map(len, file.cells)), "squares", MOST_SQUARES)
    grid = {(x, y): mask for y, row in enumerate(file.cells) for x, mask in enumerate(row) if mask}
    lowest_bit = bits["room_id"] & -bits["room_id"] or 1
    numbers = {cell: (mask & bits["room_id"]) // lowest_bit for cell, mask in grid.items() if mask & bits["room"]}
    word = "Cave" if file.settings.dungeon_layout == "Cavernous" else "Room"
    spaces = {number: findings.add(Space(f"{word} {number}")) for number in sorted(set(numbers.values()) - {0})}
    check_size(len(spaces))
    findings.tally["room"] = len(spaces)
    rooms = {cell: spaces[number] for cell, number in numbers.items() if number}
    open_bits = bits["room"] | bits["corridor"] | bits["aperture"] | bits["stair_up"] | bits["stair_down"]
    floor = {cell for cell, mask in grid.items() if mask & open_bits}
    for room in filter(None, file.rooms):
        if room.id in spaces:
            _furnish(spaces[room.id], room)
        else:
            findings.left_out.append(f"Room {room.id}, which has no squares on the map.")
    types = {cell: kind for cell, mask in grid.items() for kind in reversed(_DOOR_TYPES) if mask & bits[kind]}
    gates = _gates(file, findings, types)
    Dungeon(findings, rooms, floor, gates, _marks(file, findings, floor | set(types))).add_passages_and_doors()
    light = _LIGHT.get(_text(file.details.get("illumination")).lower().partition(" ")[0].rstrip("."), "gloom")
    for space in findings.spaces:
        space.light = light
    findings.about[:0] = [f"{key.capitalize()}: {_text(prose)}" for key, prose in file.details.items() if prose]
    _wandering(file, findings)
    snares = [snare for space in findings.spaces for snare in space.snares]
    snares += [snare for door in findings.doors for snare in door.leaf.snares]
    findings.tally["trap"] = len(snares)
    if harmless := sum(not snare.damage for snare in snares):
        findings.guessed.append(f"No damage is given for {counted(harmless, 'trap')}. What they do is in your notes.")
    if any(room and "monster" in room.contents.detail for room in file.rooms):
        findings.guessed.append("Monsters and treasure are in your notes on each room, and are not patrols or things.")
    return findings


def _furnish(space: Space, room: _Room) -> None:
    detail = room.contents.detail
    space.notes += [f"{key.replace('_', ' ').capitalize()}: {_text(prose)}" for key, prose in detail.items() if prose]
    if not detail and room.contents.summary != "Empty":
        space.notes.append(_text(room.contents.summary))
    space.snares += [_snare(line) for line in _lines(detail.get("trap"))]
    # A trapped chest is sprung by opening it, which only the referee knows of.
    chest = (line for line in _lines(detail.get("hidden_treasure")) if _is_trap(line))
    space.snares += [_snare(line, "referee") for line in chest]
    for side, doors in room.doors.items():
        space.notes += [
            f"{side.capitalize()}: {_text([door.desc or door.type, door.secret, door.trap])}" for door in doors
        ]


def _gates(file: _File, findings: Findings, types: dict[Cell, str]) -> list[Gate]:
    """A door's type holds one fact about it, and its description holds the rest."""
    told = {file.cell(door): door for room in file.rooms if room for side in room.doors.values() for door in side}
    gates, shut = [], False
    for cell in types | told:
        door = told.get(cell) or _Door(row=0, col=0)
        kind = door.type if door.type in _DOOR_TYPES else types.get(cell, "door")
        words = set(re.findall(r"[a-z]+", door.desc.lower())) | {kind}
        trap = _text(door.trap) or ("Trapped door" if kind == "trapped" else "")
        leaf = Leaf(
            "portcullis" if "portcullis" in words else "arch" if kind == "arch" else "door",
            lock="locked" in words,
            secret="secret" in words,
            snares=(_snare(trap, "door"),) if trap else (),
        )
        gates.append(Gate(cell, leaf))
        findings.tally[_WORDS.get(kind, f"{kind} door")] += 1
        shut |= bool(words & {"stuck", "portcullis"})
    findings.tally["lock"] = sum(gate.leaf.lock for gate in gates)
    if shut:
        findings.guessed.append(
            "Stuck doors and portcullises are not locked. What it takes to force them is in your notes."
        )
    return gates


def _marks(file: _File, findings: Findings, floor: set[Cell]) -> list[Mark]:
    marks = []
    for egress in file.egress:
        cell = file.cell(egress)
        # It names the last square inside the map, and the corridor runs on through any door to the edge.
        while egress.dir in SIDES and (onward := beside(cell)[SIDES.index(egress.dir)]) in floor:
            cell = onward
        marks.append(Mark(cell, out=True, entrance=True))
    ways_in = bool(file.egress) or any(stairs.key == "up" for stairs in file.stairs)
    for stairs in file.stairs:
        note = f"Stairs lead {stairs.key or 'on'}, off the map."
        marks.append(Mark(file.cell(stairs), note, out=True, entrance=stairs.key == "up" or not ways_in))
    if file.stairs:
        findings.guessed.append("Stairs up are a way in and out, and stairs down are an exit.")
    for feature in file.corridor_features.values():
        prose = _text(feature.detail or feature.summary)
        marks += [Mark(file.cell(at), prose, _snare(prose) if _is_trap(prose) else None) for at in feature.marks]
    findings.tally.update({"way in|ways in": len(file.egress), "staircase": len(file.stairs)})
    findings.tally["corridor feature"] = len(file.corridor_features)
    return marks


def _wandering(file: _File, findings: Findings) -> None:
    names = Names(())
    for prose in filter(None, map(_text, file.wandering_monsters.values())):
        band = re.split(r"[;,]", re.sub(r"\s*\([^()]*\)", "", prose))[0].rstrip(".")
        # A mixed band keeps its numbers in its name.
        alike = re.fullmatch(r"([1-9]\d{0,2}|[1-9]d[1-9]\d?) x (.+)", band) if " and " not in band else None
        name, number = (alike[2], alike[1]) if alike else (band, "1")
        findings.wandering.append({"name": names.free(name), "number": number, "notes": prose})
    findings.tally["wandering monster"] = len(findings.wandering)
