"""The controls of Play, Games and Players, each found in the page and used as a referee would."""

import json

import pytest
from bs4 import BeautifulSoup
from handlers import change, click, controls, do, page, refused, upload
from table import FAIL, ODO, PASS, WREN, game, patrol, said, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.storage.addresses import Addresses, AddressFile
from referee_widgets.storage.noticeboard import Noticeboard
from referee_widgets.ui.dashboard import Dashboard


def test_those_who_are_unticked_stay_behind():
    tracker = rw.RoundTracker(played := game(party=[WREN, ODO]))
    change(tracker, "sneak", False)
    change(tracker, "include", False, who="Odo")
    click(tracker, "move", to="B")
    turn(played)
    assert [member.area for member in played.state.party] == ["B", "A"]


@pytest.mark.parametrize(("answer", "area"), [("flee", "Off site"), ("hide", "A")])
def test_an_answer_to_a_discovery_gives_its_orders(answer, area):
    played = rw.Game(site(patrols=[patrol("B")]), [WREN], dice=lambda key, sides: 1)
    walk(played, "B")
    click(tracker := rw.RoundTracker(played), "answer", answer=answer)
    assert wren(played).route[-1] == area
    for odds in tracker.threats.odds.values():
        odds.wait()


def test_an_overrule_is_one_step_to_undo_and_redo():
    turn(played := game(None, FAIL), a.Declare(skill="hide_in_shadows"))
    tracker, hidden = rw.RoundTracker(played), []
    for handler in ("overrule", "undo", "redo"):
        click(tracker, handler)
        hidden.append(wren(played).hidden)
    assert hidden == [True, False, True] and not controls(tracker, "do", "redo")


def test_everyone_is_let_out_from_under_a_ceiling_in_one_step():
    hazard = {"name": "Ceiling", "area": "B", "trigger": "slab", "trap": "ceiling_lowers"}
    played = rw.Game(site(hazards=[hazard]), [WREN, ODO], "percentile-traps", dice=lambda key, sides: sides)
    played.act(a.SetOff("Ceiling", ["Wren", "Odo"]))
    click(rw.RoundTracker(played), "each", kind="let_out")
    assert not any(countdown.caught for countdown in played.state.countdowns)
    played.undo()
    assert [list(countdown.caught) for countdown in played.state.countdowns] == [["Wren", "Odo"]]


def test_the_last_word_sets_hit_points_light_and_place():
    tracker = rw.RoundTracker(played := game())
    click(tracker, "last_word")
    change(tracker, "correct", "7", what="hp")
    change(tracker, "set", "torch", kind="kindle")
    change(tracker, "correct", "2", what="fuel")
    change(tracker, "set", "D", kind="put", who=["Wren"])
    assert (wren(played).hp, wren(played).area, wren(played).lit) == (7, "D", "torch")
    turn(played, times=2)
    assert not wren(played).lit


def test_earlier_lines_of_the_log_are_shown_on_request_and_all_are_exported():
    (played := game()).act(*(a.Note(f"Line {n}.") for n in range(40)))
    tracker = rw.RoundTracker(played)
    assert "Line 39." in tracker.html and "Line 0." not in tracker.html
    saved = click(tracker, "export_log")
    assert saved.name == "test-site-log.md" and saved.content.count("Line ") == 40
    click(tracker, "more_log")
    assert "Line 0." in tracker.html and not controls(tracker, "do", "more_log")


def test_a_best_move_that_is_closed_gives_no_order():
    tracker = rw.RoundTracker(played := game(site("AB")))
    do(tracker, "best_move")
    tracker.best_move.job(played).wait()
    click(tracker, "close_best_move")
    assert not controls(tracker, "do", "follow_best_move") and not played.can_undo


