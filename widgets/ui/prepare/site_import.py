"""A map that was dropped on Prepare: its preview, corrections and stocking. Nothing is saved until it is kept."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import TYPE_CHECKING, Any

from ...analysis.heists.dials import LEVELS
from ...analysis.heists.jobs import Progress
from ...authoring import heist_edits
from ...authoring.heist_review import warnings
from ...authoring.plans.survey import plan_of
from ...authoring.stocking import stock
from ...basics.errors import RulesError
from ...basics.floor_plans import XY
from ...basics.names import pick
from ...basics.records import whole_number
from ...importing.sites.heist_or_map import is_heist_file
from ...importing.sites.limits import MOST_BYTES, MOST_SQUARE
from ...live.game import playable
from ...live.watchers import LOCK
from ...rules.model.heist import Heist
from ...storage import pictures
from ...storage.folders import TEMPORARY, saving
from ..base.background import Background
from ..base.errands import Errand
from ..base.panel import Notice
from ..maps.site_map import site_map

if TYPE_CHECKING:
    from ...analysis.heists.tuning import Tuned
    from ...importing.sites.findings import Options, Reading
    from ...importing.sites.site_files import SiteFile
    from .heist_editor import HeistEditor

_OTHER_ROLLS = 4


@dataclass(frozen=True)
class Preview:
    """`saved` is the kept heist that this would change, and `bare` is the site before it was stocked.

    One whose tuning has missed by far can `try_others`.
    """

    heist: Heist
    file: "SiteFile | None" = None
    options: "Options | None" = None
    reading: "Reading | None" = None
    saved: Heist | None = None
    bare: Heist | None = None
    verdict: str = ""
    try_others: "Callable[[Progress], Preview] | None" = None


class SiteImport:
    """Its `handle_…` methods become handlers of the editor. The readers, and shapely, load when a file comes."""

    def __init__(self, editor: "HeistEditor") -> None:
        self.editor = editor
        self.job: Background[Preview] = Background(self._heard)
        self.level = "fair"
        self._scratch: TemporaryDirectory[str] | None = None
        self._close()

    def _close(self) -> None:
        self.steps: list[Preview] = []
        self.undone: list[Preview] = []
        # `then` is the handler that waits for the tuning to end.
        self.working = self.then = self.chosen = self.tool = ""
        self.cut_from: XY | None = None
        self._alone = False

    def stand_alone(self) -> None:
        """The heist that a preview would have changed is no longer open, so it is kept as a new one."""
        self._alone = self.showing

    @property
    def showing(self) -> bool:
        return bool(self.steps or self.working)

    @property
    def now(self) -> Preview:
        if not self.steps:
            raise RulesError("No map is being imported.")
        return self.steps[-1]

    def view(self) -> dict[str, Any]:
        levels = {level: level.capitalize() for level in LEVELS}
        view = {"importing": self, "preview": None, "levels": levels, "most_site": MOST_BYTES}
        if not self.steps:
            return view
        site = playable(self.now.heist, self.editor.rules)
        plan = site_map(site)
        plan.tint(self.chosen, "chosen")
        for patrol in site.heist.patrols:
            plan.way([*patrol.route, patrol.route[0]], "beat")
        return view | {
            "preview": self.now,
            "site": site,
            "map": plan,
            "area": site.areas.get(self.chosen),
            "problems": site.problems(),
            "warnings": warnings(site),
        }

    def _begin(self, what: str, work: Callable[[Progress], Preview]) -> None:
        def laid_out(progress: Progress) -> Preview:
            # A plan is kept once it has been laid out, which the drawing would otherwise wait for.
            plan_of((preview := work(progress)).heist)
            return preview

        self.working, self.then = what, ""
        self.job.answer(object(), laid_out)

    def _stop(self) -> None:
        if self.working:
            self.working = ""
            self.job.stop()

    def _heard(self) -> None:
        with LOCK:
            if self.working and (self.job.result or self.job.problem):
                self.working = ""
                if not (result := self.job.result):
                    self.editor.notice = Notice(self.job.problem)
                elif result.verdict:
                    self.steps[-1] = replace(result, heist=result.heist.but(name=self.now.heist.name))
                    if self.then:
                        self.editor.do(self.then)
                    elif result.try_others:
                        self._begin(f"Trying other rolls, to make it {self.level}", result.try_others)
                else:
                    self._step(result)
                    self.chosen = ""
            self.editor.redraw()

    def _step(self, preview: Preview) -> None:
        self._stop()
        self.steps.append(preview)
        self.undone, self.tool, self.cut_from = [], "", None

    def _edit(self, heist: Heist) -> None:
        self._step(replace(self.now, heist=heist, bare=None, verdict=""))

    def _pictures(self) -> Path:
        """Saving a heist copies its pictures from here to the data folder."""
        if not self._scratch:
            with saving(TEMPORARY):
                self._scratch = TemporaryDirectory(prefix="referee-import-")
            pictures.look_in(Path(self._scratch.name))
        return Path(self._scratch.name)

    def handle_site_file(self, name: str, content: bytes) -> Errand | None:
        if is_heist_file(name, content) and not self.steps:
            return self.editor.import_toml(name, content)
        # The work takes the bytes out, so that they are gone before the picture is decoded.
        held, folder, draft, saved = [content], self._pictures(), self.steps[-1:], self.editor.saved
        is_own = not self.editor.store.files.locate(saved.name).shipped

        def work(progress: Progress) -> Preview:
            from ...importing.sites.findings import Options
            from ...importing.sites.site_files import open_file

            progress(0.15)
            file = open_file(name, held.pop())
            progress(0.3)
            file.keep_picture(folder, lambda done: progress(0.3 + 0.5 * done))
            progress(0.9)
            if file.is_only_a_key and (draft or is_own):
                with suppress(RulesError):  # It is about some other site.
                    reading = file.read(Options(), draft[0].heist if draft else saved)
                    return Preview(reading.heist, file, Options(), reading, draft[0].saved if draft else saved)
            reading = file.read(Options())
            return Preview(reading.heist, file, Options(), reading)

        self._begin(f"Reading {name}", work)
        return None

    def handle_site_option(self, what: str, value: Any) -> None:
        """Read the file again. Undo brings back any corrections."""
        file, options, onto = self.now.file, self.now.options, None
        if not file or not options:
            raise RulesError("This site did not come from a file.")
        if what == "square":
            options = replace(options, square=whole_number(value, "Feet to a square", 1, MOST_SQUARE))
        elif what in ("one_way", "sealed"):
            options = replace(options, **{what: bool(value)})
        elif value:
            onto = self.editor.saved

        def work(_: Progress) -> Preview:
            reading = file.read(options, onto)
            return Preview(reading.heist, file, options, reading, onto)

        self._begin(f"Reading {file.name}", work)

    def handle_site_name(self, value: str) -> None:
        self.steps[-1] = replace(self.now, heist=self.now.heist.but(name=value))

    def handle_site_pick(self, kind: str, name: str, x: float, y: float, **_: object) -> None:
        from ...authoring import room_edits

        heist = self.now.heist
        if self.tool == "split" and not self.cut_from:
            self.cut_from = x, y
        elif self.tool == "split" and (start := self.cut_from):
            self.cut_from = None
            self._edit(room_edits.split(heist, self.chosen, start, (x, y)))
        elif self.tool == "merge" and kind == "room":
            self.handle_site_merge(name)
        elif kind == "door" and not self.tool:
            if heist_edits.named(heist, "links", name).sign in ("", "door", "double_door", "window"):
                self._edit(room_edits.door_or_window(heist, name, (x, y)))
        elif not self.tool:
            self.chosen = name if kind in ("room", "entrance") else ""

    def handle_site_choose(self, value: str) -> None:
        self.chosen, self.tool, self.cut_from = value, "", None

    def handle_site_tool(self, tool: str) -> None:
        self.tool, self.cut_from = "" if tool == self.tool else tool, None

    def handle_site_merge(self, value: str) -> None:
        from ...authoring import room_edits

        self._edit(room_edits.merge(self.now.heist, self.chosen, value))

    def handle_site_drop(self) -> None:
        from ...authoring import room_edits

        self._edit(room_edits.drop(self.now.heist, self.chosen))

    def handle_site_area(self, name: str, field: str, value: Any) -> None:
        changes = {"entrance": value, "exit": value} if field == "entrance" else {field: value}
        self._edit(heist_edits.edit(self.now.heist, "areas", name, changes))
        if field == "name" and self.chosen == name:
            self.chosen = value.strip()

    def handle_site_undo(self) -> None:
        self._stop()
        if len(self.steps) > 1:
            self.undone.append(self.steps.pop())

    def handle_site_redo(self) -> None:
        self._stop()
        self.steps += self.undone[-1:]
        del self.undone[-1:]

    def handle_site_level(self, value: str) -> None:
        self.level = pick(value, LEVELS, "difficulty")
        if self.steps and self.now.bare:
            self.handle_stock()

    def handle_stock(self) -> None:
        """The rolled heist shows at once, and is tuned in the background.

        Other rolls are tried only after that, so Keep it and Play it always take the goal that is on show.
        """
        from ...analysis.heists import stocked

        editor = self.editor
        first = self.now if self.steps else Preview(editor.saved, saved=editor.saved)
        bare, rules, party = (
            (first.bare or first.heist).but(name=first.heist.name),
            editor.rules,
            editor.desk.party.read(),
        )
        rolled = replace(first, heist=stock(bare, rules, secrets.randbits(32)), bare=bare, verdict="", try_others=None)
        self.steps = self.steps or [first]
        self._step(rolled)
        self.chosen, level = "", self.level

        wins, until = LEVELS[level], monotonic() + stocked.PATIENCE_SECONDS

        def judged(tuned: "Tuned") -> Preview:
            verdict = f"With careful play, your party wins about {tuned.wins.value:.0%} of games."
            if stocked.is_far_off(tuned):
                verdict += f" {level.capitalize()} would be {tuned.wanted:.0%}: stock it again for another try."
            return replace(rolled, heist=tuned.heist, verdict=verdict)

        def others(shown: "Tuned", progress: Progress) -> Preview:
            rolls = (playable(stock(bare, rules, secrets.randbits(32)), rules) for _ in range(_OTHER_ROLLS))
            other = stocked.nearest_stock(bare, rolls, party, wins, progress, max(1, until - monotonic()))
            return judged(min(shown, other, key=lambda tuned: abs(tuned.wins.value - wins)))

        def work(progress: Progress) -> Preview:
            site = playable(rolled.heist, rules)
            tuned = stocked.tune_stock(bare, site, party, wins, progress, stocked.PATIENCE_SECONDS)
            try_others = stocked.is_far_off(tuned) and monotonic() < until
            return replace(judged(tuned), try_others=partial(others, tuned) if try_others else None)

        self._begin(f"Making it {level} for your party", work)

    @property
    def tuning(self) -> bool:
        return bool(self.working and self.steps and self.now.bare and not self.now.verdict)

    def handle_site_as_rolled(self) -> None:
        self._stop()
        if self.then:
            self.editor.do(self.then)

    def handle_site_keep(self) -> None:
        if self.tuning:
            self.then = "site_keep"
            return
        preview = self.now
        if preview.saved and not self._alone:
            self.editor.commit(preview.heist.but(name=preview.saved.name), preview.saved)
        else:
            self.editor.create(heist_edits.with_own_traps(preview.heist, self.editor.rules))
        self.handle_site_discard()

    def handle_site_play(self) -> None:
        if self.tuning:
            self.then = "site_play"
            return
        self.handle_site_keep()
        # As a handler of its own, so that a refusal can be overruled without keeping the site twice.
        self.editor.do("play")

    def handle_site_discard(self) -> None:
        self._stop()
        self._close()
