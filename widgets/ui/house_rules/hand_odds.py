"""What the settings under Hands do to the odds."""

from typing import Any

from ...analysis.odds.skills import hand_rules
from ...rules.ruleset import Ruleset
from ...storage.rulesets import ruleset
from ..base.solving import Solving
from ..charts.hands import endings_chart

_MEDIA = {"cards": "cards", "d12": "d12s"}


def hands_view(rules: Ruleset, solving: Solving) -> dict[str, Any]:
    """Rules that deal no skill are shown as they would be with cards."""
    from ...analysis.hands.targets import target_odds  # It loads numpy, which no other page of Rules needs.

    dealt = rules if hand_rules(rules) else rules.model_copy(update={"skills": ruleset("cards").skills})
    hands = {f"A hand of {_MEDIA[hand.medium]}": hand for hand in hand_rules(dealt)}
    charts = {}
    if solving.ready([dealt]):
        for title, hand in hands.items():
            charts[title] = endings_chart(target_odds(hand, range(2, hand.limit + 1)), f"{title} under {rules.name}")
    return {"deals": dealt is rules, "hands": list(hands), "charts": charts}
