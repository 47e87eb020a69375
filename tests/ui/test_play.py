"""Play's menus, banners and offers, through the handlers that the page calls."""

import html
import random

import pytest
from bs4 import BeautifulSoup
from handlers import do, refused
from house import HOUSE, PARTY, open_house
from table import ODO, WREN, game, patrol, site, turn

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.live.public_record import public_record
from referee_widgets.live.wording import tone
from referee_widgets.ui.play.commands import commands
from referee_widgets.ui.play.menus import Menus

NASTY = "<img src=x onerror=alert(1)>"


def test_any_panel_on_the_game_opens_menus_chooses_and_moves():
    played = rw.Game(HOUSE, PARTY)
    tracker, other = rw.RoundTracker(played), rw.PatrolTimeline(played)
    assert 'role="dialog"' not in tracker.html
    do(other, "inspect", kind="patrol", name="cook")
    assert "She screams" in tracker.html
    do(other, "choose", who=["Odo"])
    do(other, "move", to="Hall")
    assert [m.name for m in tracker.chosen()] == [m.name for m in played.state.party if m.route] == ["Odo"]
    assert 'role="dialog"' not in tracker.html
    assert "no area called" in refused(other, "inspect", kind="area", name="Attic")


@pytest.mark.parametrize("rules", ["odnd", "bx", "cards", "percentile-traps"])
def test_every_menu_draws_and_every_command_works_or_says_why(rules):
    played, dice = rw.Game(HOUSE, PARTY, rules, seed=3), random.Random(rules)
    tracker = rw.RoundTracker(played)
    for _ in range(40):
        menus = Menus(played.site, played.state, played.focus)
        kind, names = dice.choice(list(menus.names().items()))
        do(tracker, "inspect", kind=kind, name=dice.choice(names))
        command = dice.choice([each for each in commands(menus, None) if each.handler != "inspect"])
        tracker.do(command.handler, **command.arguments)
        assert "Something went wrong" not in tracker.html, command
        if played.state.pause:
            do(tracker, "act", kind="hurry", all=True)
    for job in tracker.threats.odds.values():
        job.wait()
        assert not job.problem


def test_users_text_stays_text_in_menus_and_the_room_key():
    areas = [{"name": "A", "exit": True, "text": NASTY, "notes": NASTY}, {"name": "B"}]
    heist = site("AB", patrols=[patrol("A", name=NASTY, notes=NASTY)], things=[{"name": NASTY, "notes": NASTY}])
    played = rw.Game(heist.but(areas=areas), [WREN])
    turn(played, a.Affect(NASTY), a.Improvise(text=NASTY))
    tracker = rw.RoundTracker(played)
    pages = [rw.RoomKey(played).html]
    for kind, name in [("area", "A"), ("patrol", NASTY), ("thing", NASTY), ("character", "Wren"), ("commands", "")]:
        do(tracker, "inspect", kind=kind, name=name)
        pages.append(tracker.html)
    assert all(html.escape(NASTY) in page and NASTY not in page for page in pages)


def test_damage_with_no_sign_asks_which():
    tracker = rw.RoundTracker(game(site(), 4))
    assert "damage or healing" in refused(tracker, "wound", who="Wren", amount="3")
    do(tracker, "wound", who="Wren", amount="−1d6")
    do(tracker, "wound", who="Wren", amount="+1", heals=False)
    assert "17/20 hp" in tracker.html


def test_a_miss_does_not_look_like_a_discovery():
    played = game(site(patrols=[patrol("B")]), 1, 100, party=[WREN, ODO])
    looks = [event for event in turn(played, a.Move(to="B", sneak=True)) if event.what == "looked"]
    assert [(event.facts["who"], tone(event)) for event in looks] == [("Wren", "miss"), ("Odo", "danger")]


def test_a_wanderer_and_a_low_light_get_banners():
    played = game(site(wandering=[{"name": "Rats"}]), 1, 3, 4, 3, 4, wandering={"every": 1})
    turn(played, a.Kindle("Wren"), a.Correct("Wren", fuel=2))
    page = rw.RoundTracker(played).html
    assert "<b>Wandering monster.</b> Rats" in page and "<b>Light.</b>" in page and "⚠ torch 1" in page


def test_a_swap_with_a_patrol_is_not_called_safe():
    tracker = rw.RoundTracker(rw.Game(site(patrols=[patrol("AB", circuit=2)]), [WREN]))
    assert tracker.game.state.guard("Guard").at == "B"
    way = tracker.html.partition('data-id="B"')[2].partition("</button>")[0]
    assert "meets a patrol" in way and "safe" not in way


def test_a_lock_can_be_tried_again_after_other_hands_but_not_from_another_room():
    played = rw.Game(site(links={"AB": {"lock": True}}), [WREN, ODO], "cards")
    dealer = rw.DeckDealer(played)
    played.act(a.Switch(real_dice=True))
    for who, skill in [("Wren", "open_locks"), ("Odo", "hide_in_shadows")]:
        played.act(a.CheckNow([who], skill), a.Enter("2S 3H"), a.Choose("stand"))
    assert "Try again: Wren, A – B" in dealer.html
    played.act(a.Put(["Wren"], "C"))
    assert "Try again" not in dealer.html


