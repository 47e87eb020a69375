"""Skill checks: when one is ruled out, how it is rolled or dealt, and what follows."""

from ..mechanics.contract import Chance, Deal, Roll
from ..mechanics.hands import Hand, HandRules
from ..model.heist import OFF_SITE
from ..ruleset import SEARCH
from .chances import skill_chance
from .draft import Play, Waiting
from .patrols import forecast
from .site import Site
from .state import Check, Dealing, Member, State, attempt_key

PRIZE = "the prize"


def chance_for(site: Site, member: Member, check: Check) -> Chance:
    sheet = member.sheet
    key = (check.skill, check.modifier, check.victim, sheet.level, sheet.initiative, sheet.dexterity)
    if (chance := site.chances.get(key)) is None:
        chance = site.chances[key] = skill_chance(site.rules, sheet, check.skill, check.modifier, check.victim)
    return chance


def ruled_out(site: Site, state: State, member: Member, check: Check) -> str:
    """Why this check cannot be made, or nothing if it can."""
    rules, name = site.rules, member.name
    skill = rules.skills.get(check.skill)
    if member.hp <= 0 or member.held_by:
        return f"{name} is down." if member.hp <= 0 else f"{name} is held by {member.held_by}."
    if skill and skill.no_heavy_armour and member.sheet.heavy_armour:
        return f"Heavy armour rules out {skill.name} for {name}."
    if skill and skill.needs_gloom:
        if member.lit:
            return f"{skill.name} needs gloom, and {name} is holding a lit {member.lit}."
        if member.area != OFF_SITE and site.areas[member.area].light == "bright":
            return f"{skill.name} needs gloom, and {member.area} is brightly lit."
    if check.obstacle:
        key = attempt_key(name, check)
        if state.barred.get(key, 0) >= member.sheet.level:
            return f"{check.obstacle} has beaten {name}, who cannot try it again until gaining a level."
        if state.retry.get(key, 0) > state.round:
            return f"A retry takes time: {name} can try {check.obstacle} again in round {state.retry[key]}."
    if rules.traps.percentile and check.skill in (SEARCH, "remove_traps") and not member.sheet.spot_trap:
        return "Only a character with Spot Trap on the party sheet can find or disarm a trap."
    if check.skill == "remove_traps":
        hazard = site.hazards.get(check.obstacle)
        status = state.hazards.get(check.obstacle)
        if status == "sprung":
            return f"{check.obstacle} has already gone off, and no roll helps now."
        if status != "found":
            return "A trap has to be found before it can be removed."
        if hazard and rules.traps.percentile and not site.is_booby(hazard):
            return f"{hazard.name} is a large trap, which is disarmed only on the referee's say."
    return ""


def title(site: Site, who: str, check: Check) -> str:
    text = f"{who} · {site.rules.skill_name(check.skill)}"
    return f"{text} · {check.obstacle}" if check.obstacle else text


def resolve(play: Play, member: Member, check: Check, rolled: str = "") -> bool:
    """Make the check and apply its result. `rolled` is the referee's own roll."""
    site, state, name = play.site, play.state, member.name
    if not check.allow and (reason := ruled_out(site, state, member, check)):
        play.log("check", f"{title(site, name, check)}: no roll. {reason}")
        return False
    chance = chance_for(site, member, check)
    key, hand = play.key(f"{name}|{check.skill}"), None
    if isinstance(chance, Deal):
        hand = _deal(play, key, member, check, chance, chance.rules)
        passed = hand.ending == "success"
    elif isinstance(chance, Roll):
        asks = f"{title(site, name, check)} ({chance.label})"
        total = chance.dice.read_total(rolled) if rolled else play.roll(chance.dice, key, asks)
        passed = total in chance.passing
    if key in state.verdicts:
        passed = state.verdicts[key]
    if not play.quiet:
        how = hand or f"rolled {total}"
        play.log(
            "check", f"{title(site, name, check)}: {'passes' if passed else 'fails'} ({how}; {chance}).", key, passed
        )
    if check.obstacle and not passed:
        _set_back(play, member, check, hand)
    _follow(play, member, check, passed)
    return passed


