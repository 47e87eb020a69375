"""The searchable list of commands."""

from collections.abc import Iterator
from dataclasses import replace

from ...live.focus import Target
from ...rules.actions.affecting import Affect
from ...rules.actions.base import names
from ...rules.actions.corrections import End, PlayOn
from ...rules.actions.guards import CallOffAlarm
from ...rules.actions.orders import Declare, Wait
from ...rules.actions.rolls import CheckNow
from ...rules.actions.steps import RefereeTurn
from ...rules.actions.table import Switch
from ...rules.engine.passage import known_ways
from ...rules.engine.site import CARE
from ...rules.engine.things import things_in
from .menus import Command, Menu, Menus, doing, opening
from .threat import Threat

LAST_WORD_PAGES = ("Party", "Patrols", "Hazards", "Links", "Game")
KINDS = {"character": "character", "patrol": "patrol", "area": "room", "link": "door", "thing": "thing"}
# The groups whose buttons say too little without their heading.
_HEADED = ("Taken by", "Hand to", "Throw into", "Light")


def _in_full(menu: Menu) -> Iterator[Command]:
    groups = menu.groups | {"": [menu.show] if menu.show else []}
    groups["Effects"] = [doing(name, Affect(name, **menu.bearer)) for name in menu.usual]
    for heading, commands in groups.items():
        for command in commands:
            yield replace(
                command, label=f"{menu.title}: {heading.lower() + ' ' if heading in _HEADED else ''}{command.label}"
            )


def _at_hand(menus: Menus) -> list[Target]:
    site, state = menus.site, menus.state
    areas = list(dict.fromkeys(member.area for member in menus.chosen))
    ways = [way for area in areas for way in site.ways[area].values()]
    ends = [way.end for area in areas for way in known_ways(site, state, area)]
    rooms = [area for area in dict.fromkeys([*areas, *ends]) if area in site.areas]
    near = {
        "area": rooms,
        "link": [way.name for way in ways if way.name in site.links],
        "thing": [*(thing for area in areas for thing in things_in(site, state, area)), *state.carried],
        "hazard": [hazard.name for area in areas for hazard in site.hazards_at.get(area, ())],
        "patrol": [guard.name for guard in state.guards],
        "character": names(state.party),
    }
    return list(dict.fromkeys(Target(kind, name) for kind, found in near.items() for name in found))


def _general(menus: Menus, threat: Threat | None) -> Iterator[Command]:
    site, state, who = menus.site, menus.state, names(menus.chosen)
    yield doing("Referee's turn", RefereeTurn(), "T")
    for choice in threat.choices if threat else ():
        yield Command(f"Answer: {choice.title}", "answer", {"answer": choice.answer}, choice.plan)
    yield from menus.order("Wait", Wait(who), "W")
    yield opening("Do something else", "order", hint="E")
    for key, skill in site.rules.skills.items():
        yield from menus.order(f"{skill.name}, on my turn", Declare(who, key))
        yield from menus.order(f"{skill.name}, now", CheckNow(who, key))
    for member in state.party:
        yield opening(f"{member.name}: damage or healing", "wounds", member.name)
        yield Command(f"Choose {member.name}", "choose", {"who": [member.name]})
    yield from (Command(f"Pace: {pace}", "pace", {"value": pace}, f"{site.paces[pace]} ft") for pace in CARE)
    yield doing(f"Real dice {'off' if state.real_dice else 'on'}", Switch(real_dice=not state.real_dice))
    yield doing("Call off the alarm", CallOffAlarm())
    if state.over and state.outcome == "lost":
        yield doing("Play on", PlayOn())
    elif not state.over:
        yield from [] if state.outcome else [doing("End the game as a win", End(won=True))]
        yield doing("End the game as a loss", End(won=False))
    yield from (Command(f"Last word: {page}", "last_word", {"page": page}) for page in LAST_WORD_PAGES)
    yield Command("Best move, and the chance from here", "best_move", {})
    yield Command("Undo", "undo", {}, "U")
    yield Command("Redo", "redo", {}, "R")
    yield Command("Export the log", "export_log", {})


def commands(menus: Menus, threat: Threat | None) -> list[Command]:
    """Whatever is at hand is listed in full. The rest of the site is listed by its menus."""
    found = list(_general(menus, threat))
    for kind, known in menus.names().items():
        found += [opening(f"{menus.site.label(name)}…", kind, name, KINDS.get(kind, kind)) for name in known]
    return found + [command for target in _at_hand(menus) for command in _in_full(menus.of(target))]
