"""The party sheet: add, edit and remove characters."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ...analysis.odds.party import prospects
from ...analysis.odds.skills import hand_rules
from ...authoring.merging import Conflict, renames
from ...basics.errors import RulesError
from ...basics.names import free_name, pick
from ...basics.records import Record, whole_number
from ...live.desk import Desk, game_of
from ...live.game import Game
from ...rules.actions.roster import Dismiss, Enlist
from ...rules.model.character import MOST_LEVEL, Character, check_party
from ...rules.ruleset import Ruleset
from ...storage.folders import one_writer, write_file
from ...storage.parties import party_in
from ...storage.reading import in_file
from ...storage.toml_files import MOST_BYTES
from ..base.coins import coins
from ..base.errands import Stages, meanwhile
from ..base.file_panel import FilePanel
from ..base.panel import Notice
from ..base.solving import Solving
from ..base.traits import setting, trait, yes_or_no

PART = "characters"
MOST_NAME = 80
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


def _skill_level(typed: str) -> int | None:
    word = typed.strip().lower()
    if word in ("none", "no", "-", "–", "—"):
        return 0
    return whole_number(typed, "Skill level", 0, MOST_LEVEL) if word else None


class Party(Record):
    characters: tuple[Character, ...]


class PartySheet(FilePanel[Party]):
    """On a desk it edits the stored party. Given a game, it edits a copy of that game's party."""

    template = "party_sheet"
    value_is = "party"
    show_all = setting(False, yes_or_no, "Whether characteristics that these rules never use are shown too.")

    def __init__(self, game: Game | Desk | None = None, **options: Any) -> None:
        self._source = game or Game()
        self._desk = game if isinstance(game, Desk) else None
        self._party = [member.sheet for member in self.game.state.party]
        self.expanded = ""
        self.solving = Solving(self.redraw)
        super().__init__(**options)
        self._source.watch(self.redraw)
        if self._desk:
            self._desk.library.watch(self.redraw)

    @property
    def game(self) -> Game:
        return game_of(self._source)

    @trait
    def party(self) -> list[Character]:
        """The characters on the sheet."""
        return list(self._desk.party.read() if self._desk else self._party)

    @property
    def saved(self) -> Party:
        return Party(characters=tuple(self.party))

    def broken(self) -> dict[Path, str]:
        if self._desk:
            try:
                self._desk.party.read()
            except RulesError as error:
                return {self._desk.party.path: str(error)}
        return {}

    def read_upload(self, name: str, content: bytes, broken: Path) -> Stages[Callable[[], object]]:
        def keep() -> None:
            write_file(broken, content)
            self.announce()

        yield from meanwhile(f"Reading {name}", lambda _: in_file(name)(party_in)(content))
        return keep

    def announce(self) -> None:
        if self._desk:
            self._desk.library.changed()

    def _save(self, characters: list[Character]) -> None:
        seen, mine = self.item, Party(characters=tuple(check_party(characters)))
        with one_writer(self._desk.folder) if self._desk else nullcontext():
            party = check_party(list(self.merge(seen, mine, self.saved).characters))
            if self._desk:
                for _, old, new in renames(seen, mine):
                    self._desk.party.former_names.note(old, new)
                self._desk.party.save(party)
        self._party = party
        self.versions.edited(seen, mine)
        self.announce()

    def view(self) -> dict[str, Any]:
        if broken := self.broken_files():
            return {"broken": broken, "most_bytes": MOST_BYTES, "version": self.versions.last}
        party = self.saved
        rules = self.game.ruleset
        used = used_by(rules, any(hazard.trap for hazard in self.game.heist.hazards))
        return {
            "broken": {},
            "version": self.versions.draw(party),
            "party": party.characters,
            "rules": rules,
            "skills": rules.skill_names,
            "columns": COLUMNS | {key: title for key, title in CHARACTERISTICS.items() if key in used or self.show_all},
            "all_used": len(used) == len(CHARACTERISTICS),
            "solved": (solved := self.solving.ready([rules])),
            "dealt": bool(hand_rules(rules)),
            "prospects": prospects(rules, party.characters, with_odds=solved),
            "game": self.game,
            "playing": (playing := self._playing(party)),
            "guests": [member.name for member in self.game.state.party if member.sheet not in playing.values()],
        }

    def _playing(self, party: Party) -> dict[str, Character]:
        """The open game's sheet for each character who is in it, under this name or a former one."""
        names = {character.name for character in party.characters}
        sheets = {member.name: member.sheet for member in self.game.state.party}
        playing = {name: sheet for name, sheet in sheets.items() if name in names}
        for old in [name for name in sheets if name not in names]:
            new = self._desk.party.former_names.leads_to(old) if self._desk else self.versions.name_now(0, PART, old)
            if new in names:
                playing.setdefault(new, sheets[old])
        return playing

    def _find(self, party: Party, who: str) -> Character:
        by_name = {character.name: character for character in party.characters}
        try:
            return by_name[pick(self.name_now(PART, who), by_name, "character")]
        except RulesError:
            raise Conflict(f"{who} is no longer in the party.") from None

    def handle_add(self, **sheet: Any) -> None:
        self._save([*self.item.characters, Character.read({key: value for key, value in sheet.items() if value != ""})])

    def _change(self, who: str, **changes: object) -> None:
        before = self._find(party := self.item, who)
        after = before.but(**changes)
        self._save([after if each is before else each for each in party.characters])
        if self.expanded == before.name:
            self.expanded = after.name

    def handle_edit(self, who: str, field: str, value: str | bool) -> None:
        if field == "skill_level":
            self._change(who, skill_level=_skill_level(str(value)))
        elif field == "damage":
            self._change(who, damage=whole_number(str(value).strip() or 0, "Wounds", 0, 999))
        else:
            self._change(who, **{field: value})

    def handle_bonus(self, who: str, skill: str, value: str) -> None:
        percent = whole_number(value.strip() or 0, "A bonus, in percent", -200, 200)
        bonuses = self._find(self.item, who).bonuses | {skill: percent}
        self._change(who, bonuses={key: bonus for key, bonus in bonuses.items() if bonus})

    def handle_add_loot(self, who: str, thing: str, worth: str = "") -> None:
        loot = self._find(self.item, who).loot
        if not 0 < len(thing.strip()) <= MOST_NAME:
            raise RulesError(f"Give the loot a name, of at most {MOST_NAME} characters.")
        self._change(who, loot=loot | {free_name(thing.strip(), loot): coins(worth)})

    def handle_value_loot(self, who: str, thing: str, value: str) -> None:
        self._change(who, loot=self._find(self.item, who).loot | {thing: coins(value)})

    def handle_remove_loot(self, who: str, thing: str) -> None:
        sheet = self._find(self.item, who)
        self._change(who, loot={name: worth for name, worth in sheet.loot.items() if name != thing})
        again = "Put back", "add_loot", {"who": sheet.name, "thing": thing, "worth": sheet.loot.get(thing, 0)}
        self.notice = Notice(f"{sheet.name} no longer has {thing}.", bad=False, again=again)

    def handle_expand(self, who: str) -> None:
        self.expanded = self.name_now(PART, who)

    def handle_remove(self, who: str) -> None:
        gone = self._find(party := self.item, who)
        self._save([each for each in party.characters if each is not gone])
        self.notice = Notice(f"{gone.name} has left the party.", bad=False, again=("Put back", "add", gone.brief()))

    def handle_enlist(self, who: str) -> None:
        character = self._find(party := self.saved, who)
        before = self._playing(party).get(character.name)
        self.game.act(Enlist(character.brief(), was=before.name if before else ""))

    def handle_leave_game(self, who: str) -> None:
        self.game.act(Dismiss(who))
        self.notice = Notice(f"{who} has left the open game. Undo in Play takes that back.", bad=False)

    def handle_show_all(self, value: bool) -> None:
        self.show_all = value
