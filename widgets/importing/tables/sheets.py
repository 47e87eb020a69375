"""A file, pasted text or a DataFrame as sheets of cells, before any meaning is read into them."""

import csv
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cache, cached_property
from io import BytesIO, StringIO
from itertools import islice
from typing import Any

from ...basics.dice import DASHES
from ...basics.errors import RulesError
from ...storage.reading import decode
from .html_tables import cell_text, read_page

MOST_BYTES = 2_000_000
MOST_UNPACKED = 10_000_000
MOST_ROWS = 1000
MOST_COLUMNS = 200
MOST_SHEETS = 30
MOST_PAGE_TABLES = 200
_TOO_LARGE = f"A table can have at most {MOST_ROWS} rows and {MOST_COLUMNS} columns."

_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE][+-]0\d")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")
_GUARD = re.compile(r"^'(?=['=+@-])")
_FOOTNOTE = re.compile(r"[*†‡§°º¹²³⁴⁵⁶⁷⁸⁹⁰\u200b\ufeff]+|\[\^?\w{1,2}\]")

# Each with its number in the source.
Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Cell:
    """`is_unworked` marks a workbook's formula that has no value."""

    raw: str
    row: int
    column: int
    is_date: bool = False
    is_unworked: bool = False

    @cached_property
    def text(self) -> str:
        """Without footnote marks, odd dashes and spaces, or the apostrophe that guards text in a spreadsheet."""
        text = unicodedata.normalize("NFKC", _FOOTNOTE.sub("", self.raw[:300])).translate(DASHES)
        text = " ".join(text.split()).removeprefix("'")
        return f"{float(text):.10g}" if _EXPONENT.fullmatch(text) else text

    @cached_property
    def words(self) -> str:
        """As the user wrote it."""
        return _GUARD.sub("", self.raw).replace("\xa0", " ")

    @property
    def place(self) -> str:
        letters, n = "", self.column + 1
        while n:
            n, letter = divmod(n - 1, 26)
            letters = chr(65 + letter) + letters
        return f"{letters}{self.row + 1}"


@dataclass(frozen=True)
class Sheet:
    """Rows of equal length, none of them empty. Sheets with no name are other ways of splitting one text."""

    name: str
    rows: list[list[Cell]]

    @cached_property
    def flipped(self) -> "Sheet":
        return Sheet(self.name, [list(row) for row in zip(*self.rows, strict=True) if any(c.raw for c in row)])


class _Unworked(str):
    pass


