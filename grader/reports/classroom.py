"""The instructor's page for a class: `index.html`."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

from markupsafe import Markup

from grader.reports import statistics
from grader.reports.pages import TEMPLATES, render_page
from grader.reports.summary import Summary

if TYPE_CHECKING:
    from grader.course.assignment import Assignment


def render_index(
    assignment: "Assignment",
    summaries: Iterable[Summary],
    notices: Sequence[str] = (),
    *,
    links: bool = True,
) -> str:
    """Without `links`, for a run that wrote no reports, students' names are plain text."""
    students = sorted(summaries, key=lambda s: s.order)
    spec = assignment.spec
    script = (TEMPLATES / "index.js").read_text(encoding="utf-8")
    return render_page(
        "index.html",
        title=spec.title or assignment.name,
        max_score=sum(item.points for item in spec.exercises + spec.quizzes),
        titles={item.name: item.title for item in spec.exercises + spec.quizzes},
        students=students,
        reports={s.student: _report(s) for s in students if links and s.status != "absent"},
        notices=notices,
        unconfined=statistics.unconfined(students),
        suspicions=statistics.suspicions(students),
        scores=statistics.scores(students),
        exercises=statistics.exercise_rates(students),
        quizzes=statistics.quiz_rates(students),
        mistakes=statistics.mistakes(students),
        groups=statistics.unnamed_groups(students),
        concerns=statistics.concerns(students),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _report(summary: Summary) -> str:
    return f"students/{quote(summary.student, safe='', errors='replace')}/report.html"
