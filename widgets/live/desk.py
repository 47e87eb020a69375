"""The referee's desk: the data folder's games, party, heists and rulesets, and the game that is open."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

from ..basics.errors import Forbidden, RulesError
from ..basics.names import free_name, plain
from ..rules.actions.table import Switch
from ..rules.model.character import Character
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from ..storage.folders import data_folder
from ..storage.games import Games, Listing
from ..storage.heists import SAMPLE, Heists, as_heist
from ..storage.parties import PartyFile
from ..storage.rulesets import BASE, Rulesets, as_ruleset
from ..storage.saves import Busy, Save
from .game import Game
from .history import History, history_of, real_games
from .watchers import Watched


class Desk(Watched):
    """It opens on the game played last. Watch it for the game, and its `library` for everything else."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        super().__init__()
        self.folder = Path(folder).expanduser().absolute() if folder else data_folder()
        self.games, self.party = Games(self.folder), PartyFile(self.folder)
        self.heists, self.rulesets = Heists(self.folder), Rulesets(self.folder)
        self.library = Watched()
        self.problem = ""
        self._game: Game | None = None
        self._locked_out = False

    @property
    def game(self) -> Game:
        if self._game is None:
            self._game = self._first_game()
            self._game.watch(self.changed)
        return self._game

    @property
    def game_id(self) -> str:
        return self.game.save.path.stem if self.game.save.path else ""

    @contextmanager
    def looked_at_once(self) -> Iterator[None]:
        """For a drawing, which asks about the heists and rulesets many times, and saves none."""
        with self.heists.files.looked_at_once(), self.rulesets.files.looked_at_once():
            yield

    def usual_rules(self) -> str:
        """The name of the open game's ruleset, if there is one and it is still to be had."""
        name = self.rulesets.current_name(self._game.ruleset.name) if self._game else BASE
        return name if name in self.rulesets.names() else BASE

    def usual_heist(self) -> str:
        name = self.heists.current_name(self._game.heist.name) if self._game else SAMPLE
        return name if name in self.heists.names() else SAMPLE

    def _first_game(self, patience: float = 5) -> Game:
        self._locked_out = False
        for game_id in self.games.ids():
            try:
                return Game.of(self.games.open(game_id, patience))
            except Busy as error:
                self._locked_out = True
                return self._stand_in(
                    Game(name="Waiting for your game"), f"{error} This page opens it once it is free."
                )
            except RulesError as error:
                self.problem = self.problem or str(error)
        sample = Game()
        try:
            return Game.of(self.games.add(sample.save))
        except RulesError as error:
            return self._stand_in(sample, str(error))

    def _stand_in(self, game: Game, why: str) -> Game:
        """It can be looked at, but nothing may seem to be played that is not being saved."""
        self.problem = why
        game.save.refuse_writes(why)
        return game

    def refresh(self) -> None:
        """Catch up with other tabs, or open the game that was locked."""
        if not self._locked_out:
            self.game.refresh()
            return
        game = self._first_game(patience=0)
        if not self._locked_out:
            self._open(game)

    def _open(self, game: Game) -> None:
        if self._game:
            self._game.unwatch(self.changed)
        self._game, self.problem = game, ""
        self._locked_out = False
        game.watch(self.changed)
        self.changed()

    def resume(self, game_id: str) -> None:
        game = Game.of(self.games.open(game_id))
        self.games.touch(game_id)
        self._open(game)

    def keep(self, save: Save) -> None:
        """Store a game that is in memory, and open it."""
        self._open(Game.of(self.games.add(save)))

    def history(self, heist: Heist, party: list[Character], listings: list[Listing]) -> History:
        """Of the party at this site. A site or a character that has been renamed since is still the same one."""
        names = {plain(character.name): character.name for character in party}
        site_now = cache(self.heists.current_name)

        def who_now(name: str) -> str:
            return names.get(plain(name)) or names.get(plain(self.party.former_names.leads_to(name) or ""), "")

        with self.heists.files.looked_at_once():
            site = plain(site_now(heist.name))
            there = [each for each in real_games(listings) if plain(site_now(each.heist)) == site]
        return history_of(self.games, there, cache(who_now))

    def start(
        self,
        heist: Heist | str,
        rules: Ruleset | str,
        seed: int | None = None,
        allow: bool = False,
        expected: bool | None = None,
    ) -> None:
        """A site that `expected` the party has more patrols. Left out, it does if they have raised its alarm before."""
        heist, rules, party, listings = as_heist(heist), as_ruleset(rules), self.party.read(), self.games.listings()
        history = self.history(heist, party, listings)
        if history.lost and rules.rounds.loss_closes_site and not allow:
            raise Forbidden(f"This party lost at {heist.name} (“{history.lost}”), so it cannot start there again.")
        name = free_name(heist.name, (listing.name for listing in listings))
        game = Game(heist, party, rules, seed, name=name, beaten=history.beaten)
        # How the table likes to play goes on from one game to the next.
        last = next((each.state for each in real_games(listings)), None)
        if last and (last.real_dice or last.players_act):
            game.act(Switch(last.real_dice, last.players_act))
        if (history if expected is None else replace(history, expected=expected)).adds_patrols(heist):
            from ..authoring.reinforcements import reinforcements

            game.act(*reinforcements(game.site, game.state.seed))
        self.keep(game.save)

    def rename(self, game_id: str, name: str) -> None:
        if game_id == self.game_id:
            self.game.rename(name)
            return
        with closing(self.games.open(game_id)) as save:
            Game.of(save).rename(name)
        self.games.touch(self.game_id)

    def delete(self, game_id: str) -> None:
        if game_id != self.game_id:
            self.games.delete(game_id)
            return
        self.game.save.close()  # Windows will not delete an open file.
        try:
            self.games.delete(game_id)
        finally:
            self._open(self._first_game())


def game_of(source: Desk | Game) -> Game:
    return source.game if isinstance(source, Desk) else source
