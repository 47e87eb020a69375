"""Amending a game, a party's history at a site, and the words of the log."""

import re
from pathlib import Path

import pytest
from table import ODO, WREN, game, patrol, site, turn, walk, wren

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets import rules
from referee_widgets.authoring import heist_edits as edits
from referee_widgets.live.wording import LINES
from referee_widgets.storage.game_files import pack, unpack


def test_an_edit_comes_into_the_game_as_a_step_that_can_be_undone():
    heist = site(links={"AB": {"key": "Key"}}, patrols=[patrol("CD", 2)], things=[{"name": "Key"}])
    walk(played := game(heist), "B")
    edited = edits.edit(edits.edit(heist, "areas", "B", {"name": "Hall"}), "patrols", "Guard", {"name": "Cook"})
    played.act(a.DelayPatrol("Guard"))
    played.amend(edited := edits.add(edited, "patrols", patrol("E", name="Dog")))
    state = played.state
    assert (wren(played).area, state.opened, state.visited) == ("Hall", ["A – Hall"], ["A", "Hall"])
    assert [(guard.name, guard.at, guard.start) for guard in state.guards] == [("Cook", "C", 2), ("Dog", "E", 1)]
    played = rw.Game.of(unpack(pack(played.save)))
    assert played.heist == edited
    played.undo()
    assert (played.heist, wren(played).area) == (heist, "B")


def test_an_area_with_someone_in_it_cannot_be_edited_away():
    walk(played := game(), "B")
    with pytest.raises(rw.RulesError, match="Wren is in B"):
        played.amend(edits.remove(played.heist, "areas", "B"))


def test_a_site_whose_alarm_was_raised_expects_that_party_next_time():
    desk, heist = rw.Desk(), site(patrols=[patrol("A")])
    desk.party.save([WREN])
    desk.start(heist, "odnd")
    turn(desk.game, times=2)
    desk.start(heist, "odnd")
    assert len(desk.game.state.guards) - 1 in range(2, 13)
    desk.game.undo()
    assert len(desk.game.state.guards) == 1
    desk.party.save([ODO])
    desk.start(heist, "odnd")
    assert len(desk.game.state.guards) == 1


def test_a_simulated_run_is_no_part_of_history():
    desk, heist = rw.Desk(), site("AB", {"AB": {"lock": True}})
    runs = rw.simulate(heist, party := desk.party.read(), "bx", runs=60)
    desk.keep(rw.simulated_game(heist, party, "bx", int(runs.query("outcome == 'stuck'")["run"].iloc[0])).save)
    desk.game.act(a.End(won=False))
    assert desk.game.state.beaten
    desk.start(heist, "bx")
    assert not desk.game.state.beaten


def test_games_that_can_only_go_on_alike_have_one_position():
    heist = site(links={"AB": {"lock": True}, "BC": {"lock": True}})
    first, second = rw.Game(heist, seed=1), rw.Game(heist, seed=2)
    first.act(a.Note("x", tell=True), a.Switch(real_dice=True), a.MarkLink("A – B"), a.MarkLink("B – C"))
    second.act(a.MarkLink("B – C"), a.MarkLink("A – B"))
    assert len({first.state.position(), second.state.position()}) == 1
    second.act(a.Correct("Wren", hidden=True))
    assert first.state.position() != second.state.position()


def test_every_event_of_the_rules_has_words_and_all_the_words_are_used():
    source = "".join(path.read_text("utf-8") for path in Path(rules.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'\.(?:log|tell)\(\s*"(\w+)"', source)) <= set(LINES)
    assert {what for what in LINES if f'"{what}"' not in source} == {"adopted", "amended"}


def test_a_lost_site_stays_closed_when_it_and_the_character_are_renamed():
    desk = rw.Desk()
    desk.party.save([WREN])
    desk.heists.save(site())
    desk.start("Test site", "odnd")
    desk.game.act(a.End(won=False))
    rw.PartySheet(desk).do("edit", who="Wren", field="name", value="Robin")
    desk.heists.rename("Test site", "The Mint")
    with pytest.raises(rw.RulesError, match="lost at The Mint"):
        desk.start("The Mint", "odnd")


def test_a_seed_has_at_most_one_sign():
    assert rw.Game(seed="-5").state.seed == -5
    with pytest.raises(rw.RulesError, match="A seed is a whole number"):
        rw.Game(seed="--5")
