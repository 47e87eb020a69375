"""What the clipboard holds, as a block of cells."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ...analysis.heists.jobs import Progress
from ...basics.errors import RulesError
from ...importing.tables import sheets
from ...importing.tables.cell_values import read_levels
from ...importing.tables.table_import import find_tables
from ...rules.ruleset import Ruleset

Block = list[list[str]]


def html_tables(html: str) -> list[sheets.Sheet]:
    return [sheet for sheet in sheets.from_content(html) if sheet.rows] if re.search(r"(?i)<table\b", html) else []


def read_block(text: str, html: str = "") -> Block:
    """A blank row keeps its place. A spreadsheet's text is exact, but a web page's runs cells together."""
    lines = sheets.split_block(text)
    width, height = max(map(len, lines), default=0), len(re.findall(r"(?i)<tr\b", html))
    # A spreadsheet's blank row has its tabs, so in a wide block an empty line is only spacing.
    block = [cells or [""] for cells in lines if cells or width <= 1]
    # Google Sheets ends with no line break, which hides a last blank cell.
    if width <= 1 and height == len(block) + 1 and text.endswith("\n"):
        block.append([""])
    exact = len(block) == height and len(set(map(len, block))) == 1 and not re.search(r"(?i)<sup\b", html)
    if not exact and (tables := html_tables(html)):
        rows = {cells[0].row: [cell.raw for cell in cells] for cells in tables[0].rows}
        blank = [""] * len(tables[0].rows[0])
        return [rows.get(n, blank) for n in range(min(rows), max(rows) + 1)]
    return block


def read_paste(text: str, html: str, into: Ruleset, _: Progress) -> tuple[Block, str]:
    """The block, and the text or HTML that holds a whole table with its headings, if either does."""
    pages = html_tables(html)
    whole, pages, block = html if pages else text, pages or sheets.from_content(text), read_block(text, html)
    try:
        find_tables(pages, into, {})
    except RulesError:
        return block, ""
    return block, whole


def split_at_spaces(block: Block) -> Block:
    """Numbers from a forum post or a PDF have spaces between their columns."""
    if any(len(cells) > 1 for cells in block):
        return block
    rows = sheets.from_content("\n".join(cells[0] for cells in block))[-1].rows
    if rows and len(rows[0]) > 1 and all(cell.raw for cells in rows for cell in cells):
        return [[cell.raw for cell in cells] for cells in rows]
    return block


@dataclass(frozen=True)
class Levels:
    """A first column that counts up from `first`. It is `spelt_out` if it could be nothing else, as with “4th”."""

    first: int
    spelt_out: bool


def leading_levels(block: Block) -> Levels | None:
    if not block or min(map(len, block)) < 2:
        return None
    firsts = [sheets.Cell(cells[0], 0, 0) for cells in block]
    try:
        levels = [band[0] for band in map(read_levels, firsts) if band and len(band) == 1]
    except RulesError:
        return None
    if len(levels) < len(block) or levels[0] < 1 or any(after != before + 1 for before, after in pairwise(levels)):
        return None
    return Levels(levels[0], any(letter.isalpha() for letter in firsts[0].text))
