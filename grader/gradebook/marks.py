"""From an attempt and the decisions in force to a mark. Nothing here is stored."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from msgspec.structs import replace

from grader.gradebook.book import Gradebook
from grader.gradebook.dates import show, show_span, zone_named
from grader.gradebook.identity import unclaimed
from grader.gradebook.records import Due, Standing, Terms
from grader.results import Mark, Result

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
_SETBACKS = {
    "absent": "The latest download has nothing from this student.",
    "unreadable": "The latest upload could not be read.",
    "held": "The latest upload is held for review.",
    "fault": "The latest grading failed, through no fault of the student.",
}


@dataclass(frozen=True)
class Lateness:
    days: int | None = 0  # days begun; None where nobody can tell
    sentence: str = ""  # for the student
    doubt: str = ""  # for the instructor


@dataclass(frozen=True)
class Entry:
    """One student's line in the gradebook, as read at the moment `now`."""

    standing: Standing
    terms: Terms
    now: datetime

    @property
    def submitted_at(self) -> datetime | None:
        """When the work that counts was handed in, if a source that can be trusted says so."""
        attempt, received = self.standing.attempt, self.terms.received
        if received and received.work == attempt.basis.work:
            return received.at
        moment = attempt.upload.origin.submitted_at
        if moment and moment.tzinfo is None and self.terms.due:  # Moodle prints no zone
            return moment.replace(tzinfo=zone_named(self.terms.due.zone))
        return moment

    @cached_property
    def lateness(self) -> Lateness:
        attempt, due, deadline = self.standing.attempt, self.terms.due, self.terms.deadline
        origin = attempt.upload.origin
        if due is None or deadline is None:
            if origin.flagged_late:
                return Lateness(None, doubt="Canvas flags this as late, but no due date is set.")
            return Lateness()
        if attempt.status == "absent":
            return Lateness()
        if moment := self.submitted_at:
            # Deadlines are given to the minute: 23:59:30 meets one of 23:59.
            behind = (moment.astimezone(UTC) - deadline) // MINUTE * MINUTE
            if behind <= due.grace * MINUTE:
                return Lateness()
            fetched = origin.lms == "git" and moment == origin.submitted_at
            sentence = (
                f"{'First fetched' if fetched else 'Handed in'} {show_span(behind)} after the "
                f"deadline of {show(deadline, due.zone)}."
            )
            return Lateness(math.ceil(behind / DAY), sentence)
        if attempt.upload.seen_at <= deadline + due.grace * MINUTE:
            return Lateness()
        if not origin.flagged_late:
            return Lateness(0 if origin.lms == "canvas" else None)
        vague = "Canvas flags this as late without saying by how much"
        remedy = "`grader received` takes the real time."
        if deadline > due.at or due.grace:
            excuse = "extension" if deadline > due.at else "grace period"
            return Lateness(None, doubt=f"{vague}; the {excuse} is taken to cover it. {remedy}")
        doubt = f"{vague}; one day is charged. {remedy}" if 0 < due.per_day < due.cap else ""
        return Lateness(1, f"Handed in after the deadline of {show(deadline, due.zone)}.", doubt)

    @cached_property
    def mark(self) -> Mark:
        attempt, due, deadline = self.standing.attempt, self.terms.due, self.terms.deadline
        mark = Mark(score=attempt.score, lateness=self.lateness.sentence, attention=self._doubts())
        if due and deadline and self.now < deadline + (due.grace + 1) * MINUTE:
            mark.quizzes_hidden_until = show(deadline, due.zone)
        if override := self.terms.override:
            mark.score, mark.overridden, mark.comment = override.score, True, override.comment
        elif due and attempt.score is not None and self.lateness.days:
            mark.penalty = min(attempt.score, _penalty(due, self.lateness.days, attempt.max_score))
            mark.score = round(attempt.score - mark.penalty, 9)
        return mark

    def present(self, result: Result) -> Result:
        """The stored `result`, with what has been learnt since it was made."""
        notices = result.notices
        if setback := self.standing.setback:
            cause = setback.reason if setback.status == "unreadable" else ""
            notice = f"This is the mark of an earlier grading. {_SETBACKS[setback.status]} {cause}"
            notices = [notice.strip(), *notices]
        return replace(
            result, student=self.standing.student, name=self.standing.name, notices=notices
        )

    def _doubts(self) -> list[str]:
        attempt, override = self.standing.attempt, self.terms.override
        found = [self.lateness.doubt] if self.lateness.doubt and not override else []
        if setback := self.standing.setback:
            cause = "" if setback.status == "absent" else setback.reason
            found.append(f"The earlier mark stands. {_SETBACKS[setback.status]} {cause}".strip())
        if override and attempt.score is not None:
            now = f"The grader gives {attempt.score:g}; the override still stands."
            if override.work != attempt.basis.work:
                found.append(f"New work came in after the override. {now}")
            elif override.earned != attempt.score:
                found.append(f"A regrade moved the score under the override. {now}")
        return found


def _penalty(due: Due, days: int, max_score: float) -> float:
    return round(min(days * due.per_day, due.cap) / 100 * max_score, 2)


def read_entries(book: Gradebook, assignment: str) -> list[Entry]:
    now = datetime.now(UTC)
    return [
        Entry(standing, book.terms(assignment, student), now)
        for student, standing in book.standings(assignment).items()
    ]


def read_course(book: Gradebook) -> dict[str, list[Entry]]:
    return {assignment: read_entries(book, assignment) for assignment in book.assignments()}


def caveats(entries: list[Entry]) -> list[str]:
    """What the instructor should know about these marks as a whole."""
    found = []
    marked = [e for e in entries if e.mark.score is not None and not e.mark.overridden]
    untimed = [e for e in marked if e.lateness.days is None and not e.lateness.doubt]
    if untimed:
        found.append(
            f"No trustworthy time of submission is known for {_ids(untimed)}, so no lateness is "
            "charged; file times are never used. Give Moodle's worksheet as --roster, or use "
            "`grader received`."
        )
    trials = [e for e in marked if e.standing.attempt.trial]
    if trials and not all(e.standing.attempt.trial for e in entries):
        found.append(f"The marks of {_ids(trials)} come from a trial with --seed.")
    return found


def doubts(entries: list[Entry]) -> list[str]:
    """Each doubt about a single mark, with the students whom it concerns."""
    found: dict[str, list[Entry]] = {}
    for entry in entries:
        for doubt in entry.mark.attention:
            found.setdefault(doubt, []).append(entry)
    return [f"{_ids(group)}: {doubt}" for doubt, group in found.items()]


def remarks(book: Gradebook, assignment: str, entries: list[Entry]) -> list[str]:
    return unclaimed(book, assignment) + caveats(entries) + doubts(entries)


def course_remarks(book: Gradebook, course: dict[str, list[Entry]]) -> list[str]:
    return [f"{name}: {text}" for name in course for text in remarks(book, name, course[name])]


def _ids(entries: list[Entry]) -> str:
    return some([entry.standing.student for entry in entries])


def some(students: list[str], most: int = 8) -> str:
    """A list of students that fits in a sentence."""
    rest = f" and {len(students) - most} more" if len(students) > most else ""
    return ", ".join(students[:most]) + rest
