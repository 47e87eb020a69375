"""Setting up a check, which the skill roller and the deck dealer both do."""

from dataclasses import dataclass
from typing import Any, cast

from ...analysis.odds.skills import roll_odds
from ...basics.errors import RulesError
from ...basics.names import pick
from ...rules.actions.base import read_action
from ...rules.actions.orders import Attempt
from ...rules.engine.attempts import obstacles, ruled_out
from ...rules.engine.chances import chance_for
from ...rules.mechanics.contract import Chance, Roll
from ...rules.ruleset import SEARCH
from ..base.traits import trait
from .game_panel import GamePanel


@dataclass(frozen=True)
class Prospect:
    who: str
    chance: Chance
    obstacle: str
    ruled_out: str

    @property
    def odds(self) -> float | None:
        """Of a roll whose label does not say it."""
        return roll_odds(self.chance) if isinstance(self.chance, Roll) and "%" not in self.chance.label else None


class PartyForm(GamePanel):
    """A panel with a row of characters to pick from. It follows whoever is chosen for orders."""

    follows_focus = True

    def reset(self) -> None:
        self.picked = [self.game.state.party[0].name]
        self._followed: list[str] = []

    @property
    def who(self) -> list[str]:
        if (chosen := self.game.focus.picked(self.game.state)) != self._followed:
            self._followed, self.picked = chosen, chosen or self.picked
        names = [member.name for member in self.game.state.party]
        return [name for name in names if name in self.picked] or names[:1]

    @trait
    def characters(self) -> tuple[str, ...]:
        """Whom it is for, in the party's order."""
        return tuple(self.who)

    @characters.setter
    def _set_characters(self, names: object) -> None:
        if not (who := self.members_named(names)):
            raise RulesError("Choose at least one character.")
        self.handle_pick(who)

    @trait
    def character(self) -> str:
        """The first of `characters`. Setting it chooses that one alone."""
        return self.who[0]

    @character.setter
    def _set_character(self, name: str) -> None:
        self.handle_pick(self.members_named([name]))

    def handle_pick(self, who: list[str]) -> None:
        self.picked, self._followed = who, self.game.focus.picked(self.game.state)


class CheckForm(PartyForm):
    def reset(self) -> None:
        super().reset()
        self.form: dict[str, Any] = {}

    def skills(self) -> dict[str, str]:
        return self.game.ruleset.skill_names | {SEARCH: "Search"}

    @trait
    def skill(self) -> str:
        """The id of the skill that is checked."""
        return self._skill_in(self.form)

    @skill.setter
    def _set_skill(self, name: str) -> None:
        skills = self.skills()
        by_name = {title: key for key, title in skills.items()}
        if (skill := pick(by_name.get(str(name), name), skills, "skill")) != self.skill:
            self.handle_form("skill", skill)

    def _skill_in(self, form: dict[str, Any]) -> str:
        skills = self.skills()
        return str(form["skill"]) if form.get("skill") in skills else next(iter(skills), "")

    def _order(self, kind: str, form: dict[str, Any]) -> dict[str, Any]:
        skill = self._skill_in(form)
        given = {
            name: value for name, value in form.items() if value != "" and (name != "victim" or skill == "pick_pockets")
        }
        return given | {"kind": kind, "who": self.who, "skill": skill}

    def form_view(self) -> dict[str, Any]:
        site, state = self.game.site, self.game.state
        attempt = cast(Attempt, read_action(self._order("declare", self.form)))
        members = [state.member(name) for name in self.who]
        checks = [(member, attempt.check_for(site, state, member)) for member in members]
        return {
            "attempt": attempt,
            "skills": self.skills(),
            "obstacles": obstacles(site, state, members[0].area, attempt.skill),
            "prospects": [
                Prospect(
                    member.name,
                    chance_for(site, state, member, check),
                    check.obstacle,
                    ruled_out(site, state, member, check),
                )
                for member, check in checks
            ],
        }

    def handle_form(self, field: str, value: str) -> None:
        # A modifier and an obstacle belong to one skill: +20 means something else on a d6.
        form = {"skill": value} if field == "skill" else self.form | {field: value}
        read_action(self._order("declare", form))
        self.form = form

    def handle_check(self, kind: str, rolled: str = "", allow: bool = False, **typed: str) -> None:
        """`typed` is the fields as they stand, so that a refused value is never passed over in silence."""
        self.handle_act(**self._order(kind, self.form | typed), rolled=rolled, allow=allow)
