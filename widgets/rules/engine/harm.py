"""What a trap or a hazard does to those it catches. Play rolls these formulas and the odds sum them."""

from dataclasses import dataclass

from ...basics.dice import Dice
from ...basics.dice_notation import read_dice
from ...basics.errors import RulesError
from ...basics.names import plain
from ..mechanics.characteristic import characteristic_test
from ..mechanics.contract import Roll
from ..model.character import Character
from ..model.heist import HARM_CLASSES, Hazard
from ..model.traps import Trap
from ..ruleset import Ruleset
from .draft import Draft
from .effects import impose
from .position import Countdown, Effect, Member, Pace
from .site import CARE, Site


@dataclass(frozen=True, slots=True)
class Blow:
    """Wounds of `flat` plus or minus a roll, and never below 0."""

    dice: Dice
    flat: int = 0
    sign: int = 1
    working: str = "{}"

    def wounds(self, roll: int) -> int:
        return max(0, self.flat + self.sign * roll)


def attack(rules: Ruleset, victim: Character, strength: int, legs_only: bool = False) -> Blow:
    toughness = rules.stat(victim, "toughness")
    armour = rules.stat(victim, "leg_armour" if legs_only else "armour")
    working = f"{{}} + S {strength} − T {toughness} − {armour} {'leg armour' if legs_only else 'armour'}"
    return Blow(read_dice(rules.traps.attack_die), strength - toughness - armour, working=working)


def blows(rules: Ruleset, trap: Trap, victim: Character) -> list[Blow]:
    """What hits a victim who fails to avoid the trap, spikes aside."""
    found = []
    if trap.strength is not None:
        found.append(attack(rules, victim, trap.strength, trap.legs_only))
    if trap.fall_yards:
        per_yard = rules.traps.fall_per_yard
        working = f"{per_yard} × {trap.fall_yards} yards − {{}}"
        found.append(Blow(read_dice(rules.traps.fall_die), per_yard * trap.fall_yards, -1, working))
    if trap.wounds:
        found.append(Blow(read_dice(trap.wounds), working=f"{{}} on {trap.wounds}"))
    return found


@dataclass(frozen=True, slots=True)
class Danger:
    """A trap as it is set: `id` is its row or hazard class."""

    name: str
    id: str
    trap: Trap
    booby: bool = False
    skilled_setter: bool = False
    modifier: int = 0

    def tests(self, rules: Ruleset, victim: Character, pace: Pace) -> tuple[Roll, Roll] | None:
        """The chances to avoid the trap and then its spikes. OD&D hazards allow no roll."""
        if not rules.traps.percentile:
            return None
        traps, initiative = rules.traps, rules.stat(victim, "initiative")
        manner = CARE[pace] if self.booby else pace
        first = characteristic_test(
            "initiative",
            initiative,
            (getattr(traps, manner), manner),
            (traps.spot_trap if victim.spot_trap else 0, "Spot Trap"),
            (traps.skilled_setter if self.skilled_setter else 0, "skilled setter"),
            (self.modifier, "modifier"),
        )
        return first, first if rules.traps.spikes_use_modifiers else characteristic_test("initiative", initiative)


def danger_named(rules: Ruleset, name: str, skilled_setter: bool = False, modifier: int = 0) -> Danger:
    """A row of the trap table, or one of the hazard classes."""
    for harm in HARM_CLASSES:
        if plain(name) == plain(harm):
            trap = Trap(name=f"{harm.replace('_', '-').capitalize()} hazard", wounds=getattr(rules.hazards, harm))
            return Danger(trap.name, harm, trap, False, skilled_setter, modifier)
    trap = rules.traps.table[trap_id := rules.trap_id(name)]
    return Danger(trap.name, trap_id, trap, trap.booby, skilled_setter, modifier)


def dangers(rules: Ruleset) -> dict[str, str]:
    """Everything that `danger_named` knows, as id → name."""
    return {key: danger_named(rules, key).name for key in (*HARM_CLASSES, *rules.traps.table)}


def danger_of(site: Site, hazard: Hazard) -> Danger:
    trap = site.trap(hazard)
    if trap is None:
        if hazard.trap:
            raise RulesError(f"{hazard.name} uses the trap “{hazard.trap}”, which is not in the trap table.")
        dice = getattr(site.rules.hazards, hazard.harm) if hazard.harm else hazard.damage
        trap = Trap(name=hazard.name, wounds=dice)
    return Danger(hazard.name, hazard.trap, trap, site.is_booby(hazard), hazard.skilled_setter)


