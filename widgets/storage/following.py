"""Which saved game the players follow. Every tab reads the one choice, and it outlasts a restart."""

from pathlib import Path

from . import side_files


class Following:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "players-follow.json"

    def read(self) -> str:
        """The game's id, or nothing if none has been chosen yet."""
        return str(side_files.read(self._path).get("game", ""))

    def choose(self, game_id: str) -> None:
        side_files.write(self._path, {"game": game_id})
