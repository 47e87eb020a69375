"""A heist as the party's level, or the number of its patrols, varies."""

from itertools import count

from ...authoring.roll_heist import reroll
from ...rules.engine.site import Site
from ...rules.errors import RulesError, free_name, pick
from ...rules.model.character import MOST_LEVEL
from ...rules.model.records import whole_number
from .simulation import Simulator

# What can vary, in words, with its least and its most.
VARIES = {"level": ("The party's level", 1, MOST_LEVEL), "patrols": ("The number of patrols", 0, 200)}


def varied(simulator: Simulator, over: str, value: object) -> Simulator:
    """The same dice and plan, with every character at this level, or with so many patrols."""
    number = whole_number(value, *VARIES[over := pick(over, VARIES, "thing to vary")])
    if over == "patrols":
        return simulator.on(simulator.site.heist.model_copy(update={"patrols": _patrols(simulator.site, number)}))
    # Someone with no thief skills has none at any level.
    party = [each.but(level=number, skill_level=0 if each.skill_level == 0 else None) for each in simulator.party]
    return Simulator(simulator.site, party, simulator.seed, simulator.plan, simulator.round_limit)


def _patrols(site: Site, number: int) -> tuple[object, ...]:
    """The heist's own in their order, and then rolled ones. Each number has all those of the one before."""
    heist = site.heist
    patrols = sorted(heist.patrols, key=lambda patrol: patrol.name != heist.goal.patrol)
    if not number and site.goal.left(site.empty()).patrol:
        raise RulesError(f"The target walks with {heist.goal.patrol}, so there has to be one patrol at least.")
    rules = site.rules.model_copy(update={"patrols": site.rules.patrols.but(count="6")})
    seeds = count()
    while len(patrols) < number:
        for patrol in reroll(heist, "patrols", rules, f"more {next(seeds)}").patrols:
            patrols.append(patrol.but(name=free_name(patrol.name, (each.name for each in patrols))))
    return tuple(patrols[:number])
