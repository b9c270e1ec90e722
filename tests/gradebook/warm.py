"""What the process that tests fork their commands from has ready: imports and templates."""

import grader.cli
import grader.marking.marker
import grader.pipeline
import grader.reports.terminal
import grader.workers.pool  # noqa: F401
from grader.reports import pages

for template in pages.TEMPLATES.glob("*.html"):
    pages._environment().get_template(template.name)
