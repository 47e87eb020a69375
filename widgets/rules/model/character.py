"""A character's sheet."""

from typing import Annotated, Any

from pydantic import AliasChoices, Field

from ..errors import RulesError, plain
from .records import Blank, Name, Record, Tidy, plain_errors

MOST_CHARACTERS = 50
MOST_LEVEL = 100

Percentile = Annotated[Annotated[int, Field(ge=0, le=100), Tidy] | None, Blank]
Points = Annotated[Annotated[int, Field(ge=0, le=20)] | None, Blank]


class Character(Record):
    """Numbers left out take the ruleset's defaults. `level` is Hit Dice in `odnd`."""

    name: Name
    level: int = Field(default=1, ge=1, le=MOST_LEVEL)
    hit_points: Annotated[Annotated[int, Field(ge=1, le=999)] | None, Blank] = Field(
        default=None, validation_alias=AliasChoices("hit_points", "hp", "wounds")
    )
    heavy_armour: bool = False
    initiative: Percentile = None
    dexterity: Percentile = None
    toughness: Points = None
    armour: Points = Field(default=None, validation_alias=AliasChoices("armour", "armor"))
    leg_armour: Points = None
    spot_trap: bool = False
    set_trap: bool = False

    def __init__(self, name: str = "", level: int = 1, **sheet: Any) -> None:
        with plain_errors():
            super().__init__(**{"name": name, "level": level} | sheet)


def check_party(party: list[Character]) -> list[Character]:
    if len(party) > MOST_CHARACTERS:
        raise RulesError(f"A party can have at most {MOST_CHARACTERS} characters.")
    seen = set()
    for character in party:
        if not isinstance(character, Character):
            raise RulesError("A party is a list of characters, such as [rw.Character('Wren', level=3)].")
        if plain(character.name) in seen:
            raise RulesError(f"Two characters are called “{character.name}”. Give each a name of their own.")
        seen.add(plain(character.name))
    return party
