"""A student's feedback as plain text, for LMS comments, annotated files and JUnit.

It quotes the student as they wrote: the caller makes it safe for the place that it goes to.
"""

from textwrap import indent

from grader.reports import wording
from grader.reports.wording import Verdict, number
from grader.results import Example, ExerciseResult, Mark, QuizResult, Result


def render_text(result: Result, mark: Mark | None = None) -> str:
    standing = wording.standing(result, mark)
    blocks = [render_opening(result, mark)]
    for exercise in result.exercises:
        heading = _heading(exercise, wording.EXERCISES[exercise.status])
        blocks.append(_lines(heading, indent(render_exercise(exercise), "  ")))
    if result.notices:
        blocks.append(_lines("Notices:", *(f"  - {notice}" for notice in result.notices)))
    blocks += [_quiz(quiz, verdict) for quiz, verdict in standing.quizzes]
    return "\n\n".join(blocks) + "\n"


def render_opening(result: Result, mark: Mark | None = None) -> str:
    """The score and the first thing to fix: enough for a short comment."""
    standing = wording.standing(result, mark)
    score = "not graded"
    if standing.score is not None:
        score = f"{number(standing.score)} / {number(standing.max_score)} {standing.unit}"
    first = result.first_to_fix
    return _lines(
        f"{result.title or result.assignment}: {score}",
        *standing.remarks,
        standing.comment and f"From your instructor: {standing.comment}",
        f"{wording.first_step(first)}. {wording.advice(first)}"
        if first
        else wording.all_clear(result, standing.quizzes),
    )


def render_exercise(exercise: ExerciseResult) -> str:
    """The feedback under an exercise's verdict; empty when there is nothing to say."""
    notes = [f"Note: {note}" for note in exercise.notes]
    if exercise.status in ("passed", "carried"):
        return _lines(wording.dependence(exercise), *notes)
    frames = [
        f"  {frame.place}{frame.function and f', in {frame.function}'}: {frame.code.strip()}"
        for frame in exercise.traceback
    ]
    output = wording.capped(exercise.output)
    return _lines(
        exercise.observed,
        f"Hint: {exercise.diagnosis.message}" if exercise.diagnosis else "",
        wording.dependence(exercise),
        *notes,
        _example(exercise.example) if exercise.example else "",
        _lines("Where it stopped:", *frames) if frames else "",
        output and f"Your code printed:\n{indent(output, '  ')}",
    )


def _example(example: Example) -> str:
    return _lines(
        "A small example:",
        *(_labelled(f"{name} = ", value) for name, value in example.arguments),
        _labelled("expected: ", example.expected),
        _labelled("yours:    ", example.actual),
        indent(wording.assumption(example), "  "),
        _labelled("try it:   ", example.paste),
    )


def _labelled(label: str, value: str) -> str:
    return f"  {label}" + value.replace("\n", "\n  " + " " * len(label))


def _quiz(quiz: QuizResult, verdict: Verdict) -> str:
    # Imported here: a handout has no quizzes to show and does not install the Markdown libraries.
    from grader.reports.markdown import plain_snippet

    answer = _lines(quiz.given and f"Your answer: {quiz.given}", plain_snippet(quiz.explanation))
    return _lines(f"Quiz {_heading(quiz, verdict)}", indent(answer, "  "))


def _heading(item: ExerciseResult | QuizResult, verdict: Verdict) -> str:
    points = "" if item.score is None else f" ({number(item.score)} / {number(item.max_score)})"
    return f"{item.name}: {verdict.label}{points}"


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
