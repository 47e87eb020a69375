"""The map in Play, through its handlers."""

from dataclasses import asdict

import pytest
from bs4 import BeautifulSoup
from handlers import do, refused
from house import HOUSE, PARTY

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.authoring.plans.survey import plan_of
from referee_widgets.live.public_record import public_record
from referee_widgets.ui.maps.overlay import SiteMap
from referee_widgets.ui.maps.plan_layer import plan_layer
from referee_widgets.ui.players.known_map import known_map, read_plan

WALKED = HOUSE.but(
    patrols=[
        {"name": "Cook", "route": ["Kitchen", "Loft"], "circuit": 2},
        {"name": "Dog", "route": ["Cellar"], "asleep": True},
    ]
)


def on_map(heist=HOUSE):
    game = rw.Game(heist, PARTY, seed=1)
    return game, rw.PatrolTimeline(game, show_map=True)


def find(panel, selector):
    return BeautifulSoup(panel.html, "html.parser").select(selector)


def click(panel, kind, name):
    do(panel, "map_click", kind=kind, name=name, floor=0, x=0, y=0)


def ends(panel, round):
    """Where the map puts everyone in a round."""
    panel.pointed = round
    drawing = panel.view()["map"]
    middles = {room.middle: name for name, room in drawing.plan.rooms.items()}
    named = [(stand, group) for floor in drawing.floors.values() for stand, group in floor.named.items()]
    assert f"Round {round}," in find(panel, ".other-round .map-said")[0].text
    panel.pointed = 0
    return {token.name: middles[stand.at] for stand, group in named for token in group}


def test_a_room_in_reach_is_an_order_and_any_other_is_read():
    game, panel = on_map()
    click(panel, "room", "Kitchen")
    assert game.focus.target == ("area", "Kitchen") and not game.can_undo
    click(panel, "room", "Hall")
    assert {member.route for member in game.state.party} == {("Hall",)} and not game.focus.target
    assert len(find(panel, ".route.ordered")) == 1
    game.undo()
    assert not find(panel, ".route.ordered")
    game.focus.set_gait(False, "running")
    click(panel, "room", "Kitchen")
    assert game.state.party[0].route == ("Hall", "Kitchen")


def test_a_signpost_keeps_off_the_tokens_in_a_small_room_and_is_drawn_beneath_them():
    game, panel = on_map(rw.heist("mill"))
    game.act(a.Put([], "Stairs"))
    drawing = panel.view()["map"]
    floor = drawing.floors[(room := drawing.plan.rooms["Stairs"]).floor]
    post = next(stand for stand, group in floor.named.items() if group[0].text == "↓ Meal floor")
    assert post.box[1] + post.height < room.middle[1]
    kinds = [token["data-kind"] for token in find(panel, f"[data-level='{room.floor}'] .named .token")]
    assert kinds[:3] == ["room", "room", "member"] and "room" not in kinds[2:]


def test_a_secret_door_is_no_way_until_it_is_found():
    game, panel = on_map()
    game.act(a.Put([], "Study"))
    click(panel, "room", "Vault")
    assert game.focus.target == ("area", "Vault") and not game.state.party[0].route


def test_a_move_that_is_ruled_out_can_be_allowed():
    links = [{"a": "Porch", "b": "Hall", "climb": True}, *HOUSE.links[1:]]
    game = rw.Game(HOUSE.but(links=links), [PARTY[0].but(heavy_armour=True)])
    panel = rw.PatrolTimeline(game, show_map=True)
    assert "armour" in refused(panel, "map_click", kind="room", name="Hall", floor=0, x=0, y=0)
    do(panel, panel.notice.again[1], **panel.notice.again[2])
    assert game.state.party[0].route == ("Hall",)


@pytest.mark.parametrize(
    ("kind", "name", "menu"),
    [("door", "Hall – Study", "link"), ("patrol", "Cook", "patrol"), ("hazard", "Bell wire", "hazard")],
)
def test_the_rest_open_their_menus_and_bare_ground_closes_them(kind, name, menu):
    game, panel = on_map()
    click(panel, kind, name)
    assert game.focus.target == (menu, name)
    click(panel, "", "")
    assert not game.focus.target


def test_the_map_stays_with_a_scout_until_another_is_chosen():
    game, panel = on_map()
    with_party = find(panel, "[data-follow]")[0]["data-follow"]
    click(panel, "member", "Isa")
    click(panel, "room", "Hall")
    game.act(a.RefereeTurn())
    assert [member.area for member in game.state.party] == ["Porch", "Porch", "Hall"]
    assert find(panel, "[data-follow]")[0]["data-follow"] != with_party
    click(panel, "member", "Odo")
    assert find(panel, "[data-follow]")[0]["data-follow"] == with_party


