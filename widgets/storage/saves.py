"""One saved game: a SQLite file with a row for each step, holding the whole state after it.

`head.at` is the step that the game stands on, so undo and redo only move that number. An overruled turn
stays in the file, marked with the step that `replaced` it. `head.revision` rises with every write, and a
writer that has not seen the latest one is refused.
"""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from time import time
from typing import Any

from pydantic import TypeAdapter

from ..basics.errors import RulesError
from ..rules.engine.site import Site
from ..rules.engine.state import Event, State, Trail
from ..rules.model.heist import Heist
from ..rules.ruleset import Ruleset
from .folders import TEMPORARY, drafting, saving
from .rulesets import stored_ruleset
from .upgrades import VERSION, keep_original, read_version, upgraded

_PATIENCE = 5
_PARTS = ("actions", "state", "events")
_TABLES = {"heists": "heist", "rulesets": "rulesets"}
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
# Blanking the journal is quicker than deleting or emptying it, and a game at rest is still whole in its one file.
_DURABLE = """
PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = 65536; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
"""
_LIVE = "number <= :at AND (replaced IS NULL OR replaced > :at)"


class Overtaken(RulesError):
    def __init__(self) -> None:
        super().__init__("This game has just changed elsewhere, so that was not done. Look again, then repeat it.")


class Busy(RulesError):
    """Another program has the file locked. It is not damaged."""


