"""A heist played many times under each ruleset."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, ClassVar

from pydantic import JsonValue, ValidationError

from ...analysis.heists.jobs import Progress
from ...analysis.heists.plans import EVERY_PLAN, PLANS
from ...analysis.heists.runs import Record, Run
from ...analysis.heists.simulating import SoFar, simulating
from ...analysis.heists.simulation import ROUND_LIMIT, Simulator
from ...analysis.odds.estimates import estimate_share
from ...analysis.workers.apart import answer_apart, apart
from ...basics.errors import RulesError
from ...basics.records import whole_number
from ...live.game import playable
from ...live.replay import replay
from ...live.watchers import one_redraw
from ...rules.actions.table import Note
from ...rules.model.heist import Heist
from ...storage.comparisons import Form
from ..base.job import Job
from ..base.panel import Notice
from ..charts.comparison import estimates_chart
from .compared import Compared
from .part import Limits, Part, Row, View
from .simulated import Simulated, heist_mark, party_mark, release, rules_mark

if TYPE_CHECKING:
    from .comparison import Comparison

MOST_PAGE_RUNS = 100_000
_USUAL = {"runs": 2000, "seed": 1, "round_limit": ROUND_LIMIT}
_CHARTED = ("wins", "wins with no alarm")


def _changed(changes: list[str]) -> str:
    *first, last = dict.fromkeys(changes)
    return f"{', '.join(first)} and {last} have changed" if first else f"{last} has changed"


def _simulator(now: Compared, ran: Simulated, heist: Heist, ruleset: str) -> Simulator:
    return Simulator(playable(heist, now.rulesets[ruleset]), now.party, ran.seed, ran.plan, ran.round_limit)


class SimulationPart(Part):
    page, template, uses = "Whole heists", "simulation_part", ("baseline",)
    numbers: ClassVar[dict[str, Limits]] = {
        "runs": ("Runs", 1, MOST_PAGE_RUNS),
        "seed": ("The seed", 0, 10**9),
        "round_limit": ("The round limit", 1, 1000),
    }

    def __init__(self, panel: "Comparison") -> None:
        super().__init__(panel)
        self.job: Job[SoFar] | None = None
        self.opening: Job[bool] | None = None
        self._ran: Simulated | None = None

    @property
    def ran(self) -> Simulated | None:
        """The last simulation, as far as it has got."""
        if self._ran and self.job and self.job.result:
            self._ran.summaries, self._ran.gains, self._ran.examples = self.job.result
        return self._ran

    @property
    def running(self) -> bool:
        return bool(self.job and self.job.running)

    def results(self) -> JsonValue:
        return self.ran.model_dump(mode="json") if not self.running and self.ran else None

    def restore(self, results: JsonValue) -> None:
        self.handle_cancel()
        self.job = None
        with suppress(ValidationError):
            self._ran = Simulated.model_validate(results) if results else None

    def to_repeat(self) -> Form:
        if not (ran := self.ran) or not ran.summaries:
            return {}
        runs = min(summary.runs for summary in ran.summaries.values())
        return {"heist": ran.heist, "plan": ran.plan, "runs": runs, "seed": ran.seed, "round_limit": ran.round_limit}

    def repeat(self, choices: Form) -> None:
        self.handle_simulate(**{key: str(value) for key, value in choices.items()})

    def view(self, now: Compared) -> View:
        view = {key: now.number(key, usual) for key, usual in _USUAL.items()} | {
            "heists": now.desk.heists.names(),
            "plans": PLANS,
            "plan": now.choice("plan", PLANS),
            "every_plan": EVERY_PLAN,
            "job": self.job,
            "opening": self.opening,
            "running": self.running,
            "summaries": {},
        }
        if not (ran := self.ran) or not (shown := ran.shown(now)):
            return view
        summaries = {name: ran.summaries[then] for name, then in shown.items()}
        changes = ran.changes(now)
        labels = {name: f"(outdated) {name}" if changes[name] else name for name in shown}
        shares = {each: {labels[name]: found.figures[each] for name, found in summaries.items()} for each in _CHARTED}
        runs = min(found.runs for found in summaries.values())
        method = f"{runs:,} runs each, {ran.plan} plan, seed {ran.seed}, at most {ran.round_limit} rounds."
        return view | {
            "ran": ran,
            "heist": now.desk.heists.current_name(ran.heist),
            "summaries": summaries,
            "examples": {name: ran.examples.get(then, {}) for name, then in shown.items()},
            "gains": {name: ran.gains.get(then, {}).get(shown.get(now.baseline, "")) for name, then in shown.items()},
            "changes": changes,
            "changed": _changed(all_changes) if (all_changes := list(chain(*changes.values()))) else "",
            "left_out": [] if self.running else [name for name in now.rulesets if name not in shown],
            "charts": {"wins": estimates_chart(shares, f"Runs of {ran.heist}", method)},
        }

    def is_exported(self, now: Compared) -> bool:
        return bool(self.ran and self.ran.shown(now))

    def rows(self, now: Compared) -> Iterator[Row]:
        if not (ran := self.ran):
            return
        changes, heist = ran.changes(now), now.desk.heists.current_name(ran.heist)
        for name, then in ran.shown(now).items():
            summary = ran.summaries[then]
            status = "early estimate" if self.running else "current"
            row = Row(name, heist, "", "", "")._replace(
                method=f"simulated, {summary.runs} runs",
                status=f"outdated: {_changed(changes[name])}" if changes[name] else status,
                character=", ".join(ran.party),
                play=f"{ran.plan} plan, seed {ran.seed}, at most {ran.round_limit} rounds",
            )
            causes = {f"ended by {cause}": estimate_share(count, summary.runs) for cause, count in summary.causes}
            for figure, found in (summary.figures | causes).items():
                yield row._replace(figure=figure, value=found.value, low=found.low, high=found.high)
            if more := ran.gains.get(then, {}).get(ran.shown(now).get(now.baseline, "")):
                row = row._replace(figure="more wins", baseline=now.baseline)
                stale = changes[now.baseline] and not changes[name]
                row = row._replace(status=f"outdated: {_changed(changes[now.baseline])}") if stale else row
                yield row._replace(value=more.value, low=more.low, high=more.high)

    def handle_simulate(self, **typed: str) -> None:
        for key, value in typed.items():
            self.panel.handle_set(key, value)
        now = self.panel.now()
        now.check_winnable()
        runs, seed, round_limit = (now.number(key, usual) for key, usual in _USUAL.items())
        ran = Simulated(
            heist=now.heist.name,
            party=[character.name for character in now.party],
            plan=now.choice("plan", PLANS),
            seed=seed,
            round_limit=round_limit,
            release=release(),
            heist_mark=heist_mark(now.heist),
            party_mark=party_mark(now.party),
            rules_marks={name: rules_mark(rules) for name, rules in now.rulesets.items()},
        )
        simulators = {name: _simulator(now, ran, now.heist, name) for name in now.rulesets}
        self.handle_cancel()
        now.form["heist"] = ran.heist
        self._ran, self.job = ran, Job(partial(apart, partial(simulating, simulators, runs)), self.panel.redraw)

    def handle_cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def handle_open_run(self, ruleset: str, number: str) -> None:
        now = self.panel.now()
        if not (ran := self.ran) or ruleset not in (shown := ran.shown(now)):
            raise RulesError("Simulate first.")
        changes, heist = ran.changes(now)[ruleset], ran.heist_now(now)
        if changes or not heist:
            raise RulesError(f"That run would go differently now, since {_changed(changes)}. Simulate again.")
        run = whole_number(number, "The run", 0, ran.summaries[shown[ruleset]].runs - 1)
        simulator = _simulator(now, ran, heist, ruleset)
        if ran.plan != "best":
            self._open(simulator, *simulator.recorded(run))
            return

        def plan_and_open(progress: Progress) -> Iterator[bool]:
            played = answer_apart(partial(simulator.recorded, run), progress)
            with one_redraw():
                progress(1)
                self._open(simulator, *played)
            yield True

        self.handle_cancel_opening()
        self.opening = Job(plan_and_open, self.panel.redraw)

    def handle_cancel_opening(self) -> None:
        if self.opening:
            self.opening.cancel()

    def _open(self, simulator: Simulator, run: Run, record: Record) -> None:
        game = replay(simulator, run, record)
        why = "" if game.state.outcome or game.last_action != Note.kind else f" {game.last_events[-1].text}"
        game.rewind()
        if why:  # The dashboard goes on to Play, so the note that opens a stuck run has to be in its log.
            game.redo()
        self.panel.desk.keep(game.save)
        told = f"“{game.name}” is open in Play, at its start. Redo steps through it.{why}"
        self.panel.notice = Notice(told, bad=False)
