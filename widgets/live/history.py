"""What a party's earlier games at a site mean for its next one."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace

from ..rules.engine.position import Defeat
from ..rules.model.heist import Heist
from ..storage.games import Games, Listing


@dataclass
class History:
    """`lost` is the name of a game that this party lost there. `expected` is for one in which it raised the alarm."""

    lost: str = ""
    expected: bool = False
    beaten: list[Defeat] = field(default_factory=list)

    def adds_patrols(self, heist: Heist) -> bool:
        """A heist that was made for a party that is expected has them already."""
        return self.expected and not heist.expected


def real_games(listings: list[Listing]) -> list[Listing]:
    return [each for each in listings if each.state and not each.state.replay]


def history_of(games: Games, listings: list[Listing], who_now: Callable[[str], str]) -> History:
    """From the games at one site. `who_now` gives a character's name today, if they are in the party."""
    history = History()
    for earlier in listings:
        if not (state := earlier.state):
            continue
        if any(who_now(member.name) for member in state.party):
            history.lost = history.lost or (earlier.name if state.outcome == "lost" else "")
            history.expected = history.expected or state.alarmed
        if state.beaten:
            # Only what was lost in that game counts, so that deleting a game lifts what it closed.
            with closing(games.open(earlier.id)) as save:
                brought = save.step(0).state.beaten
            lost = [replace(each, who=who_now(each.who) or each.who) for each in state.beaten if each not in brought]
            history.beaten += [each for each in lost if each not in history.beaten]
    return history
