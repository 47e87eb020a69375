"""How hard the heist is for this party, worked out in the background, and tuning it to a win rate."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ...analysis.heists.dials import DIALS
from ...analysis.heists.jobs import Progress
from ...analysis.workers.apart import answer_apart, apart
from ...live.watchers import one_redraw
from ...rules.engine.goals import Left
from ...rules.engine.site import Site
from ...rules.errors import RulesError
from ...rules.model.character import Character
from ...rules.model.heist import Heist
from ...rules.model.records import whole_number
from ..base.job import Job
from .page import Page

if TYPE_CHECKING:
    from ...analysis.heists.difficulty import Difficulty
    from ...analysis.heists.tuning import Tuned
    from .heist_editor import HeistEditor


class _Question(NamedTuple):
    """What the figures depend on. Away from this page, only the careful chance is wanted."""

    site: Site
    party: list[Character]
    in_full: bool


def _assess(asked: _Question, progress: Progress) -> Iterator["Difficulty"]:
    # numpy loads only once this page is opened.
    from ...analysis.heists.difficulty import assess, assess_careful
    from ...analysis.heists.simulation import Simulator

    yield from apart(
        partial(assess if asked.in_full else assess_careful, Simulator(asked.site, asked.party, 1)), progress
    )


class DifficultyPage(Page):
    title = "Difficulty"
    template = "difficulty_page"

    def __init__(self, editor: "HeistEditor") -> None:
        super().__init__(editor)
        self.job: Job[Difficulty] | None = None
        self.tuning: Job[Tuned] | None = None
        self.wanted, self.allowed = 55, list(DIALS)
        self._asked: _Question | None = None
        self._tuned: Heist | None = None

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
        if (old or asked.in_full) and not (old and old[:2] == asked[:2] and old.in_full >= asked.in_full):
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
            # What a tuning says is shown for as long as it describes the heist.
            "tuned": tuning.result if tuning and self._tuned == self.editor.saved else None,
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
        seen, site, party = editor.saved, editor.site, editor.desk.party.read()

        def tune(progress: Progress) -> Iterator["Tuned"]:
            from ...analysis.heists.simulation import Simulator
            from ...analysis.heists.tuning import Tuner

            tuned = answer_apart(Tuner(Simulator(site, party, 1), wanted, dials).tune, progress, patience=0)
            with one_redraw():
                progress(1)
                if editor.saved != seen:
                    raise RulesError("The heist was changed or closed while it was being tuned. Tune it again.")
                editor.commit(tuned.heist.but(traps=seen.traps), seen)
                self._tuned = editor.saved
            yield tuned

        self.tuning, self._tuned = Job(tune, self._tuning_news), None

    def _tuning_news(self) -> None:
        with one_redraw():
            if self.tuning and not (self.tuning.running or self.tuning.cancelled):
                self._asked = None
            self.editor.redraw()
