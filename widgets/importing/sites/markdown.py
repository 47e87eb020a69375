"""A referee's notes in Markdown: Mermaid flowcharts as areas and links, and numbered headings as the room key."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from markdown_it import MarkdownIt

from ...basics.errors import RulesError
from ...basics.floor_plans import Sign
from ...basics.names import plain
from ...basics.words import counted, listed
from ...rules.model.heist import OFF_SITE, Heist, with_areas_renamed
from . import mermaid
from .findings import Doorway, Findings, Leaf, Names, Options, Reading, Space, check_size, fitted_notes

MOST_CHARACTERS = 2_000_000
_LONGEST_HEADING, _RUN_IN_DEPTH = 1000, 7
_ROOM = r"(?:room|area|location|chamber|cave)"
# As in 12, 3a, B2, GF-4, and 2.1 or 2-1 for a room on a level.
_NUMBER = r"(?:[A-Z]{1,2}-?)?\d{1,3}(?:[.–-]\d{1,3})?[a-z]?"
_NUMBERED = re.compile(
    rf"[^\w]{{0,6}}?(?:(?i:{_ROOM})s?\s*)?[#(\[]?(?P<number>{_NUMBER})(?:\s*(?:,|&|and)\s*{_NUMBER})*"
    r"(?:$|\s*[.:)\]–—-]+(?!\d)\s*|(?P<bare>\s+))(?P<name>.*)",
    re.S,
)
_NUMBER_LAST = re.compile(rf"(.*\S)\s*[(\[](?:(?i:{_ROOM})\s*)?#?({_NUMBER})[)\]]")
# What follows a name is about the room, as in “Vault (trapped)”. What follows a number is still its name.
_ASIDE = re.compile(r"(?<=\S) [(\[]|(?<=[^\d\s])(?::| [–—-]+) |(?<=[^\d\s])—")
_WAY_IN = re.compile(r"(?i)(?<!secret )(?<!hidden )\b(?:entrance|entry|outside|way in)\b(?! to\b| the\b)|^start$")
# A name that is only a number, such as a generator gives.
_NAMELESS = re.compile(rf"(?:(?i:{_ROOM}|rotunda)\s*)?({_NUMBER})")
_WAY = re.compile(
    r"(?i)\b(?:door|exit|lead|passage|corridor|stair|tunnel|arch|ladder|open|connect|north|south|east|west)|→|->"
)
# A full stop after a number ends no clause inside a link, such as “[2. Guard room]”.
_CLAUSE_END = re.compile(r"(?<=[^\d][.!?])\s|(?<=\d\.)\s(?![^\[\]]{0,80}\])|[;\n]")
_MENTION = re.compile(
    rf"(?:\b(?i:{_ROOM})s?\s+|\[\[?#?|\]\(#|#|(?:\bto|→|->)\s+\**|\((?={_NUMBER}\)))({_NUMBER})\b"
    r"(?!\s*(?:ft|feet|foot|yards?|gp|sp|hp|rounds?|turns?|damage|['′%]))"
)
_SIGNS: dict[Sign, str] = {
    "portcullis": "portcullis",
    "window": "window",
    "ladder": "ladder|rope",
    "stairs": "stair|steps",
    "arch": r"arch(?:way)?\b",
    "door": "door|gate",
}


class _Break(NamedTuple):
    """A heading, or with no `depth` a flowchart, from the line `start` up to the line `end`."""

    start: int
    end: int
    depth: int = 0
    words: str = ""


@dataclass
class _Entry:
    number: str
    name: str
    lines: list[str] = field(default_factory=list)

    @property
    def prose(self) -> str:
        return "\n".join(self.lines).strip()


@dataclass
class Notes:
    title: str = ""
    about: list[str] = field(default_factory=list)
    key: list[_Entry] = field(default_factory=list)
    chart: mermaid.Chart = field(default_factory=mermaid.Chart)


def parse(text: str) -> Notes:
    if len(text) > MOST_CHARACTERS:
        raise RulesError(f"Notes in Markdown can be at most {MOST_CHARACTERS:,} characters long.")
    notes, text = Notes(), "".join(f"{line.rstrip()}\n" for line in text.replace("\xa0", " ").splitlines())
    if front := re.match(r"\s*---[ \t]*\n(.*?)\n---[ \t]*\n", text, re.S):
        title = re.search(r"""(?m)^title:\s*["']?(.*?)["']?\s*$""", front[1])
        notes.title, text = title[1] if title else "", text[front.end() :]
    if mermaid.OPENING.match(re.sub(r"%%.*", "", text).lstrip()):
        mermaid.read(text, notes.chart)
        return notes
    # Some wikis fence a flowchart in their own way, and take a heading with no space after its #.
    text = re.sub(r"(?m)^::: ?mermaid\n((?:(?!:::).*\n)*):::$", r"```\n\1```", text)
    text = re.sub(r"(?m)^(#{2,6})(?=\w)", r"\1 ", text)
    lines, tokens = text.split("\n"), MarkdownIt().parse(text)
    breaks: list[_Break] = []
    for n, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and not token.level:
            words = (child.content for child in tokens[n + 1].children or () if child.type in ("text", "code_inline"))
            breaks.append(_Break(start, end, int(token.tag[1]), _heading("".join(words))))
        elif token.type == "fence" and mermaid.OPENING.search(token.content):
            if end - start - 1 == token.content.count("\n") + (not token.content.endswith("\n")):
                raise RulesError("The flowchart has no closing ```, so the file may be cut short.")
            mermaid.read(token.content, notes.chart)
            breaks.append(_Break(start, end))
    if not any(_NUMBERED.fullmatch(each.words) for each in breaks):
        breaks = sorted(breaks + _run_in_headings(lines))
    _read_key(notes, lines, breaks)
    return notes


def _heading(words: str) -> str:
    """With any number in front."""
    words = re.sub(r"\{#[^{}]*\}|\[\[|\]\]", "", " ".join(words.split())[:_LONGEST_HEADING]).strip()
    last = None if _NUMBERED.fullmatch(words) else _NUMBER_LAST.fullmatch(words)
    return f"{last[2]}. {last[1]}" if last else words


def _run_in_headings(lines: list[str]) -> list[_Break]:
    """As printed modules have them: “**2. Guard room.** Two sleepers.” Each is taken off the front of its line."""
    breaks = []
    for n, line in enumerate(lines):
        bold = re.match(r"(?:[-*] )?(\d{1,3}[.)] )?\*\*([^*]+)\*\*[\s.:–—-]*", line)
        numbered = bold and _NUMBERED.fullmatch(words := _heading(f"{bold[1] or ''}{bold[2]}"))
        if bold and numbered and not numbered["bare"]:
            breaks.append(_Break(n, n, _RUN_IN_DEPTH, words))
            lines[n] = line[bold.end() :]
    return breaks


def _read_key(notes: Notes, lines: list[str], breaks: list[_Break]) -> None:
    """Rooms are at the depth with the most numbered headings. Others may number chapters, or the parts of a room."""
    found = [(depth, numbered) for *_, depth, words in breaks if (numbered := _NUMBERED.fullmatch(words))]
    sure = [depth for depth, each in found if not _may_be_a_count(each)]
    depths = Counter(sure or (depth for depth, _ in found))
    usual = max(depths, key=lambda depth: (depths[depth], depth), default=0)
    numbers = {each["number"] for depth, each in found if depth == usual}
    into, done, room_depth = notes.about, 0, 0
    for start, end, depth, words in breaks:
        into += lines[done:start]
        done, numbered = end, _NUMBERED.fullmatch(words)
        if numbered and sure and _may_be_a_count(numbered) and not _follows(numbered["number"], notes.key):
            numbered = None
        # A deeper heading is a room too if it has a number of its own, as 3a has, or a closet between 2 and 4.
        inner = numbered and depth > usual and not numbered["bare"] and numbered["number"] not in numbers
        lettered = numbered and numbered["number"][-1].isalpha() and depth > usual
        if numbered and (depth == usual or lettered or (inner and _follows(numbered["number"], notes.key))):
            name, aside = _name_and_aside(numbered["name"].strip(" .:"))
            notes.key.append(_Entry(numbered["number"], name, [aside]))
            into, room_depth = notes.key[-1].lines, depth
        elif depth == 1 and not notes.title and not notes.key:
            notes.title = words
        elif depth:
            into = into if depth > room_depth else notes.about
            into.append(words)
    into += lines[done:]
    check_size(len(notes.key))


def _may_be_a_count(numbered: re.Match[str]) -> bool:
    """As “3 goblins” and “2-in-6 chance” are, and “3. den” and “3 Den” are not."""
    return numbered["name"][:1].islower() and numbered.string[numbered.end("number") : numbered.start("name")] in " -"


def _follows(number: str, key: list[_Entry]) -> bool:
    last = key[-1].number if key else "0"
    return number.isdigit() and last.isdigit() and int(number) == int(last) + 1


def _name_and_aside(written: str) -> tuple[str, str]:
    """Players see a room's name. The aside is all that was written, for the notes."""
    name = _ASIDE.split(written, maxsplit=1)[0].strip()
    return name, "" if name == written.strip() else written


def _number(written: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", written.lower())


def _matches(key: list[_Entry], rooms: Sequence[Sequence[str]]) -> list[int | None]:
    """Which room each entry is about. A room is its name and any id. Names count first, then numbers."""
    found: list[int | None] = [None] * len(key)
    called: dict[str, list[int]] = {}
    for n, names in enumerate(rooms):
        for name in names:
            for each in dict.fromkeys((name, _name_and_aside(name)[0])):
                called.setdefault(plain(each), []).append(n)
            if numbered := _NAMELESS.fullmatch(name) or _NUMBERED.fullmatch(name):
                number = _number(numbered[1])
                for each in dict.fromkeys((number, number.lstrip("abcdefghijklmnopqrstuvwxyz"))):
                    called.setdefault(f"#{each}", []).append(n)
    taken: set[int] = set()
    repeated = Counter(plain(entry.name) for entry in key)
    tries = [
        (
            e.name and plain(f"{e.number}{e.name}"),
            e.name and plain(f"{e.name}{e.number}"),
            plain(e.name) if repeated[plain(e.name)] == 1 else "",
            f"#{_number(e.number)}",
            plain(e.name),
        )
        for e in key
    ]
    for step in zip(*tries, strict=True):
        for k, name in enumerate(step):
            free = [n for n in called.get(name, ()) if n not in taken] if name and found[k] is None else []
            if free:
                found[k] = free[0]
                taken.add(free[0])
    return found


def _names(key: list[_Entry]) -> list[str]:
    """A name that repeats takes its number."""
    repeated = Counter(plain(entry.name) for entry in key)
    return [e.name if e.name and repeated[plain(e.name)] == 1 else f"{e.name or 'Room'} {e.number}" for e in key]


def _leaf(words: str) -> Leaf:
    def says(pattern: str) -> bool:
        return bool(re.search(rf"(?i)(?<!not )(?<!no )\b(?:{pattern})", words))

    return Leaf(
        next((sign for sign, pattern in _SIGNS.items() if says(pattern)), ""),
        lock=says(r"(?:pad)?lock(?:ed)?\b") or "🔒" in words,
        secret=says(r"secret\b|hidden|concealed"),
        barred=says("barred"),
        one_way=says("one.?way"),
        climb=says("climb"),
    )


def _draw(findings: Findings, chart: mermaid.Chart, options: Options) -> dict[str, Space]:
    spaces = {}
    for node, label in chart.nodes.items():
        name, _, more = (label or node.replace("_", " ")).partition("\n")
        spaces[node] = findings.add(Space(f"Room {name}" if name.isdigit() else name, notes=[more]))
    for edge in chart.edges:
        a, b, leaf = spaces[edge.a], spaces[edge.b], _leaf(edge.label)
        if a is b:
            a.notes.append(edge.label)
            continue
        leaf = replace(
            leaf, secret=leaf.secret or edge.dotted, one_way=leaf.one_way or (edge.arrow and options.one_way)
        )
        feet = re.search(r"(?i)(?<![\d,.])(\d{1,2},\d{3}|\d{1,5})\s*(?:ft\b|feet|foot|['′’])", edge.label)
        findings.doors.append(Doorway(a, b, leaf, feet=int(feet[1].replace(",", "")) if feet else None))
        if edge.label:
            a.notes.append(f"To {b.name}: {edge.label}")
    findings.tally["link"] = len({frozenset((door.a, door.b)) for door in findings.doors})
    if any(edge.arrow for edge in chart.edges):
        findings.asks.append("one_way")
        if not options.one_way:
            findings.guessed.append("An arrow can be walked both ways, unless its label says one-way.")
    if any(edge.dotted for edge in chart.edges):
        findings.guessed.append("A dotted line is a secret way.")
    if chart.groups:
        findings.left_out.append("Subgraphs, though the rooms in them are kept.")
    return spaces


def _by_number(key: list[_Entry], rooms: list[Space]) -> list[dict[str, Space]]:
    """For each entry, the rooms that its numbers mean. Where a number comes again, another floor has begun."""
    floors: list[dict[str, Space]] = []
    floor: dict[str, Space] = {}
    for entry, room in zip(key, rooms, strict=True):
        if _number(entry.number) in floor:
            floor = {}
        floor[_number(entry.number)] = room
        floors.append(floor)
    return floors


def _exits_in_prose(findings: Findings, key: list[_Entry], rooms: list[Space]) -> None:
    """Only where there is no flowchart to say better."""
    named = {plain(entry.name): room for entry, room in zip(key, rooms, strict=True) if entry.name}
    doors: dict[frozenset[Space], Doorway] = {}
    for entry, room, numbered in zip(key, rooms, _by_number(key, rooms), strict=True):
        for clause in filter(_WAY.search, _CLAUSE_END.split(entry.prose)):
            mentions = [(found.end(), numbered.get(_number(found[1]))) for found in _MENTION.finditer(clause)]
            mentions += [(found.end(), named.get(plain(found[1]))) for found in re.finditer(r"\[#?([^\[\]|]+)", clause)]
            ends = sorted(((end, other) for end, other in mentions if other and other is not room), key=lambda e: e[0])
            done, whole = 0, _leaf(clause)
            for end, other in ends:
                # The words up to a room's number describe the way to it.
                leaf = whole if ends[0][1] is ends[-1][1] else _leaf(clause[done:end])
                done = end
                door = doors.setdefault(frozenset((room, other)), Doorway(room, other, leaf))
                if leaf.hinders and not door.leaf.hinders:
                    door.a, door.b, door.leaf = room, other, leaf
    findings.doors += doors.values()
    if doors:
        findings.guessed.append(f"{counted(len(doors), 'link')} from the exits that the key mentions.")


def read(notes: Notes, options: Options) -> Findings:
    about = "\n".join(notes.about).strip()
    findings = Findings("Markdown", notes.title, about=[about] if about else [])
    nodes = _draw(findings, notes.chart, options)
    drawn, rooms = list(nodes.values()), []
    matches = _matches(notes.key, [(space.name, node) for node, space in nodes.items()])
    for entry, name, match in zip(notes.key, _names(notes.key), matches, strict=True):
        room = findings.add(Space(name)) if match is None else drawn[match]
        if entry.name and _NAMELESS.fullmatch(room.name):
            room.name = name
        room.notes.insert(0, entry.prose)
        rooms.append(room)
    if not notes.chart.edges:
        _exits_in_prose(findings, notes.key, rooms)
    for space in findings.spaces:
        written = space.name
        space.name, aside = _name_and_aside(written)
        space.notes.insert(0, aside)
        if _WAY_IN.search(written):
            space.open_up()
        elif re.search(r"(?i)\b(?:exit|way out)\b", written):
            space.open_up(entrance=False)
    if ways := [space.name for space in findings.spaces if space.exit]:
        findings.guessed.append(f"By name, the ways in or out are {listed(ways)}.")
    findings.tally = Counter({"room": len(findings.spaces), "numbered heading": len(notes.key)}) + findings.tally
    return findings


def key_onto(notes: Notes, heist: Heist) -> Reading:
    """The site with the key added to its notes. A room that had only a number takes its heading's name."""
    if not notes.key:
        raise RulesError("There is no room key here. It needs numbered headings, such as “## 2. Guard room”.")
    areas, left_out, renamed = list(heist.areas), list[str](), {}
    names = Names([OFF_SITE, *(area.name for area in areas)])
    matches = _matches(notes.key, [(area.name,) for area in areas])
    for entry, name, match in zip(notes.key, _names(notes.key), matches, strict=True):
        if match is not None:
            area = areas[match]
            if entry.name and _NAMELESS.fullmatch(area.name):
                renamed[area.name] = names.free(name)
            added = [area.notes, "" if entry.prose in area.notes else entry.prose]
            areas[match] = area.but(name=renamed.get(area.name, area.name), notes=fitted_notes(name, added, left_out))
    spare = [f"{e.number}. {e.name}".strip() for e, match in zip(notes.key, matches, strict=True) if match is None]
    if len(spare) == len(notes.key):
        raise RulesError(f"No heading has the name or the number of an area in {heist.name}.")
    if spare:
        left_out.append(f"No area has the name or the number of {listed(spare)}.")
    if notes.chart.nodes or "".join(notes.about).strip():
        left_out.append("Everything that is not under a numbered heading.")
    data = with_areas_renamed(heist.brief(), lambda area: renamed.get(area, area)) | {"areas": areas}
    read = (f"notes on {counted(len(notes.key) - len(spare), 'room')}",)
    guessed = [f"By their numbers, {listed(f'{old} is {new}' for old, new in renamed.items())}."] if renamed else []
    return Reading(Heist.read(data), "Markdown", read, tuple(guessed), tuple(left_out))
