"""Changes to a heist that keep its parts in step."""

from typing import Any

from ..rules.errors import RulesError
from ..rules.model.heist import Heist, with_areas_renamed
from ..rules.ruleset import Ruleset


def _row(heist: Heist, part: str, name: str) -> int:
    for n, row in enumerate(getattr(heist, part)):
        if row.name == name:
            return n
    raise RulesError(f"“{name}” is no longer in this heist.")


def named(heist: Heist, part: str, name: str) -> Any:
    return getattr(heist, part)[_row(heist, part, name)]


def add(heist: Heist, part: str, *rows: dict[str, Any]) -> Heist:
    return heist.but(**{part: (*getattr(heist, part), *rows)})


def edit(heist: Heist, part: str, name: str, changes: dict[str, Any]) -> Heist:
    """Change one area, link, patrol or hazard. A new name is followed everywhere."""
    at, rows = _row(heist, part, name), list(getattr(heist, part))
    if part == "patrols" and {"route", "circuit"} & set(changes):
        changes = {"split": ()} | changes
    rows[at] = row = rows[at].but(**changes)
    if part == "areas" and row.name != name:
        data = with_areas_renamed(heist.brief(), lambda area: row.name if area == name else area)
        return Heist.read(data | {part: rows})
    renamed = part == "patrols" and heist.goal.patrol == name
    return heist.but(**{part: rows}, goal=heist.goal.but(patrol=row.name) if renamed else heist.goal)


def remove(heist: Heist, part: str, name: str) -> Heist:
    """Take out an area, link, patrol or hazard, with whatever cannot stand without it."""
    at, data = _row(heist, part, name), heist.data()
    del data[part][at]
    if part == "areas":
        data = with_areas_renamed(data, lambda area: "" if area == name else area)
        data["links"] = [link for link in data["links"] if link["a"] and link["b"]]
        data["hazards"] = [hazard for hazard in data["hazards"] if hazard["area"]]
        for hazard in data["hazards"]:
            hazard["rolls_through"] = list(filter(None, hazard["rolls_through"]))
        for patrol in data["patrols"]:
            if "" in patrol["route"]:
                patrol |= {"route": list(filter(None, patrol["route"])), "split": []}
        data["patrols"] = [patrol for patrol in data["patrols"] if patrol["route"]]
    if data["goal"]["patrol"] not in [patrol["name"] for patrol in data["patrols"]]:
        data["goal"]["patrol"] = ""
    return Heist.read(data)


def depending_on(heist: Heist, area: str) -> list[str]:
    """What deleting an area would change."""
    found = []
    for place, name in heist.mentions():
        if name == area:
            part = str(place[0])
            row = getattr(heist, part)[place[1]].name if part in ("links", "patrols", "hazards") else ""
            wording = {
                "links": "the link {}",
                "patrols": "the route of {}",
                "hazards": "the hazard {}",
                "goal": "the goal",
            }
            found.append(wording.get(part, "where the party starts").format(row))
    return list(dict.fromkeys(found))


def with_own_traps(heist: Heist, rules: Ruleset) -> Heist:
    """With a copy of each trap row that it uses, and of no other, so that it plays under any ruleset."""
    known = heist.traps | rules.traps.table
    rows = {hazard.trap: known[hazard.trap] for hazard in heist.hazards if hazard.trap in known}
    return heist if rows == heist.traps else heist.but(traps=rows)
