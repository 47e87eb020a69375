"""Play a heist many times, through the same actions as live play."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...rules.actions.base import Action
from ...rules.actions.corrections import End
from ...rules.actions.steps import RefereeTurn, begin
from ...rules.engine.draft import Draft
from ...rules.engine.site import Site
from ...rules.mechanics.hands import Choice, Hand, Player
from ...rules.model.character import Character
from ...rules.model.dice import seeded
from ..odds.estimates import Estimate, estimate_mean, estimate_share
from .plans import Plan, Planner, Stuck

MOST_RUNS = 1_000_000
ROUND_LIMIT = 60
Outcome = Literal["won", "lost", "stuck", "too long"]


class Run(NamedTuple):
    """`cause` is the patrol, link or hazard that ended a run which was not won."""

    run: int
    seed: int
    outcome: Outcome
    won: bool
    alarm: bool
    rounds: int
    harm: int
    cause: str


class Simulator:
    def __init__(
        self, site: Site, party: list[Character], seed: int, plan: Plan = "careful", round_limit: int = ROUND_LIMIT
    ) -> None:
        self.site, self.party, self.seed, self.round_limit = site, party, seed, round_limit
        self.plan = plan
        begin(site, party, seed)  # Refuses a heist or a party that cannot play.
        self._planner = Planner(site, plan)
        self._expert: Player | None = None

    def _expert_choice(self, hand: Hand) -> Choice:
        if not self._expert:
            from ..hands.strategy import Expert  # numpy loads only for rules that deal hands

            self._expert = Expert()
        return self._expert(hand)

    def rest(self) -> None:
        """Give back the memory of the solved hands."""
        self._expert = None

    def run_seed(self, number: int) -> int:
        return self.seed * MOST_RUNS + number

    def run(self, number: int, record: list[Action] | None = None, player: Player | None = None) -> Run:
        """One game. `record` is given its actions, which replay it in a Game with the run's seed."""
        seed = self.run_seed(number)
        state, _ = begin(self.site, self.party, seed)
        state.hurried = True
        # One draft for the whole run: nothing is undone here, so nothing needs copying.
        draft = Draft(self.site, state, seeded(seed), player or self._expert_choice, quiet=True)
        planner, turn = self._planner, RefereeTurn()
        health, rounds, cause = sum([member.hp for member in state.party]), 0, ""
        done = [] if record is None else record
        outcome: Outcome = "too long"
        try:
            while not state.outcome and rounds < self.round_limit:
                held = [member.name for member in state.party if member.effects and member.held_by]
                for action in planner.orders(state):
                    action.apply(draft)
                    done.append(action)
                turn.apply(draft)
                done.append(turn)
                rounds += 1
                for action in planner.rulings(state, held):
                    action.apply(draft)
                    done.append(action)
                if self.site.goal.met(state):
                    done.append(End(won=True))
                    done[-1].apply(draft)
        except Stuck as stuck:
            outcome, cause = "stuck", stuck.args[0]
        cause = state.cause if state.outcome == "lost" else cause
        harm = health - sum([member.hp for member in state.party])
        return Run(number, seed, state.outcome or outcome, state.outcome == "won", state.alarmed, rounds, harm, cause)


@dataclass(frozen=True)
class Summary:
    runs: int
    figures: dict[str, Estimate]
    causes: list[tuple[str, int]]


def summarise(runs: list[Run]) -> Summary:
    count, endings = len(runs), Counter(run.outcome for run in runs)
    figures = {
        "wins": estimate_share(endings["won"], count),
        "wins with no alarm": estimate_share(sum(run.won and not run.alarm for run in runs), count),
        "losses": estimate_share(endings["lost"], count),
        "stuck": estimate_share(endings["stuck"], count),
        "past the round limit": estimate_share(endings["too long"], count),
        "rounds": estimate_mean([run.rounds for run in runs]),
        "harm": estimate_mean([run.harm for run in runs]),
    }
    return Summary(count, figures, Counter(run.cause for run in runs if run.cause).most_common(3))
