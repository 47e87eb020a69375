"""The Prepare tab: build, roll, check and print a heist."""

from functools import partial
from typing import Any

from ...analysis.heists.gaps import Gap, find_gap
from ...analysis.workers.apart import answer_apart
from ...authoring import heist_edits as edits
from ...authoring import heist_words
from ...authoring.heist_review import warnings
from ...authoring.merging import merge_sequences
from ...authoring.plans.survey import plan_of
from ...authoring.trap_words import carried_over
from ...basics.dice_notation import read_dice
from ...basics.errors import RulesError
from ...basics.tags import tags
from ...live.desk import Desk
from ...live.game import playable
from ...rules.engine.site import Site
from ...rules.model.heist import AREA_KEYS, MOST_CIRCUIT, Heist
from ...rules.ruleset import Ruleset
from ...storage.folders import slug
from ...storage.heists import HeistUpload
from ...storage.rulesets import BASE
from ..base.editor import Editor
from ..base.errands import Errand, in_one_go, meanwhile
from ..base.job import Job
from ..base.panel import Download, Notice
from ..base.solving import Solving
from ..base.traits import trait
from ..charts.timeline import ROW_PIXELS, timeline
from ..maps.site_map import site_map
from .areas_page import AreasPage
from .difficulty_page import DifficultyPage
from .goal_page import GoalPage
from .hazards_page import HazardsPage
from .heist_sheet import heist_sheet, players_copy
from .links_page import LinksPage
from .map_page import MapPage
from .page import ROWS_A_PAGE, Page
from .patrols_page import PatrolsPage
from .roll_page import RollPage
from .site_import import SiteImport
from .things_page import ThingsPage

ROUNDS_SHOWN = 12
# Past so many areas and links, printing takes longer than a worker takes to start.
_LARGE_SITE = 600

PAGES: tuple[type[Page], ...] = (
    AreasPage,
    LinksPage,
    PatrolsPage,
    HazardsPage,
    ThingsPage,
    GoalPage,
    MapPage,
    RollPage,
    DifficultyPage,
)


def _is_large(site: Site) -> bool:
    return len(site.heist.areas) + len(site.heist.links) > _LARGE_SITE


