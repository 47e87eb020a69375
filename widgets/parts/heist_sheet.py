"""A heist on one printed page."""

from ..charts.timeline import tags
from ..odds.skills import outlooks
from ..rules.chances import check_chance
from ..rules.character import Character
from ..rules.harm import danger_of, describe
from ..rules.heist import TRIGGERS
from ..rules.patrols import HORIZON, forecast
from ..rules.scene import Scene
from ..rules.state import empty_site
from .markup import render
from .site_map import site_map


def heist_sheet(scene: Scene, party: list[Character]) -> str:
    rules, site = scene.rules, empty_site(scene)
    chances = {}
    for character in party:
        row = [check_chance(rules, character, skill) for skill in rules.skills]
        barred = [skill.no_heavy_armour and character.heavy_armour for skill in rules.skills.values()]
        chances[character.name] = list(zip(row, outlooks(rules, row), barred, strict=True))
    body = render(
        "heist_sheet",
        heist=scene.heist,
        rules=rules,
        map=site_map(scene, wide=True),
        guards=site.guards,
        tags=tags(guard.name for guard in site.guards),
        sweeps=forecast(scene, site, HORIZON),
        hazards=[(hazard, describe(danger_of(scene, hazard).trap)) for hazard in scene.heist.hazards],
        triggers=TRIGGERS,
        chances=chances,
    )
    return render("printable", title=scene.heist.name, body=body, one_page=True)
