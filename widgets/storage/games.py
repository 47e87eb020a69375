"""The folder of saved games."""

import glob
import os
import secrets
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from time import time_ns

from ..basics.errors import RulesError
from ..rules.engine.state import State
from . import pictures
from .folders import Stamp, data_folder, saving, stamp_of
from .saves import Save

# Some disks keep a file's time only to the nearest two seconds.
_TICK_NS = 2_500_000_000


@dataclass(frozen=True)
class Listing:
    """A saved game at a glance. One that will not open has a `problem` and no state."""

    id: str
    name: str
    played: float
    heist: str = ""
    ruleset: str = ""
    state: State | None = None
    problem: str = ""


def _settled_stamp(path: Path) -> Stamp:
    """Empty for a file that was written a moment ago, whose next write might not show."""
    stamp = stamp_of(path)
    return stamp if stamp and abs(time_ns() - stamp[0]) > _TICK_NS else ()


class Games:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or data_folder()) / "games"
        pictures.look_in(self.folder.parent)
        self._listed: dict[str, tuple[Stamp, Listing]] = {}

    def _files(self) -> dict[str, os.DirEntry[str]]:
        try:
            files = list(os.scandir(self.folder))
        except OSError:
            return {}
        # macOS keeps a file's attributes in a hidden twin, on disks that are not its own.
        return {f.name.removesuffix(".sqlite"): f for f in files if f.name.endswith(".sqlite") and f.name[0] != "."}

    def ids(self) -> list[str]:
        """The one played last comes first."""
        files = self._files()
        return sorted(files, key=lambda game_id: stamp_of(files[game_id]), reverse=True)

    def path(self, game_id: str) -> Path:
        if game_id not in self._files():
            raise RulesError("That game is no longer in the data folder.")
        return self.folder / f"{game_id}.sqlite"

    def open(self, game_id: str, patience: float = 5) -> Save:
        return Save.open(self.path(game_id), patience)

    def new_path(self) -> Path:
        return self.folder / f"{secrets.token_hex(6)}.sqlite"

    def add(self, save: Save) -> Save:
        """Store a game that was in memory. Its file appears whole or not at all."""
        path = self.new_path()
        pictures.copy_to(self.folder.parent, *save.heists())
        save.copy_to(path)
        return Save.open(path)

    def touch(self, game_id: str) -> None:
        """Make this the game that the next page load resumes."""
        with suppress(OSError, RulesError):
            os.utime(self.path(game_id), ns=(time_ns(), time_ns()))

    def delete(self, game_id: str) -> None:
        path = self.path(game_id)
        with saving(path):
            path.unlink()
            for beside in self.folder.glob(f"{glob.escape(path.name)}?*"):  # Its journal, and older formats.
                beside.unlink()

    def listings(self) -> list[Listing]:
        return [self.listing(game_id) for game_id in self.ids()]

    def listing(self, game_id: str) -> Listing:
        """A game is read again only if it has changed, or would not open."""
        then, listing = self._listed.get(game_id, ((), None))
        now = _settled_stamp(self.folder / f"{game_id}.sqlite")
        if not listing or listing.problem or not now or then != now:
            listing = self._listing(game_id)
            self._listed[game_id] = now, listing
        return listing

    def last_listing(self, game_id: str) -> Listing | None:
        """As it was when it was last read, if it has been."""
        return self._listed[game_id][1] if game_id in self._listed else None

    def _listing(self, game_id: str) -> Listing:
        try:
            with closing(Save.open(self.folder / f"{game_id}.sqlite", patience=0.5)) as save:
                head = save.head()
                step = save.step(head.at)
                return Listing(game_id, head.name, head.played, *save.titles(step), step.state)
        except RulesError as error:
            return Listing(game_id, f"{game_id}.sqlite", 0, problem=str(error))
