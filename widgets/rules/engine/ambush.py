"""Taking a patrol out, and drawing one off."""

from typing import cast

from ...basics.dice_notation import read_dice
from ..mechanics.contract import Roll
from ..ruleset import AMBUSH
from .chances import chance_for
from .draft import Draft
from .effects import impose, lift
from .passage import patrol_path
from .position import Effect, Guard, Position
from .site import Site
from .things import place


def discover(state: Position, guard: Guard, *names: str) -> None:
    """It starts a count, unless it has one or an alarm has sounded."""
    guard.knows = tuple(sorted({*guard.knows, *names}))
    if not state.alarm:
        guard.saw = guard.saw or state.round


def ambush(draft: Draft, guard: Guard, area: str) -> bool:
    """Spring whatever ambush waits for a patrol in this area. True if there was one."""
    state, name = draft.state, guard.name
    attacks = [(m, c) for m in state.party for c in m.checks if c.skill == AMBUSH and c.obstacle == name]
    if not (attacks := [(member, check) for member, check in attacks if member.area == area and member.able]):
        return False
    guard.at, passes = area, []
    for member, check in attacks:
        chance, key = cast(Roll, chance_for(draft.site, state, member, check)), draft.key(f"{member.name}|{AMBUSH}")
        draft.supply(key, check.rolled)
        asks = f"{member.name} · Ambush · {name}"
        if draft.test(chance, key, asks, "checked", who=member.name, skill=AMBUSH, obstacle=name):
            passes.append(check)
        member.checks.remove(check)
        member.silent = False
        draft.unhide(member)
    if passes:
        take_out(draft, guard, any(check.for_good for check in passes))
    else:
        lift(draft, guard, lambda effect: effect.dozing or bool(effect.post))
        discover(state, guard, *(member.name for member, _ in attacks))
        draft.log("ambush_failed", patrol=name, who=[member.name for member, _ in attacks], area=area)
    return True


def take_out(draft: Draft, guard: Guard, for_good: bool) -> None:
    guard.body, guard.effects = "lying", ()
    guard.forget()
    if for_good:
        guard.removed = True
        draft.log("taken_out", patrol=guard.name, area=guard.at)
        return
    dice, key = read_dice(draft.rules.patrols.knockout), draft.key(f"{guard.name}|knocked out")
    rounds = max(1, draft.roll(dice, key, f"{guard.name} · rounds knocked out"))
    impose(draft, guard, Effect("knocked out", draft.state.round + rounds, still=True, heedless=True, rouses=True))
    draft.log("knocked_out", patrol=guard.name, area=guard.at, rounds=rounds)


def links_to(site: Site, state: Position, guard: Guard, area: str) -> int | None:
    """How far a patrol would come for something in an area. None if it would not come."""
    if guard.heedless or state.alarm or any(effect.still for effect in guard.effects):
        return None
    path = patrol_path(site, state, guard, guard.at, area)
    return len(path) if (path or guard.at == area) and len(path) <= site.rules.patrols.noise_links else None


def drawn_by_noise(site: Site, state: Position, area: str) -> Guard | None:
    """The nearest that has made no discovery."""
    near = {guard.name: links_to(site, state, guard, area) for guard in state.guards if not guard.saw}
    within = {name: links for name, links in near.items() if links is not None}
    return state.guard(min(within, key=within.__getitem__)) if within else None


def lure(draft: Draft) -> None:
    """A dropped thing draws the patrol that it lures, which uses it up and heeds nothing else meanwhile."""
    site, state = draft.site, draft.state
    for name, area in list(state.lying.items()):
        thing = site.things.get(name)
        if not (thing and thing.lures and area in site.areas):
            continue
        for guard in state.guards:
            if guard.name == thing.lures and links_to(site, state, guard, area) is not None:
                place(state, name)
                impose(
                    draft, guard, Effect(f"busy with {name}", state.round + thing.rounds - 1, heedless=True, post=area)
                )
                draft.log("lured", patrol=guard.name, thing=name, area=area, rounds=thing.rounds)
