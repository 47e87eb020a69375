"""What a character can try a check on, and why one is ruled out."""

from typing import Literal

from ...basics.names import plain
from ..model.character import Character
from ..model.heist import PRIZE, Hazard
from ..ruleset import (
    AMBUSH,
    CLIMB,
    HIDE_BODY,
    LISTEN,
    LOOK,
    MOVE_SILENTLY,
    OPEN_LOCKS,
    OTHER_CHECKS,
    PICK_POCKETS,
    REMOVE_TRAPS,
    SEARCH,
    Ruleset,
)
from .chances import chance_for
from .passage import is_open_to, known_ways, passage
from .position import Check, Guard, Member, Pace, Position
from .site import Site
from .things import is_untouched, lies_in

# These are aimed at a link, which is no obstacle to them: a failure costs nothing more.
AIMED = (LISTEN, SEARCH, LOOK)


def bodies(state: Position) -> list[tuple[str, Member | Guard]]:
    """Each with its area. Nobody who is being carried is one."""
    lying: list[tuple[str, Member | Guard]] = [(guard.at, guard) for guard in state.guards if guard.body]
    for member in state.party:
        if member.body and not state.bearer_of(member):
            lying.append((member.area, member))
    return lying


def _at_hand(site: Site, state: Position, area: str, hazard: Hazard) -> bool:
    """It is in the area, on one of its links, or just past one that is open."""
    return area in (hazard.area, hazard.toward) or is_open_to(site, state, area, hazard.area)


def obstacles(site: Site, state: Position, area: str, skill: str) -> list[str]:
    """What a check can be made on, or aimed at, from an area."""
    if skill in (OPEN_LOCKS, CLIMB):
        return [way.name for way in site.ways[area].values() if skill in passage(state, way).checks]
    if skill in AIMED:
        return [way.name for way in known_ways(site, state, area) if way.name in site.links]
    if skill == REMOVE_TRAPS:
        found = (hazard for hazard in site.hazards_near(area) if state.hazards.get(hazard.name) == "found")
        return [hazard.name for hazard in found if _at_hand(site, state, area, hazard)]
    if skill == HIDE_BODY:
        return [body.name for where, body in bodies(state) if where == area and body.body == "lying"]
    if skill == PICK_POCKETS and is_untouched(state, PRIZE) and lies_in(site, state, PRIZE) == area:
        return [PRIZE]
    return []


def unable(member: Member) -> str:
    if member.able:
        return ""
    if not member.hp:
        return f"{member.name} is down."
    return f"{member.name} is held by {member.pinned_by}." if member.pinned_by else f"{member.name} is asleep."


def ruled_out(site: Site, state: Position, member: Member, check: Check, pace: Pace | None = None) -> str:
    """Why this check cannot be made, or nothing if it can. `pace` is that of a move which is not yet ordered."""
    return (
        unable(member)
        or _lacks_the_means(site, state, member, check.skill, pace or member.pace)
        or (check.obstacle and _out_of_reach(site, state, member, check))
        or (_trap_rules(site, state, check.obstacle) if check.skill == REMOVE_TRAPS else "")
    )


def barred_by_sheet(
    rules: Ruleset, sheet: Character, skill_id: str
) -> Literal["", "no Spot Trap", "no skill", "not in armour"]:
    if skill_id in (SEARCH, REMOVE_TRAPS) and rules.traps.percentile:
        return "" if sheet.spot_trap else "no Spot Trap"
    if not (skill := rules.skills.get(skill_id)):
        return ""
    if not sheet.skilled_as and skill_id != LISTEN:
        return "no skill"
    return "not in armour" if skill.no_heavy_armour and sheet.heavy_armour else ""


