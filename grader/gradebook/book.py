"""Reading and writing the gradebook. Each method that writes is one transaction."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.gradebook.database import connect, unpacking
from grader.gradebook.records import Attempt, Basis, Cleared, Decision, Standing, Terms, Upload
from grader.results import Result

EVERYONE = ""  # in place of a student, for a decision about the whole class


@contextmanager
def open_book(state: Path, create: bool = False) -> Iterator["Gradebook"]:
    with connect(state, create) as db:
        yield Gradebook(db)


@dataclass(frozen=True)
class Gradebook:
    db: sqlite3.Connection

    def assignments(self) -> list[str]:
        rows = self.db.execute(
            "SELECT assignment FROM standings UNION SELECT assignment FROM decisions ORDER BY 1"
        )
        return [name for (name,) in rows]

    def add_attempt(self, result: Result, basis: Basis, upload: Upload, trial: bool) -> Attempt:
        content = msgspec.msgpack.encode(result)
        attempt = Attempt(
            result=hashlib.sha256(content).hexdigest()[:32],
            graded_at=datetime.now(UTC),
            basis=basis,
            upload=upload,
            trial=trial,
            status=result.status,
            reason=result.reason,
            score=result.score,
            max_score=result.max_score,
        )
        with self.db:
            self.db.execute(
                "INSERT OR IGNORE INTO results VALUES (?, ?)",
                (attempt.result, zlib.compress(content, 1)),
            )
            self.db.execute(
                "INSERT INTO attempts VALUES (NULL, ?, ?, ?)",
                (result.assignment, basis.student, _json(attempt)),
            )
        return attempt

    def attempts(self, assignment: str, student: str) -> list[Attempt]:
        """Oldest first."""
        query = "SELECT record FROM attempts WHERE assignment = ? AND student = ? ORDER BY id"
        return self._records(Attempt, query, assignment, student)

    def result(self, attempt: Attempt) -> Result:
        query = "SELECT packed FROM results WHERE digest = ?"
        row = self.db.execute(query, (attempt.result,)).fetchone()
        with unpacking():
            return msgspec.msgpack.decode(zlib.decompress(row[0]), type=Result)

    def standings(self, assignment: str) -> dict[str, Standing]:
        query = "SELECT record FROM standings WHERE assignment = ? ORDER BY student"
        return {s.student: s for s in self._records(Standing, query, assignment)}

    def save(self, assignment: str, standings: Iterable[Standing]) -> None:
        rows = ((assignment, s.student, _json(s)) for s in standings)
        with self.db:
            self.db.executemany("INSERT OR REPLACE INTO standings VALUES (?, ?, ?)", rows)

    def rename(self, assignment: str, standing: Standing, student: str) -> Standing:
        """Move all that is known of a student to another id, as when a roster is first given."""
        renamed = replace(standing, student=student)
        with self.db:
            for table in ("attempts", "decisions", "standings"):
                self.db.execute(
                    f"UPDATE {table} SET student = ? WHERE assignment = ? AND student = ?",
                    (student, assignment, standing.student),
                )
            self.save(assignment, [renamed])
        return renamed

    def pass_on(self, assignment: str, typed: str, student: str) -> None:
        """Give `student` the decisions that were made about `typed`."""
        with self.db:
            self.db.execute(
                "UPDATE decisions SET student = ? WHERE assignment = ? AND student = ?",
                (student, assignment, typed),
            )

    def decide(self, assignment: str, student: str, decision: Decision) -> None:
        row = (assignment, student, datetime.now(UTC).isoformat(), _json(decision))
        with self.db:
            self.db.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?)", row)

    def decisions(self, assignment: str, student: str) -> list[tuple[datetime, Decision]]:
        """Those about the student or the whole class, oldest first, each with its time."""
        query = (
            "SELECT '[\"' || made_at || '\",' || record || ']' FROM decisions "
            "WHERE assignment = ? AND student IN (?, ?) ORDER BY id"
        )
        return self._records(tuple[datetime, Decision], query, assignment, student, EVERYONE)

    def decided_about(self, assignment: str) -> list[str]:
        query = "SELECT DISTINCT student FROM decisions WHERE assignment = ? AND student != ?"
        return [student for (student,) in self.db.execute(query, (assignment, EVERYONE))]

    def terms(self, assignment: str, student: str = EVERYONE) -> Terms:
        in_force: dict[str, Any] = {}
        for _, decision in self.decisions(assignment, student):
            if isinstance(decision, Cleared):
                in_force.pop(decision.kind, None)
            else:
                in_force[type(decision).__name__.lower()] = decision
        return Terms(**in_force)

    def summary(self, assignment: str, student: str, stamp: str, kind: type) -> Any:
        """What `keep_summary` was given under this very stamp, else None."""
        query = "SELECT record FROM summaries WHERE assignment = ? AND student = ? AND stamp = ?"
        return next(iter(self._records(kind, query, assignment, student, stamp)), None)

    def keep_summary(self, assignment: str, student: str, stamp: str, summary: object) -> None:
        row = (assignment, student, stamp, _json(summary))
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?)", row)

    def _records(self, kind: Any, query: str, *values: str) -> list[Any]:
        rows = self.db.execute(query, values).fetchall()
        with unpacking():
            return [msgspec.json.decode(record, type=kind) for (record,) in rows]


def _json(record: object) -> str:
    return msgspec.json.encode(record).decode()
