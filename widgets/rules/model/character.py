"""A character's sheet."""

from typing import Annotated, Any

from pydantic import AliasChoices, Field

from ...basics.errors import RulesError
from ...basics.names import plain
from ...basics.records import Blank, Name, Prose, Record, Tidy, plain_errors

MOST_CHARACTERS = 50
MOST_LEVEL = 100

Percentile = Annotated[Annotated[int, Field(ge=0, le=100), Tidy] | None, Blank]
Bonus = Annotated[int, Field(ge=-200, le=200), Tidy]
Value = Annotated[int, Field(ge=0, le=10**9), Tidy]
Points = Annotated[Annotated[int, Field(ge=0, le=20)] | None, Blank]


class Character(Record):
    """Numbers left out take the ruleset's defaults. `level` is Hit Dice in `odnd`.

    `skill_level` is for one whose skills are not those of their level, and 0 is for one with none. `bonuses` are
    in percent, by skill id. `damage` and `loot` (each thing with its value) are what they bring from earlier games.
    """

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
    skill_level: Annotated[Annotated[int, Field(ge=0, le=MOST_LEVEL)] | None, Blank] = None
    bonuses: dict[Name, Bonus] = Field(default_factory=dict, max_length=50)
    damage: int = Field(default=0, ge=0, le=999)
    loot: dict[Name, Value] = Field(default_factory=dict, max_length=2000)
    notes: Prose = ""

    def __init__(self, name: str = "", level: int = 1, **sheet: Any) -> None:
        with plain_errors():
            super().__init__(**{"name": name, "level": level} | sheet)

    # It only takes two fields by position, so reading a stored game need not call it for each sheet of each step.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def skilled_as(self) -> int:
        return self.level if self.skill_level is None else self.skill_level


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
