"""What a trap or a hazard does to those it catches. Play rolls these formulas and the odds sum them."""

from dataclasses import dataclass

from ..errors import RulesError, plain
from ..mechanics.characteristic import characteristic_test
from ..mechanics.contract import Roll
from ..model.character import Character
from ..model.dice import Dice, read_dice
from ..model.heist import HARM_CLASSES, Hazard
from ..model.traps import Trap
from ..ruleset import Ruleset
from .draft import Play
from .site import CARE, Pace, Site
from .state import Countdown, Member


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
    working = f"{{}} + S {strength} − T {toughness} − {armour} {'leg ' * legs_only}armour"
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


def describe(trap: Trap) -> str:
    """A trap's effects in a few words."""
    parts = [
        trap.strength is not None and f"a Strength {trap.strength} attack{', legs only' * trap.legs_only}",
        trap.fall_yards and f"a fall of {trap.fall_yards} yards",
        trap.spikes is not None and f"Strength {trap.spikes} spikes",
        trap.wounds and f"{trap.wounds} damage",
        trap.crush_rounds and f"crushes in {trap.crush_rounds} trap rounds",
        trap.gas_spreads and f"spreads {trap.gas_spreads} times",
        trap.blocks and "shuts the way",
        trap.chute and "drops its victim elsewhere",
        trap.holds and "leaves its victim helpless",
        trap.condition and trap.condition + f" for {trap.condition_turns} turns" * bool(trap.condition_turns),
    ]
    return "; ".join(part for part in parts if isinstance(part, str) and part) or "no damage"


def spring(play: Play, danger: Danger, victims: list[Member], area: str, pace: Pace | None = None) -> list[Member]:
    """Set a trap off on these characters, and return those whom it catches."""
    trap, caught = danger.trap, []
    for member in victims:
        tests = danger.tests(play.rules, member.sheet, pace or member.pace)
        if tests and _avoids(play, member, danger.name, tests[0]):
            continue
        caught.append(member)
        suffer(play, member, trap, danger.name)
        if trap.spikes is not None and not (tests and _avoids(play, member, "the spikes", tests[1])):
            strike(play, member, attack(play.rules, member.sheet, trap.spikes), "the spikes")
    for dice, gas in ((trap.crush_rounds, False), (trap.gas_spreads, True)):
        if dice and (gas or caught):
            asks = f"{danger.name} · {'times that it spreads' if gas else 'rounds until it is down'}"
            left = play.roll(read_dice(dice), play.key(f"{danger.name}|countdown"), asks)
            when = (
                f"will spread {left} times"
                if gas
                else f"will be down in {left} × {play.rules.traps.round_seconds} seconds"
            )
            play.log("hazard", f"{danger.name} {when}.")
            names = [member.name for member in caught]
            play.state.countdowns.append(Countdown(danger.name, area, trap, gas, max(left, 1), names))
    return caught


def _avoids(play: Play, member: Member, what: str, chance: Roll) -> bool:
    key = play.key(f"{member.name}|avoids|{what}")
    roll = play.roll(chance.dice, key, f"{member.name} · avoid {what} ({chance.label})")
    avoided = play.state.verdicts.get(key, roll in chance.passing)
    verb = "avoids" if avoided else "is caught by"
    play.log("check", f"{member.name} {verb} {what} (rolled {roll}; {chance}).", key, avoided)
    return avoided


def suffer(play: Play, member: Member, trap: Trap, cause: str) -> None:
    member.hidden = False
    for blow in blows(play.rules, trap, member.sheet):
        strike(play, member, blow, cause)
    if trap.holds:
        hold(play, member, cause, "")
    if trap.condition:
        condition, until = trap.condition, 0
        if trap.condition_turns:
            key = play.key(f"{member.name}|{condition}")
            turns = play.roll(read_dice(trap.condition_turns), key, f"{member.name} · turns {condition}")
            # A turn is a minute, and the trap goes off as the round ends.
            condition += f" for {turns} min"
            until = play.state.round - (-turns // play.rules.rounds.minutes)
        member.conditions[condition] = until
        play.log("hazard", f"{member.name}: {condition}.")


def hold(play: Play, member: Member, cause: str, damage: str) -> None:
    member.held_by, member.held_damage = cause, damage
    member.route, member.feet_gone = (), 0
    play.log("hazard", f"{cause} holds {member.name} until freed{f', for {damage} a round' * bool(damage)}.")


def strike(play: Play, member: Member, blow: Blow, cause: str) -> None:
    roll = play.roll(blow.dice, play.key(f"{member.name}|harm|{cause}"), f"{member.name} · damage from {cause}")
    wound(play, member, blow.wounds(roll), cause, f" ({blow.working.format(roll)})")


def wound(play: Play, member: Member, wounds: int, cause: str, working: str = "") -> None:
    excess, member.hp = wounds - member.hp, max(0, member.hp - wounds)
    result = f"{member.hp} left" if member.hp else "down" + f", with a critical of {excess}" * (excess > 0)
    play.log("hazard", f"{member.name} takes {wounds} from {cause}{working}: {result}.")
    if not member.hp:
        member.route, member.feet_gone, play.state.felled_by = (), 0, cause
