"""The players' map, from the public record alone."""

from functools import lru_cache
from typing import Any

from ...authoring.plans.plan import Plan, plans_as_json
from ..maps.overlay import SiteMap


@lru_cache(maxsize=4)
def read_plan(text: str) -> Plan:
    return plans_as_json().validate_json(text)


def known_map(record: dict[str, Any], me: str = "") -> SiteMap | None:
    """It follows `me`, or else whoever is up. There is none until a room is known."""
    if not record["areas"]:
        return None
    view, party = SiteMap(read_plan(record["plan"])), record["party"]
    patrols = (name for kind, name, _ in record["marks"] if kind == "patrol")
    view.give_initials((seat["name"] for seat in party), patrols)
    occupied = {seat["area"] for seat in party}
    for area in record["areas"]:
        if area not in occupied:
            view.tint(area, "left")
    for seat in party:
        style = "down" if not seat["hp"] else "you" if seat["name"] == me else ""
        view.token("member", seat["name"], seat["area"], seat["name"], style)
    for kind, name, area in record["marks"]:
        view.token(kind, name, area, name if kind == "patrol" else "")
    view.follow(max(party, key=lambda seat: (seat["name"] == me, seat["name"] == record["up"], seat["hp"] > 0))["area"])
    return view
