"""Each changed rule in words, under the largest effects."""

from collections.abc import Iterator
from statistics import fmean

from ...authoring.differences import differences
from .compared import Compared
from .part import Part, Row, View, against_baseline


class DifferencesPart(Part):
    page, template = "What differs", "differences_part"

    def _differences(self, now: Compared) -> dict[str, list[tuple[str, str]]]:
        return {name: differences(now.rulesets[name], now.rulesets[now.baseline]) for name in now.others}

    def view(self, now: Compared) -> View:
        return {"differences": self._differences(now)}

    def rows(self, now: Compared) -> Iterator[Row]:
        table = now.solved
        for name, found in self._differences(now).items():
            if gaps := table.gaps(name):
                subject = f"skills in common, levels 1 to {table.depth(name)}"
                yield against_baseline(now, Row(name, subject, "", "mean difference", fmean(gaps.values())))
            for section, text in found:
                yield Row(name, section, "", "rule", text, method="", baseline=now.baseline)
