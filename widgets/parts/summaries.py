"""Rulesets, heists and games as a notebook cell's result."""

from typing import TYPE_CHECKING, Any

from ..rules.differences import differences
from ..rules.errors import RulesError
from ..rules.harm import danger_of, describe
from ..rules.heist import Heist
from ..rules.patrols import ladder
from ..rules.ruleset import Ruleset
from ..rules.scene import legs
from ..storage import rulesets
from ..storage.table_export import table_rows
from .markup import render
from .site_map import site_map

if TYPE_CHECKING:
    from ..game import Game


def _summary(**what: Any) -> str:
    return str(render("summary", **what))


def record_html(record: object) -> str | None:
    if isinstance(record, Ruleset):
        return _ruleset_html(record)
    return _heist_html(record) if isinstance(record, Heist) else None


def _ruleset_html(rules: Ruleset) -> str:
    try:
        changes = differences(rules, rulesets.ruleset(rules.extends)) if rules.extends else []
    except RulesError:  # Its parent was never saved.
        changes = []
    return _summary(rules=rules, rows=table_rows(rules), changes=changes)


def _heist_html(heist: Heist) -> str:
    from ..game import playable

    scene = playable(heist, rulesets.ruleset())
    return _summary(
        heist=heist,
        map=site_map(scene, wide=True),
        patrols={patrol.name: legs(patrol, scene.rules) for patrol in heist.patrols},
        hazards=[
            (h, h.trap if h.trap and not scene.trap(h) else describe(danger_of(scene, h).trap)) for h in heist.hazards
        ],
    )


def game_html(game: "Game") -> str:
    return _summary(game=game, state=game.state, alarm=ladder(game.scene, game.state).next, log=game.log(8))
