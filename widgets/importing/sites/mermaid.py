"""The nodes and edges of a Mermaid flowchart."""

import html
import re
from dataclasses import dataclass, field, replace
from itertools import product

from ...basics.errors import RulesError
from ...rules.model.heist import MOST_AREAS
from .findings import check_size

OPENING = re.compile(r"(?im)^[ \t]*(?:flowchart(?:-elk)?|graph)(?:[ \t]+(?:TB|TD|BT|LR|RL)\b|[ \t]*(?:;|$|(?=%%)))")
_LONGEST_LINE = 20_000
_ID = re.compile(r"\s*(\w+(?:[-.']\w+)*)")
_BRACKETS = (
    "((( )))",
    "(( ))",
    "([ ])",
    "[[ ]]",
    "[( )]",
    "{{ }}",
    "[/ /]",
    "[\\ \\]",
    "[/ \\]",
    "[\\ /]",
    "[ ]",
    "( )",
    "{ }",
    "> ]",
)
_SHAPES = [
    re.compile(rf'\s*{re.escape(left)}(\s*"[^"]*"\s*|[^\n\]]*?){re.escape(right)}')
    for left, right in map(str.split, _BRACKETS)
]
_PROPERTIES = re.compile(r'@\{((?:"[^"]*"|[^"}])*)\}')
_CLASS = re.compile(r":::[\w]+(?:-\w+)*")
_AND = re.compile(r"\s*&")
_HEAD = r"(?:>|[ox](?=[\s|A-Z\d]))"
_ARROW = re.compile(
    rf"""\s*(?:\w+@)?(?P<back><|[ox](?=[-=]))?
    (?: (?P<line>-{{2,}}{_HEAD}|-{{3,}}|={{2,}}{_HEAD}|={{3,}}|-?\.+-{_HEAD}?|~{{3,}})
      | (?:--|==|-\.)(?P<text>"[^"]*"|[^\n]+?)(?P<end>-{{2,}}{_HEAD}|-{{3,}}|={{2,}}{_HEAD}|={{3,}}|\.+-{_HEAD}?) )
    (?:\s*\|(?P<label>"[^"]*"|[^|]*)\|)?""",
    re.VERBOSE,
)
_STATEMENT = re.compile(r'(?:"[^"]*"|\[[^][\n"]*\]|\([^()\n"]*\)|\|[^|\n"]*\||[#&]\w+;|[^;\n])+')
_STYLING = re.compile(r"(?:classDef|class|style|linkStyle|click|direction|accTitle|accDescr)\b(?!\s*[-=\[(&])|end$")


@dataclass(frozen=True)
class Edge:
    a: str
    b: str
    label: str
    arrow: bool
    dotted: bool


@dataclass
class Chart:
    """`nodes` are the labels, by id. The first line of a label is its name."""

    nodes: dict[str, str] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    groups: dict[str, list[str]] = field(default_factory=dict)


def _words(label: str) -> str:
    text = re.sub(r"(?i)<br\s*/?>|\\n", "\n", label.strip().strip('"').strip("`"))
    text = re.sub(r"</?[a-zA-Z][^<>]*>|\*\*|\bfa[bsrl]?:fa-[\w-]+", "", text)
    # Mermaid writes a character's code with # in the place of &.
    return html.unescape(re.sub(r"(?<!&)#(\d{1,6};)", r"&#\1", re.sub(r"(?<!&)#([a-z]+;)", r"&\1", text))).strip()


def _nodes(chart: Chart, line: str, at: int) -> tuple[list[str], int]:
    """One node, or several joined by &."""
    found = []
    while node := _ID.match(line, at):
        at, label = node.end(), ""
        if shape := next(filter(None, (each.match(line, at) for each in _SHAPES)), None):
            at, label = shape.end(), _words(shape[1])
        elif shape := _PROPERTIES.match(line, at):
            named = re.search(r"""label:\s*("[^"]*"|[^,]*)""", shape[1])
            at, label = shape.end(), _words(named[1]) if named else ""
            if not named and "shape" not in shape[1]:  # It styles an edge.
                return [node[1]], at
        chart.nodes[node[1]] = label or chart.nodes.get(node[1], "")
        found.append(node[1])
        at = style.end() if (style := _CLASS.match(line, at)) else at
        if not (more := _AND.match(line, at)):
            break
        at = more.end()
    return found, at


def _statement(chart: Chart, line: str) -> list[str]:
    starts, at = _nodes(chart, line, 0)
    named = list(starts)
    while starts and (arrow := _ARROW.match(line, at)):
        ends, after = _nodes(chart, line, arrow.end())
        if not ends:
            break
        check_size(len(chart.edges) + len(starts) * len(ends), "arrows", 8 * MOST_AREAS)
        drawn, label = arrow["line"] or arrow["end"], _words(arrow["label"] or arrow["text"] or "")
        if "~" not in drawn:
            pointed = drawn.endswith(">") and not arrow["back"]
            chart.edges += [Edge(a, b, label, pointed, "." in drawn) for a, b in product(starts, ends)]
        starts, at = ends, after
        named += ends
    if line[at:].strip():
        raise RulesError(
            f"The flowchart's line “{line[:80]}” cannot be read from “{line[at:].strip()[:30]}” on. "
            "It may be cut short. A line looks like A[Hall] --> B[Study]."
        )
    return named


def read(source: str, chart: Chart) -> None:
    """Add a flowchart to `chart`, so that several with the same ids are one site."""
    opening = OPENING.search(source)
    body = re.sub(r"%%.*|accDescr\s*\{[^{}]*\}", "", source[opening.end() :] if opening else "")
    # A line may be broken on either side of an arrow.
    body = re.sub(r"(?<=[-=][>-])\n|\n(?=[ \t]*(?:<?--|<?==|<?-\.))", " ", body)
    if max(map(len, body.splitlines()), default=0) > _LONGEST_LINE:
        raise RulesError(f"A line of a flowchart can be at most {_LONGEST_LINE:,} characters long.")
    inside: list[str] = []
    for line in filter(None, map(str.strip, _STATEMENT.findall(body))):
        if group := re.match(r'subgraph\b\s*"?([\w-]*)', line):
            inside.append(group[1])
        elif line == "end" and inside:
            inside.pop()
        elif not _STYLING.match(line):
            named = _statement(chart, line)
            for name in inside:
                chart.groups.setdefault(name, []).extend(named)
            check_size(len(chart.nodes), most=2 * MOST_AREAS)
    # An arrow to a subgraph goes to the first room in it.
    first = {name: rooms[0] for name, rooms in chart.groups.items() if rooms and not chart.nodes.get(name)}
    first = {name: room for name, room in first.items() if room not in first}
    chart.nodes = {node: label for node, label in chart.nodes.items() if node not in first}
    chart.edges = [replace(e, a=first.get(e.a, e.a), b=first.get(e.b, e.b)) for e in chart.edges]
