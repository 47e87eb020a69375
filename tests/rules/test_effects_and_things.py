"""Effects with timers, lights, things, carrying a friend, sheets, and time."""

import pytest
from table import ODO, PASS, WREN, game, logged, patrol, said, seen, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.basics.errors import Forbidden

OUT = "Off site"


def chance(played, skill="open_locks"):
    return played.act(a.CheckNow(skill=skill))[0].facts["chance"].split()[0]


class TestEffects:
    @pytest.mark.parametrize(
        ("name", "light", "found"),
        [
            ("Invisible", "none", False),
            ("invisible", "torch", True),
            ("disguised", "torch", False),
            ("silenced", "none", False),
        ],
    )
    def test_the_usual_ones(self, name, light, found):
        played = game(site(patrols=[patrol("B")]))
        turn(played, a.Affect(name), a.Kindle("Wren", light), a.Move(to="B"))
        assert bool(seen(played)) == found

    def test_one_lasts_its_rounds_and_the_log_says_when_it_ends(self):
        played = game(site(patrols=[patrol("A")]))
        assert "Wren: no longer invisible" in said(turn(played, a.Affect("invisible", rounds=2), times=2))
        assert not seen(played) and turn(played) and seen(played)

    def test_one_holds_someone_still_until_it_is_ended(self):
        (played := game()).act(a.Move(to="B"), a.Affect("webbed", still=True))
        turn(played)
        assert (wren(played).area, wren(played).held_by) == ("A", "webbed")
        turn(played, a.EndEffect("webbed"), a.Move(to="B"))
        assert wren(played).area == "B"

    def test_a_patrol_can_be_put_to_sleep(self):
        played = game(site(patrols=[patrol("A")]))
        turn(played, a.Affect("asleep", patrol="Guard", rounds=1))
        assert not seen(played) and turn(played) and seen(played)

    def test_with_the_lamps_out_one_can_hide(self):
        played = game(site(light={"A": "bright"}), PASS)
        turn(played, a.Affect("lamps out", area="A"), a.Declare(skill="hide_in_shadows"))
        assert wren(played).hidden

    def test_bonuses_in_percent_add_up_under_any_mechanic(self):
        heist = site(things=[{"name": "Picks", "skill": "open_locks", "percent": 20}])
        sheet, blessing = WREN.but(bonuses={"open_locks": 5}), a.Affect("blessed", skill="Open Locks", percent=10)
        (rolled := game(heist, 50, party=[sheet])).act(blessing)
        assert "70% = 20 + 3 HD × 5 + 5 bonus + 10 blessed + 20 Picks" in said(
            rolled.act(a.CheckNow(skill="open_locks"))
        )
        (dealt := rw.Game(heist, [sheet], "cards")).act(blessing, a.CheckNow(skill="open_locks"))
        assert dealt.state.dealing.hand.target == dealt.ruleset.value("open_locks", 3) - 7


class TestLights:
    def test_the_referee_is_warned_a_round_before_one_goes_out(self):
        [warning] = turn(game(), a.Kindle("Wren"), times=5)
        assert warning.what == "light_low" and warning.secret

    def test_a_house_rule_adds_lights_and_one_with_no_time_burns_for_ever(self):
        played = game(party=[WREN, ODO], lights={"candle": 2, "glowstone": 0})
        turn(played, a.Kindle("Wren", "Candle"), a.Kindle("Odo", "glowstone"), times=30)
        assert [m.lit for m in played.state.party] == [None, "glowstone"]


