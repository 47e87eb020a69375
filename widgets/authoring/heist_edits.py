"""Changes to a heist that keep its parts in step."""

import re
from functools import reduce
from itertools import pairwise
from operator import getitem
from typing import Any

from ..basics.errors import Place, RulesError
from ..basics.names import plain
from ..rules.model.heist import Goal, Heist, with_areas_renamed
from ..rules.ruleset import Ruleset
from .merging import Conflict

# Any arrow links two areas. A dash alone is part of a name, as in “Tower - north”.
_ARROW = re.compile(r"<?[-–—=]*>+|[→⟶⇒➔➜↔⟷]")


def _row(heist: Heist, part: str, name: str) -> int:
    for n, row in enumerate(getattr(heist, part)):
        if row.name == name:
            return n
    raise Conflict(f"“{name}” is no longer in this heist.")


def named(heist: Heist, part: str, name: str) -> Any:
    return getattr(heist, part)[_row(heist, part, name)]


def add(heist: Heist, part: str, *rows: dict[str, Any]) -> Heist:
    return heist.but(**{part: (*getattr(heist, part), *rows)})


def edit(heist: Heist, part: str, name: str, changes: dict[str, Any]) -> Heist:
    """Change one row of any part. A new name is followed everywhere."""
    at, rows = _row(heist, part, name), list(getattr(heist, part))
    if part == "patrols" and {"route", "circuit"} & set(changes):
        changes = {"split": ()} | changes
    rows[at] = row = rows[at].but(**changes)
    if part == "areas" and row.name != name:
        data = with_areas_renamed(heist.brief(), lambda area: row.name if area == name else area)
        renamed = Heist.read(data | {part: rows})
        return renamed.but(goal=_reworded(heist.goal, renamed.goal))
    data = _following(heist, part, name, row.name) if row.name != name else {}
    return heist.but(**data | {part: rows})


def _following(heist: Heist, part: str, old: str, new: str) -> dict[str, Any]:
    """The parts that name a patrol or a thing, with `new` in the place of `old`."""
    places: list[Place] = []
    if part == "patrols":
        places = [place for place, name in heist.patrol_mentions() if name == old]
    elif part == "things":
        places = [("links", n, "key") for n, link in enumerate(heist.links) if plain(link.key) == plain(old)]
    data: Any = heist.model_dump(mode="json", include={str(place[0]) for place in places})
    for *steps, key in places:
        reduce(getitem, steps, data)[key] = new
    return dict(data)


def stock_wording(goal: Goal) -> str:
    """How a rolled goal is put to the players."""
    return {
        "prize": f"Steal {goal.subject or 'the prize'} and get out",
        "assassinate": f"Kill {goal.subject or 'the target'}",
        "reach": f"Reach the {goal.area.lower().removeprefix('the ') or 'hiding place'} and lie low",
        "hunter": "Get out before the hunter finds you",
    }.get(goal.kind, "")


def _reworded(old: Goal, new: Goal) -> Goal:
    """Rolled wording follows the goal's area and subject. The referee's own words are left alone."""
    rolled = old.kind == new.kind and old.text == new.text == stock_wording(old)
    return new.but(text=stock_wording(new)) if rolled else new


def with_goal(heist: Heist, changes: dict[str, Any]) -> Heist:
    return heist.but(goal=_reworded(heist.goal, heist.goal.but(**changes)))


def with_areas_typed(heist: Heist, typed: str) -> Heist:
    """Commas and new lines separate areas, and an arrow also links them. One that exists is only linked."""
    known = {plain(area.name): area.name for area in heist.areas}
    joined = {frozenset((link.a, link.b)) for link in heist.links}
    areas: list[dict[str, Any]] = []
    links = []
    for chain in re.split(r"[,;\n]", typed):
        steps = [name.strip() for name in _ARROW.split(chain) if name.strip()]
        for name in steps:
            if plain(name) not in known:
                areas.append({"name": name, "entrance": not known, "exit": not known})
                known[plain(name)] = name
        for a, b in pairwise(known[plain(name)] for name in steps):
            if frozenset((a, b)) not in joined:
                joined.add(frozenset((a, b)))
                links.append({"a": a, "b": b})
    if not areas and not links:
        raise RulesError("Type the name of a new area, or a new chain such as Yard > Hall > Study.")
    return heist.but(areas=(*heist.areas, *areas), links=(*heist.links, *links))


def remove(heist: Heist, part: str, name: str) -> Heist:
    """Take out a row of any part, with whatever cannot stand without it."""
    at = _row(heist, part, name)
    if part == "areas":
        for patrol in heist.patrols:
            if set(patrol.route) == {name}:
                heist = remove(heist, "patrols", patrol.name)
        for thing in heist.things:
            if thing.area == name:
                heist = remove(heist, "things", thing.name)
    data = heist.data() | _following(heist, part, name, "")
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
    return Heist.read(data)


def depending_on(heist: Heist, area: str) -> list[str]:
    """What deleting an area would change."""
    wording = {
        "links": "the link {}",
        "patrols": "the route of {}",
        "hazards": "the hazard {}",
        "things": "the thing {}",
        "goal": "the goal",
        "start": "where the party starts",
    }
    found = []
    for (part, *steps), name in heist.mentions():
        if name == area:
            row = getattr(heist, str(part))[steps[0]].name if steps and isinstance(steps[0], int) else ""
            found.append(wording.get(str(part), "{}").format(row))
    return list(dict.fromkeys(found))


def with_own_traps(heist: Heist, rules: Ruleset) -> Heist:
    """With a copy of each trap row that it uses, and of no other, so that it plays under any ruleset."""
    known = heist.traps | rules.traps.table
    rows = {hazard.trap: known[hazard.trap] for hazard in heist.hazards if hazard.trap in known}
    return heist if rows == heist.traps else heist.but(traps=rows)
