"""Preparing a heist from Python."""

from collections.abc import Iterable

from ..analysis.heists import gaps
from ..analysis.heists.dials import LEVELS
from ..authoring import roll_heist as rolling
from ..basics.names import pick
from ..live.game import playable
from ..rules.model.character import Character
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from ..storage.heists import as_heist
from ..storage.parties import as_party
from ..storage.rulesets import BASE, as_ruleset


def roll_heist(
    seed: object,
    rules: Ruleset | str = BASE,
    areas: int = 10,
    expected: bool = False,
    *,
    difficulty: str = "",
    party: Iterable[Character] | Character | None = None,
) -> Heist:
    """A connected, playable site. The same seed and settings give the same heist.

    With a `difficulty` of "easy", "fair" or "hard", it is tuned for this party, or else the sample one.
    """
    heist = rolling.roll(as_ruleset(rules), seed, areas, expected)
    if not difficulty:
        return heist
    from .difficulty import tune  # numpy loads only for tuning

    return tune(heist, as_party(party), rules, LEVELS[pick(difficulty, LEVELS, "difficulty")])


def reroll(heist: Heist, part: str, seed: object, rules: Ruleset | str = BASE) -> Heist:
    """With a new "site", "patrols", "goal", "hazards" or "reward", and the rest as it was."""
    return rolling.reroll(heist, part, as_ruleset(rules), seed)


def find_gap(heist: Heist | str, rules: Ruleset | str = BASE) -> gaps.Gap | None:
    """The quickest way in, to the goal and out, among those that meet the fewest patrols."""
    return gaps.find_gap(playable(as_heist(heist), as_ruleset(rules)))
