"""One saved game: a SQLite file with a row for each step, holding the whole state after it.

`head.at` is the step that the game stands on, so undo and redo only move that number. An overruled turn
stays in the file, marked with the step that `replaced` it. `head.revision` rises with every write, and a
writer that has not seen the latest one is refused.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from time import time
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..rules.engine.state import Event, State, Trail
from ..rules.errors import RulesError
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from .folders import check_version, saving
from .rulesets import stored_ruleset

VERSION = 1
_SCHEMA = """
CREATE TABLE head (name TEXT, at INTEGER, revision INTEGER, played REAL);
CREATE TABLE heist (data TEXT);
CREATE TABLE rulesets (id INTEGER PRIMARY KEY, data TEXT UNIQUE);
CREATE TABLE steps (
    number INTEGER PRIMARY KEY, base INTEGER, replaced INTEGER, ruleset INTEGER,
    actions TEXT, state TEXT, events TEXT, trail_round INTEGER
);
CREATE INDEX replaced_steps ON steps (replaced) WHERE replaced IS NOT NULL;
CREATE INDEX eventful ON steps (number) WHERE events != '[]';
CREATE INDEX trails ON steps (trail_round) WHERE trail_round IS NOT NULL;
"""
_LIVE = "number <= :at AND (replaced IS NULL OR replaced > :at)"


class Overtaken(RulesError):
    def __init__(self) -> None:
        super().__init__("This game has just changed in another tab, so that was not done. Look again, then repeat it.")


@cache
def _states() -> TypeAdapter[State]:
    return TypeAdapter(State)


@cache
def _events() -> TypeAdapter[list[Event]]:
    return TypeAdapter(list[Event])


@dataclass(frozen=True)
class Head:
    name: str
    at: int
    revision: int
    played: float
    last: int


@dataclass(frozen=True)
class Step:
    """`actions` led from step `base` to `state`. They are empty for the start and for a change of rules."""

    base: int
    ruleset: int
    actions: list[dict[str, Any]]
    state: State
    events: list[Event]


class Save:
    def __init__(self, db: sqlite3.Connection, path: Path | None) -> None:
        self._db, self.path = db, path
        self._home = path
        self._label = f"The saved game {path}" if path else "This game"

    @classmethod
    def in_memory(cls, name: str, heist: Heist) -> "Save":
        save = cls(sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False), None)
        save._db.executescript(f"{_SCHEMA} PRAGMA user_version = {VERSION};")
        save._db.execute("INSERT INTO head VALUES (?, -1, 0, ?)", (name, time()))
        save._db.execute("INSERT INTO heist VALUES (?)", (heist.model_dump_json(exclude_defaults=True),))
        return save

    @classmethod
    def open(cls, path: Path) -> "Save":
        try:
            db = sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise RulesError(f"The saved game {path} cannot be opened: {error}.") from None
        save = cls(db, path)
        try:
            with save._reading():
                check_version(db.execute("PRAGMA user_version").fetchone()[0], VERSION, save._label)
                # Emptying the journal is quicker than deleting it, and a game at rest is still one file.
                db.executescript("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL;")
        except RulesError:
            db.close()
            raise
        return save

    def close(self) -> None:
        self._db.close()

    __del__ = close

    def refuse_writes(self, unwritable: Path) -> None:
        self._home = unwritable
        self._db.execute("PRAGMA query_only = ON")

    def image(self) -> bytes:
        return self._db.serialize()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValidationError, json.JSONDecodeError, TypeError) as error:
            cause = error if isinstance(error, sqlite3.Error) else "its contents are not what a game has"
            raise RulesError(f"{self._label} is damaged or unreadable ({cause}). It was left alone.") from None

    @contextmanager
    def _writing(self, seen: int) -> Iterator[None]:
        if self.path and not self.path.exists():
            raise RulesError("This game was deleted in another tab. Start or resume another under Games.")
        with self._reading(), saving(self._home), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            bump = "UPDATE head SET revision = revision + 1, played = ? WHERE revision = ?"
            if not self._db.execute(bump, (time(), seen)).rowcount:
                raise Overtaken
            yield

    def head(self) -> Head:
        with self._reading():
            query = "SELECT name, at, revision, played, (SELECT max(number) FROM steps) FROM head"
            return Head(*self._db.execute(query).fetchone())

    def heist(self) -> Heist:
        with self._reading():
            return Heist.model_validate_json(self._db.execute("SELECT data FROM heist").fetchone()[0])

    def titles(self, ruleset: int) -> tuple[str, str]:
        """The names of the heist and of a ruleset, without building either."""
        query = (
            "SELECT json_extract(heist.data, '$.name'), json_extract(rulesets.data, '$.name') "
            "FROM heist, rulesets WHERE id = ?"
        )
        with self._reading():
            heist, rules = self._db.execute(query, (ruleset,)).fetchone()
            return heist, rules

    def ruleset(self, key: int) -> Ruleset:
        with self._reading():
            row = self._db.execute("SELECT data FROM rulesets WHERE id = ?", (key,)).fetchone()
            return stored_ruleset(json.loads(row[0]))

    def step(self, number: int) -> Step:
        with self._reading():
            query = "SELECT base, ruleset, actions, state, events FROM steps WHERE number = ?"
            base, ruleset, actions, state, events = self._db.execute(query, (number,)).fetchone()
            return Step(
                base, ruleset, json.loads(actions), _states().validate_json(state), _events().validate_json(events)
            )

    def log(self, at: int) -> Iterator[Event]:
        """Each event, newest first, read only as far as it is wanted."""
        query = (
            f"SELECT number, events FROM steps WHERE events != '[]' AND number < :before AND +{_LIVE} "
            "ORDER BY number DESC LIMIT 8"
        )
        before = at + 1
        with self._reading():
            while rows := self._db.execute(query, {"at": at, "before": before}).fetchall():
                before = rows[-1][0]
                for _, events in rows:
                    yield from reversed(_events().validate_json(events))

    def trails(self, at: int, first: int, last: int) -> list[Trail]:
        query = f"SELECT state FROM steps WHERE trail_round BETWEEN :first AND :last AND +{_LIVE} ORDER BY trail_round"
        with self._reading():
            rows = self._db.execute(query, {"at": at, "first": first, "last": last}).fetchall()
            return [trail for (state,) in rows if (trail := _states().validate_json(state).trail)]

    def append(self, head: Head, step: Step, rules: Ruleset | None = None) -> None:
        """Put a step after the head, in place of any that were undone. `rules` are new to this game."""
        number, db, trail = head.at + 1, self._db, step.state.trail
        with self._writing(head.revision):
            db.execute("DELETE FROM steps WHERE number >= ?", (number,))
            db.execute("UPDATE steps SET replaced = NULL WHERE replaced >= ?", (number,))
            db.execute("UPDATE steps SET replaced = ? WHERE number > ? AND replaced IS NULL", (number, step.base))
            key = step.ruleset
            if rules:
                upsert = "INSERT INTO rulesets (data) VALUES (?) ON CONFLICT DO UPDATE SET data = data RETURNING id"
                key = db.execute(upsert, (rules.model_dump_json(),)).fetchall()[0][0]
            query = "SELECT 1 FROM steps WHERE trail_round = ? AND replaced IS NULL"
            new_trail = trail.round if trail and not db.execute(query, (trail.round,)).fetchone() else None
            state = _states().dump_json(step.state, exclude_defaults=True).decode()
            events = _events().dump_json(step.events, exclude_defaults=True).decode()
            row = (number, step.base, None, key, json.dumps(step.actions), state, events, new_trail)
            db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
            db.execute("UPDATE head SET at = ?", (number,))

    def go_to(self, head: Head, number: int) -> None:
        with self._writing(head.revision):
            self._db.execute("UPDATE head SET at = ?", (number,))

    def rename(self, head: Head, name: str) -> None:
        with self._writing(head.revision):
            self._db.execute("UPDATE head SET name = ?", (name,))
