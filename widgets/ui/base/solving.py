"""Have the odds of dealt skills solved in the background before a panel shows them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...analysis.heists.jobs import Progress, part
from ...analysis.odds.skills import hand_rules, is_ready, prepare
from ...rules.ruleset import Ruleset
from .background import Background

if TYPE_CHECKING:
    from ...analysis.hands.targets import Habit


class Solving(Background[bool]):
    def ready(self, rulesets: Iterable[Ruleset], play: "Habit" = "best", attempts: int = 1) -> bool:
        """If they are not, the solve has begun."""
        dealt = [rules for rules in rulesets if hand_rules(rules)]
        if all(is_ready(rules, play, attempts) for rules in dealt):
            self.stop()
            return True

        def solve(progress: Progress) -> bool:
            for n, rules in enumerate(dealt):
                prepare(rules, play, attempts, part(progress, n / len(dealt), (n + 1) / len(dealt)))
            return True

        self.answer((frozenset(hand for rules in dealt for hand in hand_rules(rules)), play, attempts), solve)
        return False