def test_an_edit_is_offered_to_the_open_game_through_a_rename():
    desk = open_house()
    tracker = rw.RoundTracker(desk)
    renamed = desk.heists.rename(HOUSE.name, "Wax House")
    desk.library.changed()
    assert "edited heist" not in tracker.html
    desk.heists.save(renamed.but(deadline=9), "Wax House")
    desk.library.changed()
    assert "edited heist" in tracker.html
    do(tracker, "amend", name="Wax House")
    assert "9 rounds left" in tracker.html and "edited heist" not in tracker.html
    do(tracker, "undo")
    assert "30 rounds left" in tracker.html and "edited heist" in tracker.html


def test_copies_of_what_is_shipped_are_offered_once_they_differ():
    desk = rw.Desk()
    tracker, heist = rw.RoundTracker(desk), desk.game.heist
    desk.heists.save(copy := heist.but(name=f"My {heist.name}"))
    desk.library.changed()
    assert "Take the edited" not in tracker.html
    desk.heists.save(copy.but(deadline=99), copy.name)
    desk.rulesets.save(rw.ruleset("odnd").variant("My odnd", lights={"torch": 3}))
    desk.library.changed()
    assert "edited heist" in tracker.html and "edited rules" in tracker.html


def test_wounds_and_loot_are_carried_over_once_whatever_the_tab_or_the_undo():
    desk = open_house()
    loot = [a.Give("Inkstand", "Odo", allow=True), a.Give("the ledger", "Isa", allow=True)]
    desk.game.act(*loot, a.Wound("Odo", "4"), a.Wound("Isa", "8"), a.End(won=True))
    first, second = rw.RoundTracker(desk), rw.RoundTracker(rw.Desk())
    do(first, "carry_over")
    assert "already" in refused(second, "carry_over")
    do(first, "undo")
    do(first, "act", kind="end")
    assert "already" in refused(first, "carry_over")
    # Isa was left inside, with the ledger.
    assert [(c.damage, c.loot) for c in desk.party.read()] == [(0, {}), (4, {"Inkstand": 120}), (8, {})]


def test_games_says_that_the_party_is_expected():
    desk = open_house()
    games = rw.SavedGames(desk)
    assert "expects this party" not in games.html
    turn(desk.game, a.Put([], "Kitchen"), times=2)
    assert "expects this party" in games.html
    do(games, "start")
    assert len(desk.game.state.guards) >= len(HOUSE.patrols) + 2


def test_a_simulated_run_is_labelled_and_carries_nothing_over():
    desk, run = open_house(), rw.Game(HOUSE, PARTY, replay=True)
    run.act(a.End())
    desk.keep(run.save)
    tracker = rw.RoundTracker(desk)
    assert "simulated run" in tracker.html and rw.SavedGames(desk).html.count("simulated run") == 1
    assert "Carry over" not in tracker.html and "really played" in refused(tracker, "carry_over")


def test_the_players_see_the_shown_text_their_things_and_only_the_effects_that_they_are_told():
    desk = open_house()
    link = rw.PlayersLink(rw.Broadcast(desk))
    desk.game.act(a.Affect("blessed", ["Odo"], tell=True), a.Affect("cursed", ["Odo"]), a.Reveal("text", "Hall"))
    assert "Carries Ham" in link.html and "<b>blessed</b>" in link.html and link.html.count("Candles hang") == 1
    assert "cursed" not in link.html and "Wax underfoot" not in link.html


def test_games_lists_the_latest_first_and_its_choices_follow_a_rename():
    desk = open_house()
    rw.save_ruleset(rw.ruleset().variant("Ours"))
    games = rw.SavedGames(desk)
    for _ in range(25 - len(desk.games.ids())):
        desk.games.add(game().save).close()
    do(games, "choose", what="rules", value="Ours")
    assert games.html.count("<tr data-id") == 20 and "Older games (5)" in games.html
    desk.rulesets.rename("Ours", "Tuesday's")
    do(games, "older")
    assert games.html.count("<tr data-id") == 25 and games.choice["rules"] == "Tuesday's"


@pytest.mark.parametrize(
    ("rules", "skill", "points"), [("odnd", "open_locks", 20), ("bx", "hear_noise", 1), ("cards", "open_locks", 4)]
)
def test_a_modifier_in_percent_is_turned_into_the_skills_own_points(rules, skill, points):
    roller = rw.SkillRoller(rw.Game(HOUSE, PARTY, rules), skill=skill)
    do(roller, "form", field="modifier", value="+20 %")
    do(roller, "check", kind="declare", allow=True)
    assert roller.game.state.member("Wren").checks[0].modifier == points


