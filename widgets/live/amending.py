"""Carry a game over to other rules, or to its heist as it has been edited since."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ..basics.errors import RulesError
from ..rules.engine.position import Effects, Guard, Member
from ..rules.engine.site import Site
from ..rules.engine.state import State, Trail
from ..rules.model.heist import OFF_SITE, PRIZE
from ..rules.ruleset import AMBUSH, OTHER_CHECKS

# From old names to new. One that is left out is gone.
Names = dict[str, str]


def _followed(old: Iterable[str], new: Iterable[str], alike: Callable[[str, str], bool]) -> Names:
    """A row whose name has gone is renamed if a new one that is `alike` stands in its place in the list."""
    old, new = list(old), list(new)
    kept = set(old) & set(new)

    def runs(names: list[str]) -> dict[str, list[str]]:
        found, last = dict[str, list[str]](), ""
        for name in names:
            if name in kept:
                last = name
            else:
                found.setdefault(last, []).append(name)
        return found

    came = runs(new)
    renamed = (pair for after, gone in runs(old).items() for pair in zip(gone, came.get(after, ()), strict=False))
    return {name: name for name in kept} | {was: now for was, now in renamed if alike(was, now)}


class Refit:
    def __init__(self, old: Site, new: Site, state: State) -> None:
        self.old, self.new, self.state = old, new, state.copy()
        # A row that was added after the last was deleted stands in its place too, and must not inherit its state.
        kept = set(old.areas) & set(new.areas)

        def same_room(was: str, now: str) -> bool:
            a, b = old.areas[was], new.areas[now]
            beside = [kept.intersection(site.ways[name]) for site, name in ((old, was), (new, now))]
            return beside[0] == beside[1] or bool(a.notes and a.notes == b.notes)

        areas = self.areas = _followed(old.areas, new.areas, same_room) | {OFF_SITE: OFF_SITE, "": ""}
        self.hazards = _followed(
            old.hazards, new.hazards, lambda a, b: areas.get(old.hazards[a].area) == new.hazards[b].area
        )
        added = {guard.name: guard.name for guard in state.guards if guard.name not in old.patrols}
        self.patrols = added | _followed(
            old.patrols, new.patrols, lambda a, b: areas.get(old.patrols[a].route[0]) == new.patrols[b].route[0]
        )
        given = {name: name for name in (*state.carried, *state.lying) if name not in old.things}
        had, has = ({thing.name: thing.area for thing in site.heist.things} for site in (old, new))
        self.things = given | _followed(had, has, lambda a, b: areas.get(had[a]) == has[b])
        if PRIZE in new.things:
            self.things[PRIZE] = PRIZE
        self.links = {}
        for name, way in old.links.items():
            if now := new.ways.get(self.areas.get(way.start, ""), {}).get(self.areas.get(way.end, "")):
                self.links[name] = now.name

    def obstacle(self, name: str) -> str:
        return self.links.get(name) or self.hazards.get(name, name)

    def effects(self, effects: Effects) -> Effects:
        kept = (effect for effect in effects if effect.post in self.areas)
        return tuple(
            replace(e, post=self.areas[e.post], name=self.obstacle(e.name) if e.bars else e.name) for e in kept
        )

    def member(self, member: Member) -> None:
        if member.area not in self.areas:
            raise RulesError(f"{member.name} is in {member.area}, which is no longer in the heist. Move them first.")
        member.area, member.effects = self.areas[member.area], self.effects(member.effects)
        member.route = tuple(self.areas.get(stop, "") for stop in member.route)
        if not all(
            b in self.new.ways.get(a, ()) for a, b in zip((member.area, *member.route), member.route, strict=False)
        ):
            member.halt()
        member.climbed = self.obstacle(member.climbed)
        member.taking = tuple(self.things[thing] for thing in member.taking if thing in self.things)
        checks = [c for c in member.checks if c.skill in self.new.rules.skills or c.skill in OTHER_CHECKS]
        checks = [check for check in checks if check.skill != AMBUSH or check.obstacle in self.patrols]
        member.checks = [
            replace(c, obstacle=self.patrols[c.obstacle] if c.skill == AMBUSH else self.obstacle(c.obstacle))
            for c in checks
        ]
        if self.old.rules != self.new.rules:  # A roll that was typed was for the old die.
            member.checks = [replace(check, rolled="") for check in member.checks]

    def guard(self, guard: Guard) -> Guard | None:
        before, patrol = self.old.patrols.get(guard.name), self.new.patrols.get(self.patrols.get(guard.name, ""))
        guard.effects = self.effects(guard.effects)
        if not patrol:
            legs = tuple(filter(None, (tuple(filter(None, map(self.areas.get, leg))) for leg in guard.legs)))
            keeps = guard.name in self.patrols and legs
            return replace(guard, legs=legs, at=self.areas.get(guard.at, legs[0][0])) if keeps else None
        fresh = self.new.new_guard(patrol)
        if before and before.asleep != patrol.asleep:
            guard.effects = (*(effect for effect in guard.effects if not effect.dozing), *fresh.effects)
        start = guard.start + patrol.start - (before.start if before else 1)
        return replace(guard, name=patrol.name, legs=fresh.legs, start=start, at=self.areas.get(guard.at, fresh.at))

    def guards(self) -> list[Guard]:
        return list(filter(None, map(self.guard, self.state.guards)))

    def trail(self, trail: Trail, now: State) -> Trail:
        """Without the areas and patrols that are gone by `now`."""
        areas, left = self.areas, {guard.name for guard in now.guards}
        patrols = {
            self.patrols[name]: kept
            for name, stops in trail.patrols.items()
            if self.patrols.get(name) in left and (kept := tuple(areas[stop] for stop in stops if stop in areas))
        }
        return Trail(trail.round, patrols, {name: areas[area] for name, area in trail.party.items() if area in areas})

    def done(self) -> State:
        state, areas, links, hazards, things = self.state, self.areas, self.links, self.hazards, self.things
        for member in state.party:
            self.member(member)
        state.guards = self.guards()
        known, fresh = {guard.name for guard in state.guards}, self.new.empty()
        state.guards += [guard for guard in fresh.guards if guard.name not in known]
        if alarm := state.alarm:
            stands = alarm.area in areas and self.patrols.get(alarm.by) in known
            state.alarm = replace(alarm, area=areas[alarm.area], by=self.patrols[alarm.by]) if stands else None
        for held, names in (
            (state.opened, links),
            (state.closed, links),
            (state.found_links, links),
            (state.found_things, things),
        ):
            held[:] = sorted(names[name] for name in held if name in names)
        built = {links.get(name) for name in self.old.empty().barred}
        bars = {links[name]: areas[side] for name, side in state.barred.items() if name in links}
        state.barred = {name: side for name, side in bars.items() if name in fresh.barred or name not in built}
        state.barred |= {name: side for name, side in fresh.barred.items() if name not in built}
        state.places = {areas[name]: effects for name, effects in state.places.items() if name in areas}
        state.carried = {things[name]: who for name, who in state.carried.items() if name in things}
        state.lying = {things[name]: areas.get(area, "") for name, area in state.lying.items() if name in things}
        for thing in self.new.heist.things:
            if not thing.area and thing.name not in things.values():
                state.carried[thing.name] = state.party[0].name
        state.hazards = {hazards[name]: status for name, status in state.hazards.items() if name in hazards}
        state.rolling = {hazards[name]: feet for name, feet in state.rolling.items() if name in hazards}
        state.countdowns = [replace(each, area=areas.get(each.area, "")) for each in state.countdowns]
        state.beaten = [replace(each, obstacle=self.obstacle(each.obstacle)) for each in state.beaten]
        state.visited = [areas[name] for name in state.visited if name in areas]
        by_kind = {"area": areas, "text": areas, "plain": areas, "hazard": hazards, "patrol": self.patrols}
        shown = ((what, by_kind[what].get(name) if what in by_kind else name) for what, name in state.revealed)
        state.revealed = [(what, name) for what, name in shown if name and (what != "patrol" or name in known)]
        state.short_hands = [
            each for each in state.short_hands if self.obstacle(each.check.obstacle) == each.check.obstacle
        ]
        return state


def refitted(old: Site, new: Site, state: State) -> State:
    if state.pause:
        raise RulesError(f"Play is waiting for: {state.pause.asks}. Settle that first.")
    if problems := new.problems():
        raise RulesError(" ".join(problems))
    return Refit(old, new, state).done()
