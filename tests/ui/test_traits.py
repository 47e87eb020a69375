"""The widgets as ipywidgets: keyword arguments, traits, links and watchers."""

import gc
import re
import weakref
from pathlib import Path

import ipywidgets
import pytest
import traitlets
from handlers import do
from table import ODO, WREN, patrol, site

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.ui.base.traits import StateTrait, StateWidget

NEEDS = {
    "Chart": lambda: [rw.plot_dice("2d6")],
    "Dashboard": lambda: [rw.Desk(), {"One": ipywidgets.Label(), "Two": ipywidgets.Label}],
    "PlayScreen": lambda: [
        desk := rw.Desk(),
        rw.RoundTracker(desk),
        rw.PatrolTimeline(desk),
        {"One": ipywidgets.Label(), "Two": ipywidgets.Label},
    ],
}
WIDGETS = re.findall(r"from \.ui\.\S+ import (\w+)", Path(rw.__file__).with_suffix(".pyi").read_text("utf-8"))


def make(name, **options):
    return getattr(rw, name)(*NEEDS.get(name, list)(), **options)


def heard(widget, name):
    values = []
    widget.observe(lambda change: values.append(change.new), name)
    return values


@pytest.mark.parametrize("name", WIDGETS)
def test_each_takes_a_layout_and_has_documented_traits_that_stay_in_the_kernel(name):
    widget = make(name, layout=ipywidgets.Layout(width="50%"))
    assert widget.layout.width == "50%" and isinstance(widget, StateWidget)
    assert repr(widget).startswith(f"{name}(") and len(repr(widget)) < 250
    own = {key: each for key, each in widget.traits().items() if isinstance(each, StateTrait)}
    manual = (Path(__file__).parents[2] / "docs/notebooks.md").read_text("utf-8")
    rows = " ".join(line for line in manual.splitlines() if re.match(rf"\|[^|]*`{name}`", line))
    assert len(own) > 1 and not set(own) & set(widget.get_state())
    for key, each in own.items():
        assert each.help and (key == "value" or re.search(rf"`{key}`", rows)), key
        if each.read_only:
            with pytest.raises(traitlets.TraitError):
                setattr(widget, key, getattr(widget, key))
    with pytest.raises(TypeError, match="layuot"):
        make(name, layuot={})


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("RoundTracker", "characters", ("Odo",)),
        ("RoundTracker", "sneak", False),
        ("RoundTracker", "pace", "running"),
        ("SkillRoller", "character", "Odo"),
        ("SkillRoller", "characters", ("Wren", "Odo")),
        ("SkillRoller", "skill", "hear_noise"),
        ("DeckDealer", "skill", "move_silently"),
        ("TrapRoller", "trap", "spiked_pit"),
        ("TrapRoller", "pace", "running"),
        ("TrapRoller", "modifier", -20),
        ("TrapRoller", "skilled_setter", True),
        ("PatrolTimeline", "show_map", True),
        ("RoomKey", "area", "Kitchen"),
        ("PartySheet", "show_all", True),
        ("SavedGames", "rules", "bx"),
        ("RulesEditor", "rules", "bx"),
        ("RulesEditor", "tab", "Traps"),
        ("HeistEditor", "heist", rw.heist("mill").name),
        ("Comparison", "rulesets", ("odnd", "hyperborea")),
        ("Comparison", "baseline", "odnd"),
        ("Dashboard", "tab", "Two"),
        ("PlayScreen", "tab", "Two"),
    ],
)
def test_a_choice_redraws_is_heard_and_refuses_nonsense(name, key, value):
    widget = make(name)
    panel = getattr(getattr(widget, "side", widget), "bar", widget)
    before, values = panel.html, heard(widget, key)
    setattr(widget, key, value)
    assert values == [value] and panel.html != before and "went wrong" not in panel.html
    for nonsense in ("no such thing", None, [3.5]):
        with pytest.raises(rw.RulesError):
            setattr(widget, key, nonsense)
    assert values == [value] and getattr(widget, key) == value == getattr(make(name, **{key: value}), key)