@pytest.mark.parametrize(("rolled", "hidden"), [("35", True), ("36", False)])
def test_enter_takes_a_typed_roll_and_rolls_none_itself(rolled, hidden):
    roller = rw.SkillRoller(played := game())
    change(roller, "form", "hide_in_shadows", field="skill")
    click(roller, "typed_check")
    assert not played.can_undo
    click(roller, "typed_check", {"rolled": rolled})
    assert wren(played).hidden == hidden


def test_real_dice_are_asked_for_and_an_empty_answer_rolls_nothing():
    tracker = rw.RoundTracker(played := game())
    change(tracker, "switch", True, name="real_dice")
    turn(played, a.Declare(skill="hide_in_shadows"))
    assert "Type what came up" in refused(tracker, "enter", key=played.state.pause.key, typed=" ")
    click(tracker, "enter", {"typed": str(PASS)})
    assert wren(played).hidden and played.state.round == 2


def test_the_strategy_card_is_for_the_attempts_that_were_typed(monkeypatch):
    monkeypatch.setattr("referee_widgets.analysis.hands.criticals.HANDS", 20)
    rules = rw.ruleset("d12").variant("Quick", hand={"trade": False, "bust_above": 14})
    click(dealer := rw.DeckDealer(rw.Game(site(), [WREN], rules)), "card", shown=True)
    for attempts in (1, 3):
        change(dealer, "card_attempts", str(attempts))
        dealer.card.wait()
        card = click(dealer, "print_card")
        targets, best = (
            [cell.text for cell in row.select("th, td")] for row in page(dealer).select(".strategy tr")[:2]
        )
        chance = rw.hand_odds(rules, attempts=attempts).loc[13, "success"]
        assert best[targets.index("13")] == f"{100 * chance:.0f}"
        assert card.print and f"time for {attempts} attempt" in card.content
    assert not click(dealer, "print_card", save=True).print
    assert "simulated" not in card.content.partition("<main")[2]
    change(dealer, "criticals", True)
    dealer.card.wait()
    assert "simulated" in click(dealer, "print_card").content.partition("<main")[2]
    assert "from 1 to 50" in refused(dealer, "card_attempts", value="51")


def rounds_shown(timeline):
    return [int(cell["data-round"]) for cell in page(timeline).select("thead [data-round]")]


def test_the_timeline_scrolls_and_comes_back_to_now():
    turn(played := game(site(patrols=[patrol("BC", 2)])), times=4)
    timeline = rw.PatrolTimeline(played, show_map=True)
    now = rounds_shown(timeline)
    click(timeline, "scroll", by=4)
    assert 5 in now and rounds_shown(timeline) == [each + 4 for each in now]
    click(timeline, "scroll", by=0)
    assert rounds_shown(timeline) == now


def test_far_areas_get_rows_on_request():
    timeline = rw.PatrolTimeline(game(site("ABCDEFGHIJKLMNOPQRSTUVWXYZ")), show_map=True)
    assert not page(timeline).select("tbody th:-soup-contains(Z)")
    change(timeline, "whole_site", True)
    assert page(timeline).select("tbody th:-soup-contains(Z)")


@pytest.fixture
def desk():
    """It has the manor at round 2, and then the mill."""
    turn((desk := rw.Desk()).game)
    desk.manor = desk.game_id
    desk.start("mill", "odnd")
    return desk


def test_a_game_is_exported_deleted_and_imported_again(desk):
    games = rw.SavedGames(desk)
    saved = click(games, "export", id=desk.manor)
    click(games, "ask_delete", id=desk.manor)
    click(games, "ask_delete", id="")
    assert not controls(games, "do", "delete")
    click(games, "ask_delete", id=desk.manor)
    click(games, "delete")
    assert len(desk.games.ids()) == 1
    upload(games, "import", saved.name, saved.content)
    assert (desk.game.heist, desk.game.state.round, len(desk.games.ids())) == (rw.heist("manor"), 2, 2)
    assert refused(games, "import", name="notes.txt", content=b"Milk").startswith("notes.txt: This is not an exported")


