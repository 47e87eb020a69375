"""What a party's earlier games at a site mean for its next one."""

from contextlib import closing
from dataclasses import dataclass, field

from ..rules.engine.position import Defeat
from ..rules.errors import plain
from ..rules.model.character import Character
from ..storage.games import Games, Listing


@dataclass
class History:
    """`lost` is the name of a game that this party lost there. `expected` is for one in which it raised the alarm."""

    lost: str = ""
    expected: bool = False
    beaten: list[Defeat] = field(default_factory=list)


def real_games(listings: list[Listing]) -> list[Listing]:
    return [each for each in listings if each.state and not each.state.replay]


def history_at(games: Games, listings: list[Listing], heist: str, party: list[Character]) -> History:
    history, names = History(), {plain(character.name) for character in party}
    for earlier in real_games(listings):
        if not (state := earlier.state) or plain(earlier.heist) != plain(heist):
            continue
        if any(plain(member.name) in names for member in state.party):
            history.lost = history.lost or (earlier.name if state.outcome == "lost" else "")
            history.expected = history.expected or state.alarmed
        if state.beaten:
            # Only what was lost in that game counts, so that deleting a game lifts what it closed.
            with closing(games.open(earlier.id)) as save:
                brought = save.step(0).state.beaten
            history.beaten += [each for each in state.beaten if each not in (*brought, *history.beaten)]
    return history
