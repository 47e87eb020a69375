"""A heist's wins under each ruleset, as the party's level or the number of patrols varies."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pydantic import JsonValue

from ...analysis.heists.plans import PLANS
from ...analysis.heists.simulation import ROUND_LIMIT, Simulator
from ...analysis.heists.sweeps import VARIES, Curves, curves, varied
from ...analysis.workers.apart import apart
from ...basics.errors import RulesError
from ...live.game import playable
from ...storage.comparisons import Form
from ..base.job import Job
from ..charts.comparison import wins_chart
from .compared import Compared
from .part import Limits, Part, Row, View
from .simulated import heist_mark, party_mark, rules_mark

if TYPE_CHECKING:
    from .comparison import Comparison

MOST_VALUES = 15
_USUAL = {"vary_from": 1, "vary_to": 8, "vary_runs": 300}


class Asked(NamedTuple):
    heist: str
    over: str
    runs: int
    play: str
    party: str
    marks: list[str]
    choices: Form


def _marks(now: Compared) -> list[str]:
    return [heist_mark(now.heist), party_mark(now.party), *map(rules_mark, now.rulesets.values())]


class HeistSweepPart(Part):
    page, template, uses = "Whole heists", "heist_sweep_part", ()
    numbers: ClassVar[dict[str, Limits]] = {
        "vary_from": ("From", 0, 200),
        "vary_to": ("To", 0, 200),
        "vary_runs": ("Runs", 1, 20_000),
    }

    def __init__(self, panel: "Comparison") -> None:
        super().__init__(panel)
        self.job: Job[Curves] | None = None
        self._asked: Asked | None = None

    def restore(self, results: JsonValue) -> None:
        self.handle_cancel_sweep()
        self.job = self._asked = None

    def to_repeat(self) -> Form:
        return self._asked.choices if self._asked else {}

    def repeat(self, choices: Form) -> None:
        self.handle_sweep_heist(**{key: str(value) for key, value in choices.items()})

    def view(self, now: Compared) -> View:
        view: View = {key: now.number(key, usual) for key, usual in _USUAL.items()}
        view |= {"varies": {key: words for key, (words, _, _) in VARIES.items()}, "vary": now.choice("vary", VARIES)}
        view |= {"job": self.job, "asked": self._asked, "curves": (found := self.job and self.job.result)}
        if found and (asked := self._asked):
            view["outdated"] = asked.marks != _marks(now)
            method = f"{asked.runs} runs each, {asked.play}, with {asked.party}."
            view["charts"] = {"heist_sweep": wins_chart(found, VARIES[asked.over][0], f"Wins at {asked.heist}", method)}
        return view

    def is_exported(self, now: Compared) -> bool:
        return bool(self.job and self.job.result)

    def rows(self, now: Compared) -> Iterator[Row]:
        if not (self.job and self.job.result and (asked := self._asked)):
            return
        status = "current" if asked.marks == _marks(now) else "outdated: the comparison has changed"
        for name, curve in self.job.result.items():
            for value, wins in curve.items():
                level, figure = (value, "wins") if asked.over == "level" else ("", f"wins with {value} patrols")
                row = Row(name, asked.heist, level, figure, wins.value, wins.low, wins.high)
                method = f"simulated, {asked.runs} runs"
                yield row._replace(method=method, status=status, character=asked.party, play=asked.play)

    def handle_sweep_heist(self, **typed: str) -> None:
        for key, value in typed.items():
            self.panel.handle_set(key, value)
        now = self.panel.now()
        now.check_winnable()
        first, last, runs = (now.number(key, usual) for key, usual in _USUAL.items())
        values, over = range(min(first, last), max(first, last) + 1), now.choice("vary", VARIES)
        if len(values) > MOST_VALUES:
            raise RulesError(f"A sweep has at most {MOST_VALUES} values, and that is {len(values)}.")
        plan, seed, limit = now.choice("plan", PLANS), now.number("seed", 1), now.number("round_limit", ROUND_LIMIT)
        each = {n: Simulator(playable(now.heist, r), now.party, seed, plan, limit) for n, r in now.rulesets.items()}
        points = {(name, value): varied(simulator, over, value) for value in values for name, simulator in each.items()}
        self.handle_cancel_sweep()
        play, party = f"{plan} plan, seed {seed}, at most {limit} rounds", ", ".join(c.name for c in now.party)
        choices: Form = {"heist": now.heist.name, "plan": plan, "seed": seed, "round_limit": limit}
        choices |= {"vary": over, "vary_from": first, "vary_to": last, "vary_runs": runs}
        self._asked = Asked(now.heist.name, over, runs, play, party, _marks(now), choices)
        self.job = Job(partial(apart, partial(curves, points, runs)), self.panel.redraw)

    def handle_cancel_sweep(self) -> None:
        if self.job:
            self.job.cancel()
