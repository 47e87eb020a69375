"""Winning and losing."""

from operator import attrgetter

from ..model.heist import OFF_SITE
from .draft import Play
from .site import Site
from .state import State

_HP = attrgetter("hp")


def goal_met(site: Site, state: State) -> str:
    """Why the page proposes the win, or nothing if it does not."""
    goal = site.heist.goal
    if goal.kind == "prize" and not state.prize:
        return ""
    standing = [member for member in state.party if member.hp > 0]
    if state.outcome or not standing:
        return ""
    if goal.kind == "assassinate":
        return f"{goal.subject or 'The target'} is dead." if state.target_dead else ""
    if goal.kind == "reach":
        return "Everyone still standing has reached safety." if all(m.area == goal.area for m in standing) else ""
    # Someone who never went in is out already, but somebody has to have come out.
    if not (all(m.area == OFF_SITE for m in standing) and any(m.escaped for m in standing)):
        return ""
    if goal.kind == "hunter":
        return "Everyone still standing has got away."
    return f"The party is out with {goal.subject or 'the prize'}."


def finish(play: Play, won: bool, why: str) -> None:
    state, reward = play.state, play.site.heist.reward
    state.outcome, state.ending = "won" if won else "lost", why
    play.log("referee", why)
    play.tell(f"The game is {state.outcome}." + f" The reward: {reward}" * bool(won and reward))


def check_survivors(play: Play) -> None:
    if not play.state.outcome and not max(map(_HP, play.state.party)):
        finish(
            play,
            won=False,
            why=f"The whole party is down{f', the last to {by}' if (by := play.state.felled_by) else ''}.",
        )
