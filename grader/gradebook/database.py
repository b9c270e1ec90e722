"""The SQLite file: its schema, its migrations, and its failures in plain words."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock

from grader.course.secret import open_state
from grader.errors import GraderError, InputError

FILE = "gradebook.sqlite"

# Script n takes the schema from version n to n + 1. Append; never edit one that was released.
# A `record` is one of the structs of records.py, as JSON.
MIGRATIONS = [
    """
    CREATE TABLE results (digest TEXT PRIMARY KEY, packed BLOB NOT NULL);
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL,
        record TEXT NOT NULL);
    CREATE INDEX attempts_by_student ON attempts (assignment, student);
    CREATE TABLE standings (
        assignment TEXT NOT NULL, student TEXT NOT NULL, record TEXT NOT NULL,
        PRIMARY KEY (assignment, student));
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL,
        made_at TEXT NOT NULL, record TEXT NOT NULL);
    CREATE INDEX decisions_by_student ON decisions (assignment, student);
    CREATE TABLE summaries (
        assignment TEXT NOT NULL, student TEXT NOT NULL, stamp TEXT NOT NULL, record TEXT NOT NULL,
        PRIMARY KEY (assignment, student));
    """,
]


class Damaged(Exception):
    """A stored record cannot be what was written."""


@contextmanager
def connect(state: Path, create: bool) -> Iterator[sqlite3.Connection]:
    path = state / FILE
    if not create and not path.exists():
        raise InputError(
            f"There is no gradebook in {state}. Run `grader grade` first, or go to the folder "
            "where you ran it."
        )
    open_state(state)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as db:
            with FileLock(state / "gradebook.lock"):
                _migrate(db, path)
            # With a write-ahead log, a commit for each student costs no wait for the disk.
            db.execute("PRAGMA synchronous = NORMAL")
            yield db
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except (sqlite3.DatabaseError, Damaged) as error:
        raise _explain(error, path) from error


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (zlib.error, msgspec.DecodeError, TypeError) as error:
        raise Damaged(error) from error


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise InputError(
            f"{path} has schema version {version}, and this grader knows {len(MIGRATIONS)}. "
            "Upgrade etalon-grader; the gradebook was not changed."
        )
    if version == 0:
        db.execute("PRAGMA journal_mode = WAL")
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")


def _explain(error: Exception, path: Path) -> GraderError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return GraderError(
            f"{path} cannot be written ({error}): the disk may be full or read-only. What was "
            "graded so far is kept. Make room and run the command again."
        )
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return GraderError(f"{path} is locked by another program. Close it and try again.")
    return InputError(
        f"{path} is damaged ({error}). Restore it from a backup, or move it away and grade "
        "again; due dates, extensions and overrides must then be entered again."
    )
