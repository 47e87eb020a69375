"""Preparing a heist: files, edits, rolling one, and the gap finder."""

from io import BytesIO
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from table import WREN, patrol, site, take_in, turn

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.authoring import heist_edits as edits
from referee_widgets.authoring.heist_review import blocked_by, warnings
from referee_widgets.authoring.roll_heist import PARTS
from referee_widgets.authoring.trap_words import describe
from referee_widgets.basics.dice import seeded
from referee_widgets.rules.actions.corrections import Overrule
from referee_widgets.rules.actions.steps import begin, step
from referee_widgets.rules.engine.chances import chance_for
from referee_widgets.rules.engine.passage import moves
from referee_widgets.rules.engine.position import Check
from referee_widgets.rules.engine.site import Site
from referee_widgets.rules.model.traps import Trap
from referee_widgets.storage import pictures
from referee_widgets.storage.heists import Heists, heist_toml
from referee_widgets.storage.map_images import read_map

ODND = rw.ruleset("odnd")


def png(size=(40, 30), mode="RGB"):
    Image.new(mode, size).save(content := BytesIO(), "PNG")
    return content.getvalue()


@pytest.mark.parametrize(("name", "goal"), [("manor", "prize"), ("tomb", "reach"), ("mill", "hunter")])
def test_shipped_heists_are_sound_and_round_trip(name, goal):
    heist = rw.heist(name).but(image=pictures.address(png()))
    indexed = Site(heist, ODND)
    assert (heist.goal.kind, indexed.problems(), warnings(indexed)) == (goal, [], [])
    assert take_in(Heists(), "sent.toml", heist_toml(heist).encode()) == heist.but(name=f"{heist.name} 2")


def test_a_file_typed_by_hand_keeps_its_comments_and_may_spell_loosely():
    text = '# Mine\nname = "Hut"\nareas = [{name = "Great Hall", light = "Bright"}, {name = 2}]\nlinks = [{a = "great hall", b = 2}]\n'
    heists = Heists()
    heist = take_in(heists, "hut.toml", text.encode("utf-16"))
    heists.save(edits.edit(heist, "areas", "2", {"name": "Loft"}), "Hut")
    assert rw.heist("hut").links[0].name == "Great Hall – Loft"
    assert "# Mine" in heists.files.find("Hut").path.read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("areas = [", "not valid TOML"),
        ("version = 99", "newer"),
        ("rooms = []", "rooms: this is not a known key"),
        ('areas = [{name = "A"}, {name = "a"}]', "areas › no. 2 › name"),
        (
            'areas = [{name = "Hall"}]\npatrols = [{name = "G", route = ["Hal"]}]',
            "route › no. 1: .*Did you mean “Hall”",
        ),
        ('areas = [{name = "A"}]\nhazards = [{name = "H", area = "A", damage = "2-10"}]', "dice are needed"),
        ('image = "http://example.invalid/map.png"', "image"),
    ],
)
def test_a_bad_file_names_the_cause_and_saves_nothing(text, message):
    with pytest.raises(rw.RulesError, match=f"bad.toml: .*{message}"):
        take_in(Heists(), "bad.toml", text.encode())
    assert len(Heists().names()) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"<svg/>", "not a PNG"),
        (lambda: png()[:60], "damaged"),
        (lambda: bytes(61_000_000), "at most 60 MB"),
        (lambda: png((8000, 8000), "1"), "million pixels"),
    ],
)
def test_a_bad_image_names_the_cause(content, message):
    with pytest.raises(rw.RulesError, match=message):
        read_map("map", content())


def test_renaming_an_area_keeps_its_routes_and_hazards():
    mill = rw.heist("mill")
    renamed = edits.edit(
        edits.edit(mill, "areas", "Stairs", {"name": "Ladder"}), "areas", "Grain loft", {"name": "Top"}
    )
    assert (renamed.patrols[0].route[1:3], renamed.hazards[0].toward, renamed.start) == (
        ("Ladder", "Top"),
        "Ladder",
        "Top",
    )
    assert renamed.patrols[0].split == mill.patrols[0].split
    assert edits.edit(mill, "patrols", "The miller", {"name": "Ghost"}).goal.patrol == "Ghost"
    with pytest.raises(rw.RulesError, match="taken"):
        edits.edit(mill, "areas", "Stairs", {"name": "hoist"})


def test_deleting_an_area_says_what_depends_on_it():
    heist = site("ABC", patrols=[patrol("BC"), patrol("C", name="Dog")], hazards=[{"name": "Pit", "area": "C"}])
    assert edits.depending_on(heist, "C") == [
        "the goal",
        "the link B – C",
        "the route of Guard",
        "the route of Dog",
        "the hazard Pit",
    ]
    left = edits.remove(heist, "areas", "C")
    assert ([p.route for p in left.patrols], left.hazards, len(left.links)) == ([("B",)], (), 1)
    assert Site(left, ODND).problems() == ["Choose the goal's area."]