def test_a_trap_whose_odds_are_refused_can_still_be_sprung():
    rules = rw.ruleset("odnd").variant("Huge", hazards={"standard": "100d100!>=6kh50"})
    roller = rw.TrapRoller(played := rw.Game(HOUSE, PARTY, rules))
    assert "too many different totals" in roller.html and "Spring it" in roller.html
    do(roller, "spring")
    assert played.state.member("Wren").hp == 0


def test_a_check_with_two_dice_shows_its_percentage():
    two_dice = {"mechanic": "dice", "dice": "2d6", "succeeds": ">= N", "values": [8]}
    roller = rw.SkillRoller(rw.Game(ruleset=rw.ruleset("bx").variant("2d6", skills={"open_locks": two_dice})))
    roller.skill = "open_locks"
    assert f"<b>{15 / 36:.0%}</b>" in roller.html


def texts(panel, selector):
    return [each.get_text(" ", strip=True) for each in BeautifulSoup(panel.html, "html.parser").select(selector)]


def test_a_lock_has_one_button_which_names_the_room_beyond_and_gives_it_to_the_better_thief():
    played = game(site(links={"AB": {"lock": True}, "BC": {"lock": True}}), party=[ODO, WREN])
    played.act(a.Put(["Wren"], "B"))
    tracker = rw.RoundTracker(played)
    assert texts(tracker, ".job") == ["Open Locks: A C"]
    assert texts(tracker, ".job [title='Wren: A – B']") == ["A"]
    played.act(a.Put(["Wren"], "C"))
    assert texts(tracker, ".job button") == ["A – B", "B – C"]


FETCHED = a.Move(to="B"), a.Take(), a.RefereeTurn(), a.Move(to="A"), a.RefereeTurn()
GOT_AWAY = *FETCHED, a.Move(to="Off site"), a.RefereeTurn()


@pytest.mark.parametrize(
    ("actions", "clock", "rounds"),
    [
        pytest.param([*GOT_AWAY, a.End()], "After round 3", "3 rounds", id="won on the last turn"),
        pytest.param([*FETCHED, a.RefereeTurn()], "Round 3", "3 rounds", id="lost at the deadline"),
        pytest.param([*FETCHED, a.Move(to="B"), a.End()], "Round 3", "3 rounds", id="ended after an order"),
        pytest.param([*FETCHED, a.CheckNow([], "hear_noise"), a.End()], "Round 3", "3 rounds", id="after a check"),
        pytest.param([*FETCHED, a.Wound("Wren", "-99")], "Round 3", "3 rounds", id="all down in mid-round"),
        pytest.param([*FETCHED, a.RefereeTurn(), a.PlayOn(), a.End()], "After round 3", "3 rounds", id="played on"),
        pytest.param([a.End()], "Round 1", "1 round", id="ended at once"),
    ],
)
def test_the_ending_counts_the_rounds_that_were_played(actions, clock, rounds):
    played = rw.Game(site("AB", deadline=3), [WREN])
    for action in actions:
        played.act(action)
    tracker = rw.RoundTracker(played)
    assert texts(tracker, ".clock b") == [clock] and f"{rounds}. No alarm was raised." in texts(tracker, ".ending p")


def test_the_games_list_and_the_players_count_the_same_rounds_as_the_ending():
    (desk := rw.Desk()).party.save([WREN])
    desk.start(site("AB", deadline=3), "odnd", 1)
    desk.game.act(*GOT_AWAY)
    assert public_record(desk.game.site, desk.game.state).round == 4
    desk.game.act(a.End())
    record = public_record(desk.game.site, desk.game.state)
    assert record.round == record.told[-1][0] == 3
    assert "won in round 3" in texts(rw.SavedGames(desk), ".about .whole")


def test_only_a_party_that_missed_the_deadline_is_past_it():
    in_time, late = (rw.RoundTracker(rw.Game(site("AB", deadline=3), [WREN])) for _ in range(2))
    in_time.game.act(*GOT_AWAY)
    assert "Declare the win" in in_time.html and texts(in_time, ".deadline") == []
    late.game.act(*FETCHED)
    late.game.overrule(next(event for event in late.game.act(a.RefereeTurn()) if event.what == "time_up"))
    assert texts(late, ".deadline") == ["past the deadline"]


@pytest.mark.parametrize(("count", "label"), [(2, "Free both"), (3, "Free all 3")])
def test_those_who_are_held_are_freed_together(count, label):
    net = {"name": "Net", "area": "B", "holds": True}
    played = rw.Game(site(hazards=[net]), PARTY[:count])
    played.act(a.Switch(real_dice=True), a.Move(to="B"), a.RefereeTurn())
    while played.state.pause:
        played.act(a.Enter("1"))
    assert label in texts(rw.RoundTracker(played), ".next button")


def test_a_discovery_reads_rightly_whatever_the_patrol_s_name():
    played = game(site(patrols=[patrol("B", name="Hounds")]))
    turn(played, a.Move(to="B"))
    assert texts(rw.RoundTracker(played), ".seen p")[0].startswith("Hounds . This patrol has seen Wren in B.")
