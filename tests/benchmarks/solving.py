"""Solving whole heists. Times are of the processor, so that a busy machine changes them little."""

import os
import resource
from contextlib import suppress
from functools import partial
from itertools import pairwise
from math import sqrt
from random import Random
from statistics import fmean, median
from time import process_time
from unittest.mock import patch

from plain_search import plain_best
from table import DATA

import referee_widgets as rw
from referee_widgets.analysis.heists.difficulty import assess
from referee_widgets.analysis.heists.gaps import find_gap
from referee_widgets.analysis.heists.simulation import Simulator, gain
from referee_widgets.live.game import playable

from .measuring import amount, faster, heading, row, within

PLANS = ("careful", "bold", "best")


def spent(job):
    """On one core, since a worker's time would not be counted."""
    start = process_time()
    with patch.dict(os.environ, LOKY_MAX_CPU_COUNT="1"):
        result = job()
    return process_time() - start, result


def simulator(heist, rules="odnd", plan="careful", seed=1):
    return Simulator(playable(heist, rw.ruleset(rules)), rw.sample_party(), seed, plan)


def longest_silence(job, seconds=2):
    """The longest that a job goes without asking whether to stop, in its first seconds."""
    asked = [process_time()]

    def progress(_):
        asked.append(process_time())
        if asked[-1] - asked[0] > seconds:
            raise TimeoutError

    with suppress(TimeoutError):
        job(progress)
    return max(b - a for a, b in pairwise([*asked, process_time()]))


def huge(scale):
    """At a scale of 10, the limits: 500 areas, and 200 patrols of 100 stops."""
    heist, dice, patrols = rw.roll_heist(1, areas=50 * scale), Random(scale), []
    ways = playable(heist, rw.ruleset()).ways
    for n in range(20 * scale):
        route = [dice.choice(heist.areas).name]
        while len(route) < 100:
            route.append(dice.choice([end for end in ways[route[-1]] if end != "Off site"]))
        patrols.append({"name": f"Patrol {n}", "route": route, "circuit": dice.randint(5, 12)})
    goal = {"area": heist.areas[-1].name}
    return heist.but(
        patrols=patrols, goal=goal, start="", deadline=None, things=[], links=[open_door(each) for each in heist.links]
    )


def open_door(link):
    return link.but(key="", secret=False, barred=False, one_way=False)


def speed():
    heading("Solving heists")
    house, thief, manor = rw.heist(DATA / "heists/house.toml"), rw.Character("Thief", 2), rw.heist("manor")
    rw.best_chance(house, thief, round_limit=2)
    plain, _ = spent(lambda: plain_best(house, thief, rw.ruleset(), 13))
    for what, held in (("the same orders", True), ("all orders", False)):
        took, _ = spent(lambda held=held: rw.best_chance(house, thief, round_limit=13, plain_orders=held))
        faster(f"A lone thief on ten areas for 13 rounds, {what}", took, plain, "a plain search", 10)
    first, _ = spent(lambda: next(assess(simulator(manor))))
    row("Difficulty of `manor`: first estimate", amount(first), "", "≤ 1 s", first <= 1)
    row("Best play of `manor` for the sample party", amount(spent(lambda: rw.best_chance(manor, rw.sample_party()))[0]))
    a_round = {}
    for name, heist in (("ten areas with 3 patrols", house), ("`manor`", manor)):
        for rules in ("odnd", "cards"):
            simulator(heist, rules).runs(20)  # Solves the hands.
            took, runs = spent(lambda heist=heist, rules=rules: simulator(heist, rules).runs(1500))
            a_round[rules] = took / sum(run.rounds for run in runs)
            row(
                f"Careful runs on {name}, {rules}", f"{1500 / took:.0f} a second, {a_round[rules] * 1e6:.0f} µs a round"
            )
        within("A round with cards", a_round["cards"], a_round["odnd"], "one with dice", 1.5)
    jobs = {
        "the gap finder": lambda heist, progress: find_gap(playable(heist, rw.ruleset()), progress),
        "3 careful runs": lambda heist, progress: simulator(heist).runs(3, progress),
    }
    small, large = huge(1), huge(10)
    for name, job in jobs.items():
        tries = [[spent(partial(job, heist, lambda _: None))[0] for heist in (small, large)] for _ in range(5)]
        tenth, whole = map(median, zip(*tries, strict=True))
        within(f"500 areas and 200 patrols of 100 stops: {name}", whole, tenth, "a tenth of that", 20)
    jobs["best play"] = lambda heist, progress: rw.best_chance(heist, rw.sample_party(), progress=progress)
    jobs["tuning"] = lambda heist, progress: rw.tune(heist, rw.sample_party(), progress=progress)
    silence = max(
        longest_silence(lambda p, h=heist, job=job: job(h, p)) for job in jobs.values() for heist in (manor, large)
    )
    row("The longest wait for Cancel, on `manor` and on that site", amount(silence), "", "≤ 1 s", silence <= 1)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    row("Memory at the peak of all this", f"{megabytes:.0f} MB", "", "≤ 500 MB", megabytes <= 500)


def plans(heists=50, runs=200):
    heading(f"The plans on {heists} rolled heists, {runs} runs each")
    wins, beaten = {plan: [] for plan in PLANS}, []
    for seed in range(heists):
        played = {plan: simulator(rw.roll_heist(seed), plan=plan).runs(runs) for plan in PLANS}
        for plan in PLANS:
            wins[plan].append(fmean(run.won for run in played[plan]))
        beaten += [seed for plan in PLANS[:2] if gain(played[plan], played["best"]).low > 0]
    careful, bold, best = (fmean(wins[plan]) for plan in PLANS)
    row("Mean wins", f"careful {careful:.0%}", f"bold {bold:.0%}, best {best:.0%}", "careful > bold", careful > bold)
    row("Heists where another plan beats the best beyond the interval", str(beaten or "none"), "", "none", not beaten)


def tuning(heists=20, runs=1500, first=200):
    heading(f"Tuning {heists} rolled heists to 80%, 55% and 30% in turn")
    misses, ratios, changes = [], [], []
    for seed in range(first, first + heists):
        heist, wanted = rw.roll_heist(seed), (0.8, 0.55, 0.3)[seed % 3]
        took, tuned = spent(lambda heist=heist, wanted=wanted: rw.tuning(heist, rw.sample_party(), wins=wanted))
        checking, played = spent(lambda tuned=tuned: simulator(tuned.heist, seed=2).runs(runs))
        misses.append(abs(fmean(run.won for run in played) - wanted))
        ratios.append(took / (checking / runs * 20_000))
        changes.append(len(tuned.changes))
    near = sum(miss <= 0.05 for miss in misses)
    error = f"{100 * sqrt(fmean(miss**2 for miss in misses)):.1f} points off in root mean square, {100 * max(misses):.1f} at most"
    row("Within 5 points, on other dice", f"{near} of {heists}", error, "all", near == heists)
    row(
        "Time, as a share of 20,000 runs",
        f"{fmean(ratios):.2f} on average",
        f"{max(ratios):.2f} at most",
        "≤ 1",
        max(ratios) <= 1,
    )
    row("Changes", f"{fmean(changes):.1f} on average", f"{max(changes)} at most")
