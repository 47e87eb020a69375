"""How hard a heist is, and making it as hard as is wanted, from Python."""

import warnings
from collections.abc import Iterable

from ..analysis.heists import difficulty
from ..analysis.heists.dials import DIALS
from ..analysis.heists.jobs import Progress, unwatched
from ..analysis.heists.simulation import ROUND_LIMIT
from ..analysis.heists.tuning import Tuned, Tuner
from ..basics.names import pick
from ..rules.model.character import Character
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from ..storage.heists import as_heist
from ..storage.rulesets import BASE
from .simulators import simulator_for


def best_chance(
    heist: Heist | str,
    party: Iterable[Character] | Character,
    rules: Ruleset | str = BASE,
    round_limit: int = ROUND_LIMIT,
    *,
    plain_orders: bool = False,
    progress: Progress = unwatched,
) -> difficulty.BestChance:
    """The chance of those who have cased the place and play their best: a number, with `exact`, `low` and `high`.

    `plain_orders` holds a lone thief to one a round: to sneak, wait, hide or pick a lock, with or without the prize.
    """
    simulator = simulator_for(heist, party, rules, 1, "best", round_limit)
    return (difficulty.plain_chance if plain_orders else difficulty.best_chance)(simulator, progress)


def tuning(
    heist: Heist | str,
    party: Iterable[Character] | Character,
    rules: Ruleset | str = BASE,
    wins: float = 0.5,
    *,
    change: Iterable[str] | str = tuple(DIALS),
    seed: int = 1,
    round_limit: int = ROUND_LIMIT,
    progress: Progress = unwatched,
) -> Tuned:
    """As `tune`, with the `heist`, its `changes` in words, its `wins`, and whether the rate was `reached`."""
    dials = [pick(name, DIALS, "thing to change") for name in ([change] if isinstance(change, str) else change)]
    tuned = Tuner(simulator_for(heist, party, rules, seed, "careful", round_limit), wins, dials).tune(progress)
    return tuned._replace(heist=tuned.heist.but(traps=as_heist(heist).traps))


def tune(
    heist: Heist | str,
    party: Iterable[Character] | Character,
    rules: Ruleset | str = BASE,
    wins: float = 0.5,
    *,
    change: Iterable[str] | str = tuple(DIALS),
    seed: int = 1,
    round_limit: int = ROUND_LIMIT,
    progress: Progress = unwatched,
) -> Heist:
    """The heist with few changes, such that the careful plan `wins` this share. It warns if it could only come near.

    It may `change` any of "deadline", "locks", "patrols", "hazards", "routes" and "timing".
    """
    tuned = tuning(heist, party, rules, wins, change=change, seed=seed, round_limit=round_limit, progress=progress)
    if not tuned.reached:
        warnings.warn(tuned.verdict, stacklevel=2)
    return tuned.heist
