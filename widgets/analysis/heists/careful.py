"""The careful plan: good players, who go by the floor plan and by what they have learned."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

from ...basics.dice_notation import read_dice
from ...rules.actions.base import Action, Order, names
from ...rules.actions.handling import Take
from ...rules.actions.legal import refusal
from ...rules.actions.moves import Ambush
from ...rules.actions.orders import Declare, Peek
from ...rules.engine.alarm import ladder
from ...rules.engine.attempts import best_at, obstacles, ruled_out
from ...rules.engine.chances import chance_for
from ...rules.engine.goals import Left
from ...rules.engine.harm import danger_named
from ...rules.engine.position import Check, Guard, Member, Position
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.engine.things import is_untouched
from ...rules.model.heist import OFF_SITE, PRIZE
from ...rules.ruleset import (
    AMBUSH,
    CLIMB,
    HIDE,
    HIDE_BODY,
    LISTEN,
    MOVE_SILENTLY,
    OPEN_LOCKS,
    PICK_POCKETS,
    REMOVE_TRAPS,
    SEARCH,
)
from .bold import LEAVING, OUTSIDE, Bold, Group
from .ground import Areas, Ground, Step, any_of, chance_of, finding
from .memory import USUAL_RISK, News
from .outlook import Count, Fears, Outlook, Stay, Temper
from .perils import Floats, Perils
from .plans import Stuck
from .refereeing import odds_of

# A way that is planned: for each stage, the ground that it is on and the areas that end it.
Stages = tuple[tuple[Ground, Areas], ...]
_LYING_LOW: Areas = frozenset()
_HIDE, _LISTEN = Check(HIDE), Check(LISTEN)
# They wait this many rounds for a gap before they take the area for a post, with this chance of a patrol.
_PATIENCE, _POST_RISK = 3, 0.8
# The chance that they give to a hazard in an area, and the least gain for which they will spend a round.
_HAZARD_RISK, _WORTH_A_ROUND = 0.4, 0.02
# With no way left, they search each area until they would have found this share of its secrets.
_THOROUGH, _MOST_SEARCHES = 0.65, 6
# How many numbers the outlooks that are remembered may hold.
_MOST_KEPT = 3_000_000


class Careful(Bold):
    temper = Temper(seen=0.82, waiting=0.988, hurrying=0.985, dashing=0.7, upset=0.3, dawdling=0.9)

    def __init__(self, site: Site, last: int) -> None:
        super().__init__(site, last)
        self.perils = Perils(site)
        self.crew: list[str] = []
        self._outlooks: dict[tuple[object, ...], Outlook] = {}
        self._kept = 0
        # For how many rounds on end each group has been hiding, by its first name, with this round and without.
        self._hidden_for: dict[str, int] = {}
        self._hidden_before: dict[str, int] = {}
        self._listened = self._listened_before = False
        self._crews: dict[tuple[object, ...], list[str]] = {}
        self._ambushes: dict[tuple[object, ...], float] = {}
        self._harms: dict[tuple[object, ...], float] = {}

    def start(self, state: State) -> None:
        super().start(state)
        self._listened = False
        self.crew, self._hidden_for = [member.name for member in state.party if member.area != OFF_SITE], {}

    def mind(self) -> Hashable:
        return super().mind(), tuple(self.crew), tuple(self._hidden_for.items()), self._listened

    def resume(self, mind: Any) -> None:
        super().resume(mind[0])
        self.crew, self._hidden_for, self._listened = list(mind[1]), dict(mind[2]), mind[3]

    def orders(self, state: State, news: News) -> Iterator[Action]:
        self._hidden_before, self._hidden_for = self._hidden_for, {}
        self._listened_before, self._listened = self._listened, False
        return super().orders(state, news)

    def _forget(self) -> None:
        super()._forget()
        self._outlooks, self._kept = {}, 0

    # What they know. Those who have cased the place know more.

    def _known_hazards(self, state: State) -> tuple[str, ...]:
        if not (state.hazards or self.memory.dangers):
            return ()
        known = self.memory.dangers.union([name for name, status in state.hazards.items() if status == "found"])
        return tuple(sorted(filter(state.is_live, known)))

    def _watch(self, state: State) -> object:
        """All that `_risks` depends on, beside the ground."""
        return self.memory.posts

    def _risks(self, state: State, ground: Ground) -> Floats:
        return self.perils.guessed(USUAL_RISK, ((area, _POST_RISK) for area in self.memory.posts))[None]

    def _foes(self, state: State) -> list[Guard]:
        """The patrols that they expect to have to ambush."""
        return [Guard("", (), 1, "")]

    def _rounds_hidden(self, state: State, group: Group) -> int:
        """They are never told whether they are hidden, only how often they have tried."""
        return self._hidden_before.get(group.who[0], 0)

    def _near(self, state: State, area: str) -> tuple[tuple[str, float], ...]:
        """This round's risk here and next door, wherever they have met a patrol."""
        memory, ways = self.memory, self.site.ways[area]
        near = [(a, memory.risk(a, state.round, self._longest)) for a in memory.swept if a == area or a in ways]
        return tuple([(each, min(risk, _POST_RISK) if each in memory.posts else risk) for each, risk in near])

    @cached_property
    def _longest(self) -> int:
        return max(1, min(read_dice(self.site.rules.patrols.circuit).most, 6))

    def _prize_looks_trapped(self, state: State) -> bool:
        return True

    # Who goes in.

    def _errands(self, state: State, left: Left) -> list[tuple[Member, Left]]:
        if not (left.take or left.kill):
            return [(member, left) for member in state.party if member.able and (left.area or member.area != OFF_SITE)]
        if not any(member.hp for member in state.party if member.name in self.crew):
            outside = [member for member in state.party if member.able and member.area == OFF_SITE]
            self.crew = self._recruit(state, left, outside) or names(self._by_stealth(state, outside)[:1])
            self.crew = self.crew or [member.name for member in state.party if member.hp]
        inside = [m for m in state.party if m.able and (m.name in self.crew or m.area != OFF_SITE)]
        return [(member, left if member.name in self.crew else LEAVING) for member in inside]

    def _by_stealth(self, state: State, members: list[Member]) -> list[Member]:
        return sorted(members, key=lambda member: self._talents(state, member), reverse=True)

    def _talents(self, state: State, member: Member) -> tuple[float, ...]:
        skills = MOVE_SILENTLY, OPEN_LOCKS, CLIMB, HIDE
        return *(chance_of(self.site, state, member, skill) for skill in skills), len(state.things_of(member.name))

    def _recruit(self, state: State, left: Left, outside: list[Member]) -> list[str]:
        """Those of them with the best outlook. Nobody, if none has a way."""
        memory = self.memory
        doors = memory.closed, memory.barred, *state.opened, *state.found_links, *state.beaten
        means = *state.carried.items(), *state.lying.items(), *(member.effects for member in outside)
        key = *names(outside), left, state.round, doors, means, self._watch(state), self._known_hazards(state)
        if key not in self._crews:
            ranked, crews, talents = self._by_stealth(state, outside), list[list[Member]](), list[tuple[float, ...]]()
            for member in ranked:
                own = self._talents(state, member)
                if len(crews) < 4 and not any(all(a >= b for a, b in zip(each, own, strict=True)) for each in talents):
                    crews.append([member])
                talents.append(own)
            sneaks = [member for member, own in zip(ranked, talents, strict=True) if own[0]]
            crews += [sneaks[:4]] if len(sneaks) > 1 else []
            worths = {}
            for crew in crews:
                ground = self.ground(state, crew)
                targets = frozenset([left.area] if left.area else self.site.areas)
                if ground.leads(OFF_SITE, targets):
                    outlook = self._outlook(state, self._stages(state, crew, left, ground, targets))
                    worths[tuple(names(crew))] = outlook.worth(OFF_SITE, state.round)
            self._crews[key] = list(max(worths, key=worths.__getitem__, default=()))
        return self._crews[key]

    # Where they are making for.

    def _stages(self, state: State, members: list[Member], left: Left, ground: Ground, targets: Areas) -> Stages:
        if left.take and left.leave:
            return (ground, targets), (self.ground(state, members, opened=True), OUTSIDE)
        return ((ground, targets),)

    def _outlook(self, state: State, stages: Stages) -> Outlook:
        hazards = self._known_hazards(state)
        if (outlook := self._outlooks.get(key := (stages, self._watch(state), hazards))) is None:
            (ground, targets), then = stages[0], self._outlook(state, stages[1:]) if stages[1:] else None
            chances = [self._ambush(ground.members, guard) for guard in self._foes(state)] or [0.0]
            ambush, risky = sum(chances) / len(chances), targets != OUTSIDE and (hazards or not self.knows_secrets)
            fears = Fears(
                self._risks(state, ground), set(hazards), ambush, self.temper, self.temper.dashing if risky else 1
            )
            outlook = Outlook(ground, self.perils, fears, targets, then, self.last, self.pulse)
            if self._kept > _MOST_KEPT:
                self._outlooks, self._kept = {}, 0
            self._outlooks[key], self._kept = outlook, self._kept + outlook.size
        return outlook

    def _ambush(self, members: list[Member], guard: Guard) -> float:
        """Against a patrol that knows that they are there."""
        who = tuple(names(members))
        if (key := (guard.name, who)) not in self._ambushes:
            aware, check = Position(guards=[Guard(guard.name, (), 1, "", knows=who)]), Check(AMBUSH, guard.name)
            self._ambushes[key] = any_of([odds_of(chance_for(self.site, aware, member, check)) for member in members])
        return self._ambushes[key]

    def _count(self, state: State, group: Group) -> tuple[Count | None, str]:
        """The alarm that they know of, and the patrol that they could ambush to stop it."""
        watchers = self._watchers(state)
        if not (state.alarm or watchers):
            return None, ""
        count = ladder(self.site, Position(guards=watchers, round=state.round, alarm=state.alarm))
        assert count.alarm
        if (guard := state.guard(count.alarm.by)).out_of_it:
            return None, ""
        # One that they have slipped past has stopped next door, where they can go back for it.
        way = self.site.ways[group.area].get(guard.at)
        next_door = (
            way and guard.at == count.alarm.area and not refusal(self.site, state, Ambush(group.who, guard.name))
        )
        ambush = self._ambush(group.members, guard) if guard.at == group.area or next_door else 0.0
        return Count(max(1, count.rungs["combat"] - state.round + 1), count.alarm.area, ambush), guard.name

    def _hurries(self, state: State) -> bool:
        return bool(state.alarm or self._watchers(state))

    def _last_resort(self, state: State, group: Group, ground: Ground) -> Areas:
        """Where to look for a key or a secret door, when no known way is left."""
        chance = any_of([chance_of(self.site, state, member, finding(self.site)) for member in group.members])
        searches = next((n for n in range(1, _MOST_SEARCHES) if 1 - (1 - chance) ** n >= _THOROUGH), _MOST_SEARCHES)
        return frozenset(area for area in self.site.areas if self.memory.spent["searching", area] < searches)

    def _aims(self, state: State, group: Group, left: Left) -> tuple[Stages, bool]:
        """Their way, and whether it is only to search somewhere."""
        ground = self.ground(state, group.members)
        targets = self._targets(group, left, ground)
        if ground.leads(group.area, targets):
            return self._stages(state, group.members, left, ground, targets), False
        outside = [m for m in state.party if m.able and m.area == OFF_SITE and m.name not in self.crew]
        if (left.take or left.kill) and (relief := self._recruit(state, left, outside)):
            self.crew = [*(name for name in self.crew if name not in group.who), *relief]
            return ((ground, OUTSIDE if ground.leads(group.area, OUTSIDE) else frozenset([group.area])),), False
        if ground.leads(group.area, places := self._last_resort(state, group, ground)):
            return ((ground, places),), True
        raise Stuck(*ground.in_the_way(group.area, targets))

    # What they do with the round.

    def _lead(self, state: State, news: News, group: Group, left: Left) -> Iterator[Action]:
        site, area = self.site, group.area
        if self.tools:
            yield from self._pick_up(state, group)
        for guard in state.guards:
            if guard.removed and guard.name in self.memory.haunts:
                self.memory.forget(guard.name)
        count, watcher = self._count(state, group)
        if left.take and left.area == area:
            if not count and (order := self._work_on_the_prize(state, group)):
                yield order
                return
            yield Take(group.who)
            left = LEAVING
        stages, searching = self._aims(state, group, left)
        ground, targets = stages[0]
        if area in targets and not count:
            if searching:
                self.memory.spent["searching", area] += 1
            yield from self._if_allowed(state, Declare(group.who, finding(site))) if searching else ()
            yield from self._wait(state, group, listen=False)
            return
        aimless = area in targets or (count and (searching or left.patrol))
        outlook = self._outlook(state, ((ground, _LYING_LOW),) if aimless else stages)
        hidden_for = self._rounds_hidden(state, group)
        choice = wanted = self._pick(area, outlook.choices(area, state.round, hidden_for, count))
        if not count:
            if isinstance(wanted, Step) and not self.knows_secrets and wanted.link in site.links:
                yield Peek(group.who[:1], wanted.link)
                self.take_in(news)
            if self.memory.swept and (near := self._near(state, area)):
                if wanted not in (choices := outlook.choices(area, state.round, hidden_for, None, near)):
                    choice = self._pick(area, choices)
                if choice != wanted:
                    self._lose_patience(near)
            if isinstance(choice, Step) and (order := self._precaution(state, group, choice, outlook)):
                yield order
                yield from self._wait(state, group, listen=True)
                return
        if choice is None and not aimless:
            # It is too late by the model's reckoning, so all that is left is to be quick.
            choice = ground.toward(targets, "running")[area]
        if isinstance(choice, Step):
            yield from self._take_step(state, group, choice)
            if (
                left.take
                and choice.route[-1] == left.area
                and (count or not self._minds_the_prize(state, group, left.area))
            ):
                yield from self._take_on_arrival(group, left)
            if group.members[0].route:
                return
        elif choice == "ambush":
            yield Ambush(group.who, watcher, for_good=True)
            return
        yield from self._wait(state, group, listen=not count)

    def _pick(self, area: str, choices: Sequence[Step | Stay]) -> Step | Stay | None:
        """Tables differ over ways that look alike. If all took the same, a trap there would catch every run or none."""
        if len(choices) < 2 or self.knows_secrets:
            return choices[0] if choices else None
        # No round is in the key, so a table that has to wait does not change its mind.
        return sorted(choices)[self.whim(f"way from {area}", len(choices)) - 1]

    def _lose_patience(self, near: tuple[tuple[str, float], ...]) -> None:
        memory = self.memory
        for area, risk in near:
            if risk > USUAL_RISK:
                memory.spent["waiting", area] += 1
                if memory.spent["waiting", area] >= _PATIENCE * (2 if area in memory.clear else 1):
                    memory.posts |= {area}

    def _if_allowed(self, state: State, order: Order) -> list[Order]:
        return [] if refusal(self.site, state, order) else [order]

    def _wait(self, state: State, group: Group, listen: bool) -> Iterator[Action]:
        """Those with nothing else to do hide, or where they cannot or need not, listen."""
        if group.area == OFF_SITE:
            if listen and not self.knows_secrets and (order := self._listen_outside(state)):
                yield order
            return
        site, free = self.site, [member for member in group.members if not (member.checks or member.route)]
        hiders = [m.name for m in free if not ruled_out(site, state, m, _HIDE)]
        if hiders:
            if len(hiders) == len(group.members):
                self._hidden_for[hiders[0]] = min(4, self._rounds_hidden(state, group) + 1)
            yield Declare(hiders, HIDE)
        others = (member for member in free if listen and not self.knows_secrets and member.name not in hiders)
        if listeners := [member.name for member in others if not ruled_out(site, state, member, _LISTEN)]:
            yield Declare(listeners, LISTEN)

    def _minds_the_prize(self, state: State, group: Group, area: str) -> bool:
        """Whether they would spend a round on lifting it gently."""
        if not (is_untouched(state, PRIZE) and self._prize_looks_trapped(state)):
            return False
        way_out = self._outlook(state, ((self.ground(state, group.members, opened=True), OUTSIDE),))
        return way_out.has_time(area, state.round + (area != group.area)) and area not in self.memory.swept

    def _work_on_the_prize(self, state: State, group: Group) -> Order | None:
        if not self._minds_the_prize(state, group, group.area):
            return None
        traps = [name for name in self._known_hazards(state) if self.site.hazards[name].trigger == "prize"]
        return self._defuse(state, group, traps, "") or self._best_check(state, group, PICK_POCKETS, PRIZE)

    def _best_check(self, state: State, group: Group, skill: str, obstacle: str) -> Order | None:
        if skill not in self.site.rules.skills and skill != HIDE_BODY:
            return None
        member = best_at(self.site, state, group.members, Check(skill, obstacle), set())
        return next(iter(self._if_allowed(state, Declare([member.name], skill, obstacle))), None)

    def _precaution(self, state: State, group: Group, step: Step, outlook: Outlook) -> Order | None:
        """What is worth a round before this step, if they have the time: a body, a known hazard or a search."""
        site, area, hazards = self.site, group.area, outlook.fears.hazards
        order, aim = None, step.link if step.link in site.links else ""
        if area == OFF_SITE and not (self.knows_secrets or self._listened_before):
            order = self._listen_outside(state)
        for body in obstacles(site, state, area, HIDE_BODY):
            order = order or self._best_check(state, group, HIDE_BODY, body)
        if hazards and not order:
            ahead = self.perils.on(area, step._replace(route=step.route[:1]), group.members, hazards)
            order = self._defuse(state, group, ahead, aim) if ahead else None
        if aim and not (order or self.knows_secrets or step.route[0] in state.visited):
            chance, gain = self._search_gain(state, group)
            if gain * (1 - chance) ** self.memory.spent["searching", aim] > _WORTH_A_ROUND:
                self.memory.spent["searching", aim] += 1
                order = next(iter(self._if_allowed(state, Declare(group.who, SEARCH, aim))), None)
        return order if order and outlook.has_time(area, state.round) else None

    def _listen_outside(self, state: State) -> Order | None:
        """There is no peeking from off the site, so all who are there listen before anyone goes in."""
        self._listened = True
        outside = [m for m in state.party if m.area == OFF_SITE and not (m.route or m.checks)]
        listeners = [member.name for member in outside if not ruled_out(self.site, state, member, _LISTEN)]
        return Declare(listeners, LISTEN) if listeners else None

    def _search_gain(self, state: State, group: Group) -> tuple[float, float]:
        """Their chance of finding a hazard, and what a first search of an unknown area is worth."""
        if (key := tuple([(member.name, member.hp) for member in group.members])) not in self._harms:
            self._harms[key] = self.perils.harm(danger_named(self.site.rules, "standard"), group.members)
        chance = any_of([chance_of(self.site, state, member, SEARCH) for member in group.members])
        return chance, _HAZARD_RISK * chance * self._harms[key]

    def _defuse(self, state: State, group: Group, hazards: Collection[str], aim: str) -> Order | None:
        for name in hazards:
            cost, found = self.perils.cost(name, group.members), state.hazards.get(name) == "found"
            chance = self._search_gain(state, group)[0]
            if found and cost > 2 * _WORTH_A_ROUND and (order := self._best_check(state, group, REMOVE_TRAPS, name)):
                return order
            removable = not self.site.rules.traps.percentile or self.site.is_booby(self.site.hazards[name])
            here = self.site.hazards[name] in self.site.hazards_at.get(group.area, ())
            if not found and removable and (here or aim) and cost * chance > _WORTH_A_ROUND:
                return next(iter(self._if_allowed(state, Declare(group.who, SEARCH, "" if here else aim))), None)
        return None