class TestThings:
    def test_they_are_taken_handed_over_and_dropped_for_free(self):
        played = game(site(things=[{"name": "Cup", "area": "A"}]), party=[WREN, ODO])
        played.act(a.Take(["Wren"], "cup"), a.Give("Cup", "Odo"))
        assert (played.state.carried, played.state.acted) == ({"Cup": "Odo"}, [])
        turn(played, a.Move(["Odo"], "B"))
        with pytest.raises(Forbidden, match="Nobody in A"):
            played.act(a.Give("Cup", "Wren"))
        turn(played, a.Drop("Cup"), a.Move(["Wren"], "B"), a.Take(["Wren"], "Cup"))
        assert played.state.carried == {"Cup": "Wren"}

    def test_a_hidden_one_has_to_be_found(self):
        played = game(site(things=[{"name": "Cup", "area": "A", "hidden": True}]))
        with pytest.raises(Forbidden, match="has not been found"):
            played.act(a.Take(thing="Cup"))
        played.act(a.MarkThing("Cup"), a.Take(thing="Cup"))
        assert played.state.carried == {"Cup": "Wren"}

    def downed_with_the_prize(self):
        played = game(site("AB", goal={"area": "A", "subject": "the ledger"}), party=[WREN, ODO])
        turn(played, a.Take(["Wren"]))
        played.act(a.Correct("Wren", hp=0))
        return played

    def test_the_prize_stays_with_someone_who_is_down(self):
        walk(played := self.downed_with_the_prize(), [OUT])
        assert not played.proposed_win

    def test_a_win_that_leaves_someone_inside_says_so(self):
        turn(played := self.downed_with_the_prize(), a.Take(thing="the ledger"), a.Move(to=OUT))
        played.act(a.End())
        assert played.state.ending == "The party is out with the ledger. Left inside: Wren."

    def test_a_friend_is_carried_out_prize_and_all_but_not_silently(self):
        (played := self.downed_with_the_prize()).act(a.Carry(friend="Wren"))
        assert "Carrying Wren rules out" in said(played.act(a.Move(to=OUT, sneak=True)))
        turn(played)
        assert wren(played).area == OUT and played.proposed_win

    def test_a_carrier_cannot_climb(self):
        played = game(site(links={"AB": {"climb": True}}), party=[WREN, ODO])
        played.act(a.Correct("Wren", hp=0), a.Carry(friend="Wren"))
        with pytest.raises(Forbidden, match="Carrying Wren"):
            played.act(a.Move(to="B"))


class TestSheets:
    @pytest.mark.parametrize(
        ("amount", "heals", "hp"),
        [("-3", True, 7), ("− 3", False, 7), ("1d6", False, 6), ("1d6", True, 14), ("+99", False, 20)],
    )
    def test_damage_and_healing(self, amount, heals, hp):
        (played := game(None, 4, party=[WREN.but(damage=10)])).act(a.Wound("Wren", amount, heals))
        assert wren(played).hp == hp

    def test_skills_can_have_a_level_of_their_own_or_none(self):
        assert chance(game(None, 1, party=[WREN.but(level=9, skill_level=1)], rules="bx")) == "15%"
        fighter = game(None, 1, party=[WREN.but(skill_level=0)], rules="bx")
        with pytest.raises(Forbidden, match="no thief skills"):
            fighter.act(a.Declare(skill="open_locks"))
        assert chance(fighter, "hear_noise") == "1-in-6"

    def test_a_rename_follows_the_character_and_one_can_leave(self):
        played = game(site(things=[{"name": "Rope"}]), party=[WREN, ODO])
        played.act(a.Move(["Wren"], "B"), a.Enlist(WREN.but(name="Robin").brief(), was="Wren"))
        turn(played)
        assert ([m.name for m in played.state.party], played.state.carried) == (["Robin", "Odo"], {"Rope": "Robin"})
        played.act(a.Dismiss("Robin"))
        assert ([m.name for m in played.state.party], played.state.lying) == (["Odo"], {"Rope": "B"})


class TestTime:
    @pytest.mark.parametrize(("orders", "outcome"), [([], "lost"), ([a.Move(to="B")], "")])
    def test_the_game_is_lost_when_the_deadline_passes_with_the_goal_unmet(self, orders, outcome):
        turn(played := game(site(deadline=2, goal={"kind": "reach", "area": "B"})))
        assert not played.state.outcome and turn(played, *orders) and played.state.outcome == outcome

    def test_exploring_has_no_win(self):
        walk(played := game(site(goal={"kind": "explore"})), [OUT])
        assert not played.proposed_win

    def test_a_sites_wandering_table_is_checked_every_second_round_in_bx(self):
        table = [{"name": "Rats", "number": "2d4"}, {"name": "Ghoul"}]
        played = game(site(wandering=table), 1, 1, 3, 4, 2, 3, 6, 5, rules="bx")
        assert not logged(turn(played), "wandered")
        assert logged(turn(played), "encounter")[0].text == "Rats, 7 of them, 50 feet away, with a reaction of 11."

    def test_a_lost_game_is_played_on_and_stays_lost(self):
        turn(played := game(site(patrols=[patrol("A")])), times=5)
        played.act(a.PlayOn())
        turn(played, times=2)
        walk(played, [OUT])
        assert (wren(played).area, played.state.round, played.state.outcome) == (OUT, 9, "lost")
        played.act(a.End(won=True))
        assert played.state.over and played.state.outcome == "lost"
