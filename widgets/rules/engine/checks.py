"""How a check is rolled or dealt, and what follows from it."""

from typing import cast

from ...basics.errors import RulesError
from ..mechanics.contract import Deal, Roll
from ..mechanics.hands import Choice, Ending, Hand
from ..model.heist import PRIZE
from ..ruleset import CLIMB, HIDE, HIDE_BODY, LISTEN, MOVE_SILENTLY, OPEN_LOCKS, PICK_POCKETS, REMOVE_TRAPS, SEARCH
from .attempts import AIMED, bodies, obstacles, ruled_out
from .chances import chance_for
from .draft import Draft, Waiting
from .effects import impose
from .hazards import unlock
from .position import Check, Defeat, Effect, Member, mark
from .senses import listen, search
from .state import Dealing
from .things import take


def _title(draft: Draft, member: Member, check: Check) -> str:
    return " · ".join(filter(None, (member.name, draft.rules.skill_name(check.skill), check.obstacle)))


def resolve(draft: Draft, member: Member, check: Check) -> None:
    site, state, name, skill = draft.site, draft.state, member.name, check.skill
    if not check.allow and (reason := ruled_out(site, state, member, check)):
        draft.log("no_roll", who=name, skill=skill, obstacle=check.obstacle, why=reason)
        return
    if skill == HIDE_BODY:
        _hide_body(draft, member, check.obstacle)
        return
    chance, ending = chance_for(site, state, member, check), None
    # Whether a hand is dealt face up must not depend on a secret, such as who is hidden.
    face_up = (
        isinstance(chance, Deal) and draft.rules.hand.face_up and not (skill == HIDE and name in state.seen_hiding)
    )
    safe = skill == HIDE and member.hidden and not check.allow
    key, facts = draft.key(f"{name}|{skill}"), {"who": name, "skill": skill, "obstacle": check.obstacle}
    if safe and key not in state.hands and (state.hurried or not face_up):
        draft.log("still_hidden", who=name)
        return
    if isinstance(chance, Deal):
        if not (ending := draft.foregone(chance, key)):
            hand = _deal(draft, key, member, check, chance, face_up)
            ending = hand.ending
            facts |= {} if draft.quiet else {"hand": str(hand), "chance": str(chance)}
        passed = draft.judge(key, ending == "success", "dealt", **facts)
    else:
        draft.supply(key, check.rolled)
        passed = draft.test(cast(Roll, chance), key, lambda: _title(draft, member, check), "checked", **facts)
    if safe and not passed:
        draft.log("still_hidden", who=name)
    if check.obstacle and not passed and skill not in AIMED:
        _set_back(draft, member, check, ending)
    if skill == HIDE:
        member.hidden = passed or safe
    else:
        draft.unhide(member)
    _follow(draft, member, check, passed)


def _set_back(draft: Draft, member: Member, check: Check, ending: Ending | None) -> None:
    """A failure at an obstacle costs time, and may close it to the character."""
    rules, state = draft.rules, draft.state
    if ending == "bust" and rules.hand.bust_locks if ending else rules.played(check.skill).one_try:
        state.beaten.append(Defeat(member.name, check.skill, check.obstacle, member.sheet.skilled_as))
        draft.log("beaten", who=member.name, obstacle=check.obstacle)
    else:
        until = state.round + (rules.hand.retry_rounds if ending else 1) - 1
        impose(draft, member, Effect(check.obstacle, until, skill=check.skill, bars=True))


def _deal(draft: Draft, key: str, member: Member, check: Check, chance: Deal, face_up: bool) -> Hand:
    state = draft.state
    if (dealing := state.hands.get(key)) is None:
        hand = Hand(chance.rules, chance.target)
        dealing = state.hands[key] = Dealing(key, state.round, member.name, member.area, check, "", hand, not face_up)
        dealing.working = "" if draft.quiet else str(chance)
    for how, answer in state.answers.pop(key, ()):
        if how == "shuffle":
            dealing.hand, dealing.secret = dealing.hand.played_out(draft.player, draft.roller, f"{key}|{answer}"), True
            continue
        if not state.real_dice or how != "typed":
            dealing.hand = dealing.hand.dealt(draft.roller, key)
        if how == "secret":
            dealing.secret = True
        elif how == "choice":
            dealing.hand = dealing.hand.after(cast(Choice, answer))
        elif answer and dealing.hand.choices:
            raise RulesError("This hand is waiting for a choice, and not for a card.")
        else:
            dealing.hand = dealing.hand.entered(answer) if answer else dealing.hand.dealt(draft.roller, key)
    dealing.secret = dealing.secret or (state.hurried and not dealing.hand.finished)
    if dealing.secret:
        dealing.hand = dealing.hand.played_out(draft.player, draft.roller, key)
    elif not state.real_dice:
        dealing.hand = dealing.hand.dealt(draft.roller, key)
    if not dealing.secret and not dealing.hand.finished:
        raise Waiting(key, _title(draft, member, check))
    if not draft.quiet:
        _remember(draft, dealing)
    return dealing.hand


def _remember(draft: Draft, dealing: Dealing) -> None:
    state, hand, check = draft.state, dealing.hand, dealing.check
    state.last_hand = dealing
    tried = dealing.who, check.skill, check.obstacle
    state.short_hands = [old for old in state.short_hands if (old.who, old.check.skill, old.check.obstacle) != tried]
    if hand.ending == "short" and check.obstacle and check.skill not in AIMED:
        state.short_hands.append(dealing)
    if not dealing.secret:
        state.last_face_up = dealing
        mark(state.seen_hiding, dealing.who, check.skill == HIDE and hand.ending == "success")
        draft.tell("hand_shown", who=dealing.who, skill=check.skill, target=hand.target, hand=str(hand))


def _follow(draft: Draft, member: Member, check: Check, passed: bool) -> None:
    site, state, skill, obstacle = draft.site, draft.state, check.skill, check.obstacle
    if skill == MOVE_SILENTLY:
        member.silent = passed
    elif skill == CLIMB:
        member.climbed = obstacle if passed else ""
    elif skill == PICK_POCKETS and obstacle in obstacles(site, state, member.area, skill):
        for hazard in site.prize_traps if passed else ():
            if state.is_live(hazard.name):
                state.hazards[hazard.name] = "safe"
        take(draft, member, PRIZE)
    elif skill == REMOVE_TRAPS and obstacle in site.hazards:
        if passed:
            state.hazards[obstacle] = "safe"
        elif draft.rules.traps.percentile and draft.rules.traps.failed_disarm_fires:
            draft.trip(site.hazards[obstacle], [member], "a failed disarm")
    elif passed and skill == OPEN_LOCKS and obstacle in site.links:
        unlock(draft, member, site.links[obstacle])
    elif passed and skill in AIMED:
        aim = site.way_from(member.area, obstacle) if obstacle in site.links else None
        if skill == LISTEN:
            listen(draft, member, aim)
        else:
            search(draft, member, aim, for_traps=skill == SEARCH)


def _hide_body(draft: Draft, member: Member, name: str) -> None:
    for _, body in bodies(draft.state):
        if body.name == name:
            body.body = "hidden"
            draft.unhide(member)
            draft.log("body_hidden", who=member.name, body=name)
