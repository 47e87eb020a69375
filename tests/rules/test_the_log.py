"""Lines of the log, as a referee would read them out."""

import pytest
from table import ODO, WREN, game, logged, patrol, said, site, turn, walk

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.live.wording import alarm_outlook
from referee_widgets.rules.engine.alarm import ladder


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


@pytest.mark.parametrize(
    ("order", "gathering", "due"),
    [
        # Raised in round 2. Kept in E through round 8, it walks back in round 9.
        (a.DivertPatrol("Guard", "E", 6), "Every patrol but Guard reaches A in round 4.", 10),
        (a.DelayPatrol("Guard", 6), "Every patrol reaches A in round 4.", 9),
    ],
)
def test_the_count_shows_the_round_in_which_a_patrol_that_is_kept_away_will_attack(order, gathering, due):
    played = game(site(patrols=[patrol("A")]))
    turn(played, times=2)
    played.act(order)
    assert alarm_outlook(played.site, played.state) == gathering
    while not played.state.outcome:
        assert ladder(played.site, played.state).rungs["combat"] == due
        outlook = alarm_outlook(played.site, played.state)
        turn(played)
    assert (played.state.round, outlook) == (due, f"Guard attacks anyone not hidden, or in A, from round {due}.")
    assert ladder(played.site, played.state).rungs["combat"] == due


def test_an_attack_that_comes_before_the_gathering_is_what_the_count_warns_of():
    played = game(site(patrols=[patrol("A")]), alarm={"attack_after": 1})
    turn(played, times=2)
    assert alarm_outlook(played.site, played.state) == "Guard attacks anyone not hidden, or in A, in round 3."


@pytest.mark.parametrize(("turns", "before"), [(1, "alarm"), (2, "attack")])
def test_the_count_foretells_nothing_once_the_game_is_over(turns, before):
    turn(played := game(site(patrols=[patrol("A")])), times=turns)
    played.act(a.End(won=True))
    assert alarm_outlook(played.site, played.state) == f"The game ended before the {before}."
