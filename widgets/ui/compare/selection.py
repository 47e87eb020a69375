"""Which rulesets are being compared, and every choice that the referee has made about them."""

from collections.abc import Iterable, Mapping, Sequence

from ...analysis.odds.comparing import MOST_RULESETS
from ...basics.errors import RulesError
from ...basics.names import free_name
from ...live.desk import Desk
from ...rules.model.character import Character
from ...rules.ruleset import Ruleset
from ...storage.comparisons import Form

OPENS_ON = ("bx", "cards", "odnd")
# The choices that name a ruleset.
_RULESET_KEYS = ("baseline", "subject", "swept")


def renamed_in(form: Form, names: Mapping[str, str]) -> Form:
    return form | {key: names[old] for key in _RULESET_KEYS if (old := str(form.get(key))) in names}


class Selection:
    def __init__(self, desk: Desk, rulesets: Sequence[Ruleset | str]) -> None:
        self.desk = desk
        self.form: Form = {}
        # The character of an imported comparison, who is not in the party.
        self.guest: Character | None = None
        # The party that it simulated, unless that is the referee's own.
        self.guests: list[Character] = []
        self.chosen: list[str] = []
        self._unsaved: dict[str, Ruleset] = {}
        self._take(rulesets)
        self.seen = set(self._own(desk.rulesets.names()))
        if not self.chosen:
            self.chosen = list(OPENS_ON)
            self.seen.discard(desk.rulesets.files.edited_last())

    def _take(self, rulesets: Sequence[Ruleset | str]) -> None:
        if len(rulesets) > MOST_RULESETS:
            raise RulesError(f"A comparison takes at most {MOST_RULESETS} rulesets.")
        chosen, unsaved = list[str](), dict(self._unsaved)
        for each in rulesets:
            if isinstance(each, Ruleset):
                chosen.append(name := free_name(each.name, chosen))
                unsaved[name] = each.but(name=name)
            else:
                chosen.append(each if str(each) in unsaved else self.desk.rulesets.get(str(each)).name)
        self.chosen, self._unsaved = chosen, unsaved

    def choose(self, rulesets: Sequence[Ruleset | str]) -> None:
        """These and no others, with the first as the baseline."""
        if len(rulesets) < 2 or all(isinstance(each, str) and each == rulesets[0] for each in rulesets):
            raise RulesError(f"A comparison takes from 2 to {MOST_RULESETS} rulesets.")
        self._take(rulesets)
        self.seen = set(self._own(self.desk.rulesets.names()))
        self.form.pop("baseline", None)

    def start_afresh(self) -> None:
        self.form.clear()
        self._unsaved.clear()

    def _own(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self._unsaved and not self.desk.rulesets.files.is_shipped(name)]

    def current_name(self, name: str) -> str:
        return name if name in self._unsaved else self.desk.rulesets.current_name(name)

    def follow_renames(self) -> None:
        """A renamed ruleset keeps its place, and is not taken for a new one."""
        still = set(self.desk.rulesets.names())
        renamed = {name: self.current_name(name) for name in {*self.chosen, *self.seen} - still}
        self.chosen = [renamed.get(name, name) for name in self.chosen]
        self.seen = {renamed.get(name, name) for name in self.seen}
        self.form |= renamed_in(self.form, renamed)
        if "heist" in self.form:
            self.form["heist"] = self.desk.heists.current_name(str(self.form["heist"]))

    def catch_up(self) -> dict[str, Ruleset]:
        """All that are on offer now. A new house rule joins the comparison, with its parent."""
        self.follow_renames()
        offered = self.desk.rulesets.all()[0] | self._unsaved
        new = [name for name in self._own(offered) if name not in self.seen]
        wanted = [name for name in self.chosen if name in offered] + new
        for name in [name for name in new if offered[name].extends in offered]:
            # What a referee wants to know of a new house rule is how it differs from its parent.
            wanted = [offered[name].extends, name, *wanted]
            self.form |= {"baseline": offered[name].extends, "subject": name}
        self.seen = (self.seen | set(new)) & set(self.desk.rulesets.names())
        spare = [name for name in OPENS_ON if name not in wanted][: max(0, 2 - len(set(wanted)))]
        self.chosen = list(dict.fromkeys(wanted + spare))[:MOST_RULESETS]
        return offered

    def toggle(self, name: str) -> None:
        chosen = [each for each in self.chosen if each != name] if name in self.chosen else [*self.chosen, name]
        if not 2 <= len(chosen) <= MOST_RULESETS:
            raise RulesError(f"A comparison takes from 2 to {MOST_RULESETS} rulesets.")
        self.chosen = chosen

    def add(self, name: str, baseline: str) -> None:
        """A new house rule that is to be compared with the baseline, and not with its parent."""
        self.seen.add(name)
        if len(self.chosen) == MOST_RULESETS:
            self.chosen.remove(next(each for each in reversed(self.chosen) if each != baseline))
        self.chosen.append(name)
