"""Random dice expressions, each with its odds as icepool works them out."""

import operator

import icepool

SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}


def _some_faces(random, faces):
    """A condition that from one face to half of them meet."""
    while True:
        sign, number = random.choice(list(SIGNS)), random.choice(faces)
        chosen = [face for face in faces if SIGNS[sign](face, number)]
        if 1 <= len(chosen) <= len(faces) / 2:
            return f"{sign}{number}", chosen


def pool(random):
    count, sides = random.randint(1, 4), random.choice([2, 3, 4, 6, 6, 8, 10, "F", 66])
    if sides == 66:
        die, count = 10 * icepool.d6 + icepool.d6, min(count, 2)
    else:
        die = icepool.Die([-1, 0, 1]) if sides == "F" else icepool.d(sides)
    text, faces = f"{count}{random.choice('dDW')}{sides}", list(die.outcomes())
    if random.random() < 0.3:
        (which, chosen), once = _some_faces(random, faces), random.random() < 0.5
        text, die = f"{text}{'ro' if once else 'rr'}{which}", die.reroll(chosen, depth=1 if once else "inf")
    if sides in (4, 6, 8) and count < 4 and random.random() < 0.4:
        which, chosen = _some_faces(random, faces) if random.random() < 0.5 else ("", faces[-1:])
        again, depth = float(sum(die.probability(face) for face in chosen)), 1
        while again**depth > 1e-11 and again < 0.55:
            depth += 1
        if again < 0.55:
            text, die = f"{text}!{which}", die.explode(chosen, depth=depth)
    kept = die.pool(count)
    if count > 1 and random.random() < 0.5:
        keep, lowest = random.randint(1, count - 1), random.random() < 0.5
        text += random.choice([f"k{'l' if lowest else 'h'}{keep}", f"d{'h' if lowest else 'l'}{count - keep}"])
        kept = kept.lowest(keep) if lowest else kept.highest(keep)
    if random.random() < 0.3:
        which, _ = _some_faces(random, faces)
        sign = which.rstrip("-0123456789")
        counted = [face for face in die.outcomes() if SIGNS[sign](face, int(which.removeprefix(sign)))]
        return f"{text}cs{which}", kept.keep_outcomes(counted).size()
    return text, kept.sum()


def expression(random, depth=2):
    kind = random.choice(["pool", "sum", "bonus", "times", "edge", "test"]) if depth else "pool"
    if kind == "pool":
        return pool(random)
    text, odds = expression(random, depth - 1)
    number = random.randint(1, 12)
    if kind == "sum":
        other, theirs = expression(random, depth - 1)
        return (f"({text}) + ({other})", odds + theirs) if number % 2 else (f"({text})-({other})", odds - theirs)
    if kind == "bonus":
        return (f"({text})+{number}", odds + number) if number % 2 else (f"{number} − ({text})", number - odds)
    if kind == "times":
        return f"({text}){random.choice('x*×')}{number}", odds * number
    if kind == "edge":
        return (f"({text}) adv", odds.highest(2)) if number % 2 else (f"({text}) dis", odds.lowest(2))
    sign, number = random.choice(list(SIGNS)), random.choice(odds.outcomes()[:20])
    return f"({text}) {sign} {number}", odds.map(lambda total: int(SIGNS[sign](total, number)))
