"""The best plan: the exact one for a lone thief, and otherwise whichever of several wins most in trial runs."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from ...rules.engine.position import Member
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.engine.things import lies_in
from ...rules.model.heist import OFF_SITE
from ...rules.ruleset import MOVE_SILENTLY, OPEN_LOCKS
from .bold import Bold
from .careful import Careful
from .cased import TEMPERS, Cased, Solved
from .choices import tools
from .exact import MOST_TRIED, LoneThief
from .ground import chance_of
from .jobs import Progress, part
from .outcomes import freeze, thaw
from .plans import Players
from .refereeing import last_round
from .runs import play

# The plans still in the race play up to each of these numbers of trial runs, on dice that no simulation uses.
_HEATS = (16, 48, 140, 400)
_TRIAL_SEED = -(10**30)
# In a party, the search for its best thief is only one of the plans tried.
_PARTY_TRIED = 5_000


class BestPlay(NamedTuple):
    """With `alone`, the search for a lone thief."""

    players: Players
    alone: LoneThief | None


def best_play(site: Site, state: State, round_limit: int, progress: Progress) -> BestPlay:
    last, lone = last_round(site, round_limit), len(state.party) == 1
    search = None
    if thief := _scout(site, state):
        alone = thaw(freeze(state))
        alone.party = [alone.member(thief.name)]
        if all(carrier == thief.name for carrier in state.carried.values()) or not state.prize:
            alone.carried = {thing: carrier for thing, carrier in state.carried.items() if carrier == thief.name}
            alone.lying |= {thing: "" for thing in state.carried if thing not in alone.carried}
            search = LoneThief(
                site, alone, last, part(progress, 0, 0.6), most_tried=MOST_TRIED if lone else _PARTY_TRIED
            )
    plans: list[Players] = []
    if search and search.low:
        crew = (search.thief,)
        plans += [
            Solved(search, Cased(site, last, crew=crew), doubt) for doubt in ((1,) if search.exact else (0.02, 1))
        ]
    if search and search.exact and (lone or search.low > 1 - 1e-4):
        return BestPlay(plans[0] if plans else Cased(site, last), search if lone else None)
    plans += _models(site, state, last)
    return BestPlay(_race(site, state, round_limit, plans, part(progress, 0.6, 1)), search if lone else None)


def _scout(site: Site, state: State) -> Member | None:
    """Whoever could do it alone, while the rest stay outside."""
    inside, left = [member for member in state.party if member.area != OFF_SITE], site.goal.left(state)
    if len(state.party) == 1:
        return state.party[0]
    if len(inside) > 1 or not (left.take or left.kill or (left.leave and inside)):
        return None

    def skill(member: Member) -> tuple[float, int]:
        return sum(chance_of(site, state, member, each) for each in (MOVE_SILENTLY, OPEN_LOCKS)), member.hp

    return max((member for member in inside or state.party if member.hp), key=skill, default=None)


def _models(site: Site, state: State, last: int) -> Iterator[Players]:
    everyone = tuple(member.name for member in state.party)
    sneaks = tuple(member.name for member in state.party if chance_of(site, state, member, MOVE_SILENTLY))
    left = site.goal.left(state)
    crews = dict.fromkeys([(), sneaks, everyone] if len(everyone) > 1 and (left.take or left.kill) else [()])
    for crew in crews:
        yield from (Cased(site, last, temper, crew) for temper in TEMPERS)
    lying = [thing for thing in tools(site) if lies_in(site, state, thing)]
    yield from (Cased(site, last, crew=crew, fetch=thing) for thing in lying[:3] for crew in list(crews)[::2])
    yield Careful(site, last)
    yield Bold(site, last)


def _race(site: Site, state: State, round_limit: int, plans: list[Players], progress: Progress) -> Players:
    """All play on the same dice, and after each heat, those that are clearly behind drop out."""
    wins: dict[Players, list[bool]] = {plan: [] for plan in plans}
    start = freeze(state)
    for heat, runs in enumerate(_HEATS):
        for n, (plan, won) in enumerate(wins.items()):
            done = (heat + n / len(wins)) / len(_HEATS)
            for number in range(len(won), runs):
                trial = thaw(start)
                trial.seed, trial.visited = _TRIAL_SEED - number, list(state.visited)
                won.append(play(site, trial, plan, round_limit, lambda done=done: progress(done), number).won)  # type: ignore[misc]
        ranked = sorted(wins, key=lambda plan: -sum(wins[plan]))
        lead = wins[ranked[0]]

        def behind(plan: Players, lead: list[bool] = lead, wins: dict[Players, list[bool]] = wins) -> bool:
            apart = sum(a != b for a, b in zip(lead, wins[plan], strict=True))
            return sum(lead) - sum(wins[plan]) > 1.7 * sqrt(apart)

        wins = {plan: wins[plan] for plan in ranked[: (9, 5, 3, 1)[heat]] if not behind(plan)}
        if len(wins) == 1 or (runs >= _HEATS[2] and all(lead)):
            break
    return next(iter(wins))
