"""A heist in print: an overview on one page, and then its room key. And a plan for the players."""

from ...analysis.heists.gaps import Gap
from ...analysis.heists.safety import HORIZON
from ...analysis.odds.party import prospects
from ...authoring import heist_words
from ...authoring.plans.plan import plans_as_json
from ...authoring.trap_words import describe
from ...basics.tags import tags
from ...live.players_map import handout_map
from ...rules.engine.harm import danger_of
from ...rules.engine.patrols import forecast
from ...rules.engine.site import Site
from ...rules.model.character import Character
from ...rules.model.heist import TRIGGERS
from ..base.markup import render
from ..maps.overlay import SiteMap
from ..maps.plan_layer import keyed_titles
from ..maps.site_map import add_gap, site_map


def heist_sheet(site: Site, party: list[Character], gap: Gap | None = None) -> str:
    rules, empty, titles = site.rules, site.empty(), keyed_titles(site.areas)
    keyed = site_map(site, standalone=True, keyed=True)
    if gap:
        add_gap(keyed, site, gap)
    body = render(
        "heist_sheet",
        heist=site.heist,
        goal=site.goal.text,
        rules=rules,
        map=keyed,
        titles=titles,
        gap=gap,
        way={leg.round: leg.area for leg in gap.legs} if gap else {},
        site=site,
        words=heist_words,
        tags=tags(guard.name for guard in empty.guards),
        sweeps=forecast(site, empty, max(HORIZON, min(len(gap.legs), 2 * HORIZON) if gap else 0)),
        hazards=[(hazard, describe(danger_of(site, hazard).trap)) for hazard in site.heist.hazards],
        triggers=TRIGGERS,
        party=party,
        prospects=prospects(rules, party),
    )
    written = any(area.text or area.notes for area in site.heist.areas)
    key = render("printed_key", site=site, titles=titles, words=heist_words) if written else ""
    return render("printable", title=site.heist.name, body=body, one_page=True, more=key)


def players_copy(site: Site) -> str:
    """Even the heist's name is the referee's."""
    view = SiteMap(plans_as_json().validate_json(handout_map(site).plan), standalone=True)
    body = render("players_copy", map=view, goal=site.goal.text, announcement=site.heist.announcement)
    return render("printable", title="The players' map", body=body, one_page=True)
