"""The settings of a ruleset, section by section. Titles and help here are what the Rules tab shows.

No field has a default: every number comes from a ruleset file.
"""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ...basics.dice_notation import read_dice
from ...basics.errors import RulesError
from ...basics.records import DiceText, Name, Record
from .traps import Trap

MOST_TARGET = 60
Forever = BeforeValidator(lambda rounds: 0 if str(rounds).strip().lower() in ("", "for ever", "forever") else rounds)


def rule(title: str, help: str, least: int | None = None, most: int | None = None) -> Any:
    return Field(title=title, description=help, ge=least, le=most)


def ruling(title: str, help: str, least: int | None = None, most: int | None = None) -> Any:
    """A point that the source leaves open."""
    return Field(title=title, description=help, ge=least, le=most, json_schema_extra={"ruling": True})


class Rounds(Record):
    minutes: int = rule("Minutes in a round", "How far the game clock moves each round.", 1, 600)
    move_inches: int = rule("Move, in inches", "How far a character goes in a round.", 1, 100)
    feet_per_inch: int = rule("Feet to the inch", "The scale of every distance given in inches.", 1, 100)
    link_feet: int = ruling("Usual link, in feet", "The length of a link that has none of its own.", 1, 5000)
    checks_per_turn: int = ruling("Checks in a turn", "Beside one move. The referee may allow more.", 1, 9)
    failure_stops_move: bool = ruling(
        "A failed lock or climb stops the move", "Off: the character gets through, but never silently."
    )
    haste_is_loud: bool = ruling("Haste is never silent", "Nobody moves silently at more than a cautious pace.")
    loss_closes_site: bool = ruling(
        "A loss closes the site", "That party cannot start there again unless the referee allows it."
    )

    def is_loud(self, pace: str) -> bool:
        return pace != "cautious" and self.haste_is_loud


class Checks(Record):
    level_word: Name = rule("Word for a level", "Shown in itemised chances: HD or level.")
    first_level_counts: bool = ruling(
        "The first Hit Die counts", "For skills given by a formula. On: 20 + 5 a Hit Die starts at 25%."
    )
    equal_succeeds: bool = ruling("An equal roll succeeds", "Off: a d% roll must be under the chance.")
    hiding_lasts: bool = ruling(
        "Hiding lasts", "A character stays hidden until they act. Off: they must hide again each round."
    )


class Pockets(Record):
    safe_level: int = rule("Victim level with no penalty", "Victims above it are harder to rob.", 0, 100)
    levels_per_step: int = rule(
        "Victim levels per level lost", "For hands: rounded up, and never below 1st. 0 is no penalty.", 0, 20
    )
    percent_per_level: int = rule("Percent lost per victim level", "For percentage and dice skills.", 0, 100)
    most: int = rule("Best chance, in percent", "Picking a pocket is never surer than this.", 1, 100)


class Hands(Record):
    bust_above: int = rule("Limit", "A hand over this total is bust.", 4, MOST_TARGET)
    trade: bool = rule("Kings can be traded", "Give up a King or a 12, see two more and keep one.")
    retrade: bool = rule("Trade again", "A King taken in a trade may itself be traded.")
    strict: bool = ruling("The total must exceed the target", "Off: an equal total succeeds.")
    criticals: bool = rule("Criticals", "A flush makes a success or a bust critical.")
    face_up: bool = ruling("Hands are played face up", "Off: every hand is played in secret by best play.")
    bust_locks: bool = ruling("A bust locks the obstacle", "For that character and skill, until they gain a level.")
    retry_rounds: int = ruling("Rounds that a retry costs", "After standing short.", 1, 12)
    card_values: tuple[Annotated[int, Field(ge=1, le=30)], ...] = rule(
        "Card values", "Thirteen numbers, from Ace to King."
    )
    percent_per_point: int = ruling(
        "Percent to a point of target", "What a bonus from a sheet, a thing or an effect is worth to a hand.", 1, 100
    )
    reroll_after: int = rule("A d12 number can come up", "This often in a hand; then it is rerolled.", 2, 6)
    critical_die: int = rule("Sides of the critical die", "With d12s, one is rolled per kept die.", 2, 20)

    @model_validator(mode="after")
    def _check_deck(self) -> Self:
        if len(self.card_values) != 13:
            raise RulesError("thirteen numbers are needed, from Ace to King.", ("card_values",))
        # Trades can take eight cards out of play, and a last one needs two to show.
        if sum(sorted(self.card_values * 4)[:-10]) <= self.bust_above:
            raise RulesError("the deck could run out before a hand passes the limit.", ("card_values",))
        return self


class Patrols(Record):
    count: DiceText = rule("Patrols on a site", "Rolled for a new heist.")
    expected: DiceText = rule("More if the party is expected", "Added to that roll.")
    circuit: DiceText = rule("Rounds in a circuit", "Rolled for each new patrol.")
    extra_stops_first: bool = ruling(
        "Uneven routes are front-loaded", "Earlier rounds take the extra stops. Off: later ones do."
    )
    swap_is_sweep: bool = ruling("Swapping areas is a meeting", "Passing a patrol on a link counts as swept.")
    light_always_seen: bool = ruling("A carried light is always seen", "Even by moving silently.")
    sides: int = ruling("Sides of the patrols' die", "The N of the four X-in-N chances below.", 2, 100)
    notices: int = ruling("Chance that a patrol notices", "What it would discover. A patrol can have its own.", 0, 100)
    wakes: int = ruling("Chance that a sleeper wakes", "At a move in its area that is not silent.", 0, 100)
    ambush: int = ruling("Chance of an ambush", "For each attacker. A patrol can have its own.", 0, 100)
    ambush_unseen: int = ruling("The same, if hidden or silent", "For an attacker whom it has not discovered.", 0, 100)
    knockout: DiceText = ruling("Rounds that a knockout lasts", "A patrol that wakes has made a discovery.")
    noise_links: int = ruling("Links that a noise carries", "It draws the nearest patrol within this many.", 0, 50)
    noise_rounds: int = ruling("Rounds spent on a noise", "After the one in which the patrol gets there.", 0, 50)


