"""A heist on one printed page."""

from ...analysis.odds.skills import outlooks
from ...authoring.trap_words import describe
from ...rules.engine.chances import skill_chance
from ...rules.engine.harm import danger_of
from ...rules.engine.patrols import HORIZON, forecast
from ...rules.engine.site import Site
from ...rules.model.character import Character
from ...rules.model.heist import TRIGGERS
from ..base.markup import render
from ..charts.timeline import tags
from ..maps.site_map import site_map


def heist_sheet(site: Site, party: list[Character]) -> str:
    rules, empty = site.rules, site.empty()
    chances = {}
    for character in party:
        row = [skill_chance(rules, character, skill) for skill in rules.skills]
        barred = [skill.no_heavy_armour and character.heavy_armour for skill in rules.skills.values()]
        chances[character.name] = list(zip(row, outlooks(row), barred, strict=True))
    body = render(
        "heist_sheet",
        heist=site.heist,
        goal=site.goal.text,
        rules=rules,
        map=site_map(site, standalone=True),
        guards=empty.guards,
        tags=tags(guard.name for guard in empty.guards),
        sweeps=forecast(site, empty, HORIZON),
        hazards=[(hazard, describe(danger_of(site, hazard).trap)) for hazard in site.heist.hazards],
        triggers=TRIGGERS,
        chances=chances,
    )
    return render("printable", title=site.heist.name, body=body, one_page=True)
