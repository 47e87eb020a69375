"""What passes between the referee and the table, and changes nothing on the site."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ...basics.errors import RulesError
from ...basics.names import pick
from ...basics.records import Words
from ..engine.draft import Draft
from .base import Action


@dataclass
class Note(Action, kind="note"):
    """A line for the referee's log, or with `tell`, for the players too."""

    after_the_end: ClassVar[bool] = True
    text: Annotated[Words, Field(min_length=1)] = ""
    tell: bool = False

    def apply(self, draft: Draft) -> None:
        if self.tell:
            draft.tell("told", text=self.text)
        else:
            draft.log("noted", text=self.text)


@dataclass
class Reveal(Action, kind="reveal"):
    """Show the players an area, an area's read-aloud text, a patrol's whereabouts, a hazard or the map's picture.

    One text is shown at a time. `shown=False` takes any of them back, and covers an area that the party has
    been in until they next enter it. An area that is shown `plain` is left out of the picture.
    """

    after_the_end: ClassVar[bool] = True
    what: Literal["area", "text", "patrol", "hazard", "map", "plain"] = "area"
    name: str = ""
    shown: bool = True

    def apply(self, draft: Draft) -> None:
        site, state, what = draft.site, draft.state, self.what
        known = {"hazard": list(site.hazards), "patrol": [guard.name for guard in state.guards]}
        name = (
            "the map"
            if what == "map"
            else pick(self.name, known.get(what, site.areas), what if what in known else "area")
        )
        reading = what == "text" and self.shown
        if reading and not site.areas[name].text:
            raise RulesError(f"{name} has no text to read aloud. Write one under Prepare.")
        state.revealed = [each for each in state.revealed if each != (what, name) and not (reading and each[0] == what)]
        if self.shown:
            state.revealed.append((what, name))
        elif what == "area":
            state.visited = [area for area in state.visited if area != name]
        if reading:
            draft.tell("read_aloud", area=name, text=site.areas[name].text)
        elif what == "plain":
            draft.log("kept_plain" if self.shown else "pictured", area=name)
        else:
            draft.log("revealed" if self.shown else "covered", name=name)


@dataclass
class Switch(Action, kind="switch"):
    """Whether the referee types real dice, and whether players may act from their screen."""

    after_the_end: ClassVar[bool] = True
    real_dice: bool | None = None
    players_act: bool | None = None

    def apply(self, draft: Draft) -> None:
        if self.real_dice is not None:
            draft.state.real_dice = self.real_dice
        if self.players_act is not None:
            draft.state.players_act = self.players_act