def test_a_hazard_that_can_shut_the_party_in_is_pointed_out():
    heist = site(hazards=[{"name": "Gate", "area": "E", "toward": "D", "blocks": True}])
    assert warnings(Site(heist, ODND)) == ["Gate blocks the only way between E and D."]


def test_a_route_through_unlinked_areas_is_pointed_out():
    assert warnings(Site(site(patrols=[patrol("ABC")]), ODND)) == ["Guard goes from C to A, which are not linked."]


@given(st.integers(0, 10**6), st.integers(2, 30), st.booleans(), st.sampled_from(["odnd", "percentile-traps"]))
def test_a_rolled_heist_follows_the_rules_and_can_be_played(seed, areas, expected, rules):
    heist = rw.roll_heist(seed, rules, areas, expected)
    indexed = Site(heist, rw.ruleset(rules))
    assert heist == rw.roll_heist(str(seed), rules, areas, expected)
    assert len(heist.patrols) in (range(3, 19) if expected else range(1, 7)) and 2 <= len(heist.hazards) <= 10
    assert all(1 <= each.circuit <= 4 for each in heist.patrols) and heist.reward
    assert indexed.problems() + warnings(indexed) == [] and rw.find_gap(heist, rules)


def walked(heist, start, keys=True):
    """Where someone in armour gets with no search and no lock picked, with every door that can fall shut."""
    indexed, reached = Site(heist, ODND), set(start)
    fallen = {blocked_by(indexed, hazard) for hazard in heist.hazards} if not keys else set()
    for _ in heist.areas:
        held = {"", *(thing.name for thing in heist.things if thing.area in reached or not keys)}
        for link in heist.links:
            odd = link.secret or link.barred or link.climb or link.one_way or link.name in fallen
            if not odd and link.key in held and {link.a, link.b} & reached:
                reached |= {link.a, link.b}
    return reached


@given(st.integers(0, 10**6), st.integers(2, 20), st.lists(st.sampled_from(list(PARTS)), max_size=3))
def test_a_rolled_heist_has_no_dead_end_and_no_key_behind_its_own_door(seed, areas, parts):
    heist = rw.roll_heist(seed, areas=areas)
    for n, part in enumerate(parts):
        heist = rw.reroll(heist, part, seed=seed + n)
    everywhere = {area.name for area in heist.areas}
    assert walked(heist, [heist.start] if heist.start else [a.name for a in heist.areas if a.entrance]) == everywhere
    assert walked(heist, [heist.areas[0].name], keys=False) == everywhere
    assert warnings(Site(heist, ODND)) == [] and all(area.text and area.notes for area in heist.areas)


@pytest.mark.parametrize("seed", range(8))
def test_a_rolled_goal_lies_six_areas_in(seed):
    heist = rw.roll_heist(seed)
    near = {area.name for area in heist.areas if area.entrance}
    for _ in range(4):
        near |= {end for link in heist.links if not link.secret and {link.a, link.b} & near for end in (link.a, link.b)}
    assert (heist.start or heist.goal.area) not in near


def test_rolled_heists_use_every_kind_of_door_guard_and_thing():
    heists = [rw.roll_heist(seed) for seed in range(20)]
    used = {key for h in heists for row in (h, *h.links, *h.patrols, *h.things) for key in row.brief()}
    doors, things = {"key", "secret", "one_way", "barred"}, {"hidden", "value", "skill", "fools", "lures"}
    assert used >= {*doors, *things, "asleep", "notices", "deadline", "wandering"}


def test_the_ham_the_inkstand_and_the_broom_are_rules():
    game = rw.Game(rw.heist("manor").but(start="Kitchen"), [WREN], seed=1)
    turn(game, a.Take(thing="Ham"), a.Drop(thing="Ham"))
    assert game.state.guard("Mastiff").at == "Kitchen"
    game = rw.Game(rw.heist("manor").but(start="Study"), [WREN], seed=1)
    game.act(a.MarkThing("Inkstand"), a.Take(thing="Inkstand"))
    picking = chance_for(game.site, game.state, game.state.party[0], Check("open_locks"))
    assert picking.label == f"{20 + 5 * WREN.level + 20}%"
    for orders, seen in (([a.Take(thing="Broom")], False), ([], True)):
        game = rw.Game(rw.heist("tomb").but(start="Portico", hazards=()), [WREN], seed=1)
        turn(game, *orders, a.Move(to="Ramp"))
        assert bool(game.state.guard("Sweeper").saw) == seen


@pytest.mark.parametrize(
    ("part", "fields"),
    [
        ("patrols", {"patrols", "things"}),
        ("things", {"things"}),
        ("hazards", {"hazards"}),
        ("reward", {"reward"}),
        ("site", {"areas", "links", "things"}),
        ("goal", {"goal", "start", "deadline", "things"}),
    ],
)
def test_one_part_is_rolled_again_by_itself(part, fields):
    heist = rw.heist("manor")
    again = rw.reroll(heist, part, seed=5)
    changed = {key for key, value in again.data().items() if value != heist.data()[key]}
    assert changed and changed <= fields and not warnings(Site(again, ODND))


