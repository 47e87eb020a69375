"""Roll a heist by the rules. Each part has dice of its own, so one can be rolled again alone."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import Any

from ..basics.dice_notation import read_dice
from ..basics.errors import RulesError
from ..basics.graphs import flood
from ..basics.names import free_name, pick, plain
from ..rules.engine.site import Site
from ..rules.model.heist import (
    MOST_AREAS,
    MOST_CIRCUIT,
    PRIZE,
    Goal,
    Hazard,
    Heist,
    Link,
    Thing,
)
from ..rules.ruleset import Ruleset
from . import heist_edits
from .catalogue import Theme, catalogue, placed, theme_of
from .heist_review import blocked_by, has_way_round, keys_behind_their_doors, patrol_steps
from .plans.survey import drawn_out, undrawn

_TRIES = 40
# A goal lies this many areas in, if the site is large enough. A party that is seen outruns the alarm to a nearer one.
_DEEP = 6


def patrol_names(heist: Heist) -> tuple[str, ...]:
    """For more patrols like those that it has: from its wandering table if they are, or else from its theme."""
    wandering = tuple(row.name for row in heist.wandering)
    return wandering if any(patrol.name in wandering for patrol in heist.patrols) else theme_of(heist).patrols


class _Roll:
    def __init__(self, heist: Heist, rules: Ruleset, seed: str) -> None:
        self.heist, self.rules, self.catalogue, self.random = heist, rules, catalogue(), Random(seed)
        self.names = [area.name for area in heist.areas]

    @cached_property
    def site(self) -> Site:
        return Site(self.heist, self.rules)

    @cached_property
    def theme(self) -> Theme:
        return theme_of(self.heist)

    def dice(self, notation: str) -> int:
        return read_dice(notation).roll(lambda _, sides: self.random.randint(1, sides), "")[0]

    def layout(self) -> Heist:
        """Links, their keys and lighting. It is drawn again while it is shallow, or a hazard could cut it in two."""
        drawn: dict[tuple[bool, int], Heist] = {}
        wanted = True, min(_DEEP, len(self.names) // 2 + 1)
        for _ in range(_TRIES):
            heist = self._layout()
            merit = not heist.hazards or self._stays_whole(heist), max(_depths(heist).values())
            drawn.setdefault(merit, heist)
            if merit >= wanted:
                break
        return drawn[max(drawn)]

    def _stays_whole(self, heist: Heist) -> bool:
        site = Site(heist, self.rules)
        shut = [link for hazard in heist.hazards if (link := blocked_by(site, hazard))]
        return all(has_way_round(site, link, shut) for link in shut)

    def _link(self, a: str, b: str, shortcut: bool) -> Link:
        """Only a shortcut is ever more than locked, so that anyone can go everywhere, and come back."""
        random = self.random
        kind = "lock" if random.random() < 0.2 else ""
        if shortcut:
            kind = random.choice(("climb", "climb", "secret", "secret", "one_way", "barred", kind, kind))
            a, b = random.sample((a, b), 2)
        feet = 2 * self.rules.rounds.link_feet if random.random() < 0.08 else None
        return Link.read({"a": a, "b": b, "feet": feet} | ({kind: True} if kind else {}))

    def _layout(self) -> Heist:
        """The links that a patrol or a hazard uses stay."""
        heist, random, names = self.heist, self.random, self.names
        used = [(hazard.area, hazard.toward) for hazard in heist.hazards]
        used += [step for patrol in heist.patrols for step in pairwise((*patrol.route, patrol.route[0]))]
        used += [step for hazard in heist.hazards for step in pairwise((hazard.area, *hazard.rolls_through))]
        needed = set(map(frozenset, used))
        links = {ends: link for link in heist.links if (ends := frozenset((link.a, link.b))) in needed}
        kept = set(links)
        for n, name in enumerate(names[1:], 1):
            ends = frozenset((other := names[max(0, n - random.choice((1, 1, 2, 3)))], name))
            if link := links.get(ends):
                links[ends] = link.but(climb=False, secret=False, one_way=False, barred=False)
            else:
                links[ends] = self._link(other, name, shortcut=False)
            if random.random() < 0.5:
                other = names[max(0, n - random.randint(2, 3))]
                links.setdefault(frozenset((other, name)), self._link(other, name, shortcut=True))
        spare = _keys(heist.links) - _keys(links.values())
        things = [thing for thing in heist.things if plain(thing.name) not in spare]
        for ends, link in links.items():
            if link.lock and ends not in kept and random.random() < 0.7:
                key = free_name(f"{link.b[:70]} key", (thing.name for thing in things))
                things.append(Thing(name=key, area=random.choice(names), hidden=random.random() < 0.3))
                links[ends] = link.but(key=key)
        doors = {names[0], random.choice(names[: len(names) // 3 + 1])}
        areas = [
            area.but(
                light=random.choice(("gloom", "gloom", "dark", "bright")),
                entrance=area.name in doors,
                exit=area.name in doors,
            )
            for area in heist.areas
        ]
        return heist.but(areas=areas, links=list(links.values()), things=things)

    def patrols(self) -> Heist:
        rules, random, goal = self.rules.patrols, self.random, self.heist.goal
        count = self.dice(rules.count) + (self.dice(rules.expected) if self.heist.expected else 0)
        patrols: list[dict[str, Any]] = []
        posts = [a.name for a in self.heist.areas if not (a.entrance or a.name == self.heist.start)] or self.names
        for _ in range(max(count, 1 if goal.patrol else 0)):
            circuit = min(max(1, self.dice(rules.circuit)), MOST_CIRCUIT)
            walk = [random.choice(self.names)]
            for _ in range(random.randint(1 if circuit > 1 else 0, (circuit + 1) // 2)):
                if onward := [end for end in patrol_steps(self.site, walk[-1]) if end not in walk]:
                    walk.append(random.choice(onward))
            route = walk if walk[0] in patrol_steps(self.site, walk[-1]) else walk + walk[-2:0:-1]
            taken = [patrol["name"] for patrol in patrols]
            name = free_name(
                random.choice([n for n in self.theme.patrols if n not in taken] or self.theme.patrols), taken
            )
            patrol = {"name": name, "route": route, "circuit": circuit, "start": random.randint(1, circuit)}
            # The first always walks, since it may be the hunter.
            habit = random.choice(("walks", "walks", "walks", "dreams", "stands", "sleeps")) if patrols else "walks"
            if habit in ("stands", "sleeps"):
                patrol = {"name": name, "route": [random.choice(posts)], "asleep": habit == "sleeps"}
            if habit in ("stands", "dreams"):
                patrol["notices"] = random.randint(rules.sides // 2, rules.sides - 1)
            patrols.append(patrol)
        names = [patrol["name"] for patrol in patrols]
        return self.heist.but(
            patrols=patrols,
            goal=goal.but(patrol=names[0]) if goal.patrol else goal,
            things=[self._aimed(thing, names) for thing in self.heist.things],
        )

    def _aimed(self, thing: Thing, patrols: list[str]) -> Thing:
        """A lure or a disguise, made to work on one of these patrols."""
        patrol = self.random.choice(patrols or [""])
        return thing.but(fools=thing.fools and patrol, lures=thing.lures and patrol)

    def things(self) -> Heist:
        """Loot, tools, a lure and a disguise. The keys stay, since they go with the links."""
        heist, random, keys = self.heist, self.random, _keys(self.heist.links)
        things, patrols = [thing for thing in heist.things if plain(thing.name) in keys], list(self.site.patrols)
        offers = [thing for thing in self.theme.things if not thing.skill or thing.skill in self.rules.skills]
        for offer in random.sample(offers, min(len(offers), 2 + len(self.names) // 3)):
            name, hidden = free_name(offer.name, (thing.name for thing in things)), random.random() < 0.4
            things.append(self._aimed(offer, patrols).but(name=name, area=random.choice(self.names), hidden=hidden))
        return heist.but(things=things)

    def hazards(self) -> Heist:
        random, site, goal = self.random, self.site, self.heist.goal
        offers = [h for h in self.catalogue.offers(self.rules).values() if bool(h.trap) == self.rules.traps.percentile]
        offers = [h for h in offers or self.catalogue.hazards if h.trigger != "prize" or PRIZE in site.things]
        random.shuffle(offers)
        hazards: list[Hazard] = []
        closed: list[str] = []
        # Wounds add up and no tuning moves a hazard, so few that do harm lie on the straight way. The rest lie off it.
        way = _straight_way(self.heist)
        aside, allowed = [name for name in self.names if name not in way], max(1, len(way) // _DEEP)
        for n in range(random.randint(self.rules.hazards.least, self.rules.hazards.most)):
            # A blocked link must never cut the site in two, so each offer is tried until one fits.
            for offer in offers[n % len(offers) :] + offers:
                harms = bool(offer.harm or offer.trap or offer.damage)
                places = aside if harms and aside and allowed <= 0 else self.names
                area = goal.area if offer.trigger == "prize" and goal.area else random.choice(places)
                if area not in places:
                    continue
                hazard = placed(offer, site, area, [each.name for each in hazards], random.choice)
                shut = [link] if (link := blocked_by(site, hazard)) else []
                if not shut or has_way_round(site, link, closed + shut):
                    hazards.append(hazard)
                    closed += shut
                    if harms and (area in way or way.intersection(hazard.rolls_through)):
                        allowed -= 1
                    break
        return heist_edits.with_own_traps(self.heist.but(hazards=hazards), self.rules)

    def goal(self) -> Heist:
        heist, random = self.heist, self.random
        depths = _depths(heist)
        deepest = max(depths.values())
        area = random.choice([name for name, depth in depths.items() if depth == deepest])
        kind = random.choice(["prize", "assassinate", "reach", *(["hunter"] if heist.patrols else [])])
        prize, target = random.choice(self.theme.prizes), random.choice(self.theme.targets)
        hunter = heist.patrols[0].name if heist.patrols else ""
        fields = {
            "prize": {"area": area, "subject": prize},
            "assassinate": {"area": area, "subject": target},
            "reach": {"area": area},
            "hunter": {"patrol": hunter},
        }[kind]
        goal = Goal.read({"kind": kind} | fields)
        # Time to walk the way, and to pick some locks and wait for some gaps.
        deadline = deepest * (3 if kind == "prize" else 2) + 4 if random.random() < 0.75 else None
        goal = goal.but(text=heist_edits.stock_wording(goal))
        return heist.but(goal=goal, start=area if kind == "hunter" else "", deadline=deadline)

    def reward(self) -> Heist:
        return self.heist.but(reward=self.random.choice([r for r in self.catalogue.rewards if r != self.heist.reward]))


PARTS: dict[str, Callable[[_Roll], Heist]] = {
    "site": _Roll.layout,
    "patrols": _Roll.patrols,
    "goal": _Roll.goal,
    "hazards": _Roll.hazards,
    "things": _Roll.things,
    "reward": _Roll.reward,
}


def _beside(heist: Heist) -> dict[str, list[str]]:
    """Each area's neighbours, by any link that is not secret."""
    beside: dict[str, list[str]] = {area.name: [] for area in heist.areas}
    for link in heist.links:
        if not link.secret and link.a in beside and link.b in beside:
            beside[link.a].append(link.b)
            beside[link.b].append(link.a)
    return beside