def _lacks_the_means(site: Site, state: Position, member: Member, skill_id: str, pace: Pace) -> str:
    rules, name = site.rules, member.name
    if lack := barred_by_sheet(rules, member.sheet, skill_id):
        return {
            "no Spot Trap": f"{name} needs Spot Trap on the party sheet to find or disarm a trap.",
            "no skill": f"{name} has no thief skills.",
            "not in armour": f"Heavy armour rules out {rules.skill_name(skill_id)} for {name}.",
        }[lack]
    if skill_id in (SEARCH, REMOVE_TRAPS) and rules.traps.percentile:
        return ""
    if not (skill := rules.skills.get(skill_id)):
        return "" if skill_id in OTHER_CHECKS else f"{rules.name} has no skill for that: {rules.skill_name(skill_id)}."
    if member.carrying and skill_id in (MOVE_SILENTLY, CLIMB):
        return f"Carrying {member.carrying} rules out {skill.name} for {name}."
    if skill_id == MOVE_SILENTLY and rules.rounds.is_loud(pace):
        return f"Nobody moves silently at a {pace} pace."
    if skill.needs_gloom and member.lit:
        return f"{skill.name} needs gloom, and {name} is holding a lit {member.lit}."
    if skill.needs_gloom and site.light(state, member.area) == "bright":
        return f"{skill.name} needs gloom, and {member.area} is brightly lit."
    return ""


def _out_of_reach(site: Site, state: Position, member: Member, check: Check) -> str:
    name, skill, obstacle = member.name, check.skill, check.obstacle
    if skill == AMBUSH:
        guard = state.guard(obstacle)
        return f"{guard.name} is out of it already." if guard.out_of_it else ""
    if obstacle in site.links and skill != HIDE_BODY:
        if not (way := site.way_from(member.area, obstacle)):
            return f"{name} is in {member.area}, and not at {obstacle}."
        through = passage(state, way)
        if through.shut == "secret" or (skill in (OPEN_LOCKS, CLIMB) and through.shut):
            return f"{obstacle} is {through.shut}."
        if skill == OPEN_LOCKS and skill not in through.checks:
            return f"{obstacle} is not locked."
    elif obstacle in site.hazards and not _at_hand(site, state, member.area, site.hazards[obstacle]):
        return f"{name} is in {member.area}, too far from {obstacle}."
    elif obstacle == PRIZE and state.prize:
        return f"{state.prize} has {site.label(PRIZE)} already."
    elif (skill == HIDE_BODY or obstacle == PRIZE) and obstacle not in obstacles(site, state, member.area, skill):
        return f"{name} is in {member.area}, where there is nothing to be done about {site.label(obstacle)}."
    for defeat in state.beaten:
        same = (defeat.who, defeat.skill) == (name, skill) and plain(defeat.obstacle) == plain(obstacle)
        if same and defeat.level >= member.sheet.skilled_as:
            return f"{obstacle} has beaten {name}, who cannot try it again until gaining a level."
    for effect in member.effects:
        if effect.bars and effect.skill == skill and plain(effect.name) == plain(obstacle):
            return f"A retry takes time: {name} can try {obstacle} again in round {effect.until + 1}."
    return ""


def _trap_rules(site: Site, state: Position, name: str) -> str:
    status = state.hazards.get(name)
    if status == "sprung":
        return f"{name} has already gone off, and no roll helps now."
    if status != "found":
        return f"{name} is safe already." if status == "safe" else "A trap has to be found before it can be removed."
    if site.rules.traps.percentile and not site.is_booby(site.hazards[name]):
        return f"{name} is a large trap, which is disarmed only on the referee's say."
    return ""


def has_check_left(site: Site, checks: list[Check], skill: str) -> bool:
    """A new check takes the place of one of its skill, and a sneak goes with an ambush as its approach."""
    if not checks:
        return True
    beside = {skill, *((AMBUSH, MOVE_SILENTLY) if skill in (AMBUSH, MOVE_SILENTLY) else ())}
    return sum(check.skill not in beside for check in checks) < site.rules.rounds.checks_per_turn


def best_at(site: Site, state: Position, members: list[Member], check: Check, busy: set[str]) -> Member:
    """Whoever is allowed the check, is not `busy` with another, and is likeliest to pass."""

    def rank(member: Member) -> tuple[bool, bool, float]:
        ease = chance_for(site, state, member, check).ease if check.skill in site.rules.skills else 0
        return bool(ruled_out(site, state, member, check)), member.name in busy, -ease

    return min(members, key=rank) if len(members) > 1 else members[0]
