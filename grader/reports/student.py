"""One student's report: a page that needs no network and no JavaScript."""

from grader.reports.listing import Listing
from grader.reports.pages import render_page
from grader.reports.wording import standing
from grader.results import Mark, Result


def render_report(result: Result, mark: Mark | None = None, *, practice: bool = False) -> str:
    """With `practice`, the page says that it covers the public cases only and is not a mark."""
    return render_page(
        "report.html",
        result=result,
        standing=standing(result, mark, practice),
        practice=practice,
        listings={file: Listing(source) for file, source in result.sources.items()},
        anchors={file: f"f{index}" for index, file in enumerate(result.sources)},
    )