def _straight_way(heist: Heist) -> set[str]:
    """The entrances, and the areas on any shortest way between them and the goal or the start."""
    depths, beside = _depths(heist), _beside(heist)
    starts = [area for area in (heist.goal.area, heist.start) if area in depths]
    way = flood(starts, lambda area: (end for end in beside[area] if depths[end] < depths[area]))
    return {*way, *(area.name for area in heist.areas if area.entrance)}


def _depths(heist: Heist) -> dict[str, int]:
    """How many areas in from the nearest entrance each one is."""
    entrances = [area.name for area in heist.areas if area.entrance] or [heist.areas[0].name]
    depths: dict[str, int] = {}
    for area, before in flood(entrances, _beside(heist).__getitem__).items():
        depths[area] = depths.get(before, 0) + 1
    return depths


def _keys(links: Iterable[Link]) -> set[str]:
    return {plain(link.key) for link in links if link.key}


def _with_keys_in_reach(heist: Heist, rules: Ruleset, random: Random) -> Heist:
    moved = keys_behind_their_doors(Site(heist, rules), random.choice)
    return heist.but(things=[t.but(area=moved.get(t.name, t.area)) for t in heist.things]) if moved else heist


def reroll(heist: Heist, part: str, rules: Ruleset, seed: object) -> Heist:
    if not heist.areas:
        raise RulesError("Add some areas first, or roll a whole heist.")
    part = pick(part, PARTS, "part of a heist")
    rolled = PARTS[part](dice := _Roll(heist, rules, f"{seed}|{part}"))
    # A plan that was traced over a picture is not ours to redraw.
    if part == "site" and not (heist.image or any(floor.picture for floor in heist.floors)):
        rolled = drawn_out(undrawn(rolled), tries=max(1, min(8, 120 // len(rolled.areas))))
    # New links or a new start can leave a key on the wrong side of its door.
    return _with_keys_in_reach(rolled, rules, dice.random) if part in ("site", "goal") else rolled


def roll(rules: Ruleset, seed: object, areas: int = 10, expected: bool = False) -> Heist:
    if not 2 <= areas <= MOST_AREAS:
        raise RulesError(f"A rolled heist has from 2 to {MOST_AREAS} areas.")
    random = Random(f"{seed}|names")
    theme = random.choice(catalogue().themes)
    # A theme lists its areas from the outside in.
    picks = sorted(random.sample(range(1, len(theme.areas)), min(areas, len(theme.areas)) - 1))
    first = [theme.areas[n] for n in (0, *picks)]
    notes = random.sample(catalogue().room_notes, len(catalogue().room_notes))
    rooms = []
    for n in range(areas):
        lap, area = n // len(first), first[n % len(first)]
        rooms.append(area.but(name=f"{area.name} {lap + 1}" if lap else area.name, notes=notes[n % len(notes)]))
    wandering = theme.wandering if random.random() < 0.25 else ()
    heist = Heist(name=random.choice(theme.names), areas=tuple(rooms), expected=expected, wandering=wandering)
    for part in PARTS:
        heist = reroll(heist, part, rules, seed)
    return heist
