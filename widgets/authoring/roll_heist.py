"""Roll a heist by the rules. Each part has dice of its own, so one can be rolled again alone."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from random import Random
from typing import Any

from ..rules.engine.site import Site
from ..rules.errors import RulesError, free_name, pick
from ..rules.model.dice import read_dice
from ..rules.model.heist import MOST_AREAS, MOST_CIRCUIT, OFF_SITE, PRIZE, Goal, Hazard, Heist, Link
from ..rules.model.records import Record
from ..rules.ruleset import Ruleset
from ..storage.toml_files import read_shipped
from . import heist_edits
from .heist_review import blocked_by, cuts_the_site, joined_without


class Theme(Record):
    names: tuple[str, ...]
    areas: tuple[str, ...]
    patrols: tuple[str, ...]
    prizes: tuple[str, ...]
    targets: tuple[str, ...]


class Catalogue(Record):
    """The words and stat blocks that heists are rolled from. A hazard's `area` is a placeholder."""

    themes: tuple[Theme, ...]
    rewards: tuple[str, ...]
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


class _Roll:
    def __init__(self, heist: Heist, rules: Ruleset, seed: str) -> None:
        self.heist, self.rules, self.catalogue, self.random = heist, rules, catalogue(), Random(seed)
        self.site, self.names = Site(heist, rules), [area.name for area in heist.areas]
        self.theme = max(self.catalogue.themes, key=lambda theme: len(set(theme.areas) & set(self.names)))

    def dice(self, notation: str) -> int:
        return read_dice(notation).roll(lambda _, sides: self.random.randint(1, sides), "")[0]

    def neighbours(self, area: str) -> list[str]:
        return [end for end in self.site.ways[area] if end != OFF_SITE]

    def layout(self) -> Heist:
        """Links and lighting. The links that a patrol or a hazard uses stay."""
        heist, random, names = self.heist, self.random, self.names
        used = [(hazard.area, hazard.toward) for hazard in heist.hazards]
        used += [step for patrol in heist.patrols for step in pairwise((*patrol.route, patrol.route[0]))]
        used += [step for hazard in heist.hazards for step in pairwise((hazard.area, *hazard.rolls_through))]
        needed = set(map(frozenset, used))
        links = {ends: link for link in heist.links if (ends := frozenset((link.a, link.b))) in needed}
        for n, name in enumerate(names[1:], 1):
            # Only the shortcuts are climbs, so that heavy armour can go everywhere.
            for back, shortcut in ((random.randint(1, 3), False), (random.randint(2, 4), True)):
                other = names[max(0, n - back)]
                if not shortcut or random.random() < 0.4:
                    climb = shortcut and random.random() < 0.4
                    lock = not climb and random.random() < 0.15
                    feet = 2 * self.rules.rounds.link_feet if random.random() < 0.08 else None
                    link = Link(a=other, b=name, lock=lock, climb=climb, feet=feet)
                    links.setdefault(frozenset((other, name)), link)
        doors = {names[0], random.choice(names[: len(names) // 2 + 1])}
        areas = [
            area.but(
                light=random.choice(("gloom", "gloom", "dark", "bright")),
                entrance=area.name in doors,
                exit=area.name in doors,
            )
            for area in heist.areas
        ]
        return heist.but(areas=areas, links=list(links.values()))

    def patrols(self) -> Heist:
        rules, random, goal = self.rules.patrols, self.random, self.heist.goal
        count = self.dice(rules.count) + (self.dice(rules.expected) if self.heist.expected else 0)
        patrols: list[dict[str, Any]] = []
        for _ in range(max(count, bool(goal.patrol))):
            circuit = min(max(1, self.dice(rules.circuit)), MOST_CIRCUIT)
            walk = [random.choice(self.names)]
            for _ in range(random.randint(circuit > 1, (circuit + 1) // 2)):
                if onward := [end for end in self.neighbours(walk[-1]) if end not in walk]:
                    walk.append(random.choice(onward))
            route = walk if walk[0] in self.neighbours(walk[-1]) else walk + walk[-2:0:-1]
            taken = [patrol["name"] for patrol in patrols]
            name = free_name(
                random.choice([n for n in self.theme.patrols if n not in taken] or self.theme.patrols), taken
            )
            patrols.append({"name": name, "route": route, "circuit": circuit, "start": random.randint(1, circuit)})
        return self.heist.but(patrols=patrols, goal=goal.but(patrol=patrols[0]["name"]) if goal.patrol else goal)

    def hazards(self) -> Heist:
        random, site, goal = self.random, self.site, self.heist.goal
        offers = [h for h in self.catalogue.offers(self.rules).values() if bool(h.trap) == self.rules.traps.percentile]
        offers = [h for h in offers or self.catalogue.hazards if h.trigger != "prize" or PRIZE in site.things]
        random.shuffle(offers)
        hazards: list[Hazard] = []
        closed: list[str] = []
        for n in range(random.randint(self.rules.hazards.least, self.rules.hazards.most)):
            # A blocked link must never cut the site in two, so each offer is tried until one fits.
            for offer in offers[n % len(offers) :] + offers:
                area = goal.area if offer.trigger == "prize" and goal.area else random.choice(self.names)
                hazard = placed(offer, site, area, [each.name for each in hazards], random.choice)
                shut = [link] if (link := blocked_by(site, hazard)) else []
                if not shut or joined_without(site, closed + shut):
                    hazards.append(hazard)
                    closed += shut
                    break
        return heist_edits.with_own_traps(self.heist.but(hazards=hazards), self.rules)

    def goal(self) -> Heist:
        heist, random = self.heist, self.random
        door = next((area.name for area in heist.areas if area.entrance), self.names[0])
        far = [door]
        for area in far:
            far += [end for end in self.neighbours(area) if end not in far]
        area, kind = (
            random.choice(far[-2:]),
            random.choice(["prize", "assassinate", "reach", *(["hunter"] if heist.patrols else [])]),
        )
        prize, target = random.choice(self.theme.prizes), random.choice(self.theme.targets)
        hunter = heist.patrols[0].name if heist.patrols else ""
        fields = {
            "prize": {"area": area, "subject": prize},
            "assassinate": {"area": area, "subject": target},
            "reach": {"area": area},
            "hunter": {"patrol": hunter},
        }[kind]
        goal = Goal.read({"kind": kind} | fields)
        return heist.but(goal=goal.but(text=heist_edits.stock_wording(goal)), start=area if kind == "hunter" else "")

    def reward(self) -> Heist:
        return self.heist.but(reward=self.random.choice([r for r in self.catalogue.rewards if r != self.heist.reward]))


PARTS: dict[str, Callable[[_Roll], Heist]] = {
    "site": _Roll.layout,
    "patrols": _Roll.patrols,
    "goal": _Roll.goal,
    "hazards": _Roll.hazards,
    "reward": _Roll.reward,
}


def placed(offer: Hazard, site: Site, area: str, taken: list[str], choose: Callable[[list[str]], str] = min) -> Hazard:
    """A catalogue entry set in an area, with a link for it if it needs one."""
    ends, trap = [end for end in site.ways[area] if end != OFF_SITE], site.trap(offer)
    changes: dict[str, Any] = {"name": free_name(offer.name, taken), "area": area, "rolls_through": ()}
    if ends:
        if offer.blocks or offer.trigger in ("door", "trip_wire") or (trap and trap.blocks):
            spare = [end for end in ends if not cuts_the_site(site, offer.but(area=area, toward=end))]
            changes["toward"] = choose(spare or ends)
        if offer.rolls_through:
            changes["rolls_through"] = [choose([end for end in ends if end != changes.get("toward")] or ends)]
        if trap and trap.chute:
            changes["chute_to"] = choose(ends)
    return offer.but(**changes)


def reroll(heist: Heist, part: str, rules: Ruleset, seed: object) -> Heist:
    if not heist.areas:
        raise RulesError("Add some areas first, or roll a whole heist.")
    return PARTS[part := pick(part, PARTS, "part of a heist")](_Roll(heist, rules, f"{seed}|{part}"))


def roll(rules: Ruleset, seed: object, areas: int = 10, expected: bool = False) -> Heist:
    if not 2 <= areas <= MOST_AREAS:
        raise RulesError(f"A rolled heist has from 2 to {MOST_AREAS} areas.")
    random = Random(f"{seed}|names")
    theme = random.choice(catalogue().themes)
    # A theme lists its areas from the outside in.
    picks = sorted(random.sample(range(1, len(theme.areas)), min(areas, len(theme.areas)) - 1))
    first = [theme.areas[n] for n in (0, *picks)]
    names = [first[n % len(first)] + f" {n // len(first) + 1}" * (n >= len(first)) for n in range(areas)]
    heist = Heist.read(
        {"name": random.choice(theme.names), "areas": [{"name": n} for n in names], "expected": expected}
    )
    for part in PARTS:
        heist = reroll(heist, part, rules, seed)
    return heist
