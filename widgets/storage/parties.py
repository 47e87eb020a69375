"""The party, stored apart from any heist or game."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from ..basics.errors import RulesError
from ..rules.model.character import Character, check_party
from . import toml_files
from .folders import data_folder
from .former_names import FormerNames
from .reading import in_file


def _party(data: dict[str, object]) -> list[Character]:
    rows = data.pop("characters", [])
    if data:
        raise RulesError(f"Only [[characters]] tables belong here, not “{next(iter(data))}”.")
    if not isinstance(rows, list):
        raise RulesError("Each character needs a table of their own, under the heading [[characters]].")
    party = []
    for n, row in enumerate(rows):
        try:
            party.append(Character.read(row))
        except RulesError as error:
            raise RulesError(error.reason, ("characters", n, *error.place)) from None
    return check_party(party)


@lru_cache(maxsize=2)
def party_in(content: bytes) -> tuple[Character, ...]:
    """Remembered, since most drawings read the party, and a large one takes a second."""
    return tuple(_party(toml_files.parse(content, "party")))


def sample_party() -> list[Character]:
    return _party(toml_files.read_shipped("samples/party.toml"))


def as_party(party: Iterable[Character] | Character | None) -> list[Character]:
    """One character is a party of one, and None is the sample party."""
    if party is None:
        return sample_party()
    return [party] if isinstance(party, Character) else list(party)


class PartyFile:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or data_folder()) / "party.toml"
        self.former_names = FormerNames(self.path.with_name("former-names.json"))

    def read(self) -> list[Character]:
        """The sample party stands in until the referee changes it."""
        if not self.path.exists():
            return sample_party()
        with in_file(str(self.path)):
            return list(party_in(toml_files.read(self.path)))

    def save(self, party: list[Character]) -> None:
        toml_files.save(self.path, {"characters": [character.brief() for character in check_party(party)]})
