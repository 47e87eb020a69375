"""A simulation of several rulesets that runs beside the page, and can be watched and stopped."""

from collections.abc import Callable
from threading import Thread
from time import monotonic, sleep

from ...analysis.heists.runs import Run
from ...analysis.heists.simulation import Simulator, Summary, summarise
from ...live.watchers import LOCK
from ..base.panel import in_plain_words

_REDRAW_SECONDS = 0.35
_BATCH_SECONDS = 0.004


class Simulating:
    def __init__(self, simulators: dict[str, Simulator], runs: int, show: Callable[[], None]) -> None:
        self.simulators, self.wanted, self._show = simulators, runs, show
        self.runs: dict[str, list[Run]] = {name: [] for name in simulators}
        self.summaries: dict[str, Summary] = {}
        self.running, self.problem = True, ""
        self._thread = Thread(target=self._work, daemon=True)
        self._thread.start()

    @property
    def progress(self) -> float:
        return sum(map(len, self.runs.values())) / (self.wanted * len(self.runs))

    def stop(self) -> None:
        self.running = False

    def wait(self) -> None:
        self._thread.join()

    def _work(self) -> None:
        shown = monotonic() - _REDRAW_SECONDS / 2
        try:
            while self.running and self.progress < 1:
                # The ruleset with the fewest runs goes next, so that all the estimates firm up together.
                name = min(self.runs, key=lambda name: len(self.runs[name]))
                runs, until = self.runs[name], monotonic() + _BATCH_SECONDS
                while len(runs) < self.wanted and monotonic() < until:
                    runs.append(self.simulators[name].run(len(runs)))
                    if len(runs) == 1:
                        break
                # A click that is being handled holds the lock, and so has the processor to itself.
                with LOCK:
                    sleep(0)
                if monotonic() - shown > _REDRAW_SECONDS * (1 + len(runs) / 5000) or not self.summaries:
                    self._report()
                    shown = monotonic()
        except Exception as error:
            self.problem = in_plain_words(error)
        self.running = False
        for simulator in self.simulators.values():
            simulator.rest()
        self._report()

    def _report(self) -> None:
        self.summaries = {name: summarise(runs) for name, runs in self.runs.items() if runs}
        self._show()
