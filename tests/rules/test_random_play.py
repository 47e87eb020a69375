"""Drive a game with random actions, sensible or not."""

import pickle
from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.authoring import heist_edits as edits
from referee_widgets.live.public_record import public_record
from referee_widgets.rules.actions.legal import legal_orders
from referee_widgets.rules.actions.steps import step
from referee_widgets.rules.engine.effects import USUAL
from referee_widgets.storage.game_files import pack, unpack
from referee_widgets.ui.base.markup import render

SKILLS = [*rw.ruleset("odnd").skills, "search", "look_around", "hide_a_body"]
RULESETS = [rw.ruleset(name) for name in ("odnd", "bx", "d12", "percentile-traps")]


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


def snapshot(state):
    """Not `State.copy`, since whatever that wrongly shared would change on both sides unseen."""
    return pickle.loads(pickle.dumps(state))


class RandomPlay(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 50), rules=st.sampled_from(RULESETS))
    def start(self, seed, rules):
        heist = ["manor", "tomb", "mill"][seed] if seed < 3 else rw.roll_heist(seed, "percentile-traps", areas=5)
        self.heist = rw.heist(heist) if seed < 3 else heist
        self.game = rw.Game(furnished(self.heist, Random(seed)) if seed % 4 else heist, None, rules, seed)
        self.states = [self.game.state]
        self.panels = [rw.RoundTracker(self.game), rw.DeckDealer(self.game), rw.SkillRoller(self.game)]
        self.panels[1].do("advice", value=False)

    def attempt(self, change):
        game, before = self.game, snapshot(self.game.state)
        try:
            change()
        except rw.RulesError:
            assert game.state == before
        else:
            self.states[game.head.at :] = [snapshot(game.state)]

    @rule(dice=st.randoms(use_true_random=True))
    def act(self, dice):
        for _ in range(6):
            self.attempt(lambda: self.game.act(random_action(self.game, dice)))

    @rule(nth=st.integers(0, 3))
    def overrule(self, nth):
        for event in [event for event in self.game.log(20) if event.key][-1 - nth :][:1]:
            self.attempt(lambda event=event: self.game.overrule(event))

    @rule(rules=st.sampled_from(RULESETS))
    def change_the_rules(self, rules):
        self.attempt(lambda: self.game.adopt(rules))

    @rule(dice=st.randoms(use_true_random=True))
    def edit_the_heist(self, dice):
        edited = edits.edit(furnished(self.heist, dice), "areas", dice.choice(self.heist.areas).name, {"name": "Nook"})
        self.attempt(lambda: self.game.amend(edited))

    @rule(pace=st.sampled_from(["cautious", "running"]))
    def an_offered_order_is_never_refused(self, pace):
        indexed, state = self.game.site, self.game.state
        for order in () if state.pause or state.over else legal_orders(indexed, state, state.party, pace):
            assert step(indexed, state, order, None)[1]

    @rule()
    def undo(self):
        if self.game.can_undo:
            self.game.undo()

    @invariant()
    def it_holds_together(self):
        state = self.game.state
        assert state == self.states[self.game.head.at] == self.game.save.step(self.game.head.at).state
        assert all(member.hp >= 0 and member.area in self.game.site.ways for member in state.party)
        assert len(set(state.acted)) == len(state.acted) and state.minutes == 10 * (state.round - 1)
        assert not (state.alarm and any(guard.saw for guard in state.guards))
        assert hash(state.position()) == hash(state.copy().position())
        assert all(state.member(m.carrying).area == m.area for m in state.party if m.carrying)
        assert public_record(self.game.site, state).round == state.round
        assert all(str(render("broken", why=""))[:45] not in panel.html for panel in self.panels)

    def teardown(self):
        if hasattr(self, "game"):
            assert rw.Game.of(unpack(pack(self.game.save))).log() == self.game.log()
            assert rw.PatrolTimeline(self.game).charts and rw.PatrolTimeline(self.game, show_map=True).layers


TestRandomPlay = RandomPlay.TestCase
TestRandomPlay.settings = settings(max_examples=40, stateful_step_count=30)
