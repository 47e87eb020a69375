"""A simulated run as a game to step through."""

from ..analysis.heists.simulation import Simulator
from ..rules.actions.answers import Hurry
from ..rules.actions.base import Action
from .game import Game, best_play


def replay(simulator: Simulator, number: int) -> Game:
    """Played to its end through the live game. Undo, or `rewind` and Redo, step through it."""
    actions: list[Action] = []
    run, site = simulator.run(number, actions, best_play), simulator.site
    game = Game(
        site.heist, simulator.party, site.rules, run.seed, name=f"{site.heist.name[:60]}, run {number}", replay=True
    )
    for action in actions:
        game.act(action)
        if game.state.pause:
            game.act(Hurry(all=True))
    return game
