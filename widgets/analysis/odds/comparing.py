"""Rulesets side by side: their odds, the largest effects, and what one number does."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING, Self

from ...authoring import ruleset_edits as edits
from ...basics.errors import RulesError
from ...basics.names import free_name, pick, plain
from ...basics.records import whole_number
from ...basics.words import counted
from ...rules.engine.chances import skill_chance
from ...rules.mechanics.contract import Chance
from ...rules.model.character import MOST_LEVEL, Character
from ...rules.ruleset import PICK_POCKETS, Ruleset
from ..heists.jobs import Progress
from .endings import Outlook
from .skills import are_solved, decided_by_traps, hand_rules, outlooks, skill_odds

if TYPE_CHECKING:
    from ..hands.targets import Habit

MOST_RULESETS = 6
MOST_SWEPT = 41
GAIN, BONUS = "gain per level", "bonus at every level"


@dataclass(frozen=True)
class SideBySide:
    """`odds` is by ruleset, then skill, then level from 1. A skill that a ruleset lacks is absent.

    `own_levels` is how many levels each ruleset's own table has. `method` says how the odds were come by.
    """

    odds: dict[str, dict[str, list[Outlook]]]
    skills: dict[str, str]
    own_levels: dict[str, int]
    baseline: str
    method: str
    shown: Sequence[int]

    @property
    def levels(self) -> int:
        return len(self.shown)

    def only(self, skills: Iterable[str] | None, levels: Iterable[int] | None) -> Self:
        """Cut down for a chart, to some skills by id or name, and the levels that are then `shown`."""
        named = {plain(word): key for key, name in self.skills.items() for word in (name, key)}
        keys = [named.get(plain(each)) or pick(each, self.skills, "skill here") for each in skills or self.skills]
        shown = [whole_number(level, "A level", 1, MOST_LEVEL) for level in islice(levels or self.shown, MOST_LEVEL)]
        rows = [min(level, self.levels) - 1 for level in shown]
        odds = {
            name: {key: [columns[key][row] for row in rows] for key in keys if key in columns}
            for name, columns in self.odds.items()
        }
        return replace(self, odds=odds, skills={key: self.skills[key] for key in keys}, shown=shown)

    def depth(self, name: str) -> int:
        """The levels over which a ruleset is measured against the baseline, whatever else is being compared."""
        return max(self.own_levels[name], self.own_levels[self.baseline])

    def gaps(self, name: str) -> dict[tuple[str, int], float]:
        """By skill and row, down to that depth."""
        columns = {skill: (self.difference(name, skill) or [])[: self.depth(name)] for skill in self.skills}
        return {(skill, n): gap for skill, column in columns.items() for n, gap in enumerate(column)}

    def difference(self, name: str, skill: str) -> list[float] | None:
        mine, base = self.odds[name].get(skill), self.odds[self.baseline].get(skill)
        return [a.success - b.success for a, b in zip(mine, base, strict=True)] if mine and base else None

    def effects(self) -> list[str]:
        """A sentence on each ruleset, the one furthest from the baseline first."""
        found = []
        for name in [name for name in self.odds if name != self.baseline]:
            gaps = self.gaps(name)
            (skill, n), gap = max(gaps.items(), key=lambda cell: round(abs(cell[1]), 9), default=(("", 0), 0))
            if not gaps:
                text = f"{name} has no skill in common with {self.baseline}."
            elif abs(gap) < 1e-9:
                text = f"{name} gives the same chances as {self.baseline}."
            else:
                mine, base, mean = (self.odds[name][skill][n], self.odds[self.baseline][skill][n], fmean(gaps.values()))
                side = "above" if mean >= 0 else "below"
                text = (
                    f"{name} averages {abs(mean) * 100:.1f} points {side} {self.baseline} "
                    f"up to level {self.depth(name)}. Its widest gap is level {n + 1} {self.skills[skill]}: "
                    f"{mine.success:.0%} against {base.success:.0%}."
                )
            found.append((-abs(gap), text))
        return [text for _, text in sorted(found)]


def side_by_side(
    rulesets: Sequence[Ruleset],
    baseline: str = "",
    play: "Habit" = "best",
    attempts: int = 1,
    character: Character | None = None,
    odds_of: Callable[..., dict[str, list[Outlook]]] = skill_odds,
) -> SideBySide:
    if not rulesets:
        raise RulesError("Give at least one ruleset to compare.")
    named: dict[str, Ruleset] = {}
    for rules in rulesets:
        named[free_name(rules.name, named)] = rules
    baseline = pick(baseline, named, "ruleset in this comparison") if baseline else next(iter(named))
    levels = max(rules.levels for rules in rulesets)
    skills: dict[str, str] = {}
    for rules in (named[baseline], *rulesets):
        skills |= {key: skill.name for key, skill in rules.skills.items() if key not in skills}
    odds = {name: odds_of(rules, levels, play, attempts, character) for name, rules in named.items()}
    own_levels, how = {name: rules.levels for name, rules in named.items()}, method(rulesets, play, attempts, character)
    return SideBySide(odds, skills, own_levels, baseline, how, range(1, levels + 1))


def method(rulesets: Sequence[Ruleset], play: "Habit", attempts: int, character: Character | None) -> str:
    """All that the odds of these rulesets depend on."""
    words = f"Exact odds, for {character.name if character else 'a character with the default characteristics'}."
    if not any(map(hand_rules, rulesets)):
        return words
    from ..hands.targets import HABITS

    return f"{words} Hands: {HABITS[play].lower()}, {counted(attempts, 'attempt')}."


def sweepable(rules: Ruleset, skill: str) -> dict[str, str]:
    """The numbers that bear on a skill's chance, as key → title."""
    if decided_by_traps(rules, skill):
        return {}
    keys = [key for key in rules.played(skill).how.settings if skill == PICK_POCKETS or not key.startswith("pockets.")]
    titles = {key: str(type(getattr(rules, key.split(".")[0])).model_fields[key.split(".")[1]].title) for key in keys}
    return titles | {GAIN: GAIN.capitalize(), BONUS: BONUS.capitalize()}