def test_the_heist_for_a_new_game_is_shown_with_its_plan(desk):
    rw.save_heist(site("ABC").but(name="Ours"))
    change(games := rw.SavedGames(desk), "choose", "Ours", what="heist")
    games.mapping.wait()
    assert "3 areas, 0 patrols, 0 hazards." in page(games).select_one(".chosen-site").text
    rooms = BeautifulSoup("".join(games.layers.values()), "html.parser").select("[data-kind=room]")
    assert {room["data-name"] for room in rooms} == set("ABC")


def test_a_resumed_game_takes_other_rules(desk):
    click(games := rw.SavedGames(desk), "resume", id=desk.manor)
    change(games, "choose", "bx", what="rules")
    click(games, "adopt")
    again = rw.Desk().game
    assert (again.heist.name, again.state.round, again.ruleset.name) == (rw.heist("manor").name, 2, "bx")


def test_a_file_that_the_page_could_not_send_is_named_until_dismissed(desk):
    games = rw.SavedGames(desk)
    told = refused(games, "too_large", name="big.thiefgame", size=81_240_000, most=80_000_000)
    assert told == "big.thiefgame is 81.2 MB, and the limit here is 80 MB."
    assert refused(games, "not_sent", name="Maps", why="unreadable").startswith("Maps could not be read")
    click(games, "dismiss")
    assert "Maps" not in games.html


def test_the_word_of_a_damaged_game_can_be_dismissed(data_dir):
    (data_dir / "games").mkdir(parents=True)
    (data_dir / "games" / "torn.sqlite").write_bytes(b"torn" * 99)
    bar = Dashboard(desk := rw.Desk(), {"Games": lambda: rw.SavedGames(desk)}).bar
    assert "torn.sqlite is damaged" in bar.html
    click(bar, "forget_problem")
    assert "damaged" not in bar.html


def test_a_tab_opens_and_starting_a_heist_goes_back_to_the_first():
    pages = {"Play": lambda: rw.RoundTracker(desk), "Prepare": lambda: prepare}
    prepare = rw.HeistEditor(desk := rw.Desk(), "mill")
    click((dashboard := Dashboard(desk, pages)).bar, "open", name="Prepare")
    assert dashboard.tab == "Prepare"
    click(prepare, "play")
    assert (dashboard.tab, desk.game.heist) == ("Play", rw.heist("mill"))


@pytest.mark.parametrize("expected", [True, False])
def test_prepare_asks_before_it_adds_patrols_to_a_site_that_expects_the_party(expected):
    (alarmed := rw.Game(seed=1)).state.alarmed = True
    alarmed.act(a.Note("The bell rang."))
    (desk := rw.Desk()).keep(alarmed.save)
    click(prepare := rw.HeistEditor(desk, "manor"), "play")
    assert "2d6 more patrols" in prepare.notice.text and len(desk.games.ids()) == 1
    click(prepare, "play", expected=expected)
    added = len(desk.game.state.guards) - len(rw.heist("manor").patrols)
    assert len(desk.games.ids()) == 2 and added in (range(2, 13) if expected else [0])


@pytest.fixture
def broadcast(tmp_path):
    played = rw.Game(site(), [WREN, ODO], "d12", dice=lambda key, sides: 2)
    (broadcast := rw.Broadcast(played, Noticeboard(tmp_path))).stop()
    return broadcast


def test_a_click_on_the_fog_shows_a_room_and_a_second_covers_it(broadcast):
    link = rw.PlayersLink(broadcast)
    assert controls(link, "pick", "fog")
    do(link, "fog", kind="room", name="D", x=0, y=0)
    assert link.known_areas == ("A", "D")
    do(link, "fog", kind="room", name="D", x=0, y=0)
    assert link.known_areas == ("A",)


def test_the_players_log_has_only_what_they_were_told(broadcast):
    broadcast.game.act(a.Note("The butler did it."), a.Note("A door slams.", tell=True))
    log = click(rw.PlayersLink(broadcast), "export_log").content
    assert "A door slams" in log and "butler" not in log


