"""Best play of a whole heist, against a plain search through the live rules and an independent solver's figures."""

from math import sqrt
from random import Random

import pytest
from plain_search import any_one, plain_best
from table import DATA, ODO, WREN, game, patrol, rows, site, turn

import referee_widgets as rw
from referee_widgets.actions import Kindle, Move, Take, Wait
from referee_widgets.analysis.heists.advice import advise

ODND = rw.ruleset("odnd")
KNOWN = [
    (row["site"], int(row["level"]), int(row["rounds"]), float(row["best"])) for row in rows("heists/best_odds.csv")
]


def lone(name, level):
    return rw.heist(DATA / "heists" / name), [rw.Character("Thief", level)]


def agrees(share, chance, runs):
    return abs(share - chance) <= 3.5 * sqrt(chance * (1 - chance) / runs) + 1e-9


@pytest.mark.parametrize(("name", "level", "rounds", "known"), KNOWN)
def test_the_known_odds_are_met_with_plain_orders_and_never_missed_with_all(name, level, rounds, known):
    plain, full = (rw.best_chance(*lone(name, level), ODND, rounds, plain_orders=held) for held in (True, False))
    assert plain.exact and plain == pytest.approx(known, abs=1e-6)
    assert full.exact and known - 1e-6 <= full <= 1
    assert agrees(rw.simulate(*lone(name, level), ODND, 400, plan="best", round_limit=rounds)["won"].mean(), full, 400)


def test_the_plain_search_finds_the_known_odds_too():
    heist, (thief,) = lone("house.toml", 4)
    assert plain_best(heist, thief, ODND, 10) == pytest.approx(0.1792, abs=1e-6)


def small_site(seed):
    random = Random(seed)
    doors = [{}, {"lock": True}, {"climb": True}, {"feet": 60}, {"secret": True}, {"lock": True}]
    links = {pair: random.choice(doors) for pair in ("AB", "BC", random.choice(["AC", "BC"]))}
    patrols = [
        patrol(random.sample("ABC", random.randint(1, 2)), random.randint(1, 2), name, **random.choice(kinds))
        for kinds in [[{}, {"notices": 3}, {"asleep": True}, {"ambush": 1}]]
        for name in ("Guard", "Dog")[: random.randint(1, 2)]
    ]
    hazard = {"name": "Axe", "area": "C", "trigger": random.choice(["prize", "enter", "sound"]), "damage": "1d2"}
    goal = {"kind": random.choice(["prize", "reach"]), "area": "C"}
    hazards = [hazard | {"holds": seed % 2 == 0}] if seed % 3 == 0 else []
    return site("ABC", links, patrols, hazards, {"B": random.choice(["gloom", "bright"])}, goal=goal)


@pytest.mark.parametrize("seed", range(12))
def test_the_solver_agrees_with_the_plain_search_on_small_sites(seed):
    heist, thief = small_site(seed), WREN.but(hit_points=2)
    rules = ODND.variant("Quick", alarm={"raise_after": seed % 2, "attack_after": 1, "pursuit": seed % 4 > 0})
    if not heist.hazards:
        plain = rw.best_chance(heist, thief, rules, 6, plain_orders=True)
        assert plain.exact and plain == pytest.approx(plain_best(heist, thief, rules, 6), abs=1e-6)
    full = rw.best_chance(heist, thief, rules, 4)
    assert full.exact and full >= plain_best(heist, thief, rules, 4, any_one) - 1e-6
    assert agrees(rw.simulate(heist, [thief], rules, 500, plan="best", round_limit=4)["won"].mean(), full, 500)


def test_a_deadline_and_a_dealt_lock():
    heist, odds = (
        site("AB", {"AB": {"lock": True}}, goal={"kind": "reach", "area": "B"}, deadline=2),
        rw.hand_odds("d12"),
    )
    assert rw.best_chance(heist, WREN) == pytest.approx(1 - 0.65**2, abs=1e-6)
    assert rw.best_chance(heist, WREN, "d12") == pytest.approx(odds["success"][21] * (1 + odds["short"][21]), abs=1e-6)


def test_it_fetches_a_key_that_is_quicker_than_the_lock():
    heist = site("ABC", {"BC": {"key": "Key"}}, things=[{"name": "Key", "area": "A"}], start="B", deadline=5)
    assert rw.best_chance(heist, ODO) == 1
    assert rw.best_chance(heist, [ODO, ODO.but(name="Isa")]) == 1


def test_a_partys_chance_is_an_estimate_and_says_so():
    heist = site("AB", {"AB": {"lock": True}}, goal={"kind": "reach", "area": "B"}, deadline=2)
    chance = rw.best_chance(heist, [WREN, ODO])
    assert not chance.exact and "estimate" in repr(chance) and chance.low < chance < chance.high
    assert agrees(chance, 1 - 0.65**2, 3000)


def test_the_best_next_move_is_from_where_the_game_stands():
    played = game(site("ABC", {"BC": {"lock": True}}, deadline=4))
    turn(played, Move(to="B"))
    played.act(Move(to="A"))
    advice = advise(played.site, played.state)
    assert [type(order) for order in advice.orders] == [Wait, Move, Take] and advice.orders[1].to == "C"
    assert advice.chance.exact and advice.chance == pytest.approx(1 - 0.65**2, abs=1e-6)
    for order in advice.orders:
        played.act(order)


def test_the_best_next_move_begins_with_putting_out_a_light():
    played = game(site("ABC", patrols=[patrol("B", ambush=0)], deadline=3))
    played.act(Kindle("Wren"))
    assert advise(played.site, played.state).orders[0] == Kindle("Wren", "none")
