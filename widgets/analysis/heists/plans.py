"""The ways in which a simulated party can play, in words, and what the simulator needs of one."""

from collections.abc import Hashable, Iterator
from typing import Any, Literal, Protocol

from ...basics.dice import Roller
from ...basics.names import pick
from ...rules.actions.base import Action
from ...rules.engine.state import State
from .jobs import Pulse
from .memory import News

Plan = Literal["careful", "bold", "best"]
PLANS: dict[Plan, str] = {
    "careful": (
        "Good players with the floor plan, who have to learn the patrols, hazards and secret doors. Unless all have to "
        "get there, they leave outside whoever would give them away. They listen, peek, wait for gaps, and hurry when "
        "time is short. Of ways that look as good, each run takes one by chance. They take no heed of a sleeper, and "
        "will risk an alarm that they can outrun. Once seen, they ambush, hide or run, whichever seems likeliest "
        "to work."
    ),
    "bold": (
        "Everyone sneaks along the shortest way on the floor plan, and never waits, hides or fights. "
        "They run only when they have been seen and are on their way out."
    ),
    "best": (
        "They have cased the place: they know the schedule, the hazards, the keys and the secret doors, and how each "
        "check went. They play the way that wins most often, of those that were tried."
    ),
}
EVERY_PLAN = (
    "Nobody carries a light, bars a door, makes a noise or drops a lure, so inventive players do better. A trap that "
    "holds someone lets go after a round, and one character escapes a lowering ceiling in each trap round. An "
    "ambushed patrol never wakes, an assassin's target dies once reached, and wandering monsters do no harm."
)


def read_plan(name: object) -> Plan:
    picked = pick(name, PLANS, "plan")
    return next(plan for plan in PLANS if plan == picked)


class Stuck(Exception):
    """No way is left, because of a `link`."""

    def __init__(self, link: str, why: str) -> None:
        self.link, self.why = link, why


class Players(Protocol):
    """Their orders depend on the position, the areas visited, their `mind` and their `whim`, and on nothing else."""

    # Any long thought calls this.
    pulse: Pulse
    # The die that settles a choice between equals.
    whim: Roller

    def start(self, state: State) -> None:
        """Forget the last game."""

    def orders(self, state: State, news: News) -> Iterator[Action]:
        """One round's. Each must be applied before the next is asked for, and what it logs added to `news`."""

    def take_in(self, news: News) -> None:
        """Learn from these, and clear them."""

    def mind(self) -> Hashable:
        """All that they have learned and decided in this game."""

    def resume(self, mind: Any) -> None: ...
