"""One part of a comparison: what it shows, and what it adds to the exports.

To add one, subclass `Part` in a file of its own with its template beside it, and list it in `comparison.py`.
Parts that name the same page stand one under another.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pydantic import JsonValue

from ...analysis.hands.targets import HABITS
from ...analysis.odds.endings import Outlook
from ...analysis.odds.skills import decided_by_traps
from ...rules.ruleset import Ruleset
from ...storage.comparisons import Form
from .compared import Compared

if TYPE_CHECKING:
    from .comparison import Comparison

View = dict[str, Any]
# A number field's name in messages, and its least and most.
Limits = tuple[str, int, int]


class Row(NamedTuple):
    """One figure in the CSV, with whatever it depends on."""

    ruleset: str
    subject: str
    level: int | str
    figure: str
    value: float | str
    low: float | str = ""
    high: float | str = ""
    method: str = "exact"
    status: str = "current"
    baseline: str = ""
    character: str = ""
    pace: str = ""
    attempts: int | str = ""
    play: str = ""


def skill_row(now: Compared, rules: Ruleset, key: str, level: int) -> Row:
    """A skill's row, still without its figure. Attempts and the way of play bear only on hands."""
    row = Row(rules.name, key, level, "", "", character=now.character.name)
    if key not in rules.skills:
        return row._replace(method="missing")
    if decided_by_traps(rules, key):
        return row._replace(method=f"exact, as a {rules.played(key).how} test")
    return row._replace(attempts=now.attempts, play=HABITS[now.play]) if rules.played(key).dealt else row


def against_baseline(now: Compared, row: Row) -> Row:
    """A figure that sets two rulesets side by side depends on how hands are played in either."""
    row = row._replace(baseline=now.baseline, character=now.character.name)
    return row._replace(attempts=now.attempts, play=HABITS[now.play]) if now.dealt else row


def outlook_rows(row: Row, outlook: Outlook | None) -> list[Row]:
    return [row._replace(figure=each, value=getattr(outlook, each, "")) for each in ("success", "bust")]


class Part(ABC):
    """Its `handle_x` methods are the page's handlers. Its template gets `now`, `in_report` and its view."""

    page: ClassVar[str]
    template: ClassVar[str]
    # Which of the choices above the page bear on it.
    uses: ClassVar[tuple[str, ...]] = ("baseline", "play", "character")
    numbers: ClassVar[dict[str, Limits]] = {}
    # Whether it has nothing to show until the hands are solved.
    needs_odds: ClassVar[bool] = False

    def __init__(self, panel: "Comparison") -> None:
        self.panel = panel

    @abstractmethod
    def view(self, now: Compared) -> View:
        """What its template needs. The names of its `charts` are its own."""

    @abstractmethod
    def rows(self, now: Compared) -> Iterable[Row]:
        """Every figure that it shows."""

    def is_exported(self, now: Compared) -> bool:
        return True

    def report(self, now: Compared) -> View:
        """The view for its section of the HTML report."""
        return self.view(now)

    def results(self) -> JsonValue:
        """What would take long to work out again after a reload."""
        return None

    def restore(self, results: JsonValue) -> None:  # noqa: B027
        """Take back what `results` gave."""

    def to_repeat(self) -> Form:
        """The choices behind its simulated figures, with the `heist` among them. The same runs follow from them."""
        return {}

    def repeat(self, choices: Form) -> None:  # noqa: B027
        """Play the runs of an imported comparison."""
