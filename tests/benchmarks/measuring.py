"""Inputs of a chosen size, timing, and the table that the figures are printed in."""

from random import Random
from statistics import median
from time import perf_counter

import referee_widgets as rw
from referee_widgets import actions as a


def heading(title):
    print(f"\n## {title}\n\n| What | Measured | Against | Target | |\n|---|---|---|---|---|", flush=True)


def amount(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(what, measured, against="", target="", met=None):
    print(
        f"| {what} | {measured} | {against} | {target} | {({True: 'met', False: '**missed**'}).get(met, '')} |",
        flush=True,
    )


def within(what, seconds, base, name, most=None):
    ratio = seconds / base
    row(what, amount(seconds), f"{ratio:.2f}× {name}", f"≤ {most}×" * bool(most), ratio <= most if most else None)


def faster(what, seconds, base, name, least):
    row(what, amount(seconds), f"{base / seconds:.1f}× faster than {name}", f"≥ {least}×", base / seconds >= least)


def timed(job, times=5):
    def once():
        start = perf_counter()
        job()
        return perf_counter() - start

    return median(once() for _ in range(times))


def generated_heist(scale, seed):
    """20 areas, 6 patrols and 10 hazards, times `scale`, rolled by the product's own generator."""
    sizes = {"patrols": {"count": str(6 * scale)}, "hazards": {"least": 10 * scale, "most": 10 * scale}}
    heist = rw.roll_heist(seed, rw.ruleset().variant("Sized", **sizes), areas=20 * scale)
    return heist.but(name=f"Site {scale} {seed}", start="", goal={"area": heist.areas[-1].name})


def generated_party(size):
    dice = Random(size)
    return [rw.Character(f"Thief {n}", dice.randint(1, 8), hit_points=999) for n in range(size)]


def generated_rules(scale):
    """7 skills by 14 levels, or at ten times that, 14 by 70."""
    dice, (skills, levels) = Random(scale), (7, 14) if scale == 1 else (14, 70)
    keys = [*rw.ruleset().skills, *(f"skill_{n}" for n in range(skills - 7))]
    table = {
        key: {"name": key.title(), "mechanic": "percent", "values": sorted(dice.randint(15, 99) for _ in range(levels))}
        for key in keys
    }
    return rw.ruleset("bx").variant(f"Table {scale}", skills=table)


def endless_game(**settings):
    """In the manor, with no deadline to end it."""
    return rw.Game(rw.heist("manor").but(deadline=None), seed=1, **settings)


def play_rounds(game, rounds):
    """The party goes in and out of the first entrance, and no alarm is left to end the game."""
    door = next(area.name for area in game.heist.areas if area.entrance)
    if traps := [a.MarkHazard(h.name, "safe") for h in game.heist.hazards if h.area == door and not game.state.hazards]:
        game.act(*traps)
    for _ in range(rounds):
        to = "Off site" if game.state.party[0].area == door else door
        game.act(a.Move(to=to, sneak=True))
        game.act(a.RefereeTurn(), a.CallOffAlarm())