def test_a_round_is_foreseen_as_it_is_then_played():
    game, panel = on_map(WALKED)
    click(panel, "room", "Hall")
    foreseen = {round: ends(panel, round) for round in range(1, 6)}
    assert {each["Cook"] for each in foreseen.values()} == {"Kitchen", "Loft"} and find(panel, ".route.beat")
    for round, where in foreseen.items():
        game.act(a.RefereeTurn())
        now = {m.name: m.area for m in game.state.party} | {guard.name: guard.at for guard in game.state.guards}
        assert where == now == ends(panel, round)


def test_the_gap_and_the_catches_are_worked_out_once_and_beside_play():
    game = rw.Game(seed=1)
    panel = rw.PatrolTimeline(game, show_map=True)
    for study in ("gap", "caught"):
        do(panel, study, value=True)
    jobs = panel.gap.job, panel.caught.job
    game.act(a.RefereeTurn())
    for job in jobs:
        job.wait()
    assert (panel.gap.job, panel.caught.job) == jobs and find(panel, ".route.gap")
    runs = rw.simulate(game.heist, [member.sheet for member in game.state.party], game.ruleset, runs=300, seed=1)
    failed = runs[~runs.won & (runs.seen_by != "")]
    assert {token["data-name"] for token in find(panel, ".caught-token")} == set(failed.seen_in) != set()
    do(panel, "gap", value=False)
    assert not find(panel, ".route.gap")


@pytest.mark.parametrize("rounds", [0, 2])
def test_a_patrol_that_heeds_nothing_is_shown_walking_on(rounds):
    game, panel = on_map(WALKED)
    game.act(a.Affect("drunk", patrol="Cook", heedless=True, rounds=rounds))
    assert len(find(panel, ".route.beat")) == 1 and not find(panel, "td.now.swept")
    shown, walked = [ends(panel, round)["Cook"] for round in range(1, 6)], []
    for _ in shown:
        game.act(a.RefereeTurn())
        walked.append(game.state.guard("Cook").at)
    assert shown == walked and set(walked) == {"Kitchen", "Loft"}


def test_pointing_keeps_a_refusal_on_show_and_a_kept_round_lasts_until_the_game_moves_on():
    game, panel = on_map(WALKED)
    do(panel, "keep_round", round=3)
    refused(panel, "read", name="Nowhere")
    panel.pointed = 2
    assert panel.notice and {cell["data-round"] for cell in find(panel, ".pointed")} == {"2"}
    panel.pointed = 0
    assert {cell["data-round"] for cell in find(panel, ".pointed")} == {"3"}
    game.act(a.RefereeTurn())
    assert not find(panel, ".pointed, .other-round")


def test_a_click_on_a_kept_round_returns_to_now_and_gives_no_order():
    game, panel = on_map(WALKED)
    do(panel, "keep_round", round=3)
    click(panel, "room", "Hall")
    assert not game.can_undo and not find(panel, ".other-round")
    click(panel, "room", "Hall")
    assert game.state.party[0].route == ("Hall",)


def test_a_past_round_has_patrols_as_they_were_then():
    game, panel = on_map(WALKED)
    game.act(a.Affect("drunk", patrol="Cook", heedless=True))
    were = {}
    for round in (1, 2):
        game.act(a.RefereeTurn())
        were[round] = {m.name: m.area for m in game.state.party} | {g.name: g.at for g in game.state.guards}
    game.act(a.RemovePatrol("Dog"))
    assert were[1]["Cook"] != were[2]["Cook"] and {round: ends(panel, round) for round in were} == were


def test_a_patrol_that_keeps_no_watch_shades_no_room_in_any_round():
    game, panel = on_map(WALKED)
    game.act(a.Affect("drunk", patrol="Cook", heedless=True))
    game.act(a.RefereeTurn())
    for panel.pointed in (1, 2, 3):
        assert len(find(panel, ".other-round .names .patrol-token.heedless")) == 2 and not find(panel, ".tint.danger")


def test_past_rounds_follow_a_rename_and_lose_a_deleted_patrol():
    game, panel = on_map(WALKED)
    chart = rw.PatrolTimeline(game)
    game.act(a.RefereeTurn())
    was, swept = ends(panel, 1), len(find(panel, "td.past.swept"))
    names = {"Porch": "Stoop", "Kitchen": "Scullery", "Cook": "Maid"}
    text = WALKED.model_dump_json(exclude_defaults=True)
    for old, new in names.items():
        text = text.replace(f'"{old}"', f'"{new}"')
    game.amend(renamed := rw.Heist.model_validate_json(text))
    assert ends(panel, 1) == {names.get(who, who): names.get(area, area) for who, area in was.items()}
    assert len(find(panel, "td.past.swept")) == swept > 0 and "Maid" in chart.figure.data[1].hovertext[0]
    game.amend(renamed.but(patrols=renamed.patrols[1:]))
    assert set(ends(panel, 1)) == set(was) - {"Cook"} and not chart.figure.data[1].hovertext