def _as_text(value: object) -> str:
    if isinstance(value, time):  # A spreadsheet takes 5:12 for a time of day.
        return f"{value.hour}:{value.minute}"
    if isinstance(value, timedelta):
        return "{}:{}".format(*divmod(int(value.total_seconds()) // 60, 60))
    if isinstance(value, date):
        return f"{value:%d %b %Y}"
    if isinstance(value, float):
        return "" if value != value else f"{value:.10g}"
    return "" if value is None else str(value).strip()


def _cell(value: object, row: int, column: int) -> Cell:
    return Cell(_as_text(value), row, column, isinstance(value, date), isinstance(value, _Unworked))


def _sheet(name: str, rows: Iterable[tuple[int, Iterable[object]]]) -> Sheet:
    kept: list[tuple[int, dict[int, object]]] = []
    for number, values in rows:
        filled = {n: value for n, value in enumerate(values) if value is not None and _as_text(value)}
        if filled:
            if len(kept) >= MOST_ROWS or max(filled) >= MOST_COLUMNS:
                raise RulesError(_TOO_LARGE)
            kept.append((number, filled))
    width = max((max(filled) + 1 for _, filled in kept), default=0)
    return Sheet(name, [[_cell(filled.get(n), number, n) for n in range(width)] for number, filled in kept])


def from_frame(frame: Any) -> list[Sheet]:
    """A named index, such as the levels, counts as a column."""
    frame = frame.reset_index(drop=not any(frame.index.names) and frame.index.inferred_type == "integer")
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    return [_sheet("", enumerate([frame.columns, *rows]))]


def from_content(content: bytes | str) -> list[Sheet]:
    if len(content) > MOST_BYTES:
        raise RulesError(f"A table file can be at most {MOST_BYTES // 10**6} MB.")
    if isinstance(content, bytes) and content.startswith(b"PK"):
        return _from_workbook(content)
    if isinstance(content, bytes) and content.startswith(b"\xd0\xcf\x11\xe0"):
        raise RulesError("This is an old .xls or a password-protected workbook. Save it as .xlsx or CSV.")
    text = content if isinstance(content, str) else decode(content)
    tables, preformatted = read_page(text) if re.search(r"(?im)^[ \t\ufeff]*<[a-z!?]", text) else ([], "")
    found: list[Rows] = [list(enumerate(rows)) for rows in tables if any(map(any, rows))]
    # Markdown and plain text can have HTML among their own tables.
    too_long = _is_too_long(text)
    is_page = bool(found or preformatted) and (too_long or bool(re.match(r"[\s\ufeff]*<", text)))
    piped = list(_from_markdown(text)) if "|" in text and not too_long else []
    if is_page:
        text, too_long = preformatted, _is_too_long(preformatted)
    if too_long:
        raise RulesError(_TOO_LARGE)
    if len(found + piped) > MOST_PAGE_TABLES:
        raise RulesError(f"This page has over {MOST_PAGE_TABLES} tables. Copy just the one that you want.")
    sheets = [_sheet(f"table {n}", rows) for n, rows in enumerate(piped + found, 1)]
    if is_page and not preformatted:
        return sheets
    return sheets + _from_lines(text, "\t;," if piped else "\t;,|")


def _is_too_long(text: str) -> bool:
    return sum(bool(line.strip(" \t,;")) for line in text.splitlines()) > MOST_ROWS


def _from_lines(text: str, delimiters: str) -> list[Sheet]:
    lines = text.splitlines()
    sheets = [_sheet("", enumerate(split_block(text, each))) for each in delimiters if each in text]
    # Columns lined up with spaces, as in a forum post or text copied from a PDF.
    gaps = (r"\s{2,}", r"(?<!\bin)\s+(?!%|in\b)")
    return sheets + [
        _sheet("", enumerate(re.split(gap, line.strip())[:MOST_COLUMNS] for line in lines)) for gap in gaps
    ]


def split_block(text: str, delimiter: str = "\t") -> list[list[str]]:
    try:
        return list(csv.reader(StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise RulesError(f"This text cannot be split into cells: {error}.") from None


def _from_markdown(text: str) -> Iterator[Rows]:
    from markdown_it import MarkdownIt

    markdown, lines = MarkdownIt("commonmark"), re.split(r"\r\n?|\n", text)
    rows: Rows = []
    shown = cache(lambda cell: cell_text(markdown.renderInline(cell)))
    for token in MarkdownIt("commonmark").enable("table").disable("inline").parse(text):
        if token.type == "table_open":
            rows = []
        elif token.type == "tr_open" and token.map:
            # The parser drops a row's cells past the last heading, and those show that the row has slipped.
            line = lines[token.map[0]].lstrip("> \t").removeprefix("|")
            cells = re.split(r"(?<!\\)\|", line)[: MOST_COLUMNS + 1]
            rows.append((token.map[0], list(map(shown, cells))))
        elif token.type == "table_close":
            yield rows


def _from_workbook(content: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    def value(cell: Any, typed: Any) -> object:
        # A formula that came to empty text is stored as "str".
        if cell.data_type == "e" or (typed.data_type == "f" and cell.value is None and cell.data_type != "str"):
            return _Unworked(cell.value or getattr(typed.value, "text", typed.value))
        if isinstance(cell.value, int | float) and "%" in cell.number_format:
            # A quoted % is only a label on the number.
            literal = re.search(r'"[^"]*%[^"]*"|\\%', cell.number_format)
            return f"{cell.value * (1 if literal else 100):.10g}%"
        return cell.value

    def pages(worked_out: bool) -> list[Any]:
        found = load_workbook(BytesIO(content), read_only=True, data_only=worked_out).worksheets
        if len(found) > MOST_SHEETS:
            raise RulesError(f"A workbook can have at most {MOST_SHEETS} sheets.")
        for page in found:
            page.reset_dimensions()
        return list(found)

    try:
        archive = zipfile.ZipFile(BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise RulesError(f"This workbook unpacks to over {MOST_UNPACKED // 10**6} MB. Copy the table to a new one.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
            # openpyxl gives either values or formulas, so a workbook that has any is read twice.
            parts = (archive.read(name) for name in archive.namelist() if name.lower().endswith(".xml"))
            as_typed = pages(False) if any(map(_FORMULA.search, parts)) else []
            sheets = []
            for n, page in enumerate(pages(True)):
                shown = page.iter_rows()
                rows = zip(shown, as_typed[n].iter_rows(), strict=False) if as_typed else ((row, row) for row in shown)
                cells = (map(value, *twins) for twins in islice(rows, 20 * MOST_ROWS))
                sheets.append(_sheet(page.title, enumerate(cells)))
            return sheets
    except RulesError:
        raise
    except Exception:  # openpyxl raises whatever its zip and XML readers do.
        raise RulesError("This is not an .xlsx workbook, or it is damaged. Save it again as .xlsx or CSV.") from None
