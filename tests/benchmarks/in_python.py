"""Each feature through Python."""

import json
import os
import subprocess
import sys
import tempfile
import tracemalloc
from functools import cache
from itertools import count
from math import isnan
from random import Random
from statistics import median

import icepool

import referee_widgets as rw
from referee_widgets.analysis.hands.strategy import best_choice, options
from referee_widgets.basics.dice import seeded
from referee_widgets.importing.tables.table_export import encode, table_rows
from referee_widgets.rules.mechanics.hands import Hand, HandRules
from referee_widgets.storage.game_files import pack, unpack

from .measuring import (
    amount,
    endless_game,
    faster,
    generated_heist,
    generated_party,
    generated_rules,
    heading,
    play_rounds,
    row,
    timed,
    within,
)

COLD_SOLVE = """
import json, resource, sys, time
import referee_widgets as rw
rules = rw.ruleset(sys.argv[1]).variant("Timed", hand=json.loads(sys.argv[2]))
solve, start = rw.hand_odds, time.perf_counter()
try:
    chance = solve(rules, attempts=int(sys.argv[3])).loc[22, "success"]
except rw.RulesError:
    chance = "nan"
print(time.perf_counter() - start, resource.getrusage(0).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), chance)
"""


def cold_solve(medium, trade, limit=24, attempts=1, times=3, **more):
    """In a new process with an empty cache: seconds, peak megabytes, and the chance at target 22 (nan if refused)."""
    hand = json.dumps({"trade": trade, "bust_above": limit, **more})
    runs = []
    for _ in range(times):
        with tempfile.TemporaryDirectory() as empty:
            command = [sys.executable, "-c", COLD_SOLVE, medium, hand, str(attempts)]
            output = subprocess.check_output(command, env=os.environ | {"REFEREE_CACHE_DIR": empty})
            runs.append(tuple(map(float, output.split())))
    return sorted(runs)[times // 2]


def icepool_cards():
    """Cards with no trade, all targets: hit until the target, drawing without replacement."""

    @cache
    def next_card(hand):
        return icepool.Die({rank: 4 - hand.count(rank) for rank in range(1, 14)})

    @cache
    def succeeds(hand, target):
        if len(hand) >= 2 and sum(hand) >= target:
            return sum(hand) <= 24
        return next_card(hand).map(lambda card: succeeds(tuple(sorted((*hand, card))), target))

    return {target: float(succeeds((), target).probability(True)) for target in range(2, 25)}


def exact_odds():
    heading("Exact odds")
    theirs = {}
    base = timed(lambda: theirs.update(icepool_cards()), 3)
    row("icepool: cards, no trade, all targets", amount(base))
    seconds, _, chance = cold_solve("cards", False)
    assert abs(chance - theirs[22]) < 1e-9, "icepool and the solver disagree"
    faster("The same job here, empty cache", seconds, base, "icepool", 10)
    seconds, memory, _ = cold_solve("cards", True)
    within("Cards with the trade, all targets, empty cache", seconds, base, "that icepool run", 2)
    row("Its peak memory", f"{memory:.0f} MB", "", "< 500 MB", memory < 500)
    for medium, limit in (("d12", 24), ("cards", 28)):
        seconds, memory, _ = cold_solve(medium, True, limit)
        row(f"{medium} with the trade, limit {limit}", f"{amount(seconds)}, {memory:.0f} MB")
    for medium in ("cards", "d12"):
        one, fifty = (cold_solve(medium, True, attempts=attempts, times=1)[0] for attempts in (1, 50))
        within(f"50 attempts, {medium} with the trade, all targets", fifty, one, "one attempt", 5)
    seconds, memory, chance = cold_solve("cards", True, 40, card_values=[1] * 13)
    assert isnan(chance), "these rules were solved, and not refused"
    row(
        "Refusing thirteen card values of 1 at limit 40",
        f"{amount(seconds)}, {memory:.0f} MB",
        "",
        "< 500 MB",
        memory < 500,
    )

    rules, dice, times = HandRules.of(rw.ruleset("cards").hand, "cards"), Random(1), []

    def advised(hand):
        times.append(timed(lambda: options.__wrapped__(hand), 1))
        return best_choice(hand)

    for n in range(120):
        Hand(rules, int(rw.ruleset("cards").value("open_locks", dice.randint(1, 8)))).played_out(advised, seeded(n), "")
    openings = [Hand(rules, 24).entered(cards) for cards in ("AS AH", "KS KH", "KS AH", "AS 2H")]
    worst = max(*times, *(timed(lambda hand=hand: options.__wrapped__(hand), 3) for hand in openings))
    row("Advice, median hand", amount(median(times)), "", "≤ 50 ms", median(times) <= 0.05)
    row("Advice, worst hand", amount(worst), "", "≤ 1 s", worst <= 1)


def features(scale):
    """Each feature as a job on inputs of this size."""
    heists = [generated_heist(scale, seed) for seed in range(11, 21)]
    rules, party = generated_rules(scale), generated_party(4)
    games = [rw.Game(heist, party, seed=1) for heist in heists]
    crowd, long = rw.Game(heists[0], generated_party(5 * scale), seed=1), endless_game(party=party)
    play_rounds(long, 30 * scale)
    packed, files = pack(long.save), {format: encode(table_rows(rules), format) for format in ("csv", "xlsx")}
    seeds = count(99)  # A floor plan that has just been laid out is remembered.
    return {
        "A round on ten sites": lambda: [play_rounds(game, 2) for game in games],
        "The gap finder on ten sites": lambda: [rw.find_gap(heist) for heist in heists],
        "A round with 5 characters": lambda: play_rounds(crowd, 2),
        "Rolling a heist": lambda: generated_heist(scale, next(seeds)),
        "Exporting a game of 30 rounds": lambda: pack(long.save),
        "Importing it": lambda: unpack(packed),
        "Importing a table, CSV": lambda: rw.import_table(files["csv"], rules),
        "Importing a table, xlsx": lambda: rw.import_table(files["xlsx"], rules),
        "Comparing it with five rulesets": lambda: rw.compare(rules, "bx", "cards", "d12", "odnd", "adnd"),
        "Rebalancing cards to it": lambda: rw.rebalance("cards", to=rules),
        "The odds of 20 traps": lambda: [
            rw.trap_odds("percentile-traps", "spiked_pit", party[0]) for _ in range(20 * scale)
        ],
        "Simulating 300 runs": lambda: rw.simulate("manor", rw.sample_party(), "odnd", runs=300 * scale),
    }


def peak(job):
    tracemalloc.start()
    job()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return megabytes


def sizes():
    heading("Python, at the usual size and ten times it")
    usual, large = features(1), features(10)
    for name, job in usual.items():
        job()
        small, big = timed(job), timed(large[name], 3)
        measured = f"{amount(small)} → {amount(big)}, peak {peak(large[name]):.1f} MB"
        row(name, measured, f"{big / small:.1f}× the usual size", "≤ 15×", big / small <= 15)


def rule_cell():
    heading("A cell of the Rules tab")
    dice, found = Random(1), []
    for skills, levels in ((7, 14), (40, 100)):
        keys = [*rw.ruleset().skills, *(f"skill_{n}" for n in range(skills - 7))]
        columns = {key: sorted(dice.randint(15, 99) for _ in range(levels)) for key in keys}
        table = {key: {"name": key.title(), "mechanic": "percent", "values": columns[key]} for key in keys}
        rw.save_ruleset(rules := rw.ruleset("bx").variant(f"{skills} skills", skills=table))
        editor, numbers = rw.RulesEditor(rules=rules.name), iter(range(1, 100))

        def edit(editor=editor, numbers=numbers):
            editor.do("cell", grid="skills", row=0, column=0, value=str(next(numbers)))

        found.append((timed(edit, 25), len(editor.html.encode())))
    (usual, few), (large, many) = found
    within("At 40 skills and 100 levels, saved and drawn", large, usual, "7 skills and 14 levels", 3)
    row("What is sent", f"{many / 1000:.0f} kB", f"{many / few:.2f}× 7 skills and 14 levels", "≤ 3×", many <= 3 * few)


def run():
    exact_odds()
    sizes()
    rule_cell()
