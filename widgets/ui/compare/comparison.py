"""The Compare tab: what house rules really do, side by side."""

from collections.abc import Sequence
from typing import Any

from ...analysis.hands.targets import HABITS, read_habit
from ...analysis.heists.plans import EVERY_PLAN, PLANS
from ...analysis.heists.simulation import ROUND_LIMIT, Simulator
from ...analysis.odds.comparing import MOST_RULESETS, SideBySide, side_by_side, sweep, sweepable
from ...analysis.odds.rebalance import rebalanced
from ...analysis.odds.skills import hand_rules
from ...importing.tables.table_export import encode
from ...live.desk import Desk
from ...live.game import playable
from ...live.replay import replay
from ...rules.engine.harm import dangers
from ...rules.engine.site import CARE, read_pace
from ...rules.errors import RulesError, free_name
from ...rules.mechanics.hands import MOST_ATTEMPTS
from ...rules.model.character import Character
from ...rules.model.records import whole_number
from ...rules.ruleset import Ruleset
from ..base.background import Background
from ..base.panel import Download, Notice, Panel
from ..base.solving import Solving
from . import comparison_views as views
from .simulating import Simulating

OPENS_ON = ("bx", "cards", "odnd")
MOST_PAGE_RUNS = 100_000
SWEPT_LEVELS = (1, 4, 7, 10)
_NUMBERS = {
    "attempts": ("Attempts", 1, MOST_ATTEMPTS),
    "runs": ("Runs", 1, MOST_PAGE_RUNS),
    "seed": ("The seed", 0, 10**9),
    "round_limit": ("The round limit", 1, 1000),
    "start": ("From", -100, 200),
    "stop": ("To", -100, 200),
}


