"""The widgets, through the handlers that the page calls."""

import html

import ipywidgets
import pytest
from handlers import do, refused
from table import ODO, WREN, patrol, site, turn

import referee_widgets as rw
from referee_widgets import actions as a
from referee_widgets.api.displays import as_html
from referee_widgets.basics.tags import tags

ALL = ["RoundTracker", "SkillRoller", "DeckDealer", "TrapRoller", "PatrolTimeline", "PartySheet", "SavedGames"]
ALL += ["HeistEditor", "RulesEditor", "Comparison", "PlayersLink"]
NASTY = "<img src=x onerror=alert(1)> $5 and $10"


@pytest.mark.parametrize("name", ALL)
def test_each_widget_works_with_no_argument(name):
    widget = getattr(rw, name)()
    assert isinstance(widget, ipywidgets.DOMWidget) and "<button" in widget.html and 'role="alert"' not in widget.html


def test_widgets_on_one_game_stay_in_step():
    game = rw.Game(site(), [WREN], seed=1)
    tracker, roller, timeline = rw.RoundTracker(game), rw.SkillRoller(game), rw.PatrolTimeline(game)
    do(roller, "check", kind="declare")
    do(tracker, "act", kind="referee_turn")
    assert "Round 2" in tracker.html and "Open Locks" in tracker.html and "[2]" in str(timeline.charts)


def test_what_is_not_allowed_says_why_and_can_be_overruled():
    roller = rw.SkillRoller(rw.Game(site(), [WREN.but(heavy_armour=True)]))
    do(roller, "form", field="skill", value="climb")
    assert "Heavy armour" in refused(roller, "check", kind="check_now", rolled="35")
    do(roller, roller.notice.again[1], **roller.notice.again[2])
    assert "passes (rolled 35" in roller.html


def test_the_roller_echoes_dice_and_never_clamps():
    roller = rw.SkillRoller()
    do(roller, "act", kind="roll_dice", dice="4D6dl1")
    assert "4d6 keep highest 3 →" in roller.html
    assert "too high" in refused(roller, "check", kind="check_now", modifier="500")
    do(roller, "form", field="modifier", value="− 10%")
    assert "35%" in roller.html


def test_an_unexpected_error_shows_in_plain_words(monkeypatch):
    tracker = rw.RoundTracker()
    monkeypatch.setattr(rw.Game, "undo", lambda self: 1 / 0)
    tracker.do("undo")
    assert "Something went wrong" in tracker.html and "Round 1" in tracker.html


def test_the_timeline_stays_readable_with_eighteen_patrols():
    heist = site(patrols=[patrol("BCDE"[n % 4], name=f"Guard {n}") for n in range(18)])
    figure = rw.PatrolTimeline(rw.Game(heist)).figure
    assert set(figure.data[1].text) == {"×4", "×5"} and "Guard 17" in str(figure.data[1].hovertext)
    assert list(figure.layout.yaxis2.ticktext) == ["safe 12+"] + ["swept now"] * 4
    assert len(set(tags(["Guard", "Guards", "guard!", "G", "?", "!"]).values())) == 6


def test_users_text_stays_text_in_every_widget_and_sheet():
    desk = rw.Desk()
    areas, rules = [NASTY, "B"], rw.ruleset("cards").variant(NASTY, skills={"climb": {"name": NASTY}})
    heist = site("AB").but(
        name=NASTY, start=NASTY, announcement=NASTY, areas=[{"name": n, "exit": True, "notes": NASTY} for n in areas],
        links=[{"a": NASTY, "b": "B"}], patrols=[patrol(areas, name=NASTY)], hazards=[{"name": NASTY, "area": NASTY}],
    )  # fmt: skip
    desk.party.save([rw.Character(NASTY)])
    desk.heists.save(heist)
    desk.rulesets.save(rules)
    desk.start(heist, rules)
    turn(desk.game)
    rw.odds(rules)
    panels = [getattr(rw, name)(desk) for name in ALL[:7]] + [rw.PlayersLink(rw.Broadcast(desk))]
    panels += [prepare := rw.HeistEditor(desk, NASTY), editor := rw.RulesEditor(desk), compare := rw.Comparison(desk)]
    pages = [do(prepare, "print").content, do(editor, "handout").content, as_html(heist), as_html(rules)]
    pages += [as_html(desk.game), do(compare, "export_html").content]
    for panel in panels:
        for page in getattr(panel, "pages", [None]):
            page and do(panel, "page", page=page)
            pages.append(panel.html + str(panel.charts))
    for page in ("Party", "Patrols", "Hazards", "Links", "Game"):
        do(panels[0], "last_word", page=page)
        pages.append(panels[0].html)
    assert not any("<img src=x" in page for page in pages) and html.escape(NASTY) in panels[0].html


def test_the_dealer_shows_cards_at_once_then_advice_and_a_retry_costs_a_round():
    dealer = rw.DeckDealer()
    do(dealer, "switch", name="real_dice", value=True)
    do(dealer, "check", kind="check_now")
    do(dealer, "act", kind="enter", typed="QS 2H")
    assert 'aria-label="Q♠"' in dealer.html
    do(dealer, "attempts", value="1")
    dealer.advice.wait()
    assert "★ best" in dealer.html
    do(dealer, "advice", value=False)
    assert "★ best" not in dealer.html
    do(dealer, "act", kind="choose", choice="stand")
    do(dealer, "retry")
    assert dealer.game.state.round == 2 and dealer.game.state.dealing


def test_the_trap_roller():
    game = rw.Game(site(), [WREN, ODO], "percentile-traps")
    roller = rw.TrapRoller(game)
    do(roller, "pace", value="running")
    do(roller, "setter", value=True)
    assert "Initiative 40 − 20 running + 10 Spot Trap − 20 skilled setter" in roller.html
    assert roller.charts["harm"]["data"][0]["y"] == pytest.approx([0.1] + [0.15] * 6)
    game.act(a.Switch(real_dice=True))
    do(roller, "spring")
    do(roller, "act", kind="enter", typed="11")
    do(roller, "act", kind="enter", typed="4")
    assert "takes 4" in roller.html and game.state.member("Wren").hp == 16
