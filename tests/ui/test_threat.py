"""What the three answers to a discovery say of themselves."""

from table import ODO, WREN, patrol, site, walk

import referee_widgets as rw
from referee_widgets.actions import Put, SetOff, Take
from referee_widgets.ui.play.threat import ThreatWatch


def seen_in_b(party=(WREN,), **more):
    played = rw.Game(site(patrols=[patrol("B")], **more), party, dice=lambda key, sides: sides)
    walk(played, "B")
    return played


def plans(played):
    return {choice.answer: choice.plan for choice in ThreatWatch().view(played.site, played.state).choices}


def test_getting_out_says_when_it_leaves_the_goal_undone():
    played = seen_in_b(goal={"area": "B"})
    assert plans(played)["flee"] == "run out. Leaves the goal undone."
    played.act(Take(["Wren"]))
    walk(played, "A")
    assert plans(played)["flee"] == "run out"


def test_the_odds_say_that_nobody_is_freed():
    played = seen_in_b([WREN, ODO], hazards=[{"name": "Net", "area": "B", "trigger": "referee", "holds": True}])
    played.act(SetOff("Net", ["Odo"]))
    assert plans(played)["hide"] == "sneak to A. Odds if nobody frees Odo."
    assert "nobody frees Odo" in plans(played)["flee"] and plans(played)["fight"] == "knock it out now"


def test_a_split_party_is_told_who_does_what():
    played = seen_in_b([WREN, ODO])
    played.act(Put(who=["Odo"], area="D"))
    assert plans(played)["hide"] == "Wren: sneak to A; Odo: hide here"
