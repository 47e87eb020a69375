"""Edits to a heist or a ruleset that the open game has yet to take."""

from contextlib import suppress
from typing import TypeVar

from ..basics.errors import RulesError
from ..rules.model.heist import Heist
from ..rules.ruleset import HEADER, Ruleset
from ..storage.heists import Heists
from ..storage.library import copy_name
from ..storage.rulesets import Rulesets

Edited = TypeVar("Edited", Heist, Ruleset)


def _own_name(store: Heists | Rulesets, name: str) -> str:
    """Where edits to it are saved. A shipped one is edited as a copy, and the newest copy counts."""
    name = store.current_name(name)
    if not store.files.is_shipped(name):
        return name
    first = store.current_name(copy := copy_name(name))

    def is_a_copy(other: str) -> bool:
        return other == first or (other.startswith(copy) and other.removeprefix(copy).strip().isdecimal())

    copies = [entry for entry in store.files.entries() if is_a_copy(entry.name)]
    return max(copies, key=lambda entry: entry.stamp).name if copies else ""


def _if_changed(saved: Edited, in_play: Edited, labels: tuple[str, ...]) -> Edited | None:
    alike = saved.model_copy(update={label: getattr(in_play, label) for label in labels})
    return None if alike.model_dump() == in_play.model_dump() else saved


def edited_heist(heists: Heists, in_play: Heist) -> Heist | None:
    with suppress(RulesError):  # A file that is gone or broken has nothing to offer.
        if name := _own_name(heists, in_play.name):
            return _if_changed(heists.get(name), in_play, ("name",))
    return None


def edited_rules(rulesets: Rulesets, in_play: Ruleset) -> Ruleset | None:
    with suppress(RulesError):
        if name := _own_name(rulesets, in_play.name):
            return _if_changed(rulesets.get(name), in_play, HEADER)
    return None