def small_site(seed):
    dice = Random(seed)
    names = "ABCD"[: dice.randint(2, 4)]
    links = {
        x + y: {"feet": dice.choice([15, 30, 30, 60])}
        for x in names
        for y in names
        if x < y and (ord(y) - ord(x) == 1 or dice.random() < 0.3)
    }
    patrols = [
        patrol(dice.choices(names, k=dice.randint(1, 3)), dice.randint(2, 4), f"G{n}", start=dice.randint(1, 4))
        for n in range(dice.randint(1, 3))
    ]
    goal = {"kind": dice.choice(["prize", "reach"]), "area": names[-1]}
    return site(names, links, patrols, goal=goal, start=dice.choice(["", "A"]))


def order_round(indexed, state, to):
    """One round through the real rules. Returns the state, with every discovery forgotten, and the meetings."""
    orders = [a.Move(to=to) if to else a.Wait()]
    if indexed.heist.goal.kind == "prize" and not state.prize and indexed.heist.goal.area in (to, state.party[0].area):
        orders.append(a.Take())
    # No sighting may halt a patrol: the gap finder counts meetings against the plain schedule.
    orders += [Overrule(f"{state.round}|{guard.name}|sees|Wren|1", False) for guard in state.guards]
    for action in [*orders, a.RefereeTurn()]:
        state, events = step(indexed, state, action, None, seeded(0))
    return state, sum(event.what == "looked" for event in events)


@pytest.mark.parametrize("seed", range(25))
def test_the_gap_finder_agrees_with_trying_every_order(seed):
    indexed = Site(small_site(seed), ODND)
    gap, ways, best = rw.find_gap(indexed.heist), {(): (0, begin(indexed, [WREN], 0)[0])}, None
    for rounds in range(1, len(gap.legs) + 13):
        following = {}
        for met, state in ways.values():
            me = state.party[0]
            for to in me.route[-1:] or ["", *moves(indexed, state, me.area, "cautious")]:
                after, meetings = order_round(indexed, state, to)
                key = after.party[0].area, after.party[0].route, after.prize
                if indexed.goal.met(after):
                    best = min(best or (999, 0), (met + meetings, rounds))
                elif key not in following or met + meetings < following[key][0]:
                    following[key] = met + meetings, after
        ways = following
    assert (gap.meetings, len(gap.legs)) == best


def test_a_gap_played_through_the_real_rules_meets_no_patrol():
    sure, played = rw.Character("Wren", 16, hit_points=999), 0
    for heist in [rw.heist("manor"), *(rw.roll_heist(seed, areas=14) for seed in range(48))]:
        # The gap finder leaves out what is up to the dice, and knows the secret doors.
        links = [link.but(secret=False) for link in heist.links]
        awake = [each.but(asleep=False) for each in heist.patrols]
        gap = rw.find_gap(heist := heist.but(hazards=(), wandering=(), deadline=None, links=links, patrols=awake))
        if gap.meetings:
            continue
        game, played = rw.Game(heist, [sure], seed=1), played + 1
        for leg in gap.legs:
            goal = [a.Take()] * (leg.at_goal and heist.goal.kind == "prize")
            turn(game, *[a.Move(to=leg.to)] * bool(leg.to), *goal)
            assert game.state.party[0].area == leg.area
        assert not any(event.kind == "patrol" for event in game.log())
        assert game.proposed_win or heist.goal.kind == "assassinate"
    assert played > 10


@pytest.mark.parametrize(("circuits", "rounds", "meetings"), [((4, 5, 7), 141, 0), ((7, 9, 11), 64, 1)])
def test_a_rare_gap_is_waited_for_unless_it_comes_too_late(circuits, rounds, meetings):
    # Each patrol leaves B only in the last round of its circuit. The second three first do so together in round 693.
    patrols = [patrol(["B"] * (n - 1) + ["D"], n, f"G{n}") for n in circuits]
    gap = rw.find_gap(site("ABCD", {"AB": {}, "BC": {}, "BD": {}}, patrols, goal={"kind": "reach", "area": "C"}))
    assert [leg.to for leg in gap.legs] == [""] * (rounds - 2) + ["B", "C"] and gap.meetings == meetings


def test_with_no_way_there_is_no_gap():
    assert rw.find_gap(edits.remove(site(), "links", "B – C")) is None


@pytest.mark.parametrize(
    ("amount", "words"),
    [
        ("1", "a fall of 1 yard; crushes in 1 trap round; blind for 1 turn"),
        ("2", "a fall of 2 yards; crushes in 2 trap rounds; blind for 2 turns"),
    ],
)
def test_a_trap_is_described_in_the_singular_or_the_plural(amount, words):
    trap = Trap(name="Pit", fall_yards=amount, crush_rounds=amount, condition="blind", condition_turns=amount)
    assert describe(trap) == words
