"""A link's ends, and its places on the plan."""

from ..basics.floor_plans import XY
from ..rules.model.heist import Heist, Link


def link_between(heist: Heist, a: str, b: str) -> Link | None:
    return next((link for link in heist.links if {link.a, link.b} == {a, b}), None)


def far_end(link: Link, area: str) -> str:
    return link.b if link.a == area else link.a


def door_places(link: Link) -> list[XY]:
    return [link.at, *link.also] if link.at else list(link.also)


def unplaced(link: Link) -> Link:
    return link.but(at=None, also=(), path=()) if link.at or link.also or link.path else link
