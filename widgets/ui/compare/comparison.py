"""The Compare tab: what house rules really do, side by side."""

from contextlib import suppress
from functools import partial
from typing import Any

from ...analysis.hands.targets import HABITS
from ...analysis.heists.jobs import Progress
from ...analysis.odds.comparing import MOST_RULESETS
from ...basics.errors import RulesError
from ...basics.names import free_name, pick
from ...basics.records import whole_number
from ...live.desk import Desk
from ...live.watchers import soon
from ...rules.mechanics.hands import MOST_ATTEMPTS
from ...rules.model.character import Character
from ...rules.ruleset import Ruleset
from ...storage.comparisons import ComparisonFile, KeptComparison, SharedComparison, bare_heist, bare_sheet
from ...storage.reading import in_file
from ..base.errands import Errand, ErrandPanel, meanwhile
from ..base.markup import render
from ..base.panel import Download, Notice
from ..base.solving import Solving
from ..base.traits import name_of, several, trait
from .compared import Compared
from .dice_part import DicePart
from .differences_part import DifferencesPart
from .heist_sweep_part import HeistSweepPart
from .part import Limits, Part, View
from .rebalance_part import RebalancePart
from .report import as_csv, take_in, take_in_heist, with_charts_drawn
from .selection import Selection, renamed_in
from .simulation_part import SimulationPart
from .skills_part import SkillsPart
from .sweep_part import SweepPart
from .traps_part import TrapsPart

PARTS: tuple[type[Part], ...] = (
    SkillsPart,
    DifferencesPart,
    TrapsPart,
    SweepPart,
    RebalancePart,
    SimulationPart,
    HeistSweepPart,
    DicePart,
)
_NUMBERS: dict[str, Limits] = {"attempts": ("Attempts", 1, MOST_ATTEMPTS)}
_NUMBERS |= {key: limits for part in PARTS for key, limits in part.numbers.items()}


