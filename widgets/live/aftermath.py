"""What each character comes away with, and carrying that to the party sheet."""

from dataclasses import dataclass
from pathlib import Path

from ..basics.errors import RulesError
from ..basics.names import free_name, plain
from ..rules.engine.site import Site
from ..rules.engine.state import State
from ..rules.model.character import Character
from ..rules.model.heist import OFF_SITE, PRIZE
from ..storage.folders import one_writer, write_file
from .desk import Desk
from .game import Game


@dataclass(frozen=True)
class Share:
    """`loot` is each thing with its value. Someone who is left `inside` brings none home."""

    name: str
    damage: int
    loot: dict[str, int]
    inside: bool


def shares(site: Site, state: State) -> list[Share]:
    found = []
    for member in state.party:
        inside = member.area != OFF_SITE and not (state.outcome == "won" and (member.hp or site.goal.is_safe(member)))
        things = [name for name in state.things_of(member.name) if name in site.things and not inside]
        loot = {
            site.label(name): site.things[name].value for name in things if site.things[name].value or name == PRIZE
        }
        found.append(Share(member.name, max(0, site.rules.stat(member.sheet, "hit_points") - member.hp), loot, inside))
    return found


def _receipt(game: Game) -> Path | None:
    """It lies beside the save, out of Undo's reach, and is deleted with it."""
    return game.save.path and game.save.path.with_name(f"{game.save.path.name}.carried")


def is_carried_over(game: Game) -> bool:
    return bool((receipt := _receipt(game)) and receipt.exists())


def _after(sheet: Character, share: Share) -> Character:
    loot = dict(sheet.loot)
    for name, value in share.loot.items():
        loot[free_name(name, loot)] = value
    return sheet.but(damage=share.damage, loot=loot)


def carry_over(desk: Desk) -> list[str]:
    """Put the open game's wounds and loot on the party sheet. Returns those who are no longer on it."""
    with one_writer(desk.folder):
        desk.refresh()
        game, receipt = desk.game, _receipt(desk.game)
        if not game.state.over or game.state.replay or not receipt:
            raise RulesError("Only a game that was really played, and has ended, can be carried over.")
        if receipt.exists():
            raise RulesError("This game's wounds and loot are on the party sheet already.")
        party, strangers = {plain(sheet.name): sheet for sheet in desk.party.read()}, []
        for share in shares(game.site, game.state):
            name = share.name if plain(share.name) in party else desk.party.former_names.leads_to(share.name) or ""
            if plain(name) in party:
                party[plain(name)] = _after(party[plain(name)], share)
            else:
                strangers.append(share.name)
        write_file(receipt, b"")
        try:
            desk.party.save(list(party.values()))
        except RulesError:
            receipt.unlink()
            raise
    desk.library.changed()
    return strangers
