"""Advice on a hand in a game: how many attempts there is time for, and what each choice is worth."""

from ...basics.words import counted
from ...rules.engine.attempts import AIMED
from ...rules.engine.patrols import forecast
from ...rules.engine.site import Site
from ...rules.engine.state import Dealing, State
from ..heists.safety import HORIZON, safe_rounds


def time_for(site: Site, state: State, dealing: Dealing) -> tuple[int, str]:
    """The attempts that fit in before a patrol next sweeps the character's area, and why."""
    rules = site.rules
    if not (dealing.check.obstacle and dealing.check.skill not in AIMED and rules.hand.bust_locks):
        return 1, "A bust locks nothing here, so standing short gains nothing."
    area = state.member(dealing.who).area
    safe = safe_rounds(forecast(site, state, HORIZON)).get(area)
    if safe is None:
        return HORIZON // rules.hand.retry_rounds, f"No patrol is due in the next {HORIZON} rounds."
    when = f"after {counted(safe, 'safe round')}" if safe else "this round"
    return 1 + max(0, safe - 1) // rules.hand.retry_rounds, f"A patrol sweeps {area} {when}."


def wandering_risk(site: Site, retries: int) -> float:
    """The chance of a wandering monster in the time that the retries take."""
    rules = site.rules.wandering
    each_check = min(rules.chance / rules.sides, 1) if rules.on or site.heist.wandering else 0
    return float(1 - (1 - each_check) ** (retries * site.rules.hand.retry_rounds / rules.every))
