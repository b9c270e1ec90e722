"""One student's story in one assignment, as lines of text."""

from datetime import datetime

from grader.gradebook.book import Gradebook
from grader.gradebook.dates import show
from grader.gradebook.decisions import describe
from grader.gradebook.marks import Entry, read_entries
from grader.gradebook.records import Attempt


def history(book: Gradebook, assignment: str, student: str) -> list[str]:
    """The mark as it stands, then every attempt and decision, oldest first. Empty if none."""
    entry = find_entry(book, assignment, student)
    if entry is None and student not in book.decided_about(assignment):
        return []
    due = book.terms(assignment).due
    zone = due.zone if due else None
    events: list[tuple[datetime, str]] = [
        (moment, describe(decision, zone))
        for moment, decision in book.decisions(assignment, student)
    ]
    attempts = book.attempts(assignment, student)
    for before, attempt in zip([None, *attempts], attempts, strict=False):
        counts = entry is not None and attempt.graded_at == entry.standing.attempt.graded_at
        events.append((attempt.graded_at, _attempt(attempt, before, counts)))
    head = [verdict(entry), *_details(entry)] if entry else ["not graded yet"]
    return [
        f"{assignment}: {head[0]}",
        *(f"  {line}" for line in head[1:]),
        *(f"  {show(moment, zone)}  {text}" for moment, text in sorted(events)),
    ]


def find_entry(book: Gradebook, assignment: str, student: str) -> Entry | None:
    return next((e for e in read_entries(book, assignment) if e.standing.student == student), None)


def verdict(entry: Entry) -> str:
    attempt, mark = entry.standing.attempt, entry.mark
    if mark.score is None:
        return f"no mark ({attempt.status})"
    text = f"{mark.score:g} / {attempt.max_score:g}"
    if mark.overridden:
        return f"{text} (override)"
    return (
        f"{text} ({attempt.score:g} less {mark.penalty:g} for lateness)" if mark.penalty else text
    )


def _details(entry: Entry) -> list[str]:
    moment, due = entry.submitted_at, entry.terms.due
    if moment:
        handed_in = f"Time of submission: {show(moment, due.zone if due else None)}."
    else:
        handed_in = "No trustworthy time of submission is known."
    return [line for line in (handed_in, entry.mark.lateness, *entry.mark.attention) if line]


def _attempt(attempt: Attempt, before: Attempt | None, counts: bool) -> str:
    if attempt.score is None:
        parts = [f"{attempt.status}: {attempt.reason.rstrip('.')}"]
    else:
        parts = [f"graded {attempt.score:g} / {attempt.max_score:g}"]
    if before and (changes := attempt.basis.changes_since(before.basis)):
        parts.append(f"changed: {', '.join(changes)}")
    if commit := attempt.upload.origin.commit:
        parts.append(f"commit {commit[:10]}")
    flags = {"with --seed": attempt.trial, "marks only": attempt.basis.marks_only, "counts": counts}
    return "; ".join(parts + [flag for flag, is_set in flags.items() if is_set])
