"""What the plans do, what they must not know, and that the rules never refuse them."""

from random import Random

import pytest
from table import ODO, WREN, patrol, site

import referee_widgets as rw
from referee_widgets.actions import Ambush, Declare, Move, Peek
from referee_widgets.analysis.heists.careful import Careful
from referee_widgets.analysis.heists.cased import Cased, Solved
from referee_widgets.analysis.heists.exact import LoneThief
from referee_widgets.analysis.heists.runs import Record, Runs
from referee_widgets.analysis.heists.simulation import Simulator
from referee_widgets.live.game import playable

ODND = rw.ruleset("odnd")
TANK = rw.Character("Tank", 9, hit_points=30, heavy_armour=True)


def orders(heist, party, number=0, rules=ODND, plan="careful"):
    Simulator(playable(heist, rules), party, 1, plan).run(number, record=(record := Record()))
    return record.rounds


def given(rounds, kind):
    return [order for round in rounds for order in round if isinstance(order, kind)]


def wins(heist, party, rules="odnd", runs=200, **how):
    return rw.simulate(heist, party, rules, runs, **how)["won"].mean()


def test_careful_leaves_the_armour_outside_and_bold_takes_it_along():
    heist = site("ABC", patrols=[patrol("ABC", 3)], start="")
    assert {name for move in given(orders(heist, [TANK, WREN]), Move) for name in move.who} == {"Wren"}
    assert given(orders(heist, [TANK, WREN], plan="bold"), Move)[0].who == ["Tank", "Wren"]


def test_careful_sends_in_another_when_a_lock_has_beaten_the_first():
    heist = site("ABC", {"BC": {"lock": True}}, start="")
    assert wins(heist, [WREN, WREN.but(name="Isa")], "bx", 1000) == pytest.approx(1 - 0.75**2, abs=0.05)


def test_careful_peeks_and_waits_for_a_patrol_to_pass():
    heist = site(
        "ABCD", {"BD": {}}, [patrol("BD", 4, split=[1, 0, 1, 0], start=4)], goal={"kind": "reach", "area": "C"}
    )
    rounds = orders(heist, [WREN])
    assert isinstance(rounds[0][0], Peek) and not given(rounds[:2], Move) and given(rounds[2:3], Move)
    assert not rw.simulate(heist, [WREN], ODND, 50)["alarm"].any()


@pytest.mark.parametrize("heist", ["manor", "mill", "tomb"])
def test_the_samples_are_neither_a_walk_nor_hopeless(heist):
    assert 0.4 <= wins(heist, rw.sample_party(), runs=1500, seed=5) <= 0.7


def test_careful_finds_a_secret_door_or_a_key_when_no_other_way_is_left():
    hidden = site("ABC", {"BC": {"secret": True}})
    assert wins(hidden, [WREN], runs=600) == pytest.approx(1 - (5 / 6) ** 6, abs=0.06)
    assert wins(hidden, [WREN], plan="bold") == 0
    keyed = site("ABC", {"AB": {}, "BC": {"key": "Key"}}, things=[{"name": "Key", "area": "A"}], start="B")
    assert wins(keyed, [WREN.but(skill_level=0)]) == 1


def test_once_seen_careful_ambushes_runs_or_hides_as_suits():
    def answers(heist, party):
        rounds = [round for n in range(20) for round in orders(heist, party, n)]
        hid = any(check.skill == "hide_in_shadows" for check in given(rounds, Declare))
        return bool(given(rounds, Ambush)), any(move.pace != "cautious" for move in given(rounds, Move)), hid

    locked = {"BC": {"lock": True}, "CD": {"lock": True}, "DE": {"lock": True}}
    shut_in = site("ABCDE", locked, goal={"kind": "reach", "area": "E"}).but(areas=[{"name": a} for a in "ABCDE"])
    assert answers(shut_in.but(patrols=[patrol("B", ambush=6)]), [WREN])[0]
    ambushed, _, hid = answers(shut_in.but(patrols=[patrol("B", ambush=0)]), [WREN])
    assert hid and not ambushed
    assert answers(site("ABCDEFGHIJ", patrols=[patrol("B", ambush=0)]), [WREN])[:2] == (False, True)


