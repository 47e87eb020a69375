"""Changes that make a heist harder or easier, and the differences between two heists in words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, zip_longest
from random import Random
from typing import Any, Literal

from ...authoring.catalogue import catalogue, placed
from ...authoring.heist_review import patrol_steps
from ...authoring.roll_heist import patrol_names
from ...basics.names import free_name
from ...rules.engine.site import Site, pips
from ...rules.model.heist import MOST_AREAS, MOST_PATROLS, Heist, Link, Patrol
from ...rules.model.settings import Patrols
from .runs import Run

# Heists that differ from one by more and more of the same thing.
Series = list[Heist]
# The most guards that are posted at a time, and areas that are tried for one.
_MOST_POSTS = 6
_ADDED = ("patrols", "hazards")
_NOTHING_TO_LOCK = ("open", "arch", "stairs", "ladder")


def _with(heist: Heist, part: str, name: str, new: Any) -> Heist:
    return heist.model_copy(update={part: tuple(new if each.name == name else each for each in getattr(heist, part))})


def without(heist: Heist, part: str, name: str) -> Heist:
    return heist.model_copy(update={part: tuple(each for each in getattr(heist, part) if each.name != name)})


def additions(original: Heist, heist: Heist) -> list[tuple[str, str]]:
    """The part and the name of each patrol and hazard that the original lacks."""
    had = {(part, each.name) for part in _ADDED for each in getattr(original, part)}
    return [(part, each.name) for part in _ADDED for each in getattr(heist, part) if (part, each.name) not in had]


def unlocked(heist: Heist, link: Link) -> Heist:
    return _with(heist, "links", link.name, link.but(lock=False, key=""))


def _locked(heist: Heist, links: Iterable[Link]) -> Heist:
    new = {link.name: link.but(lock=True, key="") for link in links}
    return heist.model_copy(update={"links": tuple(new.get(link.name, link) for link in heist.links)})


class Tweaks:
    """For a heist in which the party has been in the `trodden` areas, most often first, and has fared as in `runs`.

    Each of the `rings` is links of which they have to pass one. The changes that are likeliest to tell come first.
    No new patrol takes a name from the `original` heist, even that of one which has been removed since.
    """

    def __init__(
        self, site: Site, original: Heist, trodden: list[str], rings: list[list[str]], runs: list[Run], random: Random
    ) -> None:
        self.site, self.heist, self.original, self.rings, self.random = site, site.heist, original, rings, random
        self.trodden = [area for area in trodden if area in site.areas] or list(site.areas)
        failed = (run for run in runs if not run.won)
        self._blame = Counter(name for run in failed for name in (run.cause, run.seen_by, run.held_up_by))

    def _blamed(self, parts: Any) -> list[Any]:
        return sorted(self._shuffled(parts), key=lambda each: -self._blame[each.name])

    def _shuffled(self, things: Any) -> list[Any]:
        return self.random.sample(list(things), len(things))

    def _beat(self, area: str, avoiding: list[str]) -> list[str]:
        ends = [end for end in patrol_steps(self.site, area) if end not in avoiding]
        return [area, *self._shuffled(ends)[:1]]

    def _doors(self) -> dict[str, Link]:
        return {link.name: link for link in self.heist.links if not link.climb and link.sign not in _NOTHING_TO_LOCK}

    def _locks(self) -> list[Link]:
        return [link for link in self._blamed(self.heist.links) if link.has_lock]

    def _spare_patrols(self) -> list[Patrol]:
        needed = {name for _, name in self.heist.patrol_mentions()}
        return [patrol for patrol in self._blamed(self.heist.patrols) if patrol.name not in needed]

    def _posted(self, heist: Heist, area: str, notices: int | None = None) -> Heist:
        if len(heist.patrols) >= MOST_PATROLS:
            return heist
        names, taken = patrol_names(self.original), [each.name for each in (*self.original.patrols, *heist.patrols)]
        name = free_name(next((each for each in names if each not in taken), names[0]), taken)
        new = Patrol.read({"name": name, "route": [area], "ambush": 0, "notices": notices})
        return heist.model_copy(update={"patrols": (*heist.patrols, new)})

    def _posts(self) -> list[str]:
        """Where they pass, and no guard stands yet."""
        taken = {patrol.route[0] for patrol in self.heist.patrols if len(patrol.route) == 1 and patrol.ambush == 0}
        return [area for area in self.trodden if area not in taken][:_MOST_POSTS]

    def _trapped(self, heist: Heist, area: str) -> Heist:
        """Wounds seldom stop a party, but a round spent held under an alarm does."""
        if len(heist.hazards) >= MOST_AREAS:
            return heist
        offers = [each for each in catalogue().hazards if each.holds and not each.blocks]
        new = placed(offers[len(heist.hazards) % len(offers)], self.site, area, [each.name for each in heist.hazards])
        return heist.model_copy(update={"hazards": (*heist.hazards, new)})

    def _trap_rooms(self) -> list[str]:
        """Where they pass indoors, and nothing holds them yet."""
        taken = {hazard.area for hazard in self.heist.hazards if hazard.holds}
        return [area for area in self.trodden if area not in taken and not self.site.areas[area].outdoors][:_MOST_POSTS]

    def _graded(self, patrol: Patrol, roll: Literal["notices", "ambush"], end: int) -> Series:
        """With its X of X-in-6 a step at a time nearer to `end`."""
        rules = self.site.rules.patrols
        now = min(pips(patrol, rules, roll), rules.sides)
        steps = range(now + 1, end + 1) if end > now else range(now - 1, end - 1, -1)
        graded = (patrol.but(**{roll: None if each == getattr(rules, roll) else each}) for each in steps)
        return [_with(self.heist, "patrols", patrol.name, each) for each in graded]

    # Large changes.

    def many_locks(self, harder: bool) -> Series:
        """A lock that can be walked round is no obstacle, so a whole ring is locked at a time, the smallest first."""
        if not harder:
            needed = {name for ring in self.rings for name in ring}
            locks = [link for link in self._locks() if link.name in needed or self._blame[link.name]]
            return list(accumulate(locks, unlocked, initial=self.heist))[1:]
        doors = {name: link for name, link in self._doors().items() if not link.has_lock}
        rings = sorted(([doors[name] for name in ring if name in doors] for ring in self.rings), key=len)
        return list(accumulate(filter(None, rings), _locked, initial=self.heist))[1:]

    def many_patrols(self, harder: bool) -> Series:
        if harder:
            return list(accumulate(self._posts(), self._posted, initial=self.heist))[1:]
        names = [patrol.name for patrol in self._spare_patrols()]
        return list(accumulate(names, lambda heist, name: without(heist, "patrols", name), initial=self.heist))[1:]

    def many_hazards(self, guarded: bool) -> Series:
        """Neither a trap nor a guard may tell without the other, so they can come in pairs."""
        series, posts = [self.heist], self._posts() if guarded else []
        for area in self._trap_rooms():
            series.append(self._trapped(series[-1], area))
            series += [self._posted(series[-1], area)] if area in posts else []
        return series[1:]

    # Small changes, each to one thing.

    def hazards(self, harder: bool) -> Iterator[Series]:
        if harder:
            return ([self._trapped(self.heist, area)] for area in self._trap_rooms())
        added = additions(self.original, self.heist)
        return ([without(self.heist, part, name)] for part, name in added if part == "hazards")

    def locks(self, harder: bool) -> Iterator[Series]:
        if not harder:
            yield from ([unlocked(self.heist, link)] for link in self._locks())
            return
        for link in self._shuffled(self._doors().values()):
            if (link.key or not link.lock) and link.a in self.trodden and link.b in self.trodden:
                yield [_locked(self.heist, [link])]

    def patrols(self, harder: bool) -> Iterator[Series]:
        heist, rules, patrols = self.heist, self.site.rules.patrols, self._blamed(self.heist.patrols)
        if not harder:
            spare = self._spare_patrols()
            for patrol in patrols:
                gone = [without(heist, "patrols", patrol.name)] if patrol in spare else []
                yield self._graded(patrol, "notices", 1) + gone
            yield from (self._graded(patrol, "ambush", rules.sides - 1) for patrol in patrols)
            return
        met = [patrol for patrol in patrols if set(patrol.route) & set(self.trodden)]
        for area, patrol in zip_longest(self._posts(), met):
            if area:
                yield [self._posted(heist, area, notices) for notices in (*range(1, rules.notices), None)]
            if patrol:
                yield self._graded(patrol, "notices", rules.sides)
                yield self._graded(patrol, "ambush", 0)

    def routes(self, harder: bool) -> Iterator[Series]:
        way = self.trodden[: max(2, 2 * len(self.trodden) // 3)]
        areas = way if harder else [area for area in self.site.areas if area not in way]
        # A guard that was posted is there to be in the way. On another beat it would do nothing, or help.
        added = additions(self.original, self.heist)
        patrols = [patrol for patrol in self._blamed(self.heist.patrols) if ("patrols", patrol.name) not in added]
        for _ in range(3 if areas else 0):
            for patrol in patrols[::-1] if harder else patrols:
                route = self._beat(self.random.choice(areas), [] if harder else way)
                yield [_with(self.heist, "patrols", patrol.name, patrol.but(route=route, split=()))]

    def timing(self, harder: bool) -> Iterator[Series]:
        patrols = [patrol for patrol in self._blamed(self.heist.patrols) if len(patrol.route) > 1]
        for shift in (1, 2, 3):
            for patrol in patrols:
                if shift < patrol.circuit:
                    start = (patrol.start + shift - 1) % patrol.circuit + 1
                    yield [_with(self.heist, "patrols", patrol.name, patrol.but(start=start))]
                if 1 <= (circuit := patrol.circuit + (-shift if harder else shift)) <= 4:
                    yield [_with(self.heist, "patrols", patrol.name, patrol.but(circuit=circuit, split=()))]


def changes(before: Heist, after: Heist, rules: Patrols) -> list[str]:
    """Those that tweaks can make: a line for the deadline, and for each link, hazard and patrol."""
    said = []
    if before.deadline != after.deadline:
        was = f"round {before.deadline}" if before.deadline else "none"
        said.append(f"The deadline is {f'round {after.deadline}' if after.deadline else 'gone'} (it was {was}).")
    for old, new in zip(before.links, after.links, strict=True):
        if old.key and new.lock and not new.key:
            said.append(f"{new.name} has a new lock, which {old.key} does not fit.")
        elif old != new:
            said.append(f"{new.name} is {'locked' if new.lock else 'unlocked'}.")
    for hazard in after.hazards:
        if hazard not in before.hazards:
            wounds = ", and wounds them each round" if hazard.harm else ""
            said.append(f"A new hazard, {hazard.name}, holds whoever sets it off in {hazard.area}{wounds}.")
    known = {patrol.name: patrol for patrol in before.patrols}
    for patrol in after.patrols:
        if (earlier := known.pop(patrol.name, None)) != patrol:
            said.append(_patrol_change(earlier, patrol, rules))
    return said + [f"{name} is gone." for name in known]


def _patrol_change(old: Patrol | None, new: Patrol, rules: Patrols) -> str:
    now = _habits(new, rules)
    if not old:
        usual = _habits(Patrol(name=new.name, route=new.route), rules)
        said = [habit for n, habit in enumerate(now) if not n or habit != usual[n]]
        return f"A new patrol, {new.name}, {'; it '.join(said)}."
    said = [f"{habit} (before: {was})" for habit, was in zip(now, _habits(old, rules), strict=True) if habit != was]
    return f"{new.name} {'; it '.join(said) or 'is as it was in play'}."


def _habits(patrol: Patrol, rules: Patrols) -> tuple[str, ...]:
    """Its beat first, and then all else that a tweak can change."""
    first, rounds = patrol.route[0], "every round" if patrol.circuit == 1 else f"in {patrol.circuit} rounds"
    beat = f"walks {', '.join(patrol.route)} {rounds}" if patrol.route[1:] else f"stands in {first}"
    if patrol.split:
        beat += f", split {'-'.join(map(str, patrol.split))}"
    if patrol.asleep:
        beat = f"sleeps in {first} and, once woken, {beat}" if patrol.route[1:] else f"sleeps in {first}"
    notices, ambush = pips(patrol, rules, "notices"), pips(patrol, rules, "ambush")
    return (
        beat,
        f"starts its circuit in round {patrol.start}",
        f"notices on {notices}-in-{rules.sides}",
        f"is ambushed on {ambush}-in-{rules.sides}" if ambush else "is too wary to ambush once it has seen them",
    )
