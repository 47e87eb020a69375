"""How hard the heist is for this party, worked out in the background, and tuning it to a win rate."""

from collections.abc import Iterator
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from ...analysis.heists.dials import DIALS
from ...analysis.heists.jobs import Progress, part
from ...analysis.workers.apart import answer_apart, apart
from ...basics.errors import RulesError
from ...basics.records import whole_number
from ...live.watchers import LOCK, one_redraw
from ...rules.engine.goals import Left
from ...rules.engine.site import Site
from ...rules.model.character import Character
from ...rules.model.heist import Heist
from ...rules.ruleset import Ruleset
from ..base.job import Job
from ..base.panel import Notice
from .page import Page

if TYPE_CHECKING:
    from ...analysis.heists.difficulty import Difficulty
    from ...analysis.heists.tuning import Tuned
    from .heist_editor import HeistEditor

# How often a tuning looks whether it has been overtaken by an edit.
_LOOK_SECONDS = 0.5
_STILL_TUNING = Notice("This heist is still being tuned. Wait for that, or press Cancel to take it as it is.")


class _Question(NamedTuple):
    """What the figures depend on. Away from this page, only the careful chance is wanted."""

    site: Site
    party: list[Character]
    in_full: bool


class _Subject(NamedTuple):
    """What a tuning speaks of."""

    heist: Heist
    rules: Ruleset
    party: list[Character]


def _assess(asked: _Question, progress: Progress) -> Iterator["Difficulty"]:
    # numpy loads only once this page is opened.
    from ...analysis.heists.difficulty import assess, assess_careful
    from ...analysis.heists.simulation import Simulator

    yield from apart(
        partial(assess if asked.in_full else assess_careful, Simulator(asked.site, asked.party, 1)), progress
    )


def _tune(site: Site, party: list[Character], wanted: float, dials: list[str], progress: Progress) -> "Tuned":
    from ...analysis.heists.difficulty import RUNS
    from ...analysis.heists.simulation import Simulator, summarise
    from ...analysis.heists.tuning import Tuner

    careful = Simulator(site, party, 1)
    tuned = Tuner(careful, wanted, dials).tune(part(progress, 0, 0.9))
    # The tuner's own figure is from few runs, and would not be the one that this page has shown.
    return tuned._replace(before=summarise(careful.runs(RUNS, part(progress, 0.9, 1))).figures["wins"])


class DifficultyPage(Page):
    title = "Difficulty"
    template = "difficulty_page"

    def __init__(self, editor: "HeistEditor") -> None:
        super().__init__(editor)
        self.job: Job[Difficulty] | None = None
        self.tuning: Job[Tuned] | None = None
        self.wanted, self.allowed = 55, list(DIALS)
        self._opened = False
        self._asked: _Question | None = None
        self._tuning_of: _Subject | None = None
        self._tuned: _Subject | None = None

    def _subject(self) -> _Subject:
        return _Subject(self.editor.saved, self.editor.rules, self.editor.desk.party.read())

    @property
    def is_tuning(self) -> bool:
        return bool(self.tuning and self.tuning.running) and self._tuning_of == self._subject()

    def refuse_while_tuning(self) -> None:
        """What is played or printed now would not be the heist that was asked for."""
        if self.is_tuning:
            raise RulesError(_STILL_TUNING.text)

    def _why_not(self) -> str:
        site = self.editor.site
        if site.problems():
            return "It cannot be played yet."
        if site.goal.left(site.empty()) == Left():
            return "This goal has no win. Choose another under Goal."
        return "" if self.editor.desk.party.read() else "The party is empty. Add a character first."

    def figures(self) -> "Difficulty | None":
        """Once this page has been opened, they follow every edit."""
        editor, old = self.editor, self._asked
        asked = _Question(editor.site, editor.desk.party.read(), editor.page == self.title)
        self._opened = self._opened or asked.in_full
        if self._opened and not (old and old[:2] == asked[:2] and old.in_full >= asked.in_full):
            if self.job:
                self.job.cancel()
            self._asked, self.job = asked, None
            if not (self._why_not() or (self.tuning and self.tuning.running)):
                self.job = Job(lambda progress: _assess(asked, progress), editor.redraw)
        return self.job.result if self.job else None

    def view(self) -> dict[str, Any]:
        found, tuning = self.figures(), self.tuning
        return {
            "found": found,
            "job": self.job,
            "why_not": self._why_not(),
            "party": [character.name for character in self.editor.desk.party.read()],
            "dials": DIALS,
            "tuning": tuning if tuning and (tuning.running or tuning.problem) else None,
            # What a tuning says is shown for as long as it describes this heist, these rules and this party.
            "tuned": tuning.result if tuning and self._tuned == self._subject() else None,
        }

    def handle_cancel_difficulty(self) -> None:
        for job in (self.job, self.tuning):
            if job:
                job.cancel()

    def handle_assess(self) -> None:
        self._asked = None

    def handle_tune(self, wins: object, **allowed: bool) -> None:
        self.wanted = whole_number(wins, "The wins, in percent", 1, 99)
        self.allowed = [dial for dial in DIALS if allowed.get(dial)]
        if why := self._why_not() or ("" if self.allowed else "Tick something that may be changed."):
            raise RulesError(why)
        self.handle_cancel_difficulty()
        editor, wanted, dials = self.editor, self.wanted / 100, self.allowed
        seen, looked = self._subject(), monotonic()
        work = partial(_tune, editor.site, seen.party, wanted, dials)

        def check() -> None:
            with LOCK:
                if self._subject() != seen:
                    raise RulesError("The heist, its rules or the party changed during the tuning. Tune it again.")

        def tune(progress: Progress) -> Iterator["Tuned"]:
            def watch(done: float) -> None:
                nonlocal looked
                progress(done)
                if monotonic() - looked > _LOOK_SECONDS:
                    check()
                    looked = monotonic()

            tuned = answer_apart(work, watch, patience=0)
            with one_redraw():
                progress(1)
                check()
                editor.commit(tuned.heist.but(traps=seen.heist.traps), seen.heist)
                self._tuned = self._subject()
            yield tuned

        self.tuning, self._tuning_of, self._tuned = Job(tune, self._tuning_news), seen, None

    def _tuning_news(self) -> None:
        with one_redraw():
            editor, tuning = self.editor, self.tuning
            if tuning and not (tuning.running or tuning.cancelled):
                self._asked = None
                if editor.notice == _STILL_TUNING:
                    editor.notice = None
                if editor.page != self.title and tuning.result:
                    editor.tell(f"{tuning.result.verdict} Any changes are listed under {self.title}.")
                elif editor.page != self.title:
                    editor.notice = Notice(tuning.problem)
            editor.redraw()
