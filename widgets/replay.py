"""A simulated run as a game to step through."""

from .game import Game, best_play
from .odds.simulation import Simulator
from .rules.play import Action
from .rules.rolls import Hurry


def replay(simulator: Simulator, number: int) -> Game:
    """Played to its end through the live game. Undo, or `rewind` and Redo, step through it."""
    actions: list[Action] = []
    run, scene = simulator.run(number, actions, best_play), simulator.scene
    game = Game(scene.heist, simulator.party, scene.rules, run.seed, name=f"{scene.heist.name[:60]}, run {number}")
    for action in actions:
        game.act(action)
        if game.state.pause:
            game.act(Hurry(all=True))
    return game
