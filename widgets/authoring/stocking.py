"""Roll what a site lacks to be a heist: a goal, patrols, hazards and a reward. What it has is left alone."""

import re
from heapq import heappop, heappush
from math import ceil
from random import Random

from ..basics.errors import RulesError
from ..basics.names import free_name
from ..rules.engine.site import Site
from ..rules.model.heist import OFF_SITE, Goal, Heist
from ..rules.ruleset import Ruleset
from . import heist_edits
from .catalogue import Theme, catalogue
from .heist_review import sure_ways
from .roll_heist import reroll

# On a large site, a goal any further in than this would take several evenings.
FURTHEST_ROUNDS = 10
_ONLY_A_WAY = re.compile(r"(?i)(?:passage|corridor|doorway|doorstep|entrance|stair)")


def _theme(heist: Heist, random: Random) -> Theme:
    """A place with windows is a house, which the first theme is. Any other may be a temple or a fort."""
    house, *others = catalogue().themes
    return house if any(link.sign == "window" for link in heist.links) else random.choice(others or [house])


def _rounds_in(site: Site) -> dict[str, int]:
    """To each area that can be walked to with no secret and no climb, from the start or the nearest way in."""
    starts = list(site.ways[OFF_SITE]) if site.start == OFF_SITE else [site.start]
    rounds: dict[str, int] = {}
    ahead = sorted((1, area) for area in starts)
    while ahead:
        gone, area = heappop(ahead)
        if area not in rounds:
            rounds[area] = gone
            for way in sure_ways(site, area):
                heappush(ahead, (gone + ceil(way.feet / site.paces["cautious"]), way.end))
    return rounds


def _goal(heist: Heist, rules: Ruleset, theme: Theme, random: Random) -> Goal:
    site = Site(heist, rules)
    rounds = _rounds_in(site)

    def merit(name: str) -> tuple[bool, bool, bool, int]:
        area, near_enough = site.areas[name], rounds[name] <= FURTHEST_ROUNDS
        room = not (area.outdoors or _ONLY_A_WAY.match(name))
        return room, not area.exit, near_enough, rounds[name] if near_enough else -rounds[name]

    best = sorted(rounds, key=merit, reverse=True)[:3]
    area = random.choice([name for name in best if merit(name)[:3] == merit(best[0])[:3]])
    if any(each.exit for each in heist.areas) and random.random() < 0.75:
        goal = Goal(kind="prize", area=area, subject=random.choice(theme.prizes))
    else:
        goal = Goal(kind="assassinate", area=area, subject=random.choice(theme.targets))
    return goal.but(text=heist_edits.stock_wording(goal))


def _with_patrols(heist: Heist, rules: Ruleset, theme: Theme, random: Random) -> Heist:
    """They are drawn from the site's wandering table, if it has one."""
    rolled = reroll(heist.but(things=()), "patrols", rules, random.random()).patrols
    offers = [row.name for row in heist.wandering] or list(theme.patrols)
    random.shuffle(offers)
    names: list[str] = []
    for n in range(len(rolled)):
        names.append(free_name(offers[n % len(offers)], names))
    return heist.but(patrols=[patrol.but(name=name) for patrol, name in zip(rolled, names, strict=True)])


def stock(heist: Heist, rules: Ruleset, seed: object) -> Heist:
    if problems := Site(heist.but(goal={"kind": "explore"}), rules).problems():
        raise RulesError(f"Before it can be stocked: {' '.join(problems)}")
    random = Random(f"{seed}|stock")
    theme = _theme(heist, random)
    if heist.goal.kind == "explore" or Site(heist, rules).goal.lacks():
        heist = heist.but(goal=_goal(heist, rules, theme, random))
    if not heist.patrols:
        heist = _with_patrols(heist, rules, theme, random)
    if not heist.hazards:
        heist = reroll(heist, "hazards", rules, seed)
        # The rules' most would put several in each room of a cottage.
        kept = heist.hazards[: max(rules.hazards.least, len(heist.areas) // 2)]
        heist = heist_edits.with_own_traps(heist.but(hazards=kept), rules)
    return heist if heist.reward else reroll(heist, "reward", rules, seed)
