"""What the Compare tab was showing, so that a reload comes back to it."""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, JsonValue

from ..rules.errors import RulesError
from .folders import write_file
from .upgrades import VERSION, read_version


class KeptComparison(BaseModel):
    """`seen` is the house rules that have had their turn to join it. `results` is by the part that worked them out."""

    chosen: list[str] = []
    seen: list[str] = []
    page: str = ""
    form: dict[str, bool | int | str] = {}
    results: dict[str, JsonValue] = {}


class ComparisonFile:
    """All that it holds can be set up again, so a file that cannot be read or written never stops the page."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "comparison.json"
        self._is_newer = False

    def read(self) -> KeptComparison | None:
        try:
            data = dict(json.loads(self.path.read_bytes()))
            read_version(data.pop("version"), self.path.name)
            return KeptComparison.model_validate(data)
        except RulesError:
            self._is_newer = True
        except (OSError, ValueError, TypeError, KeyError):
            pass
        return None

    def save(self, kept: KeptComparison) -> None:
        if not self._is_newer:
            with suppress(RulesError):
                write_file(self.path, json.dumps({"version": VERSION, **kept.model_dump()}).encode(), durable=False)
