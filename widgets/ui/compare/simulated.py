"""A simulation's results with what they were worked out from, so that they can say when that has changed."""

from functools import cache
from hashlib import sha256

from pydantic import BaseModel

from ...analysis.heists.plans import Plan
from ...analysis.heists.simulation import Summary
from ...analysis.odds.estimates import Estimate
from ...basics.errors import RulesError
from ...rules.model.character import Character
from ...rules.model.heist import Heist
from ...rules.ruleset import HEADER, Ruleset
from .compared import Compared


def _mark(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def heist_mark(heist: Heist) -> str:
    return _mark(heist.model_dump_json(exclude={"name", "image"}))


def party_mark(party: list[Character]) -> str:
    return _mark("".join(character.model_dump_json() for character in party))


def rules_mark(rules: Ruleset) -> str:
    return _mark(rules.model_dump_json(exclude=set(HEADER)))


@cache
def release() -> str:
    from importlib.metadata import version

    return version("referee-widgets")


class Simulated(BaseModel, defer_build=True):
    """Rulesets and the heist go by the names that they had at the time. `examples` has a run for each outcome."""

    heist: str
    party: list[str]
    plan: Plan
    seed: int
    round_limit: int
    release: str
    heist_mark: str
    party_mark: str
    rules_marks: dict[str, str]
    summaries: dict[str, Summary] = {}
    gains: dict[str, dict[str, Estimate]] = {}
    examples: dict[str, dict[str, int]] = {}

    def shown(self, now: Compared) -> dict[str, str]:
        """Today's name → the name then, of those that are still in the comparison."""
        names = {now.selection.current_name(name): name for name in self.summaries}
        return {name: then for name, then in names.items() if name in now.rulesets}

    def heist_now(self, now: Compared) -> Heist | None:
        try:
            return now.desk.heists.get(now.desk.heists.current_name(self.heist))
        except RulesError:
            return None

    def changes(self, now: Compared) -> dict[str, list[str]]:
        """For each ruleset that is shown, what has changed since. Its figures are current if nothing has."""
        heist = self.heist_now(now)
        common = {
            "the heist": not heist or heist_mark(heist) != self.heist_mark,
            "the party": party_mark(now.party) != self.party_mark,
            "Referee Widgets": release() != self.release,
        }
        changes = {}
        for name, then in self.shown(now).items():
            own = {f"the ruleset {name}": rules_mark(now.rulesets[name]) != self.rules_marks.get(then)}
            changes[name] = [what for what, changed in (common | own).items() if changed]
        return changes
