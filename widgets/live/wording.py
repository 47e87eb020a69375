"""The rules' events in words, for the log."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from ..basics.words import capitalised, counted
from ..rules.engine.alarm import ladder
from ..rules.engine.site import Site
from ..rules.engine.state import Event, State
from ..rules.model.heist import OFF_SITE
from ..rules.ruleset import CLIMB, OPEN_LOCKS
from .foresight import foreseen

_LINES_IN_A_STATE = 12
_CHECK = "{who} · {skill}[ · {obstacle}]"
_ROLL = "(rolled {rolled}; {chance})."
_WOUND = "{who} takes {wounds}[ from {cause}][ ({sum})]: "

# By the kind of line. {x} is a fact, {x:round} counts it in rounds, [text] is left out if a fact in it is empty,
# and <this|that> goes by the verdict.
_LINES = {
    "told": {
        "told": "{text}",
        "read_aloud": "{area}. {text}",
        "began": "The Thief Game begins. The goal: {goal}",
        "ended": "The game is {outcome}.[ The reward: {reward}]",
        "played_on": "Play goes on.",
        "hand_shown": "{who} · {skill}, target {target}: {hand}.",
        "joined": "{who} joins the party.",
        "left": "{who} leaves the party.",
        "renamed": "{was} is now called {who}.",
    },
    "note": {"noted": "{text}", "improvised": "{who}: {text} (yours to rule on)."},
    "order": {
        "move_ordered": "{who}: move {bound}[ at a {pace} pace].[ {notes}]",
        "sneak_ordered": "{who}: sneak {bound}[ at a {pace} pace].[ {notes}]",
        "stranded": "{who} cannot go. {why}",
        "check_ordered": _CHECK + "[, with your roll of {rolled}].",
        "already_rolled": "{who} · {skill} has been rolled this round, and that roll stands.",
        "ambush_ordered": "{who}: ambush {patrol}, {for_good}.",
        "take_ordered": "{who}: take {thing}.",
        "wait_ordered": "{who}: wait.",
        "improvisation_ordered": "{who}: {text}",
        "kindled": "{who} lights a {light}.",
        "doused": "{who} douses the {light}.",
        "barred": "{who} bars {link}.",
        "unbarred": "{who} lifts the bar from {link}.",
    },
    "check": {
        "checked": _CHECK + ": <passes|fails> " + _ROLL,
        "dealt": _CHECK + ": <passes|fails> ({hand}; {chance}).",
        "no_roll": _CHECK + ": no roll. {why}",
        "left_out": "{why}",
        "still_hidden": "{who} is hidden already, and stays so.",
        "beaten": "{who} cannot try {obstacle} again until gaining a level.",
        "avoided": "{who} <avoids|is caught by> {hazard} " + _ROLL,
        "dice_rolled": "{dice} → {total}[ (rolled {faces})]",
        "heard": "{who} hears {sounds}.",
        "searched": "{who} finds {finds}.",
        "peeked": "{who} peeks into {area}, and sees {sights}.",
        "peeked_in_the_dark": "{who} peeks into {area}, but it is too dark to see.",
        "body_hidden": "{who} hides the body of {body}.",
        "ambush_missed": "{who} never meets {patrol}, so there is no ambush.",
    },
    "move": {
        "moved": "{who}: {arrived}.",
        "never_left": "{who}: still at {area}.",
        "stopped": "{who}: still at {area}, since {stop}.",
        "on_the_way": "{who}: {gone} of {feet} feet from {area} to {to}.",
        "unlocked": "{who} unlocks {link} with {key}.",
        "took": "{who} takes {thing}.",
        "handed_over": "{who} hands {thing} to {to}.",
        "given": "{to} now has {thing}.",
        "dropped": "{who} drops {thing}.",
        "thrown": "{who} throws {thing}.",
        "thing_landed": "{subject} lands in {area}.",
        "picked_up": "{who} picks up {friend}.",
        "put_down": "{who} puts {friend} down.",
    },
    "patrol": {
        "looked": "{patrol} <discovers|misses> {who} {where}: {because}.",
        "noticed": "{patrol} is <paying|not paying> attention in {area} " + _ROLL,
        "stirred": "{patrol} <wakes|sleeps on> at the sound of {who} in {area} " + _ROLL,
        "woken": "The alarm wakes {patrol}.",
        "body_found": "{patrol} <finds|misses> the body of {body} in {area}.",
        "ambush_failed": "The ambush fails, and {patrol} has discovered {who} in {area}.",
        "taken_out": "{patrol} is out for good, and lies in {area}.",
        "knocked_out": "{patrol} is knocked out for {rounds:round}, and lies in {area}.",
        "came_round": "{patrol} comes round in {area}, which counts as a discovery.",
        "drawn": "A noise in {area} draws {patrol}, who goes back to the schedule in round {back}.",
        "noise_unheeded": "A noise in {area} draws no patrol.",
        "lured": "{patrol} goes after {thing} in {area}, and heeds nothing else for {rounds:round}.",
        "went_round": "{patrol} finds {link} shut, and goes round[ by {by}].",
        "waited_at": "{patrol} finds {link} shut and no way round, and waits in {area}.",
        "alarm_raised": "{patrol} raises the alarm in {area}.",
        "gathered": "Every patrol[ but {missing}] has reached {area}.",
        "attack_waits": "{patrol} is {hindered}, so the attack waits.",
        "attacked": "{patrol} <attacks {who}|does not attack>.",
        "alarm_over": "The alarm in {area} dies down, and the patrols go back to their schedule.",
        "wandered": "<A wandering monster appears|No wandering monster> " + _ROLL,
        "encounter": "{monsters} {feet} feet away, with a reaction of {reaction}.[ {notes}]",
    },
    "hazard": {
        "fired": "{hazard} <goes off|does not go off> in {area}: {why}.",
        "set_off": "{hazard} goes off in {area}, on the referee's say.",
        "trap_sprung": "{hazard} goes off.",
        "described": "{text}",
        "link_blocked": "{link} is blocked.",
        "way_shut": "The way is shut. Say where, under Last word.",
        "dropped_elsewhere": "They drop into another area. Say where, under Last word.",
        "landed": "{who} lands in {area}.",
        "rolled_on": "{hazard} rolls through {areas}.",
        "wounded": _WOUND + "{left} left.",
        "downed": _WOUND + "down[, with a critical of {critical}][, and {excess} past 0].",
        "held": "{hazard} holds {who} until freed[, for {damage} a round].",
        "afflicted": "{who}: {effect}.",
        "gas_released": "{hazard} will spread {left:time}.",
        "gas_spread": "{hazard} spreads to {yards:yard}.",
        "gas_settled": "{hazard} spreads no further.",
        "engulfed": "{hazard} reaches {who}.",
        "ceiling_released": "{hazard} will be down in {left} × {seconds} seconds.",
        "ceiling_lower": "{hazard}: {left} to go.",
        "ceiling_down": "{hazard} is down.",
        "let_out": "{who} gets clear of {hazard}. If they left the area, move them under Last word.",
    },
    "round": {
        "quiet_round": "The patrols move on, and nothing else happens.",
        "light_low": "{who}'s {light} will go out at the end of the next round.",
        "burnt_out": "{who}'s {light} burns out.",
        "effect_ended": "{on}: no longer {effect}.",
        "area_effect_ended": "{on}: “{effect}” has ended.",
        "lit_up": "{area} is brightly lit, so {who} is no longer hidden.",
        "time_up": "<Time is up|Time is not up yet>.",
    },
    "referee": {
        "adopted": "The game now follows {rules}.",
        "amended": "The game now follows {heist} as it was edited.",
        "put": "{who}: put at {area}.",
        "hp_set": "{who} has {hp:hit point}.",
        "healed": "{who} is healed by {amount}[ ({working})], and has {hp:hit point}.",
        "fuel_set": "{who}'s {light} has {rounds:round} left.",
        "now_hidden": "{who} is hidden.",
        "not_hidden": "{who} is not hidden.",
        "affected": "{on}: {effect}[ for {rounds:round}].",
        "freed": "{who} is free of {of}.",
        "sheet_updated": "{who}'s sheet is brought up to date.",
        "patrol_removed": "{patrol} is removed.",
        "patrol_back": "{patrol} is back.",
        "patrol_added": "{patrol} joins the patrols: {route}.",
        "delayed": "{patrol} is delayed until round {back}.",
        "diverted": "{patrol} is diverted to {area} until round {back}.",
        "called_off": "Every discovery is forgotten, and the patrols go back to their schedule.",
        "marked": "{subject} is marked as {status}.",
        "revealed": "The players' screen shows {name}.",
        "covered": "The players' screen no longer shows {name}.",
        "kept_plain": "The players get no picture of {area}.",
        "pictured": "{area} is no longer kept out of the players' picture.",
        "ended_by_referee": "{verdict}[ Left inside: {left_behind}.]",
        "lost_to_attack": "{patrol} attacked in {area}.",
        "lost_to_time": "Round {deadline} has ended, with the goal unmet.",
        "all_down": "The whole party is down[, the last to {cause}].",
    },
}
LINES = {what: (kind, line) for kind, lines in _LINES.items() for what, line in lines.items()}
_DANGERS = {"looked", "noticed", "stirred", "body_found", "ambush_failed", "came_round", "alarm_raised", "gathered"}
_DANGERS |= {"woken", "attacked", "wandered", "encounter", "fired", "set_off", "trap_sprung", "time_up"}
_FINDS = {"heard": ("patrols", "dangers"), "searched": ("hazards", "things", "links"), "peeked": ("seen",)}

Facts = dict[str, Any]
_SEEN = {
    "disguised": "{by}",
    "fooled": "thanks to {by}",
    "lit": "a lit {by} is always seen",
    "silent": "moved silently",
    "loud": "moved, and not silently",
    "hidden": "hidden",
    "in_view": "not hidden",
    "inattentive": "it is not paying attention",
}
_DUE = {"in": "{} in {}", "coming": "{} coming into {}", "next": "{}, due in {} next round"}
_STOPS = {OPEN_LOCKS: "{} is locked", CLIMB: "the climb failed"}


def _either(found: Iterable[str], nothing: str) -> str:
    return "; ".join(found) or nothing


def _where(facts: Facts) -> str:
    if facts["toward"]:
        return f"as they pass between {facts['area']} and {facts['toward']}"
    return f"{'on the way through' if facts['passing'] else 'in'} {facts['area']}"


def _monsters(facts: Facts) -> str:
    if not facts["name"]:
        return "It is"
    return f"{facts['name']}," if facts["number"] == 1 else f"{facts['name']}, {facts['number']} of them,"


# Phrases that take more than one fact, or a choice of words.
_PHRASES: dict[str, Callable[[Facts], str]] = {
    "arrived": lambda f: "off site" if f["area"] == OFF_SITE else f"now at {f['area']}",
    "bound": lambda f: "off the site" if f["to"] == OFF_SITE else f"to {f['to']}",
    "sum": lambda f: "" if f["working"] == str(f["wounds"]) else f["working"],
    "stop": lambda f: _STOPS.get(f["why"], "{} is " + f["why"]).format(f["link"]),
    "where": _where,
    "subject": lambda f: capitalised(f["name"]),
    "monsters": _monsters,
    "because": lambda f: _SEEN[f["why"]].format(by=f["by"]),
    "for_good": lambda f: "for good" if f["for_good"] else "to knock it out",
    "hindered": lambda f: "shut out" if f["shut_out"] else "kept away",
    "verdict": lambda f: f["why"] or "The referee ends the game.",
    "sights": lambda f: _either((f"{name} ({how})" if how else name for name, how in f["seen"]), "nobody"),
    "finds": lambda f: _either([*f["hazards"], *f["things"], *(f"a secret door, {n}" for n in f["links"])], "nothing"),
    "sounds": lambda f: _either(
        [_DUE[when].format(name, area) for name, when, area in f["patrols"]]
        + [f"danger in {area} ({name})" for name, area in f["dangers"]],
        "nothing",
    ),
}
_FACT = re.compile(r"\{(\w+)(?::([\w ]+))?\}")


def _text(site: Site, event: Event) -> str:
    facts = event.facts

    def fact(name: str) -> Any:
        return _PHRASES[name](facts) if name in _PHRASES else facts[name]

    def fill(found: re.Match[str]) -> str:
        name, noun = found.groups()
        value = fact(name)
        if name == "skill":
            return site.rules.skill_name(value)
        if name == "obstacle":
            return site.label(value)
        if noun:
            return counted(value, noun)
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

    def optional(part: re.Match[str]) -> str:
        return part[1] if all(fact(name) for name, _ in _FACT.findall(part[1])) else ""

    line = re.sub(r"<(.*?)\|(.*?)>", lambda pair: pair[1 if event.verdict else 2], LINES[event.what][1])
    text = _FACT.sub(fill, re.sub(r"\[(.*?)\]", optional, line))
    remarks = {"typed": " (Your roll.)", "ruled": " (The referee's ruling.)"}
    return text + "".join(remark for fact, remark in remarks.items() if facts.get(fact))


def tone(event: Event) -> str:
    """A `danger` to the party, a `find` of theirs, a `miss` that came to nothing, or none of these."""
    if event.what in _DANGERS:
        return "danger" if event.verdict or not event.key else "miss"
    if event.what in _FINDS:
        return "find" if any(event.facts.get(fact) for fact in _FINDS[event.what]) else "miss"
    return ""


def narrate(site: Site, state: State, events: list[Event]) -> None:
    """Word what a step has done, and add to the story that its state keeps."""
    for event in (*events, *(state.pause.so_far if state.pause else ())):
        if not event.text:
            event.kind, event.text = LINES[event.what][0], _text(site, event)
    for n, event in enumerate(events):
        if event.what == "ended":
            state.ending = state.ending or events[n - 1].text
        if event.public:
            state.told = [*state.told, (event.round, event.text)][-_LINES_IN_A_STATE:]


def alarm_outlook(site: Site, state: State) -> str:
    """What comes next in the count."""
    count = ladder(site, state)
    if not (alarm := count.alarm):
        return "All is quiet."
    if count.reached == 4:
        return state.ending
    if state.over:
        return "The game ended before the attack." if state.alarmed else "The game ended before the alarm."
    if count.reached == 1:
        return f"{alarm.by} raises the alarm in round {alarm.round}, unless taken out."
    if count.reached == 2 and site.rules.alarm.gather_after < site.rules.alarm.attack_after:
        gathered = count.rungs["gathered"]
        then = foreseen(site, state, gathered - state.round + 1)[-1]
        away = [name for name, stops in then.items() if stops[-1] != alarm.area]
        return f"Every patrol{' but ' + ', '.join(away) if away else ''} reaches {alarm.area} in round {gathered}."
    due = max(state.round, count.rungs["combat"])
    if state.guard(alarm.by).heedless:
        return f"The others search {alarm.area} in round {due}."
    who = "anyone not hidden, or" if site.rules.alarm.pursuit else "anyone"
    when = f"in round {due}" if due == alarm.round + site.rules.alarm.attack_after else f"from round {due}"
    return f"{alarm.by} attacks {who} in {alarm.area}{',' if site.rules.alarm.pursuit else ''} {when}."
