"""Asking for the best move in Play."""

from handlers import do
from table import ODO, WREN, patrol, site

import referee_widgets as rw
from referee_widgets.actions import RefereeTurn


def asked(game):
    do(tracker := rw.RoundTracker(game), "best_move")
    tracker.best_move.job(game).wait()
    return tracker


def test_it_gives_the_orders_in_words_with_their_chance_and_one_click_follows_them():
    game = rw.Game(site("AB", {"AB": {"lock": True}}, deadline=4), [WREN])
    tracker = asked(game)
    assert f"{1 - 0.65**3:.1%}" in tracker.html and "≈" not in tracker.html
    do(tracker, "follow_best_move")
    assert (game.state.party[0].route, game.state.party[0].taking) == (("B",), ("the prize",))
    assert "From here they win" not in tracker.html


def test_an_answer_goes_when_the_game_moves_on():
    tracker = asked(game := rw.Game(site("AB"), [WREN]))
    game.act(RefereeTurn())
    tracker.do("follow_best_move")
    assert "moved on" in tracker.notice.text and not game.state.party[0].route


def test_it_says_when_to_run_and_does_not_call_that_sneaking():
    heist = site("ABCD", patrols=[patrol("B")], goal={"kind": "reach", "area": "D"}, deadline=1)
    assert "Wren: move to D at a running pace.</p>" in asked(rw.Game(heist, [WREN])).html


def test_it_gives_the_orders_without_the_logs_remarks_on_them():
    game = rw.Game(site("AB", {"AB": {"lock": True}}, goal={"kind": "reach", "area": "B"}, deadline=1), [WREN, ODO])
    tracker = asked(game)
    assert tracker.best_move.job(game).result.lines == ["Wren, Odo: sneak to B."]
    do(tracker, "follow_best_move")
    assert "no check left for moving silently" in tracker.html


def test_those_who_make_the_same_check_share_a_line():
    game = rw.Game(site("AB", {"AB": {"secret": True}}, goal={"kind": "reach", "area": "B"}, deadline=4), [WREN, ODO])
    lines = asked(game).best_move.job(game).result.lines
    assert [line for line in lines if "Search" in line] == ["Wren, Odo · Search."]
