"""A lone thief's best chance, by trying every order against every die through the live rules. It is the solver's check."""

from table import legal_orders

from referee_widgets.actions import Ambush, Declare, Free, Move, RefereeTurn, Take, Wait
from referee_widgets.rules.actions.legal import refusal
from referee_widgets.rules.actions.steps import begin, step
from referee_widgets.rules.engine.site import Site


class Unrolled(Exception):
    pass


def falls(site, state, faces):
    """Each end of the referee's turn, with its chance. Faces of a d% that pass or fail alike are tried once."""

    def roller(key, sides):
        if key not in faces:
            raise Unrolled(key, sides)
        return faces[key]

    try:
        yield 1.0, step(site, state, RefereeTurn(), None, roller)[0]
    except Unrolled as unrolled:
        key, sides = unrolled.args
        shares = dict.fromkeys(range(1, sides + 1), 1 / sides)
        if sides == 100:
            passing = site.rules.value(key.split("|")[2], state.party[0].sheet.level)
            shares = {1: passing / 100, 100: 1 - passing / 100}
        for face, share in shares.items():
            yield from ((share * chance, after) for chance, after in falls(site, state, faces | {key: face}))


def one_a_round(site, state):
    """Sneak, wait, hide or pick a lock."""
    for order in legal_orders(site, state, state.party):
        if isinstance(order, Move | Wait) or getattr(order, "skill", "") in ("hide_in_shadows", "open_locks"):
            yield order


def any_one(site, state):
    """Also run, ambush, search, disarm and hide a body."""
    yield from legal_orders(site, state, state.party, "running")
    for order in legal_orders(site, state, state.party):
        if isinstance(order, Move | Ambush):
            yield order


def plain_best(heist, thief, rules, rounds, orders=one_a_round):
    site, known = Site(heist, rules), {}

    def worth(state):
        if state.outcome or site.goal.met(state):
            return float(state.outcome != "lost")
        if state.round > rounds:
            return 0.0
        if (position := state.position()) not in known:
            known[position] = max(map(turn, ordered(state)))
        return known[position]

    def ordered(state):
        if not state.party[0].able:
            yield state
        for order in orders(site, state):
            if isinstance(order, Ambush):
                order.for_good = True
            if isinstance(order, Move | Wait | Ambush | Declare) and getattr(order, "skill", "") != "hear_noise":
                yield (after := step(site, state, order, None)[0])
                if not refusal(site, after, Take()):
                    yield step(site, after, Take(), None)[0]

    def turn(state):
        total = 0.0
        for chance, after in falls(site, state, {}):
            if state.party[0].held_by and not after.outcome:
                after = step(site, after, Free(thief.name), None)[0]
            total += chance * worth(after)
        return total

    return worth(begin(site, [thief], 0)[0])