def test_careful_hurries_only_when_the_deadline_demands_and_bold_never_does():
    assert {move.pace for move in given(orders(site(), [WREN]), Move)} == {"cautious"}
    assert (wins(site(deadline=4), [WREN]), wins(site(deadline=4), [WREN], plan="bold")) == (1, 0)


@pytest.mark.parametrize("trapped", "BC")
def test_a_trap_on_one_of_two_like_ways_catches_half_of_the_careful_runs(trapped):
    links = [{"a": a, "b": b} for a, b in ("AB", "AC", "BD", "CD")]
    pit = {"name": "Pit", "area": trapped, "damage": "100", "audible": False}
    heist = site("ABCD", hazards=[pit], goal={"kind": "reach", "area": "D"}).but(links=links)
    assert wins(heist, [WREN], runs=1000) == pytest.approx(0.5, abs=0.05)
    assert wins(heist, [WREN], plan="best") == 1


def test_careful_tables_also_differ_over_a_way_that_is_a_little_longer():
    """So a trap on the shortest way does not catch them all, however long they have."""
    links = [{"a": a, "b": b} for a, b in ("AB", "BE", "AC", "CD", "DE")]
    pit = {"name": "Pit", "area": "B", "damage": "100", "audible": False}
    heist = site("ABCDE", hazards=[pit], goal={"kind": "reach", "area": "E"}).but(links=links)
    for deadline in (10, 20, None):
        assert wins(heist.but(deadline=deadline), [WREN], runs=1000) == pytest.approx(0.5, abs=0.05)


def test_careful_keeps_a_round_in_hand_for_a_trap_that_it_knows_nothing_of():
    """A walk takes all four rounds, and the net holds them for one."""
    net = {"name": "Net", "area": "D", "holds": True}
    assert wins(site(hazards=[net], goal={"kind": "reach", "area": "E"}, deadline=4), [WREN]) == 1


def test_skill_tells_on_the_manor():
    novices, masters = ([rw.Character(name, level) for name in "ABC"] for level in (1, 11))
    assert wins("manor", masters) - wins("manor", novices) >= 0.3


@pytest.mark.parametrize("seed", range(25))
def test_careful_gives_the_same_orders_whatever_the_players_have_not_learned(seed):
    """Two games are played side by side, for as long as the players have been told the same in both."""
    heist, random, party = rw.roll_heist(seed), Random(seed), rw.sample_party()
    other = rw.reroll(rw.reroll(heist, "hazards", -seed), "patrols", -seed)
    joined = {frozenset((link.a, link.b)) for link in heist.links}
    ends = next(
        pair for _ in range(99) if frozenset(pair := random.sample([a.name for a in heist.areas], 2)) not in joined
    )
    patrols = (
        other.patrols if not (heist.goal.patrol or any(t.fools or t.lures for t in heist.things)) else heist.patrols
    )
    other = heist.but(
        patrols=[each.but(start=each.start + 1) for each in patrols],
        hazards=other.hazards,
        links=[*heist.links, {"a": ends[0], "b": ends[1], "secret": True}],
        things=[each.but(area=ends[0]) if each.hidden else each for each in heist.things],
    )
    first, second = (told_and_ordered(each, party) for each in (heist, other))
    compared = 0
    for mine, theirs in zip(first, second, strict=False):
        if mine[0] != theirs[0]:
            break
        assert mine[1] == theirs[1]
        compared += 1
    assert compared


def told_and_ordered(heist, party):
    """Each order of a careful run, with what the players could see and had just been told when they gave it."""
    simulator, steps = Simulator(playable(heist, ODND), party, 1), []
    told = []

    class Watched(Careful):
        def take_in(self, news):
            told.extend(news)
            super().take_in(news)

        def orders(self, state, news):
            for order in super().orders(state, news):
                sheets = [(m.area, m.hp, m.route, m.held_by) for m in state.party]
                seen = [(g.name, g.at, g.removed) for g in state.guards if g.knows or g.removed]
                plain = state.opened, state.closed, state.found_links, state.carried, state.hazards, state.alarm
                steps.append((repr((state.round, told, sheets, seen, plain)), order))
                yield order

    Runs(simulator.site, simulator.state, Watched(simulator.site, 60), 60).play(0, 1, record=Record())
    return steps


