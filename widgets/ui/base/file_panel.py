"""A widget that edits a file which other tabs may be editing too."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from ...authoring.merging import Conflict, merge
from ...basics.errors import RulesError
from ...basics.records import Record
from ...live.watchers import one_redraw
from ...storage.folders import saving
from ...storage.reading import read_bytes
from .errands import Errand, ErrandPanel, Stages
from .panel import Download, Notice
from .versions import Versions

T = TypeVar("T", bound=Record)


class FilePanel(ErrandPanel, Generic[T]):
    """Its template's root has `data-version`, which the page sends back with each edit.

    A handler changes `item`, which is what that page knew, and the change is then merged into what is saved.
    """

    def __init__(self, **options: Any) -> None:
        self.versions: Versions[T] = Versions(self.merge)
        self._version: int | None = None
        self._sent_version: int | None = None
        self._conflict = False
        super().__init__(**options)

    @property
    @abstractmethod
    def saved(self) -> T:
        """As the file stands now."""

    @abstractmethod
    def broken(self) -> dict[Path, str]:
        """The files that cannot be opened, with the cause."""

    @abstractmethod
    def read_upload(self, name: str, content: bytes, broken: Path) -> Stages[Callable[[], object]]:
        """Read a file beside the page, and give the function that stores it in the place of the `broken` one."""

    @abstractmethod
    def announce(self) -> None:
        """Tell the other widgets that a file has changed."""

    def merge(self, seen: T, mine: T, theirs: T) -> T:
        return merge(seen, mine, theirs)

    @property
    def item(self) -> T:
        return self.saved if self._version is None else self.versions.known(self._version)

    @property
    def drawn(self) -> T:
        """Exactly what the page showed, which is what the number of a row or a column refers to."""
        return self.saved if self._version is None else self.versions.drawn(self._version)

    def check_still_open(self) -> None:
        """Refuse what the page asked for while it showed another file."""
        if self._sent_version is not None:
            self.versions.drawn(self._sent_version)

    def name_now(self, part: str, name: str) -> str:
        """The page can name a row before it has heard of that row's rename."""
        return name if self._version is None else self.versions.name_now(self._version, part, name)

    def do(self, handler: str, /, version: int | None = None, **arguments: Any) -> Download | None:
        with one_redraw():
            self._version = self.versions.last if version is None else version
            self._sent_version, self._conflict = version, False
            try:
                answer = super().do(handler, **arguments)
            finally:
                self._version = self._sent_version = None
            typed = arguments.get("value")
            # The field may have gone from the page, and the text with it.
            if self._conflict and self.notice and isinstance(typed, str) and typed.strip():
                self.notice = replace(self.notice, text=f"{self.notice.text} Yours was: “{typed}”")
            return answer

    def refusal(self, error: Exception, handler: str, arguments: dict[str, Any]) -> Notice:
        self._conflict = isinstance(error, Conflict)
        return super().refusal(error, handler, arguments)

    def broken_files(self) -> dict[str, str]:
        """For the page: each file's name, and its cause without the path."""
        return {path.name: cause.removeprefix(f"{path}: ") for path, cause in self.broken().items()}

    def _broken_path(self, file: str) -> Path:
        for path in self.broken():
            if path.name == file:
                return path
        raise RulesError(f"{file} has been mended or removed since.")

    def handle_export_broken(self, file: str) -> Download:
        path = self._broken_path(file)
        return Download(file, read_bytes(path, most=path.stat().st_size))

    def handle_replace_broken(self, file: str, name: str, content: bytes) -> Errand:
        keep = yield from self.read_upload(name, content, self._broken_path(file))
        self._broken_path(file)  # Another tab may have mended it meanwhile.
        keep()
        return None

    def handle_delete_broken(self, file: str, sure: bool = False) -> None:
        path = self._broken_path(file)
        if not sure:
            again = "Yes, delete", "delete_broken", {"file": file, "sure": True}
            self.notice = Notice(f"Delete {file} for good?", bad=False, again=again)
            return
        with saving(path):
            path.unlink()
        self.announce()
