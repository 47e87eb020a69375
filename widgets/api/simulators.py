"""A simulator from a notebook's arguments."""

from collections.abc import Iterable

from ..analysis.heists.plans import read_plan
from ..analysis.heists.simulation import Simulator
from ..basics.records import whole_number
from ..live.game import playable
from ..rules.model.character import Character
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from ..storage.heists import as_heist
from ..storage.parties import as_party
from ..storage.rulesets import as_ruleset


def simulator_for(
    heist: Heist | str,
    party: Iterable[Character] | Character,
    rules: Ruleset | str,
    seed: int,
    plan: str,
    round_limit: int,
) -> Simulator:
    limit = whole_number(round_limit, "round_limit", 1, 1000)
    seed = whole_number(seed, "seed", -(10**18), 10**18)
    return Simulator(playable(as_heist(heist), as_ruleset(rules)), as_party(party), seed, read_plan(plan), limit)
