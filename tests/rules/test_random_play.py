"""Drive a game with random actions, sensible or not."""

import pickle
from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from random_play import furnished, random_action
from table import legal_orders

import referee_widgets as rw
from referee_widgets.authoring import heist_edits as edits
from referee_widgets.live.public_record import public_record
from referee_widgets.rules.actions.steps import step
from referee_widgets.storage.game_files import pack, unpack
from referee_widgets.ui.base.markup import render

RULESETS = [rw.ruleset(name) for name in ("odnd", "bx", "d12", "percentile-traps")]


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
        assert (
            self.game.told()
            == [(each.round, each.text) for each in self.game.save.log(self.game.head.at) if each.public][199::-1]
        )
        assert public_record(self.game.site, state).round == state.round
        assert all(str(render("broken", why=""))[:45] not in panel.html for panel in self.panels)

    def teardown(self):
        if hasattr(self, "game"):
            assert rw.Game.of(unpack(pack(self.game.save))).log() == self.game.log()
            assert rw.PatrolTimeline(self.game).charts and rw.PatrolTimeline(self.game, show_map=True).layers


TestRandomPlay = RandomPlay.TestCase
TestRandomPlay.settings = settings(max_examples=40, stateful_step_count=30)
