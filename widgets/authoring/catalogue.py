"""The themes, rewards and hazards that heists are rolled from, or that a referee picks from."""

from collections.abc import Callable
from functools import cache
from typing import Any

from ..basics.names import free_name
from ..basics.records import Record
from ..rules.engine.site import Site
from ..rules.model.heist import (
    OFF_SITE,
    Area,
    Hazard,
    Heist,
    Thing,
    Wanderer,
)
from ..rules.ruleset import Ruleset
from ..storage.toml_files import read_shipped
from .heist_review import cuts_the_site


class Theme(Record):
    names: tuple[str, ...]
    areas: tuple[Area, ...]
    patrols: tuple[str, ...]
    prizes: tuple[str, ...]
    targets: tuple[str, ...]
    things: tuple[Thing, ...]
    wandering: tuple[Wanderer, ...]


class Catalogue(Record):
    """The words and stat blocks that heists are rolled from. A “?” stands for an area or a patrol."""

    themes: tuple[Theme, ...]
    rewards: tuple[str, ...]
    room_notes: tuple[str, ...]
    hazards: tuple[Hazard, ...]

    def offers(self, rules: Ruleset) -> dict[str, Hazard]:
        """The stat blocks, then a hazard for each row of the trap table."""
        traps = [
            Hazard(name=trap.name, area="?", trap=key, description=trap.notes, trigger="door" if trap.booby else "slab")
            for key, trap in rules.traps.table.items()
        ]
        return {hazard.name: hazard for hazard in (*self.hazards, *traps)}


@cache
def catalogue() -> Catalogue:
    return Catalogue.read(read_shipped("catalogue/catalogue.toml"))


def theme_of(heist: Heist) -> Theme:
    """The one that its areas and patrols are most like."""
    names = {each.name for each in heist.areas} | {each.name for each in heist.patrols}
    return max(catalogue().themes, key=lambda theme: len(names & {*theme.patrols, *(a.name for a in theme.areas)}))


def placed(offer: Hazard, site: Site, area: str, taken: list[str], choose: Callable[[list[str]], str] = min) -> Hazard:
    """A catalogue entry set in an area, with a link for it if it needs one."""
    ends, trap = [end for end in site.ways[area] if end != OFF_SITE], site.trap(offer)
    changes: dict[str, Any] = {"name": free_name(offer.name, taken), "area": area, "rolls_through": ()}
    if ends:
        if site.blocks(offer) or offer.trigger in ("door", "trip_wire"):
            spare = [end for end in ends if not cuts_the_site(site, offer.but(area=area, toward=end))]
            changes["toward"] = choose(spare or ends)
        if offer.rolls_through:
            changes["rolls_through"] = [choose([end for end in ends if end != changes.get("toward")] or ends)]
        if trap and trap.chute:
            changes["chute_to"] = choose(ends)
    return offer.but(**changes)
