"""The count that follows a discovery: the alarm, the gathering and the attack."""

from dataclasses import dataclass, replace

from ..model.heist import OFF_SITE
from .draft import Draft
from .passage import patrol_path
from .position import Alarm, Guard, Member, Position
from .site import Site


def disguise(site: Site, state: Position, guard: Guard, member: Member) -> str:
    """The effect or the thing that keeps this patrol from noticing a character, if any."""
    betrayed = member.lit and site.rules.patrols.light_always_seen
    for effect in member.effects:
        if effect.unnoticed or (effect.unseen and not betrayed):
            return effect.name
    for thing, carrier in state.carried.items():
        if carrier == member.name and thing in site.things and site.things[thing].fools == guard.name:
            return thing
    return ""


def count(draft: Draft) -> None:
    """After the patrols have moved."""
    state, delays = draft.state, draft.rules.alarm
    if alarm := state.alarm:
        if state.round == alarm.round + delays.gather_after:
            missing = [guard.name for guard in state.guards if not guard.heedless and guard.at != alarm.area]
            draft.log("gathered", area=alarm.area, missing=missing)
        return
    for guard in state.guards:
        if guard.saw and not guard.heedless and state.round >= guard.saw + delays.raise_after:
            state.alarm, state.alarmed = Alarm(guard.at, state.round, guard.name), True
            draft.log("alarm_raised", patrol=guard.name, area=guard.at)
            for each in state.guards:
                if any(effect.dozing for effect in each.effects):
                    draft.log("woken", patrol=each.name)
                each.saw, each.effects = 0, tuple(e for e in each.effects if not (e.post or e.dozing))
            return


def exposed(site: Site, state: Position, guard: Guard, area: str) -> list[Member]:
    """Who is “still there” for an alarm that this patrol raised in an area, with those in that area first."""
    found = [
        member
        for member in state.party
        if member.hp > 0
        and (member.area == area or (site.rules.alarm.pursuit and member.area != OFF_SITE and not member.hidden))
        and not disguise(site, state, guard, member)
    ]
    return sorted(found, key=lambda member: member.area != area)


def _in_reach(site: Site, state: Position, guard: Guard, area: str) -> bool:
    """Only a door that is shut against it keeps a patrol from someone. It does not need a stair to shoot."""
    untouched = Position()
    return area == guard.at or not (
        patrol_path(site, untouched, guard, guard.at, area) and not patrol_path(site, state, guard, guard.at, area)
    )


def run_out(draft: Draft) -> str:
    """Attack, wait or stand down, once the count has ended. On standing down, returns the area to look over."""
    site, state, alarm = draft.site, draft.state, draft.state.alarm
    if not alarm or state.round < alarm.round + draft.rules.alarm.attack_after:
        return ""
    guard = state.guard(alarm.by)
    if not guard.heedless and (caught := exposed(site, state, guard, alarm.area)):
        if state.outcome:  # The fight is being played out.
            return ""
        away = guard.post or guard.at != alarm.area
        if away or not (caught := [member for member in caught if _in_reach(site, state, guard, member.area)]):
            draft.log("attack_waits", patrol=guard.name, shut_out=not guard.post and not away)
            return ""
        if draft.judge(draft.key("attack"), True, "attacked", patrol=guard.name, who=[m.name for m in caught]):
            state.cause, area = guard.name, caught[0].area
            if patrol_path(site, state, guard, guard.at, area):  # If play goes on, the fight is there.
                guard.at, state.alarm = area, replace(alarm, area=area)
            draft.finish(False, "lost_to_attack", patrol=guard.name, area=area)
            return ""
    stand_down(state)
    draft.log("alarm_over", area=alarm.area)
    return alarm.area


def stand_down(state: Position) -> None:
    state.alarm = None
    for guard in state.guards:
        guard.forget()


@dataclass(frozen=True)
class Ladder:
    """The count as it stands: who keeps it and where, each rung's round, and how many rungs are reached."""

    alarm: Alarm | None
    rungs: dict[str, int]
    reached: int


def _back_by(state: Position, guard: Guard, area: str) -> int:
    """The first round that a patrol can begin in an area and free to attack, if no door is shut against it."""
    free = max([state.round, *(effect.until + 1 for effect in guard.effects if effect.post or effect.still)])
    return free if (guard.post or guard.at) == area else free + 1


def ladder(site: Site, state: Position) -> Ladder:
    delays = site.rules.alarm
    watcher = min((guard for guard in state.guards if guard.saw), key=lambda guard: guard.saw, default=None)
    alarm = state.alarm or (watcher and Alarm(watcher.at, watcher.saw + delays.raise_after, watcher.name))
    if not alarm:
        return Ladder(None, dict.fromkeys(("seen", "raised", "gathered", "combat"), 0), 0)
    gather, attack = alarm.round + delays.gather_after, alarm.round + delays.attack_after
    for guard in state.guards if state.alarm and not state.playing_on else ():
        if guard.name == alarm.by and not guard.heedless:
            attack = max(attack, _back_by(state, guard, alarm.area))
    rungs = {"seen": alarm.round - delays.raise_after, "raised": alarm.round, "gathered": gather, "combat": attack}
    fought = state.outcome == "lost" and state.round >= attack
    return Ladder(alarm, rungs, 1 if not state.alarm else 4 if fought else 2 if state.round <= gather else 3)
