"""Sleepers, ambushes, bodies, noises, and whom the attack catches."""

import pytest
from table import FAIL, ODO, PASS, WREN, game, logged, patrol, said, seen, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.rules.engine.patrols import forecast

HIDE = a.Declare(skill="hide_in_shadows")


def guard(played):
    return played.state.guard("Guard")


class TestAlarm:
    def test_by_default_walking_one_room_on_is_no_escape(self):
        walk(played := game(site(patrols=[patrol("B")])), "BC")
        turn(played, times=3)
        assert (played.state.outcome, played.state.ending) == ("lost", "Guard attacked in C.")

    def test_a_diverted_patrol_has_not_gathered_and_attacks_only_once_it_is_back(self):
        played = game(site(patrols=[patrol("B"), patrol("C", name="Dog")]))
        turn(played, a.Move(to="B"), times=2)
        assert "Every patrol but Guard has reached B" in said(turn(played, a.DivertPatrol("Guard", "E", 3), times=2))
        assert "attack waits" in said(turn(played, times=2)) and guard(played).at == "B"
        turn(played)
        assert (played.state.outcome, played.state.round) == ("lost", 7)

    def test_someone_who_is_down_is_not_attacked(self):
        played = game(site(patrols=[patrol("B")]), party=[WREN, ODO])
        turn(played, a.Move(["Wren"], "B"), a.Move(["Odo"], "Off site"))
        turn(played, a.Correct("Wren", hp=0), times=4)
        assert (played.state.outcome, played.state.alarm) == ("", None)


class TestAttention:
    @pytest.mark.parametrize(("faces", "found"), [((PASS,), []), ((FAIL, 3), []), ((FAIL, 2), ["Guard"])])
    def test_a_sleeper_wakes_on_two_in_six_at_a_move_that_is_not_silent(self, faces, found):
        walk(played := game(site(patrols=[patrol("BC", 2, asleep=True)]), *faces), "B", sneak=True)
        assert (seen(played), guard(played).at, played.script.faces) == (found, "B", [])

    def test_a_sleeper_discovers_nobody_until_an_alarm_wakes_it(self):
        played = game(site(patrols=[patrol("A", asleep=True), patrol("E", name="Dog")]), party=[WREN, ODO])
        turn(played, a.Kindle("Wren"), a.Put(["Odo"], "E"))
        assert seen(played) == ["Dog"] and "The alarm wakes Guard" in said(turn(played))

    @pytest.mark.parametrize(("roll", "found"), [(2, ["Guard"]), (3, [])])
    def test_an_inattentive_patrol_rolls_once_to_notice(self, roll, found):
        walk(played := game(site(patrols=[patrol("B", notices=2)]), roll, party=[WREN, ODO]), "B")
        assert seen(played) == found


class TestAmbush:
    @pytest.mark.parametrize(
        ("own", "faces", "out"),
        [
            (None, (FAIL, 2), True),
            (None, (FAIL, 3), False),
            (None, (PASS, 4), True),
            (None, (PASS, 5), False),
            (1, (PASS, 4), False),
        ],
    )
    def test_it_is_two_in_six_or_four_for_one_who_comes_silently(self, own, faces, out):
        played = game(site(patrols=[patrol("B", ambush=own)]), *faces)
        turn(played, a.Ambush(patrol="Guard", for_good=True))
        assert (wren(played).area, guard(played).removed, seen(played)) == ("B", out, [] if out else ["Guard"])

    def test_someone_hidden_lies_in_wait_and_any_pass_will_do(self):
        played = game(site(patrols=[patrol("BA", 2)]), PASS, FAIL, 4, 6, party=[WREN, ODO])
        turn(played, HIDE)
        turn(played, a.Ambush(patrol="Guard", for_good=True))
        assert (guard(played).removed, guard(played).at, seen(played)) == (True, "A", [])

    def test_once_discovered_the_edge_is_gone_but_a_pass_still_stops_the_alarm(self):
        walk(played := game(site(patrols=[patrol("B")]), 2), "B")
        events = turn(played, a.Correct("Wren", hidden=True), a.Ambush(patrol="Guard", for_good=True))
        assert "2-in-6" in said(events) and not played.state.alarm

    def test_a_knockout_wears_off_as_a_discovery(self):
        played = game(site(patrols=[patrol("B")]), 1, 2)
        turn(played, a.Ambush(patrol="Guard", sneak=False))
        assert "comes round" in said(turn(played, times=2)) and guard(played).saw == 4
        turn(played, times=2)
        assert played.state.alarm.round == 5

    def test_a_patrol_that_is_too_far_cannot_be_ambushed(self):
        with pytest.raises(rw.RulesError, match="out of their reach"):
            game(site(patrols=[patrol("E")])).act(a.Ambush(patrol="Guard"))


class TestBodies:
    @pytest.mark.parametrize("hidden", [False, True])
    @pytest.mark.parametrize("body", ["Guard", "Odo"])
    def test_one_is_a_discovery_unless_a_check_was_spent_hiding_it(self, body, hidden):
        played = game(site(patrols=[patrol("B"), patrol("DCB", 3, name="Dog")]), party=[WREN, ODO])
        down = [a.TakeOut("Guard")] if body == "Guard" else [a.RemovePatrol("Guard"), a.Correct("Odo", hp=0)]
        played.act(a.Put(area="B"), *down)
        turn(played, *([a.Declare(["Wren"], "hide a body")] if hidden else []), a.Move(to="A"), times=3)
        assert seen(played) == ([] if hidden else ["Dog"])

    def test_only_the_first_patrol_finds_it(self):
        played = game(site(patrols=[patrol("C"), patrol("C", name="Dog"), patrol("C", name="Cat")]))
        assert len(logged(turn(played, a.TakeOut("Guard")), "body_found")) == 1


class TestDistractions:
    def test_a_noise_draws_the_nearest_within_two_links_which_stays_a_round_and_rejoins(self):
        played = game(site(patrols=[patrol("E", name="Far"), patrol("D")]))
        assert "draws no patrol" in said(played.act(a.Noise("A")))
        played.act(a.Noise("B"))
        ahead = forecast(played.site, played.state, 3)
        assert [["".join(stops) for stops in each.values()] for each in ahead] == [["E", "CB"], ["E", "B"], ["E", "D"]]

    def test_a_lure_keeps_its_patrol_busy_and_is_used_up(self):
        played = game(site(patrols=[patrol("C")], things=[{"name": "Ham", "lures": "Guard", "rounds": 2}]))
        turn(played, a.Drop("Ham", into="B"), a.Move(to="B"))
        walk(played, "C")
        assert (guard(played).at, seen(played), played.state.lying) == ("B", [], {"Ham": ""})
        turn(played)
        assert seen(played) == ["Guard"]

    def test_a_thing_fools_one_patrol_only(self):
        patrols = [patrol("B"), patrol("B", name="Dog")]
        walk(played := game(site(patrols=patrols, things=[{"name": "Broom", "fools": "Guard"}])), "B")
        assert seen(played) == ["Dog"]
