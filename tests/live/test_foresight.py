"""Forecasts that are kept between steps."""

from random import Random

import pytest
from table import legal_orders

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.live.foresight import foreseen
from referee_widgets.rules.engine.patrols import forecast


@pytest.mark.parametrize("seed", range(4))
def test_a_kept_forecast_is_the_same_as_a_new_one_whatever_is_done_or_undone(seed):
    game, dice = rw.Game(rw.roll_heist(seed).but(deadline=None), seed=seed), Random(seed)
    for _ in range(80):
        site, state = game.site, game.state
        orders = [] if state.over or state.countdowns else legal_orders(site, state, state.party)
        if game.can_undo and (not orders or dice.random() < 0.1):
            game.undo()
        else:
            game.act(dice.choice([dice.choice(orders), a.RefereeTurn()]))
        rounds = dice.randint(1, 14)
        assert foreseen(game.site, game.state, rounds) == forecast(game.site, game.state, rounds)
