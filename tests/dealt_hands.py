"""House rules for hands, and hands played so far."""

import referee_widgets as rw
from referee_widgets.rules.mechanics.hands import Hand, HandRules


def rules_for(medium, **switches):
    return rw.ruleset(medium).variant("House", hand=switches)


def hand(*moves, medium="cards", target=20, **switches):
    """Moves are choices, or cards as the referee types them."""
    result = Hand(HandRules.of(rules_for(medium, **switches).hand, medium), target)
    for move in moves:
        result = result.after(move) if move in result.choices else result.entered(move)
    return result
