"""A simulated run as a game to step through."""

from itertools import count

from ..analysis.heists.runs import Record, Run
from ..analysis.heists.simulation import Simulator
from ..basics.dice import seeded
from ..rules.actions.answers import Hurry, Shuffle
from ..rules.actions.steps import RefereeTurn
from ..rules.actions.table import Note
from ..rules.mechanics.contract import Deal
from ..rules.mechanics.hands import Ending, Hand
from .game import Game, best_play


def replay(simulator: Simulator, run: Run, record: Record) -> Game:
    """Played to its end through the live game. Undo, or `rewind` and Redo, step through it."""
    site = simulator.site
    game = Game(
        site.heist, simulator.party, site.rules, run.seed, name=f"{site.heist.name[:60]}, run {run.run}", replay=True
    )
    if record.stuck:
        game.act(Note(f"This run gets stuck. {record.stuck}"[:2000]))
    for actions, hands in zip(record.rounds, record.hands, strict=True):
        for action in actions:
            if isinstance(action, RefereeTurn):
                for key, (deal, ending) in hands.items():
                    game.act(Shuffle(key, _shuffle_for(run.seed, key, deal, ending)))
            game.act(action)
            if game.state.pause:
                game.act(Hurry(all=True))
    if record.stuck:
        game.act(Note(f"The party is stuck. {record.stuck}"[:2000]))
    return game


def _shuffle_for(seed: int, key: str, deal: Deal, ending: Ending) -> str:
    """The simulator drew the ending from its odds. This is the first shuffle that, played out, ends so."""
    hand, roller = Hand(deal.rules, deal.target), seeded(seed)
    shuffles = (f"shuffle {n}" for n in count())
    return next(each for each in shuffles if hand.played_out(best_play, roller, f"{key}|{each}").ending == ending)
