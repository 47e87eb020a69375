"""Play draws the referee's turn before it is taken."""

from contextlib import suppress
from random import Random

import pytest
from random_play import furnished, random_action
from table import PASS, game, patrol, site

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.ui.base.background import Background
from referee_widgets.ui.play import game_panel


def play(played):
    return [rw.RoundTracker(played), rw.PatrolTimeline(played, show_map=True), rw.RoomKey(played)]


@pytest.mark.parametrize("rules", ["odnd", "cards", "percentile-traps"])
@pytest.mark.parametrize("heist", ["manor", "tomb", "mill"])
def test_a_rehearsal_changes_nothing_and_is_what_the_turn_then_draws(heist, rules, monkeypatch):
    # An answer's odds would come at a moment of their own.
    monkeypatch.setattr(Background, "answer", lambda *_: None)
    dice = Random(heist + rules)
    prepared = furnished(rw.heist(heist), dice).but(deadline=None)
    played, plain = (rw.Game(prepared, None, rules, 5) for _ in range(2))
    panels, turns = play(played), 0
    for _ in range(70):
        before = [panel.html for panel in panels]
        rehearsed = [panel.rehearse().get("html") for panel in panels]
        for panel in panels:
            panel.redraw()
        assert [panel.html for panel in panels] == before
        if rehearsed[0] and dice.random() < 0.3:
            panels[0].do("act", kind="referee_turn")
            plain.act(a.RefereeTurn())
            assert [panel.html for panel in panels] == rehearsed
            turns += 1
        else:
            action = random_action(played, dice)
            for each in (played, plain):
                with suppress(rw.RulesError):
                    each.undo() if each.state.over else each.act(action)
            played.focus.pick(played.state, [dice.choice(played.state.party).name])
        assert (played.state, played.log()) == (plain.state, plain.log())
    assert turns >= 5


def test_a_rehearsal_leaves_the_room_that_is_read_ahead_and_the_open_menu():
    played = rw.Game(site(), ruleset="odnd", seed=1)
    tracker, _, key = panels = play(played)
    tracker.do("move", to="B")
    key.do("read", value="E")
    tracker.do("inspect", kind="area", name="C")
    assert all(panel.rehearse() for panel in panels)
    assert (key.area, played.focus.target, played.head.last) == ("E", ("area", "C"), played.head.at)


def test_a_rehearsed_discovery_starts_no_work(monkeypatch):
    played = rw.Game(site(patrols=[patrol("B")], light={"B": "bright"}), ruleset="odnd", seed=1)
    tracker = rw.RoundTracker(played)
    played.act(a.Move(to="B"))
    monkeypatch.setattr(Background, "answer", lambda *_: pytest.fail("Work began for a turn that was not taken."))
    assert "has seen" in tracker.rehearse()["html"] and "has seen" not in tracker.html


def test_dice_of_the_games_own_are_not_used_up():
    played = game(site(), PASS)
    played.act(a.Move(to="B", sneak=True))
    assert rw.RoundTracker(played).rehearse() == {} and played.script.faces == [PASS]


def test_a_turn_that_was_worked_out_is_forgotten_when_anything_else_is_done():
    played = rw.Game(site(), ruleset="odnd", seed=1)
    played.act(a.Move(to="B"))
    assert {member.area for member in played.coming_turn().state.party} == {"B"}
    played.undo()
    played.act(a.RefereeTurn())
    assert {member.area for member in played.state.party} == {"A"}


def test_the_kernel_stands_back_only_for_a_turn_that_the_page_already_has(monkeypatch):
    tracker, rounds = rw.RoundTracker(rw.Game(seed=1)), []
    monkeypatch.setattr(game_panel, "sleep", lambda _: rounds.append(tracker.game.state.round))
    tracker.rehearse()
    tracker.do("act", kind="referee_turn")
    tracker.do("act", kind="referee_turn")
    assert rounds == [2] and tracker.game.state.round == 3
