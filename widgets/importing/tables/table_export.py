"""Write a ruleset's tables, or any figures, for spreadsheets and Markdown."""

import csv
import re
from collections.abc import Sequence
from io import BytesIO, StringIO
from os import PathLike
from pathlib import Path

from ...basics.names import pick
from ...rules.mechanics.skill import Skill
from ...rules.model.traps import Trap
from ...rules.ruleset import Ruleset
from ...storage.folders import write_file
from ...storage.rulesets import as_ruleset

FORMATS = ("csv", "tsv", "md", "xlsx")
Row = Sequence[object]


def markdown_text(text: str) -> str:
    """Users' words, kept from being read as Markdown, HTML or maths."""
    return re.sub(r"([\\`*_\[\]<>#|$&~])", r"\\\1", " ".join(text.split()))


def _heading(skill: Skill) -> str:
    """Plain numbers need their heading to say what they are."""
    return f"{skill.name} ({skill.how.unit})" if skill.how.unit else skill.name


def trap_cell(trap: Trap, field: str) -> str | int:
    value: str | int | None = getattr(trap, field)
    if isinstance(value, bool):
        return "yes" if value else ""
    return "" if value is None or value == Trap.model_fields[field].default else value


def table_rows(rules: Ruleset, table: str = "skills") -> list[Row]:
    if pick(table, ("skills", "traps"), "table") == "traps":
        fields = Trap.model_fields
        rows = [[trap_cell(trap, field) for field in fields] for trap in rules.traps.table.values()]
        return [[field.title for field in fields.values()], *rows]
    columns = [(skill, rules.numbers(skill)) for skill in rules.as_played().skills.values()]
    rows = [
        [n + 1, *(skill.how.written(col[min(n, len(col) - 1)]) for skill, col in columns)] for n in range(rules.levels)
    ]
    return [["Level", *(_heading(skill) for skill, _ in columns)], *rows]


def _inert(value: object, starts: str = "'=+@-\t\r") -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple(starts)) else value


def encode(rows: list[Row], format: str) -> bytes:
    format = pick(format.lower().replace("markdown", "md"), FORMATS, "table format")
    if format == "xlsx":
        return _workbook(rows)
    if format == "md":
        lines = [" | ".join(markdown_text(str(_inert(value, "'"))) for value in row) for row in rows]
        lines.insert(1, " | ".join(["---"] * len(rows[0])))
        return "".join(f"| {line} |\n" for line in lines).encode()
    text = StringIO()
    csv.writer(text, delimiter="," if format == "csv" else "\t").writerows([map(_inert, row) for row in rows])
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only with its mark.


def _workbook(rows: list[Row]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    book, result = Workbook(), BytesIO()
    page = book.worksheets[0]
    for r, row in enumerate(rows, 1):
        for c, value in enumerate(row, 1):
            cell = page.cell(r, c)
            if isinstance(value, str) and re.fullmatch(r"\d+(\.\d+)?%", value) and r > 1 and rows[0][0] == "Level":
                cell.value, cell.number_format = float(value[:-1]) / 100, "0.0#%" if "." in value else "0%"
            elif isinstance(value, str) and value:
                cell.value, cell.data_type = ILLEGAL_CHARACTERS_RE.sub("", str(_inert(value, "'"))), "s"
            elif isinstance(value, int | float):
                cell.value = value
            if r == 1:
                page.column_dimensions[get_column_letter(c)].width = max(8, len(str(value)) + 3)
    book.save(result)
    return result.getvalue()


def export_table(rules: Ruleset | str, path: str | PathLike[str], table: str = "skills") -> None:
    """Write the "skills" or the "traps" as .csv, .tsv, .md or .xlsx, by the file's ending."""
    target = Path(path).expanduser().absolute()
    write_file(target, encode(table_rows(as_ruleset(rules), table), target.suffix[1:]))
