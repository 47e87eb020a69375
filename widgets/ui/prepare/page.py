"""A page of the Prepare tab. List a new one in `heist_editor.PAGES`."""

from typing import TYPE_CHECKING, Any, ClassVar

from ...authoring import heist_edits as edits
from ...rules.model.heist import Heist

if TYPE_CHECKING:
    from .heist_editor import HeistEditor

ROWS_A_PAGE = 40


class Page:
    """Its `handle_…` methods become handlers of the editor. Its template has the editor's view and its own."""

    title: ClassVar[str]
    template: ClassVar[str]
    # The heist's rows that it lists, which its template gets a pageful of as `rows`.
    part: ClassVar[str] = ""
    needs_areas: ClassVar[bool] = True
    # A wide page takes the preview's half too.
    wide: ClassVar[bool] = False

    def __init__(self, editor: "HeistEditor") -> None:
        self.editor = editor

    def view(self) -> dict[str, Any]:
        return {}

    def reset(self) -> None:
        """Forget what was half done, since another page or heist has been opened."""

    def changes(self, field: str, value: Any) -> dict[str, Any]:
        """What an entry in one field of a row changes."""
        return {field: value}

    def may_remove(self, name: str) -> bool:
        return True

    def add(self, heist: Heist, row: dict[str, Any]) -> None:
        """Add a row to the saved heist, and open it."""
        self.editor.commit(edits.add(heist, self.part, row), heist)
        self.editor.expanded = row["name"]
        self.editor.first_row = len(getattr(heist, self.part)) // ROWS_A_PAGE * ROWS_A_PAGE
