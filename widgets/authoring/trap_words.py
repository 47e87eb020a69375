"""Traps and hazards in a few words."""

from ..basics.words import counted, listed
from ..rules.engine.site import Site
from ..rules.model.traps import Trap


def describe(trap: Trap) -> str:
    """A trap's effects in a few words."""
    where = ", legs only" if trap.legs_only else ""
    lasting = f" for {counted(trap.condition_turns, 'turn')}" if trap.condition_turns else ""
    parts = [
        trap.strength is not None and f"a Strength {trap.strength} attack{where}",
        trap.fall_yards and f"a fall of {counted(trap.fall_yards, 'yard')}",
        trap.spikes is not None and f"Strength {trap.spikes} spikes",
        trap.wounds and f"{trap.wounds} damage",
        trap.crush_rounds and f"crushes in {counted(trap.crush_rounds, 'trap round')}",
        trap.gas_spreads and ("spreads once" if trap.gas_spreads == "1" else f"spreads {trap.gas_spreads} times"),
        trap.blocks and "shuts the way",
        trap.chute and "drops its victim elsewhere",
        trap.holds and "leaves its victim helpless",
        trap.condition and trap.condition + lasting,
    ]
    return "; ".join(part for part in parts if isinstance(part, str) and part) or "no damage"


def carried_over(site: Site) -> list[str]:
    """How this ruleset treats the hazards that were written for the other trap rules."""
    rules, hazards = site.rules, site.heist.hazards
    foreign = [hazard.name for hazard in hazards if bool(hazard.trap) != rules.traps.percentile]
    own_rows = [hazard.name for hazard in hazards if hazard.trap and hazard.trap not in rules.traps.table]
    if rules.traps.percentile:
        how = "OD&D damage stays. An Initiative test avoids each, and finding one needs Spot Trap."
    else:
        how = (
            "Trap-table damage stays, with default Toughness and armour where a sheet has none. "
            "No test avoids them; a search finds them and Remove Traps disarms them."
        )
    notes = [(foreign, how), (own_rows, f"{rules.name} has no such trap, so the heist's own copy is used.")]
    return [f"{listed(names)}: {text}" for names, text in notes if names]
