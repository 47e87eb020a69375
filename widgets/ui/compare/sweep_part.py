"""One skill's chance as one number varies."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from ...analysis.odds.comparing import BONUS, GAIN, method, sweep, sweep_is_ready, sweepable
from ...analysis.odds.endings import Outlook
from ...basics.errors import RulesError
from ...rules.ruleset import Ruleset
from ..base.background import Background
from ..charts.comparison import curves_chart
from .compared import Compared
from .part import Limits, Part, Row, View, outlook_rows, skill_row

if TYPE_CHECKING:
    from .comparison import Comparison

LEVELS = (1, 4, 7, 10)
Curve = dict[int, list[Outlook]]


@dataclass(frozen=True)
class Asked:
    """`number` is empty for a skill that no number changes."""

    rules: Ruleset
    skill: str
    number: str
    start: int
    stop: int

    @property
    def values(self) -> range:
        return range(min(self.start, self.stop), max(self.start, self.stop) + 1)


def usual_span(rules: Ruleset, skill: str, number: str) -> tuple[int, int]:
    in_percent = abs(rules.played(skill).how.step) > 1
    spans = {GAIN: (0, 10 if in_percent else 3), BONUS: (-20, 20) if in_percent else (-3, 3)}
    return (spans | {"hand.bust_above": (21, 28), "hand.reroll_after": (2, 5)}).get(number, (80, 100))


class SweepPart(Part):
    page, template, uses = "Sweep", "sweep_part", ("play", "character")
    numbers: ClassVar[dict[str, Limits]] = {"start": ("From", -100, 200), "stop": ("To", -100, 200)}

    def __init__(self, panel: "Comparison") -> None:
        super().__init__(panel)
        self.sweeping: Background[Curve] = Background(panel.redraw)

    def _asked(self, now: Compared) -> Asked:
        rules = now.rulesets[now.choice("swept", now.rulesets, now.subject)]
        skill = now.choice("skill", rules.skills)
        number = now.choice("number", sweepable(rules, skill) or [""])
        # A span that was typed for one number means nothing for another.
        if now.form.get("span of") != (span_of := f"{skill} {rules.played(skill).how} {number}"):
            start, stop = usual_span(rules, skill, number)
            now.form.update({"span of": span_of, "start": start, "stop": stop})
        return Asked(rules, skill, number, now.number("start", 0), now.number("stop", 0))

    def _begun(self, now: Compared, asked: Asked) -> Curve | None:
        what = asked.skill, asked.number, asked.values, LEVELS, *now.way
        return self.sweeping.answer((asked.rules.model_dump_json(), what), partial(sweep, asked.rules, *what))

    def _for_export(self, now: Compared, asked: Asked) -> Curve | None:
        """The sweep of the rules as they are now, or None where the page too has none to show."""
        question = asked.rules, asked.skill, asked.number, asked.values, LEVELS, *now.way
        try:
            if sweep_is_ready(*question):
                return sweep(*question)
        except RulesError:
            return None
        if not (curve := self._begun(now, asked)) and not self.sweeping.problem:
            raise RulesError("The sweep is still being solved. Export again when its page shows it.")
        return curve

    def _view(self, now: Compared, asked: Asked, curve: Curve | None) -> View:
        numbers = sweepable(asked.rules, asked.skill)
        lines = {
            f"level {level}": {value: row[n].success for value, row in (curve or {}).items()}
            for n, level in enumerate(LEVELS)
        }
        subject, how = f"{asked.rules.skill_name(asked.skill)} in {asked.rules.name}", method([asked.rules], *now.way)
        return {
            "asked": asked,
            "skills": asked.rules.skill_names,
            "numbers": numbers,
            "note": now.decided_by_traps(asked.rules.name).get(asked.skill, ""),
            "job": self.sweeping,
            "charts": {"sweep": curves_chart(lines, numbers[asked.number], subject, how)} if curve else {},
        }

    def view(self, now: Compared) -> View:
        asked = self._asked(now)
        return self._view(now, asked, self._begun(now, asked) if asked.number else None)

    def is_exported(self, now: Compared) -> bool:
        if "span of" not in now.form:
            return False
        asked = self._asked(now)
        return bool(asked.number and self._for_export(now, asked))

    def report(self, now: Compared) -> View:
        return self._view(now, asked := self._asked(now), self._for_export(now, asked))

    def rows(self, now: Compared) -> Iterator[Row]:
        asked = self._asked(now)
        for value, outlooks in (self._for_export(now, asked) or {}).items():
            for level, outlook in zip(LEVELS, outlooks, strict=True):
                row = skill_row(now, asked.rules, asked.skill, level)
                yield from outlook_rows(row._replace(subject=f"{asked.skill} with {asked.number} {value}"), outlook)
