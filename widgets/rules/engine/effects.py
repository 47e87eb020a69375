"""Timed effects on characters, patrols and areas: how they begin and end."""

from collections.abc import Callable

from ..ruleset import HIDE
from .draft import Draft
from .position import ASLEEP, Effect, Effects, Guard, Member

# An area is its name.
Bearer = Member | Guard | str
USUAL = {
    effect.name: effect
    for effect in (
        Effect("invisible", unseen=True),
        Effect("disguised", unnoticed=True),
        Effect("silenced", silent=True),
        ASLEEP,
        Effect("lamps out", light="dark"),
    )
}


def effects_on(draft: Draft, bearer: Bearer) -> Effects:
    return draft.state.places.get(bearer, ()) if isinstance(bearer, str) else bearer.effects


def _set(draft: Draft, bearer: Bearer, effects: Effects) -> None:
    if not isinstance(bearer, str):
        bearer.effects = effects
    elif effects:
        draft.state.places[bearer] = effects
    else:
        draft.state.places.pop(bearer, None)


def _light_up(draft: Draft, area: str) -> None:
    """Nobody stays in the shadows of a room that has none left."""
    skill = draft.rules.skills.get(HIDE)
    if skill and skill.needs_gloom and draft.site.light(draft.state, area) == "bright":
        for member in draft.state.party:
            if member.hidden and member.area == area:
                member.hidden = False
                draft.log("lit_up", who=member.name, area=area)


def impose(draft: Draft, bearer: Bearer, effect: Effect) -> None:
    """It takes the place of an earlier one of its name, and a patrol has one post at a time."""
    others = (each for each in effects_on(draft, bearer) if (each.name, each.skill) != (effect.name, effect.skill))
    _set(draft, bearer, (*(each for each in others if not (each.post and effect.post)), effect))
    if isinstance(bearer, Member) and effect.still:
        bearer.halt()
    elif isinstance(bearer, Guard) and effect.heedless:
        bearer.forget()
    elif isinstance(bearer, str) and effect.light:
        _light_up(draft, bearer)


def lift(draft: Draft, bearer: Bearer, ends: Callable[[Effect], bool], rouse_in: int = 0) -> Effects:
    """End some effects, and return them. A patrol that comes round makes its discovery `rouse_in` rounds from now."""
    state, effects = draft.state, effects_on(draft, bearer)
    if ended := tuple(filter(ends, effects)):
        _set(draft, bearer, tuple(effect for effect in effects if effect not in ended))
    for effect in ended:
        name = bearer if isinstance(bearer, str) else bearer.name
        if effect.rouses and isinstance(bearer, Guard):
            bearer.body, bearer.saw = "", 0 if state.alarm else state.round + rouse_in
            draft.log("came_round", patrol=name, area=bearer.at)
        elif not effect.bars:
            what = "area_effect_ended" if isinstance(bearer, str) else "effect_ended"
            (draft.log if effect.secret else draft.tell)(what, on=name, effect=effect.name)
    if isinstance(bearer, str) and any(effect.light for effect in ended):
        _light_up(draft, bearer)
    return ended


def expire(draft: Draft) -> None:
    """At the end of a round."""
    state = draft.state
    bearers: list[Bearer] = [each for each in state.party if each.effects]
    bearers += [each for each in state.guards if each.effects]
    for bearer in (*bearers, *state.places):
        lift(draft, bearer, lambda effect: 0 < effect.until <= state.round, rouse_in=1)