class Comparison(ErrandPanel):
    """Give it rulesets or their names, with the baseline first. Named ones follow the edits made in Rules.

    Given none, it opens as it was last left.
    """

    template = "comparison"
    value_is = "rulesets"
    pages = tuple(dict.fromkeys(part.page for part in PARTS))

    def __init__(self, *rulesets: Ruleset | str | Desk, **options: Any) -> None:
        self.desk = next((each for each in rulesets if isinstance(each, Desk)), None) or Desk()
        given = [one for each in rulesets if not isinstance(each, Desk) for one in several(each)]
        given = given or several(options.pop("rulesets", []))
        self.selection, self.page = Selection(self.desk, given), self.pages[0]
        self.solving = Solving(self.redraw)
        self.parts = {kind.template: kind(self) for kind in PARTS}
        for part in self.parts.values():
            for name in (name for name in dir(part) if name.startswith("handle_")):
                setattr(self, name, getattr(part, name))
        self._file = None if given else ComparisonFile(self.desk.folder)
        if kept := self._file and self._file.read():
            self._restore(kept)
        self._kept = self._as_kept()
        super().__init__(**options)
        self.desk.library.watch(self._library_changed)

    @trait
    def rulesets(self) -> tuple[str, ...]:
        """The names of those compared. It can be set to names or rulesets."""
        return tuple(self.now().rulesets)

    @rulesets.setter
    def _set_rulesets(self, rulesets: object) -> None:
        self.selection.choose(several(rulesets))

    @trait
    def baseline(self) -> str:
        """The one that the others are measured against."""
        return self.now().baseline

    @baseline.setter
    def _set_baseline(self, name: str) -> None:
        self.handle_set("baseline", pick(name_of(name), self.rulesets, "compared ruleset"))

    @trait
    def character(self) -> str:
        """The name of the one whose odds they are. It can be set to a Character who is not in the party."""
        return self.now().character.name

    @character.setter
    def _set_character(self, who: str | Character) -> None:
        if isinstance(who, Character):
            self.selection.guest = who = self._as_guest(who)
        self.handle_set("character", pick(name_of(who), self.now().characters, "character"))

    def _as_guest(self, who: Character) -> Character:
        """Under a name that hides nobody else."""
        party = [bare_sheet(each) for each in self.desk.party.read()]
        return who if bare_sheet(who) in party else who.but(name=free_name(who.name, [each.name for each in party]))

    @trait
    def tab(self) -> str:
        """The page that is open."""
        return self.page

    @tab.setter
    def _set_tab(self, name: str) -> None:
        self.handle_page(name)

    def _library_changed(self) -> None:
        # Even while this tab is hidden, since a name that a rename frees may soon be taken again.
        self.selection.follow_renames()
        self.redraw()

    def _restore(self, kept: KeptComparison) -> None:
        self.selection.chosen, self.selection.seen = list(kept.chosen), set(kept.seen)
        self.selection.guest, self.selection.guests = kept.guest, kept.guests
        self.page = kept.page if kept.page in self.pages else self.page
        for key, value in kept.form.items():
            with suppress(RulesError):
                self.handle_set(key, value)
        for name, part in self.parts.items():
            part.restore(kept.results.get(name))

    def _as_kept(self) -> KeptComparison:
        selection, results = self.selection, {name: part.results() for name, part in self.parts.items()}
        return KeptComparison(
            chosen=selection.chosen,
            seen=sorted(selection.seen),
            guest=selection.guest,
            guests=selection.guests,
            page=self.page,
            form=selection.form,
            results={name: found for name, found in results.items() if found is not None},
        )

    def _keep(self) -> None:
        if self._file and (kept := self._as_kept()) != self._kept:
            self._file.save(kept)
            self._kept = kept

    def redraw(self) -> None:
        super().redraw()
        soon(self._keep)

    def now(self) -> Compared:
        return Compared(self.selection, self.solving)

    def _sections(self, now: Compared, views: dict[Part, View], in_report: bool) -> View:
        return {
            "now": now,
            "habits": HABITS,
            "sections": [render(part.template, now=now, in_report=in_report, **view) for part, view in views.items()],
            "charts": {name: chart for view in views.values() for name, chart in view.get("charts", {}).items()},
        }

    def view(self) -> View:
        now, parts = self.now(), [part for part in self.parts.values() if part.page == self.page]
        views = {part: part.view(now) for part in parts if not part.needs_odds or now.table}
        uses = {each for part in parts for each in part.uses}
        return self._sections(now, views, in_report=False) | {"uses": uses, "waiting": len(views) < len(parts)}

    def handle_page(self, page: str) -> None:
        self.page = pick(page, self.pages, "page")

    def handle_toggle(self, name: str) -> None:
        self.selection.toggle(name)

    def handle_set(self, key: str, value: Any) -> None:
        self.selection.form[key] = whole_number(value, *_NUMBERS[key]) if key in _NUMBERS else value

    def _exported(self) -> tuple[Compared, list[Part]]:
        now = self.now()
        return now, [part for part in self.parts.values() if now.solved and part.is_exported(now)]

    def handle_export_csv(self) -> Errand:
        now, parts = self._exported()
        rows = [(*row, part.page) for part in parts for row in part.rows(now)]
        return Download("comparison.csv", (yield from meanwhile("Exporting the comparison", partial(as_csv, rows))))

    def _as_shared(self, now: Compared, parts: list[Part]) -> SharedComparison:
        """A heist is full of secrets, so it goes along only if the report has figures from it."""
        form = {key: value for key, value in now.form.items() if key not in ("heist", "party")}
        simulations, heists = {}, {}
        for part in parts:
            if choices := part.to_repeat():
                with suppress(RulesError):  # It has been deleted since, and the figures say that they are outdated.
                    heist = self.desk.heists.get(self.desk.heists.current_name(str(choices["heist"])))
                    simulations[part.template], heists[heist.name] = choices | {"heist": heist.name}, bare_heist(heist)
        return SharedComparison(
            rulesets=list(now.rulesets.values()),
            character=bare_sheet(now.character),
            page=self.page,
            form=form | {"baseline": now.baseline, "subject": now.subject},
            simulations=simulations,
            heists=list(heists.values()),
            party=[bare_sheet(each) for each in now.party if simulations],
        )

    def handle_export_html(self) -> Download:
        """One small file that opens offline, and that `handle_import_html` takes back."""
        now, parts = self._exported()
        view = self._sections(now, {part: part.report(now) for part in parts}, in_report=True)
        view["sections"] = [with_charts_drawn(section, view["charts"]) for section in view["sections"]]
        shared = self._as_shared(now, parts)
        body = render("comparison_report", **view, shared=shared.packed(), heists=shared.heists)
        title = f"Compared with {now.baseline}"
        return Download("comparison.html", render("printable", title=title, body=body, width="1100px"))

    def handle_import_html(self, name: str, content: bytes) -> Errand:
        def read(_: Progress) -> SharedComparison:
            with in_file(name):
                return SharedComparison.found_in(content)

        self._take_in(name, (yield from meanwhile(f"Importing {name}", read)))
        return None

    def _take_in(self, name: str, shared: SharedComparison) -> None:
        before = set(self.desk.rulesets.names())
        names = take_in(self.desk.rulesets, shared.rulesets[:MOST_RULESETS])
        guest, form = self._as_guest(shared.character), renamed_in(shared.form, names)
        party = [bare_sheet(each) for each in self.desk.party.read()]
        heists_before = self.desk.heists.names()
        heists = {heist.name: take_in_heist(self.desk.heists, heist) for heist in shared.heists}
        self.selection.start_afresh()
        self._restore(
            KeptComparison(
                chosen=list(names.values()),
                seen=self.desk.rulesets.names(),
                page=shared.page,
                form=form | {"character": guest.name, "party": "imported"},
                guest=guest,
                guests=[] if shared.party == party else shared.party,
            )
        )
        self.desk.library.changed()
        for template, part in self.parts.items():
            if (choices := shared.simulations.get(template)) and (heist := heists.get(str(choices.get("heist")))):
                part.repeat(choices | {"heist": heist})
        new = ", ".join(f"“{each}”" for each in names.values() if each not in before)
        saved = f"Saved as house rules: {new}." if new else "You had its rulesets already."
        saved += "".join(f" Saved as a heist: “{each}”." for each in heists.values() if each not in heists_before)
        saved += " Its runs are being played again, under Whole heists." if heists else ""
        self.notice = Notice(f"This is the comparison in {name}. {saved}", bad=False)
