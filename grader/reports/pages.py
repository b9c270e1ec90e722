"""The templates behind every page, and the filters that they share."""

import base64
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from grader.reports import wording

TEMPLATES = Path(__file__).with_name("templates")
_CODE = re.compile(r"`([^`\n]+)`")


def render_page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def prose(sentence: str) -> Markup:
    """A result's sentence, in which backticks mark code and all else is text."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(sentence))))


def png_address(png: bytes) -> Markup:
    return Markup(f"data:image/png;base64,{base64.b64encode(png).decode()}")


def _markdown(text: str, inline: bool = False) -> Markup:
    # Imported here: a handout has no quizzes to show and does not install these libraries.
    from grader.reports.markdown import render_snippet

    return render_snippet(text, inline)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        prose=prose,
        png=png_address,
        markdown=_markdown,
        number=wording.number,
        counted=wording.counted,
        capped=wording.capped,
    )
    environment.globals["words"] = wording
    return environment
