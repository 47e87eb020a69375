"""Which saved game the players follow. Every tab reads the one choice, and it outlasts a restart."""

from pathlib import Path

from .folders import write_file


class Following:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "players-follow.txt"

    def read(self) -> str:
        """The game's id, or nothing if none has been chosen yet."""
        try:
            return self._path.read_text("utf-8-sig", "replace").strip()
        except OSError:
            return ""

    def choose(self, game_id: str) -> None:
        write_file(self._path, game_id.encode())
