"""Play a heist many times, and sum up how it went."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from ...rules.actions.steps import begin
from ...rules.engine.site import Site
from ...rules.engine.state import State
from ...rules.model.character import Character
from ...rules.model.heist import Heist
from ..odds.estimates import Z_95, Estimate, estimate_mean, estimate_share
from .best import best_play
from .bold import Bold
from .careful import Careful
from .exact import LoneThief
from .jobs import Progress, Pulse, part, unwatched
from .plans import Plan
from .refereeing import last_round
from .runs import Record, Run, Runs

MOST_RUNS = 1_000_000
ROUND_LIMIT = 60


class Simulator:
    """It plays from the beginning, or from a `start` between two rounds. One thread may use it at a time."""

    def __init__(
        self,
        site: Site,
        party: list[Character],
        seed: int,
        plan: Plan = "careful",
        round_limit: int = ROUND_LIMIT,
        start: State | None = None,
    ) -> None:
        self.site, self.party, self.seed, self.plan, self.round_limit = site, party, seed, plan, round_limit
        # `begin` refuses a heist or a party that cannot play.
        self.state = start or begin(site, party, seed)[0]
        self._games: Runs | None = None
        self.search: LoneThief | None = None

    def __reduce__(self) -> tuple[type["Simulator"], tuple[object, ...]]:
        """Another process makes the plan for itself."""
        return Simulator, (self.site, self.party, self.seed, self.plan, self.round_limit, self.state)

    def playing(self, plan: Plan) -> "Simulator":
        return Simulator(self.site, self.party, self.seed, plan, self.round_limit, self.state)

    def on(self, heist: Heist) -> "Simulator":
        """The same party, plan and dice, from the beginning of another heist."""
        return Simulator(Site(heist, self.site.rules), self.party, self.seed, self.plan, self.round_limit)

    def prepare(self, progress: Progress = unwatched) -> Runs:
        """Make the plan, which for the best one takes some seconds. The first run does this if nothing has."""
        if not self._games:
            if self.plan == "best":
                players, self.search = best_play(self.site, self.state, self.round_limit, progress)
            else:
                kind = Careful if self.plan == "careful" else Bold
                players = kind(self.site, last_round(self.site, self.round_limit))
            self._games = Runs(self.site, self.state, players, self.round_limit)
        return self._games

    def rest(self) -> None:
        """Give back the plan's memory."""
        self._games = self.search = None

    def run(self, number: int, pulse: Pulse = unwatched, record: Record | None = None) -> Run:
        """One game, which `record` is given the means to replay."""
        games = self._games or self.prepare(lambda _: pulse())
        return games.play(number, self.seed * MOST_RUNS + number, pulse, record)

    def recorded(self, number: int, progress: Progress = unwatched) -> tuple[Run, Record]:
        self.prepare(progress)
        return self.run(number, record=(record := Record())), record

    def runs(self, count: int, progress: Progress = unwatched, first: int = 0) -> list[Run]:
        if self.plan == "best" and not self._games:
            self.prepare(part(progress, 0, 0.5))
            progress = part(progress, 0.5, 1)
        runs: list[Run] = []

        def pulse() -> None:
            progress(len(runs) / count)

        for number in range(first, first + count):
            pulse()
            runs.append(self.run(number, unwatched if progress is unwatched else pulse))
        return runs


class Sighting(NamedTuple):
    """The runs in which this patrol started the last count, in this area, and those of them not won."""

    area: str
    patrol: str
    runs: int
    failed: int


@dataclass(frozen=True)
class Summary:
    """`causes` are what ended the runs that were not won, and `hold_ups` the links that they failed at most."""

    runs: int
    figures: dict[str, Estimate]
    causes: list[tuple[str, int]]
    sightings: list[Sighting] = field(default_factory=list)
    hold_ups: list[tuple[str, int]] = field(default_factory=list)

    @property
    def by_area(self) -> dict[str, list[Sighting]]:
        """Where they are caught, and by whom."""
        areas: dict[str, list[Sighting]] = {}
        for sighting in self.sightings:
            areas.setdefault(sighting.area, []).append(sighting)
        return areas


def summarise(runs: list[Run]) -> Summary:
    count, endings, failed = len(runs), Counter(run.outcome for run in runs), [run for run in runs if not run.won]
    figures = {
        "wins": estimate_share(endings["won"], count),
        "wins with no alarm": estimate_share(sum(run.won and not run.alarm for run in runs), count),
        "losses": estimate_share(endings["lost"], count),
        "stuck": estimate_share(endings["stuck"], count),
        "past the round limit": estimate_share(endings["too long"], count),
        "rounds": estimate_mean([run.rounds for run in runs]),
        "harm": estimate_mean([run.harm for run in runs]),
    }
    seen, fatal = (Counter((run.seen_in, run.seen_by) for run in some if run.seen_by) for some in (runs, failed))
    sightings = [Sighting(*where, times, fatal[where]) for where, times in seen.most_common()]
    return Summary(count, figures, _ranked(r.cause for r in failed), sightings, _ranked(r.held_up_by for r in failed))


def _ranked(names: Iterable[str]) -> list[tuple[str, int]]:
    return Counter(filter(None, names)).most_common(8)


def gain(runs: list[Run], over: list[Run]) -> Estimate:
    """How much more often `runs` are won, from the pairs that were played on the same dice.

    Agresti and Min's interval, which has some width even where no pair differs.
    """
    pairs = [(a.won, b.won) for a, b in zip(runs, over, strict=False)]
    more, fewer, count = pairs.count((True, False)), pairs.count((False, True)), len(pairs) + 2
    centre, value = (more - fewer) / count, (more - fewer) / len(pairs)
    margin = Z_95 * sqrt(more + fewer + 1 - (more - fewer) ** 2 / count) / count
    return Estimate(value, max(-1.0, min(value, centre - margin)), min(1.0, max(value, centre + margin)))
