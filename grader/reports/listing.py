"""A student's source as numbered, highlighted lines.

Pygments would take longer than the rest of a report together, but a class shares most of its
lines: the stub's, and the usual ways to write a formula. So each line, or string of several
lines, is highlighted by itself and remembered.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType

MAX_LINES = 10_000  # of one file, in a report
MAX_COLOURED = 100_000  # characters of one file; the rest is shown plain
MAX_PIECE = 3_000  # a longer line or string is shown plain
MAX_EXCERPT = 40  # lines of one function, beside its verdict

_PIECE = re.compile(
    r"""(?: [^\n'"\#]++ | \#[^\n]*+
          | (?P<triple>'{3}|"{3}) (?: \\. | (?!(?P=triple)). )*+ (?P=triple)?
          | (?P<single>['"]) (?: \\. | (?!(?P=single))[^\n] )*+ (?P=single)?
        )*\n?""",
    re.VERBOSE | re.DOTALL,
)
_DOCSTRING = re.compile(r"\s+[rRuU]?(?:'{3}|\"{3})")
_CLASSES = [
    (Comment, "c"),
    (String, "s"),
    (Number, "n"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Function, "f"),
    (Name.Class, "f"),
    (Name.Builtin, "b"),
]


class Line(NamedTuple):
    number: int
    text: str
    html: Markup
    in_string: bool  # it continues a string that began on an earlier line


class Listing:
    def __init__(self, source: str) -> None:
        texts = source.rstrip("\n").split("\n")
        self.left_out = max(0, len(texts) - MAX_LINES)
        self.lines = list(_lines("\n".join(texts[:MAX_LINES])))

    def line(self, number: int) -> Line | None:
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else None

    def function(self, number: int) -> list[Line]:
        """The definition that starts on line `number`, without a docstring of several lines."""
        first = self.line(number)
        if first is None:
            return []
        shown = [first]
        in_docstring = False
        for line in self.lines[number:]:
            if not line.in_string:
                if _ends_definition(first, shown[-1], line):
                    break
                follower = self.line(line.number + 1)
                is_long = follower is not None and follower.in_string
                in_docstring = is_long and _DOCSTRING.match(line.text) is not None
            if not in_docstring:
                shown.append(line)
        while len(shown) > 1 and shown[-1].text.strip()[:1] in ("", "#"):
            shown.pop()
        return shown[:MAX_EXCERPT]


def _ends_definition(first: Line, previous: Line, line: Line) -> bool:
    if line.text.strip()[:1] in ("", "#", ")", "]", "}") or previous.text.startswith("@"):
        return False
    return _indent(line) <= _indent(first)


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip())


def _lines(source: str) -> Iterator[Line]:
    number = 0
    for match in _PIECE.finditer(source):
        if not match[0]:
            continue
        piece = match[0].removesuffix("\n")
        texts = piece.split("\n")
        affordable = len(piece) <= MAX_PIECE and match.end() <= MAX_COLOURED
        marked = _highlight(piece) if affordable else [Markup.escape(text) for text in texts]
        for index, (text, html) in enumerate(zip(texts, marked, strict=True)):
            number += 1
            yield Line(number, text, html, index > 0)


@lru_cache(maxsize=4096)
def _highlight(piece: str) -> tuple[Markup, ...]:
    parts = []
    tokens = _lexer().get_tokens_unprocessed(piece + "\n")
    for style, run in groupby(tokens, lambda token: _style(token[1])):
        texts = escape("".join(token[2] for token in run), quote=False).split("\n")
        parts.append(
            "\n".join(f'<span class="{style}">{t}</span>' if style and t else t for t in texts)
        )
    return tuple(map(Markup, "".join(parts).split("\n")[:-1]))


@cache
def _style(kind: _TokenType) -> str:
    return next((style for family, style in _CLASSES if kind[: len(family)] == family), "")


@cache
def _lexer() -> PythonLexer:
    return PythonLexer()
