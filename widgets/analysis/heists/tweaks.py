"""Single changes that make a heist harder or easier, and the differences between two heists in words."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from ...authoring.heist_review import patrol_steps
from ...authoring.roll_heist import patrol_names
from ...rules.engine.site import Site
from ...rules.errors import free_name
from ...rules.model.heist import Heist, Link, Patrol
from .runs import Run

_MOST_PATROLS = 200
_NOTHING_TO_LOCK = ("open", "arch", "stairs", "ladder")


def _with(heist: Heist, part: str, name: str, new: Any) -> Heist:
    return heist.model_copy(update={part: tuple(new if each.name == name else each for each in getattr(heist, part))})


def without(heist: Heist, part: str, name: str) -> Heist:
    return heist.model_copy(update={part: tuple(each for each in getattr(heist, part) if each.name != name)})


def unlocked(heist: Heist, link: Link) -> Heist:
    return _with(heist, "links", link.name, link.but(lock=False, key=""))


class Tweaks:
    """For a heist in which the party takes this `way`, and has fared as in `runs`. The likeliest to tell come first."""

    def __init__(self, site: Site, way: list[str], runs: list[Run], random: Random) -> None:
        self.site, self.heist, self.random = site, site.heist, random
        self.way = [area for area in dict.fromkeys(way) if area in site.areas] or list(site.areas)
        self._taken = [site.ways[a][b].name for a, b in pairwise(way)]
        failed = (run for run in runs if not run.won)
        self._blame = Counter(name for run in failed for name in (run.cause, run.seen_by, run.held_up_by))

    def _blamed(self, parts: Any) -> list[Any]:
        return sorted(self._shuffled(parts), key=lambda each: -self._blame[each.name])

    def _shuffled(self, things: Any) -> list[Any]:
        return self.random.sample(list(things), len(things))

    def _beat(self, area: str, avoiding: list[str]) -> list[str]:
        ends = [end for end in patrol_steps(self.site, area) if end not in avoiding]
        return [area, *self._shuffled(ends)[:1]]

    def locks(self, harder: bool) -> Iterator[Heist]:
        heist = self.heist
        if not harder:
            yield from (unlocked(heist, link) for link in self._blamed(heist.links) if link.lock or link.key)
            return
        doors = [link for link in self._shuffled(heist.links) if not (link.lock or link.key or link.climb)]
        doors = [link for link in doors if link.sign not in _NOTHING_TO_LOCK]
        # A lock near the goal is the hardest to go round.
        order = {name: -n for n, name in reversed(list(enumerate(self._taken)))}
        for link in sorted(doors, key=lambda link: order.get(link.name, 1)):
            yield _with(heist, "links", link.name, link.but(lock=True))

    def patrols(self, harder: bool) -> Iterator[Heist]:
        heist = self.heist
        if not harder:
            needed = {name for _, name in heist.patrol_mentions()}
            for patrol in self._blamed(heist.patrols):
                if patrol.name not in needed:
                    yield without(heist, "patrols", patrol.name)
                if patrol.ambush is not None and patrol.ambush < self.site.rules.patrols.ambush:
                    yield _with(heist, "patrols", patrol.name, patrol.but(ambush=None))
            return
        names = patrol_names(heist)
        taken = [patrol.name for patrol in heist.patrols]
        name = free_name(next((each for each in names if each not in taken), names[0]), taken)
        unwary = [patrol for patrol in self._blamed(heist.patrols) if patrol.ambush != 0]
        for n, area in enumerate(self._shuffled(self.way) * 2):
            if len(taken) < _MOST_PATROLS:
                route = self._beat(area, []) if n % 2 else [area]
                new = Patrol.read({"name": name, "route": route, "circuit": len(route), "ambush": 0 if n % 3 else None})
                yield heist.model_copy(update={"patrols": (*heist.patrols, new)})
            for patrol in unwary[n : n + 1]:
                yield _with(heist, "patrols", patrol.name, patrol.but(ambush=0))

    def routes(self, harder: bool) -> Iterator[Heist]:
        areas = self.way if harder else [area for area in self.site.areas if area not in self.way]
        patrols = self._blamed(self.heist.patrols)
        for _ in range(3 if areas else 0):
            for patrol in patrols[::-1] if harder else patrols:
                route = self._beat(self.random.choice(areas), [] if harder else self.way)
                yield _with(self.heist, "patrols", patrol.name, patrol.but(route=route, split=()))

    def timing(self, harder: bool) -> Iterator[Heist]:
        patrols = [patrol for patrol in self._blamed(self.heist.patrols) if len(patrol.route) > 1]
        for shift in (1, 2, 3):
            for patrol in patrols:
                if shift < patrol.circuit:
                    start = (patrol.start + shift - 1) % patrol.circuit + 1
                    yield _with(self.heist, "patrols", patrol.name, patrol.but(start=start))
                if 1 <= (circuit := patrol.circuit + (-shift if harder else shift)) <= 4:
                    yield _with(self.heist, "patrols", patrol.name, patrol.but(circuit=circuit, split=()))


def changes(before: Heist, after: Heist) -> list[str]:
    """Those that tweaks can make."""
    said = []
    if before.deadline != after.deadline:
        was = f"round {before.deadline}" if before.deadline else "none"
        said.append(f"The deadline is {f'round {after.deadline}' if after.deadline else 'gone'} (it was {was}).")
    for old, new in zip(before.links, after.links, strict=True):
        if old != new:
            said.append(f"{new.name} is {'locked' if new.lock else 'unlocked'}.")
    known = {patrol.name: patrol for patrol in before.patrols}
    for patrol in after.patrols:
        if (earlier := known.pop(patrol.name, None)) != patrol:
            said.append(_patrol_change(earlier, patrol))
    return said + [f"{name} is gone." for name in known]


def _patrol_change(old: Patrol | None, new: Patrol) -> str:
    said = []
    if not old or (old.route, old.circuit, old.split) != (new.route, new.circuit, new.split):
        rounds = "every round" if new.circuit == 1 else f"in {new.circuit} rounds"
        said.append(f"walks {', '.join(new.route)} {rounds}" if len(new.route) > 1 else f"stands in {new.route[0]}")
    if new.start != (old.start if old else 1):
        said.append(f"starts its circuit in round {new.start}")
    if new.ambush != (old.ambush if old else None):
        said.append(
            "is too wary to ambush once it has seen them" if new.ambush == 0 else "is no harder to ambush than most"
        )
    return f"{new.name if old else f'A new patrol, {new.name},'} {' and '.join(said) or 'is an ordinary patrol'}."
