"""The referee's turn: checks, then moves and patrols, then hazards."""

from dataclasses import dataclass
from typing import ClassVar

from ..engine.checks import resolve, ruled_out
from ..engine.draft import Action, Play
from ..engine.goals import check_survivors
from ..engine.hazards import hazard_step, put
from ..engine.patrols import Walks, patrol_step
from ..engine.site import Route, Way
from ..engine.state import Member, Trail
from ..errors import RulesError
from ..model.dice import die
from ..model.heist import OFF_SITE
from .orders import SNEAK, prize_at


@dataclass
class RefereeTurn(Action):
    rolls: ClassVar[bool] = True

    def apply(self, play: Play) -> None:
        state = play.state
        if state.countdowns:
            raise RulesError(f"{state.countdowns[0].name} is still counting down. Step through it first.")
        # Popcorn order, then anyone who is still on a long link from an earlier round.
        order = [state.member(name) for name in state.acted]
        if len(order) < len(state.party):
            order += [member for member in state.party if member.name not in state.acted]
        unlocked = {}
        for member in order:
            for check in member.checks:
                if resolve(play, member, check) and check.skill == "open_locks":
                    unlocked[check.obstacle] = member
        takers = [member for member in order if member.taking]
        taker = _take_prize(play, takers)
        walks = _land_moves(play, order)
        taker = taker or _take_prize(play, takers)
        sweeps = patrol_step(play, walks)
        if not state.outcome:
            _wander(play)
            hazard_step(play, walks, taker, unlocked)
            check_survivors(play)
        if not play.events:
            play.log("round", "The patrols move on, and nothing else happens.")
        state.trail = Trail(state.round, sweeps, {member.name: member.area for member in state.party})
        _end_round(play)


def _land_moves(play: Play, order: list[Member]) -> Walks:
    walks: Walks = {}
    reports: dict[str, list[str]] = {}
    for member in order:
        if member.route and member.hp > 0 and not member.held_by:
            walk, report = _walk(play, member)
            if not play.quiet:
                reports.setdefault(report, []).append(member.name)
            if walk:
                walks[member.name] = walk
    for report, names in reports.items():
        play.log("move", f"{', '.join(names)}: {report}.")
    return walks


def _walk(play: Play, member: Member) -> tuple[Route, str]:
    """Move one character. Returns the areas that they were in, or none if they were stopped."""
    site, route, gone = play.site, member.route, member.feet_gone
    walk: Route = (member.area,)
    left = site.paces[member.pace]
    member.hidden = False
    for n, end in enumerate(route):
        way = site.ways[member.area][end]
        if (way.lock or way.climb or play.state.closed) and (why := _stopped(play, member, way, gone)):
            member.route, member.feet_gone = (), 0
            return walk if n else (), f"still at {member.area}, since {why}"
        if gone + left < way.feet:
            member.route, member.feet_gone = route[n:], gone + left
            return walk, f"{member.feet_gone} of {way.feet} feet from {member.area} to {end}"
        left, gone = left - (way.feet - gone), 0
        put(play, member, end)
        walk += (end,)
    return walk, "off site" if member.area == OFF_SITE else f"now at {member.area}"


def _stopped(play: Play, member: Member, way: Way, gone: int) -> str:
    state = play.state
    if member.waved_through:
        return ""
    if way.name in state.closed:
        return f"{way.name} is blocked"
    locked = way.lock and way.name not in state.opened
    if gone or not (locked or (way.climb and member.climbed != way.name)):
        return ""
    if not play.rules.rounds.failure_stops_move:
        member.silent = False
        return ""
    return f"{way.name} is locked" if locked else "the climb failed"


def _take_prize(play: Play, takers: list[Member]) -> Member | None:
    for member in takers:
        if member.able and member.area == prize_at(play.site, play.state):
            play.state.prize, member.hidden = member.name, False
            play.tell(f"{member.name} takes the prize.", "move")
            return member
    return None


def _wander(play: Play) -> None:
    wandering = play.rules.wandering
    if wandering.on:
        key = play.key("wandering")
        roll = play.roll(die(wandering.sides), key, "Wandering monster")
        comes = play.state.verdicts.get(key, roll <= wandering.chance)
        what = "A wandering monster appears" if comes else "No wandering monster"
        play.log("patrol", f"{what} (rolled {roll}; {wandering.chance}-in-{wandering.sides}).", key, comes)


def _end_round(play: Play) -> None:
    state, lasts = play.state, play.rules.checks.hiding_lasts
    for member in state.party:
        if light := member.lit:
            member.fuel[light] -= 1
            if member.fuel[light] <= 0:
                member.lit = None
                play.tell(f"{member.name}'s {light} burns out.", "round")
        if member.conditions:
            member.conditions = {name: end for name, end in member.conditions.items() if not 0 < end <= state.round}
        member.checks, member.climbed = [], ""
        member.taking = member.silent = False
        member.hidden &= lasts
        if not member.feet_gone:
            member.route, member.pace, member.waved_through = (), "cautious", False
        elif member.sneaking and SNEAK.skill in play.rules.skills and not ruled_out(play.site, state, member, SNEAK):
            member.checks = [SNEAK]
    state.acted, state.up = [], ""
    state.rolls, state.totals, state.hands, state.verdicts = {}, {}, {}, {}
    if not state.outcome:
        state.round += 1
        state.minutes += play.rules.rounds.minutes
        if state.retry:
            state.retry = {key: round for key, round in state.retry.items() if round > state.round}