class HeistEditor(Editor[Heist]):
    template = "heist_editor"
    value_is = "edited"
    pages = tuple(page.title for page in PAGES)

    def __init__(self, desk: Desk | None = None, heist: str = "", **options: Any) -> None:
        desk = desk or Desk()
        self.rules_name = desk.usual_rules()
        self.show_gap = False
        self.gap_finder: Job[Gap | None] | None = None
        self._pages = {page.title: page(self) for page in PAGES}
        self.difficulty = next(page for page in self._pages.values() if isinstance(page, DifficultyPage))
        self._listing = {page.part: page for page in self._pages.values()}
        self.importing = SiteImport(self)
        for page in (*self._pages.values(), self.importing):
            for handler in (name for name in dir(page) if name.startswith("handle_")):
                setattr(self, handler, getattr(page, handler))
        self.solving = Solving(self.redraw)
        self._site: Site | None = None
        self._source: Heist | None = None
        super().__init__(desk, desk.heists, heist, desk.usual_heist(), **options)

    @trait
    def heist(self) -> str:
        """The name of the heist that is open."""
        return self.name

    @heist.setter
    def _set_heist(self, name: str) -> None:
        self.handle_open(str(name))

    @trait
    def edited(self) -> Heist:
        """The heist as last saved."""
        return self.saved

    def reset(self) -> None:
        self.expanded = ""
        self.first_row = 0
        for page in self._pages.values():
            page.reset()

    def _open(self, name: str) -> None:
        super()._open(name)
        self.importing.stand_alone()

    def whereabouts(self) -> object:
        return super().whereabouts(), self.importing.showing

    def tell(self, text: str) -> None:
        """After whatever the save had to say."""
        self.notice = Notice(f"{self.notice.text} {text}" if self.notice else text, bad=False)

    @property
    def rules(self) -> Ruleset:
        self.rules_name = self.desk.rulesets.current_name(self.rules_name)
        if self.rules_name not in self.desk.rulesets.names():
            self.rules_name = self.desk.usual_rules()
        try:
            return self.desk.rulesets.get(self.rules_name)
        except RulesError:  # Its file is broken, which the Rules tab reports.
            self.rules_name = BASE
            return self.desk.rulesets.get(BASE)

    @property
    def site(self) -> Site:
        heist, rules = self.saved, self.rules
        if not self._site or self._source is not heist or self._site.rules is not rules:
            self._source, self._site = heist, playable(heist, rules)
            self._drop_gap()
        return self._site

    def _drop_gap(self) -> None:
        if self.gap_finder:
            self.gap_finder.cancel()
        self.gap_finder = None

    def _gap_job(self) -> Job[Gap | None] | None:
        work = partial(find_gap, self.site)
        if not self.show_gap:
            self._drop_gap()
        elif not self.gap_finder:
            self.gap_finder = Job(lambda progress: [answer_apart(work, progress)], self.redraw)
        return self.gap_finder

    def view(self) -> dict[str, Any]:
        view, site = self.editor_view() | self.importing.view(), self.site
        if self.importing.showing:
            return view
        heist, rules, empty = site.heist, site.rules, site.empty()
        gap = finder.result if (finder := self._gap_job()) else None
        way = {leg.round: leg.area for leg in gap.legs} if gap else {}
        page = self._pages[self.page]
        rows = getattr(heist, page.part, ())
        self.first_row = min(self.first_row, max(0, len(rows) - 1) // ROWS_A_PAGE * ROWS_A_PAGE)
        rounds = range(1, 1 + max(ROUNDS_SHOWN, len(way)))
        view |= page.view()
        return view | {
            "page": page,
            "part": page.part,
            "words": heist_words,
            "heist": heist,
            "site": site,
            "areas": list(site.areas),
            "rulesets": self.desk.rulesets.names(),
            "rows": rows[self.first_row : self.first_row + ROWS_A_PAGE],
            "row_pages": range(0, len(rows), ROWS_A_PAGE),
            "problems": site.problems(),
            "warnings": warnings(site),
            "carried_over": carried_over(site),
            "gap": gap,
            "difficulty": self.difficulty.figures(),
            "map": site_map(site),
            "charts": {"timeline": timeline(site, empty, [], rounds, way)} if heist.areas and not page.wide else {},
            "chart_height": 30 + ROW_PIXELS * len(heist.areas),
            "chart_width": 200 + 24 * len(rounds),
            "tags": tags(patrol.name for patrol in heist.patrols),
            "can_print": self.solving.ready([rules]),
        }

    def commit(self, new: Heist, seen: Heist | None = None) -> None:
        if new != (seen or self.item):
            super().commit(edits.with_own_traps(new, self.rules), seen)

    def handle_page(self, page: str) -> None:
        super().handle_page(page)
        self.reset()

    def handle_fields(self, part: str, name: str) -> None:
        """Open a row in the page that lists it."""
        name = self.name_now(part, name)
        rows = getattr(self.saved, part)
        at = rows.index(edits.named(self.saved, part, name))
        self.handle_page(self._listing[part].title)
        self.expanded, self.first_row = name, at // ROWS_A_PAGE * ROWS_A_PAGE

    def handle_look(self, what: str, value: Any) -> None:
        """Change only what is shown."""
        if what == "expanded":
            value = self.name_now(self._pages[self.page].part, value)
        if what in ("expanded", "first_row", "show_gap", "rules_name"):
            setattr(self, what, value)

    def handle_new(self) -> None:
        self.create(Heist(name="New heist"))
        self.page = "Areas"

    def handle_import(self, name: str, content: bytes) -> Errand | None:
        return self.importing.handle_site_file(name, content)

    def make_ready(self, upload: HeistUpload) -> Errand:
        # A plan is kept once it has been laid out.
        yield from meanwhile(f"Laying out {upload.name}", lambda _: plan_of(upload.heist))
        return None

    def handle_export(self) -> Errand:
        heist = self.saved
        text = yield from meanwhile(f"Exporting {heist.name}", lambda _: self.store.export(heist))
        return Download(f"{slug(heist.name)}.toml", text)

    def handle_set(self, field: str, value: Any) -> None:
        self.commit(self.item.but(**{field: value}))

    def handle_edit(self, part: str, name: str, field: str, value: Any) -> None:
        name = self.name_now(part, name)
        if field in AREA_KEYS - {"start"} and isinstance(value, str):
            value = self.name_now("areas", value)
        changes = page.changes(field, value) if (page := self._listing.get(part)) else {field: value}
        self.commit(edits.edit(self.item, part, name, changes))
        if field == "name" and self.expanded == name and page is self._pages[self.page]:
            self.expanded = value.strip()

    def handle_stop(self, part: str, name: str, field: str, value: str = "", drop: int | None = None) -> None:
        """Add an area to the end of a route, or drop one from it."""
        shown, name = name, self.name_now(part, name)
        row = edits.named(self.saved, part, name)
        if drop is None:
            route = [*getattr(row, field), *filter(None, [self.name_now("areas", value)])]
        else:
            stops = [self.name_now("areas", stop) for stop in getattr(edits.named(self.drawn, part, shown), field)]
            route = merge_sequences(stops, stops[:drop] + stops[drop + 1 :], getattr(row, field), "the route")
        self.set_route(part, name, field, route)

    def set_route(self, part: str, name: str, field: str, route: list[str]) -> None:
        heist = self.saved
        row = edits.named(heist, part, name)
        changes: dict[str, Any] = {field: route}
        # A round for each stop, up to the longest circuit that the rules roll, until the referee sets another.
        longest = max(1, min(read_dice(self.rules.patrols.circuit).most, MOST_CIRCUIT))
        if part == "patrols" and route and row.circuit == min(len(row.route), longest):
            changes["circuit"] = min(len(route), longest)
        self.commit(edits.edit(heist, part, name, changes), heist)

    def handle_remove(self, part: str, name: str, sure: bool = False) -> None:
        name, page = self.name_now(part, name), self._listing.get(part)
        if sure or not page or page.may_remove(name):
            self.commit(edits.remove(self.item, part, name))

    def handle_play(self, allow: bool = False, expected: bool | None = None) -> None:
        self.difficulty.refuse_while_tuning()
        desk, heist, rules = self.desk, self.saved, self.rules
        if expected is None and desk.history(heist, desk.party.read(), desk.games.listings()).adds_patrols(heist):
            told = (
                f"This party has raised the alarm here before, so the site has {rules.patrols.expected} more patrols"
                " than Difficulty counts."
            )
            answers = ("Play with them", "play", {"expected": True}), ("Play as prepared", "play", {"expected": False})
            self.notice = Notice(told, False, *answers)
        else:
            desk.start(heist, rules, allow=allow, expected=expected)

    def _gap_to_print(self) -> Gap | None:
        if not (finder := self._gap_job()):
            return None
        if finder.running:
            raise RulesError("The gap is still being found. Print when it shows, or untick Find the gap.")
        return finder.result

    def handle_print(self, save: bool = False) -> Errand:
        self.difficulty.refuse_while_tuning()
        site, party, gap = self.site, self.desk.party.read(), self._gap_to_print()
        sheet = yield from in_one_go("Drawing the sheet", partial(heist_sheet, site, party, gap), _is_large(site))
        return Download(f"{slug(site.heist.name)}.html", sheet, print=not save)

    def handle_players_copy(self) -> Errand:
        site = self.site
        sheet = yield from in_one_go("Drawing the players' map", partial(players_copy, site), _is_large(site))
        return Download("players-map.html", sheet, print=True)