def spring(draft: Draft, danger: Danger, victims: list[Member], area: str, pace: Pace | None = None) -> list[Member]:
    """Set a trap off on these characters, and return those whom it catches."""
    trap, name, caught = danger.trap, danger.name, []
    for member in victims:
        tests = danger.tests(draft.rules, member.sheet, pace or member.pace)
        if tests and _avoids(draft, member, name, tests[0]):
            continue
        caught.append(member)
        suffer(draft, member, trap, name)
        spikes = f"the spikes of {name}"
        if trap.spikes is not None and not (tests and _avoids(draft, member, spikes, tests[1])):
            strike(draft, member, attack(draft.rules, member.sheet, trap.spikes), spikes)
    for dice, gas in ((trap.crush_rounds, False), (trap.gas_spreads, True)):
        if dice and (gas or caught):
            asks = f"{name} · {'times that it spreads' if gas else 'rounds until it is down'}"
            left = draft.roll(read_dice(dice), draft.key(f"{name}|countdown"), asks)
            seconds = draft.rules.traps.round_seconds
            draft.log("gas_released" if gas else "ceiling_released", hazard=name, left=left, seconds=seconds)
            for member in () if gas else caught:
                member.halt()
            names = [member.name for member in caught]
            draft.state.countdowns.append(Countdown(name, area, draft.state.round, trap, gas, max(left, 1), names))
    return caught


def _avoids(draft: Draft, member: Member, what: str, chance: Roll) -> bool:
    key = draft.key(f"{member.name}|avoids|{what}")
    return draft.test(chance, key, lambda: f"{member.name} · avoid {what}", "avoided", who=member.name, hazard=what)


def suffer(draft: Draft, member: Member, trap: Trap, cause: str) -> None:
    draft.unhide(member)
    for blow in blows(draft.rules, trap, member.sheet):
        strike(draft, member, blow, cause)
    if trap.holds:
        hold(draft, member, cause, "")
    if trap.condition:
        condition, until = trap.condition, 0
        if trap.condition_turns:
            key = draft.key(f"{member.name}|{condition}")
            turns = draft.roll(read_dice(trap.condition_turns), key, f"{member.name} · turns {condition}")
            # A turn is a minute, and the trap goes off as the round ends.
            condition += f" for {turns} min"
            until = draft.state.round - (-turns // draft.rules.rounds.minutes)
        impose(draft, member, Effect(condition, until))
        draft.log("afflicted", who=member.name, effect=condition)


def hold(draft: Draft, member: Member, cause: str, damage: str) -> None:
    impose(draft, member, Effect(cause, still=True, damage=damage))
    draft.log("held", who=member.name, hazard=cause, damage=damage)


def strike(draft: Draft, member: Member, blow: Blow, cause: str) -> None:
    roll = draft.roll(blow.dice, draft.key(f"{member.name}|harm|{cause}"), f"{member.name} · damage from {cause}")
    wound(draft, member, blow.wounds(roll), cause, blow.working.format(roll))


def wound(draft: Draft, member: Member, wounds: int, cause: str, working: str = "") -> None:
    facts = {"who": member.name, "wounds": wounds, "cause": cause, "working": working}
    if wounds < member.hp:
        draft.log("wounded", **facts, left=member.hp - wounds)
    else:
        # Only the percentile rules have criticals.
        critical = wounds - member.hp if draft.rules.traps.percentile else 0
        draft.log("downed", **facts, critical=critical, excess=wounds - member.hp - critical)
        draft.state.cause = cause
    set_hit_points(draft, member, max(0, member.hp - wounds))


def set_hit_points(draft: Draft, member: Member, hp: int) -> None:
    """At 0 a character is a body, and drops whomever they carried. Above it, they are on their own feet."""
    member.hp = hp
    if hp:
        member.body = ""
        if bearer := draft.state.bearer_of(member):
            bearer.carrying = ""
    else:
        member.body, member.carrying = member.body or "lying", ""
        draft.unhide(member)
        member.halt()


def check_survivors(draft: Draft) -> None:
    if not draft.state.over and not any(member.hp for member in draft.state.party):
        draft.finish(False, "all_down", cause=draft.state.cause)
