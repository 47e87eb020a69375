"""What the Compare tab was showing, so that a reload, or another referee, comes back to it."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, JsonValue

from ..basics.errors import RulesError
from ..basics.records import Record
from ..rules.model.character import Character, check_party
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from . import side_files
from .upgrades import VERSION, read_version

_MOST_UNPACKED = 10_000_000
# What no rule reads: the referee's own words, and the map.
_WORDS_AND_MAP = {
    "areas": {"text", "notes", "floor", "shape", "outdoors", "door", "pin"},
    "links": {"sign", "at", "also", "path"},
    "patrols": {"notes"},
    "hazards": {"cue", "description", "at"},
    "things": {"notes", "at"},
    "wandering": {"notes"},
}

Form = dict[str, bool | int | str]


def bare_heist(heist: Heist) -> Heist:
    """It plays the same, and is small and tells less."""
    rows = {part: {"__all__": keys} for part, keys in _WORDS_AND_MAP.items()}
    return Heist.read(
        heist.model_dump(exclude=rows | dict.fromkeys(("floors", "image", "announcement", "reward"), True))
    )


def bare_sheet(character: Character) -> Character:
    return character.but(notes="")


class KeptComparison(BaseModel):
    """`seen` is the house rules that have had their turn to join it. `results` is by the part that worked them out.

    `guest` is the character of an imported comparison, and `guests` the party that it simulated.
    """

    chosen: list[str] = []
    seen: list[str] = []
    page: str = ""
    form: Form = {}
    results: dict[str, JsonValue] = {}
    guest: Character | None = None
    guests: list[Character] = []


class ComparisonFile:
    """All that it holds can be set up again, so a file that cannot be read or written never stops the page."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "comparison.json"

    def read(self) -> KeptComparison | None:
        with suppress(ValueError):
            if data := side_files.read(self.path):
                return KeptComparison.model_validate(data)
        return None

    def save(self, kept: KeptComparison) -> None:
        with suppress(RulesError):
            side_files.write(self.path, kept.model_dump(mode="json"), durable=False)


class SharedComparison(Record):
    """What an exported comparison has inside it. The rulesets are whole, so they need nothing that is not there.

    `simulations` is what each part needs to play its runs again. Only they bring `heists` and a `party` along.
    """

    rulesets: list[Ruleset] = Field(min_length=2, max_length=20)
    character: Character
    page: str
    form: Form
    simulations: dict[str, Form] = Field(default_factory=dict)
    heists: list[Heist] = Field(default_factory=list, max_length=20)
    party: Annotated[list[Character], AfterValidator(check_party)] = Field(default_factory=list)

    def packed(self) -> str:
        """As text that is safe inside HTML. Rulesets are much alike, so they shrink to a tenth."""
        return b64encode(zlib.compress(json.dumps({"version": VERSION, **self.data()}).encode())).decode()

    @classmethod
    def found_in(cls, html: bytes) -> Self:
        if not (found := re.search(rb'data-comparison="([^"]*)"', html)):
            raise RulesError("There is no comparison inside it. Choose a file that Export HTML has made.")
        try:
            data = dict(json.loads(zlib.decompressobj().decompress(b64decode(found[1]), _MOST_UNPACKED)))
        except (ValueError, TypeError, RecursionError, zlib.error):
            raise RulesError("The comparison inside it is damaged. Export it again.") from None
        read_version(data.pop("version", None), "It")
        return cls.read(data)
