"""Advice on a hand in a game: how many attempts there is time for, and what each choice is worth."""

from ...rules.engine.patrols import HORIZON, forecast, safe_rounds
from ...rules.engine.site import Site
from ...rules.engine.state import Dealing, State
from ...rules.ruleset import Ruleset


def time_for(site: Site, state: State, dealing: Dealing) -> tuple[int, str]:
    """The attempts that fit in before a patrol next sweeps the character's area, and why."""
    rules = site.rules
    if not (dealing.check.obstacle and rules.hand.bust_locks):
        return 1, "A bust locks nothing here, so standing short gains nothing."
    area = state.member(dealing.who).area
    safe = safe_rounds(forecast(site, state, HORIZON)).get(area)
    if safe is None:
        return HORIZON // rules.hand.retry_rounds, f"No patrol is due in the next {HORIZON} rounds."
    when = f"after {safe} safe round{'s' * (safe > 1)}" if safe else "this round"
    return 1 + max(0, safe - 1) // rules.hand.retry_rounds, f"A patrol sweeps {area} {when}."


def wandering_risk(rules: Ruleset, retries: int) -> float:
    """The chance of a wandering monster in the time that the retries take."""
    each_round = min(rules.wandering.chance / rules.wandering.sides, 1) * rules.wandering.on
    return 1 - (1 - each_round) ** (retries * rules.hand.retry_rounds)
