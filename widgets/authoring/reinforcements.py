"""The patrols that a site adds when it expects the party."""

from ..basics.names import free_name
from ..rules.actions.base import Action
from ..rules.actions.guards import AddPatrol
from ..rules.actions.table import Note
from ..rules.engine.site import Site
from .roll_heist import reroll


def reinforcements(site: Site, seed: int) -> list[Action]:
    more = site.rules.patrols.expected
    rules = site.rules.but(patrols=site.rules.patrols.but(count=more))
    bare = site.heist.but(goal={"kind": "explore"}, things=(), expected=False)
    actions: list[Action] = [Note(f"The party is expected, so the site has {more} more patrols. Undo takes them away.")]
    taken = list(site.patrols)
    for patrol in reroll(bare, "patrols", rules, seed).patrols:
        taken.append(free_name("Extra guard", taken))
        actions.append(AddPatrol(taken[-1], list(patrol.route), patrol.circuit))
    return actions
