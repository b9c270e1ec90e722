import ast

from hypothesis import given
from hypothesis import strategies as st

from grader.sandbox.statements import Broken, statements

GOOD = [
    'def f{n}(x):\n    """Doc.\n\nAt the margin.\n    """\n    return x\n',
    "@staticmethod\ndef f{n}(\n    x,\n):\n    return x\n",
    "def f{n}(x):\n# a comment at the margin\n    return [\n1,\n2]\n",
    '"""\ndef old(x):\n    return x\n"""\nf{n} = 1\n',
    "try:\n    f{n} = 1\nexcept OSError:\n    pass\nelse:\n    pass\n",
    "f{n} = 1 + \\\n2\n",
    "f{n} = dict(\na=1,\nb=[2,\n3],\nc=4)\n",
]
BAD = [
    "def f{n}(x)\n    return x\n",
    "def f{n}(x):\n    return (x +\n",
    "def f{n}(x:\n    return x\n",
    "def f{n}(x):\n    return x)\n",
    "def f{n}(x):\n",
    "def f{n}(x):\n    '''Never closed.\n    return x\n",
    'def f{n}(x):\n    return "x\n',
    "def f{n}(x):\n      y = 1\n    return y\n",
    "def f{n}(x):\n    return x\0\n",
]


def names_in(found):
    nodes = [node for part in found if not isinstance(part, Broken) for node in ast.walk(part)]
    return {getattr(node, "name", None) or getattr(node, "id", None) for node in nodes}


@given(
    st.lists(st.sampled_from(GOOD), max_size=4),
    st.sampled_from(BAD),
    st.lists(st.sampled_from(GOOD), max_size=4),
)
def test_a_syntax_error_costs_only_its_function(before, bad, after):
    blocks = [text.format(n=n) for n, text in enumerate([*before, bad, *after])]
    found = list(statements("".join(blocks)))
    lost = f"f{len(before)}"
    assert names_in(found) >= {f"f{n}" for n in range(len(blocks))} - {lost}
    assert "old" not in names_in(found)
    (broken,) = [part for part in found if isinstance(part, Broken)]
    first = "".join(blocks[: len(before)]).count("\n")
    assert broken.names[0] == lost
    assert first < broken.line <= first + bad.count("\n") + 1


@given(st.text(alphabet="def x():\n\t '\"\\#[]=@", max_size=60))
def test_any_text_is_split_into_its_own_lines(text):
    for part in statements(text):
        assert 1 <= (part.line if isinstance(part, Broken) else part.lineno) <= text.count("\n") + 1
