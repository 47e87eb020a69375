"""The best plan: the exact one for a lone thief, and otherwise whichever of several wins most in trial runs."""

from collections.abc import Iterable, Iterator
from functools import partial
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
from .exact import LoneThief, on_their_own
from .ground import chance_of
from .jobs import Progress, part
from .plans import Players
from .refereeing import last_round
from .runs import Runs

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
    last = last_round(site, round_limit)
    if len(state.party) == 1:
        search = LoneThief(site, state, last, part(progress, 0, 0.7))
        if search.exact:
            return BestPlay(Solved(site, search, 1), search)
        plans = [*_by_search(site, search), *_models(site, state, last)]
        return BestPlay(_race(site, state, round_limit, plans, part(progress, 0.7, 1))[0], search)
    winner, unbeaten = _race(site, state, round_limit, _models(site, state, last), part(progress, 0, 0.6))
    if not unbeaten and (thief := _scout(site, state)):
        alone = on_their_own(state, thief.name)
        search = LoneThief(site, alone, last, part(progress, 0.6, 0.85), most_tried=_PARTY_TRIED)
        if plans := _by_search(site, search):
            winner, _ = _race(site, state, round_limit, [winner, *plans], part(progress, 0.85, 1))
    return BestPlay(winner, None)


def _by_search(site: Site, search: LoneThief) -> list[Players]:
    return [Solved(site, search, doubt) for doubt in ((1,) if search.exact else (0.02, 1)) if search.low]


def _scout(site: Site, state: State) -> Member | None:
    """Whoever could do it alone, while the rest stay outside."""
    inside, left = [member for member in state.party if member.area != OFF_SITE], site.goal.left(state)
    if len(inside) > 1 or not (left.take or left.kill or (inside and state.prize == inside[0].name)):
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


def _race(
    site: Site, state: State, round_limit: int, plans: Iterable[Players], progress: Progress
) -> tuple[Players, bool]:
    """The winner, and whether it won every run. After each heat on the same dice, those clearly behind drop out."""
    wins: dict[Players, list[bool]] = {plan: [] for plan in plans}
    games = {plan: Runs(site, state, plan, round_limit) for plan in wins}
    for plan, won in wins.items():
        # One that never loses cannot be beaten, and the rest need not be tried.
        while all(won[-1:]) and len(won) < _HEATS[-1]:
            won.append(games[plan].play(len(won), _TRIAL_SEED - len(won), partial(progress, 0)).won)
        if all(won):
            return plan, True
        del won[_HEATS[0] :]
    for heat, runs in enumerate(_HEATS):
        for n, (plan, won) in enumerate(wins.items()):
            pulse = partial(progress, (heat + n / len(wins)) / len(_HEATS))
            won += [games[plan].play(k, _TRIAL_SEED - k, pulse).won for k in range(len(won), runs)]
        ranked = sorted(wins, key=lambda plan: -sum(wins[plan]))
        lead = wins[ranked[0]]
        wins = {plan: wins[plan] for plan in ranked[: (9, 5, 3, 1)[heat]] if not _is_behind(wins[plan], lead)}
        games = {plan: games[plan] for plan in wins}  # The rest give back their memory.
        if len(wins) == 1:
            break
    return ranked[0], False


def _is_behind(wins: list[bool], lead: list[bool]) -> bool:
    apart = sum(a != b for a, b in zip(lead, wins, strict=True))
    return sum(lead) - sum(wins) > 1.7 * sqrt(apart)
