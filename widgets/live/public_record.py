"""What the players may see, built by listing what goes in, and what they may ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..rules.actions.answers import Choose
from ..rules.actions.base import Action
from ..rules.actions.orders import NameNext
from ..rules.engine.site import Site
from ..rules.engine.state import Dealing, State
from ..rules.mechanics.hands import FaceUp
from .players_map import known_areas, players_map


@dataclass(frozen=True)
class Seat:
    """A light shows without its time left, which is the referee's to know."""

    name: str
    area: str
    hp: int
    full_hp: int
    light: str
    to_act: bool
    carries: tuple[str, ...]
    effects: tuple[str, ...]


@dataclass(frozen=True)
class ShownHand:
    """The obstacle is left out, since its name may be that of a hazard or an unseen area."""

    who: str
    skill: str
    hand: FaceUp


@dataclass(frozen=True)
class PublicRecord:
    """`namers` are those who may say who goes next. `room` is the area whose text is being shown, with that text.

    `plan` is their map as JSON, and `marks` the kind, name and area of each revealed patrol and hazard that is on it.
    `played` has each character's last finished hand, while hands are being dealt.
    """

    goal: str
    round: int
    clock: str
    outcome: str
    party: tuple[Seat, ...]
    up: str
    namers: tuple[str, ...]
    areas: tuple[str, ...]
    revealed: tuple[tuple[str, str], ...]
    room: tuple[str, str] | None
    told: tuple[tuple[int, str], ...]
    hand: ShownHand | None
    last_hand: ShownHand | None
    players_act: bool
    played: tuple[ShownHand, ...]
    plan: str
    marks: tuple[tuple[str, str, str], ...]


def _shown(site: Site, dealing: Dealing | None) -> ShownHand | None:
    if dealing is None or dealing.secret:
        return None
    return ShownHand(dealing.who, site.rules.skill_name(dealing.check.skill), dealing.hand.face_up())


def public_record(site: Site, state: State, told: Sequence[tuple[int, str]] = ()) -> PublicRecord:
    """`told` can go further back than the few lines that a state keeps."""
    party = tuple(
        Seat(
            m.name,
            m.area,
            m.hp,
            site.rules.stat(m.sheet, "hit_points"),
            m.lit or "",
            m.hp > 0 and m.name not in state.acted and not state.over,
            (*map(site.label, state.things_of(m.name)), *filter(None, [m.carrying])),
            tuple(effect.name for effect in m.effects if not effect.secret),
        )
        for m in state.party
    )
    shown, known = state.revealed, known_areas(state)
    hazards = [site.hazards[name] for what, name in shown if what == "hazard"]
    guards = [state.guard(name) for what, name in shown if what == "patrol"]
    revealed = [(hazard.name, hazard.description) for hazard in hazards]
    revealed += [
        (guard.name, f"Last in {guard.at}." if guard.at in known else "Somewhere unexplored.") for guard in guards
    ]
    marks = [("patrol", guard.name, guard.at) for guard in guards if not guard.removed]
    marks += [("hazard", hazard.name, hazard.area) for hazard in hazards]
    hand = _shown(site, state.dealing)
    dealt = [_shown(site, each) for each in state.hands.values()] if hand else []
    played = {each.who: each for each in dealt if each and each.hand.ending}
    last = state.last_face_up
    choosing = not (state.up or state.over) and any(seat.to_act for seat in party)
    told = told or state.told
    if state.over:  # The ending may have been told in a round that does not count.
        told = [(min(round, state.rounds_played), text) for round, text in told]
    return PublicRecord(
        goal=site.goal.text,
        round=state.rounds_played,
        clock=state.clock,
        outcome=state.outcome if state.over else "",
        party=party,
        up=state.up,
        namers=tuple(state.acted[-1:] or [seat.name for seat in party]) if choosing else (),
        areas=known,
        revealed=tuple(revealed),
        room=next(((name, site.areas[name].text) for what, name in shown if what == "text"), None),
        told=tuple(told),
        hand=hand,
        last_hand=_shown(site, last if last and last.round >= state.round - 1 else None),
        players_act=state.players_act,
        played=tuple(played.values()),
        plan=players_map(site, state).plan,
        marks=tuple(mark for mark in marks if mark[2] in known),
    )


def granted(record: PublicRecord, who: object, wish: object) -> Action | None:
    """The action for a player's wish: a choice on their own hand, or the name of who goes next.

    It looks at the public record alone, so that a refusal tells them nothing.
    """
    if not record.players_act:
        return None
    if record.hand:
        return next((Choose(c) for c in record.hand.hand.choices if c == wish and who == record.hand.who), None)
    return next((NameNext(s.name) for s in record.party if s.name == wish and s.to_act and who in record.namers), None)
