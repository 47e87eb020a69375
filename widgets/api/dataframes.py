"""Odds, comparisons and simulations for notebooks, as pandas objects.

The page never imports this, since pandas is slow to load.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from itertools import repeat
from math import nan
from typing import Any

import pandas as pd

from ..analysis.hands.criticals import HANDS, critical_odds
from ..analysis.hands.targets import check_attempts, read_habit, target_odds
from ..analysis.heists import simulation
from ..analysis.heists.jobs import Progress, unwatched
from ..analysis.heists.runs import Run
from ..analysis.heists.simulating import side_by_side
from ..analysis.heists.sweeps import VARIES, sweeping, varied
from ..analysis.odds import comparing
from ..analysis.odds.dice import Spread, as_odds, caveat, spread
from ..analysis.odds.rebalance import rebalanced
from ..analysis.odds.skills import hand_rules, skill_odds
from ..analysis.odds.traps import harm_odds
from ..basics.dice_notation import read_dice
from ..basics.errors import RulesError
from ..basics.names import pick
from ..basics.records import whole_number
from ..importing.tables.table_export import table_rows
from ..live.game import Game
from ..live.replay import replay
from ..rules.engine.harm import danger_named
from ..rules.engine.site import read_pace
from ..rules.mechanics.hands import HandRules
from ..rules.model.character import Character
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from ..storage.rulesets import as_ruleset
from .simulators import simulator_for


def _series(odds: Spread, index: str) -> "pd.Series[float]":
    totals, chances = as_odds(odds)
    return pd.Series(chances, pd.Index(totals, name=index, copy=False), name="chance", copy=False)


def dice_odds(dice: str) -> "pd.Series[float]":
    """Total → exact chance. Its `attrs` say how the dice were read, and what exploding dice leave out."""
    read = read_dice(str(dice))
    found = _series(spread(read), "total")
    found.attrs = {"dice": str(read), "note": caveat(read)}
    return found


def odds(
    rules: Ruleset | str,
    play: str = "best",
    attempts: int = 1,
    *,
    levels: int | None = None,
    character: Character | None = None,
) -> pd.DataFrame:
    """The exact chance of each skill at each level. `play` and `attempts` apply to dealt skills."""
    rules = as_ruleset(rules).as_played()
    table = skill_odds(
        rules, rules.levels if levels is None else levels, read_habit(play), check_attempts(attempts), character
    )
    rows = [
        (skill, level, *outlook, rules.skills[skill].name, rules.skills[skill].mechanic, rules.value(skill, level))
        for skill, column in table.items()
        for level, outlook in enumerate(column, 1)
    ]
    return pd.DataFrame(rows, columns=["skill", "level", "success", "short", "bust", "name", "mechanic", "value"])


def hand_odds(
    rules: Ruleset | str, play: str = "best", attempts: int = 1, *, medium: str | None = None, criticals: bool = False
) -> pd.DataFrame:
    """The exact odds of a hand, by target. `criticals` adds simulated columns, with their 95% intervals."""
    rules, habit = as_ruleset(rules), read_habit(play)
    if medium:
        hand = HandRules.of(rules.hand, "cards" if pick(medium, ("cards", "d12"), "medium") == "cards" else "d12")
    elif len(dealt := hand_rules(rules)) == 1:
        hand = dealt[0]
    else:
        what = "both cards and d12s" if dealt else "no hands"
        raise RulesError(f"{rules.name} deals {what}. Say medium='cards' or medium='d12'.")
    targets = range(2, hand.limit + 1)
    rows: dict[int, dict[str, Any]] = {
        t: row._asdict() for t, row in target_odds(hand, targets, habit, attempts).items()
    }
    simulated = critical_odds(hand, targets, habit, attempts) if criticals else {}
    for target, pair in simulated.items():
        for name, found in zip(("critical_success", "critical_bust"), pair, strict=True):
            rows[target] |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
        rows[target]["criticals"] = f"simulated, {HANDS} hands"
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="target"))


def trap_odds(
    rules: Ruleset | str,
    trap: str,
    character: Character | None = None,
    pace: str = "cautious",
    skilled_setter: bool = False,
    modifier: int = 0,
) -> "pd.Series[float]":
    """Wounds → exact chance, for a row of the trap table or a hazard class. Avoiding it counts as 0."""
    rules = as_ruleset(rules)
    danger = danger_named(rules, trap, skilled_setter, modifier)
    return _series(harm_odds(rules, danger, character or Character("Anyone"), read_pace(pace)), "wounds")


def table(rules: Ruleset | str, table: str = "skills") -> pd.DataFrame:
    """The "skills" or the "traps", as they are exported. `import_table` takes it back."""
    heading, *rows = table_rows(as_ruleset(rules), table)
    return pd.DataFrame(rows, columns=list(heading)).set_index(heading[0])


def compare(
    *rulesets: Ruleset | str,
    baseline: Ruleset | str = "",
    play: str = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> pd.DataFrame:
    """A row for each ruleset, skill and level. The baseline is the first unless named; a missing skill is NaN."""
    found = compared(rulesets, baseline, play, attempts, character)
    rows: list[tuple[object, ...]] = []
    for name, by_skill in found.odds.items():
        for skill in found.skills:
            column = by_skill.get(skill) or repeat((nan, nan, nan))
            cells = zip(found.shown, column, found.difference(name, skill) or repeat(nan), strict=False)
            rows += [(name, skill, level, *outlook, gap) for level, outlook, gap in cells]
    return pd.DataFrame(rows, columns=["ruleset", "skill", "level", "success", "short", "bust", "difference"])


def compared(
    rulesets: Iterable[Ruleset | str], baseline: Ruleset | str, play: str, attempts: int, character: Character | None
) -> comparing.SideBySide:
    name = baseline.name if isinstance(baseline, Ruleset) else baseline
    each = [as_ruleset(rules) for rules in rulesets]
    return comparing.side_by_side(each, name, read_habit(play), check_attempts(attempts), character)


def rebalance(
    rules: Ruleset | str,
    to: Ruleset | str,
    play: str = "best",
    attempts: int = 1,
    *,
    name: str = "",
    character: Character | None = None,
) -> Ruleset:
    """`rules` with, in every cell, the whole number whose odds are nearest to those of `to`."""
    return rebalanced(as_ruleset(rules), as_ruleset(to), name, read_habit(play), check_attempts(attempts), character)


def sweep(
    rules: Ruleset | str,
    number: str,
    values: Iterable[int],
    skill: str = "open_locks",
    levels: Sequence[int] = (1,),
    play: str = "best",
    attempts: int = 1,
    character: Character | None = None,
) -> pd.DataFrame:
    """A skill's odds as one number varies: a setting such as "hand.bust_above", or "gain per level"."""
    rules = as_ruleset(rules)
    skill = rules.skill_id(skill)
    known = comparing.sweepable(rules, skill) or (comparing.GAIN, comparing.BONUS)
    number = number if "." in number else pick(number, known, "number to sweep")
    curve = comparing.sweep(rules, skill, number, values, levels, read_habit(play), check_attempts(attempts), character)
    rows = [(value, level, *each) for value, row in curve.items() for level, each in zip(levels, row, strict=True)]
    return pd.DataFrame(rows, columns=[number, "level", "success", "short", "bust"])