@contextmanager
def _unless_busy(label: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname != "SQLITE_BUSY":
            raise
        raise Busy(f"{label} is locked by another program, such as a backup. Try again in a moment.") from None


@contextmanager
def reading(label: str) -> Iterator[None]:
    try:
        with _unless_busy(label):
            yield
    except RulesError:
        raise
    except (sqlite3.Error, ValueError, TypeError, LookupError, AttributeError) as error:
        cause = error if isinstance(error, sqlite3.Error) else "its contents are not what a game has"
        raise RulesError(f"{label} is damaged or unreadable ({cause}). It was left alone.") from None


@cache
def _states() -> TypeAdapter[State]:
    return TypeAdapter(State)


@cache
def _events() -> TypeAdapter[list[Event]]:
    return TypeAdapter(list[Event])


@cache
def _trails() -> TypeAdapter[Trail]:
    return TypeAdapter(Trail)


@lru_cache(maxsize=512)
def _public_lines(events: str) -> tuple[tuple[int, str], ...]:
    return tuple((event.round, event.text) for event in _events().validate_json(events) if event.public)


@dataclass(frozen=True)
class Head:
    name: str
    at: int
    revision: int
    played: float
    last: int


@dataclass(frozen=True)
class Step:
    """`actions` led from step `base` to `state`. They are empty for the start and for a change of rules or heist."""

    base: int
    ruleset: int
    actions: list[dict[str, Any]]
    state: State
    events: list[Event]


@cache
def steps_reader() -> TypeAdapter[Step]:
    return TypeAdapter(Step)


def _columns(step: Step) -> tuple[str, str, str]:
    state = _states().dump_json(step.state, exclude_defaults=True)
    return json.dumps(step.actions), state.decode(), _events().dump_json(step.events, exclude_defaults=True).decode()


def check_state(site: Site, state: State) -> None:
    """Refuse a state from a file if it names things that its heist does not have."""
    areas = [stop for member in state.party for stop in (member.area, *member.route)]
    areas += [stop for guard in state.guards for leg in (*guard.legs, (guard.at,)) for stop in leg]
    fits = (
        state.party
        and all(area in site.ways for area in (*areas, *state.visited))
        and all(guard.legs and all(guard.legs) for guard in state.guards)
        and all(name in site.hazards for name in (*state.hazards, *state.rolling))
    )
    if not fits:
        raise RulesError("This game is damaged: it does not fit its own heist. It was left alone.")


class Save:
    def __init__(self, path: Path | None, patience: float = _PATIENCE) -> None:
        self.path, self._patience = path, patience
        self._label = f"The saved game {path}" if path else "This game"
        # With no name, it stays in memory unless it grows large.
        self._db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._file = 0
        self._refusal = ""

    @classmethod
    def in_memory(cls, name: str, heists: dict[int, Heist]) -> "Save":
        save = cls(None)
        save._db.executescript(f"PRAGMA journal_mode = MEMORY; {_SCHEMA} PRAGMA user_version = {VERSION};")
        save._db.execute("INSERT INTO head VALUES (?, -1, 0, ?)", (name, time()))
        rows = [(edition, heist.model_dump_json(exclude_defaults=True)) for edition, heist in heists.items()]
        save._db.executemany("INSERT INTO heist (rowid, data) VALUES (?, ?)", rows)
        return save

    @classmethod
    def open(cls, path: Path, patience: float = _PATIENCE) -> "Save":
        """`patience` is how many seconds to wait for another program's lock."""
        save = cls(path, patience)
        try:
            save._follow_file()
        except RulesError:
            save.close()
            raise
        return save

    def _follow_file(self) -> None:
        """Connect, and connect again if a sync client has put another file in this one's place."""
        if not self.path:
            return
        try:
            status = self.path.stat()
        except OSError:
            raise RulesError(
                "This game is no longer in the data folder. Start or resume another under Games."
            ) from None
        if (status.st_ino or 1) == self._file:
            return
        with self._reading():
            self._db.close()
            self._db = sqlite3.connect(self.path, self._patience, isolation_level=None, check_same_thread=False)
            version = self._version()
            self._db.executescript(_DURABLE)
            if version < VERSION:
                self._upgrade(self.path)
                with suppress(OSError):  # The files' times say which game was played last.
                    os.utime(self.path, ns=(status.st_atime_ns, status.st_mtime_ns))
            self._db.execute(f"PRAGMA busy_timeout = {_PATIENCE * 1000}")
        self._file = status.st_ino or 1

    def _version(self) -> int:
        return read_version(self._db.execute("PRAGMA user_version").fetchone()[0], self._label)

    def _upgrade(self, path: Path) -> None:
        """In one transaction, and only once all of it has been read in today's format."""
        db = self._db
        with self._transaction():
            if (version := self._version()) == VERSION:  # Another tab was quicker.
                return
            rows = db.execute(f"SELECT base, ruleset, {', '.join(_PARTS)} FROM steps ORDER BY number")
            steps = [
                {"base": base, "ruleset": key, **dict(zip(_PARTS, map(json.loads, parts), strict=True))}
                for base, key, *parts in rows
            ]
            game = {"name": db.execute("SELECT name FROM head").fetchone()[0], "steps": steps}
            for part, table in _TABLES.items():
                game[part] = {
                    str(key): json.loads(data) for key, data in db.execute(f"SELECT rowid, data FROM {table}")
                }
            game = upgraded("game", game, version)
            changed = [(*_columns(steps_reader().validate_python(step)), n) for n, step in enumerate(game["steps"])]
            keep_original(path, db.serialize(), version)
            db.executemany("UPDATE steps SET actions = ?, state = ?, events = ? WHERE number = ?", changed)
            for part, table in _TABLES.items():
                each = [(json.dumps(data), int(key)) for key, data in game[part].items()]
                db.executemany(f"UPDATE {table} SET data = ? WHERE rowid = ?", each)
            db.execute(f"PRAGMA user_version = {VERSION}")

    def close(self) -> None:
        self._db.close()

    __del__ = close

    def refuse_writes(self, why: str) -> None:
        self._refusal = why

    def copy_to(self, path: Path) -> None:
        with drafting(path) as draft:
            self.fill(draft)

    def fill(self, draft: Path) -> None:
        with saving(draft.parent), closing(sqlite3.connect(draft)) as copy:
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            self._db.backup(copy)

    def in_memory_copy(self) -> "Save":
        with self._reading(), saving(TEMPORARY):
            self._db.backup((copy := Save(None))._db)
        return copy

    def _reading(self) -> AbstractContextManager[None]:
        return reading(self._label)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._reading(), saving(self.path or TEMPORARY), _unless_busy(self._label), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _writing(self, seen: Head) -> Iterator[None]:
        if self._refusal:
            raise RulesError(self._refusal)
        self._follow_file()
        with self._transaction():
            bump = "UPDATE head SET revision = revision + 1, played = ? WHERE revision = ? AND played = ?"
            if not self._db.execute(bump, (time(), seen.revision, seen.played)).rowcount:
                raise Overtaken
            yield

    def head(self) -> Head:
        self._follow_file()
        with self._reading():
            query = "SELECT name, at, revision, played, (SELECT max(number) FROM steps) FROM head"
            return Head(*self._db.execute(query).fetchone())

    def heist(self, edition: int) -> Heist:
        with self._reading():
            row = self._db.execute("SELECT data FROM heist WHERE rowid = ?", (edition,)).fetchone()
            return Heist.model_validate_json(row[0])

    def heists(self) -> list[Heist]:
        with self._reading():
            return [Heist.model_validate_json(data) for (data,) in self._db.execute("SELECT data FROM heist")]

    def titles(self, step: Step) -> tuple[str, str]:
        """The names of a step's heist and ruleset, without building either."""
        query = (
            "SELECT json_extract(heist.data, '$.name'), json_extract(rulesets.data, '$.name') "
            "FROM heist, rulesets WHERE heist.rowid = ? AND id = ?"
        )
        with self._reading():
            heist, rules = self._db.execute(query, (step.state.edition, step.ruleset)).fetchone()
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

    def told(self, at: int, most: int) -> list[tuple[int, str]]:
        """The last lines that the players were told, oldest first, with their rounds."""
        query = (
            f"""SELECT events FROM steps WHERE events != '[]' AND +{_LIVE} AND instr(events, '"public":true') """
            "ORDER BY number DESC LIMIT :most"
        )
        with self._reading():
            rows = self._db.execute(query, {"at": at, "most": most}).fetchall()
            return [line for (events,) in reversed(rows) for line in _public_lines(events)][-most:]

    def trails(self, at: int, first: int, last: int) -> list[tuple[int, int, Trail]]:
        """Each with the number of the step that played it, and that step's edition of the heist."""
        query = (
            "SELECT number, json_extract(state, '$.edition'), json_extract(state, '$.trail') FROM steps "
            f"WHERE trail_round BETWEEN :first AND :last AND +{_LIVE} ORDER BY trail_round"
        )
        with self._reading():
            rows = self._db.execute(query, {"at": at, "first": first, "last": last}).fetchall()
            return [(number, edition or 1, _trails().validate_json(trail)) for number, edition, trail in rows]

    def append(self, head: Head, step: Step, rules: Ruleset | None = None, heist: Heist | None = None) -> None:
        """Put a step after the head, in place of any that were undone. `rules` and `heist` are new to this game."""
        number, trail = head.at + 1, step.state.trail
        with self._writing(head):
            db = self._db
            db.execute("DELETE FROM steps WHERE number >= ?", (number,))
            db.execute("UPDATE steps SET replaced = NULL WHERE replaced >= ?", (number,))
            db.execute("UPDATE steps SET replaced = ? WHERE number > ? AND replaced IS NULL", (number, step.base))
            key = self._keep("rulesets", rules.model_dump_json()) if rules else step.ruleset
            if heist:
                step.state.edition = self._keep("heist", heist.model_dump_json(exclude_defaults=True))
            query = "SELECT 1 FROM steps WHERE trail_round = ? AND replaced IS NULL"
            new_trail = trail.round if trail and not db.execute(query, (trail.round,)).fetchone() else None
            row = (number, step.base, None, key, *_columns(step), new_trail)
            db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
            db.execute("UPDATE head SET at = ?", (number,))

    def _keep(self, table: str, data: str) -> int:
        """The number of the row that has this data, which is added if none has."""
        if known := self._db.execute(f"SELECT rowid FROM {table} WHERE data = ?", (data,)).fetchone():
            return int(known[0])
        return self._db.execute(f"INSERT INTO {table} (data) VALUES (?)", (data,)).lastrowid or 0

    def go_to(self, head: Head, number: int) -> None:
        with self._writing(head):
            self._db.execute("UPDATE head SET at = ?", (number,))

    def rename(self, head: Head, name: str) -> None:
        with self._writing(head):
            self._db.execute("UPDATE head SET name = ?", (name,))
