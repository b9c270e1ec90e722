import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.reports.listing import MAX_LINES, Listing
from tests.reports.samples import SOURCE

BITS = [
    "'",
    '"',
    "'''",
    '"""',
    "\\",
    "\n",
    "#",
    " ",
    "def ",
    "f",
    "{",
    "<b>",
    "&",
    "\f",
    "\u2028",
    "\r",
]


def shown(listing):
    return [html.unescape(re.sub("</?span[^>]*>", "", str(line.html))) for line in listing.lines]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(BITS) | st.text(max_size=2)).map("".join))
def test_any_source_is_shown_as_written_on_the_lines_that_python_counts(source):
    listing = Listing(f"{source}x")
    assert shown(listing) == f"{source}x".split("\n")
    assert not any("<b>" in line.html for line in listing.lines)


def test_a_string_of_several_lines_is_coloured_to_its_end_and_no_further():
    lines = Listing(SOURCE).lines
    assert lines[6].html == f'<span class="string continued">{lines[6].text}</span>'
    assert '<span class="keyword">return</span>' in lines[8].html


def test_tokens_are_told_apart():
    [line] = Listing("def f1(x2): return r'#\\'' if x2 < 1e-3 else format  # it's 5").lines
    assert re.findall(r'class="(\w+)">(.*?)</span>', line.html) == [
        *[("keyword", "def"), ("name", "f1"), ("keyword", "return"), ("string", "r'#\\''")],
        *[("keyword", "if"), ("number", "1e-3"), ("keyword", "else"), ("comment", "# it's 5")],
    ]


@pytest.mark.parametrize(
    ("source", "start", "numbers"),
    [
        (SOURCE, 4, [4, 9]),
        (SOURCE, 12, [12, 13, 14]),
        (SOURCE, 99, []),
        ("@cache\ndef f(\n    x,\n):\n# odd\n    return x\n\n# next\ny = 1", 1, [1, 2, 3, 4, 5, 6]),
        ("if True:\n    def f():\n        pass\n    y = 1", 2, [2, 3]),
        ("f = lambda x: x\ng = f", 1, [1]),
    ],
)
def test_a_function_is_cut_out_without_its_long_docstring(source, start, numbers):
    assert [line.number for line in Listing(source).function(start)] == numbers


@pytest.mark.parametrize("unit", ["x = 1\n", "1, ", '"""', "'", " ", "\\"])
def test_a_megabyte_of_source_gives_a_bounded_listing(unit):
    source = unit * (10**6 // len(unit)) + "x"
    listing = Listing(source)
    assert len(listing.lines) <= MAX_LINES
    assert len(listing.lines) + listing.left_out == source.count("\n") + 1
