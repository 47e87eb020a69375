"""The hazard step: which of a site's hazards go off, and on whom."""

from collections.abc import Collection
from itertools import pairwise

from ..model.dice import read_dice
from ..model.heist import OFF_SITE, TRIGGERS, Hazard
from .draft import Play
from .harm import Blow, danger_of, hold, spring, strike
from .patrols import Walks
from .site import Site
from .state import Member


def hazard_step(play: Play, walks: Walks, taker: Member | None, unlocked: dict[str, Member]) -> None:
    """`unlocked` has who opened each lock this round."""
    site, state = play.site, play.state
    for member in state.party:
        if member.held_damage and member.hp > 0:
            strike(play, member, Blow(read_dice(member.held_damage)), member.held_by)
    for name in tuple(state.rolling):
        _roll_on(play, site.hazards[name])
    for name, who in state.fumbled.items():
        if state.hazards.get(name) in ("armed", "found"):
            _offer(play, site.hazards[name], [m for m in state.party if m.name == who], "a failed disarm", walks)
    state.fumbled = {}

    near: dict[str, Hazard] = {}
    for walk in {walks.get(member.name) or (member.area,): None for member in state.party}:
        for area in walk:
            for hazard in site.hazards_at.get(area, ()):
                near[hazard.name] = hazard
    if taker:
        near |= {hazard.name: hazard for hazard in site.heist.hazards if hazard.trigger == "prize"}
    for hazard in near.values():
        if state.hazards.get(hazard.name, "armed") in ("armed", "found"):
            victims = _victims(play, hazard, walks, taker, unlocked)
            if victims or (taker and hazard.trigger == "prize"):
                _offer(play, hazard, victims, hazard.cue or TRIGGERS[hazard.trigger], walks)


def _victims(
    play: Play, hazard: Hazard, walks: Walks, taker: Member | None, unlocked: dict[str, Member]
) -> list[Member]:
    """Whom the hazard's trigger catches this round."""
    state, area, trigger = play.state, hazard.area, hazard.trigger
    if trigger == "referee" or (trigger == "prize" and not taker):
        return []
    there = [member for member in state.party if member.area == area]
    if trigger == "prize" and taker:
        leaving = [member for member in state.party if walks.get(member.name, ())[:1] == (area,)]
        return [taker] if play.site.is_booby(hazard) else list({m.name: m for m in there + leaving}.values())
    if trigger == "weight":
        return there if len(there) >= hazard.creatures else []
    movers = [(state.member(name), walk) for name, walk in walks.items() if area in walk]
    if trigger == "sound":
        noisy = [member for member, _ in movers if not member.silent]
        return noisy and there + [member for member in noisy if member.area != area]
    if hazard.toward and trigger in ("door", "trip_wire"):
        ends = {area, hazard.toward}
        victims = [member for member, walk in movers if any({a, b} == ends for a, b in pairwise(walk))]
        way = play.site.ways[area].get(hazard.toward)
        if trigger == "door" and way and way.name in unlocked:
            return [unlocked[way.name]]
    else:
        victims = [member for member, walk in movers if area in walk[1:]]
    return victims[:1] if trigger == "door" or play.site.is_booby(hazard) else victims


def _offer(play: Play, hazard: Hazard, victims: list[Member], why: str, walks: Walks) -> None:
    key = play.key(f"{hazard.name}|fires")
    fires = play.state.verdicts.get(key, True)
    verb = "goes off" if fires else "does not go off"
    play.log("hazard", f"{hazard.name} {verb} in {hazard.area}: {why.rstrip('.')}.", key, fires)
    if fires:
        came_from = (a for walk in walks.values() for a, b in pairwise(walk) if b == hazard.area)
        set_off(play, hazard, victims, next(came_from, ""))


def set_off(play: Play, hazard: Hazard, victims: list[Member], came_from: str = "") -> None:
    site, state = play.site, play.state
    state.hazards[hazard.name] = "sprung"
    if hazard.description:
        play.log("hazard", hazard.description)
    trap = site.trap(hazard)
    way = site.ways[hazard.area].get(hazard.toward or came_from)
    if (hazard.blocks or (trap and trap.blocks)) and way and way.name not in state.closed:
        state.closed.append(way.name)
        play.log("hazard", f"{way.name} is blocked.")
    _catch(play, hazard, victims)
    for member in victims:
        # Someone who was on their way past is held where the hazard is.
        if member.held_by == hazard.name and member.area != hazard.area and not hazard.chute_to:
            put(play, member, hazard.area)
    if hazard.rolls_through:
        state.rolling[hazard.name] = 0
        _roll_on(play, hazard, spared=[member.name for member in victims])


def _catch(play: Play, hazard: Hazard, victims: list[Member]) -> None:
    danger = danger_of(play.site, hazard)
    for member in spring(play, danger, [member for member in victims if member.hp > 0], hazard.area):
        if hazard.holds:
            hold(play, member, hazard.name, danger.trap.wounds)
        if hazard.chute_to:
            put(play, member, hazard.chute_to)
            play.log("hazard", f"{member.name} lands in {hazard.chute_to}.")


def _roll_on(play: Play, hazard: Hazard, spared: Collection[str] = ()) -> None:
    """Move a rolling hazard, such as a boulder, one round along its way."""
    state, rounds = play.state, play.rules.rounds
    before = state.rolling.pop(hazard.name)
    after = before + hazard.inches * rounds.feet_per_inch
    distance, reached = 0, []
    for a, b in pairwise((hazard.area, *hazard.rolls_through)):
        way = play.site.ways[a].get(b)
        distance += way.feet if way else rounds.link_feet
        if before < distance <= after:
            reached.append(b)
    if distance > after:
        state.rolling[hazard.name] = after
    if reached:
        play.log("hazard", f"{hazard.name} rolls through {', '.join(reached)}.")
        _catch(play, hazard, [m for m in state.party if m.area in reached and m.name not in spared])


def put(play: Play, member: Member, area: str) -> None:
    member.escaped = area == OFF_SITE and (member.escaped or member.area != OFF_SITE)
    member.area, member.route, member.feet_gone, member.hidden = area, (), 0, False
    play.state.visit(area)


def carried_over(site: Site) -> list[str]:
    """How this ruleset treats the hazards that were written for the other trap rules."""
    rules, hazards = site.rules, site.heist.hazards
    foreign = [hazard.name for hazard in hazards if bool(hazard.trap) != rules.traps.percentile]
    own_rows = [hazard.name for hazard in hazards if hazard.trap and hazard.trap not in rules.traps.table]
    if rules.traps.percentile:
        how = "OD&D damage stays. An Initiative test avoids each, and finding one needs Spot Trap."
    else:
        how = (
            "Trap-table damage stays, with default Toughness and armour where a sheet has none. "
            "No test avoids them; a search finds them and Remove Traps disarms them."
        )
    notes = [(foreign, how), (own_rows, f"{rules.name} has no such trap, so the heist's own copy is used.")]
    return [f"{', '.join(names[:6])}{'…' * (len(names) > 6)}: {text}" for names, text in notes if names]
