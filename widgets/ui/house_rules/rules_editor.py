"""The Rules tab: make a house rule without seeing TOML."""

import re
from contextlib import suppress
from typing import Any

from ...analysis.odds.rebalance import with_mechanic
from ...analysis.odds.skills import skill_odds
from ...authoring import ruleset_edits as edits
from ...authoring.differences import differences, shown
from ...importing.tables import sheets
from ...importing.tables.cell_values import read_value
from ...importing.tables.skill_names import skill_key
from ...importing.tables.table_export import FORMATS, encode, table_rows
from ...importing.tables.table_import import find_tables
from ...importing.tables.trap_tables import FIELDS
from ...live.desk import Desk
from ...rules.errors import RulesError, pick
from ...rules.mechanics.skill import MECHANICS
from ...rules.model.records import tidy_number, whole_number
from ...rules.ruleset import SECTIONS, Ruleset
from ...storage.folders import slug
from ..base.background import Background
from ..base.editor import Editor
from ..base.markup import render
from ..base.panel import Download, Notice
from ..base.solving import Solving
from . import rule_grids as grids
from .table_preview import TablePreview

SECTIONS_ON = {
    "Skills": ("checks", "pockets"),
    "Hands": ("hand",),
    "Game": ("rounds", "patrols", "alarm", "lights", "wandering"),
    "Traps": ("traps", "hazards", "defaults"),
}


