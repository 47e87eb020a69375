"""The party sheet: add, edit and remove characters."""

from typing import Any

from ...live.desk import Desk, game_of
from ...live.game import Game
from ...rules.actions.corrections import Enlist
from ...rules.errors import pick
from ...rules.model.character import Character, check_party
from ...rules.ruleset import Ruleset
from ..base.panel import Notice, Panel

COLUMNS = {"level": "Level or HD", "hit_points": "Hit points", "heavy_armour": "Heavy armour"}
CHARACTERISTICS = {
    "initiative": "Initiative",
    "dexterity": "Dexterity",
    "toughness": "Toughness",
    "armour": "Armour points",
    "leg_armour": "Leg armour",
    "spot_trap": "Spot Trap",
    "set_trap": "Set Trap",
}


def used_by(rules: Ruleset, site_has_traps: bool) -> set[str]:
    """The characteristics that can matter in a game."""
    if rules.traps.percentile:
        return set(CHARACTERISTICS)
    used = {
        option
        for skill in rules.skills.values()
        for option in skill.how.options().values()
        if option in CHARACTERISTICS
    }
    return used | ({"toughness", "armour", "leg_armour"} if site_has_traps else set())


class PartySheet(Panel):
    """On a desk it edits the stored party. Given a game, it edits a copy of that game's party."""

    template = "party_sheet"

    def __init__(self, game: Game | Desk | None = None) -> None:
        self._source = game or Game()
        self._party = [member.sheet for member in self.game.state.party]
        self.show_all = False
        super().__init__()
        self._source.watch(self.redraw)

    @property
    def game(self) -> Game:
        return game_of(self._source)

    @property
    def party(self) -> list[Character]:
        return self._source.party.read() if isinstance(self._source, Desk) else self._party

    def _save(self, party: list[Character]) -> None:
        self._party = check_party(party)
        if isinstance(self._source, Desk):
            self._source.party.save(party)
            self._source.library.changed()

    def view(self) -> dict[str, Any]:
        rules = self.game.ruleset
        used = used_by(rules, any(hazard.trap for hazard in self.game.heist.hazards))
        return {
            "party": self.party,
            "rules": rules,
            "columns": COLUMNS | {key: title for key, title in CHARACTERISTICS.items() if key in used or self.show_all},
            "all_used": len(used) == len(CHARACTERISTICS),
            "game": self.game,
            "playing": {member.name: member.sheet for member in self.game.state.party},
        }

    def _find(self, party: list[Character], who: str) -> int:
        names = [character.name for character in party]
        return names.index(pick(who, names, "character"))

    def on_add(self, **sheet: Any) -> None:
        self._save([*self.party, Character.read({key: value for key, value in sheet.items() if value != ""})])

    def on_edit(self, who: str, field: str, value: str | bool) -> None:
        party = list(self.party)
        at = self._find(party, who)
        party[at] = party[at].but(**{field: value})
        self._save(party)

    def on_remove(self, who: str) -> None:
        party = list(self.party)
        gone = party.pop(self._find(party, who))
        self._save(party)
        self.notice = Notice(f"{gone.name} has left the party.", bad=False, again=("Put back", "add", gone.brief()))

    def on_enlist(self, who: str) -> None:
        self.game.act(Enlist(self.party[self._find(self.party, who)].brief()))

    def on_show_all(self, value: bool) -> None:
        self.show_all = value
