"""A game in progress: each action goes through the rules, into the save, and then to the widgets."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..basics.dice import Roller
from ..basics.errors import RulesError
from ..rules.actions import steps
from ..rules.actions.answers import Answer, Choose, Enter, Hurry
from ..rules.actions.base import Action, read_action
from ..rules.actions.corrections import Overrule
from ..rules.engine.position import Defeat, Guard
from ..rules.engine.site import Site
from ..rules.engine.state import Event, State, Trail
from ..rules.mechanics.hands import Choice, Hand, Player
from ..rules.model.character import Character
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from ..storage import heists, rulesets
from ..storage.folders import write_file
from ..storage.parties import as_party
from ..storage.reading import read_bytes
from ..storage.saves import Head, Overtaken, Save, Step, check_state
from .focus import Focus
from .watchers import LOCK, Watched
from .wording import narrate

if TYPE_CHECKING:
    from .amending import Refit

TOLD_LINES = 200


def best_play(hand: Hand) -> Choice:
    from ..analysis.hands.strategy import best_choice  # numpy loads only when a hand needs it

    return best_choice(hand)


def _no_play(_: Hand) -> Choice:
    raise RulesError("Solving a hand can take a second.")


def playable(heist: Heist, rules: Ruleset) -> Site:
    """With a copy of any shipped trap that the heist uses and the ruleset has dropped."""
    if lacking := {hazard.trap for hazard in heist.hazards} - {"", *rules.traps.table, *heist.traps}:
        shipped = rulesets.ruleset().traps.table
        heist = heist.but(traps=heist.traps | {key: shipped[key] for key in sorted(lacking) if key in shipped})
    return Site(heist, rules)


class Game(Watched):
    """A heist, a party and a ruleset; the samples stand in for any left out. It lives in memory until saved.

    `dice` replaces the seeded dice, for tests and experiments. `beaten` carries over obstacles that were lost,
    and a `replay` is a simulated run.
    """

    head: Head
    heist: Heist
    site: Site
    state: State
    _told: list[tuple[int, str]] | None

    def __init__(
        self,
        heist: Heist | str | None = None,
        party: Iterable[Character] | Character | None = None,
        ruleset: Ruleset | str | None = None,
        seed: int | None = None,
        *,
        name: str = "",
        dice: Roller | None = None,
        beaten: Iterable[Defeat] = (),
        replay: bool = False,
    ) -> None:
        heist = heists.as_heist(heist or heists.SAMPLE)
        site = playable(heist, rulesets.as_ruleset(ruleset or rulesets.BASE))
        state, events = steps.begin(site, as_party(party), secrets.randbits(62) if seed is None else _whole(seed))
        state.beaten, state.replay = list(beaten), replay
        narrate(site, state, events)
        save = Save.in_memory(name or heist.name, {state.edition: heist})
        save.append(save.head(), Step(-1, 0, [], state, events), site.rules)
        self._attach(save, dice)

    @classmethod
    def of(cls, save: Save) -> Self:
        game = cls.__new__(cls)
        game._attach(save, None)
        return game

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A game that was exported."""
        from ..storage.game_files import MOST_BYTES, unpack

        return cls.of(unpack(read_bytes(Path(path), MOST_BYTES)))

    def export(self, path: str | PathLike[str]) -> None:
        from ..storage.game_files import pack

        write_file(Path(path).absolute(), pack(self.save))

    def _attach(self, save: Save, dice: Roller | None) -> None:
        Watched.__init__(self)
        self.save, self._dice, self.focus = save, dice, Focus()
        self._sites: dict[tuple[int, int], tuple[Heist, Site]] = {}
        self._read()
        check_state(self.site, self.state)

    def _read(self, step: Step | None = None) -> None:
        head = self.save.head()
        if not step or head.revision != self.head.revision + 1:
            self._stand_on(head, self.save.step(head.at))
            return
        told = self._told if step.base == self.head.at else None
        self._stand_on(head, step)
        if told is not None:
            self._told = [*told, *((event.round, event.text) for event in step.events if event.public)][-TOLD_LINES:]

    def _stand_on(self, head: Head, step: Step) -> None:
        self.heist, self.site = self._site(step)
        self.head, self._step, self.state = head, step, step.state
        self._open_verdicts: set[str] | None = None
        self._coming_turn: Step | None = None
        self._told = None

    def _site(self, step: Step) -> tuple[Heist, Site]:
        if (key := (step.state.edition, step.ruleset)) not in self._sites:
            heist = self.save.heist(step.state.edition)
            self._sites[key] = heist, playable(heist, self.save.ruleset(step.ruleset))
        return self._sites[key]

    @property
    def ruleset(self) -> Ruleset:
        return self.site.rules

    @property
    def name(self) -> str:
        return self.head.name

    @property
    def proposed_win(self) -> str:
        return self.site.goal.win if self.site.goal.met(self.state) else ""

    @property
    def _so_far(self) -> list[Event]:
        """What a paused action has done, which is in no step yet."""
        return self.state.pause.so_far if self.state.pause else []

    @property
    def last_events(self) -> list[Event]:
        return self._so_far or self._step.events

    @property
    def last_action(self) -> str:
        """The kind of the last action, or for an answer to a pause, of the action that was paused."""
        if not self._step.actions:
            return ""
        kind: str = self._step.actions[-1]["kind"]
        pause = self.state.pause
        if not pause and kind in (Enter.kind, Choose.kind, Hurry.kind):
            pause = self.save.step(self._step.base).state.pause
        return pause.action["kind"] if pause else kind

    @property
    def can_undo(self) -> bool:
        return self.head.at > 0

    @property
    def can_redo(self) -> bool:
        return self.head.at < self.head.last

    def act(self, *actions: Action) -> list[Event]:
        """Do these as one step, and return what happened. If the rules refuse any, nothing changes."""
        with LOCK:
            wanted = [action.data() for action in actions]
            if self._coming_turn and self._coming_turn.actions == wanted:
                return self._append(self._coming_turn)
            return self._append(self._play(self.head.at, self._step, wanted))

    def coming_turn(self) -> Step | None:
        """What the referee's turn would do now, which is kept for `act`. Nothing is saved, and no watcher is told.

        None if it would be refused, would use up the game's own dice, or would wait for the best play of a hand.
        """
        with LOCK, suppress(RulesError):
            if not self._coming_turn and not self._dice:
                self._coming_turn = self._play(self.head.at, self._step, [steps.RefereeTurn().data()], player=_no_play)
        return self._coming_turn

    def _play(
        self, base: int, start: Step, actions: list[dict[str, Any]], again: bool = False, player: Player = best_play
    ) -> Step:
        _, site = self._site(start)
        state, done, events = start.state, [], []
        if again:
            # The first overrule may let a paused turn finish, so the others must be in force by then.
            state = state.copy()
            state.verdicts |= {each["key"]: each["verdict"] for each in actions if each["kind"] == Overrule.kind}
        for action in map(read_action, actions):
            if isinstance(action, Answer) and not again:
                action = action.bound(state)
            state, happened = steps.step(site, state, action, player, self._dice)
            narrate(site, state, happened)
            done.append(action.data())
            events += happened
        return Step(base, start.ruleset, done, state, events)

    def _append(self, step: Step) -> list[Event]:
        self._write(lambda: self.save.append(self.head, step), step)
        return step.events

    def _write(self, write: Callable[[], None], step: Step | None = None) -> None:
        with LOCK:
            try:
                write()
            except Overtaken:
                self.refresh()
                raise
            self._read(step)
            self.changed()

    def refresh(self) -> None:
        """Catch up with what another tab has done."""
        with LOCK:
            if self.save.head() != self.head:
                self._sites.clear()
                self._read()
                self.changed()

    def undo(self) -> None:
        if not self.can_undo:
            raise RulesError("There is nothing to undo.")
        self._write(lambda: self.save.go_to(self.head, self.head.at - 1))

    def redo(self) -> None:
        if not self.can_redo:
            raise RulesError("There is nothing to redo.")
        self._write(lambda: self.save.go_to(self.head, self.head.at + 1))

    def rewind(self) -> None:
        """Back to the start, with everything left to redo."""
        self._write(lambda: self.save.go_to(self.head, 0))

    def rename(self, name: str) -> None:
        if not 0 < len(name.strip()) <= 80:
            raise RulesError("A game's name has from 1 to 80 characters.")
        self._write(lambda: self.save.rename(self.head, name.strip()))

    def adopt(self, ruleset: Ruleset | str) -> None:
        """Play on under other rules. Like any step, it can be undone."""
        rules = rulesets.as_ruleset(ruleset)
        self._refit(self.heist, rules, "adopted", rules=rules.name)

    def amend(self, heist: Heist | str) -> None:
        """Play on in the heist as it has been edited since. Like any step, it can be undone."""
        heist = heists.as_heist(heist)
        self._refit(heist, self.ruleset, "amended", heist=heist.name)

    def _refit(self, heist: Heist, rules: Ruleset, what: str, /, **facts: str) -> None:
        from .amending import refitted

        with LOCK:
            state = refitted(self.site, site := playable(heist, rules), self.state)
            narrate(site, state, events := [Event(state.round, what, facts)])
            self._write(lambda: self.save.append(self.head, Step(self.head.at, 0, [], state, events), rules, heist))

    def can_overrule(self, event: Event) -> bool:
        """Verdicts of this round and the last can be turned, back to any change of rules or heist."""
        if not event.key or event.round < self.state.round - 1:
            return False
        if self._open_verdicts is None:

            def is_open(each: Event) -> bool:
                return each.round >= self.state.round - 1 and each.what not in ("adopted", "amended")

            self._open_verdicts = {each.key for each in takewhile(is_open, self.recent())}
        return event.key in self._open_verdicts

    def overrule(self, event: Event | str) -> list[Event]:
        """Turn a verdict the other way, and play everything since again with the same dice."""
        key = event if isinstance(event, str) else event.key
        with LOCK:
            for so_far in self._so_far:
                if key and so_far.key == key:
                    return self.act(Overrule(key, not so_far.verdict))
            step = self._step
            later: list[dict[str, Any]] = []
            while step.actions and step.state.round >= self.state.round - 1:
                later = [a for a in step.actions if a["kind"] != Overrule.kind or a["key"] != key] + later
                base = self.save.step(step.base)
                if found := next((each for each in step.events if key and each.key == key), None):
                    try:
                        turned = [Overrule(key, not found.verdict).data(), *later]
                        return self._append(self._play(step.base, base, turned, again=True))
                    except RulesError as error:
                        if isinstance(error, Overtaken) or len(later) <= len(step.actions):
                            raise
                        raise RulesError(f"What came after would no longer fit ({error}) Undo it first.") from None
                step = base
            raise RulesError("That can no longer be overruled. Undo back to it instead.")

    def recent(self) -> Iterator[Event]:
        """The log, newest first, with what a paused action has done so far."""
        yield from reversed(self._so_far)
        yield from self.save.log(self.head.at)

    def log(self, newest: int | None = None) -> list[Event]:
        return list(islice(self.recent(), newest))[::-1]

    def told(self) -> list[tuple[int, str]]:
        """The last lines that the players were told, oldest first, with their rounds. Each step adds its own."""
        if self._told is None:
            self._told = self.save.told(self.head.at, TOLD_LINES)
        return self._told

    def log_markdown(self, for_players: bool = False) -> str:
        from .log_export import log_markdown

        if for_players:
            saved = [event for event in self.save.log(self.head.at) if event.public]
            return log_markdown("The Thief Game", reversed(saved))
        return log_markdown(self.name, self.log())

    def trails(self, first: int, last: int) -> list[Trail]:
        """The rounds that have been played, with areas and patrols under the names that they have now."""
        return [
            trail if edition == self.state.edition else self._since(self.save.step(number)).trail(trail, self.state)
            for number, edition, trail in self.save.trails(self.head.at, first, last)
        ]

    def guards_in(self, round: int) -> tuple[list[Guard], list[Guard]]:
        """The patrols before and after the referee's turn of a round that has been played."""
        [(number, _, _)] = self.save.trails(self.head.at, round, round)
        turn = self.save.step(number)
        return self._guards_at(self.save.step(turn.base)), self._guards_at(turn)

    def _guards_at(self, step: Step) -> list[Guard]:
        return step.state.guards if step.state.edition == self.state.edition else self._since(step).guards()

    def _since(self, step: Step) -> "Refit":
        from .amending import Refit

        return Refit(self._site(step)[1], self.site, step.state)


def _whole(seed: object) -> int:
    if not str(seed).removeprefix("-").isdecimal():
        raise RulesError(f"A seed is a whole number, not {seed!r}.")
    return int(str(seed))
