"""Runs this project's hidden cases for the other tools, with none of its engine to load."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

import reference

TESTS: dict[str, Any] = {}


def criterion(exercise: str) -> Callable[[Any], Any]:
    def register(test: Any) -> Any:
        TESTS[exercise], test.exercise = test, exercise
        return test

    return register


def _parametrize(names: tuple[str, ...], rows: list[tuple[Any, ...]]) -> Callable[[Any], Any]:
    def keep(test: Any) -> Any:
        test.cases = [dict(zip(names, row, strict=True)) for row in rows]
        return test

    return keep


# Notebooks should not have to pay for importing pytest.
pytest = SimpleNamespace(mark=SimpleNamespace(parametrize=_parametrize))


def comparer(exercise: str, function: Callable[..., Any]) -> Callable[..., None]:
    def compare(*arguments: Any) -> None:
        expected = np.ravel(getattr(reference, exercise)(*arguments))
        tolerance = 1e-4 * np.abs(expected).max()
        np.testing.assert_allclose(np.ravel(function(*arguments)), expected, atol=tolerance)

    return compare


def check(exercise: str, function: Callable[..., Any]) -> None:
    """Raises unless `function` passes every case. The cases must have been imported."""
    test = TESTS[exercise]
    for case in test.cases:
        test(comparer(exercise, function), np.random.default_rng(0), **case)
