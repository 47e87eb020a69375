"""Heists with everything in them, and random actions, sensible or not."""

from table import legal_orders

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.rules.engine.effects import USUAL

SKILLS = [*rw.ruleset("odnd").skills, "search", "look_around", "hide_a_body"]


def furnished(heist, dice):
    """With every kind of door, guard and thing."""
    areas, guards = [area.name for area in heist.areas], [each.name for each in heist.patrols]
    doors = [{}, {}, {"secret": True}, {"one_way": True}, {"key": "Key"}, {"barred": True}, {"feet": 60}]
    things = [{"name": "Key"}, {"name": "Ham", "area": areas[0], "lures": guards[0]}]
    things.append(
        {
            "name": "Picks",
            "area": dice.choice(areas),
            "hidden": True,
            "fools": guards[-1],
            "skill": "climb",
            "percent": 20,
        }
    )
    return heist.but(
        links=[link.but(**dice.choice(doors)) for link in heist.links],
        patrols=[each.but(**dice.choice([{}, {"asleep": True}, {"notices": 3}])) for each in heist.patrols],
        areas=[area.but(text="A room.") for area in heist.areas],
        things=things,
        wandering=dice.choice([[], [{"name": "Rats", "number": "2d4"}, {"name": "Cat"}]]),
        deadline=dice.choice([None, 8]),
    )


def random_action(game, dice):
    indexed, state, pick = game.site, game.state, dice.choice
    member, guard, hazard = pick(state.party), pick(state.guards).name, pick(list(indexed.hazards))
    who, area = pick([[], [member.name]]), pick(list(indexed.ways))
    move = a.Move(
        who,
        pick(list(indexed.ways[member.area]) or [area]),
        pick([True, False]),
        pick(["cautious", "running"]),
        dice.random() < 0.2,
    )
    link, thing, effect = pick(list(game.site.links)), pick([*game.site.things, "Rock"]), pick([*USUAL, "odd"])
    bearer = pick([{"who": who}, {"patrol": guard}, {"area": area}])
    legal = legal_orders(game.site, state, pick([state.party, [member]]), pick(["cautious", "running"])) or [move]
    answers = [
        a.Enter(pick(["", "3", "7 12"])),
        a.Hurry(pick([True, False])),
        a.Choose(pick(["hit", "stand", "keep", "trade", "first"])),
    ]
    usual = (
        answers
        if state.pause
        else [a.Tick()]
        if state.countdowns
        else [move, pick(legal), pick(legal), a.RefereeTurn()]
    )
    rare = [
        *answers,
        a.Declare(who, pick(SKILLS), pick(["", hazard, "the prize"]), pick([0, -200, 15]), allow=pick([True, False])),
        a.CheckNow(who, pick(SKILLS), victim=pick([0, 9])),
        a.Take(who), a.Wait(who), a.NameNext(member.name), a.Kindle(member.name, pick(["torch", "none"])),
        a.SetOff(hazard, who), a.SpringTrap(pick(list(indexed.rules.traps.table)), who), a.LetOut(member.name),
        a.Engulf(member.name), a.Free(member.name), a.Put(who, area), a.Switch(real_dice=pick([True, False])),
        a.Correct(member.name, hp=pick([0, 9]), hidden=True), a.Correct(member.name, fuel=1),
        a.RemovePatrol(guard, pick([True, False])), a.DelayPatrol(guard), a.DivertPatrol(guard, area),
        a.AddPatrol("Extra", [area]), a.CallOffAlarm(), a.MarkHazard(hazard, pick(["armed", "found"])),
        a.MarkLink(pick(list(indexed.links)), pick(["open", "locked", "blocked"])), a.MarkGoal(),
        a.Enlist({"name": pick(["New", member.name]), "level": 9}), a.Reveal("patrol", guard),
        a.Affect(effect, rounds=pick([0, 2]), tell=pick([True, False]), **bearer), a.EndEffect(effect, **bearer),
        a.Ambush(who, guard, pick([True, False])), a.TakeOut(guard, pick([True, False])), a.Noise(area), a.Peek(who, link),
        a.Bar(who, link, pick([True, False])), a.Take(who, thing, True), a.Give(thing, member.name, pick([True, False])),
        a.Drop(thing, pick(["", area])), a.Carry(who, pick(["", member.name])), a.MarkThing(thing, pick(["", area])),
        a.Improvise(who, "sings"), a.Wound(member.name, pick(["-30", "1d6", "+4"])), a.PlayOn(), a.Reveal("text", area),
        a.MarkLink(link, pick(["barred", "found", "secret"])), a.Dismiss(member.name), a.End(pick([True, False])),
        a.Enlist(member.sheet.but(name=member.name + "x").brief(), member.name),
    ]  # fmt: skip
    return pick(usual if dice.random() < 0.6 else rare)