def test_a_patrol_is_shown_walking_to_a_lure_that_has_just_been_thrown():
    lured = WALKED.but(start="Hall", things=[{"name": "Ham", "lures": "Cook"}, *HOUSE.things[:1]])
    game, panel = on_map(lured)
    game.act(a.Drop("Ham", "Hall"))
    assert "Hall this round" in find(panel, ".patrol-token[data-name=Cook] title")[0].text
    shown = ends(panel, 1)["Cook"]
    game.act(a.RefereeTurn())
    assert shown == game.state.guard("Cook").at == "Hall"


def test_the_room_key_follows_the_same_scout_as_the_map():
    game, panel = on_map(HOUSE.but(patrols=HOUSE.patrols[1:]))
    key, scout = rw.RoomKey(game), PARTY[-1].name
    game.act(a.Put([each.name for each in PARTY], "Hall"), a.Put([scout], "Loft"))
    do(panel, "choose", who=[scout])
    game.act(a.RefereeTurn())
    assert key.area == "Loft" and find(panel, "[data-map]")[0]["data-follow"] == _following(game, "Loft")


def _following(game, area):
    (view := SiteMap(plan_of(game.heist))).follow(area)
    return view.followed


TWO_GATES = rw.Heist(
    name="Two gates",
    goal={"kind": "explore"},
    areas=[
        {"name": "Porch", "shape": "0,0 30,0 30,30 0,30", "entrance": True, "exit": True, "door": "0,15"},
        {"name": "Scullery", "shape": "30,0 60,0 60,30 30,30", "entrance": True, "exit": True, "door": "60,15"},
    ],
    links=[{"a": "Porch", "b": "Scullery"}],
)
FRONT, BACK = (-15, 15), (75, 15)


def standing(drawing):
    named = drawing.floors[0].named.items()
    return {token.name: stand.at for stand, group in named for token in group if token.kind == "member"}


def test_off_site_each_character_waits_at_the_gate_that_their_arrow_goes_in_by():
    game, panel = on_map(TWO_GATES)
    click(panel, "member", "Odo")
    click(panel, "room", "Scullery")
    click(panel, "member", "Odo")
    assert standing(panel.view()["map"]) == {"Wren": FRONT, "Odo": BACK, "Isa": FRONT}
    assert [line["points"] for line in find(panel, ".route.ordered")] == ["67.5,15 60,15 52.5,15"]
    assert find(panel, "[data-follow]")[0]["data-follow"] == "0 75.0 15.0"
    game.undo()
    assert standing(panel.view()["map"])["Odo"] == FRONT


def test_a_party_that_is_ordered_out_is_foreseen_outside_that_gate():
    game, panel = on_map(TWO_GATES.but(start="Scullery"))
    click(panel, "room", "Off site")
    panel.pointed = game.state.round
    assert set(standing(panel.view()["map"]).values()) == {BACK}


def test_an_order_to_an_unseen_gate_shows_players_nothing_of_it():
    game, panel = on_map(TWO_GATES)
    game.act(a.Reveal("area", "Porch"))
    plan = public_record(game.site, game.state).plan
    click(panel, "room", "Scullery")
    record = public_record(game.site, game.state)
    assert set(standing(panel.view()["map"]).values()) == {BACK}
    assert record.plan == plan and "Scullery" not in repr(record)
    assert set(standing(known_map(asdict(record))).values()) == {FRONT}


def test_a_row_of_windows_says_climb_down_once_and_not_where_each_leads():
    def upstairs(*links):
        square = [(0, 0), (40, 0), (40, 40), (0, 40)]
        areas = [{"name": "Attic", "floor": 1, "shape": square}, {"name": "Yard", "exit": True}, {"name": "Lane"}]
        windows = [{"a": "Attic", "sign": "window", "climb": True, **link} for link in links]
        game = rw.Game(rw.Heist(name="Tower", start="Attic", goal={"area": "Attic"}, areas=areas, links=windows), PARTY)
        plan = read_plan(public_record(game.site, game.state).plan)
        assert len(plan.doors) == 3
        doors = BeautifulSoup(plan_layer(plan, 1).markup, "html.parser").select(".door:has(.rise)")
        return [(door["transform"], door.select_one(".rise").text) for door in doors]

    one_link = upstairs({"b": "Yard", "at": (10, 0), "also": [(20, 0), (30, 0)]})
    assert [text for _, text in one_link] == ["climb down"]
    assert upstairs({"b": "Yard", "at": (10, 0), "also": [(20, 0)]}, {"b": "Lane", "at": (30, 0)}) == one_link
    by_stairs = upstairs({"b": "Yard", "at": (10, 0), "also": [(30, 0)]}, {"b": "Lane", "at": (5, 5), "sign": "ladder"})
    assert sorted(place.split()[0] for place, _ in by_stairs) == ["translate(30,0)", "translate(5,5)"]
