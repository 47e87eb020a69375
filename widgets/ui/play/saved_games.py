"""Starting, listing, resuming, renaming, deleting, exporting and importing games."""

from datetime import datetime
from functools import partial
from typing import Any

from ...analysis.heists.jobs import Progress
from ...analysis.workers.apart import answer_apart
from ...authoring.heist_words import size_words
from ...authoring.trap_words import carried_over
from ...basics.errors import RulesError
from ...live.desk import Desk
from ...live.game import playable
from ...storage import game_files, pictures
from ...storage.folders import drafting, slug
from ...storage.games import Listing
from ...storage.heists import Heists
from ...storage.reading import in_file
from ...storage.rulesets import Rulesets
from ..base.background import Background
from ..base.errands import Errand, ErrandPanel, meanwhile
from ..base.leisure import Chore, Leisure
from ..base.panel import Download, Notice
from ..base.traits import trait
from ..maps.overlay import SiteMap
from ..maps.site_map import site_map

GAMES_AT_ONCE = 20


class SavedGames(ErrandPanel):
    template = "saved_games"
    value_is = "game_name"

    def __init__(self, desk: Desk | None = None, **options: Any) -> None:
        self.desk = desk or Desk()
        self.choice = {"heist": self.desk.game.heist.name, "rules": self.desk.game.ruleset.name}
        self.deleting = ""
        self.expected = True
        self.listed = GAMES_AT_ONCE
        self.leisure = Leisure(self.redraw)
        self.mapping: Background[SiteMap] = Background(self.redraw)
        super().__init__(**options)
        self.desk.watch(self.redraw)
        self.desk.library.watch(self.redraw)

    @trait
    def game_name(self) -> str:
        """The name of the game that is open."""
        return self.desk.game.name

    @trait
    def heist(self) -> str:
        """The heist for a new game."""
        return self._on_offer("heist", self.desk.heists)

    @heist.setter
    def _set_heist(self, name: str) -> None:
        self.handle_choose("heist", self.desk.heists.get(str(name)).name)

    @trait
    def rules(self) -> str:
        """The ruleset for a new game."""
        return self._on_offer("rules", self.desk.rulesets)

    @rules.setter
    def _set_rules(self, name: str) -> None:
        self.handle_choose("rules", self.desk.rulesets.get(str(name)).name)

    def _on_offer(self, key: str, library: Heists | Rulesets) -> str:
        name, names = library.current_name(self.choice[key]), library.names()
        return name if name in names else names[0]

    def _games(self, ids: list[str]) -> list[Listing]:
        """Those on show, and such older ones as have been read. The rest bear only on who a site expects."""
        games, older = self.desk.games, ids[self.listed :]
        return [*map(games.listing, ids[: self.listed]), *filter(None, map(games.last_listing, older))]

    def _chores(self, ids: list[str]) -> list[Chore]:
        games, heists, rulesets = self.desk.games, self.desk.heists, self.desk.rulesets
        return [
            *(partial(games.listing, game_id) for game_id in ids if not games.last_listing(game_id)),
            *(partial(store.build, entry) for store in (heists, rulesets) for entry in store.files.unopened()),
        ]

    def view(self) -> dict[str, Any]:
        ids = self.desk.games.ids()
        with self.desk.looked_at_once():
            view = self._view(self._games(ids))
        self.leisure.see_to(self._chores(ids))
        return view | {"older": len(ids) - self.listed}

    def _view(self, games: list[Listing]) -> dict[str, Any]:
        desk = self.desk
        heists, rulesets = desk.heists.names(), desk.rulesets.names()
        self.choice = {"heist": self.heist, "rules": self.rules}
        view: dict[str, Any] = {
            "heists": heists,
            "rulesets": rulesets,
            "games": games[: self.listed],
            "current": desk.game_id,
            "when": lambda played: f"{datetime.fromtimestamp(played):%d %b %Y, %H:%M}",
            "most": game_files.MOST_BYTES,
            "site": None,
            "rules_differ": False,
            "problems": desk.heists.files.problems + desk.rulesets.files.problems,
        }
        try:
            site = playable(desk.heists.get(self.choice["heist"]), desk.rulesets.get(self.choice["rules"]))
            view |= {"site": site, "notes": carried_over(site), "party": (party := desk.party.read())}
            view["in_brief"] = size_words(site)
            # A large site with no plan takes a second to lay out.
            view["map"] = self.mapping.answer(site.heist, lambda _: site_map(site))
            view["expects"] = desk.history(site.heist, party, games).adds_patrols(site.heist)
            view["rules_differ"] = site.rules != desk.game.ruleset
            view["problems"] += site.problems()
        except RulesError as error:
            view |= {"site": None, "problems": [*view["problems"], str(error)]}
        return view

    def handle_choose(self, what: str, value: str) -> None:
        self.choice[what] = value
        self.expected = self.expected or what == "heist"

    def handle_expected(self, value: bool) -> None:
        self.expected = value

    def handle_start(self, allow: bool = False) -> None:
        desk = self.desk
        heist, rules = desk.heists.get(self.choice["heist"]), desk.rulesets.get(self.choice["rules"])
        desk.start(heist, rules, allow=allow, expected=None if self.expected else False)
        self.expected = True

    def handle_adopt(self) -> None:
        self.desk.game.adopt(self.desk.rulesets.get(self.choice["rules"]))
        self.notice = Notice(
            f"The open game now follows {self.choice['rules']}. Undo in Play takes that back.", bad=False
        )

    def handle_older(self) -> None:
        self.listed *= 3

    def handle_resume(self, id: str) -> None:
        self.desk.resume(id)

    def handle_rename(self, id: str, value: str) -> None:
        self.desk.rename(id, value)

    def handle_ask_delete(self, id: str) -> None:
        self.deleting = id

    def handle_delete(self, id: str) -> None:
        self.deleting = ""
        self.desk.delete(id)

    def handle_export(self, id: str) -> Errand:
        games = self.desk.games
        pack, name = partial(game_files.pack_file, games.path(id)), games.listing(id).name
        content = yield from meanwhile(f"Exporting {name}", partial(answer_apart, pack))
        return Download(slug(name) + game_files.SUFFIX, content)

    def handle_import(self, name: str, content: bytes) -> Errand:
        desk, before = self.desk, (self.desk.game_id, self.desk.game.head)

        def unpack(progress: Progress) -> list[bytes]:
            with in_file(name):
                return answer_apart(partial(game_files.unpack_into, draft, content), progress)

        with drafting(path := desk.games.new_path()) as draft:
            pictures.store_all((yield from meanwhile(f"Importing {name}", unpack)), desk.folder)
        if (desk.game_id, desk.game.head) == before:
            desk.resume(path.stem)
        else:  # The referee has played on, and is not to be interrupted.
            desk.games.touch(desk.game_id)
            self.notice = Notice(f"{name} is now among the saved games.", bad=False)
        return None
