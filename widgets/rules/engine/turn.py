"""The referee's turn: checks, then moves and patrols, then hazards."""

from ...basics.dice import die
from ...basics.dice_notation import read_dice
from ..mechanics.x_in_n import x_in_n
from ..model.heist import OFF_SITE
from ..ruleset import AMBUSH, MOVE_SILENTLY
from . import hazards
from .attempts import ruled_out
from .checks import resolve
from .draft import Draft, round_of
from .effects import expire
from .harm import Blow, check_survivors, strike
from .moving import land_moves
from .patrols import patrol_step
from .position import Check, Member
from .state import Trail
from .things import lies_in, take

SNEAK = Check(MOVE_SILENTLY)


def referee_turn(draft: Draft) -> None:
    site, state = draft.site, draft.state
    # Popcorn order, then anyone who is still on a long link from an earlier round.
    order = [state.member(name) for name in state.acted]
    if len(order) < len(state.party):
        order += [member for member in state.party if member.name not in state.acted]
    # What catches someone in this round does not also grind or roll on in it.
    grinding = [(member, effect) for member in state.party for effect in member.effects if effect.damage]
    rolling = list(state.rolling)
    for member in order:
        for check in member.checks:
            if check.skill != AMBUSH:
                resolve(draft, member, check)
        if member.improvising:
            draft.log("improvised", who=member.name, text=member.improvising)
    takers = [member for member in order if member.taking]
    _take(draft, takers)
    walks = land_moves(draft, order)
    _take(draft, takers)
    sweeps = patrol_step(draft, walks)
    if not state.over:
        _wander(draft)
        for member, effect in grinding:
            if member.hp > 0:
                strike(draft, member, Blow(read_dice(effect.damage)), effect.name)
        for name in rolling:
            hazards.roll_on(draft, site.hazards[name])
        for area in dict.fromkeys([member.area for member in state.party if member.area in site.hazards_at]):
            hazards.weigh(draft, area)
        hazards.strike_now(draft)
        check_survivors(draft)
        _mind_the_deadline(draft)
    draft.trips.clear()
    state.trail = Trail(state.round, sweeps, {member.name: member.area for member in state.party})
    _end_round(draft)


def _take(draft: Draft, takers: list[Member]) -> None:
    for member in takers:
        for thing in member.taking:
            if member.able and lies_in(draft.site, draft.state, thing) == member.area:
                take(draft, member, thing)


def _wander(draft: Draft) -> None:
    rules, state, table = draft.rules.wandering, draft.state, draft.site.heist.wandering
    if not (rules.on or table) or state.round % rules.every or all(m.area == OFF_SITE for m in state.party):
        return
    if not draft.test(x_in_n(rules.chance, rules.sides), draft.key("wandering"), "Wandering monster", "wandered"):
        return

    def roll(dice: str, what: str) -> int:
        return draft.roll(read_dice(dice), draft.key(f"wandering|{what}"), f"Wandering monster · {what}")

    facts: dict[str, object] = {"name": "", "number": 0, "notes": ""}
    if table:
        asks = "Wandering monster · which"
        row = table[draft.roll(die(len(table)), draft.key("wandering|which"), asks) - 1 if len(table) > 1 else 0]
        facts = {"name": row.name, "number": roll(row.number or "1", "number"), "notes": row.notes}
    draft.log("encounter", **facts, feet=roll(rules.distance, "distance"), reaction=roll(rules.reaction, "reaction"))


def _mind_the_deadline(draft: Draft) -> None:
    state, deadline = draft.state, draft.site.heist.deadline
    late = deadline and state.round >= deadline and not state.outcome and not draft.site.goal.met(state)
    if late and draft.judge(draft.key("deadline"), True, "time_up"):
        state.cause = "the deadline"
        draft.finish(False, "lost_to_time", deadline=deadline)


def _burn(draft: Draft, member: Member, light: str) -> None:
    member.fuel[light] -= 1
    if member.fuel[light] == 1:
        draft.log("light_low", who=member.name, light=light)
    elif member.fuel[light] <= 0:
        member.lit = None
        del member.fuel[light]
        draft.tell("burnt_out", who=member.name, light=light)


def _end_round(draft: Draft) -> None:
    state, lasts = draft.state, draft.rules.checks.hiding_lasts
    expire(draft)
    for member in state.party:
        if member.lit in member.fuel:
            _burn(draft, member, member.lit)
        for check in member.checks:
            if check.skill == AMBUSH:
                draft.log("ambush_missed", who=member.name, patrol=check.obstacle)
        member.checks, member.climbed, member.made, member.improvising, member.silent = [], "", (), "", False
        member.hidden = member.hidden and lasts
        if not member.feet_gone:
            member.route, member.taking, member.pace = (), (), "cautious"
            member.waved_through = member.sneaking = False
        elif member.sneaking and not member.quiet and not ruled_out(draft.site, state, member, SNEAK):
            member.checks = [SNEAK]
    if not draft.events:
        draft.log("quiet_round")
    state.acted, state.up = [], ""
    state.seen_hiding = state.seen_hiding if lasts else []
    state.rolls, state.totals, state.hands, state.answers = {}, {}, {}, {}
    if state.verdicts:  # An overrule can be played again from an earlier round than its own.
        state.verdicts = {key: ruled for key, ruled in state.verdicts.items() if round_of(key) > state.round}
    if not state.over:
        draft.next_round()
