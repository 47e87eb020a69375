"""What is being compared at this moment. Every figure on a page or in an export is worked out from one of these."""

from collections import deque
from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

from ...analysis.hands.targets import HABITS, Habit
from ...analysis.odds.comparing import MOST_RULESETS, SideBySide, side_by_side
from ...analysis.odds.endings import Outlook
from ...analysis.odds.skills import decided_by_traps, hand_rules, skill_odds
from ...basics.errors import RulesError
from ...rules.engine.goals import goal_of
from ...rules.model.character import Character
from ...rules.model.heist import Heist
from ...rules.ruleset import Ruleset
from ..base.solving import Solving
from .selection import Selection

T = TypeVar("T", bound=str)
# Most choices, such as the baseline, change no ruleset's odds.
_recent: deque[tuple[object, dict[str, list[Outlook]]]] = deque(maxlen=2 * MOST_RULESETS)


def _remembered(rules: Ruleset, levels: int, play: Habit, attempts: int, who: Character) -> dict[str, list[Outlook]]:
    question = rules.name, levels, play, attempts, who, rules
    if (odds := next((odds for asked, odds in _recent if asked == question), None)) is None:
        _recent.append((question, odds := skill_odds(rules, levels, play, attempts, who)))
    return odds


class Compared:
    def __init__(self, selection: Selection, solving: Solving) -> None:
        self.selection, self.solving, self.desk, self.form = selection, solving, selection.desk, selection.form
        self.offered = selection.catch_up()
        self.rulesets = {name: self.offered[name] for name in selection.chosen}
        self.baseline = self.choice("baseline", self.rulesets)
        self.others = [name for name in self.rulesets if name != self.baseline]
        self.subject = self.choice("subject", self.others)
        self.dealt = any(map(hand_rules, self.rulesets.values()))
        self.play, self.attempts = self.choice("play", HABITS, "best"), self.number("attempts", 1)
        own = self.desk.party.read()
        self.parties = {"yours": own} | ({"imported": selection.guests} if selection.guests else {})
        self.party = self.parties[self.choice("party", self.parties)]
        self.characters = {character.name: character for character in own or [Character("Anyone")]}
        if guest := selection.guest:
            self.characters = self.characters | {guest.name: guest}
        self.character = self.characters[self.choice("character", self.characters)]

    def choice(self, key: str, choices: Iterable[T], usual: str = "") -> T:
        """What the referee picked, while it is still on offer."""
        offered = list(choices)
        return next((each for wanted in (self.form.get(key), usual) for each in offered if each == wanted), offered[0])

    def number(self, key: str, usual: int) -> int:
        return int(self.form.get(key, usual))

    @property
    def way(self) -> tuple[Habit, int, Character]:
        """How hands are played, in how many attempts, and by whom."""
        return self.play, self.attempts, self.character

    @cached_property
    def table(self) -> SideBySide | None:
        """None while the hands are being solved."""
        if not self.solving.ready(self.rulesets.values(), self.play, self.attempts):
            return None
        return side_by_side(list(self.rulesets.values()), self.baseline, *self.way, odds_of=_remembered)

    @property
    def solved(self) -> SideBySide:
        """The table, for what cannot be done without it."""
        if not self.table:
            raise RulesError(self.solving.problem or "The odds are still being worked out.")
        return self.table

    @property
    def heist_name(self) -> str:
        return self.choice("heist", self.desk.heists.names(), self.desk.usual_heist())

    @cached_property
    def heist(self) -> Heist:
        return self.desk.heists.get(self.heist_name)

    def check_winnable(self) -> None:
        """Or a simulation would report that nobody ever wins."""
        if not goal_of(self.heist).win:
            raise RulesError(f"{self.heist.name} has no goal to win. Stock it, or give it one, under Prepare.")

    def decided_by_traps(self, name: str) -> dict[str, str]:
        """A sentence on each skill of a ruleset whose own numbers are not used."""
        rules = self.rulesets[name]
        return {
            key: f"In {name}, {played.name} is a {played.how} test at every level: "
            f"{self.character.name} has {rules.stat(self.character, played.characteristic)}."
            for key, played in rules.as_played().skills.items()
            if decided_by_traps(rules, key)
        }

    @property
    def trap_notes(self) -> list[str]:
        return [note for name in self.rulesets for note in self.decided_by_traps(name).values()]