def test_a_sleeping_tracker_follows_the_alarm_to_the_end_and_back():
    game = rw.Game(site(patrols=[patrol("A")]), [WREN], seed=1)
    tracker = rw.RoundTracker(game)
    tracker.sleep(True)
    drawn, alarms, outcomes = tracker.html, heard(tracker, "alarm"), heard(tracker, "outcome")
    ipywidgets.dlink((tracker, "round"), (clock := ipywidgets.IntText(), "value"))
    while not game.state.over and game.state.round < 20:
        game.act(a.RefereeTurn())
        assert clock.value == game.state.round
    assert alarms == ["seen", "raised", "gathered", "combat"] and tracker.html == drawn
    game.undo()
    assert outcomes == ["lost", ""]


def test_links_run_both_ways_and_clicks_move_them():
    game = rw.Game(site(), [WREN, ODO], "cards", seed=1)
    roller, dealer, menu = rw.SkillRoller(game), rw.DeckDealer(game), ipywidgets.Dropdown(options=["Wren", "Odo"])
    ipywidgets.link((roller, "character"), (menu, "value"))
    ipywidgets.link((roller, "character"), (dealer, "character"))
    menu.value = "Odo"
    assert roller.who == dealer.who == ["Odo"]
    do(dealer, "pick", who=["Wren"])
    assert menu.value == roller.character == "Wren"
    hands = heard(dealer, "hand")
    do(dealer, "check", kind="check_now")
    assert hands == [game.state.dealing.hand] and len(dealer.cards) == 2
    assert all(f'aria-label="{face}"' in dealer.html for face in dealer.cards)


def test_interact_takes_a_widget_as_a_control():
    roller, results = rw.SkillRoller(rw.Game(site(), [WREN], "bx")), []
    ipywidgets.interactive(lambda result: results.append(result), result=roller)
    do(roller, "check", kind="check_now", rolled="1")
    do(roller, "check", kind="check_now", rolled="100")
    assert [(each.facts["rolled"], each.verdict) for each in results if each] == [(1, True), (100, False)]


def test_a_failing_observer_or_watcher_holds_up_no_widget(caplog):
    game = rw.Game(site(), [WREN])
    game.watch(broken := lambda: 1 / 0)
    first, second = rw.RoundTracker(game), rw.RoundTracker(game)
    with pytest.raises(ZeroDivisionError):
        game.act(a.RefereeTurn())
    assert "Round 2" in second.html
    game.unwatch(broken)
    first.observe(lambda _: 1 / 0, "round")
    do(first, "act", kind="referee_turn")
    assert "Round 3" in second.html and "ZeroDivisionError" in caplog.text


def test_any_callable_is_kept_until_unwatch_but_a_closed_widget_is_let_go():
    class Tally:
        def count(self):
            calls.append("method")

    desk, calls = rw.Desk(), []
    desk.watch(lambda: calls.append("lambda"))
    desk.watch(Tally().count)
    key = rw.RoomKey(desk)
    key.close()
    gone, key = weakref.ref(key), None
    gc.collect()
    desk.game.watch(calls.clear)
    desk.game.unwatch(calls.clear)
    desk.game.act(a.RefereeTurn())
    assert calls == ["lambda", "method"] and gone() is None
    with pytest.raises(rw.RulesError):
        desk.watch("redraw")


def test_a_character_or_a_ruleset_will_do_for_its_name():
    party, odnd = rw.sample_party(), rw.ruleset("odnd")
    assert rw.SkillRoller(rw.Game("manor", party), character=party[1]).character == "Odo"
    assert repr(rw.RulesEditor(rules=odnd)) == "RulesEditor(ruleset='odnd')"
    assert repr(rw.PartySheet(rw.Game("manor", party[:2]))) == "PartySheet(party=['Wren', 'Odo'])"
    compare = rw.Comparison(["percentile-traps", "odnd"], baseline=odnd, character=rw.Character("Wren", dexterity=77))
    assert (compare.baseline, compare.character) == ("odnd", "Wren 2")
    assert compare.now().solved.odds["percentile-traps"]["remove_traps"][0].success == pytest.approx(0.77)
    with pytest.raises(rw.RulesError, match="from 2"):
        compare.rulesets = ["bx", "bx"]
