"""Small sites and scripted dice for scenario tests."""

import csv
from itertools import pairwise
from pathlib import Path

import referee_widgets as rw
from referee_widgets.actions import Move, RefereeTurn
from referee_widgets.rules.actions.legal import offers

DATA = Path(__file__).parent / "data"
WREN = rw.Character("Wren", level=3, hit_points=20, initiative=40, dexterity=50, toughness=3, armour=1, spot_trap=True)
ODO = rw.Character("Odo", level=1, hit_points=20, initiative=30, toughness=4, armour=1)
PASS, FAIL = 1, 100


def rows(name):
    with (DATA / name).open(newline="") as file:
        return list(csv.DictReader(file))


def take_in(heists, file_name, content):
    return heists.keep(heists.read_upload(file_name, content))


def legal_orders(site, state, members, pace="cautious"):
    return [offer.order for offer in offers(site, state, members, pace) if not offer.refusal]


class Script:
    """Dice that show these faces in turn. Rolling one too many, or a face that the die lacks, fails the test."""

    def __init__(self, *faces):
        self.faces, self.shown = list(faces), {}

    def __call__(self, key, sides):
        if key not in self.shown:
            assert self.faces, f"an unscripted d{sides} was rolled for {key}"
            self.shown[key] = self.faces.pop(0)
            assert 1 <= self.shown[key] <= sides, f"{self.shown[key]} was scripted for a d{sides}: {key}"
        return self.shown[key]


def site(areas="ABCDE", links=None, patrols=(), hazards=(), light=None, **more):
    """A row of areas. The party starts in the first, which is the way in and out; the prize is in the last."""
    links = {pair: {} for pair in map("".join, pairwise(areas))} | (links or {})
    data = {
        "name": "Test site",
        "start": areas[0],
        "reward": "A map.",
        "goal": {"area": areas[-1]},
        "areas": [
            {"name": a, "entrance": a == areas[0], "exit": a == areas[0], "light": (light or {}).get(a, "gloom")}
            for a in areas
        ],
        "links": [{"a": pair[0], "b": pair[1], **link} for pair, link in links.items()],
        "patrols": list(patrols),
        "hazards": list(hazards),
    }
    return rw.Heist.read(data | more)


def patrol(route, circuit=1, name="Guard", **more):
    return {"name": name, "route": list(route), "circuit": circuit, **more}


def game(heist=None, *faces, party=(WREN,), rules="odnd", **changes):
    ruleset = rw.ruleset(rules).variant("House", **changes) if changes else rw.ruleset(rules)
    played = rw.Game(heist or site(), party, ruleset, dice=(script := Script(*faces)))
    played.script = script
    return played


def turn(played, *orders, times=1):
    """Give the orders and take the referee's turn. Returns what the last turn logged."""
    for order in orders:
        played.act(order)
    return [played.act(RefereeTurn()) for _ in range(times)][-1]


def walk(played, areas, **how):
    return [turn(played, Move(to=area, **how)) for area in areas][-1]


def said(events):
    return " ".join(event.text for event in events)


def seen(played):
    return [guard.name for guard in played.state.guards if guard.saw]


def wren(played):
    return played.state.member("Wren")


def effects(bearer):
    return [effect.name for effect in bearer.effects]


def logged(events, what):
    return [event for event in events if event.what == what]