class Comparison(Panel):
    """Give it rulesets or their names, with the baseline first. Named ones follow the edits made in Rules."""

    template = "comparison"
    pages = ("Skills", "What differs", "Traps", "Sweep", "Rebalance", "Whole heists")

    def __init__(self, *rulesets: Ruleset | str | Desk) -> None:
        self.desk = next((each for each in rulesets if isinstance(each, Desk)), None) or Desk()
        self._unsaved: dict[str, Ruleset] = {}
        self.chosen: list[str] = []
        for each in rulesets:
            if isinstance(each, Ruleset):
                name = free_name(each.name, self.chosen)
                self._unsaved[name] = each.but(name=name)
                self.chosen.append(name)
            elif isinstance(each, str):
                self.chosen.append(self.desk.rulesets.get(each).name)
        if len(self.chosen) > MOST_RULESETS:
            raise RulesError(f"A comparison takes at most {MOST_RULESETS} rulesets.")
        own = [name for name in self.desk.rulesets.names() if not self.desk.rulesets.files.is_shipped(name)]
        self._seen = set(own)
        self.page = self.pages[0]
        self.form: dict[str, Any] = {"play": "best", "attempts": 1, "runs": 2000, "seed": 1, "round_limit": ROUND_LIMIT}
        if not self.chosen:
            self.chosen = list(OPENS_ON)
            self._seen.discard(self.desk.rulesets.files.edited_last())
        self.solving = Solving(self.redraw)
        self.sweeping: Background[Any] = Background(self.redraw)
        self.simulation: Simulating | None = None
        self._swept: views.View | None = None
        super().__init__()
        self.desk.library.watch(self.redraw)

    def _choice(self, key: str, choices: Sequence[str], usual: str = "") -> str:
        """What the referee picked, while it is still on offer."""
        picked: str = self.form.get(key, usual)
        return picked if picked in choices else usual if usual in choices else choices[0]

    def _rulesets(self) -> tuple[dict[str, Ruleset], dict[str, Ruleset]]:
        """All on offer, and those chosen. A new house rule joins the comparison, with its parent."""
        offered = self.desk.rulesets.all()[0] | self._unsaved
        own = [name for name in offered if name not in self._unsaved and not self.desk.rulesets.files.is_shipped(name)]
        wanted = [name for name in self.chosen if name in offered] + [name for name in own if name not in self._seen]
        for name in [name for name in own if name not in self._seen and offered[name].extends in offered]:
            # What a referee wants to know of a new house rule is how it differs from its parent.
            wanted = [offered[name].extends, name, *wanted]
            self.form |= {"baseline": offered[name].extends, "subject": name}
        self._seen.update(own)
        spare = [name for name in OPENS_ON if name not in wanted][: max(0, 2 - len(wanted))]
        self.chosen = list(dict.fromkeys(wanted + spare))[:MOST_RULESETS]
        return offered, {name: offered[name] for name in self.chosen}

    def _party(self) -> list[Character]:
        return self.desk.party.read() or [Character("Anyone")]

    @property
    def _way(self) -> tuple[Any, int, Character]:
        """How hands are played, in how many attempts, and by whom."""
        party = {character.name: character for character in self._party()}
        return (read_habit(self.form["play"]), self.form["attempts"], party[self._choice("character", list(party))])

    def _table(self, chosen: dict[str, Ruleset]) -> SideBySide | None:
        if not self.solving.ready(chosen.values(), *self._way[:2]):
            return None
        return side_by_side(list(chosen.values()), self._choice("baseline", self.chosen), *self._way)

    def _traps(self, chosen: dict[str, Ruleset]) -> dict[str, Any]:
        choices = {key: name for rules in chosen.values() for key, name in dangers(rules).items()}
        trap, pace = (self._choice("trap", list(choices), "pendulum"), read_pace(self._choice("pace", list(CARE))))
        setter = bool(self.form.get("setter"))
        return views.traps(chosen, choices, trap, self._way[2], pace, setter) | {"pace": pace, "paces": CARE}

    def view(self) -> dict[str, Any]:
        offered, chosen = self._rulesets()
        baseline = self._choice("baseline", self.chosen)
        others = [name for name in chosen if name != baseline]
        subject = self._choice("subject", others if self.page != "Sweep" else self.chosen, others[0])
        view: dict[str, Any] = {
            "offered": list(offered),
            "baseline": baseline,
            "others": others,
            "subject": subject,
            "habits": HABITS,
            "characters": [character.name for character in self._party()],
            "character": self._way[2].name,
            "dealt": any(map(hand_rules, chosen.values())),
        }
        if self.page == "Traps":
            return view | self._traps(chosen)
        if self.page == "Sweep":
            self._swept = self._sweep(chosen[subject])
            return view | self._swept
        if self.page == "Whole heists":
            heists = self.desk.heists.names()
            plan = self._choice("plan", list(PLANS))
            view |= {
                "heists": heists,
                "heist": self._choice("heist", heists, self.desk.usual_heist()),
                "plans": PLANS,
                "plan": plan,
            }
            return (
                view
                | {"every_plan": EVERY_PLAN, "outdated": self._outdated(chosen)}
                | views.simulation(self.simulation)
            )
        view["table"] = table = self._table(chosen)
        if self.page == "What differs":
            return view | views.rule_by_rule(chosen, baseline)
        if table and self.page == "Skills":
            return view | views.skills(table, self._choice("measure", ("success", "bust")), subject)
        if table:
            house = self._rebalanced(chosen)
            view |= views.rebalancing(house, chosen[subject], chosen[baseline], *self._way)
        return view

    def _sweep(self, rules: Ruleset) -> dict[str, Any]:
        skill = self._choice("skill", list(rules.skills))
        numbers = sweepable(rules, skill)
        number = self._choice("number", list(numbers))
        usual = views.usual_span(rules, skill, number)
        start, stop = self.form.get("start", usual[0]), self.form.get("stop", usual[1])
        values, way = range(min(start, stop), max(start, stop) + 1), self._way
        levels = SWEPT_LEVELS
        question = rules.model_dump_json(), skill, number, values, way
        curve = self.sweeping.answer(
            question, lambda progress: sweep(rules, skill, number, values, levels, *way, progress)
        )
        view = {"skills": {key: each.name for key, each in rules.skills.items()}, "skill": skill, "numbers": numbers}
        return (
            view
            | {"swept": rules.name, "varying": number, "start": start, "stop": stop}
            | views.sweep(curve, levels, numbers[number])
        )

    def _outdated(self, chosen: dict[str, Ruleset]) -> bool:
        ran = (
            {name: each.site.rules for name, each in self.simulation.simulators.items()} if self.simulation else chosen
        )
        return ran != chosen

    def on_page(self, page: str) -> None:
        self.page = page

    def on_toggle(self, name: str) -> None:
        chosen = [each for each in self.chosen if each != name] + [name] * (name not in self.chosen)
        if not 2 <= len(chosen) <= MOST_RULESETS:
            raise RulesError(f"A comparison takes from 2 to {MOST_RULESETS} rulesets.")
        self.chosen = chosen

    def on_set(self, key: str, value: Any) -> None:
        if key in ("number", "skill", "subject"):
            self.form = {name: old for name, old in self.form.items() if name not in ("start", "stop")}
        self.form[key] = whole_number(value, *_NUMBERS[key]) if key in _NUMBERS else value

    def _rebalanced(self, chosen: dict[str, Ruleset], name: str = "") -> Ruleset:
        baseline = self._choice("baseline", self.chosen)
        subject = self._choice("subject", [each for each in chosen if each != baseline])
        return rebalanced(chosen[subject], chosen[baseline], name, *self._way)

    def on_save_rebalanced(self, name: str) -> None:
        house = self._rebalanced(self._rulesets()[1], name.strip())
        house = house if name.strip() else house.but(name=self.desk.rulesets.files.free_name(house.name))
        self.desk.rulesets.save(house)
        # It was made to match the baseline, so it is compared with that, and not with its parent.
        self._seen.add(house.name)
        self.chosen = [*self.chosen[: MOST_RULESETS - 1], house.name]
        self.desk.library.changed()
        self.notice = Notice(f"Saved as the house rule “{house.name}”.", bad=False)

    def on_simulate(self, **typed: str) -> None:
        for key, value in typed.items():
            self.on_set(key, value)
        self.on_cancel()
        heist, party = (
            self.desk.heists.get(self._choice("heist", self.desk.heists.names(), self.desk.usual_heist())),
            self.desk.party.read(),
        )
        plan = next(plan for plan in PLANS if plan == self._choice("plan", list(PLANS)))
        simulators = {
            name: Simulator(playable(heist, rules), party, self.form["seed"], plan, self.form["round_limit"])
            for name, rules in self._rulesets()[1].items()
        }
        self.simulation = Simulating(simulators, self.form["runs"], self.redraw)

    def on_cancel(self) -> None:
        if self.simulation:
            self.simulation.stop()

    def on_open_run(self, ruleset: str, number: str) -> None:
        if not self.simulation or not (runs := self.simulation.runs.get(ruleset)):
            raise RulesError("Simulate first.")
        game = replay(self.simulation.simulators[ruleset], whole_number(number, "The run", 0, len(runs) - 1))
        game.rewind()
        self.desk.keep(game.save)
        self.notice = Notice(f"“{game.name}” is open in Play, at its start. Redo steps through it.", bad=False)

    def _solved(self) -> tuple[dict[str, Ruleset], SideBySide]:
        _, chosen = self._rulesets()
        if not (table := self._table(chosen)):
            raise RulesError(self.solving.problem or "The odds are still being worked out.")
        return chosen, table

    def on_export_csv(self) -> Download:
        chosen, table = self._solved()
        if self.page == "Rebalance":
            table = side_by_side([*chosen.values(), self._rebalanced(chosen)], table.baseline, *self._way)
        rows = views.figure_rows(table, self._traps(chosen), self._swept, self.simulation)
        return Download("comparison.csv", encode(rows, "csv"))

    def on_export_html(self) -> Download:
        chosen, table = self._solved()
        play, attempts, character = self._way
        way = f"{HABITS[play]}, {attempts} attempt{'s' * (attempts > 1)}; characteristics of {character.name}."
        report = views.report(chosen, table, way, self._traps(chosen), self._swept, self.simulation)
        return Download("comparison.html", report)
