"""Rolling a heist, or one part of it again."""

import secrets
from typing import TYPE_CHECKING, Any

from ...analysis.heists.dials import DIALS, LEVELS
from ...authoring import roll_heist
from ...basics.records import whole_number
from ...rules.model.heist import MOST_AREAS
from ..base.errands import Errand, meanwhile
from .page import Page

if TYPE_CHECKING:
    from .heist_editor import HeistEditor


def _new_seed() -> str:
    return str(secrets.randbelow(9000) + 1000)


class RollPage(Page):
    title = "Roll"
    template = "roll_page"
    needs_areas = False

    def __init__(self, editor: "HeistEditor") -> None:
        super().__init__(editor)
        self.seed = _new_seed()

    def view(self) -> dict[str, Any]:
        levels = {name: f"{name}: wins {wins:.0%}" for name, wins in LEVELS.items()}
        # As it falls, careful players nearly always win.
        level = "fair" if self.editor.desk.party.read() else ""
        return {"parts": roll_heist.PARTS, "seed": self.seed, "levels": levels, "level": level}

    def handle_roll(self, seed: str, areas: str, expected: bool, difficulty: str = "") -> Errand:
        editor, seed, size = self.editor, seed.strip() or self.seed, whole_number(areas, "Areas", 2, MOST_AREAS)
        rules, before = editor.rules, editor.whereabouts()
        rolled = yield from meanwhile("Rolling", lambda _: roll_heist.roll(rules, seed, size, expected))
        self.seed = _new_seed()
        if not editor.create(rolled, before):
            return None
        editor.tell(f"Rolled “{editor.name}” from the seed {seed}.")
        if difficulty:
            editor.handle_page(editor.difficulty.title)
            editor.difficulty.handle_tune(round(100 * LEVELS[difficulty]), **dict.fromkeys(DIALS, True))
        return None

    def handle_reroll(self, part: str) -> Errand:
        heist, rules, seed = self.editor.item, self.editor.rules, secrets.randbits(32)
        rolled = yield from meanwhile("Rolling", lambda _: roll_heist.reroll(heist, part, rules, seed))
        self.editor.commit(rolled, heist)
        return None