def test_a_new_link_is_confirmed_first_and_keeps_the_referees_own(broadcast, data_dir):
    (file := AddressFile(data_dir)).save(old := Addresses())
    broadcast.board.post_link(addresses=[f"http://127.0.0.1:1/?token={old.players}"], lan=False, most=16, problem="")
    link = rw.PlayersLink(broadcast)
    assert controls(link, "do", "new_link") and "old link will stop working" in refused(link, "new_link")
    assert file.read() == old
    click(link, "new_link", sure=True)
    assert file.read().players != old.players and file.read().referee == old.referee


def test_a_player_takes_a_seat_and_a_card_and_the_referee_frees_the_seat(broadcast, monkeypatch):
    monkeypatch.setattr(rw.PlayersScreen, "_follow", lambda self: None)
    link, played = rw.PlayersLink(broadcast), broadcast.game
    change(link, "switch", True, name="players_act")
    turn(played, a.Declare(["Wren"], "climb"))
    click(phone := rw.PlayersScreen(broadcast.board), "pick", name="Wren")
    click(phone, "ask", wish="hit")
    broadcast.hear_requests()
    assert json.loads(broadcast.shown)["hand"]["hand"]["kept"] == ["2", "2", "2"]
    link.redraw()
    click(link, "free", name="Wren")
    phone.redraw()
    assert not controls(phone, "do", "ask")


def test_a_players_tap_that_came_too_late_says_so_until_dismissed(broadcast, monkeypatch):
    monkeypatch.setattr(rw.PlayersScreen, "_follow", lambda self: None)
    broadcast.game.act(a.Switch(players_act=True))
    click(phone := rw.PlayersScreen(broadcast.board), "pick", name="Wren")
    do(phone, "ask", moment="long ago", wish="Odo")
    broadcast.hear_requests()
    phone._collect_answer()
    assert "came too late" in phone.html and not broadcast.game.state.up
    click(phone, "dismiss")
    assert "came too late" not in phone.html


def test_a_game_is_renamed_and_its_rules_changed_in_play(desk):
    change(rw.SavedGames(desk), "rename", " Tuesday ", id=desk.manor)
    change(rw.RoundTracker(desk), "rules", "bx")
    assert [(each.name, each.ruleset) for each in rw.Desk().games.listings()] == [
        (rw.heist("mill").name, "bx"),
        ("Tuesday", "odnd"),
    ]


@pytest.mark.parametrize("expected", [True, False])
def test_a_site_that_expects_the_party_adds_patrols_unless_unticked(expected):
    (desk := rw.Desk()).heists.save(heist := site(patrols=[patrol("A")]))
    desk.start(heist, "odnd")
    turn(desk.game, times=3)
    games = rw.SavedGames(desk)
    change(games, "choose", heist.name, what="heist")
    change(games, "expected", expected)
    click(games, "start")
    assert desk.game.state.round == 1 and (len(desk.game.state.guards) > 1) == expected


def test_the_chosen_trap_is_the_one_that_is_sprung():
    played = rw.Game(site(), [WREN], "percentile-traps", dice=lambda key, sides: sides)
    change(roller := rw.TrapRoller(played), "trap", "knockout_gas")
    click(roller, "spring")
    assert played.ruleset.traps.table["knockout_gas"].name in said(played.last_events)


def test_the_map_is_put_away_and_unused_characteristics_are_brought_out():
    timeline, sheet = rw.PatrolTimeline(game(), show_map=True), rw.PartySheet(rw.Desk())
    assert controls(timeline, "pick", "map_click") and not controls(sheet, "change", "edit", field="toughness")
    change(timeline, "map", False)
    change(sheet, "show_all", True)
    assert not controls(timeline, "pick", "map_click") and controls(sheet, "change", "edit", field="toughness")
