"""Secret, one-way, keyed and barred links, for the party and for patrols."""

import pytest
from table import FAIL, ODO, PASS, WREN, game, logged, patrol, said, seen, site, turn, walk, wren

from referee_widgets import actions as a
from referee_widgets.basics.errors import Forbidden
from referee_widgets.rules.engine.patrols import forecast

KEY = {"name": "Brass key", "area": "A"}


def sweeps(played, rounds):
    return ["".join(each["Guard"]) for each in forecast(played.site, played.state, rounds)]


def test_whoever_carries_the_key_opens_the_lock_with_no_check_and_can_still_sneak():
    played = game(site(links={"AB": {"lock": True, "key": "brass key"}}, things=[KEY]), PASS, PASS, party=[WREN, ODO])
    events = turn(played, a.Take(["Odo"], "Brass key"), a.Move(to="B", sneak=True))
    assert [m.area for m in played.state.party] == ["B", "B"] and "Odo unlocks A – B" in said(events)
    assert {event.facts["skill"] for event in logged(events, "checked")} == {"move_silently"}


def test_a_key_elsewhere_is_no_help_and_one_in_hand_works_in_mid_run():
    heist = site(links={"BC": {"key": "Brass key"}}, things=[KEY])
    played = game(heist, FAIL, party=[WREN, ODO])
    played.act(a.Take(["Odo"], "Brass key"), a.Put(["Wren"], "B"))
    turn(played, a.Move(["Wren"], "C"))
    assert wren(played).area == "B"
    turn(played, a.Move(["Odo"], "D", pace="running"))
    assert played.state.member("Odo").area == "D"


def test_a_secret_door_is_unknown_until_a_search_finds_it():
    played = game(site(links={"AE": {"secret": True}}), 2, 1)
    for found in (False, True):
        with pytest.raises(Forbidden, match="secret door"):
            played.act(a.Move(to="E"))
        assert ("A – E" in said(turn(played, a.Declare(skill="search")))) == found
    walk(played, "E")
    assert wren(played).area == "E"


def test_the_referee_can_reveal_a_secret_door():
    turn(played := game(site(links={"AE": {"secret": True}})), a.MarkLink("A – E", "found"), a.Move(to="E"))
    assert wren(played).area == "E"


def test_a_one_way_link_goes_from_a_to_b_for_patrols_too():
    played = game(site("ABC", links={"AB": {"one_way": True}, "AC": {}}, patrols=[patrol("AB", 2)]))
    assert sweeps(played, 3) == ["CA", "B", "CA"]
    played.act(a.RemovePatrol("Guard"))
    walk(played, "B")
    with pytest.raises(Forbidden, match="one-way"):
        played.act(a.Move(to="A"))


@pytest.mark.parametrize("kind", ["secret", "climb"])
@pytest.mark.parametrize(("route", "way"), [("E", "DCBA"), ("EAE", "A")])
def test_patrols_take_a_secret_door_or_a_climb_only_where_their_route_lists_it(kind, route, way):
    played = game(site(links={"AE": {kind: True}}, patrols=[patrol(route)]), patrols={"noise_links": 9})
    played.act(a.Put(area="Off site"), a.Noise("A"))
    assert sweeps(played, 1) == [way]


def test_patrols_have_keys():
    assert sweeps(game(site(links={"CD": {"lock": True}}, patrols=[patrol("CD", 2)])), 2) == ["C", "D"]


def test_a_patrol_waits_at_a_barred_door_or_goes_round_and_the_log_says_which():
    for more, words, found in [({}, "no way round, and waits in B", []), ({"AC": {}}, "goes round by C", ["Guard"])]:
        played = game(site("ABC", links=more, patrols=[patrol("AB", 2)]))
        assert words in said(turn(played, a.Bar(link="A – B"))) and seen(played) == found


def test_a_bar_is_lifted_from_its_own_side_only():
    played = game(site(links={"BC": {"barred": True}}))
    played.act(a.Put(area="C"))
    for order in (a.Move(to="B"), a.Bar(link="B – C", barred=False)):
        with pytest.raises(Forbidden, match="barred"):
            played.act(order)
    turn(played, a.Put(area="B"), a.Bar(link="B – C", barred=False), a.Move(to="C"))
    assert wren(played).area == "C"


def test_the_attack_waits_while_the_patrol_is_shut_out():
    played = game(site(patrols=[patrol("B")]))
    walk(played, "BC")
    assert "shut out, so the attack waits" in said(turn(played, a.Bar(link="B – C"), times=4))
    turn(played, a.Bar(link="B – C", barred=False))
    assert (played.state.outcome, played.state.round) == ("lost", 7)


class TestAimedChecks:
    HAZARDS = (
        {"name": "Needle", "area": "C", "toward": "B", "trap": "poison_needle", "trigger": "door"},
        {"name": "Wasps", "area": "C", "trigger": "sound"},
        {"name": "Pit", "area": "A", "trap": "pit"},
        {"name": "Plate", "area": "B", "trigger": "referee", "audible": False},
    )

    def at_b(self, *faces, **more):
        played = game(site(hazards=self.HAZARDS, **more), *faces)
        played.act(a.Put(area="B"))
        return played

    def test_listening_at_a_link_hears_what_is_past_it_and_makes_a_sound(self):
        patrols = [patrol("A", name="Behind"), patrol("DCD", 3, name="Due")]
        [heard] = logged(turn(self.at_b(1, patrols=patrols), a.Declare(skill="hear_noise", obstacle="B – C")), "heard")
        assert heard.text == "Wren hears Due, due in C next round; danger in C (Wasps)."

    @pytest.mark.parametrize(
        ("aim", "hazards", "things"), [("", {"Needle", "Plate"}, ["Ring"]), ("B – C", {"Needle", "Wasps"}, ["Coin"])]
    )
    def test_a_search_covers_the_area_or_one_link_and_what_is_past_it(self, aim, hazards, things):
        hidden = [{"name": "Ring", "area": "B", "hidden": True}, {"name": "Coin", "area": "C", "hidden": True}]
        turn(played := self.at_b(1, things=hidden), a.Declare(skill="search", obstacle=aim))
        assert (set(played.state.hazards), played.state.found_things) == (hazards, things)

    def test_without_spot_trap_anyone_can_still_look_for_doors(self):
        heist = site(links={"AE": {"secret": True}}, hazards=self.HAZARDS)
        turn(played := game(heist, 1, party=[ODO], rules="percentile-traps"), a.Declare(skill="look around"))
        assert (played.state.found_links, played.state.hazards) == (["A – E"], {})

    @pytest.mark.parametrize(
        ("light", "torch", "sees"), [("gloom", "none", True), ("dark", "none", False), ("dark", "torch", True)]
    )
    def test_a_peek_needs_light_and_no_roll(self, light, torch, sees):
        played = self.at_b(patrols=[patrol("C")], light={"C": light})
        assert ("sees Guard" in said(played.act(a.Kindle("Wren", torch), a.Peek(link="B – C")))) == sees

    def test_anything_else_is_brought_up_in_the_turn(self):
        played = game()
        played.act(a.Improvise(text="oils the hinges"))
        assert played.state.acted == ["Wren"] and "Wren: oils the hinges (yours" in said(turn(played))