def simulate(
    heist: Heist | str,
    party: Iterable[Character] | Character,
    rules: Ruleset | str,
    runs: int = 1000,
    seed: int = 1,
    plan: str = "careful",
    round_limit: int = simulation.ROUND_LIMIT,
    *,
    progress: Progress = unwatched,
) -> pd.DataFrame:
    """A row for each run. The same seed gives the same runs, and the same dice under every ruleset and plan.

    `progress` is called with the share that is done, and can stop the work by raising.
    """
    simulator = simulator_for(heist, party, rules, seed, plan, round_limit)
    count = whole_number(runs, "runs", 1, simulation.MOST_RUNS)
    return pd.DataFrame([run for (run,) in side_by_side([simulator], count, progress)])


def _runs(table: pd.DataFrame) -> list[Run]:
    if table.empty:
        raise RulesError("There are no runs to summarise.")
    return [Run(*row) for row in table.reindex(columns=Run._fields, fill_value="").itertuples(index=False, name=None)]


def summarise(runs: pd.DataFrame, against: pd.DataFrame | None = None) -> pd.DataFrame:
    """The figures of a simulation, with their 95% intervals, and how much more it wins than one on the same dice."""
    figures = simulation.summarise(mine := _runs(runs)).figures
    if against is not None:
        if [run.seed for run in mine] != [run.seed for run in _runs(against)]:
            raise RulesError("Runs pair up only if both simulations have the same seed and number of runs.")
        figures["more wins"] = simulation.gain(mine, _runs(against))
    return pd.DataFrame([asdict(found) for found in figures.values()], pd.Index(list(figures), name="simulated"))


def sweep_heist(
    heist: Heist | str,
    party: Iterable[Character] | Character,
    rules: Ruleset | str,
    over: str,
    values: Iterable[int],
    runs: int = 1000,
    seed: int = 1,
    plan: str = "careful",
    round_limit: int = simulation.ROUND_LIMIT,
) -> pd.DataFrame:
    """The wins, with their 95% interval, as every character's "level" or the number of "patrols" varies."""
    simulator = simulator_for(heist, party, rules, seed, plan, round_limit)
    count, over = whole_number(runs, "runs", 1, simulation.MOST_RUNS), pick(over, VARIES, "thing to vary")
    points = {n: varied(simulator, over, n) for n in values}
    wins = dict(zip(points, sweeping(list(points.values()), count), strict=True))
    return pd.DataFrame(map(astuple, wins.values()), pd.Index(list(wins), name=over), ["wins", "low", "high"])


def simulated_game(
    heist: Heist | str,
    party: Iterable[Character] | Character,
    rules: Ruleset | str,
    run: int,
    seed: int = 1,
    plan: str = "careful",
    round_limit: int = simulation.ROUND_LIMIT,
) -> Game:
    """One run of `simulate`, played to its end in a live game that can be stepped through."""
    number = whole_number(run, "run", 0, simulation.MOST_RUNS - 1)
    simulator = simulator_for(heist, party, rules, seed, plan, round_limit)
    return replay(simulator, *simulator.recorded(number))
