"""The Rules tab: make a house rule without seeing TOML."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from ...analysis.odds.rebalance import with_mechanic
from ...analysis.workers.apart import read_apart
from ...authoring import ruleset_edits as edits
from ...authoring.differences import burn_time, differences, shown
from ...authoring.merging import Conflict
from ...basics.errors import RulesError
from ...basics.names import pick
from ...basics.records import tidy_number, whole_number
from ...importing.tables import sheets
from ...importing.tables.cell_values import read_value
from ...importing.tables.skill_names import skill_key
from ...importing.tables.table_export import FORMATS, encode, table_rows
from ...importing.tables.trap_tables import FIELDS
from ...live.desk import Desk
from ...rules.mechanics.skill import MECHANICS, mechanic_named_in
from ...rules.ruleset import SECTIONS, Ruleset
from ...storage.folders import slug
from ..base.background import Background
from ..base.editor import Editor
from ..base.errands import Errand, meanwhile
from ..base.markup import render
from ..base.panel import Download, Notice
from ..base.solving import Solving
from ..base.traits import name_of, trait
from . import clipboard
from . import rule_grids as grids
from .hand_odds import hands_view
from .table_preview import LARGE_TABLE, TablePreview
from .window import window_on

SECTIONS_ON = {
    "Skills": ("checks", "pockets"),
    "Hands": ("hand",),
    "Game": ("rounds", "patrols", "alarm", "lights", "wandering"),
    "Traps": ("traps", "hazards", "defaults"),
}
TABLE_SUFFIXES = (".csv", ".tsv", ".md", ".xlsx", ".html", ".htm")


def _placed(block: clipboard.Block, row: int, column: int) -> dict[grids.Spot, str]:
    return {(r, c): text for r, cells in enumerate(block, row) for c, text in enumerate(cells, column)}


def _shape(rules: Ruleset) -> object:
    return list(rules.skills), list(rules.traps.table), rules.levels


class RulesEditor(Editor[Ruleset]):
    """`rules` is the name of a shipped or saved ruleset to open on."""

    template = "rules_editor"
    value_is = "ruleset"
    pages = (*SECTIONS_ON, "Import and export")

    def __init__(self, desk: Desk | None = None, rules: str = "", **options: Any) -> None:
        self._has_game = desk is not None
        desk = desk or Desk()
        self.solving = Solving(self.redraw)
        self.converting: Background[tuple[int, Ruleset, Ruleset]] = Background(self._converted)
        self.preview: TablePreview | None = None
        self._marked: Ruleset | None = None
        super().__init__(desk, desk.rulesets, name_of(rules), desk.usual_rules(), **options)
        desk.watch(self.redraw)

    def reset(self) -> None:
        self.skill, self.row = "", 0
        self.undone()

    def undone(self) -> None:
        self.refused: dict[str, grids.Refused] = {"skills": {}, "traps": {}}

    @trait
    def rules(self) -> str:
        """The name of the ruleset that is open."""
        return self.name

    @rules.setter
    def _set_rules(self, name: str) -> None:
        self.handle_open(str(name_of(name)))

    @trait
    def ruleset(self) -> Ruleset:
        """The rules as last saved."""
        return self.saved

    @property
    def parent_rules(self) -> Ruleset:
        return self.saved if self.store.files.is_shipped(self.name) else self.desk.rulesets.parent(self.saved)

    def copy_of(self, item: Ruleset, original: Ruleset, name: str) -> Ruleset:
        """A copy of a house rule stands beside it, so that neither changes with the other."""
        if not self.store.files.is_shipped(original.name):
            return item.but(name=name)
        return item.but(name=name, extends=original.name, about="" if item.about == original.about else item.about)

    def merge(self, seen: Ruleset, mine: Ruleset, theirs: Ruleset) -> Ruleset:
        return edits.merge_rules(seen, mine, theirs)

    def view(self) -> dict[str, Any]:
        view, rules, parent = self.editor_view(), self.item, self.parent_rules
        if self._marked and _shape(self._marked) != _shape(rules):
            self.undone()  # The marks of refused cells would be on other cells now.
        self._marked = rules
        self.skill = self.skill if self.skill in rules.skills else next(iter(rules.skills))
        view |= {
            "rules": rules,
            "parent": parent,
            "follows": not self.store.files.is_shipped(parent.name),
            "followers": [] if view["shipped"] else self.desk.rulesets.followers(self.name),
            "others": self._others(view["names"], view["broken"]),
            "sections": {key: SECTIONS[key] for key in SECTIONS_ON.get(self.page, ())},
            "shown": shown,
            "burn_time": burn_time,
            "in_play": self._in_play(rules) if self._has_game else None,
        }
        if self.page == "Skills":
            window, solved = window_on(rules, self.row, self.skill), self.solving.ready([rules])
            return view | {
                "cells": grids.skill_cells(rules, parent, window, solved, self.refused["skills"]),
                "window": window,
                "refused": list(self.refused["skills"]),
                "solved": solved,
                "mechanics": {key: each.title for key, each in MECHANICS.items()},
            }
        if self.page == "Game":
            return view
        if self.page == "Hands":
            return view | hands_view(rules, self.solving)
        if self.page == "Traps":
            return view | {"cells": grids.trap_cells(rules, parent, self.refused["traps"]), "trap_fields": FIELDS}
        return view | {
            "formats": FORMATS,
            "exported": table_rows(rules),
            "most_table": sheets.MOST_BYTES,
            "preview": self.preview and self.preview.view(rules),
        }

    def _others(self, names: list[str], broken: dict[str, str]) -> list[str]:
        sound = {entry.name for entry in self.store.files.entries() if entry.shipped or entry.path.name not in broken}
        sound.discard(self.name)
        return [name for name in names if name in sound]

    def _in_play(self, rules: Ruleset) -> bool:
        return self.desk.rulesets.under_current_names(self.desk.game.ruleset) == rules

    def _type(self, grid: str, typed: dict[grids.Spot, str]) -> None:
        seen = self.item
        typed = grids.moved(typed, grid, self.drawn, seen)
        changes = grids.changes(grids.texts(seen, grid, typed), typed)
        rules, refused = (grids.type_skills if grid == "skills" else grids.type_traps)(seen, changes)
        tabled = [s.name for k, s in seen.skills.items() if not s.values and rules.skills[k].values]
        self.commit(rules)
        if tabled:
            self._also_say(f"{', '.join(tabled)}: the table now takes the place of the formula.")
        self._marked = self.saved
        if refused and _shape(rules) != _shape(self._marked):
            raise Conflict(f"That was not saved: {next(iter(refused.values()))[1]}")
        self.refused[grid] = {spot: why for spot, why in self.refused[grid].items() if spot not in typed} | refused

    def _also_say(self, text: str, again: tuple[str, str, dict[str, Any]] | None = None) -> None:
        self.notice = Notice(f"{self.notice.text} {text}" if self.notice else text, bad=False, again=again)

    def handle_cell(self, grid: str, row: int, column: int, value: str) -> None:
        self._type(grid, {(row, column): value})

    def handle_paste(self, grid: str, row: int, column: int, text: str, html: str = "", levels: bool = True) -> Errand:
        """A block goes in at the cell. A whole table with its headings goes to the preview.

        Without `levels`, a first column of 1, 2, 3 is taken as it stands.
        """
        read, large = partial(clipboard.read_paste, text, html, self.item), len(text) + len(html) > LARGE_TABLE
        block, whole = yield from meanwhile("Reading the pasted cells", partial(read_apart, read, large))
        shown = grids.texts(self.drawn, grid, _placed(block, row, column))
        if whole and grids.changes(shown, _placed(block, row, column)):
            yield from self.handle_read_table(whole)
            self.page = self.pages[-1]
            return None
        room = len(self.drawn.skills if grid == "skills" else FIELDS) - column
        literally = "Paste it as numbers", "paste", {"grid": grid, "row": row, "column": column, "text": text}
        literally[2].update(html=html, levels=False)
        doubtful = False
        if grid == "skills":
            block = clipboard.split_at_spaces(block)
            filled = [cells for cells in block if any(map(str.strip, cells))]
            firsts = _placed([cells[:1] for cells in block], row, column)
            if levels and grids.changes(shown, firsts) and (found := clipboard.leading_levels(filled)):
                certain = found.spelt_out or max(map(len, filled)) > room
                if certain or found.first == row + 1:
                    block, row, doubtful = [cells[1:] for cells in filled], found.first - 1, not certain
                elif len(filled) > 1 and found.first <= self.drawn.levels + 1:
                    told = f"The first column looks like levels. If it is, paste these rows at level {found.first}."
                    self.notice = Notice(told, again=literally)
                    return None
        if any(any(map(str.strip, cells[room:])) for cells in block):
            raise RulesError(
                f"That block is {max(map(len, block))} columns wide, and there is room for {room} from this cell."
            )
        # A blank clears a trap's cell. A skill always has a number, and a blank row adds nothing.
        typed = _placed([cells[:room] for cells in block], row, column)
        self._type(grid, {at: text for at, text in typed.items() if text.strip() or (grid == "traps" and at in shown)})
        if doubtful:
            self._also_say("The first column was taken for levels.", literally)
        return None

    def _reshape(self, grid: str, rules: Ruleset, seen: Ruleset | None = None) -> None:
        self.commit(rules, seen)
        self.refused[grid] = {}

    def handle_pick_skill(self, key: str) -> None:
        self.skill = key

    def handle_show_row(self, row: int) -> None:
        self.row = row

    def _skill(self, key: str) -> str:
        """The skill that the page named, or else the one that is picked."""
        if (key := key or self.skill) not in self.item.skills:
            raise Conflict("That skill has been removed, so this edit was not saved.")
        return key

    def handle_skill(self, field: str, value: str | bool, key: str = "") -> None:
        rules, key = self.item, self._skill(key)
        if field in rules.skills[key].how.options():
            self._convert([key], {field: value})
        else:
            self.commit(edits.with_skill(rules, key, **{field: value}))

    def handle_skill_options(self, key: str, keep_numbers: bool = False, **options: str) -> None:
        """Several options at once, where one makes no sense without the other."""
        if keep_numbers:
            self.commit(edits.with_skill(self.item, self._skill(key), **options))
        else:
            self._convert([self._skill(key)], dict(options))

    def handle_usual_options(self, key: str, value: str) -> None:
        if how := mechanic_named_in(value):
            self._convert([self._skill(key)], how.options())

    def handle_mechanic_for_all(self, key: str) -> None:
        self._convert(list(self.item.skills), self.item.skills[self._skill(key)].how.options())

    def _convert(self, keys: list[str], options: dict[str, object]) -> None:
        """Keeping the odds may take a solve, so the change lands when that is done."""
        rules, version = self.item, self.versions.last
        rules.skills[keys[0]].under(**options)
        self.converting.answer(object(), lambda _: (version, rules, with_mechanic(rules, keys, options)))

    def _converted(self) -> None:
        if self.converting.busy:
            self.redraw()
        else:
            self.do("converted")

    def handle_converted(self) -> None:
        if self.converting.problem or not self.converting.result:
            raise RulesError(self.converting.problem)
        version, before, after = self.converting.result
        self.versions.drawn(version)  # Refuses if another ruleset has been opened meanwhile.
        self._reshape("skills", after, before)
        self.notice = self.notice or Notice(
            "The numbers were converted to keep the odds as near as they can be.", bad=False
        )

    def handle_add_skill(self, name: str) -> None:
        rules, parent = self.item, self.parent_rules
        key = skill_key(name.strip(), list(rules.skills))
        skill = parent.skills[key].but(name=name) if key in parent.skills else {"name": name, "values": [25]}
        self.commit(rules.but(skills=rules.skills | {key: skill}))
        self.skill = key

    def handle_remove_skill(self, key: str = "") -> None:
        rules, key = self.item, self._skill(key)
        self._reshape("skills", rules.but(skills={k: skill for k, skill in rules.skills.items() if k != key}))

    def handle_revert_skill(self, key: str = "") -> None:
        rules, key = self.item, self._skill(key)
        self._reshape("skills", rules.but(skills=rules.skills | {key: self.parent_rules.skills[key]}))

    def handle_add_level(self) -> None:
        rules = self.saved
        self.commit(edits.with_level_added(rules), rules)
        self.row = rules.levels

    def handle_remove_level(self, level: int) -> None:
        self._reshape("skills", edits.without_level(self.item, level))

    def handle_fill(self, start: str, step: str, every: str, stop: str, key: str = "") -> None:
        def number(label: str, typed: str) -> float:
            try:
                return read_value(sheets.Cell(typed.strip(), 0, 0)).number
            except RulesError as error:
                raise RulesError(f"{label}: {error}") from None

        limit = number("Stop at", stop) if stop.strip() else None
        levels = whole_number(every or 1, "Every", 1, 100)
        self._reshape(
            "skills",
            edits.filled(
                self.item, self._skill(key), number("Start", start), number("Step", step or "0"), levels, limit
            ),
        )

    def handle_add_trap(self, name: str) -> None:
        self.commit(edits.with_traps(self.item, grids.with_new_trap(self.item, self.item.traps.table, name)))

    def handle_remove_trap(self, key: str) -> None:
        self._reshape(
            "traps", edits.with_traps(self.item, {k: t for k, t in self.item.traps.table.items() if k != key})
        )

    def handle_setting(self, section: str, field: str, value: str | bool) -> None:
        typed = re.findall(r"[^\s,;]+", str(value)) if field == "card_values" else tidy_number(value)
        try:
            self.commit(edits.with_setting(self.item, section, field, typed))
        except Conflict:
            raise
        except RulesError as error:
            raise RulesError(error.reason[0].upper() + error.reason[1:]) from None

    def handle_light(self, name: str, value: str) -> None:
        self.commit(edits.with_light(self.item, name, value))

    def handle_add_light(self, name: str, rounds: str = "") -> None:
        rules = self.saved
        self.commit(edits.with_light_added(rules, name, rounds), rules)

    def handle_remove_light(self, name: str) -> None:
        self.commit(edits.without_light(self.item, name))

    def handle_about(self, value: str) -> None:
        self.commit(self.item.but(about=value))

    def handle_take(self, section: str, value: str) -> None:
        if value:
            self.commit(
                self.item.but(**{pick(section, SECTIONS, "section"): getattr(self.desk.rulesets.get(value), section)})
            )
            self.reset()

    def handle_adopt(self) -> None:
        self.desk.game.adopt(self.saved)
        self.notice = Notice(f"The open game now follows {self.name}. Undo in Play takes that back.", bad=False)

    def _show_table(self, preview: TablePreview) -> Errand:
        self.preview = yield from meanwhile(f"Reading {preview.source}", preview.reading(self.saved))
        return None

    def handle_read_table(self, content: bytes | str, name: str = "the pasted table") -> Errand:
        self.preview = None
        return self._show_table(TablePreview(name, content))

    def handle_import(self, name: str, content: bytes) -> Errand:
        """A table that is given to the toolbar's Import is read as a table."""
        if not name.lower().endswith(TABLE_SUFFIXES):
            return self.import_toml(name, content)
        self.page = self.pages[-1]
        return self.handle_read_table(content, name)

    def handle_preview(self, what: str, value: str, heading: str = "") -> Errand | None:
        if not (preview := self.preview) or what not in ("column", "mechanic", "sheet"):
            return None
        said: dict[str, Any] = {"columns": preview.columns | {heading: value}} if what == "column" else {what: value}
        return self._show_table(replace(preview, **said))

    def handle_apply_table(self, apply: bool = True) -> Errand | None:
        if self.preview and apply:
            return self._apply_table(self.preview)
        self.handle_cancel_errand()
        self.preview = None
        return None

    def _apply_table(self, preview: TablePreview) -> Errand:
        if preview.into != self.item:
            preview = yield from meanwhile(f"Reading {preview.source}", preview.reading(self.item))
        if not (reading := preview.shown["reading"]):
            raise RulesError(preview.shown["problem"])
        self.commit(reading.rules, preview.into)
        self.reset()
        self.page, self.preview = "Traps" if reading.traps else "Skills", None
        return None

    def handle_export_table(self, table: str, format: str) -> Errand:
        name, rows = f"{slug(self.name)}-{table}.{format}", table_rows(self.saved, table)
        return Download(name, (yield from meanwhile(f"Exporting {name}", lambda _: encode(rows, format))))

    def handle_handout(self, save: bool = False) -> Download:
        rules, parent = self.saved, self.parent_rules
        # Players are not told how the patrols and traps have been changed.
        secret = {SECTIONS[key] for key in ("patrols", "alarm", "wandering", "hazards", "traps", "skills")}
        changes = [text for section, text in differences(rules, parent) if section not in secret]
        body = render(
            "handout", burn_time=burn_time, rules=rules, rows=table_rows(rules), changes=changes, parent=parent
        )
        return Download(
            f"{slug(self.name)}-handout.html", render("printable", title=self.name, body=body), print=not save
        )
