"""The instructor's decisions, checked before they are kept. None of them needs a regrade."""

import difflib
import math
import re
import unicodedata

from msgspec.structs import replace

from grader.errors import InputError
from grader.gradebook.book import EVERYONE, Gradebook
from grader.gradebook.dates import read_moment, show, zone_named
from grader.gradebook.identity import fitting
from grader.gradebook.records import Cleared, Decision, Due, Extension, Override, Received, Standing


def find_student(book: Gradebook, assignments: list[str], typed: str, advice: str = "") -> str:
    """The id of the one student whom `typed` names: by id, else by name or by the LMS's id."""
    standings = [s for name in assignments for s in book.standings(name).values()]
    ids = {s.student for s in standings} | {s for a in assignments for s in book.decided_about(a)}
    if typed in ids:
        return typed
    aliases: dict[str, set[str]] = {}
    pairs = [(alias, s.student) for s in standings for alias in (s.name, s.origin.lms_id) if alias]
    for alias, student in [*pairs, *zip(ids, ids, strict=True)]:
        aliases.setdefault(_fold(alias), set()).add(student)
    matches = sorted(aliases.get(_fold(typed), ()))
    matches = matches or sorted(fitting(standings, typed))
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"`{typed}` could be {_either(matches)}. Give the id.")
    close = difflib.get_close_matches(_fold(typed), aliases)
    close += [alias for alias in sorted(aliases) if _fold(typed) in alias]
    near = list(dict.fromkeys(student for alias in close for student in sorted(aliases[alias])))
    hint = f"Did you mean {_either(near[:3])}?" if near else "`grader marks` lists the students."
    raise InputError(f"The gradebook has no student `{typed}`. {hint} {advice}".strip())


def set_due(
    book: Gradebook, assignment: str, when: str | None, zone: str | None, **policy: float | None
) -> None:
    """Change the date, the late `policy` or both; what is not given stays as it was."""
    due = book.terms(assignment).due
    if when is not None:
        at, zone = read_moment(when, zone or (due.zone if due else None))
        due = replace(due, at=at, zone=zone) if due else Due(at=at, zone=zone)
    elif due is None:
        raise _no_due(assignment)
    elif zone is not None:
        zone_named(zone)
        raise InputError(
            "Give the date again with --zone, so that it is clear which moment is due."
        )
    given = {key: value for key, value in policy.items() if value is not None}
    if any(math.isnan(value) for value in given.values()):
        raise InputError("A percentage must be a number.")
    book.decide(assignment, EVERYONE, replace(due, **given))


def extend(book: Gradebook, assignment: str, student: str, when: str) -> None:
    due = book.terms(assignment).due
    if due is None:
        raise _no_due(assignment)
    until, _ = read_moment(when, due.zone)
    if until <= due.at:
        later, usual = show(until, due.zone), show(due.at, due.zone)
        raise InputError(f"{later} is no extension: {assignment} is due {usual}.")
    book.decide(assignment, student, Extension(until))


def receive(book: Gradebook, assignment: str, student: str, when: str) -> None:
    due = book.terms(assignment).due
    at, _ = read_moment(when, due.zone if due else None)
    work = _standing(book, assignment, student).attempt.basis.work
    book.decide(assignment, student, Received(at, work))


def override(
    book: Gradebook, assignment: str, student: str, typed: str, reason: str, comment: str | None
) -> None:
    """With `comment` None, the comment of an earlier override stays."""
    attempt = _standing(book, assignment, student).attempt
    if not re.fullmatch(r"\d*\.?\d+|\d+,\d\d?", typed.strip(), re.ASCII):
        raise InputError(f"`{typed}` is not a score. Give points, such as 17.5.")
    score = float(typed.replace(",", "."))
    if score > attempt.max_score:
        raise InputError(f"{typed} is more than the {attempt.max_score:g} points of {assignment}.")
    if not reason.strip():
        raise InputError("An override needs a --reason. Students do not see it.")
    if comment is None:
        earlier = book.terms(assignment, student).override
        comment = earlier.comment if earlier else ""
    decision = Override(
        score=score, reason=reason, comment=comment, earned=attempt.score, work=attempt.basis.work
    )
    book.decide(assignment, student, decision)


def clear(book: Gradebook, assignment: str, student: str, kind: str) -> None:
    """Withdraw a decision; `kind` is a field of `Terms`. The history still shows it."""
    if getattr(book.terms(assignment, student), kind) is None:
        raise InputError(f"{student or assignment} has no {_KINDS[kind]} to clear.")
    book.decide(assignment, student, Cleared(kind))


_KINDS = {
    "due": "due date",
    "extension": "extension",
    "received": "stated time of submission",
    "override": "override",
}


def describe(decision: Decision, zone: str | None) -> str:
    match decision:
        case Due():
            text = f"due {show(decision.at, decision.zone)}"
            if decision.per_day:
                text += f"; each late day begun costs {decision.per_day:g}% of the maximum"
                text += f", at most {decision.cap:g}%" if decision.cap < 100 else ""
            else:
                text += "; no late penalty"
            return text + (f"; {decision.grace} minutes of grace" if decision.grace else "")
        case Extension():
            return f"extension until {show(decision.until, zone)}"
        case Received():
            return f"handed in {show(decision.at, zone)}, says the instructor"
        case Override():
            comment = f"; comment: {decision.comment}" if decision.comment else ""
            return f"override to {decision.score:g}; reason: {decision.reason}{comment}"
        case Cleared():
            return f"{_KINDS[decision.kind]} cleared"


def _standing(book: Gradebook, assignment: str, student: str) -> Standing:
    if standing := book.standings(assignment).get(student):
        return standing
    raise InputError(
        f"{student} has no line in {assignment} yet. Grade it with --roster, which gives one to "
        "those who handed in nothing too."
    )


def _no_due(assignment: str) -> InputError:
    return InputError(f"{assignment} has no due date. Set one with `grader due {assignment} WHEN`.")


def _either(students: list[str]) -> str:
    return " or ".join(f"`{student}`" for student in students)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().strip()