class Alarm(Record):
    raise_after: int = rule("Rounds until the alarm", "Counted from the discovery.", 0, 50)
    gather_after: int = ruling("Rounds until all patrols arrive", "Counted from the alarm.", 1, 50)
    attack_after: int = ruling("Rounds until the attack", "Counted from the alarm.", 1, 50)
    pursuit: bool = ruling(
        "Pursuit", "The attack catches anyone on the site who is not hidden. Off: only those in its area."
    )


class Lights(Record):
    """A table of how many rounds each burns, to which a house rule can add rows. 0 is for ever."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Annotated[int, Field(ge=0, le=999), Forever]] = Field(init=False)

    torch: Annotated[int, Forever] = rule("Rounds in a torch", "A doused torch keeps what is left.", 0, 999)
    lantern: Annotated[int, Forever] = rule("Rounds in a lantern", "A doused lantern keeps what is left.", 0, 999)


class Wandering(Record):
    on: bool = rule("Wandering monsters", "Usually patrols take their place. A site with a table always has them.")
    every: int = rule("Rounds between checks", "1 is every round.", 1, 100)
    chance: int = rule("Chance of one", "The X of X-in-N.", 0, 100)
    sides: int = rule("Sides of that die", "The N of X-in-N.", 2, 100)
    distance: DiceText = rule("Its distance, in feet", "Rolled when one appears.")
    reaction: DiceText = rule("Its reaction", "Rolled when one appears.")


class Hazards(Record):
    least: int = rule("Fewest hazards on a site", "For a rolled heist.", 0, 100)
    most: int = rule("Most hazards on a site", "For a rolled heist.", 0, 100)
    non_lethal: DiceText = rule("Non-lethal damage", "The mildest hazard class.")
    standard: DiceText = rule("Standard damage", "The usual hazard class.")
    supernatural: DiceText = rule("Supernatural damage", "The worst hazard class.")
    search_chance: int = ruling("Chance that a search finds", "The X of X-in-N, each round.", 0, 100)
    search_sides: int = ruling("Sides of the search die", "The N of X-in-N.", 2, 100)

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.least > self.most:
            raise RulesError(f"the fewest hazards, {self.least}, is above the most, {self.most}.", ("least",))
        return self


class Traps(Record):
    percentile: bool = rule(
        "Percentile traps", "Avoid, find and disarm traps with characteristic tests. Off: as OD&D hazards."
    )
    cautious: int = rule("Cautious pace", "Modifier to avoid a large trap.", -100, 100)
    standard: int = rule("Standard pace", "Modifier to avoid a large trap.", -100, 100)
    running: int = rule("Running", "Modifier to avoid a large trap.", -100, 100)
    careful: int = rule("Careful", "Modifier to avoid a booby-trap.", -100, 100)
    careless: int = rule("Careless", "Modifier to avoid a booby-trap.", -100, 100)
    reckless: int = rule("Reckless", "Modifier to avoid a booby-trap.", -100, 100)
    spot_trap: int = ruling("Spot Trap", "Added to the chance, not to the roll.", -100, 100)
    skilled_setter: int = rule("Set by someone with Set Trap", "Modifier to avoid it.", -100, 100)
    standard_inches: int = ruling(
        "Standard pace, in inches", "Under any rules. A cautious pace is the usual move.", 1, 100
    )
    running_inches: int = ruling("Running, in inches", "How far a runner goes in a round.", 1, 100)
    failed_disarm_fires: bool = rule("A failed disarm sets it off", "For booby-traps.")
    spikes_use_modifiers: bool = ruling("Spikes use the same modifiers", "Off: that test is bare Initiative.")
    attack_die: DiceText = rule("Attack die", "An attack does this + Strength − Toughness − armour.")
    fall_per_yard: int = rule("Wounds per yard fallen", "Before the fall die comes off.", 0, 20)
    fall_die: DiceText = rule("Fall die", "Taken off the wounds of a fall.")
    gas_radius: int = rule("Gas radius, in yards", "When it is released.", 1, 100)
    gas_growth: int = rule("Gas growth, in yards", "Each time that it spreads.", 0, 100)
    round_seconds: int = rule("Seconds in a trap round", "Countdowns step by this.", 1, 600)
    table: dict[Name, Trap] = Field(max_length=200, title="Trap table")

    @field_validator("attack_die", "fall_die")
    @classmethod
    def _keep_small(cls, dice: str) -> str:
        if read_dice(dice).unexploded.most > 200:
            raise RulesError("this die can come to at most 200.")
        return dice


class Defaults(Record):
    hit_points: int = ruling("Hit points", "For a character whose sheet leaves it out.", 1, 999)
    initiative: int = ruling("Initiative", "For a character whose sheet leaves it out.", 0, 100)
    dexterity: int = ruling("Dexterity", "For a character whose sheet leaves it out.", 0, 100)
    toughness: int = ruling("Toughness", "For a character whose sheet leaves it out.", 0, 20)
    armour: int = ruling("Armour points", "For a character whose sheet leaves them out.", 0, 20)
