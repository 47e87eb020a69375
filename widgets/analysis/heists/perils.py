"""What a plan weighs against a step: the hazards that it would set off, and the patrols that it would meet."""

from collections import Counter
from collections.abc import Collection, Iterable
from copy import copy
from functools import lru_cache
from itertools import islice, pairwise
from math import prod

import numpy as np
from numpy.typing import NDArray

from ...basics.dice import Dice, seeded
from ...basics.errors import RulesError
from ...rules.engine.alarm import disguise
from ...rules.engine.draft import Draft, no_dice
from ...rules.engine.harm import Danger, danger_of
from ...rules.engine.hazards import crossed, heard
from ...rules.engine.patrols import future, meets
from ...rules.engine.position import Member, Pace, Position
from ...rules.engine.site import Site, Way, pips
from ...rules.engine.state import State
from ..odds.dice import Spread, spread
from ..odds.traps import at_least, harm_odds, mean
from .ground import Step, ways_of
from .jobs import Pulse

Floats = NDArray[np.float64]
# What a hazard costs beside its chance of downing them all: for each share of their hit points, and for the upset.
_WOUNDS, _UPSET = 0.08, 0.03
_TRIAL_ROLLS = 200


@lru_cache(maxsize=64)
def _totals(dice: Dice) -> Spread:
    """A plan needs only a fair idea of the damage, so dice that have no exact odds are tried out."""
    try:
        return spread(dice)
    except RulesError:
        rolls = Counter(dice.total(seeded(n), "") for n in range(_TRIAL_ROLLS))
        return {total: times / _TRIAL_ROLLS for total, times in sorted(rolls.items())}


class Perils:
    def __init__(self, site: Site) -> None:
        self.site = site
        # A round's risks have a column for each way, and for staying in each area. The last is for no step at all.
        pairs = [(area, end) for area, ways in site.ways.items() for end in (area, *ways)]
        self.columns = {pair: n for n, pair in enumerate(pairs)}
        self.into: dict[str, list[int]] = {area: [] for area in site.ways}
        for (_, end), n in self.columns.items():
            self.into[end].append(n)
        self._tripped: dict[tuple[Way, int, bool], list[str]] = {}
        self._costs: dict[tuple[object, ...], float] = {}

    def tripped(self, way: Way, members: list[Member], silent: bool) -> list[str]:
        """The hazards that these characters would set off on a way, if all were armed."""
        if (key := (way, len(members), silent)) not in self._tripped:
            party = [Member(each.sheet, each.name, way.start, 1, silent=silent) for each in members]
            draft = Draft(self.site, State(party), no_dice, no_dice, quiet=True)
            heard(draft, party[0])
            for member in party:
                member.area = way.end
            crossed(draft, party[0], way)
            self._tripped[key] = list(draft.trips)
        return self._tripped[key]

    def on(self, start: str, step: Step, members: list[Member], known: Collection[str]) -> dict[str, float]:
        """The known hazards on a step, each with the chance that it is set off."""
        found: dict[str, float] = {}
        for way in ways_of(self.site, start, step.route):
            if way.start in self.site.hazards_at or way.end in self.site.hazards_at:
                found |= {name: 1 - step.quiet for name in self.tripped(way, members, False) if name in known}
                found |= {name: 1.0 for name in self.tripped(way, members, True) if name in known}
        return found

    def cost(self, hazard: str, members: list[Member], pace: Pace = "cautious") -> float:
        """The share of their chance of winning that it is taken to cost them."""
        key = hazard, pace, *[(member.name, member.hp) for member in members]
        if key not in self._costs:
            block = self.site.hazards[hazard]
            danger = danger_of(self.site, block)
            upsets = block.holds or danger.trap.holds or block.chute_to or self.site.blocks(block)
            self._costs[key] = min(
                0.95, self.harm(danger, members, pace, 2 if block.holds else 1) + (_UPSET if upsets else 0)
            )
        return self._costs[key]

    def harm(self, danger: Danger, members: list[Member], pace: Pace = "cautious", times: int = 1) -> float:
        odds = [
            (harm_odds(self.site.rules, danger, member.sheet, pace, _totals), -(-member.hp // times))
            for member in members
        ]
        downed = prod(at_least(wounds, hp) for wounds, hp in odds)
        if danger.trap.crush_rounds:  # Most are let out in time.
            downed /= 5
        return downed + _WOUNDS * sum(min(1, mean(wounds) / hp) for wounds, hp in odds) / len(odds)

    def guessed(self, usual: float, areas: Iterable[tuple[str, float]]) -> Floats:
        """One round's risks, from the chance of a patrol in each area."""
        risks = np.full(len(self.columns) + 1, usual)
        risks[[-1, *(n for area in self.into if area not in self.site.areas for n in self.into[area])]] = 0
        for area, risk in areas:
            risks[self.into[area]] = risk
        return risks

    def scheduled(self, belief: Position, rounds: int, pulse: Pulse) -> Floats:
        """Each round's risks from the first on, for the patrols of `belief` as they walk with nobody about."""
        site, rules, state = self.site, self.site.rules.patrols, copy(belief)
        state.guards = [g for g in belief.guards if not all(disguise(site, belief, g, m) for m in belief.party)]
        state.party, missed = [], np.ones((rounds, len(self.columns) + 1))
        at, notices = {guard.name: guard.at for guard in state.guards}, {}
        for guard in state.guards:
            notices[guard.name] = min(1, pips(site.patrols.get(guard.name), rules, "notices") / rules.sides)
            if any(effect.dozing for effect in guard.effects):
                missed[:, self.into[guard.at]] *= 1 - notices[guard.name] * min(1, rules.wakes / rules.sides)
        met: dict[tuple[str, ...], list[int]] = {}
        for row, sweeps in zip(missed, islice(future(site, state), rounds), strict=True):
            pulse()
            for name, stops in sweeps.items():
                if (walk := (at[name], *stops)) not in met:
                    swaps = [(b, a) for a, b in pairwise(walk) if (b, a) in self.columns and meets(site, a, b, (b, a))]
                    met[walk] = list(
                        {*(n for stop in stops for n in self.into[stop]), *map(self.columns.__getitem__, swaps)}
                    )
                row[met[walk]] *= 1 - notices[name]
                at[name] = stops[-1]
        return 1 - missed