ODD_RULES = [
    ODND,
    rw.ruleset("bx").variant("Gloom", skills={"open_locks": {"needs_gloom": True}, "climb": {"needs_gloom": True}}),
    rw.ruleset("d12").variant("Slow", hand={"retry_rounds": 3}, alarm={"raise_after": 0, "pursuit": False}),
    rw.ruleset("percentile-traps"),
    ODND.variant("Bare", remove=["skills.hide_in_shadows", "skills.hear_noise", "skills.pick_pockets", "skills.climb"]),
    ODND.variant("Loose", rounds={"checks_per_turn": 2, "failure_stops_move": False, "haste_is_loud": False}),
    ODND.variant("Few", remove=["skills.open_locks", "skills.move_silently"], checks={"hiding_lasts": False}),
]


def odd_heist(seed, rules):
    random = Random(seed)
    heist = rw.roll_heist(seed, rules, areas=random.randint(3, 8))
    areas, names = [area.name for area in heist.areas], [each.name for each in heist.patrols]
    doors = [{}] * 5 + [{"secret": True}, {"key": "Odd key"}, {"barred": True}, {"one_way": True}, {"feet": 150}]
    doors += [{"lock": True, "climb": True}, {"lock": True, "feet": 60}, {"secret": True, "lock": True}]
    things = [
        {"name": "Odd key", "area": random.choice([*areas, ""]), "hidden": random.random() < 0.3},
        {"name": "Odd picks", "area": random.choice(areas), "skill": "open_locks", "percent": 20},
        {"name": "Odd hat", "area": random.choice(areas), "fools": random.choice(names)},
    ]
    escorted = heist.goal.kind == "assassinate" and seed % 2
    return heist.but(
        links=[link.but(**random.choice(doors)) for link in heist.links],
        patrols=[each.but(asleep=random.random() < 0.3) for each in heist.patrols],
        things=[*heist.things, *things],
        goal=heist.goal.but(patrol=names[0]) if escorted else heist.goal,
        deadline=random.choice([None, 8, 20]),
    )


PARTIES = [rw.sample_party(), [TANK], [WREN], [TANK, ODO.but(skill_level=0), WREN.but(hit_points=3)]]


@pytest.mark.parametrize("seed", range(42))
def test_no_plan_gives_an_order_that_the_rules_refuse(seed):
    """A refusal would be raised. What is left to check is that each run's figures tell one story."""
    rules, party = ODD_RULES[seed % len(ODD_RULES)], PARTIES[seed % len(PARTIES)]
    place = playable(heist := odd_heist(seed, rules), rules)
    runs = [run for plan in ("careful", "bold") for run in Simulator(place, party, seed, plan, 25).runs(8)]
    start = Simulator(place, party, seed).state
    runs += [Runs(place, start, Cased(place, 25, fetch=thing), 25).play(0, 1) for thing in ("", "Odd key", "Odd picks")]
    if seed % 5 == 0:
        alone = Simulator(place, party[:1], seed).state
        runs.append(Runs(place, alone, Solved(place, LoneThief(place, alone, 6, most_tried=2000), 1), 6).play(0, 1))
    for run in runs:
        assert bool(run.cause) == (run.outcome in ("lost", "stuck"))
        assert run.outcome != "too long" or run.rounds in (6, 25)
        assert run.cause != "the deadline" or run.rounds == heist.deadline


@pytest.mark.parametrize("seed", range(14))
def test_a_run_from_remembered_rounds_is_the_one_that_a_fresh_simulator_plays(seed):
    rules, party = ODD_RULES[seed % len(ODD_RULES)], PARTIES[seed % len(PARTIES)]
    place = playable(odd_heist(seed, rules), rules)
    start = Simulator(place, party, seed).state
    for plan in (Careful, Cased):
        games = Runs(place, start, plan(place, 15), 15)
        for run in [games.play(n, n) for n in range(40)][-2:]:
            assert Runs(place, start, plan(place, 15), 15).play(run.run, run.seed, record=Record()) == run