def varied(rules: Ruleset, skill_id: str, number: str, value: int) -> Ruleset:
    """With one number changed. A gain or a bonus stops at the ends of what the skill's die allows."""
    if number not in (GAIN, BONUS):
        section, _, field = number.partition(".")
        return rules.variant(rules.name, **{section: {field: value}})
    if decided_by_traps(rules, skill_id):
        raise RulesError(
            f"In {rules.name}, {rules.skill_name(skill_id)} is a "
            f"{rules.played(skill_id).how} test, which no {number} changes."
        )
    skill, column = rules.skills[skill_id], edits.padded(rules, skill_id, rules.levels)
    if number == GAIN and not skill.values:
        return edits.with_skill(rules, skill_id, per_level=value)
    better = value if skill.how.step > 0 else -value
    values = [column[0] + better * n if number == GAIN else old + better for n, old in enumerate(column)]
    least, most = skill.how.bounds
    return edits.with_skill(rules, skill_id, values=[round(min(max(each, least), most), 2) for each in values])


def _swept_chances(
    rules: Ruleset, skill: str, number: str, values: Iterable[int], levels: Sequence[int], character: Character | None
) -> dict[int, list[Chance]]:
    values = list(islice(values, MOST_SWEPT + 1))
    if not 1 <= len(values) <= MOST_SWEPT:
        raise RulesError(f"A sweep takes from 1 to {MOST_SWEPT} values.")
    sheets = [(character or Character("Anyone")).but(level=level) for level in levels]
    variants = {value: varied(rules, skill, number, value) for value in values}
    return {value: [skill_chance(each, sheet, skill) for sheet in sheets] for value, each in variants.items()}


def sweep_is_ready(
    rules: Ruleset,
    skill: str,
    number: str,
    values: Iterable[int],
    levels: Sequence[int],
    play: "Habit",
    attempts: int,
    character: Character,
) -> bool:
    """Whether the sweep has no hand left to solve."""
    chances = _swept_chances(rules, skill, number, values, levels, character)
    return all(are_solved(row, play, attempts) for row in chances.values())


def sweep(
    rules: Ruleset,
    skill: str,
    number: str,
    values: Iterable[int],
    levels: Sequence[int],
    play: "Habit" = "best",
    attempts: int = 1,
    character: Character | None = None,
    progress: Progress | None = None,
) -> dict[int, list[Outlook]]:
    """For each value of the number, the skill's odds at each of these levels."""
    chances, curve = _swept_chances(rules, skill, number, values, levels, character), {}
    for n, (value, row) in enumerate(chances.items()):
        if progress:
            progress(n / len(chances))
        curve[value] = outlooks(row, play, attempts)
    return curve
