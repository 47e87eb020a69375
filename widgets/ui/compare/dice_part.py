"""Any dice side by side, whatever rulesets are being compared."""

from collections.abc import Iterator

from ...analysis.odds.dice import odds_of
from ...analysis.odds.groups import MEASURES, Groups
from ...basics.dice import Dice
from ...basics.dice_notation import read_dice
from ...basics.errors import RulesError
from ..charts.dice import dice_chart, dice_method
from .compared import Compared
from .part import Part, Row, View

MOST_ROLLS = 6
OPENS_ON = "3d6\n4d6 drop lowest\nd20\nd20 adv"
FIGURES = ("mean", "standard deviation", "least", "median", "most")


def _read(now: Compared) -> tuple[dict[str, Dice], list[str]]:
    """The lines that have odds, by their echo, and what is wrong with the others."""
    lines = [line for line in str(now.form.get("dice", OPENS_ON)).splitlines() if line.strip()]
    rolls, problems = {}, []
    for line in lines[:MOST_ROLLS]:
        try:
            odds_of(dice := read_dice(line))
            rolls[str(dice)] = dice
        except RulesError as error:
            problems.append(str(error))
    if len(lines) > MOST_ROLLS:
        problems.append(f"Only the first {MOST_ROLLS} lines are shown.")
    return rolls, problems


def _figures(dice: Dice) -> tuple[float, float, int | str, int, int | str]:
    odds, usual = odds_of(dice), dice.unexploded
    least, most = int(odds.totals[0]), int(odds.totals[-1])
    # Only an explosion that is counted or compared has an end.
    endless = dice.most > usual.most + dice.count, dice.least < usual.least - dice.count
    return (
        odds.mean,
        odds.deviation,
        "no limit" if endless[1] else least,
        odds.quantile(0.5),
        "no limit" if endless[0] else most,
    )


class DicePart(Part):
    page, template, uses = "Dice", "dice_part", ()

    def view(self, now: Compared) -> View:
        (rolls, problems), measure = _read(now), now.choice("dice_measure", MEASURES)
        typed = now.form.setdefault("dice", OPENS_ON)
        view: View = {"typed": typed, "problems": problems, "measures": MEASURES, "measure": measure, "figures": {}}
        if not rolls:
            return view
        groups = Groups(map(odds_of, rolls.values()))
        columns = [groups.chances(odds_of(dice), measure) for dice in rolls.values()]
        return view | {
            "figures": {name: _figures(dice) for name, dice in rolls.items()},
            "method": dice_method(rolls, groups),
            "chances": dict(zip(groups.labels, zip(*columns, strict=True), strict=True)),
            "charts": {"dice": dice_chart(rolls, groups, measure)},
        }

    def is_exported(self, now: Compared) -> bool:
        return "dice" in now.form and bool(_read(now)[0])

    def rows(self, now: Compared) -> Iterator[Row]:
        rolls = _read(now)[0]
        groups = Groups(map(odds_of, rolls.values()))
        for name, dice in rolls.items():
            yield from (Row("", name, "", *pair) for pair in zip(FIGURES, _figures(dice), strict=True))
            for measure in MEASURES:
                for label, chance in zip(groups.labels, groups.chances(odds_of(dice), measure), strict=True):
                    yield Row("", name, "", f"chance of {measure} {label}", chance)

    def handle_compare_dice(self, dice: str) -> None:
        self.panel.handle_set("dice", dice)