class RulesEditor(Editor[Ruleset]):
    """`rules` is the name of a shipped or saved ruleset to open on."""

    template = "rules_editor"
    pages = (*SECTIONS_ON, "Import and export")

    def __init__(self, desk: Desk | None = None, rules: str = "") -> None:
        self._has_game = desk is not None
        desk = desk or Desk()
        self.solving = Solving(self.redraw)
        self.converting: Background[tuple[Ruleset, Ruleset]] = Background(self._converted)
        self.preview: TablePreview | None = None
        super().__init__(desk, desk.rulesets, rules, desk.usual_rules())
        desk.watch(self.redraw)

    def reset(self) -> None:
        self.skill = ""
        self.undone()

    def undone(self) -> None:
        self.refused: dict[str, grids.Refused] = {"skills": {}, "traps": {}}

    @property
    def ruleset(self) -> Ruleset:
        """The rules as last saved."""
        return self.item

    @property
    def parent_rules(self) -> Ruleset:
        return self.item if self.store.files.is_shipped(self.name) else self.desk.rulesets.parent(self.item)

    def copy_of(self, item: Ruleset, original: Ruleset, name: str) -> Ruleset:
        return item.but(name=name, extends=original.name, about="" if item.about == original.about else item.about)

    def view(self) -> dict[str, Any]:
        view, rules, parent = self.editor_view(), self.item, self.parent_rules
        loaded, problems = self.desk.rulesets.all()
        self.skill = self.skill if self.skill in rules.skills else next(iter(rules.skills))
        view |= {
            "rules": rules,
            "parent": parent,
            "file_problems": list(dict.fromkeys(view["file_problems"] + problems)),
            "others": [name for name in loaded if name != self.name],
            "sections": {key: SECTIONS[key] for key in SECTIONS_ON.get(self.page, ())},
            "shown": shown,
            "in_play": self.desk.game.ruleset == rules if self._has_game else None,
        }
        if self.page == "Skills":
            odds = skill_odds(rules, rules.levels) if self.solving.ready([rules]) else None
            cells = grids.skill_cells(rules, parent, odds, self.refused["skills"])
            return view | {
                "cells": cells,
                "solved": bool(odds),
                "mechanics": {key: each.title for key, each in MECHANICS.items()},
            }
        if self.page == "Traps":
            return view | {"cells": grids.trap_cells(rules, parent, self.refused["traps"]), "trap_fields": FIELDS}
        return view | {
            "formats": FORMATS,
            "most_table": sheets.MOST_BYTES,
            "preview": self.preview and self.preview.view(rules),
        }

    def _type(self, grid: str, typed: dict[grids.Spot, str]) -> None:
        rules, refused = (grids.type_skills if grid == "skills" else grids.type_traps)(self.item, typed)
        tabled = [s.name for k, s in self.item.skills.items() if not s.values and rules.skills[k].values]
        self.commit(rules)
        if tabled:
            told = f"{self.notice.text} " if self.notice else ""
            self.notice = Notice(f"{told}{', '.join(tabled)}: the table now takes the place of the formula.", bad=False)
        self.refused[grid] = {spot: why for spot, why in self.refused[grid].items() if spot not in typed} | refused

    def on_cell(self, grid: str, row: int, column: int, value: str) -> None:
        self._type(grid, {(row, column): value})

    def on_paste(self, grid: str, row: int, column: int, text: str) -> None:
        """A block goes in at the cell. A whole table with its headings goes to the preview."""
        pages = sheets.from_content(text)
        with suppress(RulesError):
            find_tables(pages, self.item, {})
            self.preview, self.page = TablePreview("the pasted table", pages), self.pages[-1]
            return
        room = len(self.item.skills if grid == "skills" else FIELDS) - column
        block = [cells for cells in sheets.split_block(text) if any(map(str.strip, cells))]
        if grid == "skills" and block:
            if "\t" not in text and all(len(pages[-1].rows[0]) == len([c for c in r if c.raw]) for r in pages[-1].rows):
                block = [[cell.raw for cell in cells] for cells in pages[-1].rows]
            block = grids.without_level_column(block, row, room)
        if any(any(map(str.strip, cells[room:])) for cells in block):
            raise RulesError(
                f"That block is {max(map(len, block))} columns wide, and there is room for {room} from this cell."
            )
        self._type(
            grid,
            {(row + r, column + c): value for r, cells in enumerate(block) for c, value in enumerate(cells[:room])},
        )

    def _reshape(self, grid: str, rules: Ruleset) -> None:
        self.commit(rules)
        self.refused[grid] = {}

    def on_pick_skill(self, key: str) -> None:
        self.skill = key

    def on_skill(self, field: str, value: str | bool) -> None:
        if field in self.item.skills[self.skill].how.options():
            # Keeping the odds may take a solve, so the change lands when that is done.
            rules, key = self.item, self.skill
            rules.skills[key].but(**{field: value}, values=[1])
            self.converting.answer(object(), lambda _: (rules, with_mechanic(rules, key, {field: value})))
        else:
            self.commit(edits.with_skill(self.item, self.skill, **{field: value}))

    def _converted(self) -> None:
        self.do("converted")

    def on_converted(self) -> None:
        if self.converting.problem or not self.converting.result:
            raise RulesError(self.converting.problem)
        before, after = self.converting.result
        if before != self.item:
            raise RulesError("The rules changed while that was being worked out. Choose the mechanic again.")
        self._reshape("skills", after)
        self.notice = self.notice or Notice(
            "The numbers were converted to keep the odds as near as they can be.", bad=False
        )

    def on_add_skill(self, name: str) -> None:
        rules, parent = self.item, self.parent_rules
        key = skill_key(name.strip(), list(rules.skills))
        skill = parent.skills[key].but(name=name) if key in parent.skills else {"name": name, "values": [25]}
        self.commit(rules.but(skills=rules.skills | {key: skill}))
        self.skill = key

    def on_remove_skill(self) -> None:
        self._reshape("skills", self.item.but(skills={k: s for k, s in self.item.skills.items() if k != self.skill}))

    def on_revert_skill(self) -> None:
        self._reshape(
            "skills", self.item.but(skills=self.item.skills | {self.skill: self.parent_rules.skills[self.skill]})
        )

    def on_add_level(self) -> None:
        self.commit(edits.with_level_added(self.item))

    def on_remove_level(self, level: int) -> None:
        self._reshape("skills", edits.without_level(self.item, level))

    def on_fill(self, start: str, step: str, every: str, stop: str) -> None:
        def number(label: str, typed: str) -> float:
            try:
                return read_value(sheets.Cell(typed.strip(), 0, 0)).number
            except RulesError as error:
                raise RulesError(f"{label}: {error}") from None

        limit = number("Stop at", stop) if stop.strip() else None
        levels = whole_number(every or 1, "Every", 1, 100)
        self._reshape(
            "skills",
            edits.filled(self.item, self.skill, number("Start", start), number("Step", step or "0"), levels, limit),
        )

    def on_add_trap(self, name: str) -> None:
        self.commit(edits.with_traps(self.item, grids.with_new_trap(self.item, self.item.traps.table, name)))

    def on_remove_trap(self, key: str) -> None:
        self._reshape(
            "traps", edits.with_traps(self.item, {k: t for k, t in self.item.traps.table.items() if k != key})
        )

    def on_setting(self, section: str, field: str, value: str | bool) -> None:
        typed = re.findall(r"[^\s,;]+", str(value)) if field == "card_values" else tidy_number(value)
        try:
            self.commit(edits.with_setting(self.item, section, field, typed))
        except RulesError as error:
            raise RulesError(error.reason[0].upper() + error.reason[1:]) from None

    def on_about(self, value: str) -> None:
        self.commit(self.item.but(about=value))

    def on_take(self, section: str, value: str) -> None:
        if value:
            self.commit(
                self.item.but(**{pick(section, SECTIONS, "section"): getattr(self.desk.rulesets.get(value), section)})
            )
            self.reset()

    def on_adopt(self) -> None:
        self.desk.game.adopt(self.item)
        self.notice = Notice(f"The open game now follows {self.name}. Undo in Play takes that back.", bad=False)

    def on_read_table(self, content: bytes | str, name: str = "the pasted table") -> None:
        self.preview = None
        self.preview = TablePreview(name, sheets.from_content(content))

    def on_preview(self, what: str, value: str, heading: str = "") -> None:
        if self.preview and what == "column":
            self.preview.columns[heading] = value
        elif self.preview and what in ("mechanic", "sheet"):
            setattr(self.preview, what, value)

    def on_apply_table(self, apply: bool = True) -> None:
        if self.preview and apply:
            reading = self.preview.read(self.item)
            self.commit(reading.rules)
            self.reset()
            self.page = "Traps" if reading.traps else "Skills"
        self.preview = None

    def on_export_table(self, table: str, format: str) -> Download:
        return Download(f"{slug(self.name)}-{table}.{format}", encode(table_rows(self.item, table), format))

    def on_handout(self, save: bool = False) -> Download:
        rules, parent = self.item, self.parent_rules
        # Players are not told how the patrols and traps have been changed.
        secret = {SECTIONS[key] for key in ("patrols", "alarm", "wandering", "hazards", "traps", "skills")}
        changes = [text for section, text in differences(rules, parent) if section not in secret]
        body = render("handout", rules=rules, rows=table_rows(rules), changes=changes, parent=parent)
        return Download(
            f"{slug(self.name)}-handout.html", render("printable", title=self.name, body=body), print=not save
        )
