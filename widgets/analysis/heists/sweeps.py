"""A heist as the party's level, or the number of its patrols, varies."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from ...authoring.roll_heist import reroll
from ...basics.errors import RulesError
from ...basics.names import free_name, pick
from ...basics.records import whole_number
from ...rules.engine.site import Site
from ...rules.model.character import MOST_LEVEL
from ..odds.estimates import Estimate
from ..workers.spread import spread
from .jobs import Progress, unwatched
from .simulation import Simulator, summarise

# What can vary, in words, with its least and its most.
VARIES = {"level": ("The party's level", 1, MOST_LEVEL), "patrols": ("The number of patrols", 0, 200)}
# Ruleset → value → wins.
Curves = dict[str, dict[int, Estimate]]


def varied(simulator: Simulator, over: str, value: object) -> Simulator:
    """The same dice and plan, with every character at this level, or with so many patrols."""
    number = whole_number(value, *VARIES[over := pick(over, VARIES, "thing to vary")])
    if over == "patrols":
        return simulator.on(simulator.site.heist.model_copy(update={"patrols": _patrols(simulator.site, number)}))
    # Someone with no thief skills has none at any level.
    party = [each.but(level=number, skill_level=0 if each.skill_level == 0 else None) for each in simulator.party]
    return Simulator(simulator.site, party, simulator.seed, simulator.plan, simulator.round_limit)


def _wins(points: list[Simulator], runs: int, number: int, progress: Progress) -> Estimate:
    played = points[number].runs(runs, progress)
    points[number].rest()
    return summarise(played).figures["wins"]


def sweeping(points: list[Simulator], runs: int, progress: Progress = unwatched) -> Iterator[Estimate]:
    """The wins at each point in turn. Each core takes whole points."""
    return spread(partial(_wins, points, runs), len(points), progress)


def curves(points: dict[tuple[str, int], Simulator], runs: int, progress: Progress) -> Iterator[Curves]:
    """Ever longer ones, from a point for each ruleset and value."""
    found: Curves = {}
    for (name, value), wins in zip(points, sweeping(list(points.values()), runs, progress), strict=True):
        yield (found := found | {name: found.get(name, {}) | {value: wins}})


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
