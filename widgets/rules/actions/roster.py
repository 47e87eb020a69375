"""Characters who join, change or leave in the middle of a game."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ...basics.errors import RulesError
from ..engine.draft import Draft
from ..engine.position import Member
from ..engine.state import State
from ..engine.things import place
from ..model.character import Character, check_party
from .base import Action


def _rename(state: State, member: Member, new: str) -> None:
    """Follow a character's new name everywhere, or with none, forget them."""
    old, member.name = member.name, new

    def followed(held: list[str] | tuple[str, ...]) -> list[str]:
        return [new if name == old else name for name in held if new or name != old]

    state.acted, state.seen_hiding = followed(state.acted), followed(state.seen_hiding)
    state.up = "".join(followed([state.up]))
    state.beaten = [replace(each, who=new) if each.who == old and new else each for each in state.beaten]
    state.short_hands = [replace(h, who=name) for h in state.short_hands for name in followed([h.who])]
    state.last_hand, state.last_face_up = (
        h if h and h.who != old else None for h in (state.last_hand, state.last_face_up)
    )
    for thing in state.things_of(old):
        place(state, thing, new, member.area)
    for other in state.party:
        other.carrying = "".join(followed([other.carrying]))
    for guard in state.guards:
        guard.knows = tuple(followed(guard.knows))
    for countdown in state.countdowns:
        countdown.caught = followed(countdown.caught)


@dataclass
class Enlist(Action, kind="enlist"):
    """Bring a sheet into the game: a new character, or a change to one who is in it. `was` is their old name."""

    while_paused: ClassVar[bool] = False
    sheet: dict[str, Any] = field(default_factory=dict)
    was: str = ""

    def apply(self, draft: Draft) -> None:
        state, sheet = draft.state, Character.read(self.sheet)
        member = state.member(self.was) if self.was else next((m for m in state.party if m.name == sheet.name), None)
        check_party([*(other.sheet for other in state.party if other is not member), sheet])
        if not member:
            state.party.append(draft.site.new_member(sheet, state.party[0].area))
            draft.tell("joined", who=sheet.name)
            return
        if member.name != sheet.name:
            draft.tell("renamed", was=member.name, who=sheet.name)
            _rename(state, member, sheet.name)
        gain = draft.rules.stat(sheet, "hit_points") - draft.rules.stat(member.sheet, "hit_points")
        member.sheet, member.hp = sheet, member.hp and max(1, member.hp + gain)
        draft.log("sheet_updated", who=sheet.name)


@dataclass
class Dismiss(Action, kind="dismiss"):
    """Take a character out of the game. What they carried is left where they were."""

    while_paused: ClassVar[bool] = False
    who: str = ""

    def apply(self, draft: Draft) -> None:
        state, member = draft.state, draft.state.member(self.who)
        if not any(other.hp for other in state.party if other is not member):
            raise RulesError(f"A game needs someone standing, and {member.name} is the last.")
        draft.tell("left", who=member.name)
        draft.let_out(member.name)
        state.party.remove(member)
        _rename(state, member, "")
