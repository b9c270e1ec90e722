"""One upload, as a student sent it, to one `Submission`."""

from collections.abc import Sequence
from contextlib import ExitStack

from msgspec.structs import replace

from grader.errors import InputError
from grader.intake.candidates import (
    EXACT,
    Candidate,
    Undecided,
    choose,
    listed,
    read_candidates,
)
from grader.intake.companions import add_answers, add_companions
from grader.intake.names import UNOPENED_SUFFIX, original_name
from grader.intake.submission import Submission
from grader.intake.unpack import File, Part, unpack


def read_upload(
    blank: Submission, parts: Sequence[Part], assignment: str, exercises: Sequence[str] = ()
) -> Submission:
    """`blank`, which says whose upload it is, with the work or with the reason why not."""
    submission = replace(blank, data={}, notices=list(blank.notices))
    try:
        with ExitStack() as stack:
            files = unpack(parts, stack)
            candidates, broken = read_candidates(files, assignment, exercises)
            chosen, notices = _solution(candidates, broken, files, assignment, bool(exercises))
            submission.sources = {f"{assignment}.py": chosen.code.text}
            submission.cells = chosen.code.cells
            submission.notices += notices
            submission.origin = replace(blank.origin, entry=chosen.file.entry)
            add_companions(submission, chosen, candidates, files)
            add_answers(submission, chosen.file, files)
    except Undecided as error:
        return replace(blank, status="held", reason=f"{error}.")
    except InputError as error:
        return replace(blank, status="unreadable", reason=f"{error}.")
    return submission


def _solution(
    candidates: list[Candidate],
    broken: list[tuple[int, str]],
    files: list[File],
    assignment: str,
    by_exercises: bool,
) -> tuple[Candidate, list[str]]:
    broken = sorted(broken, key=lambda item: -item[0])
    problems = [reason for _, reason in broken] + [
        f"`{file.shown}` is a kind of archive that is not opened; use a zip"
        for file in files
        if UNOPENED_SUFFIX.search(file.path.name)
    ]
    if not candidates:
        held = f"only {listed([file.shown for file in files])}" if files else "nothing"
        nothing = f"There is no `{assignment}.py` or notebook: the upload holds {held}"
        raise InputError(problems[0] if problems else nothing)
    chosen, why = choose(candidates, by_exercises)
    # What cannot be read may be the real solution, and grading the rest would then be a zero.
    outranked = broken and broken[0][0] > chosen.fit and not by_exercises
    if problems and (outranked or not chosen.work):
        serious = [problem for problem in problems if not problem.endswith("is empty")]
        if serious or chosen.fit < EXACT:
            raise InputError((serious or problems)[0])
    if broken and broken[0][0] > chosen.fit and not broken[0][1].endswith("is empty"):
        raise InputError(broken[0][1])
    notices = [why] if why else []
    renamed = original_name(chosen.file.path.name) != f"{assignment}.py"
    if not why and renamed and len(files) > 1:
        notices.append(f"`{chosen.file.shown}` was graded as `{assignment}.py`.")
    notices += [f"{reason}, and was left out." for _, reason in broken[:5]]
    return chosen, notices
