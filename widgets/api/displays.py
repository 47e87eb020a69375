"""Rulesets, heists and games as a notebook cell's result."""

from typing import Any, cast

from ..authoring.differences import differences
from ..authoring.trap_words import describe
from ..basics.errors import RulesError
from ..importing.tables.table_export import table_rows
from ..live.game import Game, playable
from ..live.wording import alarm_outlook
from ..rules.engine.harm import danger_of
from ..rules.engine.site import legs
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from ..storage import rulesets
from ..ui.base.markup import render
from ..ui.maps.site_map import site_map


def _summary(**what: Any) -> str:
    return str(render("summary", **what))


def as_html(value: object) -> str:
    if isinstance(value, Game):
        return _game_html(value)
    return _heist_html(value) if isinstance(value, Heist) else _ruleset_html(cast(Ruleset, value))


def _ruleset_html(rules: Ruleset) -> str:
    try:
        changes = differences(rules, rulesets.ruleset(rules.extends)) if rules.extends else []
    except RulesError:  # Its parent was never saved.
        changes = []
    return _summary(rules=rules, rows=table_rows(rules), changes=changes)


def _heist_html(heist: Heist) -> str:
    site = playable(heist, rulesets.ruleset())
    return _summary(
        heist=heist,
        goal=site.goal.text,
        map=site_map(site, standalone=True),
        patrols={patrol.name: legs(patrol, site.rules) for patrol in heist.patrols},
        hazards=[
            (h, h.trap if h.trap and not site.trap(h) else describe(danger_of(site, h).trap)) for h in heist.hazards
        ],
    )


def _game_html(game: Game) -> str:
    return _summary(game=game, state=game.state, alarm=alarm_outlook(game.site, game.state), log=game.log(8))
