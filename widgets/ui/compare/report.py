"""A comparison as CSV, or as one small HTML file which holds what another referee needs to import it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from markupsafe import Markup

from ...analysis.heists.jobs import Progress
from ...basics.errors import RulesError
from ...importing.tables.table_export import encode
from ...rules.model.heist import Heist
from ...rules.ruleset import HEADER, Ruleset
from ...storage.comparisons import bare_heist
from ...storage.heists import Heists
from ...storage.rulesets import Rulesets
from ..charts.drawing import as_svg
from ..charts.look import Figure
from .part import Row

# What the chart macro writes.
_CHART = re.compile(
    r'<div class="chart" [^>]*data-chart="([^"]*)"[^>]*?(aria-label="[^"]*")(?:[^>]*?(\d+)px)?[^>]*></div>'
)
_WHOLE_WIDTH, _HALF_WIDTH, _USUAL_HEIGHT = 1060, 520, 300


def with_charts_drawn(section: Markup, charts: Mapping[str, Figure]) -> Markup:
    def drawn(found: re.Match[str]) -> str:
        figure, width = charts[found[1]], _HALF_WIDTH if 'class="halves' in section else _WHOLE_WIDTH
        method = f'<p class="aside">{figure["layout"]["meta"]["method"]}</p>'
        svg = as_svg(figure, width, int(found[3] or _USUAL_HEIGHT))
        return f'<div class="drawn" data-id="{found[1]}" role="img" {found[2]}>{svg}</div>{method}'

    return Markup(_CHART.sub(drawn, str(section)))


def as_csv(rows: Sequence[tuple[Any, ...]], _: Progress) -> bytes:
    """Each is a `Row`, and then its page."""
    tidy = ([round(each, 10) + 0 if isinstance(each, float) else each for each in row] for row in rows)
    return encode([[*Row._fields, "page"], *tidy], "csv")


def _same_rules(one: Ruleset, other: Ruleset) -> bool:
    return one.model_dump(exclude=set(HEADER)) == other.model_dump(exclude=set(HEADER))


def take_in(library: Rulesets, rulesets: list[Ruleset]) -> dict[str, str]:
    """The name that each has here. One that is new is saved as a house rule, and never over another."""
    here, names = library.all()[0], dict[str, str]()
    for rules in rulesets:
        # One that was imported before may have had to take a number.
        alike = (name for name, each in here.items() if _is_named_after(name, rules.name) and _same_rules(each, rules))
        if not (name := next((name for name in alike if name not in names.values()), "")):
            name = library.files.free_name(rules.name)
            library.save(rules.but(name=name, extends=names.get(rules.extends, rules.extends)))
        names[rules.name] = name
    return names


def take_in_heist(library: Heists, heist: Heist) -> str:
    """Its name here. It is saved unless one of that name plays the same."""
    for name in (name for name in library.names() if _is_named_after(name, heist.name)):
        with suppress(RulesError):
            if bare_heist(library.get(name)).but(name=heist.name) == heist:
                return name
    library.save(heist := heist.but(name=library.files.free_name(heist.name)))
    return heist.name


def _is_named_after(name: str, wanted: str) -> bool:
    return name == wanted or bool(re.fullmatch(rf"{re.escape(wanted[:74])} \d+", name))
