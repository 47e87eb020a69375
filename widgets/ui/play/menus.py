"""What can be done at each room, door, patrol, thing, hazard and character. The rules say which orders fit."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ...analysis.odds.skills import roll_odds
from ...authoring.trap_words import describe
from ...basics.errors import Forbidden
from ...basics.words import counted
from ...live.focus import Focus, Target
from ...rules.actions.affecting import Affect, EndEffect
from ...rules.actions.base import Action, Order, names
from ...rules.actions.corrections import Correct, MarkHazard, MarkLink, MarkThing, Put
from ...rules.actions.guards import DelayPatrol, RemovePatrol, TakeOut
from ...rules.actions.handling import Bar, Carry, Drop, Give, Noise, Take
from ...rules.actions.legal import refusal
from ...rules.actions.moves import Ambush, Move
from ...rules.actions.orders import Declare, Kindle, Peek
from ...rules.actions.rolls import SetOff
from ...rules.actions.table import Reveal
from ...rules.engine.attempts import best_at, obstacles
from ...rules.engine.chances import chance_for
from ...rules.engine.harm import danger_of
from ...rules.engine.passage import keys_at, known_ways, passage
from ...rules.engine.position import Check, Effect, Effects, Member
from ...rules.engine.site import Site, Way
from ...rules.engine.state import State
from ...rules.engine.things import every_thing, is_hidden, lies_in, things_in
from ...rules.mechanics.contract import Roll
from ...rules.model.heist import OFF_SITE, TRIGGERS
from ...rules.ruleset import AMBUSH, HIDE_BODY, LISTEN, LOOK, OPEN_LOCKS, REMOVE_TRAPS, SEARCH
from .destinations import link_state
from .nearby import nearest

_NEARBY = 8
HAZARD_STATES = {"armed": "not found", "found": "found", "safe": "made safe", "sprung": "gone off"}


@dataclass(frozen=True)
class Command:
    """A button. One that is `ruled_out` says why, and the referee may still allow it."""

    label: str
    handler: str
    arguments: dict[str, Any]
    hint: str = ""
    ruled_out: str = ""


@dataclass
class Menu:
    """`near` opens other menus. `bearer` is how an effect names this target, and `usual` are those that suit it.

    `nearby` are the areas that a patrol can be diverted to with one click.
    """

    target: Target
    title: str
    facts: list[str]
    text: str = ""
    notes: str = ""
    show: Command | None = None
    groups: dict[str, list[Command]] = field(default_factory=dict)
    near: dict[str, list[Command]] = field(default_factory=dict)
    bearer: dict[str, Any] = field(default_factory=dict)
    usual: tuple[str, ...] = ()
    nearby: list[str] = field(default_factory=list)


def doing(label: str, action: Action, hint: str = "", ruled_out: str = "") -> Command:
    return Command(label, "act", action.data(), hint, ruled_out)


def opening(label: str, kind: str, name: str = "", hint: str = "") -> Command:
    return Command(label, "inspect", {"kind": kind, "name": name}, hint)


def time_left(state: State, effect: Effect) -> int:
    """In rounds, with this one. 0 is until it is ended."""
    return effect.until and effect.until - state.round + 1


class Menus:
    def __init__(self, site: Site, state: State, focus: Focus) -> None:
        self.site, self.state, self.focus, self.chosen = site, state, focus, focus.chosen(state)

    def names(self) -> dict[str, list[str]]:
        """All that has a menu, by kind."""
        site, state = self.site, self.state
        return {
            "character": names(state.party),
            "patrol": [guard.name for guard in state.guards],
            "area": list(site.areas),
            "link": list(site.links),
            "thing": list(every_thing(site, state)),
            "hazard": list(site.hazards),
        }

    def of(self, target: Target) -> Menu:
        makers: dict[str, Callable[[str], Menu]] = {
            "character": self.character,
            "patrol": self.patrol,
            "area": self.area,
            "link": self.link,
            "thing": self.thing,
            "hazard": self.hazard,
        }
        return makers[target.kind](target.name)

    def order(self, label: str, order: Order, hint: str = "") -> list[Command]:
        """Nothing if it makes no sense here."""
        if not order.who or self.state.over:
            return []
        no = refusal(self.site, self.state, order)
        return [doing(label, order, hint, str(no or ""))] if no is None or isinstance(no, Forbidden) else []

    def _at(self, *areas: str) -> list[Member]:
        """The chosen who are there, or failing them, anyone who is."""
        able = [member for member in self.state.party if member.able and member.area in areas]
        return [member for member in self.chosen if member.area in areas] or able

    def _job(self, label: str, there: list[Member], check: Check) -> list[Command]:
        """A check that one makes for all."""
        if not there:
            return []
        best = best_at(self.site, self.state, there, check, {member.name for member in there if member.checks})
        return self.order(label, Declare([best.name], check.skill, check.obstacle), best.name)

    def _go(self, label: str, who: list[Member], to: str) -> list[Command]:
        return self.order(label, Move(names(who), to, self.focus.sneak, self.focus.pace))

    def _senses(self, there: list[Member], link: str = "") -> Iterator[Command]:
        rules = self.site.rules
        for skill, label in {LISTEN: "Listen", SEARCH: "Search", LOOK: "Look around"}.items():
            if skill == SEARCH or skill in rules.skills or (skill == LOOK and rules.traps.percentile):
                yield from self.order(label, Declare(names(there), skill, link))

    def _endings(self, effects: Effects, bearer: dict[str, Any]) -> Iterator[Command]:
        for effect in effects:
            if not effect.bars:
                label = "Wake" if effect.dozing else "Lamps on" if effect.name == "lamps out" else f"End: {effect.name}"
                yield doing(label, EndEffect(effect.name, **bearer))

    def _under(self, effects: Effects) -> list[str]:
        timed = ((effect.name, time_left(self.state, effect)) for effect in effects if not effect.bars)
        return [f"{name}, {counted(left, 'round')} left" if left else name for name, left in timed]

    def _reveal(self, what: Any, name: str, show: str, cover: str) -> Command:
        shown = (what, name) in self.state.revealed
        return doing(cover if shown else show, Reveal(what, name, not shown))

    def _things(self, things: Iterable[str]) -> list[Command]:
        hidden = {thing: "hidden" if is_hidden(self.site, self.state, thing) else "" for thing in things}
        return [opening(self.site.label(thing), "thing", thing, hint) for thing, hint in hidden.items()]

    def _hazards(self, hazards: Iterable[str]) -> list[Command]:
        return [opening(n, "hazard", n, HAZARD_STATES[self.state.hazards.get(n, "armed")]) for n in hazards]

    def _door_state(self, way: Way) -> str:
        return "climb" if (how := link_state(self.state, way)) == "open" and way.climb else how

    def room_key(self, name: str) -> Menu:
        """An area's words and what is in it, without its commands."""
        site, state, area = self.site, self.state, self.site.areas[name]
        ways_out = [word for word, there in (("entrance", area.entrance), ("exit", area.exit)) if there]
        facts = [site.light(state, name), *ways_out, *self._under(state.places.get(name, ()))]
        menu = Menu(Target("area", name), name, facts, area.text, area.notes)
        menu.show = self._reveal("text", name, "Show", "Stop showing") if area.text else None
        doors = {way: self._door_state(way) for way in site.ways[name].values() if way.name in site.links}
        guards = [guard for guard in state.guards if guard.at == name and (guard.body or not guard.removed)]
        menu.near = {
            "Ways": [opening(way.end, "link", way.name, "" if how == "open" else how) for way, how in doors.items()],
            "Patrols": [
                opening(g.name, "patrol", g.name, "body" if g.body else ", ".join(e.name for e in g.effects))
                for g in guards
            ],
            "Things": self._things(things_in(site, state, name)),
            "Hazards": self._hazards(hazard.name for hazard in site.hazards_at.get(name, ())),
        }
        return menu

    def area(self, name: str) -> Menu:
        menu, effects = self.room_key(name), self.state.places.get(name, ())
        menu.bearer = {"area": name}
        lamps = [] if self.site.light(self.state, name) == "dark" else [Affect("lamps out", area=name)]
        menu.groups = {
            "Orders": [*self._go("Go there", self.chosen, name), *self._senses(self._at(name))],
            "Here": [
                doing("Make a noise", Noise(name)),
                *(doing("Lamps out", action) for action in lamps),
                *self._endings(effects, menu.bearer),
            ],
            "Last word": [
                doing("Put them here", Put(names(self.chosen), name)),
                self._reveal("area", name, "Name it to the players", "Take its name back"),
            ],
        }
        return menu

    def link(self, name: str) -> Menu:
        site, state, way = self.site, self.state, self.site.links[name]
        # In a split party, the side that the first of them is on.
        at_it = self._at(way.start, way.end)
        there = [member for member in at_it if member.area == at_it[0].area]
        side = (site.way_from(there[0].area, name) if there else None) or way
        through = passage(state, side, keys_at(site, state, side.start))
        facts = [link_state(state, side), f"{way.feet} ft", "a climb" if way.climb else ""]
        facts += [f"key: {way.key}{', at hand' if through.keyed else ''}" if way.key else ""]
        facts += [f"bar on the {state.barred[name]} side" if name in state.barred else ""]
        facts += [f"only from {way.start}" if site.ways[way.end][way.start].against else ""]
        menu = Menu(Target("link", name), name, list(filter(None, facts)))
        orders = self._go(f"Go to {side.end}", there, side.end)
        if through.shut != "secret":
            orders += [*self._senses(there, name), *self.order("Peek", Peek(names(there), name))]
            if name in obstacles(site, state, side.start, OPEN_LOCKS):
                orders += self._job("Pick the lock", there, Check(OPEN_LOCKS, name))
            barred = name in state.barred
            orders += self.order("Lift the bar" if barred else "Bar it", Bar(names(there), name, not barred))
        marks: dict[str, Any] = {}
        if way.secret:
            marks |= {"Make it secret again": "secret"} if name in state.found_links else {"Reveal it": "found"}
        if name in state.closed or name in state.barred:
            marks["Force it open"] = "open"
        elif way.lock:
            marks |= {"Lock it": "locked"} if name in state.opened else {"Unlock it": "open"}
        if name not in state.closed:
            marks["Block it"] = "blocked"
        menu.groups = {
            "Orders": orders,
            "Past it": [doing(f"Noise in {side.end}", Noise(side.end), "a thrown stone")] if there else [],
            "Last word": [doing(label, MarkLink(name, status)) for label, status in marks.items()],
        }
        on_it = (h.name for h in site.hazards_at.get(way.start, ()) if {h.area, h.toward} == {way.start, way.end})
        menu.near = {
            "Rooms": [opening(end, "area", end) for end in (way.start, way.end)],
            "Hazards": self._hazards(on_it),
        }
        return menu

    def patrol(self, name: str) -> Menu:
        site, guard = self.site, self.state.guard(name)
        route = " › ".join(dict.fromkeys(stop for leg in guard.legs for stop in leg))
        facts = [f"in {guard.at}" if guard.body or not guard.removed else "removed", *self._under(guard.effects)]
        facts += [f"body {guard.body}"] if guard.body else [] if guard.removed else [f"route: {route}"]
        menu = Menu(Target("patrol", name), name, facts, notes=site.patrols[name].notes if name in site.patrols else "")
        orders, results, last_word = [], [], [doing("Bring back", RemovePatrol(name, False))]
        if guard.body == "lying":
            orders = self._job("Hide the body", self._at(guard.at), Check(HIDE_BODY, name))
        if not guard.removed:
            menu.bearer, menu.usual = {"patrol": name}, () if guard.heedless else ("asleep",)
            menu.nearby = nearest(site, [guard.at], _NEARBY)
            for label, for_good in (("Ambush: knock out", False), ("Ambush: for good", True)):
                ambush = Ambush(names(self.chosen), name, for_good, self.focus.sneak, self.focus.pace)
                orders += self.order(label, ambush, self._ambush_hint(ambush))
            results = [] if guard.body else [doing("Knocked out", TakeOut(name, for_good=False))]
            results.append(doing("Out for good", TakeOut(name)))
            last_word = [
                *self._endings(guard.effects, menu.bearer),
                doing("Delay a round", DelayPatrol(name)),
                self._reveal("patrol", name, "Show where it is", "Stop showing"),
                doing("Remove", RemovePatrol(name), "no body"),
            ]
        menu.groups = {"Orders": orders, "A fight's result": results, "Last word": last_word}
        return menu

    def _ambush_hint(self, ambush: Ambush) -> str:
        """What the attackers need as things stand. A silent approach would better it."""
        if not ambush.who or refusal(self.site, self.state, ambush):
            return ""
        check = Check(AMBUSH, ambush.patrol)
        rolls = [chance_for(self.site, self.state, member, check) for member, _ in ambush.plan(self.site, self.state)]
        labels = [each.label for each in sorted((r for r in rolls if isinstance(r, Roll)), key=roll_odds)]
        return " or ".join(dict.fromkeys(labels)) + (" each" if len(labels) > 1 else "")

    def thing(self, name: str) -> Menu:
        site, state, thing = self.site, self.state, self.site.things.get(name)
        carrier, area = state.carried.get(name), lies_in(site, state, name)
        hidden = is_hidden(site, state, name)
        facts = [f"with {carrier}" if carrier else f"{'hidden' if hidden else 'lying'} in {area}" if area else "gone"]
        if thing:
            facts += [f"worth {thing.value:,}"] if thing.value else []
            facts += [f"{thing.percent:+}% {site.rules.skill_name(thing.skill)}"] if thing.percent else []
            facts += [f"{verb} {whom}" for verb, whom in (("fools", thing.fools), ("lures", thing.lures)) if whom]
        menu = Menu(Target("thing", name), site.label(name), facts, notes=thing.notes if thing else "")
        if area:
            takers = [m for m in state.party if m.able]
            menu.groups["Taken by"] = [c for m in takers for c in self.order(m.name, Take([m.name], name))]
        elif carrier:
            here = state.member(carrier).area
            others = [member for member in state.party if member.area == here and member.name != carrier]
            ways = [way for way in known_ways(site, state, here) if not passage(state, way).shut]
            menu.groups = {
                "Orders": [doing("Drop it", Drop(name))],
                "Hand to": [doing(member.name, Give(name, member.name)) for member in others],
                "Throw into": [doing(way.end, Drop(name, way.end)) for way in ways if way.end != OFF_SITE],
            }
        last_word = [doing("It is found", MarkThing(name))] if hidden else []
        if self.chosen and self.chosen[0].name != carrier:
            last_word.append(doing(f"{self.chosen[0].name} has it", Give(name, self.chosen[0].name, allow=True)))
        menu.groups["Last word"] = last_word
        return menu

    def hazard(self, name: str) -> Menu:
        site, state, hazard = self.site, self.state, self.site.hazards[name]
        status = state.hazards.get(name, "armed")
        facts = [f"in {hazard.area}", HAZARD_STATES[status], describe(danger_of(site, hazard).trap)]
        notes = f"When {(hazard.cue or TRIGGERS[hazard.trigger]).rstrip('.')}.\n\n{hazard.description}"
        near = [area for area in site.ways if status == "found" and name in obstacles(site, state, area, REMOVE_TRAPS)]
        marks: list[Any] = [other for other in HAZARD_STATES if other not in (status, "sprung")]
        groups = {
            "Orders": self._job("Disarm it", self._at(*near), Check(REMOVE_TRAPS, name)),
            "Last word": [
                doing("Set it off", SetOff(name)),
                *(doing(f"Mark as {HAZARD_STATES[mark]}", MarkHazard(name, mark)) for mark in marks),
                self._reveal("hazard", name, "Show it", "Stop showing"),
            ],
        }
        return Menu(Target("hazard", name), name, list(filter(None, facts)), notes=notes, groups=groups)

    def character(self, name: str) -> Menu:
        site, state, member = self.site, self.state, self.state.member(name)
        facts = [member.area, f"{member.hp}/{site.rules.stat(member.sheet, 'hit_points')} hp"]
        facts += [f"{site.rules.checks.level_word} {member.sheet.level}", *self._under(member.effects)]
        menu = Menu(Target("character", name), name, facts, notes=member.sheet.notes, bearer={"who": [name]})
        menu.usual = ("invisible", "disguised", "silenced", "asleep")
        orders = self.order(f"Put {member.carrying} down", Carry([name]))
        for other in state.party:
            if member.able and other.name != member.carrying:
                orders += self.order(f"Carry {other.name}", Carry([name], other.name))
            elif other.able and other.carrying != name:
                orders += self.order(f"Carried by {other.name}", Carry([other.name], name))
        if name in obstacles(site, state, member.area, HIDE_BODY):
            orders += self._job("Hide the body", self._at(member.area), Check(HIDE_BODY, name))
        burns = {light: member.fuel.get(light, rounds) for light, rounds in site.rules.lights if light != member.lit}
        lights = [doing(light, Kindle(name, light), str(left or "∞")) for light, left in burns.items()]
        menu.groups = {
            "Orders": orders,
            "Light": [doing(f"Douse the {member.lit}", Kindle(name, "none")), *lights] if member.lit else lights,
            "Last word": [
                *self._endings(member.effects, menu.bearer),
                doing("Not hidden" if member.hidden else "Hidden", Correct(name, hidden=not member.hidden)),
            ],
        }
        menu.near = {"Carries": self._things(state.things_of(name))}
        return menu
