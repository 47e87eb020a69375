"""The odds of dice against icepool's, and the time and memory of the hardest that can be typed."""

import subprocess
import sys
import tracemalloc
from contextlib import suppress
from random import Random

import referee_widgets as rw
from referee_widgets.analysis.odds.dice import odds_of, spread
from referee_widgets.basics.dice_notation import read_dice

from .measuring import amount, faster, heading, row, timed

# Explosions go just deep enough for icepool to leave out less than 1e-10.
RIVALS = {
    "2d6": "2 @ d(6)",
    "d20 adv": "d(20).highest(2)",
    "4d6dl1": "d(6).highest(4, 3)",
    "4d6ro1": "4 @ d(6).reroll([1], depth=1)",
    "6d10cs>=8": "6 @ (d(10) >= 8)",
    "100d10cs>=8": "100 @ (d(10) >= 8)",
    "30d10kh10cs>=8": "d(10).pool(30).highest(10).keep_outcomes([8, 9, 10]).size()",
    "100d6": "100 @ d(6)",
    "20d100": "20 @ d(100)",
    "1d6!": "d(6).explode(depth=13)",
    "3d6!": "3 @ d(6).explode(depth=13)",
    "10d6!": "10 @ d(6).explode(depth=14)",
    "6d10!>=8": "6 @ d(10).explode([8, 9, 10], depth=20)",
    "10d10kh5": "d(10).highest(10, 5)",
    "20d20kh10": "d(20).highest(20, 10)",
    "50d6kh25": "d(6).highest(50, 25)",
    "5d100kh3": "d(100).highest(5, 3)",
    "4d6!kh3": "d(6).explode(depth=13).highest(4, 3)",
    "10d10!kh5": "d(10).explode(depth=10).highest(10, 5)",
}
HARDEST = (
    "100d1000x1000",
    "100d1000!",
    "100d1000ro<500",
    "100d100kh99",
    "100d100kh50",
    "100d10!kh50",
    "100d100!>=6kh50",
    "100d20!>=2",
    "1d1000!>=51",
    "2d100!>=6kh1",
    "1d1000x499 + 1d499",
    "1d1000x1000000 + 1d1000x1000 + 1d1000",
    "+".join(f"2d{1000 - n}" for n in range(50)),
    "+".join(f"d{1000 - n}!" for n in range(25)),
    "+".join(f"d6x{3**n % 9973}" for n in range(30)),
)


def ours(text):
    read_dice.cache_clear()
    odds_of.cache_clear()
    with suppress(rw.RulesError):
        return spread(read_dice(text))


def theirs(rival):
    """icepool remembers what it has solved, so each of its runs gets a process of its own."""
    code = f"from icepool import d; import timeit; print(timeit.timeit(lambda: ({rival}).probabilities(), number=1))"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(2))


def large(random):
    def pool():
        count, sides = random.choice([1, 2, 5, 12, 25, 33, 50, 100]), random.choice([2, 6, 20, 66, 100, 300, 1000])
        rerolls = random.choice(["", "", "ro1", f"rr<{sides // 2 + 1}"])
        explodes = random.choice(["", "!", f"!>{sides // 2}", f"!>{sides // 10 + 1}", "!<2"])
        keeps = random.choice(["", "", "kh1", "dl1", f"kl{count // 2 + 1}", f"kh{count // 8 + 1}"])
        return f"{count}d{sides}{rerolls}{explodes}{keeps}{random.choice(['', '', ' adv', 'x7', 'x1000'])}"

    while True:
        with suppress(rw.RulesError):
            return str(read_dice(random.choice("+-").join(pool() for _ in range(random.choice([1, 1, 2, 3, 5])))))


def peak(text):
    tracemalloc.start()
    ours(text)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / 1e6


def run():
    heading("The odds of dice")
    ours("2d6!kh1")
    for text, rival in RIVALS.items():
        base = theirs(rival)
        faster(text, timed(lambda text=text: ours(text), 9), base, "icepool", 10 if base > 0.02 else 1)
    random = Random(1)
    texts = [*HARDEST, *(large(random) for _ in range(200))]
    seconds = {text: timed(lambda text=text: ours(text), 1) for text in texts}
    slowest = sorted(seconds, key=seconds.get)[-25:]
    most = max(map(peak, {*slowest, *HARDEST}))
    what = f"of {len(texts)} very large expressions"
    row(f"The slowest {what}", amount(seconds[slowest[-1]]), slowest[-1][:60], "≤ 1 s", seconds[slowest[-1]] <= 1)
    row(f"The most memory {what}", f"{most:.0f} MB", "", "≤ 300 MB", most <= 300)
