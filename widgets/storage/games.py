"""The folder of saved games."""

import glob
import os
import secrets
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from time import time_ns

from ..rules.engine.state import State
from ..rules.errors import RulesError
from . import pictures
from .folders import data_folder, saving, write_file
from .saves import Save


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


class Games:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or data_folder()) / "games"
        pictures.look_in(self.folder.parent)

    def ids(self) -> list[str]:
        """The one played last comes first."""
        # macOS keeps a file's attributes in a hidden twin, on disks that are not its own.
        paths = sorted(self.folder.glob("[!.]*.sqlite"), key=lambda path: path.stat().st_mtime_ns, reverse=True)
        return [path.stem for path in paths]

    def _path(self, game_id: str) -> Path:
        if game_id not in self.ids():
            raise RulesError("That game is no longer in the data folder.")
        return self.folder / f"{game_id}.sqlite"

    def open(self, game_id: str, patience: float = 5) -> Save:
        return Save.open(self._path(game_id), patience)

    def add(self, save: Save) -> Save:
        """Store a game that was in memory. Its file appears whole or not at all."""
        path = self.folder / f"{secrets.token_hex(6)}.sqlite"
        pictures.copy_to(self.folder.parent, *save.heists())
        write_file(path, save.image())
        return Save.open(path)

    def touch(self, game_id: str) -> None:
        """Make this the game that the next page load resumes."""
        with suppress(OSError, RulesError):
            os.utime(self._path(game_id), ns=(time_ns(), time_ns()))

    def delete(self, game_id: str) -> None:
        path = self._path(game_id)
        with saving(path):
            path.unlink()
            for beside in self.folder.glob(f"{glob.escape(path.name)}?*"):  # Its journal, and older formats.
                beside.unlink()

    def listings(self) -> list[Listing]:
        return [self._listing(game_id) for game_id in self.ids()]

    def _listing(self, game_id: str) -> Listing:
        try:
            with closing(Save.open(self.folder / f"{game_id}.sqlite", patience=0.5)) as save:
                head = save.head()
                step = save.step(head.at)
                return Listing(game_id, head.name, head.played, *save.titles(step), step.state)
        except RulesError as error:
            return Listing(game_id, f"{game_id}.sqlite", 0, problem=str(error))
