"""Solutions written without sight of the known mistakes are marked and diagnosed rightly."""

from pathlib import Path

import pytest

from grader.course.samples import functions, with_functions

FRESH = Path(__file__).with_name("fresh")
NAMES = ("regression", "logistic", "etalons", "discriminants")
RIGHT = {name: (FRESH / f"{name}.py").read_text("utf-8") for name in NAMES}
WRONG = [
    pytest.param(name, function, text, id=function)
    for name in NAMES
    for function, text in functions((FRESH / f"{name}_wrong.py").read_text("utf-8")).items()
]


@pytest.mark.parametrize("name", NAMES)
def test_a_right_solution_gets_full_marks(mark, name):
    result = mark(RIGHT[name], name)
    assert {(e.status, e.diagnosis) for e in result.exercises} == {("passed", None)}


@pytest.mark.parametrize(("name", "function", "text"), WRONG)
def test_one_mistake_is_named_and_costs_one_exercise(mark, name, function, text):
    exercise, id, *_ = function.split("__")
    result = mark(with_functions(RIGHT[name], {exercise: text.replace(function, exercise)}), name)
    assert list(result.lost) == [exercise]
    assert result.by_name[exercise].diagnosis.id == id.replace("_", "-")
