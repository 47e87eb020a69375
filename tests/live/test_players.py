"""The public record."""

from hypothesis import given
from hypothesis import strategies as st
from table import ODO, WREN, patrol, site

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.basics.dice import seeded
from referee_widgets.storage.game_files import pack, unpack

AREAS = "ABCD"


class World:
    """One of two games that differ in every secret. Its face-up cards are the same as its twin's."""

    def __init__(self, dice, rules):
        name, self.dice = f"secret{dice.random()}", dice
        patrols = [
            patrol(dice.choices(AREAS, k=2), dice.randint(1, 3), f"{name}{n}") for n in range(dice.randint(1, 3))
        ]
        hazards = [
            {"name": name, "area": dice.choice(AREAS), "description": name, "trigger": dice.choice(["enter", "sound"])}
        ]
        links = {dice.choice(["AZ", "BZ", "CZ"]): {"secret": True}} if dice.random() < 0.7 else {}
        things = [{"name": "Cup", "area": "A"}, {"name": name, "area": dice.choice(AREAS), "hidden": True, "value": 9}]
        patrols = [each | dice.choice([{}, {"asleep": True}, {"notices": 2}]) for each in patrols]
        heist = site(AREAS + "Z", links, patrols, hazards, name=name, reward=name, things=things[: dice.randint(1, 2)])
        heist = heist.but(deadline=dice.randint(50, 99), wandering=[{"name": name}])
        areas = [area.but(notes=name, text="A room.", light=dice.choice(["gloom", "dark"])) for area in heist.areas]
        # The attack would be a public event, so it is put off beyond the end of the test.
        rules = rules.variant(name, alarm={"attack_after": 50}, lights={"torch": dice.randint(60, 99)})
        secret_dice = seeded(dice.getrandbits(30))
        self.roller = lambda key, sides: (seeded(0) if rules.skills["climb"].dealt else secret_dice)(key, sides)
        self.game = rw.Game(heist.but(areas=areas), [WREN, ODO], rules, dice.getrandbits(30), dice=self.roller)

    def do_secret_things(self):
        game, dice = self.game, self.dice
        guard, hazard = game.state.guards[0].name, game.heist.hazards[0].name
        secrets = [
            a.Note("plot"),
            a.RollDice("d20"),
            a.Correct("Wren", hidden=dice.random() < 0.5),
            a.MarkHazard(hazard),
        ]
        secrets += [a.DelayPatrol(guard), a.RemovePatrol(guard), a.CallOffAlarm(), a.MarkLink("D – Z", "blocked")]
        bearer = dice.choice([{"who": ["Wren"]}, {"patrol": guard}, {"area": "B"}])
        secrets += [
            a.Affect(dice.choice(["secret curse", "invisible", "disguised"]), rounds=dice.randint(0, 2), **bearer)
        ]
        if not game.state.pause:
            secrets += [a.Noise("B"), a.Affect("lamps out", area="A"), a.RemovePatrol(guard, False)]
            secrets += [a.Correct("Odo", hidden=True)]
            # A secret door that is found goes on the players' map.
            if not any(way.secret for way in game.site.ways[game.state.member("Wren").area].values()):
                secrets += [a.CheckNow(["Wren"], "search")]
        for action in dice.sample(secrets, dice.randint(0, 3)):
            game.act(action)
            yield

    def reload(self):
        self.game = rw.Game.of(unpack(pack(self.game.save)))
        self.game._dice = self.roller

    @property
    def record(self):
        return rw.Broadcast(self.game).content


def public_action(game, dice):
    who, member = dice.choice([[], ["Wren"], ["Odo"]]), game.state.party[0]
    if dealing := game.state.dealing:
        return dice.choice([a.Choose(dice.choice(dealing.hand.choices)), a.Note("A noise.", tell=True)])
    to = dice.choice([way.end for way in game.site.ways[member.area].values() if way.end != "Z" and not way.secret])
    skill = dice.choice(["hide_in_shadows", "hear_noise"])
    return dice.choice(
        [
            a.Move(who, to, sneak=True),
            a.RefereeTurn(),
            a.RefereeTurn(),
            a.Declare(who, skill),
            a.Kindle("Odo"),
            a.NameNext("Odo"),
            a.Reveal("area", "Z"),
            dice.choice(
                [
                    a.Take(who, "Cup"),
                    a.Give("Cup", "Odo"),
                    a.Drop("Cup"),
                    a.Improvise(who, "sings"),
                    a.Peek(who, "A – B"),
                    a.Reveal("text", "B"),
                    a.Affect("blessed", who, rounds=2, tell=True),
                    a.Wound("Odo", "-1"),
                    a.Bar(who, "A – B"),
                    a.Bar(who, "A – B", False),
                    a.Declare(who, "look_around"),
                ]
            ),
        ]
    )


@given(st.randoms(use_true_random=True), st.sampled_from(["odnd", "cards", "percentile-traps"]))
def test_the_same_public_events_give_the_same_bytes_whatever_the_secrets(dice, rules):
    worlds = [World(dice, rw.ruleset(rules)) for _ in range(2)]
    for _ in range(25):
        shown = worlds[0].record
        assert worlds[1].record == shown and b"secret" not in shown
        for world in worlds:
            for _ in world.do_secret_things():
                assert world.record == shown
            if dice.random() < 0.06:
                world.reload()
                assert world.record == shown
        action, undo, taken = public_action(worlds[0].game, dice), dice.random() < 0.15, []
        for world in worlds:
            try:
                world.game.act(action)
            except rw.RulesError:
                continue
            taken.append(world.record)
            if undo:
                world.game.undo()
        assert taken == taken[:1] * 2
    assert worlds[0].game.log_markdown(for_players=True) == worlds[1].game.log_markdown(for_players=True)


def test_being_ruled_out_leaves_no_gap_in_the_turn_order():
    game = rw.Game(site(light={"B": "bright"}), [WREN, ODO])
    game.act(a.Put(["Odo"], "B"), a.Declare(skill="hide_in_shadows"))
    assert not any(seat.to_act for seat in rw.Broadcast(game).record.party)
