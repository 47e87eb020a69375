"""Lines of the log, as a referee would read them out."""

import pytest
from table import ODO, WREN, game, logged, patrol, said, site, turn, walk

import referee_widgets as rw
from referee_widgets import actions as a


def test_a_fall_in_the_middle_of_a_move_is_told_once():
    played = game(site(hazards=[{"name": "Chute", "area": "B", "chute_to": "E"}]))
    text = said(turn(played, a.Move(to="C", pace="standard")))
    assert text == "Chute goes off in B: someone enters the area. Wren lands in E."


@pytest.mark.parametrize(
    ("route", "to", "where"), [("AB", "B", "as they pass between A and B"), ("B", "C", "on the way through B")]
)
def test_a_meeting_on_the_way_says_where(route, to, where):
    played = game(site(patrols=[patrol(route, len(route))]))
    assert f"Guard discovers Wren {where}:" in said(turn(played, a.Move(to=to, pace="standard")))


def test_nobody_is_discovered_twice_in_one_alarm():
    walk(played := game(site(patrols=[patrol("B"), patrol("C", name="Dog")])), "B")
    turn(played, times=4)
    turn(played, a.PlayOn(), times=2)
    assert [event.facts["patrol"] for event in logged(played.log(), "looked")] == ["Guard", "Dog"]


def test_a_miss_names_the_effect_or_the_thing():
    heist = site(patrols=[patrol("B")], things=[{"name": "Broom", "fools": "Guard"}])
    text = said(turn(game(heist, party=(WREN, ODO)), a.Affect("invisible", ["Odo"]), a.Move(to="B")))
    assert text.endswith("Guard misses Wren in B: thanks to Broom. Guard misses Odo in B: invisible.")


def test_a_line_that_starts_with_the_prize_has_a_capital():
    assert said(game().act(a.MarkGoal())) == "The prize is marked as taken."


def test_only_the_referee_is_told_where_a_thrown_thing_lands():
    events = game(site(things=[{"name": "Ham"}])).act(a.Drop("Ham", "B"))
    assert [(event.text, event.public) for event in events] == [("Wren throws Ham.", True), ("Ham lands in B.", False)]


@pytest.mark.parametrize(("rules", "rest"), [("bx", "and 3 past 0"), ("percentile-traps", "with a critical of 3")])
def test_only_the_percentile_rules_speak_of_criticals(rules, rest):
    played = game(party=(WREN, ODO), rules=rules)
    assert said(played.act(a.Wound("Wren", "-23"))) == f"Wren takes 23: down, {rest}."


def test_a_sleeper_is_said_to_be_asleep():
    (played := game()).act(a.Affect("asleep"))
    with pytest.raises(rw.RulesError, match="Wren is asleep"):
        played.act(a.Move(["Wren"], "B"))
