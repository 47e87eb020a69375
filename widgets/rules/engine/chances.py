"""What a character needs for a check, itemised. Play rolls it, and the odds are worked out from it."""

from functools import partial

from ..mechanics.contract import Chance, Trial, terms
from ..mechanics.skill import Skill
from ..mechanics.x_in_n import x_in_n
from ..model.character import Character
from ..model.heist import Thing
from ..ruleset import AMBUSH, LISTEN, LOOK, PICK_POCKETS, Ruleset
from .alarm import disguise
from .position import Check, Effect, Guard, Member, Position
from .site import Site, pips

# Bonuses in percent, each with its source.
Helps = tuple[tuple[int, str], ...]


def _row(rules: Ruleset, skill: Skill, level: int) -> tuple[float, str]:
    numbers, word = rules.numbers(skill), rules.checks.level_word
    number = numbers[min(level, len(numbers)) - 1]
    if skill.values:
        return number, f"{number:g} at {word} {level}" if len(numbers) > 1 else f"{number:g}"
    counted = level if rules.checks.first_level_counts else level - 1
    cap = f", at most {skill.most}" if skill.base + counted * skill.per_level > skill.most else ""
    return number, f"{skill.base} + {counted} {word} × {skill.per_level}{cap}"


def skill_of(rules: Ruleset, character: Character, skill_id: str) -> Skill:
    """The one that is checked. Someone with no skills can still put an ear to a door."""
    return rules.played(LOOK if skill_id == LISTEN and not character.skilled_as else skill_id)


def skill_chance(
    rules: Ruleset, character: Character, skill_id: str, modifier: int = 0, victim: int = 0, helps: Helps = ()
) -> Chance:
    """A positive modifier, in the mechanic's own unit, always helps."""
    skill = skill_of(rules, character, skill_id)
    how, bonuses = skill.how, []
    for percent, why in ((character.bonuses.get(skill_id, 0), "bonus"), *helps):
        if percent:
            bonuses.append((how.points(percent, rules.hand), why))
    if modifier:
        bonuses.append((modifier, "modifier"))
    pockets = rules.pockets if skill_id == PICK_POCKETS else None
    row, stat = partial(_row, rules, skill), partial(rules.stat, character)
    level = character.skilled_as or 1
    return how.chance(Trial(row, level, tuple(bonuses), stat, rules.checks, rules.hand, pockets, victim))


def chance_for(site: Site, state: Position, member: Member, check: Check) -> Chance:
    """In a game, where effects and things help."""
    sheet, skill = member.sheet, check.skill
    if skill == AMBUSH:
        return _ambush_chance(site, state, state.guard(check.obstacle), member, check.modifier)
    helps: Helps = ()
    if member.effects or state.places or state.carried:
        things = (site.things[name] for name in state.things_of(member.name) if name in site.things)
        sources: list[Effect | Thing] = [*member.effects, *state.places.get(member.area, ()), *things]
        helps = tuple((each.percent, each.name) for each in sources if each.skill == skill and each.percent)
    numbers = sheet.level, sheet.skill_level, sheet.initiative, sheet.dexterity, sheet.bonuses.get(skill)
    key = skill, check.modifier, check.victim, helps, numbers
    if (chance := site.chances.get(key)) is None:
        chance = site.chances[key] = skill_chance(site.rules, sheet, skill, check.modifier, check.victim, helps)
    return chance


def _ambush_chance(site: Site, state: Position, guard: Guard, member: Member, modifier: int) -> Chance:
    rules = site.rules.patrols
    usual = pips(site.patrols.get(guard.name), rules, "ambush")
    stealthy = member.hidden or member.quiet or guard.heedless or disguise(site, state, guard, member)
    edge = rules.ambush_unseen - rules.ambush if stealthy and member.name not in guard.knows else 0
    return x_in_n(usual + edge + modifier, rules.sides, f"{usual}{terms((edge, 'unawares'), (modifier, 'modifier'))}")
