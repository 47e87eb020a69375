"""The tables of a web page, or of the HTML that a browser or a spreadsheet puts on the clipboard."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from ...basics.errors import RulesError

MOST_CELLS = 200_000

_BREAKS = ("br", "p", "div", "li", "hr", "h1", "h2", "h3", "h4", "h5", "h6")
_NEVER_CLOSED = ("br", "hr", "img", "col", "meta", "link", "input", "wbr")
_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th")
# Raised text stands between two marks until the cell is whole, since only what follows tells 1/6 from a footnote.
_UP, _DOWN = "\x0e", "\x0f"
_NUMERATOR = re.compile(rf"(?<!\d){_UP}(\d+){_DOWN}(?= ?[/⁄])")
_RAISED = re.compile(rf"{_UP}[^{_UP}{_DOWN}]*{_DOWN}|[{_UP}{_DOWN}\xad]")


@dataclass
class _Cell:
    across: int = 1
    down: int = 1
    parts: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(_RAISED.sub("", _NUMERATOR.sub(r"\1", "".join(self.parts))).split())


@dataclass
class _Table:
    rows: list[list[_Cell]] = field(default_factory=list)
    in_row: bool = False
    cell: _Cell | None = None


def _span(typed: str | None) -> int:
    return max(1, int(found[0])) if (found := re.match(r"\d{1,4}", (typed or "").strip())) else 1


class _Page(HTMLParser):
    """It follows the tags that open, since HTML lets those that close a cell or a row be left out."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.preformatted: list[str] = []
        self._open: list[_Table] = []
        self._unseen: list[str] = []
        self._in_pre = False
        # A browser skips any <![…]>, where this parser raises at those that it does not know.
        # A last tag flushes the text before it. `close` would too, but takes minutes over tags that never end.
        self.feed(html.replace("<![", "<! [") + "<br>")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        told = dict(attrs)
        hidden = "hidden" in told or re.search(r"display: ?none", told.get("style") or "")
        footnote = re.search(r"footnote|noteref", f"{told.get('class')} {told.get('role')}") and tag == "a"
        if tag in _TABLE_PARTS:
            self._unseen.clear()
            self._start(tag, told)
        elif self._unseen[-1:] == [tag] or (
            (hidden or footnote or tag in ("style", "script", "del", "s", "strike")) and tag not in _NEVER_CLOSED
        ):
            self._unseen.append(tag)
        elif tag == "pre":
            self._in_pre = True
            self.preformatted.append("\n")
        elif tag == "sup":
            self.handle_data(_UP)
        elif tag in _BREAKS:
            self.handle_data("\n")

    def _start(self, tag: str, told: dict[str, str | None]) -> None:
        # Part of a table can be copied without the tags around it.
        if tag == "table" or not self._open:
            self.tables.append(_Table())
            self._open.append(self.tables[-1])
        table, is_cell = self._open[-1], tag in ("td", "th")
        if tag == "tr" or (is_cell and not table.in_row):
            table.rows.append([])
        table.in_row, table.cell = is_cell or tag == "tr", None
        if is_cell:
            table.cell = _Cell(_span(told.get("colspan")), _span(told.get("rowspan")))
            table.rows[-1].append(table.cell)

    def handle_endtag(self, tag: str) -> None:
        if tag in _TABLE_PARTS and self._open:
            self._open[-1].cell = None
            self._open[-1].in_row &= tag in ("td", "th")
            if tag == "table":
                self._open.pop()
        elif self._unseen[-1:] == [tag]:
            self._unseen.pop()
        elif tag == "pre":
            self._in_pre = False
        elif tag == "sup":
            self.handle_data(_DOWN)
        elif tag in _BREAKS:
            self.handle_data("\n")

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        if self._in_pre:
            self.preformatted.append(data)
        elif self._open and (cell := self._open[-1].cell):
            cell.parts.append(data)


def _grid(table: _Table) -> list[list[str]]:
    """A spanning cell fills all that it covers, except a title or a note, which has a row to itself."""
    grid: list[dict[int, str]] = [{} for _ in table.rows]
    for n, row in enumerate(table.rows):
        column, alone = 0, len(row) == 1 and not grid[n]
        for cell in row:
            while column in grid[n]:
                column += 1
            text = cell.text
            for covered in grid[n : n + cell.down]:
                covered.update(dict.fromkeys(range(column, column + (1 if alone else cell.across)), text))
    return [[row.get(n, "") for n in range(max(row, default=-1) + 1)] for row in grid]


def read_page(html: str) -> tuple[list[list[list[str]]], str]:
    """Each table as rows of text, and the page's preformatted text, in which forums line their tables up."""
    page = _Page(html)
    cells = (cell.across * min(cell.down, len(t.rows)) for t in page.tables for row in t.rows for cell in row)
    if sum(cells) > MOST_CELLS:
        raise RulesError(f"This page's tables have over {MOST_CELLS:,} cells. Copy just the table that you want.")
    return [_grid(table) for table in page.tables], _RAISED.sub("", "".join(page.preformatted))


def cell_text(html: str) -> str:
    """What a cell with this HTML in it shows, without its footnote marks."""
    return _Page(f"<td>{html}").tables[0].rows[0][0].text
