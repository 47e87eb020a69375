"""Putting characters, patrols and areas under effects, and ending them."""

from dataclasses import dataclass, field, replace

from ...basics.errors import RulesError
from ...basics.names import pick, plain
from ...basics.records import Name
from ..engine.draft import Draft
from ..engine.effects import USUAL, Bearer, effects_on, impose, lift
from ..engine.position import Effect
from ..model.character import Bonus
from ..model.heist import Lighting
from .base import Action, Points


@dataclass
class _OnBearers(Action):
    name: Name = ""
    who: list[str] = field(default_factory=list)
    patrol: str = ""
    area: str = ""

    def bearers(self, draft: Draft) -> dict[str, Bearer]:
        """The patrol, the area, or else these characters or the whole party."""
        if self.patrol:
            return {(guard := draft.state.guard(self.patrol)).name: guard}
        if self.area:
            return {(area := pick(self.area, draft.site.areas, "area")): area}
        return {member.name: member for member in (draft.state.members(self.who) if self.who else draft.state.party)}


@dataclass
class Affect(_OnBearers, kind="affect"):
    """Put characters, a `patrol` or an `area` under an effect for some `rounds`, or with none, until it is ended.

    "invisible", "disguised", "silenced", "asleep" and "lamps out" do what they say. The other fields add to that,
    or make a new one: a `heedless` patrol discovers nobody, and `percent` adds to `skill`. It is secret unless told.
    """

    rounds: Points = 0
    unnoticed: bool = False
    still: bool = False
    heedless: bool = False
    skill: str = ""
    percent: Bonus = 0
    light: Lighting | None = None
    tell: bool = False

    def apply(self, draft: Draft) -> None:
        if not self.name:
            raise RulesError("Give the effect a name.")
        if bool(self.skill) != bool(self.percent):
            raise RulesError("A bonus needs both a skill and a percentage.")
        usual = next((each for name, each in USUAL.items() if plain(name) == plain(self.name)), Effect(self.name))
        effect = replace(
            usual,
            until=draft.state.round + self.rounds - 1 if self.rounds else 0,
            secret=not self.tell,
            unnoticed=usual.unnoticed or self.unnoticed,
            still=usual.still or self.still,
            heedless=usual.heedless or self.heedless,
            skill=self.skill and draft.rules.skill_id(self.skill),
            percent=self.percent,
            light=self.light or usual.light,
        )
        for bearer in (bearers := self.bearers(draft)).values():
            impose(draft, bearer, effect)
        (draft.tell if self.tell else draft.log)("affected", on=list(bearers), effect=effect.name, rounds=self.rounds)


@dataclass
class EndEffect(_OnBearers, kind="end_effect"):
    def apply(self, draft: Draft) -> None:
        bearers = self.bearers(draft).values()
        name = pick(self.name, {effect.name: 0 for each in bearers for effect in effects_on(draft, each)}, "effect")
        for bearer in bearers:
            lift(draft, bearer, lambda effect: effect.name == name)


@dataclass
class Free(Action, kind="free"):
    """Free someone who is held, or with `condition`, end that instead."""

    who: str = ""
    condition: str = ""

    def apply(self, draft: Draft) -> None:
        member = draft.state.member(self.who)
        if self.condition:
            EndEffect(self.condition, [member.name]).apply(draft)
        elif held := [effect.name for effect in member.effects if effect.still]:
            member.effects = tuple(effect for effect in member.effects if not effect.still)
            draft.log("freed", who=member.name, of=held)
        else:
            raise RulesError(f"Nothing is holding {member.name}.")