def _set_back(play: Play, member: Member, check: Check, hand: Hand | None) -> None:
    """A failure at an obstacle costs time, and may close it to the character."""
    rules, state, key = play.rules, play.state, attempt_key(member.name, check)
    state.retry[key] = state.round + (rules.hand.retry_rounds if hand else 1)
    if hand:
        closes = hand.ending == "bust" and rules.hand.bust_locks
    else:
        by_table = check.skill in rules.skills and not (rules.traps.percentile and check.skill == "remove_traps")
        closes = by_table and rules.skills[check.skill].one_try
    if closes:
        state.barred[key] = member.sheet.level
        play.log("check", f"{member.name} cannot try {check.obstacle} again until gaining a level.")


def _deal(play: Play, key: str, member: Member, check: Check, chance: Deal, rules: HandRules) -> Hand:
    state = play.state
    dealing = state.hands.get(key)
    if dealing is None:
        secret = state.hurried or not play.rules.hand.face_up
        dealing = state.hands[key] = Dealing(key, member.name, check, str(chance), Hand(rules, chance.target), secret)
    if dealing.secret:
        dealing.hand = dealing.hand.played_out(play.player, play.roller, key)
    elif not state.real_dice:
        dealing.hand = dealing.hand.dealt(play.roller, key)
    hand = dealing.hand
    if not dealing.secret and not hand.finished:
        raise Waiting(key, title(play.site, member.name, check))
    state.last_hand = dealing
    if not dealing.secret:
        state.last_face_up = dealing
        play.tell(f"{member.name} · {play.rules.skill_name(check.skill)}, target {hand.target}: {hand}.")
    return hand


def _follow(play: Play, member: Member, check: Check, passed: bool) -> None:
    site, state, skill, obstacle = play.site, play.state, check.skill, check.obstacle
    member.hidden = passed and skill == "hide_in_shadows"
    if skill == "move_silently":
        member.silent = passed
    elif skill == "climb":
        member.climbed = obstacle if passed else ""
    elif skill == "pick_pockets" and obstacle == PRIZE:
        member.taking = True
        if passed:
            state.hazards.update(
                {
                    h.name: "safe"
                    for h in site.heist.hazards
                    if h.trigger == "prize" and state.hazards.get(h.name) != "sprung"
                }
            )
    elif skill == "remove_traps" and obstacle in site.hazards:
        if passed:
            state.hazards[obstacle] = "safe"
        elif play.rules.traps.percentile and play.rules.traps.failed_disarm_fires:
            state.fumbled[obstacle] = member.name
    elif not passed:
        return
    elif skill == "open_locks" and obstacle in site.links and obstacle not in state.opened:
        state.opened.append(obstacle)
    elif skill == SEARCH:
        found = [h.name for h in site.hazards_near(member.area) if state.hazards.get(h.name, "armed") == "armed"]
        state.hazards.update(dict.fromkeys(found, "found"))
        play.log("hazard", f"{member.name} finds {', '.join(found) or 'nothing'}.")
    elif skill == "hear_noise":
        play.log("patrol", f"{member.name} hears {'; '.join(_audible(site, state, member.area)) or 'nothing'}.")


def _audible(site: Site, state: State, area: str) -> list[str]:
    near = {area, *site.ways[area]}
    now, following = forecast(site, state, 2)
    heard = []
    for guard in state.guards:
        if guard.removed:
            continue
        if guard.at in near:
            heard.append(f"{guard.name} in {guard.at}")
        elif coming := [stop for stop in now[guard.name] if stop in near]:
            heard.append(f"{guard.name} coming into {coming[0]}")
        elif coming := [stop for stop in following[guard.name] if stop in near]:
            heard.append(f"{guard.name}, due in {coming[0]} next round")
    live = (h for h in site.hazards_near(area) if state.hazards.get(h.name, "armed") in ("armed", "found"))
    return heard + [f"danger in {hazard.area} ({hazard.name})" for hazard in live]
